"""The local room: a chat platform that is only a page of the dashboard."""
