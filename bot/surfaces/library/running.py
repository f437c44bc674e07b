"""Call the asynchronous features, the gate among them, from a program that may have an event loop of its own."""

import asyncio
import warnings
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from bot.features.check.steps import CheckRequest, Witnesses, ask_validators, run_check
from bot.features.record_access import RecordAccess
from core.errors import InputError
from core.judge import Judge
from core.witnesses.gate import GateResult, Risk
from core.witnesses.panel import Opinion

if TYPE_CHECKING:
    from bot.features.model_reader import ModelReader

T = TypeVar("T")


def run_feature(model: str | None, feature: Callable[["ModelReader | None"], Awaitable[T]]) -> T:
    """A model brings in the settings, for its key, and the store, which keeps the spending that budgets limit."""
    notes: list[str] = []

    async def main() -> T:
        if model is None:
            return await feature(None)
        from bot.config.settings import read_settings
        from bot.config.storage import configured_store
        from bot.features.model_reader import ModelReader
        from bot.features.models import open_models

        settings = read_settings(cheap_model=model)
        async with configured_store(settings) as store, open_models(settings, store.account, per_meeting=False) as each:
            result = await feature(reader := ModelReader(each.reader()))
        notes.extend(reader.notes())
        return result

    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(asyncio.run, main()).result()
    for note in notes:
        warnings.warn(note, RuntimeWarning, stacklevel=2)
    return result


def gate_on(
    judge: Judge,
    claim: str,
    risk: str,
    *,
    model: str | None,
    caller: str | None,
    approvers: Sequence[str],
    validators: Iterable[Opinion | Mapping[str, Any]],
) -> GateResult:
    if str(risk).lower() not in list(Risk):
        raise InputError(f"the risk is low, medium or high, not {risk!r}")
    level, listed = Risk(risk.lower()), [approvers] if isinstance(approvers, str) else approvers
    opinions = [_opinion(each) for each in validators]
    request = CheckRequest(claim=claim, risk=level, caller=caller, approvers=listed)
    witnesses = partial(Witnesses, access=RecordAccess.in_memory(judge), outside=partial(ask_validators, opinions))
    result = run_feature(model, lambda reader: run_check(request, witnesses(reader=reader)))
    assert result.gate is not None
    return result.gate


def _opinion(given: Opinion | Mapping[str, Any]) -> Opinion:
    try:
        return given if isinstance(given, Opinion) else Opinion(**given)
    except TypeError:
        raise InputError("a validator's result has a validator, a stance, a confidence and reasoning") from None
