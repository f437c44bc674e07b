"""What the running bot keeps beside the log: channels, the outbox, tokens, schedules and spending."""
