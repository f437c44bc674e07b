"""What people see of the bot's messages, once Discord's client has read their markup."""

import re
from datetime import UTC, datetime

from tests.fakes.discord.server import DIRECT, PUBLIC_THREAD
from tests.fakes.workspace import Shown

_MARKUP = re.compile(
    r"""\\(?P<escaped>[^0-9A-Za-z\s])
    | `(?P<code>[^`]+)`
    | \[(?P<label>[^\[\]\n]+)\]\((?P<target>https?://[^\s)]+)\)
    | (?P<url>https?://[^\s<]+)
    | <t:(?P<time>\d+):(?P<style>\w)>
    | <(?P<reference>[@\#][!&]?\d+)>
    | (?P<style_mark>\*\*|__|~~|\|\||\*|_)(?P<styled>(?:\\.|[^\\])+?)(?P=style_mark)
    | ^[ ]*(?:\#{1,3}|-\#|>|>>>|-|\d+\.)[ ]""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


def read_markup(text, links):
    """Markup that was not escaped takes effect and so disappears, as it does in Discord."""

    def read(part):
        if part["label"] or part["url"]:
            links.append(part["target"] or part["url"])
        if part["time"]:
            shape = "%H:%M UTC" if part["style"] == "t" else "%Y-%m-%d %H:%M UTC"
            return datetime.fromtimestamp(int(part["time"]), UTC).strftime(shape)
        if part["styled"]:
            return read_markup(part["styled"], links)
        # A link's label keeps its backslashes.
        return part["escaped"] or part["code"] or part["label"] or part["url"] or (part["reference"] or "")[:1]

    return _MARKUP.sub(read, text)


def buttons_of(fields):
    return [button for row in fields.get("components") or [] for button in row["components"]]


class Screen:
    def __init__(self, server):
        self._server = server
        self.shown = []
        self.posts = {}  # by id, private answers included

    def show(self, post, *, only_for=None):
        """Footers are left out of the text: they hold only the tag by which the bot knows its message."""
        room = post.room
        in_public_thread = room.type == PUBLIC_THREAD
        channel = room.parent.name if in_public_thread else room.name
        shown = Shown(post.id, channel, room.id if in_public_thread else None, "", pings=self._pings(post))
        shown.only_for = channel.removeprefix("@") if room.type == DIRECT else only_for
        self.posts[post.id] = post
        self.shown.append(self._fill(shown, post))
        return shown

    def refresh(self, post):
        [shown] = [each for each in self.shown if each.id == post.id]
        self._fill(shown, post).edits += 1

    def remove(self, post):
        if self.posts.pop(post.id, None):
            self.shown[:] = [each for each in self.shown if each.id != post.id]

    def _fill(self, shown, post):
        parts = [post.fields.get("content")]
        for embed in post.fields.get("embeds") or []:
            parts += [embed.get("title"), embed.get("description")]
            parts += [f"{field['name']}\n{field['value']}" for field in embed.get("fields", [])]
        shown.links = []
        shown.text = "\n\n".join(read_markup(part, shown.links) for part in parts if part)
        shown.buttons = [button["label"] for button in buttons_of(post.fields)]
        shown.files = dict(post.files)
        return shown

    def _pings(self, post):
        """Embeds never ping. The content and a reply do, unless allowed_mentions says otherwise."""
        content = post.fields.get("content") or ""
        allowed = post.fields.get("allowed_mentions") or {"parse": ["users", "roles", "everyone"], "replied_user": True}
        parsed, pings = allowed.get("parse", []), []
        if "everyone" in parsed:
            pings += re.findall(r"@(everyone|here)", content)
        if "roles" in parsed:
            pings += [self._server.roles[each]["name"] for each in re.findall(r"<@&(\d+)>", content)]
        users = [
            each for each in re.findall(r"<@!?(\d+)>", content) if "users" in parsed or each in allowed.get("users", [])
        ]
        pings += [self._server.members[each].name for each in users]
        if allowed.get("replied_user") and post.fields.get("type") == 19:
            pings.append(self._server.posts[post.fields["message_reference"]["message_id"]].author.name)
        return pings
