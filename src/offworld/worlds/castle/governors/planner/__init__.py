"""The planner, whose score is skill 100."""

from collections.abc import Iterator, Sequence

import numpy as np

from offworld.core.streams import Stream
from offworld.worlds.castle.basics.goods import Goods, Resource, covers
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.moves import Build, Move, Orders, Queued, SetJobs, SetPolicy, Standing
from offworld.worlds.castle.engine.siting import usual_site
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.bargaining import ASKING_PERCENT, Bargainer, Deal
from offworld.worlds.castle.governors.governor import Governor
from offworld.worlds.castle.governors.planner.forecast import Forecast, Run
from offworld.worlds.castle.governors.planner.plans import ITEMS, SWAPS, TRADED, Columns, Integers, improve
from offworld.worlds.castle.governors.planner.prospects import pact_flows
from offworld.worlds.castle.governors.planner.sites import choose_sites
from offworld.worlds.castle.governors.strategy import Character, Strategy
from offworld.worlds.castle.governors.values import Swap
from offworld.worlds.castle.governors.works import PERIOD, scouting

# In imagined turns, for a whole match.
BUDGET = 6_000_000

_USUAL_CHARACTER = Character(retaliates=False)
_WIDTH = 512
# The first decision has no plan to start from, so it gets this many decisions' rounds.
_FIRST_SHARE = 4
# Each with the percent of the match after which the monument begins.
_OPENINGS: tuple[tuple[Sequence[Kind], int], ...] = (
    (("lumber_camp", "quarry", "farm", "well", "mine", "farm", "well", "warehouse", "workshop", "market"), 100),
    (
        (
            "lumber_camp",
            "quarry",
            "farm",
            "well",
            "mine",
            "lumber_camp",
            "quarry",
            "farm",
            "well",
            "warehouse",
            "market",
            "workshop",
        ),
        50,
    ),
    (("quarry", "lumber_camp", "well", "farm", "quarry", "lumber_camp", "mine", "market", "warehouse", "workshop"), 35),
    (
        (
            "farm",
            "well",
            "lumber_camp",
            "quarry",
            "warehouse",
            "farm",
            "well",
            "quarry",
            "lumber_camp",
            "mine",
            "workshop",
            "market",
        ),
        55,
    ),
)
# In worth: what it asks for at a time, and what it counts on getting, since some offers fail.
_LOT, _EXPECTED_LOT = 90, 45
_DEARER, _CHEAPER, _DEAREST, _FOR_HASTE = 40, 15, 400, 100
_THREAT, _THREAT_PER_RAIDER = 40, 30
_SITES_AHEAD, _SITINGS_PER_ROUND = 12, 4


class Planner(Governor):
    """At each decision it improves a plan for the whole rest of the match, and gives the orders for its first turns.

    It judges a deal by what the plan scores with it. Its budget is counted in imagined turns and never in seconds, so
    it plays alike on every machine.
    """

    quiet = True

    def __init__(self, stream: Stream, character: Character = _USUAL_CHARACTER, budget: int = BUDGET) -> None:
        super().__init__(stream, Strategy(), character)
        self.turns_played = 0
        self._budget = budget
        self._plan: Integers | None = None
        self._forecast: Forecast | None = None
        self._rounds = 0
        # What it offers for each good, in percent of its worth, and the good and the deals so far at its last offer.
        self._bids = dict.fromkeys(TRADED, ASKING_PERCENT)
        self._last_bid: tuple[Resource, int] | None = None

    def prepare(self, view: View) -> None:
        columns = Columns(view.scenario.turns, PERIOD)
        self._learn_prices(view)
        trusted = {name for name in view.rivals if self._memory.trusts(view, name)}
        raiders = sum(rival.raided_us_on > 0 for rival in view.rivals.values() if not rival.fallen)
        threat = (_THREAT + _THREAT_PER_RAIDER * raiders) * any(not each.fallen for each in view.rivals.values())
        swaps = {}
        if self.deals and view.rivals:
            swaps = {index: self._swap(view, index, _EXPECTED_LOT, arriving=True) for index in range(1, len(SWAPS) + 1)}
        guards = "defence" not in self.character.forgone
        self._forecast = forecast = Forecast(view, columns, swaps, threat, guards, pact_flows(view, trusted))

        left = view.scenario.turns - view.turn + 1
        is_first = self._plan is None
        to_come = sum(range(left, 0, -PERIOD)) + is_first * (_FIRST_SHARE - 1) * left
        self._rounds = min(100, (self._budget - self.turns_played) // (to_come * _WIDTH)) * (
            _FIRST_SHARE if is_first else 1
        )
        starts = (
            [columns.first_plan(items, view.turn, monument) for items, monument in _OPENINGS]
            if self._plan is None
            else [self._plan]
        )
        unbuilt = (each.action.structure for each in view.agenda.queue if isinstance(each.action, Build))
        columns.put_first(starts[0], [1 + ITEMS.index(kind) for kind in unbuilt if kind in ITEMS], view.turn)
        self._plan = improve(columns, starts, view.turn, forecast.merit, self._rounds, _WIDTH)

    def accepts(self, deal: Deal) -> bool:
        """What is not goods, such as a promise of peace, is beyond its forecast."""
        forecast, plan = self._forecast, self._plan
        if forecast is None or plan is None or not any(sign > 0 for _, _, sign in deal.flows):
            return super().accepts(deal)
        plans = np.array([plan, plan])
        plans[1, forecast.columns.trade(forecast.view.turn)] = 0
        before, flows = forecast.merit(plans)[0], forecast.flows
        forecast.flows = [*flows, *deal.flows]
        after = forecast.merit(plans)
        if after.max() <= before:
            forecast.flows = flows
            return False
        self._plan = plans[after.argmax()]
        return True

    def decide(self, view: View) -> Move:
        self._forecast = None
        move = super().decide(view)
        if self._forecast:
            self.turns_played += self._forecast.turns_played
        return move

    def buy(self, bargainer: Bargainer) -> None:
        view = bargainer.view
        assert self._forecast and self._plan is not None
        index = int(self._plan[self._forecast.columns.trade(view.turn)])
        if not index or view.estate.blocks_trade:
            return
        good, _, count = SWAPS[index - 1]
        for seller in bargainer.sellers_of(good)[:count]:
            swaps = (self._swap(view, index, lot) for lot in (_LOT, _EXPECTED_LOT))
            if swap := next((each for each in swaps if covers(bargainer.stock, each.give)), None):
                bargainer.offer(seller, swap)
                self._last_bid = good, view.turn

    def give_orders(self, view: View, slots_taken: int) -> Orders:
        forecast, plan = self._forecast, self._plan
        assert forecast and plan is not None
        run = forecast.opening(plan)
        forecast.columns.put_first(plan, run.waiting, view.turn + PERIOD)
        ahead = plan[forecast.columns.cell(view.turn + PERIOD) : forecast.columns.cells]
        later: list[Kind] = [ITEMS[item - 1] for item in ahead[ahead > 0][:_SITES_AHEAD]]
        if plan[Columns.HOUSES] > view.turn + PERIOD:
            later += ["house", "house"]
        queue = [*self._policies(view), *self._jobs(view, run), *self._builds(view, run, later)]
        if "scouts" not in self.character.forgone and (scout := scouting(view, self.strategy)):
            queue.insert(0, Queued(scout))
        near = [good for good in view.rules.extractors if view.chart.deposits[good] & view.estate.reach]
        gather: Resource = min(near, key=lambda good: view.stock[good] + 20 * (good == "ore")) if near else "water"
        standing = Standing("firefighting" not in self.character.forgone, True, gather, None, self.quiet)
        assert view.rules.queueing
        return Orders(queue[: view.rules.queueing.longest_queue], view.turn + PERIOD, standing)

    def _swap(self, view: View, index: int, lot: int, arriving: bool = False) -> Swap:
        bought, paid, sellers = SWAPS[index - 1]
        worth = {good: max(1, view.rules.scoring.worth.get(good, 0)) for good in (bought, paid)}
        amount = -(-lot * (sellers if arriving else 1) // worth[bought])
        goods: Goods = {bought: amount}
        found = any(rival.home is not None for rival in view.rivals.values()) or "scouts" not in self.character.forgone
        give = {
            paid: -(-amount * worth[bought] * (self._bids[bought] + _FOR_HASTE * (sellers - 1)) // (100 * worth[paid]))
        }
        return Swap(give, view.rules.delivered(goods, False, found) if arriving else goods)

    def _learn_prices(self, view: View) -> None:
        """It bids more for a good after a refusal, and less after a deal or while it does not ask."""
        good, self._last_bid = self._last_bid and self._last_bid[0], None
        for each in TRADED:
            came = any(
                source == "trade" and sign > 0 and each in goods
                for past in view.agenda.unread
                for source, goods, sign in past.ledger
            )
            change = (
                (-_CHEAPER if came else _DEARER)
                if each == good
                else -_CHEAPER // 3 * (self._bids[each] > ASKING_PERCENT)
            )
            self._bids[each] = min(_DEAREST, max(100, self._bids[each] + change))

    def _policies(self, view: View) -> Iterator[Queued]:
        guarded = "defence" not in self.character.forgone and view.turn + PERIOD > view.rules.raids.truce_turns
        free = view.turn >= view.policies_free_on["military_posture"]
        if guarded and free and view.rivals and view.policies["military_posture"] == "peaceful":
            yield Queued(SetPolicy("military_posture", "defensive"))

    def _jobs(self, view: View, run: Run) -> Iterator[Queued]:
        staffing = view.agenda.staffing
        for day, turn in enumerate(run.turns):
            paused = tuple(kind for kind, flag in zip(ITEMS, turn.paused, strict=False) if flag)
            if (order := tuple(kind for kind in view.rules.staffing if kind not in paused)) != staffing:
                yield Queued(SetJobs(paused=paused), view.turn + day)
                staffing = order

    def _builds(self, view: View, run: Run, later: Sequence[Kind]) -> Iterator[Queued]:
        gated = view.estate.count["gate"] > 0
        due: list[tuple[Kind, int]] = []
        for day, turn in enumerate(run.turns):
            for kind in turn.builds:
                if kind == "wall" and not gated:
                    kind, gated = "gate", True
                if kind not in ("wall", "gate", "barracks") or "defence" not in self.character.forgone:
                    due.append((kind, view.turn + day))
        sites = choose_sites(view, [*(kind for kind, _ in due), *later], len(due), _SITINGS_PER_ROUND * self._rounds)
        for (kind, turn_due), cell in zip(due, sites, strict=True):
            if cell is not None:
                yield Queued(Build(kind, *view.grid.xy(cell)), turn_due)
            elif usual_site(view.rules, view.grid, view, kind) is not None:
                yield Queued(Build(kind), turn_due)
