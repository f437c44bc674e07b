from pathlib import Path

import pytest

from tests.core.chat import GREEN, RED

_, *BLOCKS = Path(__file__).with_name("decision_wordings.txt").read_text(encoding="utf-8").split("\n\n")


def cases():
    for lines in map(str.splitlines, BLOCKS):
        history = [line for line in lines if line.split()[0].endswith(":")]
        yield from (pytest.param(history, *line.split(" ", 1), id=line) for line in lines[len(history) :])


@pytest.mark.parametrize(("history", "expected", "line"), list(cases()))
def test_a_wording_gets_its_verdict(chat, history, expected, line):
    chat.play(*history)

    verdicts = {finding.verdict for finding in chat.say(*line.split(": ", 1))}

    if expected == "green":
        assert verdicts == {GREEN}
    elif expected == "missed":
        assert GREEN not in verdicts
    else:
        assert (RED in verdicts) == (expected == "red")
