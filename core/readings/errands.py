"""What to put to a model next, worked out from a channel's judge. Nothing here changes it."""

from collections.abc import Callable

from core.claims.scene import Scene
from core.events import Message, Reading
from core.judge import Judge
from core.ledger.ledger import END
from core.ledger.said import Said
from core.ledger.view import View
from core.readings.candidates import Briefing, briefing_for, is_candidate
from core.readings.judging import is_left_open
from core.readings.recollection import retrieve
from core.readings.statement import Statement


def unread(judge: Judge, newest: int, is_wanted: Callable[[Message], bool]) -> list[Said]:
    """Among the newest messages, those that are worth reading and have no reading, oldest first."""
    ledger = judge.ledger
    wordings = filter(None, (ledger.wording(said, END) for said in ledger.messages[-newest:]))
    return [
        s for s in wordings if is_wanted(s.message) and not ledger.reading_of(s.message) and is_candidate(s, ledger)
    ]


def next_unread(judge: Judge, newest: int, is_wanted: Callable[[Message], bool]) -> Briefing | None:
    for said in unread(judge, newest, is_wanted):
        return briefing_for(_scene(judge, said, View(judge.ledger, (said.at, said.order[1] + 1), hindsight=True)))
    return None


def to_compare(judge: Judge, message: Message, reading: Reading) -> dict[Statement, list[Message]]:
    """The recollections that the rules leave unsettled, each with the earlier messages that may settle it."""
    held = judge.ledger.get(message.id)
    if held is None:
        return {}
    scene = _scene(judge, Said(message, held.order), View(judge.ledger, held.order, hindsight=True))
    found = judge.check(message)
    unsettled = [s for s in reading.statements if s.act.is_recollection and is_left_open(s, found)]
    return {statement: earlier for statement in unsettled if (earlier := retrieve(statement, scene))}


def _scene(judge: Judge, said: Said, view: View) -> Scene:
    return Scene(said, view, now=said.at, rules=judge.rules, archive=judge.archive)
