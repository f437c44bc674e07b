from itertools import combinations

import pytest
from discord import Guild
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.discord.client import Client
from adapters.discord.permissions import shows_no_more_than
from core.events import Join, Leave, MeetingEnd, MeetingStart
from tests.fakes.discord import FakeDiscord
from tests.fakes.discord.server import Member, bits

_VERBS = {MeetingStart: "starts", MeetingEnd: "ends", Join: "joins", Leave: "leaves"}


def story(events):
    return [f"{event.person.name if hasattr(event, 'person') else 'call'} {_VERBS[type(event)]}" for event in events]


async def test_a_call_lasts_from_the_first_person_in_to_the_last_out(discord, bot):
    bot.recording.add(bot.channels["general-voice"])
    discord.add_person("jukebox", bot=True)
    for person in ("jukebox", "ana", "bo", "bo"):
        await discord.join_call(person)
    for person in ("ana", "bo"):
        await discord.leave_call(person)
    await discord.join_call("ana")

    events = await bot.heard()

    first = ["call starts", "ana joins", "bo joins", "ana leaves", "bo leaves", "call ends"]
    assert story(events) == [*first, "call starts", "ana joins"]
    assert len({event.meeting for event in events}) == 2
    assert await bot.heard("general-voice") == events


async def test_a_move_is_recorded_beside_each_voice_channel(discord, idle_bot):
    await discord.add_channel("design")
    await idle_bot.start()

    await discord.join_call("ana")
    await discord.join_call("ana", channel="design")

    assert story(await idle_bot.heard()) == ["call starts", "ana joins", "ana leaves", "call ends"]
    assert story(await idle_bot.heard("design")) == ["call starts", "ana joins"]


async def test_a_call_with_no_recorded_channel_in_its_category_goes_to_the_others(discord, bot):
    await discord.add_channel("lounge")
    await discord.join_call("ana", channel="lounge")

    assert story(await bot.heard()) == ["call starts", "ana joins"]


@pytest.mark.parametrize(("readers", "told"), [(["ana"], True), (["ana", "bo"], True), (["ana", "cy"], False)])
async def test_a_private_call_reaches_only_those_who_could_see_it(discord, idle_bot, readers, told):
    await discord.add_channel("board", members=["ana", "bo"])
    await discord.add_channel("notes", members=readers)
    await idle_bot.start(channels=[discord.room(name).id for name in ("general", "notes")])

    await discord.join_call("ana", channel="board")

    assert await idle_bot.heard() == []
    assert bool(await idle_bot.heard("notes")) == told


async def test_a_call_that_is_made_private_is_followed_no_further(discord, bot):
    await discord.join_call("ana")
    await bot.heard()
    discord.set_permissions("general-voice", deny=["view_channel"], who=discord.server.id)
    await discord.join_call("bo")

    assert story(await bot.heard()) == ["call starts", "ana joins", "ana leaves", "call ends"]


async def test_those_already_there_took_part_for_an_unknown_time(discord, idle_bot):
    await discord.join_call("ana")
    await idle_bot.start()

    _, join = await idle_bot.catch_up(None)
    await discord.leave_call("ana")

    assert not join.timed
    assert story(await idle_bot.heard()) == ["call starts", "ana joins", "ana leaves", "call ends"]


async def test_a_call_goes_on_across_a_restart(discord, bot):
    await discord.join_call("ana")
    await discord.join_call("bo")
    await bot.heard()
    since = await bot.stop()
    await discord.leave_call("bo")
    await discord.join_call("cy")
    await bot.start()

    assert story(await bot.catch_up(since)) == ["bo leaves", "cy joins"]
    assert await bot.catch_up(since) == []
    await discord.leave_call("ana")
    assert len({event.meeting for event in await bot.heard()}) == 1


async def test_a_call_that_ended_meanwhile_is_closed_when_we_last_saw_it(discord, bot):
    await discord.join_call("ana")
    await bot.heard()
    since = await bot.stop() - 0.0005
    await discord.leave_call("ana")
    await discord.join_call("bo")
    await bot.start()

    events = await bot.catch_up(since)

    assert story(events) == ["ana leaves", "call ends", "call starts", "bo joins"]
    assert events[1].at <= since


_VIEW = bits("view_channel")
_ENTRY = st.sampled_from([(0, 0), (_VIEW, 0), (0, _VIEW)])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.booleans(), _ENTRY, _ENTRY), min_size=2, max_size=6))
def test_two_roles_find_whatever_any_set_of_roles_would(entries):
    fake = FakeDiscord()
    server, text, voice, ana = fake.server, fake.room("general"), fake.room("general-voice"), fake.member("ana")
    roles = [fake.role(f"role-{number}") for number in range(len(entries) - 2)]
    for who, (in_server, in_text, in_voice) in zip([ana.id, server.id, *roles], entries, strict=True):
        text.overwrites[who], voice.overwrites[who] = in_text, in_voice
        server.roles.get(who, {})["permissions"] = _VIEW * in_server
    anyone = [
        Member(member_id, "anyone", roles=list(held))
        for member_id in (ana.id, "1")
        for count in range(len(roles) + 1)
        for held in combinations(roles, count)
    ]
    state = Client(api_url=None, gateway_url=None)._connection
    state.user = state.store_user(server.bot.user())
    guild = Guild(data=server.json(), state=state)

    safe = all(server.permissions(member, voice) or not server.permissions(member, text) for member in anyone)

    assert shows_no_more_than(guild.text_channels[0], guild.voice_channels[0]) == safe
