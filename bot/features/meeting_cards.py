"""What the bot says about a meeting."""

from collections.abc import Sequence

from core.chat.cards import Button, Card, Code, Line, Moment, Section, Strong
from core.events import Gap, Person
from core.speech import Spoken

HEAR_ME = "hear_me"
LEAVE_ME_OUT = "leave_me_out"
SHOW_MINUTES = "minutes_show"
POST_MINUTES = "minutes_post"
DISCARD_MINUTES = "minutes_drop"

UNCLEAR = " (unclear)"
DEAFENED = Card.saying(Strong("I cannot hear the call."), " What is said until I am back will not be on record.")


def notice_card(
    title: str, channel: str, host: Person, meeting: str, *, opt_in: bool, newcomer: Person | None = None
) -> Card:
    greeting = f"{newcomer.name}, " if newcomer else ""
    whose = (
        "I transcribe only those who press Transcribe me."
        if opt_in
        else "To be left out, press Leave me out: your audio is then dropped unheard."
    )
    buttons = (
        Button(label="Leave me out", action=LEAVE_ME_OUT, value=meeting),
        Button(label="Transcribe me", action=HEAR_ME, value=meeting),
    )
    lines: tuple[Line, ...] = (
        (Strong(f"{greeting}I am transcribing {title}."), f" {host.name} asked me to."),
        (f"What is said goes on the record of #{channel}, as text. No audio is kept. {whose}",),
        ("Anyone in the call can end this with ", Code("/meeting stop"), "."),
    )
    return Card(sections=(Section(lines=lines),), buttons=buttons[::-1] if opt_in else buttons)


def transcript_card(said: Sequence[Spoken]) -> Card:
    lines = (
        (Moment(line.until), " ", Strong(line.speaker.name), f": {line.text}{UNCLEAR if line.unsure else ''}")
        for line in said
    )
    return Card(sections=(Section(lines=tuple(lines)),))


def gap_card(gap: Gap) -> Card:
    return Card.saying(
        Strong(f"I missed about {max(1, round(gap.until - gap.at))} s"),
        " from ",
        Moment(gap.at),
        f": {gap.reason}. If it held a vote, please say that again.",
    )


def ending_card(reason: str, minutes: str) -> Card:
    return Card(
        sections=(Section(lines=((Strong("I have stopped transcribing:"), f" {reason}."),)),),
        buttons=(Button(label="Minutes", action=SHOW_MINUTES, value=minutes),),
    )
