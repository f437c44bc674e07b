"""Who does what in a clause: the subject of a verb, with its negation and voice, and the people after it."""

from dataclasses import dataclass

from core.claims.scene import Scene
from core.events import UNKNOWN_SPEAKER, Person
from core.text.mood import AUXILIARIES, DOUBTING, INTERJECTIONS
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, opening
from core.text.subjects import ADVERBS, DETERMINERS, FUNCTION_WORDS, PREPOSITIONS, term_of

_BETWEEN = ADVERBS | words_in(
    "do does did has have had 's 'd am is are was were be been being get got gotten both all then"
)
_PASSIVE = words_in("am is are was were be been get got gotten")
_NEGATING = Phrases("not, never, could not, forgot|failed|neglected to, yet to")
_TRANSPARENT = Phrases("bother|bothered|thought|think|cared|care|managed|manage|remembered to, in fact, at all, so far")
_NOBODY = Phrases("""
    nobody, nobody here|else, none of you|us|them, not one|a|anyone, not a single person|soul|one, not one person,
    no agent|agents|person|member, none of the agents|others
""")
ANYONE = words_in("i he she you nobody noone one someone anyone us them single agent agents and or but")
_SKIPPED = (
    _BETWEEN
    | _NEGATING.trigger_words
    | _TRANSPARENT.trigger_words
    | words_in(
        "t s d ve m to didn hasn haven wasn weren isn don doesn couldn didnt hasnt havent wasnt werent dont doesnt "
        "couldnt aint marked without left fact far person soul <digit>"
    )
)
_SOMEBODY = Phrases("someone, anyone")
_NAMED_EARLIER = words_in("he she him her himself herself")


@dataclass(frozen=True, slots=True)
class Party:
    """One or more people, each of whom may be any of several who share a name. With none, "anyone"."""

    start: int
    end: int
    members: tuple[tuple[Person, ...], ...] = ()
    denied: bool = False  # "nobody", "neither Ana nor Bo"


@dataclass(frozen=True, slots=True)
class Predicate:
    subject: Party | None
    start: int  # where the subject begins, or the verb's auxiliaries if no subject was made out
    negated: bool
    passive: bool


def may_have_actor(scene: Scene, verbs: frozenset[str], pronouns: frozenset[str]) -> bool:
    """A cheap test, on trigger words, of whether a name or one of the pronouns is the subject of one of the verbs."""
    words, names = scene.words, scene.view.name_words
    if not scene.said.text.isascii() or "@" in scene.said.text:
        return True
    for position in [position for position, word in enumerate(words) if word in verbs]:
        while position and words[position - 1] in _SKIPPED:
            position -= 1
        if not position or words[position - 1] in pronouns or words[position - 1] in names:
            return True
    return False


def predicate_at(clause: Clause, verb: int, scene: Scene) -> Predicate:
    """Walk back from a verb, over auxiliaries and adverbs, to the people who are its subject."""
    position, negations, passive = verb, 0, False
    while position > 0:
        if length := _NEGATING.length_before(clause.words, position):
            negations += 1
        elif not (length := _TRANSPARENT.length_before(clause.words, position)):
            if clause.words[position - 1] not in _BETWEEN:
                break
            length, passive = 1, passive or clause.words[position - 1] in _PASSIVE
        position -= length
    subject = _party_before(clause, position, scene)
    if subject is None and clause.word(position - 1) in ("or", "nor"):
        # "Nobody looped me in or tagged me": the first verb's subject and negation carry over.
        firsts = (predicate_at(clause, at, scene) for at in range(1, position - 1) if clause.words[at].endswith("ed"))
        return next(filter(lambda first: first.subject, firsts), Predicate(None, position, False, False))
    if subject is None and not clause.offset + position and negations and clause.words[0] in ("did", "was", "never"):
        # "Didn't get tagged" leaves out "I".
        subject = Party(0, 0, ((scene.speaker,),)) if scene.speaker != UNKNOWN_SPEAKER else None
    negations += bool(subject and subject.denied) + bool(subject and is_doubted(clause, subject.start))
    return Predicate(subject, subject.start if subject else position, negations % 2 == 1, passive)


def is_doubted(clause: Clause, start: int) -> bool:
    """Whether "I don't think" stands just before a subject, and so is counted among its verb's negations."""
    return bool(DOUBTING.length_before(clause.words, start))


def party_at(clause: Clause, start: int, scene: Scene) -> Party | None:
    """The people named from a position on: "me", "both Ana and Bo"."""
    position = start + (clause.word(start) in ("both", "either", "the"))
    members = []
    end = position
    while found := _member_at(clause, position, scene):
        people, end = found
        members.append(people)
        # In "tagged Ana and Bo never answered", Bo begins another statement.
        following = _member_at(clause, end + 1, scene) if clause.word(end) in ("and", "or", "nor") else None
        if not following or clause.word(following[1]) in AUXILIARIES | {"never"}:
            break
        position = end + 1
    is_named = members and (clause.word(start) != "the" or _article_for(members))
    return Party(start, end, tuple(members)) if is_named else None


def _party_before(clause: Clause, end: int, scene: Scene) -> Party | None:
    for phrases, denied in ((_NOBODY, True), (_SOMEBODY, False)):
        if length := phrases.length_before(clause.words, end):
            return Party(end - length, end, denied=denied)
    members: list[tuple[Person, ...]] = []
    start = end
    while found := _member_before(clause, start - bool(members), scene):
        # In "Ana asked Bo and Cy never answered", Bo is no part of the subject.
        if members and not _may_begin_subject(clause, found[1]):
            break
        members.insert(0, found[0])
        start = found[1]
        if clause.word(start - 1) not in ("and", "nor"):
            break
    if (
        not members
        or clause.word(start - 1) in DETERMINERS - {"both", "that"} - _article_for(members)
        or clause.word(start - 1) in PREPOSITIONS - {"as", "after", "before", "until"}
    ):
        return None
    if clause.word(start - 1) == "neither":
        each = tuple((person,) for people in members for person in people) if len(members) == 1 else tuple(members)
        return Party(start - 1, end, each, denied=True)
    return Party(start, end, tuple(members))


def _article_for(members: list[tuple[Person, ...]]) -> set[str]:
    """An agent that is named after its job is "the planner"."""
    return {"the"} if members and members[0][0].name.lower().endswith(("er", "or", "agent", "bot", "chair")) else set()


def _may_begin_subject(clause: Clause, position: int) -> bool:
    before = clause.word(position - 1)
    return (
        not before or before in INTERJECTIONS or before in ("neither", "both", "that", "think", "sure", "only", "like")
    )


def _member_at(clause: Clause, start: int, scene: Scene) -> tuple[tuple[Person, ...], int] | None:
    if people := _pronoun(clause, start, scene):
        return people, start + 1
    if name := scene.people.name_at(clause.tokens, start):
        return name.people, name.end
    return None


def _member_before(clause: Clause, end: int, scene: Scene) -> tuple[tuple[Person, ...], int] | None:
    if people := _pronoun(clause, end - 1, scene):
        return people, end - 1
    if name := scene.people.name_before(clause.tokens, end):
        return name.people, name.start
    return None


def _pronoun(clause: Clause, position: int, scene: Scene) -> tuple[Person, ...]:
    word = clause.word(position)
    if word in ("i", "me", "myself"):
        return () if scene.speaker == UNKNOWN_SPEAKER else (scene.speaker,)
    if word in _NAMED_EARLIER:
        return _antecedent(clause, position, scene)
    if word == "you":
        tokens = clause.sentence.tokens
        addressed = scene.people.name_at(tokens, 0)
        # "You never tagged me, Pri"
        names = scene.people.names_in(tokens[clause.offset + position :]) if not addressed else []
        called = (n for n in names if tokens[clause.offset + position + n.start - 1].word in (",", "me"))
        addressed = addressed or next(called, None)
        return addressed.people if addressed else ()
    return ()


def _antecedent(clause: Clause, position: int, scene: Scene) -> tuple[Person, ...]:
    """Whom "he" or "her" may mean. Where that is several people, the claim must fail for each."""
    earlier = scene.people.names_in(clause.sentence.tokens[: clause.offset + position])
    if not earlier:
        before = [other for other in opening(scene.said.text) if other.end <= clause.sentence.start][-1:]
        names = [name for sentence in before for name in scene.people.names_in(sentence.tokens)]
        return (
            names[0].people
            if len(names) == 1 and before[0].words[names[0].end :][:1] != [":"] and names[0].start
            else ()
        )
    if clause.words[position] in ("him", "her"):
        # "Bo never answered her": she is not Bo.
        earlier = earlier[:-1] if earlier and earlier[-1].start >= clause.offset and len(earlier) > 1 else earlier
    elif len(earlier) > 1 and earlier[0].start <= 1 and clause.words[position + 1 : position + 2] != ["was"]:
        # In "Ana tagged Bo, but she never tagged me" the subject stays the same.
        verbs = {term_of(word) for word in clause.words[position + 1 : position + 4]} - FUNCTION_WORDS
        earlier = earlier[:1] if verbs & set(map(term_of, clause.before)) else earlier
    return tuple({person.id: person for name in earlier for person in name.people}.values())
