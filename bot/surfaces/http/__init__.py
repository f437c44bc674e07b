"""The HTTP server of `onrecord run`."""
