"""Whisper, set up for utterances: as a rule one pass, over no more of its 30-second window than is needed."""

import ctypes
import logging
import math
import os
import platform
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens

from adapters.speech import doubts, passes
from adapters.speech.doubts import Word
from adapters.speech.models import model_folder
from adapters.speech.options import DETECT_LANGUAGE, Device, EngineOptions
from adapters.speech.passes import SPACING
from core.errors import InputError
from core.events import UNKNOWN_SPEAKER, Gap
from core.speech import BYTES_A_SECOND, RATE, Spoken, Utterance

log = logging.getLogger(__name__)

NO_WORDS = "speech could not be made out"

_FULL_WINDOW = 30
# Whisper starts to repeat itself in a window under ten seconds, or with little silence after the speech.
_LEAST_WINDOW = 10
_MARGIN = 4
_TINY_WIDTH = 384  # the tiny model loses its way in any short window
_TOKENS_A_SECOND = 12
_BEAMS = 4
_MOST_NAMES = 30
_VOTING_WORDS = ("Vote", "votes")  # or it writes "vault" and "volts"


class _Draft(NamedTuple):
    words: list[Word]
    skipped: list[tuple[float, float]]  # on the utterance's clock


class Engine:
    def __init__(self, options: EngineOptions) -> None:
        _keep_freed_memory()
        self._options = options
        self._whisper = _load(options)
        if options.language not in (DETECT_LANGUAGE, *self._whisper.supported_languages):
            raise InputError(
                f"the speech model {options.model} does not know the language {options.language!r}; "
                f"give a code such as en or de, or {DETECT_LANGUAGE}"
            )
        self._suppressed = list(get_suppressed_tokens(self._tokenizer("en"), [-1]))
        self._shortens = self.device == Device.CPU and _warm_up(self._whisper) > _TINY_WIDTH

    @property
    def device(self) -> str:
        return str(self._whisper.model.device)

    def transcribe(self, utterances: Sequence[Utterance], names: Sequence[str] = ()) -> list[Spoken | Gap | None]:
        """One speaker's utterances that `pack` put together. A voice with no words is a gap, and a mere noise None."""
        hotwords = self._hotwords(names)
        words = self._listen(bytes(2 * round(SPACING * RATE)).join(each.sound for each in utterances), hotwords)
        starts = [0, *accumulate(each.seconds + SPACING for each in utterances[:-1])]
        shares: list[list[Word]] = [[] for _ in utterances]
        for word in words:
            place = bisect(starts, word.at + SPACING / 2) - 1
            shares[place].append(word._replace(at=word.at - starts[place]))
        drafts = [_draft(utterance, share, hotwords) for utterance, share in zip(utterances, shares, strict=True)]
        if len(utterances) > 1 and not all(draft.words and not draft.skipped for draft in drafts):
            # The words around a skipped sentence may be given to the wrong utterance, so none of the pass is kept.
            return [self.transcribe([utterance], names)[0] for utterance in utterances]
        return [
            _result(each, self._retried(each, draft, hotwords)) for each, draft in zip(utterances, drafts, strict=True)
        ]

    def _retried(self, utterance: Utterance, draft: _Draft, hotwords: str) -> _Draft:
        """Where a voice gave no words, try again: in two halves, or a single phrase in the full window."""
        if not draft.skipped:
            return draft
        if halves := passes.halves(utterance):
            first, second = (
                self._retried(half, _draft(half, self._listen(half.sound, hotwords), hotwords), hotwords)
                for half in halves
            )
            again = _Draft(first.words + second.words, first.skipped + second.skipped)
        else:
            again = _draft(utterance, self._words(utterance.sound, "", _FULL_WINDOW), "")
        # With no more words than before, the first pass only misplaced them, and it had more context.
        return again if len(again.words) > len(draft.words) else draft._replace(skipped=again.skipped)

    def _listen(self, sound: bytes, hotwords: str) -> list[Word]:
        seconds = len(sound) / BYTES_A_SECOND
        window = min(_FULL_WINDOW, max(_LEAST_WINDOW, math.ceil(seconds) + _MARGIN)) if self._shortens else _FULL_WINDOW
        words = self._words(sound, hotwords, window)
        if window < _FULL_WINDOW and doubts.is_looping(words, seconds):
            return self._words(sound, hotwords, _FULL_WINDOW)
        if doubts.echoes_hints(words, hotwords):
            return max(words, self._words(sound, "", window), key=doubts.confidence)
        return words

    def _hotwords(self, names: Sequence[str]) -> str:
        people = [name[:40] for name in dict.fromkeys(names) if name != UNKNOWN_SPEAKER.name][:_MOST_NAMES]
        voting = _VOTING_WORDS if self._options.language == "en" else ()
        hotwords = ", ".join([*voting, *self._options.words, *people])
        # Whisper reads these as what was said before. Left open, the list would swallow the utterance's first word.
        return hotwords and f"{hotwords}."

    def _tokenizer(self, language: str) -> Tokenizer:
        return Tokenizer(self._whisper.hf_tokenizer, self._whisper.model.is_multilingual, "transcribe", language)

    def _words(self, sound: bytes, hotwords: str, window: int) -> list[Word]:
        whisper, seconds = self._whisper, len(sound) / BYTES_A_SECOND
        samples = np.zeros(window * RATE, np.float32)
        samples[: len(sound) // 2] = np.frombuffer(sound, np.int16) / np.float32(32768)
        encoded = whisper.encode(np.ascontiguousarray(whisper.feature_extractor(samples, padding=0)))
        language = self._options.language
        if language == DETECT_LANGUAGE:
            language = whisper.model.detect_language(encoded)[0][0][0][2:-2] if whisper.model.is_multilingual else "en"
        tokenizer = self._tokenizer(language)
        prompt = whisper.get_prompt(tokenizer, [], without_timestamps=True, hotwords=hotwords)
        # CTranslate2 writes at most half of `max_length` new tokens.
        most = min(whisper.max_length, 2 * (len(prompt) + math.ceil(seconds * _TOKENS_A_SECOND)))
        [result] = whisper.model.generate(
            encoded,
            [prompt],
            beam_size=_BEAMS,
            max_length=most,
            suppress_tokens=self._suppressed,
            return_no_speech_prob=True,
        )
        tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
        tokens = tokens[: whisper.max_length - len(prompt) - 1]
        if not tokens:
            return []
        # With the hotwords in the prompt here too, a name that was expected does not count as a doubtful word.
        frames = max(2, int(seconds * whisper.frames_per_second))
        [aligned] = whisper.model.align(encoded, prompt[:-1], [tokens], [frames])
        last_frames = dict(aligned.alignments)
        words, first = list[Word](), 0
        for text, own in zip(*tokenizer.split_to_word_tokens(tokens), strict=True):
            span, first = slice(first, first + len(own)), first + len(own)
            if words and not any(map(str.isalnum, text)):
                words[-1] = words[-1]._replace(text=words[-1].text + text)
            else:
                # A pause is counted to the word after it, so a word is placed by where it ends.
                at = last_frames.get(span.stop - 1, 0) / whisper.tokens_per_second
                words.append(Word(text, at, float(np.mean(aligned.text_token_probs[span]))))
        return [] if doubts.is_over_noise(words, result.no_speech_prob) else words


def _draft(utterance: Utterance, words: list[Word], hotwords: str) -> _Draft:
    words = [] if doubts.is_invented(words, utterance.seconds, hotwords) else words
    skipped = passes.skipped(utterance, [word.at for word in words])
    return _Draft(words, [(utterance.at + start, utterance.at + end) for start, end in skipped])


def _result(utterance: Utterance, draft: _Draft) -> Spoken | Gap | None:
    lost = [(at, until) for at, until in draft.skipped if until - at >= passes.LEAST_SPEECH]
    if not draft.words:
        return Gap(at=utterance.at, until=utterance.until, reason=NO_WORDS) if lost else None
    text = doubts.text_of(draft.words)
    return Spoken(
        speaker=utterance.speaker,
        at=utterance.at,
        until=utterance.until,
        text=text[0].upper() + text[1:],
        unsure=bool(lost) or utterance.damaged or doubts.is_unsure(draft.words, utterance.seconds),
        gaps=tuple(Gap(at=at, until=until, reason=NO_WORDS) for at, until in lost),
    )


def _load(options: EngineOptions) -> WhisperModel:
    has_cuda = options.device is not Device.CPU and ctranslate2.get_cuda_device_count() > 0
    if options.device is Device.CUDA and not has_cuda:
        raise InputError("the speech device is cuda, but no CUDA device was found; set it to auto or cpu")
    folder = str(model_folder(options.model))
    if has_cuda:
        try:
            whisper = WhisperModel(folder, device="cuda", compute_type="auto")
            _warm_up(whisper)  # cuBLAS is looked for only now
        except (RuntimeError, ValueError) as error:
            if options.device is Device.CUDA:
                raise InputError(f"CUDA cannot run the speech model: {error}") from None
            log.warning("CUDA cannot run the speech model (%s), so the processor does.", error)
        else:
            return whisper
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        return WhisperModel(folder, device="cpu", compute_type="int8", cpu_threads=min(cores, 8))
    except Exception as error:  # tokenizers raises plain exceptions
        raise InputError(f"the speech model {options.model} cannot be loaded: {error}") from None


def _warm_up(whisper: WhisperModel) -> int:
    """Run the encoder once, and return its width."""
    silence = np.zeros((whisper.model.n_mels, _LEAST_WINDOW * whisper.frames_per_second), np.float32)
    return int(whisper.encode(silence).shape[-1])


def _keep_freed_memory() -> None:
    """glibc would hand each pass's buffers back to the system, and the next pass would fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold, arena_max = -1, -3, -8
        for parameter, value in ((trim_threshold, 1 << 28), (mmap_threshold, 1 << 28), (arena_max, 1)):
            ctypes.CDLL(None).mallopt(parameter, value)
