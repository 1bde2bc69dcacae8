"""The sums that both the engine and a view's forecast make."""

from collections.abc import Iterable, Mapping

from offworld.worlds.castle.basics.goods import Stock
from offworld.worlds.castle.basics.kinds import KINDS, Kind
from offworld.worlds.castle.engine.crew import Crew
from offworld.worlds.castle.engine.estate import Estate, Structure
from offworld.worlds.castle.engine.moves import Setting
from offworld.worlds.castle.rules import Rules, Upkeep, Weather


def cells_by_kind(structures: Iterable[Structure]) -> dict[Kind, int]:
    cells = dict.fromkeys(KINDS, 0)
    for structure in structures:
        cells[structure.kind] |= 1 << structure.cell
    return cells


def neighbours_bonus(effects: Mapping[Kind, int], around: int, cells: Mapping[Kind, int]) -> int:
    """For a producer with those `effects`, which has the cells `around` it."""
    bonus = 0
    for kind in effects:
        if around & cells[kind]:
            bonus += effects[kind]
    return bonus


def stunt(made: Stock, weather: Weather) -> None:
    made["food"] = made["food"] * weather.farm_percent // 100
    made["water"] = made["water"] * weather.well_percent // 100


def neglect(made: Stock, rules: Rules, unpaid: int) -> None:
    """Takes from each gain what that many unpaid goods of upkeep cost."""
    percent = min(100, unpaid * rules.upkeep.loss_percent) if rules.upkeep else 0
    for resource, amount in made.items():
        if amount > 0:
            made[resource] -= amount * percent // 100


def upkeep_due(upkeep: Upkeep, crew: Crew, estate: Estate, posture: Setting) -> Stock:
    workers = crew.workers
    due: Stock = {}
    for resource, jobs in upkeep.jobs_per_unit.items():
        if workers >= jobs:
            due[resource] = workers // jobs
    if barracks := estate.working["barracks"]:
        for resource, amount in upkeep.barracks.items():
            due[resource] = due.get(resource, 0) + barracks * amount
    if posture != "peaceful":
        for resource, amount in upkeep.posture.items():
            due[resource] = due.get(resource, 0) + amount
    return due
