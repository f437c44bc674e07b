"""Action items: given, taken on, accepted, handed over and done."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.acts.base import Act, Span, Who
from core.acts.decisions import TASKS, Task, TaskDone
from core.acts.people import Request
from core.readers.context import Context
from core.readers.names import stranger
from core.readers.rules.decisions.facts import WEAK, facts_of
from core.readers.rules.decisions.items import MOST_TERMS, items_about
from core.readers.rules.decisions.statements import span_to_end, whole
from core.record.decisions import ref_of, successors
from core.record.entries import Filed, Turn
from core.record.record import acts_in
from core.text.mood import NEGATIONS, has_question_mark, is_conditional, is_guess, lead_in
from core.text.periods import MONTHS, WEEKDAYS
from core.text.phrases import Phrases, words_in
from core.text.sentences import Sentence, sentences_of
from core.text.subjects import is_akin, is_content, terms_for, terms_of
from core.text.tokens import Shape
from core.text.values import Sort

LABELS = Phrases("""
    #action, action|actions|todo|todos|to-do|to-dos :, action item|items|point|points :, next steps :,
    follow-up|follow-ups :
""")
HEADINGS = Phrases("action items|points, next steps, actions|todos|to-dos|follow-ups")
PROMISING = Phrases("i will|shall, ill, i am going to, i can take|do|handle|own|cover, leave it|that with|to me")
_ASKING = Phrases("can|could|would|will you, please, mind, need you to, want to, you are on, over to you")
_TAKING = Phrases("""
    on it, will do, can do, i am on it, i will do|take|handle it|that|this, i can do|take it|that|this, i got it|this,
    leave it with|to me, consider it done, sure thing, got it, no problem|worries, np, roger, you got it, happy to,
    yes|yep|yeah|yup|ya|sure|ok|k|kk|alright|fine|aye|absolutely|:+1:|:thumbsup:|:saluting_face:, of course, mine
""")
_REFUSING = Phrases("no|nope|sorry|nah, can not, not me|today|now, i will not, ask|try")
FINISHED = Phrases("""
    done|finished|completed|merged|sent|shipped|fixed|booked|posted|published|uploaded|submitted|filed|ordered|deployed,
    updated|sorted|paid|signed|rotated|written|drafted|wrote|called|emailed|handled|landed|pushed|created|added|shared,
    is|'s|are up|in|live|ready|out, took care
""")
_UNFINISHED = NEGATIONS | words_in(
    "will almost nearly half when once if until going should tomorrow yet soon be partly"
)
_SOON = Phrases("""
    eod|eow|cob|asap, end of day|week|month|sprint, end of the|this|next day|week|month|sprint,
    this|next week|month|sprint|morning|afternoon|evening|weekend, over the weekend
""")
_DEADLINES = _SOON.first_words | {*WEEKDAYS, *MONTHS, "today", "tonight", "tomorrow", "tmrw", "by"}
_BEFORE_A_DAY = words_in("by before on until due for the next this eod")
_NO_WORK = terms_for(
    "be try see look check think let leave wait keep know say bet admit vote go come join miss stay pass"
)
ANSWERS = Phrases.of(_TAKING, _REFUSING).cues
_PATIENCE = 4  # how many turns may come between a request and its "ok"


def listed(sentence: Sentence, start: int, context: Context) -> Iterator[Task]:
    """After "Action:", or under a heading: "@Ana to write the runbook by Thursday"."""
    rest = sentence.part(start, len(sentence.words))
    if len(rest.words) > 1 and not has_question_mark(sentence):
        first = rest.tokens[0]
        is_a_name = is_content(first) and first.shape is Shape.WORD and rest.word(1) in ("to", "will") and first.capital
        owner = _owner(sentence, context, rest.offset) or ((stranger(first.word),) if is_a_name else ())
        names = context.names.names_in(rest.tokens)
        is_tagged = len(names) == 1 and rest.word(names[0].start - 1) in ("(", "-", "--", ":", "[", "->")
        yield task(span_to_end(rest), owner or (names[0].who if is_tagged else ()), context)


def promised(sentence: Sentence, context: Context) -> Iterator[Task]:
    """ "I'll send the forecast by Thursday": sure, since it says who, what and when."""
    for clause in sentence.clauses if _DEADLINES.intersection(sentence.trigger_words) else ():
        start = lead_in(clause)
        length = PROMISING.length_at(clause.words, start)
        if length and not (has_question_mark(sentence) or is_conditional(clause) or is_guess(clause)):
            act = task(span_to_end(clause.part(start)), (context.message.sender.id,), context)
            is_work = not terms_for(clause.word(start + length)) & _NO_WORK and NEGATIONS.isdisjoint(clause.words)
            if is_work and act.due and len(act.terms) > 1 and not clause.tokens[start].quoted:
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
    elif not owner and words.isdisjoint(("?", "you", "please", "we", "someone", "anyone", "everyone", "all")):
        owner = (context.message.sender.id,)
    act = task((whole(first)[0], whole(sentences[-1])[1]), owner, context)
    return replace(act, sure=False) if owner and act.terms else None


def task(span: Span, owner: Who, context: Context) -> Task:
    facts = facts_of(context.message, context.names, span)
    terms = [term for fact in facts for term, token in fact.terms.items() if not context.names.is_part(token.word)]
    terms = [term for term in dict.fromkeys(terms) if term not in WEAK][:MOST_TERMS]
    act = replace(_with_due(Task(span=span, owner=owner), context), terms=tuple(terms))
    # The same work again is the same task, with a new owner or day.
    for filed in context.lately(TASKS, Task):
        shared = set(terms) & set(filed.act.terms)
        if len(shared) > 1 and len(shared) * 3 >= 2 * max(len(terms), len(filed.act.terms)):
            return replace(act, replaces=ref_of(filed))
    return act


def _with_due(act: Task, context: Context) -> Task:
    """The day after "by" or "before", or else the last that it names."""
    found = []
    for fact in facts_of(context.message, context.names, act.span):
        sentence = fact.clause.sentence
        days = [
            (value.start, value.end, replace(fact, values=[value]).date)
            for value in fact.values
            if value.sort is Sort.DAY
        ]
        days = days or [(start, end, None) for start, end in _SOON.spans(sentence.words)]
        for start, end, day in days:
            while start and sentence.words[start - 1] in _BEFORE_A_DAY:
                start -= 1
            if sentence.words[start] not in ("for", "the", "until"):
                found.append(
                    (sentence.words[start] in ("by", "before", "due"), start, sentence.part(start, end).text(), day)
                )
    if not found:
        return act
    _, _, due, day = max(found, key=lambda each: each[:2])
    return replace(act, due=due, date=day)


def _owner(sentence: Sentence, context: Context, start: int = 0) -> Who:
    """The speaker, if they promise; or whoever is addressed, or named as the one to do it."""
    words = sentence.words
    if PROMISING.occur_in(words[start:]) or words[start : start + 1] in (["i"], ["me"]):
        return (context.message.sender.id,)
    for name in context.names.names_in(sentence.tokens):
        before, after = words[start : name.start], words[name.end : name.end + 1]
        opens = name.start >= start and (
            not before or before[-1] in (",", ":", "-", "--", "ok", "and", "so", "also", "hey")
        )
        is_tagged = sentence.tokens[name.start].shape is Shape.MENTION and before[-1:] not in (
            ["to"],
            ["with"],
            ["for"],
            ["cc"],
        )
        if (opens and after != ["'s"]) or is_tagged or (opens and not before):
            return name.who
    return ()


def accepted(context: Context) -> Task | None:
    """ "On it", from whoever was just asked; or "I'll take it", from anyone, to a request put to the room."""
    if (
        not any(isinstance(act, Task | Request) for turn in _just_before(context) for act in turn.acts)
        or len(context.words) > 25
    ):
        return None
    sentences = sentences_of(context.text)
    words = [word for sentence in sentences[:2] for word in sentence.words]
    length, sender = _TAKING.length_at(words, 0), context.message.sender.id
    is_refusal = bool(_REFUSING.length_at(words, 0))
    if not (length or is_refusal) or "?" in words or len(words) > 25:
        return None
    is_firm = any(end - start > 1 for start, end in _TAKING.spans(words)) or PROMISING.occur_in(words)
    for turn in _just_before(context):
        given = [filed for filed in acts_in(turn, Task) if sender in filed.act.owner]
        if turn.message.sender.id == sender:
            break
        if given and (is_refusal or not {"not", "but"}.isdisjoint(words[:4])):
            return replace(_adopting(given[0], context), owner=(), sure=False)
        if given:
            return _adopting(given[0], context)
        for request in acts_in(turn, Request) if is_firm and not is_refusal else ():
            asked = turn.words(request.act.span).lower().replace(",", " ").split()
            is_open = not request.act.asked and not {"someone", "anyone", "who", "somebody", "volunteers"}.isdisjoint(
                asked
            )
            is_theirs = any(sender in who for who in request.act.asked)
            if (is_theirs and _is_committed(words)) or (
                is_open and _is_committed(words) and words[0] in ("i", "on", "mine")
            ):
                terms = tuple(sorted(terms_of(turn.words(request.act.span)) - WEAK))[:MOST_TERMS]
                return _adopting(Filed(turn, Task(span=request.act.span, terms=terms, part=-1)), context)
    return None


def _is_committed(words: list[str]) -> bool:
    return any(words[start] in ("on", "will", "can", "i", "leave", "consider") for start, _ in _TAKING.spans(words))


def _adopting(given: Filed[Task], context: Context) -> Task:
    act = replace(
        given.act,
        span=(0, len(context.text)),
        sure=True,
        owner=(context.message.sender.id,),
        adopts=given.act.adopts or given.turn.id,
        adopted=given.act.adopted if given.act.adopts else given.act.span,
        replaces=ref_of(given) if given.act.part >= 0 else None,
        done=False,
    )
    return _with_due(act, context)


def _just_before(context: Context) -> list[Turn]:
    turns = [*context.recent[:_PATIENCE], *filter(None, [context.root])]
    return sorted(turns, key=lambda turn: turn.id != context.message.reply_to)


def finished(context: Context) -> Iterator[Act]:
    """The owner says so, naming the work or answering in its thread."""
    sender = context.message.sender.id
    theirs = [
        filed for filed in (*context.in_thread(TASKS, Task), *context.lately(TASKS, Task)) if sender in filed.act.owner
    ]
    if not theirs and context.words.isdisjoint(("done", "finished")):
        return
    for clause in context.clauses():
        if (
            not FINISHED.occur_in(clause.words)
            or not _UNFINISHED.isdisjoint(clause.words)
            or has_question_mark(clause.sentence)
        ):
            continue
        terms = terms_of(clause.text()) - WEAK
        older = items_about(sorted(terms), context) if {"done", "finished"} & set(clause.words) else []
        tasks = [
            *theirs,
            *(Filed(each.turn, each.act) for each in older if isinstance(each.act, Task) and sender in each.act.owner),
        ]
        near = {turn.id for turn in _just_before(context)}
        best = max(tasks, key=lambda filed: sum(is_akin(term, filed.act.terms) for term in terms), default=None)
        shared = sum(is_akin(term, best.act.terms) for term in terms) if best else 0
        is_bare = len(clause.sentence.words) <= 3 and not terms - terms_of(" ".join(clause.words[-1:]))
        if best and (
            shared * 2 >= min(len(terms), 4) > 0
            or (is_bare and (best.turn.id in near or len({each.act.terms for each in theirs}) == 1))
        ):
            yield TaskDone(span=clause.span(), task=ref_of([best, *successors(context.record, best)][-1]))
            return
