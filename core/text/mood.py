"""Whether words assert something: the one place that knows questions, conditions, wishes, hearsay and jokes."""

from core.text.phrases import Phrases, words_in
from core.text.sentences import CONJUNCTIONS, Clause, Sentence
from core.text.tokens import Shape

AUXILIARIES = words_in("am is are was were do does did has have had can could will would shall should may might")
WH_WORDS = words_in("who whom whose what when where why how which")
NEGATIONS = words_in("not never no nobody neither nor none nothing without")
# Said for the flow of talk, and no part of what is stated.
INTERJECTIONS = words_in(
    "ok so and but well oh ah hey hi hmm um uh wait also btw fyi lol ugh wow nice great cool alright right yeah anyway "
    "sorry oops omg haha actually honestly tbh plus then now yay phew fine"
)

_INVERTED_SUBJECTS = words_in("i we you he she they it that this there the anyone someone everyone nobody our any a")
_QUESTION_TAGS = words_in("right correct no yes yeah ok eh huh or not is was did it he she they we true really")
CONDITIONS = Phrases("""
    if, unless, whether, assuming, suppose, supposing, provided, providing, as|so long as, whichever, whoever,
    once we|you|it|the|i|he|she|they|that|everyone, on condition, subject to, pending, otherwise, imagine, pretend,
    hypothetically, lets say, in theory, conditional, conditionally, contingent
""")
_ELLIPTICAL_CONDITIONS = Phrases("""
    if not, if i recall|remember|count|counted, if i am not mistaken|wrong, if memory serves, if i am counting|reading,
    in case you|anyone missed, if you scroll|look|check, if anyone|they|someone asks|ask|wonders
""")
_COUNTERFACTUAL = words_in("would 'd could might")
_ASKING = words_in("asked asking told said answered replied confirmed about on")
_UNREAL = Phrases("""
    would, 'd, could, should, might, must, need|needs|needed, require|requires|required, want|wants|wanted,
    hope|hoping|hoped|hopefully, wish|wished, expect|expecting|expected, predict, bet, lets, please, make sure, ensure,
    until, once, whenever, when, before, supposed to, has|have to, ought, try|trying, almost, nearly, basically,
    practically, virtually, pretty much, ideally, dreamt, may have|be|not|get|win, to get|reach|pass|win|make, it takes,
    rather, prefer, looking|waiting|aiming for, no way, call that|it|this, e g, like if
""")
_REQUIRING = Phrases("need|needs|needed|require|requires|required|must, has|have to")
_AFTER_WILL_THE_NAME = words_in("was is did has said")
_LIMITING = Phrases("after|before that|then, this hour, lately, recently")
_FUTURE = Phrases("will, going to, about to, plan|planning to")
_GUESSES = Phrases("""
    maybe, perhaps, possibly, probably, presumably, likely, i guess, my guess, guessing, not sure|certain, unsure,
    dunno, no idea, wonder|wondering, i doubt, not confirm|verify, tell me, do not know|think|believe|remember|recall,
    can not tell|remember|recall|say, i assume|suspect|suppose, assumed, could|might|may be wrong
""")
DOUBTING = Phrases("i do not think|believe, i do not think|believe that")
PROPOSALS = Phrases("""
    proposal|propose|proposing|proposed, suggest|suggestion|suggesting, idea, how|what about, what if, why not, lets,
    should|shall|can|could we, we could|should|might, recommend|recommending, i 'd, i would, thinking of|about,
    tentative|tentatively, option, motion, i move
""")
_HEARSAY = Phrases("""
    said|says|say|saying, claim|claims|claimed|claiming, told|tells|telling, wrote|writes, reads, thought|thinks,
    according to, heard, rumour|rumor, supposedly, allegedly, insists|insisted, reported|reports, believes, reckons,
    not true|like|that, untrue, false|wrong that, deny|denied, example, typed, posted, announced, stated|states
""")
_FIGURES_OF_SPEECH = Phrases("""
    just saying, that said, safe|have|sad|happy|sorry to say, i 'd say, not|never heard, i heard|hear, according to my,
    thought to, not said|told, heard about|of
""")
_DISPUTES = Phrases("""
    is|'s|was|are wrong|false|nonsense|incorrect|untrue|rubbish|bs|mistaken|ridiculous,
    is|'s|was just|simply|plain|totally|obviously wrong|false|nonsense|not, is|'s|was not true|right|correct|what,
    is|'s|was a lie|myth|typo|mistake|joke, scratch that, which he|she|they did not, which he|she|they definitely|never,
    never mind, nvm, oh wait, wait no, ignore that|me, my ass|foot
""")
_JOKES = Phrases("""
    / s, jk, j / k, kidding, joking, :joy:, :rofl:, :rolling_on_the_floor_laughing:, :skull:, :wink:, :clown_face:,
    :upside_down_face:, :stuck_out_tongue:, :stuck_out_tongue_winking_eye:, in my heart|dreams|head|mind, in spirit,
    in body, yeah right, said nobody, mentally, spiritually, morally, ; ), ; - ), : p, : - p
""")


def lead_in(clause: Clause) -> int:
    """How many of a clause's first tokens are only interjections and decoration."""
    position = 0
    while position < len(clause.words) - 1 and (
        clause.words[position] in INTERJECTIONS
        or (clause.words[position] in CONJUNCTIONS and clause.words[position] != "which")
        or not clause.tokens[position].is_wordlike
    ):
        position += 1
    return position


def has_question_mark(sentence: Sentence) -> bool:
    return "?" in sentence.words and any(
        token.word == "?" and not token.quoted and not sentence.source[token.end : token.end + 1].isalnum()
        for token in sentence.tokens
    )


def opens_question(clause: Clause) -> bool:
    start = lead_in(clause)
    while clause.tokens[start].shape is Shape.MENTION and start + 1 < len(clause.words):
        start += 1
    first, second = clause.word(start), clause.word(start + 1)
    if first in AUXILIARIES and clause.tokens[0].shape is not Shape.MENTION:
        inverted = clause.word(start + 2) if second == "not" else second
        return inverted in _INVERTED_SUBJECTS or has_question_mark(clause.sentence)
    if first in WH_WORDS:
        return first != "which" or not clause.offset
    return first in ("anyone", "any") or (first in AUXILIARIES and second in ("you", "we", "i"))


def is_question(clause: Clause) -> bool:
    """In "Bo never replied, can someone ping him?" only the second clause asks."""
    clauses = clause.sentence.clauses
    first = next((other for other in clauses if opens_question(other)), None)
    if first and first.offset < clause.offset + len(clause.words):
        return has_question_mark(clause.sentence) or first.offset >= clause.offset
    if first or not has_question_mark(clause.sentence):
        return first is not None and _QUESTION_TAGS.issuperset(first.words)
    # A short last clause with a point of its own ("it's a tie, coin flip?") takes the question mark with it.
    last = clauses[-1]
    is_own_question = 1 < len(last.words) <= 4 and not any(t.number or t.word in _QUESTION_TAGS for t in last.tokens)
    return not (is_own_question and last.offset >= clause.offset + len(clause.words) and len(clause.words) > 3)


def is_conditional(clause: Clause) -> bool:
    """Whether the clause is a condition or hangs on one. A condition on a later consequence does not count."""
    words = clause.sentence.words
    if words[0] in ("had", "were") and words[1:2] != ["a"] and not _COUNTERFACTUAL.isdisjoint(words):
        return True  # "Had Bo not been there, we would ..."
    end = clause.offset + len(clause.words)
    later = (other for other in clause.sentence.clauses if other.offset >= end)
    end = next(
        (
            other.offset
            for other in later
            if not CONDITIONS.length_at(other.words, other.words[0] in ("but", "only")) and "only" not in other.words
        ),
        len(words),
    )
    return any(start < end and _is_a_condition(words, start) for start, _ in CONDITIONS.spans(words))


def _is_a_condition(words: list[str], start: int) -> bool:
    """Not "if I recall", nor the "if" of "never told me if it works"."""
    is_reported = words[start] in ("if", "whether") and not _ASKING.isdisjoint(words[max(0, start - 3) : start])
    return not is_reported and not _ELLIPTICAL_CONDITIONS.length_at(words, start)


def is_guess(clause: Clause, *, doubting: bool = False) -> bool:
    end = clause.offset + len(clause.words)
    afterthought = clause.after if len(clause.after) <= 7 and "so" not in clause.after else []
    words = clause.sentence.words[:end]
    # A guess about a consequence leaves its stated reason asserted.
    reason = max(
        (at for at, word in enumerate(words) if word in ("because", "since") or words[at - 1 : at + 1] == [",", "as"]),
        default=0,
    )
    if doubting and (found := DOUBTING.find(words)):
        reason = max(reason, found[1])
    said = [*words[reason:], *afterthought]
    return any(said[start - 1 : start + 1] != ["had", "no"] for start, _ in _GUESSES.spans(said))


def is_limited_in_time(clause: Clause) -> bool:
    """ "... since lunch" and "... since", but not the "since" that gives a reason."""
    return (
        (clause.after[:1] == ["since"] and len(clause.after) <= 5)
        or _LIMITING.occur_in(clause.words)
        or clause.after[:1] == ["while"]
    )


def is_joke(words: list[str]) -> bool:
    return _JOKES.occur_in(words)


def is_taken_back(words: list[str]) -> bool:
    """Whether words that follow a statement dispute it."""
    return _DISPUTES.occur_in(words)


def is_hearsay(clause: Clause, position: int) -> bool:
    words = clause.sentence.words[: clause.offset + position]
    turn = max((at for at, word in enumerate(words) if word in ("but", "because", "so", "since")), default=0)
    idle = _FIGURES_OF_SPEECH.positions(words)
    # What people say that they told others is their own word.
    if clause.offset > 1 or words[:1] in (["told"], ["telling"]):
        own = (at for at, word in enumerate(words) if word in ("told", "telling"))
        idle.update(at for at in own if not at or words[at - 1] in ("i", ","))
    return any(start >= turn and start not in idle for start, _ in _HEARSAY.spans(words))


def is_unreal(clause: Clause, position: int, *, future: bool = False) -> bool:
    """Whether a wish, a need or a plan governs the word at that position. With `future`, "will" states a fact."""
    words = clause.words[: position + 1]
    if words[-3:-1] == ["could", "not"]:
        return False
    if words[0] == "will" and (clause.word(1) in _AFTER_WILL_THE_NAME or clause.word(1).endswith("ed")):
        words = words[1:]
    return _UNREAL.occur_in(words[:-1]) or (not future and _FUTURE.occur_in(words[:-1]))


def is_asserted(
    clause: Clause,
    position: int,
    *,
    future: bool = False,
    asking: bool = False,
    needs: bool = False,
    doubting: bool = False,
) -> bool:
    """Whether the speaker states, as their own, the thing that turns on the word at that position.

    With `asking`, a question mark that ends a later clause is not held against it. With `needs`, a requirement
    ("every PR needs two approvals") states a rule. With `doubting`, "I don't think Bo came" says that he did not.
    """
    return not (
        clause.tokens[position].quoted
        or (is_question(clause) and not (asking and len(clause.after) > 2 and not opens_question(clause)))
        or is_conditional(clause)
        or (
            is_unreal(clause, position, future=future)
            and not (
                needs
                and _REQUIRING.occur_in(clause.words[1:position])
                and {"would", "should", "could", "might"}.isdisjoint(clause.words)
                and clause.word(lead_in(clause)) not in ("we", "i")
            )
        )
        or is_guess(clause, doubting=doubting)
        or is_hearsay(clause, position)
        or is_taken_back([*clause.words[position:], *clause.after])
    )
