"""Signed checkpoints and proofs of the trail."""
