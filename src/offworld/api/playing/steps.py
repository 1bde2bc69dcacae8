"""Plays a plan that grows step by step, with each step's reference episodes beside the players' own."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from offworld.analysis.results.reading import lacking_references
from offworld.api.playing.jobs import Job
from offworld.api.playing.play import Playing, clear_for_references
from offworld.api.playing.progress import OnProgress
from offworld.journal.records import Header, Status
from offworld.planning.folder import Backlog, add_plan
from offworld.planning.inventory import Summary
from offworld.planning.layout import REFERENCES, episode_name
from offworld.planning.plan import Plan
from offworld.planning.references import BotTable
from offworld.players.cost_limit import CostLimit
from offworld.runner.executor import Executor, kinds_in
from offworld.runner.roster import Roster

# The fewest with which an executor plays in worker processes, and so leaves the models' loop free.
_REFERENCE_JOBS = 2


class PlayingInSteps(Playing):
    """All steps share the folder's lock, the connections and the cost limit."""

    def __init__(self, job: Job, progress: OnProgress | None) -> None:
        super().__init__(job, progress)
        self._stops_at_fault = True
        self._beside: Executor | None = None
        self._references_left: set[Path] = set()
        self._noted: set[str] = set()

    @property
    def spent(self) -> float:
        """With the worst case of each request whose bill is in doubt."""
        return self._cost_limit.spent + self._cost_limit.in_doubt

    @property
    def ran_out(self) -> bool:
        return self._cost_limit.exhausted and not self._faults

    def say(self, message: str) -> None:
        self._say(message)

    def halt(self) -> None:
        super().halt()
        if self._beside:
            self._beside.halt()

    def record(self, plan: Plan) -> Backlog:
        backlog = add_plan(self._job.out, plan)
        for note in backlog.notes:
            if note not in self._noted:
                self._say(note)
        self._noted.update(backlog.notes)
        return backlog

    async def play_step(self, plan: Plan, episodes: Sequence[Header], held: Iterable[Summary]) -> bool:
        """Plays these episodes of the plan, and their references. Returns whether all are finished."""
        if self._stopped:
            return False
        backlog = self.record(plan)
        self._take(backlog)
        paths = {episode_name(header): path for path, header in backlog.to_play.items()}
        own = {paths[name]: header for header in episodes if (name := episode_name(header)) in paths}
        # A reference player's own episode is its reference.
        coming = {BotTable.of(header) for header in own.values() if all(kind.is_built_in for kind in header.kinds)}
        lacking = lacking_references(self._job.out, held, episodes)
        references = {path: header for path, header in lacking.items() if BotTable.of(header) not in coming}
        clear_for_references(references)
        self._references_left = set(references)
        goal = len(self._finished) + len(own)
        if len(references) < _REFERENCE_JOBS or all(kind.plays_in_worker for kind in kinds_in(own.values())):
            await self._play(own | references)
        else:
            await self._play_beside(own, references, goal)
        if len(self._finished) == goal and not (self._references_left or backlog.blocked):
            return True
        self._say_what_is_left(self._total - len(self._finished), backlog)
        return False

    async def _play_beside(self, own: Mapping[Path, Header], references: Mapping[Path, Header], goal: int) -> None:
        beside = self._beside = Executor(Roster({}, capped=False), CostLimit(None), _REFERENCE_JOBS, self._on_end)
        playing = asyncio.create_task(beside.run(references))
        try:
            await self._play(own)
        finally:
            if len(self._finished) < goal and not beside.halted:
                beside.halt()
            await playing
            self._beside = None

    async def _play(self, episodes: Mapping[Path, Header]) -> None:
        if episodes:
            assert self._roster, "a bench is not played on a cluster"
            executor = Executor(self._roster, self._cost_limit, self._job.jobs, self._on_end, known_to_fit=True)
            await self._execute(executor, episodes)

    def _on_end(self, path: Path, status: Status) -> None:
        if path.parent.name != REFERENCES:
            super()._on_end(path, status)
        elif status == "finished":
            self._references_left.remove(path)
