"""From the arguments of `run` to a plan, with the folder and the limits under which it is played."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from offworld.core.errors import UsageError
from offworld.core.files import PathLike
from offworld.core.keys import current_key
from offworld.planning.experiment import Experiment, read_experiment
from offworld.planning.plan import Plan
from offworld.planning.player_tables import read_player
from offworld.planning.resolving import make_plan
from offworld.planning.spec import RunSpec, parse_run_spec, split_names
from offworld.planning.sweep import sweep
from offworld.planning.tables import read_table
from offworld.players.kinds import kind_of
from offworld.players.spec import PlayerSpec, Price

# A player is named as by `--player`, or is a class. In a mapping it gets a name, and may be a `[players.NAME]` table.
Player = str | type
Players = Player | Sequence[Player] | Mapping[str, Player | Mapping[str, Any]]
Seeds = str | int | Iterable[int]


class Serving(NamedTuple):
    """How outside seats are served. `join_timeout` is the seconds after which a seat that nobody takes is a fault."""

    port: int | None = None
    host: str = "127.0.0.1"
    url: str | None = None
    join_timeout: float = 900.0


class Job(NamedTuple):
    plan: Plan
    out: Path
    max_cost: float | None = None
    jobs: int | None = None
    scheduler: str | None = None
    serving: Serving = Serving()


class Request(NamedTuple):
    """The arguments, checked and sorted. `job` plans them."""

    experiment: Experiment
    out: Path
    limits: dict[str, Any]

    def job(self) -> Job:
        plan = make_plan(self.experiment.runs, self.experiment.players, current_key(), self.out)
        return Job(plan, self.out, **self.limits)


def read_request(
    world: PathLike, players: Players | None, terms: Mapping[str, Any], needs_runs: bool = True
) -> Request:
    """`world` is a world or an experiment file. `out`, `max_cost` and `jobs` override a file's."""
    target, rest = os.fspath(world), {name: value for name, value in terms.items() if value is not None}
    out, max_cost, jobs, scheduler = (rest.pop(name, None) for name in ("out", "max_cost", "jobs", "scheduler"))
    serving = Serving(**{name: rest.pop(name) for name in Serving._fields if name in rest})
    check_cost_limit(max_cost)
    if jobs is not None and not (isinstance(jobs, int) and jobs >= 1):
        raise UsageError(f"jobs is a whole number from 1 up, not {jobs!r}.")
    if is_experiment(target):
        for name in [*(["players"] if players else []), *rest]:
            raise UsageError(f"`{name}` does not go with an experiment file. Set it in {target}.")
        experiment = read_experiment(Path(target), needs_runs)
    else:
        experiment = _experiment(target, players, rest)
    limits = {"max_cost": experiment.max_cost if max_cost is None else max_cost, "jobs": jobs or experiment.jobs}
    folder = Path(os.path.expanduser(out or experiment.out or f"runs/{Path(target).stem}"))  # noqa: PTH111
    return Request(experiment, folder, limits | {"scheduler": scheduler, "serving": serving})


def is_experiment(target: PathLike) -> bool:
    return os.fspath(target).lower().endswith(".toml")


def check_cost_limit(max_cost: float | None) -> None:
    if max_cost is not None and not 0 <= max_cost < math.inf:
        raise UsageError(f"The cost limit is a number of dollars, zero or more, not {max_cost}.")


def name_of(player: Player) -> str:
    return player if isinstance(player, str) else f"py:{player.__module__}:{player.__qualname__}"


def _experiment(world: str, players: Players | None, terms: dict[str, Any]) -> Experiment:
    settings, price = terms.pop("settings", None), terms.pop("price", None)
    named: dict[str, PlayerSpec] = {}
    if isinstance(players, Mapping):
        tables = {
            name: dict(each) if isinstance(each, Mapping) else {"model": name_of(each)}
            for name, each in players.items()
        }
        named = {name: read_player(table, f"The player {name!r}") for name, table in tables.items()}
    elif players:
        terms["player"] = list(map(name_of, [players] if isinstance(players, str | type) else players))
    if "sweep" in terms:
        named = sweep(terms.pop("sweep"), named, "The sweep").players
        if "player" in terms:
            terms["player"] += [name for name in named if name not in terms["player"]]
    for key in ("seats", "opponents"):
        if not isinstance(terms.get(key, ""), str):
            terms[key] = list(map(name_of, terms[key])) or "none"
    seeds = terms.pop("seeds", 1)
    source = terms.pop("source", None)
    terms |= {"seeds": seeds if isinstance(seeds, str | int) else list(map(int, seeds))}
    terms |= {"from": os.fspath(source)} if source else {}
    paths = {name: os.fspath(value) for name, value in terms.items() if isinstance(value, os.PathLike)}
    run = parse_run_spec({"world": world, **terms, **paths}, "The run", Path())
    return Experiment([run], _with_model_terms(run, named, settings, price) if settings or price else named)


def _with_model_terms(
    run: RunSpec, named: dict[str, PlayerSpec], settings: Mapping[str, Any] | None, price: Mapping[str, Any] | None
) -> dict[str, PlayerSpec]:
    """`settings` and `price` are for every model that has none of its own."""
    listed = (name for names in (run.player, run.seats, run.opponents) for name in split_names(names or []))
    specs = {name: PlayerSpec(name) for name in listed} | named
    models = {name: spec for name, spec in specs.items() if kind_of(spec).is_billed}
    if not models or not (run.player or run.seats or named):
        raise UsageError("Settings and prices are for language models, and no player is one.")
    rates = None if price is None else read_table(dict(price), Price, "The price")
    return named | {
        name: replace(spec, settings={**(settings or {}), **spec.settings}, price=spec.price or rates)
        for name, spec in models.items()
    }
