"""Statements as plain English sentences, which the rules read and count like anyone's."""

import re
from collections.abc import Sequence

from core.readings.languages import is_foreign
from core.readings.statement import ABSTAIN, NO, STANCES, WITHDRAW, YES, Act, Statement

_MENTION = re.compile(r"(?<![\w/@])@[^\W\d][\w.-]*")
# A field must not end the sentence that it is put into, or quote its way out of it.
_PUNCTUATION = re.compile(r"[\s?!;\"“”`>~()]+|[.,:](?:\s|$)")


def gloss_of(statements: Sequence[Statement], text: str) -> str:
    """What stands for a message in the ledger; nothing where it only makes claims.

    The rest of an English message is carried over, since it may be evidence. Of any other, only its mentions are.
    """
    acts = [statement for statement in statements if not statement.act.is_claim]
    if not acts:
        return ""
    rest = "" if is_foreign(text) else text
    for start, end in (statement.span for statement in acts):
        rest = rest[:start] + "\n" * len(rest[start:end]) + rest[end:]
    mentions = [mention for mention in _MENTION.findall(text)[:20] if mention not in rest]
    kept = (line for line in rest.split("\n") if any(map(str.isalnum, line)))
    return "\n".join([*map(sentence_for, acts), *kept, *mentions])


def sentence_for(statement: Statement) -> str:
    person, subject, value = map(_plain, (statement.person, statement.subject, statement.value))
    options = [_plain(option) for option in statement.options]
    choice = options[0] if statement.option in STANCES else f"for {options[0]}" if options else ""
    was = "was not" if statement.negated else "was"
    match statement.act:
        case Act.CALL:
            return _call(subject, options)
        case Act.BALLOT:
            return _ballot(choice, sure=statement.sure)
        case Act.DECIDE:
            return f"Decided: {subject} is {value}."
        case Act.VOTE_COUNT:
            counted = {"": "people voted", YES: "votes in favour", NO: "votes against", ABSTAIN: "abstentions"}
            return f"{statement.number} {counted.get(choice, f'votes {choice}')}."
        case Act.VOTE_TARGET if choice == ABSTAIN:
            return f"{person} {'did not abstain' if statement.negated else 'abstained'}."
        case Act.VOTE_TARGET:
            return f"{person} {'did not vote' if statement.negated else 'voted'} {choice}".strip() + "."
        case Act.VOTE_OUTCOME:
            return _outcome(value, options[0] if options else "", negated=statement.negated)
        case Act.MENTION:
            return f"{person} {was} mentioned."
        case Act.PRESENCE:
            return f"{person} {was} at the {value}."
    return f"{person} {'never replied' if statement.negated else 'replied'}."


def _call(subject: str, options: list[str]) -> str:
    if not options:
        return f"Vote, yes or no: {subject}?" if subject else "Vote: yes or no?"
    listed = f"{', '.join(options[:-1])} or {options[-1]}"
    return f"Let's vote on {subject}: {listed}?" if subject else f"Let's vote: {listed}?"


def _ballot(choice: str, *, sure: bool) -> str:
    words = {ABSTAIN: "I abstain", WITHDRAW: "I withdraw my vote"}.get(choice, f"I vote {choice}")
    return f"{words}." if sure else f"{words} if it works out."


def _outcome(outcome: str, option: str, *, negated: bool) -> str:
    said, denied = {
        "won": (f"{option} won the vote.", f"{option} did not win the vote."),
        "passed": ("The vote passed.", "The vote did not pass."),
        "failed": ("The vote failed.", "The vote did not fail."),
        "tie": ("The vote was a tie.", "The vote was not a tie."),
        "unanimous": ("The vote was unanimous.", "The vote was not unanimous."),
    }[outcome]
    return denied if negated else said


def _plain(field: str) -> str:
    return " ".join(_PUNCTUATION.sub(" ", field).split())
