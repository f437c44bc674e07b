import json
from random import Random

import pytest
from typer.testing import CliRunner

from bot.surfaces.cli.main import app_for
from core.demo import DEMO_CONVERSATION
from core.errors import InputError
from tests.fakes.chatter import NAMES, phrase

DEMO = [{"sender": sender, "content": text} for sender, text in DEMO_CONVERSATION]


@pytest.fixture
def onrecord(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ONRECORD_HOME", str(tmp_path / "data"))

    def run(*arguments):
        result = CliRunner().invoke(app_for(), [*map(str, arguments), "--format", "json"], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return run


@pytest.fixture
def saved(tmp_path):
    def save(records, name="chat.json"):
        (tmp_path / name).write_text(json.dumps(records))
        return name

    return save


def sizes(report):
    return [channel["summary"]["messages"] for channel in report["channels"]]


def long_talk(length):
    random = Random(1)
    return [
        {
            "channel": "eng" if number % 10 else "ops",
            "sender": random.choice(NAMES),
            "content": phrase(random) if random.random() < 0.15 else "noted",
            "timestamp": 1_772_400_000 + 120 * number,
        }
        for number in range(length)
    ]


def test_import_then_report_gives_what_audit_gives(onrecord, saved):
    path = saved(long_talk(2200))
    onrecord("import", path)
    filters = ["--since", "2026-03-04", "--until", "2026-03-04", "--channel", "eng", "--verdict", "contradicted"]

    for options in ([], filters):
        report, audit = onrecord("report", *options), onrecord("audit", path, *options)
        for channel in (*report["channels"], *audit["channels"]) if options else ():
            # The store reads only so far back before a period, and this talk never closes a vote or a subject.
            for decision in channel["decisions"]:
                del decision["earlier"][:-3]
            for vote in channel["votes"]:
                del vote["call"]
        assert report == audit
        assert report["findings"]


def test_so_it_does_for_a_slack_export(onrecord, shared):
    path = shared / "data/exports/slack_export.zip"
    onrecord("import", path)
    report, audit = onrecord("report"), onrecord("audit", path)

    assert (report["summary"], report["findings"]) == (audit["summary"], audit["findings"])
    assert onrecord("import", path)["new_messages"] == 0


def test_importing_twice_adds_nothing_even_under_another_name(onrecord, saved):
    first = onrecord("import", saved(DEMO))
    report = onrecord("report")
    again = onrecord("import", saved(DEMO, "copy.json"))

    assert (first["new_messages"], first["contradictions"]) == (8, 2)
    assert (again["new_messages"], again["known_messages"], again["contradictions"]) == (0, 8, 0)
    assert onrecord("report") == report


def test_a_grown_file_adds_only_what_is_new(onrecord, saved):
    added = [onrecord("import", saved(DEMO[:length]))["new_messages"] for length in (5, 8, 3)]

    assert added == [5, 3, 0]
    assert onrecord("report") == onrecord("audit", saved(DEMO))


@pytest.mark.parametrize("ids", [(None, None), ("abcdefgh", "abcdefgh"), ("abcdefgh", "abstuvwx")])
def test_files_that_begin_alike_are_neither_lost_nor_mixed(onrecord, saved, ids):
    other = [
        *DEMO[:2],
        {"sender": "ZED", "content": "I vote for GROK"},
        {"sender": "LOGAN", "content": "2 votes for GROK"},
    ]
    first, second = (
        saved([record | ({"id": own[place]} if own else {}) for place, record in enumerate(records)], name)
        for records, own, name in zip((DEMO, other), ids, ("a.json", "b.json"), strict=True)
    )

    added = [onrecord("import", path)["new_messages"] for path in (first, second, first, second)]

    report = onrecord("report")
    assert (added, sizes(report)) == ([8, 4, 0, 0], [8, 4])
    assert [finding["verdict"] for finding in report["findings"]] == ["contradicted", "contradicted", "supported"]


def test_a_bad_file_among_good_ones_stores_nothing(onrecord, saved):
    with pytest.raises(InputError, match=r"bad\.json"):
        onrecord("import", saved(DEMO), saved([{"content": "no sender"}], "bad.json"))

    assert onrecord("report")["channels"] == []


def test_a_report_refuses_an_unknown_channel_and_will_not_overwrite_the_store(onrecord, saved):
    onrecord("import", saved(DEMO))

    with pytest.raises(InputError, match="the channels are: chat"):
        onrecord("report", "--channel", "chta")
    with pytest.raises(InputError, match="belongs to the store"):
        onrecord("report", "--output", "data/onrecord.db")


def test_what_was_imported_can_be_asked_about(onrecord, saved):
    onrecord("import", saved([{"sender": "ana", "content": "Decided: we launch on March 10"}]))

    assert [each["sender"] for each in onrecord("ask", "when do we launch?")["evidence"]] == ["ana"]
