"""Call a formal vote. The service posts its card, and sees it through."""

import time
from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from secrets import token_hex

from adapters.store.state.formal_votes import Called
from adapters.store.store import Store
from bot.config.settings import Settings
from bot.config.votes import VoteProfile
from core.acts.votes import ABSTAIN, NO, YES
from core.chat.platform import HoldsVotes
from core.errors import InputError
from core.events import Channel, Person, Poll, Terms, VoteCall
from core.text.periods import HOUR

LONGEST_MOTION = 500
MOST_VOTERS = 200

_MOST_OPEN = 3  # of one agent's
_AGENTS_AT_THE_LIMIT = 3  # a channel takes as much as this many agents may ask, since a caller can change its name


class FloodError(InputError):
    pass


async def call_vote(
    store: Store,
    settings: Settings,
    channel: Channel,
    opener: Person,
    question: str,
    rules: VoteProfile,
    voters: Sequence[Person],
) -> VoteCall:
    is_motion = {option.casefold() for option in rules.options} <= {YES, NO}
    share, needed = rules.quorum.endswith("%"), int(rules.threshold) if rules.threshold.isdecimal() else 0
    quorum = ceil(int(rules.quorum[:-1]) * len(voters) / 100) if share else int(rules.quorum)
    veto = rules.veto or rules.threshold == "veto"
    if share and not voters:
        raise InputError("a quorum that is a share needs the voters to be named")
    if voters and max(quorum, needed) > len(voters):
        raise InputError(f"that takes {max(quorum, needed)} votes, and only {len(voters)} may vote")
    if veto and not is_motion:
        raise InputError("a veto needs a yes-or-no question")
    is_named = rules.threshold not in ("", "veto") and not needed
    now = time.time()
    terms = Terms(
        id=token_hex(5),
        deadline=now + rules.deadline,
        voters=tuple(voters),
        quorum=quorum,
        threshold=rules.threshold if is_named else "majority" if is_motion else "most",
        needed=needed,
        veto=veto,
        early=rules.early,
    )
    poll = Poll(options=(*((YES, NO) if is_motion else rules.options), ABSTAIN), terms=terms)
    call = VoteCall(at=now, message_id=terms.id, person=opener, text=fit_to_show(question), poll=poll)
    return await store.votes.open(channel, call, lambda earlier: refuse_a_flood(call, earlier, settings))


def fit_to_show(question: str) -> str:
    """People must see on the card exactly what they vote on."""
    if not 0 < len(question := question.strip()) <= LONGEST_MOTION or not question.isprintable():
        raise InputError(f"what is put to the vote must be one line of 1 to {LONGEST_MOTION} visible characters")
    return question


def refuse_a_flood(call: VoteCall, earlier: Sequence[Called], settings: Settings) -> None:
    if not call.person.bot:
        return
    by_agents = [(each.call, each.is_closed or each.steps) for each in earlier if each.call and each.call.person.bot]
    lately = [other.person.id for other, _ in by_agents if other.at > call.at - HOUR]
    waiting = [other.person.id for other, has_ended in by_agents if not has_ended and other.terms.deadline > call.at]
    most = settings.requests_per_hour
    if lately.count(call.person.id) >= most or len(lately) >= _AGENTS_AT_THE_LIMIT * most:
        raise FloodError(f"the limit of {most} requests an hour here is reached (ONRECORD_REQUESTS_PER_HOUR)")
    if waiting.count(call.person.id) >= _MOST_OPEN:
        raise FloodError(f"{call.person.name} has {_MOST_OPEN} requests open here already")


async def people_named(
    platform: HoldsVotes, channel: Channel, names: Sequence[str], known: Sequence[Person] = ()
) -> list[Person]:
    """Those whom the names of people, user groups and roles mean now, after the `known` ones."""
    people, names = list(known), [name.removeprefix("@") for name in names[: MOST_VOTERS + 1]]
    for name, found in zip(names, await platform.people_called(channel, names) if names else (), strict=True):
        if len(found) > 1:
            raise InputError(f'"{name[:80]}" is the name of more than one: give an id or a mention')
        if not found or not found[0]:
            raise InputError(f'"{name[:80]}" is no person here, nor a user group or role with anyone in it')
        people += found[0]
    if len(voters := {person.id: replace(person, utc_offset=None) for person in people}) > MOST_VOTERS:
        raise InputError(f"at most {MOST_VOTERS} voters can be named; name none to let everyone vote")
    return list(voters.values())
