"""An agent asks named people to approve exact words, waits, and may use their approval once."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from hashlib import blake2s
from secrets import token_hex
from typing import NamedTuple

from adapters.store.state.formal_votes import RESULT, Called
from adapters.store.store import Store
from bot.config.settings import Settings
from bot.features.check.steps import STILL_HEARD
from bot.features.scope import ChannelScope
from bot.features.votes.calling import FloodError, fit_to_show, people_named, refuse_a_flood
from bot.features.votes.holding import expiry_of
from core.acts.votes import NO, YES
from core.chat.platform import HoldsVotes
from core.errors import InputError
from core.events import Channel, Person, Poll, RequestStep, Terms, VoteCall
from core.judge import Judge
from core.judging.formal import doubt_about_approval, formal_in
from core.judging.voting import who_voted
from core.text.periods import DAY, HOUR
from core.witnesses.gate import Action, GateResult, Need, Risk

LONGEST_WAIT = DAY

_UNNAMED = "an unnamed agent"
_OPEN_FOR = HOUR  # for a caller that does not wait
_POLL = 0.2
_PATIENCE = 10  # seconds for the service to post, close or confirm
_UNHEARD = "OnRecord is not hearing that channel now."


class ApprovalRequest(NamedTuple):
    action: str
    channel: str
    approvers: Sequence[str]
    caller: str | None = None
    need: Need = Need.MAJORITY
    wait: float = 0


async def request_approval(
    scope: ChannelScope, settings: Settings, request: ApprovalRequest, risk: Risk = Risk.HIGH
) -> GateResult:
    """Repeating a request resumes the earlier one, until its caller has been given the outcome."""
    store = scope.store
    channel = await scope.live_channel(request.channel)
    call = await _call_for(request, store, channel, settings)

    def instead(earlier: list[Called]) -> VoteCall | None:
        for other, steps in ((each.call, each.steps) for each in earlier if each.call):
            is_same = (other.text, other.terms.request) == (call.text, call.terms.request)
            is_told = "used" in steps or "declined" in steps
            if is_same and not is_told and call.at < other.terms.deadline + other.terms.valid_for:
                return other
        refuse_a_flood(call, earlier, settings)
        return None

    action, reason, finding = Action.ESCALATE, f"{_UNHEARD} Nobody was asked.", None
    try:
        if time.time() - (await store.channels.heard_until(channel) or 0) <= STILL_HEARD:
            opened = await store.votes.open(channel, call, instead)
            action, reason = await _answer(store, channel, opened, until=call.at + request.wait)
            finding = next(iter(await store.findings_on(channel, RESULT + opened.message_id)), None)
    except FloodError as error:
        reason = f"Nobody was asked: {error}."
    confidence = float(action is not Action.ESCALATE)
    return GateResult(action=action, reason=reason, risk=risk, confidence=confidence, finding=finding)


async def with_approvers(platform: HoldsVotes, channel: Channel, call: VoteCall) -> VoteCall:
    """Only the service can look names up, so a request has them as they were given until its card is posted."""
    terms, caller = call.terms, call.person
    people = await people_named(platform, channel, [voter.name for voter in terms.voters])
    own = caller.name.casefold()
    voters = tuple(each for each in people if caller.id != each.id and not _goes_by(each, own))
    if not voters:
        raise InputError("the caller cannot approve its own request")
    need = Need(terms.request.partition(":")[0])
    needed = {Need.ANY: 1, Need.MAJORITY: len(voters) // 2 + 1, Need.ALL: len(voters)}[need]
    terms = replace(terms, voters=voters, needed=needed, veto=need is Need.ANY)
    return replace(call, poll=replace(call.poll, terms=terms))


async def _call_for(request: ApprovalRequest, store: Store, channel: Channel, settings: Settings) -> VoteCall:
    name = (request.caller or _UNNAMED).removeprefix("@")
    approvers = sorted({approver.removeprefix("@") for approver in request.approvers})
    if not 0 < len(approvers) <= 100:
        raise InputError("a request needs from 1 to 100 approvers")
    if not all(each.strip() and each.isprintable() and len(each) <= 100 for each in (name, *approvers)):
        raise InputError("a name has from 1 to 100 visible characters")
    if not 0 <= request.wait <= LONGEST_WAIT:
        raise InputError(f"the wait is from 0 to {LONGEST_WAIT:,.0f} seconds")
    people = await store.consult(channel, lambda judge: judge.record.people())
    known = [person for person in people if person.bot and _goes_by(person, name.casefold())]
    # A second person of the same name would make that name doubtful in every claim.
    caller = known[0] if len(known) == 1 else Person(id=f"agent:{name.casefold()}", name=name, bot=True)
    asked = blake2s(ascii((name.casefold(), approvers)).encode(), digest_size=16).hexdigest()
    now = time.time()
    terms = Terms(
        id=token_hex(5),
        deadline=now + (request.wait or _OPEN_FOR),
        voters=tuple(Person(id=f"?{approver}", name=approver) for approver in approvers),
        early=True,
        request=f"{request.need}:{asked}",
        valid_for=60 * settings.approval_minutes,
    )
    poll = Poll(options=(YES, NO), terms=terms)
    return VoteCall(at=now, message_id=terms.id, person=caller, text=fit_to_show(request.action), poll=poll)


def _goes_by(person: Person, name: str) -> bool:
    return name in map(str.casefold, (person.id, person.name, *person.aliases))


async def _answer(store: Store, channel: Channel, call: VoteCall, until: float) -> tuple[Action, str]:
    vote_id, deadline, began = call.message_id, call.terms.deadline, time.time()
    tell = partial(_tell, store, channel, call)
    await store.votes.posted(channel, vote_id)
    while not (called := await store.votes.called(channel, vote_id)).is_closed:
        now = time.time()
        if failed := called.steps.get("failed"):
            await tell("declined")
            raise InputError(f"nobody was asked: {failed.text}")
        if now > max(deadline, began) + _PATIENCE:
            await tell("declined")
            return Action.ESCALATE, f"Timed out. {_UNHEARD}"
        if until <= now < deadline:
            return Action.ESCALATE, "Not answered yet. The request stays open: ask again in the same words."
        await asyncio.sleep(_POLL)

    if not await _is_heard_now(store, channel, vote_id):
        return Action.ESCALATE, f"{_UNHEARD} Ask again in the same words."
    action, reason = await store.consult(channel, partial(_go_ahead, card_id=called.card_id))
    if action is Action.PROCEED and await tell("used"):
        return action, reason
    await tell("declined")
    if revoked := (await store.votes.called(channel, vote_id)).steps.get("revoked"):
        return Action.ABORT, f"{revoked.by} revoked the approval."
    if action is Action.PROCEED:
        return Action.ESCALATE, "The approval has been used already."
    return action, reason


async def _tell(store: Store, channel: Channel, call: VoteCall, action: str) -> bool:
    """Log what the caller is told. If several callers ask at once, only one gets True."""
    step = RequestStep(at=time.time(), message_id=call.message_id, action=action, by=call.person.name)
    ended = [replace(step, action=each).key for each in ("used", "declined", *["revoked"] * (action == "used"))]
    return await store.votes.add(channel, call.message_id, [step], unless=ended)


def _go_ahead(judge: Judge, card_id: str | None) -> tuple[Action, str]:
    vote = formal_in(judge.record, card_id)
    if not (vote and vote.result and vote.closing):
        return Action.ESCALATE, "The request is no longer on record."
    said = f"{vote.closing.message.text} {who_voted(vote)}".strip()
    if vote.result.winner is None:
        return Action.ABORT if vote.result.early else Action.ESCALATE, said
    if time.time() >= expiry_of(vote):
        return Action.ESCALATE, "The approval has expired."
    doubt = doubt_about_approval(vote, judge.record)
    return (Action.ESCALATE, doubt) if doubt else (Action.PROCEED, said)


async def _is_heard_now(store: Store, channel: Channel, vote_id: str) -> bool:
    """The service looks at a card only while it is connected and has read all that it missed."""
    await store.votes.add(channel, vote_id, [])
    asked_at = time.time()
    while 0 < ((await store.votes.called(channel, vote_id)).due_at or 0) <= asked_at:
        if time.time() > asked_at + _PATIENCE:
            return False
        await asyncio.sleep(_POLL / 2)
    return all(state.recording for state in await store.channels.with_keys([channel.key]))
