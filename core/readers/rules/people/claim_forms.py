"""The ways in which people say that someone was tagged, attended or replied, or did not."""

from collections.abc import Iterator

from core.readers.context import Context
from core.readers.rules.grammar import Form, Grammar, Slot
from core.readers.rules.people.meetings import MEETING_NOUNS
from core.readers.rules.slots import anyone, person, several
from core.text.periods import time_positions
from core.text.phrases import Phrases, words_in
from core.text.places import HERE
from core.text.sentences import Clause
from core.text.subjects import is_content
from core.text.tokens import Shape

_FILLERS = words_in(
    "still already even actually just also ever yet definitely literally clearly totally certainly obviously "
    "simply both all either too again explicitly specifically completely entirely unfortunately sadly though tho btw "
    "lol fyi indeed apparently"
)
_IDLE = Phrases("""
    at all, as well, so far, once, anywhere, last, by name, directly, as far as i know|can, i think|believe, afaik|iirc,
    for the record, for sure, this time, thanks, a single time, twice, a while|bit ago|back, like everyone else
""")
_PREPOSITIONS = words_in("about on re regarding for with in into over via by when to asking under")
# These make it a claim about how or when, not whether.
_QUALIFIED = Phrases("""
    in|on time, until|before|within|during|properly|fully|really|immediately|promptly|quickly|correctly|enough|anymore,
    right|straight away, at first, for hours|days|ages|long|most|half|part|much, in full|detail|person, late|early,
    the start|end|beginning|rest|whole|entire, first|second half|part, with anything|any, other|second|actual|real
""")
_MOST_TOKENS = 6


def _rest(clause: Clause, at: int, _context: Context) -> Iterator[tuple[int, Clause]]:
    """The rest of a clause, if it only says when, where and about what."""
    end = next((each for each in range(at, len(clause.words) - 2) if clause.words[each] == "and"), len(clause.words))
    rest = clause.part(at, end)
    said = telling_positions(rest)
    if not _QUALIFIED.occur_in(rest.words) and (not said or rest.words[said[0]] in _PREPOSITIONS):
        yield len(clause.words), rest


def telling_positions(clause: Clause) -> list[int]:
    """Those of the words that say neither when nor "here", and are not idle."""
    words = clause.words
    idle = time_positions(words) | HERE.positions(words) | _IDLE.positions(words)
    for at, token in enumerate(clause.tokens):
        if clause.word(at - 1) in ("at", "around") and (token.number or token.shape is Shape.FIGURES):
            idle |= {at - 1, at, *([at + 1] if clause.word(at + 1) in ("am", "pm") else [])}
        elif token.word in _FILLERS or not token.is_wordlike or (token.word in ("on", "from") and at + 1 in idle):
            idle.add(at)
    return [at for at in range(len(words)) if at not in idle]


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
        if length := MEETING_NOUNS.length_at(clause.words, position):
            ends.append(position + length)
        elif not is_content(clause.tokens[position]) and clause.words[position] not in ("the", "our", "this", "'s"):
            break
    for end in reversed(ends):
        if not _QUALIFIED.occur_in(clause.words[at:end]):
            yield end + bool(clause.tokens[end : end + 1] and clause.tokens[end].number), clause.part(at, end)


def _vocative(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, None]]:
    if clause.tokens[at].shape is Shape.MENTION and (name := context.names.name_at(clause.tokens, at)):
        yield name.end, None


_SLOTS: dict[str, Slot] = {
    "people": several(anyone),
    "person": person,
    "rest": _rest,
    "words": _words,
    "meeting": _meeting,
    "vocative": _vocative,
}
_PARTS = {
    "lead": """[{vocative}] [for the record | fwiw|afaik|iirc|apparently|turns [out] | [i am] pretty|fairly|quite sure
        | [it] looks|seems|appears [like|that] | i think|believe|see|notice|noticed|swear|know [that] | as
        | i do not think|believe [that] =denied =doubting]""",
    "who": "[neither =denied] {people} [or {more:people}]",
    "nobody": "(nobody | not one|a person|soul | none of you|us|them) [here =here] =denied",
    "did": "[did|has|have|had|'s] [not|never =denied] [bother|bothered to] | failed|forgot|neglected to =denied",
    "was": "(was|were|got [not|never =denied] | [has|have|had|'s|did] [not|never =denied] been|get|got|gotten|was)",
    "tagged": "(tagged|pinged|mentioned|atted|highlighted | @ 'd|ed|mentioned)",
    "tag": "(<tagged> | tag|ping|mention|@)",
    "replied": """(replied|responded|reply|respond | answered|answer =answer | acknowledged|acknowledge|acked
        | got|gotten|get|came|come|wrote|written|write back | followed|follow up | weighed|chimed|weigh|chime in)""",
    "reply": "(reply|replies|response|responses|word|peep|acknowledgement|ack | answer|answers =answer) [back]",
    "no": "(no|zero | not a|one [single]) =denied",
    "request": """((my|our =mine | {asker:person} 's | the|that|this | your|his|her|their =unclear) [{about:words}]
        question|questions|message|request|ping|ask|post|comment|note|query|q|msg)""",
    "whom": "[[to] (<request> | {asker:person} | us =mine | it|that|this)]",
    "receiver": "({asker:person} | we =mine | =elided)",
    "from": "from (anyone | {people} [or {more:people}])",
    "there": "(at|in|on | present at|in|for | there|here|around for|at|in | part of) {meeting}",
}


def _grammar(*patterns: str) -> Grammar:
    forms = (Form(f"<lead> =start ({pattern}) [{{rest}}]") for pattern in patterns)
    return Grammar(*forms, slots=_SLOTS, parts=_PARTS, fillers=_FILLERS)


MENTION = _grammar(
    "<who> <was> <tagged> [by (anyone | {by:person})]",
    "(<nobody> | someone | {by:person}) <did> <tag> <who>",
    "<who> <did> get|got|gotten|receive|received (a|any [single] | <no>) ping|tag|mention|pings [from {by:person}]",
    "(never | was not) [got] <tagged> =denied =own",
    "[there is|was|'s] <no> ping|tag|mention|pings|mentions of|for <who>",
)
PRESENCE = _grammar(
    "<who> (was|were [not|never =denied] | has|have [not|never =denied] been) <there>",
    "<who> was|were [not|never =denied] (present|there|here | in attendance)",
    "<who> [was|were|has|have] [not|never =denied] (absent|missing|mia | a no-show | a no show) =away"
    " [from|at|for|in {meeting}]",
    "<who> <did> (missed|miss|skipped|skip|ditched|no-showed | bailed|flaked on | sat out) =away {meeting}",
    "<who> (<did> | could not =denied) (attended|attend|joined|join|made|make | came|come|went|go to"
    " | (showed|show|shown|turned|turn up | showed|show | made|make it | dialled|dialed|dial|checked|check in)"
    " to|for|at|in | took|take|taken part in | participated|participate|posted|post in"
    " | dialled|dialed into) {meeting}",
    "<who> <did> (attended|attend | showed|show|shown|turned|turn up)",
    "(no sign of | [i|we] did not see) <who> at|in|on {meeting} =denied",
)
RESPONSE = _grammar(
    "(<nobody> | <who>) (<did> | has|have yet to =denied) <replied> <whom>",
    "<who> [has|have] (ignored|ghosted|blanked) =denied =answer (<request> | {asker:person} | us =mine)",
    "<who> left {asker:person} (on read | hanging) =denied",
    "<who> <did> gave|give|given|sent|send|posted [{asker:person}] (a|an|any | <no>) <reply> <whom>",
    "[there is|was|'s|has [been]] (<no> <reply> | nothing [back] =denied | [radio] silence =denied) <from> <whom>",
    "[i|we am|are] waiting (on|for [a|an] <reply> <from> | to hear [back] <from> | on|for <who> to <replied>) =denied",
    "<receiver> <did> (heard|hear [back|anything [back] | a word|peep | nothing [back] =denied]) <from>",
    "<receiver> <did> got|get|gotten|had|received|receive (a|an|any [single] | <no>) <reply> <from> <whom>",
    "<receiver> <did> got|get|gotten|had|received|receive (a|an|any [single] | <no>) <reply> <whom> =bare",
    "<receiver> <did> heard|hear [anything | nothing =denied] back =bare",
    "<no> <reply> <whom> =bare =elided",
    "<request> [about|on [the] {topic:words}] (went|is|was|remains | has gone) unanswered|ignored =denied =answer",
    "<request> [about|on [the] {topic:words}] <was> answered =answer [by {people}]",
    "<request> [about|on [the] {topic:words}] <did> got|get (a|an|any | <no>) <reply>",
)
