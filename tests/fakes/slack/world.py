"""What the fake workspace holds: users, conversations and messages, in the shapes that Slack gives them."""

import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

TEAM = "T0ACME"
BOT_USER, BOT_ID, BOT_NAME = "U0ONRECORD", "B0ONRECORD", "OnRecord"


class SlackError(Exception):
    """An `ok: false` answer. A violation is one that a correct client would never have earned."""

    def __init__(self, code, *, violation=None, **fields):
        super().__init__(code)
        self.code, self.violation, self.fields = code, violation, fields


@dataclass
class Conversation:
    id: str
    name: str
    creator: str = ""
    private: bool = False
    shared: bool = False
    members: set = field(default_factory=set)
    messages: dict = field(default_factory=dict)  # by ts, replies included
    hidden_before: float = 0  # as on the free plan

    @property
    def direct(self):
        return self.id.startswith("D")

    def info(self):
        return {
            "id": self.id,
            "name": self.name,
            "creator": self.creator,
            "is_im": self.direct,
            "is_private": self.private,
            "is_ext_shared": self.shared,
            "is_archived": False,
            "is_member": BOT_USER in self.members,
        }

    def replies(self, root):
        return [message for ts, message in self.messages.items() if message.get("thread_ts") == root != ts]

    def as_fetched(self, message, most_reactors=None):
        """A message with what Slack works out when it is read: its thread's size, and its reactions."""
        fetched = {key: value for key, value in message.items() if key != "reactions"}
        if replies := self.replies(message["ts"]):
            fetched |= {"thread_ts": message["ts"], "reply_count": len(replies), "latest_reply": replies[-1]["ts"]}
        given = message.get("reactions", {}).items()
        if reactions := [{"name": name, "users": by[:most_reactors], "count": len(by)} for name, by in given if by]:
            fetched["reactions"] = reactions
        return fetched


class World:
    def __init__(self):
        self.users = {}
        self.conversations = {}
        self.groups = {}
        self.group_members = {}
        self._serial = count(1)
        self._last = 0
        self._stamps = Counter()
        self.add_user(BOT_NAME, user_id=BOT_USER, is_bot=True)

    def new_id(self, prefix):
        return f"{prefix}{next(self._serial):08d}"

    def tick(self):
        """A new timestamp, later than every one before."""
        self._last = max(self._last + 1, time.time_ns() // 1000)
        return f"{self._last // 10**6}.{self._last % 10**6:06d}"

    def stamp(self):
        """An event's timestamp. Only its seconds are a time: the fraction counts the events of that second."""
        second = int(float(self.tick()))
        self._stamps[second] += 1
        return f"{second}.{self._stamps[second] * 100:06d}"

    def add_user(self, name, *, user_id=None, **fields):
        user = self.find_user(name) or {
            "id": user_id or self.new_id("U"),
            "team_id": TEAM,
            "name": name.lower(),
            "tz": "UTC",
            "tz_offset": 0,
            "profile": {"display_name": name, "real_name": name},
        }
        self.users[user["id"]] = user
        user.update(fields)
        return user

    def find_user(self, name):
        return next((user for user in self.users.values() if user["profile"]["display_name"] == name), None)

    def name_of(self, user_id):
        return self.users[user_id]["profile"]["display_name"] if user_id in self.users else user_id

    def add_conversation(self, prefix, name, **fields):
        conversation = Conversation(self.new_id(prefix), name, **fields)
        self.conversations[conversation.id] = conversation
        return conversation

    def named(self, name):
        return next((found for found in self.conversations.values() if found.name == name), None)

    def direct(self, user_id):
        name = f"@{self.name_of(user_id)}"
        return self.named(name) or self.add_conversation("D", name, private=True, members={BOT_USER, user_id})

    def locate(self, ts):
        conversation = next(found for found in self.conversations.values() if ts in found.messages)
        return conversation, conversation.messages[ts]

    def store(self, conversation, message, thread=None):
        message = {"type": "message", "ts": self.tick(), **message} | ({"thread_ts": thread} if thread else {})
        conversation.messages[message["ts"]] = message
        return message
