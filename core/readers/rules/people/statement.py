"""What a claim about people says in its own clause, and what the words around it add."""

from itertools import islice, takewhile

from core.acts.base import Claim, Who
from core.acts.people import Mention, Place, Request, attendee_key, mention_key
from core.readers.context import Context
from core.readers.rules.grammar import Match
from core.readers.rules.people.claim_forms import telling, timing
from core.readers.rules.people.references import Subject, mentions_about
from core.record.entries import Turn
from core.record.mentions import mentions_of
from core.record.record import acts_in
from core.text.mood import INTERJECTIONS, is_asserted, is_limited_in_time
from core.text.periods import Period
from core.text.phrases import Phrases, words_in
from core.text.places import MAIL, PRIVATE_TALK, is_here
from core.text.sentences import sentences_of
from core.text.words import trigger_words

ASKING = words_in("asked asking ask question questions pinged posted tagged")
_INTRODUCING = ASKING | words_in("about re regarding whether sent")
_EXCEPTIONS = Phrases("except, apart|aside from, other than, besides, not just|only|merely|simply, at least not")
_CALLING = words_in("tried called calling ringing phoning knocked knocking buzzed shouted left")
_LEADING = _CALLING | words_in("sent asked rang phoned emailed texted dmed")
_CONSEQUENCE = words_in("i we sorry because since but history log logs record audit checked scrolled")
_DOCUMENTS = words_in("pr ticket doc notes changelog minutes report email newsletter article post credits announcement")
_MAKING_UP = Phrases("forgot|meant to loop|tag|ping|cc|add you|u, should have tagged you, so i added|tagged|pinged")
_FRAMING = words_in("in on at over during when whenever while back not")


class Statement:
    def __init__(self, match: Match, context: Context) -> None:
        self.match, self.context, clause, sentence = match, context, match.clause, match.clause.sentence
        self.negated = (len(match.every("denied")) + len(match.every("away"))) % 2 == 1
        own = (context.message.sender.id,) if match["own"] else match["addressed"] and match["vocative"]
        named = (*(match["people"] or ()), *(match["more"] or ()), *match.every("owner"))
        self.people: tuple[Who, ...] = (own,) if own else named
        # Where in its clause it stands, without a hedge before it or a statement after.
        self.start, self.rest = (match.place("start") or (0,))[0], match["rest"].words if match["rest"] else []
        self.end = (match.place("rest") or (match.end,))[0] + len(self.rest)
        self.span = clause.span(match.start if match["doubting"] else self.start, self.end)
        self.following = [each for each in sentence.clauses if each.offset > clause.offset][:1]
        self.preceding = [each for each in sentence.clauses if each.offset + len(each.words) <= clause.offset]
        # What leads up to it: the start of its sentence, or else the sentence before.
        earlier = [each for each in sentences_of(context.text) if each.end <= sentence.start and not clause.offset]
        is_first = not (earlier or clause.offset or self.rest)  # then the speaker's last message may lead up to it
        for turn in (each for each in context.recent[:is_first] if each.message.sender == context.message.sender):
            if not any(isinstance(act, Request | Mention | Claim) for act in turn.acts):
                earlier = [each for each in sentences_of(turn.message.text) if _LEADING.intersection(each.words)]
        self.before = earlier[-1].part(0, len(earlier[-1].words)) if earlier else sentence.part(0, clause.offset)

    def is_well_formed(self) -> bool:
        """ "Missed standup" is about the speaker only where no other subject comes first."""
        match = self.match
        lead = match.clause.sentence.words[: match.clause.offset + self.start]
        return not (
            (match["base"] and not match["auxiliary"])
            or ((match["more"] or match["denial"]) and not self.negated)
            or (match["local"] and ("thread" not in self.rest or not is_here(self.rest) or self.subject()))
            or (match["own"] and lead and (match["vocative"] or lead[0] not in {"i", *INTERJECTIONS}))
        ) and all(self._is_someone(who[0]) for who in self.people)

    def _is_someone(self, who: str) -> bool:
        """A word that is nobody's name here may still be that of someone who was mentioned, or listed at a meeting."""
        turns = (turn for key in (mention_key, attendee_key) for turn in self.context.record.turns(key(who)))
        return who[0] != "?" or "@" + who[1:] in self.context.text.lower() or any(turns)

    def is_asserted(self) -> bool:
        own = self.match.clause.part(0, self.end)
        return is_asserted(own, min(self.start, len(own.words) - 1), doubting=bool(self.match["doubting"]))

    def is_plain(self) -> bool:
        """Whether nothing around it narrows it, as "on GitHub, ..." and "..., apart from Ana" do."""
        clause, words = self.match.clause, self.match.clause.sentence.words
        frames = (each for each in self.preceding[-1:] + self.following if each.word(0) in _FRAMING and self.negated)
        return self.match.whole and not (
            is_limited_in_time(clause)
            or any(telling(each) and each.words[:2] != ["not", "my"] for each in frames)
            or any(words[at] != "except" or "everyone" not in clause.words for at, _ in _EXCEPTIONS.spans(words))
        )

    def subject(self) -> Subject:
        """By its own words or else by those before it: "I asked about the budget, and ..."."""
        cue = next((at for at, word in enumerate(self.before.words) if word in _INTRODUCING), len(self.before.words))
        own = Subject.of(telling(self.match["about"], self.match["topic"], self.match["rest"]), self.context)
        return own or Subject.of(telling(self.before.sentence.part(cue + 1, len(self.before.words))), self.context)

    def place(self, *, is_away: bool) -> Place:
        clause, before = self.match.clause, self.before.words
        if is_here(self.rest) or self.match["here"]:
            return Place.HERE
        is_away |= not MAIL.isdisjoint(before if "about" in self.rest else [*before, *clause.words])
        is_away |= PRIVATE_TALK.occur_in([*before, *clause.words, *clause.after]) or bool(_CALLING & {*before[:3]})
        return Place.ELSEWHERE if is_away else Place.UNSTATED

    def period(self, *others: str) -> Period | None:
        around = (self.match["when"], *self.preceding[-1:], *self.following)
        times = (word for each in around if each and not telling(each) for word in each.words)
        return self.context.period(timing([*others, *self.rest, *times]))

    def may_mean_other_news(self) -> bool:
        """ "The run failed and nobody pinged me" may be about that alone. So may a reply to "the notes are out"."""
        context, news = self.context, Subject.of(telling(self.before), self.context)
        since = list(takewhile(lambda turn: not acts_in(turn, Mention), context.recent))
        is_news = len(news.terms) > 1 and _CONSEQUENCE.isdisjoint([*self.before.words, self.match.clause.words[0]])
        if news and (is_news or news.fit(since)):
            return not mentions_about(news, self.people, context, least=0.01)[0]
        is_bare = not (self.rest or self.match["by"] or context.message.thread)
        # Whoever has written since the tag has seen it, and more likely means what others told of after that.
        spoke = [any(turn.message.sender.id in who for who in self.people) for turn in since]
        last = trigger_words(since[0].message.text) if since else []
        has_moved_on = any(spoke) and not spoke[0] and len(last) > 3 and not since[0].acts
        return is_bare and (has_moved_on or not _DOCUMENTS.isdisjoint(last))

    def answers_other_question(self, meant: list[Turn]) -> bool:
        """As "Bo hasn't responded" does after "how is the survey going?"."""
        last = (turn.message.text for turn in self.context.recent[:1] if turn not in meant and acts_in(turn, Request))
        asked = (Subject.of(each.tokens, self.context) for text in last for each in sentences_of(text)[-1:])
        return any(each and not each.fit(meant) for each in asked)

    def is_about_before_the_tag(self) -> bool:
        """Whether the last tag only made up for none ("forgot to loop you in"), or was edited in and pinged nobody."""
        record, clause = self.context.record, self.match.clause
        tags = [each.turn.message for who in self.people for each in islice(mentions_of(record, who[0]), 1)]
        is_edited = any(each.edited_at for each in tags) and not {"ping", "pinged"}.isdisjoint(clause.words)
        return is_edited or any(map(_MAKING_UP.occur_in, (clause.after, *(trigger_words(each.text) for each in tags))))
