"""Work that is shared among processes."""
