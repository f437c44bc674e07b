import asyncio
import socket

import pytest
from pydantic import SecretStr

from adapters.store.errors import StoreError
from bot.config.settings import Settings, load_settings
from bot.surfaces.http.api import callers
from bot.surfaces.http.server import bind, is_allowed_host
from bot.surfaces.http.tokens import operator_token
from core.errors import InputError
from tests.fakes.served import cause

MESSAGES = "/channels/eng/messages"


async def test_bodies_are_limited_whether_or_not_they_say_their_length(served):
    async def chunks():
        for _ in range(17):
            yield b" " * 65_536

    declared = await served.operator.post(MESSAGES, content=b" " * (callers.LARGEST_BODY + 1))
    chunked = await served.operator.post(MESSAGES, content=chunks())
    wordy = await served.operator.post(MESSAGES, json={"sender": "ana", "content": "x" * 40_001})

    assert cause(declared) == cause(chunked) == (413, "a body has at most 1,048,576 bytes")
    assert cause(wordy) == (422, "body.content: String should have at most 40000 characters")


async def test_a_body_that_never_ends_is_given_up(served, monkeypatch):
    monkeypatch.setattr(callers, "BODY_PATIENCE", 0.05)
    reader, writer = await asyncio.open_connection("127.0.0.1", served.operator.base_url.port)
    token = served.operator.headers["authorization"]

    writer.write(f"POST /api/v1/check HTTP/1.1\r\nHost: localhost\r\nAuthorization: {token}\r\n".encode())
    writer.write(b"Content-Length: 10\r\n\r\n{")

    assert (await reader.read()).startswith(b"HTTP/1.1 408")
    writer.close()


async def test_each_token_has_its_own_rate_and_a_batch_counts_in_full(served):
    await served.start(api_requests_per_minute=2)
    grok = await served.agent("grok", "eng")

    batch = await grok.post("/channels/eng/batch", json={"messages": [{"content": "hi"}] * 12})
    refused = await grok.get("/findings")

    assert (batch.status_code, refused.status_code) == (200, 429)
    assert 200 < int(refused.headers["retry-after"]) <= 330
    assert (await served.operator.get("/findings")).status_code == 200


def test_the_rate_refills_but_saves_up_no_more_than_a_minute(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(callers.time, "monotonic", lambda: now[0])
    allowance = callers.Allowance(3)

    def spend_all():
        for spent in range(10):
            try:
                allowance.spend_one()
            except callers.HTTPException:
                return spent
        return None

    assert spend_all() == 3
    now[0] += 21
    assert spend_all() == 1
    now[0] += 3600
    assert spend_all() == 3


async def test_bad_requests_get_json_that_names_the_cause(served):
    post = served.operator.post

    assert cause(await post(MESSAGES, content="{nope"))[0] == 400
    assert cause(await post(MESSAGES, content="[" * 100_000))[0] == 400
    assert cause(await post(MESSAGES, content=b'"\xff\xfe\xfd"'))[0] == 400
    assert cause(await post(MESSAGES, json={"text": "hi"})) == (422, "body.text: Extra inputs are not permitted")
    assert "must say for whom" in cause(await post(MESSAGES, json={"content": "hi"}))[1]
    assert "letters, digits" in cause(await post("/channels/a b/messages", json={"content": "hi"}))[1]
    assert "no such route" in cause(await served.operator.get("/docs"))[1]
    assert cause(await served.operator.put("/findings"))[0] == 405
    as_curl_sends_it = {"content-type": "application/x-www-form-urlencoded"}
    assert (await post(MESSAGES, content='{"sender": "a", "content": "hi"}', headers=as_curl_sends_it)).is_success


async def test_a_store_that_fails_is_a_503_that_keeps_its_path_to_itself(served, monkeypatch):
    grok = await served.agent("grok", "eng")

    async def fail(*_, **__):
        raise StoreError("/srv/onrecord.db is damaged")

    monkeypatch.setattr(served.store.database, "read", fail)
    answers = [await grok.get("/findings"), await served.operator.get("/findings")]

    assert set(map(cause, answers)) == {(503, "the store is not available; the cause is in OnRecord's log")}
    assert cause(await grok.get(f"{served.address}/healthz")) == (503, "the store does not answer")


async def test_only_known_host_names_are_answered(served):
    stranger = {"Host": "rebound.example"}

    assert "ONRECORD_ALLOWED_HOSTS" in cause(await served.operator.get("/findings", headers=stranger))[1]
    assert (await served.operator.get(f"{served.address}/", headers=stranger)).status_code == 421
    assert (await served.operator.head(f"{served.address}/healthz", headers=stranger)).status_code == 200


def test_which_hosts_are_known():
    settings = Settings.model_construct(allowed_hosts=("bot.example",))
    known = ["localhost", "LOCALHOST:8760", "127.0.0.1:1", "[::1]:8760", "192.0.2.7", "Bot.Example:443", "bot.example."]
    unknown = ["", "x.bot.example", "localhost.example", "127.0.0.1.example", "a@localhost", "localhost:x", "[x]"]

    assert [host for host in known + unknown if is_allowed_host(settings, host)] == known


def test_a_port_in_use_is_one_clear_line():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match=r"in use.*ONRECORD_PORT"):
        bind("127.0.0.1", taken.getsockname()[1])


def test_the_operators_token_is_made_once_unless_one_is_set(tmp_path):
    settings, path = Settings.model_construct(home=tmp_path), tmp_path / "operator.token"

    token = operator_token(settings)
    path.chmod(0o644)

    assert operator_token(settings) == token
    assert (list(tmp_path.iterdir()), path.stat().st_mode & 0o777) == ([path], 0o600)
    assert operator_token(Settings.model_construct(operator_token=SecretStr("x" * 32))) == "x" * 32
    path.write_text("")
    with pytest.raises(InputError, match="does not hold a token"):
        operator_token(settings)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OPERATOR_TOKEN", "hunter2"),
        ("ALLOWED_HOSTS", "https://bot.example"),
        ("WEBHOOKS", "example.com/hunter2"),
        ("WEBHOOKS", "https://example.com:port/hunter2"),
        ("WEBHOOK_SECRET", "hunter2"),
    ],
)
def test_bad_settings_are_named_and_secrets_not_repeated(name, value, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(f"ONRECORD_{name}", value)

    with pytest.raises(InputError, match=f"ONRECORD_{name}") as refusal:
        load_settings()
    assert "hunter2" not in str(refusal.value)
