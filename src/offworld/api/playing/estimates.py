"""What a run would take, without playing or writing anything."""

from typing import Any

import msgspec

from offworld.analysis.noise.pilot import Detectable, detectable_gaps
from offworld.api.playing.jobs import Job, Players, read_request
from offworld.api.reading.loading import PathLike, Results, loaded
from offworld.planning.folder import survey
from offworld.runner.estimate import Forecast, forecast


class Estimate(msgspec.Struct, frozen=True):
    """The totals are of the `episodes` left to play. `dollars` is None if a price is unknown.

    `detectable` has the smallest gap that each part of the plan can find, if there was a pilot.
    """

    episodes: int
    finished: int
    requests: int
    input_tokens: int
    output_tokens: int
    dollars: float | None
    spent: float
    max_cost: float | None
    out: str
    players: list[Forecast]
    detectable: list[Detectable]
    notes: list[str]


def estimate(
    world: PathLike, players: Players | None = None, *, pilot: Results | PathLike | None = None, **terms: Any
) -> Estimate:
    """Takes the arguments of `run`. It needs no key."""
    return estimate_job(read_request(world, players, terms).job(), pilot)


def estimate_job(job: Job, pilot: Results | PathLike | None) -> Estimate:
    backlog = survey(job.out, job.plan)
    shares = forecast(backlog.to_play.values())
    prices = {each.player: each.dollars and each.dollars / each.episodes for each in shares}
    return Estimate(
        episodes=len(backlog.to_play),
        finished=len(backlog.finished),
        requests=sum(each.requests for each in shares),
        input_tokens=sum(each.input_tokens for each in shares),
        output_tokens=sum(each.output_tokens for each in shares),
        dollars=None if None in prices.values() else sum(each.dollars or 0.0 for each in shares),
        spent=backlog.spent,
        max_cost=job.max_cost,
        out=str(job.out),
        players=shares,
        detectable=detectable_gaps(job.plan, loaded(pilot).source, prices, job.max_cost) if pilot else [],
        notes=backlog.notes,
    )
