"""What a claim about a mention or a reply says it was about, and whether a message was about that."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from core.claims.scene import Scene
from core.ledger.said import Said
from core.text.periods import DAY, HOUR, WEEKDAYS, Period, time_positions
from core.text.sentences import Clause, opening_words
from core.text.subjects import (
    are_rivals,
    compounds,
    compounds_of,
    is_akin,
    is_content,
    term_of,
    terms_for,
    terms_of,
)

# Words for talk itself, which do not say what it was about.
_TALK = terms_for(
    "question request message thing ask asked ping pinged tag tagged mention reply answer response respond thread "
    "channel chat post point note earlier single word hear heard bother follow stuff matter topic further higher name "
    "need want minute hour straight away right know knew idea clue ghost ignore wait left read conversation "
    "discussion whole ever come came team gave give fail call work timing zero number figure session status update "
    "look permission"
)


@dataclass(frozen=True, slots=True)
class Matter:
    terms: frozenset[str]
    compounds: frozenset[tuple[str, str]]

    def __bool__(self) -> bool:
        return bool(self.terms)

    def fit(self, said: Said, around: Sequence[Said] = ()) -> float:
        """How much of the matter a message, with its thread or its answer, speaks of; 0 if it is about another."""
        own = terms_of(said.text)
        wider = own.union(*(terms_of(other.text) for other in around))
        missing = {
            term
            for term in self.terms
            if not is_akin(term, wider) and not (len(term) > 3 and any(other.startswith(term) for other in wider))
        }
        if are_rivals(set(self.compounds), compounds_of(said.text), missing) or any(term.isdigit() for term in missing):
            return 0
        direct = sum(is_akin(term, own) for term in self.terms)
        share = 1 - len(missing) / len(self.terms)
        return share + direct / 100 if share >= 0.5 and (direct or share == 1 or said.thread) else 0


def matter_of(clause: Clause, scene: Scene, read: Collection[int]) -> Matter:
    """The clause's words that are not yet `read`, without names and times."""
    names = {at for name in scene.people.names_in(clause.tokens) for at in range(name.start, name.end)}
    about = next((at for at, word in enumerate(clause.words) if word in ("about", "regarding", "re")), 0)
    skipped = {*range(about), *read, *names, *time_positions(clause.words)}
    tokens = [token for at, token in enumerate(clause.tokens) if at not in skipped]
    own = frozenset(term_of(token.word) for token in tokens if is_content(token)) - _TALK
    return Matter(own, frozenset(pair for pair in compounds(clause.tokens) if own.issuperset(pair)))


def own_statement(clause: Clause, end: int) -> Clause:
    """A clause up to where "and" begins another statement after the position `end`."""
    cut = next((at for at in range(end, len(clause.words)) if clause.words[at] == "and"), len(clause.words))
    return clause.part(0, cut)


def period_of(scene: Scene, words: list[str]) -> Period | None:
    """When the talk was. A day in what it was about ("about Friday's session") does not say."""
    about = next((at for at, word in enumerate(words) if word in ("about", "re", "regarding", "for")), len(words))
    return scene.period(
        [word for at, word in enumerate(words) if at < about or (at == len(words) - 1 and word not in WEEKDAYS)]
    )


def context_of(said: Said, scope: list[Said]) -> list[Said]:
    """What a message takes for granted: its thread, or what came just before if it leans on that."""
    if said.thread:
        return [other for other in scope if other.root == said.thread][:20]
    earlier = [other for other in scope if other.order < said.order][-3:]
    # A ping that comes straight after its addressee's own message answers that.
    answered = [other for other in earlier[-1:] if said.text.lower().startswith(f"@{other.sender.name.lower()}")]
    leans = len(terms_of(said.text)) <= 1 or not {"it", "they", "this", "that", "them", "these"}.isdisjoint(
        opening_words(said.text)
    )
    own = [
        other
        for other in earlier
        if other.sender.id == said.sender.id and said.at - other.at <= (HOUR if leans else 300)
    ]
    return [*own, *(earlier[-1:] if leans else answered)]


def messages_in_scope(scene: Scene, words: list[str], *, has_matter: bool) -> list[Said]:
    """The thread; else the time that the words name; else, for a named matter, all that we hold."""
    period = period_of(scene, words)
    if scene.said.thread and not ({"channel", "anywhere"} & set(words) and "thread" not in words):
        scope = scene.thread
    else:
        scope = scene.view.recent(300, 14 * DAY) if has_matter or period else scene.conversation
    return [said for said in scope if period.holds(said.at)] if period else scope
