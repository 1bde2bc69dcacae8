"""What the scientist tries on purpose: sites that test untried changes, one deal, and fires left to spread."""

from offworld.core.streams import Stream
from offworld.worlds.aliencastle.bots.adapting import sites_for
from offworld.worlds.aliencastle.bots.inference import Beliefs
from offworld.worlds.aliencastle.bots.random_play import deal_at_random
from offworld.worlds.aliencastle.catalogue.kinds import Change, rules_with
from offworld.worlds.aliencastle.evidence import Evidence
from offworld.worlds.aliencastle.view import place_in
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.engine.moves import Build, DiplomacyRespond, Extinguish, Move
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.rules import Rules

_DEALS_WANTED = 1
_MOST_OFFERS = 3
# A fire that spreads and a bad bargain cost least once the colony has grown.
_COSTLY_FROM_PERCENT = 55
_FIRES_WATCHED = 2
_WORST_LEAP = 3
_MOST_AT_RISK = 5


class Experiments:
    def __init__(self, beliefs: Beliefs, stream: Stream) -> None:
        self._beliefs = beliefs
        self._stream = stream
        # For each kind of producer, the changes that no structure has yet told from what is believed.
        self._untried: dict[Kind, list[tuple[Change, Rules]]] = {}
        self._untried_under: Rules | None = None
        self._deals = self._haggles = self._fires = 0

    def note(self, seen: Evidence) -> None:
        self._deals += seen.position.gift is not None

    def amend(self, view: View, move: Move) -> Move:
        """It joins no alliance, which would hide what the road takes."""
        self._strike_tried(view)
        plan = Plan(view)
        may_spend = 100 * view.turn >= _COSTLY_FROM_PERCENT * view.scenario.turns
        watching = may_spend and self._watch_fire(plan)
        for action in move:
            if isinstance(action, Build):
                if plan.can_build(action.structure):
                    self._build(plan, action.structure, action.cell(view.grid.size))
            elif not (isinstance(action, DiplomacyRespond) or (watching and isinstance(action, Extinguish))):
                plan.order(action)
        if may_spend and self._deals < _DEALS_WANTED and self._haggles <= _MOST_OFFERS:
            return self._with_haggling(view, plan.actions)
        return plan.actions

    def _strike_tried(self, view: View) -> None:
        beliefs = self._beliefs
        if self._untried_under is not beliefs.rules:
            self._untried_under = beliefs.rules
            self._untried = {
                kind: [
                    (each, rules_with(beliefs.rulebook, beliefs.with_change(kind, each).values())) for each in changes
                ]
                for kind in beliefs.rules.yields
                if (changes := beliefs.candidates.get(kind))
            }
        for job in view.crew.jobs[: view.crew.workers]:
            if job.kind in self._untried:
                told = self._told_apart(view, job.kind, job.cell)
                self._untried[job.kind] = [each for each in self._untried[job.kind] if each[0] not in told]

    def _told_apart(self, view: View, kind: Kind, cell: int) -> list[Change]:
        place = place_in(view, cell)
        believed = view.rules.output(kind, place)
        return [change for change, rules in self._untried[kind] if rules.output(kind, place) != believed]

    def _build(self, plan: Plan, kind: Kind, wished: int) -> None:
        """Of the sites that are believed as good, it takes the one that tests most."""
        view = plan.view
        if not (sites := sites_for(plan, kind, wished)):
            return
        cell = plan.grid.nearest(sites, wished)
        if self._untried.get(kind) and view.estate.working[kind] and not view.estate.rising[kind]:
            enough = view.rules.output(kind, place_in(view, cell)).amount
            good = [each for each in cells_in(sites) if view.rules.output(kind, place_in(view, each)).amount >= enough]
            cell = max(
                good, key=lambda each: (len(self._told_apart(view, kind, each)), -plan.grid.distance(each, cell))
            )
        plan.build(kind, cell)

    def _watch_fire(self, plan: Plan) -> bool:
        """Puts two cheap sites in a new fire's way, and lets it burn for a turn."""
        view, grid = plan.view, plan.grid
        burning = [each for each in view.estate.damaged if each.burning]
        if len(burning) != 1 or burning[0].condition <= view.rules.damage.fire or self._fires == _FIRES_WATCHED:
            return False
        source = burning[0].cell
        if (grid.discs[_WORST_LEAP][source] & view.estate.cells).bit_count() > _MOST_AT_RISK:
            return False
        along_x = grid.discs[1][source] & (0b111 << source >> 1)
        along_y, beyond = grid.discs[1][source] ^ along_x, grid.discs[2][source] ^ grid.discs[1][source]
        trials: list[tuple[Kind, int]] = [("farm", along_x), ("farm", beyond), ("house", along_y), ("farm", along_y)]
        for kind, cells in trials[2 * self._fires : 2 * self._fires + 2]:
            if (sites := cells & view.sites & ~plan.claimed) and plan.can_build(kind):
                plan.build(kind, grid.nearest(sites, source))
        self._fires += bool(plan.claimed)
        return bool(plan.claimed)

    def _with_haggling(self, view: View, move: Move) -> Move:
        """Only in place of a last action that can wait."""
        if len(move) < view.slots or not any(isinstance(action, Build | Extinguish) for action in move):
            plan = Plan(view)
            deal_at_random(plan, self._stream)
            if plan.actions:
                self._haggles += 1
                return [*move[: view.slots - 1], *plan.actions]
        return move
