"""Git, and the sandbox in which the operator's checks run."""
