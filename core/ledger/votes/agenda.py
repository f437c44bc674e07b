"""Follow a meeting that goes through tickets or proposals, where "+1" makes a vote of the one before the room."""

from core.ledger.votes import calls
from core.ledger.votes.ballots import BallotReader
from core.ledger.votes.floor import Floor
from core.ledger.votes.stances import stances_in
from core.ledger.votes.vote import Ballot, Origin, Vote
from core.ledger.votes.wording import reports_a_count
from core.text.periods import HOUR
from core.text.sentences import opening
from core.text.tokens import Shape

_MISTYPED = "it may have the number of the ticket wrong"
LOOK_BACK = 25


def follow_agenda(floor: Floor, position: int) -> None:
    """Open the votes that a message's signed ballots are for, if they are not open yet."""
    said = floor.view.history[position]
    reach = floor.within_reach(said)
    stances = [s for sentence in opening(said.text) for s in stances_in(sentence, is_first=True) if s.is_signed]
    named = {ticket for stance in stances if (ticket := stance.ticket)}
    current = reach[0] if reach else None
    is_called = any(
        vote.origin is Origin.CALLED and not vote.closed_by and floor.is_near(vote, position) for vote in reach
    )
    for ticket in sorted(ticket for ticket in named if not any(_covers(vote, ticket) for vote in reach)):
        introduced = _item_before(floor, position, ticket, -1)
        if (
            not introduced
            and current
            and current.ticket
            and len(current.ticket) == len(ticket)
            and floor.is_near(current, position)
        ):
            current.ballots.append(Ballot(voter=said.sender, option=None, said=said, order=said.order, doubt=_MISTYPED))
        _raise(floor, introduced or (position, ticket), position, is_called=is_called)
    if not stances or named or (said.thread and current and current.call.root == said.thread):
        return
    if said.thread:
        if root := floor.view.get(said.thread):
            item = (floor.view.position_of(root), calls.ticket_in(root.text))
            _raise(floor, item, position, is_called=is_called and item[1] is not None)
    elif not (is_called and current and current.ticket is None and current.ballots):
        since = floor.heard_at[current] if current else -1
        if item_before := _item_before(floor, position, None, since):
            _raise(floor, item_before, position, is_called=False)
        elif not current and "+1 for" not in said.text and (proposal := _proposal_before(floor, position)) is not None:
            _raise(floor, (proposal, None), position, is_called=False)


def note_count(floor: Floor, position: int) -> None:
    """After the chair has given a count, more ballots on that item are late."""
    said = floor.view.history[position]
    counts = (sentence for sentence in opening(said.text) if reports_a_count(sentence))
    if any(token.shape is Shape.SIGNED and abs(token.number or 0) > 1 for count in counts for token in count.tokens):
        ticket = calls.ticket_in(said.text)
        counted = next((vote for vote in floor.within_reach(said) if ticket in (None, vote.ticket)), None)
        if counted and counted.origin is Origin.RAISED:
            counted.closed_by = counted.closed_by or said


def _covers(vote: Vote, ticket: str) -> bool:
    return vote.ticket == ticket or any(ticket in option.terms for option in vote.options)


def _earlier(floor: Floor, position: int, since: int) -> list[int]:
    history = floor.view.history
    positions = range(position - 1, max(position - LOOK_BACK, since, -1), -1)
    return [at for at in positions if history[position].at - history[at].at <= HOUR / 2 and not history[at].thread]


def _item_before(floor: Floor, position: int, named: str | None, since: int) -> tuple[int, str | None] | None:
    history = floor.view.history
    # A link is the surer sign of an item on the agenda.
    for at in sorted(_earlier(floor, position, since), key=lambda at: "://" not in history[at].text):
        ticket = calls.introduced_ticket(history[at])
        if ticket and named in (None, ticket) and not any(_covers(vote, ticket) for vote in floor.open):
            return at, ticket
    return None


def _proposal_before(floor: Floor, position: int) -> int | None:
    return next((at for at in _earlier(floor, position, -1)[:6] if calls.is_proposal(floor.view.history[at])), None)


def _raise(floor: Floor, item: tuple[int, str | None], position: int, *, is_called: bool) -> None:
    """`is_called` says that someone asked for votes on each item."""
    history, (opened_at, ticket) = floor.view.history, item
    vote = calls.raised_vote(history[opened_at], ticket)
    if is_called:
        vote.origin = Origin.CALLED
    if opened_at == position:
        vote.subject = set()
    floor.add(vote, opened_at)
    if position >= floor.informal_from and not history[position].thread:
        for at in range(opened_at + 1, position):
            reader = BallotReader(history[at], [floor.setting(vote, at)], floor.people)
            vote.ballots.extend(ballot for _, ballot in reader.ballots())
    floor.hear(vote, position)
