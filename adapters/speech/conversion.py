"""Turn a Transformers-format Whisper into a CTranslate2 one, without PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors import deserialize
from tokenizers import Tokenizer

from core.errors import InputError

_FLOATS = {"F32": "<f4", "F16": "<f2", "F64": "<f8"}
_TICK = 0.02  # seconds from one timestamp token to the next


def convert(source: Path, target: Path, *, tokenizer: Path) -> None:
    """Weights are saved as int8, which CTranslate2 widens on a device that prefers something else."""
    config = _json(source / "config.json")
    layers = [config[f"{side}_{size}"] for side in ("encoder", "decoder") for size in ("layers", "attention_heads")]
    spec = WhisperSpec(*layers)
    _Weights(source).fill(spec)

    ids = Tokenizer.from_file(str(tokenizer)).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    timestamps = [f"<|{tick * _TICK:.2f}|>" for tick in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens + timestamps)

    generation = config | _json(source / "generation_config.json")
    depth, heads = layers[2:]
    # A fine-tuned model may not say which heads follow the sound; Whisper's own fallback is the upper half.
    upper_half = [[layer, head] for layer in range(depth // 2, depth) for head in range(heads)]
    spec.config.alignment_heads = generation.get("alignment_heads") or upper_half
    spec.config.suppress_ids = generation.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens") or []
    spec.config.lang_ids = list(range(ids["<|startoftranscript|>"] + 1, ids["<|translate|>"]))

    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(tokenizer, target / "tokenizer.json")
    (target / "preprocessor_config.json").write_text(json.dumps({"feature_size": config["num_mel_bins"]}))


def _json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.is_file() else {}


class _Weights:
    def __init__(self, folder: Path) -> None:
        self._tensors = {
            name.removeprefix("model."): tensor
            for file in weight_files(folder)
            for name, tensor in deserialize(file.read_bytes())  # type: ignore[no-untyped-call]
        }
        if not self._tensors:
            raise InputError("it has no model.safetensors; save it again with a recent Transformers")

    def fill(self, spec: Any) -> None:
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = self._take("decoder.embed_tokens.weight")
        is_untied = "proj_out.weight" in self._tensors
        spec.decoder.projection.weight = self._take("proj_out.weight") if is_untied else spec.decoder.embeddings.weight
        for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            stack.position_encodings.encodings = self._take(f"{side}.embed_positions.weight")
            self._norm(stack.layer_norm, f"{side}.layer_norm")
            for number, layer in enumerate(stack.layer):
                name = f"{side}.layers.{number}"
                self._attention(layer.self_attention, f"{name}.self_attn", ["q k v", "out"])
                if side == "decoder":
                    self._attention(layer.attention, f"{name}.encoder_attn", ["q", "k v", "out"])
                self._linear(layer.ffn.linear_0, f"{name}.fc1")
                self._linear(layer.ffn.linear_1, f"{name}.fc2")
                self._norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")

    def _attention(self, spec: Any, name: str, fused: list[str]) -> None:
        for linear, projections in zip(spec.linear, fused, strict=True):
            self._linear(linear, *(f"{name}.{projection}_proj" for projection in projections.split()))
        self._norm(spec.layer_norm, f"{name}_layer_norm")

    def _linear(self, spec: Any, *names: str) -> None:
        weights = [self._take(f"{name}.weight") for name in names]
        # Keys have no bias.
        biases = [
            self._take(f"{name}.bias") if f"{name}.bias" in self._tensors else np.zeros(len(weight), np.float32)
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self._take(f"{name}.weight"), self._take(f"{name}.bias")

    def _take(self, name: str) -> NDArray[np.float32]:
        tensor = self._tensors.pop(name)
        if tensor["dtype"] == "BF16":  # NumPy has no such type, but it is the upper half of a float32
            values = (np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
        else:
            values = np.frombuffer(tensor["data"], _FLOATS[tensor["dtype"]]).astype(np.float32, copy=False)
        return values.reshape(tensor["shape"])


def weight_files(folder: Path) -> list[Path]:
    return sorted([*folder.glob("model.safetensors"), *folder.glob("model-*-of-*.safetensors")])
