"""The Web API's front door: arguments, tokens, scopes and refusals."""

import json
import time
from dataclasses import dataclass
from functools import partial

from aiohttp import web

from tests.fakes.slack.limits import ALL_SCOPES, SCOPE_OF
from tests.fakes.slack.world import BOT_USER, SlackError

BOT_TOKEN, APP_TOKEN = "xoxb-loopback", "xapp-loopback"
_JSON_FIELDS = ("blocks", "files", "mrkdwn", "link_names", "unfurl_links", "unfurl_media", "full")


@dataclass
class Call:
    method: str
    arguments: dict
    at: float


class WebApi:
    def __init__(self, world, faults, violations):
        self._world = world
        self._faults = faults
        self._violations = violations
        self.methods = {}
        self.calls = []
        self.scopes = set(ALL_SCOPES)
        self.tokens = {BOT_TOKEN, APP_TOKEN}

    async def serve(self, request):
        method = request.match_info["method"]
        if request.content_type == "application/json" and request.can_read_body:
            arguments = {**request.query, **await request.json()}
        else:
            arguments = {**request.query, **await request.post()}
            arguments |= {key: json.loads(arguments[key]) for key in _JSON_FIELDS if key in arguments}
        self.calls.append(Call(method, arguments, time.monotonic()))
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        return await self._faults.around(method, request, partial(self._perform, method, token, arguments))

    def require(self, scope):
        if scope and scope not in self.scopes:
            raise SlackError("missing_scope", needed=scope, provided=",".join(sorted(self.scopes)))

    def conversation(self, channel_id, *, to=None, as_member=True):
        """A conversation that the bot may use; `to` is "read" or "history" where that takes a scope."""
        found = self._world.conversations.get(channel_id)
        if found is None or (found.private and BOT_USER not in found.members):
            raise SlackError("channel_not_found")
        if to:
            self.require(f"{'im' if found.direct else 'groups' if found.private else 'channels'}:{to}")
        if as_member and BOT_USER not in found.members:
            raise SlackError("not_in_channel")
        return found

    async def _perform(self, method, token, arguments):
        try:
            if token not in self.tokens:
                raise SlackError("invalid_auth")
            if (token == APP_TOKEN) != (method == "apps.connections.open"):
                raise SlackError("not_allowed_token_type")
            if method not in self.methods:
                raise SlackError("unknown_method", violation="no such method")
            self.require(SCOPE_OF.get(method))
            body = {"ok": True, **await self.methods[method](arguments)}
        except SlackError as error:
            if error.violation:
                self._violations.append(f"{method}: {error.violation}")
            body = {"ok": False, "error": error.code, **error.fields}
        return web.json_response(body, headers={"x-oauth-scopes": ",".join(sorted(self.scopes))})
