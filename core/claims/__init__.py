"""Claims: how each kind is read out of a message and checked against the record."""
