"""Changes to the server, whoever makes them, each with the gateway event that tells of it."""

from tests.fakes.discord.server import DIRECT, PRIVATE_THREAD, Post, Room, emoji_json, iso


class Changes:
    def __init__(self, server, gateway, screen):
        self.server = server
        self.gateway = gateway
        self.screen = screen

    def tell(self, kind, room, data):
        """The bot hears only of what it can see."""
        if room.type != DIRECT and self.server.bot_may(room, "view_channel"):
            self.gateway.dispatch(kind, {"guild_id": self.server.id, "channel_id": room.id, **data})

    def add_room(self, name, kind, *, room_id=None, **details):
        room = Room(room_id or self.server.snowflake(), name, kind, **details)
        self.server.rooms[room.id] = room
        if room.is_thread:
            self.tell("THREAD_CREATE", room, {**self.server.room_json(room), "newly_created": True})
        elif kind != DIRECT:
            self.gateway.dispatch("CHANNEL_CREATE", self.server.room_json(room))
        return room

    def room_changed(self, room):
        if room.is_thread:
            self.tell("THREAD_UPDATE", room, self.server.room_json(room))
        else:
            self.gateway.dispatch("CHANNEL_UPDATE", self.server.room_json(room))

    def set_archived(self, thread, archived):
        if thread.archived != archived:
            thread.archived, thread.archive_changed = archived, self.server.now()
            self.room_changed(thread)

    def remove_room(self, room):
        if room.is_thread:
            self.tell("THREAD_DELETE", room, {"id": room.id, "parent_id": room.parent.id, "type": room.type})
        else:
            self.gateway.dispatch("CHANNEL_DELETE", self.server.room_json(room))
        del self.server.rooms[room.id]
        for post in list(room.messages.values()):
            self._forget(post)

    def remove_from_thread(self, thread, member):
        update = {"id": thread.id, "member_count": len(thread.members) - 1, "removed_member_ids": [member.id]}
        self.tell("THREAD_MEMBERS_UPDATE", thread, update)
        thread.members.discard(member.id)

    def add_post(self, room, author, fields, *, post_id=None):
        if room.is_thread:
            self.set_archived(room, False)
            if room.type != PRIVATE_THREAD:
                room.members.add(author.id)
        post = Post(post_id or self.server.snowflake(), room, author, fields)
        room.messages[post.id] = self.server.posts[post.id] = post
        self.tell("MESSAGE_CREATE", room, self.server.post_json(post, live=True))
        return post

    def edit_post(self, post, fields, *, by_author=True):
        post.fields |= fields | ({"edited_timestamp": iso(self.server.now())} if by_author else {})
        self.tell("MESSAGE_UPDATE", post.room, self.server.post_json(post, live=True))

    def remove_posts(self, *posts):
        for post in posts:
            self._forget(post)
        if len(posts) == 1:
            self.tell("MESSAGE_DELETE", posts[0].room, {"id": posts[0].id})
        else:
            self.tell("MESSAGE_DELETE_BULK", posts[0].room, {"ids": [post.id for post in posts]})

    def react(self, post, member, emoji, *, added, burst=False):
        if _toggle(post.reactions.setdefault((emoji, burst), set()), member.id, added):
            data = {"user_id": member.id, "message_id": post.id, "emoji": emoji_json(emoji), "burst": burst}
            data |= {"type": int(burst)} | ({"member": member.json()} if added else {})
            self.tell("MESSAGE_REACTION_ADD" if added else "MESSAGE_REACTION_REMOVE", post.room, data)

    def clear_reactions(self, post, emoji):
        post.reactions = {key: ids for key, ids in post.reactions.items() if emoji not in (None, key[0])}
        if emoji:
            self.tell("MESSAGE_REACTION_REMOVE_EMOJI", post.room, {"message_id": post.id, "emoji": emoji_json(emoji)})
        else:
            self.tell("MESSAGE_REACTION_REMOVE_ALL", post.room, {"message_id": post.id})

    def vote(self, post, member, answer_id, *, added):
        if _toggle(post.votes.setdefault(answer_id, set()), member.id, added):
            data = {"user_id": member.id, "message_id": post.id, "answer_id": answer_id}
            self.tell("MESSAGE_POLL_VOTE_ADD" if added else "MESSAGE_POLL_VOTE_REMOVE", post.room, data)

    def move_to_voice(self, member, room):
        self.server.in_voice.pop(member.id, None)
        if room:
            self.server.in_voice[member.id] = room
        self.gateway.dispatch("VOICE_STATE_UPDATE", self.server.voice_json(member))

    def _forget(self, post):
        del post.room.messages[post.id], self.server.posts[post.id]
        self.screen.remove(post)


def _toggle(ids, member_id, added):
    """Returns whether anything changed."""
    changed = (member_id in ids) != added
    (ids.add if added else ids.discard)(member_id)
    return changed
