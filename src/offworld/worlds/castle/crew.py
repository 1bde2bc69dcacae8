"""Who works where. Workers are assigned by the rules, never by the player."""

from bisect import bisect_right
from operator import attrgetter

from msgspec import Struct, field

from offworld.worlds.castle.goods import RESOURCES, Resource, Stock
from offworld.worlds.castle.rules import KINDS, Kind

_RANK = attrgetter("rank")


class Job(Struct, gc=False):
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


class Crew(Struct, gc=False):
    """The first `workers` of `jobs` are staffed. `posts` counts all jobs, and the fields after it the staffed ones.

    `output` is what needs no deposit and no input.
    """

    jobs: list[Job] = []
    workers: int = 0
    posts: dict[Kind, int] = field(default_factory=lambda: dict.fromkeys(KINDS, 0))
    staffed: dict[Kind, int] = field(default_factory=lambda: dict.fromkeys(KINDS, 0))
    output: Stock = field(default_factory=lambda: dict.fromkeys(RESOURCES, 0))
    digs: list[Job] = []
    worth: int = 0

    def post(self, job: Job) -> None:
        """Call `fit` before the totals are next used."""
        place = bisect_right(self.jobs, job.rank, key=_RANK)
        self.jobs.insert(place, job)
        self.posts[job.kind] += 1
        if place < self.workers:
            self._count(job, 1)

    def cancel(self, cell: int) -> None:
        """Removes the job at a cell, if there is one. Call `fit` before the totals are next used."""
        for place, job in enumerate(self.jobs):
            if job.cell == cell:
                del self.jobs[place]
                self.posts[job.kind] -= 1
                if place < self.workers:
                    self._count(job, -1)
                return

    def fit(self, able: int) -> None:
        """Staffs as many jobs as there are able people."""
        jobs = self.jobs
        while self.workers > able:
            self._count(jobs[self.workers - 1], -1)
        while self.workers < able and self.workers < len(jobs):
            self._count(jobs[self.workers], 1)

    def _count(self, job: Job, change: int) -> None:
        self.workers += change
        self.staffed[job.kind] += change
        self.worth += change * job.worth
        if job.deposit is None:
            if job.resource:
                self.output[job.resource] += change * job.amount
        elif change > 0:
            self.digs.append(job)
        else:
            self.digs.remove(job)
