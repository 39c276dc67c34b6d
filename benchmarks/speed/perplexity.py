"""What the engine's rounding costs in predicting the book, against stock transformers in float32."""

from collections.abc import Iterator
from contextlib import closing

import pypdfium2
import torch
from transformers import AutoModelForCausalLM

from app.clean_text import one_line
from app.decoders.picking import pick_decoder
from app.settings import Settings
from benchmarks.speed.job import Job, row
from models.chat import ChatTokenizer
from models.engine.loading import load_runner
from models.engine.runner import Piece
from models.hub import locate

_SAMPLES, _SAMPLE_TOKENS = 4, 768


@torch.inference_mode()
def rows(job: Job) -> Iterator[str]:
    settings = Settings()
    files = locate(pick_decoder(settings).name)
    with closing(pypdfium2.PdfDocument(job.pdf)) as document:
        text = " ".join(one_line(page.get_textpage().get_text_range()) for page in document)
    ids, count = ChatTokenizer(files).encode(text), job.count or _SAMPLES
    runner = load_runner(files, torch.device("cpu"), settings.precision)
    model = AutoModelForCausalLM.from_pretrained(files.folder, dtype=torch.float32)
    losses, divergences = [], []
    for start in (len(ids) * (n + 1) // (count + 1) for n in range(count)):
        *read, _ = sample = ids[start : start + _SAMPLE_TOKENS]
        ours = runner.run([Piece(runner.start(len(read)), [read], len(read))])[0].log_softmax(-1)
        stock = model(torch.tensor([read]), use_cache=False).logits[0].log_softmax(-1)
        losses.append([-each[range(len(read)), sample[1:]].mean() for each in (ours, stock)])
        divergences.append((stock.exp() * (stock - ours)).sum(-1).mean())
    mine, exact = torch.tensor(losses).mean(0).exp().tolist()
    change = f"{mine / exact - 1:+.1%}, at a KL divergence of {torch.tensor(divergences).mean():.3f}"
    yield row("Perplexity", f"{mine:.2f}", f"float32: {exact:.2f}", change)
