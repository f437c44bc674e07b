"""A message, and all that its claims may be read against."""

from core.ledger.archive import Archive
from core.ledger.said import Said
from core.ledger.view import View
from core.rules import Rules


class Scene:
    def __init__(self, said: Said, view: View, *, now: float, rules: Rules, archive: Archive) -> None:
        self.said = said
        self.view = view
        self.now = now
        self.rules = rules
        self.archive = archive
