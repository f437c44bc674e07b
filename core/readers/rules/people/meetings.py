"""How people open and close a meeting in a channel, and say who is there."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from core.acts.base import Act, Who
from core.acts.people import MEETINGS, Attend, CloseMeeting, OpenMeeting
from core.readers.context import Context
from core.readers.names import stranger
from core.readers.rules.grammar import Form, Grammar, Slot
from core.readers.rules.slots import anyone, number, several
from core.record.entries import Filed, Turn
from core.text.mood import is_conditional, is_question
from core.text.periods import HOUR, WEEKDAYS, time_positions
from core.text.phrases import Phrases, words_in
from core.text.places import is_here
from core.text.sentences import Clause, sentences_of
from core.text.sieve import Sieve
from core.text.subjects import is_content, term_of, terms_for, terms_of
from core.text.tokens import Shape

_ONLY_MEETINGS = Phrases("""
    meeting|standup|retro|retrospective|huddle|checkin|scrum|grooming|refinement|postmortem|post-mortem|debrief,
    all-hands|townhall|kickoff|kick-off|planning|triage|agm|rollcall|roll-call|sync-up|catch-up|catchup,
    stand|sync up, check in, roll call, all hands, town hall, office hours, war room, post mortem
""")
MEETING_NOUNS = Phrases.of(
    _ONLY_MEETINGS,
    Phrases("""
        call|sync|review|session|daily|weekly|briefing|workshop|raid|practice|rehearsal|demo|council|handoff|handover,
        crit|critique|club|bridge|class|training|seminar|committee|assembly|scrim|lecture|brainstorm|walkthrough,
        follow-up|followup|hangout|meetup|tutorial|showcase|conference|rounds|lesson|readout|run-through|jam|circle,
        toolbox talk, study group, quiz|movie night
    """),
)
PLURALS = words_in("meetings standups retros huddles calls syncs reviews sessions checkins check-ins raids")
MEETING_WORDS = (MEETING_NOUNS.trigger_words - {"all", "post"}) | words_in("mtg hands mortem") | PLURALS
# Words for a meeting that do not say which.
GENERIC = terms_for("meeting call huddle session roll rollcall team weekly daily morning quick regular usual async")
ROLL = term_of("roll")

_INVITES = Phrases("""
    roll call, updates|update|blockers|attendance|agenda|post|drop|share|here|in-channel|thread|:thread:|go, say hi,
    who is|'s in|around|present|at|about, sound off, went well, to order, first item|up, transcript, short|quick one,
    check|report|dive|sign in, status|reply|below|everyone|yesterday|numbers|presence, in session, who made it
""")
_ROLL_CALL = re.compile(
    r"(?i)\b(?:roll ?call|sound off|who(?:['’]?s| is|['’]ve we| have we) (?:here|on|present|got)|say (?:hi|hello)"
    r"|let['’]?s (?:start|begin))(?: today| again)?(?:[.,!?]|$)"
).search
_ELSEWHERE = Phrases("""
    zoom|teams|webex|jitsi|voice|vc|link|dial|upstairs|kitchen|boardroom, google meet, on meet, in room|person,
    conference|meeting|board|big|small room, come to, join us|the|at, hop|jump on|in
""")
_EXCUSES = Phrases("""
    can|will|could not make|join|attend|be|come, not going to make|be, miss|missing|missed|skip|skipping,
    out|off today|sick, without me, not joining|attending|coming|here|there, am out|off|away|sick|travelling|traveling,
    ooo|pto|regrets|apologies, count me out, on leave|holiday|vacation
""")
_MAYBE_AWAY = Phrases("""
    late|stuck|conflict|clash|unrelated|interrupt|notes|recording, another meeting|call, wrong channel, catch up,
    async update, let me in, can not get in|on, can not connect|hear|dial, not working|loading|connecting,
    doctor|dentist|sick|driving|plane|traffic|omw, double booked, on my way, be there, the link, carry on, not today
""")
_ANY_EXCUSE = Sieve(_EXCUSES.required + _MAYBE_AWAY.required, unparsed=True)
_ROLL_ANSWER = re.compile(r"\W*(?:i['’]?m |i am |also )?(?:here|present|o/)(?: too| now)?(?:\W*$|[,.!])", re.IGNORECASE)
_REPORT_WORDS = words_in("joined present attendees participants attending absent apologies regrets")
_ROSTER = re.compile(r"\b(?:(attendees|participants|present|attending)|absent|apologies|regrets): *([^.;\n]+)", re.I)
_END_WORDS = MEETING_WORDS | words_in("adjourned wrap thanks thank that thats")
_MOST_SENTENCES = 4  # a meeting is opened at the start of a message


def _title(clause: Clause, at: int, _context: Context) -> Iterator[tuple[int, str]]:
    """Such as "our weekly QA review", without its first word."""
    times = time_positions(clause.words)
    at += clause.tokens[at].shape is Shape.MENTION
    while clause.word(at) in ("the", "our", "this", "a", "'s") or (at in times and clause.word(at + 1) == "'s"):
        at += 1 + (clause.words[at : at + 2] in (["this", "week"], ["this", "morning"]))
    found = []
    for position in range(at, min(at + 5, len(clause.words))):
        if length := MEETING_NOUNS.length_at(clause.words, position):
            found.append((position + length, clause.text(at, position + length)))
        elif not is_content(clause.tokens[position]) or clause.words[position] in ("tomorrow", "next", "last"):
            break
    yield from reversed(found)


def _word(clause: Clause, at: int, _context: Context) -> list[tuple[int, None]]:
    return [(at + 1, None)] * (is_content(clause.tokens[at]) or clause.words[at] in ("the", "our", "'s", "this"))


_PARTS = {
    "meeting": "{title} [{number}] [for|on|with|before <subject>]",
    "subject": "{word} [{word} [{word} [{word} [{word}]]]]",
    "now": "([right|in] now|here | again|today|tonight|everyone|folks|all|team | in|on [this|the] channel|thread)*",
}
_SLOTS: dict[str, Slot] = {"title": _title, "word": _word, "people": several(anyone), "number": number}
_grammar = partial(Grammar, slots=_SLOTS, parts=_PARTS, fillers=words_in("officially just now hereby"))
_OPENING = _grammar(
    Form("[it 's|is] <meeting> time|thread|o'clock <now> =group"),
    Form("""<meeting> [part <subject>] [is|'s|has] (starting|started|starts|begins|beginning|begun|open|live|on
        | now|underway | under way | kicking|kicks off | in session) <now> [on|in|at <subject> =elsewhere]"""),
    Form("[i|we am|are|will] (starting|opening|beginning|running | kicking off | [it 's|is] time for) <meeting> <now>"),
    Form("(lets | time to) (start|begin|open|do|have | kick off | get started|going with) <meeting> <now> =group"),
    Form("(welcome [everyone|all] to | we are starting) <meeting> <now> =group | lets get <meeting> started|going"),
    Form("[i [am|will]] call|calling <meeting> to order | <meeting> ([is] called | will [please] come) to order"),
    Form("<meeting> <now> =heading"),
)
_CLOSING = _grammar(
    Form("[that 's|is] <meeting> [is|'s|has] done|over|ended|closed|finished|wrapped|adjourned|concluded|complete"),
    Form("[lets | i|we am|are|will] (closing|ending|close|end|adjourn | wrapping|wrap up) [out] <meeting> <now>"),
    Form("([that 's|is the] end of | that concludes|ends|wraps [up] | that 's|is [a wrap on | it|all for]) <meeting>"),
    Form("[we are] adjourned | that 's|is a wrap"),
    Form("(thanks | thank you) all|everyone|team|folks | that 's|is it|all|everything [for today]", farewell=True),
)
_REPORTS = _grammar(
    Form("{people} [has|have] joined [<meeting> | us]"),
    Form("{people} is|are present|attending"),
    Form("{people} (sent|sends|send [his|her|their] apologies|regrets | is|are absent) =absent"),
)


def meeting_acts(context: Context) -> Iterator[Act]:
    if context.message.meeting:
        return
    current = _current(context)
    opening = _opening(context)
    if opening and not (current and _is_part_of(current, opening, context)):
        yield opening
        yield from _reports(context, context.message.id)
    elif current:
        yield from _attendance(context, current.turn.id)
        yield from _reports(context, current.turn.id)
        yield from _transcribed(context, current.turn)
        yield from sorted(_closing(context, current), key=lambda closing: not closing.sure)[:1]


def _current(context: Context) -> Filed[OpenMeeting] | None:
    """The meeting that is on in this thread or, failing that, in the channel."""
    closed = set()
    for filed in (*context.in_thread(MEETINGS, Act), *context.lately(MEETINGS, Act)):
        if isinstance(filed.act, CloseMeeting) and filed.act.sure:
            closed.add(filed.act.meeting)
        elif isinstance(filed.act, OpenMeeting) and context.message.thread in (None, filed.turn.root):
            return None if filed.turn.id in closed else Filed(filed.turn, filed.act)
    return None


def _is_part_of(current: Filed[OpenMeeting], opening: OpenMeeting, context: Context) -> bool:
    """A roll call, or a welcome, at the start of a meeting opens no other."""
    is_soon = context.message.at - current.turn.message.at < HOUR / 2
    name = terms_of(opening.title)
    return is_soon and (ROLL in name or name - GENERIC <= terms_of(current.turn.message.text))


def _opening(context: Context) -> OpenMeeting | None:
    text = context.text
    if text.startswith("#startmeeting"):
        return OpenMeeting(span=(0, len(text)), title=f"{text.removeprefix('#startmeeting')[:60]} meeting".strip())
    if MEETING_WORDS.isdisjoint(context.words) or not _OPENING.may_match(context.words):
        return None
    sentences = sentences_of(text)[:_MOST_SENTENCES]
    for sentence in (each for each in sentences if not MEETING_WORDS.isdisjoint(each.trigger_words)):
        for clause in sentence.clauses:
            match = _OPENING.match(clause, context)
            if not match or is_conditional(clause) or clause.tokens[match.start].quoted:
                continue
            words = [word for each in sentences for word in each.words]
            invites, is_roll_call = _INVITES.occur_in(words), bool(_ROLL_CALL(text)) and "tonight" not in clause.words
            is_bare = words == [*clause.words, "!"] and len(terms_of(text).difference(GENERIC, WEEKDAYS)) == 1
            is_idle = not invites or clause.offset > 3 if match["heading"] else is_question(clause) and not invites
            if is_idle and not is_roll_call and not is_bare:
                continue
            is_named = clause.after[:1] == [":"] and not terms_of(match["title"]) - GENERIC and not match["heading"]
            title = sentence.part(clause.offset + len(clause.words), len(sentence.words)).text() if is_named else ""
            is_linked = any(token.shape is Shape.URL for each in sentences for token in each.tokens)
            points_away = match["elsewhere"] or _ELSEWHERE.occur_in(words) or (is_linked and "agenda" not in words)
            is_huddle = "huddle" in words and terms_of(match["title"]) <= terms_for("huddle quick team")
            is_plain = _ONLY_MEETINGS.occur_in(clause.words) or ((invites or match["group"]) and not match["heading"])
            return OpenMeeting(
                span=match.span,
                title=title[:60] or match["title"],
                elsewhere=bool(points_away or is_huddle) and not is_here(words) and "transcript" not in words,
                sure=is_roll_call or bool(is_plain and not is_idle),
            )
    return None


def _closing(context: Context, current: Filed[OpenMeeting]) -> Iterator[CloseMeeting]:
    if context.text.startswith("#endmeeting"):
        yield CloseMeeting(span=(0, len(context.text)), meeting=current.turn.id)
        return
    by_host = context.message.sender.id == current.turn.message.sender.id
    is_cued = (by_host or not MEETING_WORDS.isdisjoint(context.words)) and _CLOSING.may_match(context.words)
    for clause in context.clauses(_END_WORDS) if is_cued else ():
        match = _CLOSING.match(clause, context)
        if not match or is_question(clause) or is_conditional(clause) or not (by_host or match["title"]):
            continue
        if terms_of(match["title"] or "") - GENERIC <= terms_of(current.turn.message.text):
            yield CloseMeeting(span=match.span, meeting=current.turn.id, sure=not match["farewell"])


def _attendance(context: Context, meeting: str) -> Iterator[Attend]:
    """What the sender says of their own attendance."""
    own = Attend(span=(0, len(context.text)), meeting=meeting)
    if _ROLL_ANSWER.match(context.text):
        yield own
    elif _ANY_EXCUSE.passing(context.words) and (sentences := sentences_of(context.text)):
        for clause in sentences[0].clauses:
            is_about_another = context.names.names_in(clause.tokens) or not {"he", "she"}.isdisjoint(clause.words)
            excuse = _EXCUSES.find(clause.words)  # "the emails go out today" has a subject of its own
            is_about_another = is_about_another or bool(excuse and len(terms_of(clause.text(0, excuse[0] or 1))) > 1)
            if not is_about_another and (_EXCUSES.occur_in(clause.words) or _MAYBE_AWAY.occur_in(clause.words)):
                yield replace(own, absent=True, sure=_EXCUSES.occur_in(clause.words) and len(clause.words) <= 7)
                return


def _reports(context: Context, meeting: str) -> Iterator[Attend]:
    """Whom a bot's notice, or the chair, names as present or absent."""
    if _REPORT_WORDS.isdisjoint(context.words):
        return
    for roster in _ROSTER.finditer(context.text):
        for name in re.split(r",| and ", roster[2]):
            if who := _listed(name.strip(" @*"), context):
                yield Attend(span=roster.span(), meeting=meeting, who=who, absent=not roster[1])
    for clause in context.clauses(_REPORT_WORDS):
        if (match := _REPORTS.match(clause, context)) and not is_question(clause) and not is_conditional(clause):
            for who in match["people"]:
                yield Attend(span=match.span, meeting=meeting, who=who, absent=bool(match["absent"]))


def _transcribed(context: Context, opening: Turn) -> Iterator[Attend]:
    """The speaker of a line that a bot transcribes: "Ana: I'm here"."""
    if context.message.sender.id == opening.message.sender.id and "transcri" in opening.message.text.lower():
        name, colon, _ = context.text[:40].partition(": ")
        if colon and (who := _listed(name.strip("*"), context)) and not _ROSTER.match(context.text):
            yield Attend(span=(0, len(context.text)), meeting=opening.id, who=who)


def _listed(name: str, context: Context) -> Who:
    is_a_name = 0 < len(name.split()) <= 3 and name.istitle() and name not in ("None", "Nobody")
    return context.names.called(name) or ((stranger(name.split()[0]),) if is_a_name else ())
