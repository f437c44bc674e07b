"""The models that the settings name, all behind one meter."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from adapters.models.meter import Meter
from adapters.models.model import FormT, Model, Task
from bot.config.settings import Settings
from core.errors import InputError
from core.witnesses.failure import NotCheckedError
from core.witnesses.spending import Account, Budget, Price

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic

    from adapters.models.claude import Claude

ADD_A_KEY = "It needs an Anthropic key: set ANTHROPIC_API_KEY in the environment or in .env."
AGREE_TO_CONTEXT = "it is sent earlier messages as well, so set ONRECORD_SEND_CONTEXT=true if you agree to that"
DEFAULT_PANEL = ("claude-haiku-5-5", "claude-sonnet-5-5", "claude-opus-5-5")


@asynccontextmanager
async def open_models(settings: Settings, account: Account, *, per_meeting: bool = True) -> AsyncIterator["Models"]:
    models = Models(settings, account, per_meeting=per_meeting)
    try:
        yield models
    finally:
        await models.close()


class Models:
    def __init__(self, settings: Settings, account: Account, *, per_meeting: bool = True) -> None:
        """Transcripts give their meetings no ids of their own, so work on files is not metered `per_meeting`."""
        self.settings = settings
        self.has_key = settings.anthropic_api_key is not None
        self._others: dict[str, Model] = {}
        self._client: AsyncAnthropic | None = None
        self._meter = Meter(
            account,
            lambda: Budget(day=settings.daily_budget, meeting=settings.meeting_budget if per_meeting else None),
            lambda: {name: Price(*figures) for name, figures in settings.prices.items()},
            at_once=settings.model_concurrency,
            patience=settings.model_seconds,
        )

    def can_ask(self, name: str) -> bool:
        return self.has_key or "@" in name

    def named(self, name: str) -> Model:
        """A Claude model by its id, or any other as NAME@ADDRESS."""
        model, _, url = name.partition("@")
        if not url:
            return self.claude(model)
        from adapters.models.chat_completions import ChatCompletions

        keys = {address.rstrip("/"): key.get_secret_value() for address, key in self.settings.endpoint_keys.items()}
        return self._others.setdefault(name, ChatCompletions(url, model, self._meter, key=keys.get(url.rstrip("/"))))

    def claude(self, name: str) -> "Claude":
        if self.settings.anthropic_api_key is None:
            raise NotCheckedError(ADD_A_KEY)
        # The SDK takes most of a second to import, which those without a key never pay.
        from adapters.models.claude import Claude, connect

        key = self.settings.anthropic_api_key.get_secret_value()
        self._client = self._client or connect(key, self.settings.anthropic_base_url)
        return Claude(self._client, name, self._meter)

    def reader(self) -> Model:
        if not self.can_ask(self.settings.cheap_model):
            raise InputError(
                "reading with a model needs ANTHROPIC_API_KEY, or a local model in ONRECORD_CHEAP_MODEL such as "
                "llama3.2@http://localhost:11434"
            )
        self.named(self.settings.cheap_model)  # loads its library now, and not at the first message
        return _CheapModel(self)

    @property
    def panel(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.settings.panel)) or (DEFAULT_PANEL if self.has_key else ())

    @property
    def triage_model(self) -> str | None:
        """The model that sorts claims and reviews reasoning: the cheap one or, failing that, any that can be asked."""
        return next(filter(self.can_ask, (self.settings.cheap_model, *self.settings.panel)), None)

    async def close(self) -> None:
        if self._client:
            await self._client.close()


class _CheapModel:
    """Whichever model the setting names at the time of the call."""

    def __init__(self, models: Models) -> None:
        self._models = models

    @property
    def name(self) -> str:
        return self._current.name

    async def fill(self, form: type[FormT], task: Task) -> FormT:
        return await self._current.fill(form, task)

    @property
    def _current(self) -> Model:
        return self._models.named(self._models.settings.cheap_model)
