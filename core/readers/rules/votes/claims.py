"""Claims about votes, and which vote each one is about."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from core.acts.votes import NO, YES, Bound, Count, Measure, Outcome, Result, VoteClaim, Voted, option_for
from core.readers.context import Context
from core.readers.rules.grammar import Grammar, Match
from core.readers.rules.votes.claim_forms import (
    COUNTS,
    TALLYING,
    TARGETS,
    TRIGGERS,
    VOTE_WORDS,
    grammars_for,
    has_subject,
    strange_terms,
)
from core.readers.rules.votes.options import EVERY, LATEST, is_turned
from core.readers.rules.votes.scene import Call, Scene, is_beside, older_calls, turns_since, units_of
from core.text.mood import is_asserted
from core.text.periods import DAY, HOUR
from core.text.phrases import Phrases, words_in
from core.text.places import is_out_of_sight
from core.text.sentences import Clause

_LINKS = words_in("and yet when then where after")
_REWEIGHING = Phrases("""
    double, counting|including|excluding|ignoring|minus|without|except|besides|apart|aside|plus, binding, more, another,
    last time|year|month, at my, used to
""")
_SUMMING_UP = words_in("ok so thanks not carried excellent great that 's we result")
_MOST_ROUNDS = 12
_MOST_UNSPOKEN = 50  # a larger figure is a count only beside a word such as "votes"


def read_claims(context: Context, calls: list[Call]) -> list[VoteClaim]:
    is_explicit = not VOTE_WORDS.isdisjoint(context.words)
    if not is_explicit and not (calls and not TRIGGERS.isdisjoint(context.words)):
        return []
    found: list[tuple[VoteClaim, bool]] = []
    for sentence in context.sentences(TRIGGERS):
        for unit in units_of(sentence):
            read_to = 0
            for start in [0, *(at + 1 for at, word in enumerate(unit.words[:-1]) if word in _LINKS)]:
                if start >= read_to and (read := _read(unit.part(start), context, calls)):
                    match, claims = read
                    read_to = start + _end_of(match)
                    found += ((claim, _stands_alone(match, claim, context)) for claim in claims)
    # "Redis 4" is a count only beside another figure, or a word such as "tally".
    is_tally = len({(claim.kind, getattr(claim, "option", None)) for claim, _ in found}) > 1
    return [claim for claim, is_plain in found if is_plain or is_tally]


def _end_of(match: Match) -> int:
    """Where the claim's own words end."""
    place = match.place("tail") or match.place("rest")
    return max(match.start + 1, place[0] - (match.clause.word(place[0] - 1) == "and")) if place else match.end


def _stands_alone(match: Match, claim: VoteClaim, context: Context) -> bool:
    if not isinstance(claim, Count) or match["strong"] or match["result"]:
        return True
    words = match.clause.sentence.words[: match.clause.offset + match.end]
    if claim.number > _MOST_UNSPOKEN or (claim.measure is Measure.OPTION and words[-1] in ("+1", "-1")):
        return False
    if claim.measure is Measure.NET:
        return abs(claim.number) > 1 and not _SUMMING_UP.isdisjoint(words) and len(match["rest"] or ()) != 1
    is_side = claim.option in (YES, NO) or (claim.measure is Measure.SCORE and claim.option is not None)
    has_verb = claim.measure is Measure.SCORE and match.place("score")[0] > match.start  # type: ignore[index]
    return is_side or has_verb or not (TALLYING | VOTE_WORDS).isdisjoint(words)


def _read(clause: Clause, context: Context, calls: list[Call]) -> tuple[Match, list[VoteClaim]] | None:
    grammars, is_explicit = grammars_for(clause), not VOTE_WORDS.isdisjoint(clause.words)
    if TARGETS in grammars and not has_subject(clause, context):
        grammars.remove(TARGETS)
    if not grammars or (clause.word(0) == "but" and "all" in clause.before[-3:]):
        return None
    strange, is_game = strange_terms(clause, context), bool(calls) and calls[0].round and calls[0].is_open_election

    @cache
    def match_in(grammar: Grammar, call: Call) -> Match | None:
        may_match = grammar is TARGETS or len(strange - call.terms) <= 1
        return grammar.match(clause, Scene(context, call)) if may_match else None

    if not is_out_of_sight(clause.words):
        if read := _in_votes(calls, calls, context, grammars, match_in):
            return read
        if (is_explicit or "won" in clause.words) and not is_game:
            older = list(older_calls(context, clause, calls))
            if read := _in_votes(older, [*calls, *older], context, grammars, match_in, tried=calls):
                return read
    for grammar in grammars if is_explicit and not is_game else ():
        match = grammar.match(clause, Scene(context, None)) if len(strange) < 7 else None
        if match and _is_stated(match) and (grammar is not COUNTS or match["strong"]):
            return match, list(_claims(match, context, [], None))
    return None


def _is_stated(match: Match) -> bool:
    return is_asserted(match.clause, _end_of(match) - 1, asking=True)


def _in_votes(
    candidates: list[Call],
    calls: list[Call],
    context: Context,
    grammars: list[Grammar],
    match_in: Callable[[Grammar, Call], Match | None],
    tried: Sequence[Call] = (),
) -> tuple[Match, list[VoteClaim]] | None:
    # Words read the same in all the rounds in which any person is an option, so one of those is enough.
    has_tried_election = any(call.is_open_election for call in tried)
    for call in candidates:
        if has_tried_election and call.is_open_election:
            continue
        has_tried_election = has_tried_election or call.is_open_election
        for grammar in grammars:
            match = match_in(grammar, call)
            if match is None or not _may_mean(match, call, context):
                continue
            if not _is_stated(match):
                return None

            def reading(
                other: Call, grammar: Grammar = grammar, match: Match = match, call: Call = call
            ) -> Match | None:
                return match if other.is_open_election and call.is_open_election else match_in(grammar, other)

            meant = _votes_meant(match, call, calls, context, reading)
            # An option that is spelt another way in another round is not the same claim there.
            first, *others = [reading(each) or match for each in meant] or [match]
            is_same = all(other.every("option") == first.every("option") for other in others)
            claims = _claims(first, context, meant, meant[0] if meant else call)
            return match, [claim if is_same else replace(claim, sure=False) for claim in claims]
    return None


def _is_anchored(match: Match) -> bool:
    """Whether the words say which vote they are about."""
    options = [option for each in match.every("option") for option in each]
    return any((*match.every("subject"), match["about"], match["round"], set(options) - {YES, NO, "abstain"}))


def _may_mean(match: Match, call: Call, context: Context) -> bool:
    """Builds pass and teams win too, so words that name no vote must come soon after one."""
    is_explicit = not VOTE_WORDS.isdisjoint(match.clause.sentence.words)
    age, since = context.order[0] - call.turn.order[0], turns_since(call, context)
    if (match["side"] in (YES, NO) and not call.may_be_motion) or (
        match["weak"] and call.is_election and not is_explicit
    ):
        return False
    if match["listed"] and not (call.act.options and 0 < match["n"] < _MOST_UNSPOKEN and ":" in match.clause.words):
        return False
    if call.act.informal and call.may_be_motion:
        is_tally = (
            match["n"] is not None and match["measure"] is not Measure.SCORE and (match["strong"] or match["measure"])
        )
        return (
            bool(is_explicit or is_tally)
            and (age < HOUR or since is not None)
            and (_is_anchored(match) or (since is not None and len(since) < 6))
        )
    if match["verdict"] and not is_explicit and not match["score"]:
        return since is not None and len(since) <= 2 and age < 3 * DAY
    if _is_anchored(match):
        return True
    return is_explicit or (since is not None and age < 3 * DAY)


def _votes_meant(
    match: Match, call: Call, calls: list[Call], context: Context, reading: Callable[[Call], Match | None]
) -> list[Call]:
    """By default the latest that fits. Others count where they ran beside it, or where a round or a time is named."""
    if call.is_election:
        calls = [*calls, *older_calls(context, match.clause.part(0, 0), calls, _MOST_ROUNDS)]
    others = [each for each in calls if each is not call and reading(each)]
    rounds = [call, *(each for each in others if _is_same_question(each, call))]
    number = match["round"] if match["round"] is not None else _round_before(match)
    if number is not None and number > 0:
        called = [each for each in rounds if not each.act.informal][::-1]
        if any(each.round for each in called if each.round != 2 or call.is_election):
            return [each for each in called if each.round == number][-1:]
        return called[number - 1 : number] if len(called) > 1 or number == 1 else []
    if match["when"] and not call.round and (period := context.period(match["when"])):
        return [each for each in (call, *others) if period.start - 6 * HOUR <= each.turn.order[0] < period.end][:1]
    if number == LATEST or (context.message.thread and is_beside(call, context)):
        return [call]
    if call.is_election or number == EVERY or match["past"] or match["people"]:
        voters = {person_id for who in match["people"] or () for person_id in who}
        rounds = [each for each in rounds if (each is call and len(rounds) == 1) or _has_part(each, voters)] or [call]
    else:
        rounds = [call]
    if _is_anchored(match):
        return rounds
    beside = (each for each in others if not each.act.informal and each not in rounds and _ran_beside(each, call))
    return [*rounds, *beside]


def _has_part(call: Call, voters: set[str]) -> bool:
    """Talk of how people will vote is no round of its own, except for those who said so."""
    cast = {filed.turn.message.sender.id for filed in call.ballots if filed.act.sure}
    return bool(cast & voters) if call.act.informal else bool(cast) or bool(call.act.options)


def _round_before(match: Match) -> int | None:
    """The round in "On Day 2, Bo voted ..."."""
    before = match.clause.before[-4:]
    is_named = len(before) > 2 and before[-1] == "," and before[-3] in ("day", "round") and before[-2].isdecimal()
    return (
        int(before[-2]) if is_named and before[0] in ("on", "in", "day", "round") and match.clause.offset <= 4 else None
    )


def _is_same_question(one: Call, other: Call) -> bool:
    if one.is_election and other.is_election:
        return True
    if one.may_be_motion or other.may_be_motion:
        return one.may_be_motion and other.may_be_motion and (one.terms <= other.terms or other.terms <= one.terms)
    return len({*map(str.lower, one.options)} & {*map(str.lower, other.options)}) > 1


def _ran_beside(earlier: Call, later: Call) -> bool:
    last = next((filed.turn for filed in earlier.ballots if filed.act.sure), None)
    if last is None:
        return (
            not earlier.closing
            and abs(later.turn.order[0] - earlier.turn.order[0]) < HOUR
            and bool(earlier.act.options)
        )
    return last.order > later.turn.order


def _claims(match: Match, context: Context, meant: list[Call], call: Call | None) -> Iterator[VoteClaim]:
    clause, options = match.clause, match.every("option") or ([(match["side"],)] if match["side"] else [])
    if match["self"]:
        options = [_own_option(match, context, call)]
    is_sure = match.whole and all(len(each) == 1 for each in options)
    is_sure = is_sure and not (call and match["about"] and is_turned(call, match["about"]))
    words = clause.sentence.words[: clause.offset + _end_of(match) + 3]
    if not match["people"]:
        is_sure = is_sure and not (_REWEIGHING.occur_in(words) or match["vague"])
        # In a game, "everyone" leaves out the one who was voted for, and "we" may be any few.
        is_sure = is_sure and not (
            call and call.is_election and (match["loose"] or match["result"] is Result.UNANIMOUS)
        )
    common: dict[str, Any] = {
        "span": clause.span(match.start, _end_of(match)),
        "votes": tuple(call.id for call in meant),
        "sure": is_sure,
    }
    chosen = [each[0] for each in options]
    if match["people"] and match["round"] == EVERY and len(meant) > 1 and "both" in clause.words:
        for each in meant:
            yield from (replace(claim, claimed=each.round) for claim in _claims(match, context, [each], each))
    elif match["people"]:
        is_any_round = bool(call and call.is_election and not match["negated"] and match["round"] is None)
        yield Voted(
            **common,
            people=match["people"],
            option=chosen[0] if chosen else None,
            negated=bool(match["negated"]),
            only=bool(match["only"]),
            earlier=bool(match["earlier"]) or is_any_round or "first" in (match["tail"] or ()),
        )
    if match["people"]:
        return
    if result := match["result"]:
        stated = f"not {result}" if match["negated"] else str(result)
        yield Outcome(**common, claimed=stated, result=result, options=tuple(chosen), negated=bool(match["negated"]))
        if match["also"]:
            yield Outcome(**common, claimed="unanimous", result=Result.UNANIMOUS, options=tuple(chosen))
    if score := match["score"]:
        # A result's score is given from either side: "it failed 2-3", "it failed 3-2".
        option = chosen[0] if chosen and not result else None
        yield Count(
            **common,
            claimed="-".join(map(str, score)),
            measure=Measure.SCORE,
            option=option,
            number=score[0],
            others=score[1:],
        )
    numbers = match.every("n") or ([] if match["n"] is None else [match["n"]])
    measure, bound = match["measure"] or Measure.OPTION, Bound(match["bound"] or Bound.EXACT)
    if measure is Measure.OPTION and len(numbers) != len(chosen):
        return
    for number, option in zip(numbers, chosen or [None], strict=False):
        yield Count(**common, claimed=number, measure=measure, option=option, number=number, bound=bound)


def _own_option(match: Match, context: Context, call: Call | None) -> tuple[str, ...]:
    """The option that is the voter, or the speaker."""
    who = match["people"][0] if match["people"] else (context.message.sender.id,)
    names = {part for person_id in who for part in context.record.person(person_id).name.lower().split()}
    listed = tuple(option for option in (call.options if call else ()) if option.lower() in names)
    return listed or tuple(map(option_for, who))
