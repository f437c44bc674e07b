"""What one channel's events add up to."""
