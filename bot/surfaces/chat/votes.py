"""`/audit votes` and "@OnRecord tally"."""

from collections.abc import Sequence

from bot.features.lists import votes_in
from bot.surfaces.chat.context import ChatContext, DeclinedError, Shareable
from bot.surfaces.chat.phrasing import RECENT_DAYS, SEE_REPORT, recently, section_of_more
from core.chat.cards import Card, Code, Section
from core.chat.items import bulleted, sources_of
from core.chat.requests import Command
from core.summary import VoteSummary

_MOST_VOTES = 5
_HOW = ("To hold one, ask something like ", Code("Vote: Postgres or Redis?"), " and let people answer or react.")


async def votes(context: ChatContext, command: Command) -> Shareable:
    held = await votes_in(context.store, command.channel, since=recently())
    if not held:
        raise DeclinedError(f"I have seen no vote here in the last {RECENT_DAYS} days. ", *_HOW)
    more = section_of_more(len(held) - _MOST_VOTES, *SEE_REPORT)
    return _answer("Recent votes", held[:_MOST_VOTES], more)


async def tally(context: ChatContext, command: Command) -> Shareable:
    """The vote that the mention replies to, or else the last in its thread, or else the channel's last."""
    about = command.message.id if command.message else None
    root_id = command.thread or about
    root = await context.store.message(command.channel, root_id) if root_id else None
    held = await votes_in(context.store, command.channel, since=recently())
    if root and not any(_touches(vote, root.id) for vote in held):
        held = await votes_in(context.store, command.channel, since=root.at) or held
    for message_id in filter(None, (about, command.thread)):
        if here := [vote for vote in held if _touches(vote, message_id)]:
            return _answer(None, here[:1])
    if not held:
        raise DeclinedError("I see no vote to tally here. ", *_HOW)
    return _answer("The last vote in this channel" if command.thread else None, held[:1])


def _touches(vote: VoteSummary, message_id: str) -> bool:
    return message_id in (vote.thread, vote.call.message_id, *(ballot.source.message_id for ballot in vote.ballots))


def _answer(title: str | None, shown: Sequence[VoteSummary], more: Sequence[Section] = ()) -> Shareable:
    sections = (*(Section(lines=tuple(bulleted(vote, ""))) for vote in shown), *more)
    sources = [source for vote in shown for source in sources_of(vote)]
    return Shareable(Card(title=title, sections=sections), sources=sources)
