"""The REST routes for users, channels, messages and threads, with the permissions that each needs."""

from datetime import datetime

from tests.fakes.discord.limits import check_message
from tests.fakes.discord.server import DIRECT, FORUM, PUBLIC_THREAD, TEXT, VOICE, RefusalError

_ROOM = "/channels/{room_id}"
_POST = _ROOM + "/messages/{post_id}"


class Routes:
    def __init__(self, changes):
        self._changes = changes
        self._server = changes.server
        self.nonces = {}  # clear it, and the few minutes for which Discord remembers them have passed
        self.interactions_endpoint_url = None
        self.has_members_intent = True  # the switch in the Developer Portal
        self.table = {
            "GET /users/@me": lambda call: self._server.bot.user(),
            "GET /oauth2/applications/@me": self._application,
            "POST /users/@me/channels": self._open_direct,
            "GET /guilds/{guild_id}/members": self._members,
            "GET /guilds/{guild_id}/members/search": self._search_members,
            "GET /guilds/{guild_id}/members/{member_id}": self._member,
            f"GET {_ROOM}": lambda call, room_id: self._server.room_json(self._room(room_id)),
            f"PATCH {_ROOM}": self._change_thread,
            f"DELETE {_ROOM}": lambda call, room_id: self._changes.remove_room(self._room(room_id, "manage_threads")),
            f"GET {_ROOM}/messages": self._history,
            f"POST {_ROOM}/messages": self._send,
            f"POST {_ROOM}/threads": self._start_forum_post,
            f"GET {_ROOM}/threads/archived/public": self._archived,
            f"GET {_ROOM}/thread-members/{{member_id}}": self._thread_member,
            f"GET {_ROOM}/polls/{{post_id}}/answers/{{answer_id}}": self._voters,
            f"GET {_POST}": lambda call, **ids: self._server.post_json(self._post("read_message_history", **ids)),
            f"PATCH {_POST}": self._edit,
            f"DELETE {_POST}": lambda call, **ids: self._changes.remove_posts(self._own_post(**ids)),
            f"POST {_POST}/threads": self._start_thread,
            f"GET {_POST}/reactions/{{emoji}}": self._reactors,
            f"(?:PUT|DELETE) {_POST}/reactions/{{emoji}}/@me": self._react,
        }

    def _room(self, room_id, *needed):
        room = self._server.rooms.get(room_id)
        if room is None:
            raise RefusalError(404, 10003, "Unknown Channel")
        if not self._server.bot_may(room, "view_channel", *(["connect"] if room.type == VOICE else [])):
            raise RefusalError(403, 50001, "Missing Access")
        if not self._server.bot_may(room, *needed):
            raise RefusalError(403, 50013, f"Missing Permissions ({', '.join(needed)})", fault=True)
        return room

    def _post(self, *needed, room_id, post_id):
        if post := self._room(room_id, *needed).messages.get(post_id):
            return post
        raise RefusalError(404, 10008, "Unknown Message")

    def _own_post(self, **ids):
        post = self._post(**ids)
        if post.author is not self._server.bot:
            raise RefusalError(403, 50005, "That is another user's message", fault=True)
        return post

    def _application(self, call):
        names = {"id": self._server.bot.id, "name": "OnRecord", "description": "", "icon": None, "verify_key": ""}
        names["interactions_endpoint_url"] = self.interactions_endpoint_url
        return {**names, "bot_public": False, "bot_require_code_grant": False, "owner": self._server.owner.user()}

    def _members(self, call, guild_id):
        if not self.has_members_intent:
            raise RefusalError(403, 50001, "Missing Access")
        later = sorted((each for each in self._server.members if int(each) > int(call.query.get("after", 0))), key=int)
        return [self._server.members[each].json() for each in later[: int(call.query.get("limit", 1))]]

    def _search_members(self, call, guild_id):
        start, members = call.query["query"].lower(), self._server.members.values()
        return [
            each.json()
            for each in members
            if any((name or "").lower().startswith(start) for name in (each.name, each.nick))
        ]

    def _member(self, call, guild_id, member_id):
        if member_id not in self._server.members:
            raise RefusalError(404, 10007, "Unknown Member")
        return self._server.members[member_id].json()

    def _thread_member(self, call, room_id, member_id):
        room = self._room(room_id)
        if member_id not in room.members:
            raise RefusalError(404, 10007, "Unknown Member")
        return self._server.thread_member_json(room, member_id)

    def _open_direct(self, call):
        member = self._server.members.get(str(call.body["recipient_id"]))
        if member is None:
            raise RefusalError(400, 50033, "Invalid Recipient(s)")
        opened = [room for room in self._server.rooms.values() if room.type == DIRECT and room.owner == member.id]
        room = opened[0] if opened else self._changes.add_room(f"@{member.name}", DIRECT, owner=member.id)
        return self._server.room_json(room)

    def _history(self, call, room_id):
        room = self._room(room_id)
        if room.type == FORUM:
            raise RefusalError(400, 50024, "Cannot execute action on this channel type", fault=True)
        if not self._server.bot_may(room, "read_message_history"):
            return []
        ids = _page(call, room.messages, 50, from_end="after" not in call.query)
        return [self._server.post_json(room.messages[post_id]) for post_id in reversed(ids)]

    def _archived(self, call, room_id):
        room = self._room(room_id, "read_message_history")
        before = datetime.fromisoformat(call.query.get("before", "9000-01-01T00:00Z")).timestamp()
        threads = [each for each in self._server.rooms.values() if each.parent is room and each.type == PUBLIC_THREAD]
        threads = [each for each in threads if each.archived and each.archive_changed < before]
        threads.sort(key=lambda each: each.archive_changed, reverse=True)
        limit = int(call.query.get("limit", 50))
        page = [self._server.room_json(each) for each in threads[:limit]]
        return {"threads": page, "members": [], "has_more": len(threads) > limit}

    def _reactors(self, call, emoji, **ids):
        reactors = self._post(**ids).reactions.get((emoji, call.query.get("type") == "1"), ())
        return [self._server.members[each].user() for each in _page(call, reactors, 25)]

    def _voters(self, call, answer_id, **ids):
        voters = self._post(**ids).votes.get(int(answer_id), ())
        return {"users": [self._server.members[each].user() for each in _page(call, voters, 25)]}

    def _react(self, call, emoji, **ids):
        added = call.method == "PUT"
        post = self._post(*(["add_reactions", "read_message_history"] if added else []), **ids)
        _ensure_active(post.room)
        self._changes.react(post, self._server.bot, emoji, added=added)

    def _send(self, call, room_id):
        room, body = self._room(room_id), call.body
        self._room(room_id, "send_messages_in_threads" if room.is_thread else "send_messages")
        if room.type == FORUM:
            raise RefusalError(400, 50008, "Cannot send messages in a non-text channel", fault=True)
        if room.type == DIRECT and not self._server.members[room.owner].takes_direct_messages:
            raise RefusalError(403, 50007, "Cannot send messages to this user")
        self._ensure_unlocked(room)
        if body.get("enforce_nonce") and (earlier := self.nonces.get(body["nonce"])):
            if earlier.id not in self._server.posts:
                raise RefusalError(404, 10008, "Unknown Message")
            return self._server.post_json(earlier)
        fields = self._content(room, body, call.files) | self._reply(room, body.get("message_reference"))
        post = self.nonces[body.get("nonce")] = self._publish(room, fields, call.files)
        return self._server.post_json(post)

    def _content(self, room, body, files):
        check_message(body, files)
        self._room(room.id, *(["embed_links"] if body.get("embeds") else []), *(["attach_files"] if files else []))
        return {
            key: body[key]
            for key in ("content", "embeds", "components", "allowed_mentions")
            if body.get(key) is not None
        }

    def _reply(self, room, reference):
        if reference is None:
            return {}
        self._room(room.id, "read_message_history")
        answered = str(reference["message_id"])
        if answered in room.messages:
            return {"type": 19, "message_reference": {"message_id": answered, "channel_id": room.id}}
        if reference.get("fail_if_not_exists", True):
            raise RefusalError(400, 50035, "Invalid Form Body: message_reference: Unknown message")
        return {}

    def _publish(self, room, fields, files, post_id=None):
        post = self._changes.add_post(room, self._server.bot, fields, post_id=post_id)
        post.files = files
        self._changes.screen.show(post)
        return post

    def _edit(self, call, **ids):
        post = self._own_post(**ids)
        _ensure_active(post.room)
        self._changes.edit_post(post, self._content(post.room, call.body, call.files))
        post.files = call.files if "attachments" in call.body else post.files | call.files
        self._changes.screen.refresh(post)
        return self._server.post_json(post)

    def _start_thread(self, call, **ids):
        post = self._post("create_public_threads", "read_message_history", **ids)
        if post.room.type != TEXT:
            raise RefusalError(400, 50024, "Cannot execute action on this channel type", fault=True)
        if post.id in self._server.rooms:
            raise RefusalError(400, 160004, "A thread has already been created for this message")
        thread = self._add_thread(call, post.room, post.id)
        self._changes.add_post(thread, self._server.bot, {"type": 21})
        return self._server.room_json(thread)

    def _start_forum_post(self, call, room_id):
        forum = self._room(room_id, "send_messages")
        fields = self._content(forum, call.body["message"], call.files)
        thread = self._add_thread(call, forum, None)
        post = self._publish(thread, fields, call.files, thread.id)
        return {**self._server.room_json(thread), "message": self._server.post_json(post)}

    def _add_thread(self, call, parent, room_id):
        if not 1 <= len(call.body["name"]) <= 100:
            raise RefusalError(400, 50035, "Invalid Form Body: a name has 1 to 100 characters", fault=True)
        bot_id = self._server.bot.id
        details = {"room_id": room_id, "parent": parent, "owner": bot_id, "members": {bot_id}}
        return self._changes.add_room(call.body["name"], PUBLIC_THREAD, **details)

    def _change_thread(self, call, room_id):
        thread, archived = self._room(room_id), call.body["archived"]
        self._ensure_unlocked(thread)
        if not archived:
            self._room(room_id, "send_messages_in_threads")
        elif thread.owner != self._server.bot.id:
            self._room(room_id, "manage_threads")
        self._changes.set_archived(thread, archived)
        return self._server.room_json(thread)

    def _ensure_unlocked(self, room):
        if room.locked and not self._server.bot_may(room, "manage_threads"):
            raise RefusalError(403, 160005, "Thread is locked")


def _ensure_active(room):
    if room.archived:
        raise RefusalError(400, 50083, "Thread is archived")


def _page(call, ids, default_limit, *, from_end=False):
    after, before = int(call.query.get("after", 0)), int(call.query.get("before", 1 << 64))
    limit = int(call.query.get("limit", default_limit))
    if not 1 <= limit <= 100:
        raise RefusalError(400, 50035, "Invalid Form Body: limit is 1 to 100", fault=True)
    between = sorted((each for each in ids if after < int(each) < before), key=int)
    return between[-limit:] if from_end else between[:limit]
