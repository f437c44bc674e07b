"""The ways in which people say that someone was tagged, attended or replied, or did not."""

from collections.abc import Iterator

from core.acts.base import Who
from core.readers.context import Context
from core.readers.rules.grammar import Form, Grammar, Slot
from core.readers.rules.people.meetings import MEETING_NOUNS, PLURALS
from core.readers.rules.slots import anyone, person, several
from core.text.periods import time_positions
from core.text.phrases import Phrases, words_in
from core.text.places import HERE
from core.text.sentences import Clause
from core.text.subjects import is_content
from core.text.tokens import Shape, Token

_FILLERS = words_in(
    "still already even actually just also ever yet definitely literally clearly totally certainly obviously "
    "simply both all either too again explicitly specifically completely entirely unfortunately sadly though tho btw "
    "lol fyi indeed apparently"
)
_IDLE = Phrases("""
    at all, as well, so far, once, anywhere, last, by name, directly, as far as i know|can, i think|believe, afaik|iirc,
    for the record, for sure, this time, thanks, a single time, a while|bit ago|back, like everyone else,
    one bit, this round, period, whatsoever, to date, as of now|yet, in the first place, again, in fact|fairness|short
""")
_PREPOSITIONS = words_in("about on re regarding for with in into over via by when to asking under during")
# These make it a claim about how or when, not whether.
_QUALIFIED = Phrases("""
    in|on time, until|before|within|properly|fully|really|immediately|promptly|quickly|correctly|enough|anymore,
    right|straight away, at first, for hours|days|ages|long|most|half|part|much, in full|detail|person, late|early,
    the start|end|beginning|rest|whole|entire, first|second half|part, with anything|any, other|second|actual|real,
    twice, times, more
""")
_DOINGS = words_in("was is saw read got went overslept")
_POINTING = words_in("the our this that 's both either")
_MOST_TOKENS = 6


def _rest(clause: Clause, at: int, _context: Context) -> Iterator[tuple[int, Clause]]:
    """The rest of a clause, if it only says when, where and about what."""
    end = next((each for each in range(at, len(clause.words) - 2) if clause.words[each] in ("and", "due")), None)
    rest = clause.part(at, end)
    if not _QUALIFIED.occur_in(rest.words) and all(token.word in _PREPOSITIONS for token in telling(rest)[:1]):
        yield len(clause.words), rest


def telling(*clauses: Clause | None) -> list[Token]:
    """Those of the tokens that say neither when nor "here", and are not idle."""
    tokens = [token for clause in clauses if clause for token in clause.tokens]
    words = [token.word for token in tokens]
    idle = time_positions(words) | HERE.positions(words) | _IDLE.positions(words)
    for at, token in enumerate(tokens):
        if at and words[at - 1] in ("at", "around") and (token.number or token.shape is Shape.FIGURES):
            idle |= {at - 1, at, at + (words[at + 1 : at + 2] in (["am"], ["pm"]))}
        elif token.word in _FILLERS or not token.is_wordlike or (token.word in ("on", "from") and at + 1 in idle):
            idle.add(at)
    return [token for at, token in enumerate(tokens) if at not in idle]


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
    if clause.tokens[at].shape is Shape.MENTION and (name := context.names.name_at(clause.tokens, at)):
        yield name.end, name.who


def _same(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, tuple[Who]]]:
    """The subject that "Bo saw it and never replied" does not repeat."""
    before = clause.sentence.part(0, clause.offset + at)
    names = context.names.names_in(before.tokens) if before.words[-1:] in (["and"], ["but"]) else []
    if len(names) == 1 and names[0].start == 0 and before.word(names[0].end) in _DOINGS:
        yield at, (names[0].who,)


def _when(clause: Clause, at: int, _context: Context) -> Iterator[tuple[int, Clause]]:
    times = time_positions(clause.words)
    if (end := next(each for each in range(at, len(clause.words) + 1) if each not in times)) > at:
        yield end, clause.part(at, end)


_SLOTS: dict[str, Slot] = {"people": several(anyone), "person": person, "vocative": _vocative}
_SLOTS |= {"rest": _rest, "words": _words, "meeting": _meeting, "when": _when, "same": _same}
# A verb in its =base form states a fact only after an =auxiliary.
_PARTS = {
    "lead": """[{vocative}] [for the record|minutes | fwiw|afaik|iirc|note|as|yet|meanwhile|besides|hm|huh|yep|nope|nah
        | ngl|poor | as far as i (know | can tell|see) | (i [can] confirm | my|the records|log|logs show|shows) [that]
        | at least | to be fair|clear|honest | in fact|fairness | turns out | [i am] pretty|fairly|quite sure
        | [it] looks|seems|appears [like|that] | [i] think|believe|see|notice|noticed|swear|know|realized [that]
        | [the] [funny|weird|odd|annoying] thing|problem|point|fact|trouble is [that] | i am afraid|sorry|told
        | [it 's|is] [a] (shame|pity|sucks|annoying|weird|odd|funny|strange | too bad | love|like how) [that]
        | i do not think|believe [that] =denied =doubting] [{when}]""",
    "who": "([neither =denied] [agent] {people} [or {more:people}] | {people:same})",
    "nobody": """(nobody|none | no|not [one | a single | a] agent|person|soul|human|message | none of you|us|them)
        [here =here | in this thread|channel =here | on the team] =denied""",
    "anyone": "(anyone|anybody | {by:person})",
    "seen": "([there is|was|'s|are|were|has [been] | i see|have] <no> | i do|have not see|seen|have a|an|any =denied)",
    "not": "[not|never =denied]",
    "did": """([did =auxiliary | has|have|had|'s] <not> [only] [bother|bothered|thought|think|remembered to =auxiliary]
        | (failed|forgot|neglected | has|have|is yet | was|were (unable | not able)) to =denied =auxiliary
        | could not =denied =auxiliary)""",
    "was": "(was|were|got|is|am|are <not> | [has|have|had|'s|did] <not> been|get|got|gotten|was)",
    "got": "<did> (got|gotten|had|received | get|receive|have =base)",
    "some": "(a|an|any [single] | <no>)",
    "no": "(no|zero | not a|one [single]) =denied",
    "tagged": "(tagged|pinged|mentioned|atted|highlighted | @ 'd|ed|mentioned)",
    "tag": "(<tagged> | tag|ping|mention|@ =base | bother|bothered tagging|pinging)",
    "told": "(told|notified|informed|invited|asked|included|copied|cced | looped in)",
    "ping": "[direct] ping|tag|mention|pings|tags|mentions",
    "replied": """(replied|responded|acknowledged|acked | answered =answer | got|gotten|came|wrote|written back
        | followed up | weighed|chimed in | said anything back | bother|bothered replying|responding|answering
        | (reply|respond|acknowledge | answer =answer | get|come|write back | follow up | weigh|chime in) =base)""",
    "reply": "(reply|replies|response|responses|word|peep|acknowledgement|ack | answer|answers =answer) [back]",
    "request": """((my|our =mine | {asker:person} 's | the|that|this | your|his|her|their =unclear) [{about:words}]
        question|questions|message|request|ping|ask|post|comment|note|query|q|msg|mention|tag) [from {asker:person}]""",
    "topic": "<request> [about|on|re|regarding|for [the] {topic:words} | to {people}]",
    "whom": "[[to] (<request> | {asker:person} | us =mine | it|that|this =unclear)]",
    "receiver": "({asker:person} | we =mine | =elided)",
    "from": "[[was|were | has|have [been]] received|come|came] from (anyone | {people} [or {more:people}])",
    "there": "(at|in|on | (present|there|here|around|seen | with us | in attendance) at|in|for|on|during | part of)",
    "absent": "(absent|missing|mia | a no-show | a no show | nowhere to be seen|found)",
    "missed": "(missed|skipped|ditched|ghosted|no-showed | bailed on | blew off | sat out | miss|skip =base)",
    "attended": "(was <there> | <came> [to])",
    "update": "<some> update|status | his|her|their|my|your update|status",
    "gave": "(gave|given|sent|posted|provided|shared | give|send|post|provide|share =base)",
    "came": """(attended|joined|came|participated | showed|shown|turned up | made it | dialled|dialed|checked in
        | took|taken part | bother|bothered (showing|turning up | attending|joining|coming)
        | (attend|join|come|show|participate | show|turn up | make it | dial|check in | take part) =base)""",
}


def _grammar(*patterns: str) -> Grammar:
    forms = (Form(f"<lead> =start ({pattern}) [{{rest}}]") for pattern in patterns)
    return Grammar(*forms, slots=_SLOTS, parts=_PARTS, fillers=_FILLERS)


MENTION = _grammar(
    "<who> <was> [<told> or | among those | one of the people] <tagged> [or (<tagged> | <told>)] [by <anyone>]",
    "(<who> <was> (included in | part of) | <who> was|were left off|out [of] =denied) the|that <ping>",
    "(<nobody> | someone|anyone|anybody|we | [agent] {by:person}) <did> [<told> or] <tag> [or <tag>] <who>",
    "{by:person} 's message|post =message (<did> | does not =denied =auxiliary) <tag> <who>",
    "{by:person} left <who> off|out [of] the|that <ping> =denied",
    "<who> <got> <some> <ping> [from <anyone>]",
    "<seen> <ping> (of|for|to <who> | from <anyone> =own)",
    "(everyone [else] <was> <tagged> | {by:person} <tagged> everyone [else]) except|but [for] <who> =denied",
    "(never [got] | was not | did not get | have not been) (<tagged> | a <ping>) =denied =own",
)
PRESENCE = _grammar(
    "<who> (was|were <not> | has|have|'s <not> been) <there> {meeting}",
    "(missed|skipped | was not <there> | did|could not (make|attend|join | make it to)) {meeting} =denied =own",
    "<who> was|were <not> (present|there|here | in attendance)",
    "<who> [was|were|has|have|'s [been]] <not> <absent> =away [from|at|for|in {meeting}]",
    "<who> (was|were out|away|off for|during | was the only one who|that|to missed|skipped|miss) {meeting} =away",
    "<who> <did> <missed> =away {meeting}",
    "<who> <did> (<came> [us] [to|for|at|in|into|on] | made | went|been to | (make | go to) =base) {meeting}",
    "<who> <did> (attended | showed|shown|turned up | (attend | show|turn up) =base | no-showed =away)",
    "<who> <did> (posted|spoke | post|speak =base | <gave> <update>) in|at|for {meeting} [thread =here] =writing",
    "(<who> <did> <gave> (<some> | his|her|their|my) {meeting} update | <no> {meeting} update from <who>) =writing",
    "((no sign of | [i|we] did not see|have | we were missing) =denied | i|we saw) <who> at|in|on|from {meeting}",
    "({vocative} we missed you at|in|on {meeting} | [we] missed you at|in|on {meeting} {vocative}) =denied =addressed",
    "(we did|had|held|ran {meeting} | {meeting} (happened|ran | went ahead)) without <who> =denied",
    "everyone (except|but <who> <attended> {meeting} | <attended> {meeting} except <who>) =denied",
)
RESPONSE = _grammar(
    "(<nobody> | <who>) <did> <replied> <whom>",
    "<who> [has|have|is|are|'s [been]] ignored|ignoring|ghosted =denied =answer (<request> | {asker:person} | us)",
    "<who> (left ({asker:person} (on read | hanging) | <topic> unanswered) | owes {asker:person} a|an <reply>) =denied",
    "<who> <did> <gave> [{asker:person}] <some> <reply> <whom>",
    "(<seen> <reply> | [there is|was|'s|has [been]] (nothing [back] | [radio] silence|crickets) =denied) <from> <whom>",
    """[<receiver> am|are|is|'s] =denied =auxiliary (waiting to hear [back] <from> | (waiting on|for | awaiting)
        ([a|an] <reply> <from> | <who> ('s <reply> | to <replied> | for a|an <reply>)))""",
    "<receiver> <did> (heard | hear =base) [anything | a word|peep | nothing =denied] [back] <from>",
    "<receiver> <got> (<some> <reply> | nothing [back] =denied) <from> <whom>",
    "<receiver> <got> (<some> <reply> | nothing [back] =denied) <whom> =bare",
    "<receiver> <did> (heard | hear =base) [anything | nothing =denied] back =bare",
    "(<seen> <reply> <whom> | nothing [back] =denied) =bare =elided",
    "<topic> (went|is|was|remains | has gone) unanswered|ignored =denied =answer [by {people}]",
    "<topic> (<was> answered =answer [by {people}] | <got> <some> <reply> [<from>])",
)
# After "Ana tagged Bo", "but not me" denies the same of someone else.
CONTRAST = Grammar(Form("not|forgot|skipped {people}"), Form("{people} was|were not"), slots=_SLOTS)
