import pytest
from core.ledger.ledger import Ledger
from core.ledger.summarise import summarise

from adapters.files.options import InputFormat
from core.errors import InputError
from core.events import UNKNOWN_SPEAKER, Join, MeetingEnd, MeetingStart, Reaction


def test_a_spreadsheet_with_a_title_empty_rows_and_a_message_of_two_lines(files):
    read = files.read('sep=;\nTeam chat;;\n;;\nAUTHOR ; Message;Notes\nana;"one; two\nthree"\n;;\nbo;hi;\nTotal: 2;;\n')

    assert read.said == [("ana", "one; two\nthree"), ("bo", "hi")]
    assert sum(read.skipped.values()) == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("sender,content\nana,one, two\n", "line 2: 3 cells where the header has 2"),
        ('sender,content\nana,"open\nbo,hi\n', "line 2: a quote is not closed"),
        ("ana,hello\nbo,hi\n", "no header row"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(files, content, cause):
    with pytest.raises(InputError, match=cause):
        files.read(content, "chat.csv")


def test_a_transcript_is_a_meeting_of_those_who_spoke(files):
    read = files.read(
        "WEBVTT\n\nNOTE made by Teams\n\n"
        "00:01.000 --> 00:02.000\n<v Silva, Ana (Acme)>R&amp;D is\n<i>done</i></v>\n\n"
        "00:03.000 --> 00:04.000\nNote: no speaker here\n",
        "GMT20260302-091400_Recording.vtt",
    )

    assert read.said == [("Silva, Ana (Acme)", "R&D is done"), (UNKNOWN_SPEAKER.name, "Note: no speaker here")]
    assert [type(event) for event in (read.events[0], read.events[-1])] == [MeetingStart, MeetingEnd]
    assert all(message.spoken and message.meeting == read.events[0].meeting for message in read.messages)
    [join] = read.of(Join)
    assert (join.person.aliases, join.timed, join.at) == (("Ana Silva",), False, 1772442841)


def test_a_cue_with_a_broken_time_is_not_passed_over(files):
    with pytest.raises(InputError, match="line 5: this cue's time"):
        files.read("1\n00:00:01,000 --> 00:00:02,000\nana: hi\n\n2\n00:xx --> 00:00:04,000\nbo: hello\n")


def test_zoom_chat_has_replies_reactions_and_direct_messages(files):
    read = files.read(
        "09:00:00 From Ana to Everyone:\n\tShip it on Friday?\n\tPlease vote\n"
        '09:00:10 From Bo to Everyone:\n\tReacted to "Ship it on..." with 👍\n'
        '09:00:20 From Cy to Everyone:\n\tReplying to "Ship it on..."\n\t\n\t+1\n'
        "09:00:30\t From  Cy  to  Ana(Direct Message) : not really\n"
    )

    assert read.said == [("Ana", "Ship it on Friday?\nPlease vote"), ("Cy", "+1")]
    assert read.messages[1].thread == "1"
    [reaction] = read.of(Reaction)
    assert (reaction.message_id, reaction.person.name, reaction.at - read.messages[0].at) == ("1", "Bo", 10)
    assert read.skipped == {"a direct message, which the meeting did not see": 1}


@pytest.mark.parametrize(
    "line",
    [
        "<Ana> bo: hi",
        "09:14 <@Ana> bo: hi",
        "[2026-03-02 09:14:00] <Ana> \x02bo\x02: hi",
        "2026-03-02 09:14:00\t+Ana\tbo: hi",
        "Mar 02 09:14:00 <Ana>\tbo: hi",
        "00:09:14\tAna:\tbo: hi",
        "[09:14] Ana: bo: hi",
        "Ana (9:14 AM): bo: hi",
        "**Ana:** bo: hi",
        "23/03/2026, 09:14 - Ana: bo: hi",
    ],
)
def test_ways_to_write_a_line(files, line):
    assert files.read(line).said == [("Ana", "bo: hi")]


def test_meetbot_commands_bound_a_meeting(files):
    read = files.read(
        "--- Log opened Mon Mar 02 09:00:00 2026\n09:00 <dee> before\n09:14 <ana> #startmeeting Weekly\n"
        "09:14 <meetbot> Meeting started\n09:15 * bo waves\n09:16 <bo> here\n"
        "09:30 <ana> #endmeeting\n09:40 <cy> after\n"
    )

    [meeting] = summarise(Ledger(read.events)).meetings
    assert (meeting.start, meeting.end - meeting.start) == (1772442840, 960)
    assert {"ana", "bo"} <= {attendee.source.sender for attendee in meeting.attendees} <= {"ana", "bo", "meetbot"}
    assert sum(read.skipped.values()) == 1


def test_a_plain_message_runs_on_past_labels_links_and_code(files):
    body = (
        "Options:\nOption A: Postgres\nVote count: 5\nhttps://example.com\n\nwhat I mean is: this\n```\nhost: db\n```"
    )

    read = files.read(f"Planning notes\nDate: 2 March\n\nAna Silva: {body}\nअनिल: fine\n")

    assert read.said == [("Ana Silva", body), ("अनिल", "fine")]
    assert read.skipped == {"a title or a heading": 2}


def test_where_messages_have_times_only_a_time_opens_one(files):
    read = files.read("[09:14] ana: who is for it?\nBo: yes\n[09:15] cy: me\n")

    assert read.said == [("ana", "who is for it?\nBo: yes"), ("cy", "me")]


def test_times_past_24_show_that_all_are_minutes_and_seconds(files):
    assert [message.at for message in files.read("[00:12] Ana: hi\n[25:10] Bo: hello\n").messages] == [12, 1510]


def test_prose_is_not_taken_for_a_transcript_unless_the_user_says_so(files):
    prose = "It rained.\nWe stayed in.\nNobody came.\nAna: hello\nThat was all.\n"
    with pytest.raises(InputError, match="the format is not recognised"):
        files.read(prose)

    assert files.read(prose, format=InputFormat.PLAIN).said == [("Ana", "hello\nThat was all.")]
