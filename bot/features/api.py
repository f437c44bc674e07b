"""What the HTTP API and MCP both offer: each use case within a caller's scope, with its answer as JSON."""

import time
from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest
from importlib.metadata import version
from math import inf
from typing import Any

from adapters.files.tidying import tidy
from adapters.reports.check_report import check_json
from adapters.reports.json_report import SCHEMA, action_json, evidence_json, finding_json, timestamp, vote_json
from adapters.store.state.channels import Freshness
from bot.config.settings import Settings
from bot.features.answers.asking import ask_store
from bot.features.check.claim import check_claim
from bot.features.check.steps import STILL_HEARD, CheckRequest
from bot.features.demo import without_the_demo
from bot.features.lists import actions_in, votes_in
from bot.features.models import Models
from bot.features.scope import ChannelScope
from bot.features.votes.requesting import ApprovalRequest, request_approval
from core.chat.items import sources_of
from core.errors import InputError
from core.events import NO_TIME, Channel, Message
from core.findings import Finding
from core.text.words import stems
from core.witnesses.gate import Risk

LONGEST_CONTEXT = 8000
LONGEST_MESSAGE = 40_000  # as on Slack
LONGEST_QUERY = 500
MOST_FOUND = 100
# Each channel has an index of its own.
_MOST_CHANNELS = 200
_MOST_LISTED = 100


async def answer_check(scope: ChannelScope, models: Models, question: CheckRequest) -> dict[str, Any]:
    """In the form that `onrecord check --format json` prints."""

    if question.approvers and question.channel is None:
        raise InputError("approvers are about a channel's ballots: name the channel")
    key = None if question.channel is None else (await scope.channel(str(question.channel))).key
    question = replace(question, claim=tidy(question.claim), context=tidy(question.context), channel=key)
    result = await check_claim(question, scope.store, models)
    return check_json(result.findings, result.panel, result.gate)


async def answer_approval(
    scope: ChannelScope, settings: Settings, request: ApprovalRequest, risk: Risk = Risk.HIGH
) -> dict[str, Any]:
    return check_json([], None, await request_approval(scope, settings, request, risk))


async def answer_draft(
    scope: ChannelScope, models: Models, name: str, text: str, *, sender: str, thread: str | None
) -> dict[str, Any]:
    """What the record and the operator's checks would say of this message if it were posted now."""
    draft = CheckRequest(
        claim=tidy(text), channel=(await scope.channel(name)).key, web=False, sender=sender, thread=thread
    )
    result = await check_claim(draft, scope.store, models)
    return {
        "schema": SCHEMA,
        "contradicted": any(finding.is_contradiction for finding in result.findings),
        "findings": list(map(finding_form, result.findings)),
        "notes": result.notes,
    }


async def answer_question(scope: ChannelScope, models: Models, question: str, names: Sequence[str]) -> dict[str, Any]:
    answer = await ask_store(tidy(question), scope.store, await scope.chosen(names), models)
    places = {source: found.channel for found in answer.found for source in sources_of(found.item)}
    evidence = [evidence_json(each) | {"channel": places[each].label} for each in answer.evidence]
    return {"schema": SCHEMA, "text": answer.text, "evidence": evidence}


async def action_items(
    scope: ChannelScope, names: Sequence[str], *, owner: str | None, status: str, limit: int
) -> dict[str, Any]:
    """Newest first. The owner is a name or an id, and the status is "open", "done" or "all"."""
    wanted = owner and owner.removeprefix("@").casefold()
    found = [
        (channel, action)
        for channel, start in (await without_the_demo(scope.store, await scope.chosen(names), -inf)).items()
        for action in await actions_in(scope.store, channel, status)
        if (action.source.at or NO_TIME) >= start
        and (not wanted or wanted in ((action.owner or "").casefold(), (action.owner_id or "").casefold()))
    ]
    newest = sorted(found, key=lambda pair: pair[1].source.at or NO_TIME, reverse=True)[:limit]
    actions = [
        action_json(action) | {"channel": channel.label, "channel_key": channel.key} for channel, action in newest
    ]
    return {"schema": SCHEMA, "actions": actions}


async def tally(scope: ChannelScope, name: str, *, about: str, limit: int) -> list[dict[str, Any]]:
    """Newest first, in a report's form. With `about`, those whose question and options have all of its words."""
    return list(map(vote_json, (await votes_in(scope.store, await scope.channel(name), about=about))[:limit]))


async def search(scope: ChannelScope, query: str, names: Sequence[str], limit: int) -> list[dict[str, Any]]:
    """The newest messages that have every word, in any of its forms."""
    terms = stems(tidy(query))
    if not terms:
        raise InputError("the query has no word to search for")
    channels = await without_the_demo(scope.store, await scope.chosen(names), -inf)
    if len(channels) > _MOST_CHANNELS:
        raise InputError(f"one search covers at most {_MOST_CHANNELS} channels: name those to search")

    found = [
        (channel, message)
        for channel, start in channels.items()
        for message in await scope.store.search(channel, terms, limit)
        if message.at >= start
    ]
    return [message_form(*pair) for pair in nlargest(limit, found, key=lambda pair: pair[1].at)]


async def status(scope: ChannelScope, models: Models) -> dict[str, Any]:
    channels = await scope.channels()
    listed = channels[:_MOST_LISTED]
    states = await scope.store.channels.freshness([channel.key for channel in listed])
    return {
        "version": version("onrecord"),
        "witnesses": {"record": True, "web": models.has_key, "panel": bool(models.panel)},
        "channel_count": len(channels),
        "channels": [channel_form(channel) | _freshness(states[channel.key]) for channel in listed],
    }


def _freshness(state: Freshness) -> dict[str, Any]:
    is_live = state.recording and time.time() - (state.heard_until or 0) <= STILL_HEARD
    return {"live": is_live, "heard_until": timestamp(state.heard_until), "all_checked": not state.behind}


def finding_form(finding: Finding) -> dict[str, Any]:
    """A report's form of a finding, with its channel's key and why it was withdrawn."""
    return finding_json(finding) | {"channel_key": finding.channel_key, "withdrawal": finding.withdrawal}


def channel_form(channel: Channel) -> dict[str, Any]:
    return {"channel": channel.label, "key": channel.key, "platform": channel.platform}


def message_form(channel: Channel, message: Message) -> dict[str, Any]:
    return {
        "id": message.id,
        "channel": channel.label,
        "channel_key": channel.key,
        "thread": message.thread,
        "sender": message.sender.name,
        "bot": message.sender.bot,
        "content": message.text,
        "timestamp": timestamp(message.at),
        "edited": message.edited_at is not None,
        "url": message.url,
    }
