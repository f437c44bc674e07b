import pytest

from core.chat.placeholders import is_placeholder


@pytest.mark.parametrize(
    "text", ["Thinking", "thinking...", "🤔 Thinking…", ":hourglass: Searching the web...", "Atlas is typing..."]
)
def test_placeholders(text):
    assert is_placeholder(text)


@pytest.mark.parametrize(
    "text", ["", "Working on it", "Thinking about it, I vote for Redis...", "+1...", "Loading failed"]
)
def test_messages_that_say_something(text):
    assert not is_placeholder(text)
