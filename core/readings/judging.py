"""Findings from what models added to the record, beside those of the rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from core.claims.kind import Claim, Kind
from core.claims.readings import at_most_disputed
from core.claims.scene import Scene
from core.events import Channel, Reading, Remark, WebCheck
from core.findings import Finding, Ruling, Severity, Verdict
from core.ledger.ledger import Ledger
from core.ledger.said import Said
from core.readings.gloss import sentence_for
from core.readings.languages import is_foreign
from core.readings.recollection import rule_on
from core.readings.statement import Statement
from core.rulings import finding_of, searching, world_finding
from core.text.periods import DAY
from core.work.judging import work_findings

_LONGEST_VOTE = 300  # in messages


def with_remarks(
    found: list[Finding], scene: Scene, ledger: Ledger, channel: Channel, kinds: Sequence[Kind[Any]]
) -> list[Finding]:
    """What the rules `found` stands, but for a decision or a quote that they could not settle."""
    findings = {finding.id: finding for finding in found}
    remarks = ledger.remarks_on(scene.said.message)
    for remark in remarks:
        if isinstance(remark, WebCheck) and remark.pending:
            added = [searching(channel, scene.said.message, remark.span)] if is_unanswered(remark, remarks) else []
        elif isinstance(remark, WebCheck):
            added = [world_finding(channel, scene.said.message, remark.span, remark.ruling or remark.reason)]
        elif isinstance(remark, Reading):
            added = list(_read_by_model(remark, found, scene, channel, kinds))
        else:
            added = list(work_findings(channel, scene.said.message, remarks))
        findings.update((finding.id, finding) for finding in added)
    return [_if_all_was_read(finding, scene, ledger) for finding in findings.values()]


def is_unanswered(check: WebCheck, remarks: Sequence[Remark]) -> bool:
    return replace(check, pending=False).key not in {each.key for each in remarks}


def is_left_open(statement: Statement, found: Sequence[Finding]) -> bool:
    return all(
        statement.act.is_recollection and finding.verdict is Verdict.UNVERIFIABLE
        for finding in _overlapping(statement, found)
    )


def _overlapping(statement: Statement, found: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in found if finding.overlaps(statement.span)]


def _read_by_model(
    reading: Reading, found: list[Finding], scene: Scene, channel: Channel, kinds: Sequence[Kind[Any]]
) -> Iterator[Finding]:
    for statement in reading.statements:
        if not (statement.act.is_claim and is_left_open(statement, found)):
            continue
        unsettled = next((f for f in _overlapping(statement, found) if f.kind == statement.act), None)
        for claim, ruling in _rulings(statement, scene, kinds):
            if not statement.sure:
                ruling = at_most_disputed(ruling, "The claim may mean something else.")
            # With the rules' own span and value it is the same finding, now settled.
            same = Claim(span=unsettled.span, claimed=unsettled.claimed) if unsettled else claim
            yield finding_of(channel, scene.said, statement.act.value, same, ruling)


def _rulings(statement: Statement, scene: Scene, kinds: Sequence[Kind[Any]]) -> list[tuple[Claim, Ruling]]:
    if statement.act.is_recollection:
        ruling = rule_on(statement, scene)
        return [(Claim(span=statement.span, claimed=statement.value), ruling)] if ruling else []
    restated = Said(scene.said.message, scene.said.order, gloss=sentence_for(statement))
    plain = Scene(restated, scene.view, now=scene.now, rules=scene.rules, archive=scene.archive)
    return [
        (Claim(span=statement.span, claimed=claim.claimed), kind.check(claim, plain))
        for kind in kinds
        if kind.name == statement.act
        for claim in kind.read(plain)
    ]


def _if_all_was_read(finding: Finding, scene: Scene, ledger: Ledger) -> Finding:
    """Where ballots come through a model, one that it has not read yet, or could not, must not make a count wrong."""
    if not (finding.is_contradiction and finding.kind.startswith("vote_")):
        return finding
    cited = {item.message_id for item in finding.evidence}
    recent = scene.view.recent(_LONGEST_VOTE, 7 * DAY)
    if not any(ledger.reading_of(said.message) for said in (*recent, scene.said)):
        return finding
    start = next((at for at, said in enumerate(recent) if said.id in cited), 0)
    # Back to the call, which is not cited.
    start = next((at for at in reversed(range(start)) if recent[at].text != recent[at].message.text), start)
    for said in recent[start:]:
        reading = ledger.reading_of(said.message)
        if not (reading and reading.complete) and is_foreign(said.message.text):
            explanation = f"{finding.headline} Some messages since the vote began have not been read."
            return replace(
                finding, verdict=Verdict.DISPUTED, severity=Severity.INFO, explanation=explanation, hint=None
            )
    return finding
