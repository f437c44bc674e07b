import pytest

from core.demo import DEMO_CONVERSATION
from core.findings import Severity
from tests.core.chat import DAY, GREEN, GREY, MINUTE, RED, YELLOW, cited

WORDINGS = [
    "{} votes for Postgres",
    "Postgres has {} votes",
    "Postgres got {} votes",
    "that's {} votes for postgres",
    "Vote count: {} for Postgres",
    "{} people voted for Postgres",
    "pretty sure it's {} votes for Postgres",
    "I think Postgres has {} votes",
]


def test_the_demo_has_exactly_two_contradictions(chat):
    ids = [chat.post(sender, text) for sender, text in DEMO_CONVERSATION]

    count, mention = chat.contradictions

    assert (count.kind, count.claimed, count.actual, count.severity) == ("vote_count", 5, 6, Severity.ERROR)
    assert count.hint
    assert cited(count) == set(ids[1:7])
    assert (mention.kind, mention.severity, cited(mention)) == ("mention", Severity.CRITICAL, {ids[3]})


@pytest.mark.parametrize("wording", WORDINGS)
@pytest.mark.parametrize(("number", "verdict"), [("3", GREEN), ("three", GREEN), ("7", RED), ("six", RED)])
def test_a_count_is_compared_with_the_ballots(chat, wording, number, verdict):
    _, *for_postgres, _ = chat.hold_vote()

    [finding] = chat.say("ana", wording.format(number))

    assert (finding.kind, finding.verdict) == ("vote_count", verdict)
    assert cited(finding) >= set(for_postgres)


@pytest.mark.parametrize(
    ("count", "severity"), [(1, Severity.CRITICAL), (2, Severity.ERROR), (3, Severity.INFO), (5, Severity.CRITICAL)]
)
def test_severity_grows_with_the_miscount(chat, count, severity):
    chat.hold_vote()

    [finding] = chat.say("eli", f"{count} votes for Postgres")

    assert (finding.claimed, finding.actual, finding.severity) == (count, 3, severity)


@pytest.mark.parametrize(("speaker", "count", "hinted"), [("bo", 2, True), ("bo", 4, False), ("ana", 2, False)])
def test_a_voter_who_counts_one_short_may_have_left_themselves_out(chat, speaker, count, hinted):
    chat.hold_vote()

    [finding] = chat.say(speaker, f"{count} votes for Postgres")

    assert (finding.verdict, bool(finding.hint)) == (RED, hinted)
    assert finding.explanation.endswith(finding.hint or "")


def test_whoever_announces_the_tally_may_have_voted_without_saying_so(chat):
    chat.hold_vote()

    assert chat.verdict("ana", "4 votes for Postgres") is YELLOW
    assert chat.verdict("ana", "2 votes for Redis") is YELLOW


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("four of us voted", GREEN),
        ("seven of us voted", RED),
        ("4 votes in total", GREEN),
        ("the vote is 3-1", GREEN),
        ("the vote is 6-1", RED),
    ],
)
def test_turnouts_and_scores(chat, claim, verdict):
    chat.hold_vote()

    assert chat.verdict("eli", claim) is verdict


@pytest.mark.parametrize(
    ("claim", "is_false"),
    [
        ("3 yes, 1 no, 1 abstention", False),
        ("3 yes, 1 no, 3 abstentions", True),
        ("6 in favour, 1 against", True),
        ("PR-12: +3", False),
        ("PR-12: +2", False),
        ("PR-12: +6", True),
    ],
)
def test_a_yes_or_no_tally_and_a_signed_one_which_may_be_net(chat, claim, is_false):
    chat.play("ana: Please vote on PR-12", "ana: +1", "bo: +1", "cy: +1", "dee: -1", "eli: abstain")

    findings = chat.say("ana", claim)

    assert {finding.kind for finding in findings} == {"vote_count"}
    assert any(finding.is_contradiction for finding in findings) is is_false


def test_two_of_three_votes_are_two_votes(chat):
    chat.play("ana: I vote for postgres", "bo: I vote for postgres", "cy: I vote for mysql")

    assert chat.verdict("dee", "2 votes for postgres") is GREEN


def test_without_a_vote_on_record_a_count_is_unverifiable(chat):
    [finding] = chat.say("ana", "5 votes for Redis")

    assert (finding.verdict, finding.severity, finding.evidence) == (GREY, Severity.INFO, ())
    assert finding.explanation


@pytest.mark.parametrize(
    "claim",
    ["Postgres got 9 votes on the mailing list", "9 votes for Postgres in the Doodle"],
)
def test_ballots_cast_elsewhere_are_unverifiable(chat, claim):
    chat.hold_vote()

    assert chat.verdict("ana", claim) is GREY


def test_we_cannot_tell_which_votes_are_binding(chat):
    chat.hold_vote()

    assert chat.accusations("ana", "Postgres has 1 binding vote") == []


def test_a_tally_that_was_right_moments_ago_is_disputed(chat):
    chat.hold_vote()
    chat.say("bo", "changing my vote to Redis")

    assert chat.verdict("eli", "3 votes for Postgres", after=MINUTE) is YELLOW
    assert chat.verdict("eli", "3 votes for Postgres") is RED


def test_a_gap_may_hide_more_ballots(chat):
    chat.hold_vote()
    chat.outage()

    assert chat.verdict("eli", "6 votes for Postgres") in (YELLOW, GREY)


def test_a_gap_before_the_vote_hides_none(chat):
    chat.outage()
    chat.hold_vote()

    assert chat.verdict("eli", "6 votes for Postgres") is RED


def test_nor_does_a_gap_in_another_thread(chat):
    other = chat.post("zed", "the printer is jammed")
    chat.hold_vote()
    chat.outage(thread=other)

    assert chat.verdict("eli", "6 votes for Postgres") is RED


def test_each_person_who_opted_out_may_have_cast_one_ballot(chat):
    chat.opt_out("flo")
    chat.hold_vote()

    assert chat.verdict("eli", "4 votes for Postgres") is YELLOW
    assert chat.verdict("eli", "5 votes for Postgres") is RED


def test_someone_who_came_back_before_the_vote_is_counted_like_anyone(chat):
    chat.opt_out("flo")
    chat.opt_out("flo", out=False)
    chat.hold_vote()

    assert chat.verdict("eli", "4 votes for Postgres") is RED


def test_a_count_is_about_the_latest_vote_that_fits(chat):
    chat.hold_vote()
    chat.play("ana: New vote: tacos or sushi?", "bo: I vote for tacos", "eli: I vote for tacos")

    assert chat.verdict("eli", "2 people voted") is GREEN
    assert chat.verdict("eli", "2 votes for tacos") is GREEN
    assert chat.verdict("eli", "3 votes for Postgres") is GREEN
    assert chat.verdict("eli", "6 votes for Postgres") is RED


def test_a_count_may_name_the_day_of_its_vote(chat):
    chat.hold_vote()
    chat.wait(DAY)
    chat.play("ana: New vote: Postgres or Redis?", "eli: I vote for Postgres")

    assert chat.verdict("eli", "Postgres has 1 vote") is GREEN
    assert chat.verdict("eli", "Postgres got 3 votes yesterday") is GREEN


def test_votes_in_two_threads_stay_apart(chat):
    cache, queue = chat.play("ana: Vote for the cache: Postgres or Redis?", "ana: Vote for the queue: Kafka or Redis?")
    chat.play("bo: I vote for Redis", "cy: I vote for Redis", "dee: I vote for Redis", thread=cache)
    chat.play("bo: I vote for Redis", "cy: I vote for Kafka", thread=queue)

    assert chat.verdict("bo", "3 votes for Redis", thread=cache) is GREEN
    assert chat.verdict("bo", "3 votes for Redis", thread=queue) is RED


def test_only_ballots_from_before_the_claim_count(chat):
    chat.hold_vote()
    chat.play("eli: 3 votes for Postgres", "flo: I vote for Postgres", "gus: I vote for Postgres")

    assert [finding.verdict for finding in chat.judge.findings] == [GREEN]


def test_a_wrong_count_is_no_evidence_for_the_next(chat):
    chat.hold_vote()

    assert [chat.verdict(name, "6 votes for Postgres") for name in ("bo", "cy")] == [RED, RED]


@pytest.mark.parametrize(
    "text",
    [
        "do we need 5 votes to pass?",
        "is that 6 votes for Postgres?",
        "we need 6 votes for Postgres",
        "if Postgres gets 6 votes we ship it",
        "once we have 6 votes for Postgres I'll merge",
        "let's get 6 votes for Postgres",
        "I hope Postgres gets 6 votes",
        "maybe 6 votes for Postgres?",
        "100 votes for Postgres lol jk",
        "9 votes for Postgres /s",
        "> 6 votes for Postgres",
        "`6 votes for Postgres`",
        "```\n6 votes for Postgres\n```",
        "~~6 votes for Postgres~~",
        "the server responded with a 500",
    ],
)
def test_what_is_no_claim_about_a_count(chat, text):
    chat.hold_vote()

    assert chat.say("ana", text) == []


@pytest.mark.parametrize("text", ["bo said '5 votes' but that's wrong", "it's not true that Postgres has 6 votes"])
def test_a_count_repeated_in_order_to_dispute_it_is_not_flagged(chat, text):
    chat.hold_vote()

    assert chat.accusations("ana", text) == []


@pytest.mark.parametrize(
    ("call", "verdict"),
    [
        ("Let's vote on the trip, Paris or Berlin. I vote for Paris.", GREEN),
        ("Vote: Paris or Berlin? Paris for me", GREEN),
        ("Vote: Paris or Berlin? My sister has a flat in Paris, just saying", YELLOW),
        ("Vote: Paris or Berlin? I need to book tonight", RED),
    ],
)
def test_a_call_may_carry_its_senders_own_ballot(chat, call, verdict):
    chat.play(f"ana: {call}", "bo: I vote for Paris", "cy: I vote for Berlin")

    assert chat.verdict("cy", "2 votes for Paris") is verdict


def test_a_motion_may_carry_its_movers_ballot(chat):
    chat.play("ana: Vote: deploy today? I vote yes", "bo: +1", "cy: -1")

    assert chat.verdict("cy", "2 votes in favour") is GREEN
