"""Calling a vote, closing it, and stating its rules."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from core.acts.base import Act
from core.acts.votes import NO, YES, Ballot, CloseVote, OpenVote, SetVoteRules, VoteRules
from core.readers.context import Context
from core.readers.rules.grammar import Match
from core.readers.rules.votes import procedure
from core.readers.rules.votes.choices import alternatives, bulleted_options, emoji_options, is_numbered, marked_options
from core.readers.rules.votes.options import SIDES, grammar_of
from core.readers.rules.votes.scene import Call, Scene, round_in
from core.record.entries import Turn
from core.text import emoji
from core.text.mood import AUXILIARIES, PROPOSALS, is_asserted, is_conditional, is_hearsay, lead_in
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, Sentence, sentences_of
from core.text.subjects import term_of, terms, terms_for, terms_of
from core.text.tokens import Shape, tokenise
from core.text.words import DIGIT, trigger_words

TRIGGERS = words_in(
    "vote votes voting poll polls revote runoff motion move election startvote endvote favour favor hands roll "
    "react reply thumbs ballot ballots round"
)
_PARTS = {
    "opener": "[i [am | would|'d like to] | we [are] | can we|i]",
    "opening": "calling|call|opening|starting|need|holding|running|get",
    "voting": "([a] [quick] vote|revote | (have|take|do|hold|call|run) a [quick|formal] vote|poll|revote "
    "| put it|this|that to a|the vote | go round|around and vote)",
    "for": "for (the|our|a|an|your|who|which|what|one|where|when|next|this|new {rest} | =open {rest})",
    "how": "(on|about|between|whether|by|with|in|here|below|to|again|now|using|before)",
}
_grammar = partial(grammar_of, parts=_PARTS, label=lambda clause, at, _: _labels(clause, at))
_CALLING = partial(_grammar, fillers=words_in("now just then officially"))("""
    [{label}] vote|poll [{word}] (in this|the thread | below | here) [{rest}]
    (separate|new|next|another|quick|fresh|formal vote|poll | #startvote) [{rest}]
    [:+1:|:white_check_mark:] for yes [{rest}] =motion =legend
    (lets | [it 's|is] time to|for | we will | we are going to | shall|can|should we) <voting> [<how> {rest}]
    [{word}] (please | [please] everyone [please]) <voting> (<for> | [{rest}])
    [{word}] [please] (cast|post|submit|place|give|record|indicate) your vote|votes|ballot|ballots [{rest}]
    [{label}] (vote|poll|revote) (<how> {rest} | please [{rest}] | {side} or|/ {rest} | <for>)
    ((we are | the {word} will) vote|voting | votes) on|whether {rest}
    <opener> (<opening> [for] a [quick|formal] vote|poll | put|putting [the|this|it|that] [{label}] to a|the vote)
        [{rest}]
    [{label}] (voting|vote|votes|poll|polls|election|by-election | round {number}) (is|are open | opens|begins|starts)
        [{rest}]
    ((all [those] | those | who is|'s | anyone) in favour | [quick] show of hands | [please] call the roll
        | roll call vote) [{rest}] =motion
    (i move (to|we | that we|the|it|this) | (<opener> make | i|we have) a motion to|from|that | motion to) {rest}
        =motion
    the motion [on the table|floor | before us] is to|that|we {rest} =motion
    [please] [react [with] | give [this|it|me] [a]] (thumbs|hands up | :+1:|+1|:white_check_mark:) [this] if you {rest}
        =motion
    ([please] react|reply|answer|respond [with] | election of|for) {rest} =open
    [{label}] vote|poll|revote|runoff|ballot [{number}] [time] =heading
    [next|first|second|new|written] motion|resolution [{number}] =heading =motion
""")
_CLOSING = _grammar("""
    [that 's] [the|this] [{topic}] vote|votes|voting|poll|polls|ballot|election [on {topic}] [is|'s|are|has|have] [been]
        closed|over|ended|done|complete|finished|concluded|shut [before {rest}]
    ([i am | i | that] closing|close|closes|ending|concludes|locking [the|this] vote|voting|poll | #endvote)
    ([that 's] closed | (closing | that closes) [it|this] [out]) =bare
""")
_YES_OR_NO = Phrases("""
    yes|y|aye|yay|yea or|/ no|n|nay, +1 or|/ -1|0|+0, for or|/ against, :+1: or|/ :-1:,
    thumbs up or|/ down|thumbs, approve|accept or|/ reject|decline
""")
_THUMB = re.compile(r"(?:[+]1:?|👍|✅|_mark:)\W*(?:if|for yes|or|/|,|this|-1|👎|:-1)")
_FIRST_EMOJI = re.compile(r"1\ufe0f?\u20e3|:one:|:a:|_a:|🅰|🇦")
_REMINDING = Phrases("reminder, remember, forget, have|has not, not yet, last call|chance, still open|need, yet to")
_AGAIN = Phrases("again|revote|runoff|rerun|redo, new|fresh|another|second|next|separate|final vote|poll|round")
_OF_A_LEGEND = words_in("yes no y n yay aye yea nay accept approve reject decline")
_WEAK = {"open", "loose", "plea"}  # these cues call a vote only beside a question
_PLEAS, _PUT_TO_US = Phrases("please, your votes"), Phrases("do|should|shall we")
_CLOSED = words_in(
    "closed over ended done complete finished closing close closes endvote concludes concluded shut locking"
)
_VOTING = words_in("vote votes voting poll revote runoff")
# With one of these, a clause tells of a vote or asks about one, and calls none.
_ABOUT_A_VOTE = Phrases("""
    i|am|will|'d|the vote|voted|voting, my|his|her|their|no|any|last vote|votes|poll, next week|month|time|meeting,
    was|were|had|did|does|not|how|why|when|should|would|could|might|never|if|closed|thanks|won|lost|after
""")
_OBJECTING = Phrases("anyone|who against|object|objects|opposed, any objections|objection")
_NOT_A_LABEL = words_in(
    "i we you he she they it my your his her their the that this a no not to will would can could should do did never "
    "and who one each every any"
)
_ELECTING = Phrases("who|whom|player|players|candidate|nominee")
_WANTING = re.compile(r"\bwho(?: wants| would like|.s (?:in|up|for)| is (?:in|up|for))\b", re.IGNORECASE)
OF_ANY_CALL = terms_for(
    "vote poll time open cast ballot quick call reply react favour yes clerk roll hands show say aye +1 -1 second put "
    "round take hold go come minute hour thread message option need else"
)
_LONGEST_BARE_CALL = 250  # in a longer message that lists no options, "let's vote" is only talk
_MOST_TERMS = 40
_MOST_SENTENCES = 40


def _labels(clause: Clause, at: int) -> Iterator[tuple[int, None]]:
    """The few words that say which vote it is: "new", "Day 2", "tabard colour"."""
    for end, token in enumerate(clause.tokens[at : at + 3], at + 1):
        if token.word in _NOT_A_LABEL or token.word in AUXILIARIES or token.word in ("'s", "'d"):
            return
        yield end, None


def read_call(context: Context, calls: list[Call], *, has_voted: bool, has_claimed: bool) -> OpenVote | None:
    """With `has_voted`, the words were read as a ballot too, as "Vote: Dara" is. Then only a list calls one."""
    text, words = context.text, context.words
    if poll := context.message.poll:
        call = OpenVote(span=(0, len(text)), options=poll.options, multiple=poll.multiple)
        return _completed(call, list(sentences_of(text)), context)
    has_legend = ("or" in words or "/" in text) and len(words & _OF_A_LEGEND) > 1
    if TRIGGERS.isdisjoint(words) and not (has_legend or _THUMB.search(text) or _FIRST_EMOJI.search(text)):
        return None
    cues = list(_cues(context)) or ([] if has_voted or has_claimed else list(_loose_cues(context, calls)))
    if not cues:
        return None
    sentences, kinds = list(sentences_of(text))[:_MOST_SENTENCES], {kind for _, kind in cues}
    call = question_in(text, sentences)
    kinds |= {"call"} if "plea" in kinds and all(each.since is None or each.closing for each in calls) else set()
    is_unasked = (kinds <= _WEAK and not call.options) or ("loose" in kinds and not _is_plainly_put(call, sentences))
    if is_unasked or (has_voted and not (call.options and "heading" in kinds)):
        return None
    is_motion = "motion" in kinds or ("heading" in kinds and _is_motion(cues[0][0], sentences))
    if is_motion and not call.options and not call.any_person:
        call = replace(call, options=(YES, NO))
    if not call.options and "heading" not in kinds and len(context.text) > _LONGEST_BARE_CALL:
        return None
    subject = {term for sentence in sentences for term in terms(sentence.tokens)} - OF_ANY_CALL
    if _repeats(call, kinds, subject, sentences, context, calls):
        return None
    if not subject and (proposal := _put_before(context)):
        asked = question_in(proposal.message.text, list(sentences_of(proposal.message.text))[:_MOST_SENTENCES])
        call = replace(asked, span=call.span, options=asked.options or call.options or (YES, NO), proposal=proposal.id)
    if len(subject) < 3 and call.options == (YES, NO):
        # A short call is also about the talk before it, but not talk of an earlier vote's options.
        options = (option for each in calls if subject and not each.may_be_motion for option in each.options)
        earlier = terms_for(" ".join(options).lower())
        sentences += (
            each
            for turn in context.recent[:6]
            if not any(isinstance(act, OpenVote | Ballot) for act in turn.acts)
            for each in sentences_of(turn.message.text)
            if earlier.isdisjoint(terms(each.tokens))
        )
        return replace(_completed(call, sentences[:1], context), terms=terms_in(sentences))
    call = _completed(call, sentences, context)
    # A question that is put again is still about the same thing.
    if calls and YES not in call.options and call.options and {*call.options} <= {*calls[0].act.options}:
        return replace(call, terms=tuple(dict.fromkeys((*call.terms, *calls[0].act.terms)))[:_MOST_TERMS])
    return call


def _cues(context: Context) -> Iterator[tuple[Clause, str]]:
    """The clauses that call a vote, each with its kind."""
    if _FIRST_EMOJI.search(context.text) and is_numbered([name for name, _, _ in emoji_options(context.text)]):
        yield sentences_of(context.text)[0].part(0, 1), "open"
    for sentence in context.sentences(TRIGGERS | {DIGIT} if context.text.isascii() else None):
        text = sentence.source[sentence.start : sentence.end]
        if TRIGGERS.isdisjoint(sentence.trigger_words) and not _THUMB.search(text):
            continue
        for clause in [sentence.part(1, 2)] if sentence.words[:3] == ["[", "vote", "]"] else sentence.clauses:
            match = _CALLING.match(clause, Scene(context, None))
            if match and (kind := _kind_of(match)):
                yield clause, kind
            elif _YES_OR_NO.length_at(clause.words, 0) and clause.words[0] in ("+1", ":+1:"):
                yield from () if {"-1", ":-1:"}.isdisjoint(clause.words[:5]) else [(clause, "motion")]


def _loose_cues(context: Context, calls: list[Call]) -> Iterator[tuple[Clause, str]]:
    """A few words of voting, however they are put, or a "yes/no", in a message to the whole room."""
    text, words = context.text, context.words
    is_personal = ("you" in words and "of you" not in text) or re.search(r"@(?!here|channel|everyone)", text)
    if len(text) > _LONGEST_BARE_CALL or is_personal or any(call.is_open_election for call in calls[:1]):
        return
    for clause in () if context.names.is_part(trigger_words(text)[0]) else context.clauses():
        is_apart = {"or", "vs"}.isdisjoint(clause.words) or clause.words[lead_in(clause)] == "vote"
        is_call = is_apart and not _VOTING.isdisjoint(clause.words) and not _ABOUT_A_VOTE.occur_in(clause.words)
        is_legend = _YES_OR_NO.length_at(clause.words, 2 * (clause.words[0] == "need")) and "are" not in clause.words
        if (is_call or is_legend) and len(clause.words) <= 10 and not is_hearsay(clause, len(clause.words)):
            yield clause, "plea" if is_call and _PLEAS.occur_in(clause.words) else "loose"


def _is_plainly_put(call: OpenVote, sentences: list[Sentence]) -> bool:
    if YES in call.options:
        return any(_YES_OR_NO.occur_in(each.words) or _PUT_TO_US.occur_in(each.words) for each in sentences)
    return all(len(each.split()) <= 5 and terms_of(each) - _VOTING for each in call.options)


def _kind_of(match: Match) -> str | None:
    """A "heading" is "Vote:"; an "open" cue calls a vote only if options are listed."""
    clause = match.clause
    if "none" in clause.after or clause.tokens[match.start].quoted or is_hearsay(clause, match.start):
        return None
    is_labelled = clause.after[:1] in ([":"], ["]"])
    if match["heading"] and not is_labelled:
        is_title = clause.after[:1] in ([], ["."], ["!"], ["-"], ["--"]) or clause.words[-1] == "revote"
        is_put = match["motion"] and clause.after[:2] in ([",", "that"], [",", "to"])
        return "motion" if is_put else "open" if is_title and clause.offset < 4 else None
    if match["legend"] and not {":-1:", ":x:"} & set(clause.sentence.words):
        return None
    if match["motion"]:
        return "motion"
    if is_conditional(clause):
        return None
    return "open" if match["open"] else "heading" if is_labelled else "call"


def question_in(text: str, sentences: list[Sentence]) -> OpenVote:
    """The options that a text lists, if any."""
    span = (sentences[0].start, sentences[-1].end) if sentences else (0, 0)
    marks = emoji_options(text)
    names, labels = [name for name, _, _ in marks], [label for _, label, _ in marks]
    has_none = (
        not marks or _are_sides(labels) or (names[0] in emoji.YES and " " in labels[0] and not labels[0].istitle())
    )
    if not has_none:
        counts = tuple(count or 0 for _, _, count in marks) if any(count for _, _, count in marks) else ()
        return OpenVote(span=span, options=tuple(labels), emoji=tuple(names), counts=counts)
    if marks and _are_sides(labels[:2]) and SIDES[YES].occur_in(labels[0].lower().split()):
        return OpenVote(span=span, options=(YES, NO), emoji=tuple(names[:2]))
    if started := re.match(r"#startvote[^?]*\?(.+)", text):
        lists = [re.findall(r"[^\s,]+", started[1])]
    elif len(marked := [label for _, label in marked_options(text)] or bulleted_options(text)) > 1:
        lists = [marked]
    else:
        lists = [found for sentence in sentences if (found := alternatives(sentence))]
    is_motion = any(_YES_OR_NO.occur_in(each.words) or "-1" in each.words for each in sentences)
    is_motion = is_motion or any(map(_are_sides, lists))
    is_election = any(_ELECTING.occur_in(each.words) for each in sentences) and not _WANTING.search(text)
    if is_motion or marks or (not lists and not is_election and any(_asks_yes_or_no(each) for each in sentences)):
        return OpenVote(span=span, options=(YES, NO))
    if not lists:
        return OpenVote(span=span, any_person=is_election)
    # "Ship today or hold? Say ship or hold" lists the same options twice; two different lists are two questions.
    words = [{word for label in each for word in label.lower().split()} for each in lists]
    is_one = all(words[0] & other for other in words) and not any(" or " in label for label in lists[0])
    return OpenVote(span=span, options=tuple(dict.fromkeys(lists[0])), sure=is_one)


def _are_sides(labels: list[str]) -> bool:
    words = [[token.word for token in tokenise(label)] for label in labels]
    sides = sum(any(side.length_at(each, 0) for side in SIDES.values()) or each == ["not"] for each in words)
    return sides >= min(2, len(labels)) or words[-1:] == [["not"]]


def _asks_yes_or_no(sentence: Sentence) -> bool:
    starts = (clause.words[:2] for clause in sentence.clauses if not set(clause.words) & {"vote", "voting"})
    return any(start[0] in AUXILIARIES for start in starts if "?" in sentence.words) or any(
        pair in (("vote", "to"), ("on", "whether")) for pair in zip(sentence.words, sentence.words[1:], strict=False)
    )


def _is_motion(heading: Clause, sentences: list[Sentence]) -> bool:
    """ "Vote: move standup to ten", but not "Vote: which day?" or "Poll: team name"."""
    words = [word for word in heading.after if word.isalnum()]
    asks_which = any({"who", "which", "what", "where", "when", "best"} & set(each.words) for each in sentences)
    return len(words) > 2 and not asks_which and "for" not in words[:3]


def _repeats(
    call: OpenVote, kinds: set[str], subject: set[str], sentences: list[Sentence], context: Context, calls: list[Call]
) -> bool:
    """Whether it only urges people to take part in a vote that is open, or tells them how."""
    last = next((each for each in calls if each.is_beside), calls[0] if calls else None)
    if last is None or last.closing or last.act.informal or round_in(context.text) not in (None, last.round):
        return False
    if any(_AGAIN.occur_in(sentence.words) for sentence in sentences):
        return False
    if any(_REMINDING.occur_in(sentence.words) for sentence in sentences):
        return not call.options or not subject or not subject.isdisjoint(last.terms)
    is_unanswered = last.id in [turn.id for turn in context.recent[:3]]
    if is_unanswered and not (call.options or "heading" in kinds or any(filed.act.sure for filed in last.ballots)):
        return True
    is_same = not call.options or {*map(str.lower, call.options)} == {*map(str.lower, last.act.options)}
    is_near = subject & last.terms or (YES in call.options and len(subject) < 2)
    if kinds <= _WEAK and last.since is not None and is_near and (is_same or "open" not in kinds):
        return True
    if context.recent and context.recent[0].id == last.id and not kinds & {"heading"} and len(subject - last.terms) < 3:
        return is_same
    if "heading" in kinds or not is_same or not subject <= last.terms:
        return False
    return bool(subject) or not _put_before(context)


def _put_before(context: Context) -> Turn | None:
    """The proposal or question that a bare "let's vote" is about."""
    for turn in [*context.recent[:4], *filter(None, [context.root])]:
        if any(isinstance(act, OpenVote | Ballot | CloseVote) for act in turn.acts):
            break
        sentences = sentences_of(turn.message.text)[:4]
        if any(PROPOSALS.occur_in(each.words) or ("?" in each.words and "or" in each.words) for each in sentences):
            return turn
    return None


def terms_in(sentences: list[Sentence]) -> tuple[str, ...]:
    found = dict.fromkeys(term for sentence in sentences[:_MOST_SENTENCES] for term in terms(sentence.tokens))
    for first, second in (pair for sentence in sentences[:2] for pair in pairwise(sentence.words)):
        if second in ("back", "out", "off", "up", "over") and first.isalpha():
            found[term_of(first + second)] = None
    links = (token.word for sentence in sentences[:2] for token in sentence.tokens if token.shape is Shape.URL)
    found.update(dict.fromkeys(number for link in links for number in re.findall(r"\d+$", link)))
    return tuple(term for term in found if term not in OF_ANY_CALL or term == "call")[:_MOST_TERMS]


def _completed(call: OpenVote, sentences: list[Sentence], context: Context) -> OpenVote:
    listed = [sentence for option in call.options if option not in (YES, NO) for sentence in sentences_of(option)]
    # To "anyone against?", a no is a yes.
    is_turned = YES in call.options and "favo" not in context.text and _OBJECTING.occur_in(trigger_words(context.text))
    return replace(
        call,
        sure=call.sure and not is_turned,
        rules=procedure.rules_in(sentences, context),
        multiple=call.multiple or (YES not in call.options and procedure.is_multiple(sentences)),
        hidden=not context.message.poll and procedure.is_hidden(sentences),
        terms=terms_in([*listed, *sentences]),
    )


def read_procedure(context: Context, calls: list[Call]) -> Iterator[Act]:
    """A closing, or a rule that is stated apart from a call."""
    still_open = [call for call in calls if not call.closing]
    for clause in context.clauses(_CLOSED) if still_open and _CLOSED & context.words else ():
        for each in sorted(still_open, key=lambda call: not call.is_beside):
            match = _CLOSING.match(clause, Scene(context, each))
            is_callers = each.since is not None and each.turn.message.sender == context.message.sender
            if match and is_asserted(clause, match.end - 1) and (is_callers or not match["bare"]):
                yield CloseVote(span=match.span, vote=each.id)
                return
    for sentence in context.sentences(procedure.TRIGGERS - {"need", "needs"}):
        if "?" in sentence.words or "if" in sentence.words:
            continue
        rules = replace(procedure.rules_in([sentence], context), deadline=None)
        call = next((each for each in still_open if each.since is not None), None)
        is_general = rules.quorum or not {"motions", "votes", "voting", "proposals"}.isdisjoint(sentence.words)
        if rules != VoteRules() and (is_general or (call and call.turn.message.sender == context.message.sender)):
            yield SetVoteRules(span=(sentence.start, sentence.end), vote=call.id if call else None, rules=rules)
