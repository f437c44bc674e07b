import docx
import pytest

from core.errors import InputError
from core.events import UNKNOWN_SPEAKER, Gap, Join, MeetingEnd, MeetingStart

NOBODY = UNKNOWN_SPEAKER.name
SAID = [("Ana Ruiz", "We meet at 9:30"), ("Bo Lind", "I vote for Redis."), (NOBODY, "Me too.")]


def cues(*texts, apart=3):
    return "WEBVTT\n\n" + "".join(
        f"{n * apart // 60:02}:{n * apart % 60:02}.000 --> {n * apart // 60:02}:{n * apart % 60 + 2:02}.000\n{text}\n\n"
        for n, text in enumerate(texts)
    )


def word(path, *paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    path.parent.mkdir(exist_ok=True)
    document.save(path)
    return path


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


def test_cues_join_into_turns_until_a_pause(files):
    said = ("<v Bo>We can only switch if we get</v>", "<v Bo>5 votes for Redis.</v>", "<v Bo>Right?</v>")

    assert files.read(cues(*said)).said == [("Bo", "We can only switch if we get 5 votes for Redis. Right?")]
    assert files.read(cues(*said, apart=20)).said[1:] == [("Bo", "Right?")]


def test_a_sentence_that_someone_talks_into_is_unsure(files):
    read = files.read(cues("Bo: We can only switch if we get", "Cy: Mm.", "Bo: 5 votes for Redis.", "Cy: Yes."))

    assert [message.unsure for message in read.messages] == [True, False, True, False]


@pytest.mark.parametrize("named", ["{}: ", "<v {}>", "[{}] ", ">> {}: "])
def test_a_speaker_holds_until_the_next_is_named(files, named):
    read = files.read(cues(named.format("Bo") + "Well.", "I vote for Redis.", named.format("🌸 Cy") + "Fine.", "+1"))

    assert read.said == [("Bo", "Well. I vote for Redis."), ("🌸 Cy", "Fine. +1")]


def test_a_change_of_speaker_without_a_name_ends_the_hold(files):
    read = files.read(cues("Bo: Who is in?", ">> I am.", "So am I.", "- Ana: Good.\n- Cy: Very\ngood."))

    assert read.said == [
        ("Bo", "Who is in?"),
        (NOBODY, "I am."),
        (NOBODY, "So am I."),
        ("Ana", "Good."),
        ("Cy", "Very good."),
    ]


def test_where_nearly_every_cue_is_named_one_without_is_nobodys(files):
    assert files.read(cues(*["Ana: Yes.", "Bo: No."] * 3, "Five votes.")).said[-1] == (NOBODY, "Five votes.")


def test_what_was_not_made_out_is_doubt(files):
    read = files.read(cues("<v Ana>I vote [inaudible].", "<v Bo>[inaudible]", "<v Cy>Three votes. (unclear)"))

    assert [(message.text, message.unsure) for message in read.messages] == [
        ("I vote [inaudible].", True),
        ("Three votes.", True),
    ]
    assert [(gap.at, gap.until) for gap in read.of(Gap)] == [(0, 6)]


@pytest.mark.parametrize(
    "content",
    [
        "Sync\nMon, Mar 2, 2026 9:00AM\n\nAna Ruiz  0:05  \nWe meet at 9:30\n\nBo Lind  0:15  \nI vote\nfor Redis.\n\n"
        "Unknown Speaker  0:25  \nMe too.\n\nTranscribed by https://otter.ai\n",
        "[Ana Ruiz] 10:20:05\nWe meet at 9:30\n\n[Bo Lind] 10:20:15\nI vote\n\n[Bo Lind] 10:20:17\nfor Redis.\n\n"
        "10:20:25\nMe too.\n",
    ],
    ids=["otter", "zoom"],
)
def test_turns_under_a_name_and_a_time(files, content):
    read = files.read(content)

    assert read.said == SAID
    assert [message.at - read.messages[0].at for message in read.messages] == [0, 10, 20]
    assert all(message.spoken for message in read.messages)


@pytest.mark.parametrize("mark", ["1", "a"])
def test_a_numbered_voice_may_be_anyone(files, mark):
    read = files.read(f"Speaker {mark.upper()}  0:05\nI vote for Redis.\n\nAna  0:09\nThanks.\n")

    assert [message.sender.id for message in read.messages] == [f"?speaker {mark}", "ana"]
    assert [join.person.name for join in read.of(Join)] == ["Ana"]


@pytest.mark.parametrize(
    "paragraphs",
    [
        ["Sync-20260302_090000-Meeting Recording", "March 2, 2026, 9:00AM", "Ana Ruiz started transcription",
         "\nAna Ruiz   0:05\nWe meet at 9:30", "\nBo Lind   0:15\nI vote\nfor Redis.", "\n0:25\nMe too.",
         "Ana Ruiz stopped transcription"],
        ["0:0:5.0 --> 0:0:9.0\nAna Ruiz\nWe meet at 9:30", "0:0:15.0 --> 0:0:19.0\nBo Lind\nI vote for Redis.",
         "0:0:25.0 --> 0:0:29.0\nUnknown speaker\nMe too."],
    ],
    ids=["new", "old"],
)  # fmt: skip
def test_a_teams_document_reads_alone_in_a_folder_and_in_a_zip(files, paragraphs):
    path = word(files.folder / "meetings" / "sync.docx", *paragraphs)

    for given in (path, path.parent, files.zip({"sync.docx": path.read_bytes()})):
        assert files.open(given).said == SAID


def test_a_document_that_is_damaged_or_holds_no_transcript_is_refused(files):
    with pytest.raises(InputError, match="the format is not recognised"):
        files.open(word(files.folder / "essay.docx", "It rained.", "We stayed in."))
    with pytest.raises(InputError, match="Word document is damaged"):
        files.open(files.zip({"word/document.xml": "<w:"}, "cut.docx"))
