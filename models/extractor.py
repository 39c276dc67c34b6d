"""A model trained for extractive question answering, which points at the words that answer a question."""

from functools import lru_cache

import torch
from transformers import AutoModelForQuestionAnswering

from models.devices import using
from models.encoders import REMEMBERED_CALLS, _Encoder
from models.hub import ModelFiles
from models.precision import Precision
from models.threads import briefly_computing

_LONGEST_ANSWER_TOKENS = 40


class AnswerExtractor(_Encoder):
    def __init__(self, files: ModelFiles, device: torch.device, precision: Precision) -> None:
        super().__init__(files, device, AutoModelForQuestionAnswering, precision)
        self._remembered = lru_cache(REMEMBERED_CALLS)(self._extract)

    def extract(self, question: str, text: str) -> list[tuple[int, int, float]]:
        """The likeliest answer that starts at each token, best first.

        Each is two character offsets into `text`, and its lead in logits over "there is no answer".
        """
        return list(self._remembered(question, text))

    @briefly_computing()
    @torch.inference_mode()
    def _extract(self, question: str, text: str) -> list[tuple[int, int, float]]:
        with self._tokenizer_lock:
            encoded = self._tokenizer(
                question,
                text,
                truncation=True,
                max_length=self._max_tokens,
                return_offsets_mapping=True,
                return_tensors="pt",
            )
        inside = torch.tensor([part == 1 for part in encoded.sequence_ids()])
        if not inside.any():
            return []
        offsets = encoded.pop("offset_mapping")[0, inside]  # [tokens, 2]
        with using(self.device):
            output = self._model(**encoded.to(self.device))
            starts, ends = output.start_logits[0].float().cpu(), output.end_logits[0].float().cpu()
        leads = starts[inside, None] + ends[None, inside] - starts[0] - ends[0]  # [first, last]
        allowed = torch.ones_like(leads, dtype=torch.bool).triu().tril(_LONGEST_ANSWER_TOKENS)
        best, last = leads.masked_fill(~allowed, -torch.inf).max(dim=1)
        spans = zip(offsets[:, 0].tolist(), offsets[last, 1].tolist(), best.tolist(), strict=True)
        return sorted(spans, key=lambda span: -span[2])
