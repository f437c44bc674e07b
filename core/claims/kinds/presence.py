"""Claims about who was at a meeting: "Bo wasn't at standup", "Ana missed the call"."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.claims.actors import ANYONE, Party, is_doubted, may_have_actor, party_at, predicate_at
from core.claims.kind import Claim, Kind
from core.claims.matter import Matter, matter_of, own_statement
from core.claims.readings import at_most_disputed, for_each_person, of_all_parts
from core.claims.scene import Scene
from core.events import Person
from core.findings import Ruling
from core.ledger.meetings.meeting import Meeting
from core.ledger.meetings.openings import GENERIC, MEETINGS, names_meeting, opens
from core.ledger.topics import MEETING
from core.text.mood import INTERJECTIONS, WH_WORDS, is_asserted
from core.text.periods import DAY, WEEK
from core.text.phrases import Phrases, words_in
from core.text.places import is_here
from core.text.sentences import Clause
from core.text.subjects import is_akin, is_content, terms, terms_for, terms_of

_THERE = Phrases("""
    attended|attend|joined|join, showed|show|shown|turned|turn up, showed|show, came|come|went|go to, made|make it,
    made|make, dialled|dialed|dial|checked|check in, took|take|taken part, been to, participated|participate, sat in,
    posted|post in|at
""")
_AWAY = Phrases("""
    missed|miss|skipped|skip|dodged|ditched|no-showed, bailed|flaked on, absent|missing|mia|awol, a no-show, a no show,
    sat out
""")
_BEING = Phrases("at, in, on, present, there, here, part of, around for, with us")
_NO_SIGN = Phrases("no sign of, did not see, never saw")
# These make it a claim about a part of the meeting, or about how someone took part.
_PARTLY = Phrases("""
    most|half|part|some|much|all|rest|start|end|beginning|bit of, first|last|second half|part|bit|ten|few|five, whole,
    entire, late, on time, until, when, while, for long, early, in person, really, fully, minutes|mins,
    the start|end|beginning|vote
""")
_IDLE = terms_for(
    "anyway present absent missing attendance attendee held time morning last two three both single previous shame pity"
)
_NEEDING_NO_MEETING = words_in("there here present absent attended attend showed show a")
_PAST = words_in("was were did been failed came went made took sat shown could")
_SEVERAL = {"two": 2, "2": 2, "three": 3, "3": 3, "both": 2}
TRIGGERS = words_in(
    "attended attend joined join showed show shown turned turn came come went go made make dialled dialed checked "
    "took participated participate take been posted missed miss skipped skip dodged ditched bailed flaked absent "
    "missing mia awol sat wasn wasnt weren werent was were present sign see saw"
)
_VERBS = (_THERE.trigger_words | _AWAY.trigger_words | _BEING.trigger_words | {"sign", "no"}) - {"a"}
_PRONOUNS = ANYONE - {"and", "or", "but", "one"}
_OCCASIONS = MEETINGS.trigger_words | _NEEDING_NO_MEETING - {"a"} | {"mtg"}


@dataclass(frozen=True, slots=True, kw_only=True)
class PresenceClaim(Claim):
    who: Party
    absent: bool
    occasion: Matter
    words: list[str]
    is_only: bool  # "only Ana came"
    is_named: bool  # it says "meeting", "call" or the like


def read(scene: Scene) -> Iterator[PresenceClaim]:
    if not ("no-show" in scene.said.text or may_have_actor(scene, _VERBS, _PRONOUNS)) or (
        _OCCASIONS.isdisjoint(scene.words) and not _follows_a_meeting(scene)
    ):
        return
    for clause in scene.clauses(TRIGGERS):
        if (found := _wording(clause, scene)) is None:
            continue
        who, verb, absent = found
        own = own_statement(clause, max(verb[1], who.end))
        rest = own.part(max(verb[1], who.end))
        is_named = MEETINGS.occur_in(rest.words)
        is_bare = clause.words[verb[0]] in _NEEDING_NO_MEETING
        if _misses_something_else(clause.words[verb[0]], rest) or _is_of_another_occasion(clause):
            continue
        is_stated = is_asserted(clause, verb[0], doubting=is_doubted(clause, who.start))
        if not is_stated or not (is_named or is_bare or _may_name_a_meeting(rest, scene)):
            continue
        occasion = matter_of(_first_phrase(rest), scene, ())
        occasion = Matter(occasion.terms - GENERIC - _IDLE, occasion.compounds)
        is_known = occasion and any(_is_named(meeting, occasion) for meeting in scene.meetings)
        if (is_named or is_known or (is_bare and not occasion)) and not _PARTLY.occur_in(own.words):
            words = [*clause.before, *own.words]
            claimed = "absent" if absent else "present"
            yield PresenceClaim(
                span=own.span(0 if is_doubted(clause, who.start) else min(who.start, verb[0])),
                claimed=claimed,
                who=who,
                absent=absent,
                occasion=occasion,
                words=words,
                is_only=clause.word(who.start - 1) == "only",
                is_named=is_named,
            )


def _is_of_another_occasion(clause: Clause) -> bool:
    """ "... while I was away", "the meeting where ...", and "sorry I missed the call", which may be a telephone's."""
    is_apology = "sorry" in (*clause.before, *clause.words) and clause.words[-3:] == ["missed", "the", "call"]
    return is_apology or "where" in clause.words or clause.after[:1] in (["while"], ["when"])


def _misses_something_else(verb: str, rest: Clause) -> bool:
    """ "Missed your call", "missed my question at standup"."""
    meeting = MEETINGS.find(rest.words)
    is_within = meeting is not None and not {"at", "in", "during", "from", "of"}.isdisjoint(rest.words[1 : meeting[0]])
    is_modifier = meeting is not None and rest.word(meeting[1]) in ("notes", "minutes", "invite", "recording", "recap")
    return verb.startswith(("miss", "skip")) and (is_within or is_modifier or rest.word(0) in ("your", "my", "a"))


def _follows_a_meeting(scene: Scene) -> bool:
    return any(said.topics & MEETING and opens(said.text) for said in scene.view.recent(15, WEEK))


def _first_phrase(words: Clause) -> Clause:
    """ "The raid" in "the raid lol why are they on the list"; but all of "the call with the auditors"."""
    first = next((at for at, token in enumerate(words.tokens) if is_content(token)), 0)
    ends = (
        at
        for at in range(first, len(words.words))
        if words.words[at] in INTERJECTIONS | WH_WORDS | {"and", "as", "about"}
        or words.words[at : at + 2] in (["to", "go"], ["to", "do"])
    )
    return words.part(0, next(ends, len(words.words)))


def _may_name_a_meeting(words: Clause, scene: Scene) -> bool:
    nouns = set(terms(words.tokens))
    recent = (said for said in scene.view.recent(100, WEEK) if said.topics & MEETING) if nouns else ()
    return any(nouns & terms_of(said.text) and opens(said.text) for said in recent)


def _wording(clause: Clause, scene: Scene) -> tuple[Party, tuple[int, int], bool] | None:
    """Who is spoken of, the words that place them, and whether they are said to have been away."""
    if (sign := _NO_SIGN.find(clause.words)) and (who := party_at(clause, sign[1], scene)):
        return (who, sign, True) if clause.words[sign[0]] == "no" else None
    for phrases, away in ((_AWAY, True), (_THERE, False), (_BEING, False)):
        for verb in phrases.spans(clause.words):
            start = verb[0] - (clause.word(verb[0] - 1) == "marked")
            predicate = predicate_at(clause, start, scene)
            between = clause.words[predicate.start : verb[0] + 1]
            is_past = not _PAST.isdisjoint(between) or between[-1].endswith("ed")
            is_now = scene.rules.closed_world and between[-1] in ("here", "present", "absent")
            if (
                predicate.subject
                and predicate.subject.members
                and (is_past or is_now)
                and (phrases is not _BEING or predicate.passive or "'s" in between)
            ):
                return predicate.subject, verb, predicate.negated != away
    return None


def _is_named(meeting: Meeting, occasion: Matter) -> bool:
    return all(is_akin(term, meeting.name) for term in occasion.terms)


def check(claim: PresenceClaim, scene: Scene) -> Ruling:
    """Find the meeting that is meant, and look for the person in it."""
    meetings = _meetings_meant(claim, scene)
    if not meetings:
        if scene.rules.closed_world and not claim.occasion:
            return for_each_person(claim.who, lambda person: _check_conversation(claim, person, scene))
        return Ruling.unverifiable("No such meeting is on record here.")
    named = {person.id for people in claim.who.members for person in people}
    others = [
        attendee
        for attendee in meetings[0].attendees.values()
        if attendee.is_certain and attendee.person.id not in named
    ]
    others = [
        other
        for other in others
        if not meetings[0].opening or other.person.id not in (meetings[0].opening.sender.id, scene.speaker.id)
    ]
    if claim.is_only and not claim.absent and others:
        return Ruling.contradicted(
            f"{others[0].person.name} was there too ({meetings[0].title}).", others[0].evidence, actual="present"
        )
    several = next((count for word, count in _SEVERAL.items() if word in claim.words[-6:]), 1)
    if {"not", "both"} <= set(claim.words) and several > 1:
        return Ruling.unverifiable("It may mean one of them, or neither.")
    if several > 1:
        return for_each_person(
            claim.who, lambda person: of_all_parts(_check_person(claim, person, m, scene) for m in meetings[:several])
        )
    return for_each_person(claim.who, lambda person: _check_latest(claim, person, meetings, scene))


def _meetings_meant(claim: PresenceClaim, scene: Scene) -> list[Meeting]:
    """The meetings that fit, the latest first."""
    meetings = [meeting for meeting in reversed(scene.meetings) if _is_named(meeting, claim.occasion)]
    if period := scene.period(claim.words):
        return [meeting for meeting in meetings if period.holds(meeting.start)]
    if in_thread := [m for m in meetings if m.opening and m.opening.root == scene.said.thread]:
        return in_thread
    if {"first", "earlier", "previous", "other"} & set(claim.words[-5:]):
        return meetings[1:] if len(meetings) == 2 else []
    patience = WEEK + DAY if claim.occasion else 2 * DAY if claim.is_named else DAY / 2
    return meetings if meetings and scene.now - meetings[0].start <= patience else []


def _check_latest(claim: PresenceClaim, person: Person, meetings: list[Meeting], scene: Scene) -> Ruling:
    ruling = _check_person(claim, person, meetings[0], scene)
    # "The meeting" may be any of the day's, if they go by different names.
    later = (said for said in scene.view.history if said.at - meetings[0].start > DAY / 2 and said.topics & MEETING)
    if not scene.period(claim.words) and any(
        (title := names_meeting(said)) and terms_of(title) & terms_of(meetings[0].title) for said in later
    ):
        return at_most_disputed(ruling, "There seems to have been another since.")
    rivals = [
        m
        for m in meetings[1:4]
        if meetings[0].start - m.start < DAY / 2 and not (claim.occasion and m.title == meetings[0].title)
    ]
    if ruling.verdict is ruling.verdict.CONTRADICTED and any(
        _check_person(claim, person, m, scene).verdict is ruling.verdict.SUPPORTED for m in rivals
    ):
        return Ruling.disputed(f"{ruling.explanation} The claim is true of another meeting that day.", ruling.evidence)
    return ruling


def _check_person(claim: PresenceClaim, person: Person, meeting: Meeting, scene: Scene) -> Ruling:
    attendee = meeting.attendees.get(person.id)
    absence = meeting.absences.get(person.id)
    if attendee and (attendee.is_certain or scene.rules.closed_world):
        ruling = Ruling.contradicted if claim.absent else Ruling.supported
        return ruling(f"{person.name} was there ({meeting.title}).", attendee.evidence, actual="present")
    if attendee and not absence:
        return Ruling.disputed(
            f"{person.name} wrote here at the time, but perhaps not as part of it ({meeting.title}).", attendee.evidence
        )
    shown = f"The record has no sign of {person.name} there ({meeting.title})."
    thread = meeting.opening.thread if meeting.opening else None
    if not scene.is_whole(meeting.start, thread=thread) or any(
        p.id == person.id for p in scene.view.unrecorded(meeting.start)
    ):
        return Ruling.unverifiable(f"{shown} Part of the record is missing.")
    evidence = [absence] if absence else [meeting.opening.cite()] if meeting.opening else []
    if claim.absent:
        return (
            Ruling.unverifiable(f"{shown} It was held elsewhere.")
            if meeting.is_elsewhere and not absence
            else Ruling.supported(shown, evidence, actual="absent")
        )
    if attendee or meeting.is_elsewhere or not (is_here(claim.words) or scene.rules.closed_world):
        return Ruling.unverifiable(f"{shown} They may have been there without a word.")
    return Ruling.contradicted(shown, evidence, actual="absent")


def _check_conversation(claim: PresenceClaim, person: Person, scene: Scene) -> Ruling:
    """Where nothing happens elsewhere, any message proves presence."""
    spoken = [said.cite() for said in scene.thread or scene.conversation if said.sender.id == person.id]
    if not spoken and (why := scene.why_silence_proves_nothing(person)):
        return Ruling.unverifiable(why)
    ruling = Ruling.supported if bool(spoken) != claim.absent else Ruling.contradicted
    shown = f"{person.name} has spoken here." if spoken else f"The record has no sign of {person.name} here."
    ruled = ruling(shown, spoken[-2:], actual="present" if spoken else "absent")
    if (claim.is_named or scene.period(claim.words)) and scene.view.unrecorded(scene.now - DAY):
        return at_most_disputed(ruled, "Someone who is not recorded may have opened the meeting that is meant.")
    return ruled


KIND = Kind(name="presence", triggers=TRIGGERS, read=read, check=check)
