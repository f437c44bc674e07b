"""The ways of saying that someone did, or did not, reply."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.claims.actors import Party, party_at, predicate_at
from core.claims.scene import Scene
from core.text.mood import lead_in
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause

_REPLYING = Phrases("""
    replied|reply|replying|responded|respond|responding|answered|answer|answering|acknowledged|acknowledge|acked,
    got|get|gotten|came|come back to|with, wrote|write|written|got|gotten back,
    gave|give|given an|a answer|reply|response, followed|follow up, weighed|weigh in, chimed in
""")
_IGNORING = Phrases("ignored|ghosted|blanked, ignoring|ghosting")
_HEARING = Phrases("heard|hear back|from|anything|nothing, heard|hear a word|peep|thing")
_NOUNS = Phrases("reply|replies|response|responses|answer|answers|word|peep|acknowledgement|acknowledgment")
_NONE = Phrases("no, zero, without a|an|any, not a|an|one, not a single")
_SILENCE = Phrases("nothing from|back, silence from, crickets from, unanswered, on read, left hanging")
_WAITING = Phrases("waiting on|for, awaiting")
_GETTING = words_in("get got gotten had have has received receive seen")
_IRREGULAR_PAST = words_in("got gotten came wrote written gave given")
_TALK = words_in("question questions request requests message messages ping pings ask")
_ASKED = words_in("asked pinged tagged messaged")


@dataclass(frozen=True, slots=True)
class Exchange:
    """Who is said to have answered whom. A missing responder means anyone."""

    clause: Clause
    verb: tuple[int, int]
    responder: Party | None
    asker: Party | None
    denied: bool

    @property
    def wants_an_answer(self) -> bool:
        """ "Will check" is a reply, but no answer."""
        return any(
            word.startswith(("answer", "unanswer", "wait", "await")) or word == "back" for word in self.clause.words
        )


def exchanges_in(clause: Clause, scene: Scene) -> Iterator[Exchange]:
    for reader in (_with_noun, _with_verb, _with_hearing, _with_silence):
        if exchange := reader(clause, scene):
            yield exchange
            return


def _with_verb(clause: Clause, scene: Scene) -> Exchange | None:
    """ "Bo never replied", "nobody answered my question", "Bo ignored me"."""
    if "without" in clause.words and (verb := _REPLYING.find(clause.words)) and clause.word(verb[0] - 1) == "without":
        leaver = party_at(clause, lead_in(clause), scene)
        return Exchange(clause, verb, leaver, _after("to", clause, verb[1], scene), True) if leaver else None
    for phrases, flips in ((_REPLYING, False), (_IGNORING, True)):
        for verb in phrases.spans(clause.words):
            predicate = predicate_at(clause, verb[0], scene)
            word = clause.words[verb[0]]
            is_past = word.endswith("ed") or (word.endswith("ing") and predicate.passive) or word in _IRREGULAR_PAST
            if not is_past and {"did", "yet", "failed", "forgot", "bothered", "has", "not"}.isdisjoint(
                clause.words[: verb[0]]
            ):
                continue
            # Errors and advice are ignored too.
            is_of_talk = party_at(clause, verb[1], scene) or not _TALK.isdisjoint(clause.words[verb[1] :])
            if flips and not (is_of_talk or predicate.passive):
                continue
            denied = predicate.negated != flips
            if predicate.passive and not word.endswith("ing"):
                asker = predicate.subject or _owner(clause, scene)
                return Exchange(clause, verb, _after("by", clause, verb[1], scene), asker, denied) if asker else None
            subject = predicate.subject or _carried_subject(clause, predicate.start, scene)
            if subject:
                asker = (
                    party_at(clause, verb[1], scene)
                    or _after("to", clause, verb[1], scene)
                    or _owner(clause.part(verb[1]), scene)
                )
                return Exchange(
                    clause, verb, subject if subject.members else None, asker or _asking(clause, scene)[0], denied
                )
    return None


def _with_noun(clause: Clause, scene: Scene) -> Exchange | None:
    """ "No reply from Bo", "I never got an answer", "still waiting on Bo's reply"."""
    noun = _NOUNS.find(clause.words)
    if noun is None or clause.word(noun[0] - 1) in ("not", "to", "never", "even", "did"):
        return None
    asker, asked = _asking(clause, scene)
    responder = _after("from", clause, noun[1], scene)
    if "from" in clause.words[noun[1] :] and not responder and not {"anyone", "you"} & set(clause.words[noun[1] :]):
        return None
    if waiting := _WAITING.find(clause.words[: noun[0]]):
        responder = responder or party_at(clause, waiting[1], scene)
        waiter = predicate_at(clause, waiting[0], scene)
        return Exchange(clause, noun, responder, waiter.subject, not waiter.negated) if responder else None
    none = _NONE.length_before(clause.words, noun[0])
    verb = next((at for at in range(noun[0] - 1, max(-1, noun[0] - 5), -1) if clause.words[at] in _GETTING), None)
    predicate = predicate_at(clause, verb, scene) if verb is not None else None
    if giving := next(
        (at for at in range(max(0, noun[0] - 4), noun[0]) if clause.words[at] in ("gave", "give", "given")), 0
    ):
        giver = predicate_at(clause, giving, scene)
        return (
            Exchange(
                clause,
                noun,
                giver.subject,
                party_at(clause, giving + 1, scene) or _after("to", clause, noun[1], scene),
                giver.negated != bool(none),
            )
            if giver.subject
            else None
        )
    if not none and not (predicate and (predicate.subject or predicate.negated or _owner(clause, scene))):
        return None
    asker = (predicate and predicate.subject) or _after("to", clause, noun[1], scene) or _owner(clause, scene) or asker
    if not asker and predicate and not clause.offset + predicate.start:
        asker = Party(0, 0, ((scene.speaker,),))
    responder = responder or asked or _named_earlier(clause, scene, asker)
    denied = bool(none) != bool(predicate and predicate.negated)
    return (
        Exchange(clause, noun, responder, asker, denied)
        if responder
        or "anyone" in clause.words
        or (asker and {"question", "request", "asked", "about"} & set(clause.sentence.words))
        else None
    )


def _with_hearing(clause: Clause, scene: Scene) -> Exchange | None:
    """ "I haven't heard back from Bo"."""
    verb = _HEARING.find(clause.words)
    if verb is None:
        return None
    predicate = predicate_at(clause, verb[0], scene)
    asker, asked = _asking(clause, scene)
    responder = _after("from", clause, verb[0], scene) if "from" in clause.words[verb[0] :] else asked
    denied = predicate.negated != ("nothing" in clause.words[verb[0] : verb[1]])
    return Exchange(clause, verb, responder, predicate.subject or asker, denied) if responder else None


def _with_silence(clause: Clause, scene: Scene) -> Exchange | None:
    """ "Radio silence from Bo", "my question went unanswered", "Bo left me on read"."""
    found = _SILENCE.find(clause.words)
    if found is None:
        waiting = _WAITING.find(clause.words)
        awaited = waiting and party_at(clause, waiting[1], scene)
        is_for_reply = (
            awaited and clause.word(awaited.end) == "to" and _REPLYING.length_at(clause.words, awaited.end + 1)
        )
        return Exchange(clause, waiting, awaited, None, True) if waiting and is_for_reply else None
    if "left" in clause.words[: found[1]]:
        left = clause.words.index("left")
        subject = predicate_at(clause, left, scene).subject
        return Exchange(clause, (left, found[1]), subject, party_at(clause, left + 1, scene), True) if subject else None
    asker, asked = _asking(clause, scene)
    responder = _after("from", clause, found[0], scene) or _after("by", clause, found[0], scene) or asked
    asker = _owner(clause, scene) or asker
    is_clear = responder or (clause.words[found[0]] == "unanswered" and (asker or "question" in clause.words))
    return Exchange(clause, found, responder, asker, "not" not in clause.words[: found[0]]) if is_clear else None


def _after(preposition: str, clause: Clause, start: int, scene: Scene) -> Party | None:
    positions = (at for at in range(start, len(clause.words)) if clause.words[at] == preposition)
    return next(filter(None, (party_at(clause, at + 1, scene) for at in positions)), None)


def _owner(clause: Clause, scene: Scene) -> Party | None:
    """Whose question it was: "my question", "Ana's request"."""
    for position, word in enumerate(clause.words):
        if word == "my":
            return Party(position, position + 1, ((scene.speaker,),))
        if word == "'s" and (name := scene.people.name_before(clause.tokens, position)):
            return Party(name.start, name.end, (name.people,))
    return None


def _asking(clause: Clause, scene: Scene) -> tuple[Party | None, Party | None]:
    """Who asked whom, where the sentence says so: "Ana asked Bo, and ..."."""
    for other in clause.sentence.clauses:
        for position, word in enumerate(other.words):
            if word in _ASKED:
                subject = predicate_at(other, position, scene)
                asked = party_at(other, position + 1, scene)
                # "Asked twice, no reply" leaves out "I".
                asker = subject.subject or (Party(0, 0, ((scene.speaker,),)) if not other.offset + position else None)
                return (None, subject.subject) if subject.passive else (asker, asked)
    return None, None


def _carried_subject(clause: Clause, start: int, scene: Scene) -> Party | None:
    """The subject of "Bo saw it but never replied"."""
    if clause.word(start - 1) not in ("", "and", "but") or not (clause.offset or start):
        return None
    first = clause.sentence.clauses[0]
    subject = party_at(first, lead_in(first), scene)
    return subject if subject and first.word(subject.end) not in {*_ASKED, "'s"} else None


def _named_earlier(clause: Clause, scene: Scene, asker: Party | None) -> Party | None:
    """The one other person of the sentence, in "Bo still hasn't said, no reply to Ana"."""
    skipped = {person.id for people in (asker.members if asker else ()) for person in people}
    names = [
        name
        for name in scene.people.names_in(clause.sentence.tokens[: clause.offset])
        if name.people[0].id not in skipped
    ]
    return Party(0, 0, (names[0].people,)) if len(names) == 1 else None
