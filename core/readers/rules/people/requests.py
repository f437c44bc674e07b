"""Questions and requests, and which of them a message answers."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import dropwhile, islice

from core.acts.base import Who
from core.acts.people import REQUESTS, Answer, Request, asked_key
from core.acts.votes import Ballot
from core.readers.context import RECENT, Context
from core.readers.rules.people.mentions import lists_voters
from core.record.entries import Filed
from core.record.mentions import ids_of
from core.record.record import acts_in
from core.text.mood import AUXILIARIES, WH_WORDS
from core.text.numbers import NUMBER_WORDS
from core.text.periods import HOUR, WEEKDAYS
from core.text.phrases import Phrases, words_in
from core.text.sentences import sentences_of
from core.text.subjects import FUNCTION_WORDS, PREPOSITIONS, term_of, terms_for
from core.text.words import DIGIT, outline, trigger_words

# These lists are matched against `trigger_words`, in which "don't" is `don t`.
_ASKING_THE_ROOM = Phrases("""
    can|could|would|will|does|did|has|is|need someone|anyone|somebody|anybody, anyone|anybody know|knows|got|have|able,
    lmk, let me|us know, any update|updates|idea|ideas|thoughts|objections
""")
_ASKING_WORDS = words_in("someone anyone somebody anybody lmk know any")
_ASKING_SOMEONE = Phrases("""
    please|pls|plz|kindly|ptal|eta|thoughts|requesting, can|could|would|will|do|did|are|have you|u, need|needs you|your,
    need the, waiting on|for you|your, your call|turn|input, take|have a look, any chance|news|objection|word|luck,
    can|could one|either of, mind taking|having|checking|if, when you get|can|have, you able|free|around|ok|good
""")
_OPENERS = words_in(
    "whats wheres whens whos hows any review check send confirm verify approve update fix run look extract provide "
    "share add write draft prepare report deploy merge sign summarise summarize list tell give post validate remind "
    "investigate generate test retrieve fetch find bring grab book order call email pick move push need create begin"
).union(WH_WORDS, AUXILIARIES)
_PARTICLES = Phrases("""
    yes|yeah|yep|yup|ya|yea|aye|no|nope|nah|none|sure|ok|okay|k|kk|done|correct|right|absolutely|definitely|ye|np|me,
    certainly|negative|affirmative|ack|roger|sent|lgtm|afraid|sorry|gladly|omw|dunno|probably|maybe|mine|both|neither,
    will do|be, on it, not till|until|yet|really|sure|quite|today|that|me|now, got it, of course, go ahead|for|on,
    can do|t|not, happy to, should be, here you|it|s, all good|set|done|yours, about|around|roughly|because, let s do,
    sounds|looks good, cant, fine|good by|with|for me, works for me, that works, no objection|objections, already is|did
""")
# These may as well open a new subject.
_ANSWERING = Phrases.of(_PARTICLES, Phrases("""
    i|we can|do|did|have|are|re|will|think|know|ll|don|didn|haven|ve, under|until|use|try|just|either|only|too|all|back,
    it|they|that|those|he|she|there is|s|are|re|was|were|does|do|did|should|will|has|have|can|doesn|isn, its|ill|ive
"""))  # fmt: skip
_HOLDING = Phrases("""
    will|ll check|look|get|find|ask|let, let me check|look|see|find|get, one sec|moment|minute, get back, give me a,
    hold on, brb|secs, in a bit|meeting|sec|workshop|call, auto reply, out of office, not sure yet
""")
_NO_ANSWER = Phrases("good|great|same question|problem, following|cc|bump|wondering|curious|ooo|ask, me too, no idea")
_NEW_TOPIC = Phrases("""
    unrelated|separately|fyi|psa|reminder|btw|anyone|anybody, separate|different|other|off topic|note|question,
    good morning|night|evening, morning all|everyone, gm|congrats|congratulations|welcome|lunch|brb, happy birthday,
    heads up, heading|logging|signing out|off|home, wfh|dentist, running|in late, just landed, m off, on a|the train|bus
""")
_ASSENT = words_in("ok okay k right sounds looks got absolutely")  # to any remark at all
_HAILING = words_in("hey hi oh ah um uh ugh oops") | {*"bcdefghjlmnpqrstvwz"}  # or an initial
_OPEN_QUESTION = WH_WORDS | words_in("eta or thoughts status update whats wheres whens whos hows why anyone anybody")
_REFERRING = words_in("it them they yes done sent mine")
_VALUES = words_in("today tomorrow tonight noon week month eod http https").union([DIGIT], WEEKDAYS, NUMBER_WORDS)
_MEASURING = Phrases("when is|s|are|will|do|does|did|can|should, whens|eta, what time, how many|much|long")
# Too common to tie an answer to a question.
_WEAK_TERMS = terms_for(
    "today tomorrow time need know look want work make take see good new thing day week morning question help use "
    "let think give update go come say tell ask last next start don didn doesn isn http https www com try right now "
    "someone anybody"
)
_QUESTION_MARK, _ONLY_EMOJI = re.compile(r"\?(?![\w=&])"), re.compile(r"(?:\W|:[a-z_]{1,40}:|\+1){1,9}")
# A question with no question mark: "what level do you need", "is there a recording".
_UNMARKED = re.compile(
    r"(?i) *(?:(?:hey|so|ok|also|btw|um|@here),? )?(?:(?:wh(?:at|ere|en|ich|y|o|ose)|how)(?:['’]?s|(?: (?!you|i |we|it)"
    r"\w+){,3} (?:do|does|did|is|are|can|should))|who (?:has|knows|owns|wants)|(?:is|are|does|did|has) (?:there|the)"
    r"|(?:do|did|can|should|are|have) (?:we|i|you))\b"
)
_COMMA = re.compile(r"[,.!;](?:\s|$)")
_NO_PARTICLE = re.compile(r"(?i)(?:no|right) (?!i |idea|prob|worr|obj)\w").match  # "no parking today"
_PATIENCE = 6  # how many messages of others may come between a request and the bare "yes" of the one who is asked
_OLD_REQUESTS = 5


def request_in(context: Context, addressed: Sequence[Who]) -> Request | None:
    text = context.text
    if "?" not in text and not addressed and not _UNMARKED.match(text) and _ASKING_WORDS.isdisjoint(context.words):
        return None
    for sentence in () if lists_voters(context) else sentences_of(text):
        words = sentence.trigger_words
        own = sentence.source[sentence.start : sentence.end]
        asks = _QUESTION_MARK.search(own) or _UNMARKED.match(own) or _ASKING_THE_ROOM.occur_in(words)
        if not asks and addressed:
            asks = _ASKING_SOMEONE.occur_in(words) or not _OPENERS.isdisjoint(_after_names(words, context)[:1])
        if asks:
            return Request(span=(sentence.start, sentence.end), asked=tuple(addressed))
    return None


def answers_in(context: Context, addressed: Sequence[Who], asks: Request | None) -> Iterator[Answer]:
    """A message answers one request, or one of each person whom it addresses."""
    message = context.message
    called = {person_id for who in addressed for person_id in who}
    voted_on = {act.vote for act in context.acts if isinstance(act, Ballot) and act.sure}
    own_ids, is_asked_since, possible = set(ids_of(message.sender)), False, None
    sure: dict[str, str] = {}  # requests, by who made them
    for filed in _open_to(context, bool(called)):
        request, asker = filed.turn, filed.turn.message.sender.id
        is_asked = bool(filed.act.asked) and not all(map(own_ids.isdisjoint, filed.act.asked))
        if message.reply_to or request.id in voted_on:
            answers: bool | None = request.id == message.reply_to or request.id in voted_on or None
        elif asker in sure or (called and asker not in called and message.thread != request.id):
            continue
        else:
            answers = _answers(context, filed, is_asked, is_latest=not is_asked_since, calls=asker in called, asks=asks)
        if answers:
            sure[asker] = request.id
            if len(called) <= len(sure):
                break
        elif answers is not None:
            possible = possible or request.id
        is_asked_since |= is_asked
    for request_id in sure.values() or filter(None, [possible]):
        words = trigger_words(context.text)
        is_question = asks is not None and asks.span == (0, len(context.text)) and not _ANSWERING.occur_in(words[:3])
        holding = is_question or (len(words) <= 14 and (_HOLDING.occur_in(words) or _NO_ANSWER.occur_in(words[:6])))
        holding |= bool(_ONLY_EMOJI.fullmatch(context.text))
        yield Answer(span=(0, len(context.text)), request=request_id, sure=bool(sure), holding=holding)


def _open_to(context: Context, is_addressing: bool) -> list[Filed[Request]]:
    """Other people's requests that the message may answer, newest first."""
    message = context.message
    found = context.lately(REQUESTS, Request)
    if message.thread or message.reply_to or (is_addressing and "@" in context.text):
        found += context.in_thread(REQUESTS, Request)
        if replied_to := context.record.turn(message.reply_to):
            found += acts_in(replied_to, Request)
        elif not message.thread:
            found += islice(context.record.acts(asked_key(message.sender.id), Request), _OLD_REQUESTS)
        found = sorted({each.turn.id: each for each in found}.values(), key=lambda each: each.turn.order, reverse=True)
    return [filed for filed in found if filed.turn.message.sender.id != message.sender.id]


def _answers(
    context: Context, filed: Filed[Request], is_asked: bool, *, is_latest: bool, calls: bool, asks: Request | None
) -> bool | None:
    """True for surely, False for possibly, and None for not at all. With `calls`, it addresses the one who asked."""
    message, request = context.message, filed.turn.message
    shared = len(_keywords(context.text) & _keywords(request.text))
    is_near = message.thread in (request.thread, request.id)
    is_close = is_near and (message.thread or not (last := context.recent[1:2]) or last[0].order <= filed.turn.order)
    if not (is_asked or shared or calls or is_close):
        return None
    between = [turn.message.sender.id for turn in context.recent if turn.order > filed.turn.order] if is_near else []
    is_first = is_near and is_latest and message.sender.id not in between and len(between) < RECENT
    is_next = is_first and len(between) - between.count(request.sender.id) <= (_PATIENCE if is_asked else 0)
    waited = message.at - request.at
    if message.thread == request.id and is_first:
        return True
    if calls:
        is_on_time = is_latest and waited <= (72 if is_asked else 4) * HOUR
        return shared > 0 or (is_on_time and not asks and (is_asked or is_first))
    if not (is_asked or is_first):
        return False if shared > 1 else None
    words = _after_names(trigger_words(context.text), context)
    is_aside = _NEW_TOPIC.occur_in(words[:5]) and not (shared > 1 or words[0] in ("yes", "yep", "sure"))
    if is_aside or words in (["lol"], ["haha"]) or (asks and not _ANSWERING.length_at(words, 0)):
        return False if is_asked and is_next else None
    if shared >= (1 if is_next else 2):
        return True
    if not is_next or (filed.act.asked and not is_asked):
        return False if shared or is_next else None
    question = trigger_words(request.text)
    is_direct = between.count(request.sender.id) == len(between)  # or else "ok" and "it" may be meant for another
    is_particle = _PARTICLES.length_at(words, 0) and not _NO_PARTICLE(context.text)
    is_assent = is_particle and not is_direct and (words[0] in _ASSENT or not _OPEN_QUESTION.isdisjoint(question))
    if message.thread or is_assent or (message.spoken and is_asked and not between):
        return bool(message.thread) or not is_assent
    is_ready, is_prompt = is_particle or not words or _HOLDING.length_at(words, 0), is_direct and waited <= HOUR / 2
    return waited <= 6 * HOUR and bool(is_ready or _leans_on(question, context, is_asked, is_prompt))


def _leans_on(question: list[str], context: Context, is_asked: bool, is_prompt: bool) -> bool:
    """Whether its first clause could not stand alone, and is of the sort that was asked for: a time for "when"."""
    start, is_open = _COMMA.split(context.text, 1)[0], not _OPEN_QUESTION.isdisjoint(question)
    words, most = _after_names(outline(start), context) or [DIGIT], 99 if "why" in question else 5 if is_open else 1
    leans = len(_keywords(start)) <= most and (words[0][3:].endswith("ed") or _ANSWERING.length_at(words, 0) > 0)
    is_phrase = AUXILIARIES.isdisjoint(words[:-1][:5]) and "s" not in words[:4] and words[1:2] != ["the"]
    if _MEASURING.occur_in(question):
        is_count = words[0] in _VALUES and "how" in question
        return is_count or (
            not _VALUES.isdisjoint(words[: 9 if is_prompt else 2]) and (leans or len(words) <= 5 * is_phrase)
        )
    if words[0] in ("it", "its") and not is_asked:  # "it's in the safe", but not "it's snowing"
        return leans and not (is_open and PREPOSITIONS.isdisjoint(words) and _VALUES.isdisjoint(words))
    echoes = {term_of(word).removeprefix("re") for word in words[:3] if word not in FUNCTION_WORDS}
    refers = _REFERRING.intersection(words[1:4]) or any(term_of(each).removeprefix("re") in echoes for each in question)
    is_value = words[0] in _VALUES and (is_asked or len(words) <= 3 or words[0].startswith("http"))
    is_fragment = is_phrase and (is_value or (is_asked and len(_keywords(context.text)) <= most))
    return leans or (is_prompt and bool(refers or is_fragment or ("where" in question and words[0] in PREPOSITIONS)))


def _after_names(words: list[str], context: Context) -> list[str]:
    """Without the names and the greeting that they open with."""
    rest = words[context.text.startswith("@") :]
    return list(dropwhile(lambda word: word in _HAILING or context.names.is_part(word), rest))


@lru_cache(maxsize=512)
def _keywords(text: str) -> frozenset[str]:
    """A cheap stand-in for `terms_of`, since every message is compared with the requests before it."""
    return frozenset(filter(None, map(_keyword, trigger_words(text))))


@lru_cache(maxsize=20_000)
def _keyword(word: str) -> str | None:
    is_weak = len(word) < 3 or word in FUNCTION_WORDS or word == DIGIT or term_of(word) in _WEAK_TERMS
    return None if is_weak else term_of(word)
