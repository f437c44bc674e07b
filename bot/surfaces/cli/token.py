"""`onrecord token`: the tokens with which agents call the HTTP API."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.surfaces.cli.options import HomeOption, Shown, ShownOption, settings_from, with_store
from core.errors import InputError
from core.events import Channel

if TYPE_CHECKING:
    from adapters.store.state.agent_tokens import Grant
    from adapters.store.store import Store


SUMMARY = "Make, list and revoke agents' tokens for the HTTP API."

_MOST_CHANNELS = 500


def add(
    agent: Annotated[str, typer.Argument(help="The name under which it speaks.", show_default=False)],
    channel: Annotated[
        list[str],
        typer.Option(
            metavar="NAME",
            help="A channel of the API's to post in, or the key of another platform's to read; may be repeated.",
            show_default=False,
        ),
    ],
    shown: ShownOption = Shown.TEXT,
    home: HomeOption = None,
) -> None:
    """Make a token that fixes an agent's name and channels. It is shown once, and works at once."""
    from adapters.reports.json_report import SCHEMA, dump
    from adapters.reports.wording import clean
    from bot.surfaces.http.platform import api_channel, api_person

    api_person(agent, bot=True)
    if len(channel) > _MOST_CHANNELS:
        raise InputError(f"a token has at most {_MOST_CHANNELS} channels")

    async def make(store: "Store") -> tuple["Grant", str]:
        known = [state.channel for state in await store.channels.all()]
        return await store.tokens.add(agent, dict.fromkeys(_key_of(name, known) for name in channel))

    grant, secret = with_store(settings_from(home=home), make, upgrade_record=False)
    if shown is Shown.JSON:
        typer.echo(dump({"schema": SCHEMA, **_form(grant), "token": secret}))
        return
    uses = (f"post in {own.id}" if (own := api_channel(key)) else f"read {clean(key)}" for key in grant.channels)
    typer.echo(f"Token {grant.id} lets {agent} {', '.join(uses)}. It cannot be shown again.", err=True)
    typer.echo(secret)


def list_tokens(shown: ShownOption = Shown.TEXT, home: HomeOption = None) -> None:
    """List the agents' tokens, without the tokens themselves."""
    from adapters.reports.json_report import SCHEMA, dump
    from adapters.reports.wording import aligned, clean

    forms = list(
        map(_form, with_store(settings_from(home=home), lambda store: store.tokens.all(), upgrade_record=False))
    )
    if shown is Shown.JSON:
        typer.echo(dump({"schema": SCHEMA, "tokens": forms}))
    elif not forms:
        typer.echo("No agent has a token: see `onrecord token add`.", err=True)
    else:
        rows = [(form["id"], form["agent"], form["created"][:10], clean(", ".join(form["channels"]))) for form in forms]
        typer.echo("\n".join(aligned(rows)))


def revoke(
    which: Annotated[str, typer.Argument(help="A token's id, or an agent's name for all of its tokens.")],
    home: HomeOption = None,
) -> None:
    """Stop a token from working, at once."""
    import time

    from bot.features.privacy.erasure_list import ErasureList, Revocation

    settings = settings_from(home=home)

    async def remove(store: "Store") -> list["Grant"]:
        grants = await store.tokens.all()
        meant = [g for g in grants if g.id == which] or [g for g in grants if g.agent.casefold() == which.casefold()]
        if not meant:
            raise InputError("no token has that id or that agent: see `onrecord token list`")
        try:
            ErasureList.of(settings).add(Revocation(at=time.time(), token_id=g.id) for g in meant)
        finally:  # a list that cannot be written must not keep a token alive
            await store.tokens.revoke(meant)
        return meant

    for grant in with_store(settings, remove, upgrade_record=False):
        typer.echo(f"Revoked token {grant.id} of {grant.agent}.", err=True)


def _key_of(name: str, known: Sequence[Channel]) -> str:
    """A bare name always means the API's own channel, so that no token reads a team's chat by accident."""
    from adapters.reports.wording import clean
    from bot.surfaces.http.platform import api_channel
    from core.report import is_called

    own = api_channel(name)
    namesakes = clean(", ".join(each.key for each in known if each != own and is_called(each, name)))
    if own:
        if namesakes:
            typer.echo(f"{name} is taken as the API's own channel. To read its namesake, give {namesakes}.", err=True)
        return own.key
    if any(each.key == name for each in known):
        return name
    if namesakes:
        raise InputError(f"--channel: to let it read {name!r}, give that channel's key: {namesakes}")
    raise InputError(
        f"--channel: {name!r} is neither a name for the API (letters, digits, dots and dashes) nor a channel's key"
    )


def _form(grant: "Grant") -> dict[str, Any]:
    from adapters.reports.json_report import timestamp

    return {"id": grant.id, "agent": grant.agent, "channels": grant.channels, "created": timestamp(grant.created_at)}


token = {"add": add, "list": list_tokens, "revoke": revoke}
