"""Slack's Web API: rate limits honoured, and nothing repeated that could happen twice."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from itertools import count
from typing import Any, cast
from urllib.parse import urlsplit
from urllib.request import proxy_bypass

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse
from slack_sdk.webhook.async_client import AsyncWebhookClient

from adapters.slack.translation.fields import Record, part, string
from core.chat.cards import File
from core.chat.platform import SendRefusedError

PAGE_SIZE = 200
UNKNOWN_METHOD = "unknown_method"  # a proxy may pass on only some of Slack's methods
_ATTEMPTS = 4
_FIRST_PAUSE = 0.25
_TIMEOUT = 30
# After these errors, the call may have partly succeeded, or may succeed later.
_TRANSIENT = frozenset({"", "internal_error", "fatal_error", "service_unavailable", "request_timeout", "ratelimited"})

# Below this level the SDK logs whole payloads, with people's words and a verification token in them.
SDK_LOG = logging.getLogger("adapters.slack.sdk")
SDK_LOG.setLevel(logging.ERROR)


class RefusedError(SendRefusedError):
    """Slack understood the call and said no."""

    def __init__(self, method: str, code: str, needed: str = "") -> None:
        super().__init__(f"Slack refused {method}: {code}" + (f" ({needed})" if needed else ""))
        self.code = code
        self.needed = needed


class UnavailableError(ConnectionError):
    """Slack gave no clear answer, so the call may or may not have taken effect."""


class Api:
    def __init__(self, token: str, url: str | None) -> None:
        base_url = (url or AsyncWebClient.BASE_URL).rstrip("/") + "/"
        # The SDK's own handlers repeat a call after a broken connection, which can double a post.
        self.client = AsyncWebClient(token, base_url, timeout=_TIMEOUT, retry_handlers=[], logger=SDK_LOG)
        host = urlsplit(base_url).hostname or ""
        if host in ("localhost", "127.0.0.1", "::1") or proxy_bypass(host):
            self.client.proxy = None  # the SDK reads HTTPS_PROXY but not NO_PROXY
        self._not_before: dict[str, float] = {}

    async def call(self, method: str, **arguments: Any) -> Record:
        """A call that is safe to repeat."""
        return cast(Record, (await self.respond_to(method, arguments, repeatable=True)).data)

    async def call_once(self, method: str, **arguments: Any) -> Record:
        """A call that is repeated only after a 429, which says that it had no effect."""
        return cast(Record, (await self.respond_to(method, arguments, repeatable=False)).data)

    def pages(self, method: str, **arguments: Any) -> AsyncIterator[Record]:
        return paged(partial(self.call, method, **arguments))

    async def respond_to(self, method: str, arguments: Record, *, repeatable: bool) -> AsyncSlackResponse:
        given = {name: value for name, value in arguments.items() if value is not None}
        for attempt in count(1):
            # A limit is on the method, so every caller of it waits, not only the one who hit it.
            await asyncio.sleep(self._not_before.get(method, 0) - time.monotonic())
            try:
                if "blocks" in given:
                    return await self.client.api_call(method, json=dict(given))
                # Slack's reading methods do not take JSON.
                return await self.client.api_call(method, data={name: _form_value(given[name]) for name in given})
            except (SlackClientError, aiohttp.ClientError, OSError) as error:
                limited, cause = self._classify(method, error)
                if attempt == _ATTEMPTS or not (limited or repeatable):
                    raise UnavailableError(f"Slack did not answer {method}: {cause}") from error
            if not limited:
                await asyncio.sleep(_FIRST_PAUSE * 2 ** (attempt - 1))
        raise AssertionError

    def _classify(self, method: str, error: Exception) -> tuple[bool, str]:
        """Whether a failure is a rate limit, and its cause. A refusal is raised."""
        response = error.response if isinstance(error, SlackApiError) else None
        if not isinstance(response, AsyncSlackResponse):
            return False, str(error) or type(error).__name__
        if response.status_code == 429:
            wait = response.headers.get("Retry-After", "")
            self._not_before[method] = time.monotonic() + (int(wait) if wait.isdecimal() else 1)
            return True, "rate limited"
        body = response.data if isinstance(response.data, dict) else {}
        code = string(body, "error")
        if response.status_code in (404, 405, 501):
            raise RefusedError(method, UNKNOWN_METHOD) from None
        if response.status_code < 500 and code not in _TRANSIENT:
            raise RefusedError(method, code, string(body, "needed")) from None
        return False, code or f"HTTP {response.status_code}"

    async def upload(self, file: File, channel_id: str, thread: str | None = None) -> None:
        place = await self.call("files.getUploadURLExternal", filename=file.name, length=len(file.content))
        try:
            async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_TIMEOUT), raise_for_status=True) as http:
                await http.post(place["upload_url"], data=file.content, proxy=self.client.proxy)
        except (aiohttp.ClientError, OSError) as error:
            raise UnavailableError(f"Slack did not take {file.name}: {type(error).__name__}") from error
        files = [{"id": place["file_id"], "title": file.name}]
        await self.call_once("files.completeUploadExternal", files=files, channel_id=channel_id, thread_ts=thread)

    async def reply_at(self, response_url: str, body: Record) -> None:
        """Answer a command or a press at the address that came with it, which needs no membership."""
        hook = AsyncWebhookClient(response_url, timeout=_TIMEOUT, retry_handlers=[], logger=SDK_LOG)
        hook.proxy = self.client.proxy
        try:
            response = await hook.send_dict(dict(body))
        except (aiohttp.ClientError, OSError) as error:
            raise UnavailableError(f"Slack did not take an answer: {type(error).__name__}") from error
        if response.status_code >= 500:
            raise UnavailableError(f"Slack did not take an answer: HTTP {response.status_code}")
        if response.status_code != 200:
            raise RefusedError("an answer", response.body[:100])


async def paged(call: Callable[..., Awaitable[Record]]) -> AsyncIterator[Record]:
    cursor = None
    while True:
        page = await call(limit=PAGE_SIZE, cursor=cursor)
        yield page
        if not (cursor := next_cursor(page)):
            return


def next_cursor(page: Record) -> str:
    return string(part(page, "response_metadata"), "next_cursor")


def _form_value(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)
