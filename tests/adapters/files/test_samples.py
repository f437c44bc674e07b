"""One conversation in every format, saved in every way and damaged in every way."""

import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.judge import Judge

SAMPLES = {
    path.name: path.read_text(encoding="utf-8") for path in sorted(Path(__file__).with_name("samples").iterdir())
}
SAID = [
    ("ana", "Vote: Postgres or Redis?"),
    ("José", "I vote for Postgres, it’s safer"),
    ("cy", 'I vote for Redis; "fast" wins'),
    ("dee", "I vote for Postgres"),
    ("ana", "@cy can you send the numbers?"),
]
WAYS_TO_SAVE = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "copied with its code fence": lambda text: f"```text\n{text}\n```\n".encode(),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "fixed spaces": lambda text: text.replace("I vote", "I\xa0vote").encode(),
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize("sample", SAMPLES)
def test_a_file_reads_the_same_whatever_its_name_and_however_it_was_saved(files, sample, way):
    clean = files.read(SAMPLES[sample], sample)

    saved = files.read(WAYS_TO_SAVE[way](SAMPLES[sample]), "no-ending")

    assert saved.said == SAID
    assert saved.messages == clean.messages
    assert saved.channels == clean.channels
    assert not saved.skipped


@pytest.mark.parametrize(
    ("name", "messages", "skipped"),
    [
        ("slack_export.zip", 52 + 97 + 1, 8),
        ("slack_slackdump", 13 + 1, 2),
        ("discord_server.json", 5, 0),
        ("discord_group.json", 3, 3),
        ("zoom.vtt", 30, 0),
        ("teams.vtt", 11, 0),
        ("irc.txt", 1017 + 1 + 7, 232 - 7),
    ],
)
def test_real_exports_give_their_stated_counts(files, shared, name, messages, skipped):
    read = files.open(shared / "data" / "exports" / name)

    assert (len(read.messages), sum(read.skipped.values())) == (messages, skipped)


PIECES = [
    b'"',
    b",",
    b"\n",
    b"{",
    b"}",
    b"[",
    b"]",
    b":",
    b"null",
    b"-1",
    b"1e999",
    b"\\ud800",
    b"\x00",
    b"\xff",
    b"99",
]
DAMAGE = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 30), st.sampled_from(PIECES) | st.binary(max_size=4)),
    min_size=1,
    max_size=3,
)


def reads_or_refuses_clearly(files, path, **options):
    try:
        read = files.open(path, **options)
    except InputError as error:
        refusal = str(error)
    else:
        for conversation in read.conversations:
            times = [event.at for event in conversation.events]
            assert times == sorted(times)
            Judge(conversation.channel).advance(conversation.events)
        assert all((name + text).encode() for name, text in read.said)
        return
    assert refusal.startswith(str(path))
    assert "\n" not in refusal


def damaged(content, damage):
    for place, length, piece in damage:
        start = int(place * len(content))
        content = content[:start] + piece + content[start + length :]
    return content


@pytest.mark.parametrize("sample", SAMPLES)
@settings(derandomize=True, deadline=None, max_examples=120, database=None)
@given(damage=DAMAGE, skip_bad=st.booleans())
def test_a_damaged_file_is_read_or_refused_clearly(module_files, sample, damage, skip_bad):
    path = module_files.write(damaged(SAMPLES[sample].encode(), damage), sample)

    reads_or_refuses_clearly(module_files, path, skip_bad=skip_bad)


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(damage=DAMAGE)
def test_a_damaged_zip_is_read_or_refused_clearly(module_files, damage):
    whole = module_files.zip({"users.json": "[]", "eng/2026-03-23.json": SAMPLES["slack_day.json"]}).read_bytes()
    # Of the same length, or the directory at the end would never be found.
    path = module_files.write(damaged(whole, [(place, len(piece), piece) for place, _, piece in damage]), "export.zip")

    reads_or_refuses_clearly(module_files, path)


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "name", "text", "users"]), inner)
    ),
    max_leaves=4,
)
RECORDS = {
    "conversation": {"sender": "a", "content": "hi"}
    | dict.fromkeys(["id", "channel", "thread", "timestamp", "reactions"]),
    "slack": {"type": "message", "ts": "1774257200.0001", "user": "U1", "text": "hi", "blocks": [], "reactions": []},
    "discord": {"id": "1", "timestamp": "2026-03-02T09:14:00Z", "content": "hi", "author": {"id": "1", "name": "a"}}
    | dict.fromkeys(["timestampEdited", "reactions", "mentions", "reference", "embeds"]),
}


@pytest.mark.parametrize("kind", RECORDS)
@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(data=st.data())
def test_a_field_of_any_type_is_read_or_refused_clearly(module_files, kind, data):
    good = RECORDS[kind]
    records = [good, good | {data.draw(st.sampled_from(sorted(good))): data.draw(ANY_JSON)}]
    header = {"guild": {"id": "1"}, "channel": {"id": "2"}} if kind == "discord" else {}

    reads_or_refuses_clearly(module_files, module_files.write(header | {"messages": records}))
