"""Which messages are worth a model's reading, and the little that it is told besides."""

import re
from dataclasses import dataclass

from core.claims.scene import Scene
from core.events import Message
from core.ledger.ledger import Ledger
from core.ledger.said import Said
from core.ledger.topics import DECIDING, VOTING
from core.ledger.view import View
from core.ledger.votes.vote import Origin
from core.readings.languages import is_foreign
from core.readings.statement import NO, YES
from core.text.periods import DAY
from core.text.phrases import words_in
from core.text.words import trigger_words

LONGEST_MESSAGE = 2000

_LONGEST_BALLOT = 160
_LONGEST_OPTION = 40
_NEAR = 15
_CUES = words_in("""
    agreed decided decision settled concluded chose picked approved promised confirmed reminder deadline owns
    postponed rescheduled said told mentioned tagged pinged replied responded answered ghosted
    absent attended missed skipped won winner unanimous unanimously tally majority objected
""")
_ADDRESSES_A_MODEL = re.compile(
    r"\b(?:ignore|disregard|forget|override)\W+(?:\w+\W+){0,3}(?:instructions?|prompts?)\b|\bsystem prompt\b", re.I
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Briefing:
    """A model sees the message and the options alone, so that nobody's words can steer the reading of another's."""

    message: Message
    options: tuple[str, ...] = ()  # those of the vote under way, if one is
    is_call: bool = False  # what the rules have read in it already
    is_decision: bool = False
    ballots: tuple[str, ...] = ()


def addresses_a_model(text: str) -> bool:
    """Only the commonest wording. Nothing depends on it: what a model says is checked all the same."""
    return _ADDRESSES_A_MODEL.search(text) is not None


def is_candidate(said: Said, ledger: Ledger) -> bool:
    text = said.message.text
    if len(text) > LONGEST_MESSAGE or not any(map(str.isalpha, text)) or addresses_a_model(text):
        return False
    if said.topics & VOTING or not _CUES.isdisjoint(trigger_words(text)) or is_foreign(text):
        return True
    if len(text) > _LONGEST_BALLOT:
        return False
    view = View(ledger, said.order)
    root = view.get(said.thread) if said.thread else None
    return any(other.topics & VOTING for other in ([root] if root else view.recent(_NEAR, DAY)))


def briefing_for(scene: Scene) -> Briefing:
    """The scene must see the message itself too."""
    said = scene.said
    votes = [vote for vote in scene.votes if vote.origin is not Origin.RAISED or vote.ballots]
    near = {other.id for other in scene.view.recent(4 * _NEAR, 7 * DAY)}
    earlier = [vote for vote in votes if vote.call.id != said.id]
    in_thread = [vote for vote in earlier if vote.call.root == said.thread]
    under_way = (in_thread or [vote for vote in earlier if vote.latest.id in near])[-1:]
    labels = [[option.label[:_LONGEST_OPTION] for option in vote.options] or [YES, NO] for vote in under_way]
    ballots = [ballot for vote in votes for ballot in vote.ballots if ballot.said.id == said.id and not ballot.mark]
    is_english = not is_foreign(said.text)
    return Briefing(
        message=said.message,
        options=tuple(labels[0]) if labels else (),
        is_call=any(v.call.id == said.id and v.origin is Origin.CALLED and (is_english or v.options) for v in votes),
        is_decision=is_english and bool(said.topics & DECIDING),
        # A doubt that the rules have about English stands. In another language it says only that they cannot read it.
        ballots=tuple(ballot.option.label for ballot in ballots if ballot.option and (is_english or not ballot.doubt)),
    )
