"""Read the figures of a stated tally: "4 for Redis", "Redis 4, Memcached 2", "4-2", "six of us voted", "+3".

Each clause is reduced to a skeleton with one letter for each thing in it, and the figures are read off that.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from core.claims.vote_scope import is_strange
from core.events import Person
from core.ledger.votes.calls import VOTE_NOUNS
from core.ledger.votes.vote import ABSTAIN, NO, YES, Naming, Option, Vote
from core.text.periods import time_positions
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause
from core.text.subjects import term_of
from core.text.tokens import Shape

SIDES = (
    (Phrases("""
        yes|yeses|yesses|aye|ayes|yea|yeas|yay|yays|accept|accepts|supported|+1|+1s|:+1:|approve|approves|approval|approvals|approved|approving,
        in favour|support, thumbs up, thumbs-up|thumbs-ups, plus ones, :white_check_mark:, supporters, to approve|pass
    """), YES),
    (Phrases("""
        no|noes|nos|nay|nays|-1|-1s|:-1:|reject|rejects|rejection|rejections|against|opposed|objection|objections,
        thumbs down, thumbs-down, minus ones, :x:, rejected, to reject, opposing, dissents, decline|declines|deny|oppose
    """), NO),
    (Phrases("abstention|abstentions|abstain|abstains|abstained|abstaining|+0|neutral"), ABSTAIN),
)  # fmt: skip
_LETTERS = (
    (Phrases("votes|vote|ballots|ballot|voters"), "U"),
    (Phrases("people|folks|members|agents|person|others|maintainers|officers, of us|you|them|the"), "P"),
    (Phrases("voted|voting|picked|chose|backed|cast|said|want|wanted|prefer, went for|with"), "V"),
    (Phrases("""
        drew|has|have|had|got|gets|received|receives|scored|on|at|with|is|are|'s|was|were|=|stands|sits|finished|ended
    """), "H"),
    (Phrases("for|to"), "F"),
    (Phrases("by my|our count|reckoning|math|maths|tally, looks|seems|sounds like"), "."),
    (Phrases("picked|racked up"), "H"),
    (Phrases("won|wins|leads|leading|winning|ahead|beat|beats|passes|passed|carries|carried|up"), "W"),
    (Phrases("lost|loses|losing|trails|behind|fails|failed|down|defeated"), "L"),
    (Phrases("about|around|roughly|like|~|approx|approximately|nearly|almost|or|than|over|under, at least|most"), "A"),
    (Phrases("more|another|extra|fewer|less|by|each|per|short|away|new|other|remaining|missing|left|not, up to"), "A"),
)  # fmt: skip
_LETTER_WORDS = frozenset(word for phrases, _ in _LETTERS for word in phrases.first_words)
_SIDE_WORDS = frozenset(word for phrases, _ in SIDES for word in phrases.first_words)
_BALLOTING = frozenset({"voted", "opposed", "abstained", "backed", "picked", "chose"})
_FRACTIONS = words_in("third thirds quarter quarters fifth fifths percent")
_SHORTFALL = words_in("short shy away behind ahead each apiece")
_ALLOTTING = words_in("everyone each you every")
_NOTHING = Phrases("zero, none, nil, nobody, no agent|agents|member|members, not a single, not one")


class Form(Enum):
    OPTION = auto()  # so many for one option
    TURNOUT = auto()  # so many in all
    UNSAID = auto()  # "5 votes", without saying for what
    SCORE = auto()  # "4-2"
    SIGNED = auto()  # "+3"


@dataclass(frozen=True, slots=True)
class Figure:
    form: Form
    number: int
    clause: Clause
    start: int
    end: int
    option: Option | None = None
    against: int = 0  # the other half of a score
    says_votes: bool = False  # whether its own words show that it counts ballots
    is_clean: bool = True  # whether all else in the clause belongs to the vote


@dataclass(frozen=True, slots=True)
class _Piece:
    letter: str
    start: int
    end: int
    number: int = 0
    option: Option | None = None


# N a number, S a signed one, O an option, Y a side (yes, no, abstain), U "votes", P "people", V "voted", H "has",
# F "for", W "won", L "lost", A a word that makes a number inexact, - a dash, X a word foreign to the vote.
_NUMBER_FIRST = re.compile(
    r"(?<![A-])N(?:[Q]N)?(?![A-])x?(?:[UP]{0,2}H{0,2}V?F?[OY](?!AY)U?|[UP]{0,2}H{0,2}V?F(?![OYXN]))"
)
_OPTION_FIRST = re.compile(r"[OY]U?[HWL-]{0,3}(?<!A)N(?:QN)?(?![A-])(?!FN)(?![WL])U?")
_SCORE = re.compile(r"(?<![A-])N(?:-|U?F)N(?![-A])U?|(?<=[WLO]A)NU?[-F]N")
_TURNOUT = re.compile(r"(?<![A-])N(?:QN)?(?:PU?H{0,2}V|UH{0,2}V|V|P?U)(?![FOYA])")
_TURNOUT_WORDS = Phrases("total, in all, altogether, overall, cast, turnout, voted, voters, ballots, are in, came in")


def figures_in(clause: Clause, vote: Vote, speaker: Person | None = None) -> list[Figure]:
    pieces = list(_pieces(clause, vote, speaker))
    skeleton = "".join(piece.letter for piece in pieces)

    def figure(form: Form, match: re.Match[str], option: Option | None = None) -> Figure:
        own = pieces[match.start() : match.end()]
        numbers = [piece.number for piece in own if piece.letter in "NS"]
        says_votes = any(letter in match.group() for letter in "UY") or "voted" in clause.words
        against = numbers[-1] if form is Form.SCORE else 0
        is_clean = "X" not in skeleton
        # "3 votes on the budget", "2 no shows": what follows makes it a count of something else.
        if skeleton[match.end() :].lstrip("HF").startswith("X") and clause.word(own[-1].end) not in ("and", "so"):
            says_votes = False
        last = clause.words[own[-1].end - 1]
        is_plural = match.group() == "NO" and option and last.endswith("s") and last not in option.label.lower()
        if is_plural or _counts_something_else(match, clause.words, own[0].start):
            is_clean = False
            says_votes = False
        return Figure(form, numbers[0], clause, own[0].start, own[-1].end, option, against, says_votes, is_clean)

    def option_in(match: re.Match[str]) -> Option:
        return next((piece.option for piece in pieces[match.start() : match.end()] if piece.option), YES)

    if signed := re.search("(?<!A)S(?!A)", skeleton):
        return [
            figure(Form.SIGNED, signed, next((p.option for p in pieces[: signed.start()] if p.letter == "O"), None))
        ]
    if "N" not in skeleton:
        return []
    # In a vote on moving to 10, "two votes for 10" is no score.
    if (score := _SCORE.search(skeleton)) and not (score.group() == "NUFN" and "to" not in clause.words):
        return [figure(Form.SCORE, score, _favoured(pieces, skeleton, score))]
    first_option = re.search("[OY]", skeleton)
    patterns = [_NUMBER_FIRST, _OPTION_FIRST]
    if first_option and first_option.start() < skeleton.index("N"):
        patterns.reverse()
    for pattern in patterns:
        if matches := list(pattern.finditer(skeleton)):
            return [
                figure(Form.OPTION, match, option_in(match))
                for match in matches
                if vote.is_yes_no or re.search("[OY]", match.group())
            ]
    if turnout := _TURNOUT.search(skeleton):
        return [figure(Form.TURNOUT if _TURNOUT_WORDS.occur_in(clause.words) else Form.UNSAID, turnout)]
    return []


def _counts_something_else(match: re.Match[str], words: list[str], start: int) -> bool:
    """ "The day shift voted 7-2", "quorum is 10 votes", "I've got 6 hats", "we rejected 5 posts"."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    is_own = "i" in words[:start] and {"count", "make", "see", "counted"}.isdisjoint(words)
    return (
        (match.group().endswith("N") and after.startswith("X"))
        or (match.group() == "YN" and "we" in words[:start] and words[start].endswith("ed"))
        or re.search("XH*V|^XH+$", before) is not None
        or (re.search("XH+$", before) is not None and VOTE_NOUNS.isdisjoint(words[:start]))
        or (
            match.group() == "N-N"
            and ("out" in words[:start] or words[start + 3 : start + 4] == ["on"])
            and VOTE_NOUNS.isdisjoint(words)
        )
        or (match.group() == "OHN" and words[-2:] == ["for", "me"])
        or not _SHORTFALL.isdisjoint(words[start:])
        or (words[-1] == "here" and words[start] in ("1", "one") and "U" in match.group())
        or (not _ALLOTTING.isdisjoint(words[: start + 1]) and "U" in match.group() and before.endswith("H"))
        or (is_own and "U" not in match.group() and "H" in before)
    )


def _favoured(pieces: list[_Piece], skeleton: str, score: re.Match[str]) -> Option | None:
    """The option that a score is said to favour: "4-2 for Redis", "Redis won 4-2"."""
    if after := re.match(r"[FY]?O", skeleton[score.end() :]):
        return pieces[score.end() + after.end() - 1].option
    before = re.search(r"OH?W", skeleton[: score.start()])
    return pieces[before.start()].option if before else None


def _pieces(clause: Clause, vote: Vote, speaker: Person | None) -> Iterator[_Piece]:
    namings = {naming.start: naming for naming in vote.namings(clause.tokens)}
    if speaker and (own := vote.option_for(speaker)):
        namings |= {
            at: Naming(at, at + 1, own)
            for at, word in enumerate(clause.words)
            if word == "me" and clause.word(at - 1) == "for"
        }
    when = time_positions(clause.words)
    position = 0
    while position < len(clause.words):
        if naming := namings.get(position):
            piece: _Piece | None = _Piece("O", position, naming.end, option=naming.option)
        else:
            piece = None if position in when else _piece_at(clause, position, vote)
        if piece and piece.letter != ".":
            yield piece
        position = piece.end if piece else position + 1


def _piece_at(clause: Clause, position: int, vote: Vote) -> _Piece | None:
    token, words, end = clause.tokens[position], clause.words, position + 1
    if number := _number_at(clause, position, vote):
        return number
    for phrases, side in SIDES if token.word in _SIDE_WORDS else ():
        # In a vote on requiring approvals, "2 approvals" is the rule.
        is_subject = token.word.startswith("approval") and token.word in vote.call.text.lower()
        if (length := phrases.length_at(words, position)) and (vote.is_yes_no or side is ABSTAIN) and not is_subject:
            return _Piece("Y", position, position + length, option=side)
    if (
        token.word in ("of", "in")
        and position
        and clause.tokens[position - 1].number is not None
        and clause.word(end)
        and clause.tokens[end].number
    ) or words[position : end + 1] == [
        "out",
        "of",
    ]:
        return _Piece("Q", position, end + (token.word == "out"))
    if token.word == "for" and clause.word(end) in ("and", "to") and vote.is_yes_no and "against" in words[end:]:
        return _Piece("Y", position, end, option=YES)  # "four for and two against"
    if token.word in ("-", "x"):
        return _Piece(token.word, position, end)
    if token.word in _LETTER_WORDS:
        length, letter = max((phrases.length_at(words, position), letter) for phrases, letter in _LETTERS)
        if length:
            return _Piece(letter, position, position + length)
    if (
        token.word.endswith("s")
        and position
        and clause.tokens[position - 1].number
        and not _BALLOTING.isdisjoint(words[end : end + 2])
    ):
        return _Piece("P", position, end)
    return _Piece("X", position, end) if is_strange(token, vote) or token.word in "$€£%" else None


def _number_at(clause: Clause, position: int, vote: Vote) -> _Piece | None:
    token, words, end = clause.tokens[position], clause.words, position + 1
    previous = clause.tokens[position - 1] if position else None
    if token.shape is Shape.SIGNED:
        # After a number, "+1" is the thing counted.
        is_counted = previous and (previous.number in range(21) or previous.word in ("x", "no", "voted"))
        return (
            None if is_counted and abs(token.number or 0) <= 1 else _Piece("S", position, end, int(token.number or 0))
        )
    if token.word == "0" and previous and previous.shape is Shape.NUMBER and vote.is_yes_no:
        return _Piece("Y", position, end, option=ABSTAIN)
    if (
        token.word == "no"
        and (clause.word(end) == "votes" or any(phrases.length_at(words, end) for phrases, _ in SIDES))
        and not (previous and previous.number is not None)
    ):
        return _Piece("N", position, end)
    if length := _NOTHING.length_at(words, position):
        return _Piece("N", position, position + length)
    if token.word == "single" and clause.word(position - 1) == "a":
        return _Piece("N", position, end, 1)
    if token.shape is not Shape.NUMBER or token.number is None:
        return None
    is_label = (
        clause.word(position - 1) in ("$", "€", "£", "round", "vote", "the", "this", "that", "as")
        or token.word == vote.ticket
    )
    is_subject = term_of(token.word) in vote.subject and previous is not None and term_of(previous.word) in vote.subject
    is_label = is_label or (clause.word(end) in ("+1", "-1") and token.number > 20)
    is_label = is_label or clause.word(end) in _FRACTIONS or (clause.word(0) == "we" and "on" in words[:position])
    is_count = token.number == int(token.number) and token.number < 1000 and not is_label and not is_subject
    return _Piece("N", position, end, int(token.number)) if is_count else None
