import pytest

from core.events import Person
from core.findings import Severity
from tests.core.chat import DAY, GREEN, GREY, RED, YELLOW, cited
from tests.fakes.chatter import person


@pytest.fixture(autouse=True)
def _everyone_has_spoken(chat):
    chat.play("ana: morning", "bo: morning", "cy: hello")


@pytest.mark.parametrize(
    ("speaker", "claim"),
    [
        ("cy", "@Bo wasn't mentioned"),
        ("cy", "Bo was never tagged"),
        ("cy", "nobody pinged Bo"),
        ("cy", "I think Bo wasn't mentioned"),
        ("cy", "@Bo wasn’t mentioned"),
        ("bo", "nobody tagged me"),
        ("bo", "I wasn't mentioned"),
        ("bo", "no one pinged me"),
        ("bo", "I never got tagged"),
        ("bo", "pretty sure I was never pinged"),
    ],
)
def test_denying_a_real_mention_is_critical(chat, speaker, claim):
    mention = chat.post("ana", "@Bo the rollout plan is up")

    [finding] = chat.say(speaker, claim)

    assert (finding.kind, finding.verdict, finding.severity) == ("mention", RED, Severity.CRITICAL)
    assert cited(finding) == {mention}


def test_the_claim_is_not_itself_the_mention(chat):
    [finding] = chat.say("ana", "@Bo wasn't mentioned")

    assert (finding.verdict, finding.severity) == (GREEN, Severity.INFO)


def test_nor_is_an_earlier_claim_of_the_same_sort(chat):
    chat.say("ana", "@Bo wasn't mentioned")

    assert chat.accusations("cy", "@Bo wasn't mentioned") == []


@pytest.mark.parametrize("near_miss", ["@here the rollout plan is up", "Bo wrote the rollout plan"])
def test_a_group_ping_or_a_bare_name_only_disputes_the_denial(chat, near_miss):
    chat.say("ana", near_miss, pings_group=near_miss.startswith("@"))

    assert chat.verdict("cy", "Bo wasn't mentioned") is YELLOW


def test_mentioning_oneself_does_not_count(chat):
    chat.say("bo", "note for @Bo: renew the certificate")

    assert chat.accusations("bo", "nobody tagged me") == []


def test_the_platform_says_who_was_pinged(chat):
    chat.say("ana", "@Bo the plan is up", mentions=())
    assert chat.accusations("bo", "nobody tagged me") == []

    chat.say("ana", "@Robert the plan is up", mentions=(person("Bo"),))
    assert chat.verdict("bo", "nobody tagged me") is RED


def test_a_true_claim_to_have_tagged_someone_cites_the_tag(chat):
    mention = chat.post("ana", "@Bo the rollout plan is up")

    [finding] = chat.say("ana", "I tagged Bo above")

    assert (finding.verdict, cited(finding)) == (GREEN, {mention})


@pytest.mark.parametrize(("claim", "verdict"), [("I tagged Bo above", RED), ("I tagged Bo", GREY)])
def test_a_missing_tag_counts_only_if_the_claim_puts_it_here(chat, claim, verdict):
    assert chat.verdict("ana", claim) is verdict


def test_a_missing_tag_is_a_warning(chat):
    [finding] = chat.say("ana", "I tagged Bo above")

    assert finding.severity is Severity.WARNING


def test_in_a_closed_world_every_claim_is_about_here(closed_chat):
    closed_chat.play("ana: morning", "bo: morning")

    assert closed_chat.verdict("ana", "I tagged Bo") is RED


def test_a_gap_may_hide_the_tag(chat):
    chat.outage()

    assert chat.verdict("ana", "I tagged Bo above") is GREY


def test_a_gap_does_not_excuse_denying_a_tag_that_we_saw(chat):
    chat.say("ana", "@Bo the rollout plan is up")
    chat.outage()

    assert chat.verdict("bo", "nobody tagged me") is RED


def test_a_thread_is_the_scope_of_a_claim_in_it(chat):
    tagged, untagged = chat.play("ana: @Bo the rollout plan is up", "cy: the invoice run failed")

    assert chat.verdict("bo", "I wasn't mentioned", thread=untagged) is GREEN
    assert chat.verdict("bo", "I wasn't mentioned", thread=tagged) is RED


def test_a_mention_from_last_week_is_not_in_the_conversation(chat):
    chat.say("ana", "@Bo the rollout plan is up")
    chat.wait(7 * DAY)

    assert chat.accusations("bo", "nobody tagged me") == []


def test_a_later_mention_does_not_count(chat):
    chat.play("bo: nobody tagged me", "ana: @Bo sorry, here is the plan")

    assert chat.contradictions == []


def test_a_name_that_fits_two_people_is_not_held_to_one_of_them(chat):
    lee, roy = Person(id="u1", name="Sam Lee"), Person(id="u2", name="Sam Roy")
    chat.say(lee, "hi")
    chat.say(roy, "hi")
    chat.say("ana", "@Sam Lee the plan is up", mentions=(lee,))

    assert chat.accusations("cy", "Sam wasn't mentioned") == []
    assert chat.verdict("cy", "Sam Lee wasn't mentioned") is RED


@pytest.mark.parametrize(
    "text",
    [
        "was Bo mentioned?",
        "wasn't Bo tagged?",
        "if Bo wasn't mentioned, add him",
        "Bo shouldn't be tagged on these",
        "please don't tag Bo",
        "maybe Bo wasn't mentioned?",
        "> Bo wasn't mentioned",
        "`Bo wasn't mentioned`",
        "the deadline wasn't mentioned",
        "nobody tagged the release",
    ],
)
def test_what_is_no_claim_about_a_mention(chat, text):
    chat.say("ana", "@Bo the rollout plan is up")

    assert chat.say("cy", text) == []


@pytest.mark.parametrize(
    "claim", ["Bo wasn't mentioned in the email", "Bo wasn't tagged on the pull request", "nobody pinged Bo in #ops"]
)
def test_a_claim_about_somewhere_else_is_not_contradicted_from_here(chat, claim):
    chat.say("ana", "@Bo the rollout plan is up")

    assert chat.accusations("cy", claim) == []


def test_a_poll_bots_list_of_voters_only_disputes_the_denial(chat):
    chat.say(Person(id="poll", name="Polly", bot=True), "Lunch poll\nTacos: @Bo\nSoup: @Cy")

    assert chat.verdict("bo", "nobody tagged me") is YELLOW


def test_a_tag_that_was_edited_in_pings_nobody(chat):
    chat.edit(chat.post("ana", "db is down"), "db is down @Bo")

    assert chat.verdict("bo", "I never got pinged") is YELLOW
