"""The slots that all the grammars share."""

from collections.abc import Iterator

from core.acts.base import Who
from core.readers.context import Context
from core.readers.names import stranger
from core.readers.rules.grammar import Slot
from core.text.sentences import Clause, sentences_of
from core.text.subjects import is_content
from core.text.tokens import Shape

_THIRD_PERSON = ("he", "she", "him", "her")


def number(clause: Clause, at: int, _context: Context) -> Iterator[tuple[int, int]]:
    """A whole number, in figures or in words."""
    token = clause.tokens[at]
    if token.shape is Shape.NUMBER and token.number is not None and token.number == int(token.number):
        yield at + 1, int(token.number)


def person(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, Who]]:
    """A name, or a pronoun that can be traced to one."""
    word, sender = clause.words[at], context.message.sender
    if word in ("i", "me", "myself"):
        if not sender.id.startswith("?"):
            yield at + 1, (sender.id,)
    elif word == "you" or word in _THIRD_PERSON:
        if who := addressed(clause, context) if word == "you" else _named_before(clause, at, context):
            yield at + 1, who
    elif name := context.names.name_at(clause.tokens, at + (word == "the")):
        yield name.end, name.who


def anyone(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, Who]]:
    """A person, or else any word as a stranger's name. The caller checks that the record knows of that stranger."""
    token = clause.tokens[at]
    if known := list(person(clause, at, context)):
        yield from known
    elif token.shape is Shape.WORD and is_content(token):
        yield at + 1, (stranger(token.word),)
        if token.capital and any(each.capital for each in clause.tokens[at + 1 : at + 2]):
            yield at + 2, (stranger(token.word),)


def several(one: Slot) -> Slot:
    """One or more, as in "both Ana and Bo". The longest list comes first."""

    def listed(clause: Clause, at: int, context: Context) -> Iterator[tuple[int, tuple[Who, ...]]]:
        start = at + (clause.words[at] == "both")
        for end, who in one(clause, start, context) if start < len(clause.words) else ():
            following = end + (clause.word(end) == ",")
            following += clause.word(following) in ("and", "nor", "+")
            if end < following < len(clause.words):
                yield from ((last, (who, *others)) for last, others in listed(clause, following, context))
            yield end, (who,)

    return listed


people = several(person)


def addressed(clause: Clause, context: Context) -> Who:
    """Who "you" is: the one whose name opens or closes the sentence, set off from the rest."""
    sentence = clause.sentence
    for name in context.names.names_in(sentence.tokens):
        before, after = sentence.words[: name.start], sentence.tokens[name.end :]
        is_set_off = after and after[0].word in (",", ":", "-", "--", "you")
        if not before and (
            is_set_off or (sentence.tokens[0].shape is Shape.MENTION and after and after[0].word == "i")
        ):
            return name.who
        if before[-1:] == [","] and not any(token.is_wordlike for token in after):
            return name.who
    return ()


def _named_before(clause: Clause, at: int, context: Context) -> Who:
    """Everyone named earlier in the sentence or, failing that, in the one before. The claim must fail for each."""
    names = context.names.names_in(clause.sentence.tokens[: clause.offset + at])
    if not names:
        earlier = [sentence for sentence in sentences_of(context.text) if sentence.end <= clause.sentence.start]
        names = context.names.names_in(earlier[-1].tokens) if earlier else []
    return tuple(sorted({person_id for name in names for person_id in name.who}))


SLOTS = {"number": number, "person": person, "people": people}
