"""The record as a witness on a claim that was handed in, and not said in the channel."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from core.errors import InputError
from core.events import NO_TIME, Channel, Event, Gap, Message, Person
from core.findings import APPROVAL, TEAM, WORK, Finding, Ruling, Verdict
from core.judge import Judge
from core.judging.approval import Asking, check_approval, doubt_since
from core.judging.findings import finding_of
from core.readers.reading import read_approved
from core.record.entries import CALLS
from core.record.record import Record, Supposing
from core.witnesses.gate import Risk
from core.witnesses.wording import unchecked_parts

LONGEST_ASKED = 2000
DRAFT = "?draft"  # no platform's id
NO_CHANNEL = Channel(platform="check", workspace="", id="check")

_MATTERS_OF_FACT = ("mention", "presence", "response", WORK)
_MARKED_LATELY = 200  # messages
_ASKER = Person(id="?asker", name="The asker")


def asked(text: str, now: float | None, judge: Judge | None = None) -> Message:
    """The claim as a message that comes after all that is on record; without `now`, just after."""
    if len(text) > LONGEST_ASKED:
        raise InputError(f"a claim has at most {LONGEST_ASKED:,} characters, and this has {len(text):,}")
    at = max(now or NO_TIME, _just_after(judge) if judge else NO_TIME)
    return Message(id="check", at=at, sender=_ASKER, text=text.strip())


def drafted(text: str, now: float | None, judge: Judge, *, sender: Person | str, thread: str | None) -> Message:
    """The same, for words that someone is about to post. A sender who has not spoken yet is taken for a bot."""
    if isinstance(sender, str):
        newcomer = Person(id=sender.removeprefix("@").casefold(), name=sender, bot=True)
        sender = _one_called(sender, people_of(judge), "sender") or newcomer
    parent = judge.record.turn(thread)
    return replace(asked("", now, judge), id=DRAFT, sender=sender, text=text, thread=parent.root if parent else thread)


def people_of(judge: Judge) -> list[Person]:
    return judge.record.people()


def on_record(
    judge: Judge,
    message: Message,
    *,
    caller: str | None = None,
    approvers: Sequence[str] = (),
    risk: Risk | None = None,
    unheard: Gap | None = None,
    remarks: Sequence[Event] = (),
) -> list[Finding]:
    """With a `risk`, someone is about to act on the answer. `remarks` has any model's reading of the claim."""
    people = people_of(judge)
    asking = Asking(
        callers=frozenset(person.id for person in _called(caller, people)) if caller else frozenset(),
        approvers=frozenset(_approver(name, people) for name in approvers),
        high_risk=risk is Risk.HIGH,
    )
    context = judge.context(message, remarks)
    record = Record(judge.storage, judge.rules, context.order, supposing=Supposing(unheard=unheard))
    if approved := read_approved(context):
        ruling = check_approval(approved, record, asking)
        findings = [finding_of(judge.channel, message, APPROVAL, approved.span, ruling)]
    else:
        findings = judge.check(message, remarks, supposing=Supposing(unheard=unheard))
        if risk or caller or approvers:
            counted = judge.check(message, remarks, supposing=Supposing(unheard=unheard, counts=asking.accepts))
            findings = [_fit_to_act_on(finding, counted, record, asking) for finding in findings]
    if caller and not asking.callers:
        # An agent that never spoke is no error, but a misspelt name must not pass unseen.
        note = f'Nobody called "{caller}" is on record here, so no ballot was left out as the caller\'s.'
        return [replace(finding, explanation=f"{finding.explanation} {note}", hint=note) for finding in findings]
    return findings


def unsettled(channel: Channel, message: Message, span: tuple[int, int], why: str) -> Finding:
    """For words about the team that the record does not settle, and that no outside witness can."""
    return finding_of(channel, message, TEAM, span, Ruling.unverifiable(why))


def with_the_rest(channel: Channel, message: Message, findings: Sequence[Finding]) -> list[Finding]:
    """A true half must not carry an unchecked half through the gate."""
    rest = unchecked_parts(message.text, findings)
    return [*findings, *(unsettled(channel, message, span, "That part of the claim was not checked.") for span in rest)]


def _just_after(judge: Judge) -> float:
    """Reactions, answers to polls and calls may be later than the last message."""
    events = (event for turn in judge.record.newest(_MARKED_LATELY) for event in judge.events_about(turn.id))
    return max([next((call.order[0] for call in judge.record.notices(CALLS)), NO_TIME), *(each.at for each in events)])


def _called(name: str, people: Sequence[Person]) -> list[Person]:
    """By id first, since anyone can take a display name."""
    wanted = name.removeprefix("@").casefold()
    by_name = [person for person in people if wanted in map(str.casefold, (person.name, *person.aliases))]
    return [person for person in people if person.id == name] or by_name


def _one_called(name: str, people: Sequence[Person], role: str) -> Person | None:
    found = _called(name, people)
    if len(found) > 1:
        raise InputError(f"the {role} {name!r} may be any of {', '.join(p.id for p in found)}: give the id")
    return next(iter(found), None)


def _approver(name: str, people: Sequence[Person]) -> str:
    found = _one_called(name, people, "approver")
    return found.id if found else f"?{name}"


def _fit_to_act_on(finding: Finding, counted: Sequence[Finding], record: Record, asking: Asking) -> Finding:
    """ "Redis won" or "Ana said go" can serve as a go-ahead, so they meet the doubts that an approval does."""
    if finding.verdict is not Verdict.SUPPORTED or finding.kind in _MATTERS_OF_FACT:
        return finding
    sources = [record.person(item.sender_id) for item in finding.evidence if item.sender_id]
    turns = [turn for item in finding.evidence if (turn := record.turn(item.message_id))]
    holds = any(each.span == finding.span and each.verdict is Verdict.SUPPORTED for each in counted)
    if not holds or (sources and not any(map(asking.accepts, sources))):
        explanation = f"{finding.explanation} That rests on the word of the caller, or of others who may not approve."
        return replace(finding, verdict=Verdict.DISPUTED, explanation=explanation)
    doubt = doubt_since(min(turns, key=attrgetter("order")), finding.evidence, record, asking) if turns else None
    if doubt is None:
        return finding
    explanation = f"{finding.explanation} {doubt.explanation}"
    return replace(finding, verdict=Verdict.DISPUTED, explanation=explanation, evidence=doubt.evidence)
