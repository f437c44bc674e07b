import pytest

from bot.surfaces.chat import report
from core.chat.plain import plain_text


@pytest.mark.parametrize(("most", "is_cut"), [(4, True), (5, False)])
async def test_a_report_on_too_many_messages_takes_the_newest_and_says_so(room, monkeypatch, most, is_cut):
    monkeypatch.setattr(report, "MOST_MESSAGES", most)
    for number in range(5):
        await room.say("Ana", f"@Bo can you review part {number}?", ago=50 - number)

    card = await room.command("Ana", "report")

    assert f"{most} messages from 1 person" in plain_text(card)
    assert (f"reads {most} messages at most, so this one starts at" in plain_text(card)) == is_cut
    assert (b"part 0" not in card.file.content, b"part 1" in card.file.content) == (is_cut, True)
