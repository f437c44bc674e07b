"""How people open a meeting in a channel, and close it."""

import re
from functools import lru_cache

from core.ledger.said import Said
from core.ledger.topics import MEETING
from core.text.mood import AUXILIARIES, CONDITIONS, has_question_mark, is_question, lead_in
from core.text.periods import time_positions
from core.text.phrases import Phrases, words_in
from core.text.places import is_here
from core.text.sentences import Clause, opening, opening_words
from core.text.subjects import is_content, terms, terms_for
from core.text.tokens import Shape
from core.text.words import trigger_words

MEETINGS = Phrases("""
    meeting, standup, stand up, retro|retrospective, sync, huddle, call, checkin, check in, planning, review, kickoff,
    session, scrum, daily, triage, grooming|refinement, postmortem|post-mortem, debrief, briefing, workshop, raid,
    war room, all-hands, all hands, roll call, rollcall, roll-call, practice, rehearsal, demo, weekly, townhall,
    town hall, council, handoff|handover, follow-up, office hours, catch-up|catchup, crit, club, agm, bridge, class,
    training, seminar, hour, group, workgroup, circle, forum, assembly, scrim, stream, tutorial, lecture, clinic, event,
    prep, committee, go / no-go, go-no-go, go / no go
""")
# Words for a meeting that do not say which.
GENERIC = terms_for(
    "#topic topic meeting call huddle session roll rollcall team weekly daily morning quick today regular usual async"
)

_UNDER_WAY = Phrases("""
    starting|started|starts|start|begins|beginning|begun|began|commencing|commenced, is|'s|are open|live|on|underway|up,
    now, time, to order, in session|progress, kicking|kick|kicks off, opening|opened|open, welcome to, :thread:, thread,
    lets do|go|begin|start|get|make, begin, a start, under way, underway, convened|convening, go, going
""")
_LINKING = words_in("is 's has just officially of getting now")
_NOT_NOW = Phrases("""
    tomorrow, next, later, soon, shortly, yesterday, will, going to, about to,
    cancelled|canceled|skipped|postponed|moved, not, no, last, after, before, until, reminder,
    min|mins|minutes|hour|hours, top of, should, need|needs, usually, what time, i|my|we have|am, was, were, pr, code,
    since, when, from, to start
""")
_INVITES = Phrases("""
    roll call, rollcall, roll-call, updates, your update, post, say|type here|hi, who is|'s here|in|around|present,
    check in, who do we have, blockers, sound off, attendance, went well, hands up, wave, here, in-channel,
    in channel|thread, present, #startmeeting, to order, agenda, first item|up, drop, share, report
""")
_OVER = Phrases("""
    done, over, ended|ends|end|ending, closed|closing|close|closes, finished, wrapped|wrapping|wrap, adjourned|adjourn,
    concluded|concludes, complete|completed, dismissed
""")
_FAREWELLS = Phrases("""
    #endmeeting, adjourned, that 's|is a wrap, that 's|is it|all|everything, that 's|is the meeting|standup|call,
    thanks all|everyone|team|folks, thank you all|everyone, see you all|next|tomorrow, we are done, wrapping up,
    lets wrap, back to work
""")
_ELSEWHERE = Phrases("""
    zoom, meet, teams, webex, huddle, voice, vc, conference|meeting|board room, in room, link, dial, jitsi, upstairs,
    kitchen, in person, come to, join us|the|at, hop on|in, jump on|in
""")
_ROSTER = re.compile(r"(?:Attendees|Participants|Present):")
_ANNOUNCED = re.compile(r"\W{0,3}(?:Recording|Meeting|Call|Transcription|Huddle) (?:has )?started: ([^.\n]{1,60})")
_NOUN_WORDS = MEETINGS.trigger_words | {"mtg", "go"}
_CLOSING_WORDS = _OVER.trigger_words | words_in("endmeeting thanks thank wrap see back that")


@lru_cache(maxsize=4096)
def opens(text: str) -> str | None:
    """The title of the meeting that a message opens, if it opens one."""
    if text.startswith("#startmeeting"):
        return f"{text.removeprefix('#startmeeting').strip()[:60]} meeting".strip()
    if announced := _ANNOUNCED.match(text):
        return announced.group(1).strip()
    has_roster = _ROSTER.search(text[:1000]) is not None
    for sentence in opening(text)[:3]:
        if _NOUN_WORDS.isdisjoint(sentence.trigger_words):
            continue
        for clause in sentence.clauses:
            if (
                (noun := _meeting_noun(clause))
                and _is_about_now(clause, noun)
                and (has_roster or _is_opening(clause, noun, text))
            ):
                return _title(clause, noun)
    return None


def names_meeting(said: Said) -> str | None:
    """The title of the first meeting that a message speaks of as taking place now, for whatever reason."""
    clauses = (clause for sentence in opening(said.text)[:2] for clause in sentence.clauses)
    named = ((clause, _meeting_noun(clause)) for clause in clauses)
    return next((_title(clause, noun) for clause, noun in named if noun and _is_about_now(clause, noun)), None)


def _meeting_noun(clause: Clause) -> tuple[int, int] | None:
    """In "weekly QA review meeting", the last."""
    found = None
    for start, end in MEETINGS.spans(clause.words):
        if found and not all(map(is_content, clause.tokens[found[1] : start])):
            break
        found = (start, end)
    return found


def _is_about_now(clause: Clause, noun: tuple[int, int]) -> bool:
    has_time = "at" in clause.words and any(token.number or token.shape is Shape.FIGURES for token in clause.tokens)
    is_asked = is_question(clause) and "roll" not in clause.words
    is_later = _NOT_NOW.occur_in(
        [*clause.words[: noun[0]], *clause.words[noun[1] : noun[1] + 3]]
    ) or CONDITIONS.occur_in([*clause.before, *clause.words[: noun[0]]])
    is_later = is_later or (
        "in" in clause.words[noun[1] :]
        and not {"min", "mins", "minutes", "hour", "hours"}.isdisjoint(clause.words[noun[1] :])
    )
    is_later = is_later and not ("will" in clause.words[:3] and "now" in clause.words)
    is_later = is_later or not {"tomorrow", "later", "soon", "shortly"}.isdisjoint(clause.words)
    return not (
        has_time
        or is_asked
        or is_later
        or _OVER.occur_in([*(word for word in clause.words[:1] if word != "close"), *clause.words[noun[1] :]])
        or noun[0] > 8
    )


def _is_opening(clause: Clause, noun: tuple[int, int], text: str) -> bool:
    before, after = clause.words[lead_in(clause) : noun[0]], clause.words[noun[1] :]
    if "i" in before or clause.words[noun[0]] in ("roll", "rollcall", "roll-call"):
        return "i" not in before
    cue = _UNDER_WAY.find(after)
    between = clause.tokens[noun[1] : noun[1] + cue[0]] if cue else []
    if cue and (after[0] == "for" or all(t.word in _LINKING or t.quoted or not t.is_wordlike for t in between)):
        return True
    # On their own, these are as often verbs.
    if (
        clause.words[noun[0]] in ("call", "review", "demo", "hour", "check", "class", "group", "stream", "event")
        and len(before) == 0
    ):
        return False
    is_heading = (
        not clause.offset
        and AUXILIARIES.isdisjoint(clause.words)
        and (not after or after[0] in ("for", "in", "here", "thread", ":thread:"))
    )
    rest = clause.after[:8]
    is_begun = _INVITES.occur_in(opening_words(text)) or (_UNDER_WAY.occur_in(rest) and not _NOT_NOW.occur_in(rest))
    return _UNDER_WAY.occur_in(before[:3]) or (is_heading and is_begun)


def _title(clause: Clause, noun: tuple[int, int]) -> str:
    start = noun[0]
    when = time_positions(clause.words)
    while (
        start
        and start - 1 not in when
        and clause.tokens[start - 1].shape is not Shape.MENTION
        and is_content(clause.tokens[start - 1])
        and not _UNDER_WAY.length_at(clause.words, start - 1)
    ):
        start -= 1
    quoted = [at for at in range(noun[1], len(clause.tokens)) if clause.tokens[at].quoted]
    return clause.text(quoted[0], quoted[-1] + 1) if quoted else clause.text(start, noun[1])


def other_names(said: Said) -> frozenset[str]:
    """Other words of an opening by which people may call the meeting: "the INC-311 call"."""
    return frozenset(term for sentence in opening(said.text)[:1] for term in terms(sentence.tokens))


def invites(said: Said) -> bool:
    return _INVITES.occur_in(opening_words(said.text))


def asks_for_thread(said: Said) -> bool:
    return not {"thread", ":thread:"}.isdisjoint(opening_words(said.text))


def is_held_elsewhere(said: Said) -> bool:
    words = opening_words(said.text)
    is_linked = "://" in said.text and "agenda" not in words
    return (is_linked or _ELSEWHERE.occur_in(words)) and not is_here(words) and not {"text", "transcript"} & set(words)


def closes(said: Said, name: frozenset[str], *, by_host: bool) -> bool:
    if not (by_host or said.topics & MEETING) or _CLOSING_WORDS.isdisjoint(trigger_words(said.text)):
        return False
    sentences = (
        s for s in opening(said.text) if not _CLOSING_WORDS.isdisjoint(s.trigger_words) and s.end - s.start < 100
    )
    clauses = (clause for sentence in sentences if not has_question_mark(sentence) for clause in sentence.clauses)
    return any(_is_closing(clause, name, by_host=by_host) for clause in clauses)


def _is_closing(clause: Clause, name: frozenset[str], *, by_host: bool) -> bool:
    words = clause.words
    if words[0] == "#endmeeting" or (by_host and _FAREWELLS.occur_in(words) and "joining" not in words):
        return True
    is_named = MEETINGS.occur_in(words)
    is_this_one = (
        (is_named or len(words) <= 2) if by_host else is_named and set(terms(clause.tokens)) & (name | GENERIC)
    )
    is_later = not {"after", "when", "once", "not"}.isdisjoint(words) or ("will" in words and "there" not in words)
    return bool(is_this_one) and _OVER.occur_in(words) and not is_later
