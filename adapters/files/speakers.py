"""Tell "Ana: hello" from "Note: this is no speaker"."""

import re

# Words that open a line with a colon, or stand in a caption's brackets, but are nobody's name.
_LABELS = re.compile(
    r"actions?|agenda|answer|attendees?|absent|apologies|chair|channel|conclusion|count|date|decision|duration|edit"
    r"|error|example|fyi|however|issue|items?|link|location|meeting|minutes|nb|next|notes?|options?|participants"
    r"|present|problem|proposal|ps|question|re|reason|recap|reminder|results?|status|step|subject|summary|tally|time"
    r"|title|todo|topic|total|transcript|update|votes?|warning|music|applause|laughter|laughs|inaudible|crosstalk"
    r"|info|warn|debug|trace|fatal"
)
# With one of these, words in lower case are the start of a sentence.
_SENTENCE = re.compile(
    r"\b(?:i|we|you|it|is|are|was|a|an|the|this|that|these|here|my|our|one|two|to|of|for|in|on|and|but|so|what|as)\b"
)
_PARTICLES = frozenset(
    {"al", "bin", "da", "de", "del", "der", "di", "dos", "du", "la", "le", "van", "von", "y", "-", "|"}
)
# A quote, a heading, a list's number, code, a date or a time is no name; nearly anything else may be.
_NAME = re.compile(r'(?![>#`/]|\d+[.)] |.*(?:\d[-/.]\d\d?[-/.]\d| = ))[^;<>{}()"\t]{1,60}')
_ASIDE = re.compile(r"\s*\([^()]*\)")
_DECORATION = re.compile(r"^\W+|#\d{4}$|[\s~\u2190-\u2bff\ufe0f\u200d\U0001f000-\U0001faff]+$")
_NUMBER = re.compile(r"(?!\+\d[\d -]{7})[-+*=$%\d\s.,/\[\]]+")  # a telephone number may be a name
_MOST_WORDS = 7


def undecorated(name: str) -> str:
    """What others call "🌸 Cy", ".di" or "Ed#4821"."""
    return _DECORATION.sub("", name)


def may_be_name(text: str) -> bool:
    bare = _ASIDE.sub("", text)
    words = undecorated(bare).casefold().split()
    if not _NAME.fullmatch(bare) or len(words) > _MOST_WORDS or _NUMBER.fullmatch(bare):
        return False
    # "Option B" and "Step 2" are labels too.
    return not words or not all(
        _LABELS.fullmatch(word) or (place and len(word) < 3) for place, word in enumerate(words)
    )


def looks_like_name(text: str) -> bool:
    """Whether it is a name even if seen only once: one word, words with capitals, or a few that start no sentence."""
    bare = _ASIDE.sub("", text)
    words = bare.split()
    if not may_be_name(text):
        return False
    if len(words) == 1 or all(not word[0].islower() or word in _PARTICLES for word in words):
        return True
    return len(words) <= 3 and not bare[0].isupper() and not _SENTENCE.search(bare)
