"""Whether two facts are about the same matter and, if so, whether they agree."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from itertools import groupby, islice, takewhile

from core.acts.decisions import Fit
from core.acts.people import Answer
from core.readers.rules.decisions.facts import WEAK, Fact
from core.readers.rules.decisions.forms import STATING
from core.readers.rules.decisions.glancing import rough_terms
from core.record.entries import Turn
from core.record.record import Record
from core.text.periods import HOUR, WEEKDAYS
from core.text.phrases import words_in
from core.text.subjects import PREPOSITIONS, are_rivals, is_akin, term_of, terms_for
from core.text.values import Sort, Value
from core.text.words import trigger_words

# One of these on one side alone makes it another matter: a sale's end is not its start.
_ASPECTS = terms_for("end close total minimum left remaining average earliest latest extra")
# These pick out one of several things, however much they came up in the talk.
_SELECTORS = terms_for("first second third last next old other previous another final early late my your their")
# To leave one of these out of a report turns its sense round.
_DENYING = terms_for(
    "lose break fail lack miss skip ignore remove delete block refuse reject prevent omit strip forget"
)
# A value of that sort goes with these, whether they are said or not.
_IMPLIED = {Sort.MONEY: terms_for("cost charge rate"), Sort.PERCENT: terms_for("threshold rate")}
_EACH = words_in("person child kid guest")
_MANNER = words_in("like think know believe did yet was were get got")
_LIMIT = term_of("limit")
_TIMES = terms_for("spring summer autumn fall winter weekend future advance total full general term case year week")
ONE_TOPIC = 240  # characters
_NEARBY = 30  # how many earlier messages may have named a decision's subject
_MOST_LEFT_OUT = 2  # of the source's terms, for each that is shared
_ROUGHLY = 0.15
_BETWEEN_OPTIONS = re.compile(r"[,/?\n]|:\w+:|\b(?:or|and|vs|versus|rather than|instead of)\b", re.IGNORECASE)
_OFFERS = re.compile(
    r"\b(?:or|vs|versus|rather than|instead of|between)\b|[,?]\s(?:\S+ ){0,2}\S+(?:[,?]| and )", re.IGNORECASE
).search


@lru_cache(maxsize=4096)
def _alternatives(text: str) -> list[frozenset[str]]:
    return list(map(rough_terms, _BETWEEN_OPTIONS.split(text))) if _OFFERS(text) else []


@dataclass
class Source:
    """Words on record that a claim may be about."""

    turn: Turn
    facts: list[Fact]
    topic: set[str]  # the terms of the rest of its message, and of what it answers, accepts or replaces
    record: Record
    is_replaced: bool = False

    @cached_property
    def _before(self) -> list[Turn]:
        return list(islice(self.record.turns(until=self.turn.order), _NEARBY))

    @cached_property
    def nearby(self) -> set[str]:
        return set().union(*(rough_terms(turn.message.text) for turn in self._before))

    @cached_property
    def asked(self) -> frozenset[str]:
        """The terms of the question that it answers, or else of the words that it follows straight on."""
        message = self.turn.message
        requests = (self.record.turn(act.request) for act in self.turn.acts if isinstance(act, Answer))
        before = self._before[:1] if not message.thread and self._before[0:] else []
        follows = (
            each for each in before if each.message.sender != message.sender and message.at - each.order[0] < HOUR
        )
        asked = next(filter(None, (*requests, *follows)), None)
        return rough_terms(asked.message.text) if asked and len(asked.message.text) <= ONE_TOPIC else frozenset()

    def before(self, fact: Fact) -> Collection[str]:
        """The terms that an "it" in one of its facts may stand for."""
        earlier = [each.terms for each in takewhile(lambda each: each is not fact, self.facts) if each.subject]
        return earlier[-1] if earlier else ()

    def passed_over(self, choice: Iterable[str], chosen: Iterable[str]) -> bool:
        """Whether an earlier message set the two side by side, as alternatives."""
        for pieces in filter(None, (_alternatives(turn.message.text) for turn in self._before)):
            ours = [at for at, piece in enumerate(pieces) if piece.issuperset(choice)]
            if any(
                0 < abs(at - other) <= 3 for at in ours for other, piece in enumerate(pieces) if piece & set(chosen)
            ):
                return True
        return False


@dataclass(frozen=True, slots=True)
class Comparison:
    fit: Fit
    closeness: float  # of the subjects
    source: Source
    theirs: Fact
    claimed: str | None = None
    actual: str | None = None
    typed: bool = False


def compare(ours: Fact, source: Source, *, pointed: bool) -> Comparison | None:
    """With the source's closest fact. `pointed` says that the speaker means something that was said before."""
    found = (each for theirs in source.facts if (each := _compare(ours, theirs, source, pointed)))
    is_bare = not ours.subject  # any of them may be meant
    return max(
        found, key=lambda each: (is_bare and each.fit is Fit.SAME, each.closeness, each.fit is Fit.SAME), default=None
    )


def compare_values(ours: Fact, source: Source) -> Comparison | None:
    """With a source that is known to be about the same matter. None where it leaves the value as it was."""
    found = []
    for theirs in (fact for fact in source.facts if not (fact.negated or fact.dropped or fact.is_hedged)):
        fit, claimed, actual = _values_fit(ours, theirs)
        if not ours.values and ours.choice and theirs.choice:
            fit = Fit.SAME if all(is_akin(term, theirs.terms) for term in ours.choice) else Fit.DIFFERENT
            claimed, actual = ours.label, theirs.text_of(theirs.choice)
        if fit and fit is not Fit.PARTLY and not (ours.negated or ours.dropped):
            closeness = len(ours.subject & theirs.subject) - len(theirs.subject - ours.subject) / 10
            found.append(Comparison(fit, closeness, source, theirs, claimed, actual, typed=bool(ours.values)))
    return max(found, key=lambda each: (each.closeness, each.fit is Fit.SAME), default=None)


def _compare(ours: Fact, theirs: Fact, source: Source, pointed: bool) -> Comparison | None:
    known, chooses = theirs.terms.keys() | theirs.old_terms, bool(ours.choice) and not ours.values
    subject = ours.terms.keys() - WEAK - set(ours.choice if chooses else ())
    missing = {term for term in theirs.subject if not is_akin(term, ours.terms)}
    fit, claimed, actual = _values_fit(ours, theirs) if ours.values else (None, None, None)
    if fit:
        implied = set().union(
            *(_IMPLIED.get(each.sort, ()) for each in ours.values), [_LIMIT] * any(map(ours.bound, ours.values))
        )
        subject, missing = subject - (implied - known), missing - implied
    if (fit or (theirs.subject and not missing)) and subject - known and theirs.is_fragment:
        known.update(source.before(theirs) or source.asked)
    shared = {term for term in subject if is_akin(term, known)}
    if shared - ours.aside:
        subject -= (
            ours.aside - shared - {modifier for modifier, head in ours.compounds() if head in shared - ours.aside}
        )
    added = subject - shared
    strange = {term for term in added if not is_akin(term, source.topic)}
    # The choice itself may show which decision is meant, as may a value that has been changed since.
    is_stale = (source.is_replaced and fit is Fit.SAME) or any(
        agree(a, b) for a in ours.values for b in theirs.old_values
    )
    is_named = pointed and is_stale and (bool(shared) or not strange)
    if chooses:
        fit, is_named = _choice_fit(ours, theirs, source, pointed)
        claimed, actual = ours.label, theirs.text_of(theirs.choice) or None
    is_bare = not subject and any(value.sort not in (Sort.COUNT, Sort.VERSION) for value in ours.values)
    is_elliptical = not missing and len(strange) < len(added)
    if not (shared or is_elliptical or is_named or (pointed and fit and is_bare)):
        return None
    closeness = 2 * len(shared) + len(added - strange) + 2 * is_named - len(strange) - len(missing) / 10 + bool(fit)
    if pointed and shared and not (ours.values or fit) and (swap := _swapped(ours, theirs, source, added, missing)):
        return Comparison(Fit.DIFFERENT, closeness + len(strange), source, theirs, *swap)
    if _is_another_thing(ours, theirs, shared, added, missing):
        return None
    is_close = len(shared) + 2 * is_named > 1
    may_be_placed = is_named or len(strange) <= min(len(shared) + pointed, 2 * pointed + is_close)
    may_be_placed &= all(term.isalpha() for term in strange)  # "v1" and "Q3" pick out one of several
    is_placed = may_be_placed and all(_is_verb(term, ours) or is_akin(term, source.nearby) for term in strange)
    if (
        not is_placed
        or (fit and not is_named and _is_mainly(theirs, missing, shared))
        or (added and missing and not is_close)
        or len(missing) > _MOST_LEFT_OUT * (len(shared) + 1)
    ):
        return Comparison(Fit.PARTLY, closeness - 2, source, theirs)
    leans = theirs.leans_back and all(is_akin(term, source.before(theirs) or source.topic) for term in added)
    if not ours.values and not chooses:
        fit = _words_fit(ours, theirs, shared, added, missing, leans=leans)
    elif fit and (ours.negated, ours.dropped) != (theirs.negated, theirs.dropped):
        is_open = strange or (added and missing and not leans) or len(missing) > 1
        is_opposite = fit is Fit.SAME and not (ours.dropped or theirs.dropped or is_open)
        fit = Fit.DIFFERENT if is_opposite else Fit.PARTLY
    elif fit is Fit.DIFFERENT and (ours.negated or ours.dropped) and not any(map(ours.bound, ours.values)):
        fit = Fit.PARTLY
    is_hedged = (
        theirs.is_unsure > ours.is_unsure if fit is Fit.DIFFERENT and ours.values else theirs.is_hedged > ours.is_hedged
    )
    if fit is None or is_hedged or (ours.is_hedged > theirs.is_hedged and not ours.values):
        fit = Fit.PARTLY
    is_proper = chooses and shared and all(fact.terms[fact.choice[0]].capital for fact in (ours, theirs) if fact.choice)
    return Comparison(
        fit, closeness, source, theirs, claimed, actual, typed=bool(actual and (ours.values or is_proper))
    )


def _is_mainly(fact: Fact, missing: set[str], shared: set[str]) -> bool:
    """Whether its subject is among the missing terms: "the email is due on the 3rd, to match the release"."""
    words, tokens = fact.clause.words, fact.clause.tokens
    verb = next((at for at, word in enumerate(words) if word in ("is", "are")), 0)
    named = {term for term, token in fact.terms.items() if token in tokens[:verb] and term not in WEAK}
    return (
        set() < named <= missing
        and all(fact.terms[term].start > tokens[verb].start for term in shared & fact.terms.keys())
        and not fact.is_fragment
        and len(missing) > 1
    )


def _is_verb(term: str, fact: Fact) -> bool:
    """Whether it stands between a subject and its value, as in "the band charges $450"."""
    token, first = fact.terms[term], next(iter(fact.terms.values()))
    is_inflected = token.word.endswith(("s", "ed", "ing")) or token.word in ("took", "came", "found", "got")
    tokens = fact.clause.sentence.tokens
    return (
        is_inflected
        and token is not first
        and any(token in tokens[max(0, each.start - 2) : each.start] for each in fact.values)
    )


def _swapped(ours: Fact, theirs: Fact, source: Source, added: set[str], missing: set[str]) -> tuple[str, str] | None:
    """Where the two differ only in what fills one place: "the fair is in the gym", and "... in the library"."""
    own = {term for term in ours.choice if not is_akin(term, theirs.terms)} or added
    is_plain = not any(fact.negated or fact.dropped or fact.is_hedged for fact in (ours, theirs))
    if not (is_plain and own >= added and own) or any(is_akin(term, source.topic) for term in own) or own & _TIMES:
        return None
    place = ours.place_of(own)
    for run in ({*run} for is_missing, run in groupby(theirs.terms, missing.__contains__) if is_missing and place):
        other, is_proper = (
            theirs.place_of(run),
            all(fact.terms[min(terms)].capital for fact, terms in ((ours, own), (theirs, run))),
        )
        is_parallel = other == place and (is_proper or place.split()[0] not in ("is", "on"))
        if (
            (is_parallel or (other and place == "choice" and missing == run))
            and len(missing - run) < 2
            and not run & _TIMES
        ):
            return ours.text_of([t for t in ours.terms if t in own]), theirs.text_of(
                [t for t in theirs.terms if t in run]
            )
    return None


def _is_another_thing(ours: Fact, theirs: Fact, shared: set[str], added: set[str], missing: set[str]) -> bool:
    """ "prod db" is not "staging db", nor "the webinar" "the webinar dry run"."""
    pairs = theirs.compounds()
    if are_rivals(ours.compounds(), pairs, added) or not _SELECTORS.isdisjoint(added):
        return True
    if ours.values and not _ASPECTS.isdisjoint(added | (missing - {"total"})):
        is_a_range = any(value.sort is Sort.DAY and 1 < len(value.readings) < 12 for value in theirs.values)
        return not is_a_range
    heads = {head for modifier, head in pairs if modifier in shared and head in missing}
    words = (theirs.terms[head].word for head in heads)
    return len(shared) < 2 and any(word not in STATING and not word.endswith(("s", "ed", "ing")) for word in words)


def _words_fit(ours: Fact, theirs: Fact, shared: set[str], added: set[str], missing: set[str], *, leans: bool) -> Fit:
    """For a statement with no value: it must use the source's own words."""
    if shared & theirs.old_terms - theirs.terms.keys():
        return Fit.DIFFERENT if len(shared) > 1 and ours.negated == theirs.negated else Fit.PARTLY
    is_echo = ours.terms.keys() ^ theirs.terms.keys() <= _TIMES and not ours.leans_back and "i" in theirs.clause.words
    is_echo = is_echo and _MANNER.isdisjoint({*ours.clause.words} ^ {*theirs.clause.words})
    if (
        (added and missing)
        or not _DENYING.isdisjoint(missing)
        or (len(shared) < 2 and not is_echo and (missing or not (added and leans)))
    ):
        return Fit.PARTLY
    if (ours.negated != ours.dropped) == (theirs.negated != theirs.dropped):
        order = [[term for term in one.terms if term in other.terms] for one, other in ((ours, theirs), (theirs, ours))]
        is_swapped = len(order[0]) == 3 and order[0] == order[1][::-1]  # "A blocks B"
        is_wider = theirs.negated and _is_narrowed(theirs, missing)
        return Fit.PARTLY if is_swapped or is_wider or (len(added) * 2 > len(shared) and not leans) else Fit.SAME
    is_unclear = len(missing) > 2 or theirs.clause.word(0) == "not" or ours.old_terms or theirs.old_terms
    return Fit.PARTLY if is_unclear or (theirs.negated and _is_narrowed(theirs, missing)) else Fit.DIFFERENT


def _is_narrowed(fact: Fact, missing: set[str]) -> bool:
    """ "It doesn't work on Windows" leaves open whether it works."""
    words, tokens = fact.clause.words, fact.clause.tokens
    after = next((at for at, word in enumerate(words) if word in PREPOSITIONS and word != "off"), len(words))
    last = max((token.start for term, token in fact.terms.items() if term not in missing), default=0)
    is_inside = len(missing) == 1 and len(fact.terms) > 3 and all(fact.terms[term].start < last for term in missing)
    return bool(fact.values) or (not is_inside and any(fact.terms[term] in tokens[after:] for term in missing))


def _choice_fit(ours: Fact, theirs: Fact, source: Source, pointed: bool) -> tuple[Fit | None, bool]:
    own = [term for term in ours.choice if not is_akin(term, theirs.terms)]
    if not own:  # to be on a shortlist is not to be chosen
        sentence = theirs.clause.sentence
        is_listed = not theirs.old_terms and _OFFERS(sentence.source, theirs.clause.span()[0], sentence.end)
        return (None, False) if is_listed else (Fit.SAME, pointed)
    if theirs.old_terms.issuperset(own):
        return Fit.DIFFERENT, pointed
    if named := [fact for fact in source.facts if any(is_akin(term, fact.terms) for term in own)]:
        is_rejected = theirs.choice and all(
            each.negated or each.dropped or "too" in each.clause.words for each in named
        )
        return (Fit.DIFFERENT, pointed) if is_rejected else (None, False)
    chosen = [term for term in theirs.choice or theirs.subject if term not in ours.terms]
    if chosen and source.passed_over(own, chosen):
        return Fit.DIFFERENT, pointed
    is_parallel = chosen and theirs.choice and len(own) == len(ours.choice) and ours.subject
    return (Fit.DIFFERENT if is_parallel else None), False


def _values_fit(ours: Fact, theirs: Fact) -> tuple[Fit | None, str | None, str | None]:
    """A value is wrong only if the source has another in its place, which none of ours accounts for."""
    spare = [other for other in theirs.values if not any(agree(value, other) for value in ours.values)]
    same: list[tuple[Value, Value]] = []
    for value in ours.values:
        if match := next((other for other in theirs.values if agree(value, other)), None):
            if {ours.bound(value), theirs.bound(match)} == {"before", "after"}:
                return Fit.DIFFERENT, f"{ours.bound(value)} {value.text}", f"{theirs.bound(match)} {match.text}"
            same += [(value, match)] * (ours.bound(value) in ("", theirs.bound(match)))
            continue
        bounds = {ours.bound(value), "" if _LIMIT in theirs.terms and ours.bound(value) == "up to" else None}
        rivals = [other for other in spare if agree(value, other) is False and theirs.bound(other) in bounds]
        if rivals and not any(agree(value, other) is None and other.sort is value.sort for other in spare):
            return Fit.DIFFERENT, value.text, rivals[0].text
    if not same:
        return None, None, None
    return Fit.SAME if len(same) == len(ours.values) else Fit.PARTLY, same[0][0].text, same[0][1].text


def agree(one: Value, other: Value) -> bool | None:
    """None where the two cannot be compared."""
    if {one.sort, other.sort} == {Sort.VERSION, Sort.COUNT}:
        versions = [f"{each.number:g}" if each.sort is Sort.COUNT else str(each.number) for each in (one, other)]
        return True if versions[0].split(".")[0] == versions[1].split(".")[0] and one.after == other.after else None
    if {one.sort, other.sort} == {Sort.MONEY, Sort.COUNT} and "" in (one.unit, other.unit):
        is_a_price = (one.bare or other.bare or one.per == other.per != "") and float(one.number) / 3 < float(
            other.number
        ) < float(one.number) * 3
        return True if one.number == other.number else False if is_a_price else None
    if Sort.CLOCK in (one.sort, other.sort) and one.sort is not other.sort:
        clock, figure = (one, other) if one.sort is Sort.CLOCK else (other, one)
        hour = (
            re.fullmatch(r"(1[0-2]|[1-9])(?:\.([0-5][05]))?", figure.text) if not (figure.unit or figure.per) else None
        )
        is_same = hour and any(int(each) % 720 == int(hour[1]) % 12 * 60 + int(hour[2] or 0) for each in clock.readings)
        return True if is_same else False if hour and (figure.bare or hour[2]) else None
    if one.sort is not other.sort or (
        one.per and other.per and len({one.per, other.per} - _EACH) + bool({one.per, other.per} & _EACH) > 1
    ):
        return None
    if one.sort is Sort.DAY:
        return _days_agree(one, other)
    if one.unit and other.unit and not is_akin(one.unit, [other.unit]):
        return None
    if not one.readings.isdisjoint(other.readings):
        return True
    if one.sort in (Sort.CLOCK, Sort.PERSON):
        is_unknown = any(str(each).startswith("?") for each in (*one.readings, *other.readings))
        return None if is_unknown or (one.unit and not other.unit) else False
    first, second = one.number, other.number
    if isinstance(first, str) or isinstance(second, str):
        shorter, longer = sorted((f"{first}.".replace("x.", ""), f"{second}.".replace("x.", "")), key=len)
        return None if longer.startswith(shorter) else False
    gap = abs(first - second) / max(first, second)
    if one.rough or other.rough:
        return True if gap <= _ROUGHLY else None if gap <= 2 * _ROUGHLY else False
    if one.sort is Sort.DURATION and gap < 0.09 and max(first, second) > 2e6:
        return True  # a month is 30 days, or four weeks
    is_loose = one.sort is Sort.COUNT and (one.unit != other.unit or not one.unit) and one.after != other.after
    return None if (is_loose and one.after and other.after) or (one.per and not other.per) else False


def _days_agree(one: Value, other: Value) -> bool | None:
    names = [
        WEEKDAYS.get(word, WEEKDAYS.get(word[:-1])) for each in (one, other) for word in trigger_words(each.text)[:1]
    ]
    if one.weekly or other.weekly:
        if None not in names:
            return names[0] == names[1]
        return True if one.soonest().readings & other.soonest().readings else None
    days = [{date.fromordinal(int(day)).timetuple()[1:3] for day in each.readings} for each in (one, other)]
    if days[0].isdisjoint(days[1]):
        return None if "relative" in (one.unit, other.unit) else False
    return True
