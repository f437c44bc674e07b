"""The real service and SDKs, against what Slack and Discord really send."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from adapters.discord.platform import DiscordPlatform
from adapters.slack.platform import SlackPlatform
from adapters.store.store import open_store
from bot.config.settings import Settings
from bot.ops.service import open_service
from core.demo import DEMO_CONVERSATION
from core.events import Deletion, Edit, Message
from tests.bot.test_end_to_end import assert_corrects_the_demo, play, replies
from tests.fakes.discord import FakeDiscord
from tests.fakes.slack import FakeSlack
from tests.fakes.waiting import until


def platform_for(workspace):
    if isinstance(workspace, FakeSlack):
        return SlackPlatform(**workspace.settings)
    token, api_url, gateway_url, channels = workspace.environment.values()
    return DiscordPlatform(token=token, channels=[channels], api_url=api_url, gateway_url=gateway_url)


@asynccontextmanager
async def running(workspace, home):
    settings, platform = Settings.model_construct(home=home), platform_for(workspace)
    async with open_store(home, settings.rules) as store, open_service(store, [platform], settings) as service:
        task = asyncio.create_task(platform.run(service))
        try:
            await workspace.until(lambda: service.leads(platform.name))
            await service.settled()
            yield service
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
    await workspace.disconnected()
    assert workspace.violations == []


async def recorded(service, kind):
    [channel] = await service.store.channels.with_events()
    return [event for event in await service.store.events(channel) if isinstance(event, kind)]


async def stream(slack, sender, text):
    message_id = await slack.start_stream(sender)
    await slack.stream(message_id, text[:9])
    await slack.stream(message_id, text, state="completed")
    return message_id


async def think_then_edit(workspace, sender, text):
    message_id = await workspace.say(sender, "Thinking...")
    await workspace.edit(message_id, text)
    return message_id


async def defer(discord, sender, text):
    message_id = await discord.answer_command(sender)
    await discord.finish_answer(message_id, text)
    return message_id


@pytest.mark.parametrize(
    ("fake", "say"),
    [(FakeSlack, stream), (FakeSlack, think_then_edit), (FakeDiscord, defer), (FakeDiscord, think_then_edit)],
)
async def test_the_demo_is_corrected_when_every_agents_words_come_late(fake, say, tmp_path):
    async with fake() as workspace:
        for sender, _ in DEMO_CONVERSATION:
            workspace.add_person(sender, bot=True)
        if fake is FakeSlack:
            workspace.sockets.duplicates = True
        async with running(workspace, tmp_path):
            for sender, text in DEMO_CONVERSATION:
                claim = await say(workspace, sender, text)
                await asyncio.sleep(0.005)  # Discord dates a message to the millisecond
            await workspace.until(lambda: replies(workspace))

            assert_corrects_the_demo(workspace, claim)


@pytest.mark.parametrize("change", ["reaction", "reaction taken back", "edit", "deletion", "ballot during a stream"])
async def test_a_true_tally_is_not_corrected_for_a_change_in_the_same_second(change, tmp_path):
    async with FakeSlack() as slack, running(slack, tmp_path) as service:
        call = await slack.say("ana", "Vote: :+1: for Redis, :-1: for Postgres")
        ballot = await slack.say("bo", "I vote for Redis")
        await slack.react("cy", call, "+1")
        await slack.acknowledged()
        if change == "ballot during a stream":
            tally = await slack.start_stream("ana")
            await slack.say("di", "I vote for Redis")
            await slack.stream(tally, "3 votes for Redis", state="completed")
        else:
            await slack.say("ana", "2 votes for Redis")
            await {
                "reaction": lambda: slack.react("di", call, "+1"),
                "reaction taken back": lambda: slack.react("cy", call, "+1", added=False),
                "edit": lambda: slack.edit(ballot, "I vote for Postgres"),
                "deletion": lambda: slack.delete(ballot),
            }[change]()
        await slack.acknowledged()
        miscount = await slack.say("ana", "9 votes for Redis")
        await slack.acknowledged()
        await service.settled()

        assert [reply.thread for reply in replies(slack)] == [miscount]


@pytest.mark.parametrize("fake", [FakeSlack, FakeDiscord])
async def test_a_message_whose_deletion_was_not_heard_is_not_quoted(fake, tmp_path):
    async with fake() as workspace:
        for sender, _ in DEMO_CONVERSATION:
            workspace.add_person(sender)
        async with running(workspace, tmp_path) as service:
            ballot = await play(workspace, DEMO_CONVERSATION[:-1])
            if fake is FakeSlack:
                del workspace.world.named("general").messages[ballot]
            else:
                del workspace.room("general").messages[ballot]

            # Finding the deletion leaves this claim in doubt. The next is judged without the ballot.
            await workspace.say("GROK", "Vote count: 9 votes for GROK.")
            await until(service.store.channels.with_events)
            await until(lambda: recorded(service, Deletion))
            claim = await workspace.say("OPUS", "Vote count: 8 votes for GROK.")
            [reply] = await workspace.until(lambda: replies(workspace))

            assert reply.thread == claim
            assert "NEXUS" in reply.text
            assert "CLIO" not in reply.text
            assert reply.edits == 0
            assert [deletion.message_id for deletion in await recorded(service, Deletion)] == [ballot]


async def test_a_history_that_lacks_even_the_claim_deletes_nothing(tmp_path):
    async def nothing(_):
        return {"messages": []}

    async with FakeSlack() as slack, running(slack, tmp_path) as service:
        slack.api.methods["conversations.history"] = nothing
        claim = await play(slack, DEMO_CONVERSATION)
        await slack.until(lambda: replies(slack))

        assert_corrects_the_demo(slack, claim)
        assert await recorded(service, Deletion) == []


@pytest.mark.parametrize("learned_from", ["its event", "the next message", "a restart"])
async def test_a_channel_that_is_shared_later_switches_off_until_a_moderator_says_otherwise(learned_from, tmp_path):
    def notices():
        return [shown for shown in slack.shown if "shared with another organisation" in shown.text]

    async with FakeSlack() as slack:
        slack.add_person("mod", admin=True)
        async with running(slack, tmp_path):
            await slack.command("mod", "mode reply")
            await slack.say("ana", "before")
            await slack.acknowledged()
            await slack.share(notify=learned_from == "its event")
            if learned_from == "the next message":
                await slack.say("ana", "first after")
            if learned_from != "a restart":
                await slack.until(notices)

        async with running(slack, tmp_path) as service:
            await slack.until(notices)
            await slack.say("ana", "while off")
            await slack.acknowledged()
            assert [message.text for message in await recorded(service, Message)] == ["before"]
            await slack.command("mod", "mode reply")

        async with running(slack, tmp_path) as service:
            await slack.say("ana", "on again")
            await slack.acknowledged()

            texts = {message.text for message in await recorded(service, Message)}
            assert texts & {"while off", "on again"} == {"on again"}
            assert [notice.only_for for notice in notices()] == [None]


@pytest.mark.parametrize(("fake", "start"), [(FakeSlack, "start_stream"), (FakeDiscord, "answer_command")])
async def test_unfinished_messages_are_followed_across_a_restart(fake, start, tmp_path):
    async def finish(message_id, text):
        if fake is FakeSlack:
            await workspace.stream(message_id, text, state="completed")
        else:
            await workspace.finish_answer(message_id, text)

    async def standing():
        deleted = {deletion.message_id for deletion in await recorded(service, Deletion)}
        return {message.id: message.text for message in await recorded(service, Message) if message.id not in deleted}

    async def until_standing(expected):
        async def matches():
            return await service.store.channels.with_events() and set((await standing()).values()) == expected

        await until(matches)

    async with fake() as workspace:
        workspace.add_person("atlas", bot=True)
        async with running(workspace, tmp_path) as service:
            before, during, after, deleted = [await getattr(workspace, start)("atlas") for _ in range(4)]
            await finish(before, "before")
            await until_standing({"", "before"})
        await finish(during, "during")
        await workspace.delete(deleted)

        async with running(workspace, tmp_path) as service:
            await finish(after, "after")
            await workspace.edit(before, "edited")
            await until(lambda: recorded(service, Edit))
            await until_standing({"before", "during", "after"})

            assert await standing() == {before: "before", during: "during", after: "after"}
            assert [(edit.message_id, edit.text) for edit in await recorded(service, Edit)] == [(before, "edited")]
