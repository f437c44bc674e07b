"""Find a Whisper model by name or path, fetching and converting it on first use."""

import json
import logging
import re
import tempfile
from hashlib import blake2s
from pathlib import Path

from faster_whisper.utils import available_models, download_model
from filelock import FileLock
from huggingface_hub import hf_hub_download, snapshot_download
from huggingface_hub.errors import HFValidationError, LocalEntryNotFoundError
from platformdirs import user_cache_path

from adapters.speech.conversion import convert, weight_files
from core.errors import InputError

log = logging.getLogger(__name__)

_FILES = ["*.json", "vocabulary.txt", "model.bin", "model.safetensors", "model-*-of-*.safetensors"]
# Checkpoints saved by a trainer often lack the tokenizer, which depends only on the size of the vocabulary.
_TOKENIZERS = {51864: "openai/whisper-tiny.en", 51865: "openai/whisper-tiny", 51866: "openai/whisper-large-v3"}
_NO_SUCH_NAME = "there is no such folder, and it is not a Hugging Face name like openai/whisper-base"


def model_folder(model: str) -> Path:
    """A folder that CTranslate2 can load. Once there is one, the network is not used again."""
    try:
        if (path := Path(model).expanduser()).is_dir():
            stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in weight_files(path)]
            return _usable(path, _cache_for(path.resolve().name, path.resolve(), stamps))
        converted = _cache_for(model, model)
        return converted if converted.is_dir() else _usable(_fetched(model), converted)
    except InputError as error:
        raise InputError(f"the speech model {model} cannot be used: {error}") from None
    except OSError as error:
        raise InputError(f"the speech model {model} cannot be prepared: {error}") from None


def is_held(model: str) -> bool:
    """Whether `model_folder` can do without the network."""
    if Path(model).expanduser().is_dir() or _cache_for(model, model).is_dir():
        return True
    try:
        return (_snapshot(model, offline=True) / "model.bin").is_file()
    except LocalEntryNotFoundError:
        return False
    except HFValidationError:
        raise InputError(f"the speech model {model} cannot be used: {_NO_SUCH_NAME}") from None


def _cache_for(name: str, *identity: object) -> Path:
    digest = blake2s(ascii(identity).encode(), digest_size=4).hexdigest()
    label = re.sub(r"[^\w.-]+", "-", name)[:60]
    return user_cache_path("onrecord", appauthor=False) / "models" / f"{label}-{digest}"


def _snapshot(model: str, *, offline: bool) -> Path:
    if model in available_models():
        return Path(download_model(model, local_files_only=offline))
    return Path(str(snapshot_download(model, allow_patterns=_FILES, local_files_only=offline)))


def _fetched(model: str) -> Path:
    try:
        try:
            if ((held := _snapshot(model, offline=True)) / "model.bin").is_file():
                return held
        except LocalEntryNotFoundError:
            log.warning("Downloading the speech model %s. This happens once.", model)
        return _snapshot(model, offline=False)
    except HFValidationError:
        raise InputError(_NO_SUCH_NAME) from None
    except Exception as error:  # the hub passes on whatever its HTTP library raises
        raise InputError(
            f"it is not a folder, and Hugging Face did not give it ({type(error).__name__}); "
            "check the name and the network"
        ) from None


def _usable(source: Path, converted: Path) -> Path:
    if (source / "model.bin").is_file():
        return source
    converted.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{converted}.lock"), tempfile.TemporaryDirectory(dir=converted.parent) as scratch:
        if not converted.is_dir():
            (draft := Path(scratch, "model")).mkdir()
            _convert(source, draft)
            draft.rename(converted)
    return converted


def _convert(source: Path, target: Path) -> None:
    try:
        config = json.loads((source / "config.json").read_bytes())
        if config["model_type"] != "whisper":
            raise InputError(f"it is a {config['model_type']} model, not a Whisper")
        tokenizer = source / "tokenizer.json"
        if not tokenizer.is_file():
            tokenizer = Path(hf_hub_download(_TOKENIZERS[config["vocab_size"]], tokenizer.name))
        convert(source, target, tokenizer=tokenizer)
    except FileNotFoundError:
        raise InputError("it has neither CTranslate2's model.bin nor Transformers' config.json") from None
    except (InputError, OSError):
        raise
    except Exception as error:  # safetensors and tokenizers raise plain exceptions
        raise InputError(f"its files are damaged or incomplete ({type(error).__name__}: {error})") from None
