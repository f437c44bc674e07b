"""Speech in a running bot: meetings that it hears, and voice messages."""
