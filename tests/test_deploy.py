"""What can be checked of `deploy/` without a Docker engine or a running systemd."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.config.settings import Settings, variable_for
from bot.surfaces.cli.main import COMMANDS
from tests.manual import manual

ROOT = Path(__file__).parents[1]
DEPLOY = ROOT / "deploy"
PAGE = manual("running.md")


def run(program, *arguments, folder):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    done = subprocess.run([program, *arguments], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_every_setting_that_is_named_exists():
    text = "".join(path.read_text() for path in [*DEPLOY.iterdir(), ROOT / ".env.example"]) + PAGE

    assert set(re.findall(r"ONRECORD_\w+", text)) <= set(map(variable_for, Settings.model_fields))


def test_the_image_is_given_what_the_wheel_needs_and_no_more():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = {"pyproject.toml", "uv.lock", project["project"]["readme"], *project["project"]["license-files"]}
    rules = [line for line in (ROOT / ".dockerignore").read_text().splitlines() if not line.startswith("#")]

    assert rules[0] == "*"
    assert {rule[1:] for rule in rules if rule[0] == "!"} == {*needed, *wheel["packages"], *wheel["force-include"]}


@pytest.mark.parametrize(("status", "exit_status"), [(200, 0), (503, 1)])
async def test_the_health_check_follows_healthz(status, exit_status):
    async def health(_):
        return web.Response(status=status)

    _, *arguments = json.loads(re.search(r"HEALTHCHECK .* CMD (.*)", (DEPLOY / "Dockerfile").read_text())[1])
    app = web.Application()
    app.router.add_get("/healthz", health)
    async with TestServer(app) as server:
        check = await asyncio.create_subprocess_exec(
            sys.executable, *arguments, env={"ONRECORD_PORT": str(server.port)}
        )

        assert await check.wait() == exit_status


def composed(folder, settings):
    shutil.copytree(DEPLOY, folder / "deploy")
    (folder / ".env").write_text(settings)
    arguments = re.search(r"alias compose='docker compose (.*)'", PAGE)[1].split()
    return json.loads(run("docker-compose", *arguments, "config", "--format", "json", folder=folder).stdout)["services"]


def test_compose_publishes_on_loopback_and_keeps_the_data_on_its_volume(tmp_path):
    [service] = composed(tmp_path, (ROOT / ".env.example").read_text()).values()

    assert [(port["host_ip"], port["target"]) for port in service["ports"]] == [("127.0.0.1", 8760)]
    assert service["environment"]["ONRECORD_HOME"] in [volume["target"] for volume in service["volumes"]]


def test_the_pages_lines_add_postgres_and_workers(tmp_path):
    services = composed(tmp_path, re.search(r"COMPOSE_PROFILES=[^`]+", PAGE)[0])

    url = f"postgresql://onrecord:{services['postgres']['environment']['POSTGRES_PASSWORD']}@postgres/onrecord"
    assert [services[name]["environment"]["ONRECORD_DATABASE_URL"] for name in ("onrecord", "worker")] == [url, url]
    assert services["worker"]["command"][0] in COMMANDS
    assert [name for name, service in services.items() if "ports" in service] == ["onrecord"]


@pytest.mark.parametrize(("additions", "exposure"), [([], 20), (["work-checks.conf"], 35)])
def test_the_unit_is_valid_and_confined(tmp_path, additions, exposure):
    text = "".join((DEPLOY / name).read_text() for name in ["onrecord.service", *additions])
    unit = tmp_path / "onrecord.service"
    unit.write_text(text.replace("/opt/onrecord/bin", str(Path(sys.executable).parent)))

    assert "onrecord.service" not in run("systemd-analyze", "verify", unit, folder=tmp_path).stderr
    run("systemd-analyze", "security", "--offline=true", f"--threshold={exposure}", unit, folder=tmp_path)
