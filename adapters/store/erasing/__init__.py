"""Taking words out of the store: a person's, those that were deleted or edited away, and those that expired."""
