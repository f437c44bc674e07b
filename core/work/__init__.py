"""Claims of finished work: how they are read, and what a check's runs say of them."""
