"""From rulings to the findings that people read, and what becomes of those when a message is judged again."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import blake2s

from core.acts.base import Span
from core.events import Channel, Message
from core.findings import WORK, Finding, Ruling, Status, Value, Withdrawal
from core.record.entries import LONGEST_QUOTE, Turn


def finding_of(
    channel: Channel, message: Message, kind: str, span: Span, ruling: Ruling, claimed: Value = None
) -> Finding:
    text = message.text[span[0] : span[1]]
    identity = "\0".join((channel.key, message.id, kind, text, str(claimed)))
    return Finding(
        id=blake2s(identity.encode("utf-8", "replace"), digest_size=8).hexdigest(),
        channel=channel.label,
        channel_key=channel.key,
        message_id=message.id,
        thread=message.thread,
        at=message.at,
        url=message.url,
        sender=message.sender.name,
        sender_id=message.sender.id,
        sender_is_bot=message.sender.bot,
        claim=text,
        span=span,
        kind=kind,
        status=Status.DONE,
        verdict=ruling.verdict,
        severity=ruling.severity,
        claimed=claimed,
        actual=ruling.actual,
        explanation=f"{ruling.explanation} {ruling.hint}" if ruling.hint else ruling.explanation,
        hint=ruling.hint,
        evidence=ruling.evidence,
    )


def not_checked(channel: Channel, message: Message, kind: str, span: Span, why: str) -> Finding:
    finding = finding_of(channel, message, kind, span, Ruling.unverifiable(f"Not checked. {why}"))
    return replace(finding, status=Status.NOT_CHECKED, verdict=None)


def set_aside(channel: Channel, message: Message) -> Finding:
    """For a message on which a reader or a check raised. It is not known what it claims."""
    span = (0, min(len(message.text), LONGEST_QUOTE))
    return not_checked(channel, message, "unread", span, "OnRecord ran into a fault of its own on this message.")


def withdrawn(finding: Finding, reason: Withdrawal) -> Finding:
    """The verdict stays, for the history. Quotes stay only where the operator needs them to review the case."""
    if reason is Withdrawal.CLAIM_DELETED:
        finding = replace(finding, claim="", evidence=())
    if finding.withdrawal is Withdrawal.NOT_RIGHT:
        return finding
    evidence = finding.evidence if reason is Withdrawal.NOT_RIGHT else ()
    return replace(finding, status=Status.WITHDRAWN, withdrawal=reason, evidence=evidence)


def reconciled(turn: Turn, fresh: Iterable[Finding], before: Sequence[Finding], objected: set[str]) -> list[Finding]:
    """All of a message's findings after it was judged again: the fresh ones, and the earlier ones withdrawn."""
    found = {finding.id: finding for finding in fresh}
    earlier = {finding.id: finding for finding in before}
    # The same words, read a little differently, are the same finding: its reply and any objection to it still apply.
    spare = [old for old in before if old.id not in found and old.claim and turn.words(old.span) == old.claim]
    now: dict[str, Finding] = {}
    for finding in found.values():
        same = (old for old in spare if old.kind == finding.kind and old.overlaps(finding.span))
        if finding.id not in earlier and (old := next(same, None)):
            spare.remove(old)
            finding = replace(finding, id=old.id)
        now[finding.id] = finding
    now.update((old.id, withdrawn(old, _why_gone(old, turn))) for old in before if old.id not in now)
    if turn.deleted:
        return list(now.values())
    refused = [earlier.get(key, now[key]) for key in sorted(objected & now.keys())]
    for finding in now.values():
        if finding.id in objected:
            now[finding.id] = withdrawn(earlier.get(finding.id, finding), Withdrawal.NOT_RIGHT)
        elif finding.is_contradiction and any(_is_about_the_same(each, finding, turn) for each in refused):
            now[finding.id] = withdrawn(finding, Withdrawal.NOT_RIGHT)
    return list(now.values())


def _is_about_the_same(old: Finding, new: Finding, turn: Turn) -> bool:
    """Another reader may take the same words for another kind of claim, or cut them elsewhere."""
    is_reread = old.overlaps(new.span) and turn.words(old.span) == old.claim
    return is_reread or old.claim == new.claim


def _why_gone(finding: Finding, turn: Turn) -> Withdrawal:
    if turn.deleted:
        return Withdrawal.CLAIM_DELETED
    is_still_said = finding.kind != WORK and finding.claim in turn.message.text
    return Withdrawal.EVIDENCE_CHANGED if is_still_said else Withdrawal.CLAIM_EDITED
