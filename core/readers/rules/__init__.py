"""The rule reader: explicit English forms, sure only where a whole clause is accounted for."""
