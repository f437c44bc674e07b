"""How much the bot may record and say. The values are stored, and so never change."""

from enum import StrEnum


class Mode(StrEnum):
    """A channel's choice, made apart for people and for bots."""

    REPLY = "reply"
    PRIVATE = "private"
    SILENT = "silent"
    OFF = "off"


class Preference(StrEnum):
    """A person's choice, which holds across their workspace."""

    ON = "on"
    PRIVATE = "private"
    OFF = "off"
