"""Bring a restored store up to date with the erasure list."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from operator import attrgetter
from pathlib import Path

from adapters.store.erasing.revisions import Revision
from adapters.store.log.entries import chunks
from adapters.store.state.modes import Mode, Preference
from adapters.store.store import Store
from bot.features.privacy.erasure_list import Choice, ErasureList, ModeChange, Removal, Revocation
from bot.features.privacy.forgetting import carry_out
from bot.features.privacy.retention import sweep_revisions
from core.events import NO_TIME, Channel, Deletion


async def apply_erasures(store: Store, path: Path) -> int:
    """Returns how many people and messages the store still had to lose. It may be repeated."""
    entries = sorted(ErasureList(path).read(), key=attrgetter("at"))
    tokens, revoked = store.tokens, {each.token_id for each in entries if isinstance(each, Revocation)}
    await tokens.revoke(grant for grant in await tokens.all() if grant.id in revoked)
    await _change_modes(store, [entry for entry in entries if isinstance(entry, ModeChange)])
    choices = [entry for entry in entries if isinstance(entry, Choice)]
    messages = await _delete(store, [entry for entry in entries if isinstance(entry, Removal)])
    await sweep_revisions(store, None)

    done = await store.erasures.all()
    forgotten = {each.member: each.at for each in choices if each.type == "forgotten"}
    missed = [member for member, at in forgotten.items() if at > done.get(member, -inf)]
    for member in missed:
        await store.erasures.begin(member, forgotten[member])
    await carry_out(store, await store.erasures.unfinished(begun_before=inf))

    preferences = await store.preferences.all()
    for member, is_out in {each.member: each.type != "opted_in" for each in choices}.items():
        if is_out != (preferences.get(member) is Preference.OFF):
            await store.preferences.save(member, Preference.OFF if is_out else Preference.ON)
    return len(missed) + messages


async def _change_modes(store: Store, changes: Sequence[ModeChange]) -> None:
    """A channel that was switched off after the backup is marked as paused, so its history is not fetched."""
    for change in changes:
        for state in await store.channels.with_keys([change.channel_key]):
            if change.at < (heard := await store.channels.heard_until(state.channel) or NO_TIME):
                continue
            wanted = replace(state, people_mode=change.people, bots_mode=change.bots)
            if state.recording and Mode.OFF in (change.people, change.bots):
                wanted = replace(wanted, recording=False, paused_at=heard)
            await store.channels.save(wanted)


async def _delete(store: Store, removals: Sequence[Removal]) -> int:
    """The list has no text, so a message whose last wording the backup lacks is deleted too."""
    by_channel: dict[Channel, list[Revision]] = {}
    for each in removals:
        by_channel.setdefault(each.channel, []).append(Revision(each.message_id, each.at, each.type == "deleted"))
    deleted = 0
    for channel, revisions in by_channel.items():
        for chunk in chunks(revisions):
            if missed := await store.revisions.missed(channel, chunk):
                deleted += await store.record(
                    channel, [Deletion(at=each.at, message_id=each.message_id) for each in missed]
                )
    return deleted
