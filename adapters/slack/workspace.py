"""What the adapter's parts share while it runs, and which messages are commands to the bot."""

import re
from difflib import get_close_matches

from adapters.slack.api import Api
from adapters.slack.directory import Directory
from adapters.slack.huddles import Huddles
from adapters.slack.installation import Installation
from adapters.slack.membership import Membership
from adapters.slack.posting import Posting
from adapters.slack.tasks import Tasks
from adapters.slack.translation.fields import Record, string
from core.chat.platform import Listener

_PUNCTUATION = ".,:;!?"
_NEAR_MISS = 0.7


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
        # A private answer would never reach another bot, so what bots say is always just a message.
        if string(message, "bot_id") or string(message, "subtype") not in ("", "thread_broadcast"):
            return None
        mention = re.match(
            rf"\s*<@{re.escape(self.me.user_id)}(?:\|[^>]*)?>[\s{_PUNCTUATION}]*", string(message, "text")
        )
        if mention is None:
            return None
        said = mention.string[mention.end() :]
        name, argument = split_command(said)
        known = ["tally", *(command.name for command in self.listener.commands)]
        if not said or name.lower() in known:
            return said
        return said if not argument and get_close_matches(name.lower(), known, n=1, cutoff=_NEAR_MISS) else None


def split_command(said: str) -> tuple[str, str]:
    name, argument, *_ = [*said.split(maxsplit=1), "", ""]
    return name.rstrip(_PUNCTUATION), argument.strip()
