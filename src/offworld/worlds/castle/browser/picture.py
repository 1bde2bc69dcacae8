"""Drawing data: what one colony sees, or the whole map. A mechanic that is off adds no key."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec

from offworld.core.picture import Picture
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.land import Look
from offworld.worlds.castle.engine.pacts import Pact, Statement
from offworld.worlds.castle.engine.records import Party, Past, Result
from offworld.worlds.castle.engine.score import final_scores
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.engine.view import View, view_of
from offworld.worlds.castle.text.dealings import promise_text
from offworld.worlds.castle.text.observation import forecast
from offworld.worlds.castle.text.results import ledger_lines, order_text


def picture(view: View) -> Picture:
    """When the player is next asked, `since` recounts the turns that were played without it."""
    chart = view.chart
    seen = [
        {"cell": cell, "owner": each.owner, "kind": each.kind, "state": each.state}
        for cell, each in chart.structures.items()
    ]
    deposits = [(cell, chart.resource_at(cell), amount) for cell, amount in chart.amounts.items()]
    unread = view.agenda.unread if view.rules.queueing and (view.agenda.is_asked or view.ending) else ()
    return _scene(view, chart.known, chart.visible, chart.river, deposits) | {
        "structures": [*_structures(view), *seen],
        "parties": [*_parties(view), *msgspec.to_builtins(chart.parties)],
        "colonies": {view.id: _colony(view) | ({"since": _since(unread)} if unread else {})},
        "pacts": _pacts([view], unread[0].turn if unread else _last_played(view)),
    }


def whole_picture(state: State) -> Picture:
    """`statements` are those of the last turn, each beside the truth."""
    views = [view_of(state, colony) for colony in state.colonies.values()]
    land, everywhere, scores = state.land, state.grid.everywhere, final_scores(state)
    deposits = [(cell, land.resources[cell], amount) for cell, amount in land.amounts.items()]
    turn = _last_played(views[0])
    statements = [each for each in state.dealings if isinstance(each, Statement) and each.turn == turn]
    return _scene(views[0], everywhere, everywhere, land.river, deposits) | {
        "structures": [each for view in views for each in _structures(view)],
        "parties": [each for view in views for each in _parties(view)],
        "colonies": {view.id: _colony(view) | {"score": scores[view.id]} for view in views},
        "pacts": _pacts(views, turn),
        "statements": msgspec.to_builtins(statements),
    }


def _last_played(view: View) -> int:
    return view.turn if view.ending else view.turn - 1


def _scene(view: View, known: int, visible: int, river: int, deposits: Iterable[object]) -> Picture:
    """`ground` has a letter for each cell: ? unexplored, L land, R river, and lower case if it is only remembered.

    Only seasons make a `calendar`. Of other weather a colony is told no more than the forecast.
    """
    ground = ["?"] * view.scenario.size**2
    for letter, cells in (("l", known), ("r", river), ("L", visible), ("R", visible & river)):
        for cell in cells_in(cells):
            ground[cell] = letter
    seasons = view.spells if view.scenario.seasons else ()
    return {
        "kind": "castle",
        "size": view.scenario.size,
        "biome": view.scenario.biome,
        "turn": view.turn,
        "turns": view.scenario.turns,
        "weather": view.weather and view.weather.name,
        "forecast": "" if view.ending or view.scenario.seasons else forecast(view),
        "calendar": [{"name": each.weather.name, "first": each.first, "last": each.last} for each in seasons],
        "ending": view.ending,
        "winner": view.winner,
        "standings": view.standings,
        "ground": "".join(ground),
        "deposits": list(deposits),
    }


def _structures(view: View) -> list[Picture]:
    def state(structure: Structure) -> Look:
        if not structure.is_sound(view.rules):
            return "burning" if structure.burning else "damaged"
        return "unfinished" if structure.build_left else "standing"

    own, crew = view.estate.structures.values(), view.crew
    monuments = [each.cell for each in own if each.kind == "monument"] if view.rules.stages else []
    idle = {}
    if view.rules.queueing:
        for job in crew.jobs[crew.workers :]:
            idle[job.cell] = "unstaffed" if job.kind in view.agenda.staffing else "paused"
        idle |= {each.cell: "dry" for each in own if view.is_dry(each)}
    return [
        {"cell": each.cell, "owner": view.id, "kind": each.kind, "state": state(each), "id": each.id}
        | ({"condition": each.condition} if each.condition < view.rules.damage.full_condition else {})
        | ({"ready_in": each.build_left} if each.build_left else {})
        | ({"stage": monuments.index(each.cell) + 1} if each.cell in monuments else {})
        | ({"idle": idle[each.cell]} if each.cell in idle else {})
        for each in own
    ]


def _parties(view: View) -> list[Picture]:
    def heading(party: Party) -> Picture:
        if party.step < party.turning_step:
            return {"goal": party.route[party.turning_step], "target": None if party.recalled else party.target}
        return {"goal": party.route[-1]}

    return [{"owner": view.id, "errand": party.errand, "cell": party.cell} | heading(party) for party in view.parties]


def _colony(view: View) -> Picture:
    def by_id(dealings: Mapping[str, object]) -> list[Picture]:
        return [{"id": name, **msgspec.to_builtins(each)} for name, each in dealings.items()]

    rules = view.rules
    colony: Picture = {
        "score": view.score,
        "stock": dict(view.stock),
        "income": view.income() if view.knows_rules else None,
        "store": view.estate.store,
        "people": msgspec.to_builtins(view.folk),
        "jobs": len(view.crew.jobs),
        "housing": view.estate.housing,
        "defence": view.forces["defence"],
        "policies": dict(view.policies),
        "knack": {resource: change for resource, change in view.knack.items() if change},
        "unpaid": list(view.unpaid),
        "threats": [each._asdict() for each in view.threats],
        "relations": {rival.id: "fallen" if rival.fallen else rival.relation for rival in view.rivals.values()},
        "offers": by_id(view.offers),
        "proposals": by_id(view.proposals),
        "sent": msgspec.to_builtins([*view.offers_out, *view.proposals_out]),
        "inbox": msgspec.to_builtins(view.inbox),
        "results": _results(view.results),
        "ledger": ledger_lines(view.ledger),
        "news": msgspec.to_builtins(view.news),
    }
    if rules.people.growth:
        colony["growth"] = {"progress": view.growth, "per_birth": rules.people.growth.per_birth}
    if rules.stages:
        begun, working = view.estate.count["monument"], view.estate.working["monument"]
        colony["parts"] = view.score_parts
        colony["monument"] = {"stages": rules.stages.count, "begun": begun, "working": working}
        colony["announced"] = dict(view.affairs.monuments)
    if rules.pacts:
        colony["attack"] = view.forces["attack"]
        colony["records"] = msgspec.to_builtins({view.id: view.affairs.record, **view.affairs.records})
    if rules.queueing:
        colony |= _agenda(view)
    return colony


def _agenda(view: View) -> Picture:
    """`staffing` and `standing` are what would have to be ordered to leave things as they are."""
    agenda, crew = view.agenda, view.crew
    return {
        "staffing": [
            {"kind": kind, "posts": crew.posts[kind], "staffed": crew.staffed[kind]}
            | {"paused": kind not in agenda.staffing}
            for kind in dict.fromkeys((*agenda.staffing, *view.rules.staffing))
        ],
        "standing": {
            "douse": agenda.douse,
            "repair": agenda.repair,
            "gather": agenda.gather or "nothing",
            "keep": {resource: amount for resource, amount in agenda.keep.items() if amount},
            "quiet": agenda.quiet,
        },
        "queue": msgspec.to_builtins(agenda.queue),
        "until": agenda.until,
        "until_done": agenda.until_done,
        "is_asked": agenda.is_asked,
        "alerts": list(dict.fromkeys(agenda.alerts)),
    }


def _results(results: Sequence[Result]) -> list[Picture]:
    return [{"order": order_text(each.action), **msgspec.to_builtins(each)} for each in results]


def _since(turns: Sequence[Past]) -> Picture:
    return {
        "turns": [
            {"turn": past.turn, "results": _results(past.results), "news": msgspec.to_builtins(past.news)}
            for past in turns
        ],
        "ledger": ledger_lines([entry for past in turns for entry in past.ledger]),
    }


def _pacts(views: Sequence[View], since: int) -> list[Picture]:
    """Offers, pacts in force, and those that ended on turn `since` or later."""

    def ended_on(pact: Pact) -> int | None:
        is_over = all(each.verdict != "open" for each in pact.promises)
        return max(each.judged_on for each in pact.promises) if is_over else None

    pacts = {pact.id: pact for view in views for pact in (*view.affairs.ended, *view.affairs.pacts.values())}
    return [
        {
            "id": pact.id,
            "sender": pact.sender,
            "recipient": pact.recipient,
            "made_on": pact.made_on,
            "open_through": None if pact.agreed_on else pact.last_open_turn(views[0].rules.dealings.answer_turns),
            "agreed_on": pact.agreed_on,
            "ended_on": ended_on(pact),
            "promises": [
                {"maker": each.maker, "text": promise_text(each), "verdict": each.verdict} for each in pact.promises
            ],
        }
        for pact in pacts.values()
        if (ended_on(pact) or since) >= since
    ]
