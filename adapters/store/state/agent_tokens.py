"""Agents' tokens. Only a digest of each is kept."""

import json
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from sqlalchemy import ColumnElement, delete, insert, select

from adapters.store.database.api_tables import agent_tokens
from adapters.store.database.transactions import Database


@dataclass(frozen=True, slots=True, kw_only=True)
class Grant:
    """What one token allows."""

    id: str
    agent: str
    channels: tuple[str, ...]  # their keys
    created_at: float


class AgentTokens:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, agent: str, channels: Iterable[str]) -> tuple[Grant, str]:
        """With the token itself, which cannot be had again."""
        token = f"onr_{secrets.token_hex(24)}"
        grant = Grant(id=secrets.token_hex(4), agent=agent, channels=tuple(channels), created_at=time.time())
        row = insert(agent_tokens).values(
            id=grant.id,
            digest=_digest(token),
            agent=agent,
            channels=json.dumps(grant.channels),
            created_at=grant.created_at,
        )
        await self._database.write(lambda db: db.execute(row))
        return grant, token

    async def all(self) -> list[Grant]:
        """Oldest first."""
        return await self._where()

    async def grant_of(self, token: str) -> Grant | None:
        return next(iter(await self._where(agent_tokens.c.digest == _digest(token))), None)

    async def stands(self, grant: Grant) -> bool:
        return bool(await self._where(agent_tokens.c.id == grant.id))

    async def revoke(self, grants: Iterable[Grant]) -> None:
        removal = delete(agent_tokens).where(agent_tokens.c.id.in_([grant.id for grant in grants]))
        await self._database.write(lambda db: db.execute(removal))

    async def _where(self, *conditions: ColumnElement[bool]) -> list[Grant]:
        query = select(agent_tokens).where(*conditions).order_by(agent_tokens.c.created_at)
        return [
            Grant(id=row.id, agent=row.agent, channels=tuple(json.loads(row.channels)), created_at=row.created_at)
            for row in await self._database.read(lambda db: db.execute(query).all())
        ]


def _digest(token: str) -> str:
    """A token is 192 random bits, so a quick hash without salt is enough."""
    return sha256(token.encode(errors="replace")).hexdigest()
