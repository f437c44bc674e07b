"""A model as a reader of chat. It fills in typed statements, which code checks against the message."""
