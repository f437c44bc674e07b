import pytest

from core.events import END_OF_TIME, Gap, Person, Poll, ReactionsCleared
from core.record.record import EXPIRED
from core.record.summarise import summarise
from core.record.votes import vote_in
from tests.core.chat import DAY, GREEN, GREY, HOUR, RED, YELLOW, cited

CHOICE = "ana: Vote: Postgres or Redis?"
MOTION = "ana: Vote: should we merge the parser?"
NUMBERED = "Vote by reacting: :one: Postgres, :two: Redis"


def tally(chat):
    """The certain ballots in the channel's one vote."""
    [vote] = summarise(chat.judge.record).votes
    return {option.option.lower(): option.certain for option in vote.options if option.certain}


@pytest.mark.parametrize(
    "ballot",
    [
        "I vote for Redis",
        "I vote redis",
        "my vote: Redis",
        "+1 for Redis",
        "Redis for me",
        "voting Redis",
        "Redis",
        "Redis gets my vote",
    ],
)
def test_wordings_of_a_choice(chat, ballot):
    chat.play(CHOICE, f"bo: {ballot}")

    assert tally(chat) == {"redis": 1}


@pytest.mark.parametrize(
    ("ballot", "option"),
    [
        ("+1", "yes"),
        ("aye", "yes"),
        ("yes", "yes"),
        ("👍", "yes"),
        ("-1", "no"),
        ("nay", "no"),
        ("I vote no", "no"),
        ("abstain", "abstain"),
    ],
)
def test_wordings_of_yes_and_no(chat, ballot, option):
    chat.play(MOTION, f"bo: {ballot}")

    assert tally(chat) == {option: 1}


def test_a_letter_stands_for_its_option(chat):
    chat.play("ana: Vote: A) Postgres B) Redis", "bo: B for me", "cy: I vote for Redis")

    assert chat.verdict("bo", "2 votes for Redis") is GREEN


@pytest.mark.parametrize("ballot", ["I vote for Redis", "my vote: Redis", "+1 for Redis"])
def test_an_explicit_ballot_opens_a_vote_that_nobody_called(chat, ballot):
    chat.play(f"bo: {ballot}", f"cy: {ballot}")

    assert chat.verdict("bo", "2 votes for Redis") is GREEN
    assert chat.verdict("bo", "5 votes for Redis") is RED


@pytest.mark.parametrize(
    "text",
    [
        "I'm not voting for Redis",
        "should I vote for Redis?",
        "who voted for Redis?",
        "Redis is down again",
        "> I vote for Redis",
        "`I vote for Redis`",
        "~~I vote for Redis~~",
    ],
)
def test_what_is_no_ballot(chat, text):
    chat.play(CHOICE, "cy: I vote for Postgres", f"bo: {text}")

    assert tally(chat) == {"postgres": 1}


def test_plus_one_outside_a_vote_is_agreement(chat):
    chat.play("ana: the new logo looks great", "bo: +1", "cy: +1")

    assert summarise(chat.judge.record).votes == ()
    assert chat.accusations("ana", "5 votes for the new logo") == []


@pytest.mark.parametrize(
    "change", ["changing my vote to Postgres", "actually, I vote for Postgres", "switching to Postgres"]
)
def test_a_changed_ballot_counts_once(chat, change):
    chat.play(CHOICE, "bo: I vote for Redis", f"bo: {change}")

    [finding] = chat.say("bo", "Redis has 1 vote")

    assert (finding.verdict, finding.actual) == (RED, 0)
    assert tally(chat) == {"postgres": 1}


@pytest.mark.parametrize("withdrawal", ["I withdraw my vote", "retracting my vote"])
def test_a_ballot_can_be_withdrawn(chat, withdrawal):
    chat.play(CHOICE, "cy: I vote for Postgres", "bo: I vote for Redis", f"bo: {withdrawal}")

    assert tally(chat) == {"postgres": 1}


def test_edited_deleted_and_struck_ballots(chat):
    _, bos, cys, dees, _ = chat.hold_vote()

    chat.edit(bos, "I vote for Redis")
    assert tally(chat) == {"postgres": 2, "redis": 2}
    chat.delete(cys)
    assert tally(chat) == {"postgres": 1, "redis": 2}
    chat.strike(dees, "dee")
    assert tally(chat) == {"redis": 2}
    assert chat.verdict("eli", "2 votes for Redis") is GREEN


def test_a_ballot_given_in_words_twice_and_as_a_reaction_counts_once(chat):
    call, *_ = chat.play(MOTION, "bo: +1", "bo: aye")
    chat.react("bo", call, "+1")

    assert tally(chat) == {"yes": 1}


def test_an_agents_ballot_counts_like_anyones(chat):
    chat.play(CHOICE, "bo: I vote for Redis")
    chat.say(Person(id="b1", name="Scout", bot=True), "I vote for Redis")

    assert chat.verdict("bo", "2 votes for Redis") is GREEN


@pytest.mark.parametrize("emoji", ["+1", "thumbsup", "👍", "👍🏽", "+1::skin-tone-3"])
def test_a_thumb_on_the_call_is_a_ballot(chat, emoji):
    [call] = chat.play(MOTION)
    chat.react("bo", call, emoji)
    chat.react("cy", call, "eyes")

    assert tally(chat) == {"yes": 1}


def test_reactions_choose_among_listed_options_and_can_be_taken_back(chat):
    call = chat.post("ana", NUMBERED)
    for name, emoji in (("bo", "one"), ("cy", "two"), ("dee", "two"), ("eli", "two")):
        chat.react(name, call, emoji)
    chat.react("eli", call, "two", added=False)

    [finding] = chat.say("bo", "5 votes for Redis")

    assert (finding.verdict, finding.actual, cited(finding)) == (RED, 2, {call})
    assert {item.sender for item in finding.evidence} == {"Cy", "Dee"}


def test_cleared_reactions_are_no_ballots(chat):
    call = chat.post("ana", NUMBERED)
    chat.react("bo", call, "one")
    chat.react("cy", call, "two")
    chat.happen(ReactionsCleared, message_id=call, emoji="two")

    assert tally(chat) == {"postgres": 1}


def test_a_struck_reaction_is_no_ballot(chat):
    call = chat.post("ana", NUMBERED)
    chat.react("bo", call, "one")
    chat.react("cy", call, "two")
    chat.strike(call, "cy")

    assert tally(chat) == {"postgres": 1}


@pytest.mark.parametrize("seeder", ["ana", Person(id="b1", name="Pollster", bot=True)], ids=["proposer", "bot"])
def test_seeded_option_emoji_are_possible_ballots(chat, seeder):
    call = chat.post("ana", NUMBERED)
    for name, emoji in ((seeder, "one"), (seeder, "two"), ("bo", "two"), ("cy", "two")):
        chat.react(name, call, emoji, after=5)

    assert [chat.verdict("bo", f"{count} votes for Redis") for count in (2, 3, 4)] == [GREEN, YELLOW, RED]


def test_a_reaction_without_a_time_may_have_come_after_the_claim(chat):
    call, _ = chat.play(MOTION, "bo: +1")
    for name in ("cy", "dee"):
        chat.react(name, call, "+1", after=0, seen_at=END_OF_TIME)

    assert chat.verdict("bo", "1 vote in favour") in (GREEN, YELLOW)
    assert chat.verdict("bo", "3 votes in favour") in (GREEN, YELLOW)
    assert chat.verdict("bo", "6 votes in favour") is RED


def test_a_native_poll(chat):
    poll = chat.post("ana", "Which cache?", poll=Poll(options=("Postgres", "Redis")))
    for name, option in (("bo", 0), ("cy", 1), ("dee", 1), ("eli", 1)):
        chat.choose(name, poll, option)
    chat.choose("eli", poll, 1, added=False)

    assert tally(chat) == {"postgres": 1, "redis": 2}
    assert chat.verdict("bo", "4 votes for Redis") is RED
    assert chat.verdict("bo", "Cy voted for Postgres") is RED
    assert chat.verdict("bo", "Redis won") is GREEN


@pytest.mark.parametrize("doubtful", ["cy: Dee is +1", "dee: +1 if it has tests"], ids=["relayed", "conditional"])
def test_relayed_and_conditional_ballots_are_possible_ones(chat, doubtful):
    chat.play("dee: morning", MOTION, "bo: +1", "cy: +1", doubtful)

    assert [chat.verdict("bo", f"{count} votes in favour") for count in (2, 3, 4)] == [GREEN, YELLOW, RED]


def test_so_is_a_ballot_after_the_close(chat):
    chat.play(MOTION, "bo: +1", "cy: +1", "ana: Voting is closed", "dee: +1")

    assert [chat.verdict("bo", f"{count} votes in favour") for count in (2, 3, 5)] == [GREEN, YELLOW, RED]


def test_a_ballot_belongs_to_one_vote(chat):
    chat.play(MOTION, "bo: +1", "cy: +1")
    chat.wait(DAY)
    chat.play("ana: Vote: should we drop the old API?", "bo: -1")

    votes = summarise(chat.judge.record).votes

    assert [[ballot.source.sender for ballot in vote.ballots] for vote in votes] == [["Bo", "Cy"], ["Bo"]]


@pytest.mark.parametrize(
    ("call", "passes"),
    [
        ("Vote: adopt the policy", True),
        ("Vote: adopt the policy now. Quorum is 5.", False),
        ("Vote: adopt the policy now. It needs 4 yes votes.", False),
        ("Vote: adopt the policy now. Any -1 is a veto.", False),
        ("Vote: adopt the policy now. It must be unanimous.", False),
        ("Vote: adopt the policy now. It takes a two-thirds majority.", True),
        ("Vote: adopt the policy now. Voting members are @bo and @eli.", False),
    ],
)
def test_the_rules_of_a_call_apply(chat, call, passes):
    chat.play("bo: hello", "eli: hello")
    vote_id, *_ = chat.play(f"ana: {call}", "bo: +1", "cy: +1", "dee: +1", "eli: -1")

    assert vote_in(chat.judge.record, vote_id).has_passed is passes
    assert chat.verdict("bo", "the motion passed") is (GREEN if passes else RED)


def test_a_quorum_that_was_stated_earlier_applies(chat):
    chat.play("ana: Per the charter, quorum is 5.", MOTION, "bo: +1", "cy: +1")

    assert chat.verdict("bo", "the motion passed") is RED


def test_a_ballot_after_the_deadline_is_late(chat):
    chat.play("ana: Vote: merge the parser? Voting closes in 25 minutes.", "bo: +1", "cy: +1", "dee: -1")

    assert tally(chat) == {"yes": 2}
    assert [chat.verdict("bo", f"the vote was {score}") for score in ("2-0", "2-1", "2-3")] == [GREEN, YELLOW, RED]


def test_each_person_may_choose_several_where_the_call_says_so(chat):
    chat.play("ana: Vote: Monday or Friday? Pick all that work.", "bo: Monday and Friday", "cy: Friday")

    assert tally(chat) == {"friday": 2, "monday": 1}
    assert [chat.verdict("bo", text) for text in ("2 people voted", "3 votes in total")] == [GREEN, GREEN]


def test_a_vote_is_found_however_much_was_said_and_voted_since(chat):
    chat.hold_vote()
    chat.idle(1500)
    for number in range(10):
        chat.play(f"ana: Vote: should we merge patch {number}?", "bo: +1")
    chat.wait(60 * DAY)
    chat.say("flo", "I vote for Postgres")

    assert [chat.verdict("bo", f"{count} votes for Postgres") for count in (4, 7)] == [GREEN, RED]


def test_a_ballot_at_the_end_of_a_long_message_counts(chat):
    chat.play(CHOICE, "bo: " + "I compared the two on cost. " * 500 + "I vote for Redis.")

    assert tally(chat) == {"redis": 1}


def test_what_was_not_read_may_be_a_ballot(chat):
    chat.hold_vote()
    chat.say("flo", "", unread="an unknown block")

    assert [chat.verdict("bo", f"{count} votes for Postgres") for count in (3, 4, 5)] == [GREEN, YELLOW, RED]


def test_ballots_that_outlive_their_call_are_not_the_whole_vote(chat):
    chat.happen(Gap, until=chat.now + HOUR, reason=EXPIRED)
    chat.wait(HOUR)
    chat.play("bo: I vote for Redis", "cy: I vote for Redis")

    assert chat.verdict("bo", "5 votes for Redis") is YELLOW


def test_a_secret_ballot_settles_nothing(chat):
    chat.play("ana: Vote: Postgres or Redis? DM me your choice.", "bo: Redis", "cy: Redis")

    assert chat.verdict("bo", "Postgres won") is GREY


def test_reactions_without_a_time_still_bound_the_count(chat):
    [call] = chat.play(MOTION)
    for name in ("cy", "dee"):
        chat.react(name, call, "+1", after=0, seen_at=END_OF_TIME)

    assert [chat.verdict("bo", f"{count} votes in favour") for count in (2, 6)] == [YELLOW, RED]
