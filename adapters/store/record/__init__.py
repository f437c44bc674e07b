"""What follows from the log: the record, the findings and the search index."""
