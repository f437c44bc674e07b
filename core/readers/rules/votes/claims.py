"""Claims about votes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from core.acts.votes import (
    NO,
    YES,
    Ballot,
    Bound,
    CloseVote,
    Count,
    Measure,
    OpenVote,
    Outcome,
    Result,
    VoteClaim,
    Voted,
    option_for,
)
from core.readers.context import Context
from core.readers.rules.grammar import Grammar, Match
from core.readers.rules.votes import claim_forms as forms
from core.readers.rules.votes.options import EVERY, is_turned
from core.readers.rules.votes.scene import Call, Scene, older_calls, units_of
from core.readers.rules.votes.scope import MOST_UNSPOKEN, may_be_another, may_mean, votes_meant
from core.text.mood import is_asserted
from core.text.periods import HOUR
from core.text.phrases import Phrases, words_in
from core.text.places import is_out_of_sight
from core.text.sentences import Clause

_FEW = 9
_LONGEST_ASIDE = 300  # in a longer message, as in a game, a claim needs a word of voting or of an option
_TELLING = words_in("won wins unanimous unanimously tie tied carried majority picked favour favor against yeses passed")
_PRESENT = words_in("is 's are has have wins")
_MODALS = words_in("would could might")
_WISHING = words_in("hope wish bet heard hear dreamt dreamed expect")
_FAILING = words_in("failed fails")
_OF_A_MOTION = forms.VOTE_WORDS | words_in("proposal amendment resolution measure")
_OF_A_TALLY = forms.TALLYING | forms.VOTE_WORDS
_LINKS = words_in("and yet when then where after cos coz cuz bc with")
_REWEIGHING = Phrases("""
    double|counting|including|excluding|ignoring|minus|without|except|besides|apart|aside|plus|binding|another|vetoed,
    more for|from|by|in|via|on|if|to|coming, last time|year|month, at my, used to, no quorum, not have|reach|make quorum
""")
_SUMMING_UP = words_in("ok so thanks not carried excellent great that 's we result")


def read_claims(context: Context, calls: list[Call]) -> list[VoteClaim]:
    if forms.VOTE_WORDS.isdisjoint(context.words) and not (calls and _may_be_about(calls, context)):
        return []
    found: list[tuple[VoteClaim, bool]] = []
    is_long = len(context.text) > _LONGEST_ASIDE or (calls and calls[0].round and calls[0].is_open_election)
    triggers = forms.VOTE_WORDS.union(_TELLING, *(call.named_by for call in calls)) if is_long else None
    for sentence in context.sentences(triggers):
        for unit in units_of(sentence):
            read_to = 0
            for start in [0, *(at + 1 for at, word in enumerate(unit.words[:-1]) if word in _LINKS)]:
                may_start = start >= read_to and (read_to or unit.word(start - 1) != "with")
                if may_start and (read := _read(unit.part(start), context, calls)):
                    match, claims = read
                    read_to = start + _end_of(match)
                    found += ((claim, _stands_alone(match, claim, context)) for claim in claims)
    # "Redis 4" is a count only beside another figure, or a word such as "tally".
    found = [(claim, is_plain) for claim, is_plain in found if not _is_a_ballot(claim, context)]
    is_tally = len({(claim.kind, getattr(claim, "option", None)) for claim, _ in found}) > 1
    return [claim for claim, is_plain in found if is_plain or is_tally]


def _may_be_about(calls: list[Call], context: Context) -> bool:
    """Words that say nothing of voting must come during a vote, name an option, or have a side or a result."""
    is_telling = not _TELLING.isdisjoint(context.words) or context.words >= {"yes", "no"} or "+1s" in context.text
    may_count = not forms.COUNTING.isdisjoint(context.words)
    likely = [call for call in calls if may_count or not call.act.informal or (call.age < HOUR and call.named_by)]
    return is_telling or any(call.is_in_play for call in likely)


def _end_of(match: Match) -> int:
    """Where the claim's own words end."""
    place = match.place("tail") or match.place("rest")
    return max(match.start + 1, place[0] - (match.clause.word(place[0] - 1) in forms.GOING_ON)) if place else match.end


def _is_a_ballot(claim: VoteClaim, context: Context) -> bool:
    """ "PR-12: +1" is one, unless it is called a summary."""
    is_sign = isinstance(claim, Count) and claim.measure is Measure.NET and abs(claim.number) <= 1
    return is_sign and context.words.isdisjoint(("summary", "result"))


def _stands_alone(match: Match, claim: VoteClaim, context: Context) -> bool:
    if not isinstance(claim, Count) or match["strong"] or match["result"]:
        return True
    words = match.clause.sentence.words[: match.clause.offset + match.end]
    if claim.number > MOST_UNSPOKEN or (claim.measure is Measure.OPTION and words[-1] in ("+1", "-1")):
        return False
    if claim.measure is Measure.NET:
        return abs(claim.number) > 1 and not _SUMMING_UP.isdisjoint(words) and len(match["rest"] or ()) != 1
    is_side = claim.option in (YES, NO) or (claim.measure is Measure.SCORE and claim.option is not None)
    is_near = any(isinstance(act, Ballot | OpenVote) for turn in context.recent for act in turn.acts)
    is_next = any(isinstance(act, CloseVote) for turn in context.recent[:2] for act in turn.acts)
    is_result = is_next and (match["score"] or "for" in words[-3:])
    return is_side or is_result or (match["verb"] and is_near) or not _OF_A_TALLY.isdisjoint(words)


def _read(clause: Clause, context: Context, calls: list[Call]) -> tuple[Match, list[VoteClaim]] | None:
    grammars, is_explicit = forms.grammars_for(clause, context), not forms.VOTE_WORDS.isdisjoint(clause.words)
    if not grammars or (clause.word(0) == "but" and "all" in clause.before[-3:]):
        return None
    strange = forms.strange_terms(clause, context)
    is_game = bool(calls) and calls[0].round and calls[0].is_open_election

    @cache
    def match_in(grammar: Grammar, call: Call) -> Match | None:
        may_match = grammar is forms.TARGETS or len(strange - call.terms) <= 1
        return grammar.match(clause, Scene(context, call)) if may_match else None

    if not is_out_of_sight([word for word in clause.words if all(word not in call.terms for call in calls[:3])]):
        if read := _in_votes(calls, calls, context, grammars, match_in):
            return read
        if (is_explicit or "won" in clause.words) and not is_game:
            older = list(older_calls(context, clause, calls))
            if read := _in_votes(older, [*calls, *older], context, grammars, match_in, tried=calls):
                return read
    for grammar in grammars if is_explicit and not is_game else ():
        match = grammar.match(clause, Scene(context, None)) if len(strange) < 5 else None
        if match and _is_stated(match) and (grammar is not forms.COUNTS or match["strong"]):
            return match, list(_claims(match, context, [], None))
    return None


def _is_stated(match: Match) -> bool:
    # In "nobody said no" and "Bo wanted Redis in the vote", the verb is the claim's own.
    verbs = (at for at in range(_end_of(match)) if match.clause.words[at] in ("said", "wanted"))
    return is_asserted(match.clause, next(verbs, _end_of(match) - 1), asking=True)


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
            if match is None or not may_mean(match, call):
                continue
            if not _is_stated(match):
                return None

            def reading(other: Call, of: Grammar = grammar, match: Match = match, call: Call = call) -> Match | None:
                return match if other.is_open_election and call.is_open_election else match_in(of, other)

            meant = votes_meant(match, call, calls, context, reading)
            # An option that is spelt another way in another round is not the same claim there.
            first, *others = [reading(each) or match for each in meant] or [match]
            is_same = all(other.every("option") == first.every("option") for other in others)
            claims = _claims(first, context, meant, meant[0] if meant else call)
            return match, [claim if is_same else replace(claim, sure=False) for claim in claims]
    return None


def _claims(match: Match, context: Context, meant: list[Call], call: Call | None) -> Iterator[VoteClaim]:
    options = match.every("option") or ([(match["side"],)] if match["side"] else [])
    if match["self"]:
        options = [_own_option(match, context, call)]
    chosen = tuple(each[0] for each in options)
    common: dict[str, Any] = {
        "span": match.clause.span(match.start, _end_of(match)),
        "votes": tuple(call.id for call in meant),
        "sure": all(len(each) == 1 for each in options) and _is_plain(match, call, context),
    }
    if match["people"]:
        is_any_round = bool(call and call.is_election and not match["negated"] and match["round"] is None)
        claim = Voted(
            **common,
            people=(*match["people"], *match.every("person")),
            option=chosen[0] if chosen else None,
            negated=bool(match["negated"]),
            only=bool(match["only"]),
            earlier=bool(match["earlier"]) or is_any_round or "first" in (match["tail"] or ()),
        )
        is_of_each = len(meant) == 2 and match["round"] == EVERY and "both" in match.clause.words
        yield from [replace(claim, votes=(each.id,), claimed=each.round) for each in meant] if is_of_each else [claim]
        return
    if result := match["result"] and Result(match["result"]):
        stated = f"not {result}" if match["negated"] else str(result)
        yield Outcome(**common, claimed=stated, result=result, options=chosen, negated=bool(match["negated"]))
        if match["also"]:
            yield Outcome(**common, claimed=match["also"], result=Result(match["also"]), options=chosen)
        if (margin := match["margin"]) and not match["negated"]:
            yield Count(**common, claimed=margin, measure=Measure.MARGIN, number=margin)
    if score := match["score"]:
        # A result's score is given from either side: "it failed 2-3", "it failed 3-2".
        option, stated = chosen[0] if chosen and not result else None, "-".join(map(str, score))
        yield Count(**common, claimed=stated, measure=Measure.SCORE, option=option, number=score[0], others=score[1:])
    numbers = [0] if match["none"] else match.every("n") or match.every("each") * 2
    measure, bound = Measure(match["measure"] or Measure.OPTION), Bound(match["bound"] or Bound.EXACT)
    if measure is not Measure.OPTION or len(numbers) == len(chosen):
        for number, option in zip(numbers, chosen or [None], strict=False):
            yield Count(**common, claimed=number, measure=measure, option=option, number=number, bound=bound)


def _is_plain(match: Match, call: Call | None, context: Context) -> bool:
    """Whether nothing around the words gives them another sense."""
    if not match.whole or _is_supposed(match) or (call and may_be_another(match, call, context)):
        return False
    is_of_it = _is_of_a_ballot(match, call) if match["people"] else _is_of_the_tally(match, call, context)
    return is_of_it and not (call and match["about"] and is_turned(call, match["about"]))


def _is_supposed(match: Match) -> bool:
    """ "One more and it's a tie", "I'll close it when five have voted", "Redis won I wish"."""
    clause, rest = match.clause, match["rest"] or match["tail"] or ()
    before = clause.sentence.words[: clause.offset + match.start]
    is_linked = before[-1:] in (["and"], ["when"], ["after"]) and not _PRESENT.isdisjoint(clause.words)
    is_led_to = is_linked and (before[-1] != "and" or not any(w.endswith("ed") or w in _PRESENT for w in before))
    is_wager = "wins" in clause.words and rest and "so" not in clause.words
    return bool(is_led_to or is_wager) or clause.before[-1:] == [")"] or not _WISHING.isdisjoint(rest[:2])


def _is_of_a_ballot(match: Match, call: Call | None) -> bool:
    """Rather than of a vote to come, or of a leaning: "Bo picked Redis as a fallback", "I was against it, but"."""
    clause = match.clause
    if (
        match["weak"]
        and (match["tail"] or {"but", "then"} & {*clause.after[:2]})
        and forms.VOTE_WORDS.isdisjoint(clause.words)
    ):
        return False
    if call and match["negated"]:
        is_to_come = {"yet", "waiting"} & {*clause.sentence.words} and (call.closing or call.since is None)
        return not (is_to_come or (clause.words[:2] == ["no", "vote"] and call.may_be_motion))  # or a "no" vote
    # In a game, "Bo first voted for Cy" and a bare "I voted Cy" may be about what was said before the ballot.
    is_bare = clause.words[0] == "i" and len(clause.sentence.words) <= 5 and clause.sentence.start == 0
    return not (call and call.is_election and (match["earlier"] or is_bare))


def _is_of_the_tally(match: Match, call: Call | None, context: Context) -> bool:
    """Rather than of a part of it, of another way to count it, or of something else that is counted or fails."""
    clause, words = match.clause, match.clause.sentence.words[: match.clause.offset + _end_of(match) + 3]
    is_large = (match["n"] or 0) > _FEW and not (match["strong"] or match["measure"] or _OF_A_TALLY & {*words})
    doubts = (
        match["short"] and clause.after[:1] != ["so"] and "then" not in words,  # "no objections" may be one's own
        not _FAILING.isdisjoint(clause.words) and not match["score"] and _OF_A_MOTION.isdisjoint(words),
        _REWEIGHING.occur_in(words) and not match["also"],
        # In a game, "everyone" leaves out the one who was voted for, and "we" may be any few.
        call and call.is_election and (match["loose"] or match["result"] == Result.UNANIMOUS),
        call and len(call.options) > 2 and (match["rival"] or match["last"] or (match["margin"] and "lost" in words)),
        clause.words[match.start : match.start + 2] in (["one", "vote"], ["one", "of"]),  # it may cast one
        1 in (match["n"], *(match["score"] or ())) and clause.words[-1] in ("here", "each"),
        match["past"] and match["when"],
        not _MODALS.isdisjoint(match["rest"] or ()) and match["strong"] and not match["measure"],
        is_large and match["n"] > len(context.record.people()),  # "Postgres 16, Redis 7"
    )
    return not any(doubts)


def _own_option(match: Match, context: Context, call: Call | None) -> tuple[str, ...]:
    """The option that is the voter, or the speaker."""
    who = match["people"][0] if match["people"] else (context.message.sender.id,)
    names = {part for person_id in who for part in context.record.person(person_id).name.lower().split()}
    listed = tuple(option for option in (call.options if call else ()) if option.lower() in names)
    return listed or tuple(map(option_for, who))
