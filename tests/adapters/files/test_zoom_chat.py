import pytest

from core.errors import InputError
from core.events import Gap, Reaction

CALL = "00:10:00\tAna:\tVote: Postgres or Redis? React to choose\n"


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
    ("public", "private"),
    [
        ("\t De  Ana Ruiz : ", "\t De  Di Moss  a  Ana Ruiz(En privado) : "),
        (" De Ana Ruiz para Todos:\n\t", " De Di Moss para Ana Ruiz (mensaje directo):\n\t"),
        (" Von Ana Ruiz an Alle:\n\t", " Von Di Moss an Ana Ruiz(Direktnachricht):\n\t"),
        (" De  Ana Ruiz  à  Tout le monde : ", " De  Di Moss  à  Ana Ruiz(Message direct) : "),
    ],
)
def test_direct_messages_are_left_out_in_other_languages(files, public, private):
    read = files.read(f"10:00:00{public}hello\n10:00:05{private}my salary\n10:00:09{public}bye\n")

    assert (read.said, read.of(Gap)) == ([("Ana Ruiz", "hello"), ("Ana Ruiz", "bye")], [])


def test_a_language_whose_direct_messages_cannot_be_told_is_refused(files):
    with pytest.raises(InputError, match="direct messages of this Zoom chat cannot be told"):
        files.read("10:00:00\t 開始  Ana : hello\n10:00:05\t 開始  Di  終了  Ana(プライベート) : my salary\n")


def test_a_line_whose_sender_or_audience_is_unclear_is_a_gap(files):
    read = files.read(
        "10:00:00 From Ana to Everyone: hi\n10:00:05 From Di to Ana: psst\n"
        "10:00:07 From Ana to Everyone: so\n10:00:09 +1\n"
    )

    assert (read.said, len(read.of(Gap))) == ([("Ana", "hi"), ("Ana", "so")], 2)


def test_a_name_that_starts_like_a_heading_is_plain_text(files):
    assert files.read("09:00:00 Van Morrison: hi\n").said == [("Van Morrison", "hi")]


@pytest.mark.parametrize(
    ("line", "added"),
    [
        ('Reacted to "Vote: Postgres or Re..." with "🔴"', True),
        ('Heeft gereageerd op "Vote: Postgres or ..." met 🔴', True),
        ('A réagi à "Vote: Postgres or ..." avec 🔴', True),
        ('Se ha reaccionado a "Vote: Postgres or ..." con 🔴', True),
        ('Hat auf "Vote: Postgres or ..." mit 🔴 reagiert', True),
        ('Removed a 🔴 reaction from "Vote: Postgres or ..."', False),
        ('Removed a "🔴" reaction from "Vote: Postgres or ..."', False),
    ],
)
def test_each_reaction_is_in_its_makers_language(files, line, added):
    read = files.read(f"{CALL}00:10:05\tBo:\t{line}\n")

    assert [(each.message_id, each.emoji, each.added) for each in read.of(Reaction)] == [("1", "🔴", added)]
    assert len(read.messages) == 1


@pytest.mark.parametrize(
    ("line", "thread"),
    [
        ('Отреагировал на "Vote: Postgres or ..." с помощью 🔴', "1"),
        ('Se ha eliminado una reacción 🔴 de "Vote: Postgres or ..."', "1"),
        ('Reacted to "Something earlier..." with 🔴', None),
    ],
)
def test_a_reaction_that_cannot_be_read_is_marked(files, line, thread):
    read = files.read(f"{CALL}00:10:05\tBo:\t{line}\n")

    assert (read.of(Reaction), bool(read.messages[1].unread), read.messages[1].thread) == ([], True, thread)


def test_a_reaction_that_fits_two_messages_is_given_to_neither(files):
    read = files.read(f'{CALL}{CALL}00:10:05\tBo:\tReacted to "Vote: Postgres or ..." with 🔴\n')

    assert (read.of(Reaction), bool(read.messages[2].unread)) == ([], True)


def test_a_reply_in_another_language_does_not_say_what_it_quotes(files):
    read = files.read(
        f'{CALL}00:10:05\tBo:\tAntworten auf "Vote: Postgres or ..."\n\nRedis\n00:10:09\tCy:\tI like "Dune" 🔴\n'
    )

    assert [(each.text, each.thread, each.unread) for each in read.messages[1:]] == [
        ("Redis", "1", None),
        ('I like "Dune" 🔴', None, None),
    ]
