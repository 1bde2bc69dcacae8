"""Every family of tasks."""

from offworld.worlds.aliencode.tasks.families import (
    dynamic,
    graphs,
    listings,
    lists,
    numbers,
    scans,
    simulations,
    tables,
    texts,
)
from offworld.worlds.aliencode.tasks.family import Family

FAMILIES = {
    declared.name: declared
    for module in (numbers, lists, scans, texts, tables, simulations, dynamic, graphs, listings)
    for declared in vars(module).values()
    if isinstance(declared, Family)
}
