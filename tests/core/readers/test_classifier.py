import subprocess
import sys
from pathlib import Path

import pytest

from core.readers.classifier import model
from core.readers.classifier.features import features
from training import train

EXAMPLES = """## a team
1|ana|propose|how about blue for the logo
2|bo|decide|ok blue then
3|ana|task|@bo please paint the logo
4|bo|none|the logo is ugly
5|cy|recall=2|as agreed the logo is blue
"""


def guess(text):
    return model.guess(features(text, {"bo"}, []))


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("ok, from now on the kitchen closes at ten", "decide"),
        ("bo, can you chase the plumber by friday please", "task"),
        ("i'll redo the onboarding slides", "task"),
        ("maybe we could move the desks to the window", "propose"),
    ],
)
def test_the_shipped_weights_know_each_kind(text, label):
    assert getattr(guess(text), label) > 0.5


@pytest.mark.parametrize("text", ["my wifi driver crashes after the update", "lol", "", "😀"])
def test_and_leave_other_talk_alone(text):
    assert max(guess(text)) < 0.3


def test_it_needs_no_numpy_to_run():
    code = (
        "import sys, core.judge, core.readers.classifier.model as m; m.guess([('ok',)]); print('numpy' in sys.modules)"
    )

    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "False\n"


def test_training_is_repeatable_and_needs_no_outside_chat(tmp_path, capsys):
    (tmp_path / "team.txt").write_text(EXAMPLES * 3)

    for name in ("first", "second"):
        train.main(["--examples", str(tmp_path), "--negatives", str(tmp_path), "--output", str(tmp_path / name)])

    assert (tmp_path / "first").read_text() == (tmp_path / "second").read_text()
    assert "training without it" in capsys.readouterr().out
    row = next(line for line in (tmp_path / "first").read_text().splitlines() if line.startswith("please\t"))
    weights = dict(zip(model.Guess._fields, map(int, row.split("\t")[1:]), strict=True))
    assert max(weights, key=weights.get) == "task"


def test_a_malformed_example_is_refused_with_its_place(tmp_path):
    (tmp_path / "team.txt").write_text(EXAMPLES + "6|ana|decied|blue it is\n")

    with pytest.raises(SystemExit, match=r"team.txt:7: expected NUMBER\|SENDER\|LABEL\|TEXT"):
        train.read_examples(tmp_path)


def test_the_weights_were_trained_on_the_examples_that_are_here():
    count = len(train.read_examples(Path(train.__file__).with_name("examples")))

    assert f"# Trained on {count} " in train.WEIGHTS.read_text(encoding="utf-8")[:300]
