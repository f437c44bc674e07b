"""Checks requests against Discord's own OpenAPI description, where a copy is at hand."""

import json
import re
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from tests.fakes.discord.server import RefusalError

DESCRIPTION = Path(__file__).resolve().parents[4] / "shared" / "data" / "discord" / "openapi.json"


@cache
def _description():
    description = json.loads(DESCRIPTION.read_bytes())
    # discord.py sends some ids as numbers, which Discord accepts but does not describe.
    description["components"]["schemas"]["SnowflakeType"]["type"] = ["string", "integer"]
    # It also adds this undescribed parameter to a request for a forum post.
    nested = {"name": "use_nested_fields", "schema": {}}
    description["paths"]["/channels/{channel_id}/threads"]["post"]["parameters"] = [nested]
    return description


@cache
def _templates():
    """The most literal first, so that /users/@me is not taken for /users/{user_id}."""
    templates = sorted(_description()["paths"], key=lambda template: template.count("{"))
    return [(re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", template)), template) for template in templates]


def check_request(method, path, query, body):
    if DESCRIPTION.exists() and (problem := next(_problems(method, path, query, body), None)):
        raise RefusalError(400, 50035, f"not in Discord's OpenAPI description: {problem}", fault=True)


def _problems(method, path, query, body):
    matches = ((pattern.fullmatch(path), _description()["paths"][template]) for pattern, template in _templates())
    match, item = next((each for each in matches if each[0]), (None, {}))
    if (operation := item.get(method.lower())) is None:
        yield "no such path and method"
        return
    schemas = {each["name"]: each["schema"] for each in item.get("parameters", []) + operation.get("parameters", [])}
    for name, text in {**match.groupdict(), **query}.items():
        if name not in schemas:
            yield f"no parameter {name}"
        # A parameter travels as text, whatever its type.
        elif all(_error(schemas[name], value) for value in _readings(text)):
            yield f"{name}={text}"
    if content := operation.get("requestBody", {}).get("content"):
        if error := _error(content["application/json"]["schema"], body):
            yield f"{error.json_path}: {error.message[:200]}"
    elif body is not None:
        yield "it takes no body"


def _readings(text):
    if text.isdecimal():
        return [text, int(text), *([text == "1"] if text in ("0", "1") else [])]
    return [text, *([text == "true"] if text in ("true", "false") else [])]


def _error(schema, value):
    return best_match(Draft202012Validator({**schema, "components": _description()["components"]}).iter_errors(value))
