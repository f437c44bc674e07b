"""The store, as the application uses it."""

from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from math import inf, nextafter
from pathlib import Path
from typing import NamedTuple, TypeVar

from sqlalchemy import Connection

from adapters.store.database import schema, sqlite, tables
from adapters.store.database.backend import Backend
from adapters.store.database.health import check_health
from adapters.store.database.postgres import Postgres
from adapters.store.database.transactions import Database
from adapters.store.erasing.eraser import Eraser
from adapters.store.erasing.expiry import Expiry
from adapters.store.erasing.people import Erasures
from adapters.store.erasing.revisions import Revisions
from adapters.store.erasing.tombstones import without_the_forgotten
from adapters.store.log.browsing import Bookmark, Selection, newest_findings
from adapters.store.log.entries import Log, message_keys
from adapters.store.log.overview import Overview
from adapters.store.log.scrollback import Scrollback
from adapters.store.record import findings
from adapters.store.record.feed import Feed
from adapters.store.record.judging import Judges
from adapters.store.record.outcomes import agents_outcomes
from adapters.store.record.stored import newest_with
from adapters.store.record.withheld import Withheld
from adapters.store.state.agent_tokens import AgentTokens
from adapters.store.state.channels import Channels
from adapters.store.state.digests import Digests
from adapters.store.state.formal_votes import FormalVotes
from adapters.store.state.marks import Sessions
from adapters.store.state.outbox import Outbox
from adapters.store.state.pending_work import PendingWork, is_judged, pending_work
from adapters.store.state.preferences import Preferences
from adapters.store.state.recordings import Recordings
from adapters.store.state.setting_changes import SettingChanges
from adapters.store.state.shares import Shares
from adapters.store.state.spending import SqlAccount
from adapters.store.state.web import WebCache, WebOptIns
from adapters.store.state.webhook_notices import WebhookNotices
from adapters.store.state.work_runs import WorkRuns
from adapters.store.trail.checkpoints import Checkpoints
from adapters.store.trail.reading import Trail
from core.events import END_OF_TIME, Channel, Event, Message, Objection
from core.findings import Finding
from core.judge import Judge
from core.rules import Rules
from core.scores.outcomes import Outcome

T = TypeVar("T")

_EVER = -END_OF_TIME


class Case(NamedTuple):
    """A finding that someone marked "Not right", with the evidence that it had."""

    objection: Objection
    finding: Finding


@asynccontextmanager
async def open_store(home: Path, rules: Rules | None = None, *, url: str | None = None) -> AsyncIterator["Store"]:
    """The store in a data folder or, with `url`, in PostgreSQL. It is created or migrated if need be."""
    database = Database(backend_for(home, url))
    try:
        if not await database.read(lambda db: schema.is_current(db, database.name)):
            await database.write(schema.migrate, apart=True)
        yield Store(database, rules or Rules())
    finally:
        await database.close()


def backend_for(home: Path, url: str | None) -> Backend:
    if not url:
        return sqlite.Sqlite(sqlite.prepare_file(home))
    sqlite.prepare_folder(home)
    return Postgres(url)


class Store:
    def __init__(self, database: Database, rules: Rules) -> None:
        self.channels = Channels(database)
        self.outbox = Outbox(database)
        self.preferences = Preferences(database)
        self.account = SqlAccount(database)
        self.web_cache = WebCache(database)
        self.web_opt_ins = WebOptIns(database)
        self.database = database
        self.judges = Judges(database, rules)
        self.withheld = Withheld(database)
        self.digests = Digests(database)
        self.shares = Shares(database)
        self.votes = FormalVotes(database)
        self.eraser = Eraser(database, self.judges)
        self.erasures = Erasures(self.eraser)
        self.revisions = Revisions(self.eraser)
        self.expiry = Expiry(self.eraser)
        self.tokens = AgentTokens(database)
        self.sessions = Sessions(database)
        self.setting_changes = SettingChanges(database)
        self.recordings = Recordings(database)
        self.work_runs = WorkRuns(database)
        self.overview = Overview(database)
        self.scrollback = Scrollback(database)
        self.feed = Feed(database)
        self.trail = Trail(database)
        self.checkpoints = Checkpoints(database)
        self.name, self.path = database.name, database.path

    async def record(self, channel: Channel, events: Sequence[Event], *, imported: bool = False) -> int:
        """Return, once they are committed, how many of the events were new."""

        def write(db: Connection) -> int:
            log = Log.for_writing(db, channel)
            return log.append(without_the_forgotten(log, channel, events), imported=imported)

        return await self.database.write(write, channel=channel)

    async def advance(self, channel: Channel) -> list[Finding]:
        """Judge every event that is in the log now, and return the findings that are new or changed."""
        return await self.judges.advance(channel)

    async def consult(self, channel: Channel, ask: Callable[[Judge], T]) -> T:
        """Put a question to the channel's record, once it is up to date. `ask` runs in a thread and only reads."""
        return await self.judges.consult(channel, ask)

    async def start_within(self, channel: Channel, since: float, *, messages: int) -> float:
        """`since`, or the later time from which there are no more than so many messages."""
        before = await self._read(channel, lambda log: log.time_before_newest(messages, since))
        return since if before is None else nextafter(before, inf)

    async def events(self, channel: Channel) -> list[Event]:
        """All of them, in order of arrival."""
        return await self._read(channel, lambda log: [entry.event for entry in log.between(1, log.head)])

    async def recent_events(self, channel: Channel, messages: int) -> list[Event]:
        """The newest messages and what happened around them, judged or not, with all the events that stand."""
        return await self._look_up(channel, lambda log: log.newest(messages))

    async def standing_events(self, channel: Channel) -> list[Event]:
        return await self._look_up(channel, lambda log: [entry.event for entry in log.standing()])

    async def has(self, channel: Channel, event: Event) -> bool:
        return bool(await self._look_up(channel, lambda log: log.known([event.key])))

    async def count_messages(self, channel: Channel) -> int:
        return await self._read(channel, Log.count_messages)

    async def message(self, channel: Channel, message_id: str) -> Message | None:
        """As it was first worded."""
        found = await self._look_up(channel, lambda log: log.where(tables.log.c.key.in_(message_keys([message_id]))))
        return next((entry.event for entry in found if isinstance(entry.event, Message)), None)

    async def findings(self, channel: Channel, *, since: float = _EVER, until: float = END_OF_TIME) -> list[Finding]:
        """Those on a period's messages, withdrawn ones included, in the messages' order."""
        return await self._read(channel, lambda log: findings.in_period(log, since, until))

    async def findings_on(self, channel: Channel, message_id: str) -> list[Finding]:
        return await self._look_up(channel, lambda log: findings.on_message(log, message_id))

    async def finding(self, channel: Channel, finding_id: str) -> Finding | None:
        return await self._look_up(channel, lambda log: findings.with_id(log, finding_id))

    async def cases(self, channel: Channel) -> list[Case]:
        def read(log: Log) -> list[Case]:
            return [
                Case(event, finding)
                for _, _, event in log.where(tables.log.c.type == "objection")
                if isinstance(event, Objection) and (finding := findings.with_id(log, event.finding_id))
            ]

        return await self._read(channel, read)

    async def findings_page(
        self, selection: Selection, *, before: Bookmark | None, limit: int
    ) -> tuple[list[Finding], Bookmark | None]:
        return await self.database.read(lambda db: newest_findings(db, selection, before=before, limit=limit))

    async def search(self, channel: Channel, terms: Collection[str], limit: int) -> list[Message]:
        """The newest messages that have all these stems."""
        return await self.database.read_apart(lambda db: newest_with(db, channel, terms, limit))

    async def agents_outcomes(self, channels: Sequence[Channel], since: float) -> list[Outcome]:
        return await agents_outcomes(self.database, channels, since)

    async def pending_work(self, *, revision: int, unjudged: bool) -> PendingWork:
        return await pending_work(self.database, revision=revision, unjudged=unjudged)

    async def is_judged(self, channel: Channel) -> bool:
        return await is_judged(self.database, channel)

    def hurry(self) -> None:
        """Commit the waiting writes now: a reply depends on them."""
        self.database.hurry()

    async def check_health(self) -> None:
        await check_health(self.database)

    def webhook_notices(self, webhook: str, *, except_platform: str) -> WebhookNotices:
        return WebhookNotices(self.database, webhook, except_platform=except_platform)

    async def _look_up(self, channel: Channel, work: Callable[[Log], T]) -> T:
        return await self.database.look_up(lambda db: work(Log.for_reading(db, channel)))

    async def _read(self, channel: Channel, work: Callable[[Log], T]) -> T:
        return await self.database.read(lambda db: work(Log.for_reading(db, channel)))
