"""What the decoder predicts when it reads a passage as text, computed once and kept on disk."""

import hashlib
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from models.refrag.training.reader import Reader
from models.refrag.training.tree import Lesson, Tree

_TOP_TOKENS = 48
_TINY = 1e-6


class Teacher:
    def __init__(self, reader: Reader, cache: Path) -> None:
        self._reader = reader
        self._cache = cache
        cache.mkdir(parents=True, exist_ok=True)

    def loss(self, lesson: Lesson, student_logits: torch.Tensor) -> torch.Tensor:
        """The mean divergence from the teacher, over its likeliest tokens and all the rest as one."""
        device = student_logits.device
        if lesson.teacher is None:
            targets = torch.tensor(lesson.student.targets, device=device)
            return torch.nn.functional.cross_entropy(student_logits, targets)
        rows = slice(None) if lesson.teacher_rows is None else list(lesson.teacher_rows)
        top = self._predictions(lesson.teacher)
        ids, taught = top["ids"][rows].to(device), top["log_probs"][rows].to(device)  # [targets, top]
        learnt = student_logits.gather(1, ids.long()) - student_logits.logsumexp(dim=1, keepdim=True)
        return torch.nn.functional.kl_div(
            _with_the_rest(learnt), _with_the_rest(taught), log_target=True, reduction="batchmean"
        )

    @torch.no_grad()
    def _predictions(self, tree: Tree) -> dict[str, torch.Tensor]:
        key = hashlib.sha256(f"{self._reader.fingerprint}{tree!r}".encode()).hexdigest()[:32]
        path = self._cache / f"{key}.safetensors"
        if not path.exists():
            log_probs, ids = self._reader.logits(tree).log_softmax(dim=1).topk(_TOP_TOKENS)
            draft = path.with_suffix(".draft")
            save_file({"ids": ids.int(), "log_probs": log_probs}, draft)
            draft.replace(path)
        return load_file(path)


def _with_the_rest(log_probs: torch.Tensor) -> torch.Tensor:
    rest = (1 - log_probs.exp().sum(dim=1, keepdim=True)).clamp(min=_TINY)
    return torch.cat([log_probs, rest.log()], dim=1)
