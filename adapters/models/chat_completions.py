"""A model behind OpenAI's chat completions protocol, as llama.cpp and many hosts serve it, or behind Ollama's own."""

import json
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from adapters.models.meter import Meter, UnansweredError
from adapters.models.model import FormT, Task, count, parsed, server_said
from core.witnesses.failure import NotCheckedError, UnusableAnswerError
from core.witnesses.spending import Call, Usage

OLLAMA_PORT = 11434

_LARGEST_ANSWER = 1 << 20
_OLLAMA_CONTEXT = 32_768  # tokens; one size for all calls, since a change loads the model again
_MOST_CHARACTERS_A_TOKEN = 10


def is_hosted(url: str) -> bool:
    """Whether an address is outside the team's own network, and so may send a bill."""
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_global
    return "." in host and not host.endswith((".local", ".internal", ".lan", ".localhost", ".home.arpa"))


class ChatCompletions:
    def __init__(self, url: str, name: str, meter: Meter, *, key: str | None = None) -> None:
        self.name = name
        base = url.rstrip("/").removesuffix("/chat/completions")
        self._url = f"{base}/chat/completions" if base.count("/") > 2 else f"{base}/v1/chat/completions"
        # Through OpenAI's protocol Ollama cannot be given a context size, and cuts a long prompt without a word.
        self._is_ollama = urlsplit(url).port == OLLAMA_PORT
        if self._is_ollama:
            self._url = self._url.removesuffix("/v1/chat/completions") + "/api/chat"
        self._key = key
        self._meter = meter
        self._limit = "max_tokens"

    async def fill(self, form: type[FormT], task: Task) -> FormT:
        schema = form.model_json_schema()
        # Some servers ignore the format, and those that enforce it do not show it to the model.
        system = f"{task.system}\n\nAnswer with JSON alone, in this schema: {json.dumps(schema)}"
        body: dict[str, Any] = {
            "model": self.name,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": task.prompt}],
        }
        if self._is_ollama:
            options = {"num_ctx": _OLLAMA_CONTEXT, "num_predict": task.max_tokens}
            body |= {"stream": False, "think": False, "format": schema, "options": options}
        else:
            # OpenAI's strict mode takes no optional fields.
            parts = (schema, *schema.get("$defs", {}).values())
            is_strict = all(len(each.get("properties", ())) == len(each.get("required", ())) for each in parts)
            described = {"name": form.__name__, "schema": schema, "strict": is_strict}
            body["response_format"] = {"type": "json_schema", "json_schema": described}
        call, at_most = Call(model=self.name, purpose=task.purpose, meeting=task.meeting), task.at_most(schema)
        text, ending, read = await self._meter.run(
            call, at_most, lambda: self._complete(body, at_most), hosted=is_hosted(self._url)
        )
        if not self._is_ollama and read * _MOST_CHARACTERS_A_TOKEN < len(system + task.prompt):
            raise NotCheckedError(f"{self.name} was given only {read:,} tokens: raise its server's context size.")
        if ending == "length":
            raise UnusableAnswerError("The model's answer was cut off.")
        if not isinstance(text, str) or ending == "content_filter":
            raise UnusableAnswerError("The model declined to answer.")
        return parsed(form, text)

    async def _complete(self, body: dict[str, Any], at_most: Usage) -> tuple[tuple[object, object, int], Usage]:
        """A server that does not count tokens is charged the estimate."""
        limit = self._limit
        status, answer = await self._post(body if self._is_ollama else body | {limit: at_most.output_tokens})
        said = server_said(answer).replace(self._key or "\0", "…")
        if status == 400 and limit == "max_tokens" and "max_completion_tokens" in said:
            self._limit = "max_completion_tokens"  # OpenAI's newer models want this, and many servers ignore it
            return await self._complete(body, at_most)
        if status != 200:
            raise NotCheckedError(f"The server of {self.name} answered with error {status}. {said}".strip())
        try:
            choice, used = (answer, answer) if self._is_ollama else (answer["choices"][0], answer.get("usage") or {})
            read = count(used.get("prompt_tokens", used.get("prompt_eval_count"))) or at_most.input_tokens
            written = count(used.get("completion_tokens", used.get("eval_count"))) or at_most.output_tokens
            ending = choice.get("finish_reason", choice.get("done_reason"))
            return (choice["message"].get("content"), ending, read), Usage(input_tokens=read, output_tokens=written)
        except (LookupError, TypeError, AttributeError):
            raise UnansweredError(f"The server of {self.name} did not answer with a chat completion.") from None

    async def _post(self, body: dict[str, Any]) -> tuple[int, Any]:
        received, headers = bytearray(), {"Authorization": f"Bearer {self._key}"} if self._key else {}
        try:
            async with (
                aiohttp.ClientSession(timeout=aiohttp.ClientTimeout()) as session,
                session.post(self._url, json=body, headers=headers, allow_redirects=False) as response,
            ):
                while len(received) < _LARGEST_ANSWER and (part := await response.content.readany()):
                    received += part
            return response.status, json.loads(received)
        except aiohttp.ClientError:
            raise NotCheckedError(f"The server of {self.name} could not be reached.") from None
        except ValueError:
            return response.status, None
