"""Meaning vectors: a small sentence model on onnxruntime."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from searchapp.errors import UnavailableError

Vectors = NDArray[np.float32]

_WEIGHTS = "onnx/model_quantized.onnx"
_TOKENIZER = "tokenizer.json"
_MOST_TOKENS = 256


class Encoder:
    def __init__(self, tokenizer: str, weights: str) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # callers run one process a core
        try:
            self._tokenizer = Tokenizer.from_file(tokenizer)
            self._session = onnxruntime.InferenceSession(weights, options)
        except Exception as error:  # neither library has a narrower one
            folder = Path(tokenizer).parent
            raise UnavailableError(f"The meaning model in {folder} is damaged. Replace it, and reindex.") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One unit vector a text, from its first 256 tokens."""
        # One at a time: the model quantises each batch as a whole, so a text's vector would depend on its neighbours.
        return np.array([self._encode(text) for text in texts], dtype=np.float32)

    def familiarity(self, words: Sequence[str]) -> float:
        """The share of these words that the model knows whole. It reads jargon and other languages in pieces."""
        return sum(self._tokenizer.token_to_id(word) is not None for word in words) / max(1, len(words))

    def _encode(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text[: 12 * _MOST_TOKENS]).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: Vectors = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


@cache
def encoder(model: str, *, download: bool = True) -> Encoder:
    """This process's encoder for a folder, or for a model's name on Hugging Face, which is downloaded once."""
    return Encoder(*fetch_model(model, download=download))


def fetch_model(model: str, *, download: bool = True) -> tuple[str, str]:
    """The paths of the tokenizer and the weights."""
    return _model_file(model, _TOKENIZER, download), _model_file(model, _WEIGHTS, download)


def _model_file(model: str, name: str, download: bool) -> str:
    if (Path(model) / name).is_file():
        return str(Path(model) / name)
    from huggingface_hub import try_to_load_from_cache

    try:
        if isinstance(cached := try_to_load_from_cache(model, name), str):
            return cached
        from huggingface_hub import hf_hub_download

        return hf_hub_download(model, name, local_files_only=not download)
    except Exception as error:  # the hub's client raises those of whichever HTTP library it uses
        raise UnavailableError(
            f"Cannot get the meaning model {model} ({type(error).__name__}). Connect to the internet once, set"
            " meaning_model to a folder that holds it, or set meaning = false."
        ) from error
