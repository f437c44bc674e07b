"""Calls, ballots, and claims about them."""
