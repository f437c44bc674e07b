"""Keep of a model's reading only what the message bears out."""

from collections.abc import Sequence
from dataclasses import replace

from core.events import Message, Reading
from core.readings.candidates import Briefing
from core.readings.languages import is_foreign, numbers_in, occurs, speaks_of_voting
from core.readings.statement import MEETINGS, NO, OUTCOMES, SELF, STANCES, WITHDRAW, YES, Act, Statement
from core.text.mood import is_asserted, is_joke
from core.text.places import is_out_of_sight
from core.text.sentences import Sentence, sentences_of

MOST_STATEMENTS = 6

_LONGEST_FIELD = 80
_MOST_OPTIONS = 12
_QUESTION_MARKS = frozenset("?？؟¿")
_QUOTATION_MARKS = {"«": "»", "「": "」", "„": "“", "『": "』"}
_ABOUT_A_PERSON = (Act.VOTE_TARGET, Act.MENTION, Act.PRESENCE, Act.RESPONSE, Act.QUOTE)
_ABOUT_A_VALUE = (Act.DECIDE, Act.DECISION, Act.QUOTE)


def span_of(words: str, text: str) -> tuple[int, int] | None:
    """Where some words stand, verbatim, in a text."""
    words = words.strip()
    start = text.find(words) if words else -1
    return None if start < 0 else (start, start + len(words))


def reading_from(briefing: Briefing, proposed: Sequence[Statement | None]) -> Reading:
    """None stands for a statement whose words are not in the message, or for an answer that could not be used."""
    message = briefing.message
    known = {Act.CALL: briefing.is_call, Act.BALLOT: bool(briefing.ballots), Act.DECIDE: briefing.is_decision}
    fresh = [statement for statement in proposed if statement is None or not known.get(statement.act)]
    grounded = [statement and _grounded(statement, briefing) for statement in fresh[:MOST_STATEMENTS]]
    kept = dict.fromkeys(filter(None, grounded))
    # A gloss takes the message's place, and so would hide the call or the ballot that the rules found in it.
    is_read = briefing.is_call or briefing.ballots
    # The rules' ballot stands. But they know only English, so one that the model does not find too leaves a doubt.
    chosen = {each.option.casefold() for each in proposed if each and each.act is Act.BALLOT and each.sure}
    is_agreed = chosen.issuperset(map(str.casefold, briefing.ballots))
    return Reading(
        at=message.at,
        message_id=message.id,
        edited_at=message.edited_at,
        person=message.sender,
        statements=tuple(statement for statement in kept if statement.act.is_claim or not is_read),
        complete=is_agreed and None not in grounded and len(fresh) <= MOST_STATEMENTS,
    )


def _grounded(statement: Statement, briefing: Briefing) -> Statement | None:
    message = briefing.message
    words = message.text[slice(*statement.span)]
    sentence = _sentence_of(statement.span, message.text)
    fields = (statement.person, statement.subject, statement.value, *statement.options)
    if sentence is None or any(len(field) > _LONGEST_FIELD for field in fields):
        return None
    if statement.act is Act.CALL:
        return _call(statement, message)
    if statement.act is Act.BALLOT:
        return _ballot(statement, words, briefing, sentence)
    if not (_is_stated(statement, sentence, message) and _has_its_fields(statement, words, message)):
        return None
    is_of_a_vote = statement.act in (Act.VOTE_COUNT, Act.VOTE_TARGET)
    is_elsewhere = is_out_of_sight(sentence.words, meetings=statement.act is not Act.PRESENCE)
    is_sure = statement.sure and not is_elsewhere and (not is_of_a_vote or speaks_of_voting(message.text))
    return None if statement.act is Act.DECIDE and not statement.sure else replace(statement, sure=is_sure)


def _sentence_of(span: tuple[int, int], text: str) -> Sentence | None:
    """The sentence in which some words begin, unless they are quoted or are code."""
    start, end = span
    sentence = next((sentence for sentence in sentences_of(text) if sentence.start <= start < sentence.end), None)
    if sentence is None or sentence.source[start] != text[start]:
        return None
    tokens = [token for token in sentence.tokens if start <= token.start < end]
    is_quoted = any(text[:start].count(left) > text[:start].count(right) for left, right in _QUOTATION_MARKS.items())
    return None if is_quoted or (tokens and tokens[0].quoted) else sentence


def _call(statement: Statement, message: Message) -> Statement | None:
    options = tuple(dict.fromkeys(option for option in statement.options if option not in (YES, NO)))
    if len(options) == 1 or len(options) > _MOST_OPTIONS or not all(occurs(o, message.text) for o in options):
        return None
    subject = statement.subject if occurs(statement.subject, message.text) else ""
    return Statement(act=Act.CALL, span=statement.span, options=options, subject=subject) if statement.sure else None


def _ballot(statement: Statement, words: str, briefing: Briefing, sentence: Sentence) -> Statement | None:
    """An option on offer that the words do not name ("the second one") is only possibly their choice."""
    option = next((o for o in briefing.options if o.casefold() == statement.option.casefold()), statement.option)
    is_named = occurs(option, words)
    if option in STANCES:
        is_sure = bool(briefing.options) and (option not in (YES, NO) or option in briefing.options)
        if not is_sure:
            return None
    elif option in briefing.options or (is_named and speaks_of_voting(words)):
        is_sure = is_named
    else:
        return None
    is_sure = is_sure and statement.sure and _is_stated(statement, sentence, briefing.message)
    return Statement(act=Act.BALLOT, span=statement.span, options=(option,), sure=is_sure)


def _is_stated(statement: Statement, sentence: Sentence, message: Message) -> bool:
    """In English the rules' sense of questions, conditions and jokes holds; elsewhere, a question mark and an emoji."""
    if is_joke(sentence.words):
        return False
    start, end = statement.span
    if is_foreign(message.text):
        return _QUESTION_MARKS.isdisjoint(message.text[sentence.start : max(end, sentence.end)])
    places = [
        (clause, position)
        for clause in sentence.clauses
        for position, token in enumerate(clause.tokens)
        if start <= token.start < end
    ]
    # What follows "Ana said" is hearsay by its nature.
    turning = places[:1] if statement.act.is_recollection else places[-1:]
    return any(is_asserted(clause, position, future=statement.act in _ABOUT_A_VALUE) for clause, position in turning)


def _has_its_fields(statement: Statement, words: str, message: Message) -> bool:
    """Whether the fields that the act needs are filled, each name and figure from the words themselves."""
    act, option = statement.act, statement.option
    if act in _ABOUT_A_PERSON and not (statement.person == SELF or occurs(statement.person.lstrip("@"), words)):
        return False
    if option == WITHDRAW or (option and option not in STANCES and not occurs(option, words)):
        return False
    if act in _ABOUT_A_VALUE:
        has_subject = occurs(statement.subject, message.text) or (act is Act.QUOTE and not statement.subject)
        return has_subject and occurs(statement.value, words)
    if act is Act.VOTE_COUNT:
        return statement.number in numbers_in(words) and not statement.negated
    if act is Act.VOTE_OUTCOME:
        return statement.value in OUTCOMES and (statement.value != "won" or bool(option))
    return act is not Act.PRESENCE or statement.value in MEETINGS
