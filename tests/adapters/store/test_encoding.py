"""The bodies here are what existing stores hold. Add to them; never change them."""

from dataclasses import fields, replace
from typing import get_args

import pytest

from adapters.store.log import encoding
from core import events
from core.events import Event, Person, Poll
from core.findings import Evidence, Finding, Ruling, Severity, Status, Verdict, Withdrawal
from core.statement import Statement, Verb
from tests.fakes.chatter import GENERAL, message

ANA = Person(id="U1", name="Ana", aliases=("ana.b",), bot=True, utc_offset=3600)
ANA_JSON = '{"aliases":["ana.b"],"bot":true,"id":"U1","name":"Ana","utc_offset":3600}'

TERMS = events.Terms(id="v", deadline=9.0, voters=(ANA,), quorum=2)
STORED = [
    (
        events.Message(
            id="7",
            at=1.5,
            sender=ANA,
            text="Which?",
            thread="3",
            reply_to="4",
            mentions=(ANA,),
            pings_group=True,
            url="https://chat.example/7",
            poll=Poll(options=("A", "B"), multiple=True),
            edited_at=2.5,
            meeting="R1",
            spoken=True,
            unsure=True,
        ),
        "message",
        '{"at":1.5,"edited_at":2.5,"id":"7","meeting":"R1","mentions":[ANA],"pings_group":true,'
        '"poll":{"multiple":true,"options":2},"reply_to":"4","sender":ANA,"spoken":true,"thread":"3","unsure":true,'
        '"url":"https://chat.example/7"}',
        {"text": "Which?", "option.0": "A", "option.1": "B"},
    ),
    (
        events.Message(id="8", at=0.0, sender=Person(id="b", name="Bo"), text=""),
        "message",
        '{"at":0.0,"id":"8","pings_group":false,"sender":{"aliases":[],"bot":false,"id":"b","name":"Bo"},'
        '"spoken":false,"unsure":false}',
        {"text": ""},
    ),
    (
        events.Edit(at=2.0, message_id="7", text="Which one?", mentions=()),
        "edit",
        '{"at":2.0,"mentions":[],"message_id":"7","pings_group":false}',
        {"text": "Which one?"},
    ),
    (
        events.VoteCall(at=1.0, message_id="v", person=ANA, text="Go?", poll=Poll(options=("yes",), terms=TERMS)),
        "vote_call",
        '{"at":1.0,"message_id":"v","person":ANA,"poll":{"multiple":false,"options":1,"terms":{"deadline":9.0,'
        '"early":false,"id":"v","needed":0,"quorum":2,"request":"","threshold":"majority","valid_for":0,"veto":false,'
        '"voters":[ANA]}}}',
        {"text": "Go?", "option.0": "yes"},
    ),
    (
        events.Message(id="9", at=9.0, sender=ANA, text="No.", closes=events.Closing(counts=(0, 1), winner=None)),
        "message",
        '{"at":9.0,"closes":{"cancelled_by":"","counts":[0,1],"early":false},"id":"9","pings_group":false,'
        '"sender":ANA,"spoken":false,"unsure":false}',
        {"text": "No."},
    ),
    (
        events.RequestStep(at=2.0, message_id="v", action="used", by="bot"),
        "request_step",
        '{"action":"used","at":2.0,"by":"bot","message_id":"v"}',
        {"text": ""},
    ),
    (events.Deletion(at=3.0, message_id="8"), "deletion", '{"at":3.0,"message_id":"8"}', {}),
    (
        events.Reaction(at=1.5, message_id="7", person=ANA, emoji="👍", added=False, seen_at=9.0),
        "reaction",
        '{"added":false,"at":1.5,"emoji":"👍","message_id":"7","person":ANA,"seen_at":9.0}',
        {},
    ),
    (
        events.ReactionsCleared(at=4.0, message_id="7", emoji="+1"),
        "reactions_cleared",
        '{"at":4.0,"emoji":"+1","message_id":"7"}',
        {},
    ),
    (
        events.PollVote(at=4.0, message_id="7", person=ANA, option=0, seen_at=9.0),
        "poll_vote",
        '{"added":true,"at":4.0,"message_id":"7","option":0,"person":ANA,"seen_at":9.0}',
        {},
    ),
    (
        events.Join(at=5.0, person=ANA, meeting="R1", timed=False),
        "join",
        '{"at":5.0,"meeting":"R1","person":ANA,"timed":false}',
        {},
    ),
    (events.Leave(at=6.0, person=ANA, meeting="R1"), "leave", '{"at":6.0,"meeting":"R1","person":ANA}', {}),
    (
        events.MeetingStart(
            at=5.0, meeting="R1", title="Standup", message_id="9", url="https://chat.example/9", heard=True
        ),
        "meeting_start",
        '{"at":5.0,"heard":true,"meeting":"R1","message_id":"9","url":"https://chat.example/9"}',
        {"title": "Standup"},
    ),
    (events.MeetingEnd(at=7.0, meeting="R1"), "meeting_end", '{"at":7.0,"meeting":"R1"}', {}),
    (
        events.Gap(at=0.0, until=1.0, reason="outage", thread="3"),
        "gap",
        '{"at":0.0,"reason":"outage","thread":"3","until":1.0}',
        {},
    ),
    (events.OptOut(at=8.0, person=ANA, out=False), "opt_out", '{"at":8.0,"out":false,"person":ANA}', {}),
    (
        events.Objection(at=8.0, message_id="7", finding_id="f1", person=ANA),
        "objection",
        '{"at":8.0,"finding_id":"f1","message_id":"7","person":ANA}',
        {},
    ),
    (
        events.Strike(at=9.0, message_id="7", author_id="b", person=ANA),
        "strike",
        '{"at":9.0,"author_id":"b","message_id":"7","person":ANA}',
        {},
    ),
    (
        events.Amendment(
            at=9.0, message_id="7", person=ANA, item="task", action="correct", text="Ship", owner=ANA, due="2027-03-10"
        ),
        "amendment",
        '{"action":"correct","at":9.0,"due":"2027-03-10","item":"task","message_id":"7","owner":ANA,"part":0,'
        '"person":ANA}',
        {"text": "Ship"},
    ),
    (
        events.Reading(
            at=1.5,
            message_id="7",
            edited_at=2.5,
            person=ANA,
            model="m",
            statements=(Statement(act=Verb.QUOTE, span=(0, 5), quote=("3", 0, 9, "f"), people=("Bo",), value="B"),),
        ),
        "reading",
        '{"at":1.5,"complete":true,"edited_at":2.5,"message_id":"7","model":"m","person":ANA}',
        {"statements": '[{"act":"quote","people":["Bo"],"quote":["3",0,9,"f"],"span":[0,5],"sure":true,"value":"B"}]'},
    ),
    (
        events.WebCheck(
            at=1.5,
            message_id="7",
            person=ANA,
            span=(0, 5),
            ruling=Ruling.contradicted("No.", [Evidence(message_id=None, sender="a.org", quote="Not so", url="u")]),
        ),
        "web_check",
        '{"at":1.5,"message_id":"7","pending":false,"person":ANA,"reason":"","span":[0,5]}',
        {
            "ruling": '{"actual":null,"claimed":null,"evidence":[{"quote":"Not so","sender":"a.org","url":"u"}],'
            '"explanation":"No.","hint":null,"severity":"warning","verdict":"contradicted"}'
        },
    ),
    (
        events.WorkCheck(
            at=1.5,
            message_id="7",
            person=ANA,
            span=(0, 5),
            check="test",
            commits=("abc123",),
            branches=("main",),
            ruling=Ruling.supported("Yes.", [Evidence(message_id=None, sender="test", quote="ok")]),
        ),
        "work_check",
        '{"at":1.5,"branches":["main"],"check":"test","commits":["abc123"],"doubt":"","message_id":"7",'
        '"pending":false,"person":ANA,"reason":"","span":[0,5]}',
        {
            "ruling": '{"actual":null,"claimed":null,"evidence":[{"quote":"ok","sender":"test","url":null}],'
            '"explanation":"Yes.","hint":null,"severity":"info","verdict":"supported"}'
        },
    ),
]

FINDING = Finding(
    id="f1",
    channel="eng",
    channel_key="slack:T:C",
    message_id="7",
    thread="3",
    at=1.5,
    url=None,
    sender="Ana",
    sender_id="U1",
    sender_is_bot=False,
    claim="5 votes",
    span=(0, 7),
    kind="vote_count",
    status=Status.WITHDRAWN,
    verdict=Verdict.CONTRADICTED,
    severity=Severity.ERROR,
    claimed=5,
    actual="6",
    explanation="Six. Hint.",
    hint="Hint.",
    evidence=(Evidence(message_id="2", sender="Bo", quote="+1", url="u", at=1.0, sender_id="b", role="ballot"),),
    withdrawal=Withdrawal.NOT_RIGHT,
)
FINDING_JSON = (
    '{"at":1.5,"channel":"eng","channel_key":"slack:T:C","claimed":5,"evidence":[{"at":1.0,"message_id":"2",'
    '"role":"ballot","sender":"Bo","sender_id":"b","url":"u"}],"id":"f1","kind":"vote_count","message_id":"7",'
    '"sender":"Ana","sender_id":"U1","sender_is_bot":false,"severity":"error","span":[0,7],"status":"withdrawn",'
    '"thread":"3","verdict":"contradicted","withdrawal":"not_right"}'
)


def by_slot(encoded):
    return {words.slot: words.text for words in encoded.words}


@pytest.mark.parametrize(("event", "name", "body", "words"), STORED, ids=[case[1] for case in STORED])
def test_an_event_is_stored_as_it_always_was(event, name, body, words):
    body = body.replace("ANA", ANA_JSON)
    encoded = encoding.encode_event(event)

    assert (encoded.type, encoded.body, by_slot(encoded)) == (name, body, words)
    assert encoding.decode_event(name, body, words) == event


def test_an_entry_from_before_a_field_was_added_gets_its_default():
    event = encoding.decode_event("meeting_start", '{"at":5.0,"meeting":"R1"}', {"title": "Standup"})

    assert event == events.MeetingStart(at=5.0, meeting="R1", title="Standup", heard=False)


def test_a_reading_as_release_0_1_0_stored_it_is_still_read():
    body = f'{{"at":1.5,"complete":true,"edited_at":2.5,"message_id":"7","person":{ANA_JSON}}}'
    statements = (
        '[{"act":"quote","comparison":{"agrees":false,"edited_at":null,"message_id":"3","span":[0,9],'
        '"value_span":[2,3]},"negated":false,"number":null,"options":["A"],"person":"Bo","span":[0,5],'
        '"subject":"","sure":true,"value":"B"}]'
    )

    reading = encoding.decode_event("reading", body, {"statements": statements})

    assert reading.statements == (Statement(act=Verb.QUOTE, span=(0, 5), options=("A",), people=("Bo",), value="B"),)


def test_a_finding_is_stored_as_it_always_was_with_each_quote_under_its_author():
    encoded = encoding.encode_finding(FINDING)

    assert encoded.body == FINDING_JSON
    assert encoded.words == [
        ("claim", "U1", "5 votes"),
        ("actual", "U1", "6"),
        ("explanation", "U1", "Six. Hint."),
        ("hint", "U1", "Hint."),
        ("quote.0", "b", "+1"),
    ]
    assert encoding.decode_finding(FINDING_JSON, by_slot(encoded)) == FINDING


def test_a_finding_with_nothing_optional_comes_back_the_same():
    bare = replace(FINDING, thread=None, verdict=None, claimed=None, actual=0, hint=None, withdrawal=None)
    bare = replace(bare, evidence=(Evidence(message_id=None, sender="", quote=""),))
    encoded = encoding.encode_finding(bare)

    assert encoding.decode_finding(encoded.body, by_slot(encoded)) == bare


def test_no_type_of_event_and_no_field_is_left_out_of_the_format():
    layouts = dict(encoding.EVENT_LAYOUTS.values())
    assert set(layouts) == set(get_args(Event)) == {type(case[0]) for case in STORED}

    layouts |= {Person: encoding.PERSON_FIELDS, Evidence: encoding.EVIDENCE_FIELDS, Finding: encoding.FINDING_FIELDS}
    layouts |= {events.Terms: encoding.TERMS_FIELDS, events.Closing: encoding.CLOSING_FIELDS}
    for kind, layout in (layouts | {Poll: "options multiple terms"}).items():
        assert set(layout.split()) == {field.name for field in fields(kind)}, kind


async def test_every_event_comes_back_from_the_store_as_it_went_in(store):
    everything = [case[0] for case in STORED]
    await store.record(GENERAL, everything)
    await store.advance(GENERAL)

    assert await store.events(GENERAL) == everything


async def test_words_are_plain_text_beside_their_author_and_can_be_erased(store, sql):
    early_edit = events.Edit(at=2.0, message_id="1", text="ship on Monday")
    await store.record(GENERAL, [early_edit, message(1, "Ana", "ship on Friday")])
    await store.advance(GENERAL)

    assert sql("SELECT person_id, text FROM words ORDER BY seq") == [
        ("ana", "ship on Monday"),
        ("ana", "ship on Friday"),
    ]
    assert sql("SELECT * FROM log WHERE body LIKE '%ship%'") == []
    sql("DELETE FROM words WHERE person_id = 'ana'")
    assert [event.text for event in await store.events(GENERAL)] == ["", ""]


@pytest.mark.parametrize(
    "odd", ["a\0b", "\ud800", "\ud83d\ude00", "\ufdd00000", "\ufdd0", "'); DROP TABLE log;--", "%_"]
)
async def test_any_text_survives_anywhere(store, odd):
    channel = replace(GENERAL, id=odd, name=odd)
    said = events.Message(id=odd, at=1.0, sender=Person(id=odd, name=odd), text=f"I vote for {odd} {odd}")
    claim = message(2, "Bo", f"3 votes for {odd}")

    assert [await store.record(channel, [said, claim]) for _ in range(2)] == [2, 0]
    assert await store.advance(channel) == await store.findings(channel)
    assert await store.events(channel) == [said, claim]
    assert await store.channels.with_events() == [channel]
