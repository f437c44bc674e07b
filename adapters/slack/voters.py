"""The people whom a name means: one person's, or a user group's."""

from adapters.slack.api import Api, RefusedError
from adapters.slack.translation.fields import parts, string, strings
from adapters.slack.translation.people import person_from_user
from core.errors import InputError
from core.events import Person


async def people_called(api: Api, name: str) -> list[list[Person]]:
    users = [user async for page in api.pages("users.list") for user in parts(page, "members")]
    people = {user["id"]: person_from_user(user) for user in users if not user.get("deleted")}
    if name in people:
        return [[people[name]]]
    wanted = name.casefold()
    found = [[each] for each in people.values() if wanted in map(str.casefold, (each.name, *each.aliases))]
    try:
        groups = parts(await api.call("usergroups.list", include_users=True), "usergroups")
    except RefusedError:
        if not found:
            raise InputError(
                f'nobody is called "{name[:80]}", and user groups need the usergroups:read scope'
            ) from None
        return found
    for group in groups:
        if wanted in (string(group, key).casefold() for key in ("id", "handle", "name")):
            found.append([people[each] for each in strings(group, "users") if each in people and not people[each].bot])
    return found
