"""Claims about who was pinged: "@atlas wasn't mentioned", "nobody tagged me", "I tagged Ana above"."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from core.claims.actors import ANYONE, Party, is_doubted, may_have_actor, party_at, predicate_at
from core.claims.kind import Claim, Kind
from core.claims.matter import Matter, context_of, matter_of, messages_in_scope, own_statement
from core.claims.readings import for_each_pair
from core.claims.scene import Scene
from core.events import Person
from core.findings import Ruling, Severity
from core.ledger.mentions import mentioned_in
from core.ledger.people import includes, pings_group
from core.ledger.said import Said
from core.text.mood import AUXILIARIES, is_asserted, is_limited_in_time
from core.text.phrases import Phrases, words_in
from core.text.places import is_here, is_out_of_sight, names_mail
from core.text.sentences import Clause, opening_words
from core.text.subjects import is_content, term_of, terms_of

_VERBS = Phrases("mentioned|tagged|pinged|mention|tag|ping|atted|highlighted|cced|cc, mentions|tags|pings, @")
_NOUN_LEADS = words_in("a any no single one the zero")
_RECEIVING = words_in("get got gotten receive received had have")
_DELIVERY = words_in("notification notifications muted dnd snoozed")
_TIMES = words_in("earlier today yesterday afterwards later previously")
_SPELT_OUT = _VERBS.trigger_words
# "@'d" and "@ed" leave only their endings among the trigger words.
TRIGGERS = _SPELT_OUT | {"d", "ed", "didn", "didnt"}


@dataclass(frozen=True, slots=True, kw_only=True)
class MentionClaim(Claim):
    target: Party
    by: Party | None
    denied: bool
    matter: Matter
    words: list[str]


def read(scene: Scene) -> Iterator[MentionClaim]:
    if "@" not in scene.said.text and not (
        may_have_actor(scene, _SPELT_OUT, ANYONE | _NOUN_LEADS) and not _SPELT_OUT.isdisjoint(scene.words)
    ):
        return
    for clause in scene.clauses(TRIGGERS):
        for verb, _ in _VERBS.spans(clause.words):
            is_partial = is_limited_in_time(clause) or "again" in clause.words[verb:]
            is_partial = is_partial or not _DELIVERY.isdisjoint(clause.sentence.words)
            if (
                not is_partial
                and (roles := _roles(clause, verb, scene))
                and is_asserted(clause, verb, doubting=is_doubted(clause, roles[3]))
            ):
                target, by, denied, start = roles
                own = own_statement(clause, max(verb, target.end))
                words = [*clause.before, *own.words]
                matter = matter_of(own.part(verb), scene, ()) or _matter_before(clause, scene)
                yield MentionClaim(
                    span=own.span(0 if is_doubted(clause, start) else start),
                    claimed="not mentioned" if denied else "mentioned",
                    target=target,
                    by=by,
                    denied=denied,
                    matter=matter,
                    words=words,
                )


def _matter_before(clause: Clause, scene: Scene) -> Matter:
    """ "Re the budget: nobody tagged me", "Ana tagged Bo about the budget, but not me"."""
    earlier = clause.sentence.part(0, clause.offset)
    start = next(
        (at for at, word in enumerate(earlier.words) if word in ("about", "re", "regarding")), len(earlier.words)
    )
    return matter_of(earlier.part(start), scene, ())


def _roles(clause: Clause, verb: int, scene: Scene) -> tuple[Party, Party | None, bool, int] | None:
    """Who was mentioned, by whom, whether that is denied, and where the claim starts."""
    if clause.word(verb - 1) in _NOUN_LEADS:
        return _roles_around_noun(clause, verb, scene)
    predicate = predicate_at(clause, verb, scene)
    is_past = clause.words[verb].endswith("ed") or not {"did", "to"}.isdisjoint(clause.words[predicate.start : verb])
    if not is_past or predicate.subject is None:
        return None
    if predicate.passive and not party_at(clause, verb + 1, scene):
        by = party_at(clause, clause.words.index("by", verb) + 1, scene) if "by" in clause.words[verb:] else None
        # "Bo wasn't mentioned as an owner" and "wasn't tagged by the alert" are about something else.
        if (
            not predicate.subject.members
            or clause.word(verb + 1) == "as"
            or (clause.word(verb + 1) == "by" and not by and clause.word(verb + 2) not in ("anyone", "name"))
        ):
            return None
        return predicate.subject, by, predicate.negated, predicate.start
    target = party_at(clause, verb + 1, scene)
    if target is None:
        return None
    following = clause.tokens[target.end : target.end + 1]
    # "Nobody mentioned Bo's birthday" or "mentioned Bo was leaving" is no claim about a ping.
    is_reported = (
        following
        and clause.words[verb].startswith("mention")
        and (is_content(following[0]) and following[0].word not in _TIMES)
    )
    if is_reported or clause.word(target.end) in AUXILIARIES | {"'s", "'d", "as", "back"}:
        return None
    return target, predicate.subject, predicate.negated, predicate.start


def _roles_around_noun(clause: Clause, noun: int, scene: Scene) -> tuple[Party, Party | None, bool, int] | None:
    """ "I didn't get a ping", "Bo got no mention from Ana", "Ana made no mention of Bo"."""
    verb = noun - 1
    while clause.word(verb) in _NOUN_LEADS:
        verb -= 1
    if clause.word(verb) in ("made", "make") and clause.word(noun + 1) == "of":
        maker, target = predicate_at(clause, verb, scene), party_at(clause, noun + 2, scene)
        if not maker.subject or not target or clause.word(target.end) == "'s":
            return None
        return target, maker.subject, maker.negated != (clause.word(verb + 1) == "no"), maker.start
    # Not to get "the ping" is to miss a notification.
    if clause.word(verb) not in _RECEIVING or clause.word(noun - 1) == "the":
        return None
    predicate = predicate_at(clause, verb, scene)
    if not predicate.subject or not predicate.subject.members:
        return None
    by = party_at(clause, noun + 2, scene) if clause.word(noun + 1) == "from" else None
    denied = predicate.negated != (clause.word(verb + 1) in ("no", "zero"))
    return predicate.subject, by, denied, predicate.start


def check(claim: MentionClaim, scene: Scene) -> Ruling:
    """Look for a direct mention by someone else, in the claim's scope."""
    is_elsewhere = is_out_of_sight(claim.words, meetings=False) and not is_here(claim.words)
    if is_elsewhere and not scene.rules.closed_world and not _names_a_matter_here(claim, scene):
        return Ruling.unverifiable("It is about somewhere other than this channel.")
    scope = messages_in_scope(scene, claim.words, has_matter=bool(claim.matter))
    return for_each_pair(claim.target, claim.by, lambda target, by: _check_pair(claim, target, by, scope, scene))


def _names_a_matter_here(claim: MentionClaim, scene: Scene) -> bool:
    """ "On the budget review" is no place, if a mention here was about just that."""
    is_place = names_mail(claim.words) or {"pr", "ticket", "issue", "doc", "in"} & set(claim.words)
    return (
        not is_place
        and len(claim.matter.terms) > 1
        and any("@" in said.text and claim.matter.fit(said) >= 1 for said in scene.conversation)
    )


def _check_pair(
    claim: MentionClaim, target: Person | None, by: Person | None, scope: list[Said], scene: Scene
) -> Ruling:
    assert target is not None
    others = [said for said in scope if said.sender.id != target.id and (by is None or said.sender.id == by.id)]
    pings = [(said, group) for said in others for group in mentioned_in(said, scene.people) if includes(group, target)]
    direct = [said for said, group in pings if len(group) == 1 and not said.unsure]
    if claim.matter:
        fits = {said.id: claim.matter.fit(said, context_of(said, scope)) for said in direct}
        direct = sorted((said for said in direct if fits[said.id]), key=lambda said: fits[said.id])
    # "On Uma's question"
    if owners := _owners_in(claim.words, scene):
        direct = [said for said in direct if not owners.isdisjoint(terms_of(said.sender.name)) or claim.matter]
    if direct:
        shown, evidence = (
            f"@{target.name} was mentioned.",
            [said.cite(around=said.text.find("@")) for said in direct[::-1][:2]],
        )
        if claim.denied:
            return Ruling.contradicted(shown, evidence, severity=Severity.CRITICAL, actual="mentioned")
        return Ruling.supported(shown, evidence, actual="mentioned")
    if pings:
        return Ruling.disputed(f"@{target.name} was mentioned, but perhaps on another matter.", [pings[-1][0].cite()])
    named = (said for said in others if pings_group(said) or terms_of(target.name) & terms_of(said.text))
    if loose := [said for said in named if not _VERBS.occur_in(opening_words(said.text)) or pings_group(said)]:
        return Ruling.disputed(
            f"{target.name} was named, or pinged with a group, but not mentioned directly.", [loose[-1].cite()]
        )
    return _check_absence(claim, target, by, others or scope, scene)


def _owners_in(words: list[str], scene: Scene) -> set[str]:
    return {term_of(word) for word, after in pairwise(words) if after == "'s" and word in scene.view.name_words}


def _check_absence(claim: MentionClaim, target: Person, by: Person | None, cited: list[Said], scene: Scene) -> Ruling:
    shown = f"The record shows no mention of @{target.name}{f' by {by.name}' if by else ''} here."
    if why := scene.why_silence_proves_nothing(by):
        return Ruling.unverifiable(f"{shown} {why}")
    if claim.denied:
        return Ruling.supported(shown, actual="not mentioned")
    if not scene.puts_it_here(claim.words):
        return Ruling.unverifiable(f"{shown} It may have happened elsewhere.")
    # "Above" may reach further back than the thread or the conversation.
    wider = [said for said in scene.view.history if "@" in said.text and (by is None or said.sender.id == by.id)]
    if "thread" not in claim.words and any(
        includes(group, target) for said in wider for group in mentioned_in(said, scene.people)
    ):
        return Ruling.disputed(f"{shown} There is one further away in the channel.")
    return Ruling.contradicted(shown, [said.cite() for said in cited[-2:]], actual="not mentioned")


KIND = Kind(name="mention", triggers=TRIGGERS, read=read, check=check)
