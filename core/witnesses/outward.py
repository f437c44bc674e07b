"""What may leave the team as a search query. A model's word that a claim is public is not enough."""

import re
import unicodedata
from collections.abc import Iterable

from core.events import Person
from core.text.languages import is_foreign

LONGEST_CLAIM = 500

_PRIVATE = re.compile(
    r"""
      (?<![\w.])[@\#][^\W\d]                                  # a mention or a channel
    | \w@\w | ://                                             # an address
    | \b(?:\d{1,3}\.){3}\d{1,3}\b | \w\.(?:internal|local|lan|corp)\b
    | \b(?!CVE|CWE|RFC|ISO|IEC|PEP|UTF|SHA|AES|RSA|GPT|COVID|SARS|TLS|GPL|AGPL|LGPL|BSD)[A-Z]{2,10}-\d+\b   # a ticket
    | \b(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{24,}              # a key or a token
    """,
    re.VERBOSE,
)
_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]urs?|[Mm]y)\b|(?:^|[.,;] )I\b|\b[Tt]he team\b")
_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|n['’]t\b", re.IGNORECASE)
_NAME_PART = re.compile(r"[^\W\d_]{2,}")
_FIGURE = re.compile(r"(?:(?<!\w)[+-])?\d+(?:[.,]\d+)*")


def is_private(text: str, people: Iterable[Person]) -> bool:
    """Whether it speaks of the team or one of its people, or holds an address, a ticket or a secret."""
    if _PRIVATE.search(text) or _FIRST_PERSON.search(text):
        return True
    capitalised = {word.casefold() for word in _NAME_PART.findall(text) if not word.islower()}
    for person in people:
        for name in (person.name, *person.aliases):
            first = _NAME_PART.findall(name.casefold())[:1]
            is_whole = len(name) > 2 and re.search(rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", text)
            if is_whole or not capitalised.isdisjoint(first):
                return True
    return False


def is_faithful(restated: str, said: str) -> bool:
    """Whether a self-contained wording keeps each figure that was said, with its sign, and any "not"."""
    is_turned = bool(_NEGATION.search(restated)) != bool(_NEGATION.search(said)) and not is_foreign(said)
    return not is_turned and 0 < len(restated) <= LONGEST_CLAIM and _figures(said) <= _figures(restated)


def _figures(text: str) -> set[str]:
    plain = unicodedata.normalize("NFKC", text).replace("−", "-")
    return {re.sub(r"\d", lambda digit: str(int(digit[0])), figure) for figure in _FIGURE.findall(plain)}
