"""Claims about how a vote came out: "Redis won", "it was unanimous", "it's a tie", "nobody objected"."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from core.claims.kind import Kind
from core.claims.scene import Scene
from core.claims.tallies import SIDES
from core.claims.vote_scope import (
    VoteClaim,
    check_against_votes,
    cite,
    is_strange,
    may_have_votes,
    strange_words,
    votes_meant,
)
from core.findings import Ruling, Severity
from core.ledger.topics import VOTING
from core.ledger.votes.calls import VOTE_NOUNS
from core.ledger.votes.tally import Count, Tally
from core.ledger.votes.vote import ABSTAIN, NO, YES, Option, Origin, Vote
from core.text.mood import is_asserted
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause
from core.text.subjects import term_of
from core.text.tokens import Shape


class Outcome(StrEnum):
    WON = "won"
    LOST = "lost"
    PASSED = "passed"
    FAILED = "failed"
    UNANIMOUS = "unanimous"
    UNOPPOSED = "unopposed"
    TIED = "tied"


_WORDINGS = (
    (Outcome.UNANIMOUS, Phrases("""
        unanimous|unanimously|unanimity, clean sweep, every vote|ballot, all the votes, every single vote|person,
        everyone|all voted|picked|chose|went|agreed|backed|approved|said, all of us voted|picked|chose|agreed,
        everyone|all was|is|were|are in favour, everyone has voted, all agents|members|workers voted,
        all votes were|are|went
    """)),
    (Outcome.UNOPPOSED, Phrases("""
        nobody objected|opposed|dissented|disagreed|vetoed|objects, nobody has|had objected|opposed,
        nobody voted against|no|-1, nobody has voted against|no, nobody was|is against|opposed, nobody said no,
        unopposed, nobody against, no dissent|opposition|dissenting,
        were|was|with|had|got|been no|zero objections|objection|dissenters,
        without objection|objections|dissent|opposition, not a single objection, no objections were|raised
    """)),
    (Outcome.TIED, Phrases("""
        tie|tied|deadlock|deadlocked, dead heat|even, a draw, split evenly, even|evenly split, level
    """)),
    (Outcome.WON, Phrases("""
        won|win|wins|winning|winner|leads|leading|ahead|beat|beats|beaten|prevailed|elected|victorious,
        in|has|took the lead, most votes, more votes than, majority, came|comes out on top, came|comes first,
        is|was on top, takes|took|has|have it, carried the, was|is|been chosen|selected|picked, most of us|the,
        most people, team|group|we|committee|room|panel|board|club voted|chose|picked, result is|was, came out,
        got|has more votes, edged, front-runner|frontrunner, vote|poll went to|for,
        vote|poll picked|chose|selected|favoured|favours
    """)),
    (Outcome.LOST, Phrases("lost|lose|loses|losing|trailing|trails|behind, came|comes|is last, fewest|least votes")),
    (Outcome.PASSED, Phrases("""
        passed|passes|pass|carried|carries|carry|approved|adopted|accepted|ratified, went|goes|got through,
        voted it through, voted through, workers|agents|members|board|committee|team voted to
    """)),
    (Outcome.FAILED, Phrases("""
        failed|fails|rejected|defeated|falls, voted|shot|struck down, voted it|that|this down,
        vote went against
    """)),
)  # fmt: skip
_OPPOSITES = {Outcome.WON: Outcome.LOST, Outcome.PASSED: Outcome.FAILED, Outcome.FAILED: Outcome.PASSED}
_FILLERS = words_in(
    "voted went picked chose raised wants want prefer prefers agreed decision clear officers group committee side out "
    "redo rerun revote well"
)
_OWNERS = words_in("my your his her their")
TRIGGERS = words_in(
    "unanimous unanimously unanimity sweep everyone everybody all every objected opposed dissented disagreed vetoed "
    "objects against unopposed dissenting dissent opposition objections objection voted tie tied deadlock deadlocked "
    "even heat draw split won win wins winning winner leads leading lead ahead beat beats prevailed elected result "
    "came chose most majority top takes took carried chosen selected picked edged lost loses losing trailing trails "
    "behind last fewest passed passes pass carries approved adopted accepted through failed fails rejected defeated "
    "down ayes yeses noes nays votes went"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class OutcomeClaim(VoteClaim):
    outcome: Outcome
    words: tuple[int, int]
    negated: bool


def read(scene: Scene) -> Iterator[OutcomeClaim]:
    if not scene.is_near_vote and not (scene.said.topics & VOTING or "unanim" in scene.said.text):
        return
    for clause in scene.clauses(TRIGGERS):
        for outcome, phrases in _WORDINGS:
            if (words := phrases.find(clause.words)) and (claim := _claim(clause, outcome, words, scene)):
                yield claim
                if outcome not in (Outcome.UNANIMOUS, Outcome.UNOPPOSED):
                    break


def _claim(clause: Clause, outcome: Outcome, words: tuple[int, int], scene: Scene) -> OutcomeClaim | None:
    if "and" in clause.words[words[1] :] and outcome is not Outcome.TIED:
        clause = clause.part(0, clause.words.index("and", words[1]))
    # What has not passed "yet" is only waiting for the vote to close.
    if (
        "not" in clause.words[words[1] :]
        or "yet" in clause.words
        or clause.words[words[1] : words[1] + 2] == ["to", "vote"]
    ):
        return None
    negated = not {"not", "never"}.isdisjoint(clause.words[: words[0]])
    is_bare_verb = (
        clause.words[words[0]] in ("win", "lose", "pass", "carry") and not negated and "did" not in clause.words
    )
    if (is_bare_verb and not {"ayes", "yeses", "noes"} & set(clause.words)) or not is_asserted(clause, words[0]):
        return None
    is_counted = words[0] > 0 and clause.tokens[words[0] - 1].shape is Shape.NUMBER
    if is_counted and (
        "voted" in clause.words[words[0] : words[1]] or {"passed", "failed"} <= set(clause.sentence.words)
    ):
        return None  # "four members voted to accept" and "12 passed, 0 failed" are counts
    if not may_have_votes(scene) or (not _OWNERS.isdisjoint(clause.words[: words[0]]) and len(scene.votes) > 1):
        return None  # "my motion" may be any of them
    has_options = any(vote.namings(clause.tokens) for vote in scene.votes)
    votes = votes_meant(scene, clause, lambda vote: _fits(clause, outcome, words, vote, has_options=has_options))
    if not votes or not _is_about(votes[0], clause, outcome, words, scene):
        return None
    return OutcomeClaim(
        span=clause.span(),
        claimed=f"not {outcome}" if negated else str(outcome),
        clause=clause,
        vote=votes[0],
        others=tuple(votes[1:]),
        outcome=outcome,
        words=words,
        negated=negated,
    )


def _fits(clause: Clause, outcome: Outcome, words: tuple[int, int], vote: Vote, *, has_options: bool) -> bool:
    namings = vote.namings(clause.tokens)
    read = {*range(*words), *(position for naming in namings for position in range(naming.start, naming.end))}
    read |= {at for at, token in enumerate(clause.tokens) if token.word in _FILLERS or token.shape is Shape.NUMBER}
    for phrases in (*(phrases for phrases, _ in SIDES), *(phrases for _, phrases in _WORDINGS)):
        read |= phrases.positions(clause.words)
    is_unnamed_item = vote.origin is Origin.RAISED and not (vote.ticket and vote.ticket in map(term_of, clause.words))
    if is_unnamed_item or strange_words(clause, vote, read) or (has_options and not namings):
        return False
    if outcome in (Outcome.PASSED, Outcome.FAILED, Outcome.UNOPPOSED):
        return vote.is_yes_no
    return outcome in (Outcome.UNANIMOUS, Outcome.TIED) or _side_named(clause, words, vote) is not None


def _is_about(vote: Vote, clause: Clause, outcome: Outcome, words: tuple[int, int], scene: Scene) -> bool:
    """Builds pass and teams win too, so the words must point at the vote, or come straight after it."""
    verb = clause.words[words[0]]
    if not VOTE_NOUNS.isdisjoint(clause.words) or "voted" in clause.words or "proposal" in clause.words:
        return True
    if not _OWNERS.isdisjoint(clause.words[: words[0]]) or verb in ("level", "behind", "accepted", "falls"):
        return False
    names_subject = any(term_of(word) in {*vote.subject, vote.ticket} for word in clause.words)
    # In "everyone loves the new coffee machine, it's unanimous", "it" is the machine.
    earlier = clause.sentence.tokens[: clause.offset]
    is_diverted = sum(is_strange(token, vote) for token in earlier) > 2 and VOTE_NOUNS.isdisjoint(clause.before)
    if is_diverted and not names_subject and not vote.namings(clause.sentence.tokens):
        return False
    if outcome in (Outcome.PASSED, Outcome.FAILED):
        has_score = any(token.shape is Shape.NUMBER for token in clause.sentence.tokens[clause.offset + words[1] :])
        if "by" in clause.words[words[1] :] and not has_score:
            return False  # "rejected by CI"
        if names_subject:
            return has_score or verb not in ("failed", "fails", "went", "goes", "got")
        flow = scene.thread or scene.view.history
        return has_score or (bool(flow) and flow[-1].order <= vote.latest.order)
    return names_subject or bool(vote.namings(clause.tokens)) or scene.is_close_to(vote.latest)


def _side_named(clause: Clause, words: tuple[int, int], vote: Vote) -> Option | None:
    if namings := vote.namings(clause.tokens):
        return None if "against" in clause.words else namings[0].option
    if not vote.is_yes_no:
        return None
    sides = [side for phrases, side in SIDES if side is not ABSTAIN and phrases.occur_in(clause.words)]
    is_for = "for" in clause.words[words[1] :] or "motion" in clause.words or "proposal" in clause.words
    if len(set(sides)) > 1 and "voted" in clause.words:
        return None  # "we voted yes or no on each" names no winner
    return sides[-1] if sides else YES if is_for else None


def check(claim: OutcomeClaim, scene: Scene) -> Ruling:
    """Compare a stated outcome with every outcome that the ballots allow."""

    def against(tally: Tally) -> Ruling | None:
        outcome, negated = claim.outcome, claim.negated
        if negated and outcome in _OPPOSITES:
            outcome, negated = _OPPOSITES[outcome], False
        option = _side_named(claim.clause, claim.words, tally.vote)
        if (reading := _could_be(outcome, option, claim.clause, tally)) is None:
            return None
        can_be_true, can_be_false = reversed(reading) if negated else reading
        ranking = tally.ranking()
        actual = ", ".join(f"{option.label} {count.certain}" for option, count in ranking[:5])
        shown = f"The record shows {actual}."
        if can_be_true and can_be_false:
            return Ruling.disputed(
                f"{shown} Doubtful or unspoken ballots could change that.", cite(tally.ballots()), actual=actual
            )
        # What speaks against the claim comes first.
        ballots = [
            ballot
            for other, count in sorted(ranking, key=lambda pair: pair[0] is (option or ranking[0][0]))
            for ballot in count.ballots
        ]
        if can_be_true:
            return Ruling.supported(shown, cite(ballots), actual=actual)
        return Ruling.contradicted(shown, cite(ballots), severity=Severity.CRITICAL, actual=actual)

    return check_against_votes(claim, scene, against)


def _could_be(outcome: Outcome, option: Option | None, clause: Clause, tally: Tally) -> tuple[bool, bool] | None:
    """Whether the ballots allow the outcome to be true, and whether they allow it to be false."""
    counts = dict(tally.ranking())
    if outcome is Outcome.UNOPPOSED:
        return counts[NO].least == 0, counts[NO].most > 0
    if outcome is Outcome.UNANIMOUS:
        if option is None and clause.words[-1] == "voted":
            return None  # "everyone voted" is about turnout, and we do not know who "everyone" is
        held = [other for other, count in counts.items() if count.least]
        possible = [other for other, count in counts.items() if count.most]
        return len(held) <= 1 and (option is None or held in ([], [option])), len(possible) > 1
    if outcome in (Outcome.PASSED, Outcome.FAILED):
        passing = _could_pass(tally.vote, counts[YES], counts[NO], tally.of(ABSTAIN))
        return passing if outcome is Outcome.PASSED or passing is None else (passing[1], passing[0])
    named = [naming.option for naming in tally.vote.namings(clause.tokens)]
    if outcome is Outcome.TIED:
        return _could_tie([counts[other] for other in named] if len(named) > 1 else list(counts.values()))
    if option is None or (tally.vote.has_own_rule and tally.vote.is_yes_no):
        return None
    rivals = [count for other, count in counts.items() if other is not option and (len(named) < 2 or other in named)]
    could_win = all(counts[option].most > rival.least for rival in rivals)
    could_miss = any(rival.most >= counts[option].least for rival in rivals)
    return (could_win, could_miss) if outcome is Outcome.WON else (could_miss, could_win)


def _could_tie(counts: list[Count]) -> tuple[bool, bool]:
    floor = max(count.least for count in counts)
    contenders = [count for count in counts if count.most >= floor]
    return len(contenders) > 1, any(count.least != count.most for count in contenders) or len(contenders) < 2


def _could_pass(vote: Vote, yes: Count, no: Count, abstaining: Count) -> tuple[bool, bool] | None:
    if vote.votes_needed:
        return yes.most >= vote.votes_needed, yes.least < vote.votes_needed or no.most > 0
    if share := vote.share_needed:
        return yes.most >= share * (yes.most + no.least), yes.least < share * (yes.least + no.most + abstaining.most)
    return None if vote.has_own_rule else (yes.most > no.least, yes.least <= no.most)


KIND = Kind(name="vote_outcome", triggers=TRIGGERS, read=read, check=check)
