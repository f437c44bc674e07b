"""`/audit decisions [search]`."""

from bot.surfaces.chat.answer import Answer, Context, DeclinedError
from bot.surfaces.chat.phrasing import section_of_more
from core.chat.cards import Card, Code, Line, Section, Strong
from core.chat.lines import cited, in_quotes, joined, linked, name_of, shortened
from core.chat.requests import Command
from core.events import END_OF_TIME, NO_TIME
from core.record.decisions import list_decisions
from core.summary import DecisionSummary
from core.text.words import stems

_MOST_DECISIONS = 12
_MOST_EARLIER = 3
_LONGEST_SUBJECT = 80
_LONGEST_SEARCH = 200


async def decisions(context: Context, command: Command) -> Answer:
    search = command.argument
    if len(search) > _LONGEST_SEARCH:
        raise DeclinedError(f"That search is too long: a few words will do, {_LONGEST_SEARCH} characters at most.")
    held = await context.store.consult(
        command.channel, lambda judge: list_decisions(judge.record, NO_TIME, END_OF_TIME)
    )
    standing = [each for each in reversed(held) if stems(search) <= _words(each)]
    if not standing and search:
        raise DeclinedError(
            f"No decision here has the words {in_quotes(search)}. For all of them: ", Code("/audit decisions")
        )
    if not standing:
        raise DeclinedError(
            "I have seen no decision here. I note one when someone says, for example, ",
            Code("Decided: we launch on March 10"),
            ".",
        )
    shown = standing[:_MOST_DECISIONS]
    more = section_of_more(len(standing) - len(shown), ": narrow the list with ", Code("/audit decisions WORDS"))
    title = f"Decisions about {in_quotes(name_of(search))}" if search else "Standing decisions"
    sources = [each.source for decision in shown for each in (decision, *decision.earlier)]
    return Answer(Card(title=title, sections=(*map(_section, shown), *more)), sources=sources)


def _words(decision: DecisionSummary) -> set[str]:
    return stems(" ".join(f"{each.subject} {each.source.quote}" for each in (decision, *decision.earlier)))


def decision_line(decision: DecisionSummary) -> Line:
    subject = shortened(decision.subject, _LONGEST_SUBJECT)
    return (f"{subject}: " if subject else "", Strong(shortened(decision.value, _LONGEST_SUBJECT)))


def _section(decision: DecisionSummary) -> Section:
    lines = [decision_line(decision), cited(decision.source)]
    if earlier := decision.earlier[::-1][:_MOST_EARLIER]:
        lines.append(("Before that: ", *joined((linked(name_of(each.value), each.source.url),) for each in earlier)))
    return Section(lines=tuple(lines))
