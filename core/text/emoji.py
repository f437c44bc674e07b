"""One name for each emoji that matters, whether it comes as a character or as a short name."""

import re
import unicodedata

from core.text.phrases import words_in

NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "keycap_ten")
_NAMES = {
    "👍": "+1", "thumbsup": "+1", "thumbs_up": "+1", "plus1": "+1",
    "👎": "-1", "thumbsdown": "-1", "thumbs_down": "-1",
    "✅": "white_check_mark", "✔": "heavy_check_mark", "☑": "ballot_box_with_check", "➕": "heavy_plus_sign",
    "❌": "x", "✖": "x", "❎": "x", "🚫": "no_entry_sign", "⛔": "no_entry", "➖": "heavy_minus_sign",
    "🤷": "shrug", "🅰": "a", "🅱": "b", "🔟": "keycap_ten", "🧵": "thread", "👋": "wave", "🗳": "ballot_box",
    "🔴": "red_circle", "🔵": "blue_circle", "🟢": "green_circle", "🟡": "yellow_circle", "⚫": "black_circle",
    "⚪": "white_circle", "🟣": "purple_circle", "🟠": "orange_circle", "❤": "heart", "🎉": "tada", "🔥": "fire",
    "😂": "joy", "🤣": "rofl", "💀": "skull", "😜": "wink", "😉": "wink", "😛": "wink", "🙃": "upside_down_face",
    "🤡": "clown_face", "👀": "eyes", "🙋": "raising_hand", "✋": "raised_hand", "💯": "100", "🚀": "rocket",
    "🙏": "pray", "🙌": "raised_hands", "👏": "clap", "👌": "ok_hand", "💪": "muscle",
    **{f"{digit}\u20e3": NUMBERS[digit] for digit in range(10)},
    **{chr(0x1F1E6 + offset): chr(ord("a") + offset) for offset in range(26)},
}  # fmt: skip
_DECORATION = re.compile("::skin-tone-.*|_tone[1-5]|^regional_indicator_|^large_|[\ufe0f\U0001f3fb-\U0001f3ff]")

YES = words_in("+1 white_check_mark heavy_check_mark ballot_box_with_check heavy_plus_sign yes")
NO = words_in("-1 x no_entry_sign no_entry heavy_minus_sign no")
WARM = words_in("heart tada fire 100 rocket raising_hand raised_hand ok ok_hand raised_hands clap")


def emoji_name(emoji: str) -> str:
    bare = _DECORATION.sub("", emoji.strip(":").lower())
    if bare in _NAMES:
        return _NAMES[bare]
    if len(bare) == 1 and not bare.isascii():
        # Short names mostly follow Unicode's own: "taco", "pizza" for "slice of pizza".
        return unicodedata.name(bare, bare).lower().rpartition(" of ")[2].replace(" ", "_")
    return bare
