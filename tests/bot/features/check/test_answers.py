"""With a model, a question gets a sentence, but only one that its citations bear out."""

import asyncio

import pytest

from core.chat.plain import plain_text
from onrecord import Auditor
from tests.fakes.models import failure

QUESTION = "ask how often does a webhook get tried?"


def citing(answer, *texts):
    def fill(asked):
        numbers = {row["text"]: row["n"] for row in asked.material["messages"]}
        return {"answer": answer, "cites": [numbers.get(text, 999) for text in texts]}

    return fill


@pytest.fixture
async def talked(room):
    await room.say("Ana", "we give up after eight retries")
    await room.say("Bo", "lunch is at noon")
    return room


async def answer_to(room, question=QUESTION):
    return plain_text(await room.command("Cy", question))


async def test_a_sentence_comes_with_the_words_that_it_cites(talked, fake):
    fake.answers["CitedAnswer"] = citing("Ana says 8 times.", "we give up after eight retries")

    answer = await answer_to(talked)

    assert answer.startswith("Ana says 8 times.")
    assert '"we give up after eight retries"' in answer
    assert "lunch" not in answer


@pytest.mark.parametrize(
    "sentence", ["It is 9 times.", "It is nine times.", "Bo says 8.", 'Ana said "never give up".', "See https://x.test"]
)
async def test_a_sentence_that_its_citation_does_not_bear_out_is_dropped(talked, fake, sentence):
    fake.answers["CitedAnswer"] = citing(sentence, "we give up after eight retries")

    answer = await answer_to(talked)

    assert sentence not in answer
    assert "eight retries" in answer


async def test_a_sentence_with_no_citation_or_a_false_one_is_no_answer(talked, fake):
    for cited in ((), ("never said",)):
        fake.answers["CitedAnswer"] = citing("Three times.", *cited)
        answer = await answer_to(talked)
        assert answer.startswith("The closest" if cited else "The record has no answer to that.")
        assert "Three" not in answer


async def test_a_model_that_fails_leaves_the_closest_words(talked, fake):
    fake.answers["CitedAnswer"] = failure(400)

    answer = await answer_to(talked, "ask how many retries?")

    assert "The model gave no answer" in answer
    assert "eight retries" in answer


async def test_the_words_of_someone_who_opted_out_are_not_sent(talked, fake):
    fake.answers["CitedAnswer"] = citing("")
    await talked.command("Ana", "me off")

    await answer_to(talked)
    await talked.command("Ana", QUESTION)

    [asked] = fake.of("CitedAnswer")
    assert [row["from"] for row in asked.material["messages"]] == ["Bo"]


async def test_the_library_sends_the_same_request_each_time(fake, tmp_path, monkeypatch):
    for name, value in (fake.environment | {"ONRECORD_HOME": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)
    fake.answers["CitedAnswer"] = citing("On March 10.", "the big day is March 10")

    def ask():
        auditor = Auditor(model="claude-haiku-5-5")
        auditor.add_message("ana", "the big day is March 10", id="m1")
        return auditor.ask("when do we ship?")

    first, _ = await asyncio.to_thread(ask), await asyncio.to_thread(ask)

    assert (first.text.splitlines()[0], first.evidence[0].message_id) == ("On March 10.", "m1")
    one, other = fake.of("CitedAnswer")
    assert one.body == other.body
