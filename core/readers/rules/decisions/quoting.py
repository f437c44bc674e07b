"""Reports of what someone said or approved, compared with their own messages."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from heapq import nlargest
from itertools import islice

from core.acts.approvals import Approve, Refuse, Stance
from core.acts.base import Who
from core.acts.decisions import Fit, Quotes
from core.acts.people import Answer, Request
from core.readers.context import Context
from core.readers.rules.decisions.comparing import Comparison, Source, agree, compare
from core.readers.rules.decisions.facts import APPROVE, Fact, facts_in, facts_of
from core.readers.rules.decisions.forms import BARE_YES, RESERVATIONS, REVERSALS
from core.readers.rules.grammar import Form, Grammar, Match
from core.readers.rules.slots import SLOTS
from core.record.entries import Turn, sender_key
from core.record.record import acts_in
from core.record.requests import answers_to
from core.text.mood import is_asserted, is_hearsay, is_question
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, Sentence, sentences_of
from core.text.subjects import stems_for, terms_of
from core.text.words import stem, stems, trigger_words

_SAID = """
    said|says|say|stated|states|state|wrote|writes|confirmed|confirms|confirm|reported|reports|mentioned|promised|promise|
    claimed|claims|reckons|estimated|estimates|quoted|announced|noted|insisted|admitted|offered|volunteered|committed
""".replace("\n", "").replace(" ", "")
_APPROVED = "approved|approve|approves|okayed|greenlit|authorised|authorized|rejected|vetoed"
CUES = Phrases(f"{_SAID}|{_APPROVED}|told|tell|per, according to, signed|sign off, asked for")


def _words(clause: Clause, at: int, _context: Context) -> Iterator[tuple[int, None]]:
    yield len(clause.words), None


_AT_FIRST = words_in("first originally initially")
_GRAMMAR = Grammar(
    Form("{person} <denied> (<told> | <said>) [<when>] [that] {words}"),
    Form("{person} <denied> {words:approval}", approves=True),
    Form("{person} <denied> asked|ask for {words}"),
    Form("(according to | per) {person} [,] {words}"),
    slots={
        **SLOTS,
        "words": _words,
        "approval": lambda clause, at, _: [(len(clause.words), None)] * bool(_APPROVING.length_at(clause.words, at)),
    },
    parts={
        "denied": "[has|have|had|did|'s] [not|never =negated]",
        "said": _SAID,
        "told": "told|tell|promised|assured us|me|you|everyone",
        "when": """
            above | earlier | yesterday | here | this morning | last week | in this|the thread|channel |
            on monday|tuesday|wednesday|thursday|friday that
        """,
    },
    fillers=words_in("already just also literally actually definitely clearly explicitly even ever himself herself")
    | _AT_FIRST,
)
_APPROVING = Phrases(f"{_APPROVED}, signed|sign off")
_ELSEWHERE = Phrases("""
    on|over the phone|call, on|in a|our|his|her call|dm|email|meeting|text, in the meeting|email|ticket|doc|hallway|pr,
    in|at standup|person|dm|dms|lunch, over lunch|coffee|email|dm|text, by|via email|phone|text|dm,
    on the ticket|pr, on zoom|github|jira
""")
_UNSEEN = Phrases(
    "offline|privately that|he|she|they|it|we|the, last year|month|time|quarter that|he|she|they|it|we|the"
)
_NO = Phrases("no|nope|nah|negative, not yet, afraid not")
_SPEAKERS = words_in("i you u he she")
_HANDLE = re.compile(r"@|[^\W\d][-_.]?\d|[^\x00-\x7f]").search  # a name that trigger words would not show
_EACH_TERM = 40
_CLOSEST = 8
_SHORT = 240  # characters; of a longer message, only the sentences with the most of the reported words are read
_MOST_TERMS = 6
_LATEST = 3  # of their messages, for a report with no subject: "Ana said Friday"


def quotation(sentence: Sentence, context: Context) -> Quotes | None:
    words = frozenset(sentence.trigger_words)
    if _SPEAKERS.isdisjoint(words) and not (
        context.names.among(words) or context.message.spoken or _HANDLE(context.text)
    ):
        return None
    for clause in sentence.clauses:
        for start in _starts(clause) if CUES.occur_in(clause.words) else ():
            match = _GRAMMAR.match(sentence.part(clause.offset + start, len(sentence.words)), context)
            if match and is_asserted(clause, min(start + match.start, len(clause.words) - 1)):
                return _quotes(match, sentence, context)
    return None


def _starts(clause: Clause) -> list[int]:
    """A report may follow "I think" or "as"."""
    hedges = (at + 1 for at, word in enumerate(clause.words[:4]) if word in ("think", "sure", "as", "like", "believe"))
    return [0, *(at for at in hedges if at < len(clause.words))]


def _quotes(match: Match, sentence: Sentence, context: Context) -> Quotes | None:
    who, negated, place = match["person"], bool(match["negated"]), match.place("words")
    if place is None or (who == (context.message.sender.id,) and not negated and match["approves"]):
        return None
    facts = facts_in(sentence, context.message, context.names, match.clause.offset + place[0])
    if (
        not facts
        or facts[0].clause.offset > match.clause.offset + place[0] + 1
        or facts[0].clause.word(0) in ("what", "so")
    ):
        return None
    fact = facts[0]
    if match["approves"]:  # a day says when they did
        fact.values = [value for value in fact.values if not (value.weekly or value.unit == "relative")]
    span = (match.span[0], fact.whole.span()[1])
    claim = Quotes(span=span, claimed=fact.label or None, person=who, negated=negated)
    if _ELSEWHERE.occur_in(sentence.words) or _UNSEEN.occur_in(sentence.words[: fact.clause.offset + 2]):
        claim = replace(claim, elsewhere=True)
    sources, is_complete = _sources(fact, who, context)
    for source in sources:  # to pass on a colleague's words is not to say so oneself
        is_relayed = negated or context.names.among(frozenset(trigger_words(source.turn.message.text)))
        source.facts = [
            each for each in source.facts if not (is_relayed and is_hearsay(each.clause, len(each.clause.words) - 1))
        ]
    compared = [found for source in sources if (found := compare(fact, source, pointed=True))]
    if not compared:
        return claim if who != (context.message.sender.id,) or negated else None
    is_history = not _AT_FIRST.isdisjoint(match.clause.words[: place[0]])
    closest = max(found.closeness for found in compared)
    best = max(
        compared,
        key=lambda found: (
            found.fit is Fit.SAME,
            found.fit is Fit.DIFFERENT and found.closeness > closest - 1.5,
            found.closeness,
        ),
    )
    other = next((source.turn for source in sources if _says_otherwise(source, fact, best, compared)), None)
    return replace(
        claim,
        claimed=best.claimed or claim.claimed,
        message=best.source.turn.id,
        words=best.theirs.whole.span()
        if best.theirs.clause.sentence in sentences_of(best.source.turn.message.text)
        else (0, 0),
        fit=best.fit if is_complete or best.fit is Fit.SAME else Fit.PARTLY,
        actual=best.actual,
        unsettled_by=other.id if other and not (is_history and best.fit is Fit.SAME) else None,
    )


def _says_otherwise(source: Source, fact: Fact, best: Comparison, compared: list[Comparison]) -> bool:
    is_later = source.turn.order > best.source.turn.order
    found = next((each for each in compared if each.source is source), None)
    if best.fit is Fit.SAME:
        words = [word for sentence in sentences_of(source.turn.message.text) for word in sentence.words]
        return is_later and (REVERSALS.occur_in(words) or (found is not None and found.fit is Fit.DIFFERENT))
    if source is best.source:
        return False
    claimed = [value for value in fact.values if value.text == best.claimed]
    has_it = any(agree(value, other) for each in source.facts for other in each.values for value in claimed)
    is_close = found is not None and found.fit is Fit.PARTLY and found.closeness >= best.closeness - 1 - 2 * is_later
    is_close &= not best.typed or any(each.values for each in source.facts)
    return is_close or (has_it and (found is not None or not all(each.subject for each in source.facts if each.values)))


def _sources(fact: Fact, who: Who, context: Context) -> tuple[list[Source], bool]:
    """Their messages with most of its words, or that answer a question with one; and whether no closer can be left."""
    record, turns, hits, is_complete = context.record, {}, Counter[str](), False
    wanted = {word for term in islice(fact.terms, _MOST_TERMS) for word in stems_for(term)}
    wanted.update(word for value in fact.values for word in stems(value.text))
    for person_id in who:
        for word in sorted(wanted):
            found = list(islice(record.search(word, person_id), _EACH_TERM))
            is_complete |= len(found) < _EACH_TERM
            asked = (turn for turn in islice(record.search(word), _LATEST) if acts_in(turn, Request))
            found += (each.turn for turn in asked for each in answers_to(record, turn, person_id))
            turns.update({turn.id: turn for turn in found})
            hits.update({turn.id for turn in found})
        if not fact.subject:
            turns.update({turn.id: turn for turn in islice(record.turns(sender_key(person_id)), _LATEST)})
    closest = sorted(turns.values(), key=lambda turn: (hits[turn.id], turn.order), reverse=True)
    is_complete &= len(closest) <= _CLOSEST or hits[closest[_CLOSEST].id] < hits[closest[0].id]
    ordered = sorted(closest[:_CLOSEST], key=lambda turn: turn.order, reverse=True)
    return [_source(turn, fact, wanted, context) for turn in ordered], is_complete


def _source(turn: Turn, claimed: Fact, wanted: set[str], context: Context) -> Source:
    """What they asserted in it, with the question that a bare yes or no takes its words from."""
    message, sentences = turn.message, list(sentences_of(turn.message.text))
    if len(message.text) > _SHORT:
        sentences = nlargest(2, sentences, key=lambda each: len(wanted.intersection(map(stem, each.trigger_words))))
    reports = [range(*filed.act.span) for filed in acts_in(turn, Quotes)]
    stated = [fact for sentence in sentences for fact in facts_in(sentence, message, context.names)]
    facts = [
        fact for fact in stated if _is_their_own(fact) and not any(fact.clause.span()[0] in each for each in reports)
    ]
    terms = {term for fact in stated for term in fact.terms}
    replies = [filed.act for filed in (*acts_in(turn, Stance), *acts_in(turn, Answer)) if filed.act.sure]
    asked = context.record.turn(replies[0].request) if replies else None
    if asked is None or asked is turn or len(asked.message.text) > _SHORT:
        return Source(turn, facts, terms, context.record)
    words = [word for sentence in sentences_of(message.text) for word in sentence.words]
    is_no = isinstance(replies[0], Refuse) or bool(_NO.length_at(words, 0))
    is_yes = isinstance(replies[0], Approve) or (words[:1] and words[0] in BARE_YES and RESERVATIONS.isdisjoint(words))
    sorts = {value.sort for fact in facts for value in fact.values}
    for question in facts_of(asked.message, context.names) if is_yes or is_no else ():
        is_asked = any(question.clause.span()[0] in range(*filed.act.span) for filed in acts_in(asked, Request))
        is_asked = is_asked or isinstance(replies[0], Stance)
        if is_asked and not question.negated and sorts.isdisjoint(value.sort for value in question.values):
            own = {term: token for term, token in question.terms.items() if not context.names.is_part(token.word)}
            if APPROVE in claimed.terms and (isinstance(replies[0], Stance) or APPROVE in terms):
                own[APPROVE] = question.clause.tokens[0]
            facts.append(replace(question, terms=own, negated=is_no))
    return Source(turn, facts, {*terms, *terms_of(asked.message.text)}, context.record)


def _is_their_own(fact: Fact) -> bool:
    return not (is_question(fact.clause) or fact.clause.tokens[-1].quoted)
