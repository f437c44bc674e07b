"""Ballots in words: "I vote for Redis", "B for me", "+1", "changing my vote to no"."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from core.acts.votes import ABSTAIN, NO, YES, Ballot, Doubt
from core.readers.context import Context
from core.readers.rules import slots
from core.readers.rules.grammar import Match
from core.readers.rules.votes.options import FILLERS, grammar_of, is_turned, named, side
from core.readers.rules.votes.scene import Call, Scene, units_of
from core.record.entries import Turn
from core.text.mood import AUXILIARIES, CONDITIONS, NEGATIONS, WH_WORDS, is_asserted, is_guess, is_hearsay, is_question
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, sentences_of
from core.text.subjects import terms, terms_of

TRIGGERS = words_in("vote votes voting ballot unvote abstain abstaining abstention down")

LONGEST_ANSWER = 400  # in characters; in a longer message only an explicit ballot is sure
RELAYING = words_in("yes no aye nay favour favor against votes voting")

_PARTS = {
    "for": "[for | in favour of | (to | [that] we) [eliminate|execute|lynch|elect|remove|use | go with] | on | out]",
    "choice": "(<for> {option:write_in} [(and|+) {option}] | to {option:side} [{about:topic}] | <motion>)",
    "motion": "(for|to =side:yes | against =side:no) {about:topic} [{word} =unsure]",
    "after": """(please|today|tonight|here|out|thanks|cheers | thank you | as well | of course | for now|sure|real
        | this time | for|from me | from my side|end | on this [one] | all the way | all day [long] | 100 %
        | hands down | by (far | a mile) | every time | no question|contest | i think|guess|suppose|reckon [so]
        | i am afraid | {noise})* [(on|for|in|to|of) {subject:topic}] [in {round}] [{tail}]""",
    "mine": "(my [own|final|official] (vote|votes|ballot|pick|choice) | mine)",
    "i": "[i] [will|am|do|'d|must|shall] [going|like|got to | better] [have to]",
    "a": "[a|an|another | one more] [strong|firm|big|hard|definite|reluctant|easy|solid|clear|huge|weak]",
    "changing": "[i | i am | i will | i have] "
    "(changing|switching|flipping =changes | change|changed|switch|switched|move|moving|flip)",
}
_grammar = partial(grammar_of, parts=_PARTS, anyone=slots.anyone)
_EXPLICIT = _grammar("""
    (i <i> (vote|voting) | voting|#vote | [the] chair votes | <i> cast|casting a|my vote|ballot) <choice> <after>
    a|one|another vote for {option:named} (from me | here) <after>
    (vote|ballot) [{number}] {option} <after> =short
    ([i | i am] (cast|casting|adding|add) | you have) (<mine> <choice> | my [own] {option:side}) <after>
    <mine> [today] [is|'s|are|goes|go|remains|stays | will be] [with|a] <choice> <after>
    {option:named} (gets|has|is|remains | would be) <mine> <after>
    [please] put|count|mark|record me [down|in] [for|as|on] [a] {option} <after>
    <changing> <mine> [from {old:option}] to [a] {option:write_in} <after>
    (+1|:+1:) ([for|to|on] {option:named} | for {option:write_in} =new) <after>
    <i> (abstain|abstaining) [from voting] <after> =side:abstain
    <i> withdraw|withdrawing|retract|retracting|rescind|pull|pulling|remove|removing|scratch my vote|ballot|+1|-1
        <after> =out
    (([i am] taking | i take) (back my vote | my vote back) | (unvote|#unvote) [{old:option}]) =out
    ([i am] not voting | i will not vote | [i am] sitting this [one] out) [on this [one]] =out
""")
# These are ballots only in answer to a vote.
_ANSWERS = partial(_grammar, fillers=FILLERS - {"then", "even", "again"})("""
    [for me [is|its | it 's|is] | team | god|hell|heck | go on [then] | [its | it|that 's|is] a|an] <a> [for] {option}
        ([and|+|god] {option})* [ftw|+1|works|then | it is =told =unsure | sounds good|great|fun | is|sounds|works
        [good|fine|best|better] for|to|by me | go on | [lets] do it] <after> =bare
    (lets do|go|use|pick [with] | i am backing|picking|choosing | i meant | give me | [its | it] has|got to be
        | gotta be | going to have to say | i 'd|should (like | love =unsure) | i will have) {option} <after>
    (its | it is|'s) {option:named} for me <after>
    [all] (for =side:yes | against =side:no) it|this|that <after>
    (i am in | count me in | :raised_hand:|:raising_hand: =unsure) =side:yes =bare
    (i am <a> | [its | it 's|is | that 's] a|an <a>) [[all|down|up] for | [on] team | with] {option} [it|this|that]
        <after>
    i <i> (choose|pick|select|prefer|want|say|back|support|take|lean) {option} <after>
    [ill] <i> (go|going|sticking|stick|staying) [with|for] {option} <after>
    (<changing> [me] | make that|mine|it) [from {old:option}] [to] {option} <after>
    (i | [i am] happy to) (approve|agree|support =side:yes | object|oppose|reject|disagree =side:no) [it|this|that
        | {about:topic}] [as well]
    (yep|yup|yeah|y|absolutely | hell|heck yeah | seconded|approved) [go on] <after> =side:yes =bare
    (nope|nah|n|rejected | no way | absolutely|definitely|afraid not) <after> =side:no =bare
    {option:side} (from us | (sorry|its|bc|cos|coz|cuz | it|that 's|is | i need|hate|want|prefer
        | i like|love =unsure) [{rest}]) =bare
    [my] {round} {option} <after>
    ({option:offered} <after> | {option:named} (it | [please] {flourish}) | yes {flourish} =side:yes) =bare =loose
""")
_RELAYS = partial(_grammar, between=lambda clause, at, _: enumerate(clause.words[at:-1], at + 1))("""
    {voter:anyone} [is|'s|votes|says|said | is voting] [a|for] {option} [too]
    {voter:anyone} {rest:between} (is|'s|votes|vote|wants|voting) [a|for] {option} [{tail}]
""")
_SIGNS = {"+1": YES, ":+1:": YES, "-1": NO, ":-1:": NO, "0": ABSTAIN, "+0": ABSTAIN, "-0": ABSTAIN}
_OWN_BALLOT = Phrases("""
    my vote|ballot|mind|pick|+1|-1|objection|concern|veto, i vote|change, i am|will voting|vote|with, scratch that, nvm,
    on second thought|thoughts, i give in, convinced|persuaded me, i am convinced|persuaded|sold, never mind, count me,
    come|came round|around, changed|changing|switching|switch to, misread|misunderstood, i am out, move me,
    objection withdrawn|lifted, take that|it back, casting a, that +1|-1|vote|yes|no was
""")
_CHANGING = Phrases("""
    ->|switch|switching|switched|changed|changing|meant|instead|actually, on reflection, after all, now i,
    make that|it|mine, jk|kidding|typo|oops
""")
_ECHOES = Phrases("same, ditto, me too, likewise, agreed|agree, seconded, sure, fine, ok, lgtm, sgtm, sounds good, ^")
_JOINING = Phrases("same, ditto, me too, likewise, good|fair point, you are right")
_EXCEPTING = words_in("any anything anywhere anyone all everything not never ugh ew eww yuck oh")
_AFTER_AN_OPTION = words_in("as not over if unless provided")
_CONCEDING = words_in("outvoted overruled outnumbered")
_ONLY_A_PREFACE = words_in("seriously really wait honestly kidding")  # "no, seriously, ..."
_RELENTING = Phrases("that works|helps|addresses, works for me, happy now|with, fair enough, live with, lgtm, ok then")
_INDIFFERENT = Phrases("either way|is|works, not mind|care, no preference|opinion, neutral, pass")
_NOT_BINDING = Phrases("non-binding|nonbinding|nb, non|not binding")
_QUALIFYING = Phrases("but not|only, later, except, only, after, once, when, to|for not")
_UNITS = words_in("votes of errors failures degrees day days hour hours week minute % =")
_BEFORE_A_SIGN = words_in("am a my me also so ok yes yeah yep definitely big strong and")


def explicit_ballot(scene: Scene, units: list[Clause]) -> Ballot | None:
    """The last clause that says in so many words how the sender votes."""
    for unit in (part for each in reversed(units) for part in (each, *_after_a_preamble(each))):
        match = _EXPLICIT.match(unit, scene)
        is_aside = match and ((match["short"] and unit.offset > 3) or (match["new"] and not _is_write_in(match, scene)))
        if match and not is_aside and (ballot := _ballot(match, scene)):
            return ballot
    return None


def _after_a_preamble(unit: Clause) -> Iterator[Clause]:
    """ "After reading it again I vote for Redis", "thought it over and voting Redis"."""
    at = next((at for at, word in enumerate(unit.words[:8]) if at > 1 and word in ("i", "and")), 0)
    if at and (AUXILIARIES | NEGATIONS | WH_WORDS).isdisjoint(unit.words[:at]) and is_asserted(unit, at):
        yield unit.part(at)


def _is_write_in(match: Match, scene: Scene) -> bool:
    """ "+1 for Redis" chooses a name, where no motion is being voted on."""
    is_name = match.clause.tokens[-1].capital and match.clause.words[-1].isalpha() and len(match.clause.words) == 3
    return bool(is_name and scene.call and YES not in scene.call.options and match["option"][0][0] != "@")


def answer(scene: Scene, units: list[Clause]) -> Ballot | None:
    """Words that are a ballot because a vote is going on. A bare option must open a sentence."""
    found: list[tuple[Ballot, bool, bool]] = []
    for position, unit in enumerate(units):
        match = next((each for each in _ANSWERS.matches(unit, scene) if _is_an_answer(each, scene)), None)
        if match is None:
            continue
        is_vocative = scene.call and scene.call.is_election and len(units) > 1 and "because" not in unit.after[:2]
        is_opening = position == 0 or match.end - match.start > 1 or _is_led_up_to(unit, units, scene)
        is_opening = is_opening and (unit.words != ["no"] or _ONLY_A_PREFACE.isdisjoint(unit.after[:2]))
        if not (match["bare"] and is_vocative) and (ballot := _ballot(match, scene)):
            found.append((ballot, match["bare"], is_opening or bool(found)))
    ballots = [ballot for ballot, is_bare, _ in found if not is_bare][-1:] or [each[0] for each in found]
    if not ballots:
        return None
    options = tuple(dict.fromkeys(option for ballot in ballots for option in ballot.options))
    # From someone who has voted, "No, that's wrong" is more likely talk than a change of ballot.
    is_talk = len(units) > 1 and all(is_bare for _, is_bare, _ in found) and not is_first(scene)
    is_talk = is_talk and not any(_CHANGING.occur_in(unit.words) for unit in units)
    is_sure = ballots[0].sure and any(each[2] for each in found) and not is_talk
    return replace(ballots[0], options=options, sure=is_sure and (len(options) == 1 or _allows_several(scene)))


def _is_led_up_to(unit: Clause, units: list[Clause], scene: Scene) -> bool:
    """In someone's first ballot: "Hmm. Redis", "tough one, Redis", "sorry, no"."""
    is_plain = "?" not in scene.text and _EXCEPTING.isdisjoint(unit.before) and unit.offset < 5
    is_plain = is_plain and scene.call is not None and scene.call.id != scene.message.id
    may_cast = is_first(scene) or "changing" in scene.words
    return may_cast and (is_plain or unit.word(0) == "and" or unit.before[-1:] in ([], [":"], ["and"]))


def _is_an_answer(match: Match, scene: Scene) -> bool:
    """An option with other words is one only in someone's first ballot, amid the voting."""
    if match["told"] and scene.call and scene.call.turn.message.sender == scene.message.sender:
        return False  # from the caller, "Redis it is" is the result
    if match["loose"]:
        return is_first(scene) and scene.call is not None and len(scene.call.since or ()) < 3
    return not (match["bare"] and match["tail"]) or match["tail"][0] in _AFTER_AN_OPTION


def is_first(scene: Scene, option: str | None = None) -> bool:
    """Whether the sender has not voted yet, or not for that option."""
    cast = (each for each in scene.call.ballots if option in (None, *each.act.options)) if scene.call else ()
    return all(filed.turn.message.sender.id != scene.message.sender.id for filed in cast if filed.act.sure)


def signed_ballot(scene: Scene, units: list[Clause]) -> Ballot | None:
    """ "+1" and whatever follows it, at the start of a clause."""
    signs = [(unit, at) for unit in units for at, word in enumerate(unit.words) if word in _SIGNS]
    signs = [(unit, at) for unit, at in signs if unit.word(at + 1) not in _UNITS]
    signs = [(unit, at) for unit, at in signs if not unit.tokens[at].quoted and (unit.words[at] != "0" or at == 0)]
    if not signs or scene.call is None:
        return None
    (unit, at), options = signs[0], tuple(dict.fromkeys(_SIGNS[unit.words[at]] for unit, at in signs))
    if unit.words[at] == "0" and unit is not units[0]:
        return None
    before = unit.word(at - 1)  # ":" in "PR-12: +1"
    is_plain = at == 0 or before in _BEFORE_A_SIGN or (before == ":" and unit.word(at - 2)[-1:].isdigit())
    its_object = set(terms(unit.tokens[at + 1 :])) if unit.word(at + 1) in ("for", "to", "on") else set()
    is_elsewhere = its_object and its_object.isdisjoint(scene.call.terms) and not scene.call.act.informal
    is_qualified = _QUALIFYING.occur_in(unit.sentence.words[unit.offset + at :][:5])
    is_plain = is_plain and not (unit.words[at].startswith(":") and unit is not units[0] and len(scene.text) > 20)
    is_sure = is_plain and len(options) == 1 and not is_elsewhere and not is_qualified
    doubt = Doubt.REMARK if unit.words[at].startswith(":") else Doubt.UNCLEAR
    options = () if not is_plain and unit.word(at + 1) == "was" else options  # "that +1 was for the PR"
    ballot = Ballot(span=unit.span(), vote=scene.call.id, options=options, sure=is_sure, doubt=doubt)
    return _weighed(ballot, unit, at)


def _ballot(match: Match, scene: Scene) -> Ballot | None:
    call, unit = scene.call, match.clause
    if call is None or unit.tokens[match.start].quoted or (is_hearsay(unit, match.start) and not match["changes"]):
        return None
    if match["side"] in (YES, NO) and not call.may_be_motion:
        return None
    chosen = [(match["side"],)] if match["side"] else match.every("option")
    options = tuple(dict.fromkeys(option for each in chosen for option in each))
    is_sure = match.whole and (len(options) <= 1 or _allows_several(scene)) and not match["unsure"]
    if match["about"] and is_turned(call, match["about"]):
        options, is_sure = (YES, NO), False
    said = unit.text(*place) if (place := match.place("option")) else ""
    is_misheard = call.turn.message.spoken and said.istitle() and said.lower() not in call.turn.message.text.lower()
    ballot = Ballot(
        span=match.span,
        vote=call.id,
        options=options,
        withdraws=bool(match["out"]),
        sure=is_sure,
        heard_as=said if is_misheard and options[0] in call.act.options and YES not in call.act.options else "",
    )
    ballot = _weighed(ballot, unit, match.start)
    if ballot.doubt is Doubt.CONDITIONAL:
        return replace(ballot, options=tuple(dict.fromkeys((*options, *options_named(scene, list(scene.clauses()))))))
    return ballot


def _weighed(ballot: Ballot, unit: Clause, at: int) -> Ballot:
    words = unit.sentence.words
    ballot = replace(ballot, binding=not _NOT_BINDING.occur_in(words))
    # What follows a "+1" is often a remark of its own, so there a condition must come at once.
    end = unit.offset + (at + 1 if unit.words[at] in _SIGNS else len(unit.words))
    is_grudging = unit.words[-2:] in (["i", "suppose"], ["i", "guess"])
    if CONDITIONS.occur_in(words[: end + 4]) and not is_grudging:
        return replace(ballot, sure=False, doubt=Doubt.CONDITIONAL)
    if (is_question(unit) and "?" in words[end : end + 3]) or (is_guess(unit.part(0, at + 1)) and not is_grudging):
        return replace(ballot, sure=False, doubt=Doubt.REMARK)
    return ballot


def _allows_several(scene: Scene) -> bool:
    return scene.call is not None and scene.call.act.multiple


def relayed_ballots(scene: Scene, units: list[Clause]) -> Iterator[Ballot]:
    """ "Ana is +1", "ana: +1", "Ravi is out but he told me he's a yes"."""
    for sentence in dict.fromkeys(unit.sentence for unit in units) if scene.call else ():
        whole = sentence.part(0, len(sentence.words))
        parts = [whole, *(unit for unit in units if unit.sentence is sentence)] if len(whole.words) < 30 else []
        match = next(filter(None, (_RELAYS.match(part, scene) for part in parts if part.words)), None)
        if not (match and scene.call) or scene.message.sender.id in match["voter"] or is_question(match.clause):
            continue
        if match.end - match.start > 2 and not match.clause.words[match.start][-1].isdigit():
            ballot = Ballot(span=match.span, vote=scene.call.id, sure=False, doubt=Doubt.RELAYED)
            yield replace(ballot, options=match["option"], voter=match["voter"])


def options_named(scene: Scene, units: list[Clause]) -> tuple[str, ...]:
    found = (
        option
        for unit in units
        for at, token in enumerate(unit.tokens)
        if token.capital or len(token.word) > 1 or len(unit.words) < 4
        if token.word not in ("i", "me", "you", "he", "she", "him", "her")
        for _, options in named(unit, at, scene)
        for option in options
    )
    return tuple(dict.fromkeys(found))


def _may_relent(scene: Scene, words: list[str], options: tuple[str, ...]) -> bool:
    """Whether someone who has voted names only other options, answers a plea, or agrees with another ballot."""
    if not (call := scene.call) or call.is_election or call.act.informal or "?" in words or is_first(scene):
        return False
    if options and all(is_first(scene, each) for each in options):
        return NEGATIONS.isdisjoint(words) and ("me" in words or {"is", "'s", "has", "was", "are"}.isdisjoint(words))
    if not is_first(scene, NO) and _RELENTING.occur_in(words):
        return True
    last = next(iter(scene.just_before(1)), None)
    if last is None or last.message.sender == scene.message.sender:
        return False
    if "?" in last.message.text and last.id != call.id:
        is_asked = not is_first(scene, NO) and last.message.sender == call.turn.message.sender
        return is_asked or (is_addressed(last, scene) and not call.terms.isdisjoint(terms_of(last.message.text)))
    theirs = (option for act in last.acts if isinstance(act, Ballot) for option in act.options)
    return _JOINING.occur_in(words) and any(is_first(scene, option) for option in theirs)


def is_addressed(turn: Turn, context: Context) -> bool:
    return not terms_of(context.message.sender.name).isdisjoint(terms_of(turn.message.text))


def remark(context: Context, call: Call, *, is_active: bool, is_next: bool) -> Ballot | None:
    """Words that no form reads, and that may yet be a ballot."""
    scene, span = Scene(context, call), (0, len(context.text))
    cues = None if len(context.text) <= LONGEST_ANSWER or call.is_open_election else call.named_by | TRIGGERS
    sentences = [each for each in sentences_of(context.text) if cues is None or not cues.isdisjoint(each.trigger_words)]
    units = [unit for sentence in sentences for unit in units_of(sentence)]
    words = [word for sentence in sentences for word in sentence.words]
    is_short, in_thread = cues is None and len(words) <= 12, context.message.thread == call.id or call.is_above
    options = options_named(scene, units) if call.options != (YES, NO) and (call.act.options or is_active) else ()
    if not _CONCEDING.isdisjoint(words):
        return None
    if (is_active or options) and (_OWN_BALLOT.occur_in(words) or (is_short and _may_relent(scene, words, options))):
        return Ballot(span=span, vote=call.id, sure=False)
    if is_active and (is_short or is_next) and call.may_be_motion and "?" not in words:
        sides = (side(unit, at, scene) for unit in units for at, word in enumerate(unit.words) if word != "for")
        options = tuple(dict.fromkeys(option for each in sides for _, (option,) in each))
    if options and not NEGATIONS.isdisjoint(words) and is_short:
        options = call.options or options
    if options and (_CHANGING.occur_in(words) or (is_short and "i" in words and "voted" not in words)):
        return Ballot(span=span, vote=call.id, options=options, sure=False)
    if call.is_announced and not (options and YES not in call.options):
        return None
    is_terse = is_next and 0 < len(words) <= 6
    may_be_any = is_active and (is_terse or _INDIFFERENT.occur_in(words) or _ECHOES.length_at(words, 0))
    is_reminder = context.message.sender == call.turn.message.sender and {"bump", "bumping", "reminder"} & {*words}
    if options or in_thread or is_reminder or (may_be_any and is_short and "?" not in words and call.is_asked):
        return Ballot(span=span, vote=call.id, options=options, sure=False, doubt=Doubt.REMARK)
    return None
