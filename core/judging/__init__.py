"""Claims against the record, one file for each kind. It looks at no words."""
