"""Turn one channel's events into findings, and keep those findings true as the record changes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from core.claims.kind import Kind
from core.claims.kinds import built_in_kinds
from core.claims.scene import Scene
from core.erased_words import lacks_words_at, without_new_accusations
from core.events import (
    Annotation,
    Channel,
    Deletion,
    Edit,
    Event,
    Message,
    Objection,
    Remark,
    Strike,
    WebCheck,
    WorkCheck,
)
from core.findings import WORK, Finding, Withdrawal
from core.ledger.archive import Archive
from core.ledger.ledger import END, START, Ledger
from core.ledger.memory_archive import MemoryArchive
from core.ledger.said import Order, Said
from core.ledger.view import WINDOW, View
from core.readings.judging import with_remarks
from core.rules import Rules
from core.rulings import finding_of
from core.setting_aside import OnFailure, note_on, set_aside
from core.text.words import trigger_words
from core.withdrawal import outdated_by, withdrawn
from core.work.judging import is_waiting_for, settled

# A change to the record reopens the claims among this many of the newest messages. Older ones can only be withdrawn.
REOPENED = 200
HELD_MESSAGES = WINDOW + REOPENED
_TRIM_SLACK = 100


class Judge:
    """Without an archive it keeps every message; with one, the newest HELD_MESSAGES.

    With `on_failure`, a message whose check raises is set aside as not checked. Without it, the error is the caller's.
    """

    def __init__(
        self,
        channel: Channel,
        *,
        rules: Rules | None = None,
        archive: Archive | None = None,
        extra_kinds: Sequence[Kind[Any]] = (),
        on_failure: OnFailure | None = None,
    ) -> None:
        self.channel = channel
        self.rules = rules or Rules()
        self.ledger = Ledger()
        self.archive: Archive = archive or MemoryArchive(self.ledger)
        self._on_failure = on_failure
        self._kinds = [*built_in_kinds(), *extra_kinds]
        self._findings: dict[str, dict[str, Finding]] = {}

    def add_kind(self, kind: Kind[Any]) -> None:
        self._kinds.append(kind)

    def restore(self, events: Iterable[Event], findings: Iterable[Finding], *, partial: bool) -> None:
        """Take up from a stored log, judging nothing again. Needs an archive.

        The events, in order of arrival, are the newest HELD_MESSAGES messages, every other event from the time of the
        oldest of them on, and all for which `is_standing` holds. `partial` says that the log has older messages. The
        findings are those on the messages given.
        """
        self.ledger = Ledger(events, partial=partial)
        self._findings = {}
        for finding in findings:
            self._findings.setdefault(finding.message_id, {})[finding.id] = finding

    @property
    def findings(self) -> list[Finding]:
        """The findings on the messages that are held, withdrawn ones included, in the messages' order."""
        held = sorted((said.order, said.id) for said in map(self.ledger.get, self._findings) if said)
        return [finding for _, message_id in held for finding in self._findings[message_id].values()]

    def advance(self, events: Iterable[Event]) -> list[Finding]:
        """Take events in any order, and return the findings that are new or changed."""
        ledger = self.ledger
        floor = ledger.messages[-REOPENED].order if len(ledger.messages) > REOPENED else START
        placed = [(order, event) for event in events if (order := ledger.add(event))]
        if isinstance(self.archive, MemoryArchive):
            self.archive.note(event for _, event in placed)

        start = max(floor, min((self._reach(order, event) for order, event in placed), default=END))
        late = [event.id for order, event in placed if order < start and isinstance(event, Message)]
        due = [*filter(None, map(ledger.get, late)), *ledger.messages[ledger.position(start) :]]
        changed = {finding.id: finding for said in due for finding in self._judge_again(said)}
        for _, event in placed:
            if isinstance(event, Edit | Deletion | Objection | Strike):
                changed.update((finding.id, finding) for finding in self._withdraw_older(event, start, changed))
            elif isinstance(event, WorkCheck | WebCheck):
                changed.update((finding.id, finding) for finding in self._settle_late(event, changed))

        if isinstance(self.archive, MemoryArchive):
            self.archive.note_findings(changed.values())
        elif len(ledger.messages) > HELD_MESSAGES + _TRIM_SLACK:
            for message_id in ledger.trim(HELD_MESSAGES):
                self._findings.pop(message_id, None)
        return list(changed.values())

    def check(self, message: Message) -> list[Finding]:
        """Judge a message as if it were said at its time, without recording it."""
        held = self.ledger.get(message.id)
        return self._judge_warily(Said(message, held.order if held else (message.at, 2**63)), {})

    def _reach(self, order: Order, event: Event) -> Order:
        """The earliest place at which an event can change a finding."""
        if isinstance(event, Edit | Deletion | Objection | Strike | Remark):
            target = self.ledger.get(event.message_id)
            return target.order if target else END
        if isinstance(event, Message) and not self.ledger.revised:
            return order
        # An edited claim is also read at the time of its edit, which may be after this event.
        recent = self.ledger.messages[-REOPENED:]
        edited = (said.order for said in recent if said.id in self._findings and self.ledger.is_reworded(said))
        return min(order, next(edited, END))

    def _judge_again(self, first_wording: Said) -> list[Finding]:
        said = self.ledger.wording(first_wording, END)
        before = self._findings.get(first_wording.id, {})
        fresh = self._judge_warily(said, before) if said else []
        if not fresh and not before:
            return []
        now = {finding.id: finding for finding in fresh}
        for finding in before.values():
            if finding.id not in now:
                now[finding.id] = withdrawn(finding, self._why_gone(finding, said))
        for _, event in self.ledger.annotations.get(first_wording.id, ()):
            if isinstance(event, Objection) and event.finding_id in now and said:
                objected = before.get(event.finding_id, now[event.finding_id])
                now[objected.id] = withdrawn(self._without_deleted(objected), Withdrawal.NOT_RIGHT)
        self._findings[first_wording.id] = now
        return [finding for finding in now.values() if finding != before.get(finding.id)]

    @staticmethod
    def _why_gone(finding: Finding, said: Said | None) -> Withdrawal:
        if said is None:
            return Withdrawal.CLAIM_DELETED
        is_still_said = finding.kind != WORK and finding.claim in said.message.text
        return Withdrawal.EVIDENCE_CHANGED if is_still_said else Withdrawal.CLAIM_EDITED

    def _withdraw_older(self, event: Annotation, start: Order, changed: dict[str, Finding]) -> Iterator[Finding]:
        """Withdraw what an event outdates among the findings that were not judged again."""
        target = self.ledger.get(event.message_id)
        if target and target.order >= start:
            return
        for stored in self.archive.findings_about(event.message_id):
            finding = changed.get(stored.id, stored)
            if reason := outdated_by(event, finding):
                finding = withdrawn(finding, reason)
                if finding.message_id in self._findings:
                    self._findings[finding.message_id][finding.id] = finding
                yield finding

    def _settle_late(self, event: WorkCheck | WebCheck, changed: dict[str, Finding]) -> Iterator[Finding]:
        """A check may outlast its claim's wording, or its place among the messages that are judged again."""
        held = self._findings.get(event.message_id)
        for stored in list(held.values()) if held else self.archive.findings_about(event.message_id):
            finding = changed.get(stored.id, stored)
            if is_waiting_for(finding, event) and (now := settled(finding, event)) != finding:
                if held:
                    held[now.id] = now
                yield now

    def _judge_warily(self, said: Said, before: dict[str, Finding]) -> list[Finding]:
        """Allow for words that were erased, as they only ever are from a store."""
        fresh = self._judge(said)
        if not fresh or isinstance(self.archive, MemoryArchive):
            return fresh
        if lacks_words := lacks_words_at(self.ledger, said.order):
            fresh = self._judge(said, hindsight=True)
        fresh = without_new_accusations(fresh, before, self.ledger, lacks_words=lacks_words)
        return list(map(self._without_deleted, fresh))

    def _judge(self, said: Said, *, hindsight: bool = False) -> list[Finding]:
        try:
            return self._findings_in(said, hindsight)
        except Exception as error:
            if self._on_failure is None:
                raise
            self._on_failure(error, note_on(error, f"message {said.id!r} in {self.channel.key!r} was not checked"))
            return [set_aside(self.channel, said)]

    def _findings_in(self, said: Said, hindsight: bool) -> list[Finding]:
        if is_remarked := said.id in self.ledger.remarks:
            said = Said(said.message, said.order, unsure=said.unsure)  # claims are read in the words, not their gloss
        words = trigger_words(said.text)
        kinds = [kind for kind in self._kinds if kind.triggers is None or not kind.triggers.isdisjoint(words)]
        if not (kinds or is_remarked):
            return []
        findings = self._read(said, kinds, said.order, hindsight=hindsight)
        if any(finding.is_contradiction for finding in findings.values()):
            findings = self._second_thoughts(said, kinds, findings)
        return [self._without_deleted(finding) for finding in findings.values()]

    def _second_thoughts(self, said: Said, kinds: list[Kind[Any]], findings: dict[str, Finding]) -> dict[str, Finding]:
        """A red must hold with all later edits too, and an edited claim must be false at the time of its edit too."""
        moments = [said.order] if self.ledger.last_revision >= said.at else []
        if said.message.edited_at is not None:
            moments.insert(0, max(said.order, (said.message.edited_at, 2**63)))
        for moment in moments:
            again = self._read(said, kinds, moment, hindsight=True)
            for key, finding in findings.items():
                if finding.is_contradiction:
                    holds = key in again and again[key].is_contradiction
                    findings[key] = again[key] if holds else withdrawn(finding, Withdrawal.EVIDENCE_CHANGED)
        return findings

    def _read(self, said: Said, kinds: list[Kind[Any]], moment: Order, *, hindsight: bool) -> dict[str, Finding]:
        view = View(self.ledger, moment, hindsight=hindsight, without=said.id)
        scene = Scene(said, view, now=moment[0], rules=self.rules, archive=self.archive)
        findings = [
            finding_of(self.channel, said, kind.name, claim, kind.check(claim, scene))
            for kind in kinds
            for claim in kind.read(scene)
        ]
        if self.ledger.remarks:
            findings = with_remarks(findings, scene, self.ledger, self.channel, self._kinds)
        return {finding.id: finding for finding in sorted(findings, key=lambda finding: finding.span)}

    def _without_deleted(self, finding: Finding) -> Finding:
        def is_deleted(message_id: str | None) -> bool:
            return any(isinstance(event, Deletion) for _, event in self.ledger.annotations.get(message_id or "", ()))

        evidence = tuple(item for item in finding.evidence if not is_deleted(item.message_id))
        return finding if evidence == finding.evidence else replace(finding, evidence=evidence)
