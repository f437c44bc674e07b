"""Tell the operator's webhooks of contradictions, signed as the Standard Webhooks scheme has it."""

import asyncio
import hmac
import logging
import time
from base64 import b64decode, b64encode
from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256
from math import inf
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from adapters.reports.json_report import dump, timestamp
from adapters.store.state.webhook_notices import Notice
from adapters.store.store import Store
from bot.config.settings import Settings
from bot.features.api import finding_form
from bot.features.demo import MAIN
from bot.features.scope import PUBLIC
from core.errors import InputError
from core.findings import Finding

if TYPE_CHECKING:
    from httpx import AsyncClient

logger = logging.getLogger(__name__)

_SENT_AT_ONCE = 8
_DAY = 86_400
# What is told of a finding in a private channel: nothing of who said what. Every other field is null.
_WORDLESS = {
    "id",
    "channel",
    "channel_key",
    "message_id",
    "kind",
    "status",
    "verdict",
    "severity",
    "timestamp",
    "withdrawal",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class WebhookPace:
    """In seconds."""

    hold: float = 1  # platforms deliver out of order, so a contradiction waits for stragglers
    patience: float = 10
    retries: tuple[float, ...] = (5, 30, 120, 600, 1800, 3600, 7200, 18_000, 36_000, 36_000)
    after_trouble: float = 5


def configured_webhooks(settings: Settings, store: Store, pace: WebhookPace) -> list["Webhook"]:
    if not settings.webhooks:
        return []
    if settings.webhook_secret is None:
        raise InputError("ONRECORD_WEBHOOKS needs ONRECORD_WEBHOOK_SECRET, such as `openssl rand -base64 32` prints")
    key = b64decode(settings.webhook_secret.get_secret_value().removeprefix("whsec_"))
    urls = dict.fromkeys(url.get_secret_value() for url in settings.webhooks)
    return [Webhook(url, key, store, pace, settings.webhook_private_channels) for url in urls]


def signature(key: bytes, notice_id: str, at: int, body: bytes) -> str:
    return "v1," + b64encode(hmac.digest(key, f"{notice_id}.{at}.".encode() + body, "sha256")).decode()


class Webhook:
    def __init__(self, url: str, key: bytes, store: Store, pace: WebhookPace, granted: Collection[str] = ()) -> None:
        self._store = store
        self._granted = granted  # the keys of the private channels whose text it gets
        self._url = url
        self._host = urlsplit(url).hostname  # the rest may be a secret
        self._key = key
        # The room's demo must not page anyone.
        self._notices = store.webhook_notices(sha256(url.encode()).hexdigest()[:32], except_platform=MAIN.platform)

        self._pace = pace

    async def subscribe(self) -> None:
        """Before any event is taken in, or a new webhook could miss the first."""
        await self._notices.note_changes(await self._store.feed.head(), hold=self._pace.hold)

    async def keep_telling(self) -> None:
        noted, tidied_at = 0, -inf
        from httpx import AsyncClient  # most servers have no webhook, and can spare its memory

        async with AsyncClient(follow_redirects=False, timeout=None) as client:
            while True:
                try:
                    if (head := await self._store.feed.next_head()) > noted:
                        await self._notices.note_changes(head, hold=self._pace.hold)
                        noted = head
                    await self._tell_due(client)
                    if time.monotonic() - tidied_at > _DAY:
                        await self._notices.drop_orphans()
                        tidied_at = time.monotonic()
                except Exception:
                    logger.exception("the webhook at %s is held up", self._host)
                    await asyncio.sleep(self._pace.after_trouble)

    async def _tell_due(self, client: "AsyncClient") -> None:
        while notices := await self._notices.take_due(_SENT_AT_ONCE, seconds=3 * self._pace.patience):
            async with asyncio.TaskGroup() as group:
                for notice in notices:
                    group.create_task(self._tell(client, notice))

    async def _tell(self, client: "AsyncClient", notice: Notice) -> None:
        trouble, retry_at = await self._send(client, notice), None
        if trouble and notice.failures < len(self._pace.retries):
            pause = self._pace.retries[notice.failures]
            retry_at = time.time() + pause
            logger.warning("the webhook at %s %s; trying again in %g s", self._host, trouble, pause)
        elif trouble:
            logger.error("the webhook at %s %s; giving up on finding %s", self._host, trouble, notice.finding.id)
        await self._notices.settle(notice, retry_at=retry_at)

    async def _form(self, finding: Finding) -> dict[str, Any]:
        form, key = finding_form(finding), finding.channel_key
        if key in self._granted or await self._store.channels.is_among(key, PUBLIC):
            return form
        return {name: form[name] if name in _WORDLESS else None for name in form} | {"evidence": [], "redacted": True}

    async def _send(self, client: "AsyncClient", notice: Notice) -> str | None:
        """What went wrong, if anything."""
        from httpx import HTTPError

        finding, now = notice.finding, int(time.time())
        kind = "finding.contradicted" if finding.is_contradiction else "finding.withdrawn"
        body = dump({"type": kind, "timestamp": timestamp(notice.noted_at), "data": await self._form(finding)}).encode()
        notice_id = f"msg_{finding.id}_{notice.position}"
        headers = {
            "content-type": "application/json",
            "user-agent": "OnRecord",
            "webhook-id": notice_id,
            "webhook-timestamp": str(now),
            "webhook-signature": signature(self._key, notice_id, now, body),
        }
        try:
            # As a stream, so that the answer's body is never read.
            async with (
                asyncio.timeout(self._pace.patience),
                client.stream("POST", self._url, content=body, headers=headers) as answer,
            ):
                return None if answer.is_success else f"answered {answer.status_code}"
        except (HTTPError, TimeoutError) as error:
            return f"did not answer ({type(error).__name__})"
