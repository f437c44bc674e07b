"""The Web API methods that read."""

from tests.fakes.slack.world import BOT_ID, BOT_USER, TEAM, SlackError

WORKSPACE_URL = "https://acme.slack.com/"


class Reads:
    def __init__(self, world, api):
        self._world = world
        self._api = api
        self.page_size = 100  # Slack may give fewer than were asked for
        self.most_reactors = 50  # how many of a reaction's users history names
        api.methods |= {
            "auth.test": self._auth_test,
            "bots.info": self._bots_info,
            "conversations.history": self._history,
            "conversations.info": self._info,
            "conversations.members": self._members,
            "conversations.replies": self._replies,
            "reactions.get": self._reactions,
            "usergroups.list": self._usergroups,
            "users.conversations": self._joined,
            "users.info": self._users_info,
            "users.list": self._users_list,
        }

    def _page(self, key, items, arguments, identify=lambda item: item["id"]):
        limit = int(arguments.get("limit", 100))
        if limit > 999:
            raise SlackError("invalid_limit", violation=f"a limit of {limit}")
        ids = [identify(item) for item in items]
        cursor = arguments.get("cursor")
        if cursor and cursor not in ids:
            raise SlackError("invalid_cursor")
        start = ids.index(cursor) if cursor else 0
        end = start + min(limit, self.page_size)
        following = ids[end] if end < len(ids) else ""
        return {key: items[start:end], "has_more": bool(following), "response_metadata": {"next_cursor": following}}

    def _messages(self, conversation, messages, arguments):
        page = self._page("messages", messages, arguments, lambda message: message["ts"])
        return page | {"messages": [conversation.as_fetched(found, self.most_reactors) for found in page["messages"]]}

    async def _auth_test(self, _):
        return {"url": WORKSPACE_URL, "team": "Acme", "team_id": TEAM, "user_id": BOT_USER, "bot_id": BOT_ID}

    async def _history(self, arguments):
        conversation = self._api.conversation(arguments.get("channel"), to="history")
        in_channel = [
            message
            for message in reversed(conversation.messages.values())
            if _within(message, arguments)
            and ("thread_ts" not in message or message.get("subtype") == "thread_broadcast")
        ]
        visible = [message for message in in_channel if float(message["ts"]) >= conversation.hidden_before]
        return self._messages(conversation, visible, arguments) | {"is_limited": len(visible) < len(in_channel)}

    async def _replies(self, arguments):
        conversation = self._api.conversation(arguments.get("channel"), to="history")
        root = conversation.messages.get(arguments.get("ts"))
        if root is None or float(root["ts"]) < conversation.hidden_before:
            raise SlackError("thread_not_found")
        replies = [reply for reply in conversation.replies(root["ts"]) if _within(reply, arguments)]
        return self._messages(conversation, [root, *replies], arguments)

    async def _reactions(self, arguments):
        conversation = self._api.conversation(arguments.get("channel"))
        if (message := conversation.messages.get(arguments.get("timestamp"))) is None:
            raise SlackError("message_not_found")
        return {"message": conversation.as_fetched(message, None if arguments.get("full") else self.most_reactors)}

    async def _info(self, arguments):
        return {"channel": self._api.conversation(arguments.get("channel"), to="read", as_member=False).info()}

    async def _members(self, arguments):
        conversation = self._api.conversation(arguments.get("channel"), to="read", as_member=False)
        return self._page("members", sorted(conversation.members), arguments, str)

    async def _joined(self, arguments):
        private = "private_channel" in arguments.get("types", "")
        self._api.require("channels:read")
        self._api.require("groups:read" if private else None)
        channels = [
            {key: value for key, value in found.info().items() if key != "is_member"}
            for found in self._world.conversations.values()
            if BOT_USER in found.members and not found.direct and (private or not found.private)
        ]
        return self._page("channels", channels, arguments)

    async def _users_info(self, arguments):
        if arguments.get("user") not in self._world.users:
            raise SlackError("user_not_found")
        return {"user": self._world.users[arguments["user"]]}

    async def _users_list(self, arguments):
        return self._page(
            "members", [user for user in self._world.users.values() if user["team_id"] == TEAM], arguments
        )

    async def _bots_info(self, arguments):
        if (user := self._world.users.get("U" + arguments.get("bot", "")[1:])) is None:
            raise SlackError("bot_not_found")
        return {"bot": {"id": arguments["bot"], "name": self._world.name_of(user["id"]), "user_id": user["id"]}}

    async def _usergroups(self, arguments):
        groups = [{"id": key, "handle": handle} for key, handle in self._world.groups.items()]
        for group in groups if arguments.get("include_users") else ():
            group["users"] = self._world.group_members.get(group["id"], [])
        return {"usergroups": groups}


def _within(message, arguments):
    return float(arguments.get("oldest", 0)) < float(message["ts"]) < float(arguments.get("latest", "inf"))
