import pytest

from core.events import Join, Leave, MeetingEnd, MeetingStart


async def attendance(bot, channel="general"):
    events = sorted(await bot.recorded(Join | Leave | MeetingStart | MeetingEnd, channel), key=lambda event: event.at)
    assert len({event.meeting for event in events}) <= 1
    return [
        f"{event.person.name} {'in' if isinstance(event, Join) else 'out'}"
        if isinstance(event, Join | Leave)
        else type(event).__name__
        for event in events
        if getattr(event, "timed", True)
    ]


@pytest.mark.parametrize("notice_first", [False, True])
async def test_a_huddle_is_tied_to_its_channel_whichever_half_comes_first(slack, bot, notice_first):
    slack.changes.huddle_notice_first = notice_first
    slack.sockets.duplicates = True
    await slack.join_call("ana")
    await slack.join_call("bo")
    await slack.leave_call("ana")
    await slack.leave_call("bo")

    assert await attendance(bot) == ["MeetingStart", "ana in", "bo in", "ana out", "bo out", "MeetingEnd"]


async def test_a_huddle_in_a_channel_without_the_bot_is_not_recorded(slack, bot):
    await slack.add_channel("elsewhere", with_bot=False)
    await slack.join_call("ana", channel="elsewhere")
    await slack.leave_call("ana", channel="elsewhere")
    await slack.acknowledged()

    assert bot.events == {}


async def test_going_straight_to_another_huddle_leaves_the_first(slack, bot):
    await slack.add_channel("elsewhere", with_bot=False)
    await slack.join_call("ana")
    await slack.join_call("ana", channel="elsewhere")

    assert await attendance(bot) == ["MeetingStart", "ana in", "ana out"]


async def test_a_huddle_is_followed_across_a_restart(slack, bot):
    await slack.join_call("ana")
    await slack.join_call("bo")
    await slack.join_call("cy")
    await slack.acknowledged()
    await bot.stop()
    since = float(slack.world.tick())
    await bot.start()
    await slack.until(lambda: int(float(slack.world.tick())) > since)  # a real restart takes over a second

    await slack.leave_call("bo")  # before the catch-up has told the adapter who was where
    await bot.catch_up(since)
    await slack.leave_call("cy")

    assert await attendance(bot) == ["MeetingStart", "ana in", "bo in", "cy in", "bo out", "cy out"]


async def test_a_huddle_during_an_outage_gives_who_took_part_but_not_when(slack, idle_bot):
    since = float(slack.world.tick())
    for step in (slack.join_call, slack.leave_call):
        await step("ana")
        await step("bo")
    await idle_bot.start()

    await idle_bot.catch_up(since)

    assert await attendance(idle_bot) == ["MeetingStart", "MeetingEnd"]
    assert [(join.person.name, join.timed) for join in await idle_bot.recorded(Join)] == [("ana", False), ("bo", False)]
