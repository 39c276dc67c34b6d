"""`calibrate`: measure the decoder again."""

from rich.table import Column, Table

from app.settings import Settings
from bookwarm.client import connect
from bookwarm.commands.options import BearerToken
from bookwarm.terminal import output, status


def calibrate(token: BearerToken = None) -> None:
    """Measure the decoder's ceiling and cold prefill speed, and route on the result."""
    with connect(Settings(), None, token) as client, status.status("Measuring"):
        found = client.call("POST", "/calibration")
    output.print(f"{found['model']}, {found['runtime']}")
    output.print(
        f"Ceiling: {found['ceiling_tokens']:,} tokens of {found['advertised_tokens']:,} advertised, "
        f"limited by {found['limited_by']}"
    )
    table = Table(Column("Prompt tokens", justify="right"), Column("Cold prefill, s", justify="right"))
    for point in found["curve"]:
        table.add_row(f"{point['tokens']:,}", f"{point['cold_ms'] / 1000:.2f}")
    output.print(table)
