"""What Slack's message box makes of typed text."""

import re
from html import escape

BROADCASTS = ("here", "channel", "everyone")
_MENTION = re.compile(r"(?<![\w@])@(\w+(?:[.-]\w+)*)")
_FORMATTING = re.compile(r"[`*_~]|^>", re.MULTILINE)


def compose(world, typed):
    """The `text` of a message and, as Slack's clients send, the same again as rich text."""
    text, leaves = "", []
    for place, piece in enumerate(_MENTION.split(typed)):
        if place % 2 == 0:
            text += escape(piece, quote=False)
            leaves += [{"type": "text", "text": piece}] if piece else []
        elif piece.lower() in (*BROADCASTS, "all"):
            reach = piece.lower().replace("all", "channel")
            text += f"<!{reach}>"
            leaves.append({"type": "broadcast", "range": reach})
        elif group_id := next((key for key, handle in world.groups.items() if handle == piece), None):
            text += f"<!subteam^{group_id}|@{piece}>"
            leaves.append({"type": "usergroup", "usergroup_id": group_id})
        else:
            user_id = world.add_user(piece)["id"]
            text += f"<@{user_id}>"
            leaves.append({"type": "user", "user_id": user_id})
    if _FORMATTING.search(typed) or not leaves:
        return {"text": text}  # formatted text goes as mrkdwn alone, as it does from the API
    paragraph = {"type": "rich_text_section", "elements": leaves}
    return {"text": text, "blocks": [{"type": "rich_text", "block_id": "a1b2c", "elements": [paragraph]}]}
