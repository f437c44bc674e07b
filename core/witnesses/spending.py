"""What model calls cost, and when a budget stops the next one. Money is in US dollars."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from core.witnesses.failure import MeetingBudgetError, NotCheckedError

_MILLION = 1_000_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Usage:
    input_tokens: int = 0  # without the cached ones
    output_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    searches: int = 0


@dataclass(frozen=True, slots=True)
class Price:
    input: float  # for a million tokens
    output: float
    search: float = 0.01

    def of(self, usage: Usage) -> float:
        prompt = usage.input_tokens + 1.25 * usage.cache_write_tokens + 0.1 * usage.cache_read_tokens
        return (prompt * self.input + usage.output_tokens * self.output) / _MILLION + usage.searches * self.search


FREE = Price(0, 0, 0)
PRICES = {
    "claude-haiku-5-5": Price(0.10, 0.50),
    "claude-haiku-4-5": Price(1, 5),
    "claude-sonnet-5": Price(2, 10),
    "claude-sonnet-5-5": Price(2, 10),
    "claude-opus-4-8": Price(5, 25),
    "claude-opus-5": Price(5, 25),
    "claude-opus-5-5": Price(4, 20),
    "claude-opus-5-6": Price(4, 20),
}


def price_of(model: str, own_prices: Mapping[str, Price], *, hosted: bool) -> Price:
    """A hosted model that no table lists costs what the dearest does, so that budgets err on the safe side."""
    prices = {**PRICES, **own_prices}
    undated = model.rpartition("-")[0] if model[-8:].isdigit() else model
    unlisted = max(prices.values(), key=lambda price: price.output) if hosted else FREE
    return prices.get(model) or prices.get(undated) or unlisted


@dataclass(frozen=True, slots=True, kw_only=True)
class Budget:
    day: float  # any 24 hours
    meeting: float | None  # None where calls are not kept apart by meeting

    def admit(self, estimate: float, *, day: float, meeting: float | None) -> None:
        """Refuse a call that may take what is spent or set aside past a budget."""
        budgets = ("daily", day, self.day, NotCheckedError), ("meeting's", meeting, self.meeting, MeetingBudgetError)
        for name, spent, limit, refusal in budgets:
            if estimate and spent is not None and limit is not None and spent + estimate > limit:
                raise refusal(
                    f"The {name} budget of {dollars(limit)} does not cover it: {dollars(spent)} is spent, "
                    f"and this may cost {dollars(estimate)}."
                )


@dataclass(frozen=True, slots=True, kw_only=True)
class Call:
    model: str
    purpose: str
    meeting: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Spending:
    total: float
    last_30_days: float
    last_24_hours: float
    calls: int
    searches: int
    by_meeting: Mapping[str, float]


class Account(Protocol):
    async def reserve(self, call: Call, estimate: float, budget: Budget) -> int:
        """Ask the budget and set the estimate aside in one step, so that concurrent calls count. Returns a ticket."""

    async def settle(self, ticket: int, usage: Usage, cost: float) -> None:
        """Put what a call cost in the place of its estimate."""


class Unrecorded:
    """An account for a single call, where the store may not open."""

    async def reserve(self, call: Call, estimate: float, budget: Budget) -> int:
        budget.admit(estimate, day=0, meeting=None)
        return 0

    async def settle(self, ticket: int, usage: Usage, cost: float) -> None:
        pass


def dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"
