"""What callers send."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from adapters.files.tidying import tidy
from bot.features.answers import query
from bot.features.api import LONGEST_CONTEXT, LONGEST_MESSAGE
from bot.features.votes.calling import LONGEST_MOTION
from bot.features.votes.requesting import LONGEST_WAIT
from core.witnesses.gate import Need, Risk
from core.witnesses.record import LONGEST_ASKED

MESSAGE_ID = r"^[A-Za-z0-9][A-Za-z0-9._:@-]{0,127}$"
LARGEST_BATCH = 100

# Before the length is checked, since pydantic refuses a string that holds half a character.
_Tidied = BeforeValidator(lambda value: tidy(value) if isinstance(value, str) else value)
_Parsed = BeforeValidator(lambda value: datetime.fromisoformat(value) if isinstance(value, str) else value)

MessageId = Annotated[str, Field(pattern=MESSAGE_ID)]
Name = Annotated[str, Field(min_length=1, max_length=300), _Tidied]
Content = Annotated[str, Field(min_length=1, max_length=LONGEST_MESSAGE, examples=["5 votes for Redis"]), _Tidied]


class _Body(BaseModel):
    # A misspelt `approvers` must not pass a gate.
    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True)


class Tool(_Body):
    command: Annotated[str, Field(max_length=LONGEST_MESSAGE, examples=["pytest -q"]), _Tidied]
    output: Annotated[str, _Tidied] | None = None
    exit_status: int | None = None
    edits: Annotated[list[Annotated[str, _Tidied]], Field(max_length=1000)] | None = None
    """The files that it changed."""


class NewMessage(_Body):
    content: Content | None = None
    """Needed unless there is a `tool`."""
    tool: Tool | None = None
    """What the sender ran or edited. Its later claims of work are held to that."""
    id: MessageId | None = None
    """Unique in the channel. With one, sending the message again is safe. Otherwise one is made up."""
    thread: MessageId | None = None
    """A message in the thread that this one joins."""
    reply_to: MessageId | None = None
    """The message that this one answers."""
    sender: Name | None = None
    """Needed with the operator's token. An agent's token fixes it."""
    bot: bool | None = None
    """Whether the sender is an agent, and so is scored. With an agent's token it always is."""
    timestamp: Annotated[AwareDatetime, _Parsed] | None = None
    """When it was said, if not now. For the operator's token only."""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.content or self.tool):
            raise ValueError("give its content, or a tool's run")
        return self


class Batch(_Body):
    messages: Annotated[list[NewMessage], Field(min_length=1, max_length=LARGEST_BATCH)]


class NewWording(_Body):
    content: Content


class Draft(_Body):
    channel: Name
    content: Content
    thread: Name | None = None
    """A message in the thread that it would join."""
    sender: Name | None = None
    """Who "I" is. Needed with the operator's token. An agent's token fixes it."""


class RecordQuestion(_Body):
    question: Annotated[str, Field(min_length=1, max_length=query.LONGEST_QUESTION, examples=["when do we launch?"])]
    channel: Name | None = None
    """By default, all that the token may read."""


class Claim(_Body):
    claim: Annotated[str, Field(min_length=1, max_length=LONGEST_ASKED, examples=["we approved the deploy"]), _Tidied]
    channel: Name | None = None
    """The channel whose record is asked first."""
    context: Annotated[str, Field(max_length=LONGEST_CONTEXT), _Tidied] = ""
    """What the claim refers to, for the models. It is never searched for."""
    panel: bool = False
    """Also ask several models, each apart."""
    caller: Name | None = None
    """Who is asking: their own ballots and decisions never count. An agent's token fixes it."""
    approvers: Annotated[list[Name], Field(max_length=100)] = []
    """Count only these people's ballots."""


class GatedClaim(Claim):
    risk: Annotated[Risk, Field(strict=False)] = Risk.MEDIUM


class Approval(_Body):
    action: Annotated[str, Field(min_length=1, max_length=LONGEST_MOTION, examples=["deploy 2.3 to prod"]), _Tidied]
    """What you will do. An approval covers exactly these words."""
    channel: Name
    approvers: Annotated[list[Name], Field(min_length=1, max_length=100)]
    """People, user groups or roles, by name or id."""
    need: Annotated[Need, Field(strict=False)] = Need.MAJORITY
    wait: Annotated[float, Field(ge=0, le=LONGEST_WAIT)] = 0
    """Seconds. With 0 the request stays open for an hour, and sending it again fetches the answer."""
    caller: Name | None = None
    """An agent's token fixes it."""
    risk: Annotated[Risk, Field(strict=False)] = Risk.HIGH
