import asyncio
import json
import re
import shutil
import time

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect
from pydantic import SecretStr

from core.events import MeetingStart
from tests.fakes.models import KEY, SEARCH, FakeModels
from tests.fakes.site import OPEN, PAGES, Site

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


async def test_without_the_token_the_page_says_where_to_find_it(page, site):
    await page.goto(f"{site.address}/room")
    await expect(page.get_by_role("heading")).to_have_text("Open the link with the token")

    await page.get_by_label("Token").fill("a guess")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("alert")).to_have_text("That is not this OnRecord's token.")

    await page.get_by_label("Token").fill(site.token)
    await page.keyboard.press("Enter")
    await expect(page.locator(".reply")).to_contain_text("The record shows 6 votes for GROK, not 5.")
    assert (page.url, await page.evaluate("document.cookie")) == (f"{site.address}/room", "")


async def test_a_conversation_in_the_room(page, site):
    await page.goto(site.link)
    await page.get_by_role("button", name="Add someone").click()
    await page.get_by_label("Name").fill("Hal")
    await page.get_by_label("An agent").check()
    await page.keyboard.press("Enter")
    await write(page, "CLIO didn't vote")
    claim = page.locator("#entries > li", has_text="CLIO didn't vote")
    await expect(claim).to_contain_text(re.compile(r"Hal\s+agent.*The record shows that CLIO voted for GROK", re.S))

    await page.get_by_label("Write as").select_option(label="LOGAN")
    await choose(page, "CLIO didn't vote", "👎")
    await expect(claim.get_by_role("button", name="👎 1")).to_have_attribute("aria-pressed", "true")
    await choose(page, "CLIO didn't vote", "Reply in the thread")
    await write(page, "look again")
    await expect(claim.locator(".thread")).to_contain_text("look again")

    await choose(page, "CLIO didn't vote", "Edit")
    await write(page, "CLIO voted for GROK")
    claim = page.locator("#entries > li", has_text="look again")
    await expect(claim.locator("mark")).to_have_class("supported")
    await expect(claim.locator(".reply")).to_have_count(0)
    await choose(page, "look again", "Delete")
    await expect(claim).to_have_count(0)


async def test_commands_buttons_and_a_dropped_log(page, site):
    await page.goto(site.link)
    await page.get_by_role("button", name="/audit votes").click()
    await expect(page.locator("#answer")).to_contain_text("GROK: 6 votes")
    await page.get_by_role("button", name="Share").click()
    await expect(page.locator("#entries")).to_contain_text("Shared by LOGAN")

    await page.get_by_role("button", name="Not right").click()
    await expect(page.locator(".reply")).to_contain_text("I have withdrawn this correction")
    await page.get_by_role("button", name="Strike GROK's ballot").click()
    await expect(page.locator("#answer")).to_contain_text("Struck.")

    drop = """([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    await page.evaluate(drop, ["notes.txt", "just some prose"])
    await expect(page.get_by_role("alert")).to_contain_text("notes.txt: ")
    await page.evaluate(drop, ["log.txt", "ana: @bo are you there?\ncy: hello\nbo: I was never mentioned here\n"])
    await expect(page.get_by_role("heading", level=1)).to_have_text("#log.txt")
    await expect(page.locator(".reply")).to_contain_text(
        "kept quiet, because it does not answer what comes from a file"
    )

    await page.get_by_role("link", name="Not right").click()
    await expect(page.locator("#cases")).to_contain_text("Marked by LOGAN")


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

    await page.get_by_role("button", name="Go back to 2").click()
    await expect(page.get_by_label("Budget for 24 hours")).to_have_value("2")
