import zipfile

from adapters.store.store import open_store
from core.events import Gap
from tests.fakes.voices import save, silence, track


async def gaps_on_record(site):
    async with open_store(site.home) as store:
        events = [event for each in await store.channels.with_events() for event in await store.events(each)]
    return [event for event in events if isinstance(event, Gap) and event.reason == "the recording breaks off"]


async def test_a_track_that_breaks_off_is_a_gap_and_notes_do_not_hide_the_tracks(site, whisper, speech, tmp_path):
    whole = save(tmp_path / "bo.ogg", silence(8), "libopus").read_bytes()
    broken = whole[: len(whole) // 2]
    with zipfile.ZipFile(tmp_path / "call.zip", "w") as archive:
        archive.write(save(tmp_path / "ana.wav", track((6, speech("Good morning, everyone.")))), "ana.wav")
        archive.writestr("bo.ogg", broken)
        archive.writestr("meeting notes.txt", "Ana: I will send the deck.\n")

    call = await site.drop("call.zip", (tmp_path / "call.zip").read_bytes())

    assert "morning" in await site.read(call.json()["go"])
    [gap] = await gaps_on_record(site)
    assert gap.at < 5 < 7 < gap.until

    await site.drop("note.ogg", broken)

    assert len(await gaps_on_record(site)) == 2
