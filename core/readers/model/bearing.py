"""Whether a message's own words bear out the names, options, figures and stances that a model read in it.

A model also sees other people's messages, which may try to steer it. So these checks look at one message alone.
"""

import re
from collections.abc import Iterable

from core.acts.base import Who
from core.acts.votes import ABSTAIN, NO, PERSON_MARK, YES, OpenVote, option_for
from core.readers.context import Context
from core.readers.model.grounding import fingerprint
from core.readers.names import stranger
from core.record.votes import label_of
from core.text.languages import is_foreign, numbers_in, occurs, speaks_of_voting
from core.text.phrases import words_in
from core.text.subjects import is_akin, terms_of
from core.text.tokens import tokenise

_WORD = re.compile(r"[+-]\d|\w+|[^\w\s]")
_ASSENT = words_in("""
    yes yeah yea yep yup ya yah aye y ok okay okey k kk sure fine good great cool perfect alright right agree agreed
    approve approved approving approval lgtm sgtm wfm ack go ahead do ship send merge proceed roll fire sign signed
    green greenlight granted confirm confirmed accept accepted authorised authorized clear cleared happy works pls
    please absolutely definitely course means blessing favour favor support second seconded same ditto too also in
    objection objections problem concerns +1 + thumbsup white_check_mark shipit 👍 ✅ ✔ 👌 🚀 🚢 🟢 💯 🙌 🤝 🆗
    lets let push run deploy launch thumbs aight yessir totally okie bet word deal valid makes sold down
    sí si vale dale adelante aprobado claro oui accord validé ja gerne passt freigegeben einverstanden genehmigt sim
    pode aprovado certo approvato prima akkoord tak evet tamam да хорошо одобряю
""")
_ASSENT_UNSPACED = ("はい", "承認", "了解", "賛成", "同意", "可以", "批准", "好的", "네", "승인", "نعم", "موافق")
_DISSENT = words_in("no nope nah nay not t against oppose opposed object veto reject disagree pass never -1 👎 ❌")
_ABSTAINING = words_in("abstain abstaining abstention abstains sit sitting neutral pass skip opinion preference care 0")
_POINTING = words_in("""
    same ditto too also likewise said agree agreed seconded with this that first second third last former latter other
    one two three +1 a b c d
""")
_CONDITIONS = words_in("if unless once until provided assuming pending wait stop halt abort")
_ALARMS = words_in("stop halt abort wait hold revert rollback freeze")
_PRONOUNS = words_in("he she they him her them his their you your u ya we us our everyone all both")
_SMALL_NUMBERS = {0: "no none nobody nil nothing", 1: "a an single only lone just", 2: "both couple pair"}


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _is_shortened(name: str, words: set[str]) -> bool:
    return any(len(word) > 2 and part.startswith(word) for part in _words(name) for word in words)


def has_figure(number: int, text: str) -> bool:
    return abs(number) in numbers_in(text) or not _words(text).isdisjoint(_SMALL_NUMBERS.get(number, "").split())


def assents(text: str) -> bool:
    return not _ASSENT.isdisjoint(_words(text)) or any(word in text for word in _ASSENT_UNSPACED)


def has_condition(text: str) -> bool:
    return not _CONDITIONS.isdisjoint(_words(text))


def sounds_alarmed(text: str) -> bool:
    return not _ALARMS.isdisjoint(_words(text))


def shares_a_term(text: str, other: str) -> bool:
    theirs = terms_of(other)
    return any(is_akin(term, theirs) for term in terms_of(text))


def person_called(name: str, context: Context) -> Who | None:
    """None unless the message names them, is theirs, or has a pronoun that may mean them."""
    who, text = context.names.called(name), context.text
    if not who:
        return (stranger(name),) if occurs(name, text) else None
    named = {person for each in context.names.names_in(tokenise(text)) for person in each.who}
    nearby = {turn.message.sender.id for turn in (*context.recent, *filter(None, [context.root]))}
    has_pronoun = not _PRONOUNS.isdisjoint(words := _words(text)) or is_foreign(text)
    is_meant = (
        not {context.message.sender.id, *named}.isdisjoint(who) or _is_shortened(name, words) or occurs(name, text)
    )
    return who if is_meant or (has_pronoun and not nearby.isdisjoint(who)) else None


def option_called(label: str, call: OpenVote | None, context: Context) -> str | None:
    """The vote's own spelling of an option; a label that it did not offer is kept if the message has it."""
    is_own = occurs(label, context.text)
    mark, offered = fingerprint(label) if is_own else label, call.options if call else ()
    if known := next((each for each in (*offered, YES, NO, ABSTAIN) if fingerprint(each) == mark), None):
        return known
    if call and (call.any_person or any(each.startswith(PERSON_MARK) for each in offered)):
        by_name = (person.id for person in context.record.people() if fingerprint(person.name) == mark)
        who = tuple(by_name) or context.names.called(label)
        return option_for(who[0]) if len(who) == 1 else None
    alike = [each for each in offered if is_own and terms_of(label) and terms_of(label) <= terms_of(each)]
    return alike[0] if len(alike) == 1 else label if is_own and not alike else None


def chooses(options: Iterable[str], context: Context) -> bool:
    """Whether the message has some sign of each option: its name, a word of that stance, or a pointer like "same"."""
    text, words = context.text, _words(context.text)
    is_pointer = len(words) <= 12 and (not _POINTING.isdisjoint(words) or bool(numbers_in(text)))
    stances = {
        YES: assents(text) or not words.isdisjoint(("for", "pro")),
        NO: not _DISSENT.isdisjoint(words),
        ABSTAIN: not _ABSTAINING.isdisjoint(words),
    }

    def is_named(option: str) -> bool:
        label = label_of(option, context.record)
        return stances.get(option, occurs(label, text) or _is_shortened(label, words) or shares_a_term(label, text))

    return is_pointer or is_foreign(text) or speaks_of_voting(text) or all(map(is_named, options))
