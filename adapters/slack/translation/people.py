"""Slack's users and bots as people, and the names behind its ids."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from adapters.slack.translation.fields import Record, number, part, string
from core.events import UNKNOWN_SPEAKER, Person

SLACKBOT = "USLACKBOT"


def person_from_user(user: Record) -> Person:
    """A user as users.info, users.list or an export's users.json gives them."""
    profile = part(user, "profile")
    written = [string(profile, "display_name"), string(profile, "real_name"), string(user, "real_name")]
    names = list(dict.fromkeys(filter(None, [*written, string(user, "name")]))) or [string(user, "id")]
    return Person(
        id=string(user, "id"),
        name=names[0],
        aliases=tuple(names[1:]),
        bot=bool(user.get("is_bot")) or user.get("id") == SLACKBOT,
        utc_offset=int(number(user, "tz_offset")) if user.get("tz_offset") is not None else None,
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class Names:
    """What is known of a workspace, by id. An id that it lacks stands for itself, and is noted in `unknown`."""

    people: Mapping[str, Person] = field(default_factory=dict)
    bots: Mapping[str, Person] = field(default_factory=dict)  # by bot id, for posts that name no user
    channels: Mapping[str, str] = field(default_factory=dict)
    groups: Mapping[str, str] = field(default_factory=dict)
    unknown: set[str] = field(default_factory=set)

    def person(self, user_id: str, label: str = "") -> Person:
        if user_id in self.people:
            return self.people[user_id]
        self.unknown.add(user_id)
        return Person(id=user_id, name=label or user_id, bot=user_id == SLACKBOT)

    def channel(self, channel_id: str, label: str = "") -> str:
        return label or self._name(self.channels, channel_id)

    def group(self, group_id: str, label: str = "") -> str:
        return label.removeprefix("@") or self._name(self.groups, group_id)

    def _name(self, names: Mapping[str, str], slack_id: str) -> str:
        if slack_id not in names:
            self.unknown.add(slack_id)
        return names.get(slack_id, slack_id)

    def sender(self, message: Record) -> Person:
        user_id, bot_id = string(message, "user"), string(message, "bot_id")
        app_name, persona = string(part(message, "bot_profile"), "name"), string(message, "username")
        if persona and (not user_id or (bot_id and app_name not in ("", persona))):
            # One app or webhook can post under many names, and each may be an agent with a ballot of its own.
            return Person(id=f"{bot_id or 'bot'}:{persona}", name=persona, bot=True)
        if not user_id:
            return self._bot(bot_id, app_name) if bot_id else UNKNOWN_SPEAKER
        # A known person stays one when they post through an app, though the post then has a bot id.
        person = self.person(user_id, app_name)
        if user_id in self.people:
            return person
        if profile := part(message, "user_profile"):
            person = person_from_user({"id": user_id, "name": profile.get("name"), "profile": profile})
        return replace(person, bot=person.bot or bool(bot_id))

    def _bot(self, bot_id: str, name: str) -> Person:
        if bot_id not in self.bots:
            self.unknown.add(bot_id)
        return self.bots.get(bot_id) or Person(id=bot_id, name=name or bot_id, bot=True)
