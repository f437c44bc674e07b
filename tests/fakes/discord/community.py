"""What people do in the server. They and their channels go by name."""

import re

from tests.fakes.discord.server import (
    CATEGORY,
    FORUM,
    PRIVATE_THREAD,
    PUBLIC_THREAD,
    TEXT,
    VOICE,
    Member,
    bits,
    iso,
)

_EMOJI = {"+1": "👍", "-1": "👎", "white_check_mark": "✅", "x": "❌", "eyes": "👀", "one": "1️⃣", "two": "2️⃣"}
_LOADING = 1 << 7
_AT_NAME = re.compile(r"(`[^`]*`)|(?<![\w<])@(\w+(?:[.-]\w+)*)")


class Community:
    def __init__(self, changes):
        self.changes = changes
        self.server = changes.server
        self.listed = []  # the ids for ONRECORD_DISCORD_CHANNELS

    def member(self, name):
        return next((each for each in self.server.members.values() if each.name == name), None) or self.add_person(name)

    def room(self, name):
        [room] = [each for each in self.server.rooms.values() if each.name == name and each.type != CATEGORY]
        return room

    def role(self, name, *permissions):
        """A role's id. It is made on first use."""
        if not (role_id := self._role_named(name)):
            role_id = self.server.add_role(name, bits(*permissions))
            created = {"guild_id": self.server.id, "role": self.server.role_json(role_id)}
            self.changes.gateway.dispatch("GUILD_ROLE_CREATE", created)
        return role_id

    def add_group(self, name, *members):
        for member in members:
            self.member(member).roles.append(self.role(name))

    def add_person(self, name, *, admin=False, bot=False, **details):
        known = [each for each in self.server.members.values() if each.name == name]
        member = known[0] if known else self.server.add_member(name, bot=bot, **details)
        if admin:
            member.roles.append(self.role("admins", "administrator"))
        return member

    async def add_channel(self, name, *, with_bot=True, members=None):
        """With a voice channel "NAME-voice", in a category of their own.

        Discord has no invitations. `with_bot` lets the bot see the channel and lists it in `environment`, so one that
        is added while the bot runs stays off until an admin switches it on.
        """
        self.add_category(name, with_bot=with_bot, members=members)

    def add_category(self, name, *, with_bot=True, members=None):
        view = bits("view_channel")
        overwrites = {} if members is None else {self.server.id: (0, view)}
        overwrites |= {self.member(each).id: (view, 0) for each in members or ()}
        overwrites[self.server.bot.id] = (view, 0) if with_bot else (0, view)
        category = self.changes.add_room(name, CATEGORY)
        text = self.changes.add_room(name, TEXT, parent=category, overwrites=dict(overwrites))
        self.changes.add_room(f"{name}-voice", VOICE, parent=category, overwrites=dict(overwrites))
        if with_bot:
            self.listed.append(text.id)

    def add_forum(self, name):
        self.listed.append(self.changes.add_room(name, FORUM).id)

    def add_private_thread(self, name, members, *, channel="general"):
        """Speak in it as a channel of that name. The bot is a member only if "OnRecord" is."""
        ids = [self.member(each).id for each in members]
        return self.changes.add_room(name, PRIVATE_THREAD, parent=self.room(channel), owner=ids[0], members=set(ids))

    def set_permissions(self, channel, *, allow=(), deny=(), who=None):
        """An overwrite for a role's or a member's id; by default, for the bot."""
        room = self.room(channel)
        room.overwrites[who or self.server.bot.id] = (bits(*allow), bits(*deny))
        self.changes.room_changed(room)

    async def say(self, sender, text, *, channel="general", thread=None, reply_to=None, ping=True, at=None, **fields):
        """In a forum, a message outside a thread starts a post. `at` backdates it; `fields` go into Discord's JSON."""
        author, room = self.member(sender), self.room(channel)
        post_id = self.server.snowflake(at)
        if thread or room.type == FORUM:
            room = self._thread(thread or post_id, room, author)
        fields = self.typed(text) | fields
        if reply_to:
            fields |= {"type": 19, "message_reference": {"message_id": reply_to, "channel_id": room.id}}
            answered = self.server.posts[reply_to].author
            fields["mentions"] += [answered] if ping and answered not in fields["mentions"] else []
        return self.changes.add_post(room, author, fields, post_id=post_id).id

    async def say_by_webhook(self, name, text, *, channel="general", webhook_id="700000000000000001"):
        author = Member(webhook_id, name, bot=True)
        return self.changes.add_post(self.room(channel), author, self.typed(text) | {"webhook_id": webhook_id}).id

    async def answer_command(self, bot, text=None, *, kind=20, **where):
        """Another bot's answer to a slash command. Without text it is deferred, and shows as "is thinking"."""
        author = self.add_person(bot, bot=True)
        asked = {"id": self.server.snowflake(), "type": 2, "user": self.server.owner.user()}
        fields = {"type": kind, "webhook_id": author.id, "application_id": author.id, "flags": 0 if text else _LOADING}
        return await self.say(bot, text or "", interaction_metadata=asked, **fields, **where)

    async def finish_answer(self, message_id, text):
        """Discord does not mark this as an edit."""
        self.changes.edit_post(self.server.posts[message_id], self.typed(text) | {"flags": 0}, by_author=False)

    async def start_poll(self, sender, question, answers, *, channel="general", first_id=1):
        poll = {
            "question": {"text": question},
            "answers": [{"answer_id": n, "poll_media": {"text": text}} for n, text in enumerate(answers, first_id)],
            "expiry": iso(self.server.now() + 86_400),
            "allow_multiselect": False,
        }
        return await self.say(sender, "", channel=channel, poll=poll)

    async def vote(self, person, message_id, answer, *, added=True):
        post = self.server.posts[message_id]
        [chosen] = [each for each in post.fields["poll"]["answers"] if each["poll_media"]["text"] == answer]
        self.changes.vote(post, self.member(person), chosen["answer_id"], added=added)

    async def edit(self, message_id, text):
        self.changes.edit_post(self.server.posts[message_id], self.typed(text))

    async def delete(self, *message_ids):
        self.changes.remove_posts(*(self.server.posts[each] for each in message_ids))

    async def react(self, person, message_id, emoji, *, added=True, burst=False):
        post = self.server.posts[message_id]
        self.changes.react(post, self.member(person), _EMOJI.get(emoji, emoji), added=added, burst=burst)

    async def join_call(self, person, *, channel="general"):
        self.changes.move_to_voice(self.member(person), self.room(f"{channel}-voice"))

    async def leave_call(self, person, *, channel="general"):
        self.changes.move_to_voice(self.member(person), None)

    def bot_reactions(self, message_id):
        reactions = self.server.posts[message_id].reactions
        return [emoji for (emoji, _), ids in reactions.items() if self.server.bot.id in ids]

    def typed(self, text):
        """The fields of a message, as Discord's client and server make them from what was typed."""
        fields = {"mentions": [], "mention_roles": [], "mention_everyone": False}

        def mention(match):
            name = match[2]
            if name is None or name in ("here", "everyone"):
                fields["mention_everyone"] |= bool(name)
                return match[0]
            if (role_id := self._role_named(name)) and role_id != self.server.bot_role:
                fields["mention_roles"].append(role_id)
                return f"<@&{role_id}>"
            fields["mentions"].append(self.member(name))
            return f"<@{self.member(name).id}>"

        return {"content": _AT_NAME.sub(mention, text), **fields}

    def _role_named(self, name):
        return next((role_id for role_id, role in self.server.roles.items() if role["name"] == name), None)

    def _thread(self, root_id, channel, starter):
        if root_id in self.server.rooms:
            return self.server.rooms[root_id]
        parent = self.server.posts[root_id].room if root_id in self.server.posts else channel
        return self.changes.add_room(
            f"thread-{root_id}", PUBLIC_THREAD, room_id=root_id, parent=parent, owner=starter.id
        )
