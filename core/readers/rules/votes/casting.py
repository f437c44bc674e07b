"""Which vote a ballot belongs to, and the votes that people begin without a call."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, takewhile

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

_SIGN = re.compile(r"(?<![\w.])[+−-][01](?![\w.:]\w)|^(?:\S+:\s+)?0(?![\w.:/]\w)|👍|👎|:thumbs")
_LINKED = r"https?://\S+/(?:issues?/|pull/|merge_requests/|[A-Z]{2,}-|show_bug\.cgi\?id=)(\d+)\b"
_NUMBERED = r"^\W{0,3}(?:(?i:next|ok)\W+(?:up\W+|is\W+)?)?(?:[A-Z]{2,}-|(?:PR ?)?#|PR )(\d+)\b"
_TICKET = re.compile(f"{_NUMBERED}|{_LINKED}")
_TITLED = re.compile(rf"{_NUMBERED}\]? ?[-–:]\s+\w+\W+\w+|{_LINKED}")
_FIGURE = re.compile(r"(?<![\w.])[+−-]\d")
_SAME_BREATH = 600  # seconds within which a "+1" may be meant for the matter before, or after
_PROPOSAL = re.compile(
    r"\b(?:propos(?:e|al)|i suggest|(?:should|shall|can) we|how about|what about|any objections?|let'?s|thinking of)\b",
    re.IGNORECASE,
)
_FORMAL = re.compile(r"\b(?:aye|nay|against|favou?r|opposed|abstain\w*|approve|reject|from me|for me|a yes|a no)\b")
_LONGEST_ANSWER = 400  # in characters; in a longer message only an explicit ballot is sure
_LONGEST_REMARK = 120  # in a vote that nobody called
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
    if not found and is_short and (is_signed or not (calls and calls[0].closing and calls[0].is_open_election)):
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
    worded = [
        unit for unit in units if not ballots.TRIGGERS.isdisjoint(unit.words) or "#vote" in unit.words or is_signed
    ]
    for call in _likeliest(context, calls):
        is_stale = (call.closing or call.act.informal) and context.order[0] - (call.closing or call.turn).order[0] > DAY
        if not is_stale and (ballot := ballots.explicit_ballot(Scene(context, call), worded)):
            is_new = not call.act.options and not set(ballot.options) <= set(call.options)
            if not (is_new and (call is not calls[0] or (call.closing and not call.is_election))):
                return _with_others(ballot, context, calls, units)
        if call.is_open_election:
            break
    opening = _opened(context, OpenVote(span=(0, 0), informal=True))
    ballot = ballots.explicit_ballot(Scene(context, opening), worded)
    if ballot is None:
        return []
    unit = next(unit for unit in worded if unit.span()[1] >= ballot.span[1])
    for call in older_calls(context, unit, calls):
        is_listed = not call.act.informal and call.act.options and YES not in call.act.options
        if is_listed and (old := ballots.explicit_ballot(Scene(context, call), worded)):
            return [old]
    if not is_signed and (
        listed := next((call for call in calls if not call.closing and turns_since(call, context) is not None), None)
    ):
        return [Ballot(span=ballot.span, vote=listed.id, sure=False)]
    if answered := _answer_to_question(context, units):
        return answered
    if is_signed and _matter(context, [call for call in calls if call.may_be_motion], _earlier(context)) != (
        None,
        None,
    ):
        return []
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
        is_diverted = (
            not _FORMAL.search(word)
            and (is_general or not ballots.is_first(scene))
            and _is_diverted(since or [], word, context)
        )
        is_aside = _is_aside(call, context) or (call.act.informal and call.may_be_motion)
        if since is None or is_diverted or (is_general and is_aside):
            ballot = replace(ballot, sure=False, doubt=Doubt.REMARK if is_general else Doubt.UNCLEAR)
        return _with_others(ballot, context, calls, units)
    return []


def _is_diverted(since: list[Turn], word: str, context: Context) -> bool:
    """Whether something else was asked or proposed since the last ballot. A "yeah" may answer anything at all."""
    sender = context.message.sender
    texts = [turn.message.text.lower() for turn in since if turn.message.sender != sender and not _is_answer(turn)]
    if texts and word.startswith(("yep", "yup", "yeah", "nope", "nah", "i agree", "i disagree", "i'm in", "count")):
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
    earlier = _earlier(context)
    call, matter = _matter(context, motions, earlier)
    target = _opened(context, _raised(matter, context)) if matter else call
    if target is None and (target := next((each for each in motions if not each.act.informal), None)) is None:
        return []
    scene = Scene(context, target)
    ballot = replace(read, vote=target.id) if read else ballots.signed_ballot(scene, units)
    if ballot is None or (target.closing and not call):
        return []
    relayed, possible = list(ballots.relayed_ballots(scene, units)), replace(ballot, sure=False, doubt=Doubt.REMARK)
    # Whoever keeps the count may mean "PR-12: +1" as a count.
    is_counter = any(_is_tally(turn) and turn.message.sender == context.message.sender for turn in earlier)
    if relayed or not (call or matter) or _is_aside(target, context) or (is_counter and _TICKET.match(context.text)):
        ballot = possible
    is_anothers = relayed and relayed[0].voter[0].startswith("?")
    found: list[Act] = [*relayed, *[ballot] * (not is_anothers)]
    if matter:
        found = [target.act, *found, *carried_over(context, earlier)]
        if not _TICKET.search(matter.message.text):
            found.append(replace(possible, options=(YES,), voter=(matter.message.sender.id,), doubt=Doubt.RELAYED))
    # Where one matter runs into the next with no tally between, a "+1" may be for either.
    untallied = list(takewhile(lambda turn: not _is_tally(turn), earlier))
    for other in motions:
        is_near = other.act.informal and _in_one_breath(other.turn, context) and any(map(other.is_in, untallied))
        if other.id != target.id and (is_near or other is call):
            found.append(replace(possible, vote=other.id))
    return found


def carried_over(context: Context, earlier: list[Turn]) -> Iterator[Ballot]:
    """For a vote that opens now, the "+1"s that people gave just before it, in no vote or in one that nobody called."""
    for turn in takewhile(lambda turn: _in_one_breath(turn, context) and not _is_tally(turn), earlier):
        votes = [context.record.turn(act.vote) for act in turn.acts if isinstance(act, Ballot)]
        if any(isinstance(act, OpenVote) and not act.informal for each in (turn, *votes) if each for act in each.acts):
            return
        if sign := re.search(r"(?<![\w.])([+-])1\b", turn.message.text):
            options, voter = (YES if sign[1] == "+" else NO,), (turn.message.sender.id,)
            yield Ballot(
                span=(0, 0), vote=context.message.id, options=options, voter=voter, sure=False, doubt=Doubt.RELAYED
            )


def _in_one_breath(turn: Turn, context: Context) -> bool:
    return context.order[0] - turn.order[0] < _SAME_BREATH


def _is_tally(turn: Turn) -> bool:
    text = turn.message.text
    is_figure = _TICKET.match(text) and _FIGURE.search(text) and not any(isinstance(act, Ballot) for act in turn.acts)
    return bool(is_figure) or any(isinstance(act, Count) for act in turn.acts)


def _earlier(context: Context) -> list[Turn]:
    """Newest first."""
    turns = islice(context.record.turns(line_key(context.message.thread)), _FURTHEST_MATTER)
    return [*turns, *filter(None, [context.root])]


def _ticket_in(text: str) -> str | None:
    return (found := _TICKET.search(text)) and (found[1] or found[2])


def _raised(matter: Turn, context: Context) -> OpenVote:
    words = (*filter(None, [_ticket_in(matter.message.text)]), *terms_in(list(sentences_of(matter.message.text))))
    return OpenVote(span=(0, len(context.text)), options=(YES, NO), informal=True, proposal=matter.id, terms=words)


def _matter(context: Context, motions: list[Call], earlier: list[Turn]) -> tuple[Call | None, Turn | None]:
    """The motion that was last active here, and any ticket or proposal that has been raised since."""
    titled, named, proposed = None, None, None
    for position, turn in enumerate(earlier):
        text = turn.message.text
        is_recent = context.order[0] - turn.order[0] < (DAY if context.message.thread else HOUR)
        if call := next((each for each in motions if each.is_in(turn)), None):
            if call.act.informal and not is_recent:
                break
            is_new = (
                titled
                and _ticket_in(titled.message.text) not in call.terms
                and (call.act.informal or call.closing or any(map(_is_tally, earlier[:position])))
            )
            is_ticket = call.act.informal and next(iter(call.act.terms), "").isdigit()
            return call, titled if is_new else None if is_ticket else proposed
        if any(isinstance(act, OpenVote) for act in turn.acts):
            break
        if is_recent and not _FIGURE.search(text):
            titled = titled or (turn if _TITLED.search(text) else None)
            named = named or (turn if _TICKET.search(text) else None)
            proposed = proposed or (turn if position < 3 and _PROPOSAL.search(text) else None)
    return None, titled or named or proposed


def _is_answer(turn: Turn) -> bool:
    return "?" not in turn.message.text and any(isinstance(act, Ballot) for act in turn.acts)


def read_remarks(context: Context, calls: list[Call]) -> Iterator[Ballot]:
    """What may be a ballot though no form reads it, in the vote that is going on and in any whose options it names."""
    is_first = True
    for call in _likeliest(context, calls):
        since = turns_since(call, context)
        is_active = is_first and since is not None and _is_in_play(call, context)
        if (
            call.closing
            or (call.act.informal and len(context.text) > _LONGEST_REMARK)
            or not (is_active or (YES not in call.act.options and _is_in_play(call, context)))
        ):
            continue
        is_first = False
        if len(context.text) <= _LONGEST_ANSWER:
            units = [unit for sentence in context.sentences() for unit in units_of(sentence)]
            yield from ballots.relayed_ballots(Scene(context, call), units)
        if ballot := ballots.remark(
            context, call, is_active=is_active, is_next=is_active and all(map(_is_answer, since or ()))
        ):
            yield ballot
