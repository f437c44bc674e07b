"""Proposals, decisions, tasks, and recollections of them or of what someone said."""
