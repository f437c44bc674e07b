"""The validators and the other models: each is looked up on its server, and the one that reads chat is tried."""

from collections import defaultdict

from adapters.models.catalogue import Entry, KeyRefusedError, UnlistedError, claude_entries, served_names
from bot.config.settings import Settings
from bot.features.model_reader import ModelReader
from bot.features.models import AGREE_TO_CONTEXT, DEFAULT_PANEL, open_models
from bot.features.record_access import RecordAccess
from bot.ops.doctor.results import Diagnoses, Diagnosis, failed, ok, skipped, unreachable, warning
from core.events import Message, Person
from core.judge import Judge
from core.witnesses.record import NO_CHANNEL
from core.witnesses.spending import Unrecorded

_KEY_FIX = "make a key at https://platform.claude.com/settings/keys, and put it in ANTHROPIC_API_KEY"
_TRY_IT = 'try `onrecord check --panel "Water boils at 100 C"`, which calls the models'


def _in_use(settings: Settings) -> dict[str, str]:
    """Each model, with the settings that name it."""
    has_key = settings.anthropic_api_key is not None
    named = [(name, "ONRECORD_PANEL") for name in settings.panel or (DEFAULT_PANEL if has_key else ())]
    if has_key or settings.read_with_model or "@" in settings.cheap_model:
        named.append((settings.cheap_model, "ONRECORD_CHEAP_MODEL"))
    if has_key:
        named.append((settings.web_model, "ONRECORD_WEB_MODEL"))
    uses = defaultdict[str, list[str]](list)
    for name, setting in dict.fromkeys(named):
        uses[name].append(setting)
    return {name: " and ".join(where) for name, where in uses.items()}


async def check_claude(settings: Settings) -> Diagnoses:
    models = {name: setting for name, setting in _in_use(settings).items() if "@" not in name}
    if not settings.anthropic_api_key:
        if models:
            yield failed("models.key", f"there is no key for {', '.join(models)}", _KEY_FIX)
        else:
            yield skipped("models.key", "no ANTHROPIC_API_KEY, so nothing is checked on the web")
        return
    key = settings.anthropic_api_key.get_secret_value()
    try:
        entries = await claude_entries(key, settings.anthropic_base_url, list(models))
    except KeyRefusedError as error:
        yield failed("models.key", f"Anthropic refused ANTHROPIC_API_KEY ({error})", _KEY_FIX)
    except UnlistedError:
        yield warning("models.key", "ANTHROPIC_BASE_URL does not list its models, so the key is untested", _TRY_IT)
    except ConnectionError as error:
        yield unreachable("models.key", "Anthropic", error, "ANTHROPIC_BASE_URL")
    else:
        yield ok("models.key", "Anthropic accepts it")
        for name, entry in entries.items():
            yield _judged(name, entry, models[name], must_search=name == settings.web_model)


def _judged(name: str, entry: Entry | None, setting: str, *, must_search: bool) -> Diagnosis:
    fix = f"name another model in {setting}"
    if entry is None:
        return failed("models.model", f"Anthropic has no model called {name}", fix)
    if entry.lifecycle == "retired":
        return failed("models.model", f"{name} is retired", fix)
    if must_search and not entry.searches:
        return failed("models.model", f"{name} cannot search the web", "name another model in ONRECORD_WEB_MODEL")
    if entry.lifecycle == "deprecated":
        return warning("models.model", f"{name} is to be retired", fix)
    return ok("models.model", f"{name} is available")


async def check_other_models(settings: Settings) -> Diagnoses:
    keys = {address.rstrip("/"): key.get_secret_value() for address, key in settings.endpoint_keys.items()}
    for model, setting in _in_use(settings).items():
        name, _, url = model.partition("@")
        if url:
            yield await _served(name, url, keys.get(url.rstrip("/")), setting)


async def _served(name: str, url: str, key: str | None, setting: str) -> Diagnosis:
    try:
        names = await served_names(url, key)
    except KeyRefusedError as error:
        return failed("models.model", f"{url} refused ({error})", "give its key in ONRECORD_ENDPOINT_KEYS")
    except UnlistedError:
        return warning("models.model", f"{url} does not list its models, so {name} is untested", _TRY_IT)
    except ConnectionError as error:
        return failed("models.model", f"cannot reach {url} ({error})", f"start that server, or correct {setting}")
    if names & {name, f"{name}:latest"}:
        return ok("models.model", f"{name} is available at {url}")
    # llama.cpp serves its one model under any name.
    doubt = warning if len(names) == 1 else failed
    listed = ", ".join(sorted(names)[:5]) or "none"
    return doubt(
        "models.model", f"{url} does not list {name} (it has {listed})", f"load it there, or correct {setting}"
    )


async def check_reading(settings: Settings) -> Diagnoses:
    """One real call, since a list of models says nothing of credit, or of whether a model can fill in the form."""
    if settings.read_with_model and not settings.reader:
        yield warning("models.reading", "no model reads chat", AGREE_TO_CONTEXT)
    if not (settings.anthropic_api_key or "@" in settings.cheap_model):
        return
    sample = Message(id="sample", at=0, sender=Person(id="ana", name="Ana"), text="Vote: tea or coffee?")
    async with open_models(settings, Unrecorded()) as models:
        reader = ModelReader(models.reader())
        readings = await reader.read_aside(RecordAccess.in_memory(Judge(NO_CHANNEL)), sample)
    name, fix = settings.cheap_model, "fix that, or name another model in ONRECORD_CHEAP_MODEL"
    if not readings:
        yield failed("models.reading", f"{name} did not read a sample message. {next(iter(reader.unread))}", fix)
    elif not readings[0].statements:
        yield warning("models.reading", f"{name} saw no vote in {sample.text!r}", "name a stronger model")
    else:
        yield ok("models.reading", f"{name} read a sample message")
