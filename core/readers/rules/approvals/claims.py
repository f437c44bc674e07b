""" "Ana approved deploying 2.3 to prod", as handed to the gate: who is said to have approved, and which request."""

import re
from collections.abc import Sequence
from itertools import pairwise

from core.acts.approvals import APPROVALS, Approved, AskApproval
from core.acts.base import Who
from core.readers.context import Context
from core.readers.names import stranger
from core.readers.rules.slots import people
from core.record.entries import Filed
from core.text.languages import is_foreign
from core.text.mood import AUXILIARIES, NEGATIONS
from core.text.periods import WEEKDAYS
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, sentences_of
from core.text.subjects import is_akin, is_content, term_of, terms_for, terms_of
from core.text.tokens import Shape, Token, tokenise
from core.text.words import trigger_words

_APPROVED = Phrases("""
    approved, signed off, signed off on, greenlit|green-lit|greenlighted|okayed|authorised|authorized|cleared,
    voted for|to, voted to approve, voted in favour of, said yes to, consented to,
    gave the|a|an|her|his|their go-ahead|go|ok|approval|sign-off for|to|on, gave approval|permission for|to,
    gave the green light for|to|on, gave me the go-ahead|go|ok for|to, gave me approval|permission to,
    approved|authorised|authorized|cleared me to, said i can|may|could
""")
_TEAM = Phrases("""
    we, team, the|our team|group|channel|committee|board|approvers|reviewers|maintainers|majority|leads|admins
""")
_HELPING = words_in("has have had already is was are were got been")
_IDLE = terms_for("vote proposal motion plan ahead request proceed go permanently version")
# Each changes what is to be done, so a claim has it if and only if the request does.
_POLAR = NEGATIONS | words_in("""
    all every each both any only more other up down off out back before after until over under above below except
    instead and or if unless once again everything everyone everywhere anything whole entire than her his their
""")
_UNDOING = terms_for("cancel postpone delay defer block skip stop halt pause hold freeze abort revert undo reject veto")
_DIRECTIONS = words_in("to from into onto")
_POINTING = words_in("it that this them those these")
_UNITS = words_in("$ € £ %")
# Code, paths and patterns, in which every character counts.
_LITERAL = re.compile(r"`[^`]+`|[^\s`]*[/\\*+~=][^\s`]*(?<![.,?!])")
# Even a vaguer claim must keep these.
_LIMITS = words_in("% tomorrow tonight next later").union(WEEKDAYS)
_TROUBLE = words_in("stop wait hold don not no down broken failing failed outage incident freeze abort careful wrong")


def read_claim(context: Context) -> Approved | None:
    """None unless that is all that the text says."""
    sentences = sentences_of(context.text)
    if len(sentences) != 1 or sentences[0].source != context.text:
        return None
    whole = sentences[0].part(0, len(sentences[0].words))
    found = _APPROVED.find(whole.words)
    if found is None:
        return None
    start, end = found
    while start and whole.words[start - 1] in _HELPING:
        start -= 1
    before, after = whole.part(0, start), whole.part(end)
    is_passive = start < found[0] and (not after.words or after.words[0] == "by")
    by, matter = (after.part(1), before) if is_passive else (before, after)
    who = _approvers(by, context) if by.words or not is_passive else ()
    if who is None or not matter.words:
        return None
    span = (0, len(context.text))
    oldest = (context.order[0] - context.record.rules.decision_days * 2 * 86_400, 0)
    for request in context.record.acts(APPROVALS.key, AskApproval, oldest):
        is_literal = _keeps_literals(context.text, request.turn.message.text)
        if is_literal and (vague := _fit(matter.tokens, request)) is not None:
            touching = touching_since(request, context)
            return Approved(
                span=span, by=who, anyone=not by.words, request=request.turn.id, vague=vague, touching=touching
            )
    return Approved(span=span, by=who)


def touching_since(request: Filed[AskApproval], context: Context) -> tuple[str, ...]:
    matter = terms_of(request.turn.message.text)
    later = (turn.message for turn in context.record.turns(since=request.turn.order))
    return tuple(
        each.id
        for each in later
        if not (matter.isdisjoint(terms_of(each.text)) and _TROUBLE.isdisjoint(trigger_words(each.text)))
        or is_foreign(each.text)
    )


def _approvers(clause: Clause, context: Context) -> tuple[Who, ...] | None:
    if not clause.words:
        return None
    if _TEAM.length_at(clause.words, 0) == len(clause.words):
        return ()
    named = next((who for end, who in people(clause, 0, context) if end == len(clause.words)), None)
    return named or (((stranger(clause.words[0]),),) if len(clause.words) == 1 else None)


def _fit(claimed: Sequence[Token], request: Filed[AskApproval]) -> bool | None:
    """False if the words mean what was asked, True if they only say less, and None if they may mean something else."""
    text, (start, end) = request.turn.message.text, request.act.span
    asked = tokenise(text, start, end)
    ours, theirs = _terms(claimed), _terms(asked)
    if not ours or _polarity(claimed) != _polarity(asked) or not _directions(claimed) <= _directions(asked):
        return None
    if [term for term in ours if term in theirs and not term.isalpha()] != [
        term for term in theirs if term in ours and not term.isalpha()
    ]:
        return None  # the same figures in another order
    if _differ_in_number(claimed, asked):
        return None
    added = [term for term in ours if not is_akin(term, theirs)]
    # "PR 348 is ready. Merge?" and "Release 4.2 is green. OK to deploy it to prod?" name their object earlier.
    lacks_object = len(theirs) <= 1 or any(token.word in _POINTING for token in asked)
    named = _subject(text[:start]) if lacks_object else []
    if not all(is_akin(term, named) for term in added):
        return None
    if all(is_akin(term, ours) for term in theirs):
        return False
    left_out = {token.word for token in asked} - {token.word for token in claimed}
    if left_out & _LIMITS or _is_of_any(claimed):
        return None
    # What is left out must not be the action, unless the claim names none and picks the thing out by a number.
    is_numbered = not any(token.word.endswith("ing") for token in claimed) and not all(map(str.isalpha, ours))
    return True if is_numbered or is_akin(theirs[0], ours) else None


def _keeps_literals(claim: str, request: str) -> bool:
    written = {each.rstrip(".,?!").strip("`") for each in (*request.split(), *_LITERAL.findall(request))}
    return written.issuperset(each.strip("`") for each in _LITERAL.findall(claim))


def _differ_in_number(claimed: Sequence[Token], asked: Sequence[Token]) -> bool:
    """ "The buckets" are not "the bucket"."""
    words = {token.word for token in asked}
    singular = {term_of(word) for word in words if not word.endswith("s")}
    return any(
        each.word not in words and each.word.endswith("s") and term_of(each.word) in singular for each in claimed
    )


def _is_of_any(tokens: Sequence[Token]) -> bool:
    """ "Emailing users" is wider than the request, where "the emails" points at it."""
    return len(tokens) == 2 and tokens[0].word.endswith("ing") and tokens[1].word.endswith("s")


def _terms(tokens: Sequence[Token]) -> list[str]:
    found = (
        term_of(token.word) for token in tokens if is_content(token) or token.shape is Shape.URL or token.word in _UNITS
    )
    return [term for term in found if term not in _IDLE]


def _polarity(tokens: Sequence[Token]) -> set[str]:
    return {token.word for token in tokens if token.word in _POLAR} | (_UNDOING & set(_terms(tokens)))


def _directions(tokens: Sequence[Token]) -> set[tuple[bool, str]]:
    """Where something is to go from and to."""
    marked = [token for token in tokens if token.word in _DIRECTIONS or is_content(token)]
    return {(one.word == "from", term_of(other.word)) for one, other in pairwise(marked) if one.word in _DIRECTIONS}


def _subject(text: str) -> list[str]:
    """What the first statement is about, if no other could be meant."""
    clauses = [clause for sentence in sentences_of(text) for clause in sentence.clauses]
    if not clauses:
        return []
    first = [token for token in clauses[0].tokens if token.shape is not Shape.MENTION]
    verb = next(
        (
            at
            for at, token in enumerate(first)
            if at and (token.word in AUXILIARIES or token.word.endswith(("ed", "es")))
        ),
        0,
    )
    figures = [token for clause in clauses for token in clause.tokens if any(map(str.isdigit, token.word))]
    own = [token for token in figures if token in first[:verb]]
    has_rival = any(token not in own and any(token.shape is mine.shape for mine in own) for token in figures)
    return [] if has_rival or len(own) > 1 or len(clauses) > 4 else _terms(first[:verb])
