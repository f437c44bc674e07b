import json
import subprocess
import sys
import zipfile
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.slack.translation.history import events_from_history
from adapters.slack.translation.people import Names, person_from_user
from core.errors import InputError
from core.events import END_OF_TIME, Gap, Message, Person

ANA, BO = Person(id="U1", name="ana"), Person(id="W2", name="bo_b_")


def read(**record):
    names = Names(people={"U1": ANA, "W2": BO}, channels={"C1": "eng"}, groups={"S1": "oncall"})
    return events_from_history({"ts": "10.000100", "user": "U1", **record}, names)


def rich(*paragraphs):
    return [{"type": "rich_text", "elements": list(paragraphs)}]


def leaves(*elements, kind="section"):
    elements = [{"type": "text", "text": leaf} if isinstance(leaf, str) else leaf for leaf in elements]
    return {"type": f"rich_text_{kind}", "elements": elements}


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<@W2> and <@U9|cy> in <#C1>", "@bo_b_ and @cy in #eng"),
        ("<!here|here> <!subteam^S1> <!subteam^S2|@ops>", "@here @oncall @ops"),
        ("<https://a.example/x_y_?a=1&amp;b=2> <https://a.example|the PR>", "https://a.example/x_y_?a=1&b=2 the PR"),
        ("<!date^1392734382^{date}|Feb 18> <mailto:a@b.example>", "Feb 18 a@b.example"),
        ("*5 votes* for _Redis_, *_both_*", "5 votes for Redis, both"),
        ("2*3*4 snake_case_name :white_check_mark: a * b * c", "2*3*4 snake_case_name :white_check_mark: a * b * c"),
        ("~5 votes~ 6 votes, in ~5 or ~6 min", "~~5 votes~~ 6 votes, in ~5 or ~6 min"),
        ("`*a* &lt;b&gt;` ```\n_c_\n```", "`*a* <b>` ```\n_c_\n```"),
        ("&gt;5 votes\nno", "> 5 votes\nno"),
        ("he said\n&gt;&gt;&gt; one\ntwo", "he said\n> one\n> two"),
        ("&amp;lt; \0", "&lt;"),
    ],
)
def test_markup(markup, text):
    assert read(text=markup)[0].text == text


def test_a_typed_token_pings_nobody():
    [message] = read(text="&lt;@W2&gt; &lt;!channel&gt; @here")

    assert (message.text, message.mentions, message.pings_group) == ("<@W2> <!channel> @here", (), False)


def test_rich_text_is_read_in_place_of_the_fallback():
    struck = {"type": "text", "text": "5 votes ", "style": {"strike": True}}
    code = {"type": "text", "text": "x", "style": {"code": True}}
    blocks = rich(
        leaves(struck, "6 ", {"type": "user", "user_id": "W2"}, {"type": "emoji", "name": "+1"}, code, "\n"),
        leaves("one\ntwo", kind="quote"),
        leaves("a = 1", kind="preformatted"),
        leaves(leaves("Redis"), leaves("Postgres"), kind="list") | {"style": "ordered"},
    )

    [message] = read(text="fallback", blocks=blocks)

    assert message.text == "~~5 votes~~ 6 @bo_b_:+1:`x`\n> one\n> two\n```a = 1```\n1. Redis\n2. Postgres"
    assert message.mentions == (BO,)


def test_a_bots_layout_blocks_and_attachments_are_its_words():
    blocks = [
        {"type": "header", "text": {"type": "plain_text", "text": "Tally"}},
        {"type": "section", "fields": [{"type": "mrkdwn", "text": "*Redis*: 3"}]},
        {"type": "context", "elements": [{"type": "image"}, {"type": "mrkdwn", "text": "by <@W2>"}]},
        {"type": "markdown", "text": "**Redis** won, see [the log](https://a.example)"},
    ]
    attachments = [{"title": "CI", "fields": [{"title": "Tests", "value": "pass"}]}, {"fallback": "only this"}]
    preview = {"from_url": "https://a.example", "text": "someone else's words"}

    [message] = read(user=None, bot_id="B1", blocks=blocks, attachments=[*attachments, preview])

    assert message.text == "Tally\nRedis: 3\nby @bo_b_\nRedis won, see the log\nCI\nTests: pass\nonly this"


def test_a_persons_attachments_are_not_their_words():
    assert read(text="look", attachments=[{"text": "5 votes for Redis"}])[0].text == "look"


def test_agents_behind_one_webhook_are_different_speakers():
    grok, opus = (read(subtype="bot_message", user=None, bot_id="B1", username=name)[0] for name in ("GROK", "OPUS"))

    assert (grok.sender.name, grok.sender.bot) == ("GROK", True)
    assert grok.sender.id != opus.sender.id


def test_a_person_who_posts_through_an_app_is_still_that_person():
    assert read(text="+1", bot_id="B1", bot_profile={"name": "Zapier"})[0].sender == ANA


def test_slacks_words_around_an_old_file_comment_are_dropped():
    [comment] = read(
        subtype="file_comment", text="<@W2> commented on <@U1>’s file: +1", comment={"user": "W2", "comment": "+1"}
    )

    assert (comment.sender, comment.text, comment.mentions) == (BO, "+1", ())


def test_our_own_replies_in_an_export_are_left_out():
    blocks = [{**rich(leaves("The record shows 6 votes"))[0], "block_id": "onrecord:f1"}]

    assert read(bot_id="B1", blocks=blocks) == []


def test_reactions_count_each_person_once_and_a_short_list_is_a_gap():
    reactions = [{"name": "+1", "users": ["U1"], "count": 1}, {"name": "+1::skin-tone-2", "users": ["U1"], "count": 9}]

    _, reaction, gap = read(text="Ship?", reactions=reactions)

    assert (reaction.emoji, reaction.person, reaction.seen_at) == ("+1", ANA, END_OF_TIME)
    assert (type(gap), gap.thread) == (Gap, "10.000100")


def test_a_person_goes_by_their_display_name_and_answers_to_the_others():
    user = {"id": "U1", "name": "ana.b", "tz_offset": 0, "profile": {"display_name": "", "real_name": "Ana Braga"}}

    assert person_from_user(user) == Person(id="U1", name="Ana Braga", aliases=("ana.b",), utc_offset=0)


@pytest.mark.parametrize("ts", [None, 10.5, "soon", "nan", "-1", "1e99"])
def test_a_message_needs_a_timestamp(ts):
    with pytest.raises(InputError, match='"ts" must be a Slack timestamp'):
        read(ts=ts)


KEYS = [
    "type",
    "subtype",
    "text",
    "user",
    "bot_id",
    "blocks",
    "elements",
    "attachments",
    "reactions",
    "users",
    "count",
    "message",
    "room",
    "edited",
    "ts",
]
WORDS = [
    "rich_text",
    "section",
    "user",
    "mrkdwn",
    "message_changed",
    "huddle_thread",
    "tombstone",
    "bot_message",
    "1.5",
    "<@>",
    "<!>",
    "<#|>",
    "*`_~",
]
JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(WORDS) | st.text("<>@#!|&*_~`:\n\0a "),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5),
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from(KEYS[:-1]), JSON))
def test_a_damaged_record_is_read_or_refused_but_never_crashes(record):
    with suppress(InputError):
        assert all(0 <= event.at < END_OF_TIME for event in read(**record))


def speakers(records):
    events = [event for record in records for event in events_from_history(record, Names())]
    return Counter(
        ("bot" if e.sender.bot else "person") if isinstance(e, Message) else type(e).__name__ for e in events
    )


def test_real_exports_give_all_that_people_and_bots_said(shared):
    with zipfile.ZipFile(shared / "data/exports/slack_export.zip") as archive:
        days = [archive.read(name) for name in archive.namelist() if "/" in name and name.endswith(".json")]
    dumped = [path.read_bytes() for path in (shared / "data/exports/slack_slackdump").glob("*/*.json")]

    assert speakers(r for day in days for r in json.loads(day)) == {"person": 53, "bot": 97, "Join": 8, "Reaction": 1}
    assert speakers(r for day in dumped for r in json.loads(day)) == {"person": 13, "bot": 1, "Join": 1, "Deletion": 1}


def test_translating_does_not_load_the_sdk():
    probe = (
        "import sys, adapters.slack.translation.history; sys.exit(bool({'slack_sdk', 'aiohttp'} & set(sys.modules)))"
    )

    assert subprocess.run([sys.executable, "-c", probe], check=False).returncode == 0
