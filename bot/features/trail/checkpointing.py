"""Sign the trail's state from time to time."""

import asyncio
import logging
from typing import TYPE_CHECKING

from core.errors import InputError

if TYPE_CHECKING:
    from bot.ops.service import Service

logger = logging.getLogger(__name__)

# In seconds. The first one waits until the start's catching up is likely to be over.
FIRST_AFTER = 60.0
INTERVAL = 600.0


async def keep_signing(service: "Service") -> None:
    """Run until cancelled."""
    await asyncio.sleep(FIRST_AFTER)
    from bot.features.trail.signing import sign

    while True:
        try:
            signed = await sign(service.store, service.settings.home)
            if signed.faults:
                logger.error("the trail is broken, since %s: run `onrecord trail verify`", signed.faults[0])
        except InputError as error:
            logger.error("no checkpoint was signed: %s", error)
        except Exception:
            logger.exception("no checkpoint was signed")
        await asyncio.sleep(INTERVAL)
