"""Claude, through Anthropic's SDK."""

import re
from dataclasses import replace
from typing import Any

import anthropic
from anthropic.types import Message, TextBlockParam

from adapters.models.meter import Meter, UnansweredError
from adapters.models.model import FormT, Task, count, parsed, server_said
from core.witnesses.failure import NotCheckedError, UnusableAnswerError
from core.witnesses.spending import Call, Usage

# One search has been seen to add up to 20,000 tokens, and each is read again with every later one.
_TOKENS_PER_SEARCH = 20_000
_HAS_EFFORT = re.compile(r"claude-[a-z]+-[5-9]")  # Haiku 4.5 refuses the option
_STATUSES = {
    401: "Anthropic refused the key: check ANTHROPIC_API_KEY.",
    402: "The Anthropic account has no credit left.",
    403: "The Anthropic key is not allowed to do this.",
    429: "Anthropic's rate limit was reached.",
    529: "Anthropic is overloaded.",
}
_STOPS = {
    "refusal": "The model declined to answer.",
    "max_tokens": "The model's answer was cut off.",
    "model_context_window_exceeded": "The model's answer was cut off.",
}


def connect(key: str, base_url: str | None) -> anthropic.AsyncAnthropic:
    # The meter keeps the deadline, which also covers the SDK's waits between its retries.
    return anthropic.AsyncAnthropic(api_key=key, base_url=base_url or "https://api.anthropic.com")


class Claude:
    def __init__(self, client: anthropic.AsyncAnthropic, name: str, meter: Meter) -> None:
        self.name = name
        self._client = client
        self._meter = meter

    async def fill(self, form: type[FormT], task: Task) -> FormT:
        # Not `messages.parse`, which raises on a refusal or cut-off JSON and so hides the cause and the usage.
        output: dict[str, Any] = {"format": {"type": "json_schema", "schema": anthropic.transform_schema(form)}}
        if task.routine and _HAS_EFFORT.match(self.name):
            output["effort"] = "low"
        message = await self.send(task, [], output_config=output)
        require_finished(message)
        return parsed(form, "".join(block.text or "" for block in message.content if block.type == "text"))

    async def send(self, task: Task, turns: list[Any], *, searches: int = 0, **options: Any) -> Message:
        """One metered request: the task, then the model's own earlier `turns`."""

        cached: TextBlockParam = {"type": "text", "text": task.system, "cache_control": {"type": "ephemeral"}}

        async def request() -> tuple[Message, Usage]:
            try:
                message = await self._client.messages.create(
                    model=self.name,
                    max_tokens=task.max_tokens,
                    system=[cached] if task.routine else task.system,
                    messages=[{"role": "user", "content": task.prompt}, *turns],
                    **options,
                )
            except anthropic.APIStatusError as error:
                raise NotCheckedError(_described(error)) from None
            except anthropic.APITimeoutError:
                raise UnansweredError("Anthropic did not answer in time.") from None
            except anthropic.APIConnectionError:
                raise NotCheckedError("Anthropic could not be reached.") from None
            except (anthropic.AnthropicError, ValueError):
                message = None
            # The SDK does not validate what a proxy sends in a message's place.
            if not (isinstance(message, Message) and message.usage and isinstance(message.content, list)):
                raise UnansweredError("The answer from Anthropic's address was not a message.")
            return message, _usage_of(message)

        at_most = task.at_most((turns, options))
        results = _TOKENS_PER_SEARCH * searches * (searches + 1) // 2
        at_most = replace(at_most, input_tokens=at_most.input_tokens + results, searches=searches)
        call = Call(model=self.name, purpose=task.purpose, meeting=task.meeting)
        return await self._meter.run(call, at_most, request, hosted=True)


def require_finished(message: Message) -> None:
    if message.stop_reason not in ("end_turn", "stop_sequence"):
        raise UnusableAnswerError(_STOPS.get(message.stop_reason or "", "The model did not finish its answer."))


def _usage_of(message: Message) -> Usage:
    usage = message.usage
    return Usage(
        input_tokens=count(usage.input_tokens),
        output_tokens=count(usage.output_tokens),
        cache_write_tokens=count(usage.cache_creation_input_tokens),
        cache_read_tokens=count(usage.cache_read_input_tokens),
        searches=count(usage.server_tool_use and usage.server_tool_use.web_search_requests),
    )


def _described(error: anthropic.APIStatusError) -> str:
    known = _STATUSES.get(error.status_code, f"Anthropic answered with error {error.status_code}.")
    # A refusal of the key may repeat it.
    return known if error.status_code == 401 else f"{known} {server_said(error.body)}".strip()
