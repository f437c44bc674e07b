import time

from adapters.reports.rendering import Format
from core.events import Deletion, MeetingEnd, MeetingStart
from core.witnesses.spending import Budget, Call, Usage
from tests.fakes.site import OPEN, PAGES


async def test_the_feed_is_newest_first_by_verdict_and_by_page(site):
    for _ in range(41):
        await site.write("Ana", "Priya voted for Postgres")

    first, second = await site.read("/claims"), await site.read("/claims?page=2")
    contradicted = await site.read("/claims?verdict=contradicted")

    assert (first.count("Priya voted for Postgres Ana"), "March 12" in first, "Older" in first) == (40, False, True)
    assert second.index("Priya voted for Postgres Ana") < second.index("launch on March 12")
    assert ("March 12" in contradicted, "Priya voted" in contradicted) == (True, False)


async def test_the_feed_of_one_channel(site):
    await site.say(OPEN, "Ana", "Bo voted for Redis")

    page = await site.read(f"/claims?channel={OPEN.key}")

    assert ("Claims from #general" in page, "Bo voted for Redis" in page, "Scout" in page) == (True, True, False)


async def test_a_deleted_message_leaves_every_page_at_once(site):
    await site.press("Scout", "Not right", (await site.http.get("/room")).text)
    await site.write("Ana", "Tom was never mentioned")
    await site.do("Ana", "delete", message="demo-7")
    assert [name for name in PAGES if "can you write" in await site.read(f"/{name}")] == []

    await site.do("Ana", "delete", message="demo-10")
    assert [name for name in PAGES if "We agreed to launch" in await site.read(f"/{name}")] == []


async def test_a_page_that_has_not_changed_is_not_sent_again(site):
    seen = {"If-None-Match": (await site.http.get("/claims")).headers["etag"]}

    assert (await site.http.get("/claims", headers=seen)).status_code == 304
    await site.write("Ana", "Priya voted for Postgres")
    assert (await site.http.get("/claims", headers=seen)).status_code == 200


async def test_a_transcript_has_that_meetings_words_as_they_now_stand(site):
    await site.happen(OPEN, MeetingStart(at=time.time(), meeting="call", title="Standup", heard=True))
    await site.happen(OPEN, MeetingStart(at=time.time(), meeting="huddle", title="Unheard", heard=False))
    await site.say(OPEN, "Ana", "spoken aloud", meeting="call", spoken=True)
    await site.say(OPEN, "Bo", "typed meanwhile")
    regretted = await site.say(OPEN, "Cy", "taken back", meeting="call", spoken=True)
    await site.happen(OPEN, Deletion(at=time.time(), message_id=regretted.id))

    page = await site.read("/meetings")
    await site.happen(OPEN, MeetingEnd(at=time.time(), meeting="call"))

    assert ("Standup Running" in page, "Ana spoken aloud" in page) == (True, True)
    assert not any(words in page for words in ("Unheard", "typed meanwhile", "taken back"))
    assert "Running" not in await site.read("/meetings")


async def test_votes_and_decisions(site):
    await site.write("Ana", "Decided: we launch on March 17")

    page = await site.read("/votes")

    assert "Postgres 3 votes Priya, Tom, Maya" in page
    assert ("March 17" in page, "March 10" in page.partition("It replaced")[2]) == (True, True)


async def test_spending_against_the_budget(site_on_each_database):
    site, call = site_on_each_database, Call(model="claude-sonnet-5-5", purpose="search")
    for cost in (0.25, 0.5):
        ticket = await site.store.account.reserve(call, cost, Budget(day=2, meeting=None))
        await site.store.account.settle(ticket, Usage(searches=2), cost)

    page = await site.read("/spending")

    assert all(words in page for words in ("$0.75 of $2.00", "2 calls, 4 searches", "claude-sonnet-5-5search2$0.75"))


async def test_every_format_of_report_downloads(site):
    for form in Format:
        response = await site.http.get("/reports/download", params={"format": form, "days": 7, "zone": "Asia/Tokyo"})

        assert response.headers["content-disposition"].endswith(f'{form.suffix}"')
        assert response.content.startswith(b"PK") if form.is_binary else "launch on March 12" in response.text


async def test_connections_and_a_channels_mode(site):
    await site.say(OPEN, "Ana", "good morning")
    assert "Slack Connected Recording 1 channel Discord Not set up" in await site.read("/connections")

    await site.http.post("/connections", data={"channel": OPEN.key, "people": "off", "bots": "silent"})
    await site.say(OPEN, "Ana", "off the record")
    await site.service.disconnected("slack")

    assert await site.store.count_messages(OPEN) == 1
    assert site.team.posts.popitem()[1].text.endswith("off for people, silent for bots.")
    assert "Slack Not connected" in await site.read("/connections")
    assert "#room" not in await site.read("/connections?search=%23GEN")
