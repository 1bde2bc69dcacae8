"""Turns `run`'s flags, or the experiment file that they name, into a plan."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from offworld.cli.flags import given
from offworld.core.errors import UsageError
from offworld.core.keys import current_key
from offworld.players.spec import PlayerSpec, Price
from offworld.runs.experiment import Experiment, read_experiment, read_table
from offworld.runs.plan import Plan
from offworld.runs.planning import Entry, make_plan, split_names


class Order(NamedTuple):
    plan: Plan
    out: Path
    max_cost: float | None
    jobs: int | None


def read_order(
    target: str,
    entry_flags: dict[str, Any],
    model_flags: dict[str, Any],
    out: Path | None,
    max_cost: float | None,
    jobs: int | None,
) -> Order:
    """A flag that was not given is None. `out`, `max_cost` and `jobs` override a file's."""
    check_cost_limit(max_cost)
    if target.lower().endswith(".toml"):
        for name, value in (entry_flags | model_flags).items():
            if value is not None:
                raise UsageError(f"--{name.replace('_', '-')} does not go with an experiment file. Set it in {target}.")
        experiment = read_experiment(Path(target))
    else:
        entry = read_table({"world": target, "seeds": "1"} | given(**entry_flags), Entry, "The flags")
        experiment = Experiment([entry], _models(entry, **model_flags))
    return Order(
        make_plan(experiment.runs, experiment.players, current_key()),
        (out or Path(experiment.out or f"runs/{Path(target).stem}")).expanduser(),
        experiment.max_cost if max_cost is None else max_cost,
        jobs or experiment.jobs,
    )


def check_cost_limit(max_cost: float | None) -> None:
    if max_cost is not None and not 0 <= max_cost < math.inf:
        raise UsageError(f"--max-cost is a number of dollars, zero or more, not {max_cost}.")


def _models(entry: Entry, setting: list[str] | None, price: str | None) -> dict[str, PlayerSpec]:
    if not setting and price is None:
        return {}
    names = [name for names in (entry.player, entry.seats, entry.opponents) for name in split_names(names or [])]
    models = [name for name in names if PlayerSpec(name).kind == "model"]
    if not models or not (entry.player or entry.seats):
        raise UsageError("--setting and --price are for language models, and --player or --seats names none.")
    settings = _pairs(setting or [], "--setting", "max_tokens=2000")
    rates = (
        None
        if price is None
        else read_table(_pairs(price.split(","), "--price", "input=0.5,output=2"), Price, "--price")
    )
    return {name: PlayerSpec(name, settings=settings, price=rates) for name in models}


def _pairs(texts: list[str], flag: str, example: str) -> dict[str, Any]:
    """A value is JSON, or else plain text."""
    pairs = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals and value):
            raise UsageError(f"Cannot read {flag} {text!r}. Write it as {flag} {example}.")
        try:
            pairs[name] = msgspec.json.decode(value.lower() if value in ("True", "False") else value)
        except (ValueError, RecursionError):
            pairs[name] = value
    return pairs
