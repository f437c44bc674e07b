import asyncio
import time

import pytest

from adapters.slack.api import UnavailableError
from core.chat.cards import Button, Card, Code, File, Link, Moment, Section, Strong
from core.chat.plain import plain_text
from core.chat.platform import SendRefusedError

CARD = Card.saying(Strong("The record shows 6 votes."), " ", Link("GROK", "https://acme.slack.com/archives/C1/p1"))
HOSTILE = "<!channel> @here <@U0ONRECORD> *bold* <https://example.com|click> &amp; ```"


async def test_a_reply_goes_to_the_root_of_the_thread_and_can_be_updated_and_deleted(slack, bot):
    root = await slack.say("ana", "Vote!")
    claim = await slack.say("bo", "5 votes", thread=root)
    to = bot.to(claim, root)

    handle = await bot.platform.post(to, CARD, tag="f1")
    [shown] = slack.shown
    assert (shown.thread, shown.text) == (root, "The record shows 6 votes. GROK")
    assert shown.links == ["https://acme.slack.com/archives/C1/p1"]

    await bot.platform.update(to, handle, Card.saying("7 votes"), tag="f1")
    assert (shown.text, shown.edits) == ("7 votes", 1)
    assert await bot.platform.find(to, tag="f1", since=0) == [handle]

    await bot.platform.delete(to, handle)
    await bot.platform.delete(to, handle)
    assert slack.shown == []


async def test_find_gives_only_our_own_posts_with_that_tag_oldest_first(slack, bot):
    slack.reads.page_size = 1
    since = time.time() + 60  # our clock is ahead of Slack's
    ours = [await bot.platform.post(bot.to(), CARD, tag=tag) for tag in ("f1", "f10", "f1")]
    await slack.send({"bot_id": "B1", "text": "x", "blocks": slack.screen.messages[ours[0]]["blocks"]})

    assert await bot.platform.find(bot.to(), tag="f1", since=since) == [ours[0], ours[2]]
    assert await bot.platform.find(bot.to("1.000000"), tag="f1", since=since) == []


@pytest.mark.parametrize("failure", [{"status": 500}, {"status": 0}, {"error": "internal_error"}])
async def test_an_uncertain_post_is_not_repeated_and_can_be_found(slack, bot, failure):
    to = bot.to(await slack.say("ana", "5 votes"))
    slack.faults.fail("chat.postMessage", stored=True, **failure)

    with pytest.raises(UnavailableError):
        await bot.platform.post(to, CARD, tag="f1")

    [shown] = slack.shown
    assert await bot.platform.find(to, tag="f1", since=0) == [shown.id]


async def test_a_post_whose_sender_died_waiting_can_be_found(slack, bot):
    hold = slack.faults.hold_post()
    posting = asyncio.create_task(bot.platform.post(bot.to(), CARD, tag="f1"))
    await hold.reached.wait()
    posting.cancel()

    assert await bot.platform.find(bot.to(), tag="f1", since=0) == [slack.shown[0].id]


async def test_a_rate_limited_post_waits_and_goes_out_once(slack, bot):
    slack.faults.fail("chat.postMessage", 429)

    await bot.platform.post(bot.to(), CARD, tag="f1")

    assert (len(slack.calls("chat.postMessage")), len(slack.shown)) == (2, 1)


async def test_posts_to_one_channel_are_a_second_apart(slack, bot):
    await asyncio.gather(*(bot.platform.post(bot.to(), CARD, tag=tag) for tag in "ab"))

    first, second = slack.calls("chat.postMessage")
    assert second.at - first.at >= 0.99


async def test_a_definite_no_is_a_refusal(slack, bot):
    await slack.add_channel("elsewhere", with_bot=False)

    with pytest.raises(SendRefusedError, match="not_in_channel"):
        await bot.platform.post(bot.to(channel="elsewhere"), CARD, tag="f1")


async def test_quoted_text_stays_text(slack, bot):
    line = (HOSTILE, Strong(HOSTILE), Code(HOSTILE), Link(HOSTILE, "javascript:alert(1)"), "", Moment(0))
    card = Card(title=HOSTILE, sections=(Section(heading=HOSTILE, lines=(line, ())), Section(lines=())))

    await bot.platform.post(bot.to(), card, tag="f1")

    [shown], [call] = slack.shown, slack.calls("chat.postMessage")
    assert (shown.pings, shown.links) == ([], [])
    assert shown.text.strip() == plain_text(card).strip()
    assert not any(call.arguments[key] for key in ("mrkdwn", "link_names", "unfurl_links", "unfurl_media"))


@pytest.mark.parametrize(
    "sections",
    [
        [Section(lines=((f"vote {number}",),)) for number in range(80)],
        [Section(lines=(('"é\n' * 20_000,),))],
        [Section(lines=(tuple(Link(f"voter{n}", f"https://acme.slack.com/archives/C1/p{n}") for n in range(900)),))],
    ],
    ids=["many sections", "one long line", "many links"],
)
async def test_a_card_that_does_not_fit_is_cut_and_the_whole_follows_as_a_file(slack, bot, sections):
    buttons = (Button(label="Not right", action="object", value="f1"), Button(label="Long" * 30, action="object"))
    card = Card(title="Report", sections=tuple(sections), buttons=buttons)
    root = await slack.say("ana", "5 votes")

    await bot.platform.post(bot.to(root), card, tag="f1")

    shown, attachment = slack.shown
    assert shown.text.endswith("The whole follows as a file.")
    assert shown.buttons[0] == "Not right"
    assert attachment.thread == root
    assert attachment.files == {"onrecord-answer.txt": plain_text(card, links=True).encode()}
    assert await bot.said() == [("ana", "5 votes")]


async def test_a_failed_upload_does_not_make_the_post_look_unsent(slack, bot):
    slack.api.scopes.remove("files:write")
    card = Card(sections=CARD.sections, file=File(name="report.html", content=b"<p>"))

    assert await bot.platform.post(bot.to(), card, tag="f1") == slack.shown[0].id


async def test_a_whisper_is_for_one_person_and_goes_where_slack_will_show_it(slack, bot):
    root, ana = await slack.say("ana", "5 votes"), slack.person_id("ana")
    await bot.platform.whisper(bot.to(root), ana, CARD)
    reply = await slack.say("ana", "5 votes, I said", thread=root)
    await bot.platform.whisper(bot.to(reply, root), ana, CARD)

    assert [(shown.only_for, shown.thread) for shown in slack.shown] == [("ana", None), ("ana", root)]


async def test_a_direct_message_takes_its_file_along(slack, bot):
    card = Card(sections=CARD.sections, file=File(name="digest.html", content=b"<p>"))

    await bot.platform.send_direct(bot.channel().workspace, slack.person_id("ana"), card)

    assert [(shown.channel, shown.files) for shown in slack.shown] == [("@ana", {}), ("@ana", {"digest.html": b"<p>"})]
