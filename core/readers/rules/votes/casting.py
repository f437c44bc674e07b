"""Which vote a ballot belongs to, and the votes that people begin without a call."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from core.acts.base import Act
from core.acts.votes import NO, YES, Ballot, Count, Doubt, OpenVote
from core.readers.context import Context
from core.readers.rules.votes import ballots
from core.readers.rules.votes.calls import question_in, terms_in
from core.readers.rules.votes.scene import Call, Scene, is_beside, older_calls, turns_since, units_of
from core.record.entries import Filed, Turn, line_key
from core.text.periods import DAY, HOUR
from core.text.sentences import Clause, sentences_of
from core.text.subjects import terms_of
from core.text.words import DIGIT

_SIGN = re.compile(r"(?<![\w.])[+−-][01](?![\w.:]\w)|^(?:\S+:\s+)?0(?![\w.:/]\w)|👍|👎|:thumbs")
_TICKET = re.compile(r"\W{0,3}(?:\w+[ ,:]+){0,3}?(?:https?://\S+[/=](?:[A-Z]+-)?\d+\b|\[?[A-Z]{2,}-\d+|(?:PR ?)?#\d+)")
_PROPOSAL = re.compile(
    r"\b(?:propos(?:e|al)|i suggest|(?:should|shall|can) we|how about|what about|any objections?|let'?s|thinking of)\b",
    re.IGNORECASE,
)
_FORMAL = re.compile(r"\b(?:aye|nay|against|favou?r|opposed|abstain\w*|approve|reject|from me|for me|a yes|a no)\b")
_LONGEST_ANSWER = 400  # in characters; in a longer message only an explicit ballot is sure
_FURTHEST_MATTER = 60  # in messages; a "+1" further than this from its vote is only a possible ballot


def read_ballots(context: Context, calls: list[Call]) -> list[Act]:
    """What the message surely or possibly casts, after the call of any vote that it thereby opens."""
    is_explicit, is_signed = not ballots.TRIGGERS.isdisjoint(context.words), _SIGN.search(context.text)
    if not (is_explicit or is_signed or calls or _alternatives_asked(context)):
        return []
    is_short = len(context.text) <= _LONGEST_ANSWER
    sentences = context.sentences(None if is_short else ballots.TRIGGERS)
    if not (is_explicit or is_signed):
        calls = [call for call in calls if _is_in_play(call, context)]
        if not (is_short and (calls or _alternatives_asked(context))):
            return []
    units = [unit for sentence in sentences for unit in units_of(sentence)]
    found: list[Act] = []
    if is_explicit or is_signed:
        found = _explicit(context, calls, units, is_signed=bool(is_signed))
    if not found and is_short:
        found = (_signed(context, calls, units) if is_signed else []) or _answers(context, calls, units)
    return found


def _is_in_play(call: Call, context: Context) -> bool:
    """Whether it is worth reading an ordinary message against this vote."""
    if context.order[0] - call.turn.order[0] > HOUR and (call.act.informal or call.closing):
        return False
    return turns_since(call, context) is not None or (
        not call.closing and YES not in call.act.options and is_named(call, context)
    )


def is_named(call: Call, context: Context) -> bool:
    labels = " ".join(call.act.options).lower()
    return any(word in labels for word in context.words if len(word) > 3) and not terms_of(labels).isdisjoint(
        terms_of(context.text)
    )


def _explicit(context: Context, calls: list[Call], units: list[Clause], *, is_signed: bool) -> list[Act]:
    """In each of the latest votes whose options it names; but yes, no or a new option goes to one vote."""
    found: list[Ballot] = []
    worded = [
        unit for unit in units if not ballots.TRIGGERS.isdisjoint(unit.words) or "#vote" in unit.words or is_signed
    ]
    for call in _likeliest(context, calls):
        is_stale = (call.closing or call.act.informal) and context.order[0] - (call.closing or call.turn).order[0] > DAY
        if not is_stale and (ballot := ballots.explicit_ballot(Scene(context, call), worded)):
            is_new = not call.act.options and not set(ballot.options) <= set(call.options)
            if not (is_new and (call is not calls[0] or (call.closing and not call.is_election))):
                found.append(ballot)
    if found:
        # "I vote yes on the budget" names its vote, and so outranks a later one that it only fits.
        return _with_others(found[0], context, calls, units)
    opening = _opened(context, OpenVote(span=(0, 0), informal=True))
    ballot = ballots.explicit_ballot(Scene(context, opening), worded)
    if ballot is None:
        return []
    unit = next(unit for unit in worded if unit.span()[1] >= ballot.span[1])
    for call in older_calls(context, unit, calls):
        is_listed = not call.act.informal and call.act.options and YES not in call.act.options
        if is_listed and (old := ballots.explicit_ballot(Scene(context, call), worded)):
            return [old]
    if listed := next((call for call in calls if not call.closing and turns_since(call, context) is not None), None):
        return [Ballot(span=ballot.span, vote=listed.id, sure=False)]
    if answered := _answer_to_question(context, units):
        return answered
    if not ballot.sure or not ballot.options or ballot.options[0] in (YES, NO, "abstain"):
        return _signed(context, [], units, ballot) if ballot.options[:1] in ((YES,), (NO,)) else []
    return [replace(opening.act, span=ballot.span, terms=terms_in([unit.sentence])), ballot]


def _likeliest(context: Context, calls: list[Call]) -> list[Call]:
    return sorted(calls, key=lambda call: not (is_beside(call, context) or context.message.reply_to == call.id))


def _with_others(first: Ballot, context: Context, calls: list[Call], units: list[Clause]) -> list[Act]:
    """ "Terraform, and Prague for the offsite" answers two votes."""
    own = next(call for call in calls if call.id == first.vote)
    found: list[Act] = [first]
    taken = set(own.act.options)
    for call in calls:
        if not call.closing and call.act.options and YES not in call.act.options and taken.isdisjoint(call.act.options):
            taken.update(call.act.options)
            if is_named(call, context) and (options := ballots.options_named(Scene(context, call), units)):
                ballot = ballots.answer(Scene(context, call), _split(units))
                found.append(ballot or replace(first, vote=call.id, options=options, withdraws=False, sure=False))
    return found


def _split(units: Iterable[Clause]) -> list[Clause]:
    """Cut at "and" too."""
    parts = []
    for unit in units:
        edges = [at for at, word in enumerate(unit.words) if word == "and"]
        parts += (unit.part(start + 1, end) for start, end in zip([-1, *edges], [*edges, len(unit.words)], strict=True))
    return [part for part in parts if part.words]


def _answers(context: Context, calls: list[Call], units: list[Clause]) -> list[Act]:
    if answered := _answer_to_question(context, units):
        return answered
    for call in _likeliest(context, calls):
        since, scene = turns_since(call, context), Scene(context, call)
        if since is None and (call.closing or not call.act.options or YES in call.act.options):
            continue
        ballot = ballots.answer(scene, units) or (len(calls) > 1 and ballots.answer(scene, _split(units)))
        if not ballot:
            continue
        # Yes, no, a letter or a number may answer anything that was asked since.
        is_general = call.may_be_motion or ballot.span[1] - ballot.span[0] < 3
        word = context.text[slice(*ballot.span)].lower()
        is_diverted = is_general and not _FORMAL.search(word) and _is_diverted(since or [], word, context)
        is_aside = _is_aside(call, context) or (call.act.informal and call.may_be_motion)
        if since is None or is_diverted or (is_general and is_aside):
            ballot = replace(ballot, sure=False, doubt=Doubt.REMARK if is_general else Doubt.UNCLEAR)
        return _with_others(ballot, context, calls, units)
    return []


def _is_diverted(since: list[Turn], word: str, context: Context) -> bool:
    """Whether something else was asked or proposed since the last ballot. A "yeah" may answer anything at all."""
    sender = context.message.sender
    texts = [turn.message.text.lower() for turn in since if turn.message.sender != sender]
    if texts and word.startswith(("yep", "yup", "yeah", "nope", "nah", "i agree", "i disagree")):
        return True
    return any("?" in text or _PROPOSAL.search(text) or sender.name.lower() in text for text in texts[:2])


def _is_aside(call: Call, context: Context) -> bool:
    """Whether the message answers another one, or is outside the thread in which the call asked for ballots."""
    message = context.message
    is_reply = message.reply_to not in (None, call.id, message.thread)
    return is_reply or (not message.thread and re.search(r"\bthread\b", call.turn.message.text) is not None)


def _alternatives_asked(context: Context) -> Turn | None:
    """A question such as "Pizza or sushi?", which nobody has answered with a ballot yet."""
    for turn in [*context.recent[:3], context.root] if len(context.text) < 60 else ():
        if turn and any(isinstance(act, OpenVote | Ballot) and act.sure for act in turn.acts):
            break
        if turn and " or " in (text := turn.message.text) and "?" in text and len(text) < 200:
            return turn
    return None


def _answer_to_question(context: Context, units: list[Clause]) -> list[Act]:
    if (turn := _alternatives_asked(context)) is None:
        return []
    sentences = list(sentences_of(turn.message.text))
    act = question_in(turn.message.text, sentences)
    if not act.options or YES in act.options:
        return []
    act = replace(act, span=(0, len(context.text)), informal=True, proposal=turn.id, terms=terms_in(sentences))
    scene = Scene(context, _opened(context, act))
    ballot = ballots.explicit_ballot(scene, units) or ballots.answer(scene, units)
    return [act, ballot] if ballot and ballot.sure else []


def _opened(context: Context, act: OpenVote) -> Call:
    """The vote that this very message opens."""
    call = Call(Filed(Turn(context.message, context.order), act), context.record)
    call.ballots = []
    return call


def _signed(context: Context, calls: list[Call], units: list[Clause], read: Ballot | None = None) -> list[Act]:
    """A "+1" is for the last matter put to the room: a motion, a ticket or a proposal."""
    motions = [call for call in calls if call.may_be_motion and is_beside(call, context)]
    call, matter, counters = _matter(context, motions)
    found: list[Act] = []
    targets = [(call, matter is None and not _is_aside(call, context))] if call else []
    if matter:
        words = terms_in(list(sentences_of(matter.message.text)))
        ticket = re.findall(r"https?://\S+?(\d+)\b/?(?:\s|$)", matter.message.text)[:1]
        act = OpenVote(
            span=(0, len(context.text)), options=(YES, NO), informal=True, proposal=matter.id, terms=(*ticket, *words)
        )
        targets.insert(0, (_opened(context, act), True))
    elif call is None:
        targets = [(each, False) for each in motions[:1] if not each.act.informal and not each.closing]
    for target, is_sure in targets:
        scene = Scene(context, target)
        relayed = list(ballots.relayed_ballots(scene, units))
        ballot = replace(read, vote=target.id) if read else ballots.signed_ballot(scene, units)
        if ballot is None:
            continue
        if target.id == context.message.id:
            found.append(target.act)
        # Whoever keeps the count may mean "PR-12: +1" as a count.
        is_count = context.message.sender.id in counters and DIGIT in context.words and _TICKET.match(context.text)
        if not is_sure or is_count or relayed:
            ballot = replace(ballot, sure=False, doubt=Doubt.REMARK)
        found += [ballot, *relayed]
    return found


def _matter(context: Context, motions: list[Call]) -> tuple[Call | None, Turn | None, set[str]]:
    """The motion last active here, any ticket or proposal raised since, and who has announced tallies."""
    matter, counters, is_counted = None, set(), False
    turns = context.record.turns(line_key(context.message.thread))
    for turn in chain(islice(turns, _FURTHEST_MATTER), filter(None, [context.root])):
        is_recent = context.order[0] - turn.order[0] < (DAY if context.message.thread else HOUR)
        if call := next((each for each in motions if each.is_in(turn)), None):
            is_over = call.act.informal and (not is_recent or (matter is not None and is_counted))
            is_same = matter and not call.act.informal and not _PROPOSAL.search(matter.message.text)
            return None if is_over else call, None if is_same else matter, counters
        if any(isinstance(act, Count) for act in turn.acts):
            counters.add(turn.message.sender.id)
            is_counted = True
        elif any(isinstance(act, OpenVote) for act in turn.acts):
            break
        elif is_recent and not is_counted and not any(isinstance(act, Ballot) for act in turn.acts):
            is_ticket = _TICKET.match(turn.message.text) and not (matter and _TICKET.match(matter.message.text))
            if is_ticket or (matter is None and turn in context.recent[:3] and _PROPOSAL.search(turn.message.text)):
                matter = turn
    return None, matter, counters


def read_remarks(context: Context, calls: list[Call]) -> Iterator[Ballot]:
    """What may be a ballot though no form reads it, in the vote that is going on and in any whose options it names."""
    is_first = True
    for call in _likeliest(context, calls):
        since = turns_since(call, context)
        is_active = is_first and since is not None and _is_in_play(call, context)
        if call.closing or not (is_active or (YES not in call.act.options and _is_in_play(call, context))):
            continue
        is_first = False
        if len(context.text) <= _LONGEST_ANSWER:
            units = [unit for sentence in context.sentences() for unit in units_of(sentence)]
            yield from ballots.relayed_ballots(Scene(context, call), units)
        if ballot := ballots.remark(context, call, is_active=is_active, is_next=is_active and not since):
            yield ballot
