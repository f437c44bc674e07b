"""The demo: a platform with one channel, shown in the terminal, and the conversation that is played on it."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.padding import Padding
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from adapters.store.store import open_store
from bot.config.settings import Settings
from bot.features.reporting import stored_report
from bot.ops.service import open_service
from bot.pipeline.local_platform import LocalPlatform
from core.chat.cards import Card, Line, Link, Moment, Strong
from core.chat.plain import plain_span
from core.chat.platform import Destination, Listener
from core.demo import DEMO_CONVERSATION
from core.events import Channel, Message, Person
from core.report import Filters, Report

_NAME_WIDTH = 7
_COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "bright_cyan", "bright_magenta")
_STYLES = {Strong: "bold", Link: "underline", Moment: "dim"}
_SECONDS_APART = 5


class ConsolePlatform(LocalPlatform):
    name = "demo"
    channel = Channel(platform=name, workspace="local", id="general", name="general")

    def __init__(self, console: Console) -> None:
        self._console = console
        self._width = min(console.width, 88)
        self._colours: dict[str, str] = {}

    async def connect(self, listener: Listener) -> None:
        self._console.print(Text(f"#{self.channel.label}\n", "bold"))
        await listener.discovered(self.channel, switch_on=True)
        await listener.connected(self.name)

    def show(self, message: Message) -> None:
        colour = self._colours.setdefault(message.sender.id, _COLOURS[len(self._colours) % len(_COLOURS)])
        text = Text(message.text)
        text.highlight_regex(r"@\w+", "blue")
        row = Table.grid(padding=(0, 1))
        row.add_column(width=_NAME_WIDTH, justify="right")
        row.add_row(Text(message.sender.name, f"bold {colour}"), text)
        self._console.print(row, width=self._width)

    async def post(self, to: Destination, card: Card, *, tag: str) -> str:
        # The announcement is about opting out, which means nothing here.
        if to.message_id:
            self._print(card, "replied in the thread")
        return tag

    async def update(self, to: Destination, handle: str, card: Card, *, tag: str) -> None:
        self._print(card, "changed its reply")

    async def delete(self, to: Destination, handle: str) -> None:

        self._print(Card.saying("The reply above no longer stands."), "withdrew its reply")

    def _print(self, card: Card, happening: str) -> None:
        paragraphs = [Text("\n").join(map(_styled, section.lines)) for section in card.sections]
        if card.buttons:
            paragraphs.append(Text(" ".join(f"[ {button.label} ]" for button in card.buttons), "dim"))
        title = Text.assemble(("OnRecord", "bold"), f" {happening}")
        panel = Panel(Text("\n\n").join(paragraphs), title=title, title_align="left", border_style="red", expand=False)
        self._console.print()
        self._console.print(Padding(panel, (0, 0, 0, _NAME_WIDTH + 1), expand=False), width=self._width)


def _styled(line: Line) -> Text:
    return Text.assemble(*((plain_span(span), _STYLES.get(type(span), "")) for span in line))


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
