"""A Slack on loopback: the Web API and Socket Mode, for the real SDK to talk to."""

from tests.fakes.slack.workspace import FakeSlack

__all__ = ["FakeSlack"]
