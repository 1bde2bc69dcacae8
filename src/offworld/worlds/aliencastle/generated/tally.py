"""Each turn's totals, beside the rulebook's. They are all the evidence that a colony gets, and name no cause."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from offworld.worlds.aliencastle.generated.topics import TOPIC_OF, Moment, Surroundings
from offworld.worlds.castle.basics.grid import Grid
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.quirks import Day, Toll
from offworld.worlds.castle.rules import Rules


class Output(NamedTuple):
    """The staffed jobs of one kind, what the rulebook says each makes, and what they make in all beyond that."""

    cells: tuple[int, ...]
    usual: tuple[int, ...]
    beyond: int


class Tally(NamedTuple):
    """`working` holds the colony's structures that count as neighbours. `tolls` are by topic."""

    moment: Moment
    working: tuple[tuple[Kind, int], ...]
    outputs: Mapping[Kind, Output]
    tolls: Mapping[str, int]


def take_tally(state: State, rulebook: Rules, colony: Colony, day: Day, toll: Toll, last: Tally | None) -> Tally:
    """An output rests only on its cells and on what works nearby, so most are as in the `last` tally."""
    structures = colony.estate.structures.values()
    working = tuple((each.kind, each.cell) for each in structures if each.working and each.kind in Surroundings._fields)
    earlier = last.outputs if last and last.working == working else {}
    staffed: dict[Kind, tuple[int, ...]] = dict.fromkeys(TOPIC_OF, ())
    for job in colony.crew.jobs[: colony.crew.workers]:
        if job.kind in staffed:
            staffed[job.kind] += (job.cell,)
    outputs = {}
    for kind, cells in staffed.items():
        if kind in earlier and earlier[kind].cells == cells:
            outputs[kind] = earlier[kind]
        elif cells:
            places = [state.place(colony, cell) for cell in cells]
            usual, true = (
                tuple(rules.output(kind, place, colony.knack, before).amount for before, place in enumerate(places))
                for rules in (rulebook, state.rules)
            )
            outputs[kind] = Output(cells, usual, sum(true) - sum(usual))
    tolls = {"food": toll.goods.get("food", 0), "water": toll.goods.get("water", 0), "sickness": toll.sickens}
    return Tally(Moment.of(day), working, outputs, tolls)


def tally_lines(tallies: Sequence[Tally], first: int, grid: Grid, in_full: bool = False) -> Iterator[str]:
    """From the tally at index `first`. An output is given only where it differs from the last one given of its kind.

    `in_full` lists the cells of its jobs, and the neighbours that began or ceased to work.
    """
    known: dict[Kind, tuple[frozenset[int], int]] = {}
    seen: set[tuple[Kind, int]] = set()
    working: tuple[tuple[Kind, int], ...] = ()
    for index, tally in enumerate(tallies):
        notes = [f"{name} {amount:+}" for name, amount in tally.tolls.items() if amount]
        if in_full and tally.working != working:
            notes += [f"{kind} {grid.name(cell)} works" for kind, cell in tally.working if (kind, cell) not in working]
            notes += [f"{kind} {grid.name(cell)} stops" for kind, cell in working if (kind, cell) not in tally.working]
            working = tally.working
        for kind, (cells, _, beyond) in tally.outputs.items():
            if known.get(kind) != (now := (frozenset(cells), beyond)):
                known[kind] = now
                new = [cell for cell in cells if (kind, cell) not in seen]
                seen.update((kind, cell) for cell in new)
                shown = " ".join(map(grid.name, cells if in_full else new))
                where = f" ({'' if in_full else 'new '}{shown})" if shown else ""
                notes.append(f"{len(cells)} {kind}{where} {beyond:+}")
        if index >= first:
            turn, *rest = tally.moment
            yield f"t{turn} {'/'.join(map(str, rest))}" + f": {'; '.join(notes)}" * bool(notes)
