"""The CPU time of each dashboard page with a large store: python -m benchmarks.dashboard [CHANNELS]

One channel of 200 messages is recorded and judged, and then copied by SQL.
"""

import asyncio
import sys
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from sqlalchemy import select, true

from adapters.store.database import tables
from core.events import MeetingEnd, MeetingStart, Objection
from tests.fakes.chatter import NAMES, message, person, phrase
from tests.fakes.site import OPEN, PAGES, Site

MESSAGES = 200


async def record_one_channel(site):
    random, start = Random(1), time.time() - 3600
    said = [
        message(
            n, random.choice(NAMES), phrase(random) if random.random() < 0.15 else "noted", at=start + n, meeting="m"
        )
        for n in range(MESSAGES)
    ]
    said = [replace(each, sender=person("Ana", bot=True)) if each.sender.name == "Ana" else each for each in said]
    meeting = (
        MeetingStart(at=start, meeting="m", title="Standup", heard=True),
        MeetingEnd(at=start + MESSAGES, meeting="m"),
    )
    await site.happen(OPEN, *meeting, *said)
    found = (await site.store.findings(OPEN))[0]
    await site.happen(
        OPEN, Objection(at=time.time(), message_id=found.message_id, finding_id=found.id, person=person("Bo"))
    )


def copy_it(db, count):
    channels = tables.channels
    first = db.execute(select(channels).where(channels.c.key == OPEN.key)).one()._asdict()
    original, last = first.pop("id"), max(db.scalars(select(channels.c.id)))
    db.execute(channels.insert(), [first | {"key": f"slack:team:D{n}", "platform_id": f"D{n}"} for n in range(count)])
    for table in (tables.log, tables.words, tables.findings):
        names = [column.name for column in table.c if column is not tables.log.c.id]
        columns = [channels.c.id if name == "channel_id" else table.c[name] for name in names]
        copies = (
            select(*columns)
            .join_from(channels, table, true())
            .where(table.c.channel_id == original, channels.c.id > last)
        )
        db.execute(table.insert().from_select(names, copies))


async def main(count):
    with TemporaryDirectory() as folder:
        site = await Site(Path(folder)).start(show_private_channels=True)
        await record_one_channel(site)
        await site.store.database.write(lambda db: copy_it(db, count - 1), apart=True)
        await site.service.roster.load()
        print(f"{count * MESSAGES:,} messages in {count:,} channels")
        for path in (*PAGES, "claims?verdict=disputed", "claims?page=500"):
            times = []
            for _ in range(3):
                before = time.process_time()
                await site.read(f"/{path}")
                times.append(time.process_time() - before)
            print(f"{path:26}{1000 * times[0]:7.0f} ms at first, then {1000 * min(times[1:]):4.0f} ms")
        await site.stop()


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 5000))
