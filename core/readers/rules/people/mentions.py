"""Whom a message mentions, and whom it addresses."""

import re
from collections.abc import Iterator, Sequence

from core.acts.base import Span, Who
from core.acts.people import Mention, Mentioned, PeopleClaim
from core.acts.votes import Ballot, OpenVote
from core.readers.context import Context
from core.readers.names import GROUP_MENTIONS, Name, stranger
from core.text.sentences import sentences_of
from core.text.subjects import is_content
from core.text.tokens import Shape, Token

# "Tom, what changed?", "tom: what changed?", "Tom can you look?" and "What changed, Tom?"
_VOCATIVE = re.compile(
    r"(?:^|[.!?] +)(?:(?:hey|hi|and|so|ok|okay),? )?([^\s,:@]{1,30}(?: [^\s,:]{1,30})??)"
    r"(?:[,:]| -| what| when| please| (?:can|could|do|did|are|have) you) |, (\w{2,30})\?",
    re.IGNORECASE | re.MULTILINE,
)


def mentions_in(context: Context, claims: Sequence[PeopleClaim]) -> list[Mention]:
    """Where the platform says who was pinged, the text only says where."""
    message = context.message
    if "@" not in context.text and not message.mentions and not message.pings_group:
        return []
    typed = list(_typed(context))
    discussed = [claim.span for claim in claims if isinstance(claim, Mentioned)]
    spans = {who: span for who, span in typed if not any(start <= span[0] < end for start, end in discussed)}
    if message.mentions is not None:
        only_discussed = {person_id for who, _ in typed if who not in spans for person_id in who}
        pinged = [(person.id,) for person in message.mentions if person.id not in only_discussed]
        spans = {who: next((spans[each] for each in spans if who[0] in each), (0, 0)) for who in pinged}
    if message.pings_group:
        spans.setdefault((), (0, 0))
    sure = not lists_voters(context)
    return [Mention(span=span, who=who, sure=sure) for who, span in spans.items() if who != (message.sender.id,)]


def addressees(context: Context, mentions: Sequence[Mention]) -> list[Who]:
    """Those who are mentioned, or called by name at the edge of a sentence."""
    found = [mention.who for mention in mentions if mention.who and mention.sure]
    if any(map(context.text.__contains__, (",", ":", " - ", "?", " you "))):
        found += (context.names.called(first or last) for first, last in _VOCATIVE.findall(context.text))
    return [who for who in dict.fromkeys(found) if who and who != (context.message.sender.id,)]


def lists_voters(context: Context) -> bool:
    """Whether the message is a poll bot's display of a vote, whether or not its counts could be read."""
    return (context.message.sender.bot and "poll" in context.words and "\n" in context.text) or any(
        (isinstance(act, OpenVote) and act.counts) or (isinstance(act, Ballot) and act.voter and act.sure)
        for act in context.acts
    )


def _typed(context: Context) -> Iterator[tuple[Who, Span]]:
    names = context.names
    for sentence in sentences_of(context.text):
        tokens = sentence.tokens if "@" in sentence.source[sentence.start : sentence.end] else []
        for at, token in enumerate(tokens):
            if token.shape is not Shape.MENTION:
                continue
            if name := names.name_at(tokens, at):
                yield (*name.who, *_namesake(name, tokens, context)), (token.start, tokens[name.end - 1].end)
            elif token.word in GROUP_MENTIONS:
                yield (), (token.start, token.end)


def _namesake(name: Name, tokens: Sequence[Token], context: Context) -> Who:
    """While only Maria Costa is known, "@Maria Petrov" and "@MariaPetrov" may be someone else, or may be "Maria"."""
    first, following = tokens[name.start], tokens[name.end : name.end + 1]
    if name.who[0][0] == "?" and (given := re.match(r"@([A-Z][a-z]+(?=[A-Z])|\w+(?=\.))", context.text[first.start :])):
        return tuple(each for each in context.names.called(given[1]) if " " in context.record.person(each).name)
    if name.end > name.start + 1 or not any(each.capital and is_content(each) for each in following):
        return ()
    has_surname = all(" " in context.record.person(person_id).name for person_id in name.who)
    return (stranger(f"{first.word} {following[0].word}"),) if has_surname else ()
