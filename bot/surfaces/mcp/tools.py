"""The tools. Their docstrings and parameters are what a model reads, and their names are public."""

from typing import Annotated, Any, Literal

from pydantic import Field

from adapters.reports.json_report import SCHEMA
from bot.features import api
from bot.features.answers.query import LONGEST_QUESTION
from bot.features.check.steps import CheckRequest
from bot.features.models import Models
from bot.features.scope import ChannelScope
from bot.features.trail.proving import prove
from bot.features.votes import requesting
from core.errors import InputError
from core.witnesses.gate import Need, Risk
from core.witnesses.record import LONGEST_ASKED

Answer = dict[str, Any]

_CHANNEL = "A channel's name or key, as `status` lists them."

Channel = Annotated[str, Field(description=_CHANNEL)]
AnyChannel = Annotated[str | None, Field(description=f"{_CHANNEL} Needed for any claim about the team.")]
EveryChannel = Annotated[str | None, Field(description=f"{_CHANNEL} By default, all of them.")]
Claim = Annotated[str, Field(max_length=LONGEST_ASKED, description="One statement of fact, in plain words.")]
Context = Annotated[str, Field(max_length=api.LONGEST_CONTEXT, description="What the claim refers to.")]
Panel = Annotated[bool, Field(description="Also ask several models, each apart.")]
Me = Annotated[str | None, Field(description="Your name in the channel. Leave it out if `status` gives an `agent`.")]


class Tools:
    def __init__(self, scope: ChannelScope, models: Models, *, agent: str | None) -> None:
        self._scope = scope
        self._models = models
        self._agent = agent

    async def check_claim(
        self, claim: Claim, channel: AnyChannel = None, context: Context = "", panel: Panel = False
    ) -> Answer:
        """Check one claim against a channel's record, then the web. Nothing is posted or recorded.

        Each finding has a verdict (supported, contradicted, disputed or unverifiable), an explanation and evidence.
        Unverifiable does not mean false.
        """
        question = CheckRequest(claim=claim, channel=channel, context=context, panel=panel, caller=self._agent)
        return await api.answer_check(self._scope, self._models, question)

    async def check_draft(
        self,
        channel: Channel,
        content: Annotated[str, Field(max_length=api.LONGEST_MESSAGE, description="The whole message.")],
        sender: Me = None,
        thread: Annotated[str | None, Field(description="The id of a message in the thread it would join.")] = None,
    ) -> Answer:
        """Before you post a message, see what the channel's record says of it. Nothing is posted or recorded.

        It reads claims about votes, mentions, attendance, replies and decisions. Where the channel is tied to a
        repository, a claim such as "tests pass" is checked by running them on what is pushed, which can take minutes.
        If `contradicted` is true, correct the message by the findings' explanations.
        """
        name = self._name(sender)
        if name is None:
            raise InputError('give `sender`, so that it is known who "I" is')
        return await api.answer_draft(self._scope, self._models, channel, content, sender=name, thread=thread)

    async def gate(
        self,
        claim: Claim,
        channel: AnyChannel = None,
        risk: Annotated[Literal["low", "medium", "high"], Field(description="How bad a mistake would be.")] = "medium",
        caller: Me = None,
        approvers: Annotated[tuple[str, ...], Field(description="Count only these people's ballots.")] = (),
        context: Context = "",
        panel: Panel = False,
    ) -> Answer:
        """Before you act on a claim, such as "the team approved the deploy", ask whether you should.

        Act only if `gate.action` is `proceed`. `abort`: the claim is contradicted. `escalate`: ask a person.
        `revise`: that was no claim of fact. The caller's own ballots and decisions never count.
        """
        question = CheckRequest(
            claim=claim,
            channel=channel,
            context=context,
            panel=panel,
            risk=Risk(risk),
            caller=self._name(caller),
            approvers=approvers,
        )
        return await api.answer_check(self._scope, self._models, question)

    async def request_approval(
        self,
        action: Annotated[str, Field(description="What you will do, in one line. An approval covers exactly this.")],
        channel: Channel,
        approvers: Annotated[tuple[str, ...], Field(description="People, user groups or roles, by name or id.")],
        need: Annotated[Literal["any", "majority", "all"], Field(description="How many of them.")] = "majority",
        wait: Annotated[float, Field(description="Seconds until it times out. With 0 it stays open for an hour.")] = 0,
        caller: Me = None,
    ) -> Answer:
        """Post a card with buttons that asks people to approve an action, and wait for their answer.

        Act only if `gate.action` is `proceed`, and only once. `abort`: it was refused or revoked; do not ask again.
        `escalate`: see the reason. If it is not answered yet, call again with the same arguments to get the answer.
        """
        request = requesting.ApprovalRequest(action, channel, approvers, self._name(caller), Need(need), wait)
        return await api.answer_approval(self._scope, self._models.settings, request)

    async def ask(
        self,
        question: Annotated[str, Field(max_length=LONGEST_QUESTION, description="One question, in plain words.")],
        channel: EveryChannel = None,
    ) -> Answer:
        """Ask what was decided, who is doing something, how a vote went, or what someone said.

        `evidence` is best first, and empty when the record has no answer. It may be only the closest match: read it.
        """
        return await api.answer_question(self._scope, self._models, question, [channel] if channel else [])

    async def actions(
        self,
        channel: EveryChannel = None,
        owner: Annotated[str | None, Field(description="Only this person's, by name or id.")] = None,
        status: Literal["open", "done", "all"] = "open",
        limit: Annotated[int, Field(ge=1, le=500)] = 50,
    ) -> Answer:
        """List action items, newest first: what, who and by when. Where `sure` is false, nobody has confirmed one."""
        names = [channel] if channel else []
        return await api.action_items(self._scope, names, owner=owner, status=status, limit=limit)

    async def tally(
        self,
        channel: Channel,
        about: Annotated[str, Field(description="Only votes whose question or options have these words.")] = "",
        limit: Annotated[int, Field(ge=1, le=50)] = 5,
    ) -> Answer:
        """Count a channel's recent votes, newest first, with every ballot.

        `certain` counts the clear ballots, and `possible` adds the doubtful ones. If `whole` is false, a gap in the
        record may hide more.
        """
        return {"schema": SCHEMA, "votes": await api.tally(self._scope, channel, about=about, limit=limit)}

    async def search(
        self,
        query: Annotated[str, Field(max_length=api.LONGEST_QUERY, description="A few words; no operators.")],
        channel: EveryChannel = None,
        limit: Annotated[int, Field(ge=1, le=api.MOST_FOUND)] = 20,
    ) -> Answer:
        """Find the newest messages that have every word of the query, in any of its forms."""
        found = await api.search(self._scope, query, [channel] if channel else [], limit)
        return {"schema": SCHEMA, "messages": found}

    async def prove(
        self, finding_id: Annotated[str, Field(description="The `id` of a finding on a message that was recorded.")]
    ) -> Answer:
        """Get a signed proof that a finding is on the record, unaltered. It proves integrity, not truth.

        Saved to a file, it can be checked offline with `onrecord trail check`. Checks of claims and drafts are not
        recorded, and so have no proof.
        """
        keys = {channel.key for channel in await self._scope.channels()}
        return await prove(self._scope.store, self._models.settings.home, finding_id, channels=keys)

    async def status(self) -> Answer:
        """List the channels that you can read, whether each is live, and whether the web and the panel are set up."""
        return {"schema": SCHEMA, "agent": self._agent, **await api.status(self._scope, self._models)}

    def _name(self, given: str | None) -> str | None:
        if self._agent and given and given.casefold() != self._agent.casefold():
            raise InputError(f"this server asks only as {self._agent}")
        return self._agent or given
