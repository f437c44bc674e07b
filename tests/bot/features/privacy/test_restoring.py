import shutil
import time

import pytest

from adapters.store.state.modes import Preference
from adapters.store.state.preferences import Member
from adapters.store.store import open_store
from bot.features.privacy.erasure_list import Choice
from bot.features.privacy.forgetting import forget
from bot.features.privacy.restoring import apply_erasures
from bot.features.privacy.retention import sweep_revisions
from core.errors import InputError
from tests.fakes.chatter import GENERAL
from tests.fakes.disk import faults_in_trail, files_with


def member(name):
    return Member(GENERAL.platform, GENERAL.workspace, name)


async def test_a_backup_loses_all_that_was_erased_since(room, listing, tmp_path_factory):
    await room.command("Eve", "me off")
    await room.say("Fay", "quokka")
    deleted, edited, known = [await room.say("Bo", word) for word in ("wombat", "numbat", "dingo")]
    await room.edit(known, "an echidna stays")
    await room.stop()
    backup = tmp_path_factory.mktemp("backup")
    shutil.copy(room.home / "onrecord.db", backup)

    await room.start()
    await forget(room.store, listing, [member("fay")])
    await room.delete(deleted)
    await room.edit(edited, "oops")
    await sweep_revisions(room.store, listing)
    for name, choice in (("Cy", "off"), ("Eve", "on"), ("Dee", "private")):
        await room.command(name, f"me {choice}")
    listed = listing.path.read_bytes()

    async with open_store(backup) as store:
        assert await apply_erasures(store, listing.path) == 3
        assert [files_with(word, backup) for word in ("quokka", "wombat", "numbat", "dingo")] == [[]] * 4
        assert files_with("echidna", backup)
        out = {each.person_id for each, chose in (await store.preferences.all()).items() if chose is Preference.OFF}
        assert out == {"fay", "cy"}
        assert (await apply_erasures(store, listing.path), await faults_in_trail(store)) == (0, [])
    assert (listing.path.read_bytes(), listing.path.stat().st_mode & 0o777) == (listed, 0o600)


def test_a_line_that_a_crash_cut_short_spoils_no_other(listing):
    entry = Choice(type="forgotten", at=1.0, platform="chat", workspace="team", person_id='f"}\n\ud800y')
    listing.add([entry])
    whole = listing.path.read_bytes()
    listing.path.write_bytes(whole + whole[:30])

    listing.add([entry])

    assert listing.read() == [entry, entry]


@pytest.mark.parametrize("line", [b"\0\0\xff", b'{"type":"forgotten"}', b"[]", b"[" * 99_999])
def test_a_damaged_list_is_refused(listing, line):
    listing.path.write_bytes(b"\n" + line)

    with pytest.raises(InputError, match="damaged at line 2"):
        listing.read()


async def test_nothing_is_erased_that_cannot_be_listed(room, listing):
    await room.say("Fay", "quokka")
    listing.path.mkdir()

    with pytest.raises(InputError, match="cannot write the erasure list"):
        await forget(room.store, listing, [member("fay")])

    assert (await room.texts(), await room.store.erasures.unfinished(begun_before=time.time())) == (["quokka"], [])
