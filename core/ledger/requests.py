"""Who asked whom for what, and which later message answers it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from core.events import Person
from core.ledger.people import People, includes
from core.ledger.said import Said
from core.text.mood import AUXILIARIES, WH_WORDS, has_question_mark, lead_in, opens_question
from core.text.periods import DAY, HOUR, WEEKDAYS
from core.text.phrases import Phrases, words_in
from core.text.sentences import Sentence, opening, opening_words
from core.text.subjects import is_akin, terms_for, terms_of
from core.text.tokens import Shape

_ASKING = Phrases("""
    please, kindly, can|could|would|will you|someone|anyone, need|needs you|your|someone, let me|us know, lmk, ptal,
    thoughts, any update|updates|chance|news|idea, waiting on|for you|your, your call|turn|input, take a look, mind,
    eta, requesting
""")
_ORDERS = words_in(
    "review check send confirm verify approve update fix run look extract provide share add write draft prepare report "
    "deploy merge sign summarise summarize list tell give post validate investigate generate test"
)
# How an answer begins when it does not repeat the question's words.
_ANSWERING = Phrases("""
    yes|yeah|yep|yup|ya|ye|yea|none|yeh|aye|no|nope|nah|sure|ok|k|kk|done|correct|right|absolutely|definitely|certainly|negative,
    affirmative|confirmed|approved|acknowledged|ack|roger|understood|agreed|noted|sent|fixed|merged|attached|added|updated,
    will do, on it, not yet|really|sure|quite|today|that|me|now, got it, of course, course, granted, resent, denied,
    declined, go ahead|for, sounds|looks good, lgtm, +1|-1, can do|not, i can|do|did|have|will|think|know,
    we do|did|can|are|have|will, it|they|that|those is|'s|are|was|were|does|do|did|should|will|has|have|can, afraid,
    sorry, happy to, gladly, omw, here, :+1:, :white_check_mark:, no idea, dunno, probably|maybe, should be,
    all good|set|done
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
_THANKING = Phrases(
    "thanks|thx|ty|ta|cheers|tyvm, thank you, got it, perfect, makes sense, ah|ahh, great, cool, ok, nice"
)
_DONE = words_in("sent done added fixed merged updated attached uploaded booked granted")
_AFTER_A_NAME = words_in(", : - ? can could do are what")
_LOOK_AHEAD = 300
_PATIENCE = 6
_MOST_REPLIES = 12


class Fit(IntEnum):
    """How surely a message answers a request."""

    UNRELATED = 0
    HOLDING = 1  # "will check": a reply, but no answer
    ANSWER = 2


@dataclass(frozen=True, slots=True)
class Reply:
    said: Said
    fit: Fit


@dataclass(frozen=True, slots=True, kw_only=True)
class _Turn:
    """A later message, and how it stands to a request."""

    request: Said
    said: Said
    is_addressed: bool  # the request was put to its sender
    is_open: bool  # the request was put to nobody in particular
    is_next: bool  # the sender's first words since, with not much between
    is_immediate: bool  # soon after, with nothing between
    is_thanked: bool  # the asker's thanks follow it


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
            opens = before in ([], ["hey"], ["hi"], ["and"]) and not _AFTER_A_NAME.isdisjoint(after[:1])
            if opens or (after == ["?"] and before[-1:] == [","]):
                found.extend(name.people)
    return [person for person in found if person.id != said.sender.id]


def replies_to(history: Sequence[Said], position: int, people: People, *, by: Person | None = None) -> list[Reply]:
    """What `by`, or anyone but the asker, said after a request. The best answer comes first."""
    request = history[position]
    addressed = addressees(request, people)
    later = history[position + 1 : position + _LOOK_AHEAD]
    replies: list[Reply] = []
    between = 0  # other people's messages since the request, in its thread or flow
    for at, said in enumerate(later):
        is_same_flow = said.thread in (request.thread, request.id)
        is_theirs = said.sender.id == by.id if by else said.sender.id != request.sender.id
        if is_theirs:
            is_addressed = includes(addressed, said.sender)
            turn = _Turn(
                request=request,
                said=said,
                is_addressed=is_addressed,
                is_open=not addressed and by is None,
                is_next=is_same_flow and between <= (_PATIENCE if is_addressed else 0),
                is_immediate=is_same_flow and not between and said.at - request.at <= HOUR / 2,
                is_thanked=any(_thanks(other, request) for other in later[at + 1 : at + 2]),
            )
            replies.append(Reply(said, _fit(turn, people)))
            if replies[-1].fit is Fit.ANSWER or len(replies) == _MOST_REPLIES:
                break
        # Once they have spoken, or are asked something else, a bare "yes" may be for anything.
        is_asked_again = is_same_flow and between <= _PATIENCE and "?" in said.text and _is_open_to(said, by, people)
        if is_same_flow and (is_theirs or is_asked_again):
            between += _PATIENCE + 1
        between += is_same_flow and said.sender.id != request.sender.id
    return sorted(replies, key=lambda reply: -reply.fit)


def _is_open_to(question: Said, person: Person | None, people: People) -> bool:
    addressed = addressees(question, people)
    return not addressed or (person is not None and includes(addressed, person))


def _thanks(said: Said, request: Said) -> bool:
    return said.sender.id == request.sender.id and _THANKING.occur_in(opening_words(said.text)[:3])


def _fit(turn: _Turn, people: People) -> Fit:
    if turn.said.unsure or not _responds(turn, people):
        return Fit.UNRELATED
    words = opening_words(turn.said.text)
    is_question_back = all(has_question_mark(sentence) for sentence in opening(turn.said.text))
    return Fit.HOLDING if is_question_back or (_HOLDING.occur_in(words) and len(words) <= 14) else Fit.ANSWER


def _responds(turn: _Turn, people: People) -> bool:
    request, said = turn.request, turn.said
    if said.message.reply_to:
        return said.message.reply_to == request.id
    if _quotes(said, request):
        return True
    words, own = opening_words(said.text), terms_of(said.text)
    words = words[said.text.startswith("@") :]
    others = addressees(said, people)
    names_asker = includes(others, request.sender) or (turn.is_next and bool(terms_of(request.sender.name) & own))
    if said.at - request.at > 4 * DAY or (not names_asker and (others or _NEW_TOPIC.occur_in(words[:5]))):
        return False
    names = terms_of(request.sender.name) | terms_of(said.sender.name)
    shared = sum(is_akin(term, terms_of(request.text) - _WEAK_TERMS - names) for term in own - names if len(term) > 1)
    is_threaded = said.thread == request.root
    is_tied = turn.is_next or is_threaded or names_asker or turn.is_addressed
    if shared >= (1 if is_tied else 2) and (turn.is_next or names_asker or not asks(said)):
        return True
    if not turn.is_next:
        return names_asker and turn.is_addressed and not asks(said)
    if asks(said) and not _ANSWERING.length_at(words, 0):
        return False
    return (
        names_asker
        or is_threaded
        or turn.is_thanked
        or (said.at - request.at <= 6 * HOUR and _sounds_like_an_answer(turn))
    )


def _quotes(said: Said, request: Said) -> bool:
    quoted = (line.lstrip("> ").strip() for line in said.text[:1000].splitlines() if line.startswith(">"))
    return any(len(line) > 10 and line in request.text for line in quoted)


def _answers_from_afar(words: list[str], asked: set[str], first: Sentence) -> bool:
    """A figure for a "what" or a "when", or a regret for a favour, is an answer even with other talk between."""
    is_figure = first.tokens[0].number is not None or first.tokens[0].shape is Shape.FIGURES or words[0] in WEEKDAYS
    is_regret = "sorry" in words and "you" in asked and not asked.isdisjoint({"can", "could"})
    return is_regret or (is_figure and not asked.isdisjoint(WH_WORDS | {"eta"}))


def _sounds_like_an_answer(turn: _Turn) -> bool:
    words = opening_words(turn.said.text)
    if (
        not words
        or _ANSWERING.length_at(words, 0)
        or _HOLDING.length_at(words, 0)
        or words[0] in _FRAGMENTS
        or (turn.is_addressed and words[0].endswith("ed") and len(words[0]) > 4)
    ):
        return bool(words)
    asked = set(opening_words(turn.request.text))
    first = opening(turn.said.text)[0]
    if any(token.shape is Shape.URL for token in first.tokens):
        return not asked.isdisjoint({"where", "link", "send", "share"})
    if "btw" in words or not first.clauses:
        return False
    if turn.is_addressed and turn.said.at - turn.request.at <= HOUR and _answers_from_afar(words, asked, first):
        return True
    if not turn.is_immediate:
        return False
    if turn.is_addressed and (words[-1] in ("yes", "no") or not _DONE.isdisjoint(words[:3])):
        return True
    # An answer leans on its question: it is a fragment, or a figure, or says "it".
    lead = first.clauses[0]
    has_figure = any(token.number is not None or token.shape is Shape.FIGURES for token in first.tokens)
    is_fragment = AUXILIARIES.isdisjoint(lead.words[:-1]) and not any(word.endswith("ing") for word in lead.words[:1])
    wants_a_thing = not asked.isdisjoint(WH_WORDS | {"eta"})
    refers_back = not {"it", "them", "that", "they"}.isdisjoint(words[:6])
    says_yes_or_no = not {"yes", "no"}.isdisjoint(lead.words[-1:])
    if turn.is_open:
        # After a question to the room, the next message is as often a new subject.
        wants_a_figure = not asked.isdisjoint({"when", "many", "much", "long", "which", "what", "eta"})
        return refers_back or says_yes_or_no or (has_figure and wants_a_figure) or (is_fragment and len(words) <= 4)
    return (
        refers_back or says_yes_or_no or (wants_a_thing and (has_figure or is_fragment)) or (has_figure and is_fragment)
    )
