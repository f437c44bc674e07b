"""The archive of a ledger that keeps everything."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from core.events import Deletion, Edit, Event, Message
from core.findings import Finding
from core.ledger.archive import DECISION_TERM, index_terms, may_decide, sender_term
from core.ledger.ledger import END, Ledger, order_of
from core.ledger.said import Order, Said

_EVERYTHING = ""


class _Shelf:
    """The messages that share one term. Most shelves are never searched, so indexing waits for the first search."""

    def __init__(self) -> None:
        self.unindexed: list[Said] = []
        self._postings: defaultdict[str, list[Said]] = defaultdict(list)

    def candidates(self, terms: Collection[str], before: Order, ledger: Ledger) -> Iterator[Said]:
        for said in self.unindexed:
            current = ledger.wording(said, END)
            for term in index_terms(current.message) if current else ():
                postings = self._postings[term]
                if postings and postings[-1].order > said.order:
                    insort(postings, said, key=order_of)
                else:
                    postings.append(said)
        self.unindexed.clear()
        rarest = min((self._postings.get(term, []) for term in terms), key=len, default=[])
        return (rarest[position] for position in reversed(range(bisect_left(rarest, before, key=order_of))))


class MemoryArchive:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._shelves: defaultdict[str, _Shelf] = defaultdict(_Shelf)
        self._unshelved: list[str] = []
        self._findings: defaultdict[str | None, dict[str, Finding]] = defaultdict(dict)

    def note(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, Message):
                self._unshelved.append(event.id)
            elif isinstance(event, Edit | Deletion):
                self._unshelved.append(event.message_id)

    def note_findings(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            for message_id in {finding.message_id, *(item.message_id for item in finding.evidence)}:
                self._findings[message_id][finding.id] = finding

    def search(self, terms: Collection[str], *, before: str | None, limit: int) -> list[Message]:
        self._shelve()
        bound = self._ledger.get(before) if before else None
        shelf = self._shelves[next((term for term in terms if term in self._shelves), _EVERYTHING)]
        found: dict[str, Message] = {}
        for said in shelf.candidates(terms, bound.order if bound else END, self._ledger):
            if len(found) == limit:
                break
            # Postings are never removed, so each is checked against the message's last wording.
            current = self._ledger.wording(said, END)
            if current and index_terms(current.message).issuperset(terms):
                found[current.id] = current.message
        return list(found.values())

    def findings_about(self, message_id: str) -> list[Finding]:
        latest = (self._findings[noted.message_id][noted.id] for noted in self._findings.get(message_id, {}).values())
        return [
            finding
            for finding in latest
            if finding.message_id == message_id or any(item.message_id == message_id for item in finding.evidence)
        ]

    def _shelve(self) -> None:
        everything, decisions = self._shelves[_EVERYTHING].unindexed, self._shelves[DECISION_TERM].unindexed
        for said in filter(None, map(self._ledger.get, self._unshelved)):
            everything.append(said)
            self._shelves[sender_term(said.sender.id)].unindexed.append(said)
            if may_decide(said.topics) or said.id in self._ledger.revised:
                decisions.append(said)
        self._unshelved.clear()
