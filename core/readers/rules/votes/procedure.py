"""Who may vote, until when, and what it takes to pass."""

from dataclasses import replace

from core.acts.votes import Threshold, VoteRules
from core.events import NO_TIME
from core.readers.context import Context
from core.readers.rules import slots
from core.readers.rules.grammar import Form, Grammar
from core.text.periods import DAY, WEEKDAYS, day_start, weekday_of
from core.text.phrases import Phrases, words_in
from core.text.sentences import Sentence
from core.text.values import Sort, values_in

TRIGGERS = words_in("quorum thirds supermajority veto vetoes unanimous unanimity majority binding voting need needs")

_NUMBERS = Grammar(
    Form("quorum [is|of] [at least] {quorum:number}"),
    Form("{quorum:number} [votes|voters|people|members] (for|make|makes|is) [a] quorum"),
    Form("(need|needs|requires|require|takes) [at least | a minimum of] {needed:number} [binding] <ayes>"),
    Form("{needed:number} <ayes> (to pass|carry | [are] needed|required | and it passes)"),
    parts={"ayes": "([yes] votes | +1s|+1|ayes|yeses|yes | in favour | thumbs up)"},
    slots=slots.SLOTS,
    fillers=words_in(": ="),
)
_THRESHOLDS = (
    (Threshold.UNKNOWN, Phrases("""
        supermajority|super-majority|three-quarters|3/4|3/5, absolute|super|qualified majority, three quarters,
        % majority|to|of|needed|required, abstentions count, of all ballots|members|votes, lazy consensus, casting vote,
        ranked, weighted
    """)),
    (Threshold.TWO_THIRDS, Phrases("two-thirds|2/3, two thirds")),
    (Threshold.UNANIMOUS, Phrases("be|needs|requires|need unanimous, unanimity, everyone must|has agree|to")),
    (Threshold.MAJORITY, Phrases("simple majority, majority wins|rules|decides")),
)  # fmt: skip
_VETO = Phrases("a veto, vetoes, can veto, any|one|single -1|no|objection blocks|kills|stops|defeats")
_VOTERS = Phrases(
    "voting members|member, voters are|:, eligible, can|may|get vote, gets|get a vote, binding, only can|may, only "
    "vote|votes, maintainers|members|committers|officers|leads|admins only"
)
_BODIES = words_in("maintainers members committers officers leads admins mods owners board committee pmc core binding")
_DEADLINE = Phrases("deadline, closes|closing|close|ends|ending, open for|until, by, until, before, you have")
_CASTING = words_in("vote votes voting reply react ballots")
_MULTIPLE = Phrases("""
    all that|the work|apply|you|suit|days|ones, as many, multiple|several choices|answers|votes|options, multi-select,
    more than one, pick|choose|select up|two|three|2|3|any|all|every|multiple|several, approval voting
""")
_HIDDEN = Phrases("""
    anonymous|anonymously|privately|doodle|strawpoll, secret ballot|vote, dm|message me, by|via dm|email|mail,
    in|on the|this form|survey|list|sheet, / poll, vote here :
""")


def is_multiple(sentences: list[Sentence]) -> bool:
    return any(_MULTIPLE.occur_in(sentence.words) for sentence in sentences)


def is_hidden(sentences: list[Sentence]) -> bool:
    return any(_HIDDEN.occur_in(sentence.words) for sentence in sentences)


def rules_in(sentences: list[Sentence], context: Context) -> VoteRules:
    rules = VoteRules()
    # The question itself may speak of deadlines, vetoes or who may do what.
    for sentence in (each for each in sentences if "?" not in each.words):
        words = sentence.words
        for match in filter(None, (_NUMBERS.search(clause, context) for clause in sentence.clauses)):
            rules = replace(rules, quorum=match["quorum"] or rules.quorum, needed=match["needed"] or rules.needed)
        threshold = next((each for each, phrases in _THRESHOLDS if phrases.occur_in(words)), rules.threshold)
        deadline = rules.deadline or _deadline(sentence, context)
        rules = replace(rules, threshold=threshold, veto=rules.veto or _VETO.occur_in(words), deadline=deadline)
        if _VOTERS.occur_in(words) and not {"vote", "votes", "voting", "voters", "only"}.isdisjoint(words):
            rules = _with_voters(rules, sentence, context)
    return rules


def _with_voters(rules: VoteRules, sentence: Sentence, context: Context) -> VoteRules:
    names = context.names.names_in(sentence.tokens)
    if len(names) > 1 and not {"not", "or"} & set(sentence.words):
        return replace(rules, voters=tuple(name.who for name in names))
    return replace(rules, unknown_voters=rules.unknown_voters or not _BODIES.isdisjoint(sentence.words))


def _deadline(sentence: Sentence, context: Context) -> float | None:
    """Only one that can be placed: a length of time, a weekday, or a time of day in a zone that we know."""
    now, offset = context.message.at, context.message.sender.utc_offset
    for start, end in _DEADLINE.spans(sentence.words) if now != NO_TIME else ():
        before = sentence.words[max(0, start - 5) : start]
        if sentence.words[start] in ("by", "until", "before"):
            is_about_voting = not _CASTING.isdisjoint(before) and ":" not in before
        else:
            is_about_voting = before[-1:] not in (["the"], ["to"], [":"]) or sentence.words[end : end + 1] == ["is"]
        words = sentence.part(end, min(end + 6, len(sentence.words)))
        values = {value.sort: value for value in values_in(words, now, offset) if is_about_voting}
        if length := values.get(Sort.DURATION):
            return now + float(length.number)
        clock, day = values.get(Sort.CLOCK), values.get(Sort.DAY)
        weekday = next((WEEKDAYS[word] for word in words.words if word in WEEKDAYS), None)
        zone = 0 if clock and clock.unit == "utc" else offset if clock and clock.unit in ("", "local") else None
        days = (
            (weekday - weekday_of(now, zone or offset)) % 7 if weekday is not None else int("tomorrow" in words.words)
        )
        if day and not days and "today" not in words.words:
            return None
        if clock and zone is not None:
            times = (day_start(now, zone) + days * DAY + 60 * float(minutes) for minutes in clock.readings)
            return max((at for at in times if at > now), default=None)
        if day:
            return day_start(now, offset) + (days + 1) * DAY + (DAY / 2 if offset is None else 0)
    return None
