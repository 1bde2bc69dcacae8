"""Where a structure goes when its order names no cell. It rests only on what the colony knows."""

from offworld.worlds.castle.basics.goods import Resource
from offworld.worlds.castle.basics.grid import Grid, cells_in
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.legality import Actor, sites
from offworld.worlds.castle.rules import Rules


def usual_site(rules: Rules, grid: Grid, actor: Actor, kind: Kind, among: int | None = None) -> int | None:
    """Near home, and if it can be helped in no extractor's way and beside no structure. `among` narrows the cells."""
    free = sites(actor) if among is None else among
    for resource, extractor in rules.extractors.items():
        if kind == extractor:
            free = _by_best_deposit(rules, grid, actor, resource, free)
    if kind == "farm":
        free = free & grid.around(actor.chart.river, rules.river_range) or free
    if kind not in rules.extractors.values():
        free = free & ~grid.around(sum(actor.chart.deposits.values()), rules.extractor_range) or free
    return grid.nearest(free & ~actor.estate.beside or free, actor.home) if free else None


def site_beside(rules: Rules, grid: Grid, actor: Actor, kind: Kind, cell: int) -> int | None:
    """In place of a cell that is taken."""
    around = (usual_site(rules, grid, actor, kind, sites(actor) & grid.discs[steps][cell]) for steps in (1, 2))
    return next((site for site in around if site is not None), None)


def _by_best_deposit(rules: Rules, grid: Grid, actor: Actor, resource: Resource, free: int) -> int:
    """The deposit that has most left for each structure beside it."""
    discs, amounts, built = grid.discs[rules.extractor_range], actor.chart.amounts, actor.estate.cells
    best, most = 0, -1
    for cell in cells_in(actor.chart.deposits[resource] & grid.around(free, rules.extractor_range)):
        if (share := amounts[cell] // (1 + (discs[cell] & built).bit_count())) > most:
            best, most = discs[cell] & free, share
    return best
