"""Does the decoder's attention to a compressed book find the page that search misses?

The heads, and their weight beside search's score, are chosen on the even questions. The odd ones are
reported. The book must be ready in the library in BOOKWARM_DATA_DIR, and the decoder's layers all attend.

    python -m benchmarks.decoders_view BOOK_ID QUESTIONS.jsonl
"""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import torch
import typer
from numpy.typing import NDArray

from app.assembly.core import open_core
from app.books.shelf import LoadedBook, Shelf
from app.evaluation.intervals import lead
from app.evaluation.questions import read_questions
from app.retrieval.passages import PassageSearch
from app.settings import Settings
from app.tutor.methods.open.prompts import FRAMING
from app.tutor.routing import refrag
from models.engine.runner import embed
from models.lora import Lora
from models.messages import Segment, Vectors, window
from models.refrag.adapter import Adapter
from workers.training.bench import Bench

HEADS, HITS, STEP_TOKENS = 16, 16, 512
WEIGHTS = (0.5, 1, 2, 4, 8, 16)
UNFOUND = -30.0  # in the reranker's logits


def main(book_id: str, questions: Path) -> None:
    known = [question for question in read_questions(questions) if question.pages]
    with open_core(Settings()) as core:
        recipes = core.recipes
        shelf = Shelf(core.library, core.store, recipes, recipes.page_counter.count, core.embedders)
        book, bench = shelf.get(book_id), Bench(recipes, "cpu", framing=FRAMING)
    asked, count = [question.question for question in known], len(book.page_tokens)
    right = np.array([[page in question.pages for page in range(1, count + 1)] for question in known])
    search = PassageSearch(bench.encoder, bench.finder.reranker)
    searched = np.stack([page_scores(search, book, question) for question in asked])  # [questions, pages]
    attended = np.stack(list(attention(bench, recipes.adapters[0], book, asked)))  # [questions, heads, pages]

    def finds(scores: NDArray[Any], half: slice) -> list[float]:
        return [float(pages[best]) for pages, best in zip(right[half], scores[half].argmax(-1), strict=True)]

    tune, report = slice(0, None, 2), slice(1, None, 2)
    attended -= attended[tune].mean(0)  # some pages draw attention whatever is asked
    lift = (attended[tune] * right[tune, None]).sum((0, 2)) / attended[tune].std((0, 2))
    view = attended[:, np.argsort(-lift)[:HEADS]].mean(1)
    weight = max(WEIGHTS, key=lambda weight: sum(finds(searched + weight * view, tune)))
    alone, together = finds(searched, report), finds(searched + weight * view, report)
    gain = lead(together, alone)
    print(f"First page right, of {len(alone)} questions. By chance: {right[report].mean():.1%}")
    print(f"The decoder's view: {np.mean(finds(view, report)):.1%}. Search: {np.mean(alone):.1%}")
    print(f"Both: {np.mean(together):.1%}, a lead of {gain.mean:+.1%} ({gain.low:+.1%} to {gain.high:+.1%})")


def page_scores(search: PassageSearch, book: LoadedBook, question: str) -> NDArray[np.float64]:
    index, scores = book.index, np.full(len(book.page_tokens), UNFOUND)
    for hit in reversed(search.hits(index, question, range(len(index.passages)), HITS, index.text)):
        scores[index.passages[hit.row].page - 1] = hit.score
    return scores


def attention(
    bench: Bench, adapter: Adapter, book: LoadedBook, questions: Sequence[str]
) -> Iterator[NDArray[np.float32]]:
    """For each question, the log of what its words give to each page's vectors: [heads, pages]."""
    model, count = bench.reader.model, len(book.page_tokens)
    prefix = refrag.prefix(book, range(1, count + 1), adapter, FRAMING)
    segments = bench.tokenizer.encode_prefix(prefix.messages)
    is_vector = torch.tensor([isinstance(s, Vectors) for s in segments for _ in range(len(s))])
    starts = book.chunk_vectors[adapter.card.fingerprint].starts
    page_of_vector = torch.arange(count).repeat_interleave(torch.tensor(np.diff(starts)))

    def read(segments: list[Segment], cache: Any, *, watched: bool = False) -> Any:
        rows = embed(model.get_input_embeddings(), segments, model.device, model.dtype)
        with torch.no_grad():
            return model(
                inputs_embeds=rows[None], past_key_values=cache, logits_to_keep=1, output_attentions=watched
            )

    with Lora.load(model, adapter.lora_file).applied() if adapter.lora_file else nullcontext():
        cache: Any = None
        for start in range(0, len(is_vector), STEP_TOKENS):
            cache = read(window(segments, start, start + STEP_TOKENS), cache).past_key_values
        model.set_attn_implementation("eager")  # the only one that gives its weights
        for question in questions:
            layers = read([bench.tokenizer.encode(f"Question: {question}")], cache, watched=True).attentions
            cache.crop(len(is_vector) - cache.get_seq_length())
            weights = torch.cat([layer[0].float().sum(1) for layer in layers])  # [heads, positions]
            given = weights[:, : len(is_vector)][:, is_vector]
            by_page = torch.zeros(len(given), count).index_add(1, page_of_vector, given)
            yield (by_page / by_page.sum(1, keepdim=True) + 1e-6).log().numpy()


if __name__ == "__main__":
    typer.run(main)
