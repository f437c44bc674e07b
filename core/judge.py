"""One channel's way from events to findings: read each wording once, file its acts, and judge its claims."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import TypeAlias

from core.acts.base import Act, Claim, Unchanged, Unread
from core.acts.work import Worked
from core.agenda import Agenda
from core.errors import OnFailure, note_on
from core.events import (
    Amendment,
    Attendance,
    Channel,
    Edit,
    Event,
    Gap,
    Message,
    Objection,
    OptOut,
    Person,
    PollVote,
    Reaction,
    ReactionsCleared,
    Reading,
    Strike,
    WebCheck,
    WorkCheck,
)
from core.findings import Finding, Ruling, Severity, Status, Verdict
from core.judging.checks import check
from core.judging.findings import finding_of, reconciled, set_aside
from core.judging.remarks import settled_late, with_witnessed, witnessed
from core.readers.context import Context
from core.readers.names import Directory, Names
from core.readers.reading import read
from core.readers.revisions import is_unchanged
from core.record.entries import (
    ALL,
    END,
    FORGOTTEN,
    LAST_ARRIVAL,
    REVISED,
    START,
    Notice,
    Order,
    Turn,
    keys_of,
    last_wording,
    puts_on_record,
)
from core.record.record import EXPIRED, Record, Supposing, marks_key
from core.record.storage import MemoryStorage, Needs, Storage
from core.rules import Rules

# A user's own kind of claim. It is given every message, and the record before it.
ExtraCheck: TypeAlias = Callable[[Channel, Turn, Record], Iterable[Finding]]

_FAULT = "a fault of OnRecord's own"


class Judge:
    """With `on_failure`, a message on which our own code raises is set aside as not checked."""

    def __init__(
        self,
        channel: Channel,
        *,
        rules: Rules | None = None,
        storage: Storage | None = None,
        extra_checks: Sequence[ExtraCheck] = (),
        on_failure: OnFailure | None = None,
    ) -> None:
        self.channel = channel
        self.rules = rules or Rules()
        self.storage: Storage = storage or MemoryStorage()
        self._extra_checks = extra_checks
        self._on_failure = on_failure
        self._directory = Directory(each for names in self.storage.people().values() for each in names)

    @property
    def record(self) -> Record:
        """As it stands."""
        return Record(self.storage, self.rules)

    @property
    def names(self) -> Names:
        return Names(self._directory, END)

    @property
    def findings(self) -> list[Finding]:
        """All of them, withdrawn ones included, in the messages' order. It goes through the whole record."""
        entries = (entry for key in (ALL, REVISED) for entry in self.storage.after(key, START))
        turns = {entry.order: entry for entry in entries if isinstance(entry, Turn)}
        return [finding for order in sorted(turns) for finding in self.storage.findings_on(turns[order].id)]

    def events_about(self, message_id: str) -> list[Event]:
        return [event for _, event in self.storage.about(message_id)]

    def lacks_reading(self, message: Message) -> bool:
        """Whether a model has yet to read this wording. A poll and a tool's run are read by code alone."""
        readings = (event for event in self.events_about(message.id) if isinstance(event, Reading))
        has_words = bool(message.text.strip()) and not (message.poll or message.tool)
        return has_words and all(each.edited_at != message.edited_at for each in readings)

    def advance(self, events: Iterable[Event]) -> list[Finding]:
        """Take events in any order, and return the findings that are new or changed."""
        return self.judge_all(self.read_all(events))

    def read_all(
        self, events: Iterable[Event], *, again: Iterable[str] = (), postponed: list[tuple[Order, Order]] | None = None
    ) -> list[tuple[Turn, Needs]]:
        """Bring the record up to date with new events, and with the messages to read `again`. Nothing is judged.

        With `postponed`, the stretches that a new name bears on are put there, for the caller to have read again.
        """
        agenda = Agenda(self.storage, postponed)
        for event in events:
            if order := self.storage.admit(event):
                self._take(order, event, agenda)
        for message_id in again:
            self._list(message_id, agenda)
        return [each for message_id in agenda if (each := self._read_again(message_id, agenda))]

    def judge_all(self, read: Iterable[tuple[Turn, Needs]]) -> list[Finding]:
        changed = []
        for turn, needs in read:
            changed += self._judge_again(turn, needs)
            self.storage.put_needs(turn, needs)
        return changed

    def context(self, message: Message, remarks: Iterable[Event] = ()) -> Context:
        """What a reader sees of a message: at its place if it is on record, and else as if it were said at its time."""
        held = self.storage.turn(message.id)
        turn = Turn(message, held.order if held else (message.at, LAST_ARRIVAL))
        events = [(turn.order, event) for event in remarks]
        return Context(turn, events, Record(self.storage, self.rules, turn.order), self.storage, self._directory)

    def check(
        self, message: Message, remarks: Iterable[Event] = (), *, supposing: Supposing | None = None
    ) -> list[Finding]:
        """Judge a message, with any model's reading of it, and record nothing."""
        context = self.context(message, remarks)
        return self._findings_in(Turn(message, context.order, read(context)), Needs(), supposing)

    def _take(self, order: Order, event: Event, agenda: Agenda) -> None:
        if isinstance(event, Message):
            agenda.add(order, event.id)
            for person in (event.sender, *(event.terms.voters if event.terms else ())):
                self._meet(order, person, agenda)
        elif isinstance(event, Attendance | Gap | OptOut):
            notice = Notice(event, order)
            self.storage.put(notice)
            # A gap also covers what was said at the very time of its start.
            place, until = ((event.at, 0), event.until) if isinstance(event, Gap) else (order, None)
            agenda.changed(keys_of(notice), place, until)
        elif isinstance(event, Reaction | PollVote | ReactionsCleared):
            agenda.changed([marks_key(event.message_id)], order)
            if puts_on_record(event):
                self._list(event.message_id, agenda)
        else:
            self._list(event.message_id, agenda)
            if isinstance(event, Strike):
                agenda.changed([marks_key(event.message_id)], START, event.at)
        if isinstance(event, Message | Edit):
            for person in event.mentions or ():
                self._meet(order, person, agenda)
        elif isinstance(event, Amendment):
            if event.owner:
                self._meet(order, event.owner, agenda)
        elif not isinstance(event, Objection | Strike) and (actor := getattr(event, "person", None)):
            self._meet(order, actor, agenda)

    def _list(self, message_id: str, agenda: Agenda) -> None:
        for order, event in self.storage.about(message_id):
            if isinstance(event, Message):
                agenda.add(order, message_id)

    def _meet(self, order: Order, person: Person, agenda: Agenda) -> None:
        """A name that turns out to be older than we knew may change how the messages since then are read."""
        names = self.storage.people().get(person.id, ())
        others, known_from = [], END
        for first, known in names:
            if known.name != person.name or known.aliases != person.aliases:
                others.append((first, known))
            elif first <= order:
                return
            else:
                known_from = first
        self.storage.put_person(sorted([*others, (order, person)], key=itemgetter(0)))
        self._directory.add(order, person)
        agenda.renamed(order, known_from)

    def _read_again(self, message_id: str, agenda: Agenda) -> tuple[Turn, Needs] | None:
        events = self.storage.about(message_id)
        turn = last_wording(events)
        if turn is None:
            return None
        record, old = Record(self.storage, self.rules, turn.order), self.storage.turn(message_id)

        def acts_of(wording: Turn) -> tuple[Act, ...]:
            # What an earlier wording looks up is not noted, since the keys would outlast its words.
            seen = record if wording is turn else Record(self.storage, self.rules, turn.order)
            return read(Context(wording, events, seen, self.storage, self._directory))

        try:
            turn.acts = () if turn.deleted else acts_of(turn)
            if is_unchanged(turn, old, events, acts_of):
                turn.acts += (Unchanged(span=(0, 0)),)
        except Exception as error:
            self._fail(error, turn)
            turn.acts = (Unread(span=(0, len(turn.message.text)), why=_FAULT),)
        if turn != old:
            self.storage.put(turn)
            agenda.replaced(old, turn)
        return turn, record.needs

    def _judge_again(self, turn: Turn, needs: Needs) -> list[Finding]:
        before, events = self.storage.findings_on(turn.id), self.storage.about(turn.id)
        try:
            fresh = self._findings_in(turn, needs) if turn.acts or self._extra_checks else []
        except Exception as error:
            self._fail(error, turn)
            fresh = [set_aside(self.channel, turn.message)]
        if not (fresh or before or len(events) > 1):
            return []
        checks = [event for _, event in events if isinstance(event, WebCheck | WorkCheck)]
        if checks and not turn.deleted:
            fresh = with_witnessed(fresh, list(witnessed(self.channel, turn.message, checks)))
        objected = {event.finding_id for _, event in events if isinstance(event, Objection)}
        earlier = {finding.id: finding for finding in before}
        now = (
            self._without_deleted(self._warily(settled_late(finding, checks), earlier.get(finding.id), turn), needs)
            for finding in reconciled(turn, fresh, before, objected)
        )
        changed = [finding for finding in now if finding != earlier.get(finding.id)]
        self.storage.put_findings(changed)
        return changed

    def _findings_in(self, turn: Turn, needs: Needs, supposing: Supposing | None = None) -> list[Finding]:
        message, findings = turn.message, []
        for act in turn.acts:
            if isinstance(act, Claim):
                ruling = self._ruling_on(act, turn, needs, supposing)
                finding = finding_of(self.channel, message, act.kind, act.span, ruling, act.claimed)
                findings.append(replace(finding, check=act.check) if isinstance(act, Worked) else finding)
            elif isinstance(act, Unread) and act.why == _FAULT:
                findings.append(set_aside(self.channel, message))
        for extra in () if turn.deleted else self._extra_checks:
            findings += extra(self.channel, turn, Record(self.storage, self.rules, turn.order, needs=needs))
        return sorted(findings, key=lambda finding: (finding.span, finding.is_contradiction))

    def _ruling_on(self, claim: Claim, turn: Turn, needs: Needs, supposing: Supposing | None) -> Ruling:
        """An edited claim is false only if it was so both when it was posted and when it was edited."""
        ruling = check(claim, turn, Record(self.storage, self.rules, turn.order, needs=needs, supposing=supposing))
        if ruling.verdict is Verdict.CONTRADICTED and (edited_at := turn.message.edited_at) is not None:
            moment = max(turn.order, (edited_at, LAST_ARRIVAL))
            return check(claim, turn, Record(self.storage, self.rules, moment, needs=needs, without=turn.id))
        return ruling

    def _warily(self, finding: Finding, earlier: Finding | None, turn: Turn) -> Finding:
        """Erased words may have been all that bore a claim out, so after an erasure no settled verdict turns red."""
        if not (finding.is_contradiction and earlier) or earlier.verdict in (None, Verdict.CONTRADICTED):
            return finding
        has_expired = any(gap.reason == EXPIRED for gap in self.record.gaps(START[0]))
        if not has_expired and next(self.storage.before(FORGOTTEN, turn.order), None) is None:
            return finding
        explanation = f"{finding.headline} Words that may bear on it have been erased."
        return replace(finding, verdict=Verdict.DISPUTED, severity=Severity.INFO, explanation=explanation, hint=None)

    def _without_deleted(self, finding: Finding, needs: Needs) -> Finding:
        """A finding that someone objected to keeps its evidence for review, but not the words that were taken back."""
        if finding.status is not Status.WITHDRAWN or not finding.evidence:
            return finding
        record = Record(self.storage, self.rules, (finding.at, LAST_ARRIVAL), needs=needs)
        kept = (item for item in finding.evidence if not item.message_id or record.turn(item.message_id))
        return replace(finding, evidence=tuple(kept))

    def _fail(self, error: Exception, turn: Turn) -> None:
        if self._on_failure is None:
            raise error
        self._on_failure(error, note_on(error, f"message {turn.id!r} in {self.channel.key!r} was not checked"))
