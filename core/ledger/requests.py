"""Who asked whom for what, and which later message answers it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from core.events import Person
from core.language.mood import has_question_mark, lead_in, opens_question
from core.language.periods import DAY, HOUR
from core.language.phrases import Phrases, words_in
from core.language.sentences import opening, opening_words
from core.language.subjects import is_akin, terms_for, terms_of
from core.language.tokens import Shape
from core.ledger.people import People, includes
from core.ledger.said import Said

_ASKING = Phrases("""
    please, can|could|would|will you|someone|anyone, need|needs you|your|someone, let me|us know, lmk, ptal, thoughts,
    any update|updates|chance|news|idea, waiting on|for you|your, your call|turn|input, take a look, mind, eta,
    requesting
""")
_ORDERS = words_in(
    "review check send confirm verify approve update fix run look extract provide share add write draft prepare report "
    "deploy merge sign summarise summarize list tell give post validate investigate generate test"
)
# How an answer begins when it does not repeat the question's words.
_ANSWERING = Phrases("""
    yes|yeah|yep|yup|ya|yea|yeh|aye|no|nope|nah|sure|ok|k|kk|done|correct|right|absolutely|definitely|certainly|negative,
    affirmative|confirmed|approved|acknowledged|ack|roger|understood|agreed|noted|sent|fixed|merged|attached|added|updated,
    will do, on it, not yet|really|sure|quite|today|that|me|now, got it, of course, go ahead|for, sounds|looks good,
    lgtm, +1|-1, can do|not, i can|do|did|have|will|think,
    it|they|that|those is|'s|are|was|were|does|do|did|should|will|has|have|can, afraid, sorry, happy to, gladly, omw,
    here, :+1:, :white_check_mark:, no idea, dunno, probably|maybe, should be, all good|set|done
""")
_FRAGMENTS = words_in(
    "in on at by under about around only just because until from after before either both either use try"
)
_HOLDING = Phrases("""
    will check|look|get|find|ask|let|have, let me check|look|see|find|get, looking, checking, one sec|moment|minute,
    get back, give me, later, hold on, brb, not sure, no idea, dunno, in a bit|meeting|sec
""")
_NEW_TOPIC = Phrases(
    "unrelated, separately, separate|different|other|off topic|note|question, anyone, heads up, fyi, psa, reminder"
)
# Too common to tie an answer to a question.
_WEAK_TERMS = terms_for(
    "today tomorrow time need know look want work make take see good new thing day week morning anyone question help "
    "use let think give back update go come say tell ask one last next start"
)
_LOOK_AHEAD = 300


class Fit(IntEnum):
    """How surely a message answers a request."""

    UNRELATED = 0
    HOLDING = 1  # "will check": a reply, but no answer
    ANSWER = 2


@dataclass(frozen=True, slots=True)
class Reply:
    said: Said
    fit: Fit


def asks(said: Said) -> bool:
    for sentence in opening(said.text):
        if has_question_mark(sentence) or _ASKING.occur_in(sentence.words):
            return True
        for clause in sentence.clauses[:2]:
            first = next((t.word for t in clause.tokens[lead_in(clause) :] if t.shape is not Shape.MENTION), "")
            if opens_question(clause) or (first in _ORDERS and "@" in said.text):
                return True
    return False


def addressees(said: Said, people: People) -> list[Person]:
    """Those whom a message pings, or calls by name at the edge of a sentence: "Tom, what changed?"."""
    found = [person for candidates in people.pinged_in(said) for person in candidates]
    for sentence in opening(said.text)[:4]:
        for name in people.names_in(sentence.tokens):
            before, after = sentence.words[: name.start], sentence.words[name.end :]
            opens = before in ([], ["hey"], ["hi"], ["and"]) and after[:1] in (
                [","],
                [":"],
                ["-"],
                ["can"],
                ["could"],
                ["?"],
                ["do"],
                ["are"],
                ["what"],
            )
            if opens or (after == ["?"] and before[-1:] == [","]):
                found.extend(name.people)
    return [person for person in found if person.id != said.sender.id]


def replies_to(history: Sequence[Said], position: int, people: People, *, by: Person | None = None) -> list[Reply]:
    """What `by`, or anyone but the asker, said after a request. The best answer comes first."""
    request = history[position]
    is_addressed = by is not None and includes(addressees(request, people), by)
    replies: list[Reply] = []
    spoken: dict[str, int] = {}
    between = 0
    for said in history[position + 1 : position + _LOOK_AHEAD]:
        is_same_flow = said.thread == request.thread or said.thread == request.id
        if said.sender.id != request.sender.id and (by is None or said.sender.id == by.id):
            is_first = is_same_flow and spoken.get(said.sender.id, 0) == 0
            fit = _fit(
                request,
                said,
                people,
                is_next=is_first and between <= (6 if is_addressed else 0),
                is_addressed=is_addressed,
            )
            replies.append(Reply(said, fit))
            spoken[said.sender.id] = spoken.get(said.sender.id, 0) + is_same_flow
            if fit is Fit.ANSWER or len(replies) == 12:
                break
        elif is_same_flow and by and "@" in said.text and includes(addressees(said, people), by) and asks(said):
            # Once they are asked something else, a bare "yes" may be for either.
            between += 99
        between += is_same_flow and said.sender.id != request.sender.id
    return sorted(replies, key=lambda reply: -reply.fit)


def _fit(request: Said, said: Said, people: People, *, is_next: bool, is_addressed: bool) -> Fit:
    words = opening_words(said.text)
    if not _responds(request, said, people, is_next=is_next, is_addressed=is_addressed) or said.unsure:
        return Fit.UNRELATED
    is_question_back = all(has_question_mark(sentence) for sentence in opening(said.text))
    return Fit.HOLDING if is_question_back or (_HOLDING.occur_in(words) and len(words) <= 14) else Fit.ANSWER


def _responds(request: Said, said: Said, people: People, *, is_next: bool, is_addressed: bool) -> bool:
    if said.message.reply_to:
        return said.message.reply_to == request.id
    words = opening_words(said.text)
    names = {term for person in (request.sender, said.sender) for term in terms_of(person.name)}
    asked = terms_of(request.text) - _WEAK_TERMS - names
    shared = sum(is_akin(term, asked) for term in terms_of(said.text) - names)
    others = addressees(said, people)
    names_asker = includes(others, request.sender) or (
        is_next and not terms_of(request.sender.name).isdisjoint(terms_of(said.text))
    )
    if (
        (others and not names_asker)
        or (_NEW_TOPIC.occur_in(words[:5]) and not names_asker)
        or said.at - request.at > 4 * DAY
    ):
        return False
    is_threaded = said.thread is not None and said.thread == request.root
    if shared >= (1 if is_next or is_threaded or names_asker or is_addressed else 2) and not (
        asks(said) and not is_next and not names_asker
    ):
        return True
    if not is_next:
        return names_asker and is_addressed and not asks(said)
    if asks(said) and not _ANSWERING.length_at(words, 0):
        return False
    return (
        names_asker
        or is_threaded
        or (said.at - request.at <= 6 * HOUR and _sounds_like_an_answer(request, said, words))
    )


def _sounds_like_an_answer(request: Said, said: Said, words: list[str]) -> bool:
    if not words or _ANSWERING.length_at(words, 0) or _HOLDING.length_at(words, 0) or words[0] in _FRAGMENTS:
        return bool(words)
    asked = opening_words(request.text)
    wants_a_figure = not {"when", "many", "much", "eta", "long", "which", "time"}.isdisjoint(asked)
    tokens = [token for sentence in opening(said.text)[:1] for token in sentence.tokens]
    has_figure = any(token.number is not None or token.shape is Shape.FIGURES for token in tokens)
    has_link = any(token.shape is Shape.URL for token in tokens) and not {"where", "link", "send", "share"}.isdisjoint(
        asked
    )
    is_prompt = said.at - request.at <= HOUR / 4
    return has_link or (
        is_prompt and ((wants_a_figure and has_figure) or not {"it", "them", "that"}.isdisjoint(words[:4]))
    )
