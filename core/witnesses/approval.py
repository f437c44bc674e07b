""" "The team approved the deploy", held to the ballots more strictly than talk is: someone is about to act on it."""

import re

from core.claims.readings import at_most_disputed
from core.claims.scene import Scene
from core.claims.vote_scope import cite, is_whole
from core.events import END_OF_TIME
from core.findings import Ruling, Severity
from core.ledger.votes.tally import Count, Tally
from core.ledger.votes.vote import YES, Option, Vote
from core.text.periods import DAY
from core.text.phrases import words_in
from core.text.subjects import is_akin, terms_for, terms_of
from core.text.words import stem, trigger_words

_GROUP = r"(?:the |our )?(?:team|group|channel|committee|board|approvers|reviewers|maintainers|majority)|we"
_APPROVED = r"approved|signed off(?: on)?|green-?lit|okayed|authori[sz]ed|voted (?:for|to approve|in favou?r of|to)"
_ACTIVE = re.compile(rf"(?:{_GROUP}) (?:(?:has|have|had|already) )*(?:{_APPROVED}) (?P<matter>.+)", re.I)
_PASSIVE = re.compile(
    rf"(?P<matter>.+?) (?:(?:is|was|are|were|got|has|have|been|already) )+(?:{_APPROVED})(?: by (?:{_GROUP}))?", re.I
)
_IDLE = terms_for("vote proposal motion plan ahead")
# A vote to cancel the deploy is no approval of the deploy.
_REVERSING = frozenset(map(stem, words_in(
    "not no never don t without against cancel postpone delay defer block skip stop halt pause hold freeze abort "
    "revert rollback back undo reject veto ban scrap drop abandon instead wait after until unless if once"
)))  # fmt: skip
_YES_OR_NO = re.compile(r"yes\W+(?:or\W+)?no\b|(?:for|favou?r) or against|or not\b|\S+ (?:for|if) no\b", re.I)


def approved_matter(text: str) -> str | None:
    """What the text says was approved, if that is all that it says."""
    plain = " ".join(text.split()).rstrip(".!")
    match = _ACTIVE.fullmatch(plain) or _PASSIVE.fullmatch(plain)
    return match["matter"] if match else None


def check_approval(matter: str, scene: Scene) -> Ruling:
    """The latest vote whose call has every word of the matter decides it."""
    wanted = terms_of(matter) - _IDLE
    votes = [v for v in scene.votes if wanted and all(is_akin(term, _terms(v)) for term in wanted)]
    if not votes:
        return Ruling.unverifiable("No vote on that is on record here.")
    vote = votes[-1]
    named = [option for option in vote.options if option.terms & wanted]
    call = vote.call.cite()
    if not vote.is_yes_no and len(named) != 1:
        return Ruling.disputed("The vote on that offered a choice, and the claim does not say which won.", [call])
    if _reversals(vote.call.text) != _reversals(matter) and vote.is_yes_no:
        return Ruling.disputed("The vote on that may have asked the opposite, or set a condition.", [call])
    ruling = _count(vote, named[0] if named else YES, scene)
    if doubt := _doubt_about(vote, scene):
        return Ruling.disputed(f"{ruling.explanation} {doubt}", ruling.evidence)
    return ruling


def _count(vote: Vote, option: Option, scene: Scene) -> Ruling:
    # The ballots as they stand decide, however lately one was changed.
    tally = Tally(vote, now=END_OF_TIME, unrecorded=scene.view.unrecorded(vote.call.at))
    ayes, noes = tally.of(option), tally.count([other for other in vote.choices if other is not option])
    if not tally.ballots():
        return Ruling.disputed("A vote on that was called, but no ballot that counts is on record.", [vote.call.cite()])
    shown = f"The record shows {ayes.certain} in favour and {noes.certain} against"
    evidence, score = [vote.call.cite(), *cite(tally.ballots())], f"{ayes.certain}-{noes.certain}"
    if _carries(vote, ayes, noes):
        return Ruling.supported(f"{shown}.", evidence, actual=score)
    if noes.least and ayes.most <= noes.least:
        lost = Ruling.contradicted(
            f"{shown}, which is no approval.", evidence, severity=Severity.CRITICAL, actual=score
        )
        return lost if len(vote.choices) <= 2 else at_most_disputed(lost, "The others were split among options.")
    return Ruling.disputed(f"{shown}, which does not settle it.", evidence, actual=score)


def _carries(vote: Vote, ayes: Count, noes: Count) -> bool:
    if vote.has_own_rule and vote.share_needed is None and vote.votes_needed is None:
        return False
    has_share = ayes.least >= (vote.share_needed or 0) * (ayes.least + noes.most)
    return ayes.least > noes.most and has_share and ayes.least >= (vote.votes_needed or 1)


def _doubt_about(vote: Vote, scene: Scene) -> str | None:
    edited_at = vote.call.message.edited_at
    if not is_whole(vote, scene):
        return "Part of the record since the vote began is missing."
    if edited_at is not None and any(ballot.order[0] <= edited_at for ballot in vote.ballots):
        return "The question was edited after ballots were cast."
    if scene.now - vote.latest.at > scene.rules.decision_days * DAY:
        return "That vote is old, and may have been on another occasion."
    return None


def _terms(vote: Vote) -> set[str]:
    return {*vote.subject, *terms_of(vote.call.text)}


def _reversals(text: str) -> frozenset[str]:
    return _REVERSING.intersection(map(stem, trigger_words(_YES_OR_NO.sub(" ", text))))
