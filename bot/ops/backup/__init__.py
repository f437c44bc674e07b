"""Backups of the store, and restoring one."""
