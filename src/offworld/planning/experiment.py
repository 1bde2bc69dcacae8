"""Experiment files: a plan with named players, in TOML."""

from pathlib import Path
from typing import Annotated

import msgspec

from offworld.core.errors import UsageError, unknown
from offworld.planning.player_tables import read_player
from offworld.planning.spec import RunSpec, parse_run_spec
from offworld.planning.sweep import sweep
from offworld.planning.tables import read_table, read_toml, underscored
from offworld.players.spec import PlayerSpec


class Experiment(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    runs: list[RunSpec]
    players: dict[str, PlayerSpec] = {}
    out: str | None = None
    max_cost: Annotated[float, msgspec.Meta(ge=0, le=1e9)] | None = None
    jobs: Annotated[int, msgspec.Meta(ge=1)] | None = None


def read_experiment(path: Path, needs_runs: bool = True) -> Experiment:
    document = underscored(read_toml(path, "an experiment file"))
    # Each table is read on its own, so that a message can say which one is wrong.
    if isinstance(players := document.get("players"), dict):
        document["players"] = {
            name: read_player(table, f"{path}, [players.{name}]", path.parent) for name, table in players.items()
        }
    runs = document.get("runs", [])
    if not isinstance(runs, list) or (needs_runs and not runs):
        raise UsageError(f"{path} needs a [[runs]] table, in double brackets, with a world and seeds.")
    document["runs"] = [
        parse_run_spec(run, f"{path}, [[runs]] number {n}", path.parent) for n, run in enumerate(runs, 1)
    ]
    grids = document.pop("sweep", [])
    for key in sorted(document.keys() - Experiment.__struct_fields__):
        raise UsageError(f"{path}: {unknown('key', key, [*Experiment.__struct_fields__, 'sweep'])}")
    experiment = read_table(document, Experiment, str(path))
    swept = sweep(grids, experiment.players, f"{path}, [sweep]", path.parent)
    return msgspec.structs.replace(experiment, players=swept.players, runs=list(map(swept.played_by, experiment.runs)))
