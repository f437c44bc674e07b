"""What the bot and a chat platform say to each other."""
