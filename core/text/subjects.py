"""What words are about, and whether two runs of words are about the same thing."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from core.text.mood import AUXILIARIES, INTERJECTIONS, NEGATIONS, WH_WORDS
from core.text.phrases import words_in
from core.text.sentences import CONJUNCTIONS, sentences_of
from core.text.tokens import Shape, Token
from core.text.words import stem

PREPOSITIONS = words_in(
    "of to in on at for with about from by as into onto over under after before until during re regarding per via "
    "between through than against within around across above below up down out off back"
)
DETERMINERS = words_in("the a an this that these those my our your his her their its any some each every all both")
PRONOUNS = words_in(
    "i me we us you he him she it they them myself himself herself themselves itself everyone anyone someone "
    "something anything everything there here mine ours yours one ones"
)
ADVERBS = words_in(
    "still already even actually really just also too ever yet definitely literally clearly totally certainly "
    "obviously apparently currently officially again either once simply only very pretty quite finally basically "
    "exactly indeed surely absolutely explicitly specifically directly personally properly fully always far though "
    "unfortunately sadly seriously genuinely evidently formally anywhere instead honestly"
)
_LIGHT_WORDS = words_in(
    "be been being 's 'd must get gets got getting going doing done lets please thanks thank thx if or yes think "
    "having yep rn fwiw upon therefore accordingly kinda sorta btw sure like looks seems guys folks yo bro dude mate "
    "lads ur ya y'all tho aswell despite given ppl people everyone imo afaik iirc know believe lmao smh such other "
    "more"
)
FUNCTION_WORDS = frozenset().union(
    PREPOSITIONS, DETERMINERS, PRONOUNS, ADVERBS, AUXILIARIES, WH_WORDS, NEGATIONS, INTERJECTIONS, CONJUNCTIONS,
    _LIGHT_WORDS,
)  # fmt: skip

# Each line is one meaning, known by its first word.
_SYNONYMS = """
    launch ship release live rollout
    start begin began kickoff kick commence
    end finish
    due deadline
    limit cap maximum max ceiling
    minimum min
    keep kept retain retention
    cost price priced
    target aim goal
    approve approval
    migrate migration
    deploy deployment
    register registration
    database db
    document documentation docs doc
    production prod
    retro retrospective
    standup scrum
    config configuration
    repo repository
    licence license
    organise organize
    colour color
    cancel cancellation
    postgres postgresql
    kubernetes k8s
    spend spent
    send sent
    write wrote written
    pay paid payment
    bring brought
    buy bought purchase
    build built
    shut shutdown sunset
    meeting meet
    run ran
    rerun reran
    ask request
    take took taken
    find found
    make made
    sell sold
    lead led
    choose chose
    episode ep eps
    assume assumption
    eat ate
    rollback revert
    pr prs
"""
_MEANINGS = {stem(word): stem(line.split()[0]) for line in _SYNONYMS.splitlines() for word in line.split()}


@lru_cache(maxsize=20_000)
def term_of(word: str) -> str:
    """The form in which a word is compared: "Ships" and "launching" are one term, as are "PR-12" and "#12"."""
    if (number := ticket_number(word)) is not None:
        return number
    root = stem(word.replace("-", "").removeprefix("#"))
    return _MEANINGS.get(root, root)


def stems_for(term: str) -> list[str]:
    """The stems of all the words that have this term."""
    return sorted({term, *(root for root, meaning in _MEANINGS.items() if meaning == term)})


def ticket_number(word: str) -> str | None:
    """The number in "#412", "PR#412" and "DS-412"."""
    cut = max(word.rfind("#"), word.rfind("-"))
    is_ticket = cut >= 0 and word[cut + 1 :].isdigit() and (cut == 0 or word[:cut].isalpha())
    return word[cut + 1 :] if is_ticket else None


def is_content(token: Token) -> bool:
    is_open_class = token.word not in FUNCTION_WORDS or (token.capital and token.word == "may")
    return is_open_class and token.is_wordlike and token.shape is not Shape.URL


def terms(tokens: Iterable[Token]) -> list[str]:
    return [term_of(token.word) for token in tokens if is_content(token)]


def terms_for(listing: str) -> frozenset[str]:
    return frozenset(map(term_of, listing.split()))


@lru_cache(maxsize=4096)
def terms_of(text: str) -> frozenset[str]:
    return frozenset(term for sentence in sentences_of(text) for term in terms(sentence.tokens))


def compounds(tokens: Sequence[Token]) -> set[tuple[str, str]]:
    """Content words that stand side by side, such as "staging db"."""
    return {
        (term_of(first.word), term_of(second.word))
        for first, second in pairwise(tokens)
        if is_content(first) and is_content(second)
    }


def compounds_of(text: str) -> set[tuple[str, str]]:
    return {pair for sentence in sentences_of(text) for pair in compounds(sentence.tokens)}


def are_rivals(ours: set[tuple[str, str]], theirs: set[tuple[str, str]], unshared: Iterable[str]) -> bool:
    """Whether a word that only we have picks out another one of the same thing: "prod db" against "staging db"."""
    unshared = set(unshared)
    heads = {head for modifier, head in ours if modifier in unshared}
    own = {term for pair in ours for term in pair}
    return any(head in heads and modifier not in own for modifier, head in theirs)


def is_akin(term: str, others: Iterable[str]) -> bool:
    """Whether a term is among others, allowing for a longer or shorter form: "heal" and "healer"."""
    return not _kin(term).isdisjoint(others)


@lru_cache(maxsize=4096)
def _kin(term: str) -> frozenset[str]:
    forms = (form for ending in _ENDINGS for form in (term + ending, term.removesuffix(ending)) if len(form) >= 4)
    return frozenset({term, *(forms if len(term) >= 4 and term.isalpha() else ())})


_ENDINGS = words_in("er or al ion ation ment anc enc ly y ic ag ur iv ity")
