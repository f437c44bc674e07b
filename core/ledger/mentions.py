"""Direct mentions, leaving out those that only talk about being mentioned."""

from core.events import Person
from core.ledger.people import People
from core.ledger.said import Said
from core.text.phrases import words_in
from core.text.sentences import opening
from core.text.tokens import Shape

_MENTIONED = words_in("mentioned tagged pinged")
_MENTION = words_in("mention tag ping")


def mentioned_in(said: Said, people: People) -> list[tuple[Person, ...]]:
    """For each mention of someone else, whom it may mean. "@bo wasn't mentioned" is a claim, and no mention."""
    pinged = [group for group in people.pinged_in(said) if any(person.id != said.sender.id for person in group)]
    if not pinged:
        return []
    discussed = {
        person.id
        for sentence in opening(said.text)
        for clause in sentence.clauses
        if _MENTIONED & set(clause.words) or (_MENTION & set(clause.words) and "did" in clause.words)
        for name in people.names_in(clause.tokens)
        if clause.tokens[name.start].shape is Shape.MENTION and not _is_addressed(clause.words, name.end)
        for person in name.people
    }
    return [group for group in pinged if not any(person.id in discussed for person in group)]


def _is_addressed(words: list[str], end: int) -> bool:
    """ "@bo you mentioned a bug" does mention Bo."""
    return words[end : end + 1] in (["you"], ["i"], ["as"], ["we"])
