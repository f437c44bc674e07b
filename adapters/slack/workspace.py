"""What the adapter's parts share while it runs, and which messages are commands to the bot."""

import re

from adapters.slack.api import Api
from adapters.slack.directory import Directory
from adapters.slack.huddles import Huddles
from adapters.slack.installation import Installation
from adapters.slack.membership import Membership
from adapters.slack.posting import Posting
from adapters.slack.tasks import Tasks
from adapters.slack.translation.fields import Record, string
from core.chat.platform import Listener
from core.chat.requests import ASK, is_command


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
        """What follows the mention, still in Slack's markup, if the message is a command."""
        mention = self._mention_in(message)
        if mention is None or mention.start():
            return None
        said = mention.string[mention.end() :]
        return said if is_command(said, self.listener.commands) else None

    def question_in(self, message: Record) -> str | None:
        """A message that mentions the bot anywhere, as a command to answer it."""
        mention = self._mention_in(message)
        return mention and f"{ASK} {mention.string[: mention.start()]} {mention.string[mention.end() :]}"

    def _mention_in(self, message: Record) -> re.Match[str] | None:
        # A private answer would never reach another bot, so what bots say is always just a message.
        if string(message, "bot_id") or string(message, "subtype") not in ("", "thread_broadcast"):
            return None
        return re.search(rf"<@{re.escape(self.me.user_id)}(?:\|[^>]*)?>[\s.,:;!?]*", string(message, "text").strip())
