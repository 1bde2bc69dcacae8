"""The planner, whose score is skill 100."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from offworld.core.streams import Stream
from offworld.worlds.castle.basics.goods import SUPPLIES, Resource, covers
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.moves import Build, Move, Orders, Queued, SetJobs, SetPolicy, Standing
from offworld.worlds.castle.engine.siting import usual_site
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.appraisal import Deal
from offworld.worlds.castle.governors.bargaining import Bargainer
from offworld.worlds.castle.governors.governor import Governor
from offworld.worlds.castle.governors.planner.forecast import Forecast
from offworld.worlds.castle.governors.planner.market import LOTS, Market, glut_swap, natural_swap
from offworld.worlds.castle.governors.planner.plans import ITEMS, SWAPS, Columns, Integers, improve
from offworld.worlds.castle.governors.planner.prospects import pact_flows
from offworld.worlds.castle.governors.planner.rollouts import Day
from offworld.worlds.castle.governors.planner.sites import Surveyor
from offworld.worlds.castle.governors.planner.sketch import Sketch
from offworld.worlds.castle.governors.strategy import Character, Strategy
from offworld.worlds.castle.governors.works import PERIOD, scouting

# In imagined turns, for a whole match.
BUDGET = 11_000_000
CHARACTER = Character(haggles=False)

_WIDTH = 512
# The first decision has no plan to start from, so it gets this many decisions' rounds.
_FIRST_SHARE = 5
# The percent chance of a raid in a few turns, and what each rival that has raided adds.
_THREAT, _THREAT_PER_RAIDER = 30, 25
_TOLERANCE, _ROUNDS_FOR_A_DEAL = 300, 2
_TURNS_OF_SUPPLIES = 4
_SITES_AHEAD, _ITEMS_PER_HOUSE, _SITINGS_PER_ROUND = 16, 6, 50


class Planner(Governor):
    """At each decision it improves a plan for the whole rest of the match, and gives the orders for its first turns.

    It judges a deal by what the plan scores with it. Its budget is counted in imagined turns and never in seconds, so
    it plays alike on every machine.
    """

    quiet = True

    def __init__(self, stream: Stream, character: Character = CHARACTER, budget: int = BUDGET) -> None:
        super().__init__(stream, Strategy(), character)
        self.turns_played = 0
        self._budget = budget
        self._market, self._surveyor = Market(), Surveyor()
        self._plan: Integers | None = None
        # A second plan, for a large monument, which takes over if it comes to score more.
        self._hope: Integers | None = None
        self._forecast: Forecast | None = None
        self._rounds = 0

    def decide(self, view: View) -> Move:
        self._forecast = None
        move = super().decide(view)
        if self._forecast:
            self.turns_played += self._forecast.turns_played
        return move

    def prepare(self, view: View) -> None:
        """Spends half of the decision's rounds. The rest come once its dealings have taken their actions and goods."""
        columns, forgone = Columns(view.scenario.turns, PERIOD), self.character.forgone
        living = [rival for rival in view.rivals.values() if not rival.fallen]
        self._market.learn(view)
        found = "scouts" not in forgone or any(rival.home is not None for rival in living)
        swaps = self._market.expected(view, found) if self.deals and living else {}
        threat = _THREAT + _THREAT_PER_RAIDER * sum(rival.raided_us_on > 0 for rival in living) if living else 0
        flows = pact_flows(view, {rival.id for rival in living if self._memory.trusts(view, rival.id)})
        self._forecast = Forecast(Sketch(view, swaps, "defence" not in forgone), columns, threat, flows)

        left, shares = view.scenario.turns - view.turn + 1, _FIRST_SHARE if self._plan is None else 1
        to_come = sum(range(left, 0, -PERIOD)) + (shares - 1) * left
        self._rounds = min(view.scenario.turns // 3, max(0, self._budget - self.turns_played) // (to_come * _WIDTH))
        if self._plan is None:
            self._plan, *hopes = self._improve(
                columns.first_plans(view.turn, natural_swap(view) * bool(swaps)), (shares - 1) * self._rounds
            )
            self._hope = hopes[int(self._forecast.merit(np.array(hopes), 0).argmax())]
        unbuilt = (each.action.structure for each in view.agenda.queue if isinstance(each.action, Build))
        columns.put_first(self._plan, [1 + ITEMS.index(kind) for kind in unbuilt if kind in ITEMS], view.turn)
        if self._hope is None:
            (self._plan,) = self._improve([self._plan], self._rounds - self._rounds // 2)
            return
        plans = self._improve([self._plan, self._hope], self._rounds)
        self._plan, self._hope = plans[int(self._forecast.merit(np.array(plans)).argmax())].copy(), plans[1]
        stages = view.rules.stages
        if (
            not stages
            or 3 * self._forecast.stages(self._plan) > 2 * stages.count
            or 3 * view.turn > 2 * view.scenario.turns
        ):
            self._hope = None

    def _improve(self, starts: Sequence[Integers], rounds: int) -> list[Integers]:
        """All but the first are judged with hope of a whole monument."""
        forecast = self._forecast
        assert forecast
        judge = partial(forecast.merit, sober_percent=100 // len(starts))
        return improve(forecast.columns, starts, forecast.view.turn, judge, rounds, _WIDTH)

    def accepts(self, deal: Deal) -> bool:
        """What is not goods, such as a promise of peace, is beyond its forecast."""
        forecast, plan = self._forecast, self._plan
        if forecast is None or plan is None or not any(sign > 0 for _, _, sign in deal.flows):
            return super().accepts(deal)
        before, flows = forecast.merit(plan[None])[0], forecast.flows
        forecast.flows = [*flows, *deal.flows]
        # The plan has no use yet for what it did not expect, so it gets a chance to find one.
        (adapted,) = self._improve([plan], min(self._rounds, _ROUNDS_FOR_A_DEAL))
        if forecast.merit(adapted[None])[0] <= before - (deal.gain > 0) * _TOLERANCE:
            forecast.flows = flows
            return False
        self._plan = adapted
        return True

    def buy(self, bargainer: Bargainer) -> None:
        view, forecast = bargainer.view, self._forecast
        assert forecast and self._plan is not None
        index = int(self._plan[forecast.columns.trade(view.turn)])
        if view.estate.blocks_trade or not (index := index or glut_swap(view, bargainer.values)):
            return
        good, _, count = SWAPS[index - 1]
        for seller in bargainer.sellers_of(good)[: min(count, bargainer.slots)]:
            offers = (self._market.offer(view, index, lot) for lot in LOTS)
            if swap := next((each for each in offers if covers(bargainer.stock, each.give)), None):
                bargainer.offer(seller, swap)
                self._market.asked_for = good
                forecast.note_offer(swap)

    def give_orders(self, view: View, slots_taken: int) -> Orders:
        forecast = self._forecast
        assert forecast and self._plan is not None
        if _is_in_want(view):
            return super().give_orders(view, slots_taken)
        columns, chores = forecast.columns, list(self._chores(view))
        forecast.settle_dealings(slots_taken + len(chores))
        self._plan = plan = self._improve([self._plan], self._rounds // 2)[0]
        days = forecast.opening(plan)
        columns.put_first(plan, days[-1].waiting, view.turn + PERIOD)
        ahead = plan[columns.cell(view.turn + PERIOD) : columns.cells]
        later: list[Kind] = [ITEMS[item - 1] for item in ahead[ahead > 0][:_SITES_AHEAD]]
        for place in range(_ITEMS_PER_HOUSE // 2, len(later) * (plan[Columns.HOUSES] > view.turn), _ITEMS_PER_HOUSE):
            later.insert(place, "house")
        near = [good for good in view.rules.extractors if view.chart.deposits[good] & view.estate.reach]
        gather: Resource = min(near, key=lambda good: view.stock[good] + 20 * (good == "ore")) if near else "water"
        standing = Standing("firefighting" not in self.character.forgone, True, gather, {}, self.quiet)
        builds = sorted(self._builds(view, days, later), key=lambda each: not _is_stage(each))
        stages = sum(map(_is_stage, builds))
        return Orders([*_jobs(view, days), *builds[:stages], *chores, *builds[stages:]], view.turn + PERIOD, standing)

    def _chores(self, view: View) -> Iterator[Queued]:
        forgone = self.character.forgone
        fed = view.stock["food"] > 3 * view.rules.scout_cost.get("food", 0)
        if "scouts" not in forgone and fed and (scout := scouting(view, self.strategy)):
            yield Queued(scout)
        if view.policies["rationing"] == "tight" and view.turn >= view.policies_free_on["rationing"]:
            yield Queued(SetPolicy("rationing", "normal"))
        guarded = "defence" not in forgone and view.rivals and view.turn > view.rules.raids.truce_turns
        if guarded and view.policies["military_posture"] == "peaceful":
            yield Queued(SetPolicy("military_posture", "defensive"))

    def _builds(self, view: View, days: Sequence[Day], later: Sequence[Kind]) -> Iterator[Queued]:
        gated = view.estate.count["gate"] > 0
        due: list[tuple[Kind, int]] = []
        for day, turn in enumerate(days):
            for kind in turn.builds:
                if kind == "wall" and not gated:
                    kind, gated = "gate", True
                if kind not in ("wall", "gate", "barracks") or "defence" not in self.character.forgone:
                    due.append((kind, view.turn + day))
        steps = _SITINGS_PER_ROUND * self._rounds * (_FIRST_SHARE if view.turn == 1 else 1)
        sites = self._surveyor.choose(view, [*(kind for kind, _ in due), *later], len(due), steps)
        for (kind, turn_due), cell in zip(due, sites, strict=True):
            if cell is not None:
                yield Queued(Build(kind, *view.grid.xy(cell)), turn_due)
            elif usual_site(view.rules, view.grid, view, kind) is not None:
                yield Queued(Build(kind), turn_due)


def _is_in_want(view: View) -> bool:
    """The sketch knows nothing of hunger, so a governor's rules take over when supplies are about to run out."""
    income, turns = view.income(), min(_TURNS_OF_SUPPLIES, view.scenario.turns - view.turn + 1)
    if view.weather:
        turns = min(turns, view.weather_turns)
    return view.folk.hunger > 0 or any(view.stock[good] + turns * income[good] < 0 for good in SUPPLIES)


def _is_stage(queued: Queued) -> bool:
    return isinstance(queued.action, Build) and queued.action.structure == "monument"


def _jobs(view: View, days: Sequence[Day]) -> Iterator[Queued]:
    staffing = view.agenda.staffing
    for day, turn in enumerate(days):
        paused = tuple(kind for kind, flag in zip(ITEMS, turn.paused, strict=False) if flag)
        if (order := tuple(kind for kind in view.rules.staffing if kind not in paused)) != staffing:
            yield Queued(SetJobs(paused=paused), view.turn + day)
            staffing = order
