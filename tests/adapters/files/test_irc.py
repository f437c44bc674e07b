import pytest

from core.events import Gap


def ids(read):
    return [message.sender.id for message in read.messages]


@pytest.mark.parametrize(
    "line",
    ["15:01  * cy votes +1", "[15:01:00] * cy votes +1", "2026-03-02 15:01:00\t *\tcy votes +1", "=== cy votes +1"],
)
def test_an_action_is_a_message_of_its_sender(files, line):
    assert files.read(f"<ana> Vote: Friday?\n{line}\n<ana> thanks\n").said[1] == ("cy", "votes +1")


@pytest.mark.parametrize(
    "line",
    [
        "15:01 -!- cy [~cy@host] has joined #eng",
        "[15:01:00] *** Quits: cy (~cy@host) (Ping timeout)",
        "2026-03-02 15:01:00\t-->\tcy (~cy@host) has joined #eng",
        "2026-03-02 15:01:00\t<--\tcy (~cy@host) has quit",
        "Mar 02 15:01:00 *\tcy (~cy@host) has joined",
        "15:01 * ChanServ sets mode: +o ana",
        "15:01 -NickServ- You are now identified",
        "--- Log closed Mon Mar 02 15:01:00 2026",
    ],
)
def test_a_notice_is_neither_a_message_nor_a_gap(files, line):
    read = files.read(f"<ana> Vote: Friday?\n{line}\n<ana> thanks\n")

    assert (len(read.said), read.of(Gap), read.skipped) == (2, [], {"a join or another notice": 1})


def test_a_line_that_is_not_understood_is_a_gap_and_an_odd_nick_is_not(files):
    read = files.read("15:00 <ana> Vote: Friday?\n15:01 <.di 🌸> +1\n15:02 cy> +1\n15:03 <ana> thanks\n")

    assert read.said[1] == (".di 🌸", "+1")
    assert [(gap.at, gap.until) for gap in read.of(Gap)] == [(read.messages[1].at, read.messages[2].at)]


@pytest.mark.parametrize("mark", ["15:01 -!- ", "[15:01:00] *** ", "=== ", "15:01:00\t--\t", "15:01 * "])
def test_an_announced_change_of_nick_is_one_person(files, mark):
    read = files.read(f"<di> -1\n{mark}di is now known as di|laptop\n<di|laptop> +1\n")

    assert [(each.sender.id, each.sender.name, each.sender.aliases) for each in read.messages] == [
        ("di", "di", ("di|laptop",)),
        ("di", "di|laptop", ("di",)),
    ]


def test_taking_back_a_nick_joins_two_people_and_sharing_one_does_not(files):
    back = files.read("<bo> +1\n<bo_> +1\n-!- bo_ is now known as bo\n<bo> back\n")
    shared = files.read(
        "<ana> hi\n<bo> hi\n-!- ana is now known as afk\n<afk> +1\n-!- afk is now known as ana\n"
        "-!- bo is now known as afk\n<afk> +1\n<ana> hi\n"
    )

    assert (ids(back), ids(shared)) == (["bo"] * 3, ["ana", "bo", "ana", "bo", "ana"])


@pytest.mark.parametrize("form", ["<{}>", "[{}]", "[telegram] <{}>"])
def test_a_bridge_speaks_for_several_unidentified_people(files, form):
    read = files.read(f"<gw> {form.format('bo')} +1\n<gw> {form.format('cy')} -1\n<slack-relay> di: +1\n")

    assert read.said == [("bo (via gw)", "+1"), ("cy (via gw)", "-1"), ("slack-relay", "di: +1")]
    assert ids(read) == ["?gw:bo", "?gw:cy", "?slack-relay"]


def test_a_pasted_line_is_a_quotation(files):
    read = files.read("<ana> earlier:\n<ana> <bo> I vote for Redis\n<cy> [off] lunch\n")

    assert read.said[1:] == [("ana", "> <bo> I vote for Redis"), ("cy", "[off] lunch")]
