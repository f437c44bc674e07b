"""Forgetting, retention and backups."""
