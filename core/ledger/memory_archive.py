"""The archive of a ledger that keeps everything."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection, Iterable

from core.events import Deletion, Edit, Event, Message
from core.findings import Finding
from core.ledger.archive import index_terms
from core.ledger.ledger import END, Ledger, order_of
from core.ledger.said import Said


class MemoryArchive:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._postings: defaultdict[str, list[Said]] = defaultdict(list)
        # Most conversations are never searched, so indexing waits for the first search.
        self._unindexed: list[str] = []
        self._findings: defaultdict[str | None, dict[str, Finding]] = defaultdict(dict)

    def note(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, Message):
                self._unindexed.append(event.id)
            elif isinstance(event, Edit | Deletion):
                self._unindexed.append(event.message_id)

    def note_findings(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            for message_id in {finding.message_id, *(item.message_id for item in finding.evidence)}:
                self._findings[message_id][finding.id] = finding

    def search(self, terms: Collection[str], *, before: str | None, limit: int) -> list[Message]:
        self._index()
        bound = self._ledger.get(before) if before else None
        rarest = min((self._postings.get(term, []) for term in terms), key=len, default=[])
        found: dict[str, Message] = {}
        for position in reversed(range(bisect_left(rarest, bound.order if bound else END, key=order_of))):
            if len(found) == limit:
                break
            # Postings are never removed, so each is checked against the message's last wording.
            current = self._ledger.wording(rarest[position], END)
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

    def _index(self) -> None:
        for message_id in self._unindexed:
            said = self._ledger.get(message_id)
            current = said and self._ledger.wording(said, END)
            if said and current:
                for term in index_terms(current.message):
                    postings = self._postings[term]
                    if postings and postings[-1].order > said.order:
                        insort(postings, said, key=order_of)
                    else:
                        postings.append(said)
        self._unindexed.clear()
