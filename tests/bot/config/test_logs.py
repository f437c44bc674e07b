import json
import logging
import sys
from datetime import datetime

import pytest

from bot.config.logs import start_service_logging
from bot.config.settings import read_settings
from tests.fakes.fresh_install import bare  # noqa: F401

WRITTEN = "the merger is off"


@pytest.fixture
def log(monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)

    def start(**settings):
        start_service_logging(read_settings(**settings))
        return logging.getLogger("bot.pipeline")

    yield start
    logging.captureWarnings(False)


@pytest.mark.parametrize("form", ["text", "json"])
def test_logs_hold_neither_secrets_nor_what_people_wrote(log, capsys, form):
    logger = log(log_format=form, discord_token='to"ken', database_url="postgresql://u:hunter%32@db/x")

    logging.getLogger("slack_bolt").warning("unhandled: %s", WRITTEN)
    logging.getLogger("adapters.slack.sdk").error("failed: %s", WRITTEN)
    logger.warning("refused %s, hunter2, xoxb-0123456789 and http://me:pass@proxy", 'to"ken')
    try:
        raise KeyError(WRITTEN)
    except KeyError as error:
        logger.exception("checking failed")
        sys.excepthook(KeyError, error, error.__traceback__)

    said = capsys.readouterr().err
    assert "refused [secret], [secret], [secret] and http://[secret]@proxy" in said
    assert all(part in said for part in ("slack_bolt", "checking failed", "crashed", "KeyError", "test_logs.py"))
    assert WRITTEN not in said


def test_json_is_one_object_a_line_from_the_chosen_level_up(log, capsys):
    logger = log(log_format="json", log_level="WARNING")

    logger.info("unseen")
    logger.warning("one\ntwo \ud800", exc_info=OSError("disk"))

    [entry] = map(json.loads, capsys.readouterr().err.splitlines())
    assert datetime.fromisoformat(entry.pop("time")).utcoffset().total_seconds() == 0
    assert entry == {
        "level": "warning",
        "logger": "bot.pipeline",
        "message": "one\ntwo \ud800",
        "error": "OSError: disk",
    }


def test_a_name_cannot_forge_a_line_of_text(log, capsys):
    log().info("in %s", "a\nb\x1b[2J")

    assert capsys.readouterr().err.endswith(" info bot.pipeline: in a\\nb\\x1b[2J\n")
