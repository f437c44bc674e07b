"""Ask each validator apart, with the same evidence, then have their reasoning reviewed where they differ."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from adapters.models.model import AnyCase, Few, Form, Short, Task, Words
from bot.features.models import Models
from core.findings import Evidence
from core.witnesses.failure import NotCheckedError
from core.witnesses.panel import Opinion, Panel, Stance, convene

_LONGEST = 1000
_SHORTEST_FALLACY = 12
_VALIDATING = """
    Judge whether the claim is true, from the evidence given and from what you know. The stance is `true` or `false`;
    `values` if it is a matter of values or philosophy that no fact would settle; `unsure` if it needs data or a person
    that you lack, as anything about a private team or system does. Add a short explanation, of at most three sentences,
    and your confidence in the stance as a whole percentage from 0 to 100.
"""
_REVIEWING = """
    Several validators judged a claim. List only those whose explanation rests on a logical fallacy, such as circular
    reasoning, an appeal to popularity or a false dilemma. Being in the minority, or wrong on a fact, is no fallacy.
    Give the validator's number, the fallacy's name, and the words that commit it, copied exactly. Most have none.
"""


class Judgement(Form):
    explanation: Words  # a field called "reasoning" can draw a refusal
    stance: AnyCase[Literal["true", "false", "unsure", "values"]]
    confidence_percent: int


class Fallacy(Form):
    number: int
    name: Short
    words: Words


class Review(Form):
    fallacies: Few[Fallacy]


async def ask_panel(models: Models, claim: str, evidence: Sequence[Evidence], *, context: str) -> Panel:
    material: dict[str, object] = {
        "claim": claim,
        "context": context,
        "evidence": [{"source": item.sender, "quote": item.quote} for item in evidence],
    }
    task = Task(purpose="panel", instructions=_VALIDATING, material=material)
    opinions = await asyncio.gather(*(_opinion(models, name, task) for name in models.panel))
    if len({opinion.stance for opinion in opinions} - {Stance.ABSTAIN}) > 1:
        opinions = await _reviewed(models, claim, opinions)
    return convene(opinions)


async def _opinion(models: Models, name: str, task: Task) -> Opinion:
    try:
        answer = await models.named(name).fill(Judgement, task)
    except NotCheckedError as error:
        return Opinion(name, Stance.ABSTAIN, reasoning=str(error))
    if not 0 <= answer.confidence_percent <= 100:
        return Opinion(name, Stance.ABSTAIN, reasoning="Its confidence was not a percentage.")
    return Opinion(name, Stance(answer.stance), answer.confidence_percent / 100, answer.explanation[:_LONGEST])


async def _reviewed(models: Models, claim: str, opinions: list[Opinion]) -> list[Opinion]:
    """A fallacy counts only where the reviewer quotes it. Without a review, the disagreement stands."""
    numbered = {n: opinion for n, opinion in enumerate(opinions, 1) if opinion.stance is not Stance.ABSTAIN}
    validators = [{"number": n, "stance": each.stance, "explanation": each.reasoning} for n, each in numbered.items()]
    task = Task(purpose="review", instructions=_REVIEWING, material={"claim": claim, "validators": validators})
    try:
        review = await models.named(models.triage_model or models.panel[0]).fill(Review, task)
    except NotCheckedError:
        return opinions
    shown = {
        fallacy.number: fallacy.name.strip()[:60] or "a fallacy"
        for fallacy in review.fallacies
        if fallacy.number in numbered
        and len(fallacy.words) >= _SHORTEST_FALLACY
        and fallacy.words in numbered[fallacy.number].reasoning
    }
    return [replace(opinion, fallacy=shown.get(number)) for number, opinion in enumerate(opinions, 1)]
