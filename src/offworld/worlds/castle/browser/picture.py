"""Drawing data: what one colony sees, or the whole map."""

from collections.abc import Iterable, Mapping

import msgspec

from offworld.core.picture import Picture
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.engine.combat import defence
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.land import Look
from offworld.worlds.castle.engine.score import final_scores
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.engine.view import View, view_of
from offworld.worlds.castle.text.observation import forecast
from offworld.worlds.castle.text.results import ledger_lines, order_text


def picture(view: View) -> Picture:
    chart = view.chart
    seen = [
        {"cell": cell, "owner": each.owner, "kind": each.kind, "state": each.state}
        for cell, each in chart.structures.items()
    ]
    deposits = [(cell, chart.resource_at(cell), amount) for cell, amount in chart.amounts.items()]
    return _scene(view, chart.known, chart.visible, chart.river, deposits) | {
        "structures": [*_structures(view), *seen],
        "parties": [*_parties(view), *msgspec.to_builtins(chart.parties)],
        "colonies": {view.id: _colony(view)},
    }


def whole_picture(state: State) -> Picture:
    views = [view_of(state, colony) for colony in state.colonies.values()]
    land, everywhere, scores = state.land, state.grid.everywhere, final_scores(state)
    deposits = [(cell, land.resources[cell], amount) for cell, amount in land.amounts.items()]
    return _scene(views[0], everywhere, everywhere, land.river, deposits) | {
        "structures": [each for view in views for each in _structures(view)],
        "parties": [each for view in views for each in _parties(view)],
        "colonies": {view.id: _colony(view) | {"score": scores[view.id]} for view in views},
    }


def _scene(view: View, known: int, visible: int, river: int, deposits: Iterable[object]) -> Picture:
    """`ground` has a letter for each cell: ? unexplored, L land, R river, and lower case if it is only remembered."""
    ground = ["?"] * view.scenario.size**2
    for letter, cells in (("l", known), ("r", river), ("L", visible), ("R", visible & river)):
        for cell in cells_in(cells):
            ground[cell] = letter
    return {
        "kind": "castle",
        "size": view.scenario.size,
        "biome": view.scenario.biome,
        "turn": view.turn,
        "turns": view.scenario.turns,
        "weather": view.weather and view.weather.name,
        "forecast": "" if view.ending else forecast(view),
        "ending": view.ending,
        "winner": view.winner,
        "ground": "".join(ground),
        "deposits": list(deposits),
    }


def _structures(view: View) -> list[Picture]:
    def state(structure: Structure) -> Look:
        if not structure.is_sound(view.rules):
            return "burning" if structure.burning else "damaged"
        return "unfinished" if structure.build_left else "standing"

    return [
        {"cell": each.cell, "owner": view.id, "kind": each.kind, "state": state(each), "id": each.id}
        | ({"condition": each.condition} if each.condition < view.rules.damage.full_condition else {})
        | ({"ready_in": each.build_left} if each.build_left else {})
        for each in view.estate.structures.values()
    ]


def _parties(view: View) -> list[Picture]:
    def goal(route: list[int], step: int) -> int:
        return route[len(route) // 2] if step < len(route) // 2 else route[-1]

    return [
        {"owner": view.id, "errand": party.errand, "cell": party.cell, "goal": goal(party.route, party.step)}
        for party in view.parties
    ]


def _colony(view: View) -> Picture:
    def by_id(dealings: Mapping[str, object]) -> list[Picture]:
        return [{"id": name, **msgspec.to_builtins(each)} for name, each in dealings.items()]

    return {
        "score": view.score,
        "stock": dict(view.stock),
        "income": view.income() if view.knows_rules else None,
        "store": view.estate.store,
        "people": msgspec.to_builtins(view.folk),
        "jobs": len(view.crew.jobs),
        "housing": view.estate.housing,
        "defence": defence(view.rules.raids, view.folk.able, view.estate, view.policies["military_posture"]),
        "policies": dict(view.policies),
        "relations": {rival.id: "fallen" if rival.fallen else rival.relation for rival in view.rivals.values()},
        "offers": by_id(view.offers),
        "proposals": by_id(view.proposals),
        "sent": msgspec.to_builtins([*view.offers_out, *view.proposals_out]),
        "inbox": msgspec.to_builtins(view.inbox),
        "results": [{"order": order_text(each.action), **msgspec.to_builtins(each)} for each in view.results],
        "ledger": ledger_lines(view.ledger),
        "news": msgspec.to_builtins(view.news),
    }
