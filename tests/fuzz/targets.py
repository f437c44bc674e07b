"""Each target makes one damaged input from a source of chance, and raises if a parser mishandles it."""

import ast
import io
import json
import math
import struct
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from nacl.secret import Aead

from adapters.discord import markup
from adapters.discord.voice.receiver import open_packet
from adapters.discord.voice.stream import SILENCE, Frame, Sound, Stream
from adapters.files.options import DateOrder, ReadOptions
from adapters.files.reading import read_paths
from adapters.slack.translation.fields import MalformedError
from adapters.slack.translation.history import events_from_history
from adapters.slack.translation.people import Names
from adapters.store.log.encoding import encode_event
from core.errors import InputError
from core.events import END_OF_TIME, Message, Person
from core.judge import Judge
from core.record.summarise import summarise
from tests.fakes.chatter import GENERAL
from tests.fuzz.mutating import mutated_bytes, mutated_json, mutated_text, mutated_words

TESTS = Path(__file__).parents[1]
SAMPLES = {path.name: path.read_text() for path in sorted((TESTS / "adapters/files/samples").iterdir())}
KEY = bytes(32)
DISCORD_MARKUP = (
    "**bold** __under__ *it* _al_ ||hidden|| ~~gone~~ `code` ```py\nblock```",
    "<@123> <@!45> <@&6> <#78> <t:1772442840:R> <:wave:99> <a:spin:1> </audit report:5> \\*",
    ">>> quoted\n# heading\n-# small\n[label](https://example.com/a_b) <https://example.com>",
)
SLACK_MESSAGE = {
    "ts": "1772442840.000100",
    "thread_ts": "1772442800.000100",
    "user": "U1",
    "text": "<@U2|bo> <#C1|general> <!here> <!subteam^S1> <!date^1772442840^{date}|x> <https://a.b|c> &gt; *b* `c`",
    "edited": {"ts": "1772442850.000000"},
    "user_profile": {"display_name": "Ana", "name": "ana"},
    "reactions": [{"name": "+1::skin-tone-2", "users": ["U2"], "count": 2}],
    "attachments": [{"pretext": "a", "text": "b", "fields": [{"title": "c", "value": "d"}]}],
    "files": [{"name": "notes.txt"}],
    "blocks": [
        {"type": "section", "text": {"type": "mrkdwn", "text": "*a*"}, "fields": [{"type": "plain_text", "text": "b"}]},
        {
            "type": "rich_text",
            "elements": [
                {"type": "rich_text_list", "elements": [{"type": "rich_text_section", "elements": []}]},
                {
                    "type": "rich_text_quote",
                    "elements": [
                        {"type": "text", "text": "a", "style": {"strike": True}},
                        {"type": "user", "user_id": "U2"},
                        {"type": "emoji", "name": "+1"},
                        {"type": "link", "url": "https://a.b"},
                        {"type": "date", "timestamp": 1772442840},
                    ],
                },
            ],
        },
    ],
}
SLACK_RECORDS = (
    SLACK_MESSAGE,
    {"ts": "1772442900.0", "subtype": "message_changed", "message": SLACK_MESSAGE, "previous_message": SLACK_MESSAGE},
    {"ts": "1772442900.0", "subtype": "message_deleted", "deleted_ts": "1772442840.000100"},
    {"ts": "1772442900.0", "subtype": "bot_message", "bot_id": "B1", "username": "ci", "text": "done"},
    {
        "ts": "1772442900.0",
        "subtype": "huddle_thread",
        "room": {"id": "R1", "date_start": 1772442900, "date_end": 1772443900, "participant_history": ["U1"]},
    },
)


def files(random):
    name = random.choice(list(SAMPLES))
    text, roll = SAMPLES[name], random.random()
    if name.endswith(".json") and roll < 0.7:
        text = json.dumps(mutated_json(random, json.loads(text)))
    elif name.endswith(".jsonl") and roll < 0.7:
        text = "\n".join(map(json.dumps, mutated_json(random, list(map(json.loads, text.splitlines())))))
    else:
        text = mutated_text(random, text, list(SAMPLES.values()))
    content = text.encode(random.choice(("utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252")), "replace")
    if random.random() < 0.15:
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(zipfile.ZipInfo("general/2026-03-02.json" if "slack" in name else name), content)
            archive.writestr(zipfile.ZipInfo("channels.json"), '[{"id": "C1", "name": "general"}]')
        name, content = "export.zip", mutated_bytes(random, packed.getvalue())
    elif random.random() < 0.15:
        content = mutated_bytes(random, content)
    options = ReadOptions(skip_bad=random.random() < 0.5, date_order=random.choice((None, *DateOrder)))
    with TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content)
        try:
            reading = read_paths([path], options)
        except InputError as error:
            refusal = str(error)
        else:
            refusal = ""
            _check_storable(event for conversation in reading.conversations for event in conversation.events)
    assert refusal.isprintable()


def slack_markup(random):
    with suppress(MalformedError):
        record = mutated_json(random, random.choice(SLACK_RECORDS))
        _check_storable(events_from_history(record, Names(), channel_url="https://a.slack.com/archives/C1"))


def discord_markup(random):
    content = mutated_text(random, random.choice(DISCORD_MARKUP), DISCORD_MARKUP)[:4000]
    assert all(number >= 0 for number in markup.mentioned_ids(content))
    assert isinstance(markup.plain(content, lambda sigil, number: "name"), str)


def rtp(random):
    """Sealed with the right key, since anything else is turned away before it is parsed."""
    stream, sequence, timestamp, now, heard = Stream(lambda payload: payload), random.getrandbits(16), 0, 1000.0, 0
    for _ in range(30):
        sequence = (sequence + random.choice((1, 1, 1, 1, 0, -1, 2, 9, 2999, 32768))) % 2**16
        timestamp = (timestamp + random.choice((960, 960, 960, 0, -960, 48_000, 2**31))) % 2**32
        now += random.choice((0.02, 0.02, 0, 0.1, 3))
        flags = 0x80 | random.choice((0, 0, 0, 0x10, 0x20, random.getrandbits(6)))
        header = struct.pack(">BBHII", flags, 120, sequence, timestamp, 1)
        header += random.randbytes(4 * (flags & 0x0F)) + (
            bytes([0xBE, 0xDE, 0, random.randrange(3)]) * bool(flags & 0x10)
        )
        payload = random.choice((SILENCE, b"", random.randbytes(random.randrange(80))))
        datagram = header + Aead(KEY).encrypt(payload, header, bytes(24)).ciphertext + bytes(4)
        if packet := open_packet(mutated_bytes(random, datagram) if random.random() < 0.1 else datagram, KEY):
            stream.add(Frame(packet.sequence, packet.timestamp, now, packet.payload))
        for piece in stream.release(now):
            assert math.isfinite(piece.at)
            heard += len(piece.samples) if isinstance(piece, Sound) else 0
    assert heard % 2 == 0  # whole samples


def language(random):
    dialogues = _dialogues()
    lines = [*random.choice(dialogues), *random.choice(dialogues)][:30]
    donors = [text for _, text in (*lines, *random.choice(dialogues))]
    start, messages = random.choice((1_772_442_840.0, 1_772_442_840.0, 1.0, END_OF_TIME - 10**4)), []
    for number, (sender, text) in enumerate(lines):
        damaged = random.choice((text, mutated_words(random, text, donors), mutated_text(random, text, donors)))
        thread = "0" if number and random.random() < 0.1 else None
        who = Person(id=sender, name=sender, utc_offset=random.choice((None, 0, -43_200, 50_400)))
        spoken = random.random() < 0.1
        messages.append(
            Message(id=str(number), at=start + 60 * number, sender=who, text=damaged, thread=thread, spoken=spoken)
        )
    judge = Judge(GENERAL)
    for finding in judge.advance(messages):
        assert finding.claim in messages[int(finding.message_id)].text
        assert finding.explanation
    summarise(judge.record)


def _check_storable(events):
    for event in events:
        assert math.isfinite(event.at)
        encode_event(event)


@cache
def _dialogues():
    """What is said in each of the core's tests, with its parameters as further lines."""
    found = []
    for path in sorted((TESTS / "core").rglob("test_*.py")):
        for test in ast.parse(path.read_text()).body:
            strings = [n for n in ast.walk(test) if isinstance(n, ast.Constant) and isinstance(n.value, str)]
            speaker, lines = "ana", []
            for node in sorted(strings, key=lambda node: (node.lineno, node.col_offset)):
                if " " in node.value:
                    lines.append((speaker, node.value))
                elif node.value.isalpha() and len(node.value) <= 6:
                    speaker = node.value
            found += [lines * 2] if len(lines) > 1 else []  # twice, since parameters stand before the talk
    return found


TARGETS = {target.__name__: target for target in (files, slack_markup, discord_markup, rtp, language)}
