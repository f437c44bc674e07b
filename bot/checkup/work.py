"""The work checks' repositories, sandbox and programs."""

from bot.checkup.results import Results, failed, ok, skipped
from bot.settings import Settings
from bot.work.readiness import diagnose


async def check_work(settings: Settings) -> Results:
    if not settings.repositories:
        yield skipped("work", "no repository is configured")
    for found in await diagnose(settings):
        kind, _, name = found.subject.partition(" ")
        detail = f"{name}: {found.detail}" if name else found.detail
        yield ok(f"work.{kind}", detail) if found.ok else failed(f"work.{kind}", detail, found.fix)
