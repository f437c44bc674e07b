"""Claims that someone was tagged, attended or replied."""

from collections.abc import Iterator
from dataclasses import replace

from core.acts.base import Span, Who
from core.acts.people import Mentioned, PeopleClaim, Place, Present, Replied, attendee_key, mention_key
from core.readers.context import Context
from core.readers.rules.grammar import Grammar, Match
from core.readers.rules.people import claim_forms
from core.readers.rules.people.meetings import MEETING_NOUNS, MEETING_WORDS
from core.readers.rules.people.references import Subject, meetings_meant, mentions_about, requests_meant
from core.readers.rules.slots import person
from core.record.entries import Turn
from core.text.mood import INTERJECTIONS, is_asserted, is_limited_in_time, lead_in
from core.text.periods import Period
from core.text.phrases import Phrases, words_in
from core.text.places import is_here, is_out_of_sight, names_mail, names_private_talk
from core.text.sentences import Clause, sentences_of

_TAGGING = words_in(
    "tagged pinged mentioned atted highlighted tag ping mention pings mentions tagging pinging mentioning"
)
_TAGGING_BY_SIGN = words_in("d ed didn didnt")  # what "@'d" and "didn't @" leave among the trigger words
_ATTENDING = MEETING_WORDS | words_in("present absent attended attend attendance showed shown")
_REPLYING = words_in(
    "replied reply replies responded respond response responses answered answer answers unanswered acknowledged "
    "acknowledge acknowledgement acked ignored ghosted hanging heard hear peep silence followed weighed chimed "
    "crickets replying responding answering ignoring silent"
)
# Words that are too common to set off a grammar without one of the others.
_ATTENDING_WITH = {"up": words_in("turned turn show"), "wasn": {"there", "here"}, "wasnt": {"there", "here"}}
_REPLYING_WITH = {
    "back": words_in("got gotten get came come wrote written write"),
    "nothing": words_in("from back asked said"),
    "word": {"from", "said"},
    "anything": {"said", "say"},
    "read": {"left"},
}
_ASKING = words_in("asked asking ask question questions pinged posted tagged")
_INTRODUCING = _ASKING | words_in("about re regarding whether sent")
_TRACKERS = words_in("pr ticket issue github gitlab jira forum tracker doc list ml")
_DELIVERY = words_in("notification notifications notified muted dnd snoozed")
_EXCEPTIONS = Phrases("except, apart|aside from, other than, besides, not just|only|merely|simply, at least not")
_FRAMING = words_in("in on at over during when whenever while back not")
_CONSEQUENCE = words_in("i we sorry because since but")
_PHONING = words_in("called calling phone")
_ONE_THING = 200  # characters


def claims_in(context: Context) -> Iterator[PeopleClaim]:
    words = context.words
    for grammar, triggers, pairs, read in (
        (claim_forms.MENTION, _TAGGING | _TAGGING_BY_SIGN if "@" in context.text else _TAGGING, {}, _mentioned),
        (claim_forms.PRESENCE, _ATTENDING, _ATTENDING_WITH, _present),
        (claim_forms.RESPONSE, _REPLYING, _REPLYING_WITH, _replied),
    ):
        paired = [word for word in words.intersection(pairs) if not words.isdisjoint(pairs[word])]
        for clause in context.clauses(triggers.union(paired)) if paired or not triggers.isdisjoint(words) else ():
            if (match := _match(grammar, clause, context)) and (claim := read(match, context)):
                is_plain = _is_plain(match)
                yield claim if is_plain else replace(claim, sure=False)
                if not claim.negated and (contrast := _contrast(match, context)):
                    kept = (*match.kept, *contrast.kept, ("denied", True, 0, 0))
                    if denial := read(replace(match, kept=kept), context):
                        yield replace(denial, span=(claim.span[0], contrast.span[1]), sure=denial.sure and is_plain)


def _contrast(match: Match, context: Context) -> Match | None:
    following = (match.clause.part(_extent(match)[1]), *_neighbours(match)[1:])
    found = next((claim_forms.CONTRAST.match(each, context) for each in following if each.words), None)
    # In "Ana tagged Bo, not me", I may be the one who did not tag.
    return found if found and match["people"] and not (match["by"] and "did" in found.clause.words) else None


def _neighbours(match: Match) -> tuple[Clause, Clause]:
    """The clauses before and after the claim's. Either may be empty."""
    clause, empty = match.clause, match.clause.part(0, 0)
    before = [each for each in clause.sentence.clauses if each.offset + len(each.words) <= clause.offset]
    after = (each for each in clause.sentence.clauses if each.offset > clause.offset)
    return before[-1] if before else empty, next(after, empty)


def _is_plain(match: Match) -> bool:
    """Whether nothing around the claim narrows it, as "on GitHub, ..." and "..., apart from Ana" do."""
    clause = match.clause
    frames = (each for each in _neighbours(match) if each.word(0) in _FRAMING and _is_negated(match))
    excepted = (at for at, _ in _EXCEPTIONS.spans(clause.sentence.words))
    return not (
        is_limited_in_time(clause)
        or not match.whole
        or (match["away"] and "once" in clause.words)
        or any(claim_forms.telling_positions(each) and each.words[:2] != ["not", "my"] for each in frames)
        or any(clause.sentence.words[at] != "except" or "everyone" not in clause.words for at in excepted)
    )


def _match(grammar: Grammar, clause: Clause, context: Context) -> Match | None:
    """A claim may follow an "and": "Ana asked at ten and Bo hasn't replied"."""
    for start in (0, *(at + 1 for at, word in enumerate(clause.words[:-1]) if word == "and" and at > 1)):
        part = clause.part(start)
        for match in grammar.matches(part, context) if part.words else ():
            is_past = match["auxiliary"] or not match["base"]
            is_either = match["more"] and not _is_negated(match)
            lead = clause.sentence.words[: part.offset + _extent(match)[0]]
            is_about_another = match["own"] and lead and (match["vocative"] or lead[0] not in {"i", *INTERJECTIONS})
            if (
                is_past
                and not is_either
                and not is_about_another
                and all(_is_someone(who, context) for who in _people(match, context))
            ):
                position = start + _extent(match)[0]
                own = clause.part(0, start + _extent(match)[1])
                is_stated = is_asserted(own, min(position, len(own.words) - 1), doubting=bool(match["doubting"]))
                return match if is_stated else None
    return None


def _is_someone(who: Who, context: Context) -> bool:
    """A word that is nobody's name here may still be that of someone who was mentioned, or listed at a meeting."""
    keys = (mention_key(who[0]), attendee_key(who[0])) if who[0].startswith("?") else ()
    return not keys or "@" + who[0][1:] in context.text.lower() or any(any(context.record.turns(key)) for key in keys)


def _people(match: Match, context: Context) -> tuple[Who, ...]:
    if match["own"] or match["addressed"]:
        return ((context.message.sender.id,) if match["own"] else match["vocative"],)
    return (*(match["people"] or ()), *(match["more"] or ()))


def _is_negated(match: Match) -> bool:
    return (len(match.every("denied")) + len(match.every("away"))) % 2 == 1


def _extent(match: Match) -> tuple[int, int]:
    """Where in its clause the claim stands, without a hedge before it or a statement after."""
    start, rest = match.place("start"), match.place("rest")
    return start[0] if start else 0, rest[0] + len(match["rest"].words) if rest else match.end


def _span(match: Match) -> Span:
    start, end = _extent(match)
    return match.clause.span(match.start if match["doubting"] else start, end)


def _rest_words(match: Match) -> list[str]:
    return match["rest"].words if match["rest"] else []


def _before(match: Match, context: Context) -> Clause:
    """What leads up to the claim: the start of its sentence, or else the sentence before."""
    sentence, offset = match.clause.sentence, match.clause.offset
    earlier = [each for each in sentences_of(context.text) if each.end <= sentence.start and not offset]
    return earlier[-1].part(0, len(earlier[-1].words)) if earlier else sentence.part(0, offset)


def _subject(match: Match, context: Context) -> Subject:
    """What a claim is about, by its own words or else by those before it: "I asked about the budget, and ..."."""
    parts = [part for name in ("about", "topic", "rest") if (part := match[name])]
    tokens = [part.tokens[at] for part in parts for at in claim_forms.telling_positions(part)]
    if subject := Subject.of(tokens, context):
        return subject
    before = _before(match, context)
    cue = next((at for at, word in enumerate(before.words) if word in _INTRODUCING), len(before.words))
    return Subject.of([before.tokens[at] for at in claim_forms.telling_positions(before) if at > cue], context)


def _place(match: Match, context: Context, *, is_away: bool) -> Place:
    if is_here(_rest_words(match)) or match["here"]:
        return Place.HERE
    before = _before(match, context).words
    is_away |= names_mail(before) or (names_mail(match.clause.words) and "about" not in _rest_words(match))
    is_away |= names_private_talk([*before, *match.clause.words, *match.clause.after]) or not _PHONING.isdisjoint(
        before
    )
    return Place.ELSEWHERE if is_away else Place.UNSTATED


def _period(match: Match, context: Context, *others: str) -> Period | None:
    times = (each for each in (match["when"], *_neighbours(match)) if each and not claim_forms.telling_positions(each))
    return context.period([*others, *_rest_words(match), *(word for each in times for word in each.words)])


def _mentioned(match: Match, context: Context) -> Mentioned | None:
    rest, negated = _rest_words(match), _is_negated(match)
    if not _DELIVERY.isdisjoint(match.clause.sentence.words):
        return None
    people, subject, before = _people(match, context), _subject(match, context), _before(match, context)
    owners = context.names.names_in(match["rest"].tokens) if "'s" in rest else []
    by = match["by"] or (owners[0].who if owners else ())
    messages, is_clear = mentions_about(subject, people, context) if subject else (None, True)
    if not subject and by and (match["message"] or owners):
        messages = tuple(turn.id for turn in context.recent if turn.message.sender.id in by)[:1]
    elif not subject and negated and _CONSEQUENCE.isdisjoint([*before.words, match.clause.words[0]]):
        # "The invoice run failed and nobody pinged me" may be about that alone.
        news = Subject.of([before.tokens[at] for at in claim_forms.telling_positions(before)], context)
        is_clear &= len(news.terms) < 2 or bool(mentions_about(news, people, context, least=0.01)[0])
    return Mentioned(
        span=_span(match),
        sure=is_clear and "again" not in match.clause.words and rest[:1] != ["by"],
        claimed="not mentioned" if negated else "mentioned",
        people=people,
        negated=negated,
        place=_place(match, context, is_away=is_out_of_sight(rest, meetings=True) and "during" not in rest),
        by=by,
        messages=messages,
        period=_period(match, context),
        whole_channel="channel" in match.clause.words and is_here(match.clause.words),
    )


def _present(match: Match, context: Context) -> Present | None:
    negated, named = _is_negated(match), match["meeting"]
    if named is None:
        clauses = (clause for clause in match.clause.sentence.clauses if clause.offset < match.clause.offset)
        named = next((each for each in clauses if len(each.words) <= 4 and MEETING_NOUNS.occur_in(each.words)), None)
    parts = [part for part in (named, match["rest"]) if part]
    subject = Subject.of([part.tokens[at] for part in parts for at in claim_forms.telling_positions(part)], context)
    words = named.words if named else []
    period = _period(match, context, *words)
    if (subject and not named) or not {"during", "when"}.isdisjoint(_rest_words(match)):
        return None
    meetings, is_clear = meetings_meant(subject, words, period, context)
    if not (named or meetings or context.record.rules.closed_world):
        return None
    return Present(
        span=_span(match),
        # Whoever attends a call may still have given no update in it.
        sure=is_clear and not (match["writing"] and not all(map(context.record.turn, meetings))),
        claimed="absent" if negated else "present",
        people=_people(match, context),
        negated=negated,
        place=Place.HERE if match["here"] or is_here(_rest_words(match)) else Place.UNSTATED,
        meetings=meetings,
        unnamed=not named and not period,
    )


def _replied(match: Match, context: Context) -> Replied | None:
    clause, rest, negated = match.clause, _rest_words(match), _is_negated(match)
    asker, asked = _who_asked_whom(match, context)
    people = _people(match, context) or (asked if match["elided"] else ())
    # With nobody named, "got no response" is as likely to be about a server.
    is_about_talk = not _ASKING.isdisjoint(clause.sentence.words) or (match["asker"] and "response" not in clause.words)
    if (match["bare"] and not is_about_talk) or not (negated or people or asker):
        return None
    if rest[:1] == ["for"] or (rest[:1] == ["by"] and not is_out_of_sight(rest)):
        return None  # "answered for it", "answered by changing the subject"
    subject, said = _subject(match, context), [*clause.before, *rest]
    if match["vague"] and not subject:
        return None
    # "On the release notes" says what about, and "on the ticket" where.
    is_away = is_out_of_sight(rest if _TRACKERS.isdisjoint(said) else said, meetings=True)
    is_away &= rest[:1] != ["on"] or not _TRACKERS.isdisjoint(said)
    place = _place(match, context, is_away=is_away)
    draft = Replied(span=_span(match), people=people, negated=negated, place=place, requests=())
    requests, is_clear = requests_meant(draft, asker, subject, _period(match, context), context)
    if negated and match["answer"]:
        # Said to someone's face, or of one question among several, "didn't answer" is a judgement of their reply.
        is_clear &= "you" not in clause.words and all(map(_asks_one_thing, requests))
    return replace(
        draft,
        sure=is_clear and {"again", "during"}.isdisjoint(clause.words) and not (match["unclear"] and not subject),
        claimed="no reply" if negated else "replied",
        requests=tuple(each.id for each in requests),
    )


def _asks_one_thing(request: Turn) -> bool:
    return request.message.text.count("?") <= 1 and len(request.message.text) <= _ONE_THING


def _who_asked_whom(match: Match, context: Context) -> tuple[Who, tuple[Who, ...]]:
    """By the claim's own words, or by those around it: "Ana asked Bo twice and got no reply"."""
    speaker = (context.message.sender.id,)
    named = match["asker"] or (speaker if match["mine"] else ())
    for part in filter(None, (match["rest"], _before(match, context))):
        if (at := next((at for at, word in enumerate(part.words) if word in _ASKING), None)) is not None:
            before = (
                who for start in range(max(0, at - 2), at) for end, who in person(part, start, context) if end == at
            )
            after = [who for _, who in person(part, at + 1, context)] if part.word(at + 1) else []
            return named or next(before, speaker if at == lead_in(part) or match["elided"] else ()), tuple(after)
    return named or (speaker if match["elided"] else ()), ()
