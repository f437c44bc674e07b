"""A loopback server for Anthropic's Messages API and OpenAI's chat completions, which says what a test scripts."""

import inspect
import json
from collections import defaultdict, deque
from dataclasses import dataclass

from aiohttp import web

KEY = "sk-ant-test-key"
SEARCH = "search"
USAGE = {"input_tokens": 1000, "output_tokens": 100}

_UNSUPPORTED = {"minimum", "maximum", "minLength", "maxLength", "maxItems"}


@dataclass
class Asked:
    form: str  # the title of the schema, or SEARCH
    model: str
    material: dict
    body: dict
    headers: dict


@dataclass
class Raw:
    """A whole response, in the place of a filled form."""

    body: object
    status: int = 200


def failure(status, message="no"):
    return Raw({"type": "error", "error": {"type": "api_error", "message": message}}, status)


def turn(*blocks, stop="end_turn", searches=0):
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    usage = USAGE | ({"server_tool_use": {"web_search_requests": searches}} if searches else {})
    body = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "usage": usage}
    return Raw(body | {"content": content, "stop_reason": stop})


def search_blocks(content):
    return (
        {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"query": "q"}},
        {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": content},
    )


def citing(url, quote):
    citation = {"type": "web_search_result_location", "url": url, "title": None, "encrypted_index": "x"}
    return {"type": "text", "text": "So it says.", "citations": [citation | {"cited_text": quote}]}


def searched(quotes, *, returned=None, stop="end_turn"):
    """One search that returned these pages, or those in `returned`, and an answer that cites each quote."""
    pages = [
        {"type": "web_search_result", "url": url, "title": "Page", "encrypted_content": "x", "page_age": None}
        for url in (quotes if returned is None else returned)
    ]
    return turn(*search_blocks(pages), *(citing(*pair) for pair in quotes.items()), stop=stop, searches=1)


def act(verb, *flags, words="", **fields):
    """`about` and `replaces` give messages by their text."""
    return {"act": verb, "words": words, "flags": list(flags), **fields}


class FakeModels:
    """`answers[form]` is a filled form, a Raw, or a function from an Asked to either. `next[form]` comes first."""

    def __init__(self):
        self.asked = []
        self.violations = []
        self.readings = {}  # by the message's text
        self.next = defaultdict(deque)
        # What the Models API says of each, beyond its id. None is as a proxy that does not pass that API on.
        self.catalogue = {name: {} for name in ("claude-haiku-5-5", "claude-sonnet-5-5", "claude-opus-5-5")}
        self.answers = {
            "ChatReading": lambda asked: self.reading_of(asked.material),
            "Sorting": lambda asked: self.sorted_as("world", asked.material["message"]),
            "Review": {"fallacies": []},
            SEARCH: searched({}),
        }

    async def __aenter__(self):
        app = web.Application(client_max_size=1 << 24)
        app.add_routes([web.post("/v1/messages", self._messages), web.post("/v1/chat/completions", self._completions)])
        app.add_routes([web.post("/api/chat", self._ollama)])
        app.add_routes([web.get("/v1/models", self._models), web.get("/v1/models/{name}", self._models)])
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    @property
    def environment(self):
        return {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": self.url}

    def of(self, form):
        return [asked for asked in self.asked if asked.form == form]

    def reading_of(self, material):
        rows = [*material["earlier"], *material["read"]]
        numbers = defaultdict(lambda: 999, {row.get("text"): row["n"] for row in rows})
        acts = [
            said | {"n": row["n"], "about": [numbers[text] for text in said.get("about", ())]}
            for row in material["read"]
            for said in self.readings.get(row["text"], ())
        ]
        return {
            "acts": [said | {"replaces": numbers[said["replaces"]]} if "replaces" in said else said for said in acts]
        }

    @staticmethod
    def sorted_as(sort, words, standalone=None):
        return {"statements": [{"words": words, "sort": sort, "standalone": standalone or words}]}

    def finds(self, *, supporting=None, contradicting=None):
        """Have every search find these quotes, by address, and have each judged so."""
        quotes = (supporting or {}) | (contradicting or {})
        against = set((contradicting or {}).values())
        self.answers[SEARCH] = searched(quotes)
        self.answers["Passages"] = lambda asked: {
            "passages": [
                {
                    "number": passage["number"],
                    "bearing": "contradicts" if passage["text"] in against else "supports",
                    "words": passage["text"],
                }
                for passage in asked.material["passages"]
            ]
        }

    def opines(self, **by_model):
        """Each model's stance, confidence and reasoning, or its Raw failure."""

        def judge(asked):
            given = next(answer for name, answer in by_model.items() if name in asked.model)
            fields = ("stance", "confidence_percent", "explanation")
            return given if isinstance(given, Raw) else dict(zip(fields, given, strict=True))

        self.answers["Judgement"] = judge

    async def _answer(self, form, body, prompt, request):
        self.asked.append(asked := Asked(form, body["model"], json.loads(prompt), body, dict(request.headers)))
        answer = self.next[form].popleft() if self.next[form] else self.answers[form]
        answer = answer(asked) if callable(answer) else answer
        return await answer if inspect.isawaitable(answer) else answer

    async def _models(self, request):
        name = request.match_info.get("name")
        if request.headers.get("Authorization", f"Bearer {KEY}") != f"Bearer {KEY}":
            return _sent(failure(401))
        if self.catalogue is None or (name and name not in self.catalogue):
            return _sent(failure(404))
        entries = {
            key: {"id": key, "type": "model", "lifecycle": "active"} | more for key, more in self.catalogue.items()
        }
        return _sent(Raw(entries[name] if name else {"data": list(entries.values()), "has_more": False}))

    async def _messages(self, request):
        body = await request.json()
        if request.headers.get("Authorization") != f"Bearer {KEY}":
            return _sent(failure(401))
        if problem := _what_anthropic_would_refuse(body):
            self.violations.append(problem)
            return _sent(failure(400, problem))
        form = SEARCH if body.get("tools") else body["output_config"]["format"]["schema"]["title"]
        answer = await self._answer(form, body, body["messages"][0]["content"], request)
        thinking = {"type": "thinking", "thinking": "Hm.", "signature": "x"}
        return _sent(answer if isinstance(answer, Raw) else turn(thinking, json.dumps(answer)))

    async def _completions(self, request):
        body = await request.json()
        form = body["response_format"]["json_schema"]["name"]
        answer = await self._answer(form, body, body["messages"][-1]["content"], request)
        return _sent(answer if isinstance(answer, Raw) else completion(json.dumps(answer)))

    async def _ollama(self, request):
        body = await request.json()
        answer = await self._answer(body["format"]["title"], body, body["messages"][-1]["content"], request)
        said = {"role": "assistant", "content": json.dumps(answer)}
        return _sent(Raw({"message": said, "done_reason": "stop", "prompt_eval_count": 900, "eval_count": 40}))


def completion(text, ending="stop", prompt_tokens=4000):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": ending}
    return Raw({"choices": [choice], "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": 100}})


def _sent(raw):
    if isinstance(raw.body, str):
        return web.Response(text=raw.body, status=raw.status, content_type="text/html")
    return web.json_response(raw.body, status=raw.status, headers={"retry-after-ms": "1"})


def _what_anthropic_would_refuse(body):
    if sampling := {"temperature", "top_p", "top_k", "tool_choice"} & body.keys():
        return f"{sampling} is not accepted"
    if body.get("tools") and "output_config" in body:
        return "citations and a format cannot be had together"
    for tool in body.get("tools", ()):
        if tool.get("allowed_domains") == [] or any("://" in domain for domain in tool.get("allowed_domains", ())):
            return "malformed allowed_domains"
    if any(message["role"] != "assistant" for message in body["messages"][1:]):
        return "a paused turn is continued without a user's turn"
    output = body.get("output_config", {})
    schema = output.get("format", {}).get("schema", {})
    objects = [each for each in (schema, *schema.get("$defs", {}).values()) if "properties" in each]
    if sum(len(each["properties"]) - len(each.get("required", ())) for each in objects) > 24:
        return "a schema has at most 24 optional fields"
    if any("reasoning" in each["properties"] for each in objects):
        return "reasoning_extraction"
    if "effort" in output and "haiku-4-5" in body["model"]:
        return "this model does not take an effort"
    return next(_schema_faults(output), None)


def _schema_faults(node):
    if isinstance(node, dict):
        if node.get("type") == "object" and node.get("additionalProperties") is not False:
            yield "objects need additionalProperties: false"
        yield from _UNSUPPORTED & node.keys()
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from _schema_faults(child)
