"""Which parts of the ledger a message may bear on. Worked out once, so that they can skip the rest unread."""

import re

from core.events import Message
from core.language.words import trigger_words

VOTING = 1
MEETING = 2
DECIDING = 4
_MAY_DECIDE = 8

_TOPICS = (
    (VOTING, "vote votes voted voting poll polls ballot ballots motion election revote runoff startvote endvote favour "
             "favor react abstain abstaining aye nay proposal thumbsup thumbsdown hands"),
    (MEETING, "meeting mtg standup stand retro retrospective sync huddle call checkin check planning review kickoff "
              "startmeeting endmeeting adjourned session scrum daily triage grooming refinement postmortem mortem "
              "debrief briefing workshop raid war hands roll practice rehearsal demo weekly townhall council handoff "
              "handover follow crit agm club bridge class training seminar joined rollcall"),
    (DECIDING, "decided decision agreed settled confirmed locked finalised finalized booked postponed rescheduled owns "
               "responsible deadline budget capped"),
    # These bear on a decision only beside a date or an amount.
    (_MAY_DECIDE, "final approved official moved moving moves pushed switching switched changed now owner charge due "
                  "cap limit scheduled launch launches ships starts target then"),
)  # fmt: skip
_BY_WORD: dict[str, int] = {}
for _topic, _listing in _TOPICS:
    for _word in _listing.split():
        _BY_WORD[_word] = _BY_WORD.get(_word, 0) | _topic
_WORDS = frozenset(_BY_WORD)
_DATE_OR_AMOUNT = re.compile(
    r"[$€£]\d|\d(?:%|k\b| ?[ap]m\b|:\d\d\b|th\b|st\b|nd\b|rd\b)|(?:[Mm]on|ues|nes|urs|[Ff]ri|tur|[Ss]un)day|in charge"
    r"|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d"
)
_SIGNED = re.compile(r"\+1|(?<!\w)-1(?!\d)")


def has_signed_ballot(text: str) -> bool:
    return ("+1" in text or "-1" in text) and _SIGNED.search(text) is not None


def topics_of(message: Message) -> int:
    text = message.text
    topics = (
        VOTING
        if has_signed_ballot(text)
        or "👍" in text
        or "es/no" in text
        or "es or no" in text
        or "or against" in text
        or message.poll
        else 0
    )
    for word in _WORDS.intersection(trigger_words(text)):
        topics |= _BY_WORD[word]
    return topics | DECIDING if topics & _MAY_DECIDE and _DATE_OR_AMOUNT.search(text) else topics
