import pytest

from adapters.files.options import InputFormat
from core.errors import InputError
from core.events import UNKNOWN_SPEAKER, Gap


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
        "23/03/2026, 09:14 – Ana: bo: hi",
    ],
)
def test_ways_to_write_a_line(files, line):
    assert files.read(line).said == [("Ana", "bo: hi")]


def test_a_plain_message_runs_on_past_labels_links_and_code(files):
    body = (
        "Options:\nOption A: Postgres\nVote count: 5\nhttps://example.com\n\nwhat I mean is: this\n```\nhost: db\n```"
    )

    read = files.read(f"Planning notes\nDate: 2 March\n\nAna Silva: {body}\nअनिल: fine\n")

    assert read.said == [("Ana Silva", body), ("अनिल", "fine")]
    assert read.skipped == {"a title or a heading": 2}


def test_a_turn_without_a_time_among_those_with_one_is_nobodys(files):
    read = files.read("[09:14] ana: who is for it?\nRedis: 2\nBo: yes\n[09:15] cy: me\n[09:16] cy: again\n")

    assert read.said[:2] == [("ana", "who is for it?\nRedis: 2"), (UNKNOWN_SPEAKER.name, "yes")]


@pytest.mark.parametrize("stamp", ["", "[09:14] "])
@pytest.mark.parametrize(
    ("written", "called"),
    [
        ("🌸 Cy", "Cy"),
        ("Cy 🚀", "Cy"),
        (".di", "di"),
        ("~ Cy Park", "Cy Park"),
        ("~cy", "cy"),
        ("Ed#4821", "Ed"),
        ("mary jane", "mary jane"),
        ("🦊", "🦊"),
        ("$am", "am"),
        ("A*Star", "A*Star"),
        ("=^.^=", "=^.^="),
        ("Dr. Who?", "Dr. Who?"),
        ("Maria Jose de la Cruz Perez", "Maria Jose de la Cruz Perez"),
        ("\u202a+44 7700 900123\u202c", "+44 7700 900123"),
    ],
)
def test_an_odd_name_opens_its_own_turn(files, stamp, written, called):
    read = files.read(f"{stamp}Ana: Postgres or Redis?\n{stamp}{written}: I vote for Redis\n{stamp}Bo: thanks\n")

    assert [text for _, text in read.said] == ["Postgres or Redis?", "I vote for Redis", "thanks"]
    assert called in (read.messages[1].sender.name, *read.messages[1].sender.aliases)


def test_a_line_with_a_time_and_no_name_is_a_gap_and_takes_its_next_lines_with_it(files):
    read = files.read(
        "23/03/2026, 08:59 - Messages are end-to-end encrypted.\n"
        "23/03/2026, 09:00 - Ana: Today\n10:00 coffee\n"
        "23/03/2026, 09:01 - What?! = Cy: Counting.\n7 votes for Redis\n"
        "\u200e23/03/2026, 09:02 - Bo: thanks\n"
    )

    assert read.said == [("Ana", "Today\n10:00 coffee"), ("Bo", "thanks")]
    assert [(gap.at, gap.until) for gap in read.of(Gap)] == [tuple(message.at for message in read.messages)]


def test_the_half_of_the_day_is_no_part_of_a_name(files):
    read = files.read("23/3/2026 11:50 a. m. - Ana: hola\n23/3/2026 1:50 p.\u202fm. - Bo: hola\n")

    assert (read.said, read.messages[1].at - read.messages[0].at) == ([("Ana", "hola"), ("Bo", "hola")], 7200)
    with pytest.raises(InputError, match=r"line 1: '23.03.26, 1:50 nachm.' is not a time"):
        files.read("23.03.26, 1:50 nachm. - Ana: hallo\n")


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("Milk: 2 litres\nEggs: 12\nFruit: apples, pears, plums, figs\nBread: rye\n", "shop.txt", "as a list"),
        ("name: app\nversion: 1.4\nabout: A tool for the team\ndebug: no\nneeds:\n  - x\n", "chat", "as settings"),
        ("- name: web\n  image: nginx\n- name: db\n  image: postgres\n", "chat", "as settings"),
        ("2026-03-02 09:00:00 INFO: started\n2026-03-02 09:00:01 WARN: disk\n", "app.log", "not recognised"),
        ("hello: Hello there, how are you?\n", "en.yaml", "as settings"),
        ("=" * 62 + "\nGuild: Acme\nChannel: eng\n" + "=" * 62 + "\n", "eng.txt", "export as JSON"),
    ],
)
def test_what_is_no_conversation_is_refused(files, content, name, cause):
    with pytest.raises(InputError, match=cause):
        files.read(content, name)


def test_a_timetable_in_a_message_heads_no_turns(files):
    plan = "Plan for today\nStandup 9:30\nin room 2\nLunch 12:00\nthe usual"

    assert files.read(f"Ana: {plan}\nBo: ok\n").said == [("Ana", plan), ("Bo", "ok")]


def test_one_word_ballots_are_a_conversation(files):
    assert len(files.read("Ana: Postgres or Redis?\nBo: Redis\nCy: Redis\nDi: Postgres\nEd: Redis\n").said) == 5


def test_times_past_24_show_that_all_are_minutes_and_seconds(files):
    assert [message.at for message in files.read("[00:12] Ana: hi\n[25:10] Bo: hello\n").messages] == [12, 1510]


def test_prose_is_not_taken_for_a_transcript_unless_the_user_says_so(files):
    prose = "It rained.\nWe stayed in.\nNobody came.\nAna: hello\nThat was all.\n"
    with pytest.raises(InputError, match="the format is not recognised"):
        files.read(prose)

    assert files.read(prose, format=InputFormat.PLAIN).said == [("Ana", "hello\nThat was all.")]
