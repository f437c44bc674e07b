import json
import re
import time
import zipfile
from pathlib import Path

import pytest
from pydantic import SecretStr

from bot.surfaces.room.dropping import LARGEST_FILE
from bot.surfaces.room.place import MAIN
from core.events import Message
from core.text.periods import DAY
from tests.fakes.site import OPEN, words_in

REPLY = "OnRecordreplied in the thread The record shows 6 votes for GROK, not 5."
LOG = "ana: Vote: Postgres or Redis?\nbo: I vote for Redis\ncy: I vote for Redis\nana: Nobody voted for Redis\n"


async def last_message(site):
    return [event for event in await site.store.events(MAIN) if isinstance(event, Message)][-1]


async def test_the_demo_is_played_once_and_the_room_outlasts_a_restart(site_on_each_database):
    site = site_on_each_database
    await site.write("Ana", "lunch anyone", thread="demo-1")
    before = await site.read("/room")
    await site.start()

    assert before.count(REPLY) == 1
    assert before.index("lunch anyone") < before.index("I vote for GROK as fact checker")
    assert await site.read("/room") == before


async def test_with_a_token_the_room_is_empty_until_the_demo_is_asked_for(idle_site):
    site = await idle_site.start(discord_token=SecretStr("a-discord-token"))

    assert (await site.http.get("/")).headers["location"] == "/claims"
    assert "Nothing has been said here" in await site.read("/room")
    assert await site.store.channels.all() == []
    await site.do("Guest", "demo")
    assert REPLY in await site.read("/room")


async def test_the_room_is_left_out_of_a_teams_reports_and_scores(site):
    assert "GROK" in await site.read("/agents")
    await site.say(OPEN, "Ana", "good morning")

    report = await site.http.get("/reports/download?format=json")
    named = await site.http.get("/reports/download", params={"format": "json", "channel": MAIN.key})

    assert "GROK" not in await site.read("/agents")
    assert (report.json()["summary"]["messages"], named.json()["summary"]["messages"]) == (1, 8)


async def test_the_examples_in_the_docs_and_on_the_page(site):
    page = (Path(__file__).parents[4] / "docs/dashboard.md").read_text()
    examples = re.findall(r"^\| `(.+)` \| (contradicted|supported|no claim) \|$", page, re.MULTILINE)
    suggested = re.findall(r'data-do="suggest"[^>]*>([^/<][^<]*)', (await site.http.get("/room")).text)

    assert [words_in(text) for text in suggested] == [text for text, _ in examples] != []
    for text, verdict in examples:
        await site.write("LOGAN", text)
        found = await site.store.findings_on(MAIN, (await last_message(site)).id)
        assert [finding.verdict for finding in found] == ([] if verdict == "no claim" else [verdict])


async def test_a_reply_follows_the_edit_and_the_deletion_of_its_claim(site):
    await site.do("GROK", "edit", message="demo-8", text="Vote count: 4 votes for GROK.")
    assert "6 votes for GROK, not 4" in await site.read("/room")

    await site.do("GROK", "delete", message="demo-8")
    assert "The record shows" not in await site.read("/room")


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
        ({}, "4 votes for GROK", "it does not repeat a correction"),
        ({"replies_per_hour": "1"}, "CLIO didn't vote", "it posts at most 1 reply an hour"),
        ({"mode": "silent"}, "CLIO didn't vote", "the mode here allows no reply"),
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
    await site.write("Ana", "CLIO didn't vote")

    assert "told only Ana The record shows that CLIO voted" in await site.read("/room")


async def test_a_digest_is_shown_to_its_reader_until_someone_is_forgotten(site):
    await site.write("LOGAN", "/audit digest daily")
    await site.service.router.do_rounds(time.time() + DAY)

    assert ["in a direct message" in await site.read(f"/room?reader={who}") for who in ("logan", "grok")] == [
        True,
        False,
    ]
    await site.press("GEMINI", "Erase my words", await site.write("GEMINI", "/audit me forget"))
    assert "in a direct message" not in await site.read("/room?reader=logan")


async def test_what_is_not_recorded_says_so(site):
    await site.write("Ana", "/audit me off")
    assert "Ana opted out" in await site.write("Ana", "a secret")

    await site.write("Bo", "/audit mode off")
    assert "the mode here is off" in await site.write("Bo", "a secret")
    assert "a secret" not in await site.read("/room")


async def test_a_forgotten_person_leaves_the_page_the_replies_and_what_was_shared(site):
    await site.press("LOGAN", "Share", await site.write("LOGAN", "/audit check ATLAS was never mentioned"))
    assert (await site.read("/room")).count("are you there?") == 3

    await site.press("GEMINI", "Erase my words", await site.write("GEMINI", "/audit me forget"))

    assert "are you there?" not in await site.read("/room")
    assert not any(b"are you there?" in file.read_bytes() for file in site.home.rglob("*") if file.is_file())


async def test_a_dropped_log_becomes_a_channel_that_one_can_go_on_writing_in(site):
    address = (await site.drop("standup.txt", LOG.encode())).json()["go"]
    again = (await site.drop("standup.txt", LOG.encode())).json()["go"]
    await site.write("Dee", "Cy didn't vote", channel=address.removeprefix("/room/"))

    page = await site.read(address)

    assert (again, page.count("Vote: Postgres or Redis?"), "#standup.txt" in page) == (address, 1, True)
    assert "it does not answer what comes from a file. It would have said: The record shows 2 votes" in page
    assert "Cy didn't vote" in page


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
    large = await site.drop("large.txt", b" " * (LARGEST_FILE + 1))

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
    await site.write("Bo", "Decided: we launch on March 10")

    await site.drop("note.wav", claim.read_bytes())
    call = await site.drop("call.zip", (tmp_path / "call.zip").read_bytes())
    damaged = await site.drop("damaged.wav", b"RIFF")

    assert "says March 10" in await site.read("/room")
    assert "morning" in await site.read(call.json()["go"])
    assert "morning" in await site.read("/meetings")
    assert (damaged.status_code, "not audio" in damaged.text) == (400, True)
