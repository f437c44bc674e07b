"""Speed and word errors of the speech engine, beside faster-whisper's defaults with the same model.

Run `python benchmarks/speech.py FOLDER [MODEL]`. The folder holds recordings and a transcripts.tsv with the columns
`file`, `seconds` and `text`. Each contender has a process of its own, and they take each recording in turn.
"""

import asyncio
import csv
import os
import re
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from io import BytesIO
from multiprocessing import get_context
from pathlib import Path

import jiwer
from faster_whisper import WhisperModel

from adapters.speech.models import model_folder
from adapters.speech.options import DEFAULT_MODEL, EngineOptions, Preset
from adapters.speech.recordings import open_recording
from adapters.speech.transcriber import Transcriber
from core.events import UNKNOWN_SPEAKER

MEETING_LENGTH = 8  # seconds
NAMES = ["Ana", "Priya", "Mateo", "Kwame", "Yuki", "Tom"]  # in no recording, so they can only mislead
SPELT_OUT = {"mr": "mister", "mrs": "missus", "dr": "doctor"}
DEFAULTS = "faster-whisper's defaults"


@cache
def stock_model(folder: str) -> WhisperModel:
    return WhisperModel(folder)


def stock(folder: str, content: bytes, language: str | None) -> str:
    segments, _ = stock_model(folder).transcribe(BytesIO(content), language=language)
    return " ".join(segment.text for segment in segments)


def normalised(text: str) -> str:
    return " ".join(SPELT_OUT.get(word, word) for word in re.findall(r"\w+(?:'\w+)?", text.lower()))


async def main(recordings: list[tuple[bytes, float, str]], model: str) -> None:
    folder, loop = str(model_folder(model)), asyncio.get_running_loop()
    transcriber = Transcriber(EngineOptions(model=folder))

    async def ours(content: bytes) -> str:
        """As in a live meeting: cut at the pauses, and one utterance at a time."""
        with open_recording(BytesIO(content), "", longest=3600) as recording:
            utterances = list(recording.utterances(UNKNOWN_SPEAKER, Preset.MEETING.pacing, lambda _: None))
        lines = [await transcriber.submit(utterance, NAMES, source=None) for utterance in utterances]
        return " ".join(line.text for line in lines if line)

    taken, heard = defaultdict(list), defaultdict(list)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        contenders = {
            DEFAULTS: lambda content: loop.run_in_executor(pool, stock, folder, content, None),
            "the same, told the language": lambda content: loop.run_in_executor(pool, stock, folder, content, "en"),
            "OnRecord": ours,
        }
        for transcribe in contenders.values():
            await transcribe(recordings[0][0])
        for content, _, _ in recordings:
            for name, transcribe in contenders.items():
                start = time.perf_counter()
                heard[name].append(normalised(await transcribe(content)))
                taken[name].append(time.perf_counter() - start)
    await transcriber.close()

    short = [place for place, (_, seconds, _) in enumerate(recordings) if seconds <= MEETING_LENGTH]
    said = [normalised(text) for _, _, text in recordings]
    words, load = sum(len(text.split()) for text in said), os.getloadavg()[0]
    print(
        f"{model}, {os.cpu_count()} cores, load {load:.1f}; {len(said)} recordings, {words} words, {len(short)} short"
    )
    print(f"{'':28}{'s a short one':>14}{'speed, short':>14}{'speed, all':>12}{'word errors':>13}")
    on_short = {name: sum(times[place] for place in short) for name, times in taken.items()}
    for name in contenders:
        speeds = f"{on_short[DEFAULTS] / on_short[name]:13.1f}x{sum(taken[DEFAULTS]) / sum(taken[name]):11.1f}x"
        print(f"{name:28}{on_short[name] / len(short):14.2f}{speeds}{jiwer.wer(said, heard[name]):13.1%}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    data = Path(sys.argv[1])
    rows = csv.DictReader((data / "transcripts.tsv").read_text().splitlines(), delimiter="\t")
    given = [((data / row["file"]).read_bytes(), float(row["seconds"]), row["text"]) for row in rows]
    asyncio.run(main(given, sys.argv[2] if len(sys.argv) > 2 else DEFAULT_MODEL))
