"""Which votes a claim is about."""

import re
from collections.abc import Callable
from itertools import islice

from core.acts.votes import NO, YES, Measure
from core.readers.context import Context
from core.readers.rules.grammar import Match
from core.readers.rules.votes.claim_forms import TALLYING, VOTE_WORDS, strange_in
from core.readers.rules.votes.options import EVERY, LATEST
from core.readers.rules.votes.procedure import is_hidden
from core.readers.rules.votes.scene import Call, older_calls, round_in
from core.text.periods import DAY, HOUR
from core.text.sentences import sentences_of
from core.text.subjects import terms_for, terms_of

_FRAME = re.compile(r"(?i)(?:(?:^|[.!,] )(?:in|on|at|for|over|last) [^.!,]+|\w+wise)[,:] $").search
_IDLE = terms_for(" ".join((*TALLYING, "end point moment case fact worth reference")))
_OF_AN_ELECTION = terms_for("elect chair captain president treasurer secretary lead leader rep")
_OTHER_OCCASION = re.compile(r"(?i)\b(?:elections?|(?:the|this same) \w+ (?:poll|ballot)|last (?:year|time))\b").search
_ASKS = re.compile(r"(?i)\?|^(?:how|what|which|who|any(?:one|body)?|did|does|is)\b").search
_MOST_ROUNDS = 12
MOST_UNSPOKEN = 50  # a larger figure is a count only beside a word such as "votes"


def is_anchored(match: Match) -> bool:
    """Whether the words say which vote they are about."""
    options = [option for each in match.every("option") for option in each]
    return any((*match.every("subject"), match["about"], match["round"], set(options) - {YES, NO, "abstain"}))


def may_mean(match: Match, call: Call) -> bool:
    """Builds pass and teams win too, so words that name no vote must come soon after one."""
    is_explicit = not VOTE_WORDS.isdisjoint(match.clause.sentence.words)
    age, since = call.age, call.since
    if (match["side"] in (YES, NO) and not call.may_be_motion) or (
        match["weak"] and call.is_election and not is_explicit
    ):
        return False
    if match["listed"] and not (call.act.options and 0 < match["n"] < MOST_UNSPOKEN and ":" in match.clause.words):
        return False
    if call.act.informal and call.may_be_motion:
        is_count = match["n"] is not None and match["measure"] != Measure.SCORE
        is_of_it = is_explicit or (is_count and bool(match["strong"] or match["measure"]))
        is_near = since is not None and len(since) < 6
        return is_of_it and (is_near or (is_anchored(match) and (age < HOUR or since is not None)))
    if match["verdict"] and not (is_explicit or match["score"] or match["also"] or "proposal" in match.clause.words):
        return since is not None and len(since) <= (6 if is_anchored(match) else 2) and age < 3 * DAY
    return is_anchored(match) or is_explicit or (since is not None and age < 3 * DAY)


def may_be_another(match: Match, call: Call, context: Context) -> bool:
    """Whether the words around a claim, or the talk before it, may put it outside this vote."""
    clause, frame = match.clause, _FRAME(context.text[: match.span[0]][-200:])
    is_framed = frame and not round_in(frame[0]) and terms_of(frame[0]) - call.terms - _IDLE
    if is_framed or "according" in clause.after[:2] or _follows_other_talk(match, call, context):
        return True
    is_other = "election" in clause.words and not call.is_election and call.terms.isdisjoint(_OF_AN_ELECTION)
    later = [turn.message for turn in context.recent[:3] if turn.order > call.turn.order and not call.is_in(turn)]
    is_it = match["verdict"] and clause.words[match.start] == "it" and not match["score"] and call.since
    is_own = is_it and later and later[0].sender == context.message.sender and "vot" not in later[0].text.lower()
    return not is_anchored(match) and bool(is_other or is_own or any(is_hidden([*sentences_of(m.text)]) for m in later))


def _follows_other_talk(match: Match, call: Call, context: Context) -> bool:
    """ "Which is cheaper?" "Berlin wins". "Checked with security. No objections". "Election day!" "I haven't voted"."""
    is_explicit, own = not VOTE_WORDS.isdisjoint(match.clause.sentence.words), context.text[: match.span[0]][-200:]
    if call.is_open_election or match["measure"] == Measure.NET or (is_explicit and is_anchored(match)):
        return False
    last = [turn.message.text[:200] for turn in (call.since or ())[:1] if context.order[0] - turn.order[0] < HOUR / 2]
    leads = [] if is_explicit else [*filter(_ASKS, last), *[own] * (not match["people"] and len(own.split()) > 2)]
    texts = (*leads, *filter(_OTHER_OCCASION, (own, *last)))
    subjects = (strange_in((token for each in sentences_of(text) for token in each.tokens), context) for text in texts)
    return any(said - _IDLE and call.terms.isdisjoint(said) for said in subjects)


def votes_meant(
    match: Match, call: Call, calls: list[Call], context: Context, reading: Callable[[Call], Match | None]
) -> list[Call]:
    """By default the latest that fits. Others count where they ran beside it, or where a round or a time is named."""
    if call.is_election:
        calls = [*calls, *older_calls(context, match.clause.part(0, 0), calls, _MOST_ROUNDS)]
    others = [each for each in calls if each is not call]
    rounds = [call, *(each for each in others if _is_same_question(each, call))]
    is_of_any = call.is_election or match["round"] is not None or match["past"] or match["people"]
    rounds = [each for each in rounds if reading(each)] if is_of_any else [call]
    number = match["round"] if match["round"] is not None else _round_before(match)
    if number is not None and number > 0:
        called = [each for each in rounds if not each.act.informal][::-1]
        if any(each.round for each in called if each.round != 2 or call.is_election):
            return [each for each in called if each.round == number][::-1]
        return called[number - 1 : number] if len(called) > 1 or (number == 1 and match["option"]) else []
    if match["when"] and not call.round and (period := context.period(match["when"])):
        then = (each for each in (call, *others) if period.start - 6 * HOUR <= each.turn.order[0] < period.end)
        return list(islice(filter(reading, then), 1))
    if number == LATEST or (context.message.thread and call.is_beside):
        return [call]
    if call.is_election or number == EVERY or match["past"] or match["people"]:
        voters = {person_id for who in match["people"] or () for person_id in who}
        rounds = [each for each in rounds if (each is call and len(rounds) == 1) or _has_part(each, voters)] or [call]
    else:
        rounds = [call]
    if is_anchored(match):
        named = round_in(match.clause.sentence.source[match.clause.sentence.start : match.clause.sentence.end])
        return sorted(rounds, key=lambda each: named is None or each.round != named)
    beside = (each for each in others if not each.act.informal and each not in rounds and _ran_beside(each, call))
    return [*rounds, *filter(reading, beside)]


def _has_part(call: Call, voters: set[str]) -> bool:
    """Talk of how people will vote is no round of its own, except for those who said so."""
    cast = {filed.turn.message.sender.id for filed in call.ballots if filed.act.sure}
    return bool(cast & voters) if call.act.informal else bool(cast) or bool(call.act.options)


def _round_before(match: Match) -> int | None:
    """The round in "On Day 2, Bo voted ..."."""
    before = match.clause.before[-4:]
    is_named = len(before) > 2 and before[-1] == "," and before[-3] in ("day", "round") and before[-2].isdecimal()
    is_opening = is_named and before[0] in ("on", "in", "day", "round") and match.clause.offset <= 4
    return int(before[-2]) if is_opening else None


def _is_same_question(one: Call, other: Call) -> bool:
    if one.is_election and other.is_election:
        return True
    if one.may_be_motion or other.may_be_motion:
        return one.may_be_motion and other.may_be_motion and (one.terms <= other.terms or other.terms <= one.terms)
    return len({*map(str.lower, one.options)} & {*map(str.lower, other.options)}) > 1


def _ran_beside(earlier: Call, later: Call) -> bool:
    last = next((filed.turn for filed in earlier.ballots if filed.act.sure), None)
    if last is None:
        is_near = abs(later.turn.order[0] - earlier.turn.order[0]) < HOUR
        return not earlier.closing and is_near and bool(earlier.act.options)
    return last.order > later.turn.order
