import pytest

from core.events import Message
from core.findings import Status, Withdrawal
from tests.core.chat import GREEN, MINUTE, RED, YELLOW, cited
from tests.fakes.chatter import person

at_any_age = pytest.mark.parametrize("later_messages", [0, 400])


@pytest.fixture
def mention(chat):
    chat.say("bo", "morning")
    return chat.post("ana", "@Bo the rollout plan is up")


@pytest.fixture
def denial(chat, mention):
    [finding] = chat.accusations("bo", "nobody tagged me")
    return finding


def test_a_finding_says_who_claimed_what_and_where(chat):
    call = chat.post("ana", "Vote: Postgres or Redis?")
    chat.say("bo", "I vote for Redis", thread=call, url="https://chat.example/ballot")
    text = "Thanks all. 4 votes for Redis. Back after lunch."

    [finding] = chat.say("bo", text, thread=call, url="https://chat.example/claim")

    assert (finding.sender, finding.thread, finding.url) == ("Bo", call, "https://chat.example/claim")
    assert text[slice(*finding.span)] == finding.claim
    assert finding.claim.rstrip(".") == "4 votes for Redis"
    assert [(item.quote, item.url) for item in finding.evidence] == [
        ("I vote for Redis", "https://chat.example/ballot")
    ]


def test_events_delivered_again_change_nothing(chat, denial):
    assert chat.judge.advance(chat.events) == []
    assert chat.judge.findings == [denial]


def test_checking_a_message_does_not_record_it(chat, mention):
    draft = Message(id="draft", at=chat.now + MINUTE, sender=person("Bo"), text="nobody tagged me")

    [finding] = chat.judge.check(draft)

    assert (finding.verdict, cited(finding)) == (RED, {mention})
    assert (chat.judge.findings, chat.judge.record.turn("draft")) == ([], None)


@at_any_age
def test_editing_the_claim_away_withdraws_the_finding(chat, denial, later_messages):
    chat.idle(later_messages)

    [finding] = chat.edit(denial.message_id, "oh, found it")

    assert (finding.id, finding.status, finding.withdrawal) == (denial.id, Status.WITHDRAWN, Withdrawal.CLAIM_EDITED)


@at_any_age
def test_an_edit_that_keeps_the_claim_keeps_the_finding(chat, denial, later_messages):
    chat.idle(later_messages)
    chat.edit(denial.message_id, "nobody tagged me. Odd.")

    assert [finding.id for finding in chat.contradictions] == [denial.id]


def test_correcting_a_count_replaces_the_red_with_a_green(chat):
    chat.hold_vote()
    chat.edit(chat.post("eli", "6 votes for Postgres"), "3 votes for Postgres")

    assert {(finding.claimed, finding.verdict, finding.status) for finding in chat.judge.findings} == {
        (6, RED, Status.WITHDRAWN),
        (3, GREEN, Status.DONE),
    }


@at_any_age
def test_deleting_the_claim_leaves_none_of_its_words(chat, denial, later_messages):
    chat.idle(later_messages)

    [finding] = chat.delete(denial.message_id)

    assert (finding.withdrawal, finding.claim, finding.evidence) == (Withdrawal.CLAIM_DELETED, "", ())


@at_any_age
@pytest.mark.parametrize("edited_to", ["the rollout plan is up", None], ids=["edited", "deleted"])
def test_a_red_goes_with_its_evidence(chat, mention, denial, later_messages, edited_to):
    chat.idle(later_messages)

    [finding] = chat.edit(mention, edited_to) if edited_to else chat.delete(mention)

    assert (finding.id, finding.verdict, finding.evidence) == (denial.id, YELLOW, ())
    assert chat.contradictions == []


def test_a_later_edit_never_causes_a_red(chat):
    _, plan, _ = chat.play("bo: morning", "ana: the rollout plan is up", "bo: nobody tagged me")
    chat.edit(plan, "@Bo the rollout plan is up")

    assert [finding.verdict for finding in chat.judge.findings] == [YELLOW]


def test_nor_does_a_later_deletion(chat):
    _, ballot, *_ = chat.hold_vote()
    chat.say("eli", "3 votes for Postgres")
    chat.delete(ballot)

    [finding] = chat.judge.findings
    assert finding.verdict is YELLOW
    assert ballot not in cited(finding)


@pytest.mark.parametrize(("claim", "verdict"), [("6 votes for Postgres", RED), ("3 votes for Postgres", GREEN)])
def test_a_corrected_typo_or_deleted_chatter_puts_no_count_in_doubt(chat, claim, verdict):
    _, ballot, *_ = chat.hold_vote()
    chatter, miscount = chat.play("flo: the wether is lovely in the park today", "gus: 9 votes for Redis")
    [finding] = chat.say("eli", claim)

    chat.edit(ballot, "I vote for Postgres!")
    chat.edit(chatter, "the weather is lovely in the park today")
    chat.delete(chatter)
    chat.delete(miscount)

    assert [each.verdict for each in chat.judge.findings if each.id == finding.id] == [verdict]


def test_chatter_that_was_a_ballot_for_a_while_does(chat):
    chat.hold_vote()
    chatter = chat.post("flo", "the weather is lovely in the park today")
    chat.edit(chatter, "I vote for Postgres")
    chat.say("eli", "4 votes for Postgres")

    chat.edit(chatter, "the weather is lovely in the park today")

    assert [finding.verdict for finding in chat.judge.findings] == [YELLOW]


def test_nor_a_message_first_seen_after_an_edit_that_followed_the_claim(chat):
    chat.say("bo", "morning")
    chat.say("ana", "@Bo the rollout plan is up", edited_at=chat.now + 60 * MINUTE)

    assert chat.accusations("bo", "nobody tagged me") == []


def test_a_count_edited_to_keep_up_with_the_ballots_is_not_flagged(chat):
    chat.hold_vote()
    count, *_ = chat.play("eli: 3 votes for Postgres", "flo: I vote for Postgres", "gus: I vote for Postgres")
    chat.edit(count, "5 votes for Postgres")

    assert chat.contradictions == []


def test_a_ballot_that_arrives_late_takes_its_place_before_the_claim(chat):
    chat.hold_vote()
    [red] = chat.accusations("eli", "4 votes for Postgres")
    late = Message(id="late", at=red.at - MINUTE, sender=person("Flo"), text="I vote for Postgres")

    [finding] = chat.judge.advance([late])

    assert (finding.id, finding.verdict) == (red.id, GREEN)


@at_any_age
def test_an_objection_withdraws_the_finding_for_good(chat, denial, later_messages):
    chat.idle(later_messages)

    [finding] = chat.object_to(denial)
    chat.edit(denial.message_id, "nobody tagged me. Odd.")

    assert (finding.id, finding.withdrawal, finding.evidence) == (denial.id, Withdrawal.NOT_RIGHT, denial.evidence)
    assert chat.contradictions == []


def test_an_objection_leaves_the_messages_other_findings(chat, mention):
    chat.hold_vote()
    count, denial = chat.accusations("bo", "7 votes for Postgres. Nobody tagged me.")
    chat.object_to(count)

    assert chat.contradictions == [denial]


@at_any_age
@pytest.mark.parametrize(
    ("record", "claim"),
    [
        (["cy: Vote: Postgres or Redis?", "ana: I vote for Redis"], "Ana didn't vote"),
        (["ana: Decided: the budget cap is $40k"], "we agreed the budget cap is $60k"),
    ],
)
def test_striking_a_misreading_withdraws_what_rested_on_it(chat, record, claim, later_messages):
    *_, misread = chat.play(*record)
    [red] = chat.accusations("bo", claim)
    chat.idle(later_messages)

    [finding] = chat.strike(misread, "ana")

    assert (finding.id, finding.is_contradiction) == (red.id, False)
    assert chat.accusations("bo", claim) == []
