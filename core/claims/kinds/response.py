"""Claims about who answered: "Bo never replied", "no answer from Ana", "nobody answered my question"."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.claims.actors import ANYONE, may_have_actor
from core.claims.kind import Claim, Kind
from core.claims.matter import Matter, context_of, matter_of, messages_in_scope, own_statement, period_of
from core.claims.readings import at_most_disputed, for_each_pair
from core.claims.scene import Scene
from core.claims.unanswered import Exchange, exchanges_in
from core.events import Person
from core.findings import Evidence, Ruling, Verdict
from core.ledger.people import includes
from core.ledger.requests import Fit, Reply, addressees, asks, replies_to
from core.ledger.said import Said
from core.text.mood import has_question_mark, is_asserted, is_limited_in_time
from core.text.periods import DAY, HOUR
from core.text.phrases import Phrases, words_in
from core.text.places import is_here, is_out_of_sight, names_mail, names_private_talk
from core.text.sentences import Clause, opening, opening_words
from core.text.subjects import stems_for

TRIGGERS = words_in(
    "replied reply replying responding answering replies responded respond response responses answered answer answers "
    "unanswered acknowledged acknowledge acked back ignored ghosted blanked ignoring ghosting heard hear word peep "
    "silence crickets nothing waiting awaiting read hanging followed weighed chimed left"
)
# These make it a claim about how or when someone answered, not whether.
_QUALIFIED = Phrases("""
    in time, on time, during, in|at the call|meeting|standup, until, before, within, properly, fully, really, directly,
    right|straight away, responding|replying|answering now|anymore, immediately, promptly, at first,
    for hours|days|ages, needed|necessary|required|expected, quickly, fast, well, correctly, honestly,
    second|other|follow-up|followup|last|latest|actual|real question|part|message|one,
    straight|real|proper|clear|good answer, since, again, all, half
""")
_VERBS = words_in(
    "replied reply replying responded respond responding answered answer answering acknowledged acknowledge acked "
    "ignored ghosted blanked ignoring ghosting followed weighed chimed left"
)
_NOUNS = words_in(
    "reply replies response responses answer answers unanswered answered peep silence crickets acknowledgement"
)
_SIGNS = Phrases(
    "got|get|gotten|come|came|wrote|write|written|heard|hear back, heard|hear|nothing|word from, heard nothing|anything"
)
_MISSING = words_in(
    "no not never t zero without waiting awaiting yet gave got unanswered silence crickets hasnt havent didnt"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class ResponseClaim(Claim):
    exchange: Exchange
    matter: Matter
    words: list[str]


def read(scene: Scene) -> Iterator[ResponseClaim]:
    words = scene.words
    has_noun = not _NOUNS.isdisjoint(words) and not _MISSING.isdisjoint(words)
    if not (
        has_noun or _SIGNS.occur_in(words) or (not _VERBS.isdisjoint(words) and may_have_actor(scene, _VERBS, ANYONE))
    ):
        return
    for clause in scene.clauses(TRIGGERS):
        for exchange in exchanges_in(clause, scene):
            if is_asserted(clause, exchange.verb[0]):
                own = own_statement(clause, exchange.verb[1])
                is_active = exchange.responder and exchange.responder.end <= exchange.verb[0]
                matter = matter_of(
                    own, scene, range(0 if is_active else exchange.verb[0], exchange.verb[1])
                ) or _matter_before(clause, scene)
                claimed = "no reply" if exchange.denied else "replied"
                yield ResponseClaim(
                    span=own.span(), claimed=claimed, exchange=exchange, matter=matter, words=clause.sentence.words
                )
                return


def _matter_before(clause: Clause, scene: Scene) -> Matter:
    """ "I asked about the budget, and Bo never replied"."""
    earlier = clause.sentence.part(0, clause.offset + (clause.words.index("and") if "and" in clause.words else 0))
    cues = ("asked", "about", "re", "regarding", "waiting", "pinged", "whether", "sent")
    start = next((at for at, word in enumerate(earlier.words) if word in cues), len(earlier.words))
    return matter_of(earlier.part(start + 1), scene, ())


def check(claim: ResponseClaim, scene: Scene) -> Ruling:
    """Find the request that is meant, and look for its answer."""
    words = opening_words(scene.said.text)
    is_elsewhere = names_private_talk(words) or names_mail(claim.words) or _is_placed_elsewhere(claim)
    if is_elsewhere and not is_here(claim.exchange.clause.words) and not scene.rules.closed_world:
        return Ruling.unverifiable("It is about somewhere other than this channel.")
    scope = messages_in_scope(scene, _own_words(claim), has_matter=bool(claim.matter))
    exchange = claim.exchange
    return for_each_pair(
        exchange.responder, exchange.asker, lambda by, asker: _check_pair(claim, by, asker, scope, scene)
    )


def _own_words(claim: ResponseClaim) -> list[str]:
    """In "it's Friday and Bo hasn't replied", Friday is not when he failed to."""
    words = claim.exchange.clause.words
    return words[max((at for at in range(claim.exchange.verb[0]) if words[at] == "and"), default=0) :]


def _is_placed_elsewhere(claim: ResponseClaim) -> bool:
    """ "Replied on the PR" is elsewhere; "got back to me on the release notes" says what about."""
    words = claim.exchange.clause.words
    is_matter = "on" in words and {"pr", "ticket", "issue", "github", "jira", "forum", "tracker"}.isdisjoint(words)
    return is_out_of_sight(words[claim.exchange.verb[0] :]) and not is_matter


def _check_pair(
    claim: ResponseClaim, by: Person | None, asker: Person | None, scope: list[Said], scene: Scene
) -> Ruling:
    requests = _requests_meant(claim, by, asker, scope, scene)
    # With both people named, a request from before the weekend is still the latest that fits.
    if not requests and by and asker and not scene.said.thread and not period_of(scene, _own_words(claim)):
        earlier = _requests_meant(claim, by, asker, scene.view.recent(60, 4 * DAY), scene)
        requests = [said for said in earlier if includes(addressees(said, scene.people), by)]
    if not requests:
        return _check_without_request(claim, by, scope, scene)
    ruling = _check_request(claim, requests[0], by, scene)
    # Whoever complains of no answer means the question that got none.
    others = (
        _check_request(claim, request, by, scene) for request in requests[1:4] if requests[0].at - request.at < HOUR
    )
    if ruling.verdict is Verdict.CONTRADICTED and any(other.verdict is not Verdict.CONTRADICTED for other in others):
        return at_most_disputed(ruling, "But an earlier request may be meant.")
    if ruling.verdict is Verdict.CONTRADICTED and _is_about_one_point(claim, requests[0]):
        return at_most_disputed(ruling, "But the reply may have left that point open.")
    return ruling


def _is_about_one_point(claim: ResponseClaim, request: Said) -> bool:
    """ "You never answered whether ...", or one question out of several."""
    exchange = claim.exchange
    is_specific = exchange.denied and exchange.wants_an_answer and bool(claim.matter)
    is_yes_no = exchange.clause.word(exchange.verb[1]) in ("if", "whether")
    asks_several = sum(map(has_question_mark, opening(request.text))) > 1
    return is_specific and (asks_several or (is_yes_no and claim.matter.fit(request) < 1))


def _check_request(claim: ResponseClaim, request: Said, by: Person | None, scene: Scene) -> Ruling:
    who = by.name if by else "Someone"
    history = scene.view.history
    replies = replies_to(history, scene.view.position_of(request), scene.people, by=by)
    if period := period_of(scene, _own_words(claim)):
        replies = [reply for reply in replies if period.holds(reply.said.at)]
    if scene.said.thread and ("thread" in claim.words or (not claim.exchange.denied and is_here(claim.words))):
        replies = [reply for reply in replies if reply.said.thread == scene.said.thread]
    needed = Fit.ANSWER if claim.exchange.wants_an_answer else Fit.HOLDING
    if replies and (replies[0].fit >= needed or scene.rules.closed_world):
        shown, evidence = f"{replies[0].said.sender.name} replied.", [replies[0].said.cite(), request.cite()]
        if not claim.exchange.denied:
            return Ruling.supported(shown, evidence, actual="replied")
        clause = claim.exchange.clause
        if _QUALIFIED.occur_in(clause.words[max(0, claim.exchange.verb[0] - 1) :]) or is_limited_in_time(clause):
            return Ruling.disputed(f"{shown} The claim may be about how or when.", evidence)
        return Ruling.contradicted(shown, evidence, actual="replied")
    if doubtful := _short_of_an_answer(claim, request, replies, by, scene):
        return Ruling.disputed(f"{who} spoke or reacted afterwards, but that may be no answer.", doubtful)
    return _check_absence(claim, by, [request], scene)


def _short_of_an_answer(
    claim: ResponseClaim, request: Said, replies: list[Reply], by: Person | None, scene: Scene
) -> list[Evidence]:
    if any(by is None or mark.person.id == by.id for mark in scene.view.marks(request.id)):
        return [request.cite()]
    return [reply.said.cite() for reply in replies[:1] if by or reply.fit]


def _requests_meant(
    claim: ResponseClaim, by: Person | None, asker: Person | None, scope: list[Said], scene: Scene
) -> list[Said]:
    """The requests that fit the people and the matter best, the latest first."""
    candidates: list[tuple[float, Said]] = []
    needles = [stem for term in claim.matter.terms for stem in stems_for(term)]
    for position, said in enumerate(scope):
        if (by and said.sender.id == by.id) or (asker and said.sender.id != asker.id):
            continue
        if (
            needles
            and not any(needle in said.text.lower() for needle in needles)
            and not said.thread
            and position < len(scope) - 30
        ):
            continue
        around = context_of(said, scope) if claim.matter else []
        fit = (
            claim.matter.fit(
                said, [*around, *(s for s in scope[position + 1 : position + 2] if by and s.sender.id == by.id)]
            )
            if claim.matter
            else 1
        )
        if not fit:
            continue
        addressed = addressees(said, scene.people)
        is_to_them = by is not None and includes(addressed, by)
        if is_to_them or (
            (asks(said) or (asker and claim.matter)) and (by is None or (not addressed and (asker or claim.matter)))
        ):
            candidates.append((round(fit, 1) + is_to_them / 4 + (asks(said) / 8 if claim.matter else 0), said))
    best = max((fit for fit, _ in candidates), default=0)
    fitting = [said for fit, said in reversed(candidates) if fit == best]
    return [said for said in fitting if asks(said)] or fitting


def _check_without_request(claim: ResponseClaim, by: Person | None, scope: list[Said], scene: Scene) -> Ruling:
    spoken = [said for said in scope if by and said.sender.id == by.id and said.id != scene.said.thread]
    is_about_thread = scene.said.thread and "thread" in claim.words and not claim.matter and not claim.exchange.asker
    if by and spoken and (is_about_thread or scene.rules.closed_world):
        ruling = Ruling.contradicted if claim.exchange.denied else Ruling.supported
        return ruling(f"{by.name} replied.", [spoken[-1].cite()], actual="replied")
    if by and not spoken and scene.puts_it_here(claim.exchange.clause.words) and scope:
        return _check_absence(claim, by, scope[-2:], scene)
    return Ruling.unverifiable("No such request is on record here.")


def _check_absence(claim: ResponseClaim, by: Person | None, cited: list[Said], scene: Scene) -> Ruling:
    shown = f"The record shows no reply{f' from {by.name}' if by else ''} here."
    if why := scene.why_silence_proves_nothing(by, since=cited[0].at):
        return Ruling.unverifiable(f"{shown} {why}")
    if claim.exchange.denied:
        return Ruling.supported(shown, [said.cite() for said in cited], actual="no reply")
    if not scene.puts_it_here(claim.exchange.clause.words):
        return Ruling.unverifiable(f"{shown} It may have come some other way.")
    return Ruling.contradicted(shown, [said.cite() for said in cited], actual="no reply")


KIND = Kind(name="response", triggers=TRIGGERS, read=read, check=check)
