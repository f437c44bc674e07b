import time

import httpx
from pydantic import SecretStr

from bot.surfaces.dashboard.mounting import announce
from core.events import MeetingStart, Objection
from tests.fakes.chatter import person
from tests.fakes.site import CLOSED, OPEN, PAGES

SECRET_WORDS = ("Zanzibar", "Quentin")


async def test_the_printed_link_becomes_a_cookie_that_does_not_open_the_api(site, capsys):
    announce(site.service, site.address)
    site.http.cookies.clear()

    response = await site.http.get(capsys.readouterr().out.split()[-1])

    cookie = response.headers["set-cookie"]
    assert (response.status_code, response.headers["location"]) == (303, "/")
    assert ("HttpOnly" in cookie, "SameSite=lax" in cookie, site.token in cookie) == (True, True, False)


async def test_the_link_leads_to_no_other_site(site):
    response = await site.http.get(f"{site.address}//elsewhere.invalid/?token={site.token}")

    assert response.headers["location"] == "/elsewhere.invalid/"


async def test_nothing_is_shown_or_done_without_the_token(site):
    site.http.cookies.clear()
    paths = [*PAGES, "room/room", "reports/download?format=json", "?token=wrong", "?token=", "static/../room"]

    answers = [await site.http.get(f"/{path}") for path in paths]
    answers += [await site.change(mode="off"), await site.drop("log.txt", b"ana: hello")]

    assert {answer.status_code for answer in answers} == {401}
    assert not any("Maya" in answer.text for answer in answers)
    assert site.settings.mode == "reply"


async def test_another_origin_or_host_is_refused(site):
    async def status(**headers):
        request = site.http.build_request("POST", "/settings", data={"mode": "off"})
        del request.headers["Origin"]
        request.headers.update(headers)
        return (await site.http.send(request)).status_code

    other_port = str(httpx.URL(site.address).copy_with(port=1))
    refused = [await status(), *[await status(Origin=each) for each in ("null", "http://[", other_port)]]

    assert refused == [403] * 4
    assert await status(Host="elsewhere.invalid", Origin="http://elsewhere.invalid") == 421
    assert (await site.change(panel="x" * 300_000)).status_code == 413
    assert site.settings.mode == "reply"


async def test_no_page_shows_a_secret_or_allows_inline_script(idle_site):
    key, address = "sk-ant-a-long-key", "llama@http://127.0.0.1:1/v1?key=in-the-address"
    site = await idle_site.start(endpoint_keys={"http://127.0.0.1:1": SecretStr(key)}, cheap_model=address)
    await site.write("Ana", f"Decided: we use {key} and {site.token}")

    for name in (*PAGES, "nowhere"):
        response = await site.http.get(f"/{name}", headers={"Accept": "text/html"})
        assert not any(secret in response.text for secret in (key, site.token, "in-the-address")), name
        assert "default-src 'none'; script-src 'self'; style-src 'self';" in response.headers["content-security-policy"]
        assert response.headers["cache-control"] == "no-store"
    assert "we use [secret] and [secret]" in await site.read("/room")


async def hold_a_meeting(site, channel):
    await site.happen(channel, MeetingStart(at=time.time(), meeting=channel.id, title="Zanzibar plans", heard=True))
    await site.say(channel, "Quentin", "Decided: we open Zanzibar on March 10", meeting=channel.id)
    await site.say(channel, "Quentin", "Vote: Zanzibar or Oslo?")
    await site.say(channel, "Bo", "I vote for Zanzibar")
    claim = await site.say(channel, "Quentin", "Nobody voted for Zanzibar")
    [finding] = await site.store.findings_on(channel, claim.id)
    objection = Objection(at=time.time(), message_id=claim.id, finding_id=finding.id, person=person("Quentin"))
    await site.happen(channel, objection)
    await site.say(channel, "Quentin", "Bo voted for Zanzibar")


async def pages_that_tell(site, channel):
    paths = [*PAGES, f"votes?channel={channel.key}", f"reports/download?format=json&channel={channel.key}"]
    texts = {path: (await site.http.get(f"/{path}")).text for path in [*paths, "reports/download?format=json"]}
    return [path.partition("?")[0] for path, text in texts.items() if any(word in text for word in SECRET_WORDS)]


TELLING = ["claims", "meetings", "votes", "cases", "votes", "reports/download", "reports/download"]


async def test_a_private_channels_text_is_hidden_unless_the_setting_allows_it(site):
    await hold_a_meeting(site, CLOSED)

    assert await pages_that_tell(site, CLOSED) == []
    assert "Supported In a private channel #board" in await site.read("/claims")
    await site.change(show_private_channels="true")
    assert await pages_that_tell(site, CLOSED) == []

    await site.start(show_private_channels=True)
    assert await pages_that_tell(site, CLOSED) == TELLING


async def test_a_public_channels_text_is_shown(site_on_each_database):
    await hold_a_meeting(site_on_each_database, OPEN)

    assert await pages_that_tell(site_on_each_database, OPEN) == TELLING
