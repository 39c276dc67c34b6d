"""`train`: make a REFRAG adapter for the configured decoder."""

import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from app.assembly.core import open_core
from app.decoders.picking import pick_decoder
from app.errors import ConflictError, NotFoundError, StorageError
from app.recipes.service import Recipes
from app.settings import Settings
from bookwarm.tables import show_probes
from bookwarm.terminal import output, status, track
from models.refrag.adapter import CARD, Adapter
from models.refrag.card import ChunkTokens

if TYPE_CHECKING:
    from workers.training.corpus import Document


def train(
    sources: Annotated[
        list[Path] | None,
        typer.Argument(exists=True, help="Text files, question files (.jsonl, .csv), or folders of both."),
    ] = None,
    library: Annotated[bool, typer.Option(help="Also train on the library's books.")] = False,
    k: Annotated[ChunkTokens, typer.Option("--k", help="Tokens for each vector.")] = 16,
    preset: Annotated[Literal["cpu", "gpu"] | None, typer.Option(help="By default, gpu on CUDA.")] = None,
    scale: Annotated[float, typer.Option(min=0.001, max=1000, help="Multiplies every stage's length.")] = 1.0,
    lora_rank: Annotated[
        int, typer.Option(min=0, max=256, help="Also adapt the decoder, on this path alone.")
    ] = 0,
    policy: Annotated[bool, typer.Option(help="Train an expansion policy.")] = True,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    name: Annotated[str | None, typer.Option(help="By default, the model's name and k.")] = None,
    out: Annotated[
        Path | None, typer.Option(file_okay=False, help="By default, adapters/NAME in the data folder.")
    ] = None,
    restart: Annotated[bool, typer.Option(help="Discard an earlier run in the same folder.")] = False,
    base: Annotated[
        str | None,
        typer.Option(
            "--from", help="An adapter to train further, by name or folder. It sets k and the rank."
        ),
    ] = None,
) -> None:
    """Train a REFRAG adapter. Run it again with the same arguments to resume."""
    from workers.training.corpus import Corpus, read_sources

    settings, sources = Settings(), sources or []
    model = settings.refrag_weights or pick_decoder(settings).name
    recipes = Recipes(settings)
    earlier = _trained_adapter(base, recipes) if base else None
    k = earlier.card.k if earlier else k
    name = name or re.sub(r"[^\w.-]+", "-", f"{Path(model).name}-k{k}".lower()).lstrip(".-")
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise typer.BadParameter("use letters, digits, dots and dashes", param_hint="--name")
    folder = out or settings.adapters_dir / name
    if earlier and earlier.folder and earlier.folder.resolve() == folder.resolve():
        raise ConflictError(f"{folder} holds the adapter to be trained further. Choose another --name.")
    if (folder / CARD).exists() and not restart:
        raise ConflictError(f"{folder} already holds an adapter. Choose another --name, or use --restart.")
    corpus = Corpus.of(read_sources(sources, _library_books(settings) if library else []))

    from workers.training.bench import Bench
    from workers.training.plan import PRESETS
    from workers.training.run import PLOT, WORK_FOLDER, Training

    bench = Bench(recipes, settings)
    preset = preset or ("gpu" if bench.reader.model.device.type == "cuda" else "cpu")
    plan = replace(PRESETS[preset].scaled(scale), k=k, lora_rank=lora_rank, seed=seed)
    arguments = [source.resolve().name for source in sources] + ["--library"] * library
    start = f"--from {earlier.card.name}" if earlier else f"--k {k}"
    rank = "" if earlier and earlier.lora_file else f" --lora-rank {lora_rank}"
    options = f"{start} --preset {preset} --scale {scale:g}{rank} --seed {seed}"
    if not policy:
        plan, options = replace(plan, policy_rounds=0), f"{options} --no-policy"
    try:
        if restart:
            (folder / CARD).unlink(missing_ok=True)
            shutil.rmtree(folder / WORK_FOLDER, ignore_errors=True)
        training = Training(bench, corpus, plan, folder, track, earlier)
        status.print(f"Training {name} for {bench.decoder.name}.")
        status.print(f"Losses are plotted in {folder / PLOT}")
        card = training.run(name, f"bookwarm train {shlex.join(arguments)} {options}")
    except OSError as error:
        raise StorageError(
            f"{folder} cannot be written: {error.strerror}. Mend that, and run this again."
        ) from error
    show_probes(card)
    where = f"with BOOKWARM_ADAPTERS={folder}" if out else "to load it"
    output.print(f"The adapter is in {folder}. Restart the server {where}, then run `bookwarm eval`.")


def _trained_adapter(name_or_folder: str, recipes: Recipes) -> Adapter:
    trained = {adapter.card.name: adapter for adapter in recipes.adapters if adapter.card.weights}
    if name_or_folder in trained:
        return trained[name_or_folder]
    if Path(name_or_folder).is_dir():
        return Adapter.open(Path(name_or_folder))
    raise NotFoundError(
        f"{name_or_folder} is neither a folder nor one of this model's trained adapters "
        f"({', '.join(trained) or 'it has none'})."
    )


def _library_books(settings: Settings) -> "list[Document]":
    from workers.training.corpus import Document

    with open_core(settings) as core:
        library = core.library
        return [
            Document.of_book(book.title, library.pages(book.id), library.outline(book.id))
            for book in library.books()
            if book.answerable
        ]
