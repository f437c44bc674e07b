"""A Bolt app that acknowledges every event and does nothing else: the baseline of `load.py`."""

import asyncio
import os

from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient


async def main() -> None:
    client = AsyncWebClient(os.environ["SLACK_BOT_TOKEN"], os.environ["ONRECORD_SLACK_API_URL"])
    app = AsyncApp(client=client, request_verification_enabled=False)

    @app.event("message")
    @app.event("reaction_added")
    async def nothing() -> None:
        pass

    await AsyncSocketModeHandler(app, os.environ["SLACK_APP_TOKEN"]).start_async()


if __name__ == "__main__":
    asyncio.run(main())
