"""A meeting of six in real time, through the real bot and a loopback Discord: delay, attribution and memory.

Run `python -m benchmarks.speech_meeting [MINUTES]` from the repository's root, on Linux, with espeak-ng. The loopback
Discord shares the machine with the bot. A quarter of the turns start before the last one has ended.
"""

import asyncio
import itertools
import math
import os
import random
import re
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from rapidfuzz import fuzz

from adapters.speech.models import model_folder
from adapters.speech.options import DEFAULT_MODEL
from core.speech import RATE
from tests.fakes.discord import FakeDiscord
from tests.fakes.discord.rtp import opus_frames
from tests.fakes.discord.server import time_of
from tests.fakes.discord.voice import VoiceServer
from tests.fakes.process import RunningBot
from tests.fakes.voices import speech, track

# Nobody shares a sentence, so each line of the transcript shows whose it really is.
SENTENCES = {
    "Ana": "Good morning, everyone.|The first item is the budget for the next quarter.|Shall we move on to hiring?"
    "|I would like to hear from each team before we settle anything, because last time we rushed it.",
    "Priya": "That sounds right to me.|The database migration finished over the weekend.|We still need a rollback plan."
    "|My worry is that the old servers cannot be switched off until every customer has been moved across.",
    "Mateo": "Could you repeat that?|Sales in the north grew faster than we expected.|Two large contracts are late."
    "|If we lower the price again, we will have to explain it to the people who signed in January.",
    "Kwame": "Give me one second.|Support tickets have halved since the redesign.|Most complaints concern invoices."
    "|I spoke to a dozen customers last week, and nearly all of them asked for a simpler export.",
    "Yuki": "Sorry, I was muted.|The mobile release is waiting for review.|Testing will take another week."
    "|There is a crash on older phones that we can reproduce only when the battery is almost empty.",
    "Tom": "Nothing new from legal.|The office lease runs out in September.|Somebody should call the landlord."
    "|We looked at three buildings near the station, and the cheapest has no room for a kitchen.",
}
_LINE = re.compile(r"^\d\d:\d\d UTC (\w+): (.*)$", re.MULTILINE)
_askers = (f"asker{number}" for number in itertools.count())


@dataclass
class Turn:
    speaker: str
    text: str
    start: float
    end: float
    shown: float = 0.0


def script(lengths: dict[tuple[str, str], float], seconds: float) -> list[Turn]:
    chance, turns, at = random.Random(6), [], 0.0
    while at < seconds:
        busy = {turn.speaker for turn in turns[-6:] if turn.end + 1.5 > at}
        speaker, text = chance.choice([key for key in lengths if key[0] not in busy])
        turns.append(Turn(speaker, text, at, at + lengths[speaker, text]))
        at = turns[-1].end + (-chance.uniform(0.3, 1) if chance.random() < 0.25 else chance.uniform(0.2, 0.8))
    return turns


async def reply_time(discord: FakeDiscord) -> float:
    """From a typed claim that is false to its correction."""
    name = next(_askers)
    await discord.say("Ana", f"@{name} hello")
    claim = await discord.say(name, "nobody mentioned me")
    reply = await discord.until(lambda: next((each for each in discord.shown if each.thread == claim), None), 120)
    return time_of(reply.id) - time_of(claim)


def peak_megabytes(pid: int) -> float:
    children = [
        int(child) for task in Path(f"/proc/{pid}/task").glob("*/children") for child in task.read_text().split()
    ]
    own = int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024
    return own + sum(map(peak_megabytes, children))


def attribute(discord: FakeDiscord, turns: list[Turn], began: float) -> tuple[int, int]:
    """Note when each turn's last words were shown, and return the number of lines and of those under a wrong name."""
    lines = [(time_of(shown.id) - began, *line) for shown in discord.shown for line in _LINE.findall(shown.text)]
    wrong = 0
    for at, name, text in lines:
        begun = [turn for turn in reversed(turns) if turn.start < at][:12]
        turn = max(begun, key=lambda turn: fuzz.partial_ratio(text.lower(), turn.text.lower()))
        turn.shown, wrong = at, wrong + (turn.speaker != name)
    return len(lines), wrong


def percentiles(values: list[float]) -> str:
    ordered = sorted(values)
    nearly_all = ordered[math.ceil(0.95 * len(ordered)) - 1]
    return f"median {median(ordered):.2f} s, 95% {nearly_all:.2f} s, most {ordered[-1]:.2f} s"


async def main(minutes: float, folder: Path) -> None:
    sounds = {
        (name, text): speech(text, place % 3, 1.1 if place > 2 else 1.0)
        for place, (name, texts) in enumerate(SENTENCES.items())
        for text in texts.split("|")
    }
    frames = {key: opus_frames(track((0, sound))[: len(sound) + RATE // 5]) for key, sound in sounds.items()}
    turns = script({key: len(sound) / RATE for key, sound in sounds.items()}, minutes * 60)
    settings = {"ONRECORD_SPEECH_MODEL": str(model_folder(DEFAULT_MODEL)), "ONRECORD_REPLIES_PER_HOUR": "1000"}
    async with (
        FakeDiscord() as discord,
        VoiceServer(discord, folder) as voice,
        RunningBot(folder, discord, **settings, **voice.environment) as bot,
    ):
        for name in SENTENCES:
            await voice.join(name)
        before = [await reply_time(discord) for _ in range(10)]
        text_only = peak_megabytes(bot.process.pid)
        await discord.meeting("Ana", "start")
        await voice.connected()
        began, during, loads = time.time(), [], []

        async def speak(turn: Turn) -> None:
            await asyncio.sleep(began + turn.start - time.time())
            await voice.speak(turn.speaker, frames[turn.speaker, turn.text])

        talk = asyncio.gather(*map(speak, turns))
        while (await asyncio.wait([talk], timeout=10))[1]:
            during.append(await reply_time(discord))
            loads.append(os.getloadavg()[0])
        await asyncio.sleep(3)
        memory = peak_megabytes(bot.process.pid)
        await discord.meeting("Ana", "stop")
        lines, wrong = attribute(discord, turns, began)
        gaps = sum("I missed" in shown.text for shown in discord.shown)

    print(
        f"{minutes:g} min, {len(turns)} turns, {os.cpu_count()} cores, load {median(loads):.1f} (most {max(loads):.1f})"
    )
    print(
        f"end of speech to text: {percentiles([turn.shown - turn.end if turn.shown else math.inf for turn in turns])}"
    )
    print(
        f"{lines} lines, {wrong} under a wrong name; {sum(not turn.shown for turn in turns)} turns missing; {gaps} gaps"
    )
    print(f"peak memory of both processes: {memory:.0f} MB; before the meeting: {text_only:.0f} MB")
    print(f"typed claim to reply, before the meeting: {percentiles(before)}")
    print(f"typed claim to reply, during it: {percentiles(during)}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(main(float(sys.argv[1]) if len(sys.argv) > 1 else 10, Path(scratch)))
