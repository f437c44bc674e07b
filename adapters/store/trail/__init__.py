"""The hashes and checkpoints that show that the log was not altered."""
