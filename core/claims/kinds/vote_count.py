"""Claims about how many voted: "5 votes for Redis", "six of us voted", "4-2", "PR-12: +3"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.claims.counting import CHECKS
from core.claims.kind import Kind
from core.claims.scene import Scene
from core.claims.tallies import Figure, Form, figures_in
from core.claims.vote_scope import VoteClaim, check_against_votes, is_about_what_would_stop, may_have_votes, votes_meant
from core.findings import Ruling
from core.ledger.topics import SIGNED, VOTING
from core.ledger.votes.calls import ticket_in
from core.ledger.votes.tally import Tally
from core.ledger.votes.vote import NO, YES, Origin, Vote
from core.ledger.votes.wording import CASTING
from core.text.mood import is_asserted, lead_in
from core.text.numbers import NUMBER_WORDS
from core.text.periods import HOUR
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, Sentence
from core.text.subjects import is_content
from core.text.tokens import Shape
from core.text.words import DIGIT

TRIGGERS = frozenset({DIGIT, *NUMBER_WORDS, "votes", "voted", "vote"})
_SIGNED_FIGURE = re.compile(r"(?<!\w)[+-]\d{1,2}\b")
_LABELLED = re.compile(r"(?:[A-Za-z]+[- ]|#)\d+:\s+[+-](\d{1,2})\b")
_BALLOT_WORDS = words_in("vote votes voted ballots voters tally abstention abstentions abstained favour +1s -1s")
_NET_WORDS = words_in("total summary tally result net")
_TALLY_WORDS = Phrases("""
    tally, count, result|results, score, total, summary, final, vote|votes|voted|poll|runoff|revote|motion, standings,
    passes|passed|carries|carried|fails|failed|approved|rejected|won|wins|leads|lost, so far, in the end, tie|tied
""")


@dataclass(frozen=True, slots=True, kw_only=True)
class CountClaim(VoteClaim):
    figure: Figure


def read(scene: Scene) -> Iterator[CountClaim]:
    # Numbers are everywhere, so without a word about voting they are read only close to a vote.
    text = scene.said.text
    is_signed = scene.said.topics & SIGNED or (("+" in text or " -" in text) and _SIGNED_FIGURE.search(text))
    if not (scene.said.topics & VOTING or is_signed or scene.is_near_vote):
        return
    for sentence in scene.sentences(TRIGGERS):
        if not CASTING.occur_in(sentence.words):
            yield from _claims(sentence, scene)


def _claims(sentence: Sentence, scene: Scene) -> list[CountClaim]:
    clauses = [clause for clause in _joined(sentence) if _may_count(clause)]
    claims = [claim for clause in clauses for claim in _claims_in(clause, scene)]
    kept = [claim for claim in claims if _is_a_tally(claim, claims, scene)]
    is_signed = any(claim.figure.form is Form.SIGNED for claim in kept)
    # Beside a figure that can be no tally, the others are none either: "Postgres 16, Redis 7".
    if len(kept) < sum(claim.vote is not None for claim in claims) and _BALLOT_WORDS.isdisjoint(sentence.words):
        kept = [claim for claim in kept if claim.figure.form is not Form.OPTION or claim.figure.says_votes]
    return [claim for claim in kept if _is_stated(claim.figure, asking=is_signed)]


def _is_stated(figure: Figure, *, asking: bool) -> bool:
    """Not "Redis will get 6 votes", nor "Redis does not have 6"."""
    clause = figure.clause
    number = next((at for at in range(figure.start, figure.end) if clause.tokens[at].number is not None), figure.start)
    is_denied = figure.number and not {"not", "never"}.isdisjoint(clause.words[max(0, number - 3) : number])
    return not is_denied and is_asserted(clause, number, asking=asking)


def _joined(sentence: Sentence) -> Iterator[Clause]:
    """The clauses, with "Redis: 4" and "Redis (4 votes)" each kept as one."""
    clauses = sentence.clauses
    position = 0
    while position < len(clauses):
        clause, following = clauses[position], clauses[position + 1] if position + 1 < len(clauses) else None
        is_label = following and clause.after[0] in (":", "-", "(", "--", "->") and len(clause.words) <= 4
        if following and is_label and following.tokens[0].number is not None and len(following.words) <= 2:
            clause, position = sentence.part(clause.offset, following.offset + len(following.words)), position + 1
        yield clause
        position += 1


def _may_count(clause: Clause) -> bool:
    return any(
        (token.number is not None and token.number < 1000) or token.word in ("nobody", "none", "no", "single")
        for token in clause.tokens
    )


def _claims_in(clause: Clause, scene: Scene) -> list[CountClaim]:
    def names_an_option(vote: Vote) -> bool:
        return bool(vote.namings(clause.tokens))

    if not _may_be_a_tally(clause, scene):
        return []
    has_options = may_have_votes(scene) and any(map(names_an_option, scene.votes))
    votes = (
        votes_meant(scene, clause, names_an_option if has_options else lambda _: True) if may_have_votes(scene) else []
    )
    readings = [(vote, figures) for vote in votes[:6] if (figures := figures_in(clause, vote, scene.speaker))]
    if not readings or (
        readings[0][0] is not votes[0] and not has_options and readings[0][1][0].form is not Form.OPTION
    ):
        is_about_ballots = not _BALLOT_WORDS.isdisjoint(clause.words)
        figures = figures_in(clause, _no_vote(scene)) or _for_unknown_option(clause) if is_about_ballots else []
        return [_claim(figure, None, ()) for figure in figures]
    others = tuple(vote for vote, _ in readings[1:])
    return [_claim(figure, readings[0][0], others) for figure in readings[0][1]]


def _may_be_a_tally(clause: Clause, scene: Scene) -> bool:
    """A cheap test, before any vote is read."""
    figures = figures_in(clause, _no_vote(scene))
    if any(figure.form is Form.SIGNED for figure in figures):
        is_net = not _NET_WORDS.isdisjoint(clause.sentence.words)
        return abs(figures[0].number) > 1 or is_net or _keeps_the_count(scene)
    if not _BALLOT_WORDS.isdisjoint(clause.words) or (figures and {"+1", "-1"} & set(clause.words)):
        return bool(figures or _for_unknown_option(clause)) or scene.may_name_an_option(clause)
    is_near = scene.is_near_vote or not _BALLOT_WORDS.isdisjoint(clause.sentence.words)
    return is_near and (bool(figures) or scene.may_name_an_option(clause))


def _keeps_the_count(scene: Scene) -> bool:
    """From whoever has been writing "PR-11: +4", "PR-12: +1" is a count too."""
    own = (said for said in scene.view.recent(40, HOUR) if said.sender.id == scene.speaker.id)
    return _LABELLED.match(scene.said.text) is not None and any(
        (earlier := _LABELLED.match(said.text)) and int(earlier.group(1)) > 1 for said in own
    )


def _no_vote(scene: Scene) -> Vote:
    return Vote(call=scene.said, origin=Origin.CALLED, subject=set())


def _for_unknown_option(clause: Clause) -> list[Figure]:
    return [
        Figure(Form.UNSAID, int(token.number), clause, position, len(clause.words), says_votes=True)
        for position, token in enumerate(clause.tokens)
        if token.shape is Shape.NUMBER and token.number is not None and clause.word(position + 1) in ("vote", "votes")
    ][:1]


def _claim(figure: Figure, vote: Vote | None, others: tuple[Vote, ...]) -> CountClaim:
    claimed = f"{figure.number}-{figure.against}" if figure.form is Form.SCORE else figure.number
    is_foreign = not figure.says_votes and not figure.is_clean and figure.form is not Form.SIGNED
    span = figure.clause.span(figure.start, figure.end)
    return CountClaim(
        span=span,
        claimed=claimed,
        clause=figure.clause,
        vote=None if is_foreign else vote,
        others=others,
        figure=figure,
    )


def _is_a_tally(claim: CountClaim, siblings: list[CountClaim], scene: Scene) -> bool:
    """Whether a figure counts ballots, rather than prices, people at lunch or a score at football."""
    figure, sentence = claim.figure, claim.clause.sentence
    if claim.vote is None:
        return not _BALLOT_WORDS.isdisjoint(claim.clause.words) and figure.form is not Form.SIGNED
    if figure.option in (YES, NO) and is_about_what_would_stop(claim.clause.part(figure.start), claim.vote):
        return False
    if figure.form is Form.SIGNED:
        return _is_a_signed_tally(figure, claim.vote, scene)
    if claim.vote.origin is Origin.RAISED and not {"+1", "-1", "+1s", "-1s", "votes"} & set(claim.clause.words):
        return False
    if figure.number == 0 and "nobody" in claim.clause.words and figure.option in (NO, None):
        return False  # "nobody voted against" is about the outcome
    is_absurd = figure.number > 3 * len(claim.vote.ballots) + 3
    if is_absurd and (figure.number > 5 * len(claim.vote.ballots) + 20 or _BALLOT_WORDS.isdisjoint(sentence.words)):
        return False
    if figure.says_votes and not _BALLOT_WORDS.isdisjoint(claim.clause.words):
        # "One vote for Redis" from someone who has not voted is a ballot, which the range allows for.
        return True
    read = {c.clause.offset + at for c in siblings if c.vote for at in range(len(c.clause.words))}
    has_other_numbers = any(token.shape is Shape.NUMBER and at not in read for at, token in enumerate(sentence.tokens))
    is_headed = _TALLY_WORDS.occur_in(sentence.words) or _TALLY_WORDS.occur_in(scene.heading(sentence))
    is_list = sum(sibling.vote is not None and sibling.figure.is_clean for sibling in siblings) > 1
    if figure.option in (YES, NO) and not is_list and not all(sibling.figure.is_clean for sibling in siblings):
        return False  # "we rejected 5 posts and accepted 2"
    return figure.is_clean and (
        is_list or is_headed or figure.says_votes or (not has_other_numbers and scene.is_close_to(claim.vote.latest))
    )


def _is_a_signed_tally(figure: Figure, vote: Vote, scene: Scene) -> bool:
    """ "+1" is a ballot and "+100" is enthusiasm; "PR-12: +3" and "that makes +4" are tallies."""
    clause, sentence = figure.clause, figure.clause.sentence
    is_headed = _TALLY_WORDS.occur_in([*clause.before, *clause.words])
    signed = [abs(token.number or 0) for token in sentence.tokens if token.shape is Shape.SIGNED]
    if max(signed, default=0) >= 50 or sum(token.shape is Shape.SIGNED for token in clause.tokens) > 1:
        return False
    is_net = _NET_WORDS & {*clause.before, *clause.words} or (len(vote.ballots) > 3 and _keeps_the_count(scene))
    if abs(figure.number) <= 1 and not is_net:
        return False
    following = clause.tokens[figure.end : figure.end + 1]
    before = sentence.words[: clause.offset + figure.start]
    label = sentence.source[sentence.start : clause.tokens[figure.start].start]
    is_other_figure = any(token.shape is Shape.NUMBER for token in sentence.tokens[1 : clause.offset]) and "," in before
    is_labelled = figure.option or (ticket_in(label) and not is_other_figure)
    is_quantity = (
        following
        and is_content(following[0])
        and following[0].word.endswith(("s", "more"))
        and following[0].word not in _BALLOT_WORDS
    )
    is_own = not {"me", "my", "i"}.isdisjoint(clause.words[max(0, figure.start - 2) : figure.end + 2])
    if (
        is_quantity
        or clause.word(figure.end) == "%"
        or is_own
        or (is_other_figure and not is_headed)
        or not (vote.is_yes_no or figure.option)
    ):
        return False
    is_set_off = len(sentence.words) > 2 and (figure.is_clean or figure.start <= lead_in(clause))
    return bool(
        is_labelled or is_headed or (is_set_off and (clause.offset or figure.start) and scene.is_close_to(vote.latest))
    )


def check(claim: CountClaim, scene: Scene) -> Ruling:
    """Compare a stated count with what the ballots allow."""

    def against(tally: Tally) -> Ruling | None:
        figures = [claim.figure] if tally.vote is claim.vote else figures_in(claim.clause, tally.vote, scene.speaker)
        figure = next((figure for figure in figures if figure.start == claim.figure.start), None)
        return CHECKS[figure.form](figure, tally, scene) if figure else None

    return check_against_votes(claim, scene, against)


KIND = Kind(name="vote_count", triggers=TRIGGERS, read=read, check=check)
