"""One message, as conversations.history, a live event or an export gives it, as events."""

from adapters.slack.translation.content import content_of
from adapters.slack.translation.fields import Record, number, part, parts, string, strings, tag_of, time_of
from adapters.slack.translation.people import Names
from core.chat.placeholders import UNFINISHED, is_placeholder
from core.events import (
    END_OF_TIME,
    Deletion,
    Event,
    Gap,
    Join,
    Leave,
    MeetingEnd,
    MeetingStart,
    Message,
    Reaction,
)

# Any other subtype is a notice in Slack's words, such as a changed topic or a pinned message.
_SPEECH = frozenset(
    {"", "bot_message", "me_message", "thread_broadcast", "reply_broadcast"}
    | {"file_share", "file_mention", "file_comment"}
)


def events_from_history(
    record: Record, names: Names, *, channel_url: str | None = None, seen_at: float = END_OF_TIME
) -> list[Event]:
    """The events in a message record. One without a usable `ts` raises InputError.

    `channel_url` is like "https://acme.slack.com/archives/C123". `seen_at` is when the record was fetched.
    """
    at, user_id = time_of(record), string(record, "user")
    match string(record, "subtype"):
        case "channel_join" | "group_join" if user_id:
            return [Join(at=at, person=names.person(user_id))]
        case "channel_leave" | "group_leave" if user_id:
            return [Leave(at=at, person=names.person(user_id))]
        case "tombstone":
            return [Deletion(at=at, message_id=record["ts"])]
        case "message_deleted" if deleted := string(record, "deleted_ts"):
            return [Deletion(at=at, message_id=deleted)]
        case "message_changed" if part(record, "message"):
            return _change(record, names, channel_url)
        case "huddle_thread":
            return _huddle(record, names, channel_url)
        case "bot_add":
            # Credit this to the integration, or it would count as a message from whoever added it.
            record = {**record, "subtype": "bot_message", "user": None}
    message = message_from(record, names, channel_url)
    return [message, *_reactions(record, message, names, seen_at)] if message else []


def message_from(record: Record, names: Names, channel_url: str | None = None) -> Message | None:
    """What a person or a bot said; None for a notice, and for OnRecord's own posts."""
    if string(record, "subtype") not in _SPEECH or (string(record, "bot_id") and tag_of(record) is not None):
        return None
    record = _without_file_notice(record)
    content, sender = content_of(record, names), names.sender(record)
    return Message(
        at=time_of(record),
        id=record["ts"],
        sender=sender,
        text=content.text,
        thread=thread_of(record),
        mentions=content.mentions,
        pings_group=content.pings_group,
        url=permalink(channel_url, record),
        edited_at=_edited_at(record),
        unread=UNFINISHED if sender.bot and is_placeholder(content.text) else content.unread,
    )


def thread_of(record: Record) -> str | None:
    root = string(record, "thread_ts")
    return root if root and root != record.get("ts") else None


def permalink(channel_url: str | None, record: Record) -> str | None:
    if not channel_url:
        return None
    url = f"{channel_url}/p{record['ts'].replace('.', '')}"
    root = thread_of(record)
    return f"{url}?thread_ts={root}&cid={channel_url.rpartition('/')[2]}" if root else url


def emoji_name(reaction: str) -> str:
    """A reaction's name without its skin tone, so that one person's thumbs count once."""
    return reaction.partition("::")[0]


def is_cut_short(reaction: Record) -> bool:
    return number(reaction, "count") > len(strings(reaction, "users"))


def after(earlier: float, stamp: float) -> float:
    """The time of an event that is known to have followed `earlier`.

    An event's stamp is good only to the second: its fraction is a counter. So an edit of message 140.523019 may be
    stamped 140.000700. The counter is kept, scaled down, so that two events of one second stay distinct and in order.
    """
    return stamp if stamp > earlier else earlier + (stamp % 1 + 1e-6) / 4


def _edited_at(record: Record) -> float | None:
    edited = part(record, "edited")
    # Edits are stamped in whole seconds, which can put a quick one before its own message.
    return max(time_of(edited), time_of(record)) if string(edited, "ts") else None


def _without_file_notice(record: Record) -> Record:
    """Older exports wrap a file's comment in Slack's own words: "@ana commented on @bo's file: ..."."""
    if comment := part(record, "comment"):
        return {**record, "user": string(comment, "user") or record.get("user"), "text": comment.get("comment")}
    if part(record, "file") and string(record, "text").startswith(f"<@{string(record, 'user')}"):
        return {**record, "text": record["text"].partition(" and commented: ")[2]}
    return record


def _reactions(record: Record, message: Message, names: Names, seen_at: float) -> list[Event]:
    reactions = parts(record, "reactions")
    given = dict.fromkeys(
        (emoji_name(string(reaction, "name")), user) for reaction in reactions for user in strings(reaction, "users")
    )
    events: list[Event] = [
        Reaction(at=message.at, message_id=message.id, person=names.person(user), emoji=emoji, seen_at=seen_at)
        for emoji, user in given
    ]
    if any(map(is_cut_short, reactions)):
        reason = "Slack did not list everyone who reacted"
        events.append(Gap(at=message.at, until=seen_at, reason=reason, thread=message.thread or message.id))
    return events


def _change(record: Record, names: Names, channel_url: str | None) -> list[Event]:
    current, previous = record["message"], part(record, "previous_message")
    # The outer ts is the time of the change; the message keeps its own.
    at = after(time_of(current), time_of(record))
    match string(current, "subtype"):
        case "tombstone":
            return [Deletion(at=at, message_id=current["ts"])]
        case "huddle_thread":
            return _huddle(current, names, channel_url, changed_at=at)
    message = message_from(current, names)
    # Slack also reports a link preview or a broadcast as a change, so only changed words count as an edit.
    if message is None or current.get("streaming_state") == "in_progress":
        return []
    if previous:
        is_edit = content_of(previous, names) != content_of(current, names)
    else:
        is_edit = message.edited_at is not None or "streaming_state" in current
    return [message.as_edit(at)] if is_edit else []


def _huddle(record: Record, names: Names, channel_url: str | None, *, changed_at: float = 0) -> list[Event]:
    room = part(record, "room")
    meeting = string(room, "id") or record["ts"]
    start = _precise_time(number(room, "date_start"), time_of(record)) or time_of(record)
    title, url = string(room, "name") or "Huddle", permalink(channel_url, record)
    events: list[Event] = [MeetingStart(at=start, meeting=meeting, title=title, message_id=record["ts"], url=url)]
    for user in dict.fromkeys([*strings(room, "participant_history"), *strings(room, "participants")]):
        events.append(Join(at=start, person=names.person(user), meeting=meeting, timed=False))
    if room.get("has_ended") and (end := number(room, "date_end")):
        events.append(MeetingEnd(at=max(_precise_time(end, changed_at), start), meeting=meeting))
    return events


def _precise_time(second: float, reported_at: float) -> float:
    """A huddle's times are whole seconds. A report made within that second is more exact."""
    return reported_at if 0 <= reported_at - second < 1 else float(second)
