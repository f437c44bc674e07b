"""Words that cite a decision: "we agreed on ...", "reminder: ...", "..., as planned"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from core.acts.base import Act
from core.acts.decisions import Basis, Fit, Item, Recalls
from core.readers.context import Context
from core.readers.rules.decisions import forms
from core.readers.rules.decisions.deciding import decision
from core.readers.rules.decisions.facts import Fact, facts_in, whole
from core.readers.rules.decisions.recalling import recollection
from core.readers.rules.decisions.statements import MOST_IN_NEWS, is_arranged, is_asserted_at
from core.record.decisions import item_at
from core.text.mood import INTERJECTIONS, lead_in
from core.text.phrases import Phrases, words_in
from core.text.sentences import Sentence

_REMINDERS = Phrases.of(forms.HISTORY, forms.REMINDING).cues
CUES = Phrases.of(forms.RECALLING.cues, forms.CITING_CUES, _REMINDERS)
_NOT_RECALLING = words_in("not never what whatever thought have to i than")  # before "we decided" or "remember"
_BEFORE_NEWS = INTERJECTIONS | words_in("the our today yesterday update yes good team all everyone")
_OWN_MEMORY = re.compile(r"(?i)(?<!if )\bi(?:.?ll)? (?:\S+ ){0,3}(?:remember|recall)\b").search
_FRAME = re.compile(
    r"(?i).*\b(?:(?:that|cos|bc)$|w(?:ith)? (?=the \w+$)|(?:knows|says?)\b"
    r"|(?:told|tell\w*|texting|emailing|reminding)(?: the| an?| my| our)? \w+(?: that| \w+$)?)"
).match


def recalled(sentence: Sentence, context: Context) -> Iterator[Act]:
    said = sentence.trigger_words
    is_reminder = len(said) <= MOST_IN_NEWS and _REMINDERS.occur_in(said) and not _OWN_MEMORY(sentence.source)
    is_cued = is_reminder or forms.RECALLING.cues.occur_in(said) or forms.CITING(" ".join(said))
    facts = facts_in(sentence, context.message, context.names) if is_cued else []
    for fact in facts:
        if not (cited := forms.CITING(" ".join(fact.whole.words))):
            yield from _recalled(fact, context)
        elif vouched := _vouched_for(fact, facts, cited):
            claim = recollection(vouched, context, explicit=True, history=forms.HISTORY.occur_in(vouched.whole.words))
            yield claim or Recalls(span=vouched.whole.span(), claimed=vouched.label or None)


def _recalled(fact: Fact, context: Context) -> Iterator[Act]:
    """The first "we agreed ..." on a subject is the decision itself."""
    words, sentence = fact.whole.words, fact.clause.sentence
    recalling, history = forms.RECALLING.find(words), forms.HISTORY.find(words)
    at, _ = recalling or forms.REMINDING.find(words) or history or (-1, -1)
    before, position = fact.whole.word(at - 1), fact.whole.offset + at
    if at < 0 or before in _NOT_RECALLING or not is_asserted_at(sentence, position - (before in ("'d", "please"))):
        return
    if not (recalling or fact.values or fact.choice or fact.negated or fact.dropped or fact.has_a_place):
        return
    if recalling and at:
        is_within = words[at] in ("the", "our") or any(each.start < position for each in fact.values)
        if is_within and (fact.old_values or fact.negated):  # "$95 rather than the agreed $80"
            return
        fact.values = [each for each in fact.values if each.start >= position - 4 or not is_within]
        _unframe(fact, position, position if is_within else 0)
    claim = recollection(fact, context, explicit=True, history=bool(history))
    is_news = all(word in _BEFORE_NEWS or not word.isalpha() for word in words[:at])
    is_first = is_news and forms.DECIDED.length_at(words, at) and fact.terms and not history
    if claim and not (is_first and _is_far(fact, claim, context)):
        yield claim
    elif is_first:
        yield decision(whole(sentence), [fact], context)
    elif recalling:
        yield Recalls(span=fact.whole.span(), claimed=fact.label or None, history=bool(history))
    elif not history and is_arranged(fact):
        yield decision(fact.whole.span(), [fact], context, Basis.ANNOUNCED)


def _is_far(fact: Fact, claim: Recalls, context: Context) -> bool:
    """Whether the closest thing on record has at most half of its subject."""
    closest = item_at(context.record, claim.item, Item)
    unknown = fact.subject.difference(closest.act.terms if closest else ())
    return claim.fit is Fit.PARTLY and len(unknown) * 2 >= len(fact.subject) > 0


def _vouched_for(fact: Fact, facts: list[Fact], cited: re.Match[str]) -> Fact | None:
    """What "as agreed" or "that's the price we set" says was decided, which may be in the clause beside it."""
    sentence = fact.clause.sentence
    start, end = (fact.whole.offset + cited.string[:at].count(" ") for at in cited.span())
    citation = [] if cited["cleft"] else sentence.tokens[start : end + 1]
    fact.terms = {term: token for term, token in fact.terms.items() if token not in citation}
    stating = [each for each in facts if each.label]
    earlier = [each for each in stating if each.clause.offset < start]
    if stating and not fact.label and (cited["cleft"] or cited["what"] or not fact.subject):
        main = earlier[-1] if earlier else stating[0]
        first, last = sorted((main.whole, fact.whole), key=lambda each: each.offset)
        named = fact.terms if cited["cleft"] else {}
        joined = sentence.part(first.offset, last.offset + len(last.words))
        fact = replace(
            main, whole=joined, terms=main.terms | named, aside=main.terms.keys() - named.keys() if named else set()
        )
    is_after = any(value.start < start for value in (*fact.values, *fact.old_values))
    if is_after and (fact.negated or fact.old_values):  # "we can't ship on the 10th as planned"
        return None
    opener = fact.clause.word(lead_in(fact.clause))
    is_doing = is_after and fact.values and (opener == "i" or opener.endswith(("ing", "ed")))
    _unframe(fact, start, fact.values[0].start if is_doing else 0)
    return (
        fact if is_asserted_at(sentence, fact.clause.offset) and is_asserted_at(sentence, fact.whole.offset) else None
    )


def _unframe(fact: Fact, citation: int, point: int) -> None:
    """Leave out "I told the caterer". Other words before the `point` may or may not be in the decision."""
    frame = _FRAME(fact.whole.text(0, citation - fact.whole.offset)) if citation > fact.whole.offset else None
    start, tokens = fact.whole.span()[0] + (frame.end() if frame else 0), fact.clause.sentence.tokens
    fact.terms = {term: each for term, each in fact.terms.items() if each.start >= start or term in fact.choice}
    fact.aside |= {term for term, token in fact.terms.items() if token.start < tokens[point].start}
