"""What the rules read in calls, ballots and claims about votes."""

from pathlib import Path

import pytest

from core.acts.votes import OpenVote, Threshold
from core.events import Person
from core.record.votes import vote_in
from tests.core.chat import GREEN, GREY, HOUR, RED, YELLOW


def wordings():
    for line in Path(__file__).with_name("vote_wordings.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            call = line[3:]
        elif line.startswith("-- "):
            value = line[3:]
        elif line and not line.startswith("# "):
            yield pytest.param(call, value, line.replace("\\n", "\n"), id=f"{value}: {line}")


@pytest.mark.parametrize(("call", "value", "text"), list(wordings()))
def test_a_wording(chat, call, value, text):
    vote_id = chat.post("ana", call)
    if value in (GREEN, RED, "quiet"):
        first, second = vote_in(chat.judge.record, vote_id).call.options
        chat.play(
            *(f"{name}: I vote {first.partition(',')[0]}" for name in ("bo", "cy", "dee")), f"eli: I vote {second}"
        )
        verdicts = {finding.verdict for finding in chat.say("dee", text)}
        assert {GREEN: verdicts == {GREEN}, RED: RED in verdicts, "quiet": RED not in verdicts}[value], verdicts
        return
    said = chat.post("bo", text)
    casts = vote_in(chat.judge.record, vote_id).casts
    if value == "nothing":
        assert all(cast.doubt for cast in casts)
        assert vote_in(chat.judge.record, said) is None
    else:
        assert [f"{','.join(cast.options)}{'?' * bool(cast.doubt)}" for cast in casts] == [value]


def called(chat, text):
    said = chat.post("ana", text)
    turn = chat.judge.record.turn(said)
    return next((act for act in turn.acts if isinstance(act, OpenVote)), None)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("band name vote, Soft Serve or Night Bus. go", "Soft Serve|Night Bus"),
        ("Trip! castle or aquarium, need votes today", "castle|aquarium"),
        ("city vote: oslo / rome / bern", "oslo|rome|bern"),
        ("Vote for one: Oslo, Rome, Bern", "Oslo|Rome|Bern"),
        ("move standup to 10? y/n", "yes|no"),
        ("so the motion is to replace the minibus", "yes|no"),
        ("Quick poll: should the retro be on Tuesday or Thursday?", "Tuesday|Thursday"),
        ("Vote for the show: Twelfth Night, The Crucible or Earnest.", "Twelfth Night|Crucible|Earnest"),
        ("Vote: lunch at Luigi's, the taco place, or Pho 88?", "Luigi's|taco place|Pho 88"),
        ("Please vote for a lead. Candidates: Bo, Cy", "Bo|Cy"),
        ("Trip vote!! A = Lakes, B = Snowdonia", "Lakes|Snowdonia"),
        ("Which logo?\n1️⃣ Fox\n2️⃣ Owl", "Fox|Owl"),
        ("Poll! react :red_circle: for crimson, :black_circle: for black", "crimson|black"),
        ("Please vote:\n- Redis\n- Memcached", "Redis|Memcached"),
        ("#startvote Which queue? kafka, rabbit, nats", "kafka|rabbit|nats"),
        ("Vote: ship on Friday? React with :+1: or :-1:", "yes|no"),
        ("Ship on Friday? :+1: for yes, :-1: for no", "yes|no"),
        ("Vote: pizza 🍕 or tacos 🌮?", "pizza|tacos"),
        ("Motion: raise the fee", "yes|no"),
        ("I move that we adjourn", "yes|no"),
        ("All in favour of the new rota?", "yes|no"),
        ("thumbs up if you want pizza on Friday", "yes|no"),
        ("leading commas, +1 or -1", "yes|no"),
        ("let's vote, for or against pooling", "yes|no"),
        ("Clerk, please call the roll.", "yes|no"),
        ("Voting is open. Who do you vote to eliminate?", ""),
    ],
)
def test_a_call_and_its_options(chat, text, options):
    assert "|".join(called(chat, text).options) == options


@pytest.mark.parametrize(
    "text",
    [
        "I move that file every day",
        "we poll the server every 5s",
        "please reply with your availability",
        "please vote for DS-123 in JIRA",
        "don't forget to vote in the election",
        "if we can't agree, let's vote",
        "Tabs or spaces?",
    ],
)
def test_what_calls_no_vote(chat, text):
    assert called(chat, text) is None


def test_the_rules_in_a_call(chat):
    rules = called(chat, "Motion: buy a printer. Two-thirds needed, quorum is 4. Voting closes in 2 hours.").rules

    assert (rules.threshold, rules.quorum, rules.deadline) == (Threshold.TWO_THIRDS, 4, chat.now + 2 * HOUR)


def test_the_question_itself_names_no_rule(chat):
    rules = called(chat, "Vote: should we extend the deadline by one week, and require 2 votes?").rules

    assert (rules.deadline, rules.needed) == (None, None)


def test_a_bare_call_is_about_the_question_before_it(chat):
    chat.play("ana: Redis or Postgres for the cache?", "ana: let's put it to a vote", "bo: redis", "cy: redis")

    assert chat.verdict("bo", "Redis has 2 votes") is GREEN


def test_a_new_question_is_a_new_vote(chat):
    chat.hold_vote()
    chat.play("ana: Pizza or sushi?", "bo: pizza", "cy: sushi")

    assert [chat.verdict("bo", text) for text in ("2 people voted", "Postgres got 3 votes")] == [GREEN, GREEN]


def test_one_message_may_answer_two_votes(chat):
    chat.play("ana: Vote: Terraform or Pulumi?", "ana: Second vote: Lisbon or Prague?", "bo: Terraform, and Prague")

    assert [chat.verdict("cy", f"Bo voted for {option}") for option in ("Terraform", "Lisbon")] == [GREEN, RED]


def test_a_yes_to_another_question_is_only_a_possible_ballot(chat):
    chat.play("ana: Vote: should we merge the parser?", "bo: yes", "cy: is the VPN down?", "dee: yes")

    assert [chat.verdict("bo", f"{count} yes votes") for count in (1, 2, 3)] == [GREEN, YELLOW, RED]


def test_plus_ones_belong_to_the_ticket_that_was_raised_last(chat):
    chat.play("ana: DS-12 - Dates cannot be repeated", "bo: +1", "cy: +1", "ana: DS-12: +2", after=20)
    chat.play("ana: https://tracker.example/browse/DS-13", "bo: +1", "cy: +1 seems simple", "dee: +1", after=20)

    assert chat.verdict("bo", "DS-13: +3, keep it", after=20) is GREEN
    assert chat.verdict("bo", "DS-12: +5, keep it", after=20) is RED


def play_rounds(chat):
    chat.play(*(f"{name}: good morning" for name in ("bo", "cy", "dee", "eli")))
    for day, targets in ((1, "Dee Dee Bo Dee"), (2, "Cy Eli - Cy")):
        chat.say("host", f"Time to vote, day {day}. Name one player.")
        ballots = zip(("bo", "cy", "dee", "eli"), targets.split(), strict=True)
        chat.play(*(f"{name}: I vote to eliminate {target}." for name, target in ballots if target != "-"))
        chat.say("host", "Voting is closed.")


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Bo voted Dee", GREEN),
        ("Bo voted Eli with the crowd", RED),
        ("Bo, on Day 1 you voted for Dee without a reason", GREEN),
        ("Bo, on Day 2 you voted for Dee without a reason", RED),
        ("Bo voted for Dee in both rounds", RED),
        ("three of us voted Dee on Day 1", GREEN),
        ("five of us voted Dee on Day 1", RED),
        ("Bo voted Dee on Day 3", GREY),
    ],
)
def test_rounds_in_which_any_person_is_an_option(chat, claim, verdict):
    play_rounds(chat)

    assert verdict in {finding.verdict for finding in chat.say("eli", claim)}


def test_a_misheard_option_is_the_one_that_people_vote_for(chat):
    chat.play(
        "ana: Let's vote: Lisperne or Paris?", "bo: I vote for Lisbon.", "cy: Lisbon.", "dee: Paris.", spoken=True
    )

    [finding] = chat.say("bo", "Four votes for Lisbon.", spoken=True)

    assert (finding.verdict, finding.explanation) == (RED, "The record shows 2 votes for Lisbon, not 4.")


def test_a_poll_bots_counts_are_the_vote(chat):
    poll = "*Which day?*\n:one: Tuesday `1`\n@bo\n:two: Thursday `3`\n@cy, @dee, @eli\nCreated with /poll"
    chat.say(Person(id="b1", name="Simple Poll", bot=True), poll)

    claims = ("Thursday got 3 votes", "Tuesday won", "4 people voted")
    assert [chat.verdict("ana", claim) for claim in claims] == [GREEN, RED, GREEN]


def test_a_bot_that_explains_how_to_vote_calls_no_other(chat):
    chat.play("ana: #startvote Which queue? kafka, nats", "bot: Vote using '#vote OPTION'. Only your last vote counts.")
    chat.play("bo: #vote kafka", "cy: #vote kafka", "dee: #vote nats", "ana: #endvote")

    assert [chat.verdict("bo", f"2 votes for {option}") for option in ("kafka", "nats")] == [GREEN, RED]


def test_talk_of_voting_in_a_long_speech_calls_no_round(chat):
    play_rounds(chat)
    chat.say("cy", "I went over Day 1 again, and it tells us little. " * 6 + "So let's vote on what we know.")

    assert chat.verdict("eli", "Bo voted Dee on Day 1") is GREEN


@pytest.mark.parametrize("talk", ["5 votes for Redis", "Redis should do fine"])
def test_talk_of_an_earlier_votes_option_does_not_tie_it_to_the_next_vote(chat, talk):
    chat.play("ana: Vote: Postgres or Redis?", "bo: I vote for Redis", "cy: I vote for Redis", f"bo: {talk}")
    chat.play("ana: Vote: deploy today? yes or no", "dee: yes")

    assert [chat.verdict("cy", claim) for claim in ("2 votes for Redis", "1 vote in favour")] == [GREEN, GREEN]


def test_a_formal_answer_makes_a_question_a_motion(chat):
    chat.play("ana: Do we move the fete to the 14th?", "bo: yes", "cy: In favour", "dee: Against", "eli: No")

    assert [chat.verdict("cy", claim) for claim in ("Dee voted against", "Eli voted yes")] == [GREEN, RED]
    assert chat.verdict("cy", "2 votes in favour") is YELLOW


def test_answers_name_the_options_that_were_not_found_in_the_call(chat):
    chat.play("ana: Please vote. We could take Redis, though Postgres is safer", "bo: Postgres", "cy: Redis")

    assert [chat.verdict("bo", claim) for claim in ("Cy voted for Redis", "3 votes for Postgres")] == [GREEN, RED]


def test_closing_a_vote_casts_no_ballot(chat):
    chat.play("ana: Vote: Lisbon or Oslo?", "ana: Oslo", "bo: Oslo", "ana: ok voting closed")

    assert chat.verdict("bo", "it was unanimous") is GREEN
