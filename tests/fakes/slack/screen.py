"""What people see of the bot's messages, and whom those would notify."""

import re
from html import unescape

from tests.fakes.slack.limits import walk
from tests.fakes.workspace import Shown

_PING = re.compile(r"<[@!](?!date)([^|>]+)[^>]*>")
_BARE_PING = re.compile(r"(?<!\w)@(here|channel|everyone)\b")
_LINK = re.compile(r"<(https?://[^|>]+)(?:\|([^>]*))?>")


class Screen:
    def __init__(self, world):
        self._world = world
        self.shown = []
        self.messages = {}  # each as it was last sent, by id

    def show(self, conversation, message, *, only_for=None):
        """Add a message, or change the one with its id."""
        shown = self.find(message["ts"])
        if shown:
            shown.edits += 1
        else:
            reader = conversation.name[1:] if conversation.direct else only_for and self._world.name_of(only_for)
            shown = Shown(message["ts"], conversation.name, message.get("thread_ts"), "", only_for=reader)
            self.shown.append(shown)
        self.messages[shown.id] = message
        shown.links, shown.buttons, shown.pings = [], [], []
        # The fallback text is not shown beside blocks, but it still notifies.
        fallback = self._mrkdwn(message.get("text", ""), shown, bare_pings=message.get("link_names"))
        paragraphs = [self._read(block, shown) for block in message.get("blocks") or ()]
        shown.text = "\n\n".join(filter(None, paragraphs)) if paragraphs else fallback
        return shown

    def find(self, ts):
        return next((shown for shown in self.shown if shown.id == ts), None)

    def remove(self, ts):
        self.shown[:] = [shown for shown in self.shown if shown.id != ts]

    def button(self, shown, label):
        nodes = walk(self.messages[shown.id]["blocks"])
        [button] = [node for node in nodes if node.get("type") == "button" and node["text"]["text"] == label]
        return button

    def _read(self, node, shown):
        match node["type"]:
            case "text" | "plain_text":
                return node["text"]
            case "mrkdwn" | "markdown":
                return self._mrkdwn(node["text"], shown, bare_pings=not node.get("verbatim"))
            case "link":
                shown.links.append(node["url"])
                return node.get("text") or node["url"]
            case "date":
                return node.get("fallback", "")
            case "user" | "usergroup" | "broadcast":
                shown.pings.append(
                    self._world.name_of(node.get("user_id") or node.get("usergroup_id") or node["range"])
                )
                return f"@{shown.pings[-1]}"
            case "button":
                shown.buttons.append(node["text"]["text"])
                return ""
        children = [*filter(None, [node.get("text")]), *node.get("fields", ()), *node.get("elements", ())]
        pieces = filter(None, [self._read(child, shown) for child in children])
        return ("" if node["type"] == "rich_text_section" else "\n").join(pieces)

    def _mrkdwn(self, text, shown, *, bare_pings):
        shown.pings += map(self._world.name_of, _PING.findall(text))
        shown.pings += _BARE_PING.findall(text) if bare_pings else []
        shown.links += [url for url, _ in _LINK.findall(text)]
        text = _PING.sub(lambda match: f"@{self._world.name_of(match[1])}", text)
        return unescape(_LINK.sub(lambda match: match[2] or match[1], text))
