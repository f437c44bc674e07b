"""The ways in. Each parses a request, calls a feature and renders the answer."""
