"""Acts from the classifier's guesses, where the rules have not read the same words. None of them is sure."""

from collections.abc import Sequence

from core.acts.base import Act, Claim, Span
from core.acts.decisions import Accept, Basis, Decide, Propose, Recalls, Task
from core.acts.votes import Ballot, CloseVote, OpenVote
from core.readers.classifier.features import features
from core.readers.classifier.model import Guess, guess
from core.readers.classifier.passages import guesses
from core.readers.context import Context, is_meant
from core.readers.rules.decisions import forms, statements, tasks
from core.readers.rules.decisions.deciding import decision
from core.readers.rules.decisions.facts import facts_in
from core.record.decisions import item_at
from core.text.mood import has_question_mark
from core.text.phrases import Phrases
from core.text.sentences import Sentence, sentences_of

_LIKELY = Guess(decide=0.4, task=0.4, propose=0.4, recall=0.4)
_BALLOT_WORDS = 6  # with fewer, a ballot is only that
_CONCLUDING = Phrases("ok|fine|alright|then|lets|right|sorry|actually|ugh|welp, we will")


def with_inferred(acts: list[Act], context: Context) -> list[Act]:
    for span, likely in guesses(context):
        if max(likely.task, likely.propose, likely.decide + likely.recall) >= min(_LIKELY):
            found = _inferred(span, likely, [act for act in acts if _overlap(act.span, span)], context)
            # An announcement that the classifier takes for a decision is listed as one.
            listed = [act.span for act in found if isinstance(act, Decide | Recalls)]
            acts = [
                *(act for act in acts if not (_is_announced(act) and any(_overlap(act.span, s) for s in listed))),
                *found,
            ]
    return acts


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _is_announced(act: Act) -> bool:
    return isinstance(act, Decide) and act.basis is Basis.ANNOUNCED


def _inferred(span: Span, likely: Guess, read: Sequence[Act], context: Context) -> list[Act]:
    every = sentences_of(context.text)
    sentences = [
        each for at, each in enumerate(every) if span[0] <= each.start < span[1] and each.words and is_meant(every, at)
    ]
    claimed = [act.span for act in context.acts if isinstance(act, Claim | CloseVote)]
    sentences = [each for each in sentences if not any(_overlap((each.start, each.end), other) for other in claimed)]
    is_voting = any(isinstance(act, Ballot | OpenVote) and act.sure for act in context.acts)
    is_settled = any(isinstance(act, Claim | Decide | Accept | Task) and not _is_announced(act) for act in read)
    if not sentences or is_settled:
        return []
    span = (statements.whole(sentences[0])[0], statements.whole(sentences[-1])[1])
    is_open = has_question_mark(sentences[-1]) or any(forms.UNDECIDED.occur_in(each.words) for each in sentences)
    if likely.decide >= _LIKELY.decide and not is_open:
        found = [] if is_voting and len(context.words) < _BALLOT_WORDS else _decided(sentences, context)
        taken = [act.span for act in (*found, *read)]
        rest = (each for each in sentences if not any(_overlap((each.start, each.end), other) for other in taken))
        return [*found, *(act for each in rest for act in statements.stated(each, context, loosely=True))]
    if is_voting:
        return []
    if likely.task >= _LIKELY.task:
        return [*filter(None, [tasks.inferred(sentences, context)])]
    if likely.propose >= _LIKELY.propose and not read:
        return [Propose(span=span, sure=False)]
    if likely.recall + likely.decide >= _LIKELY.recall and not read:
        return [act for each in sentences for act in statements.stated(each, context, loosely=True)]
    return []


def _decided(sentences: Sequence[Sentence], context: Context) -> list[Act]:
    """In its likeliest sentence, with the one before where that alone does not say what it is about."""
    names = context.names.among(context.words)
    scores = [guess(features(each.source[each.start : each.end], names, "")).decide for each in sentences]
    facts = [facts_in(each, context.message, context.names) for each in sentences]
    last = max(
        range(len(sentences)),
        key=lambda at: (
            any(fact.terms or fact.values for fact in facts[at]),
            scores[at] + any(fact.values for fact in facts[at]) / 3,
        ),
    )
    first = last - (
        last > 0 and bool(facts[last - 1]) and all(not fact.subject or fact.leans_back for fact in facts[last])
    )
    span = (statements.whole(sentences[first])[0], statements.whole(sentences[last])[1])
    changes = any(forms.CHANGES.occur_in(each.words) for each in sentences)
    act = decision(
        span, [fact for each in facts[first : last + 1] for fact in each], context, Basis.INFERRED, changes=changes
    )
    earlier = item_at(context.record, act.replaces, Decide)
    # With no word of change or of concluding, to speak of what is settled is to recall it.
    is_plain = not changes and not any(_CONCLUDING.occur_in(each.words) for each in sentences)
    is_own = earlier is not None and earlier.turn.message.sender.id == context.message.sender.id
    is_settled = earlier is not None and earlier.act.sure and earlier.act.basis is Basis.SETTLED
    if earlier and ((is_plain and (act.restates or not is_own)) or (act.restates and is_settled)):
        return [each for each in statements.stated(sentences[last], context, loosely=True) if isinstance(each, Recalls)]
    return [act] if act.terms else []
