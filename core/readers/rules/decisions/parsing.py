"""Take a sentence apart into facts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise, takewhile

from core.acts.base import Span
from core.events import NO_TIME, Message
from core.readers.names import Name, Names, stranger
from core.readers.rules.decisions.facts import APPROVE, DONE, NOT_UNTIL, TAKING_EFFECT, Fact
from core.readers.rules.decisions.forms import MOVES, ROLES
from core.text.mood import AUXILIARIES, NEGATIONS, lead_in
from core.text.periods import WEEKDAYS
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, Sentence, sentences_of
from core.text.subjects import DETERMINERS, FUNCTION_WORDS, is_content, term_of, terms_for
from core.text.tokens import Shape, Token
from core.text.values import Sort, Value, values_in

# Words about the deciding or the recalling, and not about the matter.
_IDLE = words_in("""
    decided decide decision agreed agree resolved settled confirmed reminder remember recall said say told plan planned
    discussed picked chose chosen went go goes gone landed opted originally initially previously used heads #agreed
    #accepted #decision motion vote locked official update note forget thought earlier yesterday k kk yup ugh doh welp
    again everybody anyway meant correction henceforth immediately forward costs named called calling standardised
    standardized selected according course asks wondering record clear scrap scratch nope nah ya hm thinking ur
    rule policy established instructed announced announcement decreed remind accordance glad chill way
""")
_ALIKE = {
    **dict.fromkeys(["done", "finished", "complete", "completed", "ready"], DONE),
    **dict.fromkeys(["mandatory", "compulsory"], term_of("required")),
    **dict.fromkeys(["okayed", "greenlit", "lgtm", "authorised", "authorized", "sign-off", "signoff"], APPROVE),
}
# Each is the denial of another word.
_OPPOSITES = {
    word: term_of(line.split()[0])
    for line in """
        approve reject rejects rejected rejecting denied deny declined vetoed refused
        work broken fails failing broke break breaks
        keep lose loses lost
        include exclude excludes excluded
        pass failed
        paid unpaid
        available unavailable
        compatible incompatible
        safe unsafe
        required optional voluntary
        allowed banned forbidden
    """.strip().splitlines()
    for word in line.split()[1:]
}
_DROPPING = Phrases("""
    drop|drops|dropping|dropped|cutting|cancel|cancelled|canceled|cancelling|skip|skipping|scrap|scrapped|scrapping,
    kill|killing|killed|ditch|ditching|ditched|ban|against|stop|stopped|stopping|removing|remove|removed|rid,
    is|are|am|'s|was|were out|off|cut|dead, off limits, hate|hates|hated|dislike|dislikes|doubt|doubts|unwilling
""")
_NOT_A_DENIAL = Phrases("no later|earlier|more|less|fewer than, and no more, not only|just|forget, no exceptions|rush")
_REJECTING = Phrases("rather than, instead of, and not, without, as opposed to")
_OVER = Phrases("over")
_CHOOSING = Phrases("""
    go|going|went|gone|stick|sticking|stuck|signing|signed|sign with, go|going|went|opted|opting for,
    decided|settled|agreed|landed|standardise|standardize|standardising|standardizing on,
    use|using|take|pick|picked|chose|choose|chosen|selected|adopt|adopting|adopted|book|buy|hire,
    call|calling it,
    switch|switching|switched|moving|moved|migrating|migrate to
""")
_PLACING = Phrases("is|are|be|'s, we are doing, is|are|be|'s in|at|on|under")
_IN_CHARGE = Phrases("owns, takes over, is|'s responsible for, is|'s in charge of, is handling|leading|hosting")
_OWNING = Phrases(f"""
    owns|own|leads|runs|handles|hosts|manages|covers|has|takes|gets, takes over, is|'s|are on|the|our|responsible,
    will|would|to own|lead|run|handle|host|manage|cover|do|take|write, is|'s|are in charge, in charge of, is|'s down to,
    is|'s|are owning|leading|running|handling|hosting|managing|covering|doing|taking|accountable|{ROLES}, will be our
""")
_OWNED = Phrases("is|are with|on, owned|led|run|handled|hosted by, assigned|belongs|goes|go to, owner is|:")
_NUMBERED = terms_for("day night round week phase step stage player agent option item level tier part pr issue ticket")
_NUMBERED |= terms_for("episode year grade room")
_NO_UNIT = terms_for("remember like minimum limit")
_FOR_SOME = re.compile(r"(?i)for \w+s").fullmatch  # "for students, ..."
_NAMING = words_in("named called calling name")
_MAY_CHOOSE = _CHOOSING.first_words | _PLACING.first_words | _NAMING | words_in("ship then to")
_OWNING_VERBS = terms_for("""
    own lead run handle manage cover take responsible accountable charge owner assigned belongs job
""")
_APPROVING = Phrases("signed|sign off, go ahead, go-ahead, green light, gave the ok|go|nod, turned down")
_NO_TERM = (FUNCTION_WORDS | _IDLE | {*WEEKDAYS}) - words_in("a at may done go")
_NAMED = terms_for("theme name title codename winner")  # whatever they are is a choice


def facts_of(message: Message, names: Names, span: Span | None = None) -> list[Fact]:
    """Words on record are compared with many later ones, so their facts are kept and shared: change only a copy."""
    parts, known = _parts(message.text, span or (0, len(message.text)), message.at, message.sender.utc_offset)
    named = tuple((*names.names_in(each.tokens), *sorted(names.among(frozenset(each.words)))) for each, _, _ in parts)
    if named not in known:
        known[named] = [fact for each, start, end in parts for fact in facts_in(each, message, names, start, end)]
    return list(known[named])


@lru_cache(maxsize=1024)
def _parts(text: str, span: Span, *_time: object) -> tuple[list[tuple[Sentence, int, int]], dict[object, list[Fact]]]:
    """The tokens within a span; and a place for their facts, which depend on whom their names mean."""
    parts = []
    for sentence in (each for each in sentences_of(text) if each.start < span[1] and span[0] < each.end):
        if inside := [at for at, token in enumerate(sentence.tokens) if span[0] <= token.start < span[1]]:
            parts.append((sentence, inside[0], inside[-1] + 1))
    return parts, {}


def facts_in(sentence: Sentence, message: Message, names: Names, start: int = 0, end: int | None = None) -> list[Fact]:
    """One for each clause with a point of its own."""
    end = len(sentence.words) if end is None else end
    every = values_in(Clause(sentence, 0, len(sentence.words)), max(message.at, NO_TIME), message.sender.utc_offset)
    values = [value for value in every if start <= value.start < end and not _is_aside(value, sentence.words)]
    values = [replace(value, unit="", bare=True) if value.unit in _NO_UNIT else value for value in values]
    facts: list[Fact] = []
    lead = start
    for first, last in pairwise([start, *_edges(sentence, values, start, end), end]):
        clause = sentence.part(first, last)
        fact = _fact(clause, [value for value in values if first <= value.start < last], names)
        is_denial = clause.word(0) in ("not", "forget") and len(clause.words) <= 5 and bool(fact.terms or fact.values)
        if facts and is_denial and clause.word(1) != "yet":
            facts[-1].old_values += fact.values
            facts[-1].old_terms |= fact.terms.keys()
        elif facts and not fact.terms and (fact.values or fact.old_values or last == end) and not fact.negated:
            facts[-1].values += fact.values
            facts[-1].old_values += fact.old_values
        elif facts and facts[-1].terms.keys() == terms_for(clause.before[0]) and names.is_part(clause.before[0]):
            fact.whole, facts[-1] = facts[-1].whole, fact  # "Ana, ..."
        elif len(facts) == 1 and _FOR_SOME(facts[0].clause.text()):
            facts[0] = replace(fact, whole=facts[0].whole, terms=facts[0].terms | fact.terms)
        elif fact.terms or fact.values:
            fact.whole = sentence.part(lead, last)
            facts.append(fact)
        else:
            continue
        facts[-1].whole, lead = sentence.part(facts[-1].whole.offset, last), last
    return facts


def _is_aside(value: Value, words: Sequence[str]) -> bool:
    """A day that says when something was decided or when it takes effect; "Black Friday"; the 2 of "phase 2"."""
    before, after = words[max(0, value.start - 2) : value.start], words[value.end : value.end + 2]
    if value.sort is Sort.COUNT and value.after in _NUMBERED:
        return True
    if value.sort is not Sort.DAY:
        is_past = value.sort is Sort.DURATION and after[:1] == ["ago"]
        return is_past or (value.text.lower() == "one" and before[-1:] != ["to"])
    is_when_agreed = after[:1] == ["we"] and after[1:] in (["agreed"], ["decided"], ["said"])
    is_when_agreed |= after[:1] == ["'s"] and after[1:] not in (["no"], ["not"], ["fine"], ["ok"], ["good"])
    is_at_once = value.unit == "relative" and (before == ["as", "of"] or not TAKING_EFFECT.isdisjoint(before))
    return is_when_agreed or before[-1:] in (["black"], ["cyber"], ["last"]) or is_at_once


def _edges(sentence: Sentence, values: Sequence[Value], start: int, end: int) -> list[int]:
    """Where its clauses begin, and each "and" between two statements."""
    words, edges = sentence.words, {clause.offset for clause in sentence.clauses}
    edges -= {at + step for at, word in enumerate(words) if word in ("um", "uh", "er") for step in (0, 2)}
    edges.update(value.end for value in values if words[value.end : value.end + 2] == ["do", "not"])
    days = [value.end for value in values if value.sort is Sort.DAY]
    edges.update(at for at in days[-1:] if words[at : at + 1] == ["to"])  # what it is for
    edges.update(at for at in range(start + 2, end - 2) if words[at] in ("when", "if", "unless"))
    for at in (at for at in range(start + 2, end - 2) if words[at] == "and"):
        sides = [{value.sort for value in values if (value.start < at) is side} for side in (True, False)]
        has_verbs = not (AUXILIARIES.isdisjoint(words[start:at]) or AUXILIARIES.isdisjoint(words[at + 2 : at + 6]))
        is_a_list = any(value.start == at + 1 and value.sort is not Sort.COUNT for value in values)
        if has_verbs or words[at + 1] == "no" or (sides[0] & sides[1] and not is_a_list):
            edges.add(at)
    return sorted(at for at in edges if start < at < end and not any(each.start < at < each.end for each in values))


def _fact(clause: Clause, values: list[Value], names: Names) -> Fact:
    words, offset = clause.words, clause.offset
    fact = Fact(clause, clause)
    rejected = _REJECTING.find(words) or (None if values or not _CHOOSING.occur_in(words) else _OVER.find(words))
    end = rejected[0] if rejected else len(words)
    owner = _owner(clause, names)
    # In "2.4 ships on Friday" the version says which thing is meant.
    dated = max((value.start for value in values if value.sort in (Sort.DAY, Sort.CLOCK)), default=0)
    versions = (value for value in values if value.sort is Sort.VERSION and value.start < dated)
    named = [value for value in versions if clause.word(value.start - offset - 1) not in ("as", "is", "be")]
    values = [value for value in values if value not in named]
    values = [*values, owner] if owner else values
    taken = {at - offset for value in values for at in range(value.start, value.end)}
    dropping = {at for at in _DROPPING.positions(words[:end]) if clause.word(at + 1) != "to"}
    is_reset = any(clause.word(value.start - offset - 1) == "to" for value in values)  # "drop it to 50"
    fact.dropped = bool(dropping) and not is_reset
    dropping |= {at for at, word in enumerate(words) if is_reset and word in ("bring", "cut", "lower", "raise")}
    for value in values:
        before = [word for word in words[max(0, value.start - offset - 2) : value.start - offset] if word != "the"]
        is_moved = any(x.sort is value.sort and x is not value for x in values) or ("move" in words and not values[1:])
        is_left = before[-1:] == ["from"] and (is_moved or before[0] in ("down", "up"))
        is_old = value.start - offset > end or is_left or (before[-1:] == ["not"] and len(values) > 1)
        (fact.old_values if is_old else fact.values).append(value)
    idle = _NOT_A_DENIAL.positions(words)
    denials = sum(word in NEGATIONS and at not in idle for at, word in enumerate(words[:end]))
    denials += bool(values and denials and NOT_UNTIL(" ".join(words)))
    for at, token in enumerate(clause.tokens):
        term = None if at in taken or at in dropping else _term(clause, at)
        if term and at > end:
            fact.old_terms.add(term)
        elif term and at < end and not (owner and (term in _OWNING_VERBS or clause.word(at - 1) == "from")):
            fact.terms.setdefault(term, token)
            denials += token.word in _OPPOSITES or (token.word, term) == ("turned", APPROVE)
    for value in (value for value in fact.values if value.per):
        fact.terms.setdefault(term_of(value.per), clause.sentence.tokens[value.end - 1])
    fact.negated = denials % 2 == 1 and not (fact.old_values and fact.values)
    choices = () if _MAY_CHOOSE.isdisjoint(words) else _choices(clause, fact, end, names)
    fact.choice = next((terms for terms in choices if 0 < len(terms) <= 3), [])
    return fact


def _term(clause: Clause, at: int) -> str | None:
    token = clause.tokens[at]
    if token.word in _NO_TERM or not token.is_wordlike:
        return None
    before, after = clause.word(at - 1), clause.word(at + 1)
    if _APPROVING.length_at(clause.words, at):
        return APPROVE
    if (before, token.word) == ("be", "at") or (token.word, after) in (("coming", "to"), ("come", "to")):
        return term_of("attend")
    if token.word == "cost" and at and before.endswith("s"):
        return None  # the verb
    if token.word in _ALIKE or token.word in _OPPOSITES:
        return _ALIKE.get(token.word) or _OPPOSITES[token.word]
    if token.word == "a" and token.capital and at and is_content(clause.tokens[at - 1]):
        return "a"  # "variant A"
    is_idle = token.word == "go" or (before, token.word) == ("we", "first")
    is_idle = is_idle or (before in _APPROVING.first_words and _APPROVING.length_at(clause.words, at - 1) > 1)
    return term_of(token.word) if is_content(token) and not is_idle else None


def _choices(clause: Clause, fact: Fact, end: int, names: Names) -> Iterator[list[str]]:
    words, tokens = clause.words[:end], clause.tokens
    by_token = {token: term for term, token in fact.terms.items()}

    def run(start: int) -> list[Token]:
        start += clause.word(start) in DETERMINERS
        return tokens[start : next((at for at in range(start, end) if tokens[at] not in by_token), end)]

    def named(found: Sequence[Token]) -> list[str]:
        return [by_token[token] for token in found if token in by_token]

    if _CHOOSING.occur_in(words) or "ship" in words:
        yield named([token for token in tokens[1:end] if len(token.word) == 1 and token.capital])
    is_concluded = words[-1:] == ["then"] and not fact.values and "we" not in words and "lets" not in words
    if words[-2:] == ["it", "is"] or is_concluded:
        yield named(tokens[:end])
    if not _NAMING.isdisjoint(words):
        yield named([*takewhile(lambda token: token.capital, tokens[end - 1 : 0 : -1])][::-1])
    for _, start in _CHOOSING.spans(words):
        yield named(run(start))
    moved = (at + 1 for at, word in enumerate(words) if word == "to" and MOVES.occur_in(words[:at]))
    for start in (*(start for _, start in _PLACING.spans(words)), *moved):
        found = run(start)
        is_proper = all(each.capital and each.shape is Shape.WORD and not names.is_part(each.word) for each in found)
        yield named(found) if is_proper or term_of(clause.word(start - 2)) in _NAMED else []


def _owner(clause: Clause, names: Names) -> Value | None:
    """Whom the clause puts in charge: "Ana owns the migration", "the seating plan is with Arjun"."""
    words = clause.words
    called = names.name_at(clause.sentence.tokens, 0) if clause.word(0) == "you" else None
    if called and called.end + 1 == clause.offset and clause.word(1) in ("own", "lead", "handle", "run"):
        text = clause.sentence.part(0, called.end).text().lstrip("@")
        return Value(sort=Sort.PERSON, start=0, end=called.end, readings=frozenset(called.who), text=text)
    found, first = names.names_in(clause.tokens), lead_in(clause)
    if _IN_CHARGE.length_at(words, first + 1) and is_content(clause.tokens[first]):  # they may not have spoken yet
        found.append(Name(first, first + 1, (stranger(words[first]),)))
    for name in found:
        after = name.end + (clause.word(name.end) in ("you", "still", "now"))
        is_doing = clause.word(after) in ("is", "'s") and clause.word(after + 1).endswith("ing")
        is_doing = is_doing and clause.word(after + 2) in ("the", "our", "up")
        is_alone = name.start == first or clause.word(name.start - 1) not in ("and", "or")
        is_owned = _OWNED.length_before(words, name.start) and name.end == len(words)
        is_theirs = words[name.end :] in (["'s"], ["'s", "job"]) and clause.word(name.start - 1) in ("is", "are")
        if (is_alone and (is_doing or _OWNING.length_at(words, after))) or is_owned or is_theirs:
            start, end, text = clause.offset + name.start, clause.offset + name.end, clause.text(name.start, name.end)
            text = re.sub(r"['’]s$", "", text)
            return Value(sort=Sort.PERSON, start=start, end=end, readings=frozenset(name.who), text=text.lstrip("@"))
    return None
