"""Kill the real process at random moments while votes go on, and count what that cost."""

import asyncio
from collections import Counter
from contextlib import suppress

from adapters.store.store import open_store
from tests.fakes.polling import SETTINGS, Polling, on_record
from tests.fakes.process import RunningBot
from tests.fakes.slack import FakeSlack

RATE = 50  # messages a second
WHILE_DOWN = 30  # messages
FAULTS = ("acknowledged but lost", "never recorded", "gaps", "unanswered", "extra replies", "extra announcements")


async def kill_repeatedly(workspace, folder, kills, random):
    """Returns a tally, in which each of FAULTS should be 0."""
    tally = Counter(kills=kills)
    polling = await Polling(workspace, channels=16).set_up()
    async with RunningBot(folder, workspace, **SETTINGS) as bot:
        await workspace.until(lambda: len(polling.announcements) == len(polling.channels), 60)
        for number in range(kills):
            if number:
                # A set number, or a slow start would leave a backlog that makes the next one slower.
                await asyncio.gather(_restart(bot, random), polling.keep_voting(RATE, most=WHILE_DOWN))
            voting = asyncio.create_task(polling.keep_voting(RATE))
            await _kill(bot, workspace, random)
            voting.cancel()
            # Before the next start, whose reading of the history would cover a loss up.
            acknowledged = _acknowledged(workspace)
            async with open_store(bot.home) as store:
                tally["acknowledged but lost"] += len((acknowledged & polling.said) - (await on_record(store))[0])
        await bot.start()
        with suppress(AssertionError, TimeoutError):
            await polling.until_answered()
        await bot.until_quiet()
        await bot.stop()
        async with open_store(bot.home) as store:
            recorded, gaps = await on_record(store)
    owed = Counter(polling.miscounts)
    tally.update(
        {
            "messages": len(polling.said),
            "contradictions": owed.total(),
            "never recorded": len(polling.said - recorded),
            "gaps": len(gaps),
            "unanswered": (owed - polling.replies).total(),
            "extra replies": (polling.replies - owed).total(),
            "extra announcements": polling.announcements.total() - len(polling.channels),
        }
    )
    return tally


async def _restart(bot, random):
    if random.random() < 0.15:
        await bot.launch()  # so it is killed while it starts
    else:
        await bot.start()


async def _kill(bot, workspace, random):
    """A third of the time, in the instant between a post's landing and the bot's hearing so."""
    if random.random() < 1 / 3:
        held = workspace.faults.hold_post() if isinstance(workspace, FakeSlack) else workspace.hold_next()
        with suppress(TimeoutError):
            await asyncio.wait_for(held.reached.wait(), 1.5)
        await bot.kill()
        held.release()
    else:
        await asyncio.sleep(random.uniform(0, 1))
        await bot.kill()
    await workspace.disconnected()


def _acknowledged(workspace):
    """Discord asks for no acknowledgement."""
    deliveries = workspace.sockets.deliveries if isinstance(workspace, FakeSlack) else ()
    return {each.payload["event"].get("ts") for each in deliveries if each.acknowledged}
