"""Whether words that were handed in to be checked make a claim at all, and how much of them the findings cover."""

import re
from collections.abc import Sequence

from core.events import Message
from core.findings import APPROVAL, TEAM, WORK, WORLD, Finding, Verdict
from core.text.mood import AUXILIARIES
from core.text.phrases import words_in
from core.text.subjects import DETERMINERS, terms_of
from core.text.words import DIGIT, trigger_words

_COMMANDS = words_in("""
    add apply approve archive block build buy call cancel change check clean clear close copy create delete deploy
    destroy disable drop email enable erase execute fix force give go grant install keep kill launch make merge
    migrate move open overwrite pay post publish purge push put reboot refund release remove rename replace reset
    restart restore revert revoke roll rotate run save scale send set share ship shut start stop sync terminate
    transfer truncate turn uninstall update upgrade upload use wipe write
""")
_URGING = words_in("please just now then kindly")
_FINITE = AUXILIARIES | words_in("won lost got went came took isn wasn aren doesn didn")
_PART = re.compile(r"(?:(?![.,;:!?]\s|\s(?:and|but|so|because|then)\s)[^\n;])+")


def why_no_claim(text: str) -> str | None:
    words = [word for word in trigger_words(text) if word != DIGIT]
    while words and words[0] in _URGING:
        words.pop(0)
    if not any(map(str.isalnum, text)):
        return "There is no claim in that."
    if text.rstrip().endswith(("?", "？")):
        return "That is a question, not a claim. State the answer that you expect."
    if _is_command(words) and ":" not in text.split()[0]:
        return "That is an instruction, not a claim. State the fact that would justify it."
    return None


def _is_command(words: list[str]) -> bool:
    """ "Deploy the fix" is one, and "Deploy failed" is not."""
    if words[:2] in (["do", "not"], ["don", "t"], ["let", "s"]):
        return True
    if not words or words[0] not in _COMMANDS:
        return False
    rest = words[1:]
    has_verb = any(word in _FINITE or word.endswith("ed") for word in rest) or any(w.endswith("s") for w in rest[:-1])
    return not has_verb or rest[0] in DETERMINERS


def unchecked_parts(text: str, findings: Sequence[Finding]) -> list[tuple[int, int]]:
    """The clauses that say something and that no finding is about. The rules read one clause, whatever they span."""
    parts = [part.span() for part in _PART.finditer(text) if len(terms_of(part[0])) > 1]
    checked: set[tuple[int, int]] = set()
    for finding in findings:
        touched = [span for span in parts if finding.overlaps(span)]
        checked.update(touched if finding.kind in (APPROVAL, WORLD, TEAM, WORK) else touched[:1])
    return [span for span in parts if span not in checked]


def settled_among(findings: Sequence[Finding]) -> list[Finding]:
    """A claim of work is for its check alone, whatever came of that."""
    return [each for each in findings if each.kind == WORK or each.verdict not in (None, Verdict.UNVERIFIABLE)]


def leaves_something_open(message: Message, findings: Sequence[Finding]) -> bool:
    settled = settled_among(findings)
    return not settled or len(settled) < len(findings) or bool(unchecked_parts(message.text, settled))
