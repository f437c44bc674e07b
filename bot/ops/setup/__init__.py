"""`onrecord init`: the questions, and the file that the answers go into."""
