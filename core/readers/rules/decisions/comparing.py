"""Whether two facts are about the same matter and, if so, whether they agree."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from itertools import islice, pairwise, takewhile

from core.acts.decisions import Fit
from core.acts.people import Answer
from core.readers.rules.decisions.facts import UNSURE, WEAK, Fact
from core.readers.rules.decisions.forms import STATING
from core.readers.rules.decisions.glancing import rough_terms
from core.record.entries import Turn
from core.record.record import Record
from core.text.mood import NEGATIONS
from core.text.periods import HOUR, WEEKDAYS
from core.text.phrases import Phrases, words_in
from core.text.subjects import PREPOSITIONS, are_rivals, is_akin, term_of, terms_for
from core.text.values import Sort, Value
from core.text.words import trigger_words

# One of these on one side alone makes it another matter: a sale's end is not its start.
_ASPECTS = terms_for("end close total minimum left remaining average earliest latest extra arrive return")
# These pick out one of several things, however much they came up in the talk.
_SELECTORS = terms_for("first second third last next old other previous another final early late my your their")
_SETTING_APART = words_in("other another remaining")  # likewise, but they are no terms
_TO_COME = words_in("will would can could shall should 'd going to")
# To leave one of these out of a report turns its sense round.
_DENYING = terms_for(
    "lose break fail lack miss skip ignore remove delete block refuse reject prevent omit strip forget"
)
# A value of that sort goes with these, whether they are said or not.
_IMPLIED = {Sort.MONEY: terms_for("cost charge rate"), Sort.CLOCK: terms_for("start"), "up to": terms_for("limit")}
_MANNER = words_in("like think know believe did yet get got up down me there")
_PERIODS = terms_for("morning afternoon evening hour day week month")  # they may be all the value that there is
_NOT_YET = Phrases("have|has|did not, yet")
_WAYS = [terms_for(each) for each in ("up raise increase bump", "down lower reduce decrease cut")]
_LASTING = terms_for("keep stay year week time")
# Of each of these kinds, one excludes another.
_KINDS = (
    terms_for("gym library chapel canteen auditorium boardroom classroom pub park kitchen lobby basement"),
    terms_for("postgres mysql sqlite mongodb redis dynamodb cassandra elasticsearch s3 memcached"),
)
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
        """The terms of the question that it answers, or of the words that its "it" follows straight on."""
        turn, requests = self.turn, (act.request for act in self.turn.acts if isinstance(act, Answer))
        is_pointing = not turn.message.thread and any(fact.leans_back for fact in self.facts)
        last = (each for each in self._before[:1] if each.order[0] > turn.order[0] - HOUR)
        last = (each for each in last if is_pointing or "?" in each.message.text)
        asked = self.record.turn(next(requests, None)) or next(last, None)
        return rough_terms(asked.message.text) if asked and len(asked.message.text) <= ONE_TOPIC else frozenset()

    def before(self, fact: Fact) -> Collection[str]:
        """The terms that an "it" in one of its facts may stand for."""
        earlier = [each.terms for each in takewhile(lambda each: each is not fact, self.facts) if each.subject]
        return earlier[-1] if earlier else ()

    def was_offered(self, chosen: Collection[str]) -> bool:
        return any(piece.intersection(chosen) for turn in self._before for piece in _alternatives(turn.message.text))

    def passed_over(self, choice: Iterable[str], chosen: Iterable[str]) -> bool:
        """Whether an earlier message set the two side by side, as alternatives."""
        for pieces in filter(None, (_alternatives(turn.message.text) for turn in self._before)):
            ours = [at for at, piece in enumerate(pieces) if piece.issuperset(choice)]
            theirs = [at for at, piece in enumerate(pieces) if piece.intersection(chosen)]
            if any(0 < abs(at - other) <= 3 for at in ours for other in theirs):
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
    same = None if ours.subject else Fit.SAME  # with no subject, a claim may mean any of them
    return max(found, key=lambda each: (each.fit is same, each.closeness, each.fit is Fit.SAME), default=None)


def compare_values(ours: Fact, source: Source) -> Comparison | None:
    """With a source that is known to be about the same matter. None where it leaves the value as it was."""
    found = []
    for theirs in (fact for fact in source.facts if not (fact.negated or fact.dropped or fact.is_hedged())):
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
    implied = set().union(*(_IMPLIED.get(ours.bound(each) or each.sort, ()) for each in ours.values if fit))
    subject, missing = subject - (implied - known), missing - implied - {"total"}
    if (fit or (theirs.subject and not missing)) and subject - known and theirs.is_fragment:
        known.update(source.before(theirs) or (() if missing & source.asked else source.asked))
    shared = {term for term in subject if is_akin(term, known)}
    if (own := shared - ours.aside) and not any(x in missing and head in own for x, head in theirs.compounds()):
        subject -= ours.aside - shared - {modifier for modifier, head in ours.compounds() if head in own}
    added = subject - shared
    strange = {term for term in added if not is_akin(term, source.topic)}
    # The choice itself may show which decision is meant, as may a value that has been changed since.
    is_left = any(agree(value, old) for value in ours.values for old in theirs.old_values)
    is_named = pointed and (is_left or (source.is_replaced and fit is Fit.SAME)) and (bool(shared) or not strange)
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
    is_placed = may_be_placed and all(ours.terms[x].word in STATING or is_akin(x, source.nearby) for x in strange)
    if not is_placed or (added and missing and not is_close) or len(missing) > _MOST_LEFT_OUT * (len(shared) + 1):
        return Comparison(Fit.PARTLY, closeness - 2, source, theirs)
    leans = theirs.leans_back and all(is_akin(term, source.before(theirs) or source.topic) for term in added)
    is_denied = ours.dropped or (ours.negated and not NEGATIONS.isdisjoint(ours.clause.words))
    if not ours.values and not chooses:
        fit = _words_fit(ours, theirs, shared, added, missing, leans=leans)
    elif fit and (ours.negated, ours.dropped) != (theirs.negated, theirs.dropped):
        is_open = strange or (added and missing and not leans) or len(missing) > 1
        is_opposite = fit is Fit.SAME and not (ours.dropped or theirs.dropped or is_open)
        fit = Fit.DIFFERENT if is_opposite else Fit.PARTLY
    elif fit is Fit.DIFFERENT and is_denied and not any(map(ours.bound, ours.values)):
        fit = Fit.PARTLY
    is_refuted = fit is Fit.DIFFERENT and ours.values  # "only until 4" is still not until 8
    hedged = [fact.is_hedged(UNSURE) if is_refuted else fact.is_hedged() for fact in (ours, theirs)]
    ways = [{at for at, way in enumerate(_WAYS) if way & {*map(term_of, x.clause.words)}} for x in (ours, theirs)]
    is_reversed = fit is Fit.SAME and all(ways) and not ways[0] & ways[1]
    is_beside = _has_been_done(ours, theirs) or (fit is Fit.SAME and _shares_only_a_value(ours, theirs, source))
    if fit is None or is_reversed or is_beside or hedged[1] > hedged[0] or (hedged[0] > hedged[1] and not ours.values):
        fit = Fit.PARTLY
    is_proper = chooses and shared and all(fact.terms[fact.choice[0]].capital for fact in (ours, theirs) if fact.choice)
    typed = bool(actual and (ours.values or is_proper))
    return Comparison(fit, closeness, source, theirs, claimed, actual, typed)


def _shares_only_a_value(ours: Fact, theirs: Fact, source: Source) -> bool:
    """ "I'm working Friday" does not bear out "she's coming Friday", nor "M3 is being painted" "class is in M3"."""
    own, other = (fact.terms.keys() - {*ours.choice, *_PERIODS, term_of("night")} for fact in (ours, theirs))
    if not own or not other or any(is_akin(term, theirs.terms) for term in own):
        return False
    return len(source.facts) > 1 and (not own & ours.subject or any(own & each.subject for each in source.facts))


def _has_been_done(ours: Fact, theirs: Fact) -> bool:
    """ "She reviewed it on Friday" is not what "I can review it on Friday" is about."""
    if not _TO_COME.isdisjoint(ours.clause.sentence.words):
        return False
    promised = {term_of(verb) for modal, verb in pairwise(theirs.clause.words) if modal in ("will", "can")}
    return any(token.word.endswith("ed") and term in promised for term, token in ours.terms.items())


def _swapped(ours: Fact, theirs: Fact, source: Source, added: set[str], missing: set[str]) -> tuple[str, str] | None:
    """Where the two differ only in what fills one place: "the fair is in the gym", and "... in the library"."""
    (place, own), (other, run) = ("choice", {*ours.choice}) if ours.choice else ours.place, theirs.place
    is_alike = own & run or _are_of_a_kind(own, run)  # "roof fund" and "organ fund"
    is_alike = is_alike or (place == "to" and term_of("move") in ours.terms.keys() & theirs.terms.keys())
    own, run = own - theirs.terms.keys() - theirs.old_terms, run & missing
    is_parallel = missing == run if ours.choice else place == other and place[:2] != "is" and len(missing - run) < 2
    is_plain = not any(fact.negated or fact.dropped or fact.is_hedged() for fact in (ours, theirs))
    is_new = own and run and own >= added and not any(is_akin(term, source.topic) for term in own)
    is_rival = is_new and (is_alike or (ours.choice and other[:2] != "in") or source.passed_over(own, run))
    return (ours.text_of(own), theirs.text_of(run)) if is_parallel and is_plain and is_rival else None


def _is_another_thing(ours: Fact, theirs: Fact, shared: set[str], added: set[str], missing: set[str]) -> bool:
    """ "prod db" is not "staging db", nor "the webinar" "the webinar dry run"."""
    pairs = theirs.compounds()
    is_set_apart = _SETTING_APART.intersection(ours.clause.words).difference(theirs.clause.sentence.words)
    if is_set_apart or are_rivals(ours.compounds(), pairs, added) or not _SELECTORS.isdisjoint(added):
        return True
    if ours.values and not _ASPECTS.isdisjoint(added | missing):
        is_a_range = any(value.sort is Sort.DAY and 1 < len(value.readings) < 12 for value in theirs.values)
        return not is_a_range
    heads = {head for modifier, head in pairs if modifier in shared and head in missing}
    words = (theirs.terms[head].word for head in heads)
    return len(shared) < 2 and any(word not in STATING and not word.endswith(("s", "ed", "ing")) for word in words)


def _words_fit(ours: Fact, theirs: Fact, shared: set[str], added: set[str], missing: set[str], *, leans: bool) -> Fit:
    """For a statement with no value: it must use the source's own words."""
    if shared & theirs.old_terms - theirs.terms.keys():
        return Fit.DIFFERENT if len(shared) > 1 and ours.negated == theirs.negated else Fit.PARTLY
    is_echo = ours.terms.keys() ^ theirs.terms.keys() <= _LASTING and not ours.leans_back
    is_echo &= len(theirs.clause.words) > 2 and _MANNER.isdisjoint({*ours.clause.words} ^ {*theirs.clause.words})
    is_slight = len(shared) < 2 and not is_echo and (missing or not (added and leans))
    if (added and missing) or _DENYING & missing or _PERIODS & ours.terms.keys() - theirs.terms.keys() or is_slight:
        return Fit.PARTLY
    if (ours.negated != ours.dropped) == (theirs.negated != theirs.dropped):
        order = [[term for term in one.terms if term in other.terms] for one, other in ((ours, theirs), (theirs, ours))]
        is_swapped = len(order[0]) == 3 and order[0] == order[1][::-1]  # "A blocks B"
        is_wider = theirs.negated and _is_narrowed(theirs, missing)
        return Fit.PARTLY if is_swapped or is_wider or (len(added) * 2 > len(shared) and not leans) else Fit.SAME
    if _NOT_YET.occur_in(theirs.clause.words) and not {"will", "would", "'d"}.isdisjoint(ours.clause.words):
        return Fit.PARTLY
    is_unclear = len(missing) > 2 or theirs.clause.word(0) == "not" or ours.old_terms or theirs.old_terms
    return Fit.PARTLY if is_unclear or (theirs.negated and _is_narrowed(theirs, missing)) else Fit.DIFFERENT


def _is_narrowed(fact: Fact, missing: set[str]) -> bool:
    """ "It doesn't work on Windows" leaves open whether it works."""
    words, tokens = fact.clause.words, fact.clause.tokens
    after = next((at for at, word in enumerate(words) if word in PREPOSITIONS and word != "off"), len(words))
    is_inside = len(fact.terms) > 3 and len(missing) == 1 and missing.isdisjoint([*fact.terms][-2:])  # its subject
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
        is_rejected = theirs.choice and all(x.negated or x.dropped or "too" in x.clause.words for x in named)
        return (Fit.DIFFERENT, pointed) if is_rejected else (None, False)
    chosen = [term for term in theirs.choice or theirs.subject if term not in ours.terms]
    if chosen and source.passed_over(own, chosen):
        return Fit.DIFFERENT, pointed
    # After "Postgres or Mongo?", Python is chosen as something else, and "pg" may be short for Postgres.
    if not _are_of_a_kind(own, chosen) and (source.was_offered(theirs.choice) or _is_short_for(own, chosen)):
        return None, False
    is_parallel = chosen and theirs.choice and len(own) == len(ours.choice) and ours.subject
    return (Fit.DIFFERENT if is_parallel else None), False


def _are_of_a_kind(one: Collection[str], other: Collection[str]) -> bool:
    return any(not kind.isdisjoint(one) and not kind.isdisjoint(other) for kind in _KINDS)


def _is_short_for(short: Iterable[str], long: Collection[str]) -> bool:
    return any(re.match(".*".join(map(re.escape, each)), other) for each in short if len(each) < 4 for other in long)


def _values_fit(ours: Fact, theirs: Fact) -> tuple[Fit | None, str | None, str | None]:
    """A value is wrong only if the source has another in its place, which none of ours accounts for."""
    spare = [other for other in theirs.values if not any(agree(value, other) for value in ours.values)]
    same: list[tuple[Value, Value]] = []
    for value in ours.values:
        if match := next((other for other in theirs.values if agree(value, other)), None):
            is_rate = (
                value.per and not match.per and value.sort is Sort.MONEY and term_of(value.per) not in theirs.terms
            )
            same += [(value, match)] * (ours.bound(value) in ("", theirs.bound(match)) and not is_rate)
            continue
        if value.unit and value.number and ("no", value.unit) in pairwise(map(term_of, theirs.clause.sentence.words)):
            return Fit.DIFFERENT, value.text, "none"
        bounds = (bound := ours.bound(value), bound.replace("up to", "") if term_of("limit") in theirs.terms else None)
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
        is_near = (one.bare or other.bare) and float(one.number) / 3 < float(other.number) < float(one.number) * 3
        return True if one.number == other.number else False if is_near or one.per == other.per != "" else None
    if one.sort is not other.sort or (one.per and other.per and one.per != other.per):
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
