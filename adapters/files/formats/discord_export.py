"""DiscordChatExporter's JSON and CSV."""

import re
from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2s
from typing import Any

from adapters.files.conversation import Conversation, time_of
from adapters.files.lines import DELETED, message_text, unidentified, unlisted_reactions
from adapters.files.skips import NOTICE, UNREADABLE, BadRecordError
from adapters.files.tidying import tidy
from adapters.files.times import DAY
from adapters.files.transcript import Transcript
from core.errors import InputError
from core.events import (
    END_OF_TIME,
    NO_TIME,
    Channel,
    Event,
    Gap,
    Join,
    MeetingEnd,
    MeetingStart,
    Message,
    Person,
    Reaction,
)

# The exporter writes the number of a type that it has no name for. 20 and 23 are bots' answers to commands.
_SPEECH = frozenset({"Default", "Reply", "ChatInputCommand", "ContextMenuCommand", "0", "19", "20", "23"})
_NOTICE_TYPE = re.compile(r"\d+|Call|PollResult|(?:Recipient|Channel|Guild|Thread|User|AutoModeration|Stage|Role)\w+")
_SHARED_THREADS = frozenset({"GuildPublicThread", "GuildNewsThread"})
_PRIVATE_TYPES = frozenset({"DirectTextChat", "DirectGroupTextChat", "GuildPrivateThread"})
_CODE = r"```.+?```|`[^`\n]+`"
_MARKUP = re.compile(rf"{_CODE}|<@!?(?P<user>\d+)>|<a?(?P<emoji>:\w+:)\d+>|(?P<drop>\*\*|\|\|)", re.DOTALL)
_PING = re.compile(r"(?<![\w/.])@(?=\S)")
_POLL_RESULT = frozenset({"PollResult", "46"})
_BLANK = "the export shows it blank, as it does a poll"
_HIDDEN_POLL = "the export leaves out polls and their ballots"
_ATTACHED = "it has only an attachment or an embed, which was not read"
# In CSV, a notice shows only by the words that the exporter gives it.
_NOTICE_WORDS = re.compile(
    r"Joined the server\.|Pinned a message\.|Started a thread\.|Left the group\."
    r"|Changed the channel (?:name|icon)[.:].*"
    r"|Started a call that lasted [\d,]+ minutes\.|(?:Added .+ to|Removed .+ from) the group\."
)
_CSV_NAME = re.compile(r"(?:.* - )?(.+?) \[\d{15,20}\]")


class DiscordExport:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._events: list[Event] = []
        self._people: dict[tuple[str, str, str], Person] = {}
        self._times: dict[str, float] = {}  # of each message, by id
        self._polls: dict[str, float] = {}  # when each ends

    def add(self, record: Any, place: str) -> None:
        try:
            self._events += list(self._translate(record))
            return
        except KeyError as error:
            cause = f'"{error.args[0]}" is missing'
        except (TypeError, AttributeError):
            cause = "this is not a message as DiscordChatExporter writes them"
        except BadRecordError as error:
            cause = str(error)
        self._transcript.skips.damaged(place, cause)
        at = self._events[-1].at if self._events else NO_TIME
        self._events.append(Gap(at=at, until=at, reason=UNREADABLE))

    def conversations(self, header: dict[str, Any]) -> list[Conversation]:
        name = self._transcript.source.name
        self._transcript.clock.settle(name)
        try:
            guild, room = str(header["guild"]["id"]), header["channel"]
            thread = str(room["id"]) if str(room.get("type")) in _SHARED_THREADS and room.get("categoryId") else None
            home, label = (room["categoryId"], room.get("category")) if thread else (room["id"], room.get("name"))
        except (KeyError, TypeError, AttributeError):
            raise InputError(f'{name}: this Discord export lacks the id of its "guild" or "channel"') from None
        link = f"https://discord.com/channels/{'@me' if guild == '0' else guild}/{room['id']}/"
        events = self._events
        for poll, until in self._polls.items():
            events.append(Gap(at=min(until, self._times.get(poll, until - DAY)), until=until, reason=_HIDDEN_POLL))
        for position, event in enumerate(events):
            if isinstance(event, Message):
                # A thread has the id of the message that it grew from.
                events[position] = replace(
                    event, thread=None if event.id == thread else thread, url=link + event.id.partition("~")[0]
                )
            elif isinstance(event, Gap) and thread:
                events[position] = replace(event, thread=thread)
        events.sort(key=time_of)
        channel = Channel(platform="discord", workspace=guild, id=str(home), name=tidy(str(label or "")))
        return [Conversation(channel, events, private=guild == "0" or str(room.get("type")) in _PRIVATE_TYPES)]

    def _translate(self, record: Any) -> Iterator[Event]:
        at, _ = self._transcript.clock.read(record["timestamp"])
        kind, sender, message_id = str(record.get("type", "Default")), self._person(record["author"]), str(record["id"])
        mentions = tuple(map(self._person, record.get("mentions") or ()))
        reply_to = (record.get("reference") or {}).get("messageId")
        if kind not in _SPEECH and _NOTICE_TYPE.fullmatch(kind):
            self._transcript.skips.add(NOTICE)
            if kind == "Call":
                yield from _call(message_id, at, self._time(record.get("callEndedTimestamp")), (sender, *mentions))
            elif kind in _POLL_RESULT:
                self._polls[str(reply_to)] = at
            return
        if message_id in self._times:
            message_id = f"{message_id}~{len(self._times) + 1}"
        self._times[message_id] = at
        # On a person's message, embeds are previews of links.
        embeds = (record.get("embeds") or ()) if sender.bot else ()
        shown = [part for embed in embeds for part in _parts(embed) if part]
        forwarded = (record.get("forwardedMessage") or {}).get("content") or ""
        quoted = [f"> {line}" for line in forwarded.splitlines()]
        text = message_text(_plain("\n".join(filter(None, [record.get("content"), *shown, *quoted])), mentions))
        unread = None if kind in _SPEECH else "it is a kind of message that is not known"
        if (embeds and not shown) or (not text and any(map(record.get, ("attachments", "embeds", "forwardedMessage")))):
            unread = _ATTACHED
        elif not text and not record.get("stickers"):
            unread, self._polls[message_id] = _BLANK, at + DAY  # a poll's default length, until its result is seen
        message = Message(
            id=message_id,
            at=at,
            sender=sender,
            text=text,
            unread=unread,
            reply_to=str(reply_to) if reply_to else None,
            mentions=mentions if "mentions" in record else None,
            pings_group="@" in text and _pings_group(text, mentions),
            edited_at=self._time(record.get("timestampEdited")),
        )
        yield message
        yield from self._reactions(message, record.get("reactions") or ())

    def _reactions(self, message: Message, reactions: Any) -> Iterator[Event]:
        whole = True
        for reaction in reactions:
            users, emoji = reaction.get("users") or (), tidy(reaction["emoji"]["name"] or "")
            whole = whole and len(users) >= reaction.get("count", 0)
            for user in users:
                person = self._person(user)
                yield Reaction(at=message.at, message_id=message.id, person=person, emoji=emoji, seen_at=END_OF_TIME)
        if not whole:
            yield unlisted_reactions(message)

    def _time(self, value: object) -> float | None:
        return self._transcript.clock.read(value)[0] if value else None

    def _person(self, user: Any) -> Person:
        key = user_id, name, nickname = str(user["id"]), user["name"], user.get("nickname") or user["name"]
        if key not in self._people:
            bot, aliases = bool(user.get("isBot")), (tidy(name),) if name != nickname else ()
            if bot and user.get("discriminator") == "0000":
                # Only a webhook lacks the number. Each name that it speaks under is a sender, keyed as when live.
                user_id += "-" + blake2s(name.encode("utf-8", "replace"), digest_size=6).hexdigest()
            person = Person(id=user_id, name=tidy(nickname), aliases=aliases, bot=bot)
            # Discord gives the messages of all deleted accounts to one user.
            self._people[key] = unidentified(person) if DELETED.fullmatch(name) else person
        return self._people[key]


def _call(call: str, start: float, end: float | None, people: tuple[Person, ...]) -> Iterator[Event]:
    yield MeetingStart(at=start, meeting=call, title="Call", message_id=call)
    yield from (Join(at=start, person=person, meeting=call, timed=False) for person in dict.fromkeys(people))
    if end:
        yield MeetingEnd(at=max(start, end), meeting=call)


def _pings_group(text: str, mentions: tuple[Person, ...]) -> bool:
    """The exporter writes a role's ping as it does a person's, but lists only people."""
    names = tuple(name for person in mentions for name in (person.name, *person.aliases))
    return any(not text.startswith(names, ping.end()) for ping in _PING.finditer(text))


def _parts(embed: Any) -> Iterator[str | None]:
    yield from (embed.get("title"), embed.get("description"))
    yield from (f"{field['name']}: {field['value']}" for field in embed.get("fields") or ())
    yield (embed.get("footer") or {}).get("text")


def _plain(source: str, mentions: tuple[Person, ...]) -> str:
    """The exporter has already spelled out mentions and emoji, unless it was told to leave the markup."""

    def spelled(found: re.Match[str]) -> str:
        if user_id := found["user"]:
            return "@" + next((person.name for person in mentions if person.id == user_id), user_id)
        return "" if found["drop"] else found["emoji"] or found[0]

    return _MARKUP.sub(spelled, source)


def add_csv_row(transcript: Transcript, row: dict[str, str], number: int) -> None:
    """A row of the CSV export, which has no message ids and only counts reactions. Its keys are plain names."""
    if _NOTICE_WORDS.fullmatch(row["content"]):
        transcript.skips.add(NOTICE)
        return
    sender = re.sub(r"#\d{4}$", "", row["author"]) or row["authorid"]
    # Each name that a webhook speaks under is a sender.
    record = {"sender": sender, "sender_id": f"{row['authorid']}:{sender}", "timestamp": row["date"]}
    text = _plain(row["content"], ())
    unread = None if text else _ATTACHED if row["attachments"] else _BLANK
    transcript.add_record(record | {"content": text}, number, reacted_to=bool(row.get("reactions")), unread=unread)
    if unread == _BLANK:
        transcript.add_gap()


def csv_label(stem: str) -> str:
    """The channel's name, from "Server - Category - channel [id]"."""
    named = _CSV_NAME.match(stem)
    return named[1] if named else stem
