"""What people do in the fake Slack."""

import time

from tests.fakes.slack.composer import compose
from tests.fakes.slack.server import SlackServer
from tests.fakes.slack.world import BOT_USER, TEAM

# Slack is told nothing when a press has no answer, so only a silence can show that there is none.
_SILENCE_AFTER_A_CHANGE = 3
_SILENCE = 10


class FakeSlack(SlackServer):
    """Implements `tests.fakes.workspace.Workspace`. The bot starts as a member of "general"."""

    def __init__(self):
        super().__init__()
        self.world.add_conversation("C", "general", members={BOT_USER})

    def add_person(self, name, *, admin=False, bot=False, **fields):
        """`fields` go into Slack's user record, such as `is_restricted`, `team_id` or `tz`."""
        return self.world.add_user(name, is_admin=admin, is_bot=bot, **fields)["id"]

    def add_group(self, name, *members):
        self.world.groups[group_id := self.world.new_id("S")] = name
        self.world.group_members[group_id] = list(map(self.person_id, members))

    def person_id(self, name):
        return self.world.add_user(name)["id"]

    def channel_id(self, name="general"):
        return self.world.named(name).id

    async def add_channel(self, name, *, with_bot=True, members=None, shared=False, creator=None):
        people = {self.person_id(member) for member in members or ()}
        made_by = self.person_id(creator) if creator else ""
        self.world.add_conversation(
            "C", name, private=members is not None, shared=shared, members=people, creator=made_by
        )
        if with_bot:
            await self.join("OnRecord", channel=name)

    async def join(self, person, *, channel="general"):
        await self.changes.join(self.world.named(channel), self.person_id(person))

    async def leave(self, person, *, channel="general"):
        await self.changes.leave(self.world.named(channel), self.person_id(person))

    def _present(self, person, conversation):
        """Whoever acts in a channel is in it."""
        user = self.world.add_user(person)
        conversation.members.add(user["id"])
        return user

    async def say(self, sender, text, *, channel="general", thread=None, **fields):
        user = self._present(sender, self.world.named(channel))
        message = {"user": user["id"], **compose(self.world, text)}
        if user.get("is_bot"):
            message |= {"bot_id": "B" + user["id"][1:], "bot_profile": {"name": sender}}
        return await self.send(message | fields, channel=channel, thread=thread)

    async def send_voice_message(self, sender, content, *, size=None, url=None, **where):
        file_id = f"F{len(self.clips):08}"
        self.clips[file_id] = content
        clip = {"id": file_id, "subtype": "slack_audio", "mimetype": "audio/mp4", "size": size or len(content)}
        clip["url_private_download"] = url or f"{self.writes.url}/files-pri/{file_id}"
        return await self.say(sender, "", subtype="file_share", files=[clip], **where)

    async def send(self, message, *, channel="general", thread=None):
        """Post a message given in Slack's own JSON."""
        conversation = self.world.named(channel)
        root = conversation.messages[thread].get("thread_ts", thread) if thread else None
        message = self.world.store(conversation, message, root)
        await self.changes.announce(conversation, message)
        return message["ts"]

    async def edit(self, message_id, text):
        _, message = self.world.locate(message_id)
        edited = {"user": message["user"], "ts": f"{int(float(self.world.tick()))}.000000"}
        await self.changes.change(message_id, {**compose(self.world, text), "edited": edited}, without=["blocks"])

    async def start_stream(self, sender, **where):
        return await self.say(sender, "", streaming_state="in_progress", **where)

    async def stream(self, message_id, text, *, state="in_progress"):
        """Set the words so far. The last state is "completed", and Slack marks none of this as an edit."""
        await self.changes.change(
            message_id, {**compose(self.world, text), "streaming_state": state}, without=["blocks"]
        )

    async def share(self, channel="general", *, notify=True):
        """An app hears of it only if it subscribes to the event."""
        conversation = self.world.named(channel)
        conversation.shared = True
        if notify:
            await self.sockets.emit(
                {"type": "channel_shared", "connected_team_id": "T0OTHER", "channel": conversation.id}
            )

    async def unfurl(self, message_id, url, title):
        await self.changes.change(message_id, {"attachments": [{"from_url": url, "title": title, "fallback": title}]})

    async def delete(self, message_id):
        self.screen.remove(message_id)
        await self.changes.delete(message_id)

    async def react(self, person, message_id, emoji, *, added=True):
        user = self._present(person, self.world.locate(message_id)[0])
        await self.changes.react(user["id"], message_id, emoji, added=added)

    async def join_call(self, person, *, channel="general"):
        conversation = self.world.named(channel)
        await self.changes.join_huddle(conversation, self._present(person, conversation))

    async def leave_call(self, person, *, channel="general"):
        await self.changes.leave_huddle(self.world.named(channel), self.world.add_user(person))

    async def command(self, person, text, *, channel="general"):
        conversation = (
            self.world.direct(self.person_id(person)) if channel == f"@{person}" else self.world.named(channel)
        )
        user = self._present(person, conversation)
        payload = {
            "command": "/audit",
            "text": compose(self.world, text)["text"],
            "team_id": TEAM,
            "channel_id": conversation.id,
            "channel_name": conversation.name,
            "user_id": user["id"],
            "response_url": self.writes.response_url(conversation, user["id"]),
        }
        return await self.until(await self._ask(person, "slash_commands", payload))

    async def check_this(self, person, message_id, item="Check this"):
        conversation, message = self.world.locate(message_id)
        callback = item.lower().replace(" ", "_")
        action = {"type": "message_action", "callback_id": callback, "message": conversation.as_fetched(message)}
        return await self.until(await self._interact(person, conversation, action))

    async def press(self, person, shown, label):
        assert shown.only_for in (None, person), f"{person} cannot see that message"
        conversation, button = self.world.named(shown.channel), self.screen.button(shown, label)
        stored = conversation.messages.get(shown.id)  # a private message is not stored, and is not sent back
        container = {
            "type": "message",
            "message_ts": shown.id,
            "channel_id": conversation.id,
            "is_ephemeral": not stored,
        }
        action = {
            "type": "block_actions",
            "container": container | ({"thread_ts": shown.thread} if shown.thread else {}),
            "actions": [{**button, "block_id": "b1", "action_ts": self.world.tick()}],
        } | ({"message": conversation.as_fetched(stored)} if stored else {})
        before, start = repr(self.shown), time.monotonic()
        answer = await self._interact(person, conversation, action, pressed=shown.id)

        def silent():
            if repr(self.shown) == before:
                return time.monotonic() - start > _SILENCE
            return time.monotonic() - max(start, self.api.calls[-1].at) > _SILENCE_AFTER_A_CHANGE

        await self.until(lambda: answer() or silent())
        return answer()

    async def _interact(self, person, conversation, action, pressed=None):
        user = self._present(person, conversation)
        context = {
            "team": {"id": TEAM},
            "user": {"id": user["id"], "team_id": user["team_id"]},
            "channel": {"id": conversation.id, "name": conversation.name},
            "response_url": self.writes.response_url(conversation, user["id"], pressed),
        }
        return await self._ask(person, "interactive", context | action)

    async def _ask(self, person, kind, payload):
        """Send a request, and return a function that gives its answer once there is one."""
        await self.connected()
        asked_at = self.world.tick()
        await self.sockets.deliver(kind, {**payload, "trigger_id": self.world.new_id("trigger")})
        delivery = self.sockets.deliveries[-1]
        await self.until(lambda: delivery.acknowledged)

        def answer():
            theirs = [shown for shown in self.shown if shown.id > asked_at and shown.only_for == person]
            private = (shown for shown in theirs if shown.id not in self.world.named(shown.channel).messages)
            if found := next(private, None):
                # On Slack an answer's files come by direct message, ahead of it.
                found.files = {name: content for shown in theirs for name, content in shown.files.items()}
            return found

        return answer
