import time

from core.chat.plain import plain_text
from core.text.periods import DAY, WEEK
from tests.fakes.chatter import GENERAL, OTHER


async def rounds(room, later):
    await room.service.router.do_rounds(time.time() + later)
    return [plain_text(card) for _, card in room.platform.directs]


async def test_it_says_which_zone_it_uses(room):
    room.platform.zones["bo"] = "Asia/Tokyo"

    for asker, typed, words in (
        ("Ana", "", "You get no digest"),
        ("Ana", "daily", "so I use UTC"),
        ("Ana", "daily at 8 am in amsterdam", "every day at 08:00, Europe/Amsterdam time"),
        ("Ana", "weekly", "every Monday at 09:00, Europe/Amsterdam time"),
        ("Ana", "weekly Europe/Pariss", "Did you mean Europe/Paris?"),
        ("Ana", "daily 25:00", 'cannot read "25:00"'),
        ("Ana", "", "every Monday at 09:00"),
        ("Bo", "weekly tues", "every Tuesday at 09:00, Asia/Tokyo time"),
    ):
        assert words in plain_text(await room.command(asker, f"digest {typed}"))


async def test_after_a_week_away_one_digest_is_sent_and_a_restart_does_not_repeat_it(room):
    await room.command("Ana", "digest daily")
    await room.hold_vote()
    await room.say("GROK", "5 votes for GROK")
    assert await rounds(room, -1) == []

    await room.start(connect=False)
    assert await rounds(room, WEEK) == []
    await room.start()
    [digest] = await rounds(room, WEEK)
    await room.start()

    assert "The record shows 6 votes for GROK, not 5." in digest
    assert await rounds(room, WEEK) == [digest]
    assert "Nothing was recorded" in (await rounds(room, WEEK + DAY + 1))[1]


async def test_access_is_checked_when_it_is_sent(room):
    await room.service.discovered(OTHER, switch_on=True)
    await room.command("Ana", "digest daily")
    await room.say("Bo", "Decided: the takeover is on May 5", channel=OTHER)
    await room.say("Bo", "Decided: the picnic is on May 6")
    room.platform.barred.add((OTHER, "ana"))

    [digest] = await rounds(room, DAY)

    [(_, card)] = room.platform.directs
    assert (f"#{GENERAL.name}" in digest, f"#{OTHER.name}" in digest) == (True, False)
    assert (b"picnic" in card.file.content, b"takeover" in card.file.content) == (True, False)
    assert "may not read" in plain_text(await room.command("Ana", "decisions", channel=OTHER))


async def test_a_send_in_doubt_is_not_repeated_and_the_next_digest_covers_its_period(room):
    await room.command("Ana", "digest daily")
    await room.say("Bo", "Decided: the picnic is on May 6")
    room.platform.faults["send_direct"].append(TimeoutError())

    assert await rounds(room, DAY) == await rounds(room, DAY) == []
    [digest] = await rounds(room, 2 * DAY + 1)
    assert "the picnic is on May 6" in digest


async def test_a_channel_that_the_bot_lost_while_it_was_stopped_does_not_hold_up_digests(room):
    await room.service.discovered(OTHER, switch_on=True)
    await room.command("Ana", "digest daily")

    await room.start()

    assert len(await rounds(room, DAY + 1)) == 1


async def test_a_very_busy_channel_is_covered_in_part_and_the_digest_says_so(room, monkeypatch):
    monkeypatch.setattr("bot.surfaces.chat.digest.MOST_MESSAGES", 3)
    await room.command("Ana", "digest daily")
    await room.hold_vote()

    [digest] = await rounds(room, WEEK)

    assert "this covers the last 3 messages, from " in digest
    assert "3 messages from" in digest


async def test_it_opens_with_the_readers_own_tasks_which_can_be_finished_from_it(room):
    await room.command("Bo", "digest daily")
    await room.say("Bo", "I'll write the migration guide by tomorrow")
    await room.say("Ana", "@Bo which region is the queue in?")
    await room.say("Cy", "I'll renew the certificates")

    [digest] = await rounds(room, WEEK)

    own, rest = digest.split(f"\n#{GENERAL.name}\n")
    assert "1. Overdue: write the migration guide" in own
    assert "which region" in own.partition("Waiting for your answer")[2]
    assert ("certificates" in rest, "guide" in rest) == (True, False)
    [(_, card)] = room.platform.directs
    assert "Done." in plain_text(await room.press("Bo", card, "Done 1"))
    assert "Your action items" not in (await rounds(room, WEEK + DAY + 1))[1]


async def test_an_older_task_is_news_when_it_is_done(room):
    await room.command("Ana", "digest daily")
    await room.say("Bo", "I'll write the migration guide", ago=3 * DAY)
    await room.say("Cy", "I'll renew the certificates", ago=3 * DAY)
    await room.say("Bo", "the migration guide is done")

    [digest] = await rounds(room, DAY)

    assert "Bo: write the migration guide – done" in digest
    assert "certificates" not in digest
