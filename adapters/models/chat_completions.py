"""A model behind OpenAI's chat completions protocol, as Ollama, llama.cpp and many hosts serve it."""

import json
from typing import Any

import aiohttp

from adapters.models.meter import Meter, UnansweredError
from adapters.models.model import FormT, Task, count, parsed
from core.witnesses.failure import NotCheckedError, UnusableAnswerError
from core.witnesses.spending import Call, Usage

_LARGEST_ANSWER = 1 << 20


class ChatCompletions:
    def __init__(self, url: str, name: str, meter: Meter, *, key: str | None = None) -> None:
        self.name = name
        base = url.rstrip("/").removesuffix("/chat/completions")
        self._url = f"{base}/chat/completions" if base.count("/") > 2 else f"{base}/v1/chat/completions"
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._meter = meter

    async def fill(self, form: type[FormT], task: Task) -> FormT:
        schema = form.model_json_schema()
        # Some servers ignore the format, and those that enforce it do not show it to the model.
        system = f"{task.system}\n\nAnswer with JSON alone, in this schema: {json.dumps(schema)}"
        body = {
            "model": self.name,
            "max_tokens": task.max_tokens,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": task.prompt}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": form.__name__, "schema": schema, "strict": True},
            },
        }
        call = Call(model=self.name, purpose=task.purpose, meeting=task.meeting)
        text, ending = await self._meter.run(call, task.at_most(schema), lambda: self._post(body), hosted=False)
        if ending == "length":
            raise UnusableAnswerError("The model's answer was cut off.")
        if not isinstance(text, str) or ending == "content_filter":
            raise UnusableAnswerError("The model declined to answer.")
        return parsed(form, text)

    async def _post(self, body: dict[str, Any]) -> tuple[tuple[object, object], Usage]:
        received = bytearray()
        try:
            async with (
                aiohttp.ClientSession(timeout=aiohttp.ClientTimeout()) as session,
                session.post(self._url, json=body, headers=self._headers, allow_redirects=False) as response,
            ):
                if response.status != 200:
                    raise NotCheckedError(f"The server of {self.name} answered with error {response.status}.")
                while len(received) < _LARGEST_ANSWER and (part := await response.content.readany()):
                    received += part
        except aiohttp.ClientError:
            raise NotCheckedError(f"The server of {self.name} could not be reached.") from None
        try:
            answer = json.loads(received)
            choice, used = answer["choices"][0], answer.get("usage") or {}
            usage = Usage(
                input_tokens=count(used.get("prompt_tokens")), output_tokens=count(used.get("completion_tokens"))
            )
            return (choice["message"].get("content"), choice.get("finish_reason")), usage
        except (ValueError, LookupError, TypeError, AttributeError):
            raise UnansweredError(f"The server of {self.name} did not answer with a chat completion.") from None
