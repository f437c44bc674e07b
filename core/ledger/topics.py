"""Which parts of the ledger a message may bear on. Worked out once, so that they can skip the rest unread."""

import re

from core.events import Message
from core.text.phrases import words_in
from core.text.words import DIGIT, trigger_words

VOTING = 1
SIGNED = 2  # it has a "+1" or a "-1"
MEETING = 4
DECIDING = 8
DATED = 16  # it gives a date, a time or an amount
OFFERING = 32  # a short question with an "or" in it

_VOTING = words_in(
    "vote votes voted voting poll polls ballot ballots motion election revote runoff upvoted downvoted abstained "
    "abstention abstentions tally startvote endvote favour favor react abstain abstaining aye nay yay oppose proposal "
    "thumbsup thumbsdown"
)
_MEETING = words_in(
    "meeting mtg standup retro retrospective huddle checkin kickoff startmeeting endmeeting adjourned scrum grooming "
    "postmortem debrief townhall agm rollcall attendees participants rehearsal"
)
# These name a meeting only beside a sign that something is beginning or ending, or in a few words.
_MAY_MEET = words_in(
    "stand sync call check planning review session daily triage refinement mortem briefing workshop raid war hands "
    "roll practice demo weekly council handoff handover follow crit club class training seminar group hours scrim "
    "tutorial lecture clinic prep bridge committee joined forum recording"
)
_MEETING_SIGNS = words_in(
    "starting started starts start begin begins beginning begun open opening live underway kicking thread roll order "
    "welcome joined ended ends end done over closed closing finished wrapped concludes updates present attendees time "
    "on now under"
)
_DECIDING = words_in(
    "decided decision agreed settled confirmed finalised finalized booked postponed rescheduled owns responsible "
    "deadline budget capped"
)
# These bear on a decision only beside a date or an amount.
_MAY_DECIDE = words_in(
    "final approved official locked effective moved moving moves pushed switching switched changed now owner charge "
    "due cap limit scheduled launch launches ships starts target then"
)
_WORDS = _VOTING | _MEETING | _MAY_MEET | _DECIDING | _MAY_DECIDE

_DATE_OR_AMOUNT = re.compile(
    r"[$€£]\d|\d(?:%|k\b| ?[ap]m\b|:\d\d\b|th\b|st\b|nd\b|rd\b)|(?:[Mm]on|ues|nes|urs|[Ff]ri|tur|[Ss]un)day|in charge"
    r"|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d"
    r"|\d (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
)
_OFFERS_YES_OR_NO = re.compile(r"es/no|y/n|es or no|or against|👍|show of hands")
_SIGNED = re.compile(r"\+[01]|(?<!\w)-1(?!\d)")


def topics_of(message: Message) -> int:
    text = message.text
    topics = VOTING if message.poll else 0
    if ("/n" in text or "or " in text or "hands" in text or not text.isascii()) and _OFFERS_YES_OR_NO.search(text):
        topics = VOTING
    if "?" in text and (" or " in text or " vs" in text) and len(text) <= 200:
        topics |= OFFERING
    if "no-go" in text:
        topics |= MEETING
    if ("+" in text or "-1" in text) and _SIGNED.search(text):
        topics |= SIGNED
    words = trigger_words(text)
    if (words[-1:] == [DIGIT] or "day" in text or "charge" in text) and _DATE_OR_AMOUNT.search(text):
        topics |= DATED
    if found := _WORDS.intersection(words):
        is_meeting = not _MAY_MEET.isdisjoint(found) and (len(words) <= 6 or not _MEETING_SIGNS.isdisjoint(words))
        is_deciding = topics & DATED and not _MAY_DECIDE.isdisjoint(found)
        topics |= VOTING * (not _VOTING.isdisjoint(found))
        topics |= MEETING * bool(is_meeting or not _MEETING.isdisjoint(found))
        topics |= DECIDING * bool(is_deciding or not _DECIDING.isdisjoint(found))
    return topics
