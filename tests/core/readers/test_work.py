import re
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from core.acts.work import Edited
from core.events import Message, Person, ToolRun
from core.judge import Judge
from core.readers.rules.work.claims import claims_in
from core.readers.rules.work.runs import acts_of
from tests.fakes.chatter import GENERAL

LINES = Path(__file__).with_name("work_wordings.txt").read_text(encoding="utf-8").splitlines()
WORDINGS = [line.replace("\\n", "\n").split(" | ", 1) for line in LINES if not line.startswith("#")]
OUTPUTS = re.findall(
    r"(?ms)^\$ (.*?)\n(.*?)^=> (\d+): (.*?)$", Path(__file__).with_name("work_outputs.txt").read_text(encoding="utf-8")
)


def claims(text):
    message = Message(id="1", at=0, sender=Person(id="forge", name="forge", bot=True), text=text)
    return claims_in(Judge(GENERAL).context(message))


def told(act):
    if isinstance(act, Edited):
        return "edit" if act.sure else "maybe"
    result = {True: "ok", False: "failed", None: "unknown"}[act.ok] if act.sure else "unsure"
    return f"{act.check} {result}" + f" {sum(act.passed)}" * bool(act.passed) if act.ran else f"{act.check} idle"


def test_claims_are_read_as_agents_write_them():
    read = [(label, text, {each.check for each in claims(text)} or {"-"}) for label, text in WORDINGS]

    assert [(text, checks) for label, text, checks in read if checks != set(label.split())] == []


def test_results_are_read_as_tools_print_them():
    read = [
        (
            command,
            meant,
            ", ".join(map(told, acts_of(ToolRun(command=command, output=output, exit_status=int(status))))),
        )
        for command, output, status, meant in OUTPUTS
    ]

    assert [each for each in read if each[1] != (each[2] or "nothing")] == []


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(sorted({word for _, text in WORDINGS for word in text.split(" ")})), max_size=10))
def test_any_words_give_claims_within_the_text(words):
    text = " ".join(words)

    assert all(0 <= claim.span[0] < claim.span[1] <= len(text) for claim in claims(text))


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*sorted({w for each in OUTPUTS for w in each[0].split()}), ">", "'", "&", "A=1", "<<E"])),
    st.sampled_from([output for _, output, _, _ in OUTPUTS]),
    st.sampled_from([None, 0, 1]),
)
def test_any_command_is_read(words, output, status):
    assert all(map(told, acts_of(ToolRun(command=" ".join(words), output=output, exit_status=status))))
