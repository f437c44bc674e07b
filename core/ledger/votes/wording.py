"""The ways in which people word a ballot, as named lists."""

from functools import lru_cache

from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, Sentence
from core.text.subjects import ADVERBS
from core.text.tokens import Shape

# A ballot in so many words, which opens a vote even where nobody called one.
CASTING = Phrases("""
    i vote|votes, i must vote, chair votes, i am voting, i will vote, i now|also|still|too|hereby|just|do vote,
    i am also|still|now|definitely voting, my vote|ballot|votes is|are|goes|go|:|'s|=,
    my own|final vote|ballot is|goes|:, my vote will go, my vote for|to, cast|casting my vote|ballot,
    another|my vote for, change|changing|switch|switching|move|moving|update|updating my vote|ballot, count my vote,
    vote from me, i will be voting, i 'd|would like to vote
""")
# These are ballots where a vote is open and what follows is one of its options.
CHOOSING = Phrases("""
    voting, vote, +1, :+1:, i choose|pick|select|back|support|say|go|nominate|endorse|favour, mine is|'s,
    i will|shall|'d|would go|take|pick|choose|back|say|vote, i am going|with|for|on|team|picking|backing|choosing,
    going|go|sticking|stick|staying with|for, put me down, count me, mark me, sign me up,
    my pick|choice|answer|preference is|:, switch|switching|change|changing|moving|flip|flipping,
    switch|move|change me|mine, make|mine that|it|is, team, has|got to be, gotta be|go, one more for, another for,
    another one for, i want|prefer, i am a
""")
CHOSEN = Phrases("""
    for|from me, gets|has my vote, gets mine, works best|better for me, is my vote|pick|choice, +1, :+1:, all the way,
    all day, ftw, please
""")
CHANGING = Phrases("""
    put me in, switch|switching|switched, change|changing|changed, actually, second thought|thoughts, instead,
    convinced, flip|flipping, make that, scratch, reconsidered, come|came around|round, meant, won me, take back|that,
    persuaded, my mind
""")
REFUSING = Phrases("""
    not, never, no, against, -1, :-1:, over, instead of, rather than, than, from, anything|anyone but, except, veto,
    nor, sorry, drop, ditch
""")
LINKS = words_in("for to with on the a an option is goes be : = - go as down in of it me mine my vote")
# May stand beside a bare ballot without making it anything else.
PADDING = ADVERBS | words_in(
    "the it for me from please again sure of course lol i think guess as well here same all way day option one is "
    "then thanks a big hard strong firm easy easily hell heck now vote def obv ofc imo imho baby ok and so yes tbh "
    "myself mate lads man weak proposer motion proposal sorry 100 % binding non-binding my this time on that emphatic "
    "resounding reluctant reluctantly soft lets go do with"
)

FIRM_YES = Phrases("""
    yes, aye, yea, yay, y, yep|yup, approve|approved, accept, support, plus one|1, :+1:, :white_check_mark:, in favour,
    i approve|support, i am in favour, i am for it
""")
FIRM_NO = Phrases("""
    no, n, minus one|1, :-1:, :x:, decline, deny|denied, nay, nope, nah, reject|rejected, against, opposed|oppose, veto,
    i object|oppose|reject, i am against|opposed, not in favour, i am not in favour, objection
""")
SOFT_YES = Phrases("""
    yeah|ya|yah|ye|yess|yesss|yas, sure, ok, agree|agreed, i agree|concur, concur, lgtm|sgtm|wfm,
    works|fine|good|ok for|by|with me, sounds|looks|seems good|great|reasonable|fine|sensible|right|ok, fine,
    no objection|objections|problem|concerns, go for it, do|ship|merge it, lets do|go, count me in,
    i am in|down|game|fine|ok|good|happy, on board, all for, good|great idea|call|plan, love|like it|this|that,
    absolutely|definitely, second|seconded, why not, makes sense, ack, thumbs up, for
""")
PRAISE = Phrases("""
    lgtm|sgtm, agree|agreed, sounds|looks|seems good|great|reasonable|fine|sensible, good|great idea,
    no objection|objections, fine|ok|good by|with me, go for it, in favour, :+1:
""")
SOFT_NO = Phrases("""
    disagree, i disagree, rather not, not for me, not a fan, not convinced|keen|yet|now, bad idea, please do not,
    pass, absolutely|definitely not, can not support, do not like|agree|want, thumbs down, nack,
    i am out
""")
SECONDING = Phrases(
    "same, ditto, me too|three, likewise, seconded, second that, what he|she|they said, this, ^, i am with"
)
FOLLOWING = Phrases("same as, i am with, agree|agreeing|siding with, seconding, i second, what, ditto, with, like")
ABSTAINING = Phrases("abstain|abstaining|abstention, i am neutral, neutral, recuse|recusing")
SITTING_OUT = Phrases("""
    not voting, will|do not vote, sit|sitting this|it, staying|stay out, withdraw|withdrawing|retract|retracting,
    disregard|void|forget|drop|scratch|pull|pulling|remove|cancel|strike|rescind|ignore|discard|rescinding|removing
    my vote|ballot|+1|-1,
    no vote from me, take|taking back my, take|taking my vote|+1|-1 back, count me out, scratch that vote,
    my vote does not, no preference|opinion, no strong preference|opinion|feelings, do not mind|care,
    not fussed|bothered, either is|works, happy|fine either way, happy|fine with either
""")
RELAYING = Phrases("""
    told|asked|texted|messaged|dmed me, on behalf, proxy, pass|passing on|along, his|her|its|their vote|ballot,
    relaying, both voting|vote|say, text|message|email from, he|she votes|says|wants|said|picks,
    he|she is|'s +1|-1|a|for|voting|in|against, says he|she|they, voting for him|her|them
""")
# Words with which someone may be taking a side, though we cannot tell which.
LEANING = Phrases("""
    yes, aye, nay, against, favour, say|is|a|am no, no from|for|also|too, for it|me|this, from me, count me,
    i am in|out|for|with|down, support, oppose, prefer, first|second|last|other|same|cheaper|former|latter one|option,
    the former|latter, my pick|choice, me too, rather, mine, me down, all the way
""")
_RECONSIDERING = Phrases("""
    scratch|ignore|disregard|strike that|me, nvm, never mind, take that|it back, wait no, i meant, other one,
    oops meant, misclick|misread, withdrawn|retracted|rescinded, my objection|veto|block|concern|-1|+1, that -1|+1,
    -1|+1 was, stop blocking, you win, with the majority|group|flow|rest, along with, on board, no longer,
    you are right, fair enough, can live with, i give in|up, i fold, make it unanimous, second thought|thoughts,
    wrong one, other column|side|option, move|switch me, make mine, can i change|switch, s /
""")
LATENESS = Phrases("late, still counts|count|open, missed the")

_OUTCOMES = words_in(
    "won wins winning winner leads leading lost passes passed carries carried fails failed tally tie tied unanimous "
    "unanimously result results majority voted"
)
_BEFORE_A_LABEL = words_in("option vote for to on")
_COUNTED = words_in(
    "votes vote yes no yeses noes nos ayes nays +1 -1 +1s -1s x for against in people of approve reject"
)


def reconsiders(words: list[str]) -> bool:
    """Whether someone who has voted may be going back on it."""
    is_about_ballot = len(words) <= 4 or not {"vote", "mind", "me", "mine", "ballot"}.isdisjoint(words)
    return _RECONSIDERING.occur_in(words[:12]) or (is_about_ballot and CHANGING.occur_in(words))


@lru_cache(maxsize=4096)
def reports_a_count(sentence: Sentence) -> bool:
    """Whether a sentence talks about the ballots, and so is none itself."""
    if not _OUTCOMES.isdisjoint(sentence.words) and not CASTING.occur_in(sentence.words):
        return True
    return any(map(_has_count, sentence.clauses))


def _has_count(clause: Clause) -> bool:
    for position, token in enumerate(clause.tokens):
        if token.shape is Shape.SIGNED and 1 < abs(token.number or 0) < 100 and len(clause.sentence.words) > 1:
            return True
        is_small = token.shape is Shape.NUMBER and token.number in range(1, 100) and token.word != "one"
        is_label = clause.word(position + 2) == "me" or clause.word(position - 1) in _BEFORE_A_LABEL
        if is_small and not is_label and clause.word(position + 1) in _COUNTED:
            return True
    return False
