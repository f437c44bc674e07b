"""The routes under /api/v1, with /healthz and /metrics."""
