"""What a model is shown with the messages that it is to read: the turns before them, open items, and older matches."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice

from core.acts.approvals import APPROVALS, AskApproval
from core.acts.base import Act
from core.acts.decisions import DECISIONS, TASKS, Decide, Item, Task
from core.acts.people import MEETINGS, REQUESTS, OpenMeeting, Request, answer_key, asked_key, mention_key
from core.acts.votes import VOTES, CloseVote, OpenVote
from core.events import NO_TIME, MeetingStart, Message, Person
from core.readers.context import Context
from core.readers.model.grounding import addresses_a_model
from core.record.entries import CALLS, START, Order, Turn, line_key, sender_key
from core.record.record import Record
from core.record.votes import label_of
from core.text.languages import is_foreign
from core.text.phrases import words_in
from core.text.subjects import stems_for, terms_of
from core.text.tokens import tokenise

_LONGEST_EARLIER = 700  # characters of a message that is only context
_MOST_MATCHES = 12
_OWN_WORDS = 6  # the latest messages of someone whose words are reported
_REPORTING = words_in("said says told according per promised confirmed approved mentioned wrote claimed reckons")
_COMMON = 12  # a word in more messages than this says little about which one is meant
_PAUSE = 1800  # a time is shown after so many seconds
_OPEN_ITEMS = ((VOTES, 8), (MEETINGS, 2), (REQUESTS, 3), (APPROVALS, 3), (DECISIONS, 5), (TASKS, 5))


@dataclass(frozen=True, slots=True)
class View:
    """Messages and calls go by their number here, so that a model never sees an id, and can point only at these."""

    material: dict[str, object]
    shown: dict[int, Message | MeetingStart]
    to_read: dict[int, Message]


def view_of(contexts: Sequence[Context], may_send: Callable[[Person], bool], *, handed_in: bool = False) -> View:
    """The messages come in the channel's order."""
    wanted = {context.message.id: Turn(context.message, context.order) for context in contexts}
    record = contexts[-1].record
    around = {turn.id: turn for turn in _earlier(contexts) if may_send(turn.message.sender)}
    # So that one person cannot tell the model how to read another, such a message is never shown.
    turns = [turn for turn in around.values() if not addresses_a_model(turn.message.text)]
    placed: dict[Order, Turn | MeetingStart] = {turn.order: turn for turn in (*turns, *wanted.values())}
    starts = (each for each in record.notices(CALLS) if isinstance(each.event, MeetingStart))
    placed |= {each.order: each.event for each in islice(starts, 3) if isinstance(each.event, MeetingStart)}
    entries = [placed[order] for order in sorted(placed)]
    shown = {number: each.message if isinstance(each, Turn) else each for number, each in enumerate(entries, 1)}
    numbers = {each.id: number for number, each in shown.items() if isinstance(each, Message)}

    earlier: list[dict[str, object]] = []
    read: list[dict[str, object]] = []
    last = NO_TIME
    for number, entry in enumerate(entries, 1):
        event = shown[number]
        row: dict[str, object] = {"n": number}
        if event.at != NO_TIME and event.at - last > _PAUSE:
            offset = event.sender.utc_offset if isinstance(event, Message) else None
            row["at"], last = f"{datetime.fromtimestamp(event.at + (offset or 0), UTC):%a %Y-%m-%d %H:%M}", event.at
        if isinstance(entry, MeetingStart):
            earlier.append(row | {"is": f"meeting: {entry.title}"})
        elif entry.id in wanted:
            read.append(row | _described(entry, numbers, record, None) | ({"handed_in": True} if handed_in else {}))
        else:
            earlier.append(row | _described(entry, numbers, record, _LONGEST_EARLIER))
    return View({"earlier": earlier, "read": read}, shown, {numbers[key]: turn.message for key, turn in wanted.items()})


def _earlier(contexts: Sequence[Context]) -> Iterator[Turn]:
    first, seen = contexts[0], set()
    for context in contexts:
        if context.message.thread not in seen:
            seen.add(context.message.thread)
            yield from context.recent
            yield from filter(None, [context.root])
            for topic, _ in _OPEN_ITEMS:
                yield from (filed.turn for filed in context.in_thread(topic, Act))
        yield from filter(None, [context.record.turn(context.message.reply_to)])
    for topic, count in _OPEN_ITEMS:
        # While a request is in sight, every message must be reported as harmless to it or not.
        since = (first.order[0] - topic.seconds, 0) if topic is APPROVALS else START
        for turn in islice(first.record.turns(topic.key, since), count):
            yield from _with_its_source(turn, first.record)
    for turn in _matches(contexts):
        yield from _with_its_source(turn, first.record)
        # An answer seldom repeats the words of its question.
        for key in (answer_key(turn.id), line_key(turn.id)):
            yield from islice(first.record.turns(key), 2)
    for context in contexts:
        if not _REPORTING.isdisjoint(context.words) or is_foreign(context.text):
            named = {person for name in context.names.names_in(tokenise(context.text)) for person in name.who}
            for person in sorted(named or {context.message.sender.id})[:2]:
                yield from islice(first.record.turns(sender_key(person)), _OWN_WORDS if len(contexts) < 8 else 2)


def _with_its_source(turn: Turn, record: Record) -> Iterator[Turn]:
    """ "Agreed" and "+1" say nothing without the proposal."""
    yield turn
    for act in turn.acts:
        source = act.adopts if isinstance(act, Item) else act.proposal if isinstance(act, OpenVote) else None
        yield from filter(None, [record.turn(source)])


def _matches(contexts: Sequence[Context]) -> list[Turn]:
    """From the whole record: what shares rare words with these messages, and what was last put to the people named."""
    record, found, scores = contexts[0].record, {}, dict[str, float]()
    for context in contexts:
        own = Counter[str]()
        for term in sorted(terms_of(context.text), key=lambda term: (-len(term), term))[:12]:
            turns = [turn for stem in stems_for(term) for turn in islice(record.search(stem), _COMMON + 1)]
            for turn in turns:
                found[turn.id] = turn
                is_item = any(isinstance(act, Item | OpenVote | OpenMeeting | AskApproval) for act in turn.acts)
                own[turn.id] += (1 + 2 * is_item) * (1 if len(turns) > _COMMON else 2 if len(turns) > 3 else 3)
        for name in context.names.names_in(tokenise(context.text))[:3]:
            for key in (make(person) for person in name.who for make in (mention_key, asked_key)):
                for turn in islice(record.turns(key), 1):
                    found[turn.id] = turn
                    own[turn.id] += 3
        for key, score in own.most_common(5):
            scores[key] = max(score, scores.get(key, 0))
    best = sorted((key for key in scores if scores[key] >= 3), key=lambda key: (scores[key], found[key].order))
    return [found[key] for key in best[-_MOST_MATCHES:]]


def _described(turn: Turn, numbers: dict[str, int], record: Record, longest: int | None) -> dict[str, object]:
    message = turn.message
    text = message.text if longest is None or len(message.text) <= longest else message.text[:longest] + "…"
    reactions = Counter(mark.choice for mark in record.marks(turn.id) if mark.removed_at is None)
    fields = {
        "from": message.sender.name,
        "thread": message.thread and numbers.get(message.thread, "not shown"),
        "replies_to": numbers.get(message.reply_to or ""),
        "spoken": message.spoken,
        "text": text,
        "poll": message.poll and list(message.poll.options),
        "reactions": {emoji: count for emoji, count in reactions.items() if isinstance(emoji, str)},
        "is": "; ".join(dict.fromkeys(filter(None, (_label(act, numbers, record) for act in turn.acts)))),
    }
    return {name: value for name, value in fields.items() if value}


def _label(act: Act, numbers: dict[str, int], record: Record) -> str:
    if isinstance(act, AskApproval) and not act.sure:
        return ""
    if isinstance(act, OpenVote):
        options = (label_of(each, record) for each in act.options)
        return f"call: {' | '.join(options) or ('any person' if act.any_person else 'any option')}"
    if isinstance(act, CloseVote):
        return f"close_vote {numbers.get(act.vote, '')}".strip()
    if isinstance(act, Decide | Task):
        replaced = numbers.get(act.replaces.message) if act.replaces else None
        owner = f" of {record.person(act.owner[0]).name}" if isinstance(act, Task) and act.owner else ""
        return ("task" if isinstance(act, Task) else "decide") + owner + (f", replaces {replaced}" if replaced else "")
    return {OpenMeeting: "open_meeting", Request: "request", AskApproval: "ask_approval"}.get(type(act), "")
