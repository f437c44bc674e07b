"""The ways in which people say that someone was tagged, attended or replied, or did not."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from core.acts.base import Who
from core.readers.context import Context
from core.readers.rules.grammar import Form, Grammar, Slot
from core.readers.rules.people.meetings import MEETING_NOUNS, PLURALS
from core.readers.rules.slots import anyone, person, several
from core.text.periods import WEEKDAYS, time_positions
from core.text.phrases import Phrases, words_in
from core.text.places import HERE
from core.text.sentences import Clause
from core.text.subjects import is_content
from core.text.tokens import Shape, Token

_FILLERS = words_in(
    "still already even actually just also ever yet definitely literally clearly totally certainly obviously now um uh "
    "simply both all either too again explicitly specifically completely entirely unfortunately sadly though tho btw "
    "lol fyi indeed apparently smh lmao haha ugh tbh honestly genuinely seriously anyway guys mate dude bro yo then"
)
_IDLE = Phrases("""
    at all, as well, so far, once, anywhere, last, by name, directly, as far as i know|can, i think|believe, afaik|iirc,
    for the record, for sure, this time, thanks, a single time, a while|bit ago|back, like everyone else, today morning,
    one bit, this round, period, whatsoever, to date, as of now|yet, in the first place, again, in fact|fairness|short,
    at any point|time|stage, at the top of, in here, up above|top, on|in anything, for some reason
""")
_ABOUT = words_in("about abt bout re regarding concerning")
_PREPOSITIONS = _ABOUT | words_in("on for with in into over via by when to asking under during")
# These make it a claim about how or when, not whether.
_QUALIFIED = Phrases("""
    in|on time, until|before|within|properly|fully|really|immediately|promptly|quickly|correctly|enough|anymore,
    right|straight away, at first, for hours|days|ages|long|most|half|part|much, in full|detail|person, late|early,
    the start|beginning|rest|whole|entire, at|for|by the end, first|second half|part, with anything|any, twice|times,
    other|second|actual|real|more
""")
_DOINGS = words_in("was is saw read got went overslept never did has")
_POINTING = words_in("the our this that 's both either")
_AHEAD = words_in("tomorrow tonight next").union(WEEKDAYS)
_DAYS = _AHEAD | words_in("yesterday today night morning afternoon evening week")
_MOST_TOKENS = 6


def _rest(clause: Clause, at: int, _context: Context) -> Iterator[tuple[int, Clause]]:
    """The rest of a clause, if it only says when, where and about what."""
    end = next((each for each in range(at, len(clause.words) - 2) if clause.words[each] in ("and", "due")), None)
    rest = clause.part(at, end)
    words = [word for word in rest.words if not (rest.word(0) in _ABOUT and word in ("late", "early", "times"))]
    if not _QUALIFIED.occur_in(words) and all(token.word in _PREPOSITIONS for token in telling(rest)[:1]):
        yield len(clause.words), rest


def telling(*clauses: Clause | None) -> list[Token]:
    """Those of the tokens that say neither when nor "here", and are not idle."""
    tokens = [token for clause in clauses if clause for token in clause.tokens]
    words = [token.word for token in tokens]
    idle = time_positions(timing(words)) | HERE.positions(words) | _IDLE.positions(words)
    for at, token in enumerate(tokens):
        if at and words[at - 1] in ("at", "around") and (token.number or token.shape is Shape.FIGURES):
            idle |= {at - 1, at, at + (words[at + 1 : at + 2] in (["am"], ["pm"]))}
        elif token.word in _FILLERS or not token.is_wordlike or (token.word in ("on", "from") and at + 1 in idle):
            idle.add(at)
    return [token for at, token in enumerate(tokens) if at not in idle]


def timing(words: Sequence[str]) -> list[str]:
    """The words, for finding when: "mondays standup" was on Monday, and "about Saturday" says what about, not when."""
    spelt = []
    for at, (before, word) in enumerate(pairwise(("", *words))):
        is_topic = (before == "for" or not _ABOUT.isdisjoint(words[:at])) and before not in ("last", "next")
        is_owner = word.removesuffix("s") in _DAYS and before != "on"
        spelt.append("" if is_topic and word in _AHEAD else word.removesuffix("s") if is_owner else word)
    return spelt


def _words(clause: Clause, at: int, _context: Context) -> Iterator[tuple[int, Clause]]:
    """A few words that tell one thing from another, such as "bank holiday". The shortest comes first."""
    for end in range(at, min(at + _MOST_TOKENS, len(clause.words))):
        if not is_content(clause.tokens[end]) or _QUALIFIED.length_at(clause.words, end):
            return
        yield end + 1, clause.part(at, end + 1)


def _meeting(clause: Clause, at: int, _context: Context) -> Iterator[tuple[int, Clause]]:
    """Such as "yesterday's design review". The longest comes first."""
    ends = []
    for position in range(at, min(at + _MOST_TOKENS + 1, len(clause.words))):
        if length := MEETING_NOUNS.length_at(clause.words, position) or int(clause.words[position] in PLURALS):
            ends.append(position + length)
        elif not is_content(clause.tokens[position]) and clause.words[position] not in _POINTING:
            break
    for end in reversed(ends):
        if not _QUALIFIED.occur_in(clause.words[at:end]):
            yield end + bool(clause.tokens[end : end + 1] and clause.tokens[end].number), clause.part(at, end)


def _vocative(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, Who]]:
    is_called = clause.tokens[at].shape is Shape.MENTION or clause.word(at + 1) == "you"
    yield from person(clause, at, context) if is_called else ()


def _owner(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, Who]]:
    yield from ((end + 1, who) for end, who in person(clause, at, context) if clause.word(end) == "'s")
    if clause.words[at].endswith("s") and (who := context.names.called(clause.words[at][:-1])):
        yield at + 1, who


def _same(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, tuple[Who]]]:
    """The subject that "Bo saw it and never replied" does not repeat."""
    before = clause.sentence.part(0, clause.offset + at)
    names = context.names.names_in(before.tokens) if not at or before.words[-1:] in (["and"], ["but"]) else []
    verb = before.word(names[0].end) if len(names) == 1 and names[0].start == 0 else ""
    if verb in _DOINGS or verb.endswith("ed"):
        yield at, (names[0].who,)


def _when(clause: Clause, at: int, _context: Context) -> Iterator[tuple[int, Clause]]:
    times = time_positions(clause.words)
    if (end := next(each for each in range(at, len(clause.words) + 1) if each not in times)) > at:
        yield end, clause.part(at, end)


_SLOTS: dict[str, Slot] = {"people": several(anyone), "person": person, "owner": _owner}
_SLOTS |= {"rest": _rest, "words": _words, "meeting": _meeting, "when": _when, "same": _same, "vocative": _vocative}
# A verb in its =base form states a fact only after an =auxiliary.
_PARTS = {
    "lead": """[{vocative}] [for the record|minutes | fwiw|afaik|iirc|note|as|yet|meanwhile|besides|hm|huh|yep|nope|nah
        | ngl|poor|like|imo|no | as far as i (know | can tell|see) | (i [can] confirm | my|the records|log|logs
        show|shows) [that] | at least | to be fair|clear|honest | in fact|fairness | turns out | i mean | heads up
        | [i am] pretty|fairly|quite|100 [%] sure | [it] looks|seems|appears|sounds [like|that | as if|though]
        | [i] think|believe|see|notice|noticed|swear|know|realized|realised|reckon|gather [that] | so you know
        | [the] [funny|weird|odd|annoying] thing|problem|point|fact|trouble is [that] | i am afraid|sorry|told|sure
        | [it 's|is] [a] (shame|pity|sucks|annoying|weird|odd|funny|strange | too bad | love|like how) [that]
        | i do not think|believe [that] =denied =doubting] [{when}]""",
    "who": "([neither =denied] [agent] {people} [or {more:people}] | {people:same})",
    "nobody": """(nobody|none | no|not [one | a single | a] agent|person|soul|human|message | not one of you|us|them
        | none|neither of you|us|them =asked) [here =here | in this thread|channel =here | on the team] =denied""",
    "anyone": "(anyone | {by:person})",
    "seen": """([there is|was|'s|are|were|has [been] | i see|have] <no> [sign of a|any] | with <no> | (without
        | i do|have|can not see|seen|have|find | there is|was|has not [been]) a|an|any [single] =denied)""",
    "not": "[not|never [once] =denied]",
    "did": """([did =auxiliary | has|have|had|'s] <not> [only] [bother|bothered|thought|think|remembered to =auxiliary]
        | (failed|forgot|neglected | has|have|is|am|are|'s yet | was|were (unable | not able) | did not manage) to
        =denied =auxiliary | (could not [be bothered to] | never did) =denied =auxiliary
        | (seems|appears | does not =denied seem|appear) to have <not>)""",
    "was": "(was|were|got|is|am|are|'s <not> | [has|have|had|'s|did] <not> been|get|got|gotten|was)",
    "got": "<did> (got|gotten|had|received | get|receive|have =base)",
    "some": "(a|an|any [single] | <no>)",
    "no": "(no|zero | not a|one [single]) =denied",
    "tagged": "(tagged|pinged|mentioned|atted|highlighted|@ | @ 'd|ed|mentioned | (cced|copied [in]) =local)",
    "tag": "(<tagged> | tag|ping|mention =base | cc =base =local | bother|bothered tagging|pinging)",
    "told": "(told|notified|informed|invited|asked|included|copied|cced|address|addressed | looped [me] in) or =denial",
    "ping": "[direct] ping|tag|mention|pings|tags|mentions|@",
    "replied": """(replied|responded|acknowledged|acked | answered =answer | followed up | weighed|chimed in
        | got|gotten|came|come|wrote|written|reported|circled|messaged back | said|say anything back | posted a <reply>
        | (bother|bothered | got|gotten round|around to) replying|responding|answering | (reply|respond|acknowledge
        | answer =answer | get|come|write|report|circle|message back | follow up | weigh|chime in) =base)""",
    "reply": """(reply|replies|response|responses|word|peep|acknowledgement|acknowledgment|ack
        | answer|answers =answer) [back]""",
    "silence": "(nothing [back] | [radio|total|dead] silence|crickets) =denied =silence",
    "request": """((my =mine | our =ours | {asker:owner} | the|that|this | your|his|her|their =unclear) [{about:words}]
        question|questions|message|request|ping|ask|post|comment|note|query|inquiry|q|msg|mention|tag)""",
    "topic": "<request> [from {asker:person}] [about|on|re|regarding|for [the] {topic:words} | to {people}]",
    "asker": "({asker:person} | us =ours)",
    "whom": "[[to] (<request> [from {asker:person}] | <asker> | it|that|this =unclear)]",
    "receiver": "({asker:person} | we =ours | =elided)",
    "from": "[[was|were | has|have [been]] received|come|came] from|off (anyone | {people} [or {more:people}])",
    "there": "(at|in|on | (present|there|here|around|seen | with us | in attendance) at|in|for|on|during | part of)",
    "absent": "(absent|missing|mia|awol | a no-show | a no show | nowhere to be seen|found)",
    "missed": """(missed|skipped|ditched|ghosted|no-showed|dodged|bunked | no showed | bailed|flaked on | blew off
        | sat out | missed|skipped out on | miss|skip =base)""",
    "attended": "(was <there> | <came> [to])",
    "update": "<some> update|status | his|her|their|my|your update|status",
    "gave": "(gave|given|sent|posted|provided|shared | give|send|post|provide|share =base)",
    "showed": "(attended|showed | showed|shown|turned|rocked up | (attend|show | show|turn up) =base)",
    "came": """(<showed> | joined|came|come|participated|appeared | made it | dialled|dialed|checked|signed in
        | took|taken part | hopped|jumped on | bother|bothered (showing|turning up | attending|joining|coming)
        | (join|participate|appear | make it | dial [in] | check|sign in | take part | hop|jump on) =base)""",
}


def _grammar(*patterns: str) -> Grammar:
    forms = (Form(f"<lead> =start ({pattern}) [{{rest}}]") for pattern in patterns)
    return Grammar(*forms, slots=_SLOTS, parts=_PARTS, fillers=_FILLERS)


MENTION = _grammar(
    "<who> <was> [<told> | among those | one of the people] <tagged> [or (<tagged> | {words}) =denial] [by <anyone>]",
    "(at no point | not once) =denied (was|were|have|has <who> [been] <tagged> | did =auxiliary <anyone> <tag> <who>)",
    "(<who> <was> (included in | part of) | <who> was|were left off|out [of] =denied) the|that <ping>",
    "(<nobody> | someone|anyone|we | [agent] {by:person}) <did> [<told>] <tag> [or <tag>] <who>",
    "{by:owner} message|post =message (<did> | does not =denied =auxiliary) <tag> <who>",
    "{by:person} left <who> off|out [of] the|that <ping> =denied",
    "<who> (<got> <some> <ping> | do|does not have any pings|tags|mentions =denied) [from <anyone>]",
    "<seen> <ping> (of|for|to <who> | from <anyone> =own)",
    "(everyone [else] <was> <tagged> | {by:person} <tagged> everyone [else]) except|but [for] <who> =denied",
    "(never [got|been] | was not | did not get | [have] not been|had) (<tagged> | a [single] <ping>) =denied =own",
)
PRESENCE = _grammar(
    "<who> (was|were <not> | has|have|'s <not> been) <there> {meeting}",
    "(missed|skipped | was not <there> | did|could not (make|attend|join | make it to)) {meeting} =denied =own",
    "<who> was|were <not> (present|there|here | in attendance)",
    "<who> [was|were|has|have|'s [been]] <not> <absent> =away [from|at|for|in|during {meeting}]",
    "<who> (was|were out|away|off for|during | was the only one who|that|to missed|skipped|miss) {meeting} =away",
    "<who> <did> <missed> =away {meeting}",
    "<who> <did> (<came> [us] [to|for|at|in|into|on] | made | went|been to | (make | go to) =base) {meeting}",
    "<who> <did> (<showed> | (no-showed | no showed) =away)",
    "<who> <did> (posted|spoke | post|speak =base | <gave> <update>) in|at|for {meeting} [thread =here] =writing",
    "(<who> <did> <gave> (<some> | his|her|their|my) {meeting} update | <no> {meeting} [update] from <who>) =writing",
    "((no [sign of] | [i|we] did not see|have | we were missing) =denied | i|we saw|had) <who> at|in|on|from {meeting}",
    "({vocative} we missed you at|in|on {meeting} | [we] missed you at|in|on {meeting} {vocative}) =denied =addressed",
    "(we did|had|held|ran {meeting} | {meeting} (happened|ran | went ahead)) without <who> =denied",
    "everyone (except|but <who> <attended> {meeting} | <attended> {meeting} except <who>) =denied",
)
RESPONSE = _grammar(
    "(<nobody> | <who>) <did> [{words} or =denial] <replied> [or {words} =denial] <whom>",
    "(<nobody> | <who>) <did> (commented|posted|said | comment|post|say =base) [anything | a word] =local",
    "<who> (was|is | has|have|'s been) unresponsive to <request> =denied",
    "<who> [has|have|is|are|'s [been]] ignored|ignoring|ghosted|ghosting =denied =answer (<request> | <asker>)",
    "<who> (left (<asker> (on read | hanging) | <topic> unanswered) | owes <asker> a|an <reply>) =denied",
    "<who> <did> <gave> [<asker>] (<some> <reply> | a yes or no =answer) <whom>",
    "(<seen> <reply> | [there is|was|'s|has [been]] <silence>) <from> <whom>",
    """[<receiver> (am|are|is|'s | have|has|'s been)] =denied =auxiliary (waiting to hear [back] <from>
        | (awaiting | waiting on|for) ([a|an] <reply> <from> | {owner} <reply> | <who> (to <replied> | for
        a|an <reply>)) <whom>)""",
    "<receiver> <did> (heard | hear =base) [anything | a word|peep|thing | nothing =denied] [back] <from>",
    "<receiver> <got> ([<some>] <reply> | <silence> | anything [back] =silence) (<from> <whom> | <whom> =bare)",
    "<receiver> <did> (heard | hear =base) [anything | nothing =denied] back =bare",
    "(<seen> <reply> <whom> | <silence>) =bare =elided",
    """<topic> (went|is|was|'s|got|remains | (has | seems to have) gone|been)
        [left | sitting [there]] unanswered|ignored =denied =answer [by {people}]""",
    "<topic> (<was> (answered =answer | replied|responded to) [by {people}] | <got> <some> <reply> [<from>])",
)
# After "Ana tagged Bo", "but not me" denies the same of someone else.
CONTRAST = Grammar(Form("not|forgot|skipped {people}"), Form("{people} was|were not"), slots=_SLOTS)
