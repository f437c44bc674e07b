"""Synthesised speech: Piper's voices, run by ONNX Runtime on phonemes from espeak-ng. It is the same every time."""

import json
import re
import shutil
import subprocess
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import av
import numpy as np
from huggingface_hub import hf_hub_download

from core.speech import RATE

VOICES = (
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "en/en_US/john/medium/en_US-john-medium",
    "en/en_GB/cori/high/en_GB-cori-high",
)
_CLAUSE = re.compile(r"([^.,?!:]+)([.,?!:]?)")


def _fetched(name):
    try:
        return hf_hub_download("rhasspy/piper-voices", name, local_files_only=True)
    except OSError:
        return hf_hub_download("rhasspy/piper-voices", name)


@cache
def _voice(number):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    config = json.loads(Path(_fetched(f"{VOICES[number]}.onnx.json")).read_text())
    return config, onnxruntime.InferenceSession(_fetched(f"{VOICES[number]}.onnx"), options)


def why_unavailable():
    if not (shutil.which("espeak-ng") and find_spec("onnxruntime")):
        return "needs espeak-ng and ONNX Runtime"
    try:
        for voice in VOICES:
            _fetched(f"{voice}.onnx.json"), _fetched(f"{voice}.onnx")
    except Exception as error:
        return f"needs Piper's voices from Hugging Face ({type(error).__name__})"
    return None


@cache
def speech(text, voice=0, pace=1.0):
    """As int16 samples at the engine's rate. A pace above 1 is slower."""
    config, model = _voice(voice)
    phonemes = ""
    for words, mark in _CLAUSE.findall(text):
        command = ["espeak-ng", "-q", "--ipa", "-v", config["espeak"]["voice"], words]
        phonemes += " ".join(subprocess.check_output(command, text=True).split()) + mark + " "
    table = config["phoneme_id_map"]
    ids = [each for sign in "^" + phonemes.strip() if sign in table for each in table[sign] + table["_"]] + table["$"]
    inputs = {"input": np.array([ids]), "input_lengths": np.array([len(ids)]), "scales": np.float32([0, pace, 0])}
    samples = model.run(None, inputs)[0].ravel()
    return resampled((samples / np.abs(samples).max() * 20_000).astype(np.int16), config["audio"]["sample_rate"], RATE)


def frame_of(samples, rate=RATE):
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples)[None], format="s16", layout="mono")
    frame.sample_rate, frame.pts = rate, 0
    return frame


def resampled(samples, rate, to):
    resampler = av.AudioResampler("s16", "mono", to)
    frames = resampler.resample(frame_of(samples, rate)) + resampler.resample(None)
    return np.concatenate([frame.to_ndarray()[0] for frame in frames])


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.int16)


def track(*parts):
    """Each part is a start in seconds and its samples."""
    mixed = silence(max(at + len(samples) / RATE for at, samples in parts) + 0.5)
    for at, samples in parts:
        mixed[round(at * RATE) :][: len(samples)] += samples
    return mixed


def save(path, samples, codec=None, rate=48_000):
    """In the format that the name's ending stands for."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec or container.default_audio_codec, rate=rate)
        container.mux(stream.encode(frame_of(samples)) + stream.encode(None))
    return path
