"""Values that are names: who owns a thing, where it is, which option it is."""

from collections.abc import Iterator, Sequence

from core.ledger.decisions.wording import ATTRIBUTES, OWNING, ROLES
from core.ledger.people import People, stranger
from core.ledger.said import Said
from core.text.periods import MONTHS, WEEKDAYS
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause
from core.text.subjects import is_content, term_of
from core.text.tokens import Shape, Token
from core.text.values import Sort, Value

_VERBS = words_in(
    "is are 's be was were use using uses chose picked selected pick choose going go went settled agreed decided "
    "moved moving switched switching switch move ship shipping booked held meet meeting staying landed chosen host "
    "happens suggest propose recommend called named call hosted"
)
_LEADS = words_in("at in to on with") | _VERBS
_PLACES = {"at": "at", "in": "in"}
_TITLING = Phrases("is|be|'s the|our|first")
_PLACED = Phrases("is|'s|be at the")
_CHOOSING = Phrases("chose|picked|selected|use|using, went|go|going with, settled|decided|agreed|landed on")
_GENERIC = words_in("room hall hotel park street centre center cafe restaurant club bar pub house theatre building")
_FILLERS = words_in("the a now")


def named_values(clause: Clause, typed: Sequence[Value], said: Said, people: People) -> list[Value]:
    taken = {at for value in typed for at in range(value.start, value.end)}
    owners = list(_owners(clause, typed, said, people))
    persons = {at for name in people.names_in(clause.tokens) for at in range(name.start, name.end)}
    return (
        owners
        or list(_names(clause, taken | persons))
        or list(_listed(clause, taken | persons))
        or list(_choices(clause, taken | persons))
    )


def _owners(clause: Clause, typed: Sequence[Value], said: Said, people: People) -> Iterator[Value]:
    is_titled = _TITLING.find(clause.words)
    has_title = is_titled and people.name_before(
        clause.tokens, is_titled[0] - (clause.word(is_titled[0] - 1) == "will")
    )
    if not has_title and not OWNING.occur_in(clause.words) and ROLES.isdisjoint(map(term_of, clause.words)):
        return
    cue = OWNING.find(clause.words)
    if cue and clause.word(cue[0] - 1) in ("my", "our", "their", "his", "her", "your"):
        return
    if cue and clause.word(cue[0]) in ("run", "runs", "running", "takes", "lead", "covers") and typed:
        return
    found = [(name.start, name.end, name.people) for name in people.names_in(clause.tokens)]
    if cue and clause.words[cue[0]] in ("go", "goes", "went") and all(start != cue[1] for start, _, _ in found):
        return
    ends_cue = cue[1] if cue else -1
    found = [
        entry
        for entry in found
        if entry[0] == ends_cue or clause.word(entry[0] - 1) not in ("for", "with", "from", "thanks")
    ]
    is_free = not typed or not ROLES.isdisjoint(map(term_of, clause.words))
    if (not found and clause.word(0) == "i" and is_free and "will" in clause.words[:2]) or (
        not found and clause.words[:2] == ["i", "own"]
    ):
        found = [(0, 1, (said.sender,))]
    elif not found and "you" in clause.words[:2] and (addressed := people.name_at(clause.sentence.tokens, 0)):
        found = [(0, 1, addressed.people)]
    elif not found and clause.word(1) == "owns" and clause.tokens[0].capital:
        # An owner of long ago may have said nothing since.
        found = [(0, 1, (stranger(clause.text(0, 1)),))] if is_content(clause.tokens[0]) else []
    if found:
        owners = [person for _, _, persons in found for person in persons]
        readings = frozenset(person.id for person in owners)
        text = " and ".join(persons[0].name for _, _, persons in found)
        yield Value(
            sort=Sort.PERSON,
            start=found[0][0],
            end=found[-1][1] if len(found) == 1 or found[1][0] - found[0][1] == 1 else found[0][1],
            readings=readings,
            text=text,
        )


def _names(clause: Clause, taken: set[int]) -> Iterator[Value]:
    """A proper name or a label after the verb: "is at Alder Hall", "we use Heron", "ship variant B"."""
    has_verb = clause.offset > 0 and clause.words[0] in _PLACES
    position = 0
    while position < len(clause.words):
        word = clause.words[position]
        has_verb = has_verb or word in _VERBS or position in taken
        position += 1
        if not has_verb or word not in _LEADS:
            continue
        start = position + (clause.word(position) in _FILLERS)
        end = _end_of_name(clause.tokens, start, taken)
        if end > start:
            readings = frozenset(
                term_of(token.word) for token in clause.tokens[start:end] if token.word not in _GENERIC
            )
            is_label = len(clause.words[end - 1]) == 1 and end - start == 2
            unit = _PLACES.get(word, "")
            yield Value(
                sort=Sort.NAME,
                start=start,
                end=end,
                readings=frozenset([" ".join(clause.words[start:end])]) if is_label else readings,
                unit=unit,
                text=clause.text(start, end),
            )
            position = end


def _listed(clause: Clause, taken: set[int]) -> Iterator[Value]:
    """A name on its own after a label: "Output format: Parquet"."""
    if ":" in clause.before and not taken and len(clause.words) <= 3 and all(map(_is_name_word, clause.tokens)):
        yield Value(
            sort=Sort.NAME,
            start=0,
            end=len(clause.words),
            readings=frozenset(map(term_of, clause.words)),
            text=clause.text(),
        )


def _choices(clause: Clause, taken: set[int]) -> Iterator[Value]:
    """A plain word that is chosen for something: "the colour is teal", "we went with navy for the logo"."""
    words = clause.words
    copula = next(
        (
            at
            for at, word in enumerate(words)
            if word in ("is", "was", "be") and ATTRIBUTES & set(map(term_of, words[:at]))
        ),
        None,
    )
    choosing = _CHOOSING.find(words)
    if placed := _PLACED.find(words):
        copula = placed[1] - 1
    if copula is None and choosing is None:
        return
    start = choosing[1] if choosing else (copula or 0) + 1
    start += clause.word(start) in ("the", "a", "an")
    end = start
    while end < min(len(words), start + 3) and is_content(clause.tokens[end]) and end not in taken:
        end += 1
    is_whole = clause.word(end) in (("for", "as") if choosing else ("",))
    if (
        end > start
        and is_whole
        and (
            clause.tokens[start].quoted
            or not (len(words[start:end]) == 1 and words[start].endswith(("ed", "ing", "able", "ous", "er", "est")))
        )
    ):
        readings = frozenset(map(term_of, words[start:end]))
        yield Value(sort=Sort.NAME, start=start, end=end, readings=readings, text=clause.text(start, end))


def _end_of_name(tokens: Sequence[Token], start: int, taken: set[int]) -> int:
    end = start
    if (
        start + 1 < len(tokens)
        and is_content(tokens[start])
        and len(tokens[start + 1].word) == 1
        and tokens[start + 1].capital
        and tokens[start + 1].word != "i"
    ):
        return start + 2
    while end < len(tokens) and end not in taken and _is_name_word(tokens[end]):
        end += 1
    is_generic = all(token.word in _GENERIC for token in tokens[start:end])
    if end > start and end < len(tokens) and tokens[end].word in _GENERIC:
        end += 1
    # In "for the Android release" or "to Postgres 16" the name only describes something else.
    is_modifier = (
        end < len(tokens) and (is_content(tokens[end]) or tokens[end].word == "'s") and tokens[end].word not in WEEKDAYS
    )
    return start if is_modifier or is_generic else end


def _is_name_word(token: Token) -> bool:
    is_date = (
        token.word in MONTHS
        or token.word.removesuffix("s") in WEEKDAYS
        or (len(token.word) == 2 and token.word[0] in "qh")
    )
    return token.shape is Shape.WORD and token.capital and is_content(token) and not is_date and len(token.word) > 1
