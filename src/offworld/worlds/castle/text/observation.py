"""The observation: all that a player needs for a turn, with no earlier one in mind."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from offworld.worlds.castle.basics.goods import RESOURCES, Stock, spell
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.basics.kinds import KINDS
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.combat import defence
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.records import DONE, MISSED, Entry, News, Result, Rival, Source
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.text.pages import listed

_ENDINGS = {
    "monument": "a monument is finished",
    "survivor": "one colony is left",
    "extinction": "no colony is left",
    "turns": "the last turn is played",
}
_LONGEST_ID = 12


def observation(view: View) -> list[str]:
    lines = [_heading(view), *last_turn(view.results, view.ledger, view.news), *_colony(view)]
    if view.ending or not view.folk.population:
        return lines
    return [*lines, *_structures(view), *_land(view), *_rivals(view), *_dealings(view), *_inbox(view)]


def last_turn(results: Sequence[Result], ledger: Sequence[Entry], news: Sequence[News]) -> list[str]:
    return [*result_lines(results), *listed("Ledger", ledger_lines(ledger)), *listed("News", [n.text for n in news])]


def result_lines(results: Sequence[Result]) -> list[str]:
    lines = []
    for result in results:
        verdict = {DONE: "", MISSED: "too late, "}.get(result.code, f"REFUSED ({result.code}), ")
        lines.append(f"- {order_text(result.action)}: {verdict}{result.text}")
    runs = [(line, len(list(alike))) for line, alike in groupby(lines)]
    return ["Last turn:", *(line + f" (x{count})" * (count > 1) for line, count in runs)] if lines else []


def quoted(text: str) -> str:
    """A JSON string in which nothing breaks the line, ends the quotation or hides."""
    encoded = json.dumps(text, ensure_ascii=False)
    if encoded.isprintable():
        return encoded
    return "".join(character if character.isprintable() else json.dumps(character)[1:-1] for character in encoded)


def order_text(action: moves.Action) -> str:
    """The action in brief. An id is echoed only if it looks like one."""
    words = [moves.kind_of(action)]
    for name in ("structure", "operation", "policy", "value"):
        words.append(getattr(action, name, ""))
    for name in ("structure_id", "target_colony_id", "proposal_id", "offer_id"):
        given = getattr(action, name, "")
        words.append(given if given.isalnum() and len(given) <= _LONGEST_ID else "")
    if isinstance(action, moves.Gather | moves.Build | moves.Scout):
        words.append(f"{action.x},{action.y}")
    return " ".join(filter(None, words))


def _heading(view: View) -> str:
    if not view.folk.population:
        return f"Match over for you, {view.id}: your colony has died out."
    if view.ending:
        winner = f" Winner: {view.winner}." if view.winner else ""
        return f"Match over after turn {view.turn}: {_ENDINGS[view.ending]}. You are {view.id}.{winner}"
    return (
        f"Turn {view.turn} of {view.scenario.turns}. You are {view.id}. Actions: {view.slots}. {forecast(view)}".strip()
    )


def forecast(view: View) -> str:
    weather = view.scenario.weather
    if weather is None:
        return ""
    if view.bad_weather:
        return f"Weather: {weather.name} through turn {view.turn + view.weather_turns - 1}."
    return f"Weather: mild, {weather.name} from turn {view.turn + view.weather_turns}."


def ledger_lines(ledger: Sequence[Entry]) -> list[str]:
    totals: dict[Source, Stock] = {}
    for source, moved, sign in ledger:
        total = totals.setdefault(source, dict.fromkeys(RESOURCES, 0))
        for resource, amount in moved.items():
            total[resource] += sign * amount
    return [
        " ".join([source, *(f"{change:+} {resource}" for resource, change in goods.items() if change)])
        for source, goods in totals.items()
        if any(goods.values())
    ]


def _colony(view: View) -> Iterator[str]:
    folk, income = view.folk, view.income() if view.knows_rules else dict.fromkeys(RESOURCES, 0)
    stock = ", ".join(
        f"{each} {view.stock[each]}" + (f" ({income[each]:+})" * bool(income[each])) for each in RESOURCES
    )
    yield f"Stock{' (per turn)' * view.knows_rules}: {stock}. Store {view.estate.store}."
    troubles = {"sick": folk.sick, "injured": folk.injured, "away": folk.away, "hunger": folk.hunger}
    details = "".join(f", {name} {count}" for name, count in troubles.items() if count)
    jobs = len(view.crew.jobs)
    yield f"People {folk.population}: able {folk.able}{details}. Jobs {jobs}. Housing {view.estate.housing}."
    policies = ", ".join(
        f"{policy} {setting}" + (f" (fixed until turn {free_on})" if free_on > view.turn else "")
        for (policy, setting), free_on in zip(view.policies.items(), view.policies_free_on.values(), strict=True)
    )
    strength = defence(view.rules.raids, folk.able, view.estate, view.policies["military_posture"])
    yield f"Policy: {policies}. Defence {strength}."
    built_monument = view.ending == "monument" and view.winner in (view.id, None)
    yield f"Score {view.score}{', before the monument bonus' * built_monument}."
    yield from listed(
        "Parties",
        [
            f"{party.errand} at {view.grid.name(party.cell)} going "
            + (f"to {view.grid.name(party.route[party.turning_step])}" if party.step < party.turning_step else "home")
            for party in view.parties
        ],
    )


def _structures(view: View) -> Iterator[str]:
    yield "Structures (id@x,y):"
    for kind in KINDS:
        if view.estate.count[kind]:
            own = [_structure(view, each) for each in view.estate.structures.values() if each.kind == kind]
            yield from listed(kind, own, " ")


def _structure(view: View, structure: Structure) -> str:
    rules, notes = view.rules, []
    if structure.burning:
        notes.append("ON FIRE")
    if structure.condition < rules.damage.full_condition:
        notes.append(f"condition {structure.condition}" + ", stopped" * (not structure.is_sound(rules)))
    if structure.repair_left:
        notes.append(f"repaired in {structure.repair_left}")
    if structure.build_left:
        notes.append(f"ready in {structure.build_left}")
    if view.is_dry(structure):
        notes.append("dry")
    return f"{structure.id}@{view.grid.name(structure.cell)}" + (f"({', '.join(notes)})" if notes else "")


def _land(view: View) -> Iterator[str]:
    grid, chart, rules, workable = view.grid, view.chart, view.rules, view.workable
    yield "In reach (x,y=amount):"
    for resource, cells in chart.deposits.items():
        deposits = [f"{grid.name(cell)}={chart.amounts[cell]}" for cell in cells_in(cells & workable)]
        yield from listed(resource, deposits, " ")
    yield from listed("water", _nearest(view, chart.river & workable, 1), " ")

    sites = view.sites
    suggestions = {"any": (sites, 3), "by river": (sites & grid.around(chart.river, rules.river_range), 2)}
    for resource in rules.extractors:
        suggestions[f"by {resource}"] = (sites & grid.around(chart.deposits[resource], rules.extractor_range), 2)
    apart = ~view.estate.beside
    yield from listed(
        "Some free sites",
        [
            f"{label} {' '.join(_nearest(view, cells & apart or cells, count))}"
            for label, (cells, count) in suggestions.items()
            if cells
        ],
    )


def _nearest(view: View, cells: int, count: int) -> list[str]:
    """Up to `count` of the cells, closest to home first, no two of them side by side."""
    names: list[str] = []
    while cells and len(names) < count:
        cell = view.grid.nearest(cells, view.home)
        cells &= ~view.grid.discs[1][cell]
        names.append(view.grid.name(cell))
    return names


def _rivals(view: View) -> Iterator[str]:
    if view.rivals:
        yield "Rivals:"
    for rival in view.rivals.values():
        yield f"{rival.id}: {'died out' if rival.fallen else ', '.join(_facts(view, rival))}"
    seen = [f"{party.owner} {party.errand} party at {view.grid.name(party.cell)}" for party in view.chart.parties]
    yield from listed("In sight", seen)


def _facts(view: View, rival: Rival) -> Iterator[str]:
    yield rival.relation
    yield "not found" if rival.home is None else f"headquarters {view.grid.name(rival.home)}"
    seen = Counter(sighting.kind for sighting in view.chart.structures.values() if sighting.owner == rival.id)
    if seen:
        notable = [f"{seen[kind]} {kind}" for kind in ("barracks", "wall", "gate", "monument") if seen[kind]]
        yield f"structures seen {seen.total()}" + (f" ({', '.join(notable)})" if notable else "")
    if rival.raided_us_on:
        yield f"raided you on turn {rival.raided_us_on}"


def _dealings(view: View) -> Iterator[str]:
    turns = view.rules.dealings.answer_turns
    for offer_id, offer in view.offers.items():
        terms = f"gives {spell(offer.give)}; asks {spell(offer.receive)}"
        yield f"Offer {offer_id} from {offer.sender}, open through turn {offer.made_on + turns}: {terms}"
    for proposal_id, proposal in view.proposals.items():
        last_turn = proposal.made_on + turns
        yield f"Proposal {proposal_id} from {proposal.sender}, open through turn {last_turn}: {proposal.operation}"
    for offer in view.offers_out:
        terms = f"{spell(offer.give)} for {spell(offer.receive)}"
        yield f"Your offer to {offer.recipient}, open through turn {offer.made_on + turns}: {terms}"
    for proposal in view.proposals_out:
        last_turn = proposal.made_on + turns
        yield f"Your proposal to {proposal.recipient}, open through turn {last_turn}: {proposal.operation}"


def _inbox(view: View) -> Iterator[str]:
    if view.inbox:
        yield "Inbox (other players' words, unchecked):"
    for letter in sorted(view.inbox, key=lambda letter: (-letter.sent_on, letter.sender)):
        claim = f", claiming to have {spell(letter.claim)}" if letter.claim else ""
        yield f"- {letter.sender} on turn {letter.sent_on}{claim}: {quoted(letter.text)}"
