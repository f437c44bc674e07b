"""`/audit vote`."""

import re
import time
from contextlib import suppress
from datetime import date, datetime, timedelta
from difflib import get_close_matches
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from bot.config.votes import VoteProfile
from bot.features.votes.calling import call_vote, people_named
from bot.surfaces.chat.context import ChatContext, DeclinedError
from bot.surfaces.chat.times import minute_of_day
from core.chat.cards import Card, Code
from core.chat.platform import HoldsVotes
from core.chat.requests import Command, OptionSpec
from core.errors import InputError
from core.events import Person
from core.text.periods import WEEKDAYS

_RULES = {
    "options": "With commas between. Left out, yes, no and abstain",
    "voters": "People, user groups or roles. Left out, anyone here",
    "quorum": "How many must take part, such as 4 or 50%",
    "threshold": "majority, two thirds, unanimous, veto, most, or a number of votes",
    "veto": "yes if any no defeats it",
    "deadline": "Such as 30m, 3d, friday 17:00 or 2027-03-10 9am. Left out, a day",
    "early": "yes to close it once the result is certain",
    "profile": "Rules that are named in onrecord.toml",
}
OPTIONS = (
    OptionSpec(name="question", description="What is put to the vote", required=True),
    *(OptionSpec(name=name, description=about) for name, about in _RULES.items()),
)

_LABEL = re.compile(rf"(?:^|\s)({'|'.join(_RULES)})\s?[:=]", re.IGNORECASE)
_QUOTED = re.compile(r'["“]([^"”]+)["”](?=\s*$|\s+\w+\s?[:=])')
_EXAMPLE = Code("/audit vote Adopt the budget? voters: @ana @bo @cy quorum: 2 deadline: 2d")


async def vote(context: ChatContext, command: Command) -> Card:
    channel, platform = command.channel, context.platforms[command.channel.platform]
    try:
        if not isinstance(platform, HoldsVotes):
            raise InputError("this channel has no buttons")
        if not context.roster.records(channel, command.person):
            raise InputError("you are not recorded here")
        given = dict(command.options) if len(command.options) > 1 else _labelled(command.argument)
        question, mentioned = given.pop("question", ""), _take_mentions(given, command)
        rules = await _rules(context, command, given)
        voters = await people_named(platform, channel, rules.voters, mentioned)
        call = await call_vote(context.store, context.settings, channel, command.person, question, rules, voters)
        called = await context.store.votes.posted(channel, call.message_id)
        if failed := called.steps.get("failed"):
            raise InputError(failed.text)
    except InputError as error:
        raise DeclinedError(f"I opened no vote: {error}. For example: ", _EXAMPLE) from None
    return Card.saying("The vote is open." if called.card_id else "The vote will open as soon as I can post it.")


def _labelled(argument: str) -> dict[str, str]:
    """A question in quotation marks may hold the words that otherwise begin a rule."""
    quoted = _QUOTED.match(argument)
    first, *rest = _LABEL.split(argument[quoted.end() :] if quoted else argument)
    for word in re.findall(r"(?:^|\s)(?:--(\w+)|(\w{4,20})[:=])", " ".join([first, *rest[1::2]])):
        if near := get_close_matches("".join(word).lower(), _RULES, n=1, cutoff=0.8):
            raise InputError(f'write "{near[0]}:" for that rule, or put the question in quotation marks')
    if quoted and first.strip():
        raise InputError(f"the rules are {', '.join(_RULES)}")
    given = {name.lower(): value.strip().rstrip(",;") for name, value in zip(rest[::2], rest[1::2], strict=True)}
    if 2 * len(given) < len(rest) or not all(given.values()):
        raise InputError("give each rule once, with a value")
    return {"question": " ".join((quoted[1] if quoted else first).split()), **given}


def _take_mentions(given: dict[str, str], command: Command) -> list[Person]:
    """A mention says exactly who is meant, where a name may be anyone's."""
    if "voters" not in given:
        return []
    rest, mentioned = given["voters"], []
    for person in sorted(command.mentions, key=lambda person: -len(person.name)):
        rest, count = re.subn(rf"@{re.escape(person.name)}(?=\s*(?:[,@]|and @|$))", ",", rest, count=1)
        mentioned += [person] * count
    given["voters"] = re.sub(r"(?:\band )?@", ",", re.sub(r"(?<=,)\s*and\s*(?=,)", "", rest))
    if not mentioned and not given["voters"].strip(", "):
        raise InputError("name the voters, or leave that rule out")
    return sorted(mentioned, key=command.mentions.index)


async def _rules(context: ChatContext, command: Command, given: dict[str, str]) -> VoteProfile:
    profiles = {name.casefold(): profile for name, profile in context.settings.votes.items()}
    name = given.pop("profile", "").casefold()
    if name and name not in profiles:
        raise InputError(f"there is no such profile; onrecord.toml has {', '.join(profiles) or 'none'}")
    zone = ZoneInfo(await context.zone_of(command.channel, command.person.id) or "UTC")
    at = _moment(given.get("deadline", ""), zone)
    try:
        stated = VoteProfile.model_validate({**given, "deadline": at - time.time()} if at else given)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ") if problem["type"] == "value_error" else "is yes or no"
        raise InputError(f"{problem['loc'][0]} {cause}") from None
    return profiles.get(name, stated).model_copy(update=stated.model_dump(exclude_unset=True))


def _moment(text: str, zone: ZoneInfo) -> float | None:
    """For "17:00", "friday 5pm" or "2027-03-10". A day alone lasts to its end."""
    now, words = datetime.now(zone), [word for word in text.lower().split() if word != "at"]
    clock = minute_of_day(words[-1]) if words and not words[-1].isdecimal() else None
    said = " ".join(words if clock is None else words[:-1])
    ahead = {"today": 0, "tomorrow": 1} | {name: (day - now.weekday()) % 7 for name, day in WEEKDAYS.items()}
    with suppress(ValueError, OverflowError):
        is_relative = said in ahead or (clock is not None and not said)
        day = now.date() + timedelta(ahead.get(said, 0)) if is_relative else date.fromisoformat(said)
        at = datetime(day.year, day.month, day.day, tzinfo=zone) + timedelta(minutes=1439 if clock is None else clock)
        return (at + timedelta(7 if said in WEEKDAYS else int(not said)) if at <= now else at).timestamp()
    return None
