import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("faster_whisper", reason="speech is not installed on this Python or machine")

import ctranslate2
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file, save_file

from adapters.speech import doubts
from adapters.speech.cutting import Cutter
from adapters.speech.engine import Engine
from adapters.speech.models import model_folder
from adapters.speech.options import DEFAULT_MODEL, Device, EngineOptions, Preset
from adapters.speech.passes import pack
from core.errors import InputError
from core.events import Gap, Person
from core.speech import RATE, Utterance
from tests.fakes.voices import silence, track

ANA, BO = Person(id="1", name="Ana"), Person(id="2", name="Bo")
TIME = np.arange(4 * RATE) / RATE
NOT_SPEECH = {
    "silence": silence(4),
    "hiss": np.random.default_rng(0).normal(0, 2000, len(TIME)),
    "hum": 6000 * np.sin(2 * np.pi * 50 * TIME),
    "chords": sum(3000 * np.sin(2 * np.pi * hertz * TIME) for hertz in (262, 330, 392)) * (1 - TIME % 0.5),
}


def cut(samples, preset=Preset.MEETING, piece=RATE):
    cutter, samples = Cutter(ANA, preset.pacing), samples.astype(np.int16)
    pieces = (cutter.hear(at / RATE, samples[at : at + piece].tobytes()) for at in range(0, len(samples), piece))
    return [utterance for done in pieces for utterance in done] + cutter.finish()


def whole(samples, speaker=ANA):
    return Utterance(speaker=speaker, at=0, sound=samples.astype(np.int16).tobytes())


@pytest.mark.parametrize("sound", NOT_SPEECH)
def test_what_is_not_speech_gives_no_words_even_past_the_detector(engine, sound):
    assert cut(NOT_SPEECH[sound]) == []
    assert engine.transcribe([whole(NOT_SPEECH[sound])], ["Ana", "Priya"]) == [None]


def test_a_voice_that_gives_no_words_is_a_gap_unless_it_is_brief(engine):
    noise = whole(NOT_SPEECH["hiss"])

    [long], [brief] = (engine.transcribe([replace(noise, phrases=((1, until),))]) for until in (3, 1.3))

    assert (type(long), long.at, long.until, brief) == (Gap, 0, 4, None)


def test_a_phrase_that_gives_no_words_leaves_a_gap_within_its_utterance(engine, speech):
    [clear] = cut(speech("I vote for Berlin."))
    sound = clear.sound + silence(0.5).tobytes() + NOT_SPEECH["hum"].astype(np.int16).tobytes()

    [heard] = engine.transcribe([replace(clear, sound=sound, phrases=(*clear.phrases, (3, 5)))])

    assert (heard.text, heard.unsure) == ("I vote for Berlin.", True)
    assert [(round(gap.at), round(gap.until)) for gap in heard.gaps] == [(3, 5)]
    assert heard.as_message("1", at=0, meeting=None).unread


def test_names_that_are_expected_are_spelt_as_given(engine, speech):
    said = whole(speech("Ask Catelyn and Jaymes about it."))
    [plain], [helped] = engine.transcribe([said]), engine.transcribe([said], ["Catelyn", "Jaymes"])

    assert "Jaymes" not in plain.text
    assert (helped.text, helped.unsure) == ("Ask Catelyn and Jaymes about it.", False)


def test_speech_in_heavy_noise_is_not_taken_for_sure(engine, speech):
    clean = speech("So we have three votes for Berlin.")
    [heard] = engine.transcribe([whole(clean / 4 + np.random.default_rng(0).normal(0, 2500, len(clean)))])

    assert heard is None or heard.unsure


def test_packed_utterances_keep_their_own_words(engine, speech):
    lines = ["I vote for Berlin.", "The budget is ready.", "We meet again on Friday."]
    utterances = cut(track(*((4 * place, speech(line)) for place, line in enumerate(lines))))
    heard = engine.transcribe(pack(utterances))

    assert [line.text.rstrip(",.") for line in heard] == [line.rstrip(".") for line in lines]
    assert [round(line.at) for line in heard] == [0, 4, 8]


def test_a_pack_has_one_speaker_and_fits_the_window():
    waiting = [whole(silence(9), speaker) for speaker in (ANA, BO, ANA, ANA, BO)]

    assert pack(waiting) == [waiting[0], waiting[2]]


def test_the_language_can_be_detected(whisper, speech):
    engine = Engine(EngineOptions(model=str(whisper), language="auto"))

    assert engine.transcribe([whole(speech("The budget is ready."))])[0].text == "The budget is ready."


@pytest.mark.parametrize(("preset", "count"), [("debate", 3), ("meeting", 2), ("single-speaker", 1)])
def test_presets_cut_at_different_pauses(speech, preset, count):
    words = speech("I vote for Berlin.")
    sound = np.concatenate([words, silence(0.35), words, silence(1.0), words])

    assert len(cut(sound, Preset(preset))) == count


def test_cutting_does_not_depend_on_how_the_sound_arrives_and_has_a_longest(speech):
    sound = np.tile(speech("The budget for the next quarter is ready to read."), 12)
    at_once, by_packet = cut(sound, piece=len(sound)), cut(sound, piece=320)

    assert [each.sound for each in at_once] == [each.sound for each in by_packet]
    assert max(each.seconds for each in at_once) <= 20
    assert sum(each.seconds for each in at_once) == pytest.approx(len(sound) / RATE, abs=0.3)


@pytest.mark.parametrize(
    ("text", "probability", "invented"),
    [
        ("Thanks for watching!", 0.9, True),
        ("Subtitles by the Amara.org community", 0.9, True),
        ("[Music]", 0.9, True),
        ("Ana, Bo, Cy.", 0.4, True),
        ("Ana, Bo, Cy.", 0.9, False),
        ("Thank you.", 0.9, False),
    ],
)
def test_what_whisper_makes_up_is_known(text, probability, invented):
    words = [doubts.Word(f" {word}", 0, probability) for word in text.split()]

    assert doubts.is_invented(words, 2, "Vote, Ana, Bo, Cy.") is invented


@pytest.mark.parametrize(("shaky", "unsure"), [("three", True), ("we", False)])
def test_one_doubtful_figure_makes_an_utterance_unsure(shaky, unsure):
    words = [
        doubts.Word(f" {word}", 0, 0.2 if word == shaky else 0.95) for word in ["so", "we", "have", "three", "votes"]
    ]

    assert doubts.is_unsure(words, 2) is unsure


def test_a_transformers_folder_in_half_precision_and_shards_is_converted_once(whisper, speech, tmp_path, monkeypatch):
    source = snapshot_download(DEFAULT_MODEL, allow_patterns=["*.json", "model.safetensors"])
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in ("config.json", "tokenizer.json"):
        shutil.copy(f"{source}/{name}", tmp_path)
    tensors = [(name, tensor.astype(np.float16)) for name, tensor in load_file(f"{source}/model.safetensors").items()]
    for shard in (0, 1):
        save_file(dict(tensors[shard::2]), tmp_path / f"model-0000{shard + 1}-of-00002.safetensors")

    engine = Engine(EngineOptions(model=str(tmp_path)))

    assert engine.transcribe([whole(speech("The budget is ready."))])[0].text == "The budget is ready."
    made = (model_folder(str(tmp_path)) / "model.bin").stat().st_mtime_ns
    assert (model_folder(str(tmp_path)) / "model.bin").stat().st_mtime_ns == made


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "neither CTranslate2's model.bin nor"),
        ({"config.json": json.dumps({"model_type": "bert"})}, "a bert model, not a Whisper"),
        ({"config.json": "{"}, "damaged or incomplete"),
        ({"model.bin": "nonsense"}, "cannot be loaded"),
    ],
)
def test_a_folder_that_holds_no_whisper_is_refused(tmp_path, monkeypatch, files, cause):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name, content in files.items():
        (tmp_path / name).write_text(content)

    with pytest.raises(InputError, match=cause):
        Engine(EngineOptions(model=str(tmp_path), device=Device.CPU))


def test_a_missing_folder_and_an_unknown_language_are_refused(whisper, tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        model_folder(str(tmp_path / "absent"))
    with pytest.raises(InputError, match="does not know the language 'english'"):
        Engine(EngineOptions(model=str(whisper), language="english"))


@pytest.mark.skipif(ctranslate2.get_cuda_device_count() > 0, reason="this machine has CUDA")
def test_cuda_is_refused_where_there_is_none():
    with pytest.raises(InputError, match="no CUDA device"):
        Engine(EngineOptions(device=Device.CUDA))
