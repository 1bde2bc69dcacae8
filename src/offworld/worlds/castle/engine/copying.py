"""A copy of a state that is far cheaper than `deepcopy`, since all that never changes is shared."""

from copy import copy
from dataclasses import replace

from msgspec import structs

from offworld.worlds.castle.engine.agenda import Agenda
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.crew import Crew
from offworld.worlds.castle.engine.estate import Estate, Structure
from offworld.worlds.castle.engine.land import Chart
from offworld.worlds.castle.engine.pacts import Pact
from offworld.worlds.castle.engine.state import State


def copy_state(state: State) -> State:
    """Playing on either leaves the other as it is."""
    twin, land = copy(state), state.land
    twin.on_day = None
    structures = {cell: copy(structure) for cell, structure in land.structures.items()}
    twin.land = replace(
        land,
        deposits=land.deposits.copy(),
        amounts=land.amounts.copy(),
        structures=structures,
        looks=land.looks.copy(),
        dug=land.dug.copy(),
    )
    twin.colonies = {name: _copy_colony(colony, structures) for name, colony in state.colonies.items()}
    twin.living = [twin.colonies[colony.id] for colony in state.living]
    charts = {colony.chart: twin.colonies[name].chart for name, colony in state.colonies.items()}
    twin.watchers = {cell: [charts[each] for each in old] if old else [] for cell, old in state.watchers.items()}
    _copy_affairs(twin)
    return twin


def _copy_affairs(twin: State) -> None:
    """A pact is held by both sides and by the log, and a record by all who know it. Each is copied once for all.

    A pact that has ended never changes again.
    """
    colonies = twin.colonies
    held = {pact for colony in colonies.values() for pact in colony.affairs.pacts.values()}
    pacts = {pact: structs.replace(pact, promises=[copy(each) for each in pact.promises]) for pact in held}
    records = {name: copy(colony.affairs.record) for name, colony in colonies.items()}
    twin.dealings = [pacts.get(each, each) if type(each) is Pact else each for each in twin.dealings]
    for name, colony in colonies.items():
        affairs = colony.affairs
        colony.affairs = replace(
            affairs,
            pacts={pact_id: pacts[pact] for pact_id, pact in affairs.pacts.items()},
            ended=affairs.ended.copy(),
            offered=affairs.offered.copy(),
            record=records[name],
            records={rival: records[rival] for rival in affairs.records},
            monuments=affairs.monuments.copy(),
        )


def copy_agenda(agenda: Agenda) -> Agenda:
    return replace(agenda, queue=agenda.queue.copy(), alerts=agenda.alerts.copy(), unread=agenda.unread.copy())


def _copy_colony(colony: Colony, structures: dict[int, Structure]) -> Colony:
    """Its results, ledger and news are shared, since each turn begins new lists."""
    return replace(
        colony,
        stock=colony.stock.copy(),
        folk=copy(colony.folk),
        rivals={name: copy(rival) for name, rival in colony.rivals.items()},
        agenda=copy_agenda(colony.agenda),
        estate=_copy_estate(colony.estate, structures),
        crew=_copy_crew(colony.crew),
        chart=copy_chart(colony.chart),
        policies=colony.policies.copy(),
        policies_free_on=colony.policies_free_on.copy(),
        parties=[copy(party) for party in colony.parties],
        allies=colony.allies.copy(),
        offers=colony.offers.copy(),
        offers_out=colony.offers_out.copy(),
        proposals=colony.proposals.copy(),
        proposals_out=colony.proposals_out.copy(),
        inbox=colony.inbox.copy(),
        tally=replace(colony.tally),
    )


def _copy_estate(estate: Estate, structures: dict[int, Structure]) -> Estate:
    return replace(
        estate,
        structures={name: structures[each.cell] for name, each in estate.structures.items()},
        count=estate.count.copy(),
        rising=estate.rising.copy(),
        working=estate.working.copy(),
        at_work=estate.at_work.copy(),
        sites=[structures[each.cell] for each in estate.sites],
        damaged=[structures[each.cell] for each in estate.damaged],
    )


def _copy_crew(crew: Crew) -> Crew:
    by_cell = {cell: copy(job) for cell, job in crew.by_cell.items()}
    return replace(
        crew,
        jobs=[by_cell[job.cell] for job in crew.jobs],
        by_cell=by_cell,
        posts=crew.posts.copy(),
        staffed=crew.staffed.copy(),
        output=crew.output.copy(),
        digs=[by_cell[job.cell] for job in crew.digs],
    )


def copy_chart(chart: Chart) -> Chart:
    return replace(
        chart,
        deposits=chart.deposits.copy(),
        amounts=chart.amounts.copy(),
        structures=chart.structures.copy(),
        parties=chart.parties.copy(),
        faded=chart.faded.copy(),
    )
