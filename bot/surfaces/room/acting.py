"""What someone does in the room, told to the bot as any platform would tell it."""

import re
import time
from secrets import token_hex

from bot.pipeline.service import Service
from bot.surfaces.room.chat import marks_on
from bot.surfaces.room.platform import link_to
from core.chat.cards import Card, Code
from core.chat.requests import ASK, Command, Press, is_command, split_command
from core.errors import InputError
from core.events import Channel, Deletion, Edit, Event, Message, Person, Reaction
from core.record.entries import wordings

LONGEST_NAME = 40
LONGEST_TEXT = 4000

_CALL = re.compile(r"^/audit\b[\s,:]*|(?<!\w)@onrecord\b[\s.,:;!?]*", re.IGNORECASE)


def room_person(name: str, *, bot: bool = False, person_id: str = "") -> Person:
    name = " ".join("".join(filter(str.isprintable, name)).split()).removeprefix("@")
    if not name or (len(name) > LONGEST_NAME and not person_id):
        raise InputError(f"a name has from 1 to {LONGEST_NAME} characters")
    return Person(id=person_id or name.casefold(), name=name, bot=bot)


class Actor:
    """One person in one channel. Each action returns what to show to them alone, if anything."""

    def __init__(self, service: Service, channel: Channel, person: Person) -> None:
        self._service = service
        self._channel = channel
        self._person = person

    async def say(self, text: str, thread: str | None) -> Card | None:
        text = _fit(text)
        if thread and (root := await self._service.store.message(self._channel, thread)):
            thread = root.thread or thread
        call = _CALL.search(text)
        said = _CALL.sub("", text, count=1)
        if call and call.start() == 0 and (text.startswith("/") or is_command(said, self._service.commands)):
            name, argument = split_command(said)
            return await self._ask(name=name, argument=argument, thread=thread)
        refusal = await self.record(self.message(text, thread=thread))
        return refusal or (call and await self._ask(name=ASK, argument=said, thread=thread))

    def message(self, text: str, *, thread: str | None = None, spoken: bool = False, unsure: bool = False) -> Message:
        message_id = token_hex(6)
        return Message(
            id=message_id,
            at=time.time(),
            sender=self._person,
            text=text,
            thread=thread,
            url=link_to(self._channel, message_id),
            spoken=spoken,
            unsure=unsure,
        )

    async def edit(self, message_id: str, text: str) -> Card | None:
        sender = (await self._message(message_id))[0].sender
        # The new words could not be kept, and the pipeline would drop the old ones as outdated.
        if not self._service.roster.records(self._channel, sender):
            raise InputError(f"{sender.name} is not being recorded here, so their message cannot be edited")
        return await self.record(Edit(at=time.time(), message_id=message_id, text=_fit(text)))

    async def delete(self, message_id: str) -> Card | None:
        await self._message(message_id)
        return await self.record(Deletion(at=time.time(), message_id=message_id))

    async def react(self, message_id: str, emoji: str) -> Card | None:
        """A second time takes it back."""
        _, events = await self._message(message_id)
        added = self._person.id not in marks_on(events, message_id).get(emoji, ())
        reaction = Reaction(at=time.time(), message_id=message_id, person=self._person, emoji=emoji, added=added)
        return await self.record(reaction)

    async def choose(self, name: str, message_id: str) -> Card | None:
        message, _ = await self._message(message_id)
        return await self._ask(name=name, thread=message.thread, message=message)

    async def press(self, action: str, value: str, thread: str | None) -> Card | None:
        press = Press(channel=self._channel, person=self._person, thread=thread, action=action, value=value)
        return await self._service.answer(press)

    async def record(self, *events: Event) -> Card | None:
        service, channel = self._service, self._channel
        await service.discovered(channel, switch_on=True)
        await service.record(channel, events)
        if service.is_recording(channel) and (service.roster.records(channel, self._person) or not _is_theirs(events)):
            return None
        if service.roster.mode(channel, bots=self._person.bot) == "off":
            return Card.saying("That was not kept: the mode here is off. To change it: ", Code("/audit mode reply"))
        return Card.saying(f"That was not kept: {self._person.name} opted out. To come back: ", Code("/audit me on"))

    async def _ask(
        self, *, name: str, argument: str = "", thread: str | None, message: Message | None = None
    ) -> Card | None:
        await self._service.discovered(self._channel, switch_on=True)
        command = Command(
            channel=self._channel, person=self._person, thread=thread, name=name, argument=argument, message=message
        )
        return await self._service.answer(command)

    async def _message(self, message_id: str) -> tuple[Message, list[Event]]:
        """As it now reads."""
        stretch = await self._service.store.scrollback.read(self._channel, around=message_id, size=1)
        said = next((turn for turn in wordings(stretch.events) if turn.id == message_id and not turn.deleted), None)
        if said is None:
            raise InputError("that message is no longer there")
        return said.message, list(stretch.events)


def _fit(text: str) -> str:
    if not 0 < len(text := text.strip()) <= LONGEST_TEXT:
        raise InputError(f"a message has from 1 to {LONGEST_TEXT:,} characters")
    return text


def _is_theirs(events: tuple[Event, ...]) -> bool:
    """Anyone may edit or delete any message here, and then it is not the one who does so that is recorded."""
    return any(isinstance(event, Message | Reaction) for event in events)
