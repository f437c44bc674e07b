from dataclasses import replace

from adapters.store.state.modes import Mode, Preference
from adapters.store.state.preferences import Member
from adapters.store.store import open_store
from core.events import Gap, OptOut
from tests.fakes.chatter import GENERAL, OTHER, person
from tests.fakes.waiting import until

MISCOUNT = "Vote count: 5 votes for GROK."


async def test_a_channel_is_told_once_what_is_recorded_and_how_to_opt_out(room):
    await room.service.roster.set_modes(GENERAL, people=Mode.OFF, bots=Mode.OFF)
    await room.service.roster.set_modes(GENERAL, people=Mode.REPLY)
    await room.start()

    [announcement] = room.announcements
    assert "messages, reactions" in announcement.text
    assert "/audit me off" in announcement.text


async def test_a_channel_that_starts_off_hears_and_records_nothing_until_switched_on(room):
    await room.service.discovered(OTHER, switch_on=False)
    await room.say("Ana", "hello", channel=OTHER)
    assert (await room.recorded(channel=OTHER), len(room.announcements)) == ([], 1)

    await room.service.roster.set_modes(OTHER, people=Mode.SILENT)
    await room.service.settled()

    assert "only in reports" in room.announcements[1].text
    assert len(await room.recorded(channel=OTHER)) == 1


async def test_in_private_mode_only_the_author_is_told_and_only_once(room):
    await room.service.roster.set_modes(GENERAL, people=Mode.PRIVATE)
    await room.hold_vote()
    room.platform.faults["whisper"].append(TimeoutError())
    claim = await room.say("GROK", MISCOUNT)
    await room.edit(claim, "Vote count: 4 votes for GROK.")
    await room.start()
    await room.say("OPUS", MISCOUNT)

    assert [who for who, text in room.platform.whispers if "6 votes" in text] == ["grok", "opus"]
    assert room.replies == []

    await room.delete(claim)
    assert room.platform.unwhispered == [claim]


async def test_in_silent_mode_findings_are_kept_and_nothing_is_said_then_or_later(room):
    await room.start(mode=Mode.SILENT)
    await room.hold_vote()
    await room.say("GROK", MISCOUNT)
    await room.start(mode=Mode.REPLY)

    assert (await room.store.findings(GENERAL))[0].is_contradiction
    assert (room.replies, room.platform.whispers) == ([], [])

    await room.say("OPUS", MISCOUNT)
    assert len(room.replies) == 1


async def test_a_chosen_mode_outlasts_restarts_and_defaults(room):
    await room.service.roster.set_modes(GENERAL, people=Mode.SILENT)
    await room.start(mode=Mode.PRIVATE)

    assert [room.service.roster.mode(GENERAL, bots=bots) for bots in (False, True)] == [Mode.SILENT, Mode.PRIVATE]


async def test_people_and_bots_have_modes_of_their_own(room):
    await room.start(mode=Mode.SILENT, bot_mode=Mode.REPLY)
    await room.hold_vote()
    await room.say("GROK", MISCOUNT)
    by_a_bot = await room.say("Tallybot", "2 votes for GROK", bot=True)

    assert [reply.to.message_id for reply in room.replies] == [by_a_bot]


async def test_time_spent_off_is_a_gap_that_history_does_not_fill(room):
    await room.hold_vote()
    await room.service.roster.set_modes(GENERAL, people=Mode.OFF, bots=Mode.OFF)
    await room.say("DEE", "off the record: I vote for GROK")
    await room.service.roster.set_modes(GENERAL, people=Mode.REPLY, bots=Mode.REPLY)
    await room.start()
    await room.say("GROK", "7 votes for GROK")

    assert len(await room.recorded(Gap)) == 1
    assert not any("off the record" in text for text in await room.texts())
    assert room.replies == []


async def test_so_is_time_in_which_the_default_was_off(room):
    await room.start(mode=Mode.OFF)
    await room.say("Ana", "off the record")
    await room.start()

    assert (await room.texts(), len(await room.recorded(Gap))) == ([], 1)


async def test_so_is_time_spent_removed(room):
    await room.service.removed(GENERAL)
    await room.say("Ana", "behind its back")
    await room.service.discovered(GENERAL, switch_on=True)
    await room.say("Ana", "welcome back")

    assert (await room.texts(), len(await room.recorded(Gap))) == (["welcome back"], 1)


async def test_a_private_thread_takes_its_parents_modes_and_changes_with_them(room):
    thread = replace(GENERAL, id="thread")
    await room.service.roster.set_modes(GENERAL, people=Mode.SILENT)
    await room.service.discovered(thread, switch_on=False, parent=GENERAL)
    assert room.service.roster.mode(thread) is Mode.SILENT

    await room.service.roster.set_modes(GENERAL, people=Mode.OFF, bots=Mode.OFF)
    assert not room.service.is_recording(thread)


async def test_bots_that_are_not_recorded_may_still_have_voted(room):
    await room.service.roster.set_modes(GENERAL, bots=Mode.OFF)
    await room.hold_vote()
    await room.say("Agent", "secretly: I vote for GROK", bot=True)
    await room.say("GROK", "7 votes for GROK")

    assert not any("secretly" in text for text in await room.texts())
    assert [mark.person.id for mark in await room.recorded(OptOut)] == ["agent"]
    assert room.replies == []


async def test_someone_who_prefers_it_is_corrected_in_private(room):
    await room.service.roster.set_preference(GENERAL, person("GROK"), Preference.PRIVATE)
    await room.start()
    await room.hold_vote()
    await room.say("GROK", MISCOUNT)

    assert ([who for who, _ in room.platform.whispers], room.replies) == (["grok"], [])


async def test_what_someone_writes_while_opted_out_is_never_recorded(room):
    earlier = await room.say("Ana", "before")
    await room.service.roster.set_preference(GENERAL, person("Ana"), Preference.OFF)
    hidden = await room.say("Ana", "secret")
    await room.edit(hidden, "secret, edited")
    await room.edit(earlier, "secret too")
    await room.edit(await room.say("Bo", "mine"), "mine, edited")
    await room.start()
    await room.service.roster.set_preference(GENERAL, person("Ana"), Preference.ON)
    await room.say("Ana", "after")
    await room.start()

    assert await room.texts() == ["before", "mine", "mine, edited", "after"]
    assert [mark.out for mark in await room.recorded(OptOut)] == [True, False]


async def test_a_reply_from_before_someone_went_private_is_not_given_a_new_correction(room):
    await room.hold_vote()
    claim = await room.say("GROK", MISCOUNT)
    await room.service.roster.set_preference(GENERAL, person("GROK"), Preference.PRIVATE)

    await room.edit(claim, "@ATLAS wasn't mentioned.")

    assert room.replies == []
    assert [(to, "mentioned @ATLAS" in text) for to, text in room.platform.whispers] == [("grok", True)]


async def test_an_opt_out_by_another_process_and_a_new_default_mode_are_followed(room):
    async with open_store(room.home) as other:
        await other.preferences.save(Member(GENERAL.platform, GENERAL.workspace, "ana"), Preference.OFF)
    await until(lambda: not room.service.roster.records(GENERAL, person("Ana")))

    room.service.settings.mode = Mode.OFF
    await room.service.follow_settings()

    assert not room.service.is_recording(GENERAL)
