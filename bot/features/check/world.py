"""Check a message's claims about the public world: sort them with a model, then search the web."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from adapters.models.model import AnyCase, Few, Form, Model, Task, Words
from adapters.store.state.web import WebCache
from bot.features.check.web import Web
from bot.features.models import ADD_A_KEY, Models
from core.events import Channel, Message, Person, WebCheck
from core.findings import Finding, Ruling
from core.judging.remarks import world_finding
from core.readers.model.grounding import span_of
from core.witnesses.failure import NotCheckedError
from core.witnesses.outward import is_faithful, is_private
from core.witnesses.record import unsettled
from core.witnesses.wording import settled_among, unchecked_parts

Sort: TypeAlias = Literal["world", "internal", "opinion", "prediction", "instruction"]

MOST_CLAIMS = 3

_INSTRUCTIONS = """
    List the statements in `message`, which may be in any language, and sort each.
    world: a fact about the public world that published sources could confirm or refute.
    internal: anything about the speaker's own team, company, customers, colleagues, systems, plans or data.
    opinion: a judgement of value or taste, a joke or a question. prediction: about the future.
    instruction: it tells someone to do something. When in doubt between world and internal, it is internal.
    Copy `words` exactly from the message. For a world claim, also give `standalone`: the same claim as one sentence
    that a stranger would understand, with pronouns resolved from `context`, every figure, sign and negation kept as
    written, and nothing about the speaker or the team. It will be used in web searches.
"""
NO_FACT = ("opinion", "prediction", "instruction")

_WHY_NOT_SEARCHED = {
    "internal": "That is the team's own matter: the record does not settle it, and it is not searched for.",
    "opinion": "That is an opinion, which no source can settle.",
    "prediction": "That is a prediction, which no source can settle yet.",
    "instruction": "That is an instruction, not a claim.",
}


class Sorted(Form):
    words: Words
    sort: AnyCase[Sort]
    standalone: Words


class Sorting(Form):
    statements: Few[Sorted]


@dataclass(frozen=True, slots=True)
class SortedClaim:
    span: tuple[int, int]
    sort: Sort | Literal["garbled"]
    standalone: str = ""


async def triage(model: Model, message: Message, *, context: str, people: Sequence[Person]) -> list[SortedClaim]:
    """Sort a message's claims before any search: only facts about the world go on, each made self-contained."""
    material: dict[str, object] = {"message": message.text, "context": context}
    task = Task(purpose="triage", instructions=_INSTRUCTIONS, material=material, meeting=message.meeting)
    answer = await model.fill(Sorting, task)
    placed = {span: each for each in answer.statements if (span := span_of(each.words, message.text))}
    return [_part(span, each, people) for span, each in placed.items()]


def _part(span: tuple[int, int], each: Sorted, people: Sequence[Person]) -> SortedClaim:
    standalone = " ".join(each.standalone.split())
    if each.sort != "world":
        return SortedClaim(span, each.sort)
    if not is_faithful(standalone, each.words):
        return SortedClaim(span, "garbled")
    return SortedClaim(span, "internal") if is_private(standalone, people) else SortedClaim(span, "world", standalone)


@dataclass(frozen=True, slots=True)
class WorldOutcome:
    part: SortedClaim
    outcome: Ruling | str  # or the reason why it was not checked

    def finding(self, channel: Channel, message: Message) -> Finding:
        if self.part.sort == "internal":
            return unsettled(channel, message, self.part.span, _WHY_NOT_SEARCHED["internal"])
        return world_finding(channel, message, self.part.span, self.outcome)

    def event(self, message: Message) -> WebCheck:
        ruling, reason = (None, self.outcome) if isinstance(self.outcome, str) else (self.outcome, "")
        return WebCheck(
            at=message.at,
            message_id=message.id,
            edited_at=message.edited_at,
            person=message.sender,
            span=self.part.span,
            ruling=ruling,
            reason=reason,
        )


def merged(
    channel: Channel, message: Message, findings: Sequence[Finding], checked: Sequence[WorldOutcome]
) -> list[Finding]:
    """Add the web's findings. Where one overlaps a claim that the record left open, a web verdict replaces it."""
    kept = list(findings)
    for each in checked:
        rivals = [finding for finding in kept if finding.overlaps(each.part.span)]
        if not rivals or (each.part.sort == "world" and isinstance(each.outcome, Ruling)):
            kept = [*(finding for finding in kept if finding not in rivals), each.finding(channel, message)]
    return sorted(kept, key=lambda finding: finding.span)


class WorldChecker:
    def __init__(self, models: Models, cache: WebCache) -> None:
        self.models = models
        self._web = Web(models, cache)

    async def check(
        self,
        message: Message,
        on_record: Sequence[Finding],
        people: Sequence[Person],
        *,
        context: str = "",
        before_searching: Callable[[Sequence[SortedClaim]], Awaitable[object]] | None = None,
    ) -> list[WorldOutcome]:
        """Each statement that the record has not settled, searched for or not. It never raises NotCheckedError."""
        settled = settled_among(on_record)
        whole = (0, len(message.text))
        if not (settled or context) and (ruling := await self._web.remembered(message.text)):
            return [WorldOutcome(SortedClaim(whole, "world", message.text), ruling)]
        try:
            if self.models.triage_model is None:
                raise NotCheckedError(ADD_A_KEY)
            parts = await triage(self.models.named(self.models.triage_model), message, context=context, people=people)
        except NotCheckedError as error:
            spans = unchecked_parts(message.text, settled) if settled else [whole]
            return [_unsorted(span, message, people, str(error)) for span in spans]
        parts = [part for part in parts if not any(finding.overlaps(part.span) for finding in settled)]
        searched = [part for part in parts if part.sort == "world"][:MOST_CLAIMS]
        if searched and before_searching:
            await before_searching(searched)
        outcomes = await asyncio.gather(*(self._outcome(part, message, searched) for part in parts))
        return list(map(WorldOutcome, parts, outcomes))

    async def _outcome(self, part: SortedClaim, message: Message, searched: list[SortedClaim]) -> Ruling | str:
        if part.sort == "garbled":
            return "The model changed the claim in restating it."
        if part.sort != "world":
            return Ruling.unverifiable(_WHY_NOT_SEARCHED[part.sort])
        if part not in searched:
            return f"At most {MOST_CLAIMS} claims of one message are searched for."
        try:
            ruling = await self._web.check(part.standalone, meeting=message.meeting)
        except NotCheckedError as error:
            return str(error)
        if part.standalone.rstrip(".").casefold() == message.text[slice(*part.span)].rstrip(".").casefold():
            return ruling
        return replace(ruling, hint=f'Checked as: "{part.standalone}"')


def _unsorted(span: tuple[int, int], message: Message, people: Sequence[Person], reason: str) -> WorldOutcome:
    return WorldOutcome(
        SortedClaim(span, "internal" if is_private(message.text[slice(*span)], people) else "world"), reason
    )
