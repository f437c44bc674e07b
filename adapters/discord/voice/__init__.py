"""Hearing Discord's voice channels and voice messages."""
