"""The scopes and sizes that Slack documents, and the refusals that go with them."""

from tests.fakes.slack.world import SlackError

ALL_SCOPES = frozenset(
    {"channels:history", "channels:read", "chat:write", "commands", "files:write", "groups:history", "groups:read"}
    | {"files:read", "im:write", "reactions:read", "usergroups:read", "users:read"}
)
# Reading a conversation takes the scope for its kind, which is checked where the conversation is known.
SCOPE_OF = {
    "bots.info": "users:read",
    "chat.delete": "chat:write",
    "chat.postEphemeral": "chat:write",
    "chat.postMessage": "chat:write",
    "chat.update": "chat:write",
    "conversations.open": "im:write",
    "files.completeUploadExternal": "files:write",
    "files.getUploadURLExternal": "files:write",
    "reactions.get": "reactions:read",
    "usergroups.list": "usergroups:read",
    "users.info": "users:read",
    "users.list": "users:read",
}
RESPONSE_URL_USES = 5
_LONGEST_TEXT = {"section": 3000, "header": 150, "button": 75}
_MOST_ELEMENTS = {"context": 10, "actions": 25}
_NEEDS = {"text": ("text",), "link": ("url",), "date": ("timestamp", "format"), "button": ("text",)}
_BLOCK_TYPES = ("section", "header", "context", "actions", "divider", "rich_text", "markdown", "image")


def walk(node):
    """Every object within a message's blocks, in reading order."""
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from walk(child)


def check_message(message):
    text, blocks = message.get("text", ""), message.get("blocks") or []
    if not text and not blocks:
        raise SlackError("no_text", violation="a message with neither text nor blocks")
    if len(text) > 4000:
        raise SlackError("msg_too_long", violation=f"{len(text)} characters of text")
    if problem := next(_problems(blocks), None):
        raise SlackError("invalid_blocks", violation=problem)


def _problems(blocks):
    if len(blocks) > 50:
        yield f"{len(blocks)} blocks"
    if _repeats(blocks, "block_id"):
        yield "a repeated block_id"
    if sum(len(node["text"]) for node in walk(blocks) if isinstance(node.get("text"), str)) > 13_000:
        yield "blocks too long in all"
    yield from (f"a block of type {block.get('type')}" for block in blocks if block.get("type") not in _BLOCK_TYPES)
    for node in walk(blocks):
        yield from _node_problems(node, node.get("type"))


def _node_problems(node, kind):
    yield from (f"a {kind} without {key}" for key in _NEEDS.get(kind, ()) if node.get(key) in (None, ""))
    if kind in _LONGEST_TEXT and "text" in node and not 0 < len(node["text"]["text"]) <= _LONGEST_TEXT[kind]:
        yield f"a {kind} of {len(node['text']['text'])} characters"
    if "elements" in node and not 0 < len(node["elements"]) <= _MOST_ELEMENTS.get(kind, len(node["elements"])):
        yield f"a {kind} with {len(node['elements'])} elements"
    if _repeats(node.get("elements", ()), "action_id"):
        yield "a repeated action_id"
    if len(node.get("fields", ())) > 10:
        yield "more than 10 fields"
    for key, longest in (("block_id", 255), ("action_id", 255), ("value", 2000), ("url", 3000)):
        if key in node and not 0 < len(node[key]) <= longest:
            yield f"a {key} of {len(node[key])} characters"


def _repeats(nodes, key):
    values = [node[key] for node in nodes if key in node]
    return len(values) != len(set(values))
