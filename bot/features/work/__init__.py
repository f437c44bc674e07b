"""Claims of finished work, checked by running the operator's checks."""
