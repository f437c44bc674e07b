"""Many ways to say that someone was tagged, attended or replied, each against one short history."""

from pathlib import Path

import pytest

from tests.core.chat import GREEN, HOUR, RED, YELLOW

_, *SECTIONS = Path(__file__).with_name("people_wordings.txt").read_text(encoding="utf-8").split("\n# ")
WORDINGS = [(*heading.split(), line) for heading, *lines in map(str.splitlines, SECTIONS) for line in lines]
HISTORIES = {
    "mention": ["ana: @Bo @Dee the rollout plan is up, please take a look"],
    "presence": ["bo: finished the importer, on to the exporter", "cy: still on the login bug"],
    "response": ["ana: @Bo can you review the migration script?", "bo: @Ana reviewed it, the migration script is fine"],
}


@pytest.fixture(autouse=True)
def _everyone_has_spoken(chat):
    chat.play("ana: morning", "bo: morning", "cy: hello", "dee: hi")


@pytest.mark.parametrize(("kind", "truth", "line"), WORDINGS)
def test_a_wording_gets_its_verdict(chat, kind, truth, line):
    root = chat.post("ana", "Standup time! Post your updates in this thread.") if kind == "presence" else None
    chat.play(*HISTORIES[kind], thread=root)
    chat.wait(HOUR)

    verdicts = {finding.verdict for finding in chat.say(*line.split(": ", 1)) if finding.kind == kind}

    assert verdicts == {GREEN} if truth == "true" else (RED in verdicts) == (truth == "false")


@pytest.mark.parametrize(
    ("opening", "name"),
    [
        ("Good morning team! Let's start our daily standup.", "standup"),
        ("Daily standup 🧵", "standup"),
        ("ok let's do standup", "standup"),
        ("Async standup for Monday, reply below", "standup"),
        ("Quick standup before lunch: what's everyone on?", "standup"),
        ("Kicking off the sprint retro now. What went well?", "the retro"),
        ("Alright everyone, let's get started with the weekly sync", "the weekly sync"),
        ("I'm calling this meeting to order", "the meeting"),
        ("right, site meeting, uh, who've we got", "the site meeting"),
        ("session 12 starting, who's at the table", "session 12"),
        ("Morning huddle, check in please", "the huddle"),
        ("Design review time, folks", "the design review"),
        ("Beginning coordination sync. All agents report status.", "the sync"),
    ],
)
def test_ways_to_open_a_meeting(chat, opening, name):
    chat.play(f"ana: {opening}", "bo: finished the importer")
    chat.wait(2 * HOUR)

    assert chat.verdict("ana", f"Bo missed {name}") is RED


@pytest.mark.parametrize(
    "text", ["starting the review now", "standup is at ten tomorrow", "should we do standup?", "the retro was useful"]
)
def test_talk_of_a_meeting_opens_none(chat, text):
    chat.play(f"ana: {text}", "bo: finished the importer")
    chat.wait(2 * HOUR)

    assert chat.accusations("ana", "Bo missed the meeting") == []


def test_answering_a_roll_call_is_not_giving_an_update(chat):
    chat.play("ana: Standup time! Who's here?", "bo: here", "ana: standup is over")

    assert chat.verdict("ana", "Bo didn't give an update at standup") is YELLOW


@pytest.mark.parametrize(
    ("question", "words", "verdict"),
    [
        ("@Bo when is the release?", "we're aiming for Thursday", RED),
        ("@Bo where are the keys?", "in the top drawer", RED),
        ("@Bo why did the build fail?", "flaky network in CI", RED),
        ("@Bo can you send the deck?", "attached", RED),
        ("@Bo please run the tests", "All 42 passed.", RED),
        ("hey Bo can you check the logs", "nothing odd in the logs", RED),
        ("Bo what time works for you?", "3pm", RED),
        ("@Bo wheres the ladder", "back of my van", RED),
        ("@Bo is room 2 restocked?", "all stocked apart from gloves", RED),
        ("@Bo how many should I print", "120 should do it", RED),
        ("@Bo do you have the invoice", "forwarded it a second ago", RED),
        ("@Bo when is the release?", "printer jammed again", YELLOW),
        ("@Bo when is the release?", "good morning everyone", YELLOW),
        ("@Bo where are the keys?", "congrats Cy 🎉", YELLOW),
        ("@Bo what is the budget?", "heading out for the day", YELLOW),
        ("@Bo can you send the deck?", "deployed the hotfix to prod", YELLOW),
        ("@Bo is staging up?", "it is so cold in the office", YELLOW),
        ("@Bo can you review my PR?", "no parking on level 2 tomorrow", YELLOW),
    ],
)
def test_the_next_words_of_whoever_was_asked_answer_only_if_they_lean_on_the_question(chat, question, words, verdict):
    chat.play(f"ana: {question}", f"bo: {words}")

    assert chat.verdict("ana", "Bo never replied") is verdict
    assert chat.verdict("ana", "nobody replied") is verdict
