"""`onrecord check`: one claim, against a channel's record, the web and a panel; with --risk, as a gate.

With --work, the repository's checks instead.
"""

from typing import Annotated, Any

import typer

from bot.surfaces.cli.options import ClosedWorldSetting, HomeOption, Shown, ShownOption, print_as, settings_from
from core.errors import InputError
from core.witnesses.gate import Need, Risk
from core.work.grading import Strictness

_LONGEST_CONTEXT = 8000
_LONGEST_NAME = 80
_HOW_TO_ASK = (
    "--wait and --need go with --request, which needs --channel and --approver, "
    "and takes no --work, --context, --domain or --panel"
)


def _of_work(flag: str, about: str, metavar: str | None = None) -> Any:
    return typer.Option(flag, help=about, metavar=metavar, case_sensitive=False, rich_help_panel="Work")


def _asking(flag: str, about: str, metavar: str | None = None) -> Any:
    return typer.Option(flag, help=about, metavar=metavar, case_sensitive=False, rich_help_panel="Asking for approval")


def check(
    claim: Annotated[
        str | None, typer.Argument(help='Such as "Python 3.8 is still supported".', show_default=False)
    ] = None,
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
    ask: Annotated[
        bool, _asking("--request", "Ask the approvers to approve exactly these words, with buttons.")
    ] = False,
    wait: Annotated[float | None, _asking("--wait", "How long to wait. A timeout escalates.", "SECONDS")] = None,
    need: Annotated[
        Need | None, _asking("--need", "any, majority (the default) or all of the approvers.", "HOW")
    ] = None,
    work: Annotated[bool, _of_work("--work", "Run the checks in onrecord.toml on this repository.")] = False,
    agent: Annotated[
        str | None,
        _of_work("--agent", "Whose work it is: their role picks the checks, and it counts to their score.", "NAME"),
    ] = None,
    mode: Annotated[
        Strictness | None,
        _of_work("--mode", "strict needs 0.95 (the default), moderate 0.85, development 0.75.", "MODE"),
    ] = None,
    threshold: Annotated[float | None, _of_work("--threshold", "The score needed, instead of a mode.", "SCORE")] = None,
    rollback: Annotated[bool, _of_work("--rollback", "If it fails, stash the changes and go back to HEAD.")] = False,
    in_place: Annotated[bool, _of_work("--in-place", "Run in the tree itself, as you, with no sandbox.")] = False,
    shown: ShownOption = Shown.TEXT,
    closed_world: ClosedWorldSetting = None,
    home: HomeOption = None,
) -> None:
    """Check one claim against a channel's record, then the web. With --risk, say whether to act on it.

    With --work, run the repository's checks and score them.
    """
    import asyncio

    if (work or context or domain or panel or not (channel and approver)) if ask else (wait is not None or need):
        raise InputError(_HOW_TO_ASK)
    if work:
        from bot.surfaces.cli.check_work import WorkOptions, check_work

        if claim is not None or channel or context or domain or panel or risk or caller or approver:
            raise InputError("--work checks the repository that you are in: it takes no claim, nor a claim's options")
        request = WorkOptions(
            agent=_agent_name(agent),
            threshold=_threshold(mode, threshold),
            rollback=rollback,
            in_place=in_place,
            as_json=shown is Shown.JSON,
            home=home,
        )
        raise typer.Exit(asyncio.run(check_work(request)))
    if agent or mode or threshold is not None or rollback or in_place:
        raise InputError("--agent, --mode, --threshold, --rollback and --in-place go with --work")
    if claim is None:
        raise InputError("give a claim to check, or --work (see `onrecord check --help`)")

    from adapters.reports import check_report
    from bot.config.storage import configured_store
    from bot.features.check.claim import check_claim
    from bot.features.check.steps import CheckRequest, CheckResult
    from bot.features.models import open_models
    from bot.features.scope import ChannelScope
    from bot.features.votes.requesting import ApprovalRequest, request_approval

    if len(context) + len(domain) > _LONGEST_CONTEXT:
        raise InputError(f"--context has at most {_LONGEST_CONTEXT:,} characters")
    if (caller or approver) and channel is None:
        raise InputError("--caller and --approver are about a channel's ballots: add --channel")
    settings = settings_from(home=home, closed_world=closed_world)
    question = CheckRequest(
        claim=claim,
        channel=channel,
        context=f"Field: {domain}. {context}".strip() if domain else context,
        panel=panel,
        risk=risk,
        caller=caller,
        approvers=approver or (),
    )

    async def answer() -> CheckResult:
        async with configured_store(settings) as store, open_models(settings, store.account) as models:
            if ask:
                asked = ApprovalRequest(claim, channel or "", approver or (), caller, need or Need.MAJORITY, wait or 0)
                return CheckResult(
                    gate=await request_approval(ChannelScope(store, None), settings, asked, risk or Risk.HIGH)
                )
            return await check_claim(question, store, models)

    result = asyncio.run(answer())
    parts = result.findings, result.panel, result.gate
    print_as(shown, check_report.check_json(*parts), [check_report.as_text(*parts)])
    if result.gate is not None and not result.gate:
        raise typer.Exit(1)


def _threshold(mode: Strictness | None, threshold: float | None) -> float:
    if threshold is None:
        return (mode or Strictness.STRICT).threshold
    if mode:
        raise InputError("give --mode or --threshold, not both")
    if not 0 <= threshold <= 1:
        raise InputError("--threshold is a score from 0 to 1, such as 0.9")
    return threshold


def _agent_name(name: str | None) -> str | None:
    if name is not None and not (name.strip() and name.isprintable() and len(name) <= _LONGEST_NAME):
        raise InputError(f"--agent is a name of 1 to {_LONGEST_NAME} printable characters")
    return name and name.strip()
