"""The `/audit` commands, written once for every platform."""
