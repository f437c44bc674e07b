"""Read which of a vote's options a message chooses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.events import Person
from core.ledger.votes.stances import LOOSE
from core.ledger.votes.vote import OUT, Naming, Option, Vote
from core.ledger.votes.wording import CASTING, CHANGING, CHOOSING, CHOSEN, LINKS, PADDING, REFUSING
from core.text.mood import AUXILIARIES, INTERJECTIONS, is_hearsay, is_question, is_unreal, lead_in
from core.text.phrases import Phrases
from core.text.sentences import Clause, Sentence
from core.text.subjects import term_of
from core.text.tokens import Token

_WOULD_CHOOSE = Phrases("i 'd|would go|vote|pick|say|choose, like to vote")
_BEFORE_CHOOSING = (PADDING | INTERJECTIONS | {"am", "will", ","}) - {"is"}


@dataclass(frozen=True, slots=True)
class Choice:
    option: Option
    clause: Clause
    position: int
    doubt: str | None = None
    is_explicit: bool = False


def choice_in(sentences: Sequence[Sentence], vote: Vote, voter: Person) -> Choice | None:
    """The firmest choice in a message; of two that are as firm, the one that is more clearly a ballot."""
    choices = [
        choice
        for sentence in sentences
        for number, clause in enumerate(sentence.clauses)
        for choice in _choices(clause, vote, voter, leads=sentence is sentences[0] and not number)
    ]
    firm = [choice for choice in choices if choice.doubt is None]
    explicit = [choice for choice in firm if choice.is_explicit]
    best = explicit or firm or choices
    # "I'd pick Redis for caching, but here Postgres", "I was for Redis, but ...", "Redis -> Postgres"
    if len({choice.option for choice in choices}) > 1 and _turns(choices[-1], best[0]):
        return Choice(choices[-1].option, choices[-1].clause, choices[-1].position, "it names more than one option")
    if len({choice.option for choice in best}) <= 1:
        return best[0] if best else None
    if explicit and CHANGING.occur_in(explicit[-1].clause.sentence.words):
        return explicit[-1]
    return Choice(best[0].option, best[0].clause, best[0].position, "it names more than one option")


def _turns(last: Choice, first: Choice) -> bool:
    is_contrasted = last.clause.words[0] == "but" or last.clause.before[-1:] in (["->"], ["=>"])
    return is_contrasted and last.option is not first.option and not CASTING.occur_in(first.clause.words)


def _choices(clause: Clause, vote: Vote, voter: Person, *, leads: bool) -> Iterator[Choice]:
    is_framed = CASTING.occur_in([*clause.before[-3:], *clause.words]) or len(clause.words) <= 3
    namings = vote.namings(clause.tokens, markers=is_framed and clause.after[:1] != [":"])
    if (own := vote.option_for(voter)) and CASTING.occur_in(clause.words):
        namings += [
            Naming(at, at + 1, own) for at, word in enumerate(clause.words) if word in ("myself", "me") and at > 1
        ][:1]
    if not namings or is_question(clause):
        return
    has_hesitated = clause.before[-2:-1] in (["uh"], ["um"], ["er"], ["erm"])
    spoken_before = clause.before[:-3] if has_hesitated else clause.before
    for naming in namings:
        before = (
            [*spoken_before[-4:], *clause.words[: naming.start]] if not naming.start else clause.words[: naming.start]
        )
        if _is_refused(before):
            standing = vote.ballot_of(voter)
            if standing and standing.option is naming.option and "from" not in before:
                yield Choice(OUT, clause, naming.start, LOOSE)
            continue
        is_explicit = _is_chosen(clause, naming, before)
        is_bare = _is_bare(clause, namings, vote) and (leads or len(clause.sentence.clauses) <= 2)
        is_bare = is_bare or (leads and len(namings) == 1 and not naming.start and _is_only_flourish(clause, naming))
        is_unsure = (
            is_unreal(clause, naming.start, future=True) and "lets" not in before and not _WOULD_CHOOSE.occur_in(before)
        )
        is_firm = (is_explicit or is_bare) and not is_unsure and not is_hearsay(clause, max(0, naming.start - 2))
        yield Choice(naming.option, clause, naming.start, None if is_firm else LOOSE, is_explicit)


def _is_refused(before: Sequence[str]) -> bool:
    end = len(before)
    while end and (before[end - 1] in LINKS - {"to"} or before[end - 1] in ("voting", "going", "want", "pick")):
        if REFUSING.length_before(before, end):
            return True
        end -= 1
    return bool(REFUSING.length_before(before, end))


def _is_chosen(clause: Clause, naming: Naming, before: Sequence[str]) -> bool:
    if CHOSEN.length_at(clause.words, naming.end) and PADDING.issuperset(clause.words[lead_in(clause) : naming.start]):
        return True
    if CASTING.occur_in(before) or (CHOOSING.occur_in(before[:3]) and before[-1] in ("and", "to")):
        return True
    end = len(before)
    while end and not CHOOSING.length_before(before, end) and before[end - 1] in LINKS:
        end -= 1
    length = CHOOSING.length_before(before, end)
    rest = before[: end - length]
    # "voting X" is the speaker's ballot; "Bo is voting X" is not.
    return bool(length) and all(word in _BEFORE_CHOOSING for word in rest)


def _is_only_flourish(clause: Clause, naming: Naming) -> bool:
    """ "Blankets dear" and "8am I beg you" choose; "Redis is down" and "Redis looks slow" do not."""
    rest = [word for word in clause.words[naming.end :] if word not in ("am", "pm")]
    is_remark = any(word in AUXILIARIES or word == "'s" for word in rest) or (
        rest[:1] and rest[0].endswith(("s", "ed", "ing")) and len(rest) > 1
    )
    return (
        len(rest) <= 3
        and not is_remark
        and len(clause.sentence.clauses) == 1
        and not any(t.number for t in clause.tokens[naming.end :])
    )


def _is_bare(clause: Clause, namings: list[Naming], vote: Vote) -> bool:
    named = {position for naming in namings for position in range(naming.start, naming.end)}
    if clause.words[-2:] == ["it", "is"]:
        return False
    return all(
        position in named or token.word in PADDING or not token.is_wordlike or _is_about(token, vote)
        for position, token in enumerate(clause.tokens)
    )


def _is_about(token: Token, vote: Vote) -> bool:
    return term_of(token.word) in vote.subject and not any(
        term_of(token.word) in option.terms for option in vote.options
    )
