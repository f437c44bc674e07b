import pytest

from adapters.slack.clips import is_slacks
from core.errors import InputError
from tests.fakes.slack import FakeSlack


async def download(slack, bot):
    await slack.send_voice_message("ana", b"sound")
    [clip] = await bot.recorded()
    return await bot.platform.download(clip, most_bytes=1 << 20)


async def test_a_redirect_within_slack_is_followed_with_the_token(slack, bot):
    slack.clips_moved_to = f"{slack.writes.url}/files-origin"

    assert await download(slack, bot) == b"sound"


async def test_a_redirect_to_another_host_is_not_followed(slack, bot):
    async with FakeSlack() as other:
        slack.clips_moved_to = f"{other.writes.url}/api"
        with pytest.raises(InputError, match="token goes nowhere else"):
            await download(slack, bot)

        assert other.api.calls == []


async def test_a_loop_of_redirects_ends(slack, bot):
    slack.clips_moved_to = "/files-pri"

    with pytest.raises(InputError, match="too many times"):
        await download(slack, bot)


def test_slacks_hosts_are_its_subdomains_over_https():
    ours = ["https://files.slack.com/f", "https://files-origin.slack.com/f", "https://files.slack-gov.com/f"]
    others = ["http://files.slack.com/f", "https://notslack.com/f", "https://files.slack.com.example/f"]

    assert [url for url in ours + others if is_slacks(url, "https://slack.com/api/")] == ours
