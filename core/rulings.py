"""From a witness's ruling to the finding that people read."""

from dataclasses import replace
from hashlib import blake2s

from core.claims.kind import Claim
from core.claims.readings import at_most_disputed
from core.events import Channel, Message
from core.findings import WORLD, Finding, Ruling, Status
from core.ledger.said import Said


def finding_of(channel: Channel, said: Said, kind: str, claim: Claim, ruling: Ruling) -> Finding:
    if said.message.unsure:
        ruling = at_most_disputed(ruling, "The claim may have been misheard.")
    text = said.text[claim.span[0] : claim.span[1]]
    identity = "\0".join((channel.key, said.id, kind, text, str(claim.claimed)))
    return Finding(
        id=blake2s(identity.encode("utf-8", "replace"), digest_size=8).hexdigest(),
        channel=channel.label,
        channel_key=channel.key,
        message_id=said.id,
        thread=said.thread,
        at=said.at,
        url=said.message.url,
        sender=said.sender.name,
        sender_id=said.sender.id,
        sender_is_bot=said.sender.bot,
        claim=text,
        span=claim.span,
        kind=kind,
        status=Status.DONE,
        verdict=ruling.verdict,
        severity=ruling.severity,
        claimed=claim.claimed,
        actual=ruling.actual,
        explanation=f"{ruling.explanation} {ruling.hint}" if ruling.hint else ruling.explanation,
        hint=ruling.hint,
        evidence=ruling.evidence,
    )


def world_finding(channel: Channel, message: Message, span: tuple[int, int], outcome: Ruling | str) -> Finding:
    """The outcome is a ruling, or the reason why there is none."""
    ruling = Ruling.unverifiable(f"Not checked. {outcome}") if isinstance(outcome, str) else outcome
    finding = finding_of(channel, Said(message, (message.at, 0)), WORLD, Claim(span=span), ruling)
    return replace(finding, status=Status.NOT_CHECKED, verdict=None) if isinstance(outcome, str) else finding


def searching(channel: Channel, message: Message, span: tuple[int, int]) -> Finding:
    waiting = world_finding(channel, message, span, "")
    return replace(waiting, status=Status.PENDING, explanation="Looking for sources on the web…")
