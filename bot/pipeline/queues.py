"""The kinds of work that a worker can be given."""

from enum import StrEnum


class Queue(StrEnum):
    CHANNELS = "channels"  # judging by the rules
    WITNESSES = "witnesses"  # models, the web and work checks
    RECORDINGS = "recordings"  # voice messages and clips
