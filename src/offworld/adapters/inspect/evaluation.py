"""Plays a task's samples at Offworld's own table, so that they follow its protocol and leave its journals."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import msgspec
from inspect_ai.model import Model
from inspect_ai.solver import TaskState

from offworld.adapters.inspect.link import MODEL_ARGUMENTS, InspectLink, spec_of
from offworld.adapters.inspect.transcript import ShownTable
from offworld.adapters.settings import read_entry, read_options, refuse_other_opponents
from offworld.analysis.results.reading import rows_of
from offworld.analysis.results.rows import Row
from offworld.core.errors import Fault, JournalError, UsageError
from offworld.core.keys import current_key
from offworld.journal.file import open_journal, read_header
from offworld.planning.folder import take_folder
from offworld.planning.inventory import summarize
from offworld.planning.layout import EPISODES, episode_path, journal_paths
from offworld.planning.plan import Plan
from offworld.planning.player_tables import read_prompt
from offworld.planning.resolving import make_plan
from offworld.players.cost_limit import CostLimit
from offworld.players.model import ModelPlayer
from offworld.players.spec import PlayerSpec
from offworld.runner.episode import EpisodeRunner
from offworld.runner.table import stamped

_OF_RUN = ("seeds", "opponents", "repeats", "token_budget", "from")
_ANY_MODEL = PlayerSpec("inspect:model")


class _Own(msgspec.Struct):
    """The options that are no part of an entry. `player` names the model in the journals."""

    out: str | None = None
    player: str | int | None = None
    context_turns: Annotated[int, msgspec.Meta(ge=1)] | None = None
    system_prompt: Any = None


class Evaluation:
    def __init__(self, world: str, options: Mapping[str, Any]) -> None:
        """Raises `UsageError`. The model is not known until a sample is played."""
        # Inspect's command line splits a value at its commas.
        given = {name: ",".join(map(str, each)) if isinstance(each, list) else each for name, each in options.items()}
        self._own = read_options(given, _Own)
        self._prompt = read_prompt(self._own.system_prompt, "The options")
        rest = {name: value for name, value in given.items() if name not in _Own.__struct_fields__}
        self._entry = read_entry({"world": world}, rest, _OF_RUN)
        self._key = current_key()
        self._folder = Path(self._own.out).expanduser().resolve() if self._own.out else None
        self._taken: list[Plan] = []
        (self.series,) = self._plan(msgspec.structs.replace(_ANY_MODEL, system_prompt=self._prompt)).series

    async def play(self, model: Model, state: TaskState) -> Row:
        """Raises `Fault` unless the episode reaches its end."""
        if self._folder and state.epoch > self.series.repeats:
            # The folder's plan would not show that repeats were added, and its intervals depend on that.
            raise UsageError("With -T out, give -T repeats=N in place of --epochs.")
        spec = self._spec_of(model)
        plan = self._plan(spec)
        series = msgspec.structs.replace(plan.series[0], seeds=[int(state.sample_id)], repeats=state.epoch)
        *_, header = series.episodes()
        (seat,) = (seat for seat, assignment in header.seats.items() if assignment.evaluated)
        with self._folder_for(plan) as folder:
            path = episode_path(folder, header)
            with open_journal(path, stamped(header)) as (journal, records):
                table = ShownTable(journal, records, state)
                if table.header.seats[seat] != header.seats[seat]:
                    raise UsageError(f"{path} was played by another player of this name. Give each its own name.")
                await EpisodeRunner(table, {seat: ModelPlayer(InspectLink(model, spec), CostLimit(None)).play}).play()
            summary = summarize(path)
        assert summary
        (row,) = rows_of(summary)
        if row.score is None:
            raise Fault(row.fault or "The episode was stopped before its end.")
        return row

    def _spec_of(self, model: Model) -> PlayerSpec:
        """A player whose journals do not record the -M arguments, as those of version 0.1.0, goes on without them."""
        spec = msgspec.structs.replace(spec_of(model, self._own.context_turns), system_prompt=self._prompt)
        if str(self._own.player or spec.model) in self._without_arguments:
            del spec.settings[MODEL_ARGUMENTS]
        return spec

    @cached_property
    def _without_arguments(self) -> set[str]:
        players: set[str] = set()
        for path in journal_paths(self._folder) if self._folder and self._folder.is_dir() else ():
            with suppress(JournalError):
                assignments = read_header(path).seats.values()
                players.update(each.player for each in assignments if MODEL_ARGUMENTS not in each.spec.settings)
        return players

    def _plan(self, spec: PlayerSpec) -> Plan:
        name = str(self._own.player or spec.model)
        plan = make_plan([msgspec.structs.replace(self._entry, player=[name])], {name: spec}, self._key, self._folder)
        refuse_other_opponents(plan.series[0])
        return plan

    @contextmanager
    def _folder_for(self, plan: Plan) -> Iterator[Path]:
        if self._folder is None:
            with TemporaryDirectory() as scratch:
                (Path(scratch) / EPISODES).mkdir()
                yield Path(scratch)
            return
        if plan not in self._taken:
            # The lock is not kept, so that the models of one evaluation can share a folder. Journals have their own.
            with take_folder(self._folder, plan):
                self._taken.append(plan)
        yield self._folder
