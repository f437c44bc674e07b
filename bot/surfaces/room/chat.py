"""A channel of the room as its page shows it: messages, threads, and what the bot made of each."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from adapters.store.log.encoding import person_of
from adapters.store.log.scrollback import Stretch
from adapters.store.state.modes import Mode
from adapters.store.state.outbox import ANSWER_WITHIN, Delivery, State
from adapters.store.store import Store
from bot.features.amending import Item, standing_items
from bot.features.answers.asking import ask
from bot.features.demo import MAIN, QUESTION, QUESTION_ID
from bot.features.record_access import RecordAccess
from bot.features.votes.cards import result_card, vote_card
from bot.features.votes.holding import load_vote
from bot.pipeline.replies import RETRACTION, reply_card
from bot.pipeline.reply_policy import corrections_in
from bot.pipeline.service import Service
from bot.surfaces.room.platform import Post, RoomPlatform
from core.chat.cards import Card, Line
from core.chat.items import task_line, words_of
from core.chat.lines import counted
from core.events import END_OF_TIME, UNKNOWN_SPEAKER, Channel, Event, Message, Person, Reaction, ReactionsCleared
from core.findings import Finding, Status, Withdrawal
from core.record.entries import wordings
from core.summary import TELLER, DecisionSummary
from core.text.periods import HOUR

MESSAGES_SHOWN = 100


@dataclass(frozen=True, slots=True)
class Reply:
    card: Card
    is_private: bool = False
    is_answer: bool = False  # to a question, where the others are corrections
    why_quiet: str | None = None


def reply_to(service: Service, channel: Channel, findings: Sequence[Finding], stretch: Stretch) -> Reply | None:
    """`findings` are all of one message's."""
    if not findings:
        return None
    delivery = next((each for each in stretch.deliveries if each.message_id == findings[0].message_id), None)
    state = delivery.state if delivery else None
    contradictions = [finding for finding in findings if finding.is_contradiction]
    if not contradictions:
        is_retracted = any(finding.withdrawal is Withdrawal.NOT_RIGHT and finding.claim for finding in findings)
        return Reply(RETRACTION) if is_retracted and state is State.POSTED else None
    if state in (State.POSTED, State.WHISPERED):
        return Reply(reply_card(contradictions), is_private=state is State.WHISPERED)
    if delivery and delivery.due_at:
        return None  # it is on its way
    return Reply(reply_card(contradictions), why_quiet=_why_quiet(service, channel, contradictions, delivery, stretch))


def _why_quiet(
    service: Service, channel: Channel, contradictions: Sequence[Finding], delivery: Delivery | None, stretch: Stretch
) -> str:
    claim = contradictions[0]
    if claim.message_id in stretch.imported:
        return "it does not answer what comes from a file"
    if delivery is None:
        return f"the claim was more than {ANSWER_WITHIN / 60:.0f} minutes old"
    if service.roster.mode_for(channel, claim.sender_id, bot=claim.sender_is_bot) in (Mode.SILENT, Mode.OFF):
        return "the mode here allows no reply"
    sent = [each for each in stretch.deliveries if -ANSWER_WITHIN <= claim.at - (each.sent_at or 0) <= HOUR]
    seen = {digest for each in sent if each.message_id != claim.message_id for digest in each.corrections.split()}
    if corrections_in(contradictions) <= seen:
        return "it does not repeat a correction within an hour"
    if sum(each.sends for each in sent) >= (cap := service.settings.replies_per_hour):
        return f"it posts at most {counted(cap, 'reply', 'replies')} an hour here, which you can change in Settings"
    if delivery.sends:
        return "its reply to this message was already taken back"
    return "its mode or its cap on replies allowed none at the time"


@dataclass(slots=True, kw_only=True)
class RoomMessage:
    message: Message
    is_deleted: bool
    marks: dict[str, dict[str, str]]
    findings: list[Finding]  # those that stand
    reply: Reply | None
    card: Card | None  # for a formal vote, or its result
    noted: list[tuple[str, Line]] = field(default_factory=list)  # its decisions and action items
    thread: list["RoomMessage | Post"] = field(default_factory=list)

    @property
    def at(self) -> float:
        return self.message.at


@dataclass(frozen=True, slots=True, kw_only=True)
class Chat:
    entries: list[RoomMessage | Post]
    people: list[Person]
    earlier: str | None
    later: str | None


async def read_chat(service: Service, room: RoomPlatform, channel: Channel, *, reader_id: str, around: str) -> Chat:
    stretch = await service.store.scrollback.read(channel, around=around, size=MESSAGES_SHOWN)
    found = defaultdict[str, list[Finding]](list)
    for finding in stretch.findings:
        found[finding.message_id].append(finding)
    entries: dict[str, RoomMessage] = {}
    for said in wordings(stretch.events):
        entries[said.id] = RoomMessage(
            message=said.message,
            is_deleted=said.deleted,
            marks=marks_on(stretch.events, said.id),
            findings=[finding for finding in found[said.id] if finding.status is not Status.WITHDRAWN],
            reply=reply_to(service, channel, found[said.id], stretch),
            card=await _card_of(service.store, channel, said.message, found[said.id]),
        )
    since = min((entry.at for entry in entries.values()), default=END_OF_TIME)
    for item in await service.store.consult(channel, partial(standing_items, since=since)):
        if entry := entries.get(item.source.message_id or ""):
            entry.noted.append(_noted(item))
    if channel == MAIN and (asked := entries.get(QUESTION_ID)) and not asked.is_deleted:
        answer = await ask(QUESTION, [await RecordAccess.in_store(service.store, channel)], None)
        asked.reply = asked.reply or Reply(answer.card, is_answer=True)
    posts = [] if stretch.later else room.posts_in(channel, reader_id)
    people = {person.id: person for person in map(person_of, stretch.events) if person}
    people = {key: person for key, person in people.items() if person not in (UNKNOWN_SPEAKER, TELLER)}
    return Chat(
        entries=_threaded(entries, posts), people=list(people.values()), earlier=stretch.earlier, later=stretch.later
    )


def _noted(item: Item) -> tuple[str, Line]:
    doubt = "" if item.sure else ", unconfirmed"
    if isinstance(item, DecisionSummary):
        return f"Decision{doubt}", (words_of(item),) if item.proposal or item.corrected else ()
    return f"Action item{doubt}", task_line(item)


async def _card_of(store: Store, channel: Channel, message: Message, findings: list[Finding]) -> Card | None:
    found = await load_vote(store, channel, message.thread or message.id) if message.terms or message.closes else None
    if found and message.terms:
        return vote_card(found.vote, (await store.votes.called(channel, message.terms.id)).steps)
    return found and result_card(found.vote, findings[0].id if findings else None)


def _threaded(entries: dict[str, RoomMessage], posts: list[Post]) -> list[RoomMessage | Post]:
    """A deleted message keeps its place only while its thread has something in it."""
    roots = {entry.message.thread for entry in entries.values() if not entry.is_deleted}
    placed: list[tuple[str | None, RoomMessage | Post]] = [(post.thread, post) for post in posts]
    placed += ((each.message.thread, each) for key, each in entries.items() if key in roots or not each.is_deleted)
    top: list[RoomMessage | Post] = []
    for thread, each in sorted(placed, key=lambda pair: pair[1].at):
        root = entries.get(thread or "")
        (root.thread if root and not root.message.thread else top).append(each)
    return top


def marks_on(events: Iterable[Event], message_id: str) -> dict[str, dict[str, str]]:
    """For each emoji, the names of those who reacted with it, by their ids."""
    marks = defaultdict[str, dict[str, str]](dict)
    for event in sorted(
        (each for each in events if getattr(each, "message_id", None) == message_id), key=lambda it: it.at
    ):
        if isinstance(event, Reaction) and event.added:
            marks[event.emoji][event.person.id] = event.person.name
        elif isinstance(event, Reaction):
            marks[event.emoji].pop(event.person.id, None)
        elif isinstance(event, ReactionsCleared):
            marks.update({emoji: {} for emoji in marks if event.emoji in (None, emoji)})
    return {emoji: people for emoji, people in marks.items() if people}
