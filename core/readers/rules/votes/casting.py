"""Which vote a ballot belongs to, and the votes that people begin without a call."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from core.acts.base import Act
from core.acts.votes import NO, YES, Ballot, Doubt, OpenVote
from core.readers.context import Context
from core.readers.rules.votes import ballots, signs
from core.readers.rules.votes.calls import question_in, terms_in
from core.readers.rules.votes.scene import Call, Scene, older_calls, units_of
from core.record.entries import Turn
from core.text.languages import speaks_of_voting
from core.text.periods import DAY, HOUR
from core.text.sentences import Clause, sentences_of
from core.text.subjects import FUNCTION_WORDS, terms_of
from core.text.words import DIGIT, trigger_words

_SIGN = re.compile(r"(?<![\w.])[+−-][01](?![\w.:]\w)|^(?:\S+:\s+)?0(?![\w.:/]\w)|👍|👎|:thumbs")
_FORMAL = re.compile(r"\b(?:aye|nay|against|favou?r|opposed|abstain\w*|approve|reject|from me|for me|a yes|a no)\b")
_FIRST_PERSON = frozenset(("i", "me", "my", "mine"))
_ASKS = re.compile(r"(?i)\?|pick|choose|prefer|hands up|(?:^|[.:,!] )[^.:,!]{1,20} or [^.:,!]{1,20}[.,!]").search
_PUT_TO_US = re.compile(r"(?i)\b(?:should|shall|do|are) we\b[^.?]{3,200}\?").search
_IN_FORM = re.compile(r"(?i)\b(?:aye|nay|in favou?r|against|opposed|(?:yes|no) from me)\b|^for\W*$").search
_ASKS_WHICH = re.compile(r"(?i)^(?:where|which)\b|\b(?:wh\w+\b.*\b(?:you|everyone|people)|where|which)\b.*\?").search
_CASUAL = re.compile(r"(?i)yeah|yep|yup|nope|nah|yay|yess|noo|oh\b|hell|absolutely|i (?:dis)?agree|i.m in|count").match
_OF_FACT = re.compile(r"(?i)(?:was|were|did|does|has|is (?:the|it|this|that))\b").match
_FOR_SEVERAL = re.compile(
    r"\b(?:on behalf|prox(?:y|ies)|x[2-9]|(?:both|all|two|three|four) of us|(?:we|are) (?:both|all)|me and"
    r"|and i (?:both|all)|(?:from|whole) (?:\w+ ){0,2}team|(?<!one )more for|s?he (?:switched|changed))\b|, \w+ votes\b"
    r"|^\w+: \w+\W+\w+: \w|\bmy \w+ (?:says|votes|wants|picks|agrees|too)\b"
)
_UNSEEN = re.compile(
    r"(?s)\A(?=.*\b(?:vot(?:es?|ed|ing)|ballots?|yes|proposal)\b).*\b(?:dm(?:s|ed)?|privately|offline|emailed|texted"
    r"|prox(?:y|ies)|in person|in the room|silence (?:as|is|means)|start(?:ing)? over|withdr\w+ the)\b|\boverr(?:ul|id)"
)
_LONGEST_REMARK = 120  # in a vote that nobody called


def read_ballots(context: Context, calls: list[Call], claims: Sequence[Act]) -> list[Act]:
    """What the message surely or possibly casts, after the call of any vote that it thereby opens."""
    text, is_explicit = context.text, not ballots.TRIGGERS.isdisjoint(context.words)
    is_signed = (DIGIT in context.words or ":t" in text or not text.isascii()) and _SIGN.search(text)
    is_short = len(context.text) <= ballots.LONGEST_ANSWER
    if not (is_explicit or is_signed):
        calls = calls and [call for call in calls if _is_in_play(call, context)]
        if not (is_short and ((calls and any(map(_takes_answers, calls))) or _question_asked(context))):
            return []
    sentences = context.sentences(None if is_short else ballots.TRIGGERS)
    # A tally casts no ballot.
    units = [unit for sentence in sentences for unit in units_of(sentence) if not _is_claimed(unit, claims)]
    found: list[Act] = []
    if units and (is_explicit or is_signed):
        found = _explicit(context, calls, units, is_signed=bool(is_signed))
    is_between_rounds = calls and calls[0].closing and calls[0].is_open_election
    if units and not found and is_short and (is_signed or not is_between_rounds):
        found = (signs.read_signed(context, calls, units) if is_signed else []) or _answers(context, calls, units)
    return _with_doubt_of_which(found, calls, context)


def read_callers_ballot(context: Context, call: OpenVote) -> list[Ballot]:
    """ "Vote: Paris or Berlin? I vote for Paris." """
    later = [each for each in list(context.sentences())[1:] if not _FIRST_PERSON.isdisjoint(each.words)]
    units = [unit for each in later if {"?", "or"}.isdisjoint(each.words) for unit in units_of(each)]
    if not units or context.message.poll:
        return []
    scene = Scene(context, signs.opened(context, call))
    if ballot := ballots.explicit_ballot(scene, units) or (call.options != (YES, NO) and ballots.answer(scene, units)):
        return [ballot]
    named = ballots.options_named(scene, units)
    remark = Ballot(span=units[0].span(), sure=False, vote=context.message.id, options=named, doubt=Doubt.REMARK)
    has_company = any(unit.words[1:3] == ["and", "i"] or unit.words[:2] == ["me", "and"] for unit in units)
    return [replace(remark, doubt=Doubt.OTHERS) if has_company else remark] if named else []


def said_before(context: Context, call: OpenVote) -> Iterator[Ballot]:
    """Those who spoke for an option before the call, or since its question, may be counted without saying it again."""
    for turn in context.recent:
        if context.order[0] - turn.order[0] > HOUR or any(isinstance(act, OpenVote | Ballot) for act in turn.acts):
            return
        named = tuple(each for each in call.options if terms_of(each) & terms_of(turn.message.text))
        is_between = (asked := context.record.turn(call.proposal)) and asked.order < turn.order
        if len(named) == 1 or is_between:
            voter, vote = (turn.message.sender.id,), context.message.id
            yield Ballot(span=(0, 0), vote=vote, options=named, voter=voter, sure=False, doubt=Doubt.RELAYED)


def read_for_others(context: Context, calls: list[Call], cast: list[Act]) -> Iterator[Ballot]:
    """Words after which the ballots on record may not be all those that count."""
    own = next((act for act in cast if isinstance(act, Ballot)), None)
    call = next((each for each in calls if (each.id == own.vote if own else not each.closing)), None)
    if call and (own or (not call.act.informal and call.is_in_play)) and not call.is_open_election:
        text = context.text[: ballots.LONGEST_ANSWER].lower()
        if ((own or call.named_by or text[:1] == "+") and _FOR_SEVERAL.search(text)) or _UNSEEN.search(text):
            yield Ballot(span=(0, len(context.text)), vote=call.id, sure=False, doubt=Doubt.OTHERS)


def _is_claimed(unit: Clause, claims: Sequence[Act]) -> bool:
    start, end = unit.span()
    return any(claim.span[0] < end and start < claim.span[1] for claim in claims)


def _with_doubt_of_which(found: list[Act], calls: list[Call], context: Context) -> list[Act]:
    """Where two motions were put at once, a yes or no outside their threads may be for either."""
    ballot = found[0] if found else None
    if not isinstance(ballot, Ballot) or context.message.thread or len(calls) < 2 or ballot.vote != calls[0].id:
        return found
    later, earlier = calls[:2]
    is_pair = later.act.options == earlier.act.options == (YES, NO) and not (earlier.act.informal or earlier.closing)
    if not is_pair or later.turn.order[0] - earlier.turn.order[0] >= signs.SAME_BREATH or not earlier.is_beside:
        return found
    is_taken = any(filed.act.sure and filed.turn.order < later.turn.order for filed in earlier.ballots)
    if is_taken or context.record.marks(earlier.id) or later.terms <= earlier.terms:
        return found
    return [replace(ballot, sure=False, vote=call.id) for call in (later, earlier)]


def _is_in_play(call: Call, context: Context) -> bool:
    if call.age > HOUR and (call.act.informal or call.closing):
        return False
    return call.since is not None or (not call.closing and (call.is_in_play or call.is_above))


def _explicit(context: Context, calls: list[Call], units: list[Clause], *, is_signed: bool) -> list[Act]:
    """In each of the latest votes whose options it names; but yes, no or a new option goes to one vote."""
    worded = [unit for unit in units if is_signed or "#vote" in unit.words or ballots.TRIGGERS & {*unit.words}]
    for call in _likeliest(context, calls):
        is_stale = (call.closing or call.act.informal) and context.order[0] - (call.closing or call.turn).order[0] > DAY
        if not is_stale and (ballot := ballots.explicit_ballot(Scene(context, call), worded)):
            is_new = not call.act.options and not set(ballot.options) <= set(call.options)
            if not (is_new and (call is not calls[0] or (call.closing and not call.is_election))):
                return _with_others(ballot, context, calls, units)
        if call.is_open_election:
            break
    opening = signs.opened(context, OpenVote(span=(0, 0), informal=True))
    ballot = ballots.explicit_ballot(Scene(context, opening), worded)
    if ballot is None:
        return []
    unit = next(unit for unit in worded if unit.span()[1] >= ballot.span[1])
    for call in older_calls(context, unit, calls):
        is_listed = not call.act.informal and call.act.options and YES not in call.act.options
        if is_listed and (old := ballots.explicit_ballot(Scene(context, call), worded)):
            return [old]
    if listed := next((call for call in calls if not (is_signed or call.closing or call.since is None)), None):
        return [Ballot(span=ballot.span, vote=listed.id, sure=False)]
    if answered := _answer_to_question(context, units):
        return answered
    motions = [call for call in calls if is_signed and call.may_be_motion]
    if is_signed and any(signs.matter_in(context, motions, signs.turns_before(context))):
        return []
    if not ballot.sure or not ballot.options or ballot.options[0] in (YES, NO, "abstain"):
        found = signs.read_signed(context, [], units, ballot) if ballot.options[:1] in ((YES,), (NO,)) else []
        return [*found, *_before_it(ballot, context)] if found and isinstance(found[0], OpenVote) else found
    act = replace(opening.act, span=ballot.span, terms=terms_in([unit.sentence]))
    return [act, *_before_it(ballot, context), ballot]


def _before_it(first: Ballot, context: Context) -> Iterator[Ballot]:
    """The first ballot that is read need not be the first that was cast, where the call was not recognised."""
    recent, named = [turn.message for turn in context.recent], terms_of(" ".join(first.options))
    call = next((at for at, each in enumerate(recent) if speaks_of_voting(each.text)), 0)
    for at, message in enumerate(recent):
        is_near = context.order[0] - message.at < DAY and len(message.text) <= _LONGEST_REMARK
        is_named = not named.isdisjoint(terms_of(message.text))
        if is_near and (at < call or is_named) and message.sender != context.message.sender:
            options = first.options if is_named else ()
            yield replace(first, sure=False, voter=(message.sender.id,), options=options, doubt=Doubt.REMARK)


def _likeliest(context: Context, calls: list[Call]) -> list[Call]:
    return sorted(calls, key=lambda call: not (call.is_beside or context.message.reply_to == call.id))


def _with_others(first: Ballot, context: Context, calls: list[Call], units: list[Clause]) -> list[Act]:
    """ "Terraform, and Prague for the offsite" answers two votes."""
    own = next(call for call in calls if call.id == first.vote)
    found: list[Act] = [first]
    taken = {*own.act.options, *own.named_by}
    for call in calls:
        if not call.closing and call.act.options and YES not in call.act.options and taken.isdisjoint(call.act.options):
            taken.update(call.act.options)
            if call.named_by - taken and (options := ballots.options_named(Scene(context, call), units)):
                ballot = ballots.answer(Scene(context, call), _split(units))
                found.append(ballot or replace(first, vote=call.id, options=options, withdraws=False, sure=False))
    return found


def _split(units: Iterable[Clause]) -> list[Clause]:
    """Cut at "and" too."""
    parts: list[Clause] = []
    for unit in units:
        edges = [at for at, word in enumerate(unit.words) if word == "and"]
        parts += (unit.part(start + 1, end) for start, end in zip([-1, *edges], [*edges, len(unit.words)], strict=True))
    return [part for part in parts if part.words]


def _takes_answers(call: Call) -> bool:
    is_lapsed = call.since is None and (call.closing or not call.act.options or YES in call.act.options)
    return not (is_lapsed or (call.act.informal and call.may_be_motion))


def _answers(context: Context, calls: list[Call], units: list[Clause]) -> list[Act]:
    if answered := _answer_to_question(context, units):
        return answered
    for call in filter(_takes_answers, _likeliest(context, calls)):
        since, scene = call.since, Scene(context, call)
        own = [unit for unit in units if not _FIRST_PERSON.isdisjoint(unit.words)]
        ballot = (not call.is_open_election and ballots.explicit_ballot(scene, own)) or ballots.answer(scene, units)
        if not (ballot := ballot or (ballots.answer(scene, _split(units)) if len(calls) > 1 else None)):
            continue
        # Yes, no, a letter or a number may answer anything that was asked since.
        is_general = call.may_be_motion or ballot.span[1] - ballot.span[0] < 3
        word = context.text[slice(*ballot.span)].lower()
        is_diverted = not _FORMAL.search(word) and (since is None or _is_diverted(scene, call, is_general))
        if is_diverted or (is_general and signs.is_aside(call, context)):
            ballot = replace(ballot, sure=False, doubt=Doubt.REMARK if is_general else Doubt.UNCLEAR)
        return _with_others(ballot, context, calls, units)
    return []


def _is_diverted(scene: Scene, call: Call, is_general: bool) -> bool:
    """Whether the words may answer something else that was said since the last ballot. A "yeah" may answer anything."""
    is_casual, sender = _CASUAL(scene.text), scene.message.sender
    others = (t for t in call.since or () if t.message.sender != sender and (is_casual or not signs.is_answer(t)))
    turns = [turn for turn in others if signs.has_own_subject(turn, call, scene) or not ballots.is_first(scene)][:2]
    texts = [turn.message.text for turn in turns]
    if not is_general and ballots.is_first(scene):
        return call.is_announced or any(map(_ASKS_WHICH, texts[:1]))
    is_stray = call.is_announced or (call.may_be_motion and signs.follows_aside(call, scene))
    is_asked = any(signs.QUESTION(text) or signs.PROPOSAL.search(text) or is_casual for text in texts)
    return is_stray or is_asked or any(ballots.is_addressed(turn, scene) for turn in turns)


def _question_asked(context: Context) -> Turn | None:
    """One that no ballot has answered yet: "Pizza or sushi?" or, before an "aye", "Do we renew?"."""
    for turn in filter(None, [*context.recent[:3], context.root]) if len(context.text) < 60 else ():
        if turn.acts and any(isinstance(act, OpenVote | Ballot) and act.sure for act in turn.acts):
            break
        if " we " in (text := turn.message.text) and _IN_FORM(context.text) and _PUT_TO_US(text):
            return turn
        if " or " in text and len(text) < 200 and _ASKS(text) and not (signs.is_answer(turn) or _OF_FACT(text)):
            is_named = len(context.text) < 4 or context.words.intersection(trigger_words(text)) - FUNCTION_WORDS
            return turn if is_named else None
    return None


def _answer_to_question(context: Context, units: list[Clause]) -> list[Act]:
    if (turn := _question_asked(context)) is None:
        return []
    sentences = list(sentences_of(turn.message.text))
    act = question_in(turn.message.text, sentences)
    is_motion = YES in act.options
    if not act.options or (is_motion and not (_PUT_TO_US(turn.message.text) and _IN_FORM(context.text))):
        return []
    act = replace(act, span=(0, len(context.text)), informal=not is_motion, proposal=turn.id, terms=terms_in(sentences))
    scene = Scene(context, signs.opened(context, act))
    ballot = ballots.explicit_ballot(scene, units) or ballots.answer(scene, units)
    return [act, ballot, *said_before(context, act)] if ballot and ballot.sure else []


def read_remarks(context: Context, calls: list[Call]) -> Iterator[Ballot]:
    """What may be a ballot though no form reads it, in the vote that is going on and in any whose options it names."""
    is_first = True
    for call in _likeliest(context, [call for call in calls if _is_in_play(call, context)]):
        since = call.since
        is_active = is_first and (since is not None or call.is_above)
        is_long = call.act.informal and len(context.text) > _LONGEST_REMARK
        if call.closing or is_long or not (is_active or YES not in call.act.options):
            continue
        is_first = False
        if len(context.text) <= ballots.LONGEST_ANSWER and (call.named_by or ballots.RELAYING & context.words):
            units = [unit for sentence in context.sentences() for unit in units_of(sentence)]
            yield from ballots.relayed_ballots(Scene(context, call), units)
        is_next = is_active and all(map(signs.is_answer, since or ()))
        yield from filter(None, [ballots.remark(context, call, is_active=is_active, is_next=is_next)])
