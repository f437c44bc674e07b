import pytest

from core.events import MeetingEnd, MeetingStart, Person
from core.findings import Severity
from tests.core.chat import DAY, GREEN, GREY, HOUR, RED, YELLOW, cited


def standup(chat):
    """Bo and Cy report; Dee only says hello beforehand. Returns the id of Bo's report."""
    chat.say("dee", "morning")
    chat.wait(HOUR)
    root = chat.post("ana", "Standup time! Post your updates in this thread.")
    report, _ = chat.play("bo: finished the importer, on to the exporter", "cy: still on the login bug", thread=root)
    chat.wait(2 * HOUR)
    return report


@pytest.mark.parametrize(
    "claim",
    [
        "Bo wasn't at standup",
        "Bo missed standup",
        "@Bo skipped the standup",
        "Bo didn't show up to standup",
        "Bo didn't attend standup today",
        "Bo was absent from standup",
        "I think Bo missed standup",
    ],
)
def test_a_message_in_the_meeting_proves_presence(chat, claim):
    report = standup(chat)

    [finding] = chat.say("ana", claim)

    assert (finding.kind, finding.verdict, finding.severity) == ("presence", RED, Severity.WARNING)
    assert cited(finding) == {report}


def test_true_claims_of_presence_and_absence_are_supported(chat):
    standup(chat)

    assert chat.verdict("ana", "Bo was at standup") is GREEN
    assert chat.verdict("ana", "Dee missed standup") is GREEN


def test_an_answer_to_a_roll_call_proves_presence(chat):
    _, answer, *_ = chat.play(
        "ana: Meeting starts now. Roll call!", "bo: here", "cy: present", "ana: meeting adjourned"
    )

    [finding] = chat.say("cy", "Bo wasn't at the meeting")

    assert (finding.verdict, cited(finding)) == (RED, {answer})


def test_a_join_proves_presence(chat):
    chat.huddle("ana", "bo")

    [finding] = chat.say("ana", "Bo missed the call")

    assert finding.verdict is RED
    assert {(item.sender, item.role) for item in finding.evidence} == {("Bo", "attendance")}


def test_so_does_speech(chat):
    chat.happen(MeetingStart, meeting="sync", title="Weekly sync", heard=True)
    _, words = chat.play("ana: let us begin", "bo: the importer is finished", meeting="sync", spoken=True)
    chat.happen(MeetingEnd, meeting="sync")

    [finding] = chat.say("ana", "Bo wasn't at the meeting")

    assert (finding.verdict, cited(finding)) == (RED, {words})


def test_writing_in_the_channel_during_a_call_is_not_attending_it(chat):
    chat.happen(MeetingStart, meeting="sync", title="Huddle")
    chat.say("bo", "the importer is finished")
    chat.happen(MeetingEnd, meeting="sync")

    assert chat.accusations("ana", "Bo missed the huddle") == []


def test_sending_apologies_is_not_attending(chat):
    root = chat.post("ana", "Standup time! Post your updates in this thread.")
    chat.play("cy: still on the login bug", "bo: can't make it today, sorry", thread=root)

    assert chat.accusations("ana", "Bo missed standup") == []


def test_a_claim_is_about_the_latest_meeting_unless_it_names_a_day(chat):
    chat.huddle("ana", "bo")
    chat.wait(DAY)
    chat.huddle("ana", "cy")

    assert chat.verdict("ana", "Bo missed the huddle") is GREEN
    assert chat.verdict("ana", "Bo missed yesterday's huddle") is RED
    assert chat.verdict("ana", "Cy missed the huddle yesterday") is GREEN


@pytest.mark.parametrize(("hours_east", "verdict"), [(0, RED), (10, GREEN)])
def test_yesterday_is_the_speakers_own(chat, hours_east, verdict):
    chat.huddle("ana", "bo")
    chat.wait(DAY)
    chat.huddle("ana", "cy")
    chat.wait(8 * HOUR)  # past midnight, ten hours east
    speaker = Person(id="ana", name="Ana", utc_offset=hours_east * HOUR)

    assert chat.verdict(speaker, "Bo missed yesterday's huddle") is verdict


def test_attending_one_meeting_says_nothing_of_another(chat):
    standup(chat)

    assert chat.verdict("ana", "Bo missed the retro") is GREY


def test_with_no_meeting_on_record_it_is_unverifiable(chat):
    chat.say("bo", "morning")

    assert chat.verdict("ana", "Bo wasn't at standup") is GREY


def test_in_a_closed_world_any_message_proves_presence(closed_chat):
    words = closed_chat.post("bo", "the importer is finished")

    [finding] = closed_chat.say("ana", "Bo wasn't present")

    assert (finding.verdict, cited(finding)) == (RED, {words})


def test_someone_who_opted_out_may_have_attended(chat):
    chat.say("dee", "morning")
    chat.opt_out("dee")
    chat.huddle("ana", "bo")

    assert chat.verdict("ana", "Dee was in the huddle") in (YELLOW, GREY)


def test_a_name_that_fits_one_who_came_and_one_who_did_not_is_disputed(chat):
    chat.play("sam lee: morning", "sam roy: morning")
    chat.huddle("ana", "sam lee")

    assert chat.verdict("ana", "Sam missed the huddle") is YELLOW


@pytest.mark.parametrize(
    "text",
    [
        "was Bo at standup?",
        "did Bo miss standup?",
        "if Bo missed standup, send him the notes",
        "Bo will miss standup tomorrow",
        "Bo won't be at standup",
        "Bo almost missed standup",
        "Bo missed a semicolon",
        "Bo missed standup, just kidding",
        "> Bo missed standup",
    ],
)
def test_what_is_no_claim_about_presence(chat, text):
    standup(chat)

    assert chat.say("ana", text) == []


def test_something_else_that_is_out_today_excuses_nobody(chat):
    chat.play("ana: standup starting, updates here", "bo: new referral emails go out today", "ana: standup done")

    assert chat.verdict("cy", "Bo missed standup") is RED
