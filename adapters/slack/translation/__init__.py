"""Slack's JSON as events, for the live connection and for exports alike. No I/O and no SDK."""
