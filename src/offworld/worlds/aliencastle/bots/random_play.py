"""Legal play at random, aimed at one topic. The certificate uses it to look for a play in which a rule shows."""

from offworld.core.streams import Stream
from offworld.worlds.aliencastle.catalogue.kinds import Topic
from offworld.worlds.castle.basics.goods import Resource
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.bots import housekeeping
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.siting import outpost_site
from offworld.worlds.castle.engine.moves import Diplomacy, Move, Repair, Scout, TradeOffer
from offworld.worlds.castle.engine.view import View

_GATHERED: tuple[Resource, ...] = ("wood", "wood", "stone", "stone", "food", "water")


def random_move(view: View, topic: Topic, stream: Stream) -> Move:
    plan, deed = Plan(view), stream.choice(topic.deeds)
    mendable = [each for each in view.estate.damaged if not (each.burning or each.repair_left)]
    if deed == "repair" and mendable:
        plan.order(Repair(mendable[0].id), view.rules.repair_cost(mendable[0].kind))
    elif deed != "burn":
        housekeeping.tend_damage(plan)
    if deed == "scout" and view.folk.able > 1:
        plan.order(Scout(*view.grid.xy(view.home + 1)), view.rules.scout_cost)
    if deed == "trade":
        deal_at_random(plan, stream)
    if topic.buildings and plan.can_build(kind := stream.choice(topic.buildings)):
        _build(plan, kind, stream)
    for resource in stream.shuffled(_GATHERED):
        if view.stock[resource] < view.estate.store:
            plan.gather(resource)
    return plan.actions


def deal_at_random(plan: Plan, stream: Stream) -> None:
    """Meets a rival, and makes it an offer that is hard to refuse."""
    view = plan.view
    rivals = [rival for rival in view.rivals.values() if not rival.fallen and rival.relation != "war"]
    if not rivals or view.offers_out or view.estate.blocks_trade:
        return
    rival = stream.choice([each for each in rivals if each.relation != "unknown"] or rivals)
    if rival.relation == "unknown":
        plan.order(Diplomacy(rival.id, "contact"))
    else:
        plan.order(TradeOffer(rival.id, {"wood": 14}, {"influence": stream.between(9, 12)}), {"wood": 14})


def _build(plan: Plan, kind: Kind, stream: Stream) -> None:
    view, grid = plan.view, plan.grid
    sites = view.sites
    for resource, extractor in view.rules.extractors.items():
        if kind == extractor:
            sites &= grid.around(view.chart.deposits[resource], view.rules.extractor_range)
            if not sites and plan.can_build("farm") and (outpost := outpost_site(plan, resource)) is not None:
                plan.build("farm", outpost)
    if not sites:
        return
    newest = next(reversed(view.estate.structures.values())).cell
    choices = cells_in(sites & stream.choice([view.estate.beside, grid.discs[2][newest], sites]) or sites)
    toward_river = stream.chance(25)
    # The river runs through the middle of the map, whether or not the colony has seen it.
    middle = grid.nearest(view.chart.river, view.home) if view.chart.river else grid.size * (grid.size + 1) // 2
    plan.build(kind, grid.nearest(sites, middle) if toward_river else stream.choice(choices))
