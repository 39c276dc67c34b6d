"""What int8 costs in prediction, near a book's start and at the end of its prefix."""

from collections.abc import Iterator

import torch
from torch.nn.functional import cross_entropy
from transformers import AutoModelForCausalLM

from app.settings import Settings
from benchmarks.long_book.opening import Opening
from models.engine.loading import load_runner
from models.engine.runner import Piece

_SHALLOW_TOKENS, _SCORED_TOKENS = 2000, 1000


def measure(opening: Opening) -> Iterator[tuple[int, float, float]]:
    """A depth, and the perplexity of the tokens that lead up to it: the engine's, and stock transformers'."""
    runner = load_runner(opening.model, torch.device("cpu"), Settings().precision)
    stock = AutoModelForCausalLM.from_pretrained(opening.model.folder, dtype=torch.float32)
    for ids in (opening.prefix[:_SHALLOW_TOKENS], opening.prefix):
        read, state = ids[: -_SCORED_TOKENS - 1], runner.start(len(ids))
        for first in range(0, len(read), runner.step_tokens):
            runner.run([Piece(state, [read[first : first + runner.step_tokens]])])
        (ours,) = runner.run([Piece(state, [ids[len(read) : -1]], logits=_SCORED_TOKENS)])
        with torch.inference_mode():
            theirs = stock(torch.tensor([ids[:-1]]), logits_to_keep=_SCORED_TOKENS, use_cache=False).logits[0]
        wanted = torch.tensor(ids[-_SCORED_TOKENS:])
        yield len(ids), float(cross_entropy(ours, wanted).exp()), float(cross_entropy(theirs, wanted).exp())
