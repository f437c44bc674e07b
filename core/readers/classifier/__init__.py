"""A linear model that tells which messages decide, propose, assign or recall something, in any wording."""
