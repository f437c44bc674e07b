"""The routes that write to one of the API's channels."""

import time
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Path, Query

from adapters.reports.json_report import SCHEMA
from bot.surfaces.http.api import answers
from bot.surfaces.http.api.bodies import MESSAGE_ID, Batch, NewMessage, NewWording
from bot.surfaces.http.api.callers import Caller, Calling
from bot.surfaces.http.api.conversation import ApiConversation
from bot.surfaces.http.platform import CHANNEL_NAME
from bot.surfaces.http.refusals import Json
from core.events import Deletion, Edit, Objection, Person, Reaction
from core.findings import Withdrawal

router = APIRouter(prefix="/channels/{channel}", tags=["messages"])

_OPERATOR = Person(id="?operator", name="The operator")  # no sender's id starts so
_NAMED = Path(
    description="One of the API's own channels. The first message makes it.",
    json_schema_extra={"pattern": f"^{CHANNEL_NAME}$"},
    examples=["eng"],
)


async def _conversation(caller: Calling, channel: Annotated[str, _NAMED]) -> ApiConversation:
    return ApiConversation(caller, channel)


In = Annotated[ApiConversation, Depends(_conversation)]
Id = Annotated[str, Path(alias="id", pattern=MESSAGE_ID)]
Wait = Annotated[float, Query(ge=0, le=600, description="Seconds to wait until the outcome is `settled`.")]
Emoji = Annotated[str, Path(pattern=r"^[^\s:/\x00-\x1f]{1,100}$", description="A character, or a name such as `+1`.")]
Sender = Annotated[str | None, Query(description="Needed with the operator's token. An agent's token fixes it.")]


@router.post("/messages", response_model=answers.Outcome)
async def post_message(conversation: In, body: NewMessage, wait: Wait = 0) -> Json:
    """Record a message, and get its findings and the bot's reply."""
    [outcome] = await conversation.post([body], wait=wait)
    return Json(outcome)


@router.post("/batch", response_model=answers.Outcomes)
async def post_batch(caller: Calling, conversation: In, body: Batch, wait: Wait = 0) -> Json:
    """Record several messages in order. Each counts as a request against the rate."""
    caller.allowance.owe(len(body.messages) - 1)
    return Json({"schema": SCHEMA, "messages": await conversation.post(body.messages, wait=wait)})


@router.get("/messages/{id}", response_model=answers.Outcome)
async def get_outcome(conversation: In, message_id: Id, wait: Wait = 0) -> Json:
    """A message's findings and the reply, as they now stand."""
    [outcome] = await conversation.outcomes([await conversation.message(message_id)], wait=wait)
    return Json(outcome)


@router.patch("/messages/{id}", response_model=answers.Outcome)
async def edit_message(conversation: In, message_id: Id, body: NewWording, wait: Wait = 0) -> Json:
    """Reword a message, and have it checked again."""
    message = await conversation.standing_message(message_id)
    conversation.must_own(message)
    await conversation.record([Edit(at=time.time(), message_id=message_id, text=body.content)])
    [outcome] = await conversation.outcomes([message], wait=wait)
    return Json(outcome)


@router.delete("/messages/{id}", status_code=204)
async def delete_message(conversation: In, message_id: Id) -> None:
    """Delete a message. Its findings are withdrawn, but an agent's score does not forget them."""
    conversation.must_own(await conversation.message(message_id))
    await conversation.record([Deletion(at=time.time(), message_id=message_id)])


@router.put("/messages/{id}/reactions/{emoji}", status_code=204)
async def add_reaction(
    caller: Calling, conversation: In, message_id: Id, emoji: Emoji, sender: Sender = None, bot: bool | None = None
) -> None:
    """React to a message. On a vote, this can be a ballot."""
    await _react(caller, conversation, message_id, emoji, sender, bot, added=True)


@router.delete("/messages/{id}/reactions/{emoji}", status_code=204)
async def remove_reaction(
    caller: Calling, conversation: In, message_id: Id, emoji: Emoji, sender: Sender = None, bot: bool | None = None
) -> None:
    """Take a reaction back."""
    await _react(caller, conversation, message_id, emoji, sender, bot, added=False)


@router.post("/findings/{id}/not-right", status_code=204)
async def mark_not_right(caller: Calling, conversation: In, finding_id: Id) -> None:
    """Withdraw a contradiction as wrong, so that it counts against nobody. For the operator's token only."""
    caller.must_be_the_operator()
    finding = await caller.service.store.finding(conversation.channel, finding_id)
    if finding is None:
        raise HTTPException(404, f"there is no finding {finding_id!r} in {conversation.channel.id!r}")
    if not finding.is_contradiction and finding.withdrawal is not Withdrawal.NOT_RIGHT:
        raise HTTPException(409, "that finding is not a contradiction that stands")
    objection = Objection(at=time.time(), message_id=finding.message_id, finding_id=finding.id, person=_OPERATOR)
    await caller.service.apply(conversation.channel, [objection])


async def _react(
    caller: Caller,
    conversation: ApiConversation,
    message_id: str,
    emoji: str,
    sender: str | None,
    bot: bool | None,
    *,
    added: bool,
) -> None:
    person = caller.sender(sender, bot=bot)
    await conversation.standing_message(message_id)
    await conversation.record(
        [Reaction(at=time.time(), message_id=message_id, person=person, emoji=emoji, added=added)]
    )
