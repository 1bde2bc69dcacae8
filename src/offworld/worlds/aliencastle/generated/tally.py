"""Each turn's totals, beside the rulebook's. They are all the evidence that a colony gets, and name no cause."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from offworld.worlds.aliencastle.generated.topics import OF_SITES, Moment, Surroundings
from offworld.worlds.castle.basics.grid import Grid
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.outputs import Outputs
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.quirks import Day, Toll
from offworld.worlds.castle.rules import Rules


class Output(NamedTuple):
    """The staffed jobs under one rule on sites, what the rulebook says each makes, and their total beyond that."""

    cells: tuple[int, ...]
    usual: tuple[int, ...]
    beyond: int


class Tally(NamedTuple):
    """`working` holds the colony's structures that count as neighbours. The rest are by topic."""

    moment: Moment
    working: tuple[tuple[Kind, int], ...]
    outputs: Mapping[str, Output]
    tolls: Mapping[str, int]


def take_tally(state: State, rulebook: Rules, colony: Colony, day: Day, toll: Toll, last: Tally | None) -> Tally:
    """An output rests only on its cells and on what works nearby, so most are as in the `last` tally."""
    structures = colony.estate.structures.values()
    working = tuple((each.kind, each.cell) for each in structures if each.working and each.kind in Surroundings._fields)
    earlier = last.outputs if last and last.working == working else {}
    jobs, outputs = colony.crew.jobs[: colony.crew.workers], {}
    both = [Outputs(rules, state.place(colony, colony.home), colony.knack) for rules in (rulebook, state.rules)]
    for topic in OF_SITES:
        own = [[job.cell for job in jobs if job.kind == kind] for kind in topic.kinds]
        cells = tuple(cell for each in own for cell in each)
        if topic.id in earlier and earlier[topic.id].cells == cells:
            outputs[topic.id] = earlier[topic.id]
        elif cells:
            usual, true = (
                tuple(
                    made.at(kind, cell, before).amount
                    for kind, each in zip(topic.kinds, own, strict=True)
                    for before, cell in enumerate(each)
                )
                for made in both
            )
            outputs[topic.id] = Output(cells, usual, sum(true) - sum(usual))
    tolls = {"food": toll.goods.get("food", 0), "water": toll.goods.get("water", 0), "sickness": toll.sickens}
    return Tally(Moment.of(day), working, outputs, tolls)


def tally_lines(tallies: Sequence[Tally], first: int, grid: Grid, in_full: bool = False) -> Iterator[str]:
    """From the tally at index `first`. An output is given only where it differs from the last one given for its rule.

    `in_full` lists the cells of its jobs, and the neighbours that began or ceased to work.
    """
    known: dict[str, tuple[frozenset[int], int]] = {}
    seen: set[tuple[str, int]] = set()
    working: tuple[tuple[Kind, int], ...] = ()
    for index, tally in enumerate(tallies):
        notes = [f"{name} {amount:+}" for name, amount in tally.tolls.items() if amount]
        if in_full and tally.working != working:
            notes += [f"{kind} {grid.name(cell)} works" for kind, cell in tally.working if (kind, cell) not in working]
            notes += [f"{kind} {grid.name(cell)} stops" for kind, cell in working if (kind, cell) not in tally.working]
            working = tally.working
        for topic, (cells, _, beyond) in tally.outputs.items():
            if known.get(topic) != (now := (frozenset(cells), beyond)):
                known[topic] = now
                new = [cell for cell in cells if (topic, cell) not in seen]
                seen.update((topic, cell) for cell in new)
                shown = " ".join(map(grid.name, cells if in_full else new))
                where = f" ({'' if in_full else 'new '}{shown})" if shown else ""
                notes.append(f"{len(cells)} {topic}{where} {beyond:+}")
        if index >= first:
            turn, *rest = tally.moment
            yield f"t{turn} {'/'.join(map(str, rest))}" + f": {'; '.join(notes)}" * bool(notes)
