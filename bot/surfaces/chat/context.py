"""What a chat command is given, and what it returns."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from adapters.store.state.modes import Mode, Preference
from adapters.store.state.preferences import Member
from adapters.store.state.shares import quoted_in
from bot.pipeline.service import Service
from core.chat.cards import Card, Code, Span
from core.chat.requests import Request
from core.events import Channel
from core.findings import Evidence, Finding

_INVITATIONS: dict[str, tuple[Span, ...]] = {
    "slack": ("To invite me, type ", Code("/invite @OnRecord"), " in a channel."),
    "discord": (
        "An admin can give me View Channel and Read Message History in a channel, then run ",
        Code("/audit mode reply"),
        ". To add me to a private thread, mention me there.",
    ),
}


class DeclinedError(Exception):
    """The request cannot be met. The card says why, and quotes nothing from the record."""

    def __init__(self, *spans: Span) -> None:
        self.card = Card.saying(*spans)


@dataclass(frozen=True, slots=True)
class Shareable:
    """An answer from the record, which gets a Share button. A command with nothing to share returns a plain Card."""

    card: Card
    findings: Sequence[Finding] = ()  # those that it shows
    sources: Sequence[Evidence] = ()  # whatever else it quotes
    then: "Callable[[], Awaitable[Shareable]] | None" = None  # makes the answer that replaces a pending one

    @property
    def quoted(self) -> set[str]:
        return quoted_in(self.findings, self.sources)


def member_of(request: Request) -> Member:
    return Member(request.channel.platform, request.channel.workspace, request.person.id)


class ChatContext:
    """The parts of the service that a command uses, and who may see what."""

    def __init__(self, service: Service) -> None:
        self.store, self.settings, self.roster = service.store, service.settings, service.roster
        self.platforms, self.world = service.platforms, service.world
        self.apply, self.announce, self.is_ready = service.apply, service.announce, service.is_ready

    def may_be_public(self, channel: Channel, findings: Iterable[Finding]) -> bool:
        """Whether the channel, and each of these claims' authors, allows a correction that everyone sees."""
        modes = (self.roster.mode_for(channel, each.sender_id, bot=each.sender_is_bot) for each in findings)
        return {self.roster.mode(channel), *modes} == {Mode.REPLY}

    def is_private(self, channel: Channel, finding: Finding) -> bool:
        """Whether a correction of this claim is for its author alone. A bot has no way to see one."""
        chose_so = self.roster.preference(channel, finding.sender_id) is not Preference.ON
        return not finding.sender_is_bot and (chose_so or self.roster.mode(channel) in (Mode.PRIVATE, Mode.OFF))

    def channels_of(self, member: Member) -> list[Channel]:
        """Those of their workspace that are recorded, whether or not they can read them."""
        return [each for each in self.roster.channels if member.belongs_to(each) and self.roster.is_recording(each)]

    def has_heard(self, channel: Channel, person_id: str) -> bool:
        return self.roster.preference(channel, person_id) is not Preference.OFF

    async def zone_of(self, channel: Channel, person_id: str) -> str | None:
        """The zone that they gave for their digest, where the platform knows none."""
        if zone := await self.platforms[channel.platform].time_zone(channel.workspace, person_id):
            return zone
        subscription = await self.store.digests.of(Member(channel.platform, channel.workspace, person_id))
        return subscription.schedule.zone if subscription and subscription.schedule.zone != "UTC" else None

    async def clock_of(self, request: Request) -> ZoneInfo:
        return ZoneInfo(await self.zone_of(request.channel, request.person.id) or "UTC")

    def require_membership(self, request: Request) -> None:
        if not request.bot_is_member:
            how = _INVITATIONS.get(request.channel.platform, ())
            raise DeclinedError("I am not in this channel, so I have no record of it. ", *how)

    async def require_access(self, request: Request) -> None:
        """That the channel has a record, which the asker may read."""
        channel, person = request.channel, request.person
        self.require_membership(request)
        if not self.roster.is_recording(channel):
            raise DeclinedError("I am off in this channel. A moderator can switch me on: ", Code("/audit mode reply"))
        # On Discord one can be allowed into a channel but not into its past.
        if not (person.bot or await self.platforms[channel.platform].can_read(channel, person.id)):
            raise DeclinedError("You may not read this channel's history, so I cannot show you its record.")
