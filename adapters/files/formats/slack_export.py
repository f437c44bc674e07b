"""Slack's export, and slackdump's: a folder for each channel with a file for each day, beside users.json."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from adapters.files.conversation import Conversation, file_channel, time_of
from adapters.files.json_stream import JsonStream
from adapters.files.options import ReadOptions
from adapters.files.skips import NOTICE, REPEAT, UNREADABLE, BadRecordError, Skips
from adapters.files.source import Source
from adapters.files.tidying import tidy
from adapters.slack.translation.fields import Record, string
from adapters.slack.translation.history import events_from_history
from adapters.slack.translation.people import Names, person_from_user
from core.errors import InputError
from core.events import NO_TIME, Channel, Event, Gap, Message, Person

_CHANNEL_LISTS = ("channels.json", "groups.json", "mpims.json", "dms.json")
_PRIVATE_MARKS = ("is_private", "is_group", "is_mpim", "is_im")
_USER_LISTS = ("org_users.json", "users.json")


class SlackHistory:
    """One channel's records."""

    def __init__(self, skips: Skips, label: str, names: Names | None = None, channel: Channel | None = None) -> None:
        self._skips = skips
        self._label = label
        self._names = names or Names()
        self._channel = channel
        self._url = f"https://slack.com/archives/{channel.id}" if channel else None
        self._events: list[Event] = []
        self._ids: set[str] = set()

    def add(self, record: object, place: str) -> None:
        try:
            if not isinstance(record, dict):
                raise BadRecordError("expected a Slack message")
            events = events_from_history(record, self._names, channel_url=self._url)
        except InputError as error:
            self._skips.damaged(place, error)
            at = self._events[-1].at if self._events else NO_TIME
            self._events.append(Gap(at=at, until=at, reason=UNREADABLE))
            return
        if not events or not isinstance(message := events[0], Message):
            self._skips.add(NOTICE)
        elif message.id in self._ids:
            self._skips.add(REPEAT, place)
            return
        else:
            self._ids.add(message.id)
            text, name = tidy(message.text), tidy(message.sender.name)
            if (text, name) != (message.text, message.sender.name):
                events[0] = replace(message, text=text, sender=replace(message.sender, name=name))
        self._events += events

    def conversations(self, header: dict[str, Any]) -> list[Conversation]:
        self._events.sort(key=time_of)
        if not self._events:
            return []
        return [Conversation(self._channel or file_channel(self._label, "slack", self._events[0].key), self._events)]


def read_slack_export(
    root: PurePosixPath, sources: list[Source], options: ReadOptions, skips: Skips
) -> Iterator[Conversation]:
    """`sources` are the export's lists, which lie in `root`, and its day files."""
    lists = {source.path.name: source for source in sources if source.path.parent == root}

    def listed(files: tuple[str, ...]) -> list[Record]:
        records = (record for file in files if file in lists for _, record in _records(lists[file], options))
        return [record for record in records if isinstance(record, dict) and string(record, "id")]

    users, channels = listed(_USER_LISTS), listed(_CHANNEL_LISTS)
    people = {user["id"]: person_from_user(user) for user in users}
    labels = {channel["id"]: _label(channel, people) for channel in channels}
    names = Names(people=people, channels=labels)
    # A direct message's folder is named after its id.
    ids = {tidy(string(channel, key)): channel["id"] for channel in channels for key in ("name", "id")}
    team = _team(users)
    public = {each["id"] for each in listed(("channels.json",)) if not any(map(each.get, _PRIVATE_MARKS))}

    folders: dict[str, list[Source]] = {}
    for source in sources:
        if source.path.parent != root:
            folders.setdefault(tidy(source.path.parent.name), []).append(source)
    for folder, days in folders.items():
        known = ids.get(folder)
        channel = Channel(platform="slack", workspace=team, id=known, name=labels[known]) if known else None
        history = SlackHistory(skips, folder, names, channel)
        for day in days:
            for line, record in _records(day, options):
                history.add(record, f"{folder}/{day.path.name}, line {line}")
        # Without any list of channels, it is one channel's folder, which says nothing of who may read it.
        private = bool(channels) and known not in public
        yield from (replace(each, private=private) for each in history.conversations({}))


def _records(source: Source, options: ReadOptions) -> Iterator[tuple[int, Any]]:
    with source.text(options.encoding) as text:
        stream = JsonStream(text, source.name)
        try:
            mark = stream.peek()
            if mark == "[":
                yield from ((stream.line, record) for record in stream.items())
            elif mark and stream.value() is not None:
                raise BadRecordError("expected a list, as in Slack's exports")
        except BadRecordError as error:
            raise InputError(f"{source.name}, line {stream.line}: {error}") from None


def _label(channel: Record, people: dict[str, Person]) -> str:
    members = channel.get("members")
    names = (
        [person.name for person in people.values() if person.id in members]
        if isinstance(members, list) and not channel.get("name")
        else []
    )
    return tidy(string(channel, "name") or " and ".join(names))


def _team(users: list[Record]) -> str:
    """The workspace's id. The list also has guests from other workspaces, but they never own this one."""
    owners = [user for user in users if user.get("is_primary_owner")]
    teams = Counter(filter(None, (string(user, "team_id") for user in owners or users)))
    return teams.most_common(1)[0][0] if teams else "export"
