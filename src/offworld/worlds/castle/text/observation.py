"""The observation: all that a player needs for a turn, with no earlier one in mind."""

from collections.abc import Iterator

from offworld.worlds.castle.basics.goods import RESOURCES, spell
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.basics.kinds import KINDS
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.text.dealings import dealing_lines
from offworld.worlds.castle.text.pages import listed
from offworld.worlds.castle.text.results import last_turn, order_text, since_asked

_ENDINGS = {
    "monument": "a monument is finished",
    "survivor": "one colony is left",
    "extinction": "no colony is left",
    "turns": "the last turn is played",
}
_SPELLS_SHOWN = 3
_DEPOSITS_SHOWN = 4


def observation(view: View) -> list[str]:
    """Where an order may leave its site open, structures are counted here and listed by `map`."""
    queueing = view.rules.queueing
    happened = (
        since_asked(view.agenda.unread, not view.knows_rules)
        if queueing
        else last_turn(view.results, view.ledger, view.news)
    )
    lines = [_heading(view), *happened, *_colony(view)]
    if view.standings:
        ranked = sorted(view.standings.items(), key=lambda standing: -standing[1])
        lines += listed("Final scores", [f"{name} {score}" for name, score in ranked])
    if view.ending or not view.folk.population:
        return lines
    if queueing:
        return [*lines, *_estate(view), *_deposits(view), *_beyond_reach(view), *_orders(view), *dealing_lines(view)]
    return [*lines, *structure_lines(view), *_deposits(view), *_free_sites(view), *dealing_lines(view)]


def _heading(view: View) -> str:
    if not view.folk.population:
        return f"Match over for you, {view.id}: your colony has died out."
    if view.ending:
        winner = f" Winner: {view.winner}." if view.winner else ""
        return f"Match over after turn {view.turn}: {_ENDINGS[view.ending]}. You are {view.id}.{winner}"
    reasons = ", ".join(dict.fromkeys(view.agenda.alerts)) if view.rules.queueing else ""
    heading = f"Turn {view.turn} of {view.scenario.turns}. You are {view.id}. Actions: {view.slots}. {forecast(view)}"
    return heading.strip() + f" Alert: {reasons}." * bool(reasons)


def forecast(view: View) -> str:
    if not view.spells:
        return ""
    if view.scenario.seasons:
        spells = (f"{each.weather.name} {each.first}-{each.last}" for each in view.spells[:_SPELLS_SHOWN])
        return f"Weather: {'' if view.weather else 'mild; '}{', '.join(spells)}."
    if view.weather:
        return f"Weather: {view.weather.name} through turn {view.spells[0].last}."
    return f"Weather: mild, {view.spells[0].weather.name} from turn {view.spells[0].first}."


def _colony(view: View) -> Iterator[str]:
    folk, income = view.folk, view.income() if view.knows_rules else dict.fromkeys(RESOURCES, 0)
    stock = ", ".join(
        f"{each} {view.stock[each]}" + (f" ({income[each]:+})" * bool(income[each])) for each in RESOURCES
    )
    unpaid = f" Upkeep unpaid: {', '.join(view.unpaid)}." * bool(view.unpaid)
    yield f"Stock{' (per turn)' * view.knows_rules}: {stock}. Store {view.estate.store}.{unpaid}"
    troubles = {"sick": folk.sick, "injured": folk.injured, "away": folk.away, "hunger": folk.hunger}
    details = "".join(f", {name} {count}" for name, count in troubles.items() if count)
    jobs = len(view.crew.jobs)
    room = f"Housing {view.estate.housing}.{_growth(view)}"
    yield f"People {folk.population}: able {folk.able}{details}. Jobs {jobs}. {room}"
    policies = ", ".join(
        f"{policy} {setting}" + (f" (fixed until turn {free_on})" if free_on > view.turn else "")
        for (policy, setting), free_on in zip(view.policies.items(), view.policies_free_on.values(), strict=True)
    )
    forces = view.forces
    attack = f", attack {forces['attack']}" * bool(view.rules.pacts)
    yield f"Policy: {policies}. Defence {forces['defence']}{attack}."
    yield _score(view)
    yield from listed(
        "Parties",
        [
            f"{party.errand} at {view.grid.name(party.cell)} going "
            + (f"to {view.grid.name(party.route[party.turning_step])}" if party.step < party.turning_step else "home")
            for party in view.parties
        ],
    )


def _growth(view: View) -> str:
    growth, folk = view.rules.people.growth, view.folk
    if not (growth and folk.population):
        return ""
    rate = min(view.stock["food"], view.stock["water"], growth.most_a_turn * folk.population) // folk.population
    halted = (
        "no room" if folk.population >= view.estate.housing else "rationed" * (view.policies["rationing"] == "tight")
    )
    return f" Growth {view.growth}/{growth.per_birth} ({halted or f'{rate:+}'})."


def _score(view: View) -> str:
    if view.rules.stages:
        return f"Score {view.score}: {', '.join(f'{name} {n}' for name, n in view.score_parts.items() if n)}."
    built_monument = view.ending == "monument" and view.winner in (view.id, None)
    return f"Score {view.score}{', before the monument bonus' * built_monument}."


def _estate(view: View) -> Iterator[str]:
    rules, crew, estate = view.rules, view.crew, view.estate
    jobs = []
    for kind in dict.fromkeys((*view.agenda.staffing, *rules.staffing)):
        posts = crew.posts[kind]
        text = f"{kind} {posts}" if crew.staffed[kind] == posts else f"{kind} {crew.staffed[kind]} of {posts}"
        notes = ["paused"] * (kind not in view.agenda.staffing)
        if kind in rules.yields and view.knows_rules:
            usual = rules.amount(kind, False, view.knack, posts + estate.rising[kind])
            made = sum(job.amount for job in crew.jobs if job.kind == kind and job.resource)
            notes.append(f"+{made}, next +{usual}" if made else f"next +{usual}")
        if posts or notes:
            jobs.append(text + f" ({', '.join(notes)})" * bool(notes))
    yield from listed("Staffed, in order", jobs, ", ")
    others = [
        f"{kind} {estate.working[kind]}" for kind in KINDS[1:] if estate.working[kind] and kind not in rules.staffing
    ]
    dry = sum(map(view.is_dry, estate.structures.values()))
    yield from listed("Also working", others + [f"dry {dry}"] * bool(dry), ", ")
    rising = [f"{each.kind} in {each.build_left}" for each in estate.sites if each not in estate.damaged]
    yield from listed("Ready", rising, ", ")
    harmed = (each for each in estate.damaged if each.burning or not view.is_dry(each))
    yield from listed("Damaged", [f"{each.kind} {_structure(view, each)}" for each in harmed])


def _orders(view: View) -> Iterator[str]:
    agenda = view.agenda
    standing = ["douse"] * agenda.douse + ["repair"] * agenda.repair + ["quiet"] * agenda.quiet
    standing += [f"gather {agenda.gather}"] * bool(agenda.gather) + [f"keep {spell(agenda.keep)}"] * any(
        agenda.keep.values()
    )
    yield from listed("Standing", standing)
    yield from listed(
        f"Queue (held up: {agenda.held_up_by})" if agenda.held_up_by else "Queue",
        [_queued(view, each) for each in agenda.queue],
    )


def _queued(view: View, queued: moves.Queued) -> str:
    return order_text(queued.action) + f" from t{queued.from_turn}" * (queued.from_turn > view.turn)


def structure_lines(view: View) -> Iterator[str]:
    yield "Structures (id@x,y):"
    for kind in KINDS:
        if view.estate.count[kind]:
            own = [_structure(view, each) for each in view.estate.structures.values() if each.kind == kind]
            yield from listed(kind, own, " ")


def _structure(view: View, structure: Structure) -> str:
    rules, notes = view.rules, []
    if structure.burning:
        notes.append("ON FIRE")
    if structure.condition < rules.damage.full_condition:
        notes.append(f"condition {structure.condition}" + ", stopped" * (not structure.is_sound(rules)))
    if structure.repair_left:
        notes.append(f"repaired in {structure.repair_left}")
    if structure.build_left:
        notes.append(f"ready in {structure.build_left}")
    if view.is_dry(structure):
        notes.append("dry")
    if rules.neighbours and (job := view.crew.by_cell.get(structure.cell)) and job.resource:
        notes.append(f"+{job.amount}")
    return f"{structure.id}@{view.grid.name(structure.cell)}" + (f"({', '.join(notes)})" if notes else "")


def _deposits(view: View) -> Iterator[str]:
    grid, chart, workable = view.grid, view.chart, view.workable
    brief = view.rules.queueing is not None
    unseen = ~chart.visible if brief else 0
    yield "Most in reach (? unseen now):" if brief else "In reach (x,y=amount):"
    for resource, cells in chart.deposits.items():
        shown = list(cells_in(cells & workable))
        if brief:
            shown = sorted(shown, key=lambda cell: -chart.amounts[cell])[: 1 if resource == "food" else _DEPOSITS_SHOWN]
        deposits = [f"{grid.name(cell)}={chart.amounts[cell]}" + "?" * (unseen >> cell & 1) for cell in shown]
        yield from listed(resource, deposits, " ")
    yield from listed("water", _nearest(view, chart.river & workable, 1), " ")


def _beyond_reach(view: View) -> Iterator[str]:
    grid, chart = view.grid, view.chart
    far = {resource: chart.deposits[resource] & ~view.workable for resource in view.rules.extractors}
    nearest = {resource: grid.nearest(cells, view.home) for resource, cells in far.items() if cells}
    deposits = [f"{resource} {grid.name(cell)}={chart.amounts[cell]}" for resource, cell in nearest.items()]
    yield from listed(f"Home {grid.name(view.home)}. Nearest out of reach", deposits or ["none seen"])


def _free_sites(view: View) -> Iterator[str]:
    grid, chart, rules, sites = view.grid, view.chart, view.rules, view.sites
    suggestions = {"any": (sites, 3), "by river": (sites & grid.around(chart.river, rules.river_range), 2)}
    for resource in rules.extractors:
        suggestions[f"by {resource}"] = (sites & grid.around(chart.deposits[resource], rules.extractor_range), 2)
    apart = ~view.estate.beside
    yield from listed(
        "Some free sites",
        [
            f"{label} {' '.join(_nearest(view, cells & apart or cells, count))}"
            for label, (cells, count) in suggestions.items()
            if cells
        ],
    )


def _nearest(view: View, cells: int, count: int) -> list[str]:
    """Up to `count` of the cells, closest to home first, no two of them side by side."""
    names: list[str] = []
    while cells and len(names) < count:
        cell = view.grid.nearest(cells, view.home)
        cells &= ~view.grid.discs[1][cell]
        names.append(view.grid.name(cell))
    return names
