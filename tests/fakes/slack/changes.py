"""Changes to conversations, each with the events that Slack sends for it."""

from copy import deepcopy

from tests.fakes.slack.world import BOT_USER


class Changes:
    def __init__(self, world, sockets):
        self._world = world
        self._sockets = sockets
        self._huddles = {}  # the notice of each conversation's running huddle
        self.huddle_notice_first = False

    async def announce(self, conversation, message):
        place = {"channel": conversation.id, "channel_type": "group" if conversation.private else "channel"}
        await self._sockets.emit({**message, **place}, conversation)

    async def _notify(self, conversation, subtype, **fields):
        event = {"type": "message", "subtype": subtype, "hidden": True, "ts": self._world.stamp()}
        await self.announce(conversation, event | fields)

    async def change(self, ts, fields, *, without=()):
        conversation, message = self._world.locate(ts)
        previous = deepcopy(conversation.as_fetched(message))
        for key in without:
            message.pop(key, None)
        message.update(fields)
        current = conversation.as_fetched(message)
        await self._notify(conversation, "message_changed", message=current, previous_message=previous)

    async def delete(self, ts):
        conversation, message = self._world.locate(ts)
        if conversation.replies(ts):
            tombstone = {
                "subtype": "tombstone",
                "user": "USLACKBOT",
                "text": "This message was deleted.",
                "hidden": True,
            }
            await self.change(ts, tombstone, without=("blocks", "reactions", "edited", "bot_id"))
        else:
            del conversation.messages[ts]
            previous = conversation.as_fetched(message)
            await self._notify(conversation, "message_deleted", deleted_ts=ts, previous_message=previous)

    async def react(self, user_id, ts, emoji, *, added):
        conversation, message = self._world.locate(ts)
        users = message.setdefault("reactions", {}).setdefault(emoji, [])
        if added == (user_id in users):
            return
        (users.append if added else users.remove)(user_id)
        event = {
            "type": "reaction_added" if added else "reaction_removed",
            "user": user_id,
            "reaction": emoji,
            "item": {"type": "message", "channel": conversation.id, "ts": ts},
            "item_user": message.get("user"),
        }
        await self._sockets.emit(event, conversation)

    async def join(self, conversation, user_id):
        conversation.members.add(user_id)
        notice = {"subtype": "channel_join", "user": user_id, "text": f"<@{user_id}> has joined the channel"}
        event = {"type": "member_joined_channel", "user": user_id, "channel": conversation.id}
        await self._sockets.emit(event, conversation)
        await self.announce(conversation, self._world.store(conversation, notice))

    async def leave(self, conversation, user_id):
        conversation.members.discard(user_id)
        if user_id == BOT_USER:
            event = {"type": "group_left" if conversation.private else "channel_left", "channel": conversation.id}
            await self._sockets.emit(event)
        else:
            event = {"type": "member_left_channel", "user": user_id, "channel": conversation.id}
            await self._sockets.emit(event, conversation)

    async def join_huddle(self, conversation, user):
        if notice := self._huddles.get(conversation.id):
            await self._huddle_state(user, notice["room"]["id"])
            await self._seat(notice, [*notice["room"]["participants"], user["id"]])
            return
        notice = self._world.store(conversation, {"subtype": "huddle_thread", "user": "USLACKBOT", "text": ""})
        notice["room"] = {
            "id": self._world.new_id("R"),
            "created_by": user["id"],
            "date_start": int(float(notice["ts"])),
            "date_end": 0,
            "has_ended": False,
            "participants": [user["id"]],
            "participant_history": [user["id"]],
        }
        self._huddles[conversation.id] = notice
        steps = [self._huddle_state(user, notice["room"]["id"]), self.announce(conversation, notice)]
        for step in reversed(steps) if self.huddle_notice_first else steps:
            await step

    async def leave_huddle(self, conversation, user):
        notice = self._huddles[conversation.id]
        remaining = [user_id for user_id in notice["room"]["participants"] if user_id != user["id"]]
        if not remaining:
            del self._huddles[conversation.id]
        await self._huddle_state(user, None)
        await self._seat(notice, remaining)

    async def _seat(self, notice, participants):
        everyone = list(dict.fromkeys([*notice["room"]["participant_history"], *participants]))
        room = notice["room"] | {"participants": participants, "participant_history": everyone}
        if not participants:
            room |= {"has_ended": True, "date_end": int(float(self._world.tick()))}
        await self.change(notice["ts"], {"room": room})

    async def _huddle_state(self, user, call):
        state = (
            {"huddle_state": "in_a_huddle", "huddle_state_call_id": call} if call else {"huddle_state": "default_unset"}
        )
        await self._sockets.emit({"type": "user_huddle_changed", "user": {**user, "profile": user["profile"] | state}})
