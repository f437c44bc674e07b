"""Search the web through Claude's tool. Addresses and quotes come from the API's blocks, never from the prose."""

import html
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urlsplit

from tldextract import TLDExtract

from adapters.models.claude import Claude, require_finished
from adapters.models.model import Task
from core.witnesses.failure import NotCheckedError
from core.witnesses.sources import Source

MOST_CONTINUATIONS = 2

_MOST_SOURCES = 30
_INSTRUCTIONS = """
    You check one claim about the world. Always search the web first, and look for evidence both for it and against it,
    from several independent sites, primary sources above all. Then report what each site says, citing the sentence
    that bears most directly on the claim. Put nothing in a search query but what the claim itself says.
"""
# Only the bundled list of suffixes, so that nothing is fetched or written.
_split_host = TLDExtract(suffix_list_urls=(), cache_dir=None)


async def search(
    claude: Claude, claim: str, *, today: str, domains: Sequence[str], most_searches: int, meeting: str | None
) -> list[Source]:
    """The passages cited from pages that the search returned, within `domains` unless that is empty."""
    material: dict[str, object] = {"claim": claim, "today": today}
    task = Task(purpose="search", instructions=_INSTRUCTIONS, material=material, meeting=meeting, max_tokens=4000)
    tool = {"type": "web_search_20250305", "name": "web_search", "max_uses": most_searches}
    tools = [tool | {"allowed_domains": list(domains)} if domains else tool]
    turns: list[Any] = []
    blocks: list[Any] = []
    while True:
        message = await claude.send(task, turns, searches=most_searches, tools=tools)
        blocks += message.content
        if message.stop_reason != "pause_turn":
            break
        # The tool's own cap starts again with each request.
        searches = sum(block.type == "web_search_tool_result" for block in blocks)
        if len(turns) == MOST_CONTINUATIONS or searches >= most_searches:
            raise NotCheckedError("The search reached its limit before it had an answer.")
        turns.append(message.to_param())
    require_finished(message)
    cited = dict.fromkeys(_cited(blocks, _pages_returned(blocks)))
    return [source for source in cited if source.is_within(domains)][:_MOST_SOURCES]


def _pages_returned(blocks: list[Any]) -> set[str]:
    results = [block.content for block in blocks if block.type == "web_search_tool_result"]
    # A failed search comes with status 200, and an object in the place of the list.
    errors = {getattr(result, "error_code", "unknown") for result in results if not isinstance(result, list)}
    if failures := errors - {"max_uses_exceeded"}:
        raise NotCheckedError(f"The web search failed ({', '.join(sorted(map(str, failures)))}).")
    if not any(isinstance(result, list) for result in results):
        raise NotCheckedError("The model answered without searching.")
    return {page.url for result in results if isinstance(result, list) for page in result}


def _cited(blocks: list[Any], pages: set[str]) -> Iterator[Source]:
    for citation in (citation for block in blocks if block.type == "text" for citation in block.citations or ()):
        if citation.type != "web_search_result_location" or citation.url not in pages:
            continue
        try:
            address = urlsplit(citation.url)
        except ValueError:
            continue
        host = (address.hostname or "").rstrip(".")
        domain = _split_host(host).top_domain_under_public_suffix
        quote = " ".join(html.unescape(citation.cited_text or "").split())
        if address.scheme in ("http", "https") and domain and quote:
            yield Source(url=citation.url, host=host, domain=domain, quote=quote)
