"""A task with a sample for each seed, its solver and its scorer."""

from collections.abc import Mapping
from typing import Any

from inspect_ai import Task
from inspect_ai._util.error import PrerequisiteError
from inspect_ai.dataset import Sample
from inspect_ai.model import get_model
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from rich.markup import escape

from offworld import worlds
from offworld.adapters.inspect.evaluation import Evaluation
from offworld.core.errors import Fault, UsageError

_RESULT = "offworld_result"
_IN_METADATA = ("floor", "won", "digest", "failure_rate", "axes", "milestones", "seat", "world_id", "key")


def make_task(world: str, seeds: object, options: Mapping[str, Any]) -> Task:
    try:
        evaluation = Evaluation(world, {"seeds": seeds, **options})
    except UsageError as mistake:
        # The one error that Inspect's command prints without a traceback.
        raise PrerequisiteError(escape(str(mistake))) from None
    series = evaluation.series

    @solver(name="play")
    def play() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            row = await evaluation.play(get_model(), state)
            state.store.set(_RESULT, {name: getattr(row, name) for name in ("score", *_IN_METADATA)})
            return state

        return solve

    samples = [Sample(f"{worlds.title(world)}, seed {seed}", id=seed) for seed in series.seeds]
    conditions = series.lineups[0].conditions
    return Task(
        samples,
        solver=play(),
        scorer=world_score(),
        epochs=series.repeats,
        version=conditions.world_id,
        metadata={"key": conditions.key, "options": conditions.options},
    )


@scorer(metrics=[mean(), stderr()])
def world_score() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        # Inspect also scores a sample that one of its limits has cut short.
        result = dict(state.store.get(_RESULT) or {})
        if not result:
            raise Fault("The episode was stopped before its end, and so has no score.")
        value = result.pop("score")
        return Score(value=value, explanation=f"The floor on this seed is {result['floor']:g}.", metadata=result)

    return score
