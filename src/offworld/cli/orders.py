"""Turns `run`'s flags, or the experiment file that they name, into a plan."""

import math
import os
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from offworld.cli.flags import given
from offworld.cli.play_flags import PlayFlags
from offworld.core.errors import UsageError
from offworld.core.keys import current_key
from offworld.players.spec import PlayerSpec, Price
from offworld.runs.experiment import Experiment, read_experiment
from offworld.runs.plan import Plan
from offworld.runs.planning import make_plan
from offworld.runs.spec import KEYS, RunSpec, parse_run_spec, split_names
from offworld.runs.toml_files import read_table


class Order(NamedTuple):
    plan: Plan
    out: Path
    max_cost: float | None
    jobs: int | None


def read_order(target: str, play: PlayFlags, own_flags: dict[str, Any]) -> Order:
    """`own_flags` are the command's flags that belong in an entry. One that was not given is None."""
    return order_of(target, play, read_wishes(target, play, own_flags))


def read_wishes(target: str, play: PlayFlags, own_flags: dict[str, Any]) -> Experiment:
    check_cost_limit(play.max_cost)
    if play.pilot and not play.dry_run:
        raise UsageError("--pilot only informs an estimate. Add --dry-run, or leave it out.")
    shared = {name: value for name, value in vars(play).items() if name in KEYS}
    entry_flags = given(**own_flags | shared | {"from": play.source} | play.options)
    if not is_experiment(target):
        entry = parse_run_spec({"world": target, "seeds": "1"} | entry_flags, "The flags", Path())
        return Experiment([entry], _models(entry, play.setting, play.price))
    for name in entry_flags | given(setting=play.setting, price=play.price):
        raise UsageError(f"--{name.replace('_', '-')} does not go with an experiment file. Set it in {target}.")
    return read_experiment(Path(target))


def order_of(target: str, play: PlayFlags, experiment: Experiment) -> Order:
    """`--out`, `--max-cost` and `--jobs` override a file's."""
    out = Path(os.path.expanduser(play.out or experiment.out or f"runs/{Path(target).stem}"))  # noqa: PTH111
    return Order(
        make_plan(experiment.runs, experiment.players, current_key(), out),
        out,
        experiment.max_cost if play.max_cost is None else play.max_cost,
        play.jobs or experiment.jobs,
    )


def is_experiment(target: str) -> bool:
    return target.lower().endswith(".toml")


def check_cost_limit(max_cost: float | None) -> None:
    if max_cost is not None and not 0 <= max_cost < math.inf:
        raise UsageError(f"--max-cost is a number of dollars, zero or more, not {max_cost}.")


def _models(entry: RunSpec, setting: list[str] | None, price: str | None) -> dict[str, PlayerSpec]:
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
