"""Staffed structures produce."""

from offworld.worlds.castle.basics.goods import RESOURCES, Stock, covers
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.economy import neglect, stunt
from offworld.worlds.castle.engine.outputs import Outputs
from offworld.worlds.castle.engine.state import State


def produce(state: State) -> None:
    rules, weather = state.rules, state.weather
    for colony in state.living:
        crew = colony.crew
        if crew.fitted_to != colony.folk.able:
            state.staff(colony)
        if not crew.workers:
            continue
        if rules.quirks:
            made = _work_job_by_job(state, colony)
        else:
            made = crew.output.copy()
            if weather:
                stunt(made, weather)
            if crew.digs:
                state.extract(crew.digs, made)
            for kind, recipe in state.recipes:
                if crew.staffed[kind]:
                    recipe.convert(crew.staffed[kind], colony.stock, made)
        if colony.unpaid:
            neglect(made, rules, len(colony.unpaid))
        _store(colony, made)


def _work_job_by_job(state: State, colony: Colony) -> Stock:
    """With quirks no output is steady. Each job may use what those before it have made."""
    rules, crew, weather = state.rules, colony.crew, state.weather
    # What the weather has yet to cut is not at hand for a later job.
    weathered = ("food", "water") if weather and weather.well_percent != 100 else ("food",)
    made, at_hand = dict.fromkeys(RESOURCES, 0), colony.stock.copy()
    supplies: Stock = {"food": 0, "water": 0}
    counts = dict.fromkeys(rules.staffing, 0)
    outputs = Outputs(rules, state.place(colony, colony.home), colony.knack)
    for job in crew.jobs[: crew.workers]:
        # The deposit may have run out under an earlier job.
        if (kind := job.kind) not in rules.yields or job.cell not in crew.by_cell:
            continue
        if (output := outputs.fixed.get(kind)) is None:
            output = outputs.at(kind, job.cell, counts[kind])
            counts[kind] += 1
        if not output.amount:
            continue
        if output.inputs:
            if not covers(at_hand, output.inputs):
                continue
            for resource, amount in output.inputs.items():
                made[resource] -= amount
                at_hand[resource] -= amount
        amount = output.amount if job.deposit is None else state.dig(job.deposit, output.amount)
        if output.resource in weathered:
            supplies[output.resource] += amount
        else:
            made[output.resource] += amount
            at_hand[output.resource] += amount
    if weather:
        stunt(supplies, weather)
    for resource, amount in supplies.items():
        made[resource] += amount
    return made


def _store(colony: Colony, made: Stock) -> None:
    """Does what `Colony.gain` does, spelled out because a loop takes twice as long.

    `made` holds every resource, in the order of `RESOURCES`.
    """
    stock, store = colony.stock, colony.estate.store
    food, water, wood, stone, ore, tools, influence = made.values()
    if (held := stock["food"]) + food > store:
        food = made["food"] = store - held if held < store else min(0, food)
    stock["food"] = held + food
    if (held := stock["water"]) + water > store:
        water = made["water"] = store - held if held < store else min(0, water)
    stock["water"] = held + water
    stock["wood"] += wood
    stock["stone"] += stone
    stock["influence"] += influence
    if ore or tools:
        stock["ore"] += ore
        stock["tools"] += tools
    colony.ledger.append(("production", made, 1))
