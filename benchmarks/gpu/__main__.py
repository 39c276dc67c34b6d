"""python -m benchmarks.gpu

Without --model it makes random weights in the thorough model's shape, and so needs no download. Prompts are
random tokens. Nothing is speculated, since what that gains depends on the text.
"""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import torch
import typer
from transformers import AutoModelForCausalLM, SmolLM3Config

from benchmarks.gpu import parts
from benchmarks.gpu.driver import Driver
from benchmarks.gpu.peer import Peer
from models.devices import pick_device
from models.hub import locate

_WINDOW_TOKENS = 65_536
_PARTS: list[Callable[[Driver, Peer], Iterator[str]]] = [
    parts.agreement,
    parts.first_token,
    parts.writing,
    parts.whole_book,
    parts.full_window,
    parts.compiled_writing,
]


def main(
    model: Annotated[str | None, typer.Option(help="A fused model's name or folder.")] = None,
    device: str = "cuda",
) -> None:
    card = pick_device(device)
    with TemporaryDirectory() as folder:
        files = locate(model or _random_model(Path(folder, "model"), card))
        peer = Peer(files, card)
        with closing(Driver(files, card, Path(folder, "kv"))) as ours:
            print(f"torch {torch.__version__}, {ours.runner.arithmetic} on {card}\n")
            print("| Measure | Bookwarm | Against | Ratio |\n|---|---|---|---|")
            for part in _PARTS:
                print(*part(ours, peer), sep="\n", flush=True)


def _random_model(folder: Path, device: torch.device) -> str:
    torch.manual_seed(0)
    config = SmolLM3Config(max_position_embeddings=_WINDOW_TOKENS)
    with device:
        AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).save_pretrained(folder)
    return str(folder)


if __name__ == "__main__":
    typer.run(main)
