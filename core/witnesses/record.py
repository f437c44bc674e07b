"""The record as a witness on a claim that was handed in, and not said in the channel."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace

from core.claims.kind import Claim
from core.claims.scene import Scene
from core.errors import InputError
from core.events import NO_TIME, Channel, Gap, Message, Person, PollVote, Reaction, Strike
from core.findings import TEAM, Finding, Ruling, Verdict
from core.judge import Judge
from core.ledger.ledger import Ledger
from core.ledger.people import People
from core.ledger.said import Order, Said
from core.ledger.view import View
from core.rulings import finding_of
from core.witnesses.approval import approved_matter, check_approval
from core.witnesses.wording import unchecked_parts

LONGEST_ASKED = 2000
NO_CHANNEL = Channel(platform="check", workspace="", id="check")

_ASKER = Person(id="?asker", name="The asker")


def asked(text: str, now: float | None, judge: Judge | None = None) -> Message:
    """The claim as a message that comes after all that is on record; without `now`, just after."""
    if len(text) > LONGEST_ASKED:
        raise InputError(f"a claim has at most {LONGEST_ASKED:,} characters, and this has {len(text):,}")
    at = max(now or NO_TIME, _just_after(judge.ledger) if judge else NO_TIME)
    return Message(id="check", at=at, sender=_ASKER, text=text.strip())


def people_of(judge: Judge) -> list[Person]:
    return list(People(View(judge.ledger)).known.values())


def on_record(
    judge: Judge,
    message: Message,
    *,
    caller: str | None = None,
    approvers: Sequence[str] = (),
    unheard: Gap | None = None,
) -> list[Finding]:
    """The caller's ballots and decisions never count; where approvers are listed, only theirs do."""
    people = people_of(judge)
    callers = {person.id for person in _called(caller, people)} if caller else set()
    allowed = {_approver(name, people).id for name in approvers}
    judge = copy(judge)
    judge.ledger = _striking(judge.ledger, lambda who: who in callers or bool(allowed and who not in allowed), unheard)

    if matter := approved_matter(message.text):
        said = Said(message, (message.at, 2**63))
        scene = Scene(said, View(judge.ledger, said.order), now=message.at, rules=judge.rules, archive=judge.archive)
        whole = Claim(span=(0, len(message.text)))
        findings = [finding_of(judge.channel, said, "vote_outcome", whole, check_approval(matter, scene))]
    else:
        findings = [_not_on_own_word(finding, callers) for finding in judge.check(message)]
    if caller and not callers:
        # An agent that never spoke is no error, but a misspelt name must not pass unseen.
        note = f'Nobody called "{caller}" is on record here, so no ballot was left out as the caller\'s.'
        return [replace(finding, explanation=f"{finding.explanation} {note}", hint=note) for finding in findings]
    return findings


def unsettled(channel: Channel, message: Message, span: tuple[int, int], why: str) -> Finding:
    """For words about the team that the record does not settle, and that no outside witness can."""
    return finding_of(channel, Said(message, (message.at, 0)), TEAM, Claim(span=span), Ruling.unverifiable(why))


def with_the_rest(channel: Channel, message: Message, findings: Sequence[Finding]) -> list[Finding]:
    """A true half must not carry an unchecked half through the gate."""
    rest = unchecked_parts(message.text, findings)
    return [*findings, *(unsettled(channel, message, span, "That part of the claim was not checked.") for span in rest)]


def _just_after(ledger: Ledger) -> float:
    marks = (event.at for entries in ledger.annotations.values() for _, event in entries)
    return max((*(said.at for said in ledger.messages[-1:]), *marks), default=NO_TIME)


def _called(name: str, people: Sequence[Person]) -> list[Person]:
    """By id first, since anyone can take a display name."""
    wanted = name.removeprefix("@").casefold()
    by_name = [person for person in people if wanted in map(str.casefold, (person.name, *person.aliases))]
    return [person for person in people if person.id == name] or by_name


def _approver(name: str, people: Sequence[Person]) -> Person:
    found = _called(name, people)
    if len(found) > 1:
        raise InputError(f"the approver {name!r} may be any of {', '.join(p.id for p in found)}: give the id")
    return found[0] if found else Person(id=f"?{name}", name=name)


def _striking(ledger: Ledger, is_barred: Callable[[str], bool], gap: Gap | None) -> Ledger:
    """A copy in which nothing that barred people said or marked is a ballot or a decision."""
    strikes: list[tuple[Order, Strike]] = []
    for said in ledger.messages:
        entries = ledger.annotations.get(said.id, [])
        voices = {said.sender.id, *(e.person.id for _, e in entries if isinstance(e, Reaction | PollVote))}
        strikes += (
            (said.order, Strike(at=said.at, message_id=said.id, author_id=who, person=_ASKER))
            for who in filter(is_barred, voices)
        )
    return ledger.supposing(gap=gap, strikes=strikes)


def _not_on_own_word(finding: Finding, callers: set[str]) -> Finding:
    if finding.verdict is Verdict.SUPPORTED and finding.evidence and {e.sender_id for e in finding.evidence} <= callers:
        explanation = f"{finding.explanation} That rests on the caller's own words alone."
        return replace(finding, verdict=Verdict.DISPUTED, explanation=explanation)
    return finding
