"""Go through a channel's messages in order, and gather its votes."""

from dataclasses import replace

from core.language.mood import has_question_mark
from core.language.periods import DAY, HOUR
from core.language.sentences import opening, opening_words
from core.language.subjects import terms, terms_of
from core.language.tokens import Shape, tokenise
from core.language.words import trigger_words
from core.ledger.people import People
from core.ledger.said import Said
from core.ledger.topics import VOTING, has_signed_ballot
from core.ledger.view import View
from core.ledger.votes import calls
from core.ledger.votes.ballots import BallotReader, Setting, doubt_about
from core.ledger.votes.choices import write_in
from core.ledger.votes.marks import ballots_on_call, is_voted_on_by_reactions, marked_ballots
from core.ledger.votes.options import MOST_OPTIONS, option_from
from core.ledger.votes.stances import stances_in
from core.ledger.votes.vote import YES, Ballot, Origin, Vote
from core.ledger.votes.wording import CASTING, CHANGING, reports_a_count

# How long a vote stays open after its last ballot, in seconds and in messages of the channel.
_LIFE = {
    Origin.CALLED: (7 * DAY, 300),
    Origin.CAST: (DAY, 100),
    Origin.ASKED: (4 * HOUR, 20),
    Origin.RAISED: (HOUR / 2, 25),
}
# Within this many messages of a vote's last ballot, any message may be one.
_NEAR = 15
_MOST_OPEN = 8
_CURT_ANSWERS = frozenset({"yes", "no", "yep", "nope", "aye", "nay", "approve", "reject"})


def read_votes(view: View, people: People, *, now: float, informal_from: int) -> list[Vote]:
    """Oldest first. Talk that only looks like a vote is followed closely from the position `informal_from` on."""
    reader = _VoteReader(view, people, informal_from)
    for position, said in enumerate(view.history):
        if said.topics & VOTING or reader.open or position >= informal_from:
            reader.take(position, said)
    for vote in reader.votes:
        # Read again, since the options may have been given after the call.
        marked = list(marked_ballots(vote, view, now))
        vote.ballots = [ballot for ballot in vote.ballots if ballot.mark is None] + marked
    return reader.votes


class _VoteReader:
    def __init__(self, view: View, people: People, informal_from: int) -> None:
        self.votes: list[Vote] = []
        self.open: list[Vote] = []  # the latest first
        self._view = view
        self._people = people
        self._informal_from = informal_from
        self._heard_at: dict[Vote, int] = {}  # the position of each vote's last sure sign of life
        self._watched: dict[Vote, frozenset[str]] = {}
        self._by_thread: dict[str, list[Vote]] = {}
        self._asked: dict[str | None, tuple[int, Said]] = {}  # by thread
        self._proposed: dict[str | None, tuple[int, Said]] = {}

    def take(self, position: int, said: Said) -> None:
        self.open = [vote for vote in self.open if self._is_alive(vote, position, said)]
        if said.topics & VOTING and self._take_procedure(position, said):
            return
        if (said.topics & VOTING or self._may_be_ballot(position, said)) and self._take_ballots(position, said):
            return
        if position >= self._informal_from and not any(
            vote.origin is Origin.CALLED for vote in self.open[:1] if self._is_near(vote, position)
        ):
            if " or " in said.text and "?" in said.text and (vote := calls.asked_vote(said)):
                self._open(vote, position)
            elif self._view.is_annotated(said.id) and is_voted_on_by_reactions(said, self._view):
                self._open(replace(calls.raised_vote(said), origin=Origin.ASKED), position)

    def _is_alive(self, vote: Vote, position: int, said: Said) -> bool:
        seconds, messages = _LIFE[vote.origin]
        return said.at - vote.latest.at <= seconds and position - self._heard_at[vote] <= messages

    def _is_near(self, vote: Vote, position: int) -> bool:
        return position - self._heard_at[vote] <= _NEAR

    def _may_be_ballot(self, position: int, said: Said) -> bool:
        if said.thread in self._by_thread:
            return True
        watched = [vote for vote in self.open if vote.origin is not Origin.RAISED or position >= self._informal_from]
        if not watched or any(self._is_near(vote, position) for vote in watched):
            return bool(watched)
        words = trigger_words(said.text[:500])
        return not _CURT_ANSWERS.isdisjoint(words[:1]) or any(
            not self._watched[vote].isdisjoint(words) for vote in watched
        )

    def _open(self, vote: Vote, position: int) -> None:
        self.votes.append(vote)
        vote.ballots.extend(ballots_on_call(vote, self._view, vote.call.at))
        self.open = [vote, *self.open][:_MOST_OPEN]
        self._by_thread.setdefault(vote.call.root, []).insert(0, vote)
        self._hear(vote, position, None)

    def _hear(self, vote: Vote, position: int, said: Said | None) -> None:
        self._heard_at[vote] = position
        self._watched[vote] = frozenset(
            word for option in vote.options for word in trigger_words(option.label) if len(word) > 2
        )
        vote.last_heard = said or vote.last_heard

    def _within_reach(self, said: Said) -> list[Vote]:
        own = self._by_thread.get(said.thread or "", [])[:_MOST_OPEN]
        return [*own, *(vote for vote in self.open if vote not in own)]

    def _take_procedure(self, position: int, said: Said) -> bool:
        """Take a message that calls a vote, reminds people of one or closes it; say whether that is all that it does."""
        reach = self._within_reach(said)
        if reach and calls.closes(said):
            about = terms_of(said.text)
            closed = max(reach, key=lambda vote: len(vote.subject & about))
            closed.closed_by = closed.closed_by or said
            self._hear(closed, position, said)
        called = calls.called_votes(said)
        if len(called) == 1 and not called[0].is_listed and self._names_open_option(said, reach):
            return False
        for vote in called:
            if (continued := self._continued_by(vote, reach)) is None:
                self._borrow_question(vote, position)
                self._open(vote, position)
            else:
                continued.options = continued.options or vote.options
                continued.is_listed |= vote.is_listed
                continued.subject |= set() if continued.ballots else vote.subject
                continued.origin = Origin.CALLED
                self._hear(continued, position, said)
        return bool(called) and not CASTING.occur_in(opening_words(said.text))

    @staticmethod
    def _names_open_option(said: Said, reach: list[Vote]) -> bool:
        """ "Vote: Redis" is a ballot where Redis is on offer, and so is "Vote: yes"."""
        tokens = [token for sentence in opening(said.text) for token in sentence.tokens]
        is_answer = not _CURT_ANSWERS.isdisjoint(token.word for token in tokens[1:3]) or any(
            t.word in ("+1", "-1") for t in tokens[1:3]
        )
        return bool(reach) and (
            is_answer or any(len(vote.namings(tokens[:5])) == 1 for vote in reach if not vote.closed_by)
        )

    @staticmethod
    def _continued_by(call: Vote, reach: list[Vote]) -> Vote | None:
        """The open vote of which a call is only the rest, or a reminder."""
        for vote in reach:
            if (
                vote.origin is Origin.ASKED
                and not call.options
                and not any(not ballot.doubt for ballot in vote.ballots)
            ):
                continue
            own = frozenset().union(*(option.terms for option in vote.options))
            has_same_options = all(option.terms & own for option in call.options)
            is_fresh = vote is reach[0] and not vote.ballots and call.call.at - vote.latest.at < HOUR / 4
            if call.is_rerun or vote.closed_by or vote.call is call.call:
                continue
            if (
                is_fresh
                and not vote.is_listed
                and call.call.sender.id == vote.call.sender.id
                and not (call.subject and vote.subject and not call.options)
            ):
                return vote
            adds_nothing = call.subject <= vote.subject | own
            if has_same_options and (
                adds_nothing
                or (calls.is_reminder(call.call) and (call.subject & (vote.subject | own) or not call.is_listed))
            ):
                return vote
        return None

    def _borrow_question(self, vote: Vote, position: int) -> None:
        """ "Please vote" on its own is about what was just said."""
        previous = self._view.history[position - 1] if position else None
        if previous and not vote.subject and not vote.is_listed and vote.call.at - previous.at < HOUR / 4:
            vote.subject = set(terms_of(previous.text))
            if asked := calls.asked_vote(previous):
                vote.options, vote.is_listed = asked.options, True

    def _take_ballots(self, position: int, said: Said) -> bool:
        if has_signed_ballot(said.text):
            self._follow_agenda(position, said)
        settings = [self._setting(vote, position, said) for vote in self._within_reach(said)]
        found = BallotReader(said, settings, self._people).ballots() if settings else []
        if not any(ballot.option and (not ballot.doubt or not vote.is_yes_no) for vote, ballot in found):
            found = self._written_in(position, said, settings) or found
        for vote, ballot in found:
            if not self._view.is_struck(said.id, said.sender.id):
                vote.ballots.append(ballot)
            if not ballot.doubt:
                self._hear(vote, position, said)
        is_sure = any(not ballot.doubt for _, ballot in found)
        if not is_sure:
            self._note_talk(position, said, settings)
        return is_sure

    def _setting(self, vote: Vote, position: int, said: Said) -> Setting:
        if said.thread:
            is_home = vote.call.root == said.thread
        else:
            is_home = not vote.in_thread and self._is_near(vote, position)

        def since_call(notes: dict[str | None, tuple[int, Said]]) -> Said | None:
            noted_at, noted = notes.get(said.thread, (-9, said))
            is_live = position - noted_at <= 4 and noted.order > vote.latest.order
            return noted if is_live and noted.sender.id != said.sender.id else None

        return Setting(vote, is_home, since_call(self._asked), since_call(self._proposed))

    def _note_talk(self, position: int, said: Said, settings: list[Setting]) -> None:
        """Note what a later "yes" or "+1" may answer instead, and a chair's count, after which ballots are late."""
        sentences = opening(said.text)
        is_about_vote = not calls.VOTE_NOUNS.isdisjoint(opening_words(said.text))
        if any(map(has_question_mark, sentences)) and not is_about_vote:
            self._asked[said.thread] = (position, said)
        if (
            calls.is_proposal(said)
            and not is_about_vote
            and not any(s.vote.origin is Origin.RAISED for s in settings[:1])
        ):
            self._proposed[said.thread] = (position, said)
        if any(
            reports_a_count(s) and any(t.shape is Shape.SIGNED and abs(t.number or 0) > 1 for t in s.tokens)
            for s in sentences
        ):
            ticket = calls.ticket_in(said.text)
            counted = next((s.vote for s in settings if ticket in (None, s.vote.ticket)), None)
            if counted and counted.origin is Origin.RAISED:
                counted.closed_by = counted.closed_by or said

    def _follow_agenda(self, position: int, said: Said) -> None:
        """A "+1" makes a vote of the ticket or the proposal that was last put before the room."""
        reach = self._within_reach(said)
        current = reach[0] if reach else None
        if (
            current
            and current.origin is Origin.CALLED
            and not current.closed_by
            and (said.thread or self._is_near(current, position))
        ):
            return
        if not any(s.is_signed for sentence in opening(said.text) for s in stances_in(sentence, is_first=True)):
            return
        named = calls.ticket_in(said.text)
        if named and any(vote.ticket == named or any(named in o.terms for o in vote.options) for vote in reach):
            return
        history = self._view.history
        floor = max(position - 25, self._heard_at[current] if current and not named else -1, -1)
        earlier = [
            at
            for at in range(position - 1, floor, -1)
            if said.at - history[at].at <= HOUR / 2 and history[at].root in (history[at].id, said.thread)
        ]
        # A link is the surer sign of an item on the agenda.
        for at in sorted(earlier, key=lambda at: "://" not in history[at].text):
            ticket = calls.introduced_ticket(history[at])
            if ticket and named in (None, ticket) and all(vote.ticket != ticket for vote in reach):
                self._raise(at, position, ticket)
                return
        if named:
            self._open(calls.raised_vote(said, named), position)
        elif not current and "+1 for" not in said.text:
            proposal = next((at for at in earlier[:6] if calls.is_proposal(history[at])), None)
            if proposal is not None:
                self._raise(proposal, position, None)

    def _raise(self, opened_at: int, position: int, ticket: str | None) -> None:
        history = self._view.history
        vote = calls.raised_vote(history[opened_at], ticket)
        self._open(vote, opened_at)
        if position >= self._informal_from:
            for at in range(opened_at + 1, position):
                reader = BallotReader(history[at], [self._setting(vote, at, history[at])], self._people)
                vote.ballots.extend(ballot for _, ballot in reader.ballots())
        self._hear(vote, position, None)

    def _written_in(self, position: int, said: Said, settings: list[Setting]) -> list[tuple[Vote, Ballot]]:
        """A ballot for something that no open vote offers: a new option, or the first ballot of a vote nobody called."""
        written = next(filter(None, (write_in(s) for s in opening(said.text) if not reports_a_count(s))), None)
        if written is None:
            return []
        clause, tokens, says_vote = written
        source = clause.sentence.source
        if tokens[0].word == "myself":
            tokens, source = tokenise(said.sender.name), said.sender.name
        option = option_from(tokens, source)
        setting = next((s for s in settings if s.is_home or (not said.thread and not s.vote.in_thread)), None)
        vote = setting.vote if setting and not setting.vote.closed_by else None
        if vote and vote.is_yes_no and (vote.is_listed or vote.ballots or vote.origin is Origin.RAISED):
            if not says_vote:
                return []
            is_assent = vote.subject & set(terms(tokens)) or tokens[0].word in ("proposal", "motion")
            if is_assent or vote.origin is not Origin.RAISED:
                doubt = doubt_about(said, clause, vote) if is_assent else "we could not read it"
                return [
                    (
                        vote,
                        Ballot(
                            voter=said.sender,
                            option=YES if is_assent else None,
                            said=said,
                            order=said.order,
                            doubt=doubt,
                        ),
                    )
                ]
            vote = None
        if (
            vote
            and vote.origin is not Origin.CALLED
            and (said.at - vote.latest.at > HOUR or vote.origin is Origin.ASKED)
        ):
            vote = None
        if option is None or (vote and len(vote.options) >= MOST_OPTIONS):
            return []
        if vote is None:
            vote = Vote(call=said, origin=Origin.CAST, subject=set(terms(clause.tokens)) - calls.PROCEDURE_TERMS)
            self._open(vote, position)
        vote.options.append(option)
        doubt = doubt_about(said, clause, vote)
        is_second = vote.ballot_of(said.sender) and not says_vote and not CHANGING.occur_in(opening_words(said.text))
        if vote.is_listed or is_second:
            doubt = doubt or "it may be about something else"
        return [(vote, Ballot(voter=said.sender, option=option, said=said, order=said.order, doubt=doubt))]
