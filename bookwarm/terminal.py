"""Results go to standard output; progress and errors to standard error. Neither reads text as markup."""

from collections.abc import Iterator

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

output = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
status = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def progress_bars() -> Progress:
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    return Progress(*columns, console=status)


def track(name: str, items: range) -> Iterator[int]:
    if items:
        with progress_bars() as bars:
            yield from bars.track(items, description=name)
