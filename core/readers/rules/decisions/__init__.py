"""Reading decisions, action items, and recollections of them or of what someone said."""

import re
from collections.abc import Iterable, Iterator

from core.acts.base import Act
from core.acts.decisions import Accept, Basis, Decide, Propose, Recalls, Task
from core.acts.votes import CloseVote, OpenVote, Outcome
from core.readers.context import Context, is_meant
from core.readers.rules.decisions import citing, forms, proposals, quoting, statements, tasks
from core.readers.rules.decisions.deciding import decision
from core.readers.rules.decisions.facts import whole
from core.readers.rules.decisions.glancing import VALUES, may_state
from core.readers.rules.decisions.inferring import with_inferred
from core.readers.rules.decisions.parsing import facts_in
from core.text.phrases import Phrases
from core.text.sentences import Sentence, sentences_of
from core.text.words import trigger_words

_IS_HEADING = re.compile(r"(?i).*:[*_ ]*$|\W*(?:action items|next steps|decisions)\W*$").match
_IS_ITEM = re.compile(r"\s*(?:[-*•–@]|\d+[.)]|\w+(?: \w+)?(?::| to | will | - ))").match
_UNDOING = Phrases.of(forms.REVERSALS, forms.SHIFTS, Phrases("another|extra")).cues
# In order: the first that reads anything in a sentence has it. Each is tried only where one of its cues is found.
_READERS = (
    (tasks.LABELS.cues, tasks.labelled),
    (Phrases.of(forms.LABELS, forms.SEALS, forms.LABEL_CUES).cues, statements.labelled),
    (Phrases.of(forms.CHOICES, forms.CONCLUDING, forms.HENCEFORTH, Phrases("it is, then")).cues, statements.chosen),
    (quoting.CUES, quoting.quotation),
    (citing.CUES, citing.recalled),
    (forms.PROPOSING.cues, proposals.proposed),
    (tasks.PROMISING.cues, tasks.promised),
    (forms.CHANGES.cues, statements.changed),
)
_CUES = Phrases.of(tasks.HEADINGS.cues, *(cues for cues, _ in _READERS))
_BRIEF = 20  # words, in a message that takes back the last
_RESULTS, _OFFERS = {CloseVote, Outcome}, {Decide, Accept, Propose}


def read(context: Context) -> list[Act]:
    words = trigger_words(context.text)
    is_cued, states = _CUES.occur_in(words), may_state(context.words, context.text, context)
    acts = list(_read_sentences(context, states)) if states or is_cued else []
    if context.acts and any(isinstance(act, OpenVote) and not act.informal for act in context.acts):
        return [act for act in acts if not isinstance(act, Decide) or act.basis is Basis.SETTLED]
    if not (acts and any(isinstance(act, Decide) and act.basis is Basis.SETTLED for act in acts)):
        if not _RESULTS.isdisjoint(map(type, context.acts)) and (result := proposals.carried(context)):
            acts = [*_but(Decide, acts), result]
        elif not VALUES.isdisjoint(words) and (change := statements.revised(context)):
            # Others' "actually it is 15" may only misremember it, and stays a claim.
            acts = [*_but(Recalls, _but(Decide, acts)), change] if change.sure or not acts else acts
        elif not words or proposals.CUES.occur_in(words[:3]):
            acts += proposals.accepted(context)
    if _OFFERS.isdisjoint(map(type, acts)):
        acts += statements.withdrawn(context) if len(words) <= _BRIEF and _UNDOING.occur_in(words) else ()
        if (not words or tasks.ANSWERS.length_at(words, 0)) and (taken := tasks.accepted(context)):
            acts = [*_but(Task, acts), taken]
    acts = with_inferred(acts, context)
    return [*acts, *tasks.finished(context)] if tasks.FINISHED.cues.occur_in(words) else acts


def _but(kind: type[Act], acts: Iterable[Act]) -> Iterator[Act]:
    return (act for act in acts if not isinstance(act, kind))


def _read_sentences(context: Context, states: bool) -> Iterator[Act]:
    """A list under a heading has an item in each line, and ends at the first line that is none."""
    sentences, heading = sentences_of(context.text), list[str]()
    has_decided, is_a_list = False, len(sentences) > 1 and "\n" in context.text
    for at, sentence in enumerate(sentences):
        line = sentence.source[sentence.source.rfind("\n", 0, sentence.start) + 1 : sentence.end] if is_a_list else ""
        lead = line[: len(line) - (sentence.end - sentence.start)]
        if is_a_list and _IS_HEADING(line):
            heading = sentence.trigger_words[:4]
        elif heading and tasks.HEADINGS.cues.occur_in(heading) and _IS_ITEM(line):
            yield from () if trigger_words(lead.strip("0123456789. ")) else tasks.listed(sentence, 0, context)
        elif forms.HEADINGS.intersection(heading) and _IS_ITEM(line):
            if len(sentence.words) > 2 and not trigger_words(lead.strip("0123456789. ")):
                yield decision(whole(sentence), facts_in(sentence, context.message, context.names), context)
        elif acts := _read_sentence(sentence, context, states):
            heading = []
            has_decided |= any(isinstance(act, Decide) and act.basis is Basis.SETTLED for act in acts)
            yield from acts if is_meant(sentences, at) else ()
        elif has_decided and is_meant(sentences, at):
            yield from _but(Recalls, statements.stated(sentence, context, loosely=True))


def _read_sentence(sentence: Sentence, context: Context, states: bool) -> list[Act]:
    """Beside a proposal or a promise, another clause may still make a claim."""
    words, text = sentence.trigger_words, sentence.text
    acts: list[Act] = []
    for cues, read in _READERS if text == context.text or _CUES.occur_in(words) else ():
        if cues.occur_in(words) and (acts := list(read(sentence, context))):
            break
    is_open = states and all(isinstance(act, Propose | Task) for act in acts)
    if is_open and (text == context.text or may_state(frozenset(words), text, context)):
        acts += [act for act in statements.stated(sentence, context) if not acts or isinstance(act, Recalls)]
    return acts
