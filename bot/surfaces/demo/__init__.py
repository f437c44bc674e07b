"""The demo: a chat platform that is only a terminal, and the conversation played on it."""
