"""An event's way from a platform to a reply."""
