"""The forms in which people state a tally, someone's ballot, or a result."""

from collections.abc import Iterator

from core.acts.votes import ABSTAIN, Measure, Result
from core.readers.context import Context
from core.readers.rules.grammar import Form, Grammar
from core.readers.rules.votes.options import FILLERS, ORDINALS, SIDES, SLOTS, VOTE_NOUNS, option
from core.readers.rules.votes.scene import Scene
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause
from core.text.subjects import FUNCTION_WORDS, is_content, term_of
from core.text.tokens import Shape
from core.text.words import DIGIT

TALLYING = VOTE_NOUNS | words_in(
    "tally count result results score standings total totals recorded final current summary notes minutes record update"
)
GOING_ON = words_in("and so which")  # what follows is no part of the claim
_MOST_BALLOTS = 100_000


def _count(clause: Clause, at: int, _scene: Scene) -> Iterator[tuple[int, int]]:
    token = clause.tokens[at]
    if token.shape is Shape.NUMBER and token.number is not None and token.number % 1 == 0:
        if token.number < _MOST_BALLOTS:
            yield at + 1, int(token.number)
    elif token.word in ("no", "none") and clause.word(at + 1) in (
        "votes",
        "-1",
        "-1s",
        "abstentions",
        "nays",
        "against",
    ):
        yield at + 1, 0
    elif clause.words[at : at + 3] == ["not", "a", "single"]:
        yield at + 3, 0
    elif clause.words[at : at + 2] == ["a", "single"]:
        yield at + 2, 1


def _signed(clause: Clause, at: int, scene: Scene) -> Iterator[tuple[int, int]]:
    token = clause.tokens[at]
    if token.shape is Shape.SIGNED:
        yield at + 1, int(token.number or 0)
    elif token.word == "+" and at + 1 < len(clause.words):
        yield from _count(clause, at + 1, scene)


def _score(clause: Clause, at: int, scene: Scene) -> Iterator[tuple[int, tuple[int, ...]]]:
    """ "4-2", "4-2-1", "four to one", "4 votes to 1", "three each"."""
    for end, first in _count(clause, at, scene):
        end += clause.word(end) in ("vote", "votes")
        if clause.word(end) in ("each", "all", "apiece") and scene.call and len(scene.call.options) == 2:
            yield end + 1, (first, first)
        if clause.word(end) in ("-", "to") and end + 1 < len(clause.words):
            yield from ((last, (first, *others)) for last, others in _score(clause, end + 1, scene))
            nil = [(end + 2, 0)] if clause.words[end + 1] in ("nil", "nothing", "none") else []
            yield from ((last, (first, second)) for last, second in nil or _count(clause, end + 1, scene))


def _counted(clause: Clause, at: int, scene: Scene) -> Iterator[tuple[int, tuple[str, ...]]]:
    """An option, or the "0" of "five +1, one 0"."""
    yield from option(clause, at, scene)
    if clause.words[at] == "0" and scene.call and scene.call.may_be_motion and at + 1 == len(clause.words):
        yield at + 1, (ABSTAIN,)


def _heading(clause: Clause, at: int, _scene: Scene) -> Iterator[tuple[int, bool]]:
    """ "Vote count:", "For the minutes:"."""
    end = clause.words.index(":") if ":" in clause.words else 0
    if end > at and all(word in TALLYING or word in FUNCTION_WORDS for word in clause.words[at:end]):
        yield end + 1, True


def _ticket(clause: Clause, at: int, scene: Scene) -> Iterator[tuple[int, frozenset[str]]]:
    """A subject that is a numbered item: "PR-12"."""
    if any(character.isdigit() for character in clause.words[at]) and clause.tokens[at].shape is Shape.WORD:
        yield from SLOTS["topic"](clause.part(0, at + 1), at, scene)


_SLOTS = {
    **SLOTS,
    "count": _count,
    "signed": _signed,
    "score": _score,
    "counted": _counted,
    "ticket": _ticket,
    "heading": _heading,
}
_PARTS = {
    "hedge": """[[i am] pretty sure | i think|believe|reckon|see|mean|know | [it] looks|seems [like] | turns out
        | for the record|minutes | iirc|apparently|fwiw|remember|recall|note|as|reminder | so you|everyone know|knows
        | ([i] love | [i am] nice|glad|good|funny|shame|sad|now | can not believe) [that|how]
        | [i] told|telling (my|the|our {word} | {word}) [that]] [<time>]""",
    "time": "([on|in|during] {round} | [on] {when})",
    "scope": """(<time> | (on|in|for|about|of|at) {subject:topic} | so far | in [the] end | in total|all | as well
        | overall|total|altogether|either|yet|here|outright|apparently|iirc|remember | at all | right now | this time
        | i think|believe | last i checked|looked | by the way | after all | for the record|minutes | you know)*""",
    "end": "<scope> [and|so|which {rest}]",
    "it": "[it|its|that|this [one] | {round} | [{when}] {subject:topic}]",
    "is": "(is|'s|was|are|were | has|have been)",
    "got": "(<is> | got)",
    "n": """[only|exactly|all | at least =bound:at_least | at most =bound:at_most | about|around|roughly|like|~
        =bound:about]
        {n:count} [([out] of [the] | /) {among:count}]""",
    "voters": "(people|persons|person|players|player|members|member|agents|voters | of us|you|them)",
    "has": """[only] (has|have|got|gets|received|managed|took | had =past | has|have|'s got|received
        | is|'s|are|was|sits|stands|sitting [only] at|on | finished|ended [up] at|on|with | with)""",
    "came": "(<is> [at] | makes|leaves|went | stands at | came (to | out [at]) | finished|ended [up] [at])",
    "there": """[{heading} | {subject:topic} : | [the] [final] score|count|tally|result [<is>]] [its | <it> <came> =verb
        | there <is> | we [only] have|got|had | we are at | i count|counted|see|have | i make it]""",
    "figure": """(<n> vote|votes [went] [for|to|on] {option:named} =strong | <n> vote|votes {option:side} =strong
        | <n> [x =strong] {option:counted} [vote|votes =strong] | <n> for|to {option:named}
        | [vote|votes =strong] {option} [vote|votes =strong] [-] <n> [vote|votes =strong]
        | {option:named} <has> <n> [vote|votes =strong] =verb | <n> [<voters>] <voted> <choice> =strong
        | <n> <voters> (<chose> {option:named} | said|are|were {option:side}) =verb)""",
    "voted": """[have|has|had|'s] [both|all|each] (voted | cast [a|their|his|her] vote|votes|ballot|ballots
        | ended up voting | bothered (voting | to vote) | did vote)""",
    "sided": "((for|to | in favour of) =side:yes | (against | not to | to not) =side:no) {about:topic}",
    "choice": """([for | in favour of | to [eliminate|execute|lynch|elect|remove|use|do | go with|to|for] | out]
        {option:named} [out]
        | [with] [a] {option:side} [it|this|that | on|to|of {subject:topic}] | to {option:side} [{subject:topic}]
        | <sided> | [it|this|that] down =side:no | for herself|himself|myself|themselves|itself =self)""",
    "chose": "(picked|chose|backed|selected|supported | went|opted for|with)",
    "who": "[only =only] {people} [you|both|all|each|yourself|himself|herself] [originally|initially|first|earlier "
    "=earlier]",
    "not": "(did|has|have|had not [ever] | [has|have|had] never [once] =earlier) =negated",
    "ballot": "[team] ({option:named} vote|votes|voter|voters | {option:side} [vote|votes] | vote|votes <choice>)",
    "sole": """the only|lone|sole (one|ones|person|player ([who|that|to] (<voted> | vote|voting) <choice>
        | who|that <chose> {option:named} | [who|that said|was] {option:side} [it] | for {option:named}) | <ballot>)""",
    "margin": """[[by] {score} | with {n:count} vote|votes | by [only] {margin:count} [vote|votes] | fair and square
        | easily|narrowly|comfortably | by a landslide|mile | unanimously =also:unanimous
        | (unopposed | without [any] objection|objections|opposition | with no objections) =also:unopposed]""",
    "all": "(everyone [who voted] | [we|they] all [of us] [agents|members] | the whole|entire team|group|room)",
    "none": "(nobody | none [of us|you] | not (one | a single) person)",
    "contest": "[{subject:topic} | {round} | over|to|against {rival:named}] <margin> <end>",
}


def _grammar(*forms: Form) -> Grammar:
    return Grammar(*forms, slots=_SLOTS, parts=_PARTS, fillers=FILLERS)


def _signed_form(pattern: str) -> Form:
    return Form(f"{pattern} [{{rest}}]", measure=Measure.NET)


def _result(result: Result, pattern: str) -> Form:
    return Form(f"<hedge> {pattern}", result=result)


COUNTS = _grammar(
    Form("<hedge> [{subject:topic} <has>] <there> <figure> ([and|/|vs|to] <figure>)* [it|this|that] <end>"),
    Form("<hedge> <there> <n> (vote|votes | [<voters>] <voted>) <sided> <end> =strong"),
    Form("<hedge> {subject:topic} <has> <n> vote|votes =side:yes =loose <end> =strong"),
    Form("<hedge> <n> <voters> (objected =side:no =verb | abstained =side:abstain =strong) <end>"),
    Form("<hedge> <none> ((<voted> [for] | <chose>) {option:named} | abstained =side:abstain) <end> =strong", n=0),
    Form("<hedge> {option:named} (did|has not | never) get|got (any | a [single] | one) vote|votes <end> =strong", n=0),
    Form("<hedge> (<n> [<voters>] <voted> | turnout <is> [only] <n>) <end> =strong", measure=Measure.TURNOUT),
    Form("<hedge> (there <is> | we [only] had|got) <n> votes|ballots <end> =strong =loose", measure=Measure.TURNOUT),
    Form(
        "<hedge> <there> <n> [total] vote|votes|ballots [<is>] (cast|received|in|total|altogether | so far "
        "| in total|all) <end> =strong",
        measure=Measure.TURNOUT,
    ),
    Form(
        "<hedge> <there> [a|only|split] {score} [vote|split] [[for|to | in favour of] {option} [{about:topic}]] <end>",
        measure=Measure.SCORE,
    ),
    Form("{option:named} vs {rival:named} <is> {score} <end> =verb =strong", measure=Measure.SCORE),
    Form("{option:named} {n:signed} =strong =listed"),
    Form("{n:count} x {option:side} [{rest}] =strong"),
    _signed_form("{subject:ticket} [summary|result|vote|votes] [is] {n:signed} =strong"),
    _signed_form("[final] result|summary|total|vote|tally [is [at]] {n:signed} =strong"),
    _signed_form("<there> {n:signed} [(vote|votes | in favour) =strong]"),
)
TARGETS = _grammar(
    Form("<hedge> <who> (<voted> | <not> vote|voted) [with everyone|us|them] <choice> <scope> [{tail}]"),
    Form("<hedge> <who> (<voted> | <not> (vote|voted | cast a vote|ballot | bother (voting | to vote))) <scope>"),
    Form("<hedge> <who> (skipped|missed | sat out) the vote <scope> =negated"),
    Form("<hedge> ([there <is>] no | we (never got | did not get) a) vote [yet] from {people} <scope> =negated"),
    Form("<hedge> [we are | i am] waiting on|for {people} ('s vote | to vote) <scope> =negated"),
    Form("<hedge> everyone but|except {people} <voted> <choice> <scope> =negated =only"),
    Form("<hedge> neither {people} <voted> [<choice>] <scope> =negated"),
    Form("<hedge> <who> (<chose> | <not> pick|choose|back) {option:named} <scope> [{tail}] =weak"),
    Form("<hedge> <who> (abstained | <not> abstain|abstained) <scope> =side:abstain"),
    Form("<hedge> <who> (objected|opposed | <not> object|objected) [[to] {about:topic}] <scope> =side:no =weak"),
    Form("<hedge> <who> (backed|supported {about:topic} =side:yes | was|were <sided>) <scope> =weak"),
    Form("<hedge> <who> (said|put|wanted {option} in|on the vote|poll | was|were (a | [one of] the) <ballot>) <scope>"),
    Form("<hedge> <who> (gave [{subject:topic}] a | was|were [a] =weak) {option:side} [it] <scope>"),
    Form("<hedge> <who> (+1ed|upvoted =side:yes | -1ed|downvoted =side:no) [{subject:topic}] <scope>"),
    Form("<hedge> {people} 's [{round}] vote|ballot was|went <choice> <scope>"),
    Form("<hedge> ({people} <is> <sole> | <sole> (<is> | came|was from) {people} ['s]) <scope> =only"),
    Form(
        "<hedge> {people} switched|changed [his|her|their vote] [from {old:option}] to {option} <scope> =weak =earlier"
    ),
)
OUTCOMES = _grammar(
    _result(
        Result.WON,
        "([the] {option} [vote|votes] | i =self) [has|have] (won|wins | did|does not win =negated | has|have it "
        "| takes|took|edged (it | the vote) | came (first | out on top) | is|was elected|chosen|selected "
        "| is|was the|our [clear] winner) <contest>",
    ),
    _result(
        Result.WON,
        "([the] winner|result [of {topic}] [is|was] | <it> vote|poll went|was to|for) {option:named} <contest>",
    ),
    _result(Result.WON, "(we | the team|group|board|committee|room) voted <choice> <margin> <end> =loose"),
    _result(
        Result.AHEAD,
        "{option:named} (leads|beat|beats {rival:named} | leads | <is> (winning|leading|ahead | in the lead) "
        "| has|had|got|received ([the] most | more) votes [than {rival:named}]) <margin> <end>",
    ),
    _result(Result.LOST, "{option:named} [has] (lost | came last | <got> outvoted) <contest>"),
    _result(
        Result.MAJORITY,
        "([the|a] majority [of us] | most [people | of us]) (<voted> <choice> | <chose> {option:named}) <end>",
    ),
    _result(Result.MAJORITY, "{option:named} has|got|won a|the majority <end>"),
    _result(
        Result.WON,
        "<it> ([has] passed|passes|carried|carries | <got> approved|adopted|carried|passed|accepted | went|got through "
        "| did|does not (pass|carry | go|get through) =negated) <margin> (<end> | with {rest}) =side:yes =verdict",
    ),
    _result(
        Result.WON,
        "<it> ([has] failed|fails | motion|proposal fell|falls|lost | <got> (rejected|defeated | voted|shot down)) <margin> <end> =side:no =verdict",
    ),
    _result(
        Result.TIE,
        "(<it> | we) [<is> | ended|finished [up] [in] | we have] [not =negated] (a [{score}] tie|draw|deadlock "
        "| tied|deadlocked | a dead heat | dead even | an even split | split down the middle) [between {option:named} and {option:named}] [[at] {score}] <end>",
    ),
    _result(Result.TIE, "{option:named} and {option:named} [<is>] tied|level <end>"),
    _result(
        Result.UNANIMOUS,
        "(<it> | we|they) [<is>] [not =negated] ([a] unanimous [vote|decision] | a clean sweep) "
        "[(for | in favour of) {option:named} | {option:side}] <end>",
    ),
    _result(Result.UNANIMOUS, "{option:named} got|has (every [single] vote | all [of] the votes) <end>"),
    _result(Result.UNANIMOUS, "{word} were unanimous on {subject:topic}"),
    _result(Result.UNANIMOUS, "<all> (<voted> <choice> | <chose> {option:named} | (<is> | said) {option:side}) <end>"),
    _result(
        Result.UNOPPOSED,
        "(<none> [has] (objected|opposed|dissented | voted|said no|-1 | (voted | <is>) against) [[to] {about:topic}] "
        "| there <is> no objections [to {about:topic}] | no objections to|on {about:topic}) <end>",
    ),
)

VOTE_WORDS = VOTE_NOUNS | words_in("voted voting ayes nays noes abstained abstentions abstention upvoted downvoted")
_OF_TARGETS = words_in(
    "voted ballot abstained picked chose backed selected supported opted objected opposed switched changed +1ed -1ed "
    "upvoted downvoted voting bother skipped missed waiting"
)
_OF_TARGETS_TOO = Phrases(
    "went for|with, was|were against|in|a|for|+1|-1|opposed, 's vote, did vote, a +1|-1|thumbs, the only|lone|sole|vote|poll, "
    "vote from, vote yet, was|were one|the"
)
_OF_DENIALS = words_in("vote abstain object pick choose back")
_OF_OUTCOMES = words_in(
    "won wins win winner elected chosen selected takes leads winning leading ahead lead lost majority most passed "
    "passes pass carried carries carry approved adopted accepted through failed fails rejected defeated tie tied draw "
    "deadlock deadlocked heat unanimous everyone objected opposed dissented objections against voted ayes noes nays "
    "yeses nos chose picked beat beats came went took edged outvoted result fell falls even split sweep votes vote "
    "said unanimously"
)
_OF_FIGURES = words_in("votes nobody none single abstentions nays -1s")
_SMALL_NUMBERS = words_in("zero one two three four five six seven eight nine ten eleven twelve")
_OTHERS = words_in("everybody only favor favour pick object went gave yes no nobody none")
TRIGGERS = VOTE_WORDS | _OF_TARGETS | _OF_OUTCOMES | _SMALL_NUMBERS | _OTHERS | {DIGIT}
_KNOWN = words_in("day round original option").union(
    ORDINALS, COUNTS.words, OUTCOMES.words, TALLYING, *(each.first_words for each in SIDES.values())
)


def grammars_for(clause: Clause) -> list[Grammar]:
    """A cheap test of which ones may match."""
    words = set(clause.words)
    is_denial = not (words.isdisjoint(_OF_DENIALS) or words.isdisjoint(("not", "never")))
    is_target = is_denial or not _OF_TARGETS.isdisjoint(words) or _OF_TARGETS_TOO.occur_in(clause.words)
    numbers = (at for at, token in enumerate(clause.tokens) if token.number is not None)
    is_figure = not _OF_FIGURES.isdisjoint(words) or any(clause.word(at - 1) not in ("day", "round") for at in numbers)
    tests = (
        is_target,
        not _OF_OUTCOMES.isdisjoint(words),
        (is_figure and len(clause.words) > 1) or clause.word(0)[:1] == "+",
    )
    return [grammar for grammar, may_match in zip((TARGETS, OUTCOMES, COUNTS), tests, strict=True) if may_match]


def has_subject(clause: Clause, context: Context) -> bool:
    """Whether someone is named near its start."""
    tokens = clause.tokens[:8]
    return any(token.word in ("i", "you", "he", "she") for token in tokens) or bool(context.names.names_in(tokens))


def strange_terms(clause: Clause, context: Context) -> set[str]:
    """Those that only a vote's own words could account for in a tally or a result."""
    is_free = (at for at, each in enumerate(clause.tokens) if each.shape is Shape.SIGNED or each.word in GOING_ON)
    told = next((at + 3 for at, word in enumerate(clause.words[:2]) if word in ("told", "telling")), 0)
    tokens = clause.tokens[told : next((at for at in is_free if at or clause.word(0) != "so"), None)]
    strange = (
        token for token in tokens if token.shape is Shape.WORD and token.word not in _KNOWN and is_content(token)
    )
    return {term_of(token.word) for token in strange if not context.names.is_part(token.word)}
