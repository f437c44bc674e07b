"""Zoom's meeting chat, as the app saves it and as a cloud recording has it.

The app writes each line's heading in its own language, and each reaction or reply in that of whoever made it.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from adapters.files.conversation import Conversation
from adapters.files.meetings import as_meeting
from adapters.files.transcript import Transcript
from core.errors import InputError
from core.events import Event, Message, Reaction

# Each language's word for "From", with its words for "to".
_FROM = {"From": "to", "De": "a|à|para", "Von": "an", "Van": "aan|naar", "Da": "a", "Från": "till", "Od": "do"}
_TO = {word: re.compile(rf"\s(?:{to})\s", re.IGNORECASE) for word, to in _FROM.items()}
_EVERYONE = re.compile(
    r"everyone|.*(?:panelists|participants|attendees).*|todos|tout le monde|alle|iedereen|tutti|alla|wszys\w+", re.I
)
_WHEN = r"(?P<when>(?:\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d)"
_OPENING = re.compile(
    rf"{_WHEN}(?:\s{{1,3}}(?P<from>{'|'.join(_FROM)})\s(?P<saved>[^:]{{1,200}}):"
    r"|\t(?P<recorded>[^\t:]{1,100}):\t|\s)(?P<text>.*)"
)
_QUOTED = r'["“„«]\s?(?P<quote>.{0,200}?)(?P<cut>\.\.\.|…)?\s?["”“»]'
_EMOJI = r"[\u203c-\u2bff\U0001f000-\U0001faff][\u200d-\u2bff\ufe0f\U0001f000-\U0001faff]*|[\d#*]\ufe0f?\u20e3"
_REPLY = re.compile(rf'(?P<verb>[^\n"“„«]{{0,30}}){_QUOTED}[^\n]{{0,15}}\n(?P<text>.*)', re.DOTALL)
_REPLYING = re.compile(r"Replying to|Respondi?endo|R[ée]pon(?:dre|se)|Antwoo?r[td]|Risposta a|Svarar")
_MARK = re.compile(
    rf'(?P<before>[^\n"“„«]{{0,50}}(?:"(?:{_EMOJI})"[^\n"]{{1,20}})?){_QUOTED}(?P<after>[^\n]{{0,40}})', re.DOTALL
)
_ADDED = re.compile(r"Reacted to|gereageerd op|[Aa] réagi à|reaccionado a|[Hh]at auf .* reagiert|Reagiu a|reagito a")
_REMOVED = re.compile(r"Removed an? .* reaction from")
_ENGLISH_EMOJI = re.compile(r'(?: with |^Removed an? )"?([^\s"]+)')
_QUOTED_WITHIN = 500  # messages
_UNKNOWN_MARK = "it may be a reaction, but to what or with what could not be read"


def openings_in(lines: list[str]) -> int:
    """In any language, so that a chat whose direct messages cannot be told is refused and not read as plain text."""
    count = 0
    for line, below in pairwise([*lines, ""]):
        if found := _OPENING.match(line):
            saved = found["saved"] and (found["saved"].endswith(" ") or _TO[found["from"]].search(found["saved"]))
            # "09:00:00 Van Morrison: hi" is plain text.
            is_laid_out = line.startswith("\t ", found.end("when")) or (line.rstrip()[-1] == ":" and below[:1] == "\t")
            count += bool(found["recorded"] or saved or (is_laid_out and ":" in line[found.end("when") :]))
    return count


def read_zoom_chat(transcript: Transcript) -> list[Conversation]:
    elapsed = understood = False
    for number, opening, text in transcript.paragraphs(_OPENING.match):
        if not (opening["recorded"] or opening["saved"]):
            transcript.add_unparsed(number)
            continue
        elapsed, understood = bool(opening["recorded"]), True
        name, recipient = _parties(opening)
        if not recipient or _EVERYONE.fullmatch(recipient):
            transcript.add_said(name, text, number, opening["when"])
            continue
        transcript.skips.add("a direct message, which the meeting did not see", f"line {number}")
        if not recipient.endswith(")"):
            transcript.add_gap()  # with no "(Direct Message)", it may have been for everyone after all
    if not understood:
        raise InputError(
            f"{transcript.source.name}: the senders and direct messages of this Zoom chat cannot be told; "
            "save it with Zoom set to English, or give a cloud recording's chat"
        )
    return [
        as_meeting(found.channel, _linked(found.events), spoken=False)
        for found in transcript.conversations(elapsed=elapsed)
    ]


def _parties(opening: re.Match[str]) -> tuple[str, str]:
    """The sender, and the recipient if one is named. Either name may have the word for "to" in it."""
    if opening["recorded"]:
        return opening["recorded"], ""
    words = opening["saved"]
    splits = list(_TO[opening["from"]].finditer(words))
    return (words[: splits[-1].start()], words[splits[-1].end() :].strip()) if splits else (words, "")


def _linked(events: list[Event]) -> Iterator[Event]:
    """Zoom writes replies and reactions as messages that quote the first words of their target."""
    said: list[tuple[str, Message]] = []

    def targets(found: re.Match[str]) -> list[Message]:
        words = " ".join(found["quote"].split())
        starting = [(text, message) for text, message in said[-_QUOTED_WITHIN:] if text.startswith(words)]
        whole = [message for text, message in starting if text == words and not found["cut"]]
        return whole or [message for _, message in starting]

    for event in events:
        if not isinstance(event, Message):
            yield event
        elif (mark := _MARK.fullmatch(event.text)) and (marked := _as_reaction(event, mark, targets(mark))):
            yield marked
        else:
            if reply := _REPLY.fullmatch(event.text):
                found = targets(reply)
                if _REPLYING.match(reply["verb"]) or (found and reply["cut"]):
                    thread = (found[-1].thread or found[-1].id) if found else None
                    event = replace(event, text=reply["text"].strip(), thread=thread)
            said.append((" ".join(event.text[:400].split()), event))
            yield event


def _as_reaction(message: Message, mark: re.Match[str], targets: list[Message]) -> Reaction | Message | None:
    """A reaction; a message that is marked unread, if it may be one; or None if it is somebody's own words."""
    words = f"{mark['before']} {mark['after']}"
    added, removed = bool(_ADDED.search(words)), bool(_REMOVED.match(words))
    emoji = re.search(f"({_EMOJI})", words) or (_ENGLISH_EMOJI.search(words) if added or removed else None)
    if not emoji or not (added or removed or targets):
        return None
    if (added or removed) and len(targets) == 1:
        return Reaction(at=message.at, message_id=targets[0].id, person=message.sender, emoji=emoji[1], added=added)
    thread = (targets[0].thread or targets[0].id) if len(targets) == 1 else None
    return replace(message, text="" if added or removed else message.text, thread=thread, unread=_UNKNOWN_MARK)
