"""English as chat has it: what every kind of claim shares."""
