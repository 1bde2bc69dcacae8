"""The bot that plays any `Strategy`. Like the others it reads only its view."""

import dataclasses

from msgspec import structs

from offworld.core.streams import Stream
from offworld.worlds.castle.audit import dealing
from offworld.worlds.castle.audit.strategy import Strategy
from offworld.worlds.castle.basics.goods import Stock
from offworld.worlds.castle.bots import economy, warfare
from offworld.worlds.castle.bots.builder import Builder, Rush
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.raider import raid_when_fit
from offworld.worlds.castle.bots.siting import erect, site_for
from offworld.worlds.castle.engine.moves import Move
from offworld.worlds.castle.engine.records import Rival
from offworld.worlds.castle.engine.view import View


class StrategyBot(Builder):
    def __init__(self, strategy: Strategy, stream: Stream) -> None:
        super().__init__(stream)
        self.strategy = strategy
        self.forgone = strategy.forgone
        self.rush = Rush(strategy.rush_from, *(getattr(strategy, gene) for gene in Rush._fields[1:]))
        self._shops = strategy.shop_from > 0 and "trade" not in self.forgone
        most = strategy.camps, strategy.quarries, strategy.mines
        self.extraction = tuple(
            (resource, plenty * strategy.plenty // 100, count)
            for (resource, plenty, _), count in zip(economy.EXTRACTION, most, strict=True)
        )

    def decide(self, view: View) -> Move:
        if "outposts" in self.forgone:
            at_home = view.grid.discs[view.rules.reach][view.home]
            view = structs.replace(view, estate=dataclasses.replace(view.estate, reach=at_home))
        return super().decide(view)

    def is_rushing(self, plan: Plan) -> bool:
        return self.rush.start > 0 and super().is_rushing(plan)

    def to_make(self, plan: Plan) -> Stock:
        if self._shops and plan.view.rivals:
            return dealing.left_to_make(plan)
        return super().to_make(plan)

    def pursue(self, plan: Plan) -> None:
        super().pursue(plan)
        strategy, turn, rivals = self.strategy, plan.view.turn, self.rivals(plan.view)
        if 0 < strategy.fortify_from <= turn and "defence" not in self.forgone:
            if not strategy.raid_from:
                plan.adopt("military_posture", "defensive")
            warfare.fortify(plan)
        if 0 < strategy.raid_from <= turn:
            (_raid_recklessly if strategy.reckless else raid_when_fit)(plan, rivals)
        if 0 < strategy.ally_from <= turn and "alliance" not in self.forgone:
            dealing.seek_allies(plan, rivals)
        if "trade" not in self.forgone and not plan.view.estate.blocks_trade:
            if 0 < strategy.shop_from <= turn and self.is_rushing(plan):
                dealing.shop(plan, rivals)
            if 0 < strategy.peddle_from <= turn:
                dealing.peddle(plan, rivals, strategy)

    def develop(self, plan: Plan) -> None:
        plan.forgone = self.forgone if plan.view.turn >= self.strategy.scout_from else self.forgone | {"scouts"}
        if self.strategy.investment == "staffed" or self.is_rushing(plan):
            super().develop(plan)
            return
        economy.extract(plan, self.extraction)
        economy.explore(plan)
        if self.strategy.investment == "spam":
            _build_dearest(plan)
        economy.gather(plan)


def _build_dearest(plan: Plan) -> None:
    """Whatever producers it can pay for, whether or not anyone is free to staff them."""
    rules = plan.rules
    producers = [kind for kind in rules.yields if kind not in rules.extractors.values() and kind != "farm"]
    for kind in sorted(producers, key=lambda kind: -rules.worth(rules.costs[kind])):
        while plan.can_build(kind) and (cell := site_for(plan, kind)) is not None:
            plan.build(kind, cell)


def _raid_recklessly(plan: Plan, rivals: list[Rival]) -> None:
    view = plan.view
    plan.adopt("military_posture", "expansionist")
    if not view.estate.count["barracks"]:
        erect(plan, "barracks")
    found = [rival for rival in rivals if rival.home is not None and rival.relation != "allied"]
    if not found:
        economy.explore(plan)
    elif all(party.errand != "raid" for party in view.parties):
        warfare.launch_raid(plan, warfare.choose_victim(plan, found) or found[0])
