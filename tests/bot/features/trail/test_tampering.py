import json
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from adapters.store.database import tables
from adapters.store.log.entries import Log
from adapters.store.trail import chain, receipts, sealed
from core.errors import InputError
from tests.fakes.chatter import GENERAL, OTHER, chatter, message


def at(seq):
    return f"WHERE channel_id = 1 AND seq = {seq}"


def moved(*steps):
    return ";".join(f"UPDATE {table} SET seq = {to} {at(seq)}" for seq, to in steps for table in ("log", "words"))


def cut(seq):
    return ";".join(f"DELETE FROM {table} WHERE channel_id = 1 AND seq >= {seq}" for table in ("words", "log"))


COPIED = "type, at, recorded_at, message_id, person_id, standing, imported, body, salt, commitments, link, node"
BLANKED = "type = 'erased', key = 'erased:11', at = 0, message_id = NULL, person_id = NULL, body = '{}', salt = NULL"
VOTES = "WHERE kind = 'vote_count'"
OF_A_CHANNEL = ("readings", "filings", "needs", "people", "rereads", "words", "log")
DROP_OTHER = "".join(f"DELETE FROM {table} WHERE channel_id = 2; " for table in OF_A_CHANNEL)
DROP_OTHER += "DELETE FROM channels WHERE id = 2"
NO_CHECKPOINTS = "DELETE FROM checkpoints; DELETE FROM checkpoint_heads"

TAMPERINGS = {
    "text": (f"UPDATE words SET text = 'I vote for OPUS' {at(3)}", 3, "words altered"),
    "quote": (f"UPDATE words SET text = 'no' {at(9)} AND slot = 'quote.2'", 9, "words altered (quote.2)"),
    "author of words": (f"UPDATE words SET person_id = 'bo' {at(3)}", 3, "words altered"),
    "author of an edit": (f"UPDATE words SET person_id = 'bo' {at(13)}", 13, "credited to someone else"),
    "words removed": (f"DELETE FROM words {at(4)}", 4, "no erasure is logged"),
    "words added": ("INSERT INTO words VALUES (1, 11, 'text', 'ana', 'x', '')", 11, "words altered"),
    "words of no entry": ("INSERT INTO words VALUES (1, 14, 'text', 'ana', 'x', '')", None, "belong to no entry"),
    "body": (f"UPDATE log SET body = replace(body, 'contradicted', 'supported') {at(10)}", 10, "was altered"),
    "time": (f"UPDATE log SET at = at + 0.001 {at(5)}", 5, "was altered"),
    "time of recording": (f"UPDATE log SET recorded_at = 1 {at(5)}", 5, "redated"),
    **{
        column: (f"UPDATE log SET {column} = {value} {at(2)}", 2, "was altered")
        for column, value in {
            **dict.fromkeys(("key", "type", "message_id", "person_id"), "'x'"),
            **dict.fromkeys(("standing", "imported"), "2"),
            **dict.fromkeys(("salt", "commitments", "node"), "NULL"),
        }.items()
    },
    "blanked": (f"UPDATE log SET {BLANKED} {at(11)}", 11, "no erasure is logged"),
    "removed": (f"DELETE FROM log {at(6)}", 6, "was removed"),
    "first removed": (f"DELETE FROM log {at(1)}", 1, "was removed"),
    "removed and renumbered": (f"DELETE FROM log {at(11)};" + moved((12, 11), (13, 12)), 11, "does not follow"),
    "reordered": (moved((3, 99), (4, 3), (99, 4)), 3, "reordered"),
    "inserted": (
        moved((13, 14), (12, 13))
        + f"; INSERT INTO log (channel_id, seq, key, {COPIED}) SELECT 1, 12, 'x', {COPIED} FROM log {at(11)}",
        12,
        "was altered",
    ),
    "inserted first": (
        f"INSERT INTO log (channel_id, seq, key, {COPIED}) SELECT 1, 0, 'x', {COPIED} FROM log {at(11)}",
        1,
        "inserted before",
    ),
    "truncated": (cut(12), 12, "was removed"),
    "truncated with its head": (cut(12) + "; UPDATE channels SET head = 11 WHERE id = 1", 12, "was removed"),
    "head moved back": ("UPDATE channels SET head = 11 WHERE id = 1", 12, "past the channel's end"),
    "channel renamed": ("UPDATE channels SET platform_id = 'x' WHERE id = 1", None, "passed off"),
    "verdict": (f"UPDATE findings SET verdict = 'supported' {VOTES}", 9, "verdict was altered"),
    "status": (f"UPDATE findings SET status = 'withdrawn' {VOTES}", 9, "status was altered"),
    "claimant": (f"UPDATE findings SET sender_id = 'ana' {VOTES}", 9, "sender_id was altered"),
    "finding removed": (f"DELETE FROM findings {VOTES}", 9, "removed from the table"),
    "finding put back": (f"UPDATE findings SET seq = 8 {VOTES}", 9, "earlier revision"),
    "finding swapped": (f"UPDATE findings SET seq = 10 {VOTES}", None, "not in its log"),
    "citation removed": ("DELETE FROM citations WHERE message_id = '2'", 9, "citation"),
    "finding moved": (f"UPDATE findings SET message_seq = 1 {VOTES}", 9, "message_seq was altered"),
    "bytes in a finding": (f"UPDATE findings SET kind = x'ff' {VOTES}", None, "cannot be read"),
    "cursor moved on": ("UPDATE channels SET cursor = 99 WHERE id = 1", None, "checked past its end"),
    "text for a number": (f"UPDATE log SET at = 'noon' {at(7)}", 7, "was altered"),
    "bytes for text": (f"UPDATE words SET text = CAST(text AS BLOB) {at(7)}", 7, "cannot be read"),
    "broken UTF-8": (f"UPDATE words SET text = CAST(x'ff00fe' AS TEXT) {at(7)}", 7, "cannot be read"),
}


@pytest.mark.parametrize(("script", "entry", "problem"), TAMPERINGS.values(), ids=TAMPERINGS)
def test_tampering_is_caught_and_the_first_bad_record_named(site, script, entry, problem):
    site.sql(script)

    channel_key, named, told = site.first_fault()

    assert (channel_key, named) == (GENERAL.key, entry)
    assert problem in told


def test_each_channels_first_fault_is_told_in_words(either_site):
    site = either_site
    site.run("trail", "checkpoint")
    assert site.run("trail", "verify").stdout.startswith("INTACT: 16 entries in 2 channels.")
    site.sql("UPDATE words SET person_id = 'x' WHERE seq IN (2, 3)")

    result = site.run("trail", "verify")

    assert result.exit_code == 1
    assert result.stdout.splitlines() == [
        "BROKEN: entry 2 of general (chat:team:general) had its words altered (text).",
        "Also: entry 2 of other (chat:team:other) had its words altered (text).",
    ]


def rechain(site):
    """Work out all the first channel's hashes again, as someone would who knows the format."""
    with closing(sqlite3.connect(site.home / "onrecord.db")) as db, db:
        db.row_factory = sqlite3.Row
        rows = [dict(row) for row in db.execute("SELECT * FROM log WHERE channel_id = 1 ORDER BY seq")]
        texts = [dict(row) for row in db.execute("SELECT * FROM words WHERE channel_id = 1")]
        tip = chain.extend(chain.start(GENERAL.key), rows, texts)
        db.executemany(
            "UPDATE log SET (salt, commitments, link, node) = (:salt, :commitments, :link, :node) WHERE id = :id", rows
        )
        db.executemany("UPDATE words SET salt = :salt WHERE (channel_id, seq, slot) = (1, :seq, :slot)", texts)
        db.execute("UPDATE channels SET tip = ?, head = ? WHERE id = 1", (tip, len(rows)))


def test_a_rewritten_chain_shows_against_a_checkpoint_and_is_never_signed(site):
    site.run("trail", "checkpoint")
    site.do(lambda store: store.record(GENERAL, [message(30, "Ana", "more")]))
    site.sql(f"UPDATE words SET text = 'I vote for OPUS' {at(3)}")
    rechain(site)

    refusal = site.run("trail", "checkpoint")

    assert (refusal.exit_code, refusal.stdout) == (1, "")
    assert "up to 13, is not what checkpoint 1 signed" in site.first_fault()[2]


def test_a_rewrite_that_also_takes_the_checkpoints_and_is_signed_anew_shows_against_a_kept_one(site):
    site.run("trail", "checkpoint", "--output", "kept.json")
    site.run("trail", "checkpoint", "--output", "short.json", "--short")
    site.sql(f"UPDATE words SET text = 'I vote for OPUS' {at(3)}; {NO_CHECKPOINTS}")
    rechain(site)
    site.run("trail", "checkpoint")

    assert site.json("trail", "verify")["intact"]
    assert site.first_fault("--checkpoint", "kept.json")[:2] == (GENERAL.key, 1)
    assert "checkpoint 1 is not in this store" in site.first_fault("--checkpoint", "short.json")[2]


def test_a_clean_truncation_shows_against_a_kept_checkpoint(site):
    before = site.sql("SELECT hex(tip) FROM channels WHERE id = 1")[0][0]
    site.do(lambda store: store.record(GENERAL, [message(30, "Ana", "more")]))
    site.run("trail", "checkpoint", "--output", "kept.json")
    site.sql(f"{cut(14)}; UPDATE channels SET head = 13, tip = x'{before}' WHERE id = 1")

    assert site.first_fault()[:2] == (GENERAL.key, 14)
    site.sql(NO_CHECKPOINTS)
    assert site.first_fault("--checkpoint", "kept.json")[:2] == (GENERAL.key, 14)


def test_a_whole_channel_that_was_dropped_shows(either_site):
    site = either_site
    site.run("trail", "checkpoint", "--output", "kept.json")
    site.sql(DROP_OTHER)

    assert site.first_fault()[:2] == (OTHER.key, 1)
    assert site.run("trail", "checkpoint").exit_code == 1
    site.sql(NO_CHECKPOINTS)
    assert "whole channel" in site.first_fault("--checkpoint", "kept.json")[2]


def test_a_value_of_the_wrong_type_fails_every_command_in_one_line(site):
    finding_id = site.finding_id()
    site.sql("UPDATE channels SET key = x'ff', platform = x'ff' WHERE id = 1")

    for command in (["verify"], ["log"], ["checkpoint"], ["prove", finding_id]):
        result = site.run("trail", *command)
        assert (result.exit_code, len(result.output.splitlines())) == (1, 1)


def test_a_log_left_without_its_channel_shows(site):
    site.sql("DELETE FROM channels WHERE id = 2")

    assert "a channel that was removed" in site.first_fault()[2]


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("UPDATE checkpoints SET signed_at = '2020-01-01T00:00:00Z' WHERE number = 2", "2 was altered or forged"),
        ("UPDATE checkpoints SET signature = 7 WHERE number = 2", "2 was altered"),
        ("UPDATE checkpoint_heads SET size = 13 WHERE checkpoint = 2", "2 does not match its heads"),
        ("DELETE FROM checkpoint_heads WHERE place = 2", "1 does not match its heads"),
        ("DELETE FROM checkpoints WHERE number = 1", "1 was removed"),
    ],
)
def test_a_stored_checkpoint_that_was_tampered_with_shows(site, script, problem):
    site.run("trail", "checkpoint")
    site.do(lambda store: store.record(GENERAL, [message(30, "Ana", "more")]))
    site.run("trail", "checkpoint")
    site.sql(script)

    assert site.first_fault()[2].startswith(f"checkpoint {problem}")


def test_a_checkpoint_forged_with_another_key_shows(site):
    key, real = site.home / "trail.key", site.json("trail", "key")["key"]
    key.rename("real.key")
    site.run("trail", "checkpoint", "--output", "forged.json")
    Path("real.key").replace(key)

    assert "checkpoint 1 was signed with another key" in site.first_fault()[2]
    with pytest.raises(InputError, match="signed with a key that"):
        site.run("trail", "checkpoint")
    site.sql(NO_CHECKPOINTS)
    assert "another key" in site.first_fault("--checkpoint", "forged.json")[2]
    Path("forged.json").write_text(
        Path("forged.json").read_text().replace(json.loads(Path("forged.json").read_text())["checkpoint"]["key"], real)
    )
    assert "signature does not hold" in site.first_fault("--checkpoint", "forged.json")[2]


def erase(site, **what):
    return site.do(
        lambda store: store.database.write(lambda db: receipts.erase(Log.for_writing(db, GENERAL), "forgotten", **what))
    )


def test_an_erasure_leaves_the_trail_valid_and_no_salt_to_guess_with(either_site):
    site = either_site
    site.run("trail", "checkpoint", "--output", "kept.json")
    what = {"words": [tables.words.c.person_id == "ana"], "entries": [11, 13]}

    assert [erase(site, **what), erase(site, **what)] == [4, 0]

    result = site.json("trail", "verify", "--checkpoint", "kept.json")
    assert (result["entries"], result["erased"], result["unsigned"]) == (17, 3, 1)
    assert site.sql("SELECT salt FROM words WHERE channel_id = 1 AND seq > 10") == []
    assert site.sql(f"SELECT salt, person_id, key FROM log {at(11)}") == [(None, None, "erased:11")]
    assert site.json("trail", "log", "--limit", 1)["entries"][0]["about"] == "forgotten: 11, 12-13, 13"
    assert site.do(lambda store: store.advance(GENERAL)) == []


def test_a_receipt_excuses_only_what_it_lists_and_cannot_be_widened(site):
    erase(site, words=[tables.words.c.seq == 3])
    site.sql(f"DELETE FROM words {at(4)}")

    assert site.first_fault()[1] == 4
    site.sql(f"UPDATE log SET body = replace(body, '[3,3]', '[3,4]') {at(14)}")
    assert site.first_fault()[1] == 14


def test_a_busy_record_verifies_against_every_checkpoint_along_the_way(either_site, monkeypatch):
    site, random, kept = either_site, Random(3), []
    monkeypatch.setattr(sealed, "PAGE", 7)
    events = [*chatter(random, 90), message("odd", "Ana", "NUL \0, half \ud83d and two \ud83d\ude00", at=-0.0)]
    for start in range(0, len(events), 25):

        async def add(store, start=start):
            await store.record(OTHER, events[start : start + 25])
            await store.advance(OTHER)

        site.do(add)
        site.run("trail", "checkpoint", "--output", f"{start}.json")
        kept += "--checkpoint", f"{start}.json"

    result = site.json("trail", "verify", *kept)

    assert (result["checkpoint"], result["unsigned"]) == (len(kept) // 2, 0)
    assert result["entries"] == site.sql("SELECT count(*) FROM log")[0][0] > 100
