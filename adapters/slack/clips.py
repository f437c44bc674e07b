"""Audio and video clips: telling one from other files, and fetching it."""

from urllib.parse import urljoin, urlsplit

import aiohttp

from adapters.slack.api import Api
from adapters.slack.translation.fields import Record, number, parts, string
from core.errors import InputError
from core.events import Event, Message
from core.speech import VoiceMessage

# Recorded in Slack by the sender. An uploaded file may be anybody's voice.
_CLIPS = ("slack_audio", "slack_video")
_DOMAINS = (".slack.com", ".slack-gov.com")
_MOST_REQUESTS = 4


def with_clip(record: Record, events: list[Event]) -> list[Event]:
    """The events of one message record, with its message marked if it carries a clip."""
    clips = [file for file in parts(record, "files") if string(file, "subtype") in _CLIPS]
    if not clips:
        return events
    source, size = string(clips[0], "url_private_download", "url_private"), int(number(clips[0], "size"))
    return [VoiceMessage.of(each, source=source, size=size) if isinstance(each, Message) else each for each in events]


async def download(api: Api, clip: VoiceMessage, most_bytes: int) -> bytes:
    """On Enterprise Grid the file host redirects to another of Slack's, which needs the token too."""
    _check_size(clip.size, most_bytes)
    url, headers = clip.source, {"Authorization": f"Bearer {api.client.token}"}
    async with aiohttp.ClientSession() as http:
        for _ in range(_MOST_REQUESTS):
            if not is_slacks(url, api.client.base_url):
                raise InputError("it is not on Slack's own file host, and the token goes nowhere else")
            async with http.get(url, headers=headers, proxy=api.client.proxy, allow_redirects=False) as response:
                if response.status // 100 != 3 or "Location" not in response.headers:
                    return await _content(response, most_bytes)
                url = urljoin(url, response.headers["Location"])
    raise InputError("Slack redirected the download too many times")


async def _content(response: aiohttp.ClientResponse, most_bytes: int) -> bytes:
    # Without the scope, Slack answers with its sign-in page, and may call that a success.
    if response.status != 200 or response.content_type == "text/html":
        raise InputError(f"Slack did not give it (HTTP {response.status}); the app needs the files:read scope")
    content = bytearray()
    async for chunk in response.content.iter_any():
        content += chunk
        _check_size(len(content), most_bytes)
    return bytes(content)


def _check_size(size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise InputError(f"it is over the limit of {most_bytes >> 20} MB")


def is_slacks(url: str, api_url: str) -> bool:
    scheme, host = origin = urlsplit(url)[:2]
    return origin == urlsplit(api_url)[:2] or (scheme == "https" and host.endswith(_DOMAINS))
