"""Small bidirectional models: one embeds text, one scores it against a query, and one tests a claim."""

import json
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from models.devices import using
from models.errors import ModelError
from models.heap import return_freed_memory
from models.hub import ModelFiles
from models.int8.encoder import use_int8
from models.int8.library import Kernels, native_kernels
from models.linear import use_fastest_linear
from models.precision import INTEGER_PRECISIONS, Precision
from models.threads import briefly_computing

_MAX_TOKENS = 320
# A premise of code or figures has twice the tokens of as much prose.
_MAX_ENTAILER_TOKENS = 512
REMEMBERED_CALLS = 256
"""A question is often searched for just before it is asked, as a draft."""


class _Encoder:
    @briefly_computing()
    def __init__(
        self, files: ModelFiles, device: torch.device, model_class: Any, precision: Precision
    ) -> None:
        """`auto` is int8 where the kernels run, and anything else is float32."""
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(files.folder, split_special_tokens=True)
            model = model_class.from_pretrained(files.folder, dtype=torch.float32).eval()
            with using(device):
                self._model = model.to(device)
        except Exception as error:
            raise ModelError(f"The model {files.name} cannot be loaded: {error}") from error
        if (
            precision in INTEGER_PRECISIONS
            and device.type == "cpu"
            and isinstance(kernels := native_kernels(), Kernels)
        ):
            use_int8(self._model, kernels, first_token_only=model_class is AutoModelForSequenceClassification)
            return_freed_memory()
        else:
            use_fastest_linear(self._model)
        self.device = device
        self._max_tokens = min(_MAX_TOKENS, self._tokenizer.model_max_length)
        # On a CPU, padding costs more than small batches do.
        self._batch_tokens = 512 if device.type == "cpu" else 16384
        self._tokenizer_lock = threading.Lock()

    @briefly_computing()
    @torch.inference_mode()
    def _run(
        self,
        inputs: Sequence[str] | Sequence[tuple[str, str]],
        head: Callable[[Any, torch.Tensor], torch.Tensor],
    ) -> NDArray[np.float32]:
        """Apply the model, then `head(output, mask)`, in batches of like length. Keeps the order."""
        with self._tokenizer_lock:
            encoded = self._tokenizer(list(inputs), truncation=True, max_length=self._max_tokens)
        lengths = [len(ids) for ids in encoded["input_ids"]]
        order = sorted(range(len(inputs)), key=lambda row: -lengths[row])
        results: list[torch.Tensor] = []
        start = 0
        while start < len(order):
            rows = order[start : start + max(1, self._batch_tokens // lengths[order[start]])]
            columns = {name: [values[row] for row in rows] for name, values in encoded.items()}
            with using(self.device):
                batch = self._tokenizer.pad(columns, return_tensors="pt").to(self.device)
                results.append(head(self._model(**batch), batch["attention_mask"]).cpu())
            start += len(rows)
        return torch.cat(results).numpy()[np.argsort(order)]


class TextEmbedder(_Encoder):
    """A sentence-transformers model with mean or first-token pooling."""

    def __init__(self, files: ModelFiles, device: torch.device, precision: Precision = "float32") -> None:
        super().__init__(files, device, AutoModel, precision)
        pooling = files.folder / "1_Pooling" / "config.json"
        self._first_token = pooling.is_file() and json.loads(pooling.read_text()).get(
            "pooling_mode_cls_token"
        )
        self.width: int = self._model.config.hidden_size

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Unit vectors, [len(texts), width]."""
        return self._run(texts, self._pool)

    def _pool(self, output: Any, mask: torch.Tensor) -> torch.Tensor:
        states = output.last_hidden_state  # [batch, tokens, width]
        pooled = states[:, 0] if self._first_token else (states * mask.unsqueeze(-1)).sum(dim=1)
        return torch.nn.functional.normalize(pooled, dim=-1)


class CrossEncoder(_Encoder):
    def __init__(self, files: ModelFiles, device: torch.device, precision: Precision = "float32") -> None:
        super().__init__(files, device, AutoModelForSequenceClassification, precision)
        self._remembered = lru_cache(REMEMBERED_CALLS)(self._score)

    def score(self, query: str, texts: Sequence[str]) -> NDArray[np.float32]:
        """The logit that each text answers the query, [len(texts)]."""
        return self._remembered(query, tuple(texts)).copy()

    def _score(self, query: str, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._run([(query, text) for text in texts], lambda output, _: output.logits[:, -1])


class Entailer(_Encoder):
    """A model of natural-language inference."""

    def __init__(self, files: ModelFiles, device: torch.device, precision: Precision) -> None:
        super().__init__(files, device, AutoModelForSequenceClassification, precision)
        columns = {label.lower(): column for column, label in self._model.config.id2label.items()}
        if not columns.keys() >= {"entailment", "contradiction"}:
            raise ModelError(f"{files.name} has no labels named entailment and contradiction.")
        self._max_tokens = min(_MAX_ENTAILER_TOKENS, self._tokenizer.model_max_length)
        self._columns = [int(columns["entailment"]), int(columns["contradiction"])]

    def fits(self, premise: str, claim: str) -> bool:
        """`infer` cuts a pair that does not, and so may never see the word that decides."""
        with self._tokenizer_lock:
            return len(self._tokenizer(premise, claim, verbose=False)["input_ids"]) <= self._max_tokens

    def infer(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        """For each premise and claim, the chances of entailment and of contradiction, [pairs, 2]."""
        return self._run(pairs, lambda output, _: output.logits.softmax(dim=-1)[:, self._columns])
