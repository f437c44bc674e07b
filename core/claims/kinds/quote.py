"""Claims about what someone said: "Ana said Friday", "I never said it was ready", "Bo approved it"."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from core.claims.actors import Party, may_have_actor, party_at, predicate_at
from core.claims.fidelity import differing_values, says_the_same
from core.claims.kind import Claim, Kind
from core.claims.readings import for_each_person
from core.claims.recall import statements_on
from core.claims.scene import Scene
from core.claims.unread_changes import unread_change
from core.events import Person
from core.findings import Ruling, Severity
from core.ledger.archive import sender_term
from core.ledger.decisions.comparing import agree, is_same_subject
from core.ledger.decisions.parsing import statement_of
from core.ledger.decisions.statement import Force, Statement
from core.ledger.decisions.statements import statements_in
from core.ledger.decisions.wording import APPROVE, STANCES
from core.ledger.topics import DATED
from core.text.mood import AUXILIARIES, is_asserted, is_conditional, is_taken_back
from core.text.periods import WEEKDAYS, time_positions
from core.text.phrases import Phrases, words_in
from core.text.places import is_out_of_sight, names_private_talk
from core.text.sentences import Clause, opening_words
from core.text.subjects import terms_of
from core.text.values import Sort

_SAYING = Phrases("""
    said|say|says, told|tell us|me|everyone, told that, indicated, advised, instructed us|me, explained, warned,
    reckoned, told the team|channel|group, told|tell anyone|everyone|you|people, wrote|write, reported|report,
    stated|state, claimed|claim, promised|promise, confirmed|confirm, mentioned, announced, estimated, quoted, posted,
    noted, agreed|agree to, committed|commit to, offered|volunteered|offer|volunteer to, asked|ask for,
    suggested|proposed|recommended, put it at
""")
_APPROVING = Phrases("""
    approved|approve, okayed, cleared, accepted, granted, gave permission, signed|sign off, greenlit|green-lit,
    authorised|authorized, rejected|vetoed|declined|denied|refused, gave|give the go-ahead|ok|green|go, turned down,
    objected|object to
""")
_CITING = Phrases("according to, per, as per")
_BARE = words_in("say tell write report state claim promise confirm agree commit offer volunteer ask approve sign give")
_ASIDES = Phrases("""
    above, here, earlier, yesterday, this morning, last night|week, today, in this|the thread|channel, that, explicitly,
    clearly, us, me, anyone|everyone|you|people, herself|himself, already, before, literally, just, anything about
""")
TRIGGERS = words_in(
    "said say says told tell wrote reported stated state claimed claim promised promise confirmed mentioned announced "
    "indicated advised instructed explained warned reckoned cleared accepted granted permission estimated quoted "
    "posted noted agreed agree committed offered volunteered asked suggested proposed recommended approved approve "
    "okayed signed sign greenlit authorised authorized rejected vetoed declined objected denied refused ahead turned "
    "according per"
)
_PAST_VERBS = (TRIGGERS - _BARE - {"ahead", "permission", "per"}) | {"gave"}
_DID = words_in("did didn didnt")
_OTHERS = words_in("he she you")
_SELF = _OTHERS | {"i"}


@dataclass(frozen=True, slots=True, kw_only=True)
class QuoteClaim(Claim):
    who: Party
    content: Statement
    denied: bool  # "I never said ..."
    is_elsewhere: bool


def _may_quote(scene: Scene) -> bool:
    words = scene.words
    if "according" in words or ("by" in words and not _APPROVING.trigger_words.isdisjoint(words)):
        return True
    is_denial = "never" in words or "t" in words or "not" in words or "didnt" in words or "point" in words
    verbs = _PAST_VERBS if _DID.isdisjoint(words) else TRIGGERS
    pronouns = _SELF if is_denial or scene.said.topics & DATED else _OTHERS
    return may_have_actor(scene, verbs, pronouns) or any(
        word in scene.view.name_words for before, word in pairwise(words) if before == "per"
    )


def read(scene: Scene) -> Iterator[QuoteClaim]:
    if not _may_quote(scene):
        return
    for sentence in scene.sentences(TRIGGERS):
        for clause in sentence.clauses:
            if claim := _approval(clause, scene) or _saying(clause, scene) or _citing(clause, scene):
                if not is_taken_back(clause.after):
                    yield claim
                break


def _speaker(clause: Clause, verb: int, scene: Scene) -> tuple[Party, bool] | None:
    predicate = predicate_at(clause, verb, scene)
    is_bare = clause.words[verb] in _BARE and "did" not in clause.words[predicate.start : verb]
    if clause.words[:5] == ["at", "no", "point", "did", "i"] and verb == 5:
        return Party(0, 5, ((scene.speaker,),)), True
    if not predicate.subject or not predicate.subject.members or predicate.passive or is_bare:
        return None
    # "Like I said" and "do what Ana said" quote nothing.
    is_aside = clause.word(predicate.start - 1) in ("what", "like", "as", "when", "whatever", "thing", "everything")
    return (predicate.subject, predicate.negated) if not is_aside and is_asserted(clause, verb) else None


def _saying(clause: Clause, scene: Scene) -> QuoteClaim | None:
    for start, end in _SAYING.spans(clause.words):
        speaker = _speaker(clause, start, scene)
        # Not to have noted or confirmed a thing is not to deny having said it.
        if speaker and not (
            speaker[1] and clause.words[start] in ("noted", "mentioned", "posted", "confirmed", "confirm")
        ):
            content = _content(clause, end)
            # "Fay never mentioned Bo" is about a mention.
            is_ping = (
                clause.words[start] == "mentioned"
                and (named := party_at(content, 0, scene))
                and content.word(named.end) not in AUXILIARIES
            )
            is_work = clause.words[start] in ("wrote", "write", "posted") and content.word(0) in ("a", "an")
            return None if is_ping or is_work else _claim(clause, *speaker, content, scene)
    return None


def _citing(clause: Clause, scene: Scene) -> QuoteClaim | None:
    found = _CITING.find(clause.words)
    who = found and party_at(clause, found[1], scene)
    if not found or not who or not is_asserted(clause, found[0]):
        return None
    return _claim(clause, who, False, clause.part(0, found[0]) if found[0] > 2 else _content(clause, who.end), scene)


def _approval(clause: Clause, scene: Scene) -> QuoteClaim | None:
    found = _APPROVING.find(clause.words)
    if found is None or _SAYING.occur_in(clause.words[: found[0]]):
        return None
    end = next(
        (at for at in range(found[1], len(clause.words)) if clause.words[at] in ("when", "after", "and", "by")),
        len(clause.words),
    )
    if clause.word(end) == "by" and (by := party_at(clause, end + 1, scene)) and is_asserted(clause, found[0]):
        speaker: tuple[Party, bool] | None = (by, False)
        content = clause.part(0, end)
    else:
        speaker, content = _speaker(clause, found[0], scene), clause.part(found[0], end)
    claim = speaker and _claim(clause, *speaker, content, scene)
    if claim:
        stance = set() if "object" in clause.words[found[0]] else {APPROVE}
        claim.content.nouns = (claim.content.nouns - {"gav", "turn", "green", "permission"}) | stance
        claim.content.negated |= "turned" in content.words
    return claim or None


def _content(clause: Clause, start: int) -> Clause:
    """What was said, past "on Tuesday that", and up to the speaker's own "so ..."."""
    if start >= len(clause.words) - 1 and clause.after[:1] in ([":"], [","]):
        following = next((other for other in clause.sentence.clauses if other.offset > clause.offset), None)
        return following if following and following.words[0] not in ("so", "but", "i") else clause.part(start)
    while length := _ASIDES.length_at(clause.words, start) or 2 * (
        clause.word(start) == "on" and clause.word(start + 1) in WEEKDAYS and start + 2 < len(clause.words)
    ):
        start += length
    return clause.part(start)


def _claim(clause: Clause, who: Party, denied: bool, content: Clause, scene: Scene) -> QuoteClaim | None:
    if not content.tokens or is_conditional(content):
        return None
    statement = statement_of(content, scene.said, scene.people)
    # "Tomorrow" counts from when it was said, and "on Tuesday" may be when.
    values = [
        v
        for v in statement.values
        if v.unit != "relative" and not (v.sort is Sort.PERSON and content.word(v.start) in ("i", "you"))
    ]
    if APPROVE in statement.nouns:
        values = [value for value in values if not value.weekly]
    when = {
        term
        for at in time_positions(content.words) | _ASIDES.positions(content.words)
        for term in terms_of(content.words[at])
    }
    names = {term for people in who.members for person in people for term in terms_of(person.name)}
    statement = replace(statement, values=values, nouns=statement.nouns - when - names)
    if not _is_specific(statement, who, denied, scene):
        return None
    start = min(who.start, len(clause.words) - 1)
    telling = clause.sentence.words[: content.offset] if content.offset > clause.offset else clause.words
    is_elsewhere = names_private_talk(clause.sentence.words) or is_out_of_sight(
        [*telling, *_venue(content)], meetings=True
    )
    span = (min(clause.span(start)[0], content.span()[0]), max(clause.span(start)[1], content.span()[1]))
    claimed = ", ".join(value.text for value in values) or None
    return QuoteClaim(span=span, claimed=claimed, who=who, content=statement, denied=denied, is_elsewhere=is_elsewhere)


def _is_specific(content: Statement, who: Party, denied: bool, scene: Scene) -> bool:
    """Whether a quotation says something that could be held against the words: a value, or a yes or a no."""
    words = content.clause.words
    if not content.nouns:
        return (
            any(value.sort not in (Sort.COUNT, Sort.VERSION) for value in content.values)
            and len(words) <= 7
            and "out" not in words[:3]
        )
    # People put their own words differently, and nobody is misled by that.
    if not denied and all(person.id == scene.speaker.id for people in who.members for person in people):
        return any(value.sort in (Sort.DAY, Sort.CLOCK, Sort.MONEY, Sort.PERCENT) for value in content.values)
    has_verb = (
        denied
        or not (AUXILIARIES | {"'d", "'s", "to", "it"}).isdisjoint(words)
        or any(word.endswith(("s", "ed", "ing")) for word in words[1:])
    )
    return len(words) <= 20 and bool(
        content.values or content.negated or content.nouns & STANCES or has_verb or _APPROVING.occur_in(words)
    )


def _venue(content: Clause) -> list[str]:
    """ "said on the call that ...", "... at standup"."""
    ending = content.words[-3:] if not {"call", "standup", "meeting", "email"}.isdisjoint(content.words[-1:]) else []
    return (content.words[:5] if content.words[0] in ("on", "in", "at", "over", "during", "by", "via") else []) + ending


def check(claim: QuoteClaim, scene: Scene) -> Ruling:
    """Compare what someone is said to have said with what they did say on the matter."""
    if claim.is_elsewhere and not scene.rules.closed_world:
        return Ruling.unverifiable("It is about something said elsewhere.")
    return for_each_person(claim.who, lambda person: _check_person(claim, person, scene))


def _check_person(claim: QuoteClaim, person: Person, scene: Scene) -> Ruling:
    content = _with_its_subject(claim.content, person, scene)
    on_the_matter = _on_the_matter(content, person, scene)
    compared = [
        (other, same)
        for other in on_the_matter
        if (same := says_the_same(content, other, scene, is_denied=claim.denied)) is not None
    ]
    if not compared:
        return Ruling.unverifiable(f"Nothing that {person.name} said here settles it.")
    matching = [other for other, same in compared if same]
    if claim.denied and matching and content.nouns <= STANCES and len(on_the_matter) + _has_refused(person, scene) > 1:
        return Ruling.unverifiable(f"It is not clear which of {person.name}'s answers is meant.")
    if not matching and (former := _said_in_passing(content, compared[-1][0], scene)):
        return Ruling.disputed(f"{person.name} gave that figure too.", [former.said.cite()])
    source = (matching or [other for other, _ in compared])[-1]
    evidence = [source.said.cite(around=source.clause.span()[0]), *(said.cite() for said in source.grounds)]
    if bool(matching) != claim.denied:
        return Ruling.supported(f"That fits what {person.name} said.", evidence)
    if (
        source.said.unsure
        or not scene.view.is_heard_since(source.said.at)
        or (claim.denied and source.force in (Force.ASKS, Force.PROPOSES) and not source.values)
    ):
        return Ruling.disputed(
            f"{person.name} seems to have said otherwise, but the record leaves room for doubt.", evidence
        )
    if claim.denied:
        return Ruling.contradicted(f"{person.name} did say so.", evidence, severity=Severity.ERROR)
    differing = differing_values(content, source)
    if differing and (later := unread_change(differing[0], source, scene, by_author=True)):
        return Ruling.disputed(f"{person.name} may have changed that since.", [later.cite(), *evidence])
    actual = differing[1].text if differing else None
    shown = f"{person.name} said {actual}, not {differing[0].text}." if differing else f"{person.name} said otherwise."
    return Ruling.contradicted(shown, evidence, severity=Severity.ERROR, actual=actual)


def _has_refused(person: Person, scene: Scene) -> bool:
    own = (said for said in scene.thread or scene.conversation if said.sender.id == person.id)
    return any("not" in opening_words(said.text) and APPROVE in terms_of(said.text) for said in own)


def _with_its_subject(content: Statement, person: Person, scene: Scene) -> Statement:
    """In "I never said it was ready", "it" is the one thing of which they have lately said either."""
    if content.clause.word(0) != "it" or not content.nouns or not content.nouns <= STANCES:
        return content
    lately = {said.id for said in scene.thread or scene.conversation if said.sender.id == person.id}
    found = statements_on(scene, (), also=[sender_term(person.id)], keep=lambda said: said.id in lately)
    subjects = {frozenset(other.nouns) for other in found if other.said.id in lately and content.nouns <= other.nouns}
    return replace(content, nouns=set(subjects.pop())) if len(subjects) == 1 else content


def _said_in_passing(content: Statement, source: Statement, scene: Scene) -> Statement | None:
    """Another part of the same message with the quoted figure and no other subject: "Before, it was 14"."""
    others = (
        other
        for other in statements_in(source.said, scene.people)
        if not other.negated and (other.is_inherited or not other.nouns)
    )
    return next(
        (other for other in others if any(agree(value, own) for value in content.values for own in other.values)), None
    )


def _on_the_matter(content: Statement, person: Person, scene: Scene) -> list[Statement]:
    nouns = content.nouns - {APPROVE}
    scope = None if nouns else {said.id for said in scene.thread or scene.conversation}
    found = statements_on(
        scene,
        nouns,
        also=[sender_term(person.id)],
        keep=lambda said: said.sender.id == person.id and (scope is None or said.id in scope),
    )
    if nouns:
        return [
            other
            for other in found
            if is_same_subject(replace(content, nouns=nouns), other, slack=2, familiar=scene.familiar)
        ]
    # "Ana said Friday" can only be held to the one thing of that sort that she said.
    found = [
        other
        for other in found
        if scope and other.said.id in scope and says_the_same(content, other, scene, is_denied=False) is not None
    ]
    is_one = len({other.said.id for other in found}) == 1
    return found if is_one else [other for other in found if says_the_same(content, other, scene, is_denied=False)]


KIND = Kind(name="quote", triggers=TRIGGERS, read=read, check=check)
