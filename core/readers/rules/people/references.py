"""Which messages, meeting or request a claim is about. Each answer comes with whether it is clear."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import merge
from itertools import chain, groupby, islice
from operator import attrgetter, itemgetter
from typing import Self

from core.acts.base import Who
from core.acts.people import REQUESTS, Answer, Mention, Place, Replied, Request, asked_key, mention_key
from core.readers.context import Context
from core.readers.rules.people.meetings import GENERIC, PLURALS, ROLL
from core.record.entries import END, START, Turn, line_key, sender_key
from core.record.meetings import Opening, find_meeting, openings
from core.record.mentions import ids_of, mentions_of
from core.record.record import Record, acts_in
from core.record.requests import answers_to
from core.text.periods import DAY, HOUR, WEEKDAYS, Period
from core.text.phrases import Phrases, words_in
from core.text.subjects import are_rivals, compounds, compounds_of, is_akin, stems_for, terms, terms_for, terms_of
from core.text.tokens import Token
from core.text.words import trigger_words

_MOST = 200  # candidates from one key; a claim about one that lies beyond is unverifiable
_MOST_FOR_A_WORD = 30
_RIVALS = 4  # how many requests are weighed where no subject tells them apart
_FITS = 0.5
_EMPTY_TERMS = terms_for("question message request ask post thread channel ping tag thing stuff issue note info")
_EMPTY_TERMS |= terms_for("earlier long take item action last previous next")
_MEASURES = terms_for("count number status update detail")  # these add nothing to another word
_IMPLIED = {"look": "review", "eyes": "review", "when": "time", "much": "cost", "rebuilt": "rebuild"}  # by a word
_DAILY = terms_for("standup stand checkin check")
_COUNTING = terms_for("two three 2 3")
_CALLS = terms_for("call huddle")
_OTHER_TALK = Phrases("call|chat|meeting|met|spoke with, spoke|talked to, off the phone, had a call|chat|meeting")
_PROMISE = re.compile(r"(?i)(?:sure|ok|okay|np|on it|will do)\W*$").match  # after which one waits to hear back
_THANKS = words_in("thanks thank thx ty cheers great perfect ta cool nice awesome brilliant lovely")


@dataclass(frozen=True, slots=True)
class Subject:
    terms: frozenset[str]
    compounds: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, tokens: Sequence[Token], context: Context) -> Self:
        names = {at for name in context.names.names_in(tokens) for at in range(name.start, name.end)}
        own = [token for at, token in enumerate(tokens) if at not in names]
        named = frozenset(terms(own)) - _EMPTY_TERMS
        return cls(named - _MEASURES or named, frozenset(compounds(own)))

    def __bool__(self) -> bool:
        return bool(self.terms)

    def fit(self, turns: Iterable[Turn | None]) -> float:
        """The share of its terms that these messages have. Another thing of the same sort ("prod db") has none."""
        texts = [turn.message.text for turn in turns if turn]
        said = frozenset[str]().union(*map(terms_of, texts))
        said |= {_IMPLIED[word] for text in texts for word in trigger_words(text) if word in _IMPLIED}
        missing = {term for term in self.terms if not is_akin(term, said)}
        if missing and missing != self.terms:
            is_other = any(not t.isalpha() or t in WEEKDAYS for t in missing) or self.terms - missing <= {*WEEKDAYS}
            if is_other or are_rivals(set(self.compounds), set().union(*map(compounds_of, texts)), missing):
                return 0
        return 1 - len(missing) / len(self.terms)


def mentions_about(
    subject: Subject, people: Sequence[Who], context: Context, least: float = _FITS
) -> tuple[tuple[str, ...], bool]:
    """The messages on a subject that mention these people. A message is on the subject of what it replies to."""
    record, fitting = context.record, []
    for person_id in (person_id for who in people for person_id in who):
        turns = [filed.turn for filed in islice(mentions_of(record, person_id), _MOST)]
        for turn in (*turns, *(_with_words(subject, context) if len(turns) == _MOST else ())):
            answered = (filed.act.request for filed in acts_in(turn, Answer) if filed.act.sure)
            if (fit := subject.fit([turn, *map(record.turn, (turn.message.thread, *answered))])) >= least:
                fitting.append((fit, turn))
    fit, best = max(fitting, key=itemgetter(0), default=(1, None))
    others = (turn for turn in context.recent if turn.message.sender != context.message.sender)
    is_clear = fit == 1 or all(subject.fit([turn]) < 1 for turn in others if best and turn.order > best.order)
    return tuple(turn.id for _, turn in fitting[:_MOST_FOR_A_WORD]), is_clear


def meetings_meant(
    subject: Subject, words: Sequence[str], period: Period | None, context: Context
) -> tuple[tuple[str, ...], bool]:
    """The latest that fits, and those that it could be taken for. `words` are those that name the meeting."""
    name, message = subject.terms - GENERIC - _COUNTING, context.message
    since, until = ((period.start, 0), (period.end, 0)) if period else (START, END)
    candidates = islice(openings(context.record, since, until), _MOST)
    fitting = list(islice((each for each in candidates if _goes_by(each, name, words)), 4))
    if not fitting:
        return (), True
    latest, is_previous = fitting[0], not period and not {"last", "previous"}.isdisjoint(words)
    if not PLURALS.isdisjoint(words):
        count = 3 if {"three", "3"}.intersection(words) else 2
        return tuple(each.meeting for each in fitting[:count]), len(fitting) >= count
    if own := [each for each in fitting if each.turn and each.turn.root == message.thread and not is_previous]:
        return (own[0].meeting,), bool(words)
    meeting, age = find_meeting(context.record, latest.meeting), message.at - latest.order[0]
    is_on = meeting is not None and meeting.end is None and (age < HOUR or message.meeting == meeting.id)
    meant = [each.meeting for each in fitting if period or latest.order[0] - each.order[0] < 6 * HOUR]
    if is_previous and age < 12 * HOUR:
        # "The last standup" may be today's, or the one before.
        return tuple(each.meeting for each in fitting[:2]), len(fitting) > 1
    if not words and not period:
        return (tuple(meant), not is_on and age < 3 * HOUR) if age < 12 * HOUR else ((), True)
    if not name and any(_OTHER_TALK.occur_in(trigger_words(turn.message.text)) for turn in context.recent[:2]):
        return tuple(meant), False
    # With no day named, "standup" or "the call" is today's, even if that was not held here.
    is_stale = not period and not is_previous and name <= _DAILY and age > DAY - HOUR / 2
    return tuple(meant), not is_stale and (bool(name or period) or not is_on or not {"roll", "this"}.isdisjoint(words))


def _goes_by(opening: Opening, name: frozenset[str], words: Sequence[str]) -> bool:
    said = terms_of(opening.words)
    if not name and opening.turn and "roll" not in words and not {"call", "huddle"}.isdisjoint(words):
        return ROLL not in said and not _CALLS.isdisjoint(said)
    return all(is_akin(term, said) for term in name)


def requests_meant(
    claim: Replied, asker: Who, subject: Subject, period: Period | None, context: Context
) -> tuple[list[Turn], bool]:
    """The latest request that fits best, and those that it could be taken for."""
    record, message, root = context.record, context.message, context.root
    responders = {each for who in claim.people for person_id in who for each in ids_of(record.person(person_id))}

    def ranked(turns: Iterable[Turn]) -> list[tuple[float, Turn]]:
        fitting = ((fit, turn) for turn in turns if (fit := _rank(turn, responders, asker, subject, record)))
        return list(fitting if subject else islice(fitting, _RIVALS))

    in_thread = ranked([*islice(record.turns(line_key(root.id)), _MOST), root] if root else [])
    if message.thread and not in_thread and (claim.place is Place.HERE or not (asker or subject)):
        return [root] if root and claim.place is Place.HERE and not subject else [], True
    candidates = _candidates(responders, asker, subject, context)
    fitting = in_thread or ranked(turn for turn in candidates if not period or turn.order[0] < period.end)
    if not fitting:
        return [], True
    best = max(fit for fit, _ in fitting)
    latest, *earlier = (turn for fit, turn in fitting if fit == best)
    # Whoever complains of no answer means the request that got none, and most likely their own.
    meant = [latest, *(turn for turn in earlier if in_thread or latest.order[0] - turn.order[0] < HOUR)]
    meant += [turn for turn in earlier if not asker and turn.message.sender.id == message.sender.id][:1]
    age = 0 if subject or period or in_thread else message.at - latest.order[0]
    is_stale = claim.negated and age > (7 if asker and responders else 1) * DAY
    is_off_period = period is not None and latest.order[0] < period.start
    return list({turn.id: turn for turn in meant}.values()), not is_stale and not is_off_period and best >= _FITS


def is_still_owed(request: Turn, claim: Replied, words: Sequence[str], context: Context) -> bool:
    """Whether the answer is outside the place or time that a denial's words name, or a question has followed it."""
    meant, period = [*chain(*claim.people)] if claim.people else (None,), context.period(words)
    if not (answers := [each.turn for who in meant for each in answers_to(context.record, request, who)]):
        return False
    if "back" in words and all(_PROMISE(turn.message.text) for turn in answers):
        return True
    place = next((word for word in words if word in ("thread", "channel") and "this" not in words), None)
    placed = (turn for turn in answers if place in (None, "thread" if turn.message.thread else "channel"))
    last = max(answers, key=attrgetter("order"))
    later = islice(context.record.turns(line_key(last.message.thread), last.order), _MOST)
    askers = (request.message.sender, last.message.thread and context.message.sender)
    own = (turn for turn in later if turn.message.sender in askers)
    again = (turn for turn in own if turn.message.thread or turn.order[0] - last.order[0] < HOUR / 6)
    return any(map(_presses, again)) or all(period and turn.order[0] >= period.end for turn in placed)


def _presses(turn: Turn) -> bool:
    """Whether words after an answer call for another: a question does and, in a thread, so does all but thanks."""
    words = trigger_words(turn.message.text) if turn.message.thread and not turn.acts else []
    return any(not each.act.asked for each in acts_in(turn, Request)) or (len(words) > 2 and _THANKS.isdisjoint(words))


def _rank(turn: Turn, responders: set[str], asker: Who, subject: Subject, record: Record) -> float:
    """How well a message fits as the request; 0 for not at all. A mention may call for a reply without asking."""
    sender, requests = turn.message.sender.id, [filed.act for filed in acts_in(turn, Request)]
    if (asker and sender not in asker) or (responders and responders <= set(ids_of(turn.message.sender))):
        return 0
    asked = [who for request in requests for who in request.asked]
    if not requests and not acts_in(turn, Answer) and _THANKS.isdisjoint(trigger_words(turn.message.text)[:5]):
        asked = [filed.act.who for filed in acts_in(turn, Mention)]
    is_to_them = any(not responders.isdisjoint(who) for who in asked)
    if not (is_to_them or (requests and (subject or not responders or (asker and not asked)))):
        return 0
    if not subject:
        return 1
    answers = (filed.turn for filed in answers_to(record, turn) if filed.act.sure)
    fit = subject.fit([turn]) or subject.fit([turn, record.turn(turn.message.thread), *answers]) * 0.9
    return fit and fit + is_to_them / 8 + bool(requests) / 16


def _candidates(responders: set[str], asker: Who, subject: Subject, context: Context) -> Iterator[Turn]:
    """Messages that may be the request, newest first."""
    keys = [key(each) for each in sorted(responders) for key in (asked_key, mention_key)]
    keys += map(sender_key, asker) if asker else [] if responders else [REQUESTS.key]
    scans = [islice(context.record.turns(key), _MOST) for key in keys]
    turns = merge(*scans, _with_words(subject, context), key=attrgetter("order"), reverse=True)
    return (next(same) for _, same in groupby(turns, attrgetter("order")))


def _with_words(subject: Subject, context: Context) -> list[Turn]:
    stems = [stem for term in sorted(subject.terms)[:8] for stem in stems_for(term)]
    found = (turn for stem in stems for turn in islice(context.record.search(stem), _MOST_FOR_A_WORD))
    return sorted(found, key=attrgetter("order"), reverse=True)
