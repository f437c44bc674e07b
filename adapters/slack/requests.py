"""Commands, message shortcuts and button presses: handed to the bot once, and answered privately."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cachetools import FIFOCache

from adapters.slack.blocks import action_of
from adapters.slack.posting import Posting
from adapters.slack.translation.fields import Record, part, parts, string
from adapters.slack.translation.history import message_from, thread_of
from adapters.slack.translation.markup import Markup
from adapters.slack.translation.people import Names
from adapters.slack.workspace import Workspace
from core.chat.cards import Card
from core.chat.requests import RECORD, Command, Press, split_command
from core.events import Channel

log = logging.getLogger(__name__)

SHORTCUTS = {"check_this": "check", "put_on_record": RECORD}  # by the manifest's callback id
_LOOKUP_TIMEOUT = 5.0
_REMEMBERED = 2_000
_FAILED = Card.saying("Something went wrong on my side, so I have no answer. Please try again.")

Parser = Callable[[Channel, Names], Command | Press]


class Requests:
    """Each entry returns at once, so that Slack has its acknowledgement however long the answer takes."""

    def __init__(self, slack: Workspace, posting: Posting) -> None:
        self._slack = slack
        self._posting = posting
        self._taken: FIFOCache[str, None] = FIFOCache(_REMEMBERED)

    def slash_command(self, body: Record) -> None:
        place = {"id": body["channel_id"], "name": string(body, "channel_name")}
        self._take(
            string(body, "trigger_id"), place, partial(_typed, body["user_id"], string(body, "text"), None), body
        )

    def mention(self, channel_id: str, message: Record, said: str) -> None:
        read = partial(_typed, message["user"], said, thread_of(message))
        self._take(f"{channel_id}:{message['ts']}", {"id": channel_id}, read, {})

    def shortcut(self, body: Record) -> None:
        def read(channel: Channel, names: Names) -> Command:
            record = part(body, "message")
            message = (
                None
                if self._slack.me.wrote(record)
                else message_from(record, names, self._slack.me.channel_url(channel.id))
            )
            person = names.person(body["user"]["id"])
            name = SHORTCUTS[body["callback_id"]]
            return Command(channel=channel, person=person, thread=thread_of(record), name=name, message=message)

        self._take(string(body, "trigger_id"), body["channel"], read, body)

    def press(self, body: Record) -> None:
        def read(channel: Channel, names: Names) -> Press:
            action = parts(body, "actions")[0]
            return Press(
                channel=channel,
                person=names.person(body["user"]["id"]),
                thread=thread_of(part(body, "message")) or string(part(body, "container"), "thread_ts") or None,
                action=action_of(action["action_id"]),
                value=string(action, "value"),
            )

        self._take(string(body, "trigger_id"), body["channel"], read, body)

    def _take(self, key: str, place: Record, read: Parser, body: Record) -> None:
        if key and key in self._taken:
            return
        self._taken[key] = None
        self._slack.tasks.start(self._answer(place, read, string(body, "response_url")))

    async def _answer(self, place: Record, read: Parser, response_url: str) -> None:
        await self._slack.membership.look_up(place["id"], wait=_LOOKUP_TIMEOUT)
        channel = self._slack.membership.channel(place["id"], string(place, "name"))
        request = await self._slack.directory.with_names(partial(read, channel), wait=_LOOKUP_TIMEOUT)
        try:
            card = await self._slack.listener.answer(
                replace(request, bot_is_member=channel.id in self._slack.membership)
            )
        except Exception:
            log.exception("Could not answer a request in %s", channel.label)
            card = _FAILED
        place = {"channel_id": channel.id, "thread": request.thread, "response_url": response_url}
        if card is not None:
            await self._posting.show_only_to(request.person.id, card, **place)
        if card and card.sequel:
            # For a shortcut, the "original" would be the message that it was used on.
            is_typed = isinstance(request, Command) and request.message is None
            await self._posting.show_only_to(request.person.id, await card.sequel(), **place, replacing=is_typed)


def _typed(user_id: str, said: str, thread: str | None, channel: Channel, names: Names) -> Command:
    markup = Markup(names)
    name, argument = split_command(markup.mrkdwn(said))
    person, mentions = names.person(user_id), tuple(markup.mentions.values())
    return Command(channel=channel, person=person, thread=thread, name=name, argument=argument, mentions=mentions)
