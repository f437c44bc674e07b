"""What a server says of its models. Asking costs nothing, so it says nothing of an account's credit."""

from dataclasses import dataclass

import aiohttp
import anthropic

from adapters.models.claude import connect
from core.errors import InputError

_LARGEST_LIST = 1 << 23


class UnlistedError(Exception):
    """The server answers, but not with a list of models. A proxy may pass on messages only."""


class KeyRefusedError(InputError):
    pass


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    lifecycle: str
    searches: bool


async def claude_entries(key: str, base_url: str | None, names: list[str]) -> dict[str, Entry | None]:
    """None for a model that Anthropic does not know."""
    if not (key.isascii() and key.isprintable()):
        raise KeyRefusedError("it holds characters that no key has")
    entries: dict[str, Entry | None] = dict.fromkeys(names)
    async with connect(key, base_url).with_options(max_retries=1) as client:
        try:
            await client.models.list(limit=1)
            for name in names:
                try:
                    info = (await client.models.retrieve(name)).model_dump(warnings=False)
                except anthropic.NotFoundError:
                    continue
                search = ((info.get("capabilities") or {}).get("server_tools") or {}).get("web_search") or {}
                entries[name] = Entry(
                    lifecycle=info.get("lifecycle") or "active", searches=search.get("supported", True)
                )
        except (anthropic.AuthenticationError, anthropic.PermissionDeniedError) as error:
            raise KeyRefusedError(f"error {error.status_code}") from None
        except anthropic.APIConnectionError:
            raise ConnectionError("no connection") from None
        except anthropic.APIStatusError as error:
            if error.status_code in (404, 405, 501):
                raise UnlistedError from None
            raise ConnectionError(f"error {error.status_code}") from None
        except (anthropic.AnthropicError, ValueError, AttributeError):
            raise UnlistedError from None
    return entries


async def served_names(url: str, key: str | None) -> set[str]:
    """The models of a server that speaks OpenAI's protocol."""
    base = url.rstrip("/").removesuffix("/chat/completions")
    address = f"{base}/models" if base.count("/") > 2 else f"{base}/v1/models"
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    try:
        async with (
            aiohttp.ClientSession() as session,
            session.get(address, headers=headers, allow_redirects=False) as response,
        ):
            if response.status in (401, 403):
                raise KeyRefusedError(f"error {response.status}")
            if response.status == 429 or response.status in (500, 502, 503, 504):
                raise ConnectionError(f"error {response.status}")
            if (response.content_length or 0) > _LARGEST_LIST:
                raise UnlistedError
            return {str(model["id"]) for model in (await response.json(content_type=None))["data"]}
    except aiohttp.ClientError:
        raise ConnectionError("no connection") from None
    except (ValueError, LookupError, TypeError):
        raise UnlistedError from None
