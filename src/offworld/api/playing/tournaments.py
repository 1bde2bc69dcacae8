"""Plays many players against each other, and rates them."""

from typing import Any

from msgspec.structs import replace

from offworld.analysis.tournament.standings import Tournament
from offworld.api.playing.jobs import Job, Players, Seeds, is_experiment, name_of, read_request
from offworld.api.playing.play import Playing
from offworld.api.playing.progress import OnProgress
from offworld.api.playing.waiting import wait_for
from offworld.api.reading.loading import PathLike
from offworld.core.errors import UsageError
from offworld.core.keys import current_key
from offworld.planning.tournament import plan_tournament

USUAL_SEEDS = 20


def tournament(
    world: PathLike,
    players: Players | None = None,
    *,
    seeds: Seeds | None = None,
    table_size: int | None = None,
    progress: OnProgress | None = None,
    **terms: Any,
) -> Tournament:
    """Takes the arguments of `run`, and seats the players in shared matches. The same call resumes.

    `world` may be an experiment file with one `[[runs]]` table, from whose players `players` then chooses.
    """
    playing = Playing(tournament_job(world, players, seeds, table_size, terms), progress)

    async def play() -> Tournament:
        result = (await playing.play()).tournament
        if result is None:
            raise UsageError("The folder's plan.json was changed during the tournament. Run the same command again.")
        return result

    return wait_for(play(), playing.halt)


def tournament_job(
    world: PathLike, players: Players | None, seeds: Seeds | None, table_size: int | None, terms: dict[str, Any]
) -> Job:
    from_file = is_experiment(world)
    seeds = f"1-{USUAL_SEEDS}" if seeds is None and not from_file else seeds
    request = read_request(world, None if from_file else players, terms | {"seeds": seeds})
    entry, *others = request.experiment.runs
    if others:
        raise UsageError(f"A tournament is on one world, and {world} has {len(others) + 1} [[runs]] tables. Keep one.")
    if from_file and players:
        entry = replace(entry, player=list(map(name_of, [players] if isinstance(players, str | type) else players)))
    plan = plan_tournament(entry, request.experiment.players, table_size, current_key(), request.out)
    return Job(plan, request.out, **request.limits)
