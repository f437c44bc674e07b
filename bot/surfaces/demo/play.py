"""Play the demo's conversation, in a folder that is then thrown away."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from adapters.store.store import open_store
from bot.config.settings import Settings
from bot.features.reporting import stored_report
from bot.ops.service import open_service
from bot.surfaces.demo.console import ConsolePlatform
from core.demo import DEMO_CONVERSATION
from core.events import Message, Person
from core.report import Filters, Report

_SECONDS_APART = 5


async def play_demo(platform: ConsolePlatform) -> Report:
    with TemporaryDirectory(prefix="onrecord-demo-") as folder:
        # The operator's own settings are not read: the demo is the same everywhere.
        settings = Settings.model_construct(home=Path(folder))
        async with open_store(settings.home) as store, open_service(store, [platform], settings) as service:
            await platform.connect(service)
            start = time.time() - _SECONDS_APART * len(DEMO_CONVERSATION)
            for number, (name, text) in enumerate(DEMO_CONVERSATION, 1):
                sender = Person(id=name.lower(), name=name)
                message = Message(id=str(number), at=start + _SECONDS_APART * number, sender=sender, text=text)
                platform.show(message)
                await service.record(platform.channel, [message])
            await service.settled()
            return await stored_report(store, [platform.channel], Filters())
