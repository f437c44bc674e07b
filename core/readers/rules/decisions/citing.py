"""Words that cite a decision: "we agreed on ...", "reminder: ...", "..., as planned"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from core.acts.base import Act
from core.acts.decisions import Basis, Fit, Item, Recalls
from core.readers.context import Context
from core.readers.rules.decisions import forms
from core.readers.rules.decisions.deciding import decision
from core.readers.rules.decisions.facts import Fact, whole
from core.readers.rules.decisions.parsing import facts_in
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
    """The first "we agreed ..." on a subject is the decision itself."""
    said = sentence.trigger_words
    is_reminder = len(said) <= MOST_IN_NEWS and _REMINDERS.occur_in(said) and not _OWN_MEMORY(sentence.text)
    is_cued = is_reminder or forms.RECALLING.cues.occur_in(said) or forms.CITING(" ".join(said))
    facts = facts_in(sentence, context.message, context.names) if is_cued else []
    for each in facts:
        words, cited = each.whole.words, forms.CITING(" ".join(each.whole.words))
        past = None if cited and "previously" in cited[0] else forms.HISTORY.find(words)
        recalling = [cited.string[:at].count(" ") for at in cited.span()] if cited else forms.RECALLING.find(words)
        at, end = recalling or forms.REMINDING.find(words) or past or (-1, -1)
        history = bool(past) or each.whole.after[each.whole.after[:1] == [","] :][:2] == ["but", "then"]
        if not (fact := _cited(each, facts, each.whole.offset + at, end - at, cited) if at >= 0 else None):
            continue
        if not (recalling or fact.label or fact.negated or fact.dropped or fact.place[0][:2] in ("in", "to")):
            continue
        claim = recollection(fact, context, explicit=True, history=history)
        is_news = not (cited or history) and all(word in _BEFORE_NEWS or not word.isalpha() for word in words[:at])
        is_first = is_news and forms.DECIDED.length_at(words, at) and fact.terms
        if claim and not (is_first and _is_far(fact, claim, context)):
            yield claim
        elif is_first:
            yield decision(whole(sentence), [fact], context)
        elif recalling:
            yield Recalls(span=fact.whole.span(), claimed=fact.label or None, history=history)
        elif not history and is_arranged(fact):
            yield decision(fact.whole.span(), [fact], context, Basis.ANNOUNCED)


def _is_far(fact: Fact, claim: Recalls, context: Context) -> bool:
    """Whether the closest thing on record has at most half of its subject."""
    closest = item_at(context.record, claim.item, Item)
    unknown = fact.subject.difference(closest.act.terms if closest else ())
    return claim.fit is Fit.PARTLY and len(unknown) * 2 >= len(fact.subject) > 0


def _cited(fact: Fact, facts: list[Fact], at: int, length: int, cited: re.Match[str] | None) -> Fact | None:
    """What the citation at that position says was decided, which may be in the clause beside it."""
    sentence, before = fact.clause.sentence, fact.whole.word(at - fact.whole.offset - 1)
    if cited and not cited["cleft"]:
        citation = sentence.tokens[at : at + length + 1]
        fact.terms = {term: each for term, each in fact.terms.items() if each not in citation}
    stating = sorted((each for each in facts if each.label), key=lambda each: abs(each.clause.offset - at + 3))
    if cited and stating and not fact.label and (cited["cleft"] or cited["what"] or not fact.subject):
        main, named = stating[0], fact.terms if cited["cleft"] else {}
        first, last = sorted((main.whole, fact.whole), key=lambda each: each.offset)
        joined, aside = sentence.part(first.offset, last.offset + len(last.words)), named and main.terms.keys() - named
        fact = replace(main, whole=joined, terms=main.terms | named, aside=set(aside))
    is_within = sentence.words[at] in ("the", "our") and at > fact.whole.offset  # "... with the agreed date"
    is_after = any(value.start < at for value in (*fact.values, *fact.old_values))
    if ((is_after or is_within) and (fact.negated or fact.old_values)) or (not cited and before in _NOT_RECALLING):
        return None  # "we can't ship on the 10th as planned"
    opener = fact.clause.word(lead_in(fact.clause))
    is_doing = is_after and (opener == "i" or opener.endswith(("ing", "ed")))
    point = sentence.tokens[at if is_within or (is_after and not cited) else fact.values[0].start if is_doing else 0]
    frame = _FRAME(fact.whole.text(0, at - fact.whole.offset)) if at > fact.whole.offset else None
    start = fact.whole.span()[0] + (frame.end() if frame else 0)  # after "I told the caterer"
    fact.terms = {term: each for term, each in fact.terms.items() if each.start >= start or term in fact.choice}
    fact.aside |= {term for term, token in fact.terms.items() if token.start < point.start}
    fact.values = [each for each in fact.values if each.start >= at - 4 or not is_within]
    position = fact.clause.offset if cited else at - (before in ("'d", "please"))
    return fact if is_asserted_at(sentence, position) else None
