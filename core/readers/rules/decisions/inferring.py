"""Acts from the classifier's guesses, where the rules have not read the same words. None of them is sure."""

from collections.abc import Sequence

from core.acts.base import Act, Claim, Span
from core.acts.decisions import Accept, Basis, Decide, Propose, Task
from core.acts.votes import Ballot, OpenVote
from core.readers.classifier.model import Guess
from core.readers.classifier.passages import guesses
from core.readers.context import Context
from core.readers.rules.decisions import forms, statements, tasks
from core.readers.rules.decisions.deciding import decision
from core.readers.rules.decisions.facts import facts_of
from core.text.mood import has_question_mark

_LIKELY = Guess(decide=0.4, task=0.4, propose=0.4, recall=0.4)
_LEAST = min(_LIKELY)


def with_inferred(acts: list[Act], context: Context) -> list[Act]:
    for span, guess in guesses(context):
        if max(guess) >= _LEAST:
            inside = [act for act in acts if act.span[0] < span[1] and span[0] < act.span[1]]
            found = _inferred(span, guess, inside, context)
            # An announcement that the classifier takes for a decision is listed as one.
            is_listed = any(isinstance(act, Decide) and act.basis is Basis.INFERRED for act in found)
            acts = [*(act for act in acts if not (is_listed and act in inside and _is_announced(act))), *found]
    return acts


def _is_announced(act: Act) -> bool:
    return isinstance(act, Decide) and act.basis is Basis.ANNOUNCED


def _inferred(span: Span, guess: Guess, read: Sequence[Act], context: Context) -> list[Act]:
    sentences = [each for each in context.sentences() if span[0] <= each.start < span[1] and each.words]
    is_voting = any(isinstance(act, Ballot | OpenVote) and act.sure for act in context.acts)
    is_settled = any(isinstance(act, Claim | Decide | Accept | Task) and not _is_announced(act) for act in read)
    if not sentences or is_settled:
        return []
    span = (statements.whole(sentences[0])[0], statements.whole(sentences[-1])[1])
    if guess.decide >= _LIKELY.decide and not has_question_mark(sentences[-1]):
        facts = facts_of(context.message, context.names, span)
        changes = any(forms.CHANGES.occur_in(each.words) for each in sentences)
        act = decision(span, facts, context, Basis.INFERRED, changes=changes)
        is_new = not act.restates or any(_is_announced(each) for each in read)
        return [act] if act.terms and is_new and not (is_voting and len(facts) < 2) else []
    if is_voting:
        return []
    if guess.task >= _LIKELY.task:
        return [*filter(None, [tasks.inferred(sentences, context)])]
    if guess.propose >= _LIKELY.propose and not read:
        return [Propose(span=span, sure=False)]
    if guess.recall >= _LIKELY.recall and not read:
        return [act for each in sentences for act in statements.stated(each, context, recalls=True)]
    return []
