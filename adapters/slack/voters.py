"""The people whom a name means: one person's, or a user group's."""

from collections.abc import Sequence
from contextlib import suppress

from adapters.slack.api import Api, RefusedError
from adapters.slack.translation.fields import parts, string, strings
from adapters.slack.translation.people import person_from_user
from core.events import Person


async def people_called(api: Api, names: Sequence[str]) -> list[list[list[Person]]]:
    users = [user async for page in api.pages("users.list") for user in parts(page, "members")]
    people = {user["id"]: person_from_user(user) for user in users if not user.get("deleted")}
    named = [({each.name, *each.aliases}, [each]) for each in people.values()]
    with suppress(RefusedError):  # without usergroups:read, of which the operator is warned at the start
        for group in parts(await api.call("usergroups.list", include_users=True), "usergroups"):
            members = [people[each] for each in strings(group, "users") if each in people and not people[each].bot]
            named.append(({string(group, key) for key in ("id", "handle", "name")}, members))

    def meant(name: str) -> list[list[Person]]:
        alike = (members for names, members in named if name.casefold() in map(str.casefold, names))
        return [[people[name]]] if name in people else list(alike)

    return list(map(meant, names))
