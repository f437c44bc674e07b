"""Reports of what someone said or approved, compared with their own messages."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from heapq import nlargest
from itertools import islice, product

from core.acts.approvals import Approve, AskApproval, Hold, Refuse, Stance
from core.acts.decisions import Fit, Quotes
from core.acts.people import Answer, Request
from core.readers.context import Context
from core.readers.rules.decisions.comparing import Comparison, Source, agree, compare
from core.readers.rules.decisions.facts import APPROVE, Fact
from core.readers.rules.decisions.forms import BARE_YES, RESERVATIONS, REVERSALS
from core.readers.rules.decisions.parsing import facts_in, facts_of
from core.readers.rules.grammar import Form, Grammar, Match
from core.readers.rules.slots import SLOTS
from core.record.entries import Turn, sender_key
from core.record.record import acts_in
from core.record.requests import answers_to
from core.text.mood import is_asserted, is_hearsay, is_question
from core.text.periods import HOUR
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, Sentence, sentences_of
from core.text.subjects import stems_for, terms_of
from core.text.words import stem, stems, trigger_words

_SAID = "|".join(sorted(words_in("""
    said says say stated states wrote writes confirmed confirms confirm reported reports mentioned promised promise
    claimed claims reckons estimated estimates quoted announced noted insisted admitted offered volunteered committed
""")))  # fmt: skip
_APPROVED = "approved|approve|approves|okayed|greenlit|authorised|authorized|rejected|vetoed"
_APPROVING = Phrases(f"{_APPROVED}, signed|sign off, turned down, gave the ok|go-ahead|green|go|nod")
CUES = Phrases.of(_APPROVING, Phrases(f"{_SAID}|told|tell|per, according to, asked for, was saying, ok d"))
_TELLING = Phrases("i said|told|promised, i already|did|just said|say|told|tell")
_AT_FIRST = words_in("first originally initially")
_GRAMMAR = Grammar(
    Form("<who> (told|tell|promised|assured us|me|you|everyone|that | <said> | asked for) [<when>] [that] {words}"),
    Form("never =negated said {words}"),
    Form("<who> {words:approval}", approves=True),
    Form("(according to | per) {person} [,] {words}"),
    slots={
        **SLOTS,
        "words": lambda clause, _at, _: [(len(clause.words), None)],
        "approval": lambda clause, at, _: [(len(clause.words), None)] * bool(_APPROVING.length_at(clause.words, at)),
    },
    parts={
        "who": "[i think|believe | [i am] pretty sure | as|like] {person} [has|have|had|did|'s] [not|never =negated]",
        "said": f"{_SAID} | was saying",
        "when": """
            above|earlier|yesterday|here | this morning | last week | in this|the thread|channel |
            on monday|tuesday|wednesday|thursday|friday that
        """,
    },
    fillers=_AT_FIRST | words_in("already just also literally actually definitely clearly explicitly even ever"),
)
_ELSEWHERE = Phrases("""
    on|over the phone|call, on|in a|our|his|her call|dm|email|meeting|text, in the meeting|email|ticket|doc|hallway|pr,
    in|at standup|person|dm|dms|lunch, over lunch|coffee|email|dm|text, by|via email|phone|text|dm, on the ticket|pr,
    on zoom|github|jira, said|me offline|privately that|he|she|they|it|we|the,
    said|me last year|month|time that|he|she|the
""")
_NO = Phrases("no|nope|nah|negative|not, afraid not, it|they did|does|do|is|are|was|were not")
_YES = Phrases(f"{'|'.join(BARE_YES)}, it|they did|does|do|was|were")
_DID, _BARE = words_in("did didn didnt"), words_in("say tell confirm promise approve sign")
_SPEAKERS = words_in("i you u he she never")
_HANDLE = re.compile(r"@|\d (?:\w+ )?(?:said|says|told|\w+ed)\b|[^\x00-\x7f]").search  # trigger words hide such a name
_MOST_TERMS, _EACH_TERM, _CLOSEST = 6, 40, 8  # if these may hide the words meant, the report is not contradicted
_SHORT = 240  # characters; of a longer message, only the sentences with the most of the reported words are read
_LATEST = 3  # of their messages, for a report with no subject: "Ana said Friday"


def quotation(sentence: Sentence, context: Context) -> Iterator[Quotes]:
    words = sentence.trigger_words
    near = frozenset(word for start, _ in _cues(words) for word in words[max(0, start - 4) : start + 3])
    may_name = near & _SPEAKERS or context.names.among(near) or context.message.spoken or _HANDLE(context.text)
    for clause in sentence.clauses if near and may_name else ():
        rest = sentence.part(clause.offset, len(sentence.words))
        match = _GRAMMAR.match(rest, context) if CUES.occur_in(clause.words) else None
        if match and (place := match.place("words")) and is_asserted(clause, min(match.start, len(clause.words) - 1)):
            facts = facts_in(sentence, context.message, context.names, rest.offset + place[0])
            if facts and facts[0].clause.offset <= rest.offset + place[0] + 1 and facts[0].clause.word(0) != "what":
                yield from _quotes(match, facts[0], context)
            return


def _cues(words: list[str]) -> Iterator[tuple[int, int]]:
    """A bare verb reports only after "did": not in "I'd say"."""
    spans = CUES.cues.spans(words)
    return spans if _DID.intersection(words) else (span for span in spans if words[span[0]] not in _BARE)


def _quotes(match: Match, fact: Fact, context: Context) -> Iterator[Quotes]:
    """To tell of one's own words is a claim only where the record has them, or where they are denied."""
    who, negated = match["person"] or (context.message.sender.id,), bool(match["negated"])
    is_own = who == (context.message.sender.id,) and not negated
    is_loose = len(fact.subject) > 3 or not fact.values  # "as I mentioned, ..." only says it again
    if is_own and is_loose and not _TELLING.length_at(match.clause.words, match.start):
        return
    if match["approves"]:  # a day says when they did
        fact.values = [value for value in fact.values if not (value.weekly or value.unit == "relative")]
    span, elsewhere = (match.span[0], fact.whole.span()[1]), _ELSEWHERE.occur_in(fact.clause.sentence.words)
    claim = Quotes(span=span, claimed=fact.label or None, person=who, negated=negated, elsewhere=elsewhere)
    sources, is_complete = ([], True) if is_own and match["approves"] else _sources(claim, fact, context)
    compared = [found for source in sources if (found := compare(fact, source, pointed=True))]
    if not compared:
        yield from () if is_own else [claim]
        return
    near = max(found.closeness for found in compared) - 1.5
    best = max(compared, key=lambda x: (x.fit is Fit.SAME, x.fit is Fit.DIFFERENT and x.closeness > near, x.closeness))
    turn, is_said = best.source.turn, best.fit is Fit.SAME
    is_history = is_said and _AT_FIRST.intersection(fact.clause.before)
    others = _taken_back(best, sources, compared) if is_said else _rivals(best, fact, sources, compared)
    # One may use two things, and people repeat themselves loosely: only a value refutes those.
    is_refuted = is_complete and (best.typed or not (is_own or best.actual != best.claimed))
    is_in_it = best.theirs.clause.sentence.source == sentences_of(turn.message.text)[0].source
    yield replace(
        claim,
        claimed=best.claimed or claim.claimed,
        message=turn.id,
        words=best.theirs.whole.span() if is_in_it else (0, 0),
        fit=best.fit if is_said or is_refuted else Fit.PARTLY,
        actual=best.actual,
        unsettled_by=None if is_history else next((other.id for other in others), None),
    )


def _taken_back(best: Comparison, sources: list[Source], compared: list[Comparison]) -> Iterator[Turn]:
    """Their later messages that say otherwise, on the same matter or with no word for it: "wait, scratch that"."""
    turn, record = best.source.turn, best.source.record
    yield from (
        each.source.turn for each in compared if each.fit is Fit.DIFFERENT and each.source.turn.order > turn.order
    )
    following = list(islice(record.turns(sender_key(turn.message.sender.id), turn.order), _EACH_TERM))[-_LATEST:]
    requests = {filed.act.request for filed in acts_in(turn, Approve)}
    for later in (each for each in (*following, *(source.turn for source in sources)) if each.order > turn.order):
        holds = any(isinstance(act, Refuse | Hold) and act.request in requests for act in later.acts)
        if holds or any(REVERSALS.occur_in(sentence.words) for sentence in sentences_of(later.message.text)):
            yield later


def _rivals(best: Comparison, fact: Fact, sources: list[Source], compared: list[Comparison]) -> Iterator[Turn]:
    """Their other messages that may be the one meant."""
    claimed = [value for value in fact.values if value.text == best.claimed]
    for source in (source for source in sources if source is not best.source):
        found = next((each for each in compared if each.source is source), None)
        valued = [each for each in source.facts if each.values]
        least = best.closeness - (3 if source.turn.order > best.source.turn.order else 1)
        is_close = found and found.fit is Fit.PARTLY and found.closeness >= least and (valued or not best.typed)
        has_it = any(agree(value, other) for each in valued for other in each.values for value in claimed)
        if is_close or (has_it and (found or not all(each.subject for each in valued))):
            yield source.turn


def _sources(claim: Quotes, fact: Fact, context: Context) -> tuple[list[Source], bool]:
    """Their messages with most of its words, or that answer a question with one; and whether no closer can be left."""
    record, turns, hits, is_complete = context.record, {}, Counter[str](), False
    wanted = {word for term in islice(fact.terms, _MOST_TERMS) for word in stems_for(term)}
    wanted.update(word for value in fact.values for word in stems(value.text))
    for person_id, word in product(claim.person, sorted(wanted)):
        found = list(islice(record.search(word, person_id), _EACH_TERM))
        is_complete |= len(found) < _EACH_TERM
        for asked in (each for each in islice(record.search(word), _LATEST) if each.message.sender.id != person_id):
            found += (each.turn for each in answers_to(record, asked, person_id))
            soon = record.turns(sender_key(person_id), asked.order, (asked.order[0] + HOUR / 4, 0))
            found += list(islice(soon, _EACH_TERM))[-1:] if fact.values else ()
        found += () if fact.subject else islice(record.turns(sender_key(person_id)), _LATEST)
        turns.update({turn.id: turn for turn in found})
        hits.update({turn.id for turn in found})
    closest = sorted(turns.values(), key=lambda turn: (hits[turn.id], turn.order), reverse=True)
    is_complete &= len(closest) <= _CLOSEST or hits[closest[_CLOSEST].id] < hits[closest[0].id]
    least = min(max(max(hits.values(), default=0) // 3 + 1, len(fact.subject) // 2), 3)
    ordered = sorted((x for x in closest[:_CLOSEST] if hits[x.id] >= least), key=lambda turn: turn.order, reverse=True)
    return [_with_answer(_source(turn, claim, wanted, context), fact, context) for turn in ordered], is_complete


def _source(turn: Turn, claim: Quotes, wanted: set[str], context: Context) -> Source:
    """What they asserted in it. To pass on a colleague's words is not to say so oneself."""
    message, sentences = turn.message, list(sentences_of(turn.message.text))
    if len(message.text) > _SHORT:
        sentences = nlargest(2, sentences, key=lambda each: len(wanted.intersection(map(stem, each.trigger_words))))
    stated = [fact for sentence in sentences for fact in facts_in(sentence, message, context.names)]
    may_relay = claim.negated or context.names.among(frozenset(trigger_words(message.text)))

    def is_theirs(clause: Clause) -> bool:
        is_relayed = may_relay and is_hearsay(clause, len(clause.words) - 1)
        is_a_report = any(clause.span()[0] in range(*filed.act.span) for filed in acts_in(turn, Quotes))
        return not (is_relayed or is_a_report or is_question(clause) or clause.tokens[-1].quoted)

    terms = {term for fact in stated for term in fact.terms}
    return Source(turn, [fact for fact in stated if is_theirs(fact.clause)], terms, context.record)


def _with_answer(source: Source, claimed: Fact, context: Context) -> Source:
    """A yes or a no takes its words from the question."""
    reply = next((act for act in reversed(source.turn.acts) if isinstance(act, Stance | Answer) and act.sure), None)
    asked = context.record.turn(reply.request) if reply else None
    if asked is None or asked.id == source.turn.id or len(asked.message.text) > _SHORT:
        return source
    words = [word for sentence in sentences_of(source.turn.message.text) for word in sentence.words]
    is_no = isinstance(reply, Refuse) or bool(_NO.length_at(words, 0))
    is_yes = isinstance(reply, Approve) or (_YES.length_at(words, 0) and RESERVATIONS.isdisjoint(words))
    approves = APPROVE in claimed.terms and (isinstance(reply, Stance) or APPROVE in source.topic)
    sorts = {value.sort for fact in source.facts for value in fact.values}
    spans = [act.span for act in asked.acts if isinstance(act, Request | AskApproval) and (is_yes or is_no)]
    for question in facts_of(asked.message, context.names, spans[-1]) if spans else ():
        if not question.negated and sorts.isdisjoint(value.sort for value in question.values):
            own = {term: token for term, token in question.terms.items() if not context.names.is_part(token.word)}
            own |= {APPROVE: question.clause.tokens[0]} if approves else {}
            source.facts.append(replace(question, terms=own, negated=is_no))
    source.topic |= terms_of(asked.message.text)
    return source
