"""Votes, read from calls, words, reactions and polls."""
