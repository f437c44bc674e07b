"""The work checks' repositories, sandbox and programs."""

from bot.config.settings import Settings
from bot.features.work.readiness import diagnose
from bot.ops.doctor.results import Results, failed, ok, skipped


async def check_work(settings: Settings) -> Results:
    if not settings.repositories:
        yield skipped("work", "no repository is configured")
    for found in await diagnose(settings):
        kind, _, name = found.subject.partition(" ")
        detail = f"{name}: {found.detail}" if name else found.detail
        yield ok(f"work.{kind}", detail) if found.ok else failed(f"work.{kind}", detail, found.fix)
