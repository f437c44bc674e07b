"""Running the bot: start-up, set-up, the doctor, backups, workers and metrics."""
