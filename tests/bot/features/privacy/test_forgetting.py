import random
import time
from dataclasses import replace

from adapters.store.state.preferences import Member
from adapters.store.state.shares import Share
from bot.features.privacy.forgetting import forget
from core.chat.cards import Card
from core.chat.platform import Destination
from core.events import Channel, Message, Reading, WebCheck
from core.findings import Ruling, Verdict
from core.statement import Statement, Verb
from tests.fakes.chatter import GENERAL, chatter, message, person
from tests.fakes.dialogue import Dialogue
from tests.fakes.discord import FakeDiscord
from tests.fakes.disk import files_with
from tests.fakes.process import RunningBot, run_command
from tests.fakes.slack import FakeSlack
from tests.fakes.waiting import until

FAY = Member(GENERAL.platform, GENERAL.workspace, "fay")
NOW = time.time()


async def test_what_models_made_of_their_words_goes_too(store, listing, database_url):
    ruling = Ruling.supported("a quokka is a marsupial")
    about = {"at": NOW, "message_id": "1", "person": person("Fay")}
    ballot = Statement(act=Verb.BALLOT, span=(0, 6), sure=True, options=("quokka",))
    remarks = Reading(statements=(ballot,), **about), WebCheck(span=(0, 6), ruling=ruling, **about)
    await store.record(
        GENERAL,
        [message(1, "Fay", "quokka, @Bo", at=NOW), *remarks, message(2, "Cy", "@Bo wasn't mentioned", at=NOW + 1)],
    )
    await store.advance(GENERAL)
    await store.web_cache.put("key", ruling, lifetime=99)
    assert files_with("quokka", listing.path.parent, database_url)

    assert await forget(store, listing, [FAY]) == {GENERAL: 1}

    assert files_with("quokka", listing.path.parent, database_url) == []


async def test_forgetting_anyone_accuses_nobody_anew_and_may_be_repeated(store, listing):
    await store.record(GENERAL, chatter(random.Random(5), 150))
    await store.advance(GENERAL)
    before = {each.id for each in await store.findings(GENERAL) if each.verdict is Verdict.CONTRADICTED}
    bo = FAY._replace(person_id="bo")

    await forget(store, listing, [bo])
    events, findings = await store.events(GENERAL), await store.findings(GENERAL)
    await forget(store, listing, [bo])

    assert before >= {each.id for each in findings if each.is_contradiction} != set()
    assert (await store.events(GENERAL), await store.findings(GENERAL)) == (events, findings)


async def test_a_decision_that_they_changed_is_not_held_against_whoever_remembers_it(room, listing):
    await room.say("Ana", "Decided: the launch is on March 3", ago=90)
    await room.say("Fay", "Decided: the launch is on March 9", ago=60)
    await forget(room.store, listing, [FAY])

    await room.say("Bo", "we agreed the launch is on March 9")
    assert room.replies == []

    await room.command("Fay", "me on")
    await room.say("Ana", "Decided: the launch is on March 12")
    await room.say("Cy", "we agreed the launch is on March 20")
    assert len(room.replies) == 1


async def test_a_slack_export_that_names_no_workspace_brings_nothing_back(store, listing):
    await forget(store, listing, [Member("slack", "T1", "fay")])
    export = Channel(platform="slack", workspace="export", id="C1")

    await store.record(export, [message(1, "Fay", "quokka")], imported=True)

    assert (await store.message(export, "1")).text == ""


async def test_their_lines_leave_a_posted_transcript_and_minutes_that_quote_them_go(room, listing):
    platform, to = room.platform, Destination(channel=GENERAL, thread="9")
    for post, speakers in (("70", ("Fay", "Bo")), ("71", ("Fay",))):
        platform.posts[f"9/{post}"] = platform.posts.pop(platform.land(to, Card.saying("quokka"), ""))
        for place, name in enumerate(speakers):
            said = Message(
                id=f"{post}.{place}", at=time.time(), sender=person(name), text="quokka" if name == "Fay" else "hello"
            )
            await room.happen(replace(said, thread="9", meeting="m", spoken=True))
    minutes = Share(id="minutes-1", channel=GENERAL, thread=None, person_id="bo", at=NOW, card=None)
    await room.store.shares.expect(minutes, ["fay", "bo"])
    await room.store.shares.note_posted(
        minutes, platform.land(Destination(channel=GENERAL), Card.saying("quokka"), "minutes-1")
    )

    await forget(room.store, listing, [FAY])
    await room.service.router.do_rounds(time.time())

    assert [post.text for post in platform.posts.values() if "quokka" in post.text] == []
    assert (platform.posts["9/70"].text.endswith("Bo: hello"), "9/71" in platform.posts) == (True, False)


async def test_the_command_reaches_a_bot_that_is_running(tmp_path):
    async with FakeSlack() as slack, FakeDiscord() as discord:
        discord.add_person("Mod", admin=True)
        async with RunningBot(tmp_path, slack, discord) as bot:
            chats = [await Dialogue(bot, workspace, "zoo").open() for workspace in (slack, discord)]
            for chat, name in zip(chats, ("Fay", "Gil"), strict=True):
                await chat.say("Bo", "morning")
                await chat.say(name, "@Bo can you feed the quokka?")
                await chat.say("Cy", "@Bo wasn't mentioned")
                await chat.until_posted("quokka")
                await chat.press("Bo", await chat.command("Bo", "mentions"), "Share")
                assert len(chat.posted("quokka")) == 2

            for name in ("fay", "@Gil"):
                done = run_command(tmp_path, "forget", name, "--yes")
                assert (done.returncode, "erased 1 message in 1 channel" in done.stdout) == (0, True), done.stderr

            assert files_with("quokka", tmp_path) == []
            await until(lambda: not any(chat.posted("quokka") for chat in chats))
            for chat, name in zip(chats, ("Fay", "Gil"), strict=True):
                await chat.say(name, "the quokka is still hungry")
                await chat.say("Dee", "an echidna stays")
                assert "opted out" in (await chat.command(name, "me")).text
            await bot.until_quiet()
            assert (files_with("quokka", tmp_path), bool(files_with("echidna", tmp_path))) == ([], True)
            assert run_command(tmp_path, "trail", "verify").returncode == 0
            assert [path.name for path in (bot.home, *bot.home.rglob("*")) if path.stat().st_mode & 0o077] == []
