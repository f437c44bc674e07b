"""The part of one channel's record that may answer a question."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile

from bot.features.answers.query import Query, read_query
from core.chat.items import Listed, sources_of
from core.events import END_OF_TIME, NO_TIME, Channel, Person
from core.judge import Judge
from core.record.decisions import list_decisions
from core.record.entries import ALL, Turn, line_key, sender_key
from core.record.record import Record
from core.record.requests import list_mentions
from core.record.tasks import list_actions
from core.record.votes import list_votes
from core.text.periods import HOUR, WEEK, Period
from core.text.subjects import stems_for, terms_of

_RECENT = 80  # messages
_MOST_HITS = 30  # for each word
_MOST_FOLLOWED = 12  # hits whose neighbours are fetched
_NEIGHBOURS = 3
_LONGEST_HOUR = 200  # messages
_RECENT_ITEMS = 25  # of each kind
_MOST_NEWS = 5  # likewise


@dataclass(frozen=True, slots=True)
class Candidates:
    channel: Channel
    query: Query  # with its names as this channel knows them
    turns: list[Turn] = field(default_factory=list)  # oldest first
    items: list[Listed] = field(default_factory=list)  # what stands, each kind oldest first

    def without(self, ids: Collection[str]) -> "Candidates":
        items = [item for item in self.items if sources_of(item)[0].message_id not in ids]
        return replace(self, turns=[turn for turn in self.turns if turn.id not in ids], items=items)


def gather(question: str, asker: Person | None, generous: bool, judge: Judge) -> Candidates:
    """Whatever has a word of the question, however old, with its neighbours. If `generous`, the latest of all else."""
    record, query = judge.record, read_query(question, asker, judge.names)
    # Where a question has no subject and was asked in no channel, it is about them all.
    generous = generous or not (query.terms or asker)
    if query.wants_news:
        return Candidates(judge.channel, query, items=_news(record, asker, query.period) if generous else [])
    stems = [stem for term in sorted(query.terms) for stem in stems_for(term)]
    senders = [None, *sorted(query.people)]
    hits = {t.id: t for stem in stems for who in senders for t in islice(record.search(stem, who), _MOST_HITS)}
    if not (hits or generous):
        return Candidates(judge.channel, query)
    keys = [ALL, *map(sender_key, sorted(query.people))] if generous else []
    turns = hits | {turn.id: turn for key in keys for turn in islice(record.turns(key), _RECENT)}
    best = sorted(hits.values(), key=lambda turn: (len(query.terms & terms_of(turn.message.text)), turn.order))
    turns |= {turn.id: turn for hit in best[-_MOST_FOLLOWED:] for turn in _around(record, hit)}
    items: list[Listed] = []
    for listing in (list_decisions, list_actions, list_votes):
        held: Sequence[Listed] = listing(record, NO_TIME, END_OF_TIME)
        for place, item in enumerate(held, -len(held)):
            is_found = any(source.message_id in turns for source in sources_of(item))
            # The index knows neither related words nor a correction's.
            if is_found or (generous and place >= -_RECENT_ITEMS) or query.matches(getattr(item, "text", "")):
                items.append(item)
    for source in (source for item in items for source in sources_of(item) if source.role != "ballot"):
        if source.message_id not in turns and (turn := record.turn(source.message_id)):
            turns[turn.id] = turn
    said = (turn for turn in turns.values() if turn.message.text.strip() and not _is_the_question(turn, query))
    said = (turn for turn in said if not any(each.is_contradiction for each in judge.storage.findings_on(turn.id)))
    return Candidates(judge.channel, query, sorted(said, key=lambda turn: turn.order), items)


def _is_the_question(turn: Turn, query: Query) -> bool:
    """Words to the bot are on record too, where they were no command."""
    text = turn.message.text
    return "@onrecord" in text.lower() or (turn.message.sender == query.asker and query.text in text)


def _around(record: Record, hit: Turn) -> Iterator[Turn]:
    line, at = line_key(hit.message.thread), hit.order[0]
    yield from islice(record.turns(line, (at - HOUR, 0), hit.order), _NEIGHBOURS)
    yield from list(islice(record.turns(line, hit.order, (at + HOUR, 0)), _LONGEST_HOUR))[-_NEIGHBOURS - 1 :]
    yield from islice(record.turns(line_key(hit.id)), _NEIGHBOURS)
    yield from filter(None, map(record.turn, (hit.message.thread, hit.message.reply_to)))


def _news(record: Record, asker: Person | None, period: Period | None) -> list[Listed]:
    """With no period: since the asker last spoke, but for what they said on coming back, and at most a week."""
    latest = max((turn.order[0] for turn in record.newest(1)), default=NO_TIME)
    since = latest - WEEK
    if asker:
        theirs = takewhile(lambda turn: turn.order[0] > since, record.turns(sender_key(asker.id)))
        since = next((turn.order[0] + 1e-3 for turn in theirs if turn.order[0] < latest - HOUR), since)
    since, until = (period.start, period.end) if period else (since, END_OF_TIME)
    mentions = list_mentions(record, since, until) if asker else ()
    waiting = [each.source for each in mentions if asker and each.waiting and each.person_id == asker.id]
    lists = (waiting, *(listing(record, since, until) for listing in (list_decisions, list_actions, list_votes)))
    return [item for items in lists for item in items[-_MOST_NEWS:]]
