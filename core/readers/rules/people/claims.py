"""Claims that someone was tagged, attended or replied."""

from collections.abc import Iterator
from dataclasses import replace

from core.acts.base import Claim, Who
from core.acts.people import Attend, Mentioned, PeopleClaim, Place, Present, Replied, attendance_key
from core.readers.context import Context
from core.readers.rules.people.claim_forms import CONTRAST, MENTION, PRESENCE, RESPONSE, telling
from core.readers.rules.people.meetings import MEETING_NOUNS, MEETING_WORDS
from core.readers.rules.people.references import Subject, is_still_owed, meetings_meant, mentions_about, requests_meant
from core.readers.rules.people.statement import ASKING, Statement
from core.readers.rules.slots import person
from core.text.mood import lead_in
from core.text.phrases import words_in
from core.text.places import is_here, is_out_of_sight

_TAGGING = words_in("tagged pinged mentioned atted highlighted tag ping mention pings mentions tagging pinging")
_TAGGING_BY_SIGN = words_in("d ed didn didnt")  # what "@'d" and "didn't @" leave among the trigger words
_ATTENDING = MEETING_WORDS | words_in("present absent attended attend attendance showed shown")
_REPLYING = words_in(
    "replied reply replies responded respond response responses answered answer answers unanswered acknowledged "
    "acknowledge acknowledgement acked ignored ghosted hanging heard hear peep silence followed weighed chimed "
    "crickets replying responding answering ignoring"
)
# Words that are too common to set off a grammar without one of the others.
_ATTENDING_WITH = {"up": words_in("turned turn show"), "wasn": {"there", "here"}, "wasnt": {"there", "here"}}
_REPLYING_WITH = {
    "back": words_in("got gotten get came come wrote written write said"),
    "nothing": words_in("from back asked pinged"),
    "word": {"from"},
    "read": {"left"},
}
_TRACKERS = words_in("pr ticket issue github gitlab jira forum tracker doc list ml")
_DELIVERY = words_in("notification notifications notified muted dnd snoozed")
_CONSEQUENCE = words_in("i we sorry because since but history log logs record audit checked scrolled")


def claims_in(context: Context) -> Iterator[PeopleClaim]:
    """A claim may follow an "and": "Ana asked at ten and Bo hasn't replied"."""
    words = context.words
    for grammar, triggers, pairs, read in (
        (MENTION, _TAGGING | _TAGGING_BY_SIGN if "@" in context.text else _TAGGING, {}, _mentioned),
        (PRESENCE, _ATTENDING, _ATTENDING_WITH, _present),
        (RESPONSE, _REPLYING, _REPLYING_WITH, _replied),
    ):
        paired = [word for word in pairs if word in words and not words.isdisjoint(pairs[word])]
        is_cued = (paired or not triggers.isdisjoint(words)) and grammar.may_match(words)
        for clause in context.clauses(triggers.union(paired)) if is_cued else ():
            starts = (0, *(at + 1 for at, word in enumerate(clause.words[:-1]) if word == "and" and at > 1))
            found = (Statement(match, context) for at in starts for match in grammar.matches(clause.part(at), context))
            said = next(filter(Statement.is_well_formed, found), None)
            if said and said.is_asserted():
                for claim in filter(None, map(read, (said, *_contrast(said)))):
                    yield claim if said.is_plain() else replace(claim, sure=False)


def _contrast(said: Statement) -> Iterator[Statement]:
    """The "but not me" after "Ana tagged Bo"."""
    following = next((each for each in (said.match.clause.part(said.end), *said.following) if each.words), None)
    if following and said.people and not said.negated and (match := CONTRAST.match(following, said.context)):
        denial = Statement(said.match, said.context)
        denial.people, denial.negated, denial.span = match["people"], True, (said.span[0], match.span[1])
        yield denial


def _mentioned(said: Statement) -> Mentioned | None:
    match, context, rest, subject = said.match, said.context, said.rest, said.subject()
    is_above = rest == ["above"] and not said.negated  # said in a thread, that may be in the channel
    if not _DELIVERY.isdisjoint(match.clause.sentence.words):
        return None
    owners = context.names.names_in(match["rest"].tokens) if "'s" in rest else []
    by = match["by"] or (owners[0].who if owners else ())
    messages, is_clear = mentions_about(subject, said.people, context) if subject else (None, True)
    if not subject and (match["message"] or owners):
        messages = tuple(turn.id for turn in context.recent if turn.message.sender.id in by)[:1]
    elif not subject and said.negated and _CONSEQUENCE.isdisjoint([*said.before.words, match.clause.words[0]]):
        # "The invoice run failed and nobody pinged me" may be about that alone.
        news = Subject.of(telling(said.before), context)
        is_tally = any(isinstance(act, Claim) for act in context.acts)
        is_clear = is_tally or len(news.terms) < 2 or bool(mentions_about(news, said.people, context, least=0.01)[0])
    return Mentioned(
        span=said.span,
        sure=is_clear and "again" not in match.clause.words and rest[:1] != ["by"],
        claimed="not mentioned" if said.negated else "mentioned",
        people=said.people,
        negated=said.negated,
        place=said.place(is_away=is_out_of_sight(rest, meetings=True) and "during" not in rest),
        by=by,
        messages=messages,
        period=said.period(),
        whole_channel=is_here(match.clause.words) if "channel" in match.clause.words else is_above,
    )


def _present(said: Statement) -> Present | None:
    match, context, record = said.match, said.context, said.context.record
    headings = (each for each in said.preceding if len(each.words) <= 4 and MEETING_NOUNS.occur_in(each.words))
    named = match["meeting"] or next(headings, None)
    subject, words = Subject.of(telling(named, match["rest"]), context), named.words if named else []
    if (subject and not named) or not {"during", "when"}.isdisjoint(said.rest):
        return None
    meetings, is_clear = meetings_meant(subject, words, period := said.period(*words), context)
    if not (named or meetings or record.rules.closed_world):
        return None
    # Whoever joins a call, or answers a roll call, may still have given no update.
    silent = (not record.turn(each) or any(record.acts(attendance_key(each), Attend)) for each in meetings)
    return Present(
        span=said.span,
        sure=is_clear and not (match["writing"] and any(silent)) and not (match["away"] and "once" in said.rest),
        claimed="absent" if said.negated else "present",
        people=said.people,
        negated=said.negated,
        place=Place.HERE if match["here"] or is_here(said.rest) else Place.UNSTATED,
        meetings=meetings,
        unnamed=not named and not period,
    )


def _replied(said: Statement) -> Replied | None:
    match, clause, rest, negated, subject = said.match, said.match.clause, said.rest, said.negated, said.subject()
    asker, asked = _who_asked_whom(said)
    people = said.people or (asked if match["elided"] else ())
    # With nobody named, "got no response" is as likely to be about a server.
    is_about_talk = (match["asker"] or (subject and match["answer"])) and "response" not in clause.words
    if (match["bare"] and not is_about_talk and ASKING.isdisjoint(clause.sentence.words)) or not (
        negated or people or asker
    ):
        return None
    if rest[:1] == ["for"] or (rest[:1] == ["by"] and not is_out_of_sight(rest)):
        return None  # "answered for it", "answered by changing the subject"
    # "On the release notes" says what about, and "on the ticket" where.
    words = [*clause.before, *rest]
    is_tracked = not _TRACKERS.isdisjoint(words)
    is_away = is_out_of_sight(words if is_tracked else rest, meetings=True) and (is_tracked or rest[:1] != ["on"])
    draft = Replied(span=said.span, people=people, negated=negated, place=said.place(is_away=is_away), requests=())
    requests, sure = requests_meant(draft, asker, subject, said.period(), said.context)
    sure &= not (negated and not subject and any(is_still_owed(each, draft, rest, said.context) for each in requests))
    if negated and match["answer"]:
        # Said to someone's face, or of one question among several, "didn't answer" is a judgement of their reply.
        texts = (each.message.text for each in requests)
        sure &= "you" not in clause.words and all(text.count("?") <= 1 and len(text) <= 200 for text in texts)
    sure &= {"again", "during"}.isdisjoint(clause.words) and not (match["unclear"] and not subject)
    ids = tuple(each.id for each in requests)
    return replace(draft, sure=sure, claimed="no reply" if negated else "replied", requests=ids)


def _who_asked_whom(said: Statement) -> tuple[Who, tuple[Who, ...]]:
    """By the claim's own words, or by those around it: "Ana asked Bo twice and got no reply"."""
    match, context, speaker = said.match, said.context, (said.context.message.sender.id,)
    named = match["asker"] or (speaker if match["mine"] else ())
    for part in filter(None, (match["rest"], said.before)):
        if (at := next((at for at, word in enumerate(part.words) if word in ASKING), None)) is not None:
            before = (who for each in range(at)[-2:] for end, who in person(part, each, context) if end == at)
            after = [who for _, who in person(part, at + 1, context)] if part.word(at + 1) else []
            return named or next(before, speaker if at == lead_in(part) or match["elided"] else ()), tuple(after)
    return named or (speaker if match["elided"] else ()), ()
