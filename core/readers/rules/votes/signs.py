"""Which motion, ticket or proposal a "+1" is for."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

from core.acts.base import Act
from core.acts.votes import NO, YES, Ballot, Count, Doubt, OpenVote
from core.readers.context import Context
from core.readers.rules.votes import ballots
from core.readers.rules.votes.calls import OF_ANY_CALL, terms_in
from core.readers.rules.votes.scene import Call, Scene
from core.record.entries import Filed, Turn, line_key
from core.record.record import acts_in
from core.text.periods import DAY, HOUR
from core.text.sentences import Clause, sentences_of
from core.text.subjects import terms_of

_LINKED = r"https?://\S+/(?:issues?/|pull/|merge_requests/|[A-Z]{2,}-|show_bug\.cgi\?id=)(\d+)\b"
_NUMBERED = r"^\W{0,3}(?:(?i:next|ok)\W+(?:up\W+|is\W+)?)?(?:[A-Z]{2,}-|(?:PR ?)?#|PR )(\d+)\b"
_TICKET = re.compile(f"{_NUMBERED}|{_LINKED}")
_TITLED = re.compile(rf"{_NUMBERED}\]? ?[-–:]\s+\w+\W+\w+|{_LINKED}")
_FIGURE = re.compile(r"(?<![\w.])[+−-]\d")
SAME_BREATH = 600  # seconds within which a "+1" may be meant for the matter before, or after
PROPOSAL = re.compile(
    r"\b(?:propos(?:e|al)|i suggest|(?:should|shall|can) we|how about|what about|any objections?|let'?s|thinking of)\b",
    re.IGNORECASE,
)
_STANCE = re.compile(r"(?i)\?|\b(?:is|are|it'?s|should|think|love|hate|anyone)\b").search
_ECHO = re.compile(r"(?i)(?:i agree|absolutely|seconded|\+1 to that)\W*$").match
QUESTION = re.compile(r"(?i)\?|^(?:does|did|is|are|can|has|do (?:we|you))\b").search
_NEAR = 6
_FURTHEST_MATTER = 60  # in messages; a "+1" further than this from its vote is only a possible ballot


def is_aside(call: Call, context: Context) -> bool:
    """Whether the message answers another one, or is outside the thread in which the call asked for ballots."""
    message = context.message
    is_reply = message.reply_to not in (None, call.id, message.thread)
    return is_reply or (not message.thread and re.search(r"\bthread\b", call.turn.message.text) is not None)


def has_own_subject(turn: Turn, call: Call, context: Context) -> bool:
    """Whether a message does more than ask for ballots, as "Ruth?" and "anyone else?" do."""
    return bool(terms_of(turn.message.text) - call.terms - OF_ANY_CALL - terms_of(context.message.sender.name))


def follows_aside(call: Call, context: Context) -> bool:
    """Whether a few words come straight after someone else's no, or their opinion or question on another matter."""
    if _ECHO(context.text) and context.recent and any(NO in b.act.options for b in acts_in(context.recent[0], Ballot)):
        return True
    last = call.since[0] if call.since and len(context.text.split()) <= 4 else None
    if last is None or last.message.sender == context.message.sender or not _STANCE(last.message.text):
        return False
    is_on_it = call.terms & terms_of(last.message.text) or any(each.act.options for each in acts_in(last, Ballot))
    return not is_on_it and _in_one_breath(last, context) and has_own_subject(last, call, context)


def opened(context: Context, act: OpenVote) -> Call:
    """The vote that this very message opens."""
    call = Call(Filed(Turn(context.message, context.order), act), context)
    call.ballots = []
    return call


def read_signed(context: Context, calls: list[Call], units: list[Clause], read: Ballot | None = None) -> list[Act]:
    """A "+1" is for the last matter put to the room: a motion, a ticket or a proposal."""
    motions = [call for call in calls if call.may_be_motion and call.is_beside]
    earlier = turns_before(context)
    call, matter = matter_in(context, motions, earlier)
    target = opened(context, _raised(matter, context)) if matter else call
    if target is None and (target := next((each for each in motions if not each.act.informal), None)) is None:
        return []
    scene = Scene(context, target)
    ballot = replace(read, vote=target.id) if read else ballots.signed_ballot(scene, units)
    if ballot is None or (target.closing and not call):
        return []
    relayed, possible = list(ballots.relayed_ballots(scene, units)), replace(ballot, sure=False, doubt=Doubt.REMARK)
    # Whoever keeps the count, or goes on to ask what to do about it, may mean "PR-12: +1" as a count.
    own = (turn for turn in earlier if turn.message.sender == context.message.sender)
    is_count = _TICKET.match(context.text) and ("?" in context.text or any(map(_is_tally, own)))
    is_called = not (matter or read or target.act.informal)
    is_stray = is_called and "me" not in context.words and follows_aside(target, context)
    if relayed or not (call or matter) or is_aside(target, context) or is_count or is_stray:
        ballot = possible
    # The further from a vote, the likelier that a "+1" only agrees with the last remark.
    between = [turn for turn in takewhile(lambda turn: not target.is_in(turn), earlier) if not is_answer(turn)]
    is_loose = is_called and between and target.terms.isdisjoint(terms_of(context.text))
    if is_loose and (len(between) > _NEAR or not ballots.is_first(scene)):
        ballot = possible if len(between) > 1 else replace(ballot, sure=False)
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
    return context.order[0] - turn.order[0] < SAME_BREATH


def _is_tally(turn: Turn) -> bool:
    text = turn.message.text
    is_figure = _TICKET.match(text) and _FIGURE.search(text) and not any(isinstance(act, Ballot) for act in turn.acts)
    return bool(is_figure) or any(isinstance(act, Count) for act in turn.acts)


def turns_before(context: Context) -> list[Turn]:
    """Newest first."""
    turns = islice(context.record.turns(line_key(context.message.thread)), _FURTHEST_MATTER)
    return [*turns, *filter(None, [context.root])]


def _ticket_in(text: str) -> str | None:
    return (found := _TICKET.search(text)) and (found[1] or found[2])


def _raised(matter: Turn, context: Context) -> OpenVote:
    words = (*filter(None, [_ticket_in(matter.message.text)]), *terms_in(list(sentences_of(matter.message.text))))
    return OpenVote(span=(0, len(context.text)), options=(YES, NO), informal=True, proposal=matter.id, terms=words)


def matter_in(context: Context, motions: list[Call], earlier: list[Turn]) -> tuple[Call | None, Turn | None]:
    """The motion that was last active here, and any ticket or proposal that has been raised since."""
    titled: Turn | None = None
    named, proposed = titled, titled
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
            proposed = proposed or (turn if position < 3 and PROPOSAL.search(text) else None)
    return None, titled or named or proposed


def is_answer(turn: Turn) -> bool:
    return not QUESTION(turn.message.text) and any(isinstance(act, Ballot) for act in turn.acts)
