"""Meetings and who attended: huddles and calls from the platform, and meetings that are held in the channel."""
