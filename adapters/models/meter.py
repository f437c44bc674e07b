"""The one way to a model: within the budgets, a few at a time, and against a deadline."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import TypeVar

from core.witnesses.failure import NotCheckedError
from core.witnesses.spending import Account, Budget, Call, Price, Usage, price_of

T = TypeVar("T")


class UnansweredError(NotCheckedError):
    """The request may have been served and billed, though no answer came."""


class Meter:
    def __init__(
        self,
        account: Account,
        budget: Callable[[], Budget],
        prices: Callable[[], Mapping[str, Price]],
        *,
        at_once: int,
        patience: float,
    ) -> None:
        """The budget and the prices are asked for at each call, since the operator may change them."""
        self.patience = patience
        self._account = account
        self._budget = budget
        self._prices = prices
        self._turns = asyncio.Semaphore(at_once)

    async def run(
        self, call: Call, at_most: Usage, send: Callable[[], Awaitable[tuple[T, Usage]]], *, hosted: bool
    ) -> T:
        """A call that ends without word of its usage stays charged at its estimate, unless it was turned away."""
        async with self._turns:
            budget, price = self._budget(), price_of(call.model, self._prices(), hosted=hosted)
            if budget.meeting is None:
                call = replace(call, meeting=None)
            ticket = await self._account.reserve(call, price.of(at_most), budget)
            try:
                async with asyncio.timeout(self.patience):
                    answer, usage = await send()
            except TimeoutError:
                raise UnansweredError(f"{call.model} did not answer within {self.patience:g} seconds.") from None
            except NotCheckedError as error:
                if not isinstance(error, UnansweredError):
                    await self._account.settle(ticket, Usage(), 0.0)
                raise
            await self._account.settle(ticket, usage, price.of(usage))
            return answer
