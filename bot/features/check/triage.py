"""Sort a message's claims before any search: only facts about the world go on, each made self-contained."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from adapters.models.model import AnyCase, Few, Form, Model, Task, Words
from core.events import Message, Person
from core.readers.model.grounding import span_of
from core.witnesses.outward import is_faithful, is_private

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
