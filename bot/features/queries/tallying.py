"""A channel's recent votes, counted."""

import json
from typing import Any

from adapters.reports.rendering import Format, render
from bot.features.queries.scope import Scope
from core.events import END_OF_TIME, NO_TIME
from core.record.votes import list_votes
from core.report import ChannelReport, Report
from core.summary import Summary, VoteSummary
from core.text.words import stems


async def tally(scope: Scope, name: str, *, about: str, limit: int) -> list[dict[str, Any]]:
    """Newest first, in a report's form. With `about`, those whose question and options have all of its words."""
    channel = await scope.channel(name)
    held = await scope.store.consult(channel, lambda judge: list_votes(judge.record, NO_TIME, END_OF_TIME))
    wanted = [vote for vote in reversed(held) if stems(about) <= _words(vote)][:limit]
    part = ChannelReport(channel=channel, summary=Summary(votes=tuple(wanted)), findings=())
    votes: list[dict[str, Any]] = json.loads(render(Report(channels=(part,)), Format.JSON))["channels"][0]["votes"]
    return votes


def _words(vote: VoteSummary) -> set[str]:
    return stems(" ".join([vote.call.quote, *(row.option for row in vote.options)]))
