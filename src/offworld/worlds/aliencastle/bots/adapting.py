"""Makes use of known quirks. Castle's bots read every number from the rules, and this does the rest."""

from collections.abc import Iterator

from offworld.core.episode import Bot
from offworld.worlds.aliencastle.catalogue.people import GrowsWith, GrowsWithRoom, Spoils
from offworld.worlds.aliencastle.catalogue.production import NeverNear, OnlyNear
from offworld.worlds.aliencastle.view import AlienView, outputs_in
from offworld.worlds.castle.basics.goods import SUPPLIES, Goods
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.bots import economy
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.siting import erect
from offworld.worlds.castle.engine.moves import Build, Demolish, Move
from offworld.worlds.castle.engine.view import View

_TOO_LATE_TO_INVEST = 8
_VITAL = ("farm", "well")


def decide(bot: Bot, view: AlienView) -> Move:
    """The view's crew is its own, and is changed here."""
    if view.rules.quirks:
        _count_other_uses(view)
    move: Move = bot.decide(view)
    if not (move and view.rules.quirks):
        return move
    plan = Plan(view)
    if plan.turns_left > _TOO_LATE_TO_INVEST:
        _revive(plan)
        for kind in _lacking(view):
            erect(plan, kind)
    for action in move:
        if not isinstance(action, Build):
            plan.order(action)
        elif plan.can_build(action.structure):
            _build_well(plan, action.structure, action.cell(view.grid.size))
    economy.gather(plan)
    return plan.actions


def sites_for(plan: Plan, kind: Kind, wished: int) -> int:
    """Where a structure could go that was meant for the cell `wished`. An extractor stays by its deposit."""
    view, grid = plan.view, plan.grid
    sites = view.sites & ~plan.claimed
    for resource, extractor in view.rules.extractors.items():
        if kind == extractor:
            steps = view.rules.extractor_range
            sites &= grid.around(view.chart.deposits[resource] & grid.discs[steps][wished], steps)
    return sites


def _count_other_uses(view: AlienView) -> None:
    """Takes from the crew's output what the bot does not expect to be used up."""
    rules, crew = view.rules, view.crew
    usual: Goods = dict.fromkeys(SUPPLIES, rules.ration(view.folk.population, tight=False))
    needs = usual
    for quirk in rules.quirks:
        needs = quirk.needs(view.folk, view.estate, view.stock, needs)
    for resource in SUPPLIES:
        crew.output[resource] -= needs[resource] - usual[resource]
    outputs = outputs_in(view, rules)
    for job in crew.jobs[: crew.workers]:
        if job.resource and job.kind not in outputs.fixed and (inputs := outputs.at(job.kind, job.cell).inputs):
            for resource, amount in inputs.items():
                crew.output[resource] -= amount


def _revive(plan: Plan) -> None:
    """Gives a farm or well that makes nothing what it needs beside it, or else frees its worker."""
    view, grid = plan.view, plan.grid
    barren = [job for job in view.crew.jobs if job.kind in _VITAL and not job.amount]
    for quirk in view.rules.quirks:
        if isinstance(quirk, OnlyNear) and (cells := [job.cell for job in barren if job.kind == quirk.kind]):
            barren = [job for job in barren if job.kind != quirk.kind]
            sites = view.sites & ~plan.claimed & grid.around(sum(1 << cell for cell in cells), quirk.steps)
            if not sites or view.estate.count[quirk.partner] > view.estate.working[quirk.partner]:
                continue
            if not plan.can_build(quirk.partner):
                plan.set_aside(view.rules.costs[quirk.partner])
                continue
            served = {site: sum(grid.distance(site, cell) <= quirk.steps for cell in cells) for site in cells_in(sites)}
            plan.build(quirk.partner, max(served, key=served.__getitem__))
    if barren and len(view.crew.jobs) > view.folk.able:
        plan.order(Demolish(next(name for name, each in view.estate.structures.items() if each.cell == barren[0].cell)))


def _lacking(view: View) -> Iterator[Kind]:
    estate = view.estate
    for quirk in view.rules.quirks:
        match quirk:
            case GrowsWith(building) if not estate.count[building]:
                yield building
            case Spoils() if not estate.count["warehouse"] and view.turn > 2 * _TOO_LATE_TO_INVEST:
                yield "warehouse"
            case GrowsWithRoom(beds) if estate.housing - view.folk.population <= beds and not estate.rising["house"]:
                yield "house"


def _build_well(plan: Plan, kind: Kind, wished: int) -> None:
    """Builds as near to the cell as it can without a loss."""
    view = plan.view
    sites = sites_for(plan, kind, wished)
    sites = sites & ~_harmful(plan, kind) or sites
    if kind in view.rules.yields and kind not in (outputs := outputs_in(view, view.rules)).fixed:
        yields = {cell: outputs.at(kind, cell).amount for cell in cells_in(sites)}
        best = max(yields.values(), default=0)
        sites = sum(1 << cell for cell, amount in yields.items() if amount == best)
        if not best and any(job.kind == kind and not job.amount for job in view.crew.jobs) and kind in _VITAL:
            return
    if sites:
        apart = sites if sites >> wished & 1 else sites & ~view.estate.beside or sites
        plan.build(kind, plan.grid.nearest(apart, wished))


def _harmful(plan: Plan, kind: Kind) -> int:
    """The cells on which a structure of the kind would stop another, or be stopped by one that is rising."""
    view, cells = plan.view, 0
    rising = [(each.structure, each.cell(plan.grid.size)) for each in plan.actions if isinstance(each, Build)]
    for quirk in view.rules.quirks:
        if isinstance(quirk, NeverNear):
            for other, cell in [*rising, *((each.kind, each.cell) for each in view.estate.structures.values())]:
                if (kind, other) in ((quirk.kind, quirk.rival), (quirk.rival, quirk.kind)):
                    cells |= plan.grid.discs[quirk.steps][cell]
    return cells
