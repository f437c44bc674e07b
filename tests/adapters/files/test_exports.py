import pytest

from core.errors import InputError
from core.events import END_OF_TIME, Channel, Edit, Gap, Reaction

USERS = [{"id": "U1", "team_id": "T1", "name": "ana"}, {"id": "U2", "team_id": "T1", "name": "bo"}]
ASK = {"type": "message", "ts": "1772442840.000100", "user": "U1", "text": "<@U2> ready?"}
ANSWER = {"type": "message", "ts": "1772442900.000100", "user": "U2", "text": "yes", "thread_ts": ASK["ts"]}


def slack(*records, under=""):
    export = {"users.json": USERS, "channels.json": [{"id": "C1", "name": "café"}], "café/2026-03-02.json": records}
    return {under + name: content for name, content in export.items()}


def test_a_slack_export_has_the_live_connections_keys(files):
    read = files.open(files.zip(slack(ASK | {"reactions": [{"name": "+1", "users": ["U2"], "count": 1}]}, ANSWER)))

    assert read.channels == [Channel(platform="slack", workspace="T1", id="C1")]
    assert read.said == [("ana", "@bo ready?"), ("bo", "yes")]
    assert (read.messages[0].id, read.messages[1].thread) == (ASK["ts"], ASK["ts"])
    assert read.messages[0].url == "https://slack.com/archives/C1/p1772442840000100"
    assert read.of(Reaction)[0].seen_at == END_OF_TIME


def test_a_folder_and_a_zip_made_on_a_mac_read_the_same(files):
    for name, content in slack(ASK, ANSWER, under="unzipped/").items():
        files.write(content, name)
    packed = files.zip(slack(ASK, ANSWER, under="Acme export/") | {"__MACOSX/Acme export/._users.json": b"\0\5\x16\7"})

    folder, archive = files.open(files.folder / "unzipped"), files.open(packed)

    assert (archive.events, archive.channels, archive.skipped) == (folder.events, folder.channels, {})


def test_a_direct_message_is_named_after_its_people(files):
    export = {"users.json": USERS, "dms.json": [{"id": "D1", "members": ["U1", "U2"]}], "D1/2026-03-02.json": [ASK]}

    assert files.open(files.zip(export)).channels[0].label == "ana and bo"


def test_overlapping_exports_merge_and_a_later_wording_is_an_edit(files):
    edited = ASK | {"text": "ready now?", "edited": {"ts": "1772443000.000000"}}

    read = files.open(files.zip(slack(ASK), "march.zip"), files.zip(slack(edited, ANSWER), "april.zip"))

    assert read.said == [("ana", "@bo ready?"), ("bo", "yes")]
    assert [edit.text for edit in read.of(Edit)] == ["ready now?"]


def test_a_bad_day_file_is_named(files):
    with pytest.raises(InputError, match=r'export.zip, café/2026-03-02.json, line 1: "ts" must'):
        files.open(files.zip(slack(ASK, {"text": "no time"})))


ANA = {"id": "1", "name": "ana.s", "nickname": "Ana", "isBot": False}
CHANNEL = {"id": "20", "type": "GuildTextChat", "categoryId": "5", "category": "Work", "name": "eng"}


def discord(*messages, channel=CHANNEL):
    common = {"type": "Default", "timestamp": "2026-03-02T09:14:00+00:00", "author": ANA, "mentions": []}
    return {"guild": {"id": "10"}, "channel": channel, "messages": [common | message for message in messages]}


@pytest.mark.parametrize(
    ("kind", "channels", "thread"), [("GuildPublicThread", ["20"], "31"), ("GuildPrivateThread", ["20", "31"], None)]
)
def test_a_discord_thread_joins_its_parent_unless_it_is_private(files, kind, channels, thread):
    files.write(discord({"id": "31", "content": "Lunch?"}), "dump/a.json")
    room = {"id": "31", "type": kind, "categoryId": "20", "category": "eng", "name": "Lunch?"}
    files.write(discord({"id": "32", "content": "yes"}, channel=room), "dump/b.json")

    read = files.open(files.folder / "dump")

    assert [channel.key for channel in read.channels] == [f"discord:10:{channel}" for channel in channels]
    assert (read.messages[1].thread, read.messages[1].url) == (thread, "https://discord.com/channels/10/31/32")


def test_discord_markup_edits_and_replies(files):
    message = {"id": "31", "content": "**hi** <@1> <:wave:99> `**x**` @here", "mentions": [ANA], "type": "Reply"}

    [read] = files.read(
        discord(message | {"timestampEdited": "2026-03-02T09:15:00Z", "reference": {"messageId": "30"}})
    ).messages

    assert (read.text, read.pings_group, read.reply_to) == ("hi @Ana :wave: `**x**` @here", True, "30")
    assert (read.edited_at - read.at, read.mentions[0].aliases) == (60, ("ana.s",))


def test_each_name_of_a_webhook_is_a_sender_and_its_embeds_are_its_words(files):
    posts = [
        {
            "id": name,
            "author": {"id": "9", "name": name, "discriminator": "0000", "isBot": True},
            "embeds": [{"title": "+1"}],
        }
        for name in ("GROK", "OPUS")
    ]

    read = files.read(discord(*posts))

    assert read.said == [("GROK", "+1"), ("OPUS", "+1")]
    assert len({message.sender.id for message in read.messages}) == 2


def test_reactions_that_are_only_counted_leave_a_gap_in_a_vote(files):
    reactions = [{"emoji": {"name": "👍"}, "count": 3, "users": [ANA]}]
    as_json = files.read(discord({"id": "31", "content": "Vote: ship it?", "reactions": reactions}))
    as_csv = files.read(
        'AuthorID,Author,Date,Content,Attachments,Reactions\n1,ana#0042,2026-03-02T09:14:00Z,Vote: ship it?,,"👍 (3)"\n'
        "1,ana#0042,2026-03-02T09:15:00Z,Pinned a message.,,\n",
        "Acme - Work - eng [123456789012345678].csv",
    )

    assert [gap.thread for gap in as_json.of(Gap) + as_csv.of(Gap)] == ["31", "1"]
    assert (as_csv.said, as_csv.channels[0].label) == ([("ana", "Vote: ship it?")], "eng")
    assert sum(as_csv.skipped.values()) == 1


CSV_HEADER = "AuthorID,Author,Date,Content,Attachments,Reactions\n"


def test_namesakes_are_told_apart_by_id(files):
    rows = [(1, "Sam#1111"), (2, "Sam#2222"), (3, "sam"), (1, "Sam#1111")]
    as_csv = files.read(CSV_HEADER + "".join(f"{id_},{name},2026-03-02T09:14:00Z,+1,,\n" for id_, name in rows))
    flat = files.read([{"author": name[:3], "author_id": id_, "text": "+1"} for id_, name in rows])
    nested = files.read([{"sender": {"id": id_, "name": name[:3]}, "text": "+1"} for id_, name in rows])

    for read in (as_csv, flat, nested):
        ids = [message.sender.id for message in read.messages]
        assert (len(set(ids)), ids[0]) == (3, ids[3])


def test_an_id_holds_through_a_change_of_name_but_only_the_senders_own(files):
    renamed = files.read([{"user": name, "user_id": 7, "text": "+1"} for name in ("di", "Diana")])
    agents = files.read([{"sender": name, "user_id": 7, "text": "+1"} for name in ("GROK", "OPUS")])

    assert [(each.sender.id, each.sender.aliases) for each in renamed.messages] == [("di", ()), ("di", ("di",))]
    assert [each.sender.id for each in agents.messages] == ["grok", "opus"]


def test_deleted_accounts_are_unidentified(files):
    deleted = {"id": "456226577798135808", "name": "Deleted User", "discriminator": "0000", "isBot": False}
    as_json = files.read(discord({"id": "31", "content": "+1", "author": deleted}))
    as_csv = files.read(CSV_HEADER + "456226577798135808,Deleted User#0000,2026-03-02T09:14:00Z,+1,,\n")

    assert [message.sender.id[0] for message in as_json.messages + as_csv.messages] == ["?", "?"]


def test_a_blank_poll_is_unread_and_its_ballots_are_a_gap_until_its_result(files):
    result = {"id": "40", "type": "46", "timestamp": "2026-03-02T10:14:00Z", "reference": {"messageId": "31"}}
    ended, running = files.read(discord({"id": "31", "content": ""}, result)), files.read(discord({"id": "31"}))
    as_csv = files.read(CSV_HEADER + "1,ana,2026-03-02T09:14:00Z,,,\n1,ana,2026-03-02T09:15:00Z,9 votes,,\n")

    for read, lasts in ((ended, 3600), (running, 86_400), (as_csv, 60)):
        assert read.messages[0].unread
        assert [(gap.at, gap.until - gap.at, gap.thread) for gap in read.of(Gap)] == [
            (read.messages[0].at, lasts, None)
        ]


@pytest.mark.parametrize(
    ("message", "text", "unread"),
    [
        (
            {"author": ANA | {"isBot": True}, "content": "Results", "embeds": [{"title": "", "image": {}}]},
            "Results",
            True,
        ),
        ({"attachments": [{"fileName": "voice-message.ogg"}]}, "", True),
        ({"type": "Ballot", "content": "Redis"}, "Redis", True),
        ({"stickers": [{"name": "wave"}]}, "", False),
        ({"forwardedMessage": {"content": "I vote for Redis"}}, "> I vote for Redis", False),
    ],
)
def test_what_an_export_does_not_show_is_unread(files, message, text, unread):
    read = files.read(discord({"id": "31"} | message))

    assert (read.messages[0].text, bool(read.messages[0].unread), read.of(Gap)) == (text, unread, [])


@pytest.mark.parametrize(("content", "group"), [("@Backend look", True), ("<@&5>", True), ("@Ana a@b.example", False)])
def test_a_ping_of_nobody_listed_is_a_roles(files, content, group):
    assert files.read(discord({"id": "31", "content": content, "mentions": [ANA]})).messages[0].pings_group is group


def test_a_later_exports_edit_keeps_its_doubt(files):
    first = {"type": "message", "ts": "1774257200.000100", "user": "U1", "text": "I vote for Redis"}
    edited = first | {"edited": {"ts": "1774257300.000000"}, "blocks": [{"type": "a_future_block"}]}
    lists = {"channels.json": [{"id": "C1", "name": "eng"}]}
    exports = [
        files.zip(lists | {"eng/2026-03-23.json": [record]}, f"{name}.zip")
        for name, record in (("march", first), ("april", edited))
    ]

    [edit] = files.open(*exports).of(Edit)

    assert "cannot read" in edit.unread


def test_an_unlisted_channel_stays_private_where_two_exports_of_it_differ(files):
    first = {"type": "message", "ts": "1774257200.000100", "user": "U1"}
    lists = {"channels.json": [{"id": "C1", "name": "eng"}]}
    exports = [files.zip(lists | {"hr/2026-03-23.json": [first | {"text": text}]}, f"{text}.zip") for text in "ab"]

    assert [each.private for each in files.open(*exports).conversations] == [True, True]
