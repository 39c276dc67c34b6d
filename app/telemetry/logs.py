"""One structured log on standard error, for Bookwarm and the libraries under it."""

import logging
import sys

import structlog
from structlog.typing import Processor

# APScheduler warns whenever a sweep comes due while the last one is still at work, as is usual.
_LIBRARY_LEVELS = {"apscheduler": logging.ERROR, "bm25s": logging.WARNING}
_OWN_PACKAGES = ("app", "bookwarm", "workers")


def configure_logging(log_format: str, level: int = logging.INFO) -> None:
    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
    ]
    structlog.configure(
        processors=[*shared, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    # Plain tracebacks: the rich ones print local variables, which hold questions and tokens.
    renderers: list[Processor] = [
        structlog.dev.ConsoleRenderer(
            colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
        )
    ]
    if log_format == "json":
        renderers = [structlog.processors.format_exc_info, structlog.processors.JSONRenderer()]
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=shared,
            processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *renderers],
        )
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    _set_levels(_LIBRARY_LEVELS | dict.fromkeys(_OWN_PACKAGES, level))


def log_through_host() -> None:
    """Inside another program, whose `logging` then decides what is shown. Structlog alone prints all."""
    _set_levels(_LIBRARY_LEVELS)
    if not structlog.is_configured():
        structlog.configure(
            processors=[structlog.processors.format_exc_info, structlog.processors.LogfmtRenderer()],
            logger_factory=structlog.stdlib.LoggerFactory(),
        )


def _set_levels(levels: dict[str, int]) -> None:
    for name, level in levels.items():
        logging.getLogger(name).setLevel(level)
