"""The only code that looks at words: a message and its context go in, and acts come out."""
