"""Go through a channel's messages in order, and gather its votes."""

from core.events import NO_TIME
from core.ledger.people import People
from core.ledger.topics import SIGNED, VOTING
from core.ledger.view import View
from core.ledger.votes import calls
from core.ledger.votes.agenda import follow_agenda, note_count
from core.ledger.votes.ballots import BallotReader
from core.ledger.votes.bookmark import Bookmark, NotingPeople
from core.ledger.votes.floor import Floor
from core.ledger.votes.marks import marked_ballots
from core.ledger.votes.procedure import take_answer, take_procedure, take_question
from core.ledger.votes.vote import Origin, Vote
from core.ledger.votes.write_ins import written_in
from core.text.mood import has_question_mark
from core.text.sentences import opening, opening_words


def read_votes(view: View, people: People, *, now: float, informal_from: int, since: float = NO_TIME) -> list[Vote]:
    """Oldest first. Talk that only looks like a vote is followed closely from the position `informal_from` on."""
    end, names = len(view.history), NotingPeople(people)
    floor = Floor(view, names, informal_from, has_agenda=informal_from >= end)
    settled = informal_from if 0 < informal_from < end else 0
    if settled:
        bookmark = view.bookmarks.get(Bookmark)
        start = bookmark.resume(floor, names, upto=settled, since=since) if bookmark else 0
        _read(floor, range(start, settled), since)
        view.bookmarks[Bookmark] = Bookmark(floor, names, upto=settled, since=since)
    floor.people = people
    _read(floor, range(settled, end), since)
    for vote in floor.votes:
        # Read again, since the options may have been given after the call.
        marked = list(marked_ballots(vote, view, now))
        vote.ballots = [ballot for ballot in vote.ballots if ballot.mark is None] + marked
    return floor.votes


def _read(floor: Floor, positions: range, since: float) -> None:
    history, informal_from = floor.view.history, floor.informal_from
    for position in positions:
        said = history[position]
        if said.at < since:
            continue
        is_voting = said.topics & VOTING or (
            said.topics & SIGNED
            and (floor.has_agenda or floor.open or "+1 for" in said.text or position >= informal_from)
        )
        if not (is_voting or floor.open or said.thread or position >= informal_from):
            continue
        floor.drop_stale(position)
        if is_voting and take_procedure(floor, position):
            continue
        if position >= informal_from:
            take_answer(floor, position)
        is_ballot = (is_voting or floor.may_be_ballot(position)) and _take_ballots(floor, position)
        if not is_ballot and position >= informal_from:
            take_question(floor, position)


def _take_ballots(floor: Floor, position: int) -> bool:
    """Say whether the message surely is a ballot."""
    said = floor.view.history[position]
    if said.topics & SIGNED and (floor.has_agenda or position >= floor.informal_from):
        follow_agenda(floor, position)
    settings = list(floor.settings(position))
    found = BallotReader(said, settings, floor.people).ballots() if settings else []
    is_placed = any(ballot.option and not (ballot.doubt and vote.is_yes_no) for vote, ballot in found)
    if not is_placed and said.topics & (VOTING | SIGNED):
        found = written_in(floor, position) or found
    for vote, ballot in found:
        if not floor.view.is_struck(said.id, said.sender.id):
            vote.ballots.append(ballot)
        if not ballot.doubt:
            floor.hear(vote, position)
    is_sure = any(not ballot.doubt for _, ballot in found)
    if not is_sure and settings:
        note_count(floor, position)
        _note_aside(floor, position, settings[0].vote)
    return is_sure


def _note_aside(floor: Floor, position: int, latest: Vote) -> None:
    """Note what a later "yes" or "+1" may answer instead of the vote."""
    said = floor.view.history[position]
    if calls.VOTE_NOUNS.isdisjoint(opening_words(said.text)):
        if any(map(has_question_mark, opening(said.text))):
            floor.asked[said.thread] = position
        if latest.origin is not Origin.RAISED and calls.is_proposal(said):
            floor.proposed[said.thread] = position
