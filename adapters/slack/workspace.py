"""The workspace as one run of the adapter knows it."""

from adapters.slack.api import Api
from adapters.slack.commands import command_said
from adapters.slack.directory import Directory
from adapters.slack.huddles import Huddles
from adapters.slack.installation import Installation
from adapters.slack.membership import Membership
from adapters.slack.posting import Posting
from adapters.slack.tasks import Tasks
from adapters.slack.translation.fields import Record
from core.chat.platform import Listener


class Workspace:
    def __init__(self, api: Api, me: Installation, listener: Listener, posting: Posting) -> None:
        self.api = api
        self.me = me
        self.listener = listener
        self.tasks = Tasks()
        self.huddles = Huddles()
        self.directory = Directory(api, self.tasks)
        self.membership = Membership(api, me, self.directory, self.tasks, listener, posting)

    def command_in(self, message: Record) -> str | None:
        return command_said(message, self.me, self.listener.commands)
