"""Read messages that open a vote, remind people of one, or close it."""

import re
from functools import lru_cache
from itertools import pairwise

from core.ledger.said import Said
from core.ledger.votes.options import option_from, option_lists
from core.ledger.votes.vote import Option, Origin, Vote
from core.ledger.votes.wording import CASTING, reports_a_count
from core.text.mood import PROPOSALS, has_question_mark, is_conditional, lead_in, opens_question
from core.text.periods import DAY, day_start
from core.text.phrases import Phrases, words_in
from core.text.sentences import Sentence, opening, opening_words, sentences_of
from core.text.subjects import is_content, term_of, terms, terms_for, terms_of
from core.text.tokens import Shape
from core.text.values import Sort, values_in

VOTE_NOUNS = words_in("vote votes voting poll polls ballot election by-election revote runoff motion referendum")
# Words about voting itself, which say nothing of what a vote is on.
PROCEDURE_TERMS = terms_for(
    "vote poll ballot election revote runoff motion call reply react thread time open close new separate quick cast "
    "post proposal option candidate choice pick state say question round +1 -1 #startvote hour today approve reject "
    "abstain favour aye nay oppose"
)

_INVITATIONS = Phrases("""
    lets vote|revote, lets do|have|take|hold|run|call a|another vote|poll|revote|runoff|quick|formal, please vote,
    ballots please, a vote by, invited|asked to vote, thing|item to vote on, we vote, vote|votes please,
    time to|for vote|revote, time for a|another vote|poll, call|calling|opening|starting a|the|another vote|poll|revote,
    call|calling for a vote, put|putting it|this|that to a vote,
    cast|post|drop|give|submit|state your vote|votes|ballot|ballots, all|those in favour, show of hands,
    can|shall|should we vote, #startvote, #motion, we are voting, we are now voting, everyone vote, up for a vote,
    need a|your vote|votes on, i move, vote now|here|below,
    vote|votes|voting|poll|polls|election|by-election|ballot|runoff is|are open|live|now, voting opens|starts|time|now,
    vote|poll time, i call a vote, vote by|with reacting|reactions|emoji|replying|a, vote in thread|the|this
""")
_YES_OR_NO = Phrases("""
    yes|y|aye|yea|yay|+1|approve|:+1:|for|support|accept or|/ no|n|nay|-1|reject|:-1:|against|0|oppose|decline, +1 0|-1,
    yes no or|abstain, approve reject, :+1:|:white_check_mark: for|if|to|= yes|you|approve|agree|in,
    thumbs up or|/ down|thumbs, +1 if|to you|approve|agree
""")
_NOT_A_HEADING = words_in("count counts tally result results total summary update status final my your his her the no")
_NOT_CALLING = words_in("i my me you your he she his her they their not never no will could would if should was were")
_AFTER_VOTE = words_in(": for on ] ! - between please yes ? again to")
_RERUN = Phrases("""
    revote, runoff, new|another|second|next|separate|fresh vote|poll|round|motion, vote again, round two|2|three|3,
    tiebreak|tiebreaker|tie-break|tie-breaker, start over|again, redo, do not count, from scratch
""")
_REMINDER = Phrases("""
    reminder, last call|chance, still open|need|time|waiting, have|has not, do not forget, closes|closing in,
    anyone else, any other|more, bump, remember to, so far, few more, yet
""")
_CLOSING = Phrases("""
    vote|votes|voting|poll|polls|ballot closed|ended|over|done|finished, closing|closed the vote|poll|voting, #endvote,
    vote|votes|voting|poll|polls|ballot is|are|has|'s closed|ended|over|done|finished,
    vote|voting|poll|polls is|are|has now closed, final tally|count|result|results|score, time 's|is up
""")
_THREAD = Phrases("thread, :thread:")
_SEVERAL = Phrases(
    "all that, as many, multiple, more than one, up to two|three|2|3, top two|three|2|3 picks, pick two|2|3"
)
_SHARES = (
    (Phrases("two-thirds, two thirds, 2/3"), 2 / 3),
    (Phrases("three-quarters, three quarters, 3/4, 75 %|percent"), 3 / 4),
    (Phrases("unanimous, unanimity, unanimously"), 1.0),
)
_OTHER_RULES = Phrases("supermajority, veto|vetoes, quorum, consensus, binding, %, percent, blocks")
_NEEDING = Phrases("need|needs|requires|require|takes|required, at least, minimum of")
_DEADLINE = Phrases("by, until, before, closes|close|closing|ends at")
_TICKET = re.compile(
    r"(?:\b(?:[A-Z]{2,10}|[A-Za-z]{2,3}):?-|#|/(?:pull|issues|merge_requests)/|\b(?:PR|[Mm]otion|RFC) ?)(\d{1,7})\b"
)


@lru_cache(maxsize=4096)
def may_open_a_vote(text: str) -> bool:
    """Whether a text calls a vote or casts a ballot in so many words."""
    sentences = opening(text)
    return (
        "+1 for" in text
        or any(_calls(s) or CASTING.occur_in(s.words) for s in sentences)
        or (any(map(_announces, sentences)) and any(options for options, _ in option_lists(sentences)))
    )


@lru_cache(maxsize=4096)
def offered_terms(text: str) -> frozenset[str]:
    """The terms of the options that a text offers, or casts a ballot for."""
    sentences = opening(text)
    options = [option for listed, _ in option_lists(sentences) for option in listed]
    offered = {term for option in options for term in (*option.terms, option.marker or "", f":{option.emoji}:")}
    is_cast = "+1 for" in text or any(CASTING.occur_in(sentence.words) for sentence in sentences)
    return frozenset(offered | (terms_of(text[:200]) if is_cast else set()))


def called_votes(said: Said) -> list[Vote]:
    """The votes that a message calls; more than one where it offers separate sets of choices."""
    if poll := said.message.poll:
        listed = (option_from([t for s in sentences_of(text) for t in s.tokens], text) for text in poll.options)
        vote = _vote(said, Origin.CALLED, opening(said.text))
        vote.options = [option or Option(text) for option, text in zip(listed, poll.options, strict=True)]
        vote.is_listed, vote.multiple, vote.is_rerun = True, poll.multiple, True
        return [vote]
    sentences = opening(said.text)
    if not may_open_a_vote(said.text):
        return []
    if any(map(_calls, sentences)) and not (len(sentences) == 1 and closes(said)):
        return _votes(said, Origin.CALLED, sentences)
    # Any other talk of a vote that offers a choice, and reports no count, calls one too.
    is_talk_of_a_vote = any(_announces(sentence) for sentence in sentences) and not any(map(reports_a_count, sentences))
    return [vote for vote in _votes(said, Origin.CALLED, sentences) if vote.options] if is_talk_of_a_vote else []


def _announces(sentence: Sentence) -> bool:
    words = sentence.words
    noun = next((at for at, word in enumerate(words) if word in VOTE_NOUNS), None)
    return (
        noun is not None and _NOT_CALLING.isdisjoint(words[:noun]) and len(words) <= 20 and not CASTING.occur_in(words)
    )


def asked_vote(said: Said) -> Vote | None:
    """A short question that offers a choice, which people may go on to treat as a vote."""
    sentences = opening(said.text)
    if not any(has_question_mark(sentence) and {"or", "vs"} & set(sentence.words) for sentence in sentences):
        return None
    return next((vote for vote in _votes(said, Origin.ASKED, sentences) if vote.options), None)


def raised_vote(said: Said, ticket: str | None = None) -> Vote:
    vote = _vote(said, Origin.RAISED, opening(said.text))
    vote.ticket = ticket
    return vote


def ticket_in(text: str) -> str | None:
    match = _TICKET.search(text[:1000])
    return match.group(1) if match else None


def introduced_ticket(said: Said) -> str | None:
    """The ticket that a message puts before the meeting, by linking to it or by opening with its number."""
    match = _TICKET.search(said.text[:1000])
    if match is None:
        return None
    is_linked = "://" in said.text and said.text.rfind(match.group(1)) > said.text.find("://")
    is_next = said.text.lower().lstrip("ok,. ").startswith(("next", "up next", "moving on", "#topic", "topic"))
    is_title = (
        match.start() <= 3 and said.text[match.end() :].lstrip("] ").startswith(("- ", ": ")) and len(said.text) > 40
    )
    is_judged = any(
        token.shape is Shape.SIGNED or token.word == "0" for s in opening(said.text)[:1] for token in s.tokens[:5]
    )
    return match.group(1) if (is_linked or is_next or is_title) and not is_judged else None


def is_proposal(said: Said) -> bool:
    return any(PROPOSALS.occur_in(s.words) or _invites(s) for s in opening(said.text))


def is_put_to_the_room(said: Said) -> bool:
    return "@" not in said.text and any(PROPOSALS.occur_in(s.words) or has_question_mark(s) for s in opening(said.text))


def is_reminder(said: Said) -> bool:
    return _REMINDER.occur_in(opening_words(said.text))


def closes(said: Said) -> bool:
    return any(
        _CLOSING.occur_in(clause.words) and not has_question_mark(sentence) and not is_conditional(clause)
        and {"when", "once", "until", "before", "after", "will"}.isdisjoint(clause.words)
        for sentence in opening(said.text)
        for clause in sentence.clauses
    )  # fmt: skip


def _invites(sentence: Sentence) -> bool:
    return has_question_mark(sentence) and (
        len(sentence.words) <= 6 or not {"anyone", "who"}.isdisjoint(sentence.words)
    )


def _offers_yes_or_no(sentence: Sentence) -> bool:
    is_counted = any(token.shape is Shape.NUMBER and token.word != "0" for token in sentence.tokens[:1])
    return not is_counted and _YES_OR_NO.occur_in([word for word in sentence.words if word != ","])


def _calls(sentence: Sentence) -> bool:
    if not sentence.clauses or sentence.tokens[0].quoted:
        return False
    words = sentence.words
    if _offers_yes_or_no(sentence) or _is_heading(sentence):
        return True
    if "react" in words and sum(token.shape is Shape.EMOJI for token in sentence.tokens) >= 2:
        return True
    for clause in sentence.clauses:
        if clause.words[:2] == ["vote", "on"]:
            return True
        if found := _INVITATIONS.find(clause.words):
            is_later = not {"will", "tomorrow", "later", "should", "could", "not"}.isdisjoint(clause.words[: found[0]])
            if not is_later and not {"tomorrow", "later"} & set(clause.words[found[1] : found[1] + 1]):
                return True
    return False


def _is_heading(sentence: Sentence) -> bool:
    """ "Vote: ...", "Lunch poll!", "Vote for the name: ..."; but not "Vote count: ..." or "Vote 1: Parquet"."""
    start = sentence.clauses[0].offset + lead_in(sentence.clauses[0])
    words, tokens = sentence.words[start:], sentence.tokens[start:]
    noun = next((at for at, word in enumerate(words[:5]) if word in VOTE_NOUNS or word == "proposal"), None)
    if noun is None or not _NOT_A_HEADING.isdisjoint(words[: noun + 2]):
        return False
    if not all(
        (is_content(token) and token.number is None) or token.word == "team" or token.shape is Shape.MENTION
        for token in tokens[:noun]
    ):
        return False
    noun += not VOTE_NOUNS.isdisjoint(words[noun + 1 : noun + 2])
    following = words[noun + 1] if noun + 1 < len(words) else "."
    if words[noun] == "proposal":
        return noun == 0 and following == ":"
    if words[noun] in ("votes", "voting") and following not in ("?", "on"):
        return following == ":" and not any(token.number for token in tokens)
    if len(following) == 1 and following.isalpha() and words[noun + 2 : noun + 3] == [":"]:
        return "?" in words
    if following.isdigit():
        return "or" in words or "?" in words or (words[noun] == "motion" and words[noun + 2 : noun + 3] == [":"])
    is_bare = following in (":", ".", ",", "!", "(", "?") or not tokens[noun + 1].is_wordlike
    return is_bare or (following in _AFTER_VOTE and (noun == 0 or ":" in words or opens_question(sentence.clauses[-1])))


def _votes(said: Said, origin: Origin, sentences: list[Sentence]) -> list[Vote]:
    lists = option_lists(sentences)
    if len(lists) > 1 and not all(
        VOTE_NOUNS & set(s.words) or s.words[0].isdigit() or "?" in s.words for _, s in lists
    ):
        lists = lists[:1]
    votes = []
    for options, sentence in lists or [([], sentences[0])]:
        vote = _vote(said, origin, [sentence] if len(lists) > 1 else sentences)
        vote.options = options
        vote.ticket = None if options else ticket_in(said.text)
        vote.is_listed = bool(lists) or any(map(_offers_yes_or_no, sentences))
        votes.append(vote)
    return votes


def _vote(said: Said, origin: Origin, sentences: list[Sentence]) -> Vote:
    words = opening_words(said.text)
    subject = {term for s in sentences for term in terms(t for t in s.tokens if t.shape is not Shape.MENTION)}
    # "roll back" may come up again as "the rollback".
    subject |= {
        term_of(first + second) for first, second in pairwise(words) if second in ("back", "up", "out", "off", "in")
    }
    share = next((share for phrases, share in _SHARES if phrases.occur_in(words)), None)
    needed = _votes_needed(sentences)
    return Vote(
        call=said,
        origin=origin,
        subject=subject - PROCEDURE_TERMS,
        share_needed=share,
        votes_needed=needed,
        has_own_rule=bool(share or needed or _OTHER_RULES.occur_in(words)),
        is_rerun=_RERUN.occur_in(words),
        in_thread=said.thread is not None or _THREAD.occur_in(words),
        multiple=origin is Origin.CALLED and _SEVERAL.occur_in(words),
        closes_at=_deadline(said, sentences),
    )


def _votes_needed(sentences: list[Sentence]) -> int | None:
    for sentence in sentences:
        for _, end in _NEEDING.spans(sentence.words):
            counted = {"votes", "yes", "yeses", "+1s", "approvals", "ayes", "to"} & set(
                sentence.words[end + 1 : end + 3]
            )
            if counted and (number := sentence.tokens[end].number):
                return int(number)
    return None


def _deadline(said: Said, sentences: list[Sentence]) -> float | None:
    offset = said.sender.utc_offset
    for clause in (clause for sentence in sentences for clause in sentence.clauses):
        if not _DEADLINE.occur_in(clause.words) or (VOTE_NOUNS | {"closes", "open", "reply"}).isdisjoint(clause.words):
            continue
        values = values_in(clause, said.at, offset)
        if len(values) == 1 and values[0].sort is Sort.CLOCK:
            midnight = day_start(said.at, 0 if values[0].unit == "utc" else offset)
            times = (midnight + day * DAY + float(minutes) * 60 for minutes in values[0].readings for day in (0, 1))
            return min(time for time in times if time > said.at)
    return None
