"""What a message in a meeting shows about who is there."""

from core.events import UNKNOWN_SPEAKER, Person
from core.ledger.meetings.meeting import MOST_EVIDENCE, Meeting
from core.ledger.people import People, stranger
from core.ledger.said import Said
from core.text.mood import has_question_mark, lead_in
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, Sentence, opening, opening_words
from core.text.subjects import is_content
from core.text.words import trigger_words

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
_ROSTERS = words_in("present attendees attending attended participants attendance joined")
_AWAY = Phrases("""
    absent, regrets, apologies, missed, missing, pto, vacation, holiday, sick, ooo, excused,
    not joining|attending|here|present, can|could|will not attend|make|join|be, did not check|attend|join,
    is|'s out|off|away, no-show
""")
_REPORTING = _ROSTERS | words_in(
    "joined entered connected checked dialled dialed absent regrets apologies missed missing pto vacation sick "
    "excused attend"
)
_SCRIBES = ("bot", "scribe", "transcri", "notetaker")


def take_attendance(meeting: Meeting, said: Said, people: People, *, is_on: bool, is_early: bool) -> None:
    """`is_on` says that whoever writes now is surely in the meeting."""
    is_scribe = said.sender.bot or any(word in said.sender.name.lower() for word in _SCRIBES)
    if is_scribe or (len(said.text) < 300 and not _REPORTING.isdisjoint(trigger_words(said.text))):
        for sentence in opening(said.text):
            _take_report(meeting, said, sentence, people, is_scribe=is_scribe)
    known = meeting.attendees.get(said.sender.id)
    if said.sender == UNKNOWN_SPEAKER or (
        known and len(known.evidence) == MOST_EVIDENCE and (known.is_certain or not is_on)
    ):
        return
    if any(map(_is_an_excuse, (clause for sentence in opening(said.text)[:1] for clause in sentence.clauses))):
        meeting.absences.setdefault(said.sender.id, said.cite())
        meeting.attend(said.sender, said.cite(), is_certain=False)
    else:
        meeting.attend(said.sender, said.cite(), is_certain=is_on or (is_early and _answers_roll_call(said)))


def _is_an_excuse(clause: Clause) -> bool:
    """Whether a clause says that its own speaker is not in the meeting."""
    is_about_another = any(t.capital for t in clause.tokens[1:]) or {"he", "she", "is", "'s", "from"} & set(
        clause.words
    )
    is_own = clause.word(lead_in(clause)) in ("i", "can", "will", "not") or not is_about_another
    return is_own and _EXCUSES.occur_in(clause.words)


def _answers_roll_call(said: Said) -> bool:
    words = opening_words(said.text)
    found = _HERE.find(words[:4])
    return found is not None and (len(words) <= 4 or words[found[0]] in ("here", "present"))


def _take_report(meeting: Meeting, said: Said, sentence: Sentence, people: People, *, is_scribe: bool) -> None:
    """Whom a sentence says is present or absent: a bot's "Ana joined", a transcript's line, a roll."""
    words = sentence.words
    if has_question_mark(sentence) and ":" not in words[:4]:
        return
    named = [(name.start, name.people[0]) for name in people.names_in(sentence.tokens) if len(name.people) == 1]
    away = _AWAY.find(words)
    present = [person] if (person := _announced(sentence, people, is_scribe=is_scribe)) else []
    if not present and ":" in words[:4] and not _ROSTERS.isdisjoint(words[:3]):
        present = [person for at, person in named if not away or at < away[0]]
    for person in present:
        meeting.attend(person, said.cite("attendance"), is_certain=not said.unsure)
    if away:
        meeting.absences.update((person.id, said.cite()) for _, person in named if person not in present)


def _announced(sentence: Sentence, people: People, *, is_scribe: bool) -> Person | None:
    """The person in "Ana Silva joined the call", or in a transcribing bot's "Ana Silva: ..."."""
    tokens, words = sentence.tokens, sentence.words
    start = next((at for at, token in enumerate(tokens) if token.is_wordlike), 0)
    for end in range(start + 1, min(start + 4, len(tokens))):
        if _JOINED.length_at(words, end) or (is_scribe and words[end] == ":"):
            name = people.name_at(tokens[:end], start)
            if name and name.end == end:
                return name.people[0] if len(name.people) == 1 else None
            is_name = words[end] != ":" and all(token.capital and is_content(token) for token in tokens[start:end])
            return stranger(sentence.source[tokens[start].start : tokens[end - 1].end]) if is_name else None
    return None
