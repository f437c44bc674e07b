"""Tell a file's format, and which files make up a Slack export, by what is in them."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from adapters.files.conversation import Conversation
from adapters.files.formats import captions, csv_file, irc, json_file, plain, turns, zoom_chat
from adapters.files.options import InputFormat
from adapters.files.source import NotTextError, Source
from adapters.files.transcript import Transcript
from core.errors import InputError

READERS: dict[InputFormat, Callable[[Transcript], list[Conversation]]] = {
    InputFormat.JSON: json_file.read_json,
    InputFormat.CSV: csv_file.read_csv,
    InputFormat.CAPTIONS: captions.read_captions,
    InputFormat.TURNS: turns.read_turns,
    InputFormat.ZOOM_CHAT: zoom_chat.read_zoom_chat,
    InputFormat.IRC: irc.read_irc,
    InputFormat.PLAIN: plain.read_plain,
}
# Where the content does not tell, the reader that the name suggests gives the most useful error.
_BY_ENDING = {".json": InputFormat.JSON, ".jsonl": InputFormat.JSON, ".csv": InputFormat.CSV, ".tsv": InputFormat.CSV}
# Source code and settings can look like "Name: text", so in a folder only these may be plain text.
_TEXT_ENDINGS = frozenset({"", ".txt", ".text", ".log", ".md", ".irc", ".weechatlog", ".docx"})
_SETTINGS_ENDINGS = frozenset({".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf"})
_DISCORD_TEXT = re.compile(r"\s*={20,}\s+Guild: .*\s+Channel: ")
_DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\.json")
_SLACK_LISTS = frozenset(
    f"{name}.json"
    for name in ("channels", "groups", "mpims", "dms", "users", "org_users", "integration_logs", "canvases", "lists")
)
_SLACK_TIME = re.compile(r'"ts"\s*:\s*"\d{9,}\.\d+"')


def recognise(source: Source, head: str, *, named: bool) -> InputFormat | None:
    ending = source.path.suffix.lower()
    if head.startswith(("%PDF", "{\\rtf")):
        raise NotTextError(f"{source.name}: PDF and RTF files are not read; save it as plain text")
    if json_file.is_json(head):
        return InputFormat.JSON
    if _DISCORD_TEXT.match(head):
        raise InputError(f"{source.name}: DiscordChatExporter's text does not tell people apart; export as JSON")
    if captions.is_captions(head):
        return InputFormat.CAPTIONS
    if csv_file.find_header(head):
        return InputFormat.CSV
    if ending in _SETTINGS_ENDINGS or (not named and ending not in _TEXT_ENDINGS):
        return None
    lines = head.split("\n")[:500]
    # The first of equals wins, and a line of Zoom's chat would also pass for plain text.
    votes = {
        InputFormat.ZOOM_CHAT: 2 * zoom_chat.openings_in(lines),
        InputFormat.TURNS: 2 * turns.headings_in(lines),
        InputFormat.IRC: 0
        if head.lstrip().lower().startswith(("<!", "<?", "<html"))
        else sum(bool(irc.said(line)) for line in lines),
        InputFormat.PLAIN: plain.openings_in(lines) if plain.is_talk(lines) else 0,
    }
    best = max(votes, key=lambda found: votes[found])
    return best if votes[best] else _BY_ENDING.get(ending)


def slack_exports(sources: list[Source], encoding: str | None) -> dict[PurePosixPath, list[Source]]:
    """Each export's folder, with its lists and its day files."""
    paths = {source.path for source in sources}
    is_slack: dict[PurePosixPath, bool] = {}
    exports: dict[PurePosixPath, list[Source]] = {}
    for source in sources:
        folder = source.path.parent
        if _DAY_FILE.fullmatch(source.path.name):
            if not is_slack.get(folder):
                listed = not paths.isdisjoint({folder.parent / "channels.json", folder.parent / "users.json"})
                is_slack[folder] = listed or bool(_SLACK_TIME.search(source.head(encoding)))
            if is_slack[folder]:
                exports.setdefault(folder.parent, []).append(source)
    for source in sources:
        if source.path.parent in exports and source.path.name in _SLACK_LISTS:
            exports[source.path.parent].append(source)
    return exports
