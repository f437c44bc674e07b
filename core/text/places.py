"""Whether words put an event here in the channel or somewhere that we cannot see."""

import re
from collections.abc import Sequence

from core.text.phrases import Phrases, words_in

HERE = Phrases("""
    here, above, in|on this|the thread|channel|chat|conversation|room, on|in this issue|one|ticket, this thread|channel,
    in thread|channel|chat, further|higher up, up there|thread, upthread, scroll up
""")
# Ways of talking out of our sight: to name one at all is to point away from here.
PRIVATE_TALK = Phrases("""
    dm|dms|dmed|pm'd|pmed, direct|private message|messages|chat|channel, privately, in private|person,
    me|it|this|us|talked|discussed|replied|answered offline, irl, emailed|mailed|texted|phoned|rang|whatsapped,
    face to face, 1:1, 1 : 1, 1 - on - 1, one-on-one, mailing list, over lunch|coffee|dinner|drinks|beers, at lunch,
    verbally, elsewhere, out loud, by|over|via|on phone|text|sms|mail, on the phone|list,
    another|other|different channel|thread|server|room|chat|group|poll|vote|team, their own, hallway, off list|channel,
    off-list, voicemail, whispered|whisper, in game, in-game, in voice|vc, out of band
""")
# Things that are places only after a preposition: "tagged on the PR", but "asked about the PR".
_VENUES = words_in(
    "email emails e-mail mail inbox pr prs ticket tickets issue tracker jira github gitlab gerrit linear notion figma "
    "confluence wiki doc docs document documents sheet spreadsheet changelog readme notes minutes report slides deck "
    "forum twitter reddit linkedin facebook instagram whatsapp telegram signal teams zoom discord slack irc console "
    "dashboard pagerduty zendesk survey form doodle comment comments commit article blog post newsletter press credits "
    "invite calendar agenda office website site app proposal ml mr review config rules file photo podcast video"
)
_MEETINGS = words_in("call meeting standup huddle sync retro interview all-hands")
_LOCATING = words_in("in on over via by through at inside during")
_CHANNEL = re.compile(r"#[^\W\d_]").match
MAIL = words_in("email emails e-mail mail sms")


def is_here(words: Sequence[str]) -> bool:
    return HERE.occur_in(words)


def is_out_of_sight(words: Sequence[str], *, meetings: bool = False) -> bool:
    """With `meetings`, a call or a meeting is such a place too."""
    if PRIVATE_TALK.occur_in(words):
        return True
    located = -9
    for position, word in enumerate(words):
        if word in _LOCATING:
            located = position
        elif word in ("about", "to", "for", "and", "that", ",", "is", "was"):
            located = -9
        elif position - located <= 4 and (word in _VENUES or (meetings and word in _MEETINGS) or _CHANNEL(word)):
            return True
    return False
