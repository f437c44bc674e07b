import asyncio
import json
import re
import shutil
import time
import zipfile
from pathlib import Path

import pytest
from pydantic import SecretStr

from adapters.files.reading import read_paths
from bot.features.api import search
from bot.features.demo import MAIN
from bot.features.importing import import_conversations
from bot.features.privacy.erasure_list import ErasureList
from bot.features.scope import ChannelScope
from bot.surfaces.room.dropping import LARGEST_DROP
from core.events import Message
from core.text.periods import DAY
from tests.fakes.site import OPEN, PAGES, slack_export, words_in
from tests.manual import manual

CORRECTION = 'The last decision on record here is "we launch on March 10".'
REPLY = f"OnRecordreplied in the thread {CORRECTION}"
LOG = "ana: Vote: Postgres or Redis?\nbo: I vote for Redis\ncy: I vote for Redis\nana: Nobody voted for Redis\n"


async def last_message(site):
    return [event for event in await site.store.events(MAIN) if isinstance(event, Message)][-1]


async def test_the_demo_is_played_once_and_the_room_outlasts_a_restart(site_on_each_database):
    site = site_on_each_database
    await site.write("Ana", "lunch anyone", thread="demo-1")
    before = await site.read("/room")
    await site.start()

    assert before.count(REPLY) == 1
    assert before.index("lunch anyone") < before.index("I vote for Postgres")
    assert await site.read("/room") == before


async def test_with_a_token_the_room_is_empty_until_the_demo_is_asked_for(idle_site):
    site = await idle_site.start(discord_token=SecretStr("a-discord-token"))

    assert (await site.http.get("/")).headers["location"] == "/claims"
    assert "Nothing has been said here" in await site.read("/room")
    assert await site.store.channels.all() == []
    await site.do("Guest", "demo")
    assert REPLY in await site.read("/room")


async def test_only_the_demo_is_left_out_of_a_teams_reports_scores_and_searches(site):
    async def messages(**query):
        report = await site.http.get("/reports/download", params={"format": "json", **query})
        return report.json()["summary"]["messages"]

    assert ("Scout" in await site.read("/agents"), await messages()) == (True, 10)
    await site.say(OPEN, "Ana", "good morning")
    assert ("Scout" in await site.read("/agents"), await messages(), await messages(channel=MAIN.key)) == (False, 1, 10)

    await site.write("Hal", "Priya voted for Postgres", bot=True)
    agents = await site.read("/agents")
    assert ("Scout" in agents, "Hal" in agents, await messages()) == (False, True, 2)
    assert [each["content"] for each in await search(ChannelScope(site.store, None), "Postgres", (), 10)] == [
        "Priya voted for Postgres"
    ]


async def test_the_examples_in_the_docs_and_on_the_page(site):
    page = manual("start.md")
    examples = re.findall(r"^\| `(.+)` \| (contradicted|supported|no claim) \|$", page, re.MULTILINE)
    suggested = re.findall(r'data-do="suggest"[^>]*>([^/@<][^<]*)', (await site.http.get("/room")).text)

    assert [words_in(text) for text in suggested] == [text for text, _ in examples] != []
    for text, verdict in examples:
        await site.write("Maya", text)
        found = await site.store.findings_on(MAIN, (await last_message(site)).id)
        assert [finding.verdict for finding in found] == ([] if verdict == "no claim" else [verdict])


async def test_a_reply_follows_the_edit_and_the_deletion_of_its_claim(site):
    await site.do("Scout", "edit", message="demo-10", text="We agreed to launch on March 14.")
    page = await site.read("/room")
    assert ("March 14" in page, "March 12" in page, REPLY in page) == (True, False, True)

    await site.do("Scout", "delete", message="demo-10")
    assert CORRECTION not in await site.read("/room")


async def test_a_reaction_is_a_ballot_until_it_is_taken_back(site):
    await site.write("Ana", "Vote: ship on Friday? React with 👍 or 👎")
    call = await last_message(site)
    for name in ("Bo", "Cy", "Dee", "Dee"):
        await site.do(name, "react", message=call.id, emoji="👍")

    assert "👍 2" in await site.read("/room")
    assert "2 votes (Bo, Cy)" in words_in(await site.write("Ana", "@OnRecord tally", thread=call.id))


@pytest.mark.parametrize(
    ("settings", "claim", "why"),
    [
        ({}, "We agreed to launch on March 12", "it does not repeat a correction"),
        ({"replies_per_hour": "1"}, "Jonas didn't vote", "it posts at most 1 reply an hour"),
        ({"mode": "silent"}, "Jonas didn't vote", "the mode here allows no reply"),
    ],
)
async def test_it_says_why_it_kept_quiet(site, settings, claim, why):
    await site.change(**settings)
    await site.write("Ana", claim)

    page = await site.read("/room")

    assert f"kept quiet, because {why}" in page
    assert page.count("replied in the thread") == 1


async def test_a_private_correction_says_whom_it_was_for(site):
    await site.write("Ana", "/audit me private")
    await site.write("Ana", "Jonas didn't vote")

    assert "told only Ana The record shows that Jonas voted" in await site.read("/room")


async def test_a_digest_is_shown_to_its_reader_until_someone_is_forgotten(site):
    await site.write("Maya", "/audit digest daily")
    await site.service.router.do_rounds(time.time() + DAY)

    assert ["in a direct message" in await site.read(f"/room?reader={who}") for who in ("maya", "tom")] == [
        True,
        False,
    ]
    await site.press("Priya", "Erase my words", await site.write("Priya", "/audit me forget"))
    assert "in a direct message" not in await site.read("/room?reader=maya")


async def test_what_is_not_recorded_says_so(site):
    await site.write("Ana", "/audit me off")
    assert "Ana opted out" in await site.write("Ana", "a secret")

    await site.write("Bo", "/audit mode off")
    assert "the mode here is off" in await site.write("Bo", "a secret")
    assert "a secret" not in await site.read("/room")


async def test_a_forgotten_person_leaves_the_page_the_replies_and_what_was_shared(site):
    await site.press("Maya", "Share", await site.write("Maya", "/audit check Tom was never mentioned"))
    assert (await site.read("/room")).count("can you write") == 2

    await site.press("Priya", "Erase my words", await site.write("Priya", "/audit me forget"))

    assert "can you write" not in await site.read("/room")
    assert not any(b"can you write" in file.read_bytes() for file in site.home.rglob("*") if file.is_file())


async def test_a_dropped_log_becomes_a_channel_that_one_can_go_on_writing_in(site):
    address = (await site.drop("standup.txt", LOG.encode())).json()["go"]
    again = (await site.drop("standup.txt", LOG.encode())).json()["go"]
    await site.write("Dee", "Cy didn't vote", channel=address.removeprefix("/room/"))

    page = await site.read(address)

    assert (again, page.count("Vote: Postgres or Redis?"), "#standup.txt" in page) == (address, 1, True)
    assert "it does not answer what comes from a file. It would have said: The record shows 2 votes" in page
    assert "Cy didn't vote" in page


@pytest.mark.parametrize("how", ["dropped", "imported"])
async def test_an_exports_private_channels_and_direct_messages_stay_private(site, tmp_path, how):
    archive = Path(shutil.make_archive(tmp_path / "acme", "zip", slack_export(tmp_path / "acme")))
    if how == "dropped":
        await site.drop("acme.zip", await asyncio.to_thread(archive.read_bytes))
    else:
        await import_conversations(site.store, read_paths([archive]).conversations, lambda *_: None)

    async def leaks():
        channels = await site.store.channels.with_events()
        paths = [*(f"/{name}" for name in PAGES), "/reports/download?format=json"]
        paths += [path for each in channels for path in (f"/room/{each.id}", f"/votes?channel={each.key}")]
        paths += ["/api/v1/report", "/api/v1/findings"]
        token = {"Authorization": f"Bearer {site.token}"}
        return [path for path in paths if "Merger" in (await site.http.get(path, headers=token)).text]

    assert await leaks() == []
    await site.start(show_private_channels=True)
    assert "/reports/download?format=json" in await leaks()


@pytest.mark.parametrize(
    ("kind", "private"), [("GuildTextChat", False), ("GuildPrivateThread", True), ("DirectTextChat", True)]
)
async def test_a_discord_export_says_whether_it_is_private(site, kind, private):
    said = {"id": "5", "timestamp": "2026-03-02T09:00:00Z", "author": {"id": "7", "name": "ana"}, "content": "hello"}
    export = {"guild": {"id": "1"}, "channel": {"id": "2", "type": kind, "name": "chat"}, "messages": [said]}

    assert ((await site.drop("export.json", json.dumps(export).encode())).json()["go"] is None) == private


async def test_a_removed_channel_is_erased_for_good_and_can_be_dropped_again(site_on_each_database):
    site = site_on_each_database
    address = (await site.drop("standup.txt", LOG.encode())).json()["go"]

    assert (await site.http.delete("/room/room")).status_code == 400
    await site.http.delete(address)
    await site.store.eraser.scrub()
    await site.start()

    assert (await site.http.get(address)).status_code == 404
    assert [name for name in PAGES if re.search("Redis|standup", await site.read(f"/{name}"))] == []
    assert not any(b"Nobody voted" in file.read_bytes() for file in site.home.rglob("*") if file.is_file())
    assert len(ErasureList.of(site.settings).read()) == 4
    assert "Nobody voted" in await site.read((await site.drop("standup.txt", LOG.encode())).json()["go"])


async def test_logs_that_share_a_name_and_a_first_line_are_kept_apart(site):
    for text in (LOG, LOG.replace("Nobody", "Everybody")):
        await site.drop("standup.txt", text.encode())

    assert "#standup.txt #standup.txt 2" in await site.read("/room")


@pytest.mark.parametrize(
    ("content", "answer"),
    [
        (b"time,sender,text\n2 March 2026 09:00 CST,ana,hello\n", {"timezone": "America/Chicago"}),
        (
            "sender,text\nАнна,Привет всем коллегам\nБорис,Доброе утро команда\n".encode("cp1251"),
            {"encoding": "cp1251"},
        ),
        (b"time,sender,text\n2026-03-02T09:00Z,ana,hello\nsoon,bo,hello\n", {"skip_bad": "true"}),
    ],
)
async def test_a_refusal_that_would_name_a_flag_is_a_question(site, content, answer):
    question = (await site.drop("log.csv", content)).json()

    assert question["cause"].startswith("log.csv")
    assert ("--" in question["cause"], next(iter(answer)).replace("_", "-") in question["ask"]) == (False, True)
    assert "new message" in (await site.drop("log.csv", content, **answer)).json()["html"]


async def test_a_mode_goes_back_to_following_the_default(site):
    await site.write("Maya", "/audit mode silent bots")
    await site.change(mode="private")
    assert "For people the mode is private" in words_in(await site.write("Maya", "/audit mode"))

    await site.write("Maya", "/audit mode default")
    await site.change(mode="reply")
    assert "The mode is reply" in words_in(await site.write("Maya", "/audit mode"))


async def test_a_long_log_is_read_a_stretch_at_a_time(site_on_each_database):
    site = site_on_each_database
    log = json.dumps([{"sender": "ana", "content": f"line {number}."} for number in range(1, 251)])
    address, seen = (await site.drop("long.json", log.encode())).json()["go"], set()
    while address:
        markup = (await site.http.get(address)).text
        seen.update(lines := re.findall(r"line (\d+)\.", markup))
        assert len(lines) <= 100
        address = next(iter(re.findall(r'href="([^"]+)">Earlier messages', markup)), None)

    assert len(seen) == 250
    assert "Later messages" in markup


async def test_files_that_cannot_be_taken_are_refused_by_name(site):
    nonsense, empty = await site.drop("../../notes.txt", b"just some prose"), await site.drop("empty.json", b"")
    large = await site.drop("large.txt", b" " * (LARGEST_DROP + 1))

    assert (nonsense.status_code, nonsense.text.partition(":")[0]) == (400, "notes.txt")
    assert (empty.text, large.status_code) == ("empty.json: the file is empty", 413)


async def test_bad_requests_name_their_cause(site):
    deeds = {
        "a name has": {"name": " ", "do": "say", "text": "hello"},
        "a message has": {"name": "Ana", "do": "say", "text": "x" * 4001},
        "no longer there": {"name": "Ana", "do": "edit", "message": "none", "text": "hello"},
        "do: ": {"name": "Ana", "do": "dance"},
    }
    for cause, deed in deeds.items():
        response = await site.http.post("/room/room", json=deed)

        assert (response.status_code, cause in response.text) == (400, True), cause


async def test_recordings_are_heard(site, whisper, speech, tmp_path):
    from tests.fakes.voices import save

    claim = save(tmp_path / "ana.wav", speech("We agreed to launch on March twelfth."))
    with zipfile.ZipFile(tmp_path / "call.zip", "w") as archive:
        archive.write(claim, "ana.wav")
        archive.write(save(tmp_path / "bo.wav", speech("Good morning, everyone.", 1)), "bo.wav")

    await site.drop("note.wav", claim.read_bytes())
    call = await site.drop("call.zip", (tmp_path / "call.zip").read_bytes())
    damaged = await site.drop("damaged.wav", b"RIFF")

    assert (await site.read("/room")).count(CORRECTION) == 2
    assert "morning" in await site.read(call.json()["go"])
    assert "morning" in await site.read("/meetings")
    assert (damaged.status_code, "not audio" in damaged.text) == (400, True)
