"""Slack. Nothing is imported here, so that reading an export does not load the SDK."""
