import zipfile
from fractions import Fraction

import av
import numpy as np
import pytest

pytest.importorskip("faster_whisper", reason="speech is not installed on this Python or machine")

from adapters.files.reading import holds_conversation, read_paths
from adapters.speech import finding, transcripts
from adapters.speech.tracks import Hints, transcribe_path
from core.errors import InputError
from core.events import UNKNOWN_SPEAKER, Gap, Message, Person
from core.speech import Spoken
from tests.fakes.discord.rtp import FRAME, opus_frames
from tests.fakes.voices import frame_of, save, silence, track


def transcribed(path, engine=None, **hints):
    return transcribe_path(path, lambda: engine or pytest.fail("the model was loaded"), Hints(**hints), lambda *_: None)


def is_recording(path):
    return finding.is_recording(path, holds_conversation)


def said(transcript):
    return [(round(line.at), line.speaker.name, line.text[:-1]) for line in transcript.lines]


def save_bursts(path, *bursts):
    """As a call's recorder writes Opus: timestamps, and nothing for the silence between."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libopus", rate=48_000)
        for at, samples in bursts:
            for number, frame in enumerate(opus_frames(samples)):
                packet = av.Packet(frame)
                packet.stream, packet.time_base, packet.duration = stream, Fraction(1, 48_000), FRAME
                packet.pts = packet.dts = at * 48_000 + number * FRAME
                container.mux(packet)
    return path


@pytest.mark.parametrize(("name", "codec"), [("a.mp3", None), ("a.m4a", "aac"), ("a.ogg", "libopus"), ("a.wv", None)])
def test_any_format_is_read_and_one_track_is_nobodys(engine, speech, tmp_path, name, codec):
    path = save(tmp_path / name, track((2, speech("I vote for Berlin."))), codec)

    assert is_recording(path)
    assert said(transcribed(path, engine)) == [(2, UNKNOWN_SPEAKER.name, "I vote for Berlin")]


def test_a_video_is_heard_and_one_without_sound_is_refused(engine, speech, tmp_path):
    for name in ("talk.mkv", "mute.mkv"):
        with av.open(str(tmp_path / name), "w") as container:
            picture = container.add_stream("mpeg4", rate=1, width=32, height=32)
            sound = container.add_stream("flac", rate=16_000) if name == "talk.mkv" else None
            container.mux(
                picture.encode(av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))) + picture.encode()
            )
            if sound:
                container.mux(sound.encode(frame_of(speech("I vote for Berlin."))) + sound.encode())

    assert said(transcribed(tmp_path / "talk.mkv", engine, speaker="Ana")) == [(0, "Ana", "I vote for Berlin")]
    with pytest.raises(InputError, match="no sound track"):
        transcribed(tmp_path / "mute.mkv")


def test_a_craig_zip_is_cut_by_track_and_merged_by_time(engine, speech, tmp_path):
    ana = save(tmp_path / "1-ana_0.flac", track((0, speech("The budget is ready.")), (6, speech("See you on Friday."))))
    tom = save_bursts(tmp_path / "2-tom.webm", (0, silence(0.1)), (3, speech("I vote for Berlin.", 1)))
    with zipfile.ZipFile(tmp_path / "craig.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("info.txt", "Recording abc")
        archive.writestr("raw.dat", b"{}\nOggS")
        for file in (ana, tom, save(tmp_path / "3-cy.flac", silence(1))):
            archive.write(file, file.name)

    transcript = transcribed(tmp_path / "craig.zip", engine)

    assert is_recording(tmp_path / "craig.zip")
    assert said(transcript) == [
        (0, "ana", "The budget is ready"),
        (3, "tom", "I vote for Berlin"),
        (6, "ana", "See you on Friday"),
    ]
    assert [speaker.name for speaker in transcript.speakers] == ["ana", "tom", "cy"]
    with pytest.raises(InputError, match=r"--speaker: .* has 3 tracks"):
        transcribed(tmp_path / "craig.zip", speaker="Ana")


def test_an_export_with_a_voice_message_in_it_is_no_recording(tmp_path):
    save(tmp_path / "voice.wav", silence(1))
    assert is_recording(tmp_path)
    (tmp_path / "general.json").write_text("[]")
    assert not is_recording(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mp3", b"", "the file is empty"),
        ("a.mp4", b"\0\0\0\x20ftypisom" + bytes(range(256)) * 9, "not audio or video"),
        ("a.wav", b"Ana: hello\n" * 50, "not audio or video"),
        ("a.zip", b"PK\x03\x04" + bytes(99), "ZIP is damaged"),
        ("a.zip", b"PK\x05\x06" + bytes(18), "no audio or video files"),
        ("absent.wav", None, "No such file"),
    ],
)
def test_a_bad_file_is_refused_before_the_model_loads(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)

    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        transcribed(tmp_path / name)


def test_a_playlist_does_not_open_the_files_that_it_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "other.wav", silence(1))
    (tmp_path / "list.mp3").write_text("ffconcat version 1.0\nfile other.wav\n")

    with pytest.raises(InputError, match="not audio or video"):
        transcribed(tmp_path / "list.mp3")


def test_an_over_long_file_is_refused_before_the_model_loads(tmp_path):
    path = save_bursts(tmp_path / "day.webm", (0, silence(0.1)), (13 * 3600, silence(0.1)))

    with pytest.raises(InputError, match="longer than the limit of 12 hours"):
        transcribed(path)


def test_damage_in_the_middle_is_a_gap(engine, speech, tmp_path):
    path = save(tmp_path / "a.mp3", track((0, speech("The budget is ready.")), (8, speech("See you on Friday."))))
    content = bytearray(path.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 1500] = b"\xab" * 1500
    path.write_bytes(content)

    transcript = transcribed(path, engine)

    assert [line.text[:-1] for line in transcript.lines] == ["The budget is ready", "See you on Friday"]
    assert [gap.at for gap in transcript.gaps] in ([4], [5])


@pytest.mark.parametrize(
    ("name", "codec"),
    [("Ana.flac", None), ("Ana.ogg", "libopus"), ("Ana.wav", None), ("Ana.mp3", None), ("Ana.webm", "libopus")],
)
def test_a_track_that_breaks_off_is_a_gap_until_the_meeting_ends(tmp_path, name, codec):
    path = save(tmp_path / name, np.random.default_rng(0).integers(-99, 99, 10 * 16_000, np.int16), codec)
    save(tmp_path / "Bo.wav", silence(12))
    assert transcribed(tmp_path).gaps == ()

    path.write_bytes(path.read_bytes()[: path.stat().st_size * 45 // 100])

    [gap] = transcribed(tmp_path).gaps
    assert (gap.at in (3, 4), round(gap.until)) == (True, 12)


def test_tags_that_are_not_utf_8_do_no_harm(tmp_path):
    path = save(tmp_path / "a.wav", silence(1))
    path.write_bytes(path.read_bytes().replace(b"Lavf", b"L\xe9vf"))

    assert round(transcribed(path).seconds) == 1


@pytest.mark.parametrize(
    ("name", "content", "heard"),
    [
        ("notes.txt", "Ana: I will send the deck.\nBo: I will book the room.\n", True),
        ("monday.txt", "Things to buy for the offsite.\n", True),
        ("_chat.txt", "[23/03/2026, 09:00:00] Ana: hello\n", False),
    ],
)
def test_a_zip_of_tracks_is_heard_beside_notes_but_not_beside_a_chat(tmp_path, name, content, heard):
    with zipfile.ZipFile(tmp_path / "call.zip", "w") as archive:
        archive.writestr(name, content)
        for track_name in ("Ana.wav", "Bo.wav"):
            archive.write(save(tmp_path / track_name, silence(1)), track_name)

    assert is_recording(tmp_path / "call.zip") is heard


def test_no_turn_vanishes_from_a_track_with_several_voices(engine, shared):
    transcript = transcribed(shared / "data/cases/speech/one-track.flac", engine)

    text = " ".join(line.text for line in transcript.lines)
    assert "we should move the launch" in text
    assert "That works for me" in text
    assert (text.count("I vote for Lisbon"), transcript.gaps) == (2, ())


@pytest.mark.parametrize("write", [transcripts.as_text, transcripts.as_vtt])
def test_a_written_transcript_keeps_its_doubts(tmp_path, write):
    ana = Person(id="ana", name="Ana")
    heard = [
        Spoken(speaker=ana, at=0, until=2, text="I vote for Paris.", unsure=True),
        Gap(at=3, until=5, reason="the recording is damaged"),
        Spoken(speaker=UNKNOWN_SPEAKER, at=6, until=7, text="So do I."),
    ]
    (tmp_path / "call").write_text(write(transcripts.Transcript.of("call", [ana, UNKNOWN_SPEAKER], heard)))

    events = read_paths([tmp_path / "call"]).conversations[0].events

    assert [(each.sender, each.text, each.unsure) for each in events if isinstance(each, Message)] == [
        (ana, "I vote for Paris.", True),
        (UNKNOWN_SPEAKER, "So do I.", False),
    ]
    assert [(each.at, each.until) for each in events if isinstance(each, Gap)] == [(0, 6)]
