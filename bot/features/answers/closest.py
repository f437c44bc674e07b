"""With no model: the items and messages whose words, or whose surroundings, come closest to a question."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import log

from bot.features.answers.candidates import Candidates
from bot.features.answers.query import VAGUE_TERMS, Query
from core.chat.items import Listed, sources_of
from core.events import Channel
from core.findings import Evidence
from core.record.entries import Turn
from core.summary import ActionSummary, DecisionSummary, VoteSummary
from core.text.mood import is_question
from core.text.periods import HOUR
from core.text.sentences import sentences_of
from core.text.subjects import terms_of

_MOST_FOUND = 3
_MOST_LISTED = 20
_NEIGHBOURS = 3
# What a word of the question counts for where it is only in the talk that led up to something.
_NEARBY = 0.6
_CITED = 0.9  # or in a question before it, or in what an item replaced
_PLAIN_MESSAGE = 0.7  # against a decision, a task, a vote or the reply to a question
_SMALL_TALK = 0.6  # a plain message that follows no question, where no value was asked for
_NO_TASK = 0.5  # where "who" was asked
_FITTING = 1.2  # of the kind that was asked for, or with the sort of value
_UNFITTING = 0.3  # without that sort of value, or about someone else
_HEAD_ALONE, _MODIFIER_ALONE = 0.6, 0.3  # of "the hotel budget", only "budget", or only "hotel"
_VAGUE = 0.3  # a word such as "new", which an answer seldom repeats
_NEWEST = 0.2  # what the last message gains over the first
_ENOUGH = 0.24
_CLEAR = 0.45  # anything less is called a weak match
_FULL = _FITTING  # every word of the question, in an item of the kind that was asked for
_RUNNER_UP = 0.3  # of the best score
_SEQUEL = 0.95  # likewise
_CHANGE = re.compile(r"\b(instead|scrap|scratch|forget|actually|now|after all|(chang|mov|push|switch)(e|ed|ing)?)\b")


@dataclass(frozen=True, slots=True)
class Hit:
    channel: Channel
    item: Listed
    is_weak: bool = False


def closest(gathered: Sequence[Candidates]) -> list[Hit]:
    if not any(each.query.terms for each in gathered):
        return [Hit(each.channel, item) for each in gathered for item in _listed(each)][:_MOST_LISTED]
    scored = [(fit, Hit(each.channel, item, fit < _CLEAR)) for each in gathered for fit, item in _scored(each)]
    ranked = sorted(scored, key=lambda pair: pair[0])[::-1][:_MOST_FOUND]  # of equals, the newest
    best = ranked[0][0] if ranked else 0
    matches = partial(gathered[0].query.matches, loosely=True)
    # Beside a full answer, what was only said near the subject is noise.
    apt = [(fit, hit) for fit, hit in ranked if best < _FULL or fit >= _SEQUEL * best or matches(_words(hit.item))]
    return [found for score, found in apt if best >= _ENOUGH and score >= _RUNNER_UP * best]


def _listed(candidates: Candidates) -> Sequence[Listed]:
    """For a question with no subject, such as "how did the vote go?"."""
    query = candidates.query
    if query.wants_news:
        return candidates.items
    if query.wants_words:
        said = (turn.cite() for turn in reversed(candidates.turns))
        return [each for each in said if _concerns(each, query)][:_MOST_FOUND]
    items = [item for item in reversed(candidates.items) if type(item) is query.kind and _concerns(item, query)]
    return items[:1] if query.kind is VoteSummary else [item for item in items if not getattr(item, "done", False)]


def _concerns(item: Listed, query: Query) -> bool:
    if query.period and not query.period.holds(sources_of(item)[0].at or 0):
        return False
    people = {getattr(item, "owner_id", None), *(source.sender_id for source in sources_of(item))}
    if isinstance(item, ActionSummary) and not query.terms:
        people = {item.owner_id}
    return not query.people or not query.people.isdisjoint(people)


def _scored(candidates: Candidates) -> list[tuple[float, Listed]]:
    query, turns = candidates.query, candidates.turns
    matches = {turn.id: query.matches(turn.message.text, loosely=True) for turn in turns}
    counts = Counter(term for terms in matches.values() for term in terms)
    weights = {term: log(1 + max(len(turns), 20) / max(counts[term], 1)) for term in query.terms}
    weights |= {term: weights[term] * _VAGUE for term in query.terms & VAGUE_TERMS}
    before, asked = _before(turns), {turn.id for turn in turns if _asks(turn.message.text)}
    places = {turn.id: place / len(turns) for place, turn in enumerate(turns)}

    def score(item: Listed, words: str) -> float:
        ids = [source.message_id or "" for source in sources_of(item) if source.role != "ballot"]
        fits = [(1.0, query.matches(words, loosely=True)), *((_CITED, matches.get(each, {})) for each in ids)]
        led_up = (other for each in ids for other in before.get(each, ()))
        fits += ((_CITED if other in asked else _NEARBY, matches.get(other, {})) for other in led_up)
        fit = {term: max(part * each.get(term, 0) for part, each in fits) for term in weights}
        for modifier, head in [pair for pair in sorted(query.compounds) if not all(map(fit.get, pair))]:
            fit[modifier], fit[head] = fit[modifier] * _MODIFIER_ALONE, fit[head] * _HEAD_ALONE
        share = sum(weights[term] * fit[term] for term in weights) / (sum(weights.values()) or 1)
        if query.value:
            share *= _FITTING if query.value.search(words.lower()) else _UNFITTING
        if not _concerns(item, query) and not query.people & _named(words, turns):
            share *= 0 if query.wants_words else _UNFITTING
        share *= _FITTING if type(item) is query.kind else _NO_TASK if query.kind is ActionSummary else 1
        return share * (1 + _NEWEST * places.get(ids[0], 0))

    # What an item rests on or replaced is shown only as a part of that item.
    items = [] if query.wants_words else candidates.items
    shown = {source.message_id for item in items for source in sources_of(item)}
    scored: list[tuple[float, Listed]] = []
    for turn in turns:
        is_eligible = turn.message.sender.id in query.people if query.wants_words else turn.id not in asked
        if is_eligible and turn.id not in shown:
            is_reply = not asked.isdisjoint(before[turn.id][-3:])
            worth = 1 if query.wants_words or is_reply else _PLAIN_MESSAGE * (1 if query.value else _SMALL_TALK)
            is_near = matches[turn.id] or query.value or is_reply
            scored.append((score(said := _cite(turn, query), turn.message.text) * worth * bool(is_near), said))
    scored += ((score(item, _words(item)), item) for item in items)
    scored.sort(key=lambda pair: places.get(sources_of(pair[1])[0].message_id or "", 0))
    return _with_sequel(scored, query) if scored and not query.wants_words else scored


def _with_sequel(scored: list[tuple[float, Listed]], query: Query) -> list[tuple[float, Listed]]:
    """Put next to the best whatever later takes up its words: it may be a change that the readers missed."""
    best = max(range(len(scored)), key=lambda place: (scored[place][0], place))
    subject, sequels = terms_of(_words(scored[best][1])), []
    for place, (_, item) in enumerate(scored[best + 1 :], best + 1):
        words = _words(item).lower()
        if (shared := len(subject & terms_of(words))) and (not query.value or query.value.search(words)):
            sequels.append((shared + bool(_CHANGE.search(words)), place))
    links, place = max(sequels, default=(0, 0))
    if links > 1:
        scored[place] = (max(scored[place][0], _SEQUEL * scored[best][0]), scored[place][1])
    return scored


def _asks(text: str) -> bool:
    clauses = [clause for sentence in sentences_of(text)[-1:] for clause in sentence.clauses]
    return text.rstrip().endswith("?") or any(map(is_question, clauses[-1:]))


def _named(words: str, turns: Sequence[Turn]) -> set[str]:
    terms = terms_of(words)
    return {turn.message.sender.id for turn in turns if terms & terms_of(turn.message.sender.name)}


def _before(turns: Sequence[Turn]) -> dict[str, list[str]]:
    """For each message, the few before it and the one that it answers."""
    lines: defaultdict[str | None, list[Turn]] = defaultdict(list)
    before = {}
    for turn in turns:
        message, line = turn.message, lines[turn.message.thread]
        recent = [each.id for each in line[-_NEIGHBOURS:] if message.at - each.message.at < HOUR]
        before[turn.id] = [*recent, message.thread or "", message.reply_to or ""]
        line.append(turn)
    return before


def _words(item: Listed) -> str:
    if isinstance(item, VoteSummary):
        return " ".join([item.call.quote, *(row.option for row in item.options)])
    if isinstance(item, ActionSummary):
        return f"{item.text} {item.due}"
    return f"{item.subject} {item.text}" if isinstance(item, DecisionSummary) else sources_of(item)[0].quote


def _cite(turn: Turn, query: Query) -> Evidence:
    """Of a long message, the part with the question's words."""
    text = turn.message.text.lower()
    start = min((place for term in query.terms if (place := text.find(term)) >= 0), default=0)
    return turn.cite(span=(start, start))
