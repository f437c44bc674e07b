"""`/audit decisions` and `/audit actions`."""

from collections.abc import Sequence

from bot.features.amending import Item, code_of
from bot.features.lists import actions_in, decisions_in
from bot.surfaces.chat.context import ChatContext, DeclinedError, Shareable
from bot.surfaces.chat.phrasing import section_of_more
from core.chat.cards import Button, Card, Code, Section
from core.chat.items import bulleted, sources_of
from core.chat.lines import in_quotes, name_of
from core.chat.requests import Command
from core.events import Channel
from core.summary import ActionSummary

AMEND = "amend"

_MOST_LISTED = 10
_LONGEST_SEARCH = 200
_BY_HAND = ', or when you choose "Put on record" in a message\'s menu.'


async def decisions(context: ChatContext, command: Command) -> Shareable:
    search = command.argument
    if len(search) > _LONGEST_SEARCH:
        raise DeclinedError(f"That search is too long: a few words will do, {_LONGEST_SEARCH} characters at most.")
    found = await decisions_in(context.store, command.channel, about=search)
    if not found and search:
        raise DeclinedError(
            f"No decision here has the words {in_quotes(search)}. Try ",
            Code("/audit ask"),
            " or ",
            Code("/audit decisions"),
        )
    if not found:
        example = Code("Decided: we launch on March 10")
        raise DeclinedError(
            "I have seen no decision here. I note one when someone says, for example, ", example, _BY_HAND
        )
    title = f"Decisions about {in_quotes(name_of(search))}" if search else "Standing decisions"
    return _listing(title, found, command, "/audit decisions WORDS")


async def actions(context: ChatContext, command: Command) -> Shareable:
    """The open ones, soonest due first. With "done", those that are finished; with "mine" or words, only some."""
    words = command.argument[:_LONGEST_SEARCH].lower().split()
    is_done, is_mine = "done" in words, not {"mine", "me", "my"}.isdisjoint(words)
    owner = command.person if is_mine else next(iter(command.mentions), None)
    search = "" if owner else " ".join(word for word in words if word != "done")
    status = "done" if is_done else "open"
    found = await actions_in(context.store, command.channel, status, owner_id=owner.id if owner else None, about=search)
    title = f"{'Finished' if is_done else 'Open'} action items{f' for {name_of(owner.name)}' if owner else ''}"
    if not found:
        example = Code("I'll write the guide by Friday")
        raise DeclinedError(f"{title}: none found. I note one when someone says, for example, ", example, _BY_HAND)
    return _listing(title, found if is_done else sorted(found, key=urgency), command, "/audit actions mine")


def urgency(task: ActionSummary) -> tuple[str, bool]:
    return task.due_date or "undated", not task.sure


def button(label: str, verb: str, item: Item, channel: Channel) -> Button:
    """It names the channel, since it may be pressed in a digest."""
    return Button(label=label, action=AMEND, value=f"{verb} {code_of(item)} {channel.id}")


def _listing(title: str, found: Sequence[Item], command: Command, narrower: str) -> Shareable:
    shown, sections, buttons = found[:_MOST_LISTED], [], []
    for number, item in enumerate(shown, 1):
        sections.append(Section(lines=tuple(bulleted(item, f"{number}. "))))
        if isinstance(item, ActionSummary) and not item.done:
            buttons.append(button(f"Done {number}", "done", item, command.channel))
    buttons += (button(f"Review {number}", "show", item, command.channel) for number, item in enumerate(shown, 1))
    sections += section_of_more(len(found) - len(shown), ": narrow the list with ", Code(narrower))
    card = Card(title=title, sections=tuple(sections), buttons=tuple(buttons))
    return Shareable(card, sources=[source for item in shown for source in sources_of(item)])
