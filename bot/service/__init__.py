"""The running bot: it listens to the platforms, keeps the record, and answers."""
