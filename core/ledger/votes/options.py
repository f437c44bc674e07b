"""Read the choices that a call for a vote offers."""

from collections.abc import Sequence
from itertools import pairwise

from core.ledger.votes.vote import DENIED, Option
from core.text.emoji import NO as NO_EMOJI
from core.text.emoji import NUMBERS
from core.text.emoji import YES as YES_EMOJI
from core.text.mood import AUXILIARIES
from core.text.phrases import Phrases, words_in
from core.text.sentences import Sentence
from core.text.subjects import DETERMINERS, PREPOSITIONS, is_content, term_of, terms
from core.text.tokens import Shape, Token

_YES_NO_WORDS = words_in(
    "yes no y n aye nay yea yay +1 -1 0 +0 approve reject abstain against for favour not :+1: :-1: up down thumbs "
    "agree disagree object oppose support accept decline deny"
)
_LIST_INTRODUCERS = Phrases("""
    between, options|candidates|choices|nominees|finalists|contenders are|:, vote|pick|choose one|from :, shortlist is|:
""")
# These lead up to the first option, and are no part of it.
_BEFORE_OPTIONS = words_in(
    "vote votes voting poll use pick choose say reply go do prefer want either type answer adopt runoff revote try eat "
    "order call name switch move hold meet"
)
_AFTER_OPTIONS = words_in("vote votes please today tomorrow this next")
_PHRASAL = words_in("stay stick move switch go swap wait keep change migrate upgrade")
_LEGEND_LINKS = words_in("for = : - -> if to means")
_LONGEST_OPTION = 5
MOST_OPTIONS = 26


def option_from(
    tokens: Sequence[Token], source: str, *, marker: str | None = None, emoji: str | None = None
) -> Option | None:
    words = [token for token in tokens if token.is_wordlike]
    if not words:
        return None
    own = terms(words) or [term_of(token.word) for token in words]
    if marker is None and len(words) == 2 and words[0].word in ("option", "plan", "variant", "design", "proposal"):
        marker = words[1].word
    start = words[0].start - (source[words[0].start - 1 : words[0].start] in ("$", "€", "£"))
    label = " ".join(source[start : words[-1].end].split()).removeprefix("@")
    return Option(label, frozenset(own) - {"a"} or frozenset(own), marker, emoji)


def option_lists(sentences: Sequence[Sentence]) -> list[tuple[list[Option], Sentence]]:
    """Each separate set of choices, with the sentence that holds it. An empty set stands for yes and no."""
    if not sentences:
        return []
    emoji = {token.word.strip(":") for sentence in sentences for token in sentence.tokens if token.shape is Shape.EMOJI}
    if emoji & YES_EMOJI and emoji & NO_EMOJI and not _labelled(sentences):
        return [([], sentences[0])]
    if listed := _labelled(sentences):
        return [([] if _is_yes_no(listed) else listed, sentences[0])]
    lists: list[tuple[list[Option], Sentence]] = []
    for sentence in sentences:
        options = _alternatives(sentence)
        if len(options) < 2:
            continue
        own = frozenset().union(*(option.terms for option in options))
        # "Do we ship today or hold? Say ship or hold" offers one choice twice.
        lists = [entry for entry in lists if not any(option.terms & own for option in entry[0])]
        options = [_as_denial(option, options) for option in options]
        lists.append(([] if _is_yes_no(options) else options[:MOST_OPTIONS], sentence))
    return [entry for entry in lists if entry[0]] or lists[:1]


def _as_denial(option: Option, options: list[Option]) -> Option:
    """In "hire or no hire", the second is known by its "no"."""
    is_denial = option.label.lower().startswith(("no ", "not ")) and any(
        other is not option and other.terms == option.terms for other in options
    )
    return Option(option.label, frozenset(DENIED + term for term in option.terms)) if is_denial else option


def _is_yes_no(options: list[Option]) -> bool:
    if {option.emoji for option in options} <= YES_EMOJI | NO_EMOJI | {"shrug"}:
        return all(option.label.lower().split()[0] in _YES_NO_WORDS for option in options)
    return any(option.label.lower() in ("not", "no", "against", "+1", "-1") for option in options) or all(
        option.label.lower().split()[-1] in _YES_NO_WORDS for option in options[-2:]
    )


def _labelled(sentences: Sequence[Sentence]) -> list[Option]:
    """Options that follow a letter, a number, an emoji or a bullet."""
    source = sentences[0].source
    tokens = [token for sentence in sentences for token in sentence.tokens]
    for labels in (
        _counted(tokens, "abcdefghij"),
        _counted(tokens, "123456789"),
        _emoji_labels(tokens),
        _bullets(tokens, source),
    ):
        options = []
        for number, ((position, marker, emoji), (end, _, _)) in enumerate(
            pairwise([*labels, (len(tokens), None, None)])
        ):
            text = _label_text(tokens[position + 1 : end], source)
            if emoji in NUMBERS:
                marker = str(NUMBERS.index(emoji))
            emoji = emoji or (marker if marker and marker.isalpha() else NUMBERS[min(number + 1, 10)])
            options.append(
                option_from(text, source, marker=marker or (emoji if len(emoji) == 1 else None), emoji=emoji)
            )
        if len(options) >= 2 and all(options):
            return [option for option in options if option][:MOST_OPTIONS]
    return []


_Label = tuple[int, str | None, str | None]


def _counted(tokens: Sequence[Token], markers: str) -> list[_Label]:
    labels: list[_Label] = []
    for position, (token, following) in enumerate(pairwise(tokens)):
        previous = tokens[position - 1].word if position else ""
        is_set_off = following.word in (")", "=", ":", ".", "-", "]", "(") or (
            following.word == "for" and token.word != "a"
        )
        is_set_off = is_set_off or (token.capital and following.quoted)
        is_heading = previous in ("vote", "question", "round", "poll", "item")
        if (
            token.word == markers[len(labels) : len(labels) + 1]
            and (is_set_off or previous == "option")
            and not is_heading
        ):
            labels.append((position, token.word, None))
    return labels


def _emoji_labels(tokens: Sequence[Token]) -> list[_Label]:
    return [
        (position, None, token.word.strip(":"))
        for position, (token, following) in enumerate(pairwise(tokens))
        if token.shape is Shape.EMOJI and (position or token.word != ":ballot_box:")
        if following.word in _LEGEND_LINKS or following.word in _YES_NO_WORDS or is_content(following)
        if following.shape is not Shape.EMOJI and following.word not in ("poll", "vote")
    ]


def _bullets(tokens: Sequence[Token], source: str) -> list[_Label]:
    return [
        (position, None, None)
        for position, token in enumerate(tokens)
        if token.word in ("-", "•", "◦") and source[: token.start].rstrip(" ").endswith("\n")
    ]


def _label_text(tokens: Sequence[Token], source: str) -> list[Token]:
    text: list[Token] = []
    for token in tokens:
        if text and (
            token.word in (",", ".", "?", "!", ";", "(", ")", "|") or "\n" in source[text[-1].end : token.start]
        ):
            break
        if text or (token.is_wordlike and (token.word not in _LEGEND_LINKS)):
            text.append(token)
    while text and (not text[-1].is_wordlike or text[-1].word in ("or", "and", "option", "vs")):
        text.pop()
    return text[: 2 * _LONGEST_OPTION]


def _alternatives(sentence: Sentence) -> list[Option]:
    """ "X, Y or Z", "X vs Y", "between X and Y"."""
    tokens = _without_glosses(sentence.tokens)
    words = [token.word for token in tokens]
    introducer = _LIST_INTRODUCERS.find(words)
    start = introducer[1] if introducer else 0
    joints = {"or", "vs", "and", "/", ","} if introducer else {"or", "vs"} if {"or", "vs"} & set(words) else {"/"}
    last = max((position for position in range(start, len(words)) if words[position] in joints), default=None)
    if last is None:
        return []
    items = [_item_after(tokens, last + 1 + (words[last + 1 : last + 2] == ["."]))]
    end = last - (words[last - 1] == ",")
    while end > start:
        edge = next(
            (at for at in range(end - 1, start - 1, -1) if words[at] in joints or _is_edge(tokens[at])), start - 1
        )
        segment = tokens[edge + 1 : end]
        item = _item_before(segment)
        is_whole = len(item) >= sum(token.is_wordlike and token.word not in DETERMINERS for token in segment)
        # In "the format, Parquet or Avro", what stands before the comma is the question.
        is_alike = item and all(other[0].capital <= item[0].capital for other in items if other)
        is_alike = is_alike and item[-1].word not in ("vote", "poll")
        # In "do we launch in Germany, Q3 or Q4", the figures alone are the options.
        is_alike = is_alike and not (
            all(map(_has_digit, filter(None, items))) and not _has_digit(item) and not is_whole
        )
        if len(items) < 2 or (
            is_alike and (is_whole or segment[-len(item) - 1].word in PREPOSITIONS | _BEFORE_OPTIONS)
        ):
            items.insert(0, item if is_whole or edge < 0 or len(items) > 1 else [*_leading_verb(segment), *item])
        if not is_whole or edge < start or words[edge] not in joints | {","}:
            break
        end = edge
    options = [option_from(item, sentence.source) for item in items if item]
    if [token.word for token in tokens[last - 1 : last + 2]] == ["for", "or", "against"]:
        return [Option("for"), Option("against")]
    return [
        option
        for option in options
        if option and option.label.lower() not in ("ok", "so", "team", "all", "folks", "vote", "planned")
    ]


def _without_glosses(tokens: list[Token]) -> list[Token]:
    """ "Alpha (rewrite) or Beta" without what is in brackets just before the "or"."""
    for end in range(len(tokens) - 1):
        if tokens[end].word == ")" and tokens[end + 1].word in ("or", "vs", ","):
            start = max((at for at in range(1, end) if tokens[at].word == "("), default=0)
            if start and end - start > 1 and all(token.word != "or" for token in tokens[start:end]):
                return _without_glosses([*tokens[:start], *tokens[end + 1 :]])
    return tokens


def _has_digit(item: Sequence[Token]) -> bool:
    return any(letter.isdigit() for token in item for letter in token.word)


def _leading_verb(segment: Sequence[Token]) -> list[Token]:
    """In "vote: replace the truck or defer", people answer with the verb."""
    is_verb = (
        len(segment) > 1
        and is_content(segment[0])
        and (segment[1].word in DETERMINERS or segment[1].word in PREPOSITIONS)
    )
    return [segment[0]] if is_verb and not segment[0].capital and segment[0].word not in _BEFORE_OPTIONS else []


def _is_edge(token: Token) -> bool:
    return token.shape is Shape.MARK and token.word not in "$€£%'"


def _is_option_word(token: Token) -> bool:
    if token.word in _YES_NO_WORDS and token.word not in PREPOSITIONS:
        return True
    is_name = token.capital and (token.word in ("will", "may") or len(token.word) == 1) and token.word != "i"
    return is_content(token) or is_name or token.word in ("against", "am", "wait")


def _item_after(tokens: Sequence[Token], start: int) -> list[Token]:
    item: list[Token] = []
    for token in tokens[start : start + _LONGEST_OPTION + 2]:
        is_particle = token.word in PREPOSITIONS and len(item) == 1 and item[0].word in _PHRASAL
        if _is_option_word(token) and not (item and token.word in _AFTER_OPTIONS | PREPOSITIONS):
            item.append(token)
        elif (item and not is_particle) or _is_edge(token):
            break
    return item


def _item_before(segment: Sequence[Token]) -> list[Token]:
    item: list[Token] = []
    for token in reversed(segment):
        leads_up = (
            token.word in _BEFORE_OPTIONS or token.word in AUXILIARIES - {"will", "may", "am"} or token.word == "for"
        )
        if not _is_option_word(token) or (item and leads_up) or len(item) == _LONGEST_OPTION:
            if item or token.is_wordlike:
                break
        else:
            item.insert(0, token)
    return item
