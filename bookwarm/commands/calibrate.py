"""`calibrate`: measure the library's decoder, or any server."""

import asyncio
import logging
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from app.calibration.advice import advise
from app.calibration.findings import Depth, Findings
from app.calibration.survey import measure
from app.decoders.remote.decoder import RemoteDecoder
from app.decoders.remote.service import Service
from app.errors import StorageError
from app.settings import Settings
from app.telemetry.logs import configure_logging
from bookwarm.commands.connecting import connect
from bookwarm.commands.options import BearerToken
from bookwarm.tables import show_findings
from bookwarm.terminal import output, status


def calibrate(
    url: Annotated[
        str | None, typer.Option(help="Measure this model server by itself. No library is needed or changed.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="With --url, if it serves several.")] = None,
    depth: Annotated[
        Depth, typer.Option(help="quick trusts a refusal; standard checks it; full adds recall and capacity.")
    ] = "full",
    out: Annotated[
        Path, typer.Option(file_okay=False, help="Where calibration.json and calibration.png go.")
    ] = Path(),
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before spending on a paid API.")] = False,
    token: BearerToken = None,
) -> None:
    """Measure a decoder's real ceiling, its speed cold and warm, and how much it keeps warm."""
    from app.api.schemas import CalibrationView
    from app.calibration.plot import plot

    if model and not url:
        raise typer.BadParameter("it goes with --url; otherwise set BOOKWARM_MODEL", param_hint="--model")
    found = _alone(url, model, depth, yes=yes) if url else _through_bookwarm(depth, token, yes=yes)
    show_findings(found)
    for line in advise(found):
        output.print(line)
    try:
        out.mkdir(parents=True, exist_ok=True)
        (out / "calibration.json").write_text(CalibrationView.of(found).model_dump_json(indent=2), "utf-8")
        plot(found, out / "calibration.png")
    except OSError as error:
        raise StorageError(f"{out} cannot be written: {error.strerror}. Choose another --out.") from error
    status.print(f"Written: {out / 'calibration.json'} and {out / 'calibration.png'}")


def _alone(url: str, model: str | None, depth: Depth, *, yes: bool) -> Findings:
    configured, settings = Settings(), Settings(llm_url=url, model=model) if model else Settings(llm_url=url)
    if configured.llm_url not in (None, settings.llm_url):
        # Those settings, and above all the key, are another server's.
        settings = settings.model_copy(
            update={"llm_api_key": None, "llm_kind": "auto", "llm_context_tokens": None}
        )
    configure_logging(settings.log_format, logging.WARNING)
    assert settings.llm
    with closing(Service.find(settings.llm)) as service:
        _agree_to_pay(service.charges and depth == "full" and not yes)
        with closing(RemoteDecoder(service)) as decoder, status.status("Measuring") as spinner:
            return asyncio.run(measure(decoder, depth, lambda what: spinner.update(f"Measuring {what}")))


def _through_bookwarm(depth: Depth, token: str | None, *, yes: bool) -> Findings:
    with connect(Settings(), None, token) as client:
        _agree_to_pay(client.request("GET", "/calibration")["charges"] and depth == "full" and not yes)
        with status.status("Measuring"):
            return Findings.model_validate(
                client.request("POST", "/calibration", json={"depth": depth}, timeout=None)
            )


def _agree_to_pay(needed: bool) -> None:
    if needed:
        warning = (
            "A full calibration sends this paid API some 15 times its window uncached, and twice that cached."
        )
        typer.confirm(f"{warning} Go on?", abort=True, err=True)
