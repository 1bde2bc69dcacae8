"""Standing orders and the queue, which use the slots that a move leaves. They are ordinary actions, played later."""

from offworld.worlds.castle.basics.goods import Goods, Resource, covers
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.engine import legality, moves
from offworld.worlds.castle.engine.actions.checks import Miss, Refusal
from offworld.worlds.castle.engine.actions.handlers import HANDLERS, note_refusal
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.records import DONE, MISSED, Result
from offworld.worlds.castle.engine.siting import site_beside
from offworld.worlds.castle.engine.state import State

# What a finished structure may put right, by bringing more land in reach.
_FOR_WANT_OF_REACH = ("out_of_reach", "unexplored", "no_site")
_UNPAID = "too little stock to spare"
_FOR_NOW = (legality.UNDER_WAY, "too_soon", "party_out", "cannot_afford")
# What fire, hunger or a rival may have brought about since the player was last asked, and so is no fault of its own.
_OVERTAKEN = ("no_such_structure", "not_free", "no_site", "nobody_to_send", "fallen", legality.WRONG_RELATION)


def take(state: State, colony: Colony, orders: moves.Orders) -> None:
    agenda, queueing = colony.agenda, state.rules.queueing
    assert queueing
    if orders.queue is not None:
        agenda.queue = list(orders.queue)
    agenda.until_done = bool(orders.queue) and not orders.until
    agenda.until = state.turn + queueing.longest_wait if agenda.until_done else orders.until
    if standing := orders.standing:
        agenda.douse = agenda.douse if standing.douse is None else standing.douse
        agenda.repair = agenda.repair if standing.repair is None else standing.repair
        agenda.quiet = agenda.quiet if standing.quiet is None else standing.quiet
        agenda.keep = agenda.keep if standing.keep is None else standing.keep
        if standing.gather is not None:
            agenda.gather = None if standing.gather == "nothing" else standing.gather


def follow(state: State, colony: Colony, slots: int) -> int:
    """Returns how many of the slots it used."""
    agenda, left = colony.agenda, slots
    if colony.estate.damaged:
        left = _tend(state, colony, left)
    if agenda.queue:
        left = _work_through_queue(state, colony, left)
    # Gathering changes no chart before the turn ends, so one source serves for all of it.
    if left and (resource := agenda.gather) and (cell := _source(colony, resource)) is not None:
        gather = moves.Gather(*state.grid.xy(cell))
        while left and legality.has_room(colony, colony.stock, resource):
            _play(state, colony, gather)
            left -= 1
    return slots - left


def _play(state: State, colony: Colony, action: moves.Action) -> None:
    """A standing order is legal when it is played, and no attempt of the player's own."""
    try:
        colony.results.append(Result(action, DONE, HANDLERS[type(action)](state, colony, action)))
    except Miss as miss:
        note_refusal(colony, action, miss)


def _tend(state: State, colony: Colony, left: int) -> int:
    agenda, rules = colony.agenda, state.rules
    for structure in colony.estate.damaged if agenda.douse else ():
        if left and structure.burning and covers(colony.stock, legality.extinguishing_cost(rules, colony)):
            _play(state, colony, moves.Extinguish(structure.id))
            left -= 1
    for structure in colony.estate.damaged if agenda.repair else ():
        if (
            left
            and _is_worth_repair(state, colony, structure)
            and _can_spare(state, colony, rules.repair_cost(structure.kind))
        ):
            _play(state, colony, moves.Repair(structure.id))
            left -= 1
    return left


def _is_worth_repair(state: State, colony: Colony, structure: Structure) -> bool:
    rules = state.rules
    return not (legality.against_repair(rules, structure) or legality.is_dry(rules, state.grid, colony, structure))


def _work_through_queue(state: State, colony: Colony, left: int) -> int:
    """An order that has to wait holds up those behind it, except set_jobs, which needs neither goods nor a slot."""
    kept, held_up = [], ""
    for queued in colony.agenda.queue:
        action = queued.action
        free = type(action) is moves.SetJobs
        if queued.from_turn > state.turn or (not free and (held_up or not left)):
            kept.append(queued)
        elif reason := _try(state, colony, action):
            kept.append(queued)
            held_up = reason
        else:
            left -= not free
    colony.agenda.queue, colony.agenda.held_up_by = kept, held_up
    return left


def _try(state: State, colony: Colony, action: moves.Queueable) -> str | None:
    """Returns the reason if the order has to wait, which changes nothing."""
    if type(action) is moves.Build and not _can_spare(state, colony, state.rules.costs[action.structure]):
        return _UNPAID
    if type(action) is moves.Scout and not _can_spare(state, colony, state.rules.scout_cost):
        return _UNPAID
    target = colony.rivals.get(action.target_colony_id) if type(action) is moves.Raid else None
    if target and not _can_spare(state, colony, legality.raid_cost(state.rules, target)):
        return _UNPAID
    if type(action) is moves.Build:
        action = _on_a_free_cell(state, colony, action)
    try:
        colony.results.append(Result(action, DONE, HANDLERS[type(action)](state, colony, action)))
    except Refusal as refusal:
        # A rival took the cell, which the colony will have seen by next turn.
        forestalled = refusal.code == MISSED and type(action) is moves.Build
        if forestalled or refusal.code in _FOR_NOW or (refusal.code in _FOR_WANT_OF_REACH and colony.estate.sites):
            return str(refusal)
        if refusal.code == MISSED or (refusal.code in _OVERTAKEN and colony.agenda.unread):
            refusal = Miss(str(refusal))
            colony.agenda.alerts.append("a queued order came too late")
        note_refusal(colony, action, refusal)
    colony.tally.attempted += 1
    return None


def _on_a_free_cell(state: State, colony: Colony, action: moves.Build) -> moves.Build:
    grid = state.grid
    if action.x is None or action.y is None or not (0 <= action.x < grid.size and 0 <= action.y < grid.size):
        return action
    cell = action.cell(grid.size)
    if not (legality.workable(colony) ^ legality.sites(colony)) >> cell & 1:
        return action
    site = site_beside(state.rules, grid, colony, action.structure, cell)
    return action if site is None else moves.Build(action.structure, *grid.xy(site))


def _can_spare(state: State, colony: Colony, cost: Goods) -> bool:
    stock, keep, queueing = colony.stock, colony.agenda.keep, state.rules.queueing
    for resource in cost:
        if stock[resource] - keep.get(resource, 0) < cost[resource] and cost[resource]:
            return False
    if not (colony.affairs.pacts and queueing):
        return True
    owed = colony.affairs.owed(colony.id, state.turn, state.turn + queueing.notice_turns)
    return all(stock[each] - keep.get(each, 0) - owed.get(each, 0) >= cost[each] for each in cost if cost[each])


def _source(colony: Colony, resource: Resource) -> int | None:
    """The fullest deposit in reach and in sight. Failing that, one that may since have run out."""
    chart = colony.chart
    cells = (chart.river if resource == "water" else chart.deposits.get(resource, 0)) & colony.estate.reach
    if not cells:
        return None
    cells = cells & chart.visible or cells
    return cells.bit_length() - 1 if resource == "water" else max(cells_in(cells), key=chart.amounts.__getitem__)
