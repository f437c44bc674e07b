"""The forms in which people state a tally, someone's ballot, or a result."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from core.acts.votes import ABSTAIN
from core.readers.context import Context
from core.readers.rules.grammar import Grammar
from core.readers.rules.votes.options import ORDINALS, SIDES, SLOTS, VOTE_NOUNS, grammar_of, option
from core.readers.rules.votes.scene import Scene
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause
from core.text.subjects import FUNCTION_WORDS, is_content, term_of
from core.text.tokens import Shape, Token
from core.text.words import DIGIT, trigger_words

TALLYING = VOTE_NOUNS | words_in(
    "tally count result results score standings total totals recorded final current summary notes minutes record update"
)
GOING_ON = words_in("and so which i we he she they lets idk")  # what follows is no part of the claim
_NONE = Phrases("no|none votes|-1|-1s|abstentions|nays|against, not one, not a single")
_MOST_BALLOTS = 100_000


def _count(clause: Clause, at: int, _scene: Scene) -> Iterator[tuple[int, int]]:
    token = clause.tokens[at]
    if token.shape is Shape.NUMBER and token.number is not None and token.number % 1 == 0:
        if token.number < _MOST_BALLOTS:
            yield at + 1, int(token.number)
    elif length := _NONE.length_at(clause.words, at):
        yield at + (length if token.word == "not" else 1), 0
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


_PARTS = {
    "glad": "nice|glad|good|great|funny|shame|pity|sad|now|pleased|happy|delighted|sorry|surprised|weird|given|noted",
    "hedge": """[[i am] pretty sure | [i|we] think|believe|reckon|see|mean|know|note | [it] looks|seems [like]
        | turns out | for the record|minutes | iirc|apparently|fwiw|remember|recall|as|reminder | can not believe
        | so you|everyone know|knows | (i love | [i am] <glad>) [to see|hear|say|report|announce]
        | the record shows | ([i] told|telling | i will tell) [my|the|our] {word} | letting [the] {word} know]
        [that|how] [<time>]""",
    "time": "([on|in|during] {round} | [on] {when})",
    "scope": """(<time> | (on|in|for|about|of|at|from) {subject:topic} | did not he|she|they|it | so far
        | in [the] end | in total|all | as well|usual
        | overall|total|altogether|either|yet|here|outright|apparently|iirc|remember | at all | right now
        | this time | [as] i think|believe|recall | last i checked|looked | by (the way | my count) | after all
        | for the record|minutes | when we voted | by the vote | at least =bound:at_least | {noise} | you know)*""",
    "end": f"<scope> [{'|'.join(sorted(GOING_ON))} {{rest}} | same as {{rest}}]",
    "it": "[it|its|that|this [one] | {round} | [{when}] {subject:topic}]",
    "is": "(is|'s|am|was|are|were | has|have been)",
    "got": "(<is> | got) [duly|narrowly]",
    "n": """[only|exactly|all|the | at least =bound:at_least | at most =bound:at_most | about|around|roughly|like|~
        =bound:about] {n:count} [([out] of [the] | /) {among:count}]""",
    "voters": "(people|person|players|player|members|member|agents|agent|voters|directors|reviewers | of us|you|them)",
    "gained": "got|received|managed|took|won|drew|pulled|obtained|earned|secured|collected|polled|scraped",
    "has": """[only] (has|have|gets | [has|have|'s] <gained> | had =past | finished|ended [up] at|on|with
        | with | is|'s|are|was|sits|stands|sitting [only] at|on)""",
    "came": "(<is> [at] | makes|leaves|went | stands at | came (to | out [at]) | finished|ended|closed [up] [at|with])",
    "there": """[{heading} | {subject:topic} : | [the] [final] score|count|tally|result|final [<is>]] [its
        | there <is> | <it> <came> =verb | i|we [only] [have] have|got|had | we are at | i count|counted|see =verb
        | i make it =verb]""",
    "figure": """(<n> [{subject:topic}] vote|votes [went] [for|to|on] {option:named} =strong | <n> vote|votes
        {option:side} =strong | <n> [x =strong] {option:counted} [vote|votes =strong] | <n> for|to {option:named}
        | {option:named} 's <n> | [vote|votes =strong] {option} [vote|votes =strong] [-] <n> [vote|votes =strong]
        | {option:named} <has> <n> [[{subject:topic}] vote|votes =strong] =verb | <n> [<voters>] <voted> <choice>
        =strong | <n> <voters> ((<chose> | went|said) {option:named} | said|are|were {option:side}) =verb)""",
    "own": "[a|an|the|this|that|my|his|her|their|its|your|any]",
    "voted": """[have|has|had|'s] [both|all|each] (voted | cast|gave|threw|put [a|his|her|their|its]
        vote|votes|ballot|ballots [in] | ended up voting | bothered (voting | to vote) | did vote)""",
    "sided": "((for|to | in favour|support of) =side:yes | (against | not to | to not) =side:no) {about:topic}",
    "choice": """([for|behind | in favour of | to [eliminate|execute|lynch|elect|remove|use|do | go with|to|for]
        | out] {option:named} [out|it|him|her|them | the {subject:topic}] | [with|for] [a] {option:side} [it|this|that
        | on|to|of {subject:topic}] | to {option:side} [{subject:topic}] | <sided> | [it|this|that] down =side:no
        | for herself|himself|myself|themselves|itself =self)""",
    "chose": "(picked|chose|backed|selected|supported | went|opted|stuck|sided|plumped for|with)",
    "who": "[only =only] {people} [you|both|all|each|yourself|himself|herself] [originally|initially|first|earlier "
    "=earlier]",
    "not": "(did|has|have|had|'s not [ever|yet] | [has|have|had] never [once] =earlier) =negated",
    "vote": """[bother|bothered [to] | get|got round|around to] (vote|voted|voting
        | cast|give|given|submit <own> vote|ballot | get|got|put <own> vote|ballot in | (participate
        | take part) in|on <own> vote|voting)""",
    "ballot": """({option:named} vote|votes|voter|voters|side | {option:side} [vote|votes|side] | vote|votes <choice>
        | dissenter|dissent|objection =side:no)""",
    "sole": """(alone in voting <choice> | the only|lone|sole|single (<ballot> | one|ones|person|player ([who|that|to]
        (<voted> | vote|voting) <choice> | (who|that <chose> | for) {option:named} | [who|that said|was] {option:side}
        [it])))""",
    "margin": """[[by] {score} | with {n:count} [vote|votes] | by [only] {margin:count} [vote|votes]
        | fair and square | [pretty|quite|very] easily|narrowly|comfortably|handily|convincingly
        | by a landslide|mile | (unanimously | by everyone) =also:unanimous | (unopposed | (without [any
        | a single] | with no|zero) (objection|objections|opposition|dissent | [vote|votes|one] against))
        =also:unopposed]""",
    "all": """(everyone [who voted] | [we|they] all [of us] [agents|members] | the whole|entire team|group|room
        | every [single] one|person|member)""",
    "body": "(we | [the] team|group|board|committee|room|panel|council|club)",
    "none": "(nobody | no <voters> | none [of us|you] | not (one | a [single]) person|soul)",
    "contest": "[[{when}] {subject:topic} | {round} | over|to|against {rival:named}] <margin> <end>",
}


_SLOTS: dict[str, Any] = {each.__name__[1:]: each for each in (_count, _signed, _score, _counted, _ticket, _heading)}
_grammar = partial(grammar_of, parts=_PARTS, **_SLOTS)
COUNTS = _grammar("""
    <hedge> [{subject:topic} <has>] <there> <figure> ([and|/|vs|to] <figure>)* [it|this|that] <end>
    <hedge> <there> <n> (vote|votes | [<voters>] <voted>) <sided> <end> =strong
    <hedge> {subject:topic} <has> <n> vote|votes =side:yes =loose <end> =strong
    <hedge> <n> <voters> (objected =side:no =verb | abstained =side:abstain =strong) <end>
    <hedge> there <is> not any (abstentions =side:abstain | votes <choice>) <end> =strong =none
    <hedge> <none> (<voted> <choice> | <chose> {option:named} | abstained =side:abstain) <end> =strong =none
    <hedge> {option:named} ((did|has not | never) get|got (any | a [single] | one) | <has> no) vote|votes <end>
        =strong =none
    <hedge> (<n> [<voters>] <voted> | turnout <is> <n>) <end> =strong =measure:turnout
    <hedge> (there <is> | we [only] had|got) <n> votes|ballots <end> =strong =loose =measure:turnout
    <hedge> <there> <n> [total] vote|votes|ballots [<is>] (cast|received|in|total|altogether | so far
        | in total|all) <end> =strong =measure:turnout
    <hedge> (<there> [a|only|split] | we split) {score} [vote|split] [[for|to | in favour of] {option} [{about:topic}]]
        <end> =measure:score
    {option:named} vs {rival:named} <is> {score} <end> =verb =strong =measure:score
    {option:named} {n:signed} =strong =listed
    {n:count} x {option:side} [{rest}] =strong
    {subject:ticket} [summary|result|vote|votes] [is] {n:signed} =strong [{rest}] =measure:net
    [final] result|summary|total|vote|tally [is [at]] {n:signed} =strong [{rest}] =measure:net
    <there> {n:signed} [(vote|votes | in favour) =strong] [{rest}] =measure:net
""")
TARGETS = _grammar("""
    <hedge> <who> (<voted> | <not> vote|voted | joined {person} in voting) [with everyone|us|them] <choice> <scope>
        [{tail}]
    <hedge> <who> (<voted> <scope> | <not> <vote> <end>)
    <hedge> <who> ((forgot|failed to | [is|'s|has] yet to) <vote> | (skipped|missed | sat|stayed out [of]) ({round}
        | <own> vote|poll) | sat <own> vote out) <end> =negated
    <hedge> ([there <is>] no | we (never got | did not get) a) vote|ballot [yet | was received] from {people} <end>
        =negated
    <hedge> [we are | i am] (waiting on|for | missing) {people} ('s vote|ballot | to vote) <end> =negated
    <hedge> neither {people} <voted> [<choice>] <scope> =negated
    <hedge> <who> (<chose> | <not> pick|choose|back) {option:named} <scope> [{tail}] =weak
    <hedge> <who> (abstained | <not> abstain|abstained) <scope> [{tail}] =side:abstain
    <hedge> <who> (objected|opposed | <not> object|objected) [[to] {about:topic}] <scope> =side:no =weak
    <hedge> <who> (backed|supported {about:topic} =side:yes | was|were <sided>) <scope> =weak
    <hedge> <who> (said|put|wanted {option} in|on the vote|poll | (was|were [on | one of] | came down on) a|the
        [{among:count}] (<ballot> | one|ones who|that voted <choice>)) <end>
    <hedge> <who> (gave [{subject:topic}] a | was|were [a] =weak) {option:side} [it] <scope>
    <hedge> <who> (+1ed|upvoted =side:yes | -1ed|downvoted =side:no) [{subject:topic}] <scope>
    <hedge> {people} 's [{round} | final | {subject:topic}] vote|ballot was|went <choice> <end>
    <hedge> ({people} (<is> | cast) <sole> | <sole> (<is> | came|was from) {people} ['s]) <end> =only
    <hedge> {people} <is> the only one who|that <not> <vote> <end> =only
    <hedge> everyone but|except {people} <voted> <end> =negated =only
    <hedge> {people} switched|changed|flipped [<own> vote] [from {old:option}] to {option} <scope> =weak =earlier
""")
OUTCOMES = _grammar("""
    <hedge> ([the] {option} [vote|votes|'s] | i =self) [has|have|only] (won|wins|prevailed | ended up winning
        | <got> voted in | did|does not win =negated | (has|have|takes|took|edged|nicked|clinched it
        | took the vote) | came (first | out on top) | <got> elected|chosen|selected | is|was the|our [clear] winner)
        <contest> =result:won
    <hedge> [the] (winner|result [of {topic}] [is|was] | [{subject:topic}] vote|poll (went|was to|for
        | came out as|for)) {option:named} <contest> =result:won
    <hedge> {option:named} (leads|beat|beats {rival:named} | leads | (<is> | came out) (winning|leading|ahead
        | in the lead) | <has> (the most [votes] | most|more votes) [than {rival:named}]) <margin> <end> =result:ahead
    <hedge> {option:named} [has|only] (lost | came last =last | <got> outvoted) <contest> =result:lost
    <hedge> ([the|a] majority [of us] | most [people | of us] | more (people | of us)) (<voted> <choice>
        | <chose> {option:named}) <end> =result:majority
    <hedge> {option:named} <has> a|the majority <end> =result:majority
    <hedge> <it> [only] ([has|'s] passed|passes|carried|carries | <got> approved|adopted|carried|passed|accepted
        | went|got|sailed through | won the vote | did|does not (pass|carry [the vote] | go|get through
        | get enough votes) =negated) <margin> (<end> | with {rest}) =side:yes =verdict =result:won
    <hedge> (<it> ([has] failed|fails | lost the vote | <got> (rejected|defeated | voted|shot down))
        | [the] [{subject:topic}] motion|proposal [was] fell|falls|lost) <margin> <end> =side:no =verdict =result:won
    <hedge> (<it> | we) [<is> | ended|finished|resulted [up] [in] | produced | we have] [not =negated] (a [{score}]
        tie|draw|deadlock | tied|deadlocked | a dead heat | dead even | an even split | split down the middle) [between
        {option:named} and {option:named}] [[at] {score}] <end> =result:tie
    <hedge> {option:named} and {option:named} ([<is>] tied|level | <has> the same number of votes) [at {each:count}]
        <end> =result:tie
    <hedge> (<it> | <body> | they | the <voters>) [<is>] [not =negated] ([a] unanimous [vote|decision]
        | [a] clean sweep) [[for | in favour of] {option:named} | {option:side}] <end> =result:unanimous
    <hedge> {word} were unanimous on {subject:topic} =result:unanimous
    <hedge> ({option:named} <has> (every [single] vote | all [of] the votes) | every [single] vote was|went <choice>
        | <all> (<voted> (<choice> | the same [way]) | <chose> {option:named} | (<is> | said) {option:side}
        | +1ed it =side:yes)) <end> =result:unanimous
    <hedge> (<none> [has] (objected|opposed|dissented|-1ed|downvoted | voted|said no|-1 | (voted
        | <is>) against|opposed | gave it a thumbs down) [[to] {about:topic}] | there <is> no
        objections|opposition|dissent [to {about:topic}] | no objections (to|on {about:topic} | =verdict =short)) <end>
        =result:unopposed
    <hedge> <body> <voted> <choice> <margin> <end> =loose =result:won
""")

VOTE_WORDS = VOTE_NOUNS | words_in("voted voting ayes nays noes abstained abstentions abstention upvoted downvoted")
COUNTING = words_in("zero one two three four five six seven eight nine chose went lead ahead winning lost") | {DIGIT}
_OF_FIGURES = Phrases("votes|nobody|none|abstentions|nays|-1s|single|soul, not get, never got, no vote|agent|member")
_KNOWN = words_in("day round original option").union(
    ORDINALS, COUNTS.words, OUTCOMES.words, TALLYING, *(each.first_words for each in SIDES.values())
)


def grammars_for(clause: Clause, context: Context) -> list[Grammar]:
    """A cheap test of which ones may match."""
    numbers = (at for at, token in enumerate(clause.tokens) if token.number is not None)
    has_number = any(clause.word(at - 1) not in ("day", "round") for at in numbers)
    is_count = (has_number and len(clause.words) > 1) or _OF_FIGURES.occur_in(clause.words) or clause.word(0)[:1] == "+"
    grammars = (TARGETS, OUTCOMES, COUNTS) if is_count else (TARGETS, OUTCOMES)
    found = [each for each in grammars if each.may_match(trigger_words(clause.text()))]
    tokens = clause.tokens[:10] if TARGETS in found else []
    has_subject = any(token.word in ("i", "you", "he", "she") for token in tokens) or context.names.names_in(tokens)
    return [each for each in found if each is not TARGETS or has_subject]


def strange_terms(clause: Clause, context: Context) -> set[str]:
    """Those that only a vote's own words could account for in a tally or a result."""
    is_free = (at for at, each in enumerate(clause.tokens) if each.shape is Shape.SIGNED or each.word in GOING_ON)
    told = next((at + 3 for at, word in enumerate(clause.words[:2]) if word in ("told", "telling")), 0)
    end = next((at for at in is_free if at > 1 or clause.word(at) not in GOING_ON), None)
    return strange_in(clause.tokens[told:end], context)


def strange_in(tokens: Iterable[Token], context: Context) -> set[str]:
    words = (token.word for token in tokens if token.shape is Shape.WORD and is_content(token))
    return {term_of(word) for word in words if word not in _KNOWN and not context.names.is_part(word)}
