"""What is on record, how fresh it is, and which witnesses there are."""

import time
from importlib.metadata import version
from typing import Any

from adapters.reports.json_report import timestamp
from adapters.store.log.browsing import Upkeep, upkeep_of
from bot.features.queries.forms import channel_form
from bot.features.queries.scope import Scope
from bot.features.witnesses.models import Models
from bot.features.witnesses.record import STILL_HEARD

_MOST_LISTED = 100


async def status(scope: Scope, models: Models) -> dict[str, Any]:
    channels = await scope.channels()
    listed = channels[:_MOST_LISTED]
    upkeep = await scope.store.database.read(lambda db: upkeep_of(db, [channel.key for channel in listed]))
    return {
        "version": version("onrecord"),
        "witnesses": {"record": True, "web": models.has_key, "panel": bool(models.panel)},
        "channel_count": len(channels),
        "channels": [channel_form(channel) | _freshness(upkeep[channel.key]) for channel in listed],
    }


def _freshness(upkeep: Upkeep) -> dict[str, Any]:
    is_live = upkeep.recording and time.time() - (upkeep.heard_until or 0) <= STILL_HEARD
    return {"live": is_live, "heard_until": timestamp(upkeep.heard_until), "all_checked": not upkeep.behind}
