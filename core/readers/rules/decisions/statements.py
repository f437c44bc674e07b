"""What each sentence does: declares, changes, recalls or announces."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.acts.base import Act, Span
from core.acts.decisions import DECISIONS, TASKS, Basis, Decide, Fit, Item, Propose, Recalls
from core.acts.votes import OpenVote
from core.readers.context import Context
from core.readers.rules.decisions import forms
from core.readers.rules.decisions.deciding import decision
from core.readers.rules.decisions.facts import WEAK, Fact, facts_in, facts_of
from core.readers.rules.decisions.recalling import recollection
from core.record.decisions import ref_of
from core.record.record import acts_in
from core.text.mood import PROPOSALS, has_question_mark, is_asserted, is_conditional, is_guess, lead_in
from core.text.numbers import NUMBER_WORDS
from core.text.periods import MONTHS, WEEKDAYS
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, Sentence, sentences_of
from core.text.subjects import is_content, term_of, terms_for, terms_of
from core.text.values import Sort
from core.text.words import DIGIT

# Figures that people set. Any other count, share or length of time may change by itself.
_SETTINGS = terms_for("""
    limit minimum budget target threshold price discount retention prize timeout contract fee due quota allowance
    notice bonus deposit canary pilot trial warranty
""")
_CHANGING = Phrases("currently|today|now|already|yet, so far, right now, at the moment, there is|are|'s, for me, my")
_FIRST_PERSON = words_in("i my me you your it that this they he she there here")
_JOINING = words_in("the a at on of in and $ € £ %")
_HOW_SURE = words_in("sometimes often maybe perhaps indeed guess hope suppose says said thing course nope")
_JUST_BEFORE = 6  # turns
_MOST_WORDS = 40  # in a plain statement
_DAYS = frozenset({*WEEKDAYS, *(f"{day}s" for day in WEEKDAYS), *MONTHS, "noon"}) - {"may"}
_FIGURES = frozenset({DIGIT, *NUMBER_WORDS}) - {"one"}
_OWNING = words_in(
    "owns own owner owned responsible leads leading hosting handling handles assigned charge contact manager"
)
_NAMES_ONE = re.compile(r" (?:is|are) (?:(?:in|at|with|out) ?)?[A-Z@]| is \w+ing the ").search
_DATED_OR_PRICED = re.compile(
    r"[$€£/]\d|\d(?::\d\d|-\d\d-| ?[ap]m|st|nd|rd|th)|\b(?:at|May|dollars|euros|bucks|pounds)\b"
).search
IT_IS = re.compile(r"\w (?:it is|then)\b(?! \w)", re.IGNORECASE).search


def may_state(words: frozenset[str], text: str, context: Context) -> bool:
    """Before it is parsed: whether a text may arrange something, or give a value for something that was arranged."""
    if not _OWNING.isdisjoint(words):
        return True
    if forms.STATING.isdisjoint(words):
        return False
    has_figure = not _FIGURES.isdisjoint(words)
    if not _DAYS.isdisjoint(words) or (has_figure and _DATED_OR_PRICED(text)) or " is with " in text:
        return True
    if not (has_figure or _NAMES_ONE(text)):
        return False
    terms = set(map(term_of, words))
    return not _SETTINGS.isdisjoint(terms) or _touches_the_record(terms, context)


def declared(sentence: Sentence, context: Context) -> Iterator[Act]:
    """ "Decided: ...", "we're going with ...", "SQS it is"."""
    clauses = sentence.clauses
    for clause in clauses[:3]:
        start = clause.offset + lead_in(clause)
        words = sentence.words
        if length := forms.LABELS.length_at(words, start) or _sealing(words, start):
            rest = sentence.part(start + length, len(words))
            # "Resolved: disk full" closes an alert.
            is_formal = rest.word(0) in ("that", "to", "we") or (
                clause.text().isupper() and not context.message.sender.bot
            )
            is_a_fix = words[start : start + 2] == ["resolved", ":"] and not is_formal
            if rest.words and not is_a_fix and not sentence.tokens[start].quoted and not has_question_mark(sentence):
                facts = facts_in(sentence, context.message, context.names, rest.offset)
                yield decision(span_to_end(rest), facts, context, changes=forms.CHANGES.occur_in(rest.words))
            return
        if len(clause.words) > 3:
            break
    if has_question_mark(sentence) or len(sentence.words) > _MOST_WORDS:
        return
    for clause in clauses:
        start = lead_in(clause)
        words = [word for word in clause.words[start:] if word not in ("just", "definitely", "officially")]
        is_concluded = forms.CONCLUDING.length_at(words, 0) and (
            words[-1] == "then" or clause.word(0) in ("ok", "fine")
        )
        is_chosen = _is_chosen(clause.part(start), context)
        if (forms.CHOICES.length_at(words, 0) or is_concluded or is_chosen) and not clause.tokens[start].quoted:
            if not (is_conditional(clause) or is_guess(clause) or forms.REMINDING.occur_in(sentence.words)):
                facts = facts_in(sentence, context.message, context.names, clause.offset)
                if facts:
                    yield decision(whole(sentence), facts, context, changes=forms.CHANGES.occur_in(sentence.words))
            return


def _sealing(words: Sequence[str], start: int) -> int:
    length = forms.SEALS.length_at(words, start)
    length += bool(length) and words[start + length : start + length + 1] == ["then"]
    return length + 1 if length and words[start + length : start + length + 1] in ([","], [":"]) else 0


def _is_chosen(clause: Clause, context: Context) -> bool:
    """ "SQS it is"; or "SQS then", where that was just spoken of."""
    words = clause.words
    if words[-2:] == ["it", "is"]:
        return len(words) <= 6 and _is_a_name(clause.part(0, len(words) - 2))
    name = clause.part(2 * (words[:2] == ["that", "'s"]), len(words) - 1)
    if words[-1:] != ["then"] or len(name.words) > 3 or not _is_a_name(name):
        return False
    offers = (
        turn
        for turn in (*context.recent, context.root)
        if turn and any(isinstance(act, Propose | OpenVote) for act in turn.acts)
    )
    return any(terms_of(name.text()) <= terms_of(turn.message.text) for turn in offers)


def _is_a_name(clause: Clause) -> bool:
    content = [token.word for token in clause.tokens if is_content(token)]
    is_a_remark = any(word in _HOW_SURE or (word.endswith("ly") and word not in MONTHS) for word in content)
    return bool(content) and not is_a_remark and all(word in content or word in _JOINING for word in clause.words)


def recalled(sentence: Sentence, context: Context) -> Iterator[Act]:
    """ "We agreed on ...". The first of these on a subject is the decision itself."""
    for fact in facts_in(sentence, context.message, context.names):
        words = fact.whole.words
        marker = forms.RECALLING.find(words) or forms.REMINDING.find(words) or forms.HISTORY.find(words)
        if not marker or not _is_asserted_at(
            sentence, fact.whole.offset + marker[0] - (fact.whole.word(marker[0] - 1) == "'d")
        ):
            continue
        if marker[0] and words[marker[0] - 1] in ("not", "never", "what", "whatever", "thought", "have", "to", "i"):
            continue
        is_reminder = not forms.RECALLING.occur_in(words)
        history = forms.HISTORY.occur_in(words)
        if is_reminder and not (fact.values or fact.choice or fact.negated or fact.dropped):
            continue
        claim = recollection(fact, context, explicit=True, history=history)
        is_first = forms.DECIDED.length_at(words, marker[0]) and words[marker[0] - 1 : marker[0]] not in (
            ["as"],
            ["like"],
        )
        if claim and not (is_first and claim.fit is Fit.PARTLY and _is_far(fact, claim, context)):
            yield claim
        elif is_first and not history and fact.terms:
            yield decision(whole(sentence), [fact], context)
        elif not is_reminder:
            yield Recalls(span=fact.whole.span(), claimed=fact.label or None, history=history)
        elif not history and _is_arranged(fact):
            yield decision(fact.whole.span(), [fact], context, Basis.ANNOUNCED)


def _is_far(fact: Fact, claim: Recalls, context: Context) -> bool:
    """Whether the closest thing on record has at most half of its subject."""
    turn = context.record.turn(claim.item.message if claim.item else None)
    known = {term for act in (turn.acts if turn else ()) if isinstance(act, Item) for term in act.terms}
    return len(fact.subject - known) * 2 >= len(fact.subject) > 0


def changed(sentence: Sentence, earlier: Sentence | None, context: Context) -> Iterator[Act]:
    """ "Moved the launch to the 17th", which is no claim. Its subject may be in the sentence before."""
    cue = forms.CHANGES.find(sentence.words)
    if (
        not cue
        or len(sentence.words) > _MOST_WORDS
        or has_question_mark(sentence)
        or not _is_asserted_at(sentence, cue[0])
    ):
        return
    facts = [] if forms.UNDECIDED.occur_in(sentence.words) else facts_in(sentence, context.message, context.names)
    valued = [fact for fact in facts if (fact.values or fact.choice) and not fact.negated]
    if not valued or PROPOSALS.occur_in(sentence.words[: cue[0]]):
        return
    span = whole(sentence)
    if earlier and not valued[-1].subject:
        span = (whole(earlier)[0], span[1])
        facts = facts_of(context.message, context.names, span)
    terms = {term for fact in facts for term in fact.terms}
    is_dated = any(value.sort in (Sort.DAY, Sort.CLOCK) for value in valued[-1].values)
    is_moved = is_dated and forms.MOVES.occur_in(sentence.words) and {"to", "new"} & set(sentence.words)
    if not (is_moved or _is_arranged(valued[-1]) or _touches_the_record(terms, context) or not valued[-1].subject):
        return
    act = decision(span, facts, context, changes=True)
    if act.replaces and not act.restates:
        yield act
    elif not act.restates and (is_moved or _is_arranged(valued[-1])) and act.terms:
        yield replace(act, basis=Basis.INFERRED, sure=False) if is_moved else replace(act, basis=Basis.ANNOUNCED)


def withdrawn(context: Context) -> Iterator[Decide]:
    """ "Scratch that" or "a week later", just after a decision, puts it in doubt."""
    made = next((each[0] for turn in context.recent[:_JUST_BEFORE] if (each := acts_in(turn, Decide))), None)
    made = made or next(iter(context.in_thread(DECISIONS, Decide)), None)
    words = [word for sentence in sentences_of(context.text) for word in sentence.words] if made else []
    is_shifted = forms.SHIFTS.occur_in(words) and (
        not _FIGURES.isdisjoint(context.words) or {"another", "extra"}.isdisjoint(words)
    )
    is_bare = len(terms_of(context.text) - WEAK) <= (6 if is_shifted else 3)
    if made and made.act.terms and is_bare and (is_shifted or forms.REVERSALS.occur_in(words)):
        yield Decide(span=(0, len(context.text)), sure=False, basis=Basis.ANNOUNCED, replaces=ref_of(made))


def stated(sentence: Sentence, context: Context, *, loosely: bool = False) -> Iterator[Act]:
    """ "Tickets are $85": a claim where the record has something on that, and otherwise an announcement.

    Where the classifier vouches for the sentence it is read `loosely`, and needs no verb that the rules know.
    """
    if len(sentence.trigger_words) > _MOST_WORDS or "?" in sentence.source[sentence.end - 1 : sentence.end]:
        return
    for fact in facts_in(sentence, context.message, context.names):
        verb = _verb(fact, loosely=loosely)
        if (
            verb is None
            or not (fact.values or fact.choice)
            or not is_asserted(fact.clause, verb, future=True, needs=True)
        ):
            continue
        is_arranged = _is_arranged(fact)
        if not (is_arranged or loosely or _touches_the_record(fact.subject, context)):
            continue
        claim = recollection(fact, context, explicit=False) if fact.subject else None
        if claim:
            yield replace(claim, sure=not _CHANGING.occur_in(fact.clause.words) or claim.fit is Fit.SAME)
        elif (
            (is_arranged or loosely) and fact.subject and not (fact.negated or forms.UNDECIDED.occur_in(sentence.words))
        ):
            yield decision(fact.whole.span(), [fact], context, Basis.ANNOUNCED)


def _verb(fact: Fact, *, loosely: bool) -> int | None:
    """Where the verb is, if the clause says of a named thing how it is or will be."""
    clause = fact.clause
    start = lead_in(clause)
    if not forms.PAST.isdisjoint(clause.words) or PROPOSALS.occur_in(
        clause.sentence.words[: clause.offset + start + 2]
    ):
        return None
    if clause.words[start : start + 2] in (["it", "'s"], ["it", "is"], ["we", "are"]) and fact.subject:
        return start + 1 if fact.values and loosely else None
    if clause.words[start : start + 2] == ["we", "will"] or ("it" in clause.words and not loosely):
        return None
    if clause.word(start) in _FIRST_PERSON or (clause.words[start].isdigit() and not loosely):
        return None
    if any(value.sort is Sort.PERSON for value in fact.values):
        return start
    verb = next((at for at in range(start + 1, len(clause.words)) if clause.words[at] in forms.STATING), None)
    return start if verb is None and loosely else verb


def _is_arranged(fact: Fact) -> bool:
    """Whether it gives a day, a price, a limit or an owner, which stay as they are until someone changes them."""
    if _CHANGING.occur_in([word for word in fact.clause.words if word != "now"]):
        return False
    is_set = not _SETTINGS.isdisjoint(fact.terms)
    return any(
        is_set
        or (value.sort is Sort.VERSION and term_of("release") in fact.terms)
        or value.sort in (Sort.CLOCK, Sort.MONEY)
        or (value.sort is Sort.DAY and value.unit != "relative")
        or (value.sort is Sort.PERSON and forms.OWNING.occur_in(fact.clause.words))
        for value in fact.values
    )


def _touches_the_record(terms: set[str], context: Context) -> bool:
    turns = (turn for topic in (DECISIONS, TASKS) for turn in context.turns_lately(topic))
    return any(isinstance(act, Item) and not terms.isdisjoint(act.terms) for turn in turns for act in turn.acts)


def _is_asserted_at(sentence: Sentence, position: int) -> bool:
    clause = next((each for each in reversed(sentence.clauses) if each.offset <= position), None)
    at = min(position - clause.offset, len(clause.words) - 1) if clause else 0
    return clause is not None and is_asserted(clause, at, future=True)


def whole(sentence: Sentence) -> Span:
    return span_to_end(sentence.part(0, len(sentence.words)))


def span_to_end(clause: Clause) -> Span:
    """With any closing bracket or quotation mark, which a clause leaves out."""
    sentence = clause.sentence
    start = clause.span()[0]
    start -= start > sentence.start and sentence.source[start - 1] in "\"“'`"
    return start, start + len(sentence.source[start : sentence.end].rstrip(" \t\n.,;"))
