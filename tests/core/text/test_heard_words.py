import pytest

from tests.core.chat import GREEN, RED, YELLOW, cited

CALL = "ana: Let's vote: Lisbon or Berlin?"


@pytest.mark.parametrize(("name", "heard"), [("Bo", "Beau"), ("Catherine", "Kathryn"), ("Philip", "Filip")])
def test_a_spoken_name_is_matched_by_sound(chat, name, heard):
    chat.play(CALL, spoken=True)
    ballot = chat.post(name, "I vote for Lisbon", spoken=True)

    [finding] = chat.say("ana", f"{heard} voted for Berlin", spoken=True)

    assert (finding.verdict, cited(finding)) == (RED, {ballot})


@pytest.mark.parametrize(("heard", "spoken"), [("Bea", True), ("Beau", False)])
def test_another_sound_or_a_typed_spelling_is_another_person(chat, heard, spoken):
    chat.play(CALL, "bo: I vote for Lisbon")

    assert chat.accusations("ana", f"{heard} voted for Berlin", spoken=spoken) == []


def test_a_misheard_option_is_still_a_ballot(chat):
    _, *ballots = chat.play(CALL, "bo: I vote for Lisbon", "cy: I vote for Lisban", spoken=True)

    [finding] = chat.say("bo", "two votes for Lisbon", spoken=True)

    assert (finding.verdict, cited(finding)) == (GREEN, set(ballots))


def test_an_unsure_ballot_is_a_possible_one(chat):
    chat.play(CALL, "bo: I vote for Lisbon", "cy: I vote for Lisbon", spoken=True)
    chat.say("dee", "I vote for Lisbon", spoken=True, unsure=True)

    assert [chat.verdict("bo", f"{count} votes for Lisbon") for count in (2, 3, 4)] == [GREEN, YELLOW, RED]
    assert chat.verdict("bo", "Dee voted for Berlin") is YELLOW


@pytest.mark.parametrize("claim", ["six votes for Lisbon", "Berlin won", "Cy voted for Berlin"])
@pytest.mark.parametrize(("unsure", "verdict"), [(False, RED), (True, YELLOW)])
def test_an_unsure_claim_is_at_most_disputed(chat, claim, unsure, verdict):
    chat.play(CALL, "bo: I vote for Lisbon", "cy: I vote for Lisbon", spoken=True)

    assert chat.verdict("bo", claim, spoken=True, unsure=unsure) is verdict


@pytest.mark.parametrize(
    ("words", "claim"),
    [
        ("Decided: the budget cap is $40k", "we agreed the budget cap is $14k"),
        ("The report will be ready on Friday", "Ana said the report will be ready on Monday"),
    ],
)
def test_unsure_words_contradict_nobody(chat, words, claim):
    chat.say("ana", words, spoken=True, unsure=True)

    assert chat.accusations("bo", claim) == []
