"""`onrecord check`: one claim, against a channel's record, the web and a panel; with --risk, as a gate."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.store_options import ClosedWorldSetting, HomeOption
from core.errors import InputError
from core.witnesses.gate import Risk

if TYPE_CHECKING:
    from bot.witnesses.inquiry import Result

_LONGEST_CONTEXT = 8000


class Shown(StrEnum):
    TEXT = "text"
    JSON = "json"


ShownOption = Annotated[Shown, typer.Option("--format", "-f", case_sensitive=False, help="How to print it.")]


def check(
    claim: Annotated[str, typer.Argument(help='Such as "Python 3.8 is still supported".', show_default=False)],
    channel: Annotated[
        str | None, typer.Option(metavar="NAME", help="Check against this channel's record first.")
    ] = None,
    context: Annotated[str, typer.Option(metavar="TEXT", help="What the claim refers to. Never searched for.")] = "",
    domain: Annotated[str, typer.Option(metavar="FIELD", help="The field that it belongs to, such as law.")] = "",
    panel: Annotated[bool, typer.Option("--panel", help="Also ask several models, each apart.")] = False,
    risk: Annotated[
        Risk | None,
        typer.Option(case_sensitive=False, help="Say whether to act on it. Only `proceed` exits with 0."),
    ] = None,
    caller: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who is asking: their own ballot never counts.")
    ] = None,
    approver: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Count only these people's ballots; may be repeated.")
    ] = None,
    shown: ShownOption = Shown.TEXT,
    closed_world: ClosedWorldSetting = None,
    home: HomeOption = None,
) -> None:
    """Check one claim against a channel's record, then the web. With --risk, say whether to act on it."""
    import asyncio

    from adapters.reports import check_report
    from bot.settings import load_settings
    from bot.storage import configured_store
    from bot.witnesses.inquiry import Question, inquire
    from bot.witnesses.models import open_models

    if not claim.strip():
        raise InputError("the claim is empty")
    if len(context) + len(domain) > _LONGEST_CONTEXT:
        raise InputError(f"--context has at most {_LONGEST_CONTEXT:,} characters")
    if (caller or approver) and channel is None:
        raise InputError("--caller and --approver are about a channel's ballots: add --channel")
    settings = load_settings(home=home, closed_world=closed_world)
    question = Question(
        claim=claim,
        channel=channel,
        context=f"Field: {domain}. {context}".strip() if domain else context,
        panel=panel,
        risk=risk,
        caller=caller,
        approvers=approver or (),
    )

    async def ask() -> "Result":
        async with configured_store(settings) as store, open_models(settings, store.account) as models:
            return await inquire(question, store, models)

    result = asyncio.run(ask())
    render = check_report.as_json if shown is Shown.JSON else check_report.as_text
    typer.echo(render(result.findings, result.panel, result.gate))
    if result.gate is not None and not result.gate:
        raise typer.Exit(1)
