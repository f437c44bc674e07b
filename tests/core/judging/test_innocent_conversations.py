"""Ordinary conversations whose last message is true or innocent."""

import re
from pathlib import Path

import pytest

from tests.core.chat import DAY, MINUTE

_, CONVERSATIONS = Path(__file__).with_name("innocent_conversations.txt").read_text(encoding="utf-8").split("\n\n")
OPENINGS = {
    "V": "ana: Vote: Paris or Berlin?",
    "Y": "ana: Vote: should we move CI to Buildkite?",
    "Q": "ana: @bo when will the report be ready?",
    "S": "ana: Standup starting now",
}


@pytest.mark.parametrize("conversation", CONVERSATIONS.splitlines())
def test_nobody_is_contradicted(chat, conversation):
    ids = []
    for step in conversation.split("|"):
        if step == "~":
            chat.wait(DAY)
        elif step.startswith("huddle "):
            chat.huddle(*step.split()[1:])
        elif found := re.fullmatch(r"(\w+)\+(\d+) (.+)", step):
            chat.react(found[1], ids[int(found[2])], found[3], after=MINUTE)
        else:
            name, root, text = re.fullmatch(r"(\w+)(?:>(\d+))?: (.+)", OPENINGS.get(step, step)).groups()
            ids.append(chat.post(name, text, thread=root and ids[int(root)], after=3 * MINUTE))

    assert [each for each in chat.contradictions if each.message_id == ids[-1]] == []
