import asyncio
import json
import re
import shutil
import time
from pathlib import Path

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect
from pydantic import SecretStr

from adapters.store.state.modes import Mode
from bot.features.demo import MAIN
from core.events import MeetingStart
from core.text.periods import DAY
from tests.fakes.models import KEY, SEARCH, FakeModels
from tests.fakes.site import OPEN, PAGES, Site, slack_export

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = "disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
HOSTILE = '<img src=x onerror="window.hit=1"><script>window.hit=1</script>"\'{{ 7*7 }}'

pytestmark = [
    pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH"),
    pytest.mark.asyncio(loop_scope="module"),
]
expect.set_options(timeout=30_000)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=CHROMIUM, args=[f"--{flag}" for flag in QUIET.split()])


@pytest_asyncio.fixture(loop_scope="module")
async def site(tmp_path):
    site = Site(tmp_path / "data")
    yield await site.start()
    await site.stop()


@pytest_asyncio.fixture(loop_scope="module")
async def page(browser, site):
    """A test fails if its page breaks the content security policy, throws, or asks for anything from elsewhere."""
    context, faults = await browser.new_context(), []
    page = await context.new_page()
    page.on("pageerror", faults.append)
    page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
    page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url))
    yield page
    await context.close()
    assert faults == []


async def write(page, text):
    await page.get_by_label("Message", exact=True).fill(text)
    await page.keyboard.press("Enter")


async def choose(page, words, deed):
    message = page.locator("article", has_text=words).first
    await message.get_by_label("React, check, edit or delete").click()
    await page.locator("#menu").get_by_role("button", name=deed).click()


async def drop(page, *paths):
    """As from a file manager. An event made in a script cannot carry a folder."""
    devtools, data = await page.context.new_cdp_session(page), {"items": [], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        event = {"type": step, "x": 500, "y": 300, "data": {**data, "files": list(map(str, paths))}}
        await devtools.send("Input.dispatchDragEvent", event)


async def text_of(saving):
    return await asyncio.to_thread(Path(await (await saving.value).path()).read_text)


async def test_without_the_token_the_page_says_where_to_find_it(page, site):
    await page.goto(f"{site.address}/room")
    await expect(page.get_by_role("heading")).to_have_text("Open the link with the token")

    await page.get_by_label("Token").fill("a guess")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("alert")).to_have_text("That is not this OnRecord's token.")

    await page.get_by_label("Token").fill(site.token)
    await page.keyboard.press("Enter")
    await expect(page.locator(".reply")).to_contain_text('The last decision on record here is "we launch on March 10"')
    assert (page.url, await page.evaluate("document.cookie")) == (f"{site.address}/room", "")


async def test_a_conversation_in_the_room(page, site):
    await page.goto(site.link)
    await page.get_by_role("button", name="Add someone").click()
    await page.get_by_role("textbox", name="Name").fill("Hal")
    await page.get_by_label("An agent").check()
    await page.keyboard.press("Enter")
    await write(page, "Jonas didn't vote")
    claim = page.locator("#entries > li", has_text="Jonas didn't vote")
    await expect(claim).to_contain_text(re.compile(r"Hal\s+agent.*The record shows that Jonas voted for SQLite", re.S))

    await page.get_by_label("Write as").select_option(label="Maya")
    await choose(page, "Jonas didn't vote", "👎")
    await expect(claim.get_by_role("button", name="👎 1")).to_have_attribute("aria-pressed", "true")
    await choose(page, "Jonas didn't vote", "Reply in the thread")
    await write(page, "look again")
    await expect(claim.locator(".thread")).to_contain_text("look again")

    await choose(page, "Jonas didn't vote", "Edit")
    await write(page, "Jonas voted for SQLite")
    claim = page.locator("#entries > li", has_text="look again")
    await expect(claim.locator("mark")).to_have_class("supported")
    await expect(claim.locator(".reply")).to_have_count(0)
    await choose(page, "look again", "Delete")
    await expect(claim).to_have_count(0)


async def test_commands_and_buttons(page, site):
    await page.goto(site.link)
    await page.get_by_role("button", name="/audit votes").click()
    await expect(page.locator("#answer")).to_contain_text("Postgres: 3 votes")
    await page.get_by_role("button", name="Share").click()
    await expect(page.locator("#entries")).to_contain_text("Shared by Maya")

    await page.get_by_role("button", name="Not right").click()
    await expect(page.locator(".reply")).to_contain_text("I have withdrawn this correction")
    await page.get_by_role("button", name="Strike Maya's decision").click()
    await expect(page.locator("#answer")).to_contain_text("Struck.")

    await page.get_by_role("link", name="Not right").click()
    await expect(page.locator("#cases")).to_contain_text("Marked by Maya")


async def test_the_room_by_keyboard(page, site):
    await page.goto(site.link)
    await page.get_by_label("Messages").focus()
    for key in ("Tab", "Tab", "Enter", "Enter"):
        await page.keyboard.press(key)

    await expect(page.locator("article").first.get_by_role("button", name="👍 1")).to_be_visible()
    await expect(page.get_by_label("React, check, edit or delete").first).to_be_focused()


async def test_a_claim_appears_grey_and_takes_its_colour_while_it_is_open(page, site):
    async with FakeModels() as fake:
        fake.finds(contradicting={"https://devguide.python.org/versions": "3.8 reached end of life in October 2024"})
        answer, searched = fake.answers[SEARCH], asyncio.Event()

        async def slowly(_):
            await searched.wait()
            return answer

        fake.answers[SEARCH] = slowly
        await site.start(anthropic_api_key=SecretStr(KEY), anthropic_base_url=fake.url)
        await site.write("Ana", "/audit web on")
        await page.goto(f"{site.address}/claims?token={site.token}")
        await site.http.post(
            "/room/room", json={"name": "Ana", "do": "say", "text": "Python 3.8 is still supported in 2026"}
        )

        claim = page.locator("details", has_text="Python 3.8")
        await expect(claim.locator(".badge")).to_have_text("Checking")
        await expect(claim.locator(".badge")).to_have_css("color", "rgb(91, 101, 119)")
        await claim.locator("summary").press("Enter")
        searched.set()

        await expect(claim.locator(".badge")).to_have_css("color", "rgb(180, 35, 24)")
        await expect(claim.get_by_text("3.8 reached end of life")).to_be_visible()
        await expect(claim.locator("summary")).to_be_focused()


async def test_a_transcript_grows_and_a_stopped_bot_is_noticed(page, site):
    await page.goto(f"{site.address}/meetings?token={site.token}")
    await site.happen(OPEN, MeetingStart(at=time.time(), meeting="call", title="Standup", heard=True))
    await site.say(OPEN, "Ana", "Good morning, all", meeting="call", spoken=True)
    await expect(page.get_by_label("Transcript")).to_contain_text("Good morning, all")

    await site.stop()
    await expect(page.get_by_text("OnRecord is not answering")).to_be_visible()


async def test_hostile_text_stays_text_and_every_page_fits_a_phone(page, site):
    name, wide = '<b onclick="x">"Eve', "W" * 300
    await site.happen(OPEN, MeetingStart(at=time.time(), meeting="call", title=HOSTILE + wide, heard=True))
    for text in (f"Vote on {HOSTILE}{wide}: Redis or Postgres?", "I vote for Redis", f"{HOSTILE} \ud800 \u202e{wide}"):
        await site.say(OPEN, name + wide, text, meeting="call", url="javascript:window.hit=1", bot=True)
    await site.say(OPEN, name + wide, "Nobody voted for Redis", url="javascript:window.hit=1", bot=True)
    log = [{"id": HOSTILE, "sender": name, "content": HOSTILE + wide, "reactions": {HOSTILE: [name]}}]
    dropped = (await site.drop(f"{HOSTILE}.json", json.dumps(log).encode())).json()["go"]
    await page.set_viewport_size({"width": 360, "height": 700})
    await page.goto(site.link)
    for text in (HOSTILE + wide, f"/audit check {HOSTILE}"):
        await write(page, text)
    await expect(page.locator("article").last).to_contain_text(HOSTILE)
    await expect(page.locator("#answer")).to_contain_text("<img src=x")

    votes, search = f"/votes?channel={OPEN.key}", f"/connections?search={HOSTILE}"
    for path in (None, dropped, votes, search, *(f"/{each}" for each in PAGES), "/?token=wrong"):
        if path:
            assert (await page.goto(site.address + path)).status == (401 if "token" in path else 200)
        harm = "[window.hit, document.querySelector('[onerror], [onclick], [href^=javascript], main script')]"
        assert await page.evaluate(harm) == [None, None], path
        widths = "[document.documentElement, ...document.querySelectorAll('#scroll')].map(each => each.scrollWidth)"
        assert max(await page.evaluate(widths)) <= 360, path


async def test_settings_are_saved_refused_and_undone(page, site):
    await page.goto(f"{site.address}/settings?token={site.token}")
    await page.get_by_label("Budget for 24 hours").fill("lots")
    await page.keyboard.press("Enter")
    await expect(page.get_by_label("Budget for 24 hours")).to_have_attribute("aria-invalid", "true")

    await page.get_by_label("Budget for 24 hours").fill("0.5")
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("Saved.")).to_be_visible()
    assert (site.settings.daily_budget, list(site.settings.overridden)) == (0.5, ["daily_budget"])

    await page.get_by_label("Replies an hour").fill("1")
    await page.get_by_role("button", name="Go back to 2").click()
    await expect(page.get_by_label("Budget for 24 hours")).to_have_value("2")
    await expect(page.get_by_label("Replies an hour")).to_have_value("1")
    assert site.settings.overridden == {}


async def test_only_the_mode_that_was_changed_is_saved_and_never_over_a_newer_one(page, site):
    async def save(whom, mode):
        await page.get_by_label(whom).select_option(label=mode)
        async with page.expect_navigation():
            await page.get_by_role("button", name="Save").click()
        return site.service.roster.chosen_modes(MAIN)

    await page.goto(f"{site.address}/connections?token={site.token}")
    assert await save("Bots", "silent") == {"people": None, "bots": Mode.SILENT}
    assert await save("Bots", "default (reply)") == {"people": None, "bots": None}

    await site.write("Maya", "/audit mode off")
    assert await save("Bots", "private") == {"people": Mode.OFF, "bots": Mode.OFF}
    await expect(page.get_by_role("alert")).to_contain_text("someone changed these modes after you opened the page")


async def test_a_newcomer_on_a_phone_finds_a_team_whose_reactions_count(page, site):
    await site.drop("log.txt", b"ana: hello\nbo: hello\n")
    await page.set_viewport_size({"width": 360, "height": 700})
    await page.goto(site.link)
    await expect(page.get_by_text("Write as anyone.")).to_be_in_viewport()
    await expect(page.get_by_role("link", name="log.txt")).to_be_in_viewport()
    await expect(page.locator("#person option")).to_have_text(["Maya", "Priya", "Tom", "Jonas", "Scout (agent)"])

    await page.get_by_label("Write as").select_option(label="Scout (agent)")  # a caller's own reaction is doubtful
    await write(page, "Vote: ship on Friday? React with 👍 or 👎")
    for name, emoji in {"Maya": "👍", "Tom": "👍", "Priya": "👍", "Jonas": "👎"}.items():
        await page.get_by_label("Write as").select_option(label=name)
        await choose(page, "ship on Friday", emoji)
    await write(page, "/audit votes")
    await expect(page.locator("#answer")).to_contain_text("yes: 3 votes (Maya, Tom, Priya)")


async def test_people_drafts_and_edits_are_not_lost(page, site):
    composer, writer = page.get_by_label("Message", exact=True), page.get_by_label("Write as")
    await page.goto(site.link)
    await page.get_by_role("button", name="Add someone").click()
    await page.get_by_role("textbox", name="Name").fill("Hal")
    await page.keyboard.press("Enter")
    await writer.select_option(label="Tom")
    await composer.fill("half a thought")
    async with page.expect_navigation():
        await page.locator(".reply a").first.click()
    await expect(composer).to_have_value("half a thought")
    await expect(writer).to_contain_text("Hal")

    await page.route("**/room/room", lambda route: route.abort(), times=1)
    await choose(page, "I vote for SQLite", "Edit")
    await write(page, "I vote for Postgres after all")
    await expect(page.get_by_role("alert")).to_contain_text("not answering")
    await page.keyboard.press("Enter")
    await expect(page.locator("article", has_text="after all")).to_contain_text(re.compile("Jonas.*edited", re.S))
    await expect(composer).to_have_value("half a thought")

    await site.write("Priya", "/audit me off")
    await choose(page, "can you write", "Edit")
    await write(page, "never mind")
    await expect(page.get_by_role("alert")).to_contain_text("Priya is not being recorded here")
    assert "can you write" in await site.read("/room")
    await page.keyboard.press("Escape")

    await site.write("Tom", "first reply", thread="demo-1")
    await site.do("Tom", "delete", message="demo-1")
    await page.locator("#m-demo-1").get_by_role("button", name="Reply in the thread", exact=True).click()
    await write(page, "second reply")
    await expect(page.locator("#m-demo-1 .thread")).to_contain_text("second reply")


async def test_what_is_for_one_person_is_true_complete_and_theirs_alone(page, site):
    await site.write("Maya", "/audit digest daily")
    await site.service.router.do_rounds(time.time() + DAY)
    await page.goto(site.link)
    async with page.expect_download() as saving:
        await page.locator("#entries").get_by_role("link", name="Save").click()
    assert "We agreed to launch on March 12" in await text_of(saving)

    await write(page, "/audit me forget")
    await expect(page.locator("#answer")).to_contain_text("Your messages leave the room")
    await page.get_by_label("Write as").select_option(label="Tom")
    await expect(page.locator("#answer")).to_be_empty()
    await expect(page.get_by_text("Your OnRecord digest")).to_have_count(0)


async def test_files_and_a_folder_are_dropped_counted_once_and_removed(page, site, tmp_path):
    export, log = slack_export(tmp_path / "acme"), tmp_path / "log.txt"
    log.write_text("ana: @bo are you there?\ncy: hello\nbo: I was never mentioned here\n")
    summary, channels = page.locator("#answer"), page.get_by_label("Channels").get_by_role("link")
    await site.say(OPEN, "Ana", "good morning")
    await page.goto(site.link)

    await drop(page, export, log)
    await expect(summary).to_contain_text("#general (acme): 4 new messages, 1 new contradiction.")
    await expect(summary).to_contain_text("Skipped 1 record in acme: a join or another notice")
    await expect(channels).to_have_text(["#room", "Ana and Bo (acme)", "board (acme)", "#general (acme)", "#log.txt"])
    await expect(page.get_by_role("link", name="Open the original").first).to_have_attribute(
        "href", re.compile("^https://slack.com/archives/C1/p")
    )
    await expect(page.locator(".reply")).to_contain_text("it does not answer what comes from a file")

    await channels.get_by_text("board").click()
    await expect(page.get_by_text("This channel is private")).to_be_visible()
    await channels.get_by_text("log.txt").click()
    await write(page, "written afterwards")
    await expect(page.locator("article")).to_have_count(4)
    longer = tmp_path / "renamed.txt"
    longer.write_text(log.read_text() + "cy: one more\n")
    await drop(page, longer)
    await expect(summary).to_contain_text("#log.txt: 1 new message, 0 new contradictions, 3 already on record.")

    await page.get_by_role("button", name="Remove this channel").click()
    await page.get_by_role("button", name="Remove", exact=True).click()
    await expect(channels).to_have_count(4)
    await page.get_by_role("link", name="Reports").click()
    await page.get_by_label("Period").select_option(label="All on record")
    async with page.expect_download() as saving:
        await page.get_by_role("button", name="JSON").click()
    report = json.loads(await text_of(saving))
    assert (report["summary"]["messages"], len(report["channels"])) == (5, 2)


async def test_the_page_asks_for_what_a_file_does_not_say(page, site, tmp_path):
    log, prose = tmp_path / "log.csv", tmp_path / "notes.txt"
    log.write_text("time,sender,text\n03/04/2026 09:00,ana,hello\n03/04/2026 09:05,bo,hello\n")
    prose.write_text("just some prose")
    await page.goto(site.link)

    await drop(page, prose)
    await expect(page.get_by_role("alert")).to_contain_text(re.compile("^notes.txt: "))
    await page.locator("#file").set_input_files(log)
    await expect(page.locator("#cause")).to_have_text(re.compile(r"^log.csv.* 03/04/2026 is ambiguous$"))
    await page.get_by_label("Dates start with").select_option(label="the day")
    await page.get_by_role("button", name="Read it").click()

    await expect(page.locator("article time").first).to_have_attribute("datetime", "2026-04-03T09:00:00+00:00")


async def test_a_vote_from_the_first_day_of_a_month_is_listed(page, site):
    first = time.time() - 30 * DAY
    lines = [("ana", "Vote: Postgres or Redis?", 0), ("bo", "I vote for Redis", 60)]
    lines += [("cy", f"note {number}", number * DAY / 60) for number in range(1, 1800)]
    log = [{"sender": sender, "content": text, "timestamp": first + after} for sender, text, after in lines]
    address = (await site.drop("month.json", json.dumps(log).encode())).json()["go"]

    await page.goto(f"{site.address}/votes?channel=room:local:{address.removeprefix('/room/')}&token={site.token}")

    assert "Vote: Postgres or Redis?" in await page.locator("main").inner_text()


async def test_signing_out_locks_the_pages(page, site):
    await page.goto(site.link)

    await page.get_by_role("button", name="Sign out").click()

    await expect(page.get_by_role("heading", name="Open the link with the token")).to_be_visible()
    assert (await page.goto(f"{site.address}/claims")).status == 401


async def test_the_room_opens_on_the_record_and_a_message_is_put_on_it(page, site):
    await page.goto(site.link)
    await expect(page.locator(".noted", has_text="Decision")).to_have_count(1)
    await expect(page.locator(".noted", has_text="Action item")).to_contain_text("Tom")
    await expect(page.locator("#reply-demo-9")).to_contain_text("we launch on March 10")

    await write(page, "the blue one, obviously")
    await choose(page, "the blue one", "Put on record")
    await page.get_by_role("button", name="As a decision").click()
    await expect(page.locator(".noted", has_text="Decision")).to_have_count(2)
    await write(page, "/audit actions")
    await page.get_by_role("button", name="Done 1").click()
    await expect(page.locator(".noted", has_text="Action item")).to_contain_text("done")
