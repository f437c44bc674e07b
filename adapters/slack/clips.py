"""Audio and video clips: telling one from other files, and fetching it."""

from urllib.parse import urlsplit

import aiohttp

from adapters.slack.api import Api
from adapters.slack.translation.fields import Record, number, parts, string
from core.errors import InputError
from core.events import Event, Message
from core.speech import VoiceMessage

# Recorded in Slack by the sender. An uploaded file may be anybody's voice.
_CLIPS = ("slack_audio", "slack_video")
_FILE_HOSTS = ("files.slack.com", "files.slack-gov.com")


def with_clip(record: Record, events: list[Event]) -> list[Event]:
    """The events of one message record, with its message marked if it carries a clip."""
    clips = [file for file in parts(record, "files") if string(file, "subtype") in _CLIPS]
    if not clips:
        return events
    source, size = string(clips[0], "url_private_download", "url_private"), int(number(clips[0], "size"))
    return [VoiceMessage.of(each, source=source, size=size) if isinstance(each, Message) else each for each in events]


async def download(api: Api, clip: VoiceMessage, most_bytes: int) -> bytes:
    too_large = InputError(f"it is over the limit of {most_bytes >> 20} MB")
    if clip.size > most_bytes:
        raise too_large
    if not _is_slacks(clip.source, api.client.base_url):
        raise InputError("it is not on Slack's own file host, and the token goes nowhere else")
    headers, content = {"Authorization": f"Bearer {api.client.token}"}, bytearray()
    async with (
        aiohttp.ClientSession() as http,
        http.get(clip.source, headers=headers, proxy=api.client.proxy, allow_redirects=False) as response,
    ):
        # Without the scope, Slack answers with its sign-in page, and may call that a success.
        if response.status != 200 or response.content_type == "text/html":
            raise InputError(f"Slack did not give it (HTTP {response.status}); the app needs the files:read scope")
        async for chunk in response.content.iter_any():
            content += chunk
            if len(content) > most_bytes:
                raise too_large
    return bytes(content)


def _is_slacks(url: str, api_url: str) -> bool:
    origin = urlsplit(url)[:2]
    return origin == urlsplit(api_url)[:2] or origin in [("https", host) for host in _FILE_HOSTS]
