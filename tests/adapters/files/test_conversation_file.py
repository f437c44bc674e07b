import json

import pytest

from core.errors import InputError
from core.events import NO_TIME, UNKNOWN_SPEAKER, Gap, Reaction


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


HELLO, REPLY = {"sender": "ana", "content": "hello"}, {"sender": "bo", "content": "hi"}


def test_only_sender_and_content_are_required(files):
    read = files.read([HELLO, REPLY], "standup.json")

    assert [(message.id, message.at, message.mentions) for message in read.messages] == [
        ("1", NO_TIME, None),
        ("2", NO_TIME, None),
    ]
    assert read.channels[0].label == "standup"


def test_every_optional_field(files):
    record = {"id": 7, "channel": "eng", "thread": 3, "timestamp": "2026-03-02T09:14:00+01:00", "bot": True}
    read = files.read([HELLO | record | {"reactions": {":+1:": ["Cy"]}}])

    [message], [reaction] = read.messages, read.of(Reaction)
    assert (message.id, message.thread, message.at) == ("7", "3", 1772439240)
    assert (message.sender.bot, message.sender.utc_offset, read.channels[0].label) == (True, 3600, "eng")
    assert (reaction.person.id, reaction.emoji, reaction.at, reaction.seen_at) == ("cy", "+1", message.at, None)


def test_a_thread_names_its_root(files):
    read = files.read([HELLO | {"thread": 1}, REPLY | {"thread": 1}, HELLO | {"thread": 2.0}])

    assert [message.thread for message in read.messages] == [None, "1", "1"]


def test_channels_are_kept_apart_and_ids_count_through_the_file(files):
    read = files.read([HELLO | {"channel": "a"}, REPLY | {"channel": "b"}, REPLY | {"channel": "a"}])

    assert [[event.id for event in found.events] for found in read.conversations] == [["1", "3"], ["2"]]


@pytest.mark.parametrize(
    "content",
    [
        [{"author": "ana", "text": "hello"}],
        [{"User Name": "ana", "BODY": "hello"}],
        {
            "model": "m",
            "messages": [{"role": "assistant", "name": "ana", "content": [{"type": "text", "text": "hello"}]}],
        },
        [{"author": {"id": 5, "name": "ana"}, "message": "hello"}],
        lines({"type": "summary"}, {"uuid": "u", "message": {"role": "ana", "content": "hello"}}),
        lines({"messages": [HELLO]}),
        f"```json\n{json.dumps([HELLO])}\n```\n",
        json.dumps(HELLO, indent=2),
    ],
)
def test_other_names_and_shapes(files, content):
    assert files.read(content).said == [("ana", "hello")]


def test_each_wrapped_conversation_is_a_channel(files):
    assert len(files.read(lines({"messages": [HELLO]}, {"messages": [REPLY]})).channels) == 2


def test_a_tool_call_is_counted_and_keeps_its_position(files):
    read = files.read([{"role": "assistant", "content": None, "tool_calls": []}, HELLO])

    assert ([message.id for message in read.messages], list(read.skipped.values())) == (["2"], [1])


def test_a_blank_sender_is_nobody_in_particular(files):
    assert files.read([HELLO | {"sender": None}]).messages[0].sender == UNKNOWN_SPEAKER


def test_a_message_without_a_time_stays_in_its_place(files):
    read = files.read([HELLO | {"timestamp": 1772442840}, REPLY, HELLO | {"timestamp": 1772442900}])

    assert [(message.id, message.at) for message in read.messages] == [
        ("1", 1772442840),
        ("2", 1772442840),
        ("3", 1772442900),
    ]


def test_newest_first_reads_as_oldest_first(files):
    records = [{"sender": "ana", "content": f"m{n}", "timestamp": 1772442840 + n // 2} for n in range(5)]

    forwards, backwards = files.read(records), files.read(records[::-1])

    assert (backwards.messages, backwards.channels) == (forwards.messages, forwards.channels)


def test_a_repeated_id_is_dropped_only_with_the_same_words(files):
    read = files.read([HELLO | {"id": 1}, HELLO | {"id": 1}, REPLY | {"id": 1}])

    assert read.said == [("ana", "hello"), ("bo", "hi")]
    assert read.skipped == {"a repeat of an earlier message": 1}


def test_a_grown_file_is_the_same_channel(files):
    read = files.open(files.write([HELLO], "monday.json"), files.write([HELLO, REPLY], "tuesday.json"))

    assert (len(read.channels), len(read.messages), sum(read.skipped.values())) == (1, 2, 1)


def test_files_that_only_open_alike_are_different_channels(files):
    read = files.open(files.write([HELLO, REPLY], "a.json"), files.write([HELLO, REPLY | {"content": "bye"}], "b.json"))

    assert (len({channel.key for channel in read.channels}), len(read.messages)) == (2, 4)


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ('{"content": "hi"}', '"sender" is missing'),
        ('{"sender": "bo"}', '"content" is missing'),
        ('{"sender": "bo", "content": "hi"', "not valid JSON"),
        ('{"sender": "bo", "content": "hi", "timestamp": "soon"}', "'soon' is not a time"),
        ('{"sender": "bo", "content": "hi", "reactions": {"+1": 3}}', '"reactions" must'),
        ("[1]", "expected an object"),
    ],
)
def test_a_bad_record_gets_the_file_the_place_and_the_cause(files, second, cause):
    content = f"{lines(HELLO)}{second}\n{lines(REPLY)}"
    with pytest.raises(InputError, match=f"chat.jsonl, line 2.*{cause}.*--skip-bad"):
        files.read(content, "chat.jsonl")

    read = files.read(content, skip_bad=True)

    assert [message.id for message in read.messages] == ["1", "3"]
    assert (len(read.of(Gap)), read.skipped) == (1, {"a record that could not be read": 1})


def test_an_array_larger_than_the_buffer_keeps_its_line_numbers(files):
    records = [{"sender": "ana", "content": "é" * (n % 90), "id": n + 10**6} for n in range(8000)]
    content = "[\n" + ",\n".join(map(json.dumps, records))

    assert [message.id for message in files.read(content + "]").messages] == [str(record["id"]) for record in records]
    with pytest.raises(InputError, match=r"line 8001: .*cut short"):
        files.read(content[:-3])
