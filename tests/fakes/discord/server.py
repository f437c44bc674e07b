"""One Discord server: its members, roles, channels and messages, and who may do what there."""

import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

from discord import Permissions

TEXT, DIRECT, VOICE, CATEGORY, PUBLIC_THREAD, PRIVATE_THREAD, FORUM = 0, 1, 2, 4, 11, 12, 15
BOT_NAME = "OnRecord"
INVITED_WITH = 309238811712
_EPOCH = 1420070400000


def bits(*names):
    return Permissions(**dict.fromkeys(names, True)).value


def iso(at):
    return datetime.fromtimestamp(at, UTC).isoformat()


def time_of(snowflake):
    return ((int(snowflake) >> 22) + _EPOCH) / 1000


class RefusalError(Exception):
    """An error response. A fault is one that the bot could have known better than to cause."""

    def __init__(self, status, code, message, *, fault=False):
        super().__init__(message)
        self.status, self.code, self.fault = status, code, fault


@dataclass(eq=False)
class Member:
    id: str
    name: str
    bot: bool = False
    nick: str | None = None
    global_name: str | None = None
    roles: list = field(default_factory=list)
    takes_direct_messages: bool = True

    def user(self):
        names = {"username": self.name, "global_name": self.global_name}
        return {"id": self.id, "discriminator": "0", "avatar": None, "bot": self.bot, **names}

    def membership(self):
        return {"nick": self.nick, "roles": self.roles, "flags": 0, "joined_at": iso(1.6e9)}

    def json(self):
        return {"user": self.user(), **self.membership()}


@dataclass(eq=False)
class Room:
    id: str
    name: str
    type: int
    parent: "Room | None" = None  # a thread's channel, or a channel's category
    overwrites: dict = field(default_factory=dict)  # (allowed, denied) by role or member id
    messages: dict = field(default_factory=dict)
    owner: str | None = None
    members: set = field(default_factory=set)  # ids, in a thread
    archived: bool = False
    archive_changed: float = field(default_factory=time.time)
    locked: bool = False

    @property
    def is_thread(self):
        return self.type in (PUBLIC_THREAD, PRIVATE_THREAD)


@dataclass(eq=False)
class Post:
    id: str
    room: Room
    author: Member
    fields: dict  # of Discord's message object
    reactions: dict = field(default_factory=dict)  # member ids by (emoji, whether it is a super reaction)
    votes: dict = field(default_factory=dict)  # member ids by answer id
    files: dict = field(default_factory=dict)


class Server:
    def __init__(self):
        self._last_ms = 0
        self._backdated = 0
        self.id = self.snowflake()
        self.members = {}
        self.rooms = {}
        self.posts = {}
        self.in_voice = {}  # a room by member id
        self.roles = {self.id: {"name": "@everyone", "permissions": INVITED_WITH}}
        self.owner = self.add_member("server-owner")
        self.bot = self.add_member(BOT_NAME, bot=True)
        self.bot_role = self.add_role(BOT_NAME, INVITED_WITH, tags={"bot_id": self.bot.id})
        self.bot.roles.append(self.bot_role)

    def snowflake(self, at=None):
        if at is not None:
            self._backdated += 1
            return str((int(at * 1000) - _EPOCH << 22) + self._backdated)
        self._last_ms = max(self._last_ms + 1, int(time.time() * 1000))
        return str(self._last_ms - _EPOCH << 22)

    def now(self):
        return time_of(self.snowflake())

    def add_member(self, name, **details):
        member = Member(self.snowflake(), name, **details)
        self.members[member.id] = member
        return member

    def add_role(self, name, permissions=0, **details):
        role_id = self.snowflake()
        self.roles[role_id] = {"name": name, "permissions": permissions, **details}
        return role_id

    def permissions(self, member, room):
        """As Discord's documentation computes them: roles, then the overwrites for everyone, roles and the member."""
        held = 0
        for role_id in (self.id, *member.roles):
            held |= self.roles[role_id]["permissions"]
        if member is self.owner or held & bits("administrator") or room.type == DIRECT:
            return Permissions.all().value
        overwrites = (room.parent if room.is_thread else room).overwrites
        for level in ([self.id], member.roles, [member.id]):
            entries = [overwrites[each] for each in level if each in overwrites]
            for _, denied in entries:
                held &= ~denied
            for allowed, _ in entries:
                held |= allowed
        outsider = room.type == PRIVATE_THREAD and member.id not in room.members and not held & bits("manage_threads")
        return held if held & bits("view_channel") and not outsider else 0

    def bot_may(self, room, *names):
        return self.permissions(self.bot, room) & bits(*names) == bits(*names)

    def role_json(self, role_id):
        role = self.roles[role_id]
        return {**role, "id": role_id, "permissions": str(role["permissions"])}

    def room_json(self, room):
        if room.type == DIRECT:
            return {"id": room.id, "type": DIRECT, "recipients": [self.members[room.owner].user()]}
        common = {"id": room.id, "guild_id": self.id, "type": room.type, "name": room.name}
        common |= {
            "parent_id": room.parent and room.parent.id,
            "last_message_id": max(room.messages, key=int, default=None),
        }
        if not room.is_thread:
            overwrites = [
                {"id": who, "type": int(who in self.members), "allow": str(allowed), "deny": str(denied)}
                for who, (allowed, denied) in room.overwrites.items()
            ]
            return {**common, "position": 0, "bitrate": 64000, "user_limit": 0, "permission_overwrites": overwrites}
        state = {"archived": room.archived, "locked": room.locked, "archive_timestamp": iso(room.archive_changed)}
        thread = {"owner_id": room.owner, "message_count": len(room.messages), "member_count": len(room.members)}
        if self.bot.id in room.members:
            thread["member"] = self.thread_member_json(room, self.bot.id)
        return {**common, **thread, "thread_metadata": {**state, "auto_archive_duration": 1440}}

    def thread_member_json(self, room, member_id):
        return {"id": room.id, "user_id": member_id, "join_timestamp": iso(time_of(room.id)), "flags": 0}

    def voice_json(self, member):
        room = self.in_voice.get(member.id)
        where = {"guild_id": self.id, "channel_id": room and room.id, "session_id": f"voice-{member.id}"}
        return {**where, "user_id": member.id, "member": member.json()}

    def post_json(self, post, *, live=False):
        """Only the gateway adds who the author and the mentioned are in the server."""
        fields = {"type": 0, "content": "", "embeds": [], "edited_timestamp": None, **post.fields}
        message = {**fields, "id": post.id, "channel_id": post.room.id, "author": post.author.user()}
        message["mentions"] = [
            member.user() | ({"member": member.membership()} if live else {}) for member in fields.get("mentions", [])
        ]
        if live and post.room.type != DIRECT:
            message |= {"guild_id": self.id} | ({} if "webhook_id" in fields else {"member": post.author.membership()})
        if fields["type"] == 19:
            answered = self.posts.get(fields["message_reference"]["message_id"])
            message["referenced_message"] = answered and self.post_json(answered)
        if "poll" in fields:
            counts = [{"id": answer, "count": len(ids), "me_voted": False} for answer, ids in post.votes.items() if ids]
            message["poll"] = {**fields["poll"], "results": {"is_finalized": False, "answer_counts": counts}}
        return message | {"reactions": self._reactions_json(post)}

    def _reactions_json(self, post):
        reactions = []
        for emoji in dict.fromkeys(emoji for (emoji, _), ids in post.reactions.items() if ids):
            normal, burst = (post.reactions.get((emoji, kind), set()) for kind in (False, True))
            counts = {"count": len(normal) + len(burst), "count_details": {"normal": len(normal), "burst": len(burst)}}
            reactions.append({"emoji": emoji_json(emoji), "me": self.bot.id in normal, **counts})
        return reactions

    def json(self):
        """Without the members intent, a bot is told only of itself and of those in voice channels."""
        rooms = [room for room in self.rooms.values() if room.type != DIRECT]
        threads = [
            room for room in rooms if room.is_thread and not room.archived and self.bot_may(room, "view_channel")
        ]
        in_voice = [self.members[member_id] for member_id in self.in_voice]
        return {
            "id": self.id,
            "name": "Loopback",
            "unavailable": False,
            "owner_id": self.owner.id,
            "member_count": len(self.members),
            "members": [member.json() for member in dict.fromkeys((self.bot, *in_voice))],
            "roles": [self.role_json(role_id) for role_id in self.roles],
            "channels": [self.room_json(room) for room in rooms if not room.is_thread],
            "threads": [self.room_json(room) for room in threads],
            "voice_states": [self.voice_json(member) for member in in_voice],
        }


def emoji_json(emoji):
    """A server's own emoji is written "name:id"."""
    name, _, emoji_id = emoji.partition(":")
    return {"id": emoji_id or None, "name": name}
