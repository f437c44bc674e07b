"""What a sentence does: declares, changes, recalls or announces."""

import re
from collections.abc import Iterator
from dataclasses import replace

from core.acts.base import Act
from core.acts.decisions import Basis, Decide, Fit, Propose
from core.acts.people import Request
from core.acts.votes import Ballot, OpenVote
from core.readers.context import RECENT, Context
from core.readers.rules.decisions import forms
from core.readers.rules.decisions.deciding import decision
from core.readers.rules.decisions.facts import MOST_IN_A_SUBJECT, WEAK, Fact, span_to_end, whole
from core.readers.rules.decisions.glancing import FIGURES, VALUES, has_value, rough_terms, touches_the_record
from core.readers.rules.decisions.parsing import facts_in, facts_of
from core.readers.rules.decisions.recalling import recollection
from core.record.decisions import item_at, ref_of, wording
from core.record.record import acts_in
from core.text.mood import PROPOSALS, has_question_mark, is_asserted, is_conditional, is_guess, lead_in
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, Sentence, sentences_of
from core.text.subjects import is_content, term_of, terms_of
from core.text.values import Sort

_PASSING = Phrases("currently|today|already|yet, so far, right now, at the moment, there is|are|'s, for me, my")
_NO_SUBJECT = Phrases("i|my|me|you|your|it|that|this|they|he|she|there|here|their|his|her, we will|need|sold")
_NOT_REVISING = Phrases.of(forms.UNDECIDED, forms.REMINDING, PROPOSALS, Phrases("i|my|you|there"))
_OFFERING = (Propose, OpenVote, Request)
_NOT_A_RULE = words_in("i my you should could would 'd might lets suggest propose said says hope")
_NOT_NEWS = words_in("about can not if")  # before a word of change
_JOINING = words_in("the a at on of in and $ € £ %")
_MAY_CHOOSE = re.compile(
    r"(?i) (?:it is|then)\b(?! \w)|\b(?:let.?s|going|sticking|from now|hencef|effective"
    r"|we(?:.?(?:re|ll)| are| will)?(?: \w+)? (?:go|st|sw|mov|drop|canc|do|use))"
).search
_MAY_RECHOOSE = re.compile(
    r"(?i)\b(?:switch\w*|mov(?:ed|ing|es)) (?:\S+ ){0,4}to |tak\w+ over|to(?:day|night|morrow)"
    r"|(?-i:\b(?:to|in|at|is|now) [A-Z])|\b(?:us(?:e|ing)|with|owns?) (?:\S+ ){1,4}(?:instead|now|after all)"
).search
_ON_IT = re.compile(r"(?<!for)(?<!of) it\b").search
IS_LOG = re.compile(r"\d:\d\d:\d\d|\b(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|Traceback)\b").search
_BRIEF = 16  # words
_JUST_BEFORE = 6  # turns
_MOST_WORDS, MOST_IN_NEWS = 40, 28  # in a sentence with no label; in one that tells of a change


def labelled(sentence: Sentence, context: Context) -> Iterator[Act]:
    """ "Decided: ...", "#agreed ...", "Settled then, ..."."""
    words = sentence.words
    for clause in sentence.clauses[:3]:
        start = clause.offset + lead_in(clause)
        seal = forms.SEALS.length_at(words, start)
        seal *= words[start + seal : start + seal + 1] in ([","], [":"])
        heading = words[start : clause.offset + len(clause.words) + 1]
        length = forms.LABELS.length_at(words, start) or seal or len(heading) * bool(forms.HEADS(" ".join(heading)))
        rest = sentence.part(start + length, len(words))
        # "Resolved: disk full" closes an alert.
        is_formal = rest.word(0) in ("that", "to", "we") or (clause.text().isupper() and not context.message.sender.bot)
        is_label = length and (is_formal or words[start : start + 2] != ["resolved", ":"])
        if is_label and rest.words and not (sentence.tokens[start].quoted or has_question_mark(sentence)):
            yield decision(span_to_end(rest), facts_in(sentence, context.message, context.names, rest.offset), context)
        if length or len(clause.words) > 3:
            return


def chosen(sentence: Sentence, context: Context) -> Iterator[Act]:
    """ "We're going with SQS", "ok let's use SQS", "SQS it is"."""
    text = sentence.text
    if len(sentence.trigger_words) > _MOST_WORDS or "?" in text or not _MAY_CHOOSE(text):
        return
    for clause in sentence.clauses:
        start = lead_in(clause)
        words = [word for word in clause.words[start:] if word not in ("just", "definitely", "officially")]
        is_concluded = forms.CONCLUDING.length_at(words, 0) and {words[-1], clause.word(0)} & {"then", "ok", "fine"}
        is_a_rule = forms.HENCEFORTH.occur_in(words) and _NOT_A_RULE.isdisjoint(sentence.words)
        is_chosen = forms.CHOICES.length_at(words, 0) or is_concluded or is_a_rule
        if is_chosen or _names_the_winner(clause.part(start), context):
            facts = facts_in(sentence, context.message, context.names, 0 if is_a_rule else clause.offset)
            is_open = is_conditional(clause) or is_guess(clause) or clause.tokens[start].quoted
            if facts and not (is_open or _cites(sentence) or "remember" in sentence.words):
                yield decision(whole(sentence), facts, context)
            return


def _cites(sentence: Sentence) -> bool:
    return forms.RECALLING.occur_in(sentence.words) or bool(forms.CITING(" ".join(sentence.words)))


def _names_the_winner(clause: Clause, context: Context) -> bool:
    """ "SQS it is" or "SQS then", where that was just named or on offer."""
    words = clause.words
    words = words[:-1] if words[-3:] == ["it", "is", "then"] else words
    ending = 2 if words[-2:] == ["it", "is"] else int(words[-1:] == ["then"])
    name = clause.part(2 * (words[:2] == ["that", "'s"]), len(words) - ending)
    content = {token.word for token in name.tokens if is_content(token)}
    if not (ending and content and len(name.words) <= 4 and set(name.words) <= content | _JOINING):
        return False
    turns = context.just_before(RECENT)
    is_offered = ending == 2 or any(isinstance(act, _OFFERING) for turn in turns for act in turn.acts)
    return is_offered and any(rough_terms(name.text()) <= rough_terms(turn.message.text) for turn in turns)


def changed(sentence: Sentence, context: Context) -> Iterator[Act]:
    """ "Moved the launch to the 17th", which is no claim. Its subject may be in the sentence before."""
    text = sentence.text
    if len(sentence.trigger_words) > MOST_IN_NEWS or "?" in text or not (has_value(text) or _MAY_RECHOOSE(text)):
        return
    words = sentence.words
    cue = None if forms.UNDECIDED.occur_in(words) else forms.CHANGES.find(words)
    is_news = cue and not PROPOSALS.occur_in(words[: cue[0]]) and _NOT_NEWS.isdisjoint(words[: cue[0]][-2:])
    if not (cue and is_news and is_asserted_at(sentence, cue[0])):
        return
    span, facts = whole(sentence), facts_in(sentence, context.message, context.names)
    new = next((fact for fact in reversed(facts) if (fact.values or fact.choice) and not fact.negated), None)
    if new is None:
        return
    if not new.subject and (earlier := [each for each in sentences_of(context.text) if each.end <= sentence.start]):
        span = (whole(earlier[-1])[0], span[1])
        facts = facts_of(context.message, context.names, span)
    is_dated = any(value.sort in (Sort.DAY, Sort.CLOCK) for value in new.values)
    moves = forms.MOVES.occur_in(words) and not {"to", "new"}.isdisjoint(words)
    is_moved = moves and is_dated
    if not (moves or is_arranged(new) or not new.subject or touches_the_record(new.subject, context)):
        return
    act = decision(span, facts, context)
    if act.replaces:
        claim = recollection(new, context, explicit=False) if act.restates else None
        yield from [claim] if claim and claim.fit is Fit.SAME else () if act.restates else [act]
    elif act.terms and (is_moved or is_arranged(new)):
        yield replace(act, basis=Basis.INFERRED if is_moved else Basis.ANNOUNCED, sure=not is_moved)


def revised(context: Context) -> Decide | None:
    """ "Forget that, mugs are 16 now": a new value for what is on record. From anyone but its maker, it is doubt."""
    is_cued = len(context.words) <= MOST_IN_NEWS and not forms.REVISING.isdisjoint(context.words)
    is_cued = is_cued and has_value(context.text) and bool(forms.REVISES(context.text))
    is_cued = is_cued and (len(context.words) < _BRIEF or touches_the_record(rough_terms(context.text), context))
    sentences, sender = context.sentences(VALUES) if is_cued else (), context.message.sender.id
    for sentence in (each for each in sentences if not (_NOT_REVISING.occur_in(each.words) or _cites(each))):
        for fact in (each for each in facts_in(sentence, context.message, context.names) if not each.negated):
            is_stated = is_asserted(fact.clause, len(fact.clause.words) - 1, future=True, needs=True)
            if fact.values and fact.subject and is_stated and forms.PAST.isdisjoint(fact.clause.words):
                act = decision(whole(sentence), [fact], context, changes=True)
                old = None if act.restates else item_at(context.record, act.replaces, Decide)
                if old and len(fact.subject - {*old.act.terms}) <= len(fact.subject) // 2:
                    makers = (old.turn.message.sender.id, wording(context.record, old)[0].message.sender.id)
                    is_theirs = sender in makers and (old.act.sure or old.act.basis is Basis.INFERRED)
                    return act if is_theirs else replace(act, sure=False, basis=Basis.ANNOUNCED)
    return None


def withdrawn(context: Context) -> Iterator[Decide]:
    """ "Scratch that" or "a week later", just after a decision, puts it in doubt."""
    turns = (turn for turn in context.just_before(_JUST_BEFORE) if turn.acts)
    made = next((each for turn in turns for each in acts_in(turn, Decide)), None)
    if made and made.act.terms and not any(isinstance(act, Ballot) and act.sure for act in context.acts):
        words = [word for sentence in sentences_of(context.text) for word in sentence.words]
        is_more = not (FIGURES.isdisjoint(context.words) or {"another", "extra"}.isdisjoint(words))
        most_terms = 6 if is_more or forms.SHIFTS.occur_in(words) else 3 if forms.REVERSALS.occur_in(words) else -1
        if len(terms_of(context.text) - WEAK) <= most_terms:
            yield Decide(span=(0, len(context.text)), sure=False, basis=Basis.ANNOUNCED, replaces=ref_of(made))


def stated(sentence: Sentence, context: Context, *, loosely: bool = False) -> Iterator[Act]:
    """ "Tickets are $85": a claim where the record has something on that, and otherwise an announcement.

    Where the classifier vouches for the sentence it is read `loosely`, and needs no verb that the rules know.
    """
    if len(sentence.trigger_words) > MOST_IN_NEWS or sentence.text.endswith("?") or IS_LOG(context.text):
        return
    for fact in facts_in(sentence, context.message, context.names):
        is_valued = fact.label or (loosely and fact.place[0][:2] in ("in", "to"))
        verb = _verb(fact, loosely=loosely) if is_valued and 0 < len(fact.subject) <= MOST_IN_A_SUBJECT else None
        if verb is None or not is_asserted(fact.clause, verb, future=True, needs=True):
            continue
        is_lasting = loosely or is_arranged(fact)
        if not (is_lasting or fact.choice or touches_the_record(fact.subject, context)):
            continue
        if claim := recollection(fact, context, explicit=False):
            words, is_relayed = fact.clause.words, "said" in sentence.words[-2:]
            is_passing = _PASSING.occur_in(words) or "now" in words or words[0] == "new" or is_relayed
            yield replace(claim, sure=claim.fit is Fit.SAME or not (is_passing or fact.negated))
        elif is_lasting and not (fact.negated or forms.UNDECIDED.occur_in(sentence.words)):
            yield decision(fact.whole.span(), [fact], context, Basis.ANNOUNCED)


def _verb(fact: Fact, *, loosely: bool) -> int | None:
    """Where the verb is, if the clause says of a named thing how it is or will be."""
    words, start = fact.clause.words, lead_in(fact.clause)
    if not forms.PAST.isdisjoint(words) or PROPOSALS.occur_in([*fact.clause.before, *words[: start + 2]]):
        return None
    if words[start : start + 2] in (["it", "'s"], ["it", "is"], ["we", "are"]):
        return start + 1 if fact.values and loosely else None
    is_numbered = words[start].isdigit() and (not loosely or fact.clause.word(start + 1) in forms.STATING)  # a ticket
    is_done = words[start].endswith("ed") and fact.clause.word(start + 1) in ("up", "out", "the", "a")
    if is_numbered or is_done or _NO_SUBJECT.length_at(words, start) or (not loosely and _ON_IT(" ".join(words))):
        return None
    if any(value.sort is Sort.PERSON for value in fact.values):
        return start
    return next((at for at in range(start + 1, len(words)) if words[at] in forms.STATING), start if loosely else None)


def is_arranged(fact: Fact) -> bool:
    """Whether it gives a day, a price, a limit or an owner, which stay as they are until someone changes them."""
    words = fact.clause.words
    return not _PASSING.occur_in(words) and any(
        not forms.SETTINGS.isdisjoint(fact.terms)
        or value.sort in (Sort.CLOCK, Sort.MONEY)
        or (value.sort is Sort.DAY and value.unit != "relative")
        or (value.sort is Sort.VERSION and term_of("release") in fact.terms)
        or (value.sort is Sort.PERSON and not (forms.OWNERS | {"doing", "running", "with", "over"}).isdisjoint(words))
        for value in fact.values
    )


def is_asserted_at(sentence: Sentence, position: int) -> bool:
    clause = next((each for each in reversed(sentence.clauses) if each.offset <= position), None)
    return clause is not None and is_asserted(clause, min(position - clause.offset, len(clause.words) - 1), future=True)
