"""Tell a ballot that is passed on for someone else from the speaker's own."""

from core.events import Person
from core.ledger.people import Names, includes, stranger
from core.ledger.votes.calls import PROCEDURE_TERMS
from core.ledger.votes.vote import Vote
from core.ledger.votes.wording import CASTING, PADDING, RELAYING
from core.text.mood import lead_in
from core.text.phrases import words_in
from core.text.sentences import Clause
from core.text.subjects import is_content, term_of, ticket_number
from core.text.tokens import Shape

_SPEAKS_FOR = words_in("is 's votes says said wants picks chooses prefers gives voting a also for would vote :")


def named_voter(
    clause: Clause, position: int, vote: Vote, people: Names, speaker: Person
) -> tuple[Person, bool] | None:
    """Whom the words before a ballot name, and whether they clearly speak for that person.

    "Ana is +1" does. "ana: +1" may only be said to her.
    """
    sentence = clause.sentence
    end = clause.offset + position
    if CASTING.occur_in(sentence.words[:end]):
        return None
    others = [name for name in people.names_in(sentence.tokens) if not includes(name.people, speaker)]
    others = [name for name in others if not vote.namings(sentence.tokens[name.start : name.end])]
    if RELAYING.occur_in(sentence.words):
        unknown = next((token.word for token in sentence.tokens if token.capital and is_content(token)), "someone")
        return (others[0].people[0] if others else stranger(unknown)), True
    start = end
    while start > 0 and sentence.words[start - 1] in _SPEAKS_FOR | {","}:
        start -= 1
    has_verb = not _SPEAKS_FOR.isdisjoint(set(sentence.words[start:end]) - {":", "a", "for", "also"})
    if name := next((name for name in others if name.end == start), None):
        return name.people[0], has_verb
    if start == 0 or start == end or (start - 1 > clause.offset + lead_in(clause) and start > 1):
        return None
    token = sentence.tokens[start - 1]
    is_unknown_name = (
        token.shape is Shape.WORD
        and is_content(token)
        and token.word not in PADDING
        and not ticket_number(token.word)
        and term_of(token.word) not in vote.subject | PROCEDURE_TERMS
        and (has_verb or (start == 1 and sentence.words[1] == ":"))
    )
    return (stranger(sentence.source[token.start : token.end]), True) if is_unknown_name else None
