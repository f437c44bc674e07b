"""Each channel's append-only log of events."""
