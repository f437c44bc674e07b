"""Ballots for something that no open vote offers: a new option, or the first of a vote that nobody called."""

from dataclasses import dataclass

from core.ledger.said import Said
from core.ledger.votes.ballots import UNREAD, doubt_about
from core.ledger.votes.calls import PROCEDURE_TERMS
from core.ledger.votes.floor import Floor
from core.ledger.votes.options import MOST_OPTIONS, option_from
from core.ledger.votes.vote import YES, Ballot, Option, Origin, Vote
from core.ledger.votes.wording import CASTING, CHANGING, LINKS, PADDING, reports_a_count
from core.text.mood import is_hearsay, is_question, is_unreal, lead_in
from core.text.periods import HOUR
from core.text.sentences import Clause, Sentence, opening, opening_words
from core.text.sounds import is_like
from core.text.subjects import is_content, terms
from core.text.tokens import Shape, Token, tokenise

_LONGEST = 4


@dataclass(frozen=True, slots=True)
class _WriteIn:
    clause: Clause
    option: Option
    says_vote: bool  # "I vote for X" rather than "+1 for X"


def written_in(floor: Floor, position: int) -> list[tuple[Vote, Ballot]]:
    said = floor.view.history[position]
    written = next(filter(None, (_read(sentence, said) for sentence in opening(said.text))), None)
    if written is None:
        return []

    def ballot(option: Option | None, doubt: str | None) -> Ballot:
        return Ballot(voter=said.sender, option=option, said=said, order=said.order, doubt=doubt)

    vote = _vote_at_hand(floor, position)
    if vote and vote.is_yes_no and (vote.is_listed or vote.ballots or vote.origin is Origin.RAISED):
        if not written.says_vote:
            return []
        if written.option.terms & (vote.subject | {"proposal", "motion"}):
            return [(vote, ballot(YES, doubt_about(said, written.clause, vote)))]
        if vote.origin is not Origin.RAISED:
            return [(vote, ballot(None, UNREAD))]
        vote = None
    if vote is None:
        vote = Vote(call=said, origin=Origin.CAST, subject=set(terms(written.clause.tokens)) - PROCEDURE_TERMS)
        floor.add(vote, position)
    if len(vote.options) >= MOST_OPTIONS:
        return []
    # A name much like an option's is more likely that option, misheard or misspelt, than a new one.
    if any(is_like(term, other) for term in written.option.terms for option in vote.options for other in option.terms):
        return [(vote, ballot(None, UNREAD))]
    vote.options.append(written.option)
    # A second "+1 for ..." is as likely to be about another matter as to be a change of mind.
    is_second = (
        vote.ballot_of(said.sender) and not written.says_vote and not CHANGING.occur_in(opening_words(said.text))
    )
    aside = "it may be about something else" if vote.is_listed or is_second else None
    return [(vote, ballot(written.option, doubt_about(said, written.clause, vote) or aside))]


def _vote_at_hand(floor: Floor, position: int) -> Vote | None:
    said = floor.view.history[position]
    for setting in floor.settings(position):
        vote = setting.vote
        if setting.is_home or not (said.thread or vote.in_thread):
            is_stale = vote.origin is not Origin.CALLED and said.at - vote.latest.at > HOUR
            is_idle = vote.origin is Origin.ASKED and all(ballot.doubt for ballot in vote.ballots)
            return None if vote.closed_by or is_stale or is_idle else vote
    return None


def _read(sentence: Sentence, said: Said) -> _WriteIn | None:
    """What "I vote for X", "my vote: X" or "+1 for X" chooses."""
    words = sentence.words
    casting = CASTING.find(words)
    frame = casting or next(((at, at + 2) for at in range(len(words)) if words[at : at + 2] == ["+1", "for"]), None)
    if frame is None or reports_a_count(sentence) or sentence.tokens[frame[0]].quoted:
        return None
    clause = next(clause for clause in reversed(sentence.clauses) if clause.offset <= frame[0])
    position = frame[0] - clause.offset
    if is_question(clause) or is_hearsay(clause, position) or is_unreal(clause, position, future=True):
        return None
    if not casting and not PADDING.issuperset(clause.words[lead_in(clause) : position]):
        return None
    tokens, source = _chosen(sentence, frame[1]), sentence.source
    if tokens and tokens[0].word == "myself":
        tokens, source = tokenise(said.sender.name), said.sender.name
    option = option_from(tokens, source)
    return _WriteIn(clause, option, bool(casting)) if option else None


def _chosen(sentence: Sentence, start: int) -> list[Token]:
    words, tokens = sentence.words, sentence.tokens
    if words[start : start + 1] == ["from"] and "to" in words[start:]:
        start = words.index("to", start)
    while start < len(words) and words[start] in LINKS - {"on", "in", "it"} and not _is_letter(tokens[start]):
        start += 1
    chosen: list[Token] = []
    for token in tokens[start : start + _LONGEST]:
        is_word = is_content(token) and token.shape is not Shape.SIGNED
        if not (is_word or _is_letter(token) or (not chosen and token.word in ("myself", "will"))):
            break
        chosen.append(token)
    return chosen


def _is_letter(token: Token) -> bool:
    return token.capital and len(token.word) == 1 and token.word != "i"
