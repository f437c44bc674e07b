"""The Web API methods that write, with the addresses for uploads and for answers to commands."""

from dataclasses import dataclass

from aiohttp import web

from tests.fakes.slack.limits import RESPONSE_URL_USES, check_message
from tests.fakes.slack.world import BOT_ID, BOT_USER, Conversation, SlackError

_AS_BOT = {"user": BOT_USER, "bot_id": BOT_ID}


@dataclass
class Asked:
    """Where a response URL leads."""

    conversation: Conversation
    user: str
    pressed: str | None  # the message whose button it came from
    uses: int = 0


class Writes:
    def __init__(self, world, api, screen, changes, violations):
        self._world = world
        self._api = api
        self._screen = screen
        self._changes = changes
        self._violations = violations
        self._asked = {}
        self._uploads = {}
        self.url = ""
        self.rich_text_status = None  # the status with which a response URL refuses rich text, if it does
        api.methods |= {
            "chat.delete": self._delete,
            "chat.postEphemeral": self._post_ephemeral,
            "chat.postMessage": self._post,
            "chat.update": self._update,
            "conversations.open": self._open,
            "files.completeUploadExternal": self._complete_upload,
            "files.getUploadURLExternal": self._upload_url,
        }

    def response_url(self, conversation, user_id, pressed=None):
        self._asked[key := self._world.new_id("hook")] = Asked(conversation, user_id, pressed)
        return f"{self.url}/respond/{key}"

    async def serve_response(self, request):
        asked, body = self._asked[request.match_info["key"]], await request.json()
        asked.uses += 1
        try:
            if asked.uses > RESPONSE_URL_USES:
                raise SlackError("used_url", violation="used more than five times")
            check_message(body)
        except SlackError as error:
            self._violations.append(f"response_url: {error.violation}")
            return web.Response(status=404 if error.code == "used_url" else 400, text=error.code)
        if self.rich_text_status and any(block["type"] == "rich_text" for block in body["blocks"]):
            return web.Response(status=self.rich_text_status, text="invalid_blocks")
        if asked.pressed and body.get("replace_original", True):
            self._screen.show(asked.conversation, {**_content(body), "ts": asked.pressed})
        elif body.get("response_type") == "in_channel":
            self._screen.show(asked.conversation, self._world.store(asked.conversation, _AS_BOT | _content(body)))
        else:
            self._screen.show(asked.conversation, {**_content(body), "ts": self._world.tick()}, only_for=asked.user)
        return web.Response(text="ok")

    async def serve_upload(self, request):
        self._uploads[request.match_info["file_id"]]["content"] = content = await request.read()
        return web.Response(text=f"OK - {len(content)}")

    async def _post(self, arguments):
        channel = arguments.get("channel")
        conversation = self._world.direct(channel) if channel in self._world.users else self._api.conversation(channel)
        check_message(arguments)
        message = await self._publish(conversation, _content(arguments), arguments.get("thread_ts"))
        return {"channel": conversation.id, "ts": message["ts"], "message": message}

    async def _publish(self, conversation, content, thread):
        if "thread_ts" in conversation.messages.get(thread, {}):
            raise SlackError("cannot_reply_to_message", violation="thread_ts is a reply's ts, not its root's")
        message = self._world.store(
            conversation, _AS_BOT | content, thread if thread in conversation.messages else None
        )
        self._screen.show(conversation, message)
        await self._changes.announce(conversation, message)
        return message

    async def _post_ephemeral(self, arguments):
        conversation, thread = self._api.conversation(arguments.get("channel")), arguments.get("thread_ts")
        if arguments.get("user") not in conversation.members:
            raise SlackError("user_not_in_channel")
        check_message(arguments)
        message = {**_content(arguments), "ts": self._world.tick(), "thread_ts": thread}
        if thread and not conversation.replies(thread):
            self._violations.append("chat.postEphemeral: never shown, because the thread has no replies")
        else:
            self._screen.show(conversation, message, only_for=arguments["user"])
        return {"message_ts": message["ts"]}

    def _own(self, arguments, refusal):
        conversation = self._api.conversation(arguments.get("channel"))
        if (message := conversation.messages.get(arguments.get("ts"))) is None:
            raise SlackError("message_not_found")
        if message.get("user") != BOT_USER:
            raise SlackError(refusal, violation="someone else's message")
        return conversation, message

    async def _update(self, arguments):
        conversation, message = self._own(arguments, "cant_update_message")
        check_message(arguments)
        await self._changes.change(message["ts"], _content(arguments))
        self._screen.show(conversation, message)
        return {"channel": conversation.id, "ts": message["ts"]}

    async def _delete(self, arguments):
        conversation, message = self._own(arguments, "cant_delete_message")
        self._screen.remove(message["ts"])
        await self._changes.delete(message["ts"])
        return {"channel": conversation.id, "ts": message["ts"]}

    async def _open(self, arguments):
        if arguments.get("users") not in self._world.users:
            raise SlackError("user_not_found")
        return {"channel": {"id": self._world.direct(arguments["users"]).id}}

    async def _upload_url(self, arguments):
        if not int(arguments.get("length", 0)) or not arguments.get("filename"):
            raise SlackError("missing_argument", violation="an empty or nameless file")
        self._uploads[file_id := self._world.new_id("F")] = dict(arguments)
        return {"file_id": file_id, "upload_url": f"{self.url}/upload/{file_id}"}

    async def _complete_upload(self, arguments):
        conversation = self._api.conversation(arguments.get("channel_id"))
        uploads = [self._uploads.pop(file["id"], {}) for file in arguments["files"]]
        if any("content" not in upload or len(upload["content"]) != int(upload["length"]) for upload in uploads):
            raise SlackError("file_not_found", violation="a file that was not uploaded whole, or was completed twice")
        message = await self._publish(
            conversation, {"text": "", "files": arguments["files"]}, arguments.get("thread_ts")
        )
        self._screen.find(message["ts"]).files = {upload["filename"]: upload["content"] for upload in uploads}
        return {"files": arguments["files"]}


def _content(arguments):
    return {key: arguments[key] for key in ("text", "blocks", "link_names") if key in arguments}
