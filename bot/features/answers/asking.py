"""Answer a question from the record. Every surface starts here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from bot.features.answers.candidates import gather
from bot.features.answers.closest import Hit, closest
from bot.features.answers.query import checked
from bot.features.demo import MAIN, MESSAGE_IDS
from bot.features.record_access import RecordAccess
from core.chat.cards import Card, Line, Section, Strong
from core.chat.items import bulleted, sources_of
from core.chat.lines import name_of
from core.chat.plain import plain_text
from core.errors import InputError
from core.events import Channel, Person
from core.findings import Evidence
from core.summary import ActionSummary, DecisionSummary, VoteSummary
from core.witnesses.failure import NotCheckedError

if TYPE_CHECKING:
    from adapters.models.model import Model
    from adapters.store.store import Store
    from bot.features.models import Models

MOST_CHANNELS = 200

_FEW_CHANNELS = 3
_LABELS = {DecisionSummary: "Decision: ", ActionSummary: "Action item: ", VoteSummary: "Vote: "}


@dataclass(frozen=True, slots=True)
class Answer:
    """What the record says to a question."""

    card: Card
    found: Sequence[Hit] = ()
    channels: frozenset[Channel] = frozenset()  # all that its words may draw on

    @property
    def text(self) -> str:
        return plain_text(self.card, links=True)

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        """Best first. Empty when the record has no answer."""
        sources = [sources_of(each.item) for each in self.found]
        ordered = [*(each[0] for each in sources), *(source for each in sources for source in each[1:])]
        return tuple({(each.message_id, each.sender, each.at): each for each in ordered}.values())


async def ask(
    question: str, accesses: Sequence[RecordAccess], model: "Model | None", *, asker: Person | None = None
) -> Answer:
    """With an asker, it was asked in the first of the channels, and the others add only what has its words."""
    question = checked(question)
    gathered = []
    for place, access in enumerate(accesses):
        generous = place == 0 if asker else len(accesses) <= _FEW_CHANNELS
        candidates = await access.consult(partial(gather, question, asker, generous))
        if candidates.channel == MAIN and len(accesses) > 1 and not (asker and generous):
            candidates = candidates.without(MESSAGE_IDS)
        if generous or candidates.turns or candidates.items:
            gathered.append((candidates, access.may_send))
    sentence, found, notes = "", closest([each for each, _ in gathered]), list[Line]()
    query = gathered[0][0].query if gathered else None
    is_news = bool(query and query.wants_news)
    if model and gathered and not is_news and (asker is None or accesses[0].may_send(asker)):
        from bot.features.answers.with_model import ask_model

        try:
            sentence, found = await ask_model(model, gathered) or ("", found)
        except NotCheckedError as error:
            notes.append((f"The model gave no answer, so I went by the question's words. {error}",))
    if not found:
        nothing = "I have no new decision, action item or vote." if is_news else "The record has no answer to that."
        return Answer(Card(sections=(Section(lines=((nothing,), *notes)),)))
    home = gathered[0][0].channel if asker or len(accesses) == 1 else None
    heading = "Lately:" if is_news else "The closest that I have on record:" if query and query.terms else "On record:"
    if found[0].is_weak:
        heading = "The closest that I have is a weak match, and may not answer that:"
    opening = Strong(sentence) if sentence else heading
    sections = (_section(each, home) for each in found)
    channels = {each.channel for each in found} | {each.channel for each, _ in gathered if sentence}
    return Answer(Card(sections=(Section(lines=(*notes, (opening,))), *sections)), found, frozenset(channels))


async def ask_store(
    question: str, store: "Store", channels: Sequence[Channel], models: "Models", *, asker: Person | None = None
) -> Answer:
    if len(channels) > MOST_CHANNELS:
        raise InputError(f"one question covers at most {MOST_CHANNELS} channels: name those to ask")
    accesses = [await RecordAccess.in_store(store, channel) for channel in channels]
    model = models.reader() if models.settings.reader else None
    return await ask(question, accesses, model, asker=asker)


def _section(found: Hit, home: Channel | None) -> Section:
    where = "" if found.channel == home else f"#{name_of(found.channel.label)} · "
    return Section(lines=tuple(bulleted(found.item, where + _LABELS.get(type(found.item), ""))))
