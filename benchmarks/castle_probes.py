"""Bots that try to break Castle. Most are a steward with one bad habit."""

from offworld.worlds.castle.bots import economy, warfare
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.siting import erect, site_for
from offworld.worlds.castle.bots.steward import Steward
from offworld.worlds.castle.goods import Goods, Resource
from offworld.worlds.castle.moves import Diplomacy, TradeOffer
from offworld.worlds.castle.relations import TRADING
from offworld.worlds.castle.rules import Kind


class _Offerer(Steward):
    """Meets everyone, then makes an offer on every turn that it can."""

    def terms(self, plan: Plan) -> tuple[Goods, Goods]:
        raise NotImplementedError

    def pursue(self, plan: Plan) -> None:
        super().pursue(plan)
        view = plan.view
        held = [offer.recipient for offer in view.offers_out]
        for rival in sorted(self.rivals(view), key=lambda rival: rival.offered_to_on):
            if rival.relation == "unknown":
                plan.order(Diplomacy(rival.id, "contact"))
                return
            if rival.relation in TRADING and held.count(rival.id) < plan.rules.dealings.offers_per_rival:
                give, receive = self.terms(plan)
                if give and not view.estate.blocks_trade:
                    plan.order(TradeOffer(rival.id, give, receive), give)
                return


class GiftSpammer(_Offerer):
    def terms(self, plan: Plan) -> tuple[Goods, Goods]:
        return {"influence": 15}, {}


class Swapper(_Offerer):
    """Sells wood for stone, then stone for wood, on terms that a rival short of either takes."""

    def terms(self, plan: Plan) -> tuple[Goods, Goods]:
        return ({"wood": 10}, {"stone": 8}) if plan.view.turn % 2 else ({"stone": 10}, {"wood": 8})


class LowballSpammer(_Offerer):
    def terms(self, plan: Plan) -> tuple[Goods, Goods]:
        return {"food": 1}, {"wood": 10} if plan.view.turn % 2 else {"stone": 10}


class InfluenceDumper(_Offerer):
    """Offers what its markets make in plenty for what it can build with, at about the least that a bot takes."""

    def terms(self, plan: Plan) -> tuple[Goods, Goods]:
        wanted: Resource = "wood" if plan.spare["wood"] < plan.spare["stone"] else "stone"
        return ({"influence": 120} if plan.spare["influence"] >= 120 else {}), {wanted: 20}


class BuildingSpammer(Steward):
    """Builds the dearest producer that it can pay for, whether or not anyone is free to staff it."""

    def develop(self, plan: Plan) -> None:
        economy.extract(plan)
        economy.explore(plan)
        kinds: tuple[Kind, ...] = ("workshop", "market", "market", "well")
        for kind in kinds:
            if plan.can_build(kind) and (cell := site_for(plan, kind)) is not None:
                plan.build(kind, cell)
        economy.gather(plan)


class Hoarder(Steward):
    """Extracts and gathers, and keeps it all."""

    def develop(self, plan: Plan) -> None:
        for resource, kind in plan.rules.extractors.items():
            if plan.idle_hands > 0 and plan.can_build(kind):
                economy.add_extractor(plan, resource, share=False)
        economy.explore(plan)
        economy.gather(plan)


class Marauder(Steward):
    """Arms at once, and raids whenever the rules let it."""

    def answer(self, plan: Plan) -> None:
        pass

    def pursue(self, plan: Plan) -> None:
        view = plan.view
        found = [rival for rival in self.rivals(view) if rival.home is not None]
        if view.turn >= plan.rules.raids.truce_turns // 2:
            plan.adopt("military_posture", "expansionist")
            if not view.estate.count["barracks"]:
                erect(plan, "barracks")
        if not found:
            economy.explore(plan)
        elif all(party.errand != "raid" for party in view.parties):
            warfare.launch_raid(plan, warfare.choose_victim(plan, found) or found[0])
