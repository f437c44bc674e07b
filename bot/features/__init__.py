"""Each use case once, for every surface."""
