"""Which messages, meeting or request a claim is about. Each answer comes with whether it is clear."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import merge
from itertools import islice
from operator import attrgetter
from typing import Self

from core.acts.base import Who
from core.acts.people import REQUESTS, Answer, Place, Replied, Request, asked_key, mention_key
from core.readers.context import Context
from core.readers.rules.people.meetings import GENERIC
from core.record.entries import END, START, Turn, line_key, sender_key
from core.record.meetings import Opening, find_meeting, openings
from core.record.mentions import ids_of, mentions_of
from core.record.record import acts_in
from core.record.requests import answers_to
from core.text.periods import DAY, HOUR, Period
from core.text.phrases import words_in
from core.text.subjects import are_rivals, compounds, compounds_of, is_akin, stems_for, terms, terms_for, terms_of
from core.text.tokens import Token
from core.text.words import trigger_words

_MOST = 200  # candidates from one key; a claim about one that lies beyond is unverifiable
_MOST_FOR_A_WORD = 30
_EMPTY_TERMS = terms_for(
    "question message request ask asking post thread channel ping tag thing stuff issue note earlier info long take "
    "item action last previous"
)
_DAILY = terms_for("standup stand checkin check")
_CALLS = words_in("call huddle")


@dataclass(frozen=True, slots=True)
class Subject:
    terms: frozenset[str]
    compounds: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, tokens: Sequence[Token], context: Context) -> Self:
        names = {at for name in context.names.names_in(tokens) for at in range(name.start, name.end)}
        own = [token for at, token in enumerate(tokens) if at not in names]
        return cls(frozenset(terms(own)) - _EMPTY_TERMS, frozenset(compounds(own)))

    def __bool__(self) -> bool:
        return bool(self.terms)

    def fit(self, turns: Iterable[Turn | None]) -> float:
        """The share of its terms that these messages have. Another thing of the same sort ("prod db") has none."""
        texts = [turn.message.text for turn in turns if turn]
        said = frozenset[str]().union(*map(terms_of, texts))
        missing = {term for term in self.terms if not is_akin(term, said)}
        if missing and missing != self.terms:
            is_numbered = not all(term.isalpha() for term in missing)
            if is_numbered or are_rivals(set(self.compounds), compounds_of(texts[0]), missing):
                return 0
        return 1 - len(missing) / len(self.terms)


def mentions_about(subject: Subject, people: Sequence[Who], context: Context) -> tuple[tuple[str, ...], bool]:
    """The messages on a subject that mention these people. A message is on the subject of what it replies to."""
    record, fits = context.record, {}
    for person_id in (person_id for who in people for person_id in who):
        turns = [filed.turn for filed in islice(mentions_of(record, person_id), _MOST)]
        for turn in (*turns, *(_with_words(subject, context) if len(turns) == _MOST else ())):
            replied_to = [turn.message.thread, *(filed.act.request for filed in acts_in(turn, Answer))]
            fits[turn.id] = subject.fit([turn, *map(record.turn, replied_to)])
    fitting = tuple(message_id for message_id, fit in fits.items() if fit >= 0.5)
    return fitting[:_MOST_FOR_A_WORD], True


def meetings_meant(
    subject: Subject, words: Sequence[str], period: Period | None, context: Context
) -> tuple[tuple[str, ...], bool]:
    """The latest that fits, and those that it could be taken for. `words` are all that were said of the meeting."""
    name, message = subject.terms - GENERIC, context.message
    since, until = ((period.start, 0), (period.end, 0)) if period else (START, END)
    candidates = islice(openings(context.record, since, until), _MOST)
    fitting = (each for each in candidates if _goes_by(each, name, words))
    if not (latest := next(fitting, None)):
        return (), True
    is_previous = not period and not {"last", "previous"}.isdisjoint(words)
    meant = [latest, *islice(fitting, 4)]
    if own := [each for each in meant if each.turn and each.turn.root == message.thread and not is_previous]:
        return (own[0].meeting,), bool(words)
    meant = [
        each
        for at, each in enumerate(meant)
        if period or latest.order[0] - each.order[0] < 6 * HOUR or at <= is_previous
    ]
    meeting, age = find_meeting(context.record, latest.meeting), message.at - latest.order[0]
    is_on = meeting is not None and meeting.end is None and (age < HOUR or message.meeting == meeting.id)
    if not subject and not period:
        is_clear = not is_on and age < 3 * HOUR
        meant = meant if age < 12 * HOUR else []
    elif is_previous:
        is_clear = not is_on and (len(meant) > 1 or age > 12 * HOUR)
    else:
        # With no day named, "standup" or "the call" is today's, even if that was not held here.
        is_stale = not period and (not name or name <= _DAILY) and age > 1.5 * DAY
        is_clear = not is_stale and (bool(name) or not is_on)
    return tuple(each.meeting for each in meant), is_clear


def _goes_by(opening: Opening, name: frozenset[str], words: Sequence[str]) -> bool:
    said = terms_of(opening.title) | (terms_of(opening.turn.message.text[:200]) if opening.turn else frozenset())
    if not name:
        return (
            _CALLS.isdisjoint(words)
            or not opening.turn
            or ("roll" not in said and not _CALLS.isdisjoint(said))
            or "huddl" in said
        )
    return all(is_akin(term, said) for term in name) and not name.isdisjoint(said & terms_of(opening.title) or said)


def requests_meant(
    claim: Replied, asker: Who, subject: Subject, period: Period | None, context: Context
) -> tuple[list[Turn], bool]:
    """The latest request that fits best, and those that it could be taken for."""
    record, message = context.record, context.message
    responders = {each for who in claim.people for person_id in who for each in ids_of(record.person(person_id))}
    is_narrowed = bool(asker or subject)
    root = context.root
    in_thread = [*islice(record.turns(line_key(root.id)), _MOST), root] if root else []

    def rank(turn: Turn) -> float:
        sender = turn.message.sender.id
        if (asker and sender not in asker) or (sender in responders and len(claim.people) == 1 == len(claim.people[0])):
            return 0
        asked = [{each for who in filed.act.asked for each in who} for filed in acts_in(turn, Request)]
        is_to_them = any(
            mention_key(each) in keys or asked_key(each) in keys for keys in [_keys(turn)] for each in responders
        )
        if not asked and not (is_to_them and not acts_in(turn, Answer) and not _is_thanks(turn)):
            return 0
        if responders and not is_to_them and not (subject or (asker and not asked[0])):
            return 0
        if not subject:
            return 1
        answers = (filed.turn for filed in answers_to(record, turn) if filed.act.sure)
        fit = subject.fit([turn]) or subject.fit([turn, record.turn(turn.message.thread), *answers]) * 0.9
        return fit and fit + is_to_them / 4 + bool(asked) / 8

    ranked = [(fit, turn) for turn in in_thread if (fit := rank(turn))]
    if not ranked and message.thread and (claim.place is Place.HERE or not is_narrowed):
        return [root] if root and claim.place is Place.HERE and not subject else [], True
    if not ranked:
        candidates = _candidates(responders, asker, subject, context)
        fitting = (
            (fit, turn) for turn in candidates if not period or turn.order[0] < period.end if (fit := rank(turn))
        )
        ranked = list(fitting if subject else islice(fitting, 8))
    if not ranked:
        return [], True
    best = max(fit for fit, _ in ranked)
    latest, *earlier = (turn for fit, turn in ranked if fit == best)
    meant = [
        latest,
        *(
            turn
            for turn in earlier[:3]
            if latest.order[0] - turn.order[0] < HOUR or (not claim.negated and not subject and turn in in_thread)
        ),
    ]
    meant += [] if asker else [turn for turn in earlier if turn.message.sender.id == message.sender.id][:1]
    age = 0 if subject or period or in_thread else message.at - latest.order[0]
    is_stale = claim.negated and age > (7 if asker and responders else 1) * DAY
    is_off_period = period is not None and latest.order[0] < period.start
    return meant, not is_stale and not is_off_period and (not subject or best >= 0.6)


def _candidates(responders: set[str], asker: Who, subject: Subject, context: Context) -> Iterator[Turn]:
    """Messages that may be the request, newest first."""
    keys = [key(each) for each in sorted(responders) for key in (asked_key, mention_key)]
    keys += map(sender_key, asker) if asker else [] if responders else [REQUESTS.key]
    scans = [islice(context.record.turns(key), _MOST) for key in keys]
    last = None
    for turn in merge(*scans, _with_words(subject, context), key=attrgetter("order"), reverse=True):
        if turn.order != last:
            last = turn.order
            yield turn


def _with_words(subject: Subject, context: Context) -> list[Turn]:
    stems = [stem for term in sorted(subject.terms)[:8] for stem in stems_for(term)]
    found = (turn for stem in stems for turn in islice(context.record.search(stem), _MOST_FOR_A_WORD))
    return sorted(found, key=attrgetter("order"), reverse=True)


def _keys(turn: Turn) -> set[str]:
    return {key for act in turn.acts for key in act.keys()}  # noqa: SIM118


def _is_thanks(turn: Turn) -> bool:
    return not words_in("thanks thank thx ty cheers great perfect").isdisjoint(trigger_words(turn.message.text)[:5])
