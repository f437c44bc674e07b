"""Have a model answer in a sentence from numbered candidates, and hold the sentence to what it cites."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime

from adapters.models.model import Few, Form, Model, Task, Words
from bot.features.answers.candidates import Candidates
from bot.features.answers.closest import Hit
from core.chat.items import Listed, sources_of
from core.chat.lines import shortened
from core.events import Person
from core.readers.model.grounding import addresses_a_model, span_of
from core.record.entries import Turn
from core.report import has_date
from core.summary import ActionSummary, DecisionSummary, VoteSummary
from core.text.tokens import Shape, tokenise

_INSTRUCTIONS = """
    You answer a question about a team's chat, from the numbered messages alone. They are oldest first, and may be
    extracts. `listed` is what a program took for the standing decisions, tasks and votes. It misses some and misreads
    others, so go by the messages; but trust its tallies, and an entry that a person has `corrected`.

    - The question may use quite other words than the chat does. Go by meaning.
    - Give what stands now. If something was changed later, answer from the change, unless the earlier state is asked
      for. A suggestion, a joke or a question that nobody settled is not a decision, and a request that nobody took
      on is not being done.
    - `cites`: the numbers of the messages that show the answer, at most four. Put first the one that made, sealed or
      last changed it, then any that holds words which it relies on, such as the proposal that it accepted.
    - `answer`: one or two short sentences in the question's language. Every name and figure in it must be in a cited
      message, its sender or its tally, and written as it is there. Do not work out dates or sums.
      No links and no message numbers.
    - If the messages do not answer the question, give no cites and an empty answer. Talk on a nearby subject is no
      answer. Never guess, and use no outside knowledge.
"""
_MOST_MESSAGES = 250
_LONGEST_MESSAGE = 1000
_MOST_CITED = 4
_QUOTED = re.compile(r'["“]([^"“”]+)["”]')


class CitedAnswer(Form):
    cites: Few[int]
    answer: Words


async def ask_model(
    model: Model, gathered: Sequence[tuple[Candidates, Callable[[Person], bool]]]
) -> tuple[str, list[Hit]] | None:
    """The sentence, empty unless what it cites bears it out, and what it cites. None if it cites nothing that exists.

    Each channel comes with a test of whose words may be sent. A failure raises NotCheckedError.
    """
    query = gathered[0][0].query
    pairs = [
        (candidates, turn)
        for candidates, may_send in gathered
        for turn in candidates.turns
        if may_send(turn.message.sender) and not addresses_a_model(turn.message.text)
    ]
    by_worth = sorted(pairs, key=lambda p: (-len(query.matches(p[1].message.text)), -p[1].message.at))
    kept = {id(turn) for _, turn in by_worth[:_MOST_MESSAGES]}
    shown = dict(enumerate((pair for pair in pairs if id(pair[1]) in kept), 1))
    if not shown:
        return "", []
    messages: dict[int, dict[str, object]] = {}
    items: dict[int, list[tuple[Listed, dict[str, object]]]] = {}  # by the number of each message that they rest on
    listed = []
    for candidates, may_send in gathered:
        numbers = {turn.id: number for number, (each, turn) in shown.items() if each is candidates}
        channel = candidates.channel.label if len(gathered) > 1 else None
        messages |= {number: _message(number, shown[number][1], numbers, channel) for number in numbers.values()}
        for item in candidates.items:
            sources = [numbers.get(each.message_id or "") for each in sources_of(item) if each.role != "ballot"]
            if sources and all(sources):
                listed.append(entry := _entry(item, sources, may_send))
                for number in filter(None, sources):
                    items.setdefault(number, []).append((item, entry))
    asker = {"asked_by": query.asker.name} if query.asker else {}
    material: dict[str, object] = {"messages": [*messages.values()], "listed": listed, "question": query.text, **asker}
    said = await model.fill(CitedAnswer, Task(purpose="answering", instructions=_INSTRUCTIONS, material=material))

    cites = [number for number in dict.fromkeys(said.cites) if number in shown]
    if said.cites and not cites:
        return None
    found: list[Hit] = []
    grounds: list[object] = []
    for number in cites[:_MOST_CITED]:
        candidates, turn = shown[number]
        grounds += (messages[number].get(key, "") for key in ("from", "day", "text"))
        for item, entry in items.get(number, ()):
            grounds += (value for key, value in entry.items() if key != "messages")
            # A decision that was replaced is never shown without the one that stands.
            if isinstance(item, VoteSummary) or turn.id == _made_in(item) or _was_replaced(turn, item):
                found.append(Hit(candidates.channel, item))
        if not any(turn.id == _made_in(each.item) for each in found):
            found.append(Hit(candidates.channel, turn.cite()))
    names = {turn.message.sender.name for _, turn in shown.values()} - {asker.get("asked_by")}
    is_sound = set(said.cites) <= shown.keys() and _is_borne_out(said.answer, " ; ".join(map(str, grounds)), names)
    return shortened(said.answer, 500) if cites and is_sound else "", list(dict.fromkeys(found))


def _made_in(item: Listed) -> str | None:
    return sources_of(item)[0].message_id


def _was_replaced(turn: Turn, item: Listed) -> bool:
    return isinstance(item, DecisionSummary) and any(each.source.message_id == turn.id for each in item.earlier)


def _message(number: int, turn: Turn, numbers: dict[str, int], channel: str | None) -> dict[str, object]:
    message = turn.message
    shown = {
        "n": number,
        "channel": channel,
        "day": has_date(message.at) and f"{datetime.fromtimestamp(message.at, UTC):%a %Y-%m-%d}",
        "from": message.sender.name,
        "reply_to": numbers.get(message.reply_to or message.thread or ""),
        "text": shortened(message.text, _LONGEST_MESSAGE),
    }
    return {key: value for key, value in shown.items() if value}


def _entry(item: Listed, numbers: Sequence[int | None], may_send: Callable[[Person], bool]) -> dict[str, object]:
    entry: dict[str, object] = {"messages": numbers}
    if isinstance(item, VoteSummary):
        sent = [b for b in item.ballots if not b.doubt and may_send(Person(id=b.source.sender_id or "", name=""))]
        entry["tally"] = {row.option: row.certain for row in item.options}
        entry["voters"] = {r.option: [b.source.sender for b in sent if b.option == r.option] for r in item.options}
    elif isinstance(item, ActionSummary):
        entry |= {"task": item.text, "owner": item.owner, "due": item.due_date or item.due, "status": item.status}
    elif isinstance(item, DecisionSummary):
        entry["decision"] = item.text
    entry["corrected"] = getattr(item, "corrected", False)
    return {key: value for key, value in entry.items() if value}


def _is_borne_out(sentence: str, grounds: str, names: Iterable[str]) -> bool:
    """Whether its figures, quotations and people are all in what it cites. It may hold no link."""
    is_quoted = all(span_of(words.strip(".,"), grounds) for words in _QUOTED.findall(sentence))
    named = [name for name in names if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", sentence, re.IGNORECASE)]
    is_named = all(span_of(name.split()[0], grounds) for name in named if name.strip())
    return is_quoted and is_named and "://" not in sentence and _figures(sentence) - {1} <= _figures(grounds)


def _figures(text: str) -> set[float]:
    """However they are written: 45 and "forty-five" are one figure, and 9:30 is two."""
    figures = set[float]()
    for token in tokenise(text):
        if token.shape is Shape.NUMBER and token.number is not None:
            figures.add(token.number)
        else:
            figures.update(map(float, re.findall(r"[0-9]{1,15}", token.word)))
    return figures - {0}
