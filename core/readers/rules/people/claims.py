"""Claims that someone was tagged, attended or replied."""

import re
from collections.abc import Iterator
from dataclasses import replace

from core.acts.base import Claim, Who
from core.acts.people import Attend, Mentioned, PeopleClaim, Place, Present, Replied, Request, attendance_key
from core.readers.context import Context
from core.readers.rules.people.claim_forms import CONTRAST, MENTION, PRESENCE, RESPONSE, telling
from core.readers.rules.people.meetings import MEETING_NOUNS, MEETING_WORDS
from core.readers.rules.people.references import Subject, is_still_owed, meetings_meant, mentions_about, requests_meant
from core.readers.rules.people.statement import ASKING, Statement
from core.readers.rules.slots import person
from core.record.record import acts_in
from core.text.mood import lead_in
from core.text.phrases import Phrases, words_in
from core.text.places import is_here, is_out_of_sight
from core.text.words import trigger_words

# A grammar is tried only where a message's trigger words have one of these.
_TAGGING = Phrases("tagged|pinged|mentioned|atted|highlighted|tag|ping|mention|tags|pings|mentions|tagging|pinging|cc")
_SIGN_AS_VERB = re.compile(r"@(?:\W|e?d\b)").search  # "@'d" and "didn't @ me" leave no trigger word
_ATTENDING = Phrases(f"""
    {"|".join(MEETING_WORDS)}|present|absent|attended|attend|attendance|showed|shown, turned|turn|show up, t|didnt show,
    wasn|weren t there|here, wasnt|werent there|here
""")
_REPLYING = Phrases("""
    replied|reply|replies|responded|respond|response|responses|answered|answer|answers|unanswered|acknowledged|acked,
    acknowledge|acknowledgement|acknowledgment|ignored|ghosted|hanging|heard|hear|peep|silence|followed|weighed|chimed,
    crickets|replying|responding|answering|ignoring|unresponsive|commented|ghosting, on read, t|never posted,
    got|gotten|get|came|come|wrote|written|write|anything|nothing|report|reported|circled|circle|messaged back,
    got|still nothing, nothing|word from|yet, said|say anything
""")
_TRACKERS = words_in("pr ticket issue github gitlab jira forum tracker doc list ml")
_DELIVERY = words_in("notification notifications notified muted dnd snoozed weird odd strange")  # it did not reach them


def claims_in(context: Context) -> Iterator[PeopleClaim]:
    """A claim may follow an "and": "Ana asked at ten and Bo hasn't replied"."""
    words, by_sign = trigger_words(context.text), "@" in context.text and _SIGN_AS_VERB(context.text)
    for grammar, (cues, read) in _KINDS.items():
        if not ((is_signed := by_sign and grammar is MENTION) or cues.occur_in(words)):
            continue
        clauses = context.clauses(None if is_signed else cues.first_words) if grammar.may_match(context.words) else ()
        for clause in (each for each in clauses if is_signed or cues.occur_in(trigger_words(each.text()))):
            joints = ("and", "with", "without") if "asked" in clause.words else ("and",)
            starts = (0, *(at + (word == "and") for at, word in enumerate(clause.words[2:-1], 2) if word in joints))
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
    elif not subject and said.negated and not any(isinstance(act, Claim) for act in context.acts):
        is_clear = not said.may_mean_other_news()
    if len(by) > 1 and not _TAGGING.first_words.isdisjoint(said.before.words):  # "Ana tagged Bo, but she didn't tag me"
        by = next((name.who for name in context.names.names_in(said.before.tokens) if set(name.who) < set(by)), by)
    is_clear &= not (said.negated and said.is_about_before_the_tag())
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
    is_clear &= bool(named or not Subject.of(telling(said.before), context))  # "drinks were fun, Bo didn't show"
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
    is_vague = "response" in clause.words or (match["silence"] and "back" not in clause.words)  # or "I got nothing"
    is_talk = (match["asker"] or (subject and match["answer"])) and not is_vague
    if (match["bare"] and not (is_talk or ASKING & {*clause.sentence.words})) or not (negated or people or asker):
        return None
    if (rest[:1] == ["for"] and not asker) or (rest[:1] == ["by"] and not is_out_of_sight(rest)):
        return None  # "answered for it", "answered by changing the subject"
    # "On the release notes" says what about, and "on the ticket" where.
    words = [*clause.before, *rest]
    is_tracked = not _TRACKERS.isdisjoint(words)
    is_away = is_out_of_sight(words if is_tracked else rest, meetings=True) and (is_tracked or rest[:1] != ["on"])
    draft = Replied(span=said.span, people=people, negated=negated, place=said.place(is_away=is_away), requests=())
    requests, sure = requests_meant(draft, asker, subject, said.period(), said.context)
    if negated and not subject:
        sure &= not any(is_still_owed(each, draft, clause.words, said.context) for each in requests)
        sure &= bool(match["mine"]) or not said.answers_other_question(requests)
    if negated and match["answer"]:
        # Said to someone's face, or of one question among several, "didn't answer" is a judgement of their reply.
        texts = (each.message.text for each in requests)
        sure &= "you" not in clause.words and all(text.count("?") <= 1 and len(text) <= 200 for text in texts)
    if match["asked"]:  # "neither of them"
        people = tuple(who for turn in requests[:1] for each in acts_in(turn, Request) for who in each.act.asked)
    sure &= {"again", "during"}.isdisjoint(clause.words) and not (match["unclear"] and not subject)
    # After "Ana asked Bo", "he" is the one who was asked.
    askers, ids = {each.message.sender.id for each in requests}, tuple(each.id for each in requests)
    people = tuple(tuple(each for each in who if each not in askers) or who for who in people)
    return replace(draft, people=people, sure=sure, claimed="no reply" if negated else "replied", requests=ids)


def _who_asked_whom(said: Statement) -> tuple[Who, tuple[Who, ...]]:
    """By the claim's own words, or by those around it: "Ana asked Bo twice and got no reply"."""
    match, context, speaker = said.match, said.context, (said.context.message.sender.id,)
    named = match["asker"] or (speaker if match["mine"] or (match["ours"] and not said.subject()) else ())
    for part in filter(None, (match["rest"], said.before)):
        if (at := next((at for at, word in enumerate(part.words) if word in ASKING), None)) is not None:
            before = (who for each in range(at)[-2:] for end, who in person(part, each, context) if end == at)
            after = [who for _, who in person(part, at + 1, context)] if part.word(at + 1) else []
            return named or next(before, speaker if at == lead_in(part) or match["elided"] else ()), tuple(after)
    return named or (speaker if match["elided"] else ()), ()


_KINDS = {MENTION: (_TAGGING, _mentioned), PRESENCE: (_ATTENDING, _present), RESPONSE: (_REPLYING, _replied)}
