"""Reading decisions, action items, and recollections of them or of what someone said."""

import re
from collections.abc import Iterable, Iterator

from core.acts.base import Act
from core.acts.decisions import Accept, Basis, Decide, Propose, Recalls, Task
from core.acts.votes import OpenVote
from core.readers.context import Context, is_meant
from core.readers.rules.decisions import forms, proposals, quoting, statements, tasks
from core.readers.rules.decisions.deciding import decision
from core.readers.rules.decisions.facts import facts_in, whole
from core.readers.rules.decisions.inferring import with_inferred
from core.text.phrases import Phrases
from core.text.sentences import Sentence, sentences_of
from core.text.words import trigger_words

_IS_HEADING = re.compile(r"(?i).*:[*_ ]*$|\W*(?:action items|next steps|decisions)\W*$").match
_IS_ITEM = re.compile(r"\s*(?:[-*•–@]|\d+[.)]|\w+(?: \w+)?(?::| to | will | - ))").match
_UNDOING = Phrases.of(forms.REVERSALS, forms.SHIFTS, Phrases("another|extra")).cues
_REMINDING = Phrases("reminder|remember|forget|iirc|recall|recap, last i, as you know")
# In order: the first that reads anything in a sentence has it. Each is tried only where one of its cues is found.
_READERS = (
    (tasks.LABELS.cues, tasks.labelled),
    (Phrases.of(forms.LABELS, forms.SEALS).cues, statements.labelled),
    (Phrases.of(forms.CHOICES, forms.CONCLUDING, forms.HENCEFORTH, Phrases("it is, then")).cues, statements.chosen),
    (quoting.CUES, quoting.quotation),
    (Phrases.of(forms.RECALLING, forms.HISTORY, _REMINDING).cues, statements.recalled),
    (forms.PROPOSING.cues, proposals.proposed),
    (tasks.PROMISING.cues, tasks.promised),
    (forms.CHANGES.cues, statements.changed),
)
_CUES = Phrases.of(tasks.HEADINGS.cues, *(cues for cues, _ in _READERS))


def read(context: Context) -> Iterator[Act]:
    words = trigger_words(context.text)
    is_cued = _CUES.occur_in(words) or statements.may_state(context.words, context.text, context)
    acts = list(_read_sentences(context)) if is_cued else []
    if any(isinstance(act, OpenVote) and not act.informal for act in context.acts):
        yield from (act for act in acts if not isinstance(act, Decide) or act.basis is Basis.SETTLED)
        return
    if not any(isinstance(act, Decide) and act.basis is Basis.SETTLED for act in acts):
        if context.acts and (result := proposals.carried(context)):
            acts = [*_but(Decide, acts), result]
        elif change := statements.revised(context):
            # Others' "actually it is 15" may only misremember it, and stays a claim.
            acts = [*_but(Recalls, _but(Decide, acts)), change] if change.sure or not acts else acts
        elif not words or proposals.CUES.occur_in(words[:3]):
            acts += proposals.accepted(context)
    if not any(isinstance(act, Decide | Accept | Propose) for act in acts):
        acts += statements.withdrawn(context) if _UNDOING.occur_in(words) else ()
        if (not words or tasks.ANSWERS.length_at(words, 0)) and (taken := tasks.accepted(context)):
            acts = [*_but(Task, acts), taken]
    yield from with_inferred(acts, context)
    yield from tasks.finished(context) if tasks.FINISHED.cues.occur_in(words) else ()


def _but(kind: type[Act], acts: Iterable[Act]) -> Iterator[Act]:
    return (act for act in acts if not isinstance(act, kind))


def _read_sentences(context: Context) -> Iterator[Act]:
    """A list under a heading has an item in each line, and ends at the first line that is none."""
    sentences, heading = sentences_of(context.text), list[str]()
    for at, sentence in enumerate(sentences):
        line = sentence.source[sentence.source.rfind("\n", 0, sentence.start) + 1 : sentence.end]
        lead = line[: len(line) - (sentence.end - sentence.start)]
        if len(sentences) > 1 and _IS_HEADING(line):
            heading = sentence.trigger_words[:4]
        elif tasks.HEADINGS.cues.occur_in(heading) and _IS_ITEM(line):
            yield from () if trigger_words(lead.strip("0123456789. ")) else tasks.listed(sentence, 0, context)
        elif forms.HEADINGS.intersection(heading) and _IS_ITEM(line):
            if len(sentence.words) > 2 and not trigger_words(lead.strip("0123456789. ")):
                yield decision(whole(sentence), facts_in(sentence, context.message, context.names), context)
        elif acts := _read_sentence(sentence, context):
            heading = []
            yield from acts if is_meant(sentences, at) else ()


def _read_sentence(sentence: Sentence, context: Context) -> list[Act]:
    """Beside a proposal or a promise, another clause may still make a claim."""
    words = sentence.trigger_words
    readings = (list[Act](read(sentence, context)) for cues, read in _READERS if cues.occur_in(words))
    acts = next(filter(None, readings), [])
    is_open = all(isinstance(act, Propose | Task) for act in acts)
    if is_open and statements.may_state(frozenset(words), sentence.source[sentence.start : sentence.end], context):
        acts += [act for act in statements.stated(sentence, context) if not acts or isinstance(act, Recalls)]
    return acts
