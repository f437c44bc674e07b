"""What a clause does: ask, propose, state, decide, update or recall."""

from core.ledger.decisions import wording
from core.ledger.decisions.statement import Force
from core.ledger.said import Said
from core.text.mood import PROPOSALS, is_conditional, is_guess, is_joke, is_question, lead_in
from core.text.periods import time_positions
from core.text.phrases import words_in
from core.text.sentences import Clause, Sentence, opening, opening_words
from core.text.subjects import terms
from core.text.tokens import Shape

_WISHING = frozenset({"would", "'d", "could", "should", "might", "hope", "hoping", "want", "wish", "lets", "try"})
_TURNS = frozenset({"so", "but", "because", "since", "i"})
_BEFORE_REMINDER = words_in("a just quick friendly gentle as please to final last are all colleagues everyone is")
_LONGEST_NOTICE = 5


def force_of(clause: Clause, said: Said) -> Force:
    if is_question(clause):
        return Force.ASKS
    if is_conditional(clause) or is_guess(clause) or is_joke(opening_words(said.text)):
        return Force.PROPOSES
    is_made = _is_headed_as_a_decision(clause.sentence)
    if not is_made and _is_recalled(clause):
        return Force.RECALLS
    notices = _notices(clause, said)
    is_wished = PROPOSALS.occur_in([*clause.before[-_LONGEST_NOTICE:], *clause.words])
    if not is_made and (is_wished or not _WISHING.isdisjoint(clause.words)):
        return Force.PROPOSES
    if _updates(clause.words) or any(wording.CHANGE_NOTICE.occur_in(notice) for notice in notices):
        return Force.UPDATES
    is_ruled = any(wording.DECIDING.length_at(notice, 0) or notice[-1] in ("decided", "decision") for notice in notices)
    return Force.DECIDES if is_made or is_ruled or _is_sealed(clause, said) else Force.STATES


def _updates(words: list[str]) -> bool:
    """ "Moved to the 17th" does; "the update ships on the 17th" and "we're raising $2M" do not."""
    has_direction = not {"to", "until", "by", "back", "up", "forward", "from", "over"}.isdisjoint(words)
    return wording.UPDATED.occur_in(words) or (has_direction and wording.MOVING.occur_in(words))


def _notices(clause: Clause, said: Said) -> list[list[str]]:
    """The short phrases that come before a clause in its message: "Agreed.", "Change of plan:"."""
    earlier = (other for sentence in opening(said.text) for other in sentence.clauses)
    return [
        other.words for other in earlier if other.span()[1] <= clause.span()[0] and len(other.words) <= _LONGEST_NOTICE
    ]


def _is_headed_as_a_decision(sentence: Sentence) -> bool:
    first = sentence.clauses[0]
    is_labelled = (
        first.words[-1] in ("decided", "decision", "agreed") and first.after[:1] == [":"] and first.words[0] != "as"
    )
    return is_labelled or bool(wording.DECIDING.length_at(first.words, lead_in(first)))


def _is_recalled(clause: Clause) -> bool:
    """In "we agreed on the 10th, so I'll write on the 9th", only the first part is."""
    if _recalls(clause):
        return True
    before = [other for other in clause.sentence.clauses if other.offset < clause.offset][-2:]
    after = [other for other in clause.sentence.clauses if other.offset >= clause.offset + len(clause.words)][:2]
    is_tagged = any(_recalls(other) and _is_only_a_cue(other) and other.words[0] != "so" for other in after)
    is_tagged = is_tagged or bool(
        wording.AS_AGREED.length_at(clause.after, 0) and wording.RECALLING.occur_in(clause.after[:4])
    )
    has_figure = any(token.number is not None or token.shape is Shape.FIGURES for token in clause.tokens)
    is_led = any(_recalls(other) and (has_figure or _is_only_a_cue(other)) for other in before)
    return is_tagged or (is_led and _TURNS.isdisjoint([clause.words[0], *clause.before[-1:]]))


def _is_only_a_cue(clause: Clause) -> bool:
    """ "As we agreed on Monday" recalls what stands beside it; "we agreed on Redis" has its own point."""
    when = time_positions(clause.words)
    own = set(terms(token for at, token in enumerate(clause.tokens) if at not in when)) - wording.FRAMING
    return len(own) <= (2 if wording.AS_AGREED.length_at(clause.words, 0) or "what" in clause.words else 0)


def _recalls(clause: Clause) -> bool:
    """ "Reminder" and "remember" count at the edge of a clause; "I remember" and "send a reminder" do not."""
    reminder = wording.REMINDING.find(clause.words)
    is_at_edge = reminder and (
        _BEFORE_REMINDER.issuperset(clause.words[lead_in(clause) : reminder[0]])
        or clause.words[reminder[0] :] in (["remember"], ["iirc"])
    )
    return bool(is_at_edge) or wording.RECALLING.occur_in(clause.words)


def _is_sealed(clause: Clause, said: Said) -> bool:
    """ "Thursdays then", "$25 it is", "... That's final"."""
    if len(clause.words) <= 6 and wording.SEALING.length_before(clause.words, len(clause.words)):
        return True
    return wording.DECIDED.occur_in(opening_words(said.text))
