"""How people open a meeting in a channel, answer its roll call, excuse themselves and close it."""

from core.events import Person
from core.language.mood import AUXILIARIES, CONDITIONS, has_question_mark, is_question, lead_in
from core.language.periods import time_positions
from core.language.phrases import Phrases, words_in
from core.language.places import is_here
from core.language.sentences import Clause, Sentence, opening, opening_words
from core.language.subjects import is_content, terms, terms_for
from core.language.tokens import Shape
from core.ledger.people import People, stranger
from core.ledger.said import Said

MEETINGS = Phrases("""
    meeting, standup, stand up, retro|retrospective, sync, huddle, call, checkin, check in, planning, review, kickoff,
    session, scrum, daily, triage, grooming|refinement, postmortem|post-mortem, debrief, briefing, workshop, raid,
    war room, all-hands, all hands, roll call, rollcall, roll-call, practice, rehearsal, demo, weekly, townhall,
    town hall, council, handoff|handover, follow-up, office hours, catch-up|catchup, crit, club, agm, bridge, class,
    training, seminar, hour
""")
# Words for a meeting that do not say which.
GENERIC = terms_for(
    "#topic topic meeting call huddle session roll rollcall team weekly daily morning quick today regular usual async"
)

_UNDER_WAY = Phrases("""
    starting|started|starts|start|begins|beginning|begun|began|commencing|commenced, is|'s|are open|live|on|underway|up,
    now, time, to order, in session|progress, kicking|kick|kicks off, opening|opened|open, welcome to, :thread:, thread,
    lets do|go, under way, underway, convened|convening, go, going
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
    #endmeeting, adjourned, that 's|is a wrap, that 's|is it|all|everything, thanks all|everyone|team|folks,
    thank you all|everyone, see you all|next|tomorrow, we are done, wrapping up, lets wrap, back to work
""")
_ELSEWHERE = Phrases("""
    zoom, meet, teams, webex, huddle, voice, vc, conference|meeting|board room, in room, link, dial, jitsi, upstairs,
    kitchen, in person, come to, join us|the|at, hop on|in, jump on|in
""")
_EXCUSES = Phrases("""
    can|will|could not make|join|attend|be|come|stay, not going to make|be, miss|missing|missed, skip|skipping, regrets,
    apologies, out today|sick, off today|sick, without me, not joining|attending|coming|here|there|in, stuck in|on|at,
    am out|off|away|sick|travelling|traveling, ooo, pto, catch up later, read the notes|minutes|log,
    have to|a conflict|clash, another meeting|call, unrelated, wrong channel, sorry to interrupt, count me out,
    running late, be late, on leave|holiday
""")
_HERE = Phrases(
    "here, present, o /, .hello|hello, hi, in, :wave:, :raising_hand:, :raised_hand:, joined, checking in, me, aye"
)
_JOINED = Phrases("joined, has joined, entered, connected, is here|present, checked in, dialled|dialed in")
_ROSTERS = words_in("present attendees attending attended participants attendance")
_AWAY = Phrases("""
    absent, regrets, apologies, missed, missing, pto, vacation, holiday, sick, ooo, excused,
    not joining|attending|here|present, can|could|will not attend|make|join|be, did not check|attend|join,
    is|'s out|off|away, no-show
""")


def opens(said: Said) -> str | None:
    """The title of the meeting that a message opens, if it opens one."""
    if said.text.startswith("#startmeeting"):
        return f"{said.text.removeprefix('#startmeeting').strip()[:60]} meeting".strip()
    for sentence in opening(said.text)[:3]:
        for clause in sentence.clauses:
            if (noun := _meeting_noun(clause)) and _is_about_now(clause, noun) and _is_opening(clause, noun, said):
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
    is_later = _NOT_NOW.occur_in(clause.words) or CONDITIONS.occur_in([*clause.before, *clause.words[: noun[0]]])
    return not (has_time or is_asked or is_later or _OVER.occur_in(clause.words) or len(clause.words) > 14)


def _is_opening(clause: Clause, noun: tuple[int, int], said: Said) -> bool:
    before, after = clause.words[lead_in(clause) : noun[0]], clause.words[noun[1] :]
    if "i" in before or clause.words[noun[0]] in ("roll", "rollcall", "roll-call"):
        return "i" not in before
    cue = _UNDER_WAY.find(after)
    between = clause.tokens[noun[1] : noun[1] + cue[0]] if cue else []
    if cue and (after[0] == "for" or all(t.word in _LINKING or t.quoted or not t.is_wordlike for t in between)):
        return True
    # On their own, these are as often verbs.
    if clause.words[noun[0]] in ("call", "review", "demo", "hour", "check", "class") and len(before) == 0:
        return False
    is_heading = (
        not clause.offset and AUXILIARIES.isdisjoint(clause.words) and (not after or after[0] in ("for", "in", "here"))
    )
    rest = clause.after[:8]
    is_begun = invites(said) or (_UNDER_WAY.occur_in(rest) and not _NOT_NOW.occur_in(rest))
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
    if not (by_host or said.topics or "#" in said.text):
        return False
    for sentence in opening(said.text):
        if has_question_mark(sentence):
            continue
        for clause in sentence.clauses:
            is_named = MEETINGS.occur_in(clause.words) or len(clause.words) <= 2
            is_own = by_host or (MEETINGS.occur_in(clause.words) and set(terms(clause.tokens)) & (name | GENERIC))
            if (
                is_own
                and is_named
                and _OVER.occur_in(clause.words)
                and {"after", "when", "once", "not", "will"}.isdisjoint(clause.words)
            ):
                return True
            if (by_host and _FAREWELLS.occur_in(clause.words) and "joining" not in clause.words) or clause.words[
                0
            ] == "#endmeeting":
                return True
    return False


def makes_excuses(said: Said) -> bool:
    """Whether a message sent during a meeting says that its sender is not in it."""
    return any(
        _EXCUSES.occur_in(clause.words)
        and (
            clause.word(lead_in(clause)) in ("i", "can", "will", "not")
            or (
                not any(t.capital for t in clause.tokens[1:])
                and not {"he", "she", "is", "'s", "from"} & set(clause.words)
            )
        )
        for sentence in opening(said.text)[:1]
        for clause in sentence.clauses
    )


def answers_roll_call(said: Said) -> bool:
    words = opening_words(said.text)
    found = _HERE.find(words[:4])
    return found is not None and (len(words) <= 4 or words[found[0]] in ("here", "present"))


def reported_attendance(said: Said, people: People) -> tuple[list[Person], list[Person]]:
    """Whom a message says is present, and whom absent: a bot's "Ana joined", a transcript's line, a roll."""
    present: list[Person] = []
    absent: list[Person] = []
    for sentence in opening(said.text):
        if has_question_mark(sentence) and ":" not in sentence.words[:4]:
            continue
        named = [name.people[0] for name in people.names_in(sentence.tokens) if len(name.people) == 1]
        if speaker := _announced(sentence, said, people):
            present.append(speaker)
        elif _AWAY.occur_in(sentence.words) or sentence.words[:1] == ["no"]:
            cut = next(
                (
                    at
                    for at, word in enumerate(sentence.words)
                    if word == "absent" and sentence.words[at + 1 : at + 2] == [":"]
                ),
                0,
            )
            absent.extend(name.people[0] for name in people.names_in(sentence.tokens[cut:]) if len(name.people) == 1)
        elif ":" in sentence.words[:3] and not _ROSTERS.isdisjoint(sentence.words[:2]):
            present.extend(named)
    return present, absent


def _announced(sentence: Sentence, said: Said, people: People) -> Person | None:
    """The person in "Ana Silva joined the call", or in a transcribing bot's "Ana Silva: ..."."""
    tokens = sentence.tokens
    start = next((at for at, token in enumerate(tokens) if token.is_wordlike), 0)
    is_scribe = said.sender.bot or any(
        word in said.sender.name.lower() for word in ("bot", "scribe", "transcri", "notetaker")
    )
    for end in range(start + 1, min(start + 4, len(tokens))):
        if _JOINED.length_at(sentence.words, end) or (is_scribe and sentence.words[end] == ":"):
            name = people.name_at(tokens[:end], start)
            if name and name.end == end:
                return name.people[0] if len(name.people) == 1 else None
            is_name = (
                all(token.capital and is_content(token) for token in tokens[start:end]) and sentence.words[end] != ":"
            )
            return stranger(sentence.source[tokens[start].start : tokens[end - 1].end]) if is_name else None
    return None
