"""Reading decisions, action items, and recollections of them or of what someone said."""

import re
from collections.abc import Iterator

from core.acts.base import Act
from core.acts.decisions import Accept, Basis, Decide, Propose, Recalls, Task
from core.acts.votes import OpenVote
from core.readers.context import Context, is_meant
from core.readers.rules.decisions import forms, proposals, quoting, statements, tasks
from core.readers.rules.decisions.deciding import decision
from core.readers.rules.decisions.facts import facts_in
from core.readers.rules.decisions.inferring import with_inferred
from core.text.mood import lead_in
from core.text.phrases import Phrases
from core.text.sentences import Sentence, sentences_of
from core.text.words import trigger_words

_ITEM = re.compile(r"\s*(?:[-*•–@]|\d+[.)]|\w+(?: \w+)?(?::| to | will | - ))").match
_LISTING = Phrases.of(tasks.LABELS, tasks.HEADINGS).cues
_DECLARING = Phrases.of(forms.LABELS, forms.SEALS, forms.CHOICES, forms.CONCLUDING).cues
_REMINDING = Phrases("reminder|remember|forget|iirc|recall|recap, last i, as you know")
_RECALLING = Phrases.of(forms.RECALLING, forms.HISTORY, _REMINDING).cues
_OTHERS = Phrases.of(quoting.CUES, tasks.PROMISING, forms.PROPOSING, forms.CHANGES).cues
_UNDOING = Phrases.of(forms.REVERSALS, forms.SHIFTS).cues
_CUES = Phrases.of(_LISTING, _DECLARING, _RECALLING, _OTHERS)


def read(context: Context) -> Iterator[Act]:
    words = trigger_words(context.text)
    acts = list(_read_sentences(context)) if _is_cued(words, context.text, context) else []
    if any(isinstance(act, OpenVote) and not act.informal for act in context.acts):
        yield from (act for act in acts if not isinstance(act, Decide) or act.basis is Basis.SETTLED)
        return
    is_settled = any(isinstance(act, Decide) and act.basis is Basis.SETTLED for act in acts)
    if not is_settled and context.acts and (vote := proposals.concluded(context)):
        acts = (
            [*(act for act in acts if not isinstance(act, Decide)), *made]
            if (made := list(proposals.carried(vote, context)))
            else acts
        )
    elif not is_settled and (not words or proposals.CUES.occur_in(words[:3])):
        acts += proposals.accepted(context)
    if not any(isinstance(act, Decide | Accept | Propose) for act in acts) and _UNDOING.occur_in(words):
        acts += statements.withdrawn(context)
    if not words or tasks.ANSWERS.length_at(words, 0):
        taken = None if any(isinstance(act, Accept) for act in acts) else tasks.accepted(context)
        acts = [*(act for act in acts if not isinstance(act, Task)), taken] if taken else acts
    yield from with_inferred(acts, context)
    if tasks.FINISHED.cues.occur_in(words) and tasks.may_have_one(context):
        yield from tasks.finished(context)


def _is_cued(words: list[str], text: str, context: Context) -> bool:
    return (
        _CUES.occur_in(words) or statements.may_state(frozenset(words), text, context) or bool(statements.IT_IS(text))
    )


def _read_sentences(context: Context) -> Iterator[Act]:
    """A list under a heading ends at the first line that is not one of its items."""
    sentences, heading = sentences_of(context.text), None
    for at, sentence in enumerate(sentences):
        text = sentence.source[sentence.start : sentence.end]
        line = context.text[context.text.rfind("\n", 0, sentence.start + 1) + 1 : sentence.end]
        if text.rstrip("*_ \n").endswith(":") or (
            _LISTING.occur_in(sentence.trigger_words) and len(text.split()) < 4 and "\n" in text
        ):
            heading = _heading(sentence)
        elif heading and _ITEM(line):
            is_first = not line[: len(line) - len(text)].strip(" \t\n-*•0123456789.)")
            yield from _listed(sentence, heading, context) if is_first else ()
        elif (len(sentences) == 1 or _is_cued(sentence.trigger_words, text, context)) and is_meant(sentences, at):
            heading = None
            yield from _read_sentence(sentence, sentences[at - 1] if at else None, context)


def _heading(sentence: Sentence) -> str | None:
    if tasks.HEADINGS.occur_in(sentence.words[:4]):
        return "tasks"
    return "decisions" if {"decisions", "decided", "agreed", "resolutions"} & set(sentence.words[:3]) else None


def _listed(sentence: Sentence, heading: str, context: Context) -> list[Act]:
    if heading == "tasks":
        return list(tasks.listed(sentence, 0, context))
    facts = facts_in(sentence, context.message, context.names)
    return [decision(statements.whole(sentence), facts, context)] if len(sentence.words) > 2 else []


def _read_sentence(sentence: Sentence, earlier: Sentence | None, context: Context) -> list[Act]:
    """The first of these readings that fits."""
    words, acts = sentence.trigger_words, list[Act]()
    if _LISTING.occur_in(words[:4]):
        start = lead_in(sentence.part(0, len(sentence.words)))
        if length := tasks.LABELS.length_at(sentence.words, start):
            return list(tasks.listed(sentence, start + length, context))
    if _DECLARING.occur_in(words) or statements.IT_IS(sentence.source, sentence.start, sentence.end):
        acts += statements.declared(sentence, context)
    if not acts and quoting.CUES.occur_in(words):
        acts += filter(None, [quoting.quotation(sentence, context)])
    if not acts and _RECALLING.occur_in(words):
        acts += statements.recalled(sentence, context)
    if acts:
        return acts
    if forms.PROPOSING.cues.occur_in(words):
        acts += filter(None, [proposals.proposed(sentence)])
    if not acts and tasks.PROMISING.cues.occur_in(words):
        acts += tasks.promised(sentence, context)
    if not acts and forms.CHANGES.cues.occur_in(words):
        acts += statements.changed(sentence, earlier, context)
    is_changed = any(isinstance(act, Decide) for act in acts)
    if not is_changed and statements.may_state(
        frozenset(words), sentence.source[sentence.start : sentence.end], context
    ):
        stated = statements.stated(sentence, context)
        acts += [act for act in stated if not acts or isinstance(act, Recalls)]
    return acts
