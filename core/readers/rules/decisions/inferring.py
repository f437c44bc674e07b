"""Acts from the classifier's guesses, where the rules have not read the same words. None of them is sure."""

import re
from collections.abc import Iterable, Sequence
from operator import ge

from core.acts.base import Act, Claim, Span
from core.acts.decisions import Accept, Basis, Decide, Propose, Recalls, Task
from core.acts.people import Answer, OpenMeeting, Request
from core.acts.votes import Ballot, CloseVote, OpenVote
from core.readers.classifier.features import EARLIER_TURNS, features, passages
from core.readers.classifier.model import Guess, guess
from core.readers.context import Context, is_meant
from core.readers.rules.decisions import forms, tasks
from core.readers.rules.decisions.deciding import ASKS, decision
from core.readers.rules.decisions.facts import whole
from core.readers.rules.decisions.parsing import facts_in
from core.readers.rules.decisions.statements import IS_LOG, stated
from core.record.decisions import item_at
from core.record.record import acts_in
from core.text.mood import has_question_mark, is_conditional
from core.text.phrases import Phrases
from core.text.sentences import Clause, Sentence, sentences_of
from core.text.subjects import terms_of

_LIKELY = Guess(decide=0.5, task=0.25, propose=0.4, recall=0.4)
_HINTED = 0.08  # enough where the talk around it shows that it wraps something up
_SEALED = re.compile(r"(?i)[,.!] (?:done|settled|decided|final|lock\w+(?: that| it)?(?: in)?)\W*$|\bso we.?ll\b").search
_OPENS = re.compile(r"(?i)(?:^|[.!] )(?:ok|okay|k|ya|yeah|yep|right|alright|fine|cool|great|so)\b|\bthen\W*$").search
_CONCLUDING = Phrases.of(forms.CHANGES, Phrases("ok|fine|alright|then|lets|right|sorry|actually|ugh|welp|so, we will"))


def with_inferred(acts: list[Act], context: Context) -> list[Act]:
    text = context.text if len(context.words) > 1 else ""
    if "`" in text or ">" in text or "~~" in text:  # leave out code and quoted lines
        text = next((sentence.source for sentence in sentences_of(text)), "")
    for start, end in passages(text):
        likely = _guess(text[start:end], context)
        if _HINTED <= likely.decide < _LIKELY.decide and _wraps_up(text[start:end], context):
            likely = likely._replace(decide=_LIKELY.decide)
        if any(map(ge, likely, _LIKELY)) or likely.decide + likely.recall >= _LIKELY.recall:
            found = _inferred((start, end), likely, [act for act in acts if _overlaps((start, end), [act])], context)
            # An announcement that the classifier takes for a decision is listed as one.
            acts = [*(act for act in acts if not (_is_announced(act) and _overlaps(act.span, found))), *found]
    return acts


def _guess(text: str, context: Context) -> Guess:
    sender, turns = context.message.sender.id, context.just_before(EARLIER_TURNS)[:EARLIER_TURNS]
    earlier = [turn.message.text for turn in turns if turn.message.sender.id != sender]
    return guess(features(text, context.names.among(context.words), earlier))


def _wraps_up(text: str, context: Context) -> bool:
    """It ends in a seal; or it opens as a conclusion, and takes up a ballot or an answer to the speaker's question."""
    turns, sender = context.just_before(4) if _OPENS(text) else [], context.message.sender
    echoed = [turn for turn in turns if turn.message.sender != sender and terms_of(text) & terms_of(turn.message.text)]
    has_asked = any(turn.message.sender == sender and ASKS(turn.message.text) for turn in turns)
    return bool(_SEALED(text)) or any(has_asked or acts_in(turn, Ballot) for turn in echoed)


def _is_report(first: Clause, context: Context) -> bool:
    """Whether it tells how work stands, or answers for the speaker alone."""
    asked = (context.record.turn(act.request) for act in context.acts if isinstance(act, Answer) and act.sure)
    is_asked = any(each.act.asked for turn in asked if turn for each in acts_in(turn, Request))
    is_done = first.words[-1] in tasks.FINISHED.first_words and first.words[-1].endswith("ed")
    return is_asked or is_done or is_conditional(first) or context.message.sender.bot


def _overlaps(span: Span, acts: Iterable[Act]) -> bool:
    return any(span[0] < act.span[1] and act.span[0] < span[1] for act in acts)


def _is_announced(act: Act) -> bool:
    return isinstance(act, Decide) and act.basis is Basis.ANNOUNCED and act.sure


def _inferred(span: Span, likely: Guess, read: Sequence[Act], context: Context) -> list[Act]:
    taken = [act for act in (*context.acts, *read) if isinstance(act, Claim | CloseVote | Decide | Accept | Task)]
    taken, every = [act for act in taken if not _is_announced(act)], sentences_of(context.text)
    sentences = [
        each
        for at, each in enumerate(every)
        if span[0] <= each.start < span[1] and each.words and not _overlaps(whole(each), taken) and is_meant(every, at)
    ]
    if not sentences or IS_LOG(context.text) or any(act in read for act in taken):
        return []
    is_voting = any(isinstance(act, Ballot | OpenVote) and act.sure for act in context.acts)
    is_open = has_question_mark(sentences[-1]) or any(forms.UNDECIDED.occur_in(each.words) for each in sentences)
    is_open = is_open or any(isinstance(act, OpenMeeting) for act in context.acts)
    is_likely, first = likely.decide >= max(_LIKELY.decide, likely.task) and not is_open, sentences[0].clauses[:1]
    found: list[Act] = []
    if is_likely and first and (_concludes(sentences) or not (is_voting or _is_report(first[0], context))):
        found = _decided(sentences, context)
    elif is_voting:
        return []
    elif likely.task >= _LIKELY.task:
        return [*filter(None, [tasks.inferred(sentences, context)])]
    elif likely.propose >= _LIKELY.propose:
        return [] if read else [Propose(span=(whole(sentences[0])[0], whole(sentences[-1])[1]), sure=False)]
    rest = (each for each in sentences if not _overlaps(whole(each), (*found, *read)))
    return [*found, *(act for each in rest for act in stated(each, context, loosely=True))]


def _concludes(sentences: Sequence[Sentence]) -> bool:
    return any(_CONCLUDING.occur_in(each.words) for each in sentences)


def _decided(sentences: Sequence[Sentence], context: Context) -> list[Act]:
    """In its likeliest sentence, with the one before where that alone does not say what it is about."""
    facts = [facts_in(each, context.message, context.names) for each in sentences]

    def likelihood(at: int) -> float:
        text = sentences[at].text
        return bool(facts[at]) + any(fact.values for fact in facts[at]) / 3 + _guess(text, context).decide

    first = last = max(range(len(sentences)), key=likelihood)
    if last and facts[last - 1] and all(fact.leans_back or not fact.subject for fact in facts[last]):
        first -= 1
    span = (whole(sentences[first])[0], whole(sentences[last])[1])
    stating, changes = [fact for each in facts[first : last + 1] for fact in each], bool(forms.REVISES(context.text))
    act = decision(span, stating, context, Basis.INFERRED, changes=changes and _concludes(sentences))
    if earlier := item_at(context.record, act.replaces, Decide):
        # With no word of change or of concluding, to speak of what was decided is to recall it.
        is_plain = not (_concludes(sentences) or _wraps_up(context.text, context))
        is_anothers = earlier.turn.message.sender.id != context.message.sender.id
        if (is_plain and is_anothers) or (act.restates and (is_plain or earlier.act.basis is Basis.SETTLED)):
            return [each for each in stated(sentences[last], context, loosely=True) if isinstance(each, Recalls)]
    return [act] if act.terms or act.value else []
