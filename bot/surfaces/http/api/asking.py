"""The routes by which an agent asks before it speaks or acts."""

from fastapi import APIRouter, HTTPException

from bot.features import api
from bot.features.check.steps import CheckRequest
from bot.features.votes import requesting
from bot.surfaces.http.api import answers
from bot.surfaces.http.api.bodies import Approval, Claim, Draft, GatedClaim, RecordQuestion
from bot.surfaces.http.api.callers import Caller, Calling
from bot.surfaces.http.refusals import Json
from core.witnesses.gate import Risk

router = APIRouter(tags=["checks"])


@router.post("/check", response_model=answers.Check)
async def check_claim(caller: Calling, body: Claim) -> Json:
    """Check one claim against a channel's record, then the web. It is not recorded."""
    return await _check(caller, body, None)


@router.post("/gate", response_model=answers.GatedCheck)
async def gate(caller: Calling, body: GatedClaim) -> Json:
    """Whether to act on a claim. The status is 200 whatever the answer: act only if `gate.action` is `proceed`."""
    return await _check(caller, body, body.risk)


@router.post("/approvals", response_model=answers.GatedCheck)
async def request_approval(caller: Calling, body: Approval) -> Json:
    """Ask people to approve an action, with buttons in their channel. Act only if `gate.action` is `proceed`."""
    name = caller.own_name(body.caller)
    request = requesting.ApprovalRequest(body.action, body.channel, body.approvers, name, body.need, body.wait)
    answer = await api.answer_approval(caller.scope, caller.service.settings, request, body.risk)
    if await caller.is_revoked():
        raise HTTPException(401, "that token was revoked while it waited")
    return Json(answer)


@router.post("/ask", response_model=answers.Answer)
async def ask(caller: Calling, body: RecordQuestion) -> Json:
    """Answer a question from the record, with the evidence. It is not recorded."""
    names = [body.channel] if body.channel else []
    return Json(await api.answer_question(caller.scope, caller.service.models, body.question, names))


@router.post("/check-draft", response_model=answers.DraftCheck)
async def check_draft(caller: Calling, body: Draft) -> Json:
    """The findings that a message would get if it were posted now. It is not recorded."""
    sender = caller.own_name(body.sender)
    if sender is None:
        raise HTTPException(422, "sender: the operator's token speaks for anyone, so it must say for whom")
    scope, models = caller.scope, caller.service.models
    return Json(await api.answer_draft(scope, models, body.channel, body.content, sender=sender, thread=body.thread))


async def _check(caller: Caller, body: Claim, risk: Risk | None) -> Json:
    question = CheckRequest(
        claim=body.claim,
        channel=body.channel,
        context=body.context,
        panel=body.panel,
        risk=risk,
        caller=caller.own_name(body.caller),
        approvers=body.approvers,
    )
    return Json(await api.answer_check(caller.scope, caller.service.models, question))
