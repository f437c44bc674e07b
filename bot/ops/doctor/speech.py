"""The speech model, and the versions of the libraries that hear Discord's calls."""

from importlib import import_module
from importlib.metadata import PackageNotFoundError, version

from adapters.discord.voice.versions import TESTED
from adapters.speech.options import NoSpeechError, require_speech
from adapters.speech.process import EngineProcess
from bot.config.settings import Settings
from bot.ops.doctor.patience import apart
from bot.ops.doctor.results import Diagnoses, failed, ok, skipped
from core.errors import InputError


async def check_voice_libraries(_: Settings) -> Diagnoses:
    for package, wanted in TESTED.items():
        check = f"voice.{package.replace('.', '_')}"
        try:
            installed = version(package)
        except PackageNotFoundError:
            installed = "none"
        if installed == wanted:
            yield ok(check, f"version {wanted}")
        else:
            fix = f"in OnRecord's environment, run `pip install {package}=={wanted}`, or install OnRecord again"
            yield failed(check, f"hearing calls needs {package} {wanted}, and {installed} is installed", fix)


async def check_speech(settings: Settings, *, download: bool) -> Diagnoses:
    """The model is loaded as the bot loads it, in a process of its own."""
    model, engine = settings.speech_model, EngineProcess(settings.speech)
    try:
        require_speech()
        if not download and not await apart(lambda: import_module("adapters.speech.models").is_held(model)):
            yield skipped("speech.model", f"{model} is fetched on first use, or by `onrecord doctor --download`")
            return
        await engine.start()
        yield ok("speech.model", f"{model} loads")
    except NoSpeechError as error:
        yield skipped("speech.model", str(error))
    except InputError as error:
        fix = "correct ONRECORD_SPEECH_MODEL, ONRECORD_SPEECH_LANGUAGE or ONRECORD_SPEECH_DEVICE"
        yield failed("speech.model", str(error), fix)
    except (RuntimeError, ImportError) as error:
        fix = "see that 1 GB of memory is free, and install OnRecord again"
        yield failed("speech.model", f"the speech engine does not start ({error})", fix)
    finally:
        await engine.close()
