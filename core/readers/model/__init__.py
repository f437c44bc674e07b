"""What a model is shown, and how much of its answer code can bear out."""
