"""`onrecord check --work`: the checks on the working tree, the agent's record, and the rollback."""

import time
from collections.abc import AsyncIterator, Sequence
from uuid import uuid4

from adapters.checks.git import outside_hooks
from adapters.checks.running import Launch
from adapters.checks.trial import in_place, in_sandbox
from adapters.checks.working_tree import WorkingTree
from bot.config.settings import Settings
from bot.config.storage import configured_store
from bot.features.work.repositories import sandbox_of
from core.errors import InputError
from core.events import Channel, Event, Message, Person, WorkCheck
from core.findings import Ruling
from core.work.checks import Check, Run
from core.work.grading import Grade
from core.work.rulings import Trial, rule_on


def checks_for(agent: str | None, settings: Settings) -> list[Check]:
    """Those of each role that has the agent's name or lists it; with no such role, all."""
    if not settings.checks:
        raise InputError('no checks are configured: add [checks] to onrecord.toml, with a line like test = "pytest"')
    wanted = (agent or "").casefold()
    roles = [role for name, role in settings.roles.items() if wanted in map(str.casefold, (name, *role.agents))]
    return [check for check in settings.named_checks if not roles or any(check.name in role.checks for role in roles)]


async def runs_on(
    tree: WorkingTree, checks: Sequence[Check], settings: Settings, *, sandboxed: bool
) -> AsyncIterator[tuple[str, Run]]:
    copied, secrets = await tree.as_tree(), settings.secrets
    env = {name: value for name, value in outside_hooks().items() if value.strip() not in secrets}
    for check in checks:
        if sandboxed:
            yield check.name, await in_sandbox(check, copied, sandbox_of(settings))
        else:
            yield check.name, await in_place(check, Launch(folder=tree.root, env=env))


async def record_grade(agent: str, grade: Grade, tree: WorkingTree, settings: Settings) -> None:
    """Handing in work is a claim that each check passes. The agent is the same one as over HTTP."""
    channel = Channel(platform="api", workspace="local", id=f"work:{tree.root}", name=f"work/{tree.root.name}")
    person = Person(id=agent.casefold(), name=agent, bot=True)
    text = "Handed in for: " + ", ".join(grade.runs)
    message = Message(id=uuid4().hex, at=time.time(), sender=person, text=text)
    events: list[Event] = [message]
    for name, run in grade.runs.items():
        outcome = rule_on(name, [Trial(grade.commit, "the working tree", run)])
        ruling, reason = (outcome, "") if isinstance(outcome, Ruling) else (None, outcome)
        events.append(
            WorkCheck(
                at=message.at,
                message_id=message.id,
                person=person,
                span=(0, len(text)),
                check=name,
                ruling=ruling,
                reason=reason,
            )
        )
    async with configured_store(settings) as store:
        await store.record(channel, events, imported=True)
        await store.advance(channel)
