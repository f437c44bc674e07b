"""What people state, announce and decide, and whether two statements are about the same thing."""
