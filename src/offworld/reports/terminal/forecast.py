"""The estimate that `run --dry-run` prints."""

from collections.abc import Sequence

from offworld.analysis.noise.pilot import Basis, Detectable
from offworld.analysis.wording import counted
from offworld.players.model import ESTIMATE_BASIS
from offworld.reports.numbers import number
from offworld.reports.terminal.page import Page
from offworld.runner.estimate import Forecast


def print_forecast(forecasts: Sequence[Forecast], spent: float, max_cost: float | None) -> None:
    if not forecasts:
        return
    page = Page()
    page.table(
        ["player", "episodes", "requests", "input tokens", "output tokens", "cost"],
        [
            [
                each.player,
                *(f"{number:,}" for number in (each.episodes, each.requests, each.input_tokens, each.output_tokens)),
                "unknown" if each.dollars is None else f"${each.dollars:,.2f}",
            ]
            for each in forecasts
        ],
    )
    page.blank()
    known = sum(each.dollars or 0.0 for each in forecasts)
    unpriced = [each for each in forecasts if each.dollars is None]
    if not unpriced:
        page.say(f"Estimated cost: ${known:,.2f}.")
    else:
        page.say(f"Estimated cost: unknown, and ${known:,.2f} or more." if known else "Estimated cost: unknown.")
    if any(each.requests for each in unpriced):
        page.say("Give a model's price with --price input=D,output=D. --max-cost needs it.")
    if spent:
        page.say(f"${spent:,.2f} is spent already. An episode that has begun is estimated whole.")
    if max_cost is not None and spent + known > max_cost:
        page.say(f"The limit of ${max_cost:,.2f} would stop the run before its end.")
    if any(each.requests for each in forecasts):
        page.say(ESTIMATE_BASIS)


_BASES: dict[Basis, str] = {
    "pairs": "as in the pilot's pairs",
    "repeats": "from one player's repeats, which is a lower bound",
    "seeds": "from one player's seeds, which pairing should improve on",
}


def print_detectable(gaps: Sequence[Detectable]) -> None:
    page = Page()
    for each in gaps:
        page.blank()
        page.say(f"On {each.title}, {_finds(each.planned, each.gap)}.")
        if each.affordable is not None:
            page.say(f"The cost limit buys fewer: {_finds(each.affordable, each.affordable_gap)}.")
        page.say(f"That takes the sd of a difference to be {number(each.sd)}, {_BASES[each.basis]}.")


def _finds(seeds: int, gap: float | None) -> str:
    if gap is None:
        return f"no gap can be detected with {counted(seeds, 'seed')}"
    return f"the smallest gap that {counted(seeds, 'seed')} detect with 80% power is about {number(gap)} points"
