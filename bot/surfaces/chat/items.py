"""Decisions and action items: `/audit decisions`, `actions` and `correct`, "Put on record", and their buttons."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import partial

from bot.features.amending import Item, amendment, amendments_to, code_of, find, parse_correction, standing_items
from bot.features.lists import actions_in, decisions_in
from bot.surfaces.chat.context import ChatContext, DeclinedError, Shareable
from bot.surfaces.chat.phrasing import section_of_more
from core.chat.cards import Button, Card, Code, Line, Section, Strong
from core.chat.items import bulleted, lines_of, sources_of
from core.chat.lines import cited, in_quotes, name_of
from core.chat.requests import RECORD, Command, Press, Request, split_command
from core.errors import InputError
from core.events import Amendment, Channel
from core.record.entries import cite
from core.summary import ActionSummary

AMEND = "amend"

_MOST_LISTED = 10
_LONGEST_SEARCH = 200
_BY_HAND = ', or when you choose "Put on record" in a message\'s menu.'
_DONE = {"confirm": "Confirmed.", "done": "Done.", "correct": "Corrected.", "show": ""}
_REMOVED = (Strong("Removed."), ' To bring it back, choose "Put on record" on its message.')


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
    """The open ones, soonest due first. With "done", the finished ones; with "mine", "overdue" or words, only some."""
    words = command.argument[:_LONGEST_SEARCH].lower().split()
    is_done, is_mine = "done" in words, not {"mine", "me", "my"}.isdisjoint(words)
    owner = command.person if is_mine else next(iter(command.mentions), None)
    search = "" if owner else " ".join(word for word in words if word not in ("done", "overdue"))
    status = "done" if is_done else "open"
    found = await actions_in(context.store, command.channel, status, owner_id=owner.id if owner else None, about=search)
    today = datetime.fromtimestamp(time.time(), await context.clock_of(command)).date()
    if is_late := "overdue" in words:
        found = [task for task in found if task.due_date and task.due_date < today.isoformat()]
    title = f"{'Finished' if is_done else 'Overdue' if is_late else 'Open'} action items"
    title += f" for {name_of(owner.name)}" if owner else f" about {in_quotes(name_of(search))}" if search else ""
    if not found and words:
        raise DeclinedError(f"{title}: none found. For all that are open: ", Code("/audit actions"))
    if not found:
        example = Code("I'll write the guide by Friday")
        raise DeclinedError(f"{title}: none found. I note one when someone says, for example, ", example, _BY_HAND)
    return _listing(title, found if is_done else sorted(found, key=urgency), command, "/audit actions mine", today)


def urgency(task: ActionSummary) -> tuple[bool, str, bool]:
    return task.done, task.due_date or "undated", not task.sure


def lateness(task: ActionSummary, today: date) -> Line:
    if task.done or not task.due_date or task.due_date > today.isoformat():
        return ()
    return (Strong("Due today:" if task.due_date == today.isoformat() else "Overdue:"), " ")


def button(label: str, verb: str, item: Item, channel: Channel) -> Button:
    """It names the channel, since it may be pressed in a digest."""
    return Button(label=label, action=AMEND, value=f"{verb} {code_of(item)} {channel.id}")


def _listing(title: str, found: Sequence[Item], command: Command, narrower: str, today: date = date.min) -> Shareable:
    shown, sections, buttons = found[:_MOST_LISTED], [], []
    for number, item in enumerate(shown, 1):
        first, *rest = bulleted(item, f"{number}. ")
        if isinstance(item, ActionSummary) and not item.done:
            first = (first[0], *lateness(item, today), *first[1:])
            buttons.append(button(f"Done {number}", "done", item, command.channel))
        sections.append(Section(lines=(first, *rest)))
    buttons += (button(f"Review {number}", "show", item, command.channel) for number, item in enumerate(shown, 1))
    sections += section_of_more(len(found) - len(shown), ": narrow the list with ", Code(narrower))
    card = Card(title=title, sections=tuple(sections), buttons=tuple(buttons))
    return Shareable(card, sources=[source for item in shown for source in sources_of(item)])


async def put_on_record(context: ChatContext, command: Command) -> Card:
    """What is on record already is shown for review. Otherwise it asks which kind of item this is."""
    await context.store.advance(command.channel)
    said = command.message and await context.store.message(command.channel, command.message.id)
    if not (said and said.text.strip()):
        raise DeclinedError("I do not have that message's words, so I cannot put them on record.")
    items = await _items_in(context, command.channel, said.id)
    offers = tuple(
        Button(label=f"As {label}", action=RECORD, value=f"{kind} {said.id}")
        for kind, label in (("decision", "a decision"), ("task", "an action item"))
        if not any(isinstance(item, ActionSummary) == (kind == "task") for item in items)
    )
    if not items:
        return Card(title="Put on record", sections=(Section(lines=(cited(cite(said)),)),), buttons=offers)
    card = _review(items[0], command.channel, "That is on record already.")
    return replace(card, buttons=(*card.buttons, *offers))


async def record(context: ChatContext, press: Press) -> Card:
    kind, _, message_id = press.value.partition(" ")
    channel = press.channel
    await _require_standing(context, press)
    said = await context.store.message(channel, message_id)
    earlier = await context.store.consult(channel, partial(amendments_to, message_id))
    # Anyone may put a message on record, but not overrule those whom it concerns.
    if said and press.person.id != said.sender.id and any(each.action == "remove" for each in earlier):
        await _require_moderator(
            context, press, "That was taken off the record. Only its author or a moderator can undo"
        )
    item = Amendment(
        at=time.time(),
        message_id=message_id,
        person=press.person,
        item="task" if kind == "task" else "decision",
        action="record",
    )
    await context.apply(channel, [item] if said else [])
    for each in await _items_in(context, channel, message_id):
        if isinstance(each, ActionSummary) == (kind == "task"):
            return _review(each, channel, "On record.")
    raise DeclinedError("That message is gone, or what it says has been replaced since.")


async def press(context: ChatContext, pressed: Press) -> Card:
    verb, code, channel_id = pressed.value.split(" ", 2)
    known = (
        each for each in context.roster.channels if (each.platform, each.id) == (pressed.channel.platform, channel_id)
    )
    if (channel := next(known, None)) is None or verb not in (*_DONE, "remove"):
        raise DeclinedError("That button no longer works.")
    return await _amend(context, replace(pressed, channel=channel, bot_is_member=True), verb, code)


async def correct(context: ChatContext, command: Command) -> Card:
    code, words = split_command(command.argument)
    if not words:
        raise DeclinedError(
            "Press Review under ", Code("/audit decisions"), " or ", Code("/audit actions"), " to see what to type."
        )
    return await _amend(context, command, "correct", code, words)


async def _amend(context: ChatContext, request: Request, verb: str, code: str, words: str = "") -> Card:
    channel, person = request.channel, request.person
    await _require_standing(context, request)
    found = await context.store.consult(channel, partial(find, code))
    if found is None:
        raise DeclinedError("I have no such item here. It may have been replaced or removed since.")
    if verb != "show":
        if person.id not in found.concerns and not (verb == "remove" and person.id in found.recorders):
            await _require_moderator(context, request, "Only its author, proposer or owner, or a moderator, can change")
        event = amendment(found.item, person, verb)
        if isinstance(request, Command):
            try:
                event = await context.store.consult(
                    channel, partial(parse_correction, found.item, person, words, next(iter(request.mentions), None))
                )
            except InputError as error:
                raise DeclinedError(str(error)) from None
        await context.apply(channel, [event])
        found = await context.store.consult(channel, partial(find, code))
    return _review(found.item, channel, _DONE.get(verb, "")) if found else Card.saying(*_REMOVED)


async def _require_standing(context: ChatContext, request: Request) -> None:
    await context.require_access(request)
    if not context.roster.records(request.channel, request.person):
        raise DeclinedError("You have opted out, so I cannot record your change. To come back: ", Code("/audit me on"))


async def _require_moderator(context: ChatContext, request: Request, refusal: str) -> None:
    if not await context.platforms[request.channel.platform].is_moderator(request.channel, request.person.id):
        raise DeclinedError(f"{refusal} that.")


async def _items_in(context: ChatContext, channel: Channel, message_id: str) -> list[Item]:
    return [
        each for each in await context.store.consult(channel, standing_items) if each.source.message_id == message_id
    ]


def _review(item: Item, channel: Channel, news: str) -> Card:
    verbs = {} if item.sure else {"Confirm": "confirm"}
    how: Line = ("To correct it: ", Code(f"/audit correct {code_of(item)} the right words"))
    if isinstance(item, ActionSummary):
        verbs |= {"Done": "done"} if not item.done else {} if item.done_in else {"Reopen": "confirm"}
        how += (". Start with @name to hand it over, and end with a day, such as ", Code("by Friday"), ", to move it.")
    buttons = (button(label, verb, item, channel) for label, verb in (verbs | {"Remove": "remove"}).items())
    kind = "Action item" if isinstance(item, ActionSummary) else "Decision"
    return Card(
        sections=(Section(heading=f"{news} {kind}:".strip(), lines=tuple(lines_of(item))), Section(lines=(how,))),
        buttons=tuple(buttons),
    )
