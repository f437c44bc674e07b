"""The Bolt app: which of Slack's payloads goes where, and which are acknowledged."""

import logging
import re
from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltRequest
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.authorization.async_authorize import AsyncAuthorize
from slack_sdk.web.async_client import AsyncWebClient

from adapters.slack.api import SDK_LOG
from adapters.slack.installation import Installation
from adapters.slack.intake import Intake
from adapters.slack.requests import SHORTCUTS, Requests
from adapters.slack.translation.fields import MalformedError, Record, part

log = logging.getLogger(__name__)

_ANY = re.compile("")


class _Installed(AsyncAuthorize):
    """Keeps Bolt from calling auth.test during an event, and from turning to OAuth if SLACK_CLIENT_ID is set."""

    def __init__(self, me: Installation) -> None:
        self._result = AuthorizeResult(enterprise_id=None, team_id=me.team_id, bot_id=me.bot_id, bot_user_id=me.user_id)

    async def __call__(self, **_: Any) -> AuthorizeResult:
        return self._result


class Router:
    def __init__(self, client: AsyncWebClient, me: Installation, intake: Intake, requests: Requests) -> None:
        self._intake = intake
        self._app = app = AsyncApp(
            name="onrecord",
            client=client,
            logger=SDK_LOG,
            authorize=_Installed(me),
            process_before_response=True,  # by default Bolt acknowledges before the listener has run
            ignoring_self_events_enabled=False,
            request_verification_enabled=False,  # a socket's frames are not signed
        )

        # Any name will do, since a workspace in which /audit is taken can give the command another.
        @app.command(_ANY)
        async def on_command(ack: AsyncAck, body: Record) -> None:
            requests.slash_command(body)
            await ack()

        @app.message_shortcut(re.compile(f"^(?:{'|'.join(SHORTCUTS)})$"))
        async def on_shortcut(ack: AsyncAck, body: Record) -> None:
            requests.shortcut(body)
            await ack()

        @app.block_action(_ANY)
        async def on_press(ack: AsyncAck, body: Record) -> None:
            requests.press(body)
            await ack()

    async def handle(self, payload: dict[str, Any]) -> bool:
        """Whether to acknowledge: yes, even for what nobody listens to, unless handling it failed."""
        if payload.get("type") == "app_rate_limited":
            await self._intake.rate_limited(payload)
            return True
        if payload.get("type") == "event_callback":
            # Bolt's dispatch costs about as much as recording an event does, and these all go one way.
            return await self._take(part(payload, "event"), shared=bool(payload.get("is_ext_shared_channel")))
        response = await self._app.async_dispatch(AsyncBoltRequest(mode="socket_mode", body=payload))
        return response.status < 500

    async def _take(self, event: Record, *, shared: bool) -> bool:
        try:
            await self._intake.event(event, shared=shared)
        except MalformedError as error:
            log.warning("Skipped a malformed %s event from Slack: %s", event.get("type"), error)
        except Exception:
            log.exception(
                "A %s event from Slack was not recorded, and is left for Slack to send again", event.get("type")
            )
            return False
        return True
