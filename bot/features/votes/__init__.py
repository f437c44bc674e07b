"""Formal votes, and the requests for approval that are held as votes."""
