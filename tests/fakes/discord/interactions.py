"""Application commands and button presses: their registration, delivery, deadline and answers."""

import re
import time
from dataclasses import dataclass, field

from tests.fakes.discord.limits import check_commands, check_message
from tests.fakes.discord.server import DIRECT, Member, Post, RefusalError, Room
from tests.fakes.workspace import Shown

_DEADLINE = 3.0
_EPHEMERAL = 64
_DEFERRED_MESSAGE = 5
_USER = 6


@dataclass
class Interaction:
    id: str
    member: Member
    room: Room
    sent: float = field(default_factory=time.monotonic)
    acknowledged: bool = False
    private: bool = False
    finished: bool = False
    answer: Shown | None = None


class Interactions:
    def __init__(self, changes):
        self._changes = changes
        self._server = changes.server
        self.registered = {}
        self.by_token = {}
        self.table = {
            "PUT /applications/{application_id}/commands": self._register,
            "POST /interactions/{interaction_id}/{token}/callback": self._acknowledge,
            "(?:PATCH|DELETE) /webhooks/{application_id}/{token}/messages/@original": self._finish,
            # The first follow-up to a deferred answer takes its place.
            "POST /webhooks/{application_id}/{token}": self._finish,
        }

    def start(self, kind, member, room, data, **more):
        interaction = Interaction(self._server.snowflake(), member, room)
        token = f"token-{interaction.id}"
        self.by_token[token] = interaction
        payload = {"id": interaction.id, "application_id": self._server.bot.id, "type": kind, "token": token}
        payload |= {"version": 1, "attachment_size_limit": 10 << 20, "channel": self._server.room_json(room)}
        if room.type == DIRECT:
            payload["user"] = member.user()
        else:
            permissions = str(self._server.permissions(member, room))
            payload |= {"guild_id": self._server.id, "member": {**member.json(), "permissions": permissions}}
        self._changes.gateway.dispatch("INTERACTION_CREATE", {**payload, "data": data, **more})
        return interaction

    def fill_in(self, text, member_named):
        """`/audit TEXT` as its registered options; None where Discord's form would not let anyone send it."""
        name, *words = text.split() or [""]
        declared = next((each for each in self.registered["audit"]["options"] if each["name"] == name), None)
        if declared is None:
            return None
        options, users = [], {}
        # As in Discord's client, "name:" moves on to that option.
        first, *named = re.split(rf" ({'|'.join(each['name'] for each in declared['options'])}): ", " ".join(words))
        if name == "vote" and first:
            values = zip(["question", *named[::2]], [first, *named[1::2]], strict=True)
            options, words = [{"name": key, "type": 3, "value": value} for key, value in values], []
        for option in () if options else declared["options"]:
            choices = [choice["value"] for choice in option.get("choices", [])]
            if not words or (choices and words[0] not in choices):
                if option["required"]:
                    return None
                continue
            if option["type"] == _USER:
                member = member_named(words.pop(0).removeprefix("@"))
                value, users[member.id] = member.id, member.user()
            elif choices or option is not declared["options"][-1]:
                value = words.pop(0)
            else:
                value, words = " ".join(words), []
            options.append({"name": option["name"], "type": option["type"], "value": value})
        chosen = {"name": name, "type": 1, "options": options}
        return None if words else {**self.data_of("audit"), "options": [chosen], "resolved": {"users": users}}

    def data_of(self, name):
        return {key: self.registered[name][key] for key in ("id", "name", "type")}

    def _register(self, call, application_id):
        check_commands(call.body)
        ids = {"application_id": application_id, "description": ""}
        self.registered = {each["name"]: {"id": self._server.snowflake(), **ids, **each} for each in call.body}
        return list(self.registered.values())

    def _acknowledge(self, call, interaction_id, token):
        interaction = self.by_token[token]
        if interaction.acknowledged:
            raise RefusalError(400, 40060, "Interaction has already been acknowledged", fault=True)
        if time.monotonic() - interaction.sent > _DEADLINE:
            raise RefusalError(404, 10062, "Unknown interaction: it was not acknowledged in 3 s", fault=True)
        if call.body["type"] != _DEFERRED_MESSAGE:
            raise RefusalError(400, 0, "the loopback Discord knows only deferred answers", fault=True)
        interaction.acknowledged = True
        interaction.private = bool(call.body.get("data", {}).get("flags", 0) & _EPHEMERAL)
        return {"interaction": {"id": interaction_id, "type": 2}}

    def _finish(self, call, application_id, token):
        interaction = self.by_token[token]
        if not interaction.acknowledged:
            raise RefusalError(404, 10015, "Unknown Webhook", fault=True)
        if call.method == "DELETE":
            interaction.finished = True
            return None
        check_message(call.body, call.files)
        fields = {key: value for key, value in call.body.items() if key != "attachments"} | {"type": 20}
        post_id = interaction.answer.id if interaction.answer else self._server.snowflake()
        post = Post(post_id, interaction.room, self._server.bot, fields, files=call.files)
        if interaction.answer:
            self._changes.screen.refresh(post)
            return self._server.post_json(post)
        only_for = interaction.member.name if interaction.private else None
        interaction.answer, interaction.finished = self._changes.screen.show(post, only_for=only_for), True
        return self._server.post_json(post)
