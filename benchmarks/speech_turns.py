"""How many turns vanish when several speakers share one track.

Run `python -m benchmarks.speech_turns FOLDER [MODEL]`, with the folder that benchmarks/speech.py takes. Its short
recordings are laid end to end as one conversation. A turn is dropped if under a third of its words are heard.
"""

import csv
import random
import re
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

from adapters.speech.engine import Engine
from adapters.speech.options import DEFAULT_MODEL, EngineOptions
from adapters.speech.tracks import Hints, transcribe_path
from core.speech import RATE
from tests.fakes.voices import save, track

LONGEST_TURN = 8  # seconds
ORDERS = 3


def samples_of(path: Path) -> np.ndarray:
    resampler = av.AudioResampler("s16", "mono", RATE)
    with av.open(str(path)) as container:
        frames = [each for frame in container.decode(audio=0) for each in resampler.resample(frame)]
    samples = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    loud = np.flatnonzero(np.abs(samples) > np.abs(samples).max() / 20)
    return samples[loud[0] : loud[-1]]


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[\w']+", text.lower()))


def main(folder: Path, model: str) -> None:
    rows = csv.DictReader((folder / "transcripts.tsv").read_text().splitlines(), delimiter="\t")
    turns = [(samples_of(folder / row["file"]), row["text"]) for row in rows if float(row["seconds"]) <= LONGEST_TURN]
    engine, counts = Engine(EngineOptions(model=model)), Counter[str]()
    for seed in range(ORDERS):
        chance, at, placed = random.Random(seed), 0.0, []
        for samples, text in chance.sample(turns, len(turns)):
            placed.append((at, samples, text))
            at += len(samples) / RATE + chance.uniform(0.3, 1.1)
        with TemporaryDirectory() as scratch:
            path = save(Path(scratch, "meeting.wav"), track(*((at, samples) for at, samples, _ in placed)))
            transcript = transcribe_path(path, lambda: engine, Hints(), lambda *_: None)
        counts["gaps"] += len(transcript.gaps)
        for at, samples, text in placed:
            until = at + len(samples) / RATE
            heard = words(" ".join(line.text for line in transcript.lines if line.at < until and line.until > at))
            dropped = (words(text) & heard).total() < words(text).total() / 3
            marked = any(gap.at < until and gap.until > at for gap in transcript.gaps)
            counts.update({"turns": 1, "dropped": dropped, "silently": dropped and not marked})
    print("{turns} turns, {dropped} dropped, {silently} of them with no gap; {gaps} gaps in all".format_map(counts))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else DEFAULT_MODEL)
