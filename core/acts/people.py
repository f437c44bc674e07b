"""Mentions, meetings, requests, and claims about them."""
