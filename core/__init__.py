"""The domain: plain functions and types, with no I/O, no clock and no platform."""
