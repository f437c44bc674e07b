"""Action items: given, taken on, accepted, handed over and done."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from core.acts.base import Span, Who
from core.acts.decisions import TASKS, Task, TaskDone
from core.acts.people import Request
from core.events import Message
from core.readers.context import Context
from core.readers.names import stranger
from core.readers.rules.decisions.facts import WEAK, Fact, span_to_end, whole
from core.readers.rules.decisions.glancing import rough_terms
from core.readers.rules.decisions.items import MOST_TERMS, items_about, source_of
from core.readers.rules.decisions.parsing import facts_of
from core.record.decisions import ref_of, successors
from core.record.entries import Filed, Turn
from core.record.mentions import ids_of
from core.record.record import acts_in
from core.text.mood import NEGATIONS, has_question_mark, is_conditional, is_guess, is_question, lead_in
from core.text.periods import MONTHS, WEEKDAYS
from core.text.phrases import Phrases, words_in
from core.text.sentences import Sentence, sentences_of
from core.text.subjects import is_akin, is_content, terms_for, terms_of
from core.text.tokens import Shape
from core.text.values import Sort
from core.text.words import trigger_words

LABELS = Phrases("""
    #action, action|actions|todo|todos :, action item|items|point|points :, next steps :,
    follow-up|follow-ups :
""")
HEADINGS = Phrases("action items|points, next steps, actions|todos|follow-ups")
PROMISING = Phrases("i will|shall, ill, i am going to, leave it|that with|to me")
_ASKING = Phrases("can|could|would|will you|u, please|pls, mind, need you to, you ok|able|happy|good to")
_ASKING_ANYONE = Phrases("can|could|would|will|need someone|anyone|somebody|anybody, who can|will|wants|s, volunteers")
_UNDERTAKING = Phrases("""
    on it, will do, can do, i am on it, i will|can do|take|handle it|that|this, ill do|take it|that, mine,
    i got it|this, i have got it|this, leave it with|to me, consider it done, you got it, happy to
""")
_TAKING = Phrases.of(
    _UNDERTAKING,
    Phrases("""
    yes|yep|yeah|yup|ya|sure|ok|k|kk|alright|fine|aye|absolutely|roger|np|:+1:|:thumbsup:|:saluting_face:, of course,
    sure thing, got it, no problem|worries
    """),
)
_UNABLE = Phrases("i can|will|did|do not, i am not")
_REFUSING = Phrases("no|nope|sorry|nah|but, can|will not, not me|today|now")
FINISHED = Phrases("""
    done|finished|completed|merged|sent|shipped|fixed|booked|posted|published|uploaded|submitted|filed|ordered|deployed,
    updated|sorted|paid|signed|rotated|written|drafted|wrote|called|emailed|handled|landed|pushed|created|added|shared,
    is|'s|are up|in|live|ready|out, took care
""")
_UNFINISHED = NEGATIONS | words_in(
    "will almost nearly half when once if until going should tomorrow yet soon be partly"
)
_ENDED = FINISHED.first_words
_ENDS = re.compile(rf"(?i)\b(?:{'|'.join(sorted(_ENDED))})\b(?! (?!but|so|and)\w)").search
_OUTRIGHT = words_in("done finished completed")  # these are looked up however old the task
_SOON = Phrases("""
    eod|eow|cob|asap, end of day|week|month|sprint, end of the|this|next day|week|month|sprint,
    this|next week|month|sprint|morning|afternoon|evening|weekend, over the weekend
""")
_DEADLINES = _SOON.first_words | {*WEEKDAYS, *MONTHS, "today", "tonight", "tomorrow", "tmrw", "by"}
_ABOUT, _BEFORE_A_CALL = words_in("to with for cc"), words_in(", : - -- ok and so also hey")
_BEFORE_A_DAY = words_in("by before on until due for from the next this eod")
_WORK = words_in("""
    write draft send fix own handle update book review prepare organise organize order patch migrate schedule file
    submit publish email create set rotate renew document do take cover host
""")
_NO_WORK = terms_for(
    "be try see look check think let leave wait keep know say bet admit vote go come join miss stay pass"
)
ANSWERS = Phrases.of(_TAKING, _REFUSING).cues
_MOST_WORDS = 25  # in a promise or an answer
_PATIENCE = 4  # how many turns may come between a request and its "ok"


def labelled(sentence: Sentence, context: Context) -> Iterator[Task]:
    start = lead_in(sentence.part(0, len(sentence.words)))
    if length := LABELS.length_at(sentence.words, start):
        yield from listed(sentence, start + length, context)


def listed(sentence: Sentence, start: int, context: Context) -> Iterator[Task]:
    """After "Action:", or under a heading: "@Ana to write the runbook by Thursday"."""
    rest = sentence.part(start, len(sentence.words))
    if len(rest.words) > 1:
        first = rest.tokens[0]
        is_a_name = is_content(first) and first.shape is Shape.WORD and rest.word(1) in ("to", "will") and first.capital
        owner = _owner(sentence, context, rest.offset) or ((stranger(first.word),) if is_a_name else ())
        names = context.names.names_in(rest.tokens)
        is_tagged = len(names) == 1 and rest.word(names[0].start - 1) in ("(", "-", "--", ":", "[", "->")
        yield task(span_to_end(rest), owner or (names[0].who if is_tagged else ()), context)


def promised(sentence: Sentence, context: Context) -> Iterator[Task]:
    """ "I'll send the forecast": sure where it names a piece of work, or says what and by when."""
    words = set(sentence.trigger_words)
    if len(words) > _MOST_WORDS or (words.isdisjoint(_DEADLINES) and words.isdisjoint(_WORK)):
        return
    for clause in sentence.clauses:
        start = lead_in(clause)
        length = PROMISING.length_at(clause.words, start)
        if length and not (has_question_mark(sentence) or is_conditional(clause) or is_guess(clause)):
            verb, after = clause.word(start + length), clause.words[start + length + 1 : start + length + 3]
            act = task(span_to_end(clause.part(start)), (context.message.sender.id,), context)
            is_work = verb in _WORK and not {"the", "our"}.isdisjoint(after) and bool(set(act.terms) - terms_for(verb))
            is_timed = bool(act.due) and len(act.terms) > 1 and not terms_for(verb) & _NO_WORK and verb != "be"
            if (is_work or is_timed) and NEGATIONS.isdisjoint(clause.words) and not clause.tokens[start].quoted:
                yield act
            return


def inferred(sentences: Sequence[Sentence], context: Context) -> Task | None:
    """What the classifier took for a task, if someone owns it. With no name and no "you", it is the speaker's."""
    owned = ((sentence, _owner(sentence, context)) for sentence in sentences)
    first, owner = next((pair for pair in owned if pair[1]), (sentences[0], ()))
    words = {word for sentence in sentences for word in sentence.words}
    asked = [who for act in context.acts if isinstance(act, Request) for who in act.asked]
    if not owner and len(asked) == 1:
        owner = asked[0]
    elif not owner and words.isdisjoint(("?", "you", "please", "we", "someone", "anyone", "everyone")):
        owner = (context.message.sender.id,)
    act = task((whole(first)[0], whole(sentences[-1])[1]), owner, context)
    return replace(act, sure=False) if owner and act.terms and not _UNABLE.occur_in(first.words) else None


def task(span: Span, owner: Who, context: Context) -> Task:
    """The same work again is the same task, with a new owner or day."""
    act = replace(_described(span, context.message, context), owner=owner)
    for filed in context.lately(TASKS, Task):
        shared = set(act.terms) & set(filed.act.terms)
        if len(shared) > 1 and len(shared) * 3 >= 2 * max(len(act.terms), len(filed.act.terms)):
            return replace(act, replaces=ref_of(filed))
    return act


def _described(span: Span, message: Message, context: Context) -> Task:
    """What it is about, and when it is due: on the day after "by" or "before", or else the last that it names."""
    names = context.names
    facts = facts_of(message, names, span)
    terms = (term for fact in facts for term, token in fact.terms.items() if not names.is_part(token.word))
    _, _, due, day = max((each for fact in facts for each in _deadlines(fact)), default=(False, 0, "", ""))
    kept = [term for term in dict.fromkeys(terms) if term not in WEAK]
    return Task(span=span, terms=tuple(kept[:MOST_TERMS]), due=due, date=day or None)


def _deadlines(fact: Fact) -> Iterator[tuple[bool, int, str, str]]:
    """Whether each is marked as one, where it stands, its words and its date."""
    sentence = fact.clause.sentence
    days = [(each.start, each.end, replace(fact, values=[each]).date) for each in fact.values if each.sort is Sort.DAY]
    for start, end, day in days or [(start, end, None) for start, end in _SOON.spans(sentence.words)]:
        while start and sentence.words[start - 1] in _BEFORE_A_DAY:
            start -= 1
        if sentence.words[start] not in ("for", "the", "until", "from"):
            words = sentence.part(start, end)
            yield words.word(0) in ("by", "before", "due"), words.span()[0], words.text(), day or ""


def _owner(sentence: Sentence, context: Context, start: int = 0) -> Who:
    """The speaker, if they promise; or whoever is addressed, or named as the one to do it."""
    words = sentence.words
    if PROMISING.occur_in(words[start:]) or words[start : start + 1] in (["i"], ["me"]):
        return (context.message.sender.id,)
    for name in context.names.names_in(sentence.tokens):
        before, after = words[start : name.start], words[name.end : name.end + 1]
        opens = name.start >= start and (not before or before[-1] in _BEFORE_A_CALL)
        if after and after[0].endswith(("s", "ed")) and after[0] not in ("is", "'s", "pls", "takes", "owns", "gets"):
            continue  # "Sam wants ..." is about Sam
        is_tagged = sentence.tokens[name.start].shape is Shape.MENTION and _ABOUT.isdisjoint(before[-1:])
        if (opens and after != ["'s"]) or is_tagged or (opens and not before):
            return name.who
    return ()


def accepted(context: Context) -> Task | None:
    """ "On it", from whoever was just asked; or "I'll take it", from anyone, to a request put to the room."""
    if not any(isinstance(act, Task | Request) for turn in context.just_before(_PATIENCE) for act in turn.acts):
        return None
    words = [word for sentence in sentences_of(context.text)[:2] for word in sentence.words]
    is_yes, sender, is_theirs = _TAKING.length_at(words, 0), context.message.sender.id, _owned_by_the_sender(context)
    is_refusal = _REFUSING.occur_in(words[:4]) and not _TAKING.length_at(words, 0) > 1
    if not (is_yes or is_refusal) or "?" in words or len(words) > _MOST_WORDS:
        return None
    is_firm = _UNDERTAKING.occur_in(words) or PROMISING.occur_in(words)
    for turn in context.just_before(_PATIENCE):
        if turn.message.sender.id == sender:
            break
        if given := [filed for filed in acts_in(turn, Task) if is_theirs(filed.act.owner)]:
            act = _adopting(turn, given[0].act, context)
            return replace(act, replaces=ref_of(given[0]), owner=() if is_refusal else act.owner, sure=not is_refusal)
        for request in () if is_refusal else acts_in(turn, Request):
            asked = trigger_words(turn.words(request.act.span))
            is_open = not request.act.asked and is_firm and _ASKING_ANYONE.occur_in(asked)
            if is_open or (any(map(is_theirs, request.act.asked)) and (is_firm or _ASKING.occur_in(asked))):
                act = _described(request.act.span, turn.message, context)
                return replace(_adopting(turn, act, context), sure=is_firm) if act.terms else None
    return None


def _owned_by_the_sender(context: Context) -> Callable[[Who], bool]:
    """Also where they were named before they had ever spoken."""
    own = set(ids_of(context.message.sender))
    return lambda who: not own.isdisjoint(who)


def _adopting(turn: Turn, given: Task, context: Context) -> Task:
    """The sender takes it on, by any day that they name."""
    adopts, adopted = (given.adopts, given.adopted) if given.adopts else (turn.id, given.span)
    span, owner = (0, len(context.text)), (context.message.sender.id,)
    act = Task(span=span, owner=owner, adopts=adopts, adopted=adopted, terms=given.terms)
    own = _described(span, context.message, context)
    return replace(act, due=own.due or given.due, date=own.date if own.due else given.date)


def finished(context: Context) -> Iterator[TaskDone]:
    """The owner says so, naming the work, or with a bare "done" where only one task can be meant."""
    is_theirs = _owned_by_the_sender(context)
    turns = [*context.turns_lately(TASKS), *(filed.turn for filed in context.in_thread(TASKS, Task))]
    lately = [Filed(turn, act) for turn in turns for act in turn.acts if isinstance(act, Task) and is_theirs(act.owner)]
    is_named = any(rough_terms(context.text).intersection(each.act.terms) for each in lately)
    may_be = is_named or (lately and _ENDS(context.text))
    for clause in context.clauses(FINISHED.trigger_words if may_be else _OUTRIGHT):
        if not FINISHED.occur_in(clause.words) or not _UNFINISHED.isdisjoint(clause.words) or is_question(clause):
            continue
        terms = terms_of(clause.text()) - WEAK
        older = items_about(sorted(terms), context) if _OUTRIGHT.intersection(clause.words) else ()
        theirs = [*lately, *(Filed(each.turn, act) for each in older if isinstance(act := each.act, Task))]
        for filed in (each for each in theirs if is_theirs(each.act.owner)):
            is_meant = filed.turn in context.just_before(_PATIENCE) or len({each.act.terms for each in lately}) == 1
            is_bare = len(clause.words) <= 3 and terms <= terms_of(clause.words[-1]) and clause.words[-1] in _ENDED
            if (is_bare and is_meant) or _names(terms, filed, context):
                yield TaskDone(span=clause.span(), task=ref_of([filed, *successors(context.record, filed)][-1]))
                return


def _names(terms: frozenset[str], filed: Filed[Task], context: Context) -> bool:
    """ "The runbook is done" names the migration runbook, and "the migration is done" does not."""
    shared = {term for term in terms if is_akin(term, filed.act.terms)}
    if 2 * len(shared) < min(len(terms), 4) or not shared:
        return False
    pairs = (pair for fact in source_of(filed, context).facts for pair in fact.compounds() if pair[1] != "due")
    return len(shared) > 1 or not any(first in shared and first != filed.act.terms[0] for first, _ in pairs)
