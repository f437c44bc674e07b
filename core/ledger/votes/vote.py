"""A vote, its options and its ballots."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property, lru_cache

from core.events import Person
from core.findings import Evidence
from core.ledger.said import Order, Said
from core.text.periods import WEEKDAYS
from core.text.phrases import words_in
from core.text.sounds import sound_of
from core.text.subjects import FUNCTION_WORDS, is_content, term_of
from core.text.tokens import Shape, Token

_BEFORE_MARKERS = words_in("option choice number plan variant design proposal")
_SHORTEST_MISHEARD = 5
_DAY = "<day>"


@dataclass(frozen=True, eq=False)
class Option:
    label: str
    terms: frozenset[str] = frozenset()
    marker: str | None = None  # the letter or number that the call gave it
    emoji: str | None = None

    @cached_property
    def cues(self) -> frozenset[str]:
        """A text that names this option has one of these among its `naming_cues`."""
        terms = {term.removeprefix(DENIED) for term in self.terms} | self.terms
        days = {_DAY} if not WEEKDAYS.keys().isdisjoint(terms) else set()
        return frozenset({*terms, *map(sound_of, terms), *days, self.marker or "", f":{self.emoji}:"})


DENIED = "no-"  # before the terms of an option that is another one's denial

YES = Option("yes")
NO = Option("no")
ABSTAIN = Option("abstain")
OUT = Option("not voting")  # no ballot, or one that was withdrawn


class Origin(Enum):
    CALLED = auto()  # someone called a vote
    CAST = auto()  # someone said "I vote for X"
    ASKED = auto()  # someone asked "X or Y?"
    RAISED = auto()  # people put "+1" to a ticket or a proposal


@dataclass(frozen=True, slots=True, kw_only=True)
class Ballot:
    voter: Person
    option: Option | None  # None for words that may be a ballot for anything
    said: Said
    order: Order
    doubt: str | None = None
    mark: str | None = None  # the reaction or poll answer, for a ballot that was not in words

    def cite(self) -> Evidence:
        evidence = self.said.cite("ballot")
        if self.mark is None:
            return evidence
        return replace(evidence, sender=self.voter.name, sender_id=self.voter.id, quote=self.mark)


@dataclass(frozen=True, slots=True)
class Naming:
    """Tokens that name an option."""

    start: int
    end: int
    option: Option


@dataclass(eq=False, kw_only=True)
class Vote:
    call: Said
    origin: Origin
    subject: set[str]
    options: list[Option] = field(default_factory=list)  # none in a vote of yes and no
    is_listed: bool = False  # whether the call said what the choices are
    ticket: str | None = None
    has_own_rule: bool = False  # the call names some rule other than a simple majority
    share_needed: float | None = None
    votes_needed: int | None = None
    is_rerun: bool = False
    in_thread: bool = False
    multiple: bool = False
    closes_at: float | None = None
    closed_by: Said | None = None
    ballots: list[Ballot] = field(default_factory=list)
    last_heard: Said | None = None

    @property
    def is_yes_no(self) -> bool:
        return not self.options

    @property
    def choices(self) -> list[Option]:
        return self.options or [YES, NO]

    @property
    def latest(self) -> Said:
        return self.last_heard or self.call

    def copy(self) -> "Vote":
        return replace(self, subject=set(self.subject), options=list(self.options), ballots=list(self.ballots))

    def is_over(self, order: Order) -> bool:
        """Whether a ballot cast at that point is late."""
        is_past_deadline = self.closes_at is not None and order[0] > self.closes_at
        return is_past_deadline or (self.closed_by is not None and order > self.closed_by.order)

    def ballot_of(self, voter: Person) -> Ballot | None:
        """Their last certain ballot."""
        return next((b for b in reversed(self.ballots) if b.voter.id == voter.id and b.doubt is None), None)

    def option_for(self, person: Person) -> Option | None:
        """The option that is this person, in an election."""
        names = {term_of(part) for part in person.name.lower().split()}
        return next((option for option in self.options if option.terms & names), None)

    def may_be_named_in(self, cues: frozenset[str]) -> bool:
        """A cheap test, given a text's `naming_cues`."""
        return any(not cues.isdisjoint(option.cues) for option in self.options)

    def namings(self, tokens: Sequence[Token], *, markers: bool = False) -> list[Naming]:
        """Where tokens name options. A bare letter or number counts only with `markers`."""
        found: list[Naming] = []
        position = 0 if self.options and self.may_be_named_in(naming_cues(tuple(tokens))) else len(tokens)
        while position < len(tokens):
            naming = self._named_at(tokens, position) or self._marked_at(tokens, position, bare=markers)
            if naming and found and found[-1].option is naming.option and naming.start - found[-1].end <= 1:
                found[-1] = Naming(found[-1].start, naming.end, naming.option)
            elif naming:
                found.append(naming)
            position = naming.end if naming else position + 1
        return found

    def _named_at(self, tokens: Sequence[Token], start: int) -> Naming | None:
        if tokens[start].word in ("no", "not") and start + 1 < len(tokens):
            denials = [option for option in self.options if DENIED + term_of(tokens[start + 1].word) in option.terms]
            return Naming(start, start + 2, denials[0]) if denials else None
        fitting, end, said = self.options, start, set[str]()
        while end < len(tokens) and _can_name(tokens[end]):
            term = self._term_meant(tokens[end])
            narrowed = [option for option in fitting if term in option.terms]
            # In "the dark sidebar or the light one", a "light sidebar" is the second.
            is_shared_head = said and len(fitting) == 1 and any(term in option.terms for option in self.options)
            if not narrowed and is_shared_head and term == term_of(self.options[0].label.split()[-1].lower()):
                narrowed = fitting if len(self.options[0].terms) > 1 else []
            if not narrowed:
                break
            fitting, end = narrowed, end + 1
            said.add(term)
        if len(fitting) > 1:
            fitting = [option for option in fitting if option.terms == said]
        return Naming(start, end, fitting[0]) if said and len(fitting) == 1 else None

    def _term_meant(self, token: Token) -> str:
        """A name that is misheard or misspelt ("Lisban") still names its option."""
        term = term_of(token.word)
        if token.shape is Shape.ORDINAL and any(token.word[:-2] in option.terms for option in self.options):
            return token.word[:-2]  # "the 20th" for "June 20"
        if token.word in WEEKDAYS and (
            days := [
                other
                for option in self.options
                for other in option.terms
                if other in WEEKDAYS and WEEKDAYS[other] == WEEKDAYS[token.word]
            ]
        ):
            return days[0]
        if not token.capital or len(term) < _SHORTEST_MISHEARD or not term.isalpha():
            return term
        known = [other for option in self.options if not option.label.islower() for other in option.terms]
        alike = {other for other in known if sound_of(other) == sound_of(term)}
        return alike.pop() if len(alike) == 1 else term

    def _marked_at(self, tokens: Sequence[Token], start: int, *, bare: bool) -> Naming | None:
        is_introduced = tokens[start].word in _BEFORE_MARKERS and start + 1 < len(tokens)
        token = tokens[start + is_introduced]
        following = tokens[start + 1] if start + 1 < len(tokens) else None
        # "a" before a noun is the article.
        is_article = token.word == "a" and following is not None and (is_content(following) or following.word == "bit")
        is_letter = token.shape is Shape.WORD and not is_article and (token.capital or token.word != "a")
        for option in self.options:
            is_marker = token.word == option.marker and (is_introduced or is_letter or (bare and not is_article))
            if is_marker or token.word == f":{option.emoji}:":
                return Naming(start, start + 1 + is_introduced, option)
        return None


@lru_cache(maxsize=64)
def naming_cues(tokens: tuple[Token, ...]) -> frozenset[str]:
    """Each token as it is written, and all that it could be taken to mean."""
    words = [token.word for token in tokens]
    return frozenset(
        (
            *words,
            *map(term_of, words),
            *(sound_of(term_of(token.word)) for token in tokens if token.capital),
            *(token.word[:-2] for token in tokens if token.shape is Shape.ORDINAL),
            *(() if WEEKDAYS.keys().isdisjoint(words) else (_DAY,)),
        )
    )


def _can_name(token: Token) -> bool:
    return token.is_wordlike and (token.capital or token.word not in FUNCTION_WORDS)
