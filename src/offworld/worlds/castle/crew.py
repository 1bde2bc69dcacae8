"""Who works where. Workers are assigned by the rules, never by the player."""

from msgspec import Struct

from offworld.worlds.castle.estate import Estate
from offworld.worlds.castle.goods import Resource, Stock
from offworld.worlds.castle.grid import Grid
from offworld.worlds.castle.land import Land
from offworld.worlds.castle.rules import Kind, Rules


class Crew(Struct):
    """`output` is what needs no deposit or input, and `digs` lists (deposit's cell, resource, amount).

    `spent` counts the extractors with nothing left in range, which take no worker. `worth` is that of the cost of
    all staffed structures.
    """

    workers: int = 0
    vacancies: int = 0
    staffed: dict[Kind, int] = {}
    spent: dict[Kind, int] = {}
    output: Stock = {}
    digs: list[tuple[int, Resource, int]] = []
    worth: int = 0
    stale: bool = True


def assign(estate: Estate, able: int, land: Land, riverside: int, rules: Rules, grid: Grid) -> Crew:
    """Staffs the working structures kind by kind, in the rules' order."""
    crew = Crew(stale=False)
    for kind in rules.staffing:
        structures = estate.working[kind]
        if not structures:
            continue
        free = able - crew.workers
        jobs = len(structures)
        for resource, amount in rules.yields.get(kind, {}).items():
            if rules.extractors.get(resource) == kind:
                ranges, deposits = grid.discs[rules.extractor_range], land.deposits[resource]
                found = [near.bit_length() - 1 for each in structures if (near := ranges[each.cell] & deposits)]
                crew.spent[kind] = jobs - len(found)
                jobs = len(found)
                crew.digs += [(cell, resource, amount) for cell in found[:free]]
            elif kind not in rules.inputs:
                total = amount * min(jobs, free)
                if kind == "farm":
                    total += rules.river_bonus * min(free, sum([riverside >> farm.cell & 1 for farm in structures]))
                crew.output[resource] = crew.output.get(resource, 0) + total
        staffed = crew.staffed[kind] = min(jobs, free)
        crew.workers += staffed
        crew.vacancies += jobs - staffed
        crew.worth += staffed * rules.worth(rules.costs[kind])
    return crew
