import copy
import json
import shutil
from pathlib import Path

import pytest

from adapters.store.database import tables
from adapters.store.log.entries import Log
from adapters.store.trail import receipts
from bot.features.trail.documents import ProofFile, parsed
from bot.features.trail.errors import BrokenTrailError
from bot.features.trail.keys import own_key
from bot.features.trail.proving import prove
from bot.features.trail.verifying import check_checkpoint, check_proof, statement
from core.errors import InputError
from core.events import Objection
from tests.fakes.chatter import GENERAL, OTHER, message, person


def checked(site, proof, key, status=0):
    Path("proof.json").write_text(json.dumps(proof))
    return site.json("trail", "check", "proof.json", "--key", key, status=status)


def test_a_proof_is_checked_with_no_store_and_shows_only_its_finding(either_site):
    site = either_site
    proof, key = site.json("trail", "prove", site.finding_id()), site.json("trail", "key")["key"]
    shutil.rmtree(site.home)

    finding = checked(site, proof, key)["finding"]

    assert (finding["claim"], finding["verdict"]) == ("@ATLAS wasn't mentioned", "contradicted")
    assert [item["sender"] for item in finding["evidence"]] == ["GEMINI"]
    assert not site.home.exists()
    assert [word for word in (OTHER.key, "merger", "pagoda", "OPUS", "5 votes") if word in json.dumps(proof)] == []


def alterations(value):
    """Every way to change, drop or add one thing."""
    if isinstance(value, dict | list):
        yield {**value, "note": "supported"} if isinstance(value, dict) else [*value, "00" * 32]
        for key in value if isinstance(value, dict) else range(len(value)):
            for changed in alterations(value[key]):
                altered = copy.copy(value)
                altered[key] = changed
                yield altered
            dropped = copy.copy(value)
            del dropped[key]
            yield dropped
        return
    yield None
    yield value[:-1] + "01"[value.endswith("0")] if isinstance(value, str) else value + 1


def test_no_field_of_a_proof_or_a_checkpoint_can_be_altered(site):
    documents = {
        check_proof: site.json("trail", "prove", site.finding_id()),
        check_checkpoint: site.json("trail", "checkpoint"),
    }
    trusted = {own_key(site.home).public}

    for check, document in documents.items():
        check(document, trusted)
        altered = list(alterations(document))
        assert len(altered) > 50
        for each in altered:
            with pytest.raises(BrokenTrailError):
                check(each, trusted)


def test_a_dropped_quote_cannot_be_passed_off_as_erased(site):
    proof = site.json("trail", "prove", site.finding_id())
    commitments = site.sql("SELECT commitments FROM log WHERE seq = 10")[0][0]
    del proof["entry"]["words"]["quote.0"]
    proof["entry"]["erased"]["quote.0"] = commitments[-32:].hex()

    assert "signature does not hold" in checked(site, proof, own_key(site.home).public, status=1)["problem"]


def test_the_key_inside_a_proof_is_never_trusted(site, tmp_path):
    proof, forger = parsed(ProofFile, site.json("trail", "prove", site.finding_id())), own_key(tmp_path / "forger")
    proof.checkpoint.key = forger.public
    proof.checkpoint.signature = forger.sign(proof.checkpoint.value.statement)
    proof.signature = forger.sign(statement(proof))

    assert checked(site, proof.as_json(), forger.public)["valid"]
    assert "another key" in checked(site, proof.as_json(), own_key(site.home).public, status=1)["problem"]
    assert site.run("trail", "check", "proof.json").exit_code == 2


def test_a_field_that_is_given_twice_is_refused(site):
    text = site.run("trail", "prove", site.finding_id()).stdout
    Path("proof.json").write_text(text.replace('"text": "mentioned"', '"text": "never", "text": "mentioned"'))

    result = site.run("trail", "check", "proof.json", "--key", own_key(site.home).public)

    assert (result.exit_code, result.stdout) == (1, "INVALID: the file was altered: a field is given twice.\n")


def test_a_proof_is_of_the_last_revision_and_says_what_was_erased(site):
    finding_id = site.finding_id()
    site.run("trail", "prove", finding_id)

    async def object_and_erase(store):
        await store.record(GENERAL, [Objection(at=2e9, message_id="8", finding_id=finding_id, person=person("GROK"))])
        await store.advance(GENERAL)
        quotes = [tables.words.c.slot == "quote.0"]
        await store.database.write(lambda db: receipts.erase(Log.for_writing(db, GENERAL), "forgotten", words=quotes))

    site.do(object_and_erase)
    result = checked(site, site.json("trail", "prove", finding_id), own_key(site.home).public)

    assert (result["finding"]["withdrawal"], result["erased"], result["checkpoint"]) == ("not_right", ["quote.0"], 2)
    assert "WITHDRAWN" in site.run("trail", "check", "proof.json", "--key", own_key(site.home).public).stdout
    site.sql("UPDATE findings SET seq = 10 WHERE kind = 'mention'")
    assert site.run("trail", "prove", finding_id).exit_code == 1


def test_any_text_survives_the_proof_and_is_shown_safely(site):
    said = [
        message(1, "Ana\x1b[2J", "@Cy are you there? \0 \ud83d \ud83d\ude00 \x1b[31m"),
        message(2, "Bo", "@Cy wasn't mentioned"),
    ]
    channel = GENERAL.__class__(platform="chat", workspace="team", id="odd\ud800")

    async def talk(store):
        await store.record(channel, said)
        return await store.advance(channel)

    [finding] = site.do(talk)
    site.run("trail", "prove", finding.id, "--output", "proof.json")
    result = site.run("trail", "check", "proof.json", "--key", own_key(site.home).public)

    assert result.stdout.startswith("VALID")
    assert "\x1b" not in result.stdout


@pytest.mark.parametrize(
    "script",
    [
        "UPDATE words SET text = 'never' WHERE seq = 10",
        "DELETE FROM words WHERE seq = 10 AND slot = 'quote.0'",
        "DELETE FROM log WHERE seq = 10",
        "UPDATE log SET link = NULL WHERE seq = 13",
    ],
)
def test_what_was_tampered_with_is_not_proved(site, script):
    site.sql(script)

    result = site.run("trail", "prove", site.finding_id())

    assert (result.exit_code, result.stdout) == (1, "")
    assert "trail verify" in result.stderr


def test_a_finding_in_a_channel_that_the_asker_cannot_read_is_like_none(site):
    finding_id = site.finding_id()

    for asked, channels in ((finding_id, [OTHER.key]), (finding_id, []), ("nothing", None)):
        with pytest.raises(InputError, match="there is no finding"):
            site.do(lambda store, asked=asked, channels=channels: prove(store, site.home, asked, channels=channels))
    assert site.do(lambda store: prove(store, site.home, finding_id, channels=[GENERAL.key]))["type"] == "proof"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "not a proof"),
        ('{"type": "proof", "schema": 2}', "newer"),
    ],
    ids=["cut", "deep", "other", "newer"],
)
def test_a_file_that_is_no_proof_is_refused(site, content, cause):
    Path("proof.json").write_text(content)

    with pytest.raises(InputError, match=cause):
        site.run("trail", "check", "proof.json", "--key", own_key(site.home).public)


def test_output_never_replaces_the_key_or_the_store(site):
    own_key(site.home)

    for name in ("trail.key", "onrecord.db"):
        with pytest.raises(InputError, match="is there already"):
            site.run("trail", "prove", site.finding_id(), "--output", site.home / name)
