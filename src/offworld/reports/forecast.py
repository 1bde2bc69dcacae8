"""The estimate that `run --dry-run` prints."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from offworld.players.model import ESTIMATE_BASIS
from offworld.runs.estimate import Forecast


def print_forecast(forecasts: Sequence[Forecast], spent: float, max_cost: float | None) -> None:
    if not forecasts:
        return
    table = Table(box=None, pad_edge=False)
    table.add_column("player", overflow="fold")
    for heading in ("episodes", "requests", "input tokens", "output tokens", "cost"):
        table.add_column(heading, justify="right", no_wrap=True)
    for each in forecasts:
        counts = (f"{number:,}" for number in (each.episodes, each.requests, each.input_tokens, each.output_tokens))
        table.add_row(Text(each.player), *counts, "unknown" if each.dollars is None else f"${each.dollars:,.2f}")
    console = Console(highlight=False, markup=False)
    console.print(table)
    known = sum(each.dollars or 0.0 for each in forecasts)
    unpriced = [each for each in forecasts if each.dollars is None]
    if not unpriced:
        console.print(f"\nEstimated cost: ${known:,.2f}.")
    else:
        console.print(
            f"\nEstimated cost: unknown, and ${known:,.2f} or more." if known else "\nEstimated cost: unknown."
        )
    if any(each.requests for each in unpriced):
        console.print("Give a model's price with --price input=D,output=D. --max-cost needs it.")
    if spent:
        console.print(f"${spent:,.2f} is spent already. An episode that has begun is estimated whole.")
    if max_cost is not None and spent + known > max_cost:
        console.print(f"The limit of ${max_cost:,.2f} would stop the run before its end.")
    if any(each.requests for each in forecasts):
        console.print(ESTIMATE_BASIS)
