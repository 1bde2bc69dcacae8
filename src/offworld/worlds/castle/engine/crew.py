"""Who works where. Jobs are filled kind by kind, in the colony's order of staffing."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from operator import attrgetter

from msgspec import Struct

from offworld.worlds.castle.basics.goods import RESOURCES, Resource, Stock
from offworld.worlds.castle.basics.kinds import KINDS, Kind

_RANK = attrgetter("rank")
# The rank of a job that is never staffed.
PAUSED = len(KINDS)


def rank_of(kind: Kind, staffing: Sequence[Kind]) -> int:
    return staffing.index(kind) if kind in staffing else PAUSED


class Job(Struct, eq=False, gc=False):
    """The post at one working structure. A lower `rank` is filled first, and `worth` is that of the structure's cost.

    It adds `amount` of `resource` each turn, taken from the cell `deposit` if it has one.
    """

    kind: Kind
    cell: int
    rank: int
    worth: int
    resource: Resource | None = None
    amount: int = 0
    deposit: int | None = None
    hands: int = 1


@dataclass(slots=True, eq=False)
class Crew:
    """The first `workers` of `jobs` are staffed. `posts` counts all jobs, and the fields after it the staffed ones.

    `output` is what needs no input, so long as the deposits of the `digs` last. `fitted_to` is the number of able
    people that the totals are right for. `in_teams` says that some job may take more than one of them.
    `thinned` holds the kinds that have lost a job since, so that those behind it have moved up.
    """

    jobs: list[Job] = field(default_factory=list)
    by_cell: dict[int, Job] = field(default_factory=dict)
    workers: int = 0
    fitted_to: int | None = None
    posts: dict[Kind, int] = field(default_factory=lambda: dict.fromkeys(KINDS, 0))
    staffed: dict[Kind, int] = field(default_factory=lambda: dict.fromkeys(KINDS, 0))
    output: Stock = field(default_factory=lambda: dict.fromkeys(RESOURCES, 0))
    digs: list[Job] = field(default_factory=list)
    worth: int = 0
    in_teams: bool = False
    thinned: tuple[Kind, ...] = ()

    @classmethod
    def of(cls, jobs: Sequence[Job], able: int) -> "Crew":
        """As if the jobs were posted in this order, and then fitted."""
        crew = cls(sorted(jobs, key=_RANK), {job.cell: job for job in jobs})
        for job in jobs:
            crew.posts[job.kind] += 1
            if job.hands > 1:
                crew.in_teams = True
        crew.fit(able)
        return crew

    def post(self, job: Job) -> None:
        """Call `fit` before the totals are next used."""
        place = bisect_right(self.jobs, job.rank, key=_RANK)
        self.jobs.insert(place, job)
        self.by_cell[job.cell] = job
        self.posts[job.kind] += 1
        if job.hands > 1:
            self.in_teams = True
        self.fitted_to = None
        if place < self.workers:
            self._staff(job)

    def cancel(self, cell: int) -> None:
        """Removes the job at a cell, if there is one. Call `fit` before the totals are next used."""
        job = self.by_cell.pop(cell, None)
        if job is None:
            return
        place = self.jobs.index(job)
        del self.jobs[place]
        self.posts[job.kind] -= 1
        self.fitted_to = None
        self.thinned += (job.kind,)
        if place < self.workers:
            self._vacate(job)

    def fit(self, able: int) -> None:
        """Staffs the jobs in order, up to the first for which too few able people are left."""
        jobs, self.fitted_to = self.jobs, able
        if self.in_teams:
            able = bisect_right(list(accumulate(job.hands for job in jobs)), able)
        while self.workers > able:
            self._vacate(jobs[self.workers - 1])
        if self.workers < able:
            for job in jobs[self.workers : able]:
                if job.rank == PAUSED:
                    break
                self._staff(job)

    def reorder(self, staffing: Sequence[Kind]) -> None:
        """Call `fit` before the totals are next used."""
        ranks = {kind: rank for rank, kind in enumerate(staffing)}
        for job in self.jobs:
            job.rank = ranks.get(job.kind, PAUSED)
        self.jobs.sort(key=_RANK)
        self.workers, self.worth, self.digs, self.fitted_to = 0, 0, [], None
        self.staffed, self.output = dict.fromkeys(KINDS, 0), dict.fromkeys(RESOURCES, 0)

    def rate(self, place: int, amount: int) -> None:
        """Sets what the job at that place in the order makes."""
        job = self.jobs[place]
        if job.resource and place < self.workers:
            self.output[job.resource] += amount - job.amount
        job.amount = amount

    def _staff(self, job: Job) -> None:
        self.workers += 1
        self.staffed[job.kind] += 1
        self.worth += job.worth
        if job.resource is not None:
            self.output[job.resource] += job.amount
        if job.deposit is not None:
            self.digs.append(job)

    def _vacate(self, job: Job) -> None:
        self.workers -= 1
        self.staffed[job.kind] -= 1
        self.worth -= job.worth
        if job.resource is not None:
            self.output[job.resource] -= job.amount
        if job.deposit is not None:
            self.digs.remove(job)
