"""Answers to a request for a go-ahead. Each word and emoji of a message must be on a list, or nothing is sure."""

from collections.abc import Sequence
from itertools import takewhile

from core.acts.approvals import APPROVALS, Approve, AskApproval, Harmless, Hold, Refuse, Stance
from core.acts.base import Act
from core.acts.votes import NO, YES, Ballot, OpenVote
from core.readers.context import Context
from core.record.entries import Filed, Turn
from core.record.record import acts_in
from core.text.mood import AUXILIARIES, NEGATIONS
from core.text.phrases import Phrases, words_in
from core.text.sentences import CONJUNCTIONS, sentences_of
from core.text.subjects import is_akin, term_of
from core.text.tokens import Shape, Token, tokenise
from core.text.words import trigger_words

_YES = Phrases("""
    yes, yep, yup, yeah, aye, +1, approved, approve, approving, i approve, lgtm, go, go ahead, go for it, do it,
    ship|:ship: it, :shipit:, proceed, confirmed, granted, permission granted, authorised|authorized, signed off,
    good to go, you are good to go, you are clear|cleared|good, you may|can, all clear, green light, make it so,
    fine|ok|good by|with me, works for me, sounds|looks good, sounds|looks good to me, please do, lets do it, lets go,
    i vote yes, i vote in favour, in favour, yes|+1|approved|go from me,
    you have my approval|go-ahead|blessing|ok|permission, go right ahead, yes please, approved from my side|end,
    approved on my side|end, good from my side|end, send it, that works, all good,
    consider it approved, you are approved, approval granted, for sure, sure thing, agreed, that 's|is fine|approved,
    it 's|is approved|fine, it 's a go|yes, that 's a go|yes, absolutely, of course, yea|ya|yah, sgtm, fire away,
    let it rip, be my guest, by all means, go nuts, feel free, definitely, affirmative, ok to go|proceed,
    fine to go|proceed, happy with that|this, i am happy|fine|ok|good with that|this|it, all yours, greenlit, cleared,
    you got it, you bet, sign-off granted|given, signed, accepted, thumbs up, thumbs up from me, good by me,
    good with me, go for launch
""")
# On their own they are a yes; beside a thank-you they may only acknowledge.
_WEAK_YES = Phrases("ok, sure, fine, :+1:, :thumbsup:, :white_check_mark:, :heavy_check_mark:")
_LAUGHTER = words_in("haha lol hehe :joy:")
_GRANTING = words_in("approved approve approving go proceed granted lgtm authorised authorized ship")
_NO = Phrases("""
    no, nope, nay, -1, :-1:, :thumbsdown:, denied, rejected, declined, not approved, do not, please do not, no way,
    absolutely|definitely not, i vote no, no from me, do not do it|that, i do not approve, veto
""")
_NOT_YET = Phrases("""
    looking, looking now, checking, checking now, reviewing, reviewing now, taking a look, let me check|look,
    one|a sec|moment|minute, give me a sec|moment|minute, hold on, hang on, wait, not yet
""")
_PLEASANTRIES = Phrases("""
    thanks, thank you, thx, ty, cheers, many thanks, thanks all|everyone|both|again, thanks a lot, much appreciated,
    thanks for checking|asking|waiting|confirming|approving, thanks for the review|approval|heads-up, appreciate it,
    thanks for the quick review|approval|turnaround, no problem|worries, np, you are welcome, anytime, please,
    nice|great|good work|job|stuff|one, well done, nice, awesome, perfect, cool, excellent, sweet, yay, woohoo,
    good luck, morning, good morning|night, morning all|everyone, hi all|everyone, have a good weekend|one|evening,
    that was quick|fast, finally, congrats, exciting, love it, fingers crossed, lovely, brilliant, amazing, brb, bye,
    grabbing|getting lunch|coffee|food, grabbing|getting a|some coffee|sandwich|lunch|food, off|out to|for lunch,
    back in a bit|few, back soon|later|shortly, back in 5|10|15|20|30|ten|twenty, back in an hour, heading out|home,
    heading|going to lunch, see you tomorrow|later|monday, i am around, i will be around,
    ping|tell me when it 's|is done, let me know when it 's|is done|live|out, let me know when done,
    let me know how it goes, keep me|us posted, ping me if you need me|anything, if you need me|anything,
    shout if you need anything|me, :four_leaf_clover:, :crossed_fingers:, :pray:, :tada:, :rocket:, :raised_hands:,
    :clap:, :heart:, :ok_hand:, :muscle:, :fire:, :100:, :partying_face:, :smile:, :joy:, :coffee:, :wave:,
    oh|ok|ah|very|so|super good|nice|cool|great, great, neat, nice nice, woo|woot|hooray|yesss, haha|lol|hehe, gg,
    godspeed, good|great news, that 's|is great|awesome|brilliant|exciting, about time, at last, long time coming,
    here we go, kudos, legend|legends, you rock, happy friday, good afternoon|evening,
    have a good|great|nice day|lunch|night|trip, thanks team|folks|guys, thank you all|both|everyone, thanks so much,
    thank you so|very much, my pleasure, you too, enjoy, enjoy lunch, see you, see you all, lunch time, coffee time,
    afk, afk for a bit, stepping out|away, stepping out|away for lunch, stepping out|away for a bit,
    heading|going|off into|to a|my meeting|call, in a meeting, in meetings, logging|signing off for the day|night,
    i am around|here|online all day|afternoon, if anything comes up, let me know if you need anything|me|help,
    ping me if anything comes up, ping me when done, post here when done, post here when it 's|is done,
    drop a note when done, drop a note when it 's|is done
""")
# What the one who asked says on setting to work.
_UNDER_WAY = Phrases("""
    on it, will do, got it, noted, understood, great, starting, proceeding, going ahead, kicking it off, now, shortly,
    preparing, queued, running|sending|doing|starting it|that, will post|update here, will confirm, when done,
    i will post|update here, i will confirm|report, i will let you know, i will start|proceed, in a minute|moment,
    i will report back, will report back, when it 's|is done, ack, acknowledged, roger, roger that, copy that,
    confirmed, approval received|noted, thanks for the go-ahead, i will, i am, will, right away, under way, underway,
    in progress,
    starting|preparing|beginning|running|queuing the rollout|deploy|deployment|release|job|run|migration|change|merge,
    kicking off, kicking off the rollout|deploy|deployment|release|job|run|migration, as approved|requested|planned,
    post|share an update, post|share the result|results|summary|link, keep you posted|updated, here, in this thread,
    when it completes|finishes, when complete|finished, once it 's|is done|live|complete, once done|complete, and
""")
# What an approver says that they did first.
_DILIGENCE = Phrases("""
    reviewed, checked, i reviewed|checked|read it, read|checked|reviewed it,
    read|checked|reviewed the diff|plan|list|draft, i have reviewed|checked|read it, had a look, took a look, all good,
    looks fine|right|correct|great|clean|safe, that 's right|correct, correct, makes sense, no objections|concerns,
    numbers|diff|plan|list|staging|everything look|looks good|fine|right|correct|clean, checks out, that checks out,
    looked it over, looked over it, double checked, verified, good call|idea|plan|catch, no issues, all fine,
    no objections|concerns here, no objections|concerns from me, whenever|when you are ready, when ready, any time
""")
# These may go on for a few words that name a thing: "nice work on the tests".
_ABOUT_SOMETHING = Phrases("""
    nice|great|good work|job|catch|find on|with, thanks for, thank you for, i will keep an eye on, i will watch|monitor,
    keeping an eye on, i will tell|update|notify, looking forward to, can not wait to see, can not wait for
""")
_STATING = (
    NEGATIONS
    | AUXILIARIES
    | CONJUNCTIONS
    | words_in(
        "'s if when once until before after first only instead nothing stop stopping holding waiting pausing delay hold"
    )
)
_ALL = Phrases.of(_YES, _WEAK_YES, _NO, _NOT_YET, _PLEASANTRIES, _UNDER_WAY, _DILIGENCE, _ABOUT_SOMETHING)
_WHILE_ACTING = Phrases.of(_PLEASANTRIES, _UNDER_WAY, _WEAK_YES)
_WHILE_APPROVING = Phrases.of(_YES, _WEAK_YES, _PLEASANTRIES, _DILIGENCE)
_AROUND_THE_VERB = words_in("and to good it that them away")
_PUNCTUATION = words_in(". , ! - -- ;")
_LONGEST = 200  # characters


def read_answer(context: Context) -> list[Act]:
    text = context.text
    if context.message.unread or (context.words and _ALL.trigger_words.isdisjoint(context.words) and len(text) > 30):
        return []
    requests = context.in_thread(APPROVALS, AskApproval) or context.lately(APPROVALS, AskApproval)
    if not requests or _says_more(context, requests):
        return []
    request, is_clear = _meant(requests, context)
    span, sentences = (0, len(text)), sentences_of(text)
    if not sentences or sentences[0].source != text or any(mark in text for mark in '"“?'):
        return []
    tokens = tokenise(text) if len(text) <= _LONGEST else []
    words = _without_names(_without_things(tokens), context, request)
    is_asker = context.message.sender.id == request.turn.message.sender.id
    if words and _is_covered(words, _PLEASANTRIES):
        return [Harmless(span=span)]
    if words and is_asker and _is_covered(words, _WHILE_ACTING, _echo(words, request)):
        return [Harmless(span=span, requests=(request.turn.id,))]
    sure = is_clear and request.act.sure and _LAUGHTER.isdisjoint(words)
    if words and _approves(words, request):
        # After someone else's "no" or "wait", an "agreed" or a "+1" may agree with them. In a vote it is a ballot.
        if _GRANTING.isdisjoint(words) and not acts_in(request.turn, OpenVote):
            acts = (act for one in context.recent if one.message.sender != context.message.sender for act in one.acts)
            sure &= not any(isinstance(act, Refuse | Hold) and act.request == request.turn.id for act in acts)
        return [Approve(span=span, request=request.turn.id, sure=sure)]
    if words and _is_covered(words, _NOT_YET):
        return [Hold(span=span, request=request.turn.id, sure=sure)]
    first = sentences[0].clauses[:1]
    if first and _is_covered(first[0].words, _NO) and not _YES.occur_in(first[0].after):
        return [Refuse(span=span, request=request.turn.id, sure=sure, plain=words == first[0].words)]
    return []


def _says_more(context: Context, requests: list[Filed[AskApproval]]) -> bool:
    """A quick look, which spares most chatter a full reading: it is no refusal, and has words that no list has."""
    words = trigger_words(context.text)
    if not words or not context.text[0].isalpha() or _NO.cues.length_at(words, 0):
        return False
    asked, names = " ".join(each.turn.message.text for each in requests).lower(), context.names
    strange = [word for word in context.words - _ALL.every_word if len(word) > 3 and word[:4] not in asked]
    most = 4 if _ABOUT_SOMETHING.cues.occur_in(words) else 1
    return len(strange) > most and sum(not names.is_part(word) for word in strange) > most


def read_ballot(context: Context) -> list[Act]:
    """A sure ballot on a motion is an answer too. A yes must be all that its message says."""
    for act in context.acts:
        if isinstance(act, Ballot) and act.sure and act.options in ((YES,), (NO,)):
            is_all = not (context.text[: act.span[0]] + context.text[act.span[1] :]).strip(" .!")
            if act.options == (NO,):
                return [Refuse(span=act.span, request=act.vote, plain=is_all)]
            return [Approve(span=act.span, request=act.vote, sure=is_all and act.binding)]
    return []


def _approves(words: list[str], request: Filed[AskApproval]) -> bool:
    if _is_covered(words, _WEAK_YES):
        return True
    # The "looks good" of "staging looks good" is not said of the request.
    says_yes = any(_YES.length_at(words, start) == end - start for start, end in _WHILE_APPROVING.spans(words))
    return says_yes and _is_covered(words, _WHILE_APPROVING, _echo(words, request))


def _echo(words: list[str], request: Filed[AskApproval]) -> set[int]:
    """Where an answer repeats the request from its verb on, as "yes, merge it" does. Part of a list narrows it."""
    asked = [token.word for token in tokenise(request.turn.words(request.act.span))]
    verb = term_of(next((word for word in asked if not word.endswith("ly")), asked[0]))
    repeatable = {"the", *asked} if {"and", ",", "+"}.isdisjoint(asked) else set()
    for start in range(len(words)):
        if is_akin(term_of(words[start]), [verb]):
            end = start + 1 + len(list(takewhile(repeatable.__contains__, words[start + 1 :])))
            beside = (at for at in range(max(0, start - 2), min(len(words), end + 1)) if words[at] in _AROUND_THE_VERB)
            return {*range(start, end), *beside}
    return set()


def _is_covered(words: Sequence[str], phrases: Phrases, also: set[int] | None = None) -> bool:
    return len(phrases.positions(words) | (also or set())) == len(words)


def _without_things(tokens: list[Token]) -> list[Token]:
    """Make a plain "thanks" of "thanks for the fix", and the like."""
    for start, end in _ABOUT_SOMETHING.spans([token.word for token in tokens]):
        thing = list(takewhile(lambda token: token.is_wordlike, tokens[end:]))
        if 0 < len(thing) <= 4 and all(token.word not in _STATING and not token.word.endswith("ed") for token in thing):
            thanks = Token("thanks", Shape.WORD, tokens[start].start, thing[-1].end)
            return [*tokens[:start], thanks, *_without_things(tokens[end + len(thing) :])]
    return tokens


def _without_names(tokens: list[Token], context: Context, request: Filed[AskApproval]) -> list[str]:
    """An answer may name the one who asked, and the asker anyone. Any other name stays, so nothing is sure."""
    asker = request.turn.message.sender.id
    names = context.names.names_in(tokens)
    idle = {
        at
        for name in names
        if asker in (context.message.sender.id, *name.who) or (name.start and tokens[name.start - 1].word == "thanks")
        for at in range(name.start, name.end)
    }
    return [token.word for at, token in enumerate(tokens) if at not in idle and token.word not in _PUNCTUATION]


def _meant(requests: list[Filed[AskApproval]], context: Context) -> tuple[Filed[AskApproval], bool]:
    """The request that a bare answer goes with, and whether it could go with nothing else."""
    message = context.message
    if message.reply_to:
        replied = next((each for each in requests if each.turn.id == message.reply_to), None)
        if replied or message.reply_to != message.thread:
            return replied or requests[0], replied is not None
    earlier = [*context.recent, *filter(None, [context.root])]
    for position, turn in enumerate(earlier):
        if asked := acts_in(turn, AskApproval):
            is_alone = not any(acts_in(other, AskApproval) for other in earlier[position + 1 : position + 2])
            return asked[0], is_alone
        if not _is_only_an_answer(turn):
            break
    return requests[0], False


def _is_only_an_answer(turn: Turn) -> bool:
    """Whether a message opens no matter of its own that a "yes" after it could answer."""
    return "?" not in turn.message.text and any(
        act.sure and (isinstance(act, Harmless) or (isinstance(act, Stance) and getattr(act, "plain", True)))
        for act in turn.acts
    )
