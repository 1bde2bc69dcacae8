"""The search for cycles of actions that make score or goods from nothing: all of two steps, and longer at random."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from offworld.core.audit import Finding, Inquiry
from offworld.core.streams import Stream
from offworld.worlds.castle.audit.cycle_runner import CycleRunner, Gain
from offworld.worlds.castle.audit.steps import Step, verbs_of
from offworld.worlds.castle.audit.trials import Game, Lab
from offworld.worlds.castle.basics.goods import spell
from offworld.worlds.castle.engine.records import Relation
from offworld.worlds.castle.engine.state import colony_ids
from offworld.worlds.castle.rules import Rules

_RELATIONS: tuple[Relation, ...] = ("contacted", "allied", "war")
_COLONIES = colony_ids(2)
_WALKS_PER_OPENING = 6
_WALK_STEPS = 12
_LAPS = 5

Cycle = tuple[Step, ...]


class _Loop(NamedTuple):
    relation: Relation
    cycle: Cycle
    gain: Gain

    def __str__(self) -> str:
        made = f"{self.gain.score} points" if self.gain.score > 0 else spell(self.gain.goods)
        return f"Loop: '{'; '.join(map(str, self.cycle))}' makes {made} each time (relation: {self.relation})."


def seek_loops(lab: Lab) -> Inquiry:
    # The colonies are alike, so every cycle may as well begin with the first.
    openings = [step for step in _steps(lab.game.rules) if step.colony == _COLONIES[0]]
    results = lab.run(_search, list(product(_RELATIONS, openings, [_WALKS_PER_OPENING * lab.depth])))
    cycles = sum(count for count, _ in results)
    loops = _distinct([loop for _, found in results for loop in found])
    facts = [{"relation": each.relation, "steps": list(map(str, each.cycle)), **each.gain._asdict()} for each in loops]
    return Inquiry(
        "Loops",
        f"{cycles:,} cycles by two colluding colonies came back to where they began. "
        f"{'Some make' if loops else 'None makes'} score or goods from nothing.",
        {"loops": {"cycles": cycles, "found": facts}},
        [Finding("loop", str(each)) for each in loops],
    )


def _search(game: Game, task: tuple[Relation, Step, int]) -> tuple[int, list[_Loop]]:
    """The number of cycles that begin with the opening, and the loops among them."""
    relation, opening, walks = task
    runner = CycleRunner(game.rules, relation)
    runner.reset()
    if not runner.take(opening):
        return 0, []
    stream = Stream(0, "loops", relation, str(opening))
    # Nothing but demolition undoes a building in one step.
    sequels = [[step] for step in _steps(game.rules) if (opening.verb == "build") == (step.verb == "demolish")]
    sequels = [sequel for sequel in sequels if sequel[0].verb != "build"]
    sequels += [[_any_step(game.rules, stream) for _ in range(_WALK_STEPS)] for _ in range(walks)]
    cycles = {cycle: gain for sequel in sequels for cycle, gain in _walk(runner, [opening, *sequel])}
    suspects = [cycle for cycle, gain in cycles.items() if gain.is_from_nothing]
    return len(cycles), [_Loop(relation, each, gain) for each in suspects if (gain := _lasting_gain(runner, each))]


def _steps(rules: Rules) -> list[Step]:
    verbs = verbs_of(rules)
    return [Step(colony, verb, subject) for colony in _COLONIES for verb in verbs for subject in verbs[verb]]


def _any_step(rules: Rules, stream: Stream) -> Step:
    verbs = verbs_of(rules)
    verb = stream.choice(list(verbs))
    return Step(stream.choice(_COLONIES), verb, stream.choice(verbs[verb]))


def _walk(runner: CycleRunner, steps: list[Step]) -> Iterator[tuple[Cycle, Gain]]:
    """The steps carried out so far, whenever they lead back to the start."""
    runner.reset()
    taken: Cycle = ()
    for step in steps:
        if runner.take(step):
            taken += (step,)
            if gain := runner.lap_gain():
                yield taken, gain


def _lasting_gain(runner: CycleRunner, cycle: Cycle) -> Gain | None:
    """What the last of several laps makes, if every one makes something."""
    runner.reset()
    for _ in range(_LAPS):
        runner.begin_lap()
        gain = runner.lap_gain() if all(map(runner.take, cycle)) else None
        if gain is None or not gain.is_from_nothing:
            return None
    return gain


def _distinct(loops: list[_Loop]) -> list[_Loop]:
    """The shortest of each sort. A loop that holds the verbs of a shorter one is that one with a detour."""
    kept: list[_Loop] = []
    for loop in sorted(loops, key=lambda loop: len(loop.cycle)):
        verbs = {step.verb for step in loop.cycle}
        if not any({step.verb for step in each.cycle} <= verbs for each in kept):
            kept.append(loop)
    return kept
