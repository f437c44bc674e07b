"""What the printed link opens, and how that ends."""

import time

import pytest

from bot.config.live_settings import RefusedChangesError, apply_changes, save_changes
from bot.config.settings import load_settings
from bot.surfaces.mcp.serving import scope_of
from tests.fakes.site import CLOSED, OPEN

ROUTES = ("channels", "findings", "search?q=zanzibar", "report", "report?format=csv")


async def call(site, route):
    return await site.http.get(f"/api/v1/{route}", headers={"Authorization": f"Bearer {site.token}"})


async def routes_that_tell(site, channel):
    texts = {route: (await call(site, route)).text for route in ROUTES}
    return tuple(route for route, text in texts.items() if channel.name in text)


async def argue(site, channel):
    for sender, text in [("Ana", "Vote: Zanzibar or Oslo?"), ("Bo", "I vote for Oslo"), ("Cy", "5 votes for Oslo")]:
        await site.say(channel, sender, text)


async def test_the_links_token_reads_no_private_channel_through_the_api(site_on_each_database):
    site = site_on_each_database
    await argue(site, CLOSED)
    await argue(site, OPEN)

    assert (await routes_that_tell(site, CLOSED), await routes_that_tell(site, OPEN)) == ((), ROUTES)
    for route in ("findings", "search", "report", "scores"):
        for name in (CLOSED.key, CLOSED.name):
            assert (await call(site, f"{route}?q=oslo&channel={name}")).status_code == 404
    assert (await call(site, f"events?channel={CLOSED.key}")).status_code == 404
    headers, streamed = {"Authorization": f"Bearer {site.token}"}, ""
    async with site.http.stream("GET", "/api/v1/events?after=0", headers=headers) as stream:
        async for text in stream.aiter_text():
            if OPEN.key in (streamed := streamed + text):
                break
    assert CLOSED.key not in streamed

    await site.start(show_private_channels=True)
    assert await routes_that_tell(site, CLOSED) == ROUTES


async def test_a_dropped_file_is_offered_over_mcp_only_by_name(site):
    async def offered(*names):
        return [channel.name for channel in await (await scope_of(site.store, names)).channels()]

    await site.say(OPEN, "Ana", "good morning")
    await site.drop("board.txt", b"ana: the merger is on\nbo: good\n")

    assert (await offered(), await offered("board.txt")) == (["room", OPEN.name], ["board.txt"])


async def test_a_channel_that_turns_private_is_hidden_before_its_next_message_is_stored(site):
    await argue(site, OPEN)

    site.team.is_public = lambda channel: False
    await site.say(OPEN, "Ana", "Zanzibar it is")

    assert await routes_that_tell(site, OPEN) == ()


async def test_signing_out_ends_that_browsers_session_even_for_a_copy_of_its_cookie(site):
    other_browser = dict(site.http.cookies)
    site.http.cookies.clear()
    await site.http.get(site.link)
    copy = dict(site.http.cookies)

    assert (await site.http.post("/sign-out")).status_code == 303

    assert not site.http.cookies
    for cookies, status in [(copy, 401), (other_browser, 200)]:
        site.http.cookies = cookies
        assert (await site.http.get("/claims")).status_code == status


async def test_a_session_ends_after_30_days(site, monkeypatch):
    site.http.cookies = dict(site.http.cookies)  # as a browser that ignores the cookie's own date
    later = time.time() + 31 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)

    assert (await site.http.get("/claims")).status_code == 401


async def test_wrong_tokens_are_logged_and_slowed(site, caplog):
    statuses = [(await site.http.get("/?token=guess")).status_code for _ in range(11)]

    assert statuses == [401] * 10 + [429]
    assert "a wrong token for the dashboard came from '127.0.0.1'" in caplog.text


async def test_a_flag_beats_what_was_saved_in_the_dashboard(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    await site.change(mode="private", daily_budget="0.5")
    flagged, plain = load_settings(mode="silent"), load_settings(mode=None)

    for settings in (flagged, plain):
        await apply_changes(site.store, settings)

    assert (flagged.mode, flagged.daily_budget, plain.mode) == ("silent", 0.5, "private")
    with pytest.raises(RefusedChangesError) as refused:
        await save_changes(site.store, flagged, {"mode": "reply"})
    assert "flag" in refused.value.causes["mode"]
