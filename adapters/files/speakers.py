"""Tell "Ana: hello" from "Note: this is no speaker"."""

import re

# Words that open a line with a colon, but are nobody's name.
_LABELS = frozenset(
    [
        "action",
        "actions",
        "agenda",
        "answer",
        "attendee",
        "attendees",
        "absent",
        "apologies",
        "chair",
        "channel",
        "conclusion",
        "count",
        "date",
        "decision",
        "duration",
        "edit",
        "error",
        "example",
        "fyi",
        "however",
        "issue",
        "item",
        "items",
        "link",
        "location",
        "meeting",
        "minutes",
        "nb",
        "next",
        "note",
        "notes",
        "option",
        "options",
        "participants",
        "present",
        "problem",
        "proposal",
        "ps",
        "question",
        "re",
        "reason",
        "recap",
        "reminder",
        "result",
        "results",
        "status",
        "step",
        "subject",
        "summary",
        "tally",
        "time",
        "title",
        "todo",
        "topic",
        "total",
        "transcript",
        "update",
        "vote",
        "votes",
        "warning",
    ]
)
_PARTICLES = frozenset(
    {"al", "bin", "da", "de", "del", "der", "di", "dos", "du", "la", "le", "van", "von", "y", "-", "|"}
)
_NAME = re.compile(r'@?\w[^!?;=<>{}()"#$%*\t]{0,59}')
_ASIDE = re.compile(r"\s*\([^()]*\)")
_MOST_WORDS = 5


def may_be_name(text: str) -> bool:
    bare = _ASIDE.sub("", text)
    words = bare.casefold().split()
    if not _NAME.fullmatch(bare) or len(words) > _MOST_WORDS or not any(map(str.isalpha, bare)):
        return False
    # "Option B" and "Step 2" are labels too.
    return not all(word in _LABELS or (place and len(word) < 3) for place, word in enumerate(words))


def looks_like_name(text: str) -> bool:
    """Whether it is a name on its own showing: one word, or words with capitals."""
    words = _ASIDE.sub("", text).split()
    return may_be_name(text) and (len(words) == 1 or all(not word[0].islower() or word in _PARTICLES for word in words))
