import random
import time
from dataclasses import replace

import pytest

from adapters.store.state.preferences import Member
from core.chat.plain import plain_text
from core.events import Channel, Edit, Message, Reaction
from core.text.sentences import sentences_of
from tests.fakes.chatter import GENERAL, OTHER, message, person, phrase

WORD = "quokka"


def on_disk(room, word=WORD):
    return sum(path.read_bytes().count(word.encode()) for path in room.home.glob("onrecord.db*"))


async def forget(room, name):
    return plain_text(await room.press(name, await room.command(name, "me forget"), "Erase my words"))


async def test_the_bytes_leave_the_files_in_every_channel_and_other_peoples_stay(room):
    chance, start = random.Random(7), time.time() - 90_000
    for channel, length in ((GENERAL, 800), (OTHER, 200)):
        events = []
        for number in range(length):
            sender = chance.choice(("Fay", "Fay", "Fay", "Bo", "Bo", "Cy", "Ana"))
            word = f"{WORD}{sender.lower()}{number}x "
            text = f"{phrase(chance)}. {word}" if number % 40 == 0 else word * chance.choice((1, 2, 3, 9, 20))
            events.append(message(number, sender, text, at=start + number))
            if number % 97 == 0:
                events.append(Edit(at=start + number + 0.5, message_id=str(number), text=f"again {word}"))
        await room.store.record(channel, events, imported=True)
        await room.store.advance(channel)
    staying = [each for each in await room.recorded() if each.sender.name == "Ana"]

    # One erasure moves the rows of the next about, which is what leaves stray copies in a page.
    for name in ("Fay", "Bo", "Cy"):
        assert on_disk(room, WORD + name.lower()) > 300
        await forget(room, name)
        assert on_disk(room, WORD + name.lower()) == 0

    assert [each for each in await room.recorded() if each.text] == staying


async def test_a_namesake_in_another_workspace_is_untouched(room):
    elsewhere = Channel(platform=GENERAL.platform, workspace="elsewhere", id="general")
    await room.store.record(elsewhere, [message(1, "Fay", WORD)])

    await forget(room, "Fay")

    assert [each.text for each in await room.recorded(channel=elsewhere)] == [WORD]


async def test_a_correction_that_named_them_goes_and_so_does_their_own(room):
    await room.hold_vote()
    await room.say("LOGAN", "20 votes for GROK")
    await room.say("CLIO", "@ATLAS wasn't mentioned")
    assert ["CLIO" in reply.text for reply in room.replies] == [True, False]

    await forget(room, "CLIO")

    assert room.replies == []
    assert "Contradicted" not in plain_text(await room.command("Ana", "check 6 votes for GROK"))


async def test_a_kept_case_loses_their_words_and_the_rules_forget_them_too(room):
    await room.say("Fay", f"@Bo can you feed the {WORD}?")
    await room.say("Cy", "@Bo wasn't mentioned")
    await room.press("Cy", room.replies[0].card, "Not right")

    await forget(room, "Fay")

    [case] = await room.store.cases(GENERAL)
    assert (case.finding.claim, case.finding.evidence, on_disk(room)) == ("@Bo wasn't mentioned", (), 0)
    assert sentences_of.cache_info().currsize == 0


@pytest.mark.parametrize("comes_back", [False, True])
async def test_history_imports_and_edits_do_not_bring_the_words_back(room, comes_back):
    said = await room.say("Fay", f"I vote for {WORD}", ago=50)
    await room.happen(Reaction(at=time.time() - 40, message_id=said, person=person("Fay"), emoji="+1"))
    await forget(room, "Fay")
    if comes_back:
        await room.command("Fay", "me on")
    history = room.platform.history[GENERAL]
    older = [replace(history[0], id="older", at=1e9), Edit(at=1e9 + 1, message_id="older", text=WORD)]

    await room.edit(said, f"I vote for the {WORD}")
    room.platform.history[OTHER] = list(history)
    await room.start()
    await room.service.discovered(OTHER, switch_on=True)
    for event in (*history, *older):
        await room.store.record(GENERAL, [event], imported=True)
    await room.say("Fay", "hello again")

    assert on_disk(room) == 0
    assert await room.recorded(Reaction) == []
    assert [each.text for each in await room.recorded(Message) if each.text] == ["hello again"] * comes_back


async def test_an_earlier_return_does_not_let_anyone_be_contradicted_for_what_was_forgotten(room):
    await room.command("CLIO", "me off")
    await room.say("CLIO", "unheard")
    await room.command("CLIO", "me on")
    await room.hold_vote()
    await forget(room, "CLIO")

    await room.say("GROK", "6 votes for GROK. CLIO voted for GROK.")

    assert room.replies == []


async def test_an_erasure_that_was_cut_short_is_finished_after_a_restart(room):
    await room.say("Fay", WORD)
    await room.store.erasures.begin(Member(GENERAL.platform, GENERAL.workspace, "fay"), time.time())
    await room.start()

    await room.service.router.do_rounds(time.time())

    assert (on_disk(room), await room.store.erasures.unfinished(begun_before=time.time())) == (0, [])


async def test_a_shared_quote_is_taken_down_once_the_platform_answers_again(room):
    await room.say("Bo", "morning")
    await room.say("Fay", f"@Bo can you feed the {WORD}?")
    await room.press("Bo", await room.command("Bo", "mentions"), "Share")
    room.platform.faults["delete"].append(ConnectionError())

    assert "still trying to remove 1 post" in await forget(room, "Fay")
    await room.service.router.do_rounds(time.time())

    assert not any(WORD in post.text for post in room.platform.posts.values())


async def test_somebody_elses_button_erases_nothing(room):
    await room.say("Fay", WORD)
    await room.say("Bo", "wombat")

    await room.press("Bo", await room.command("Fay", "me forget"), "Erase my words")

    assert await room.texts() == [WORD, "wombat"]
