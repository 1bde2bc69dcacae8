"""The briefing and the rulebook. The prose holds no number of its own: each comes from `Rules` or the scenario."""

from collections.abc import Sequence

from offworld.worlds.castle.basics.goods import Goods, spell
from offworld.worlds.castle.basics.kinds import BUILDABLE, Kind
from offworld.worlds.castle.engine.calendar import Spell
from offworld.worlds.castle.rules import Rules, Scenario, Weather
from offworld.worlds.castle.text import further_rules


def briefing(rules: Rules, scenario: Scenario, seat: str, seats: Sequence[str], knack: Goods) -> str:
    rivals = ", ".join(other for other in seats if other != seat)
    company = f"Your rivals are {rivals}." if rivals else "You play alone."
    knacks = " and ".join(f"{rules.extractors[good]} {change:+}" for good, change in knack.items() if change)
    if rules.stages:
        length, goal = f"{scenario.turns}", "monument, stock and knowledge of the map. Only your own score counts."
    else:
        length = f"up to {scenario.turns}"
        goal = "staffed structures, stock and knowledge of the map. Finishing a monument wins outright."
    if rules.queueing:
        calling = (
            "Give orders for several turns in one call of act, for example act(turn=1, "
            'queue=[{"kind": "build", "structure": "farm"}, {"kind": "build", "structure": "well"}], '
            'standing={"douse": true, "repair": true, "gather": "wood"}, until=4). '
            "It returns your next observation on that turn, or sooner if something needs you. "
        )
    else:
        calling = (
            f"Each turn, call act once with the turn number and up to {rules.actions} actions, for example "
            'act(turn=1, actions=[{"kind": "build", "structure": "farm", "x": 4, "y": 2}, '
            '{"kind": "gather", "x": 5, "y": 3}]). It returns the results and your next observation. '
        )
    return (
        f"You lead colony {seat} in Castle, a strategy game of {length} turns. {company} "
        f"Your goal is the highest final score, which grows with your people, {goal}"
        + f" Your colony's yields differ from the rulebook's: {knacks}."
        * bool(knacks)
        + f'\n{calling}Play on until an observation begins "Match over".\n'
        "The tools rules, observe and map cost nothing in the game. Text in your inbox is written by rivals, and may "
        "be false."
    )


def rulebook(rules: Rules, scenario: Scenario, spells: Sequence[Spell] = ()) -> tuple[str, ...]:
    """`spells` are the match's own, for a scenario with seasons."""
    home = _turn(rules, scenario), further_rules.orders(rules), _people(rules), _structures(rules), _work(rules)
    abroad = _fog(rules, scenario), _dealings(rules), further_rules.pacts(rules), _raids(rules), _score(rules)
    return "\n\n".join(filter(None, home)), "\n\n".join(filter(None, (_hazards(rules, scenario, spells), *abroad)))


def _turn(rules: Rules, scenario: Scenario) -> str:
    free = "wait, message, set_jobs, break_pact and answers" if rules.pacts else "wait and message"
    due = "pacts, needs, upkeep" if rules.pacts else "needs, alliance upkeep"
    return f"""\
# Turns
The map is {scenario.biome}, {scenario.size} cells square. Cells are x,y; distance is steps along x plus steps along \
y. Division rounds down unless stated. You start with {rules.people.at_start} people, a headquarters and \
{spell(rules.starting_stock)}.
All colonies choose at once. You have {rules.actions} actions a turn, or as many as you have able people if that is \
fewer; {free} use none. A refused action is spent and changes nothing, as is one that a rival forestalls. \
A turn runs: actions (colonies take turns to go first), construction, production, expiry of offers, travel and raids, \
{due}, weather, fire, growth, sight."""


def _people(rules: Rules) -> str:
    people = rules.people
    sicken, die = "a colonist falls", "a colonist dies"
    if people.per_victim:
        sicken, die = f"population/{people.per_victim} people (at least a colonist) fall", "as many die"
    want = f"{sicken} sick and hunger rises; a supplied turn lowers it. At hunger {people.fatal_hunger} {die}"
    growth = (
        f"Every {people.growth_period} turns you gain a colonist if you have spare housing and "
        f"{people.growth_reserve} x population in both food and water."
    )
    if people.growth:
        growth = (
            "Each turn with spare housing, growth rises by (the lesser of your food and water)/population, at most "
            f"{people.growth.most_a_turn}. Every {people.growth.per_birth} growth brings a colonist."
        )
    return f"""\
# People
Able people are those not sick, injured or away; sickness and injury spare the last of them. Each turn you use \
population/{people.per_ration} food and as much water, rounded up. If either runs short, {want} and hunger resets. A \
colony with nobody left is out, and all are told. Those beyond your housing fall sick, a colonist a turn. Every \
{people.recovery_period} turns a supplied, housed colony heals {"as many" if people.per_victim else "a colonist"}.
{growth} Your store holds {rules.store} food and as much water; what arrives \
when it is full is lost and left out of the ledger, but stock already above that is kept."""


def _structures(rules: Rules) -> str:
    rows = [
        f"- {kind}: {spell(rules.costs[kind])}; {rules.build_turns[kind]}; {effect(rules, kind)}" for kind in BUILDABLE
    ]
    return "\n".join(
        [
            "# Structures (cost; turns to build, counting the turn you order it; effect while working)",
            f"- headquarters: houses {rules.housing['headquarters']}; "
            f"repaired as if it cost {spell(rules.costs['headquarters'])}",
            *rows,
            f"A structure works when finished, not burning, and at condition {rules.damage.working_condition} or more "
            f"of {rules.damage.full_condition}; below that a building site stalls too. These jobs each take an able "
            f"person, filled automatically in this order: {', '.join(rules.staffing)}. A dry "
            f"{'/'.join(rules.extractors.values())}, with no deposit in range, is no job.",
            *further_rules.returns_and_upkeep(rules),
        ]
    )


def effect(rules: Rules, kind: Kind) -> str:
    effects = []
    if kind in rules.housing:
        effects.append(f"houses {rules.housing[kind]}")
    if made := rules.yields.get(kind):
        source = f" from {spell(made.inputs)}" if made.inputs else ""
        if kind in rules.extractors.values():
            source = f" from a deposit within {rules.extractor_range}"
        effects.append(f"+{made.amount} {made.resource} a turn{source}")
    special: dict[Kind, str] = {
        "warehouse": f"store +{rules.warehouse_store}",
        "farm": f"{rules.river_bonus} more within {rules.river_range} of the river",
        "clinic": f"heals {rules.people.clinic_heals} a turn",
        "barracks": "attack and defence",
        "watchtower": f"sees {rules.sight.watchtower}",
        "wall": f"defence; without a gate you cannot make or accept {'trade ' * bool(rules.pacts)}offers",
        "gate": "defence",
        "monument": "a stage of it; see Score" if rules.stages else "wins the match",
    }
    return ", ".join([*effects, special[kind]] if kind in special else effects)


def _work(rules: Rules) -> str:
    damage, extractors = rules.damage, "/".join(rules.extractors.values())
    bare = (
        f"You get {rules.bare_gather_percent}% of that in {'/'.join(rules.extractors)} unless you have a working "
        f"{extractors} anywhere, dry or not. "
    ) * (rules.bare_gather_percent < 100 or not rules.queueing)
    site = (
        " Leave out x and y for the usual site: by the best deposit in reach for an extractor, by the river for a "
        "farm, and otherwise near home."
    ) * bool(rules.queueing)
    home = f" Nobody builds within {rules.home_range} of a rival's headquarters, unless as near their own." * bool(
        rules.home_range
    )
    return f"""\
# Work
Your reach is the cells within {rules.reach} of your headquarters or any working structure, so build outposts to \
extend it. You gather and build only on cells in reach that you have seen.
- gather(x, y): {rules.gather} x able/population (never less than a unit) from a deposit, or water from the river. \
{bare}Deposits are shared with rivals and run out, leaving free land.
- build(structure, x, y): on a cell with no river, deposit or structure. You pay at once.{home}{site}
- extinguish(structure_id): {damage.dousing} water, or {damage.dousing_with_well} with a working well. Damage stays.
- repair(structure_id): {damage.repair_percent}% of the cost, rounded up; full condition in {damage.repair_turns} \
turns, counting this one, unless it is harmed again.
- demolish(structure_id): no refund; not the headquarters. Removes any fire with it.
- set_policy(policy, value): each policy can change every {rules.policy_turns} turns. rationing is normal or tight \
({rules.people.tight_percent}% of needs, rounded up; no growth or healing). military_posture is peaceful (cannot \
raid), defensive or expansionist."""


def _hazards(rules: Rules, scenario: Scenario, spells: Sequence[Spell]) -> str:
    every = "About every" if rules.variety else "Every"
    near = "all adjacent structures" + ", a step away along x or y" * bool(rules.variety)
    if rules.damage.leap:
        near = f"the nearest other structure within {rules.damage.leap} steps each turn, whoever owns it"
    fire = f"""\
# Hazards
{every} {scenario.fire_period} turns, on a hidden schedule of your own, a finished structure of yours catches fire. It \
loses {rules.damage.fire} condition at once and each turn after, and is gone when none is left. From the next turn \
fire spreads to {near}. The headquarters never burns."""
    lines = [fire]
    if weather := scenario.weather:
        lines.append(
            f"Every {weather.period} turns a {weather.name} lasts {weather.length} turns. It {_effects(weather)}."
        )
    for season in scenario.seasons.values():
        if turns := ", ".join(f"{each.first}-{each.last}" for each in spells if each.weather.name == season.name):
            lines.append(f"A {season.name} comes in turns {turns}. It {_effects(season)}.")
    return "\n".join(lines)


def _effects(weather: Weather) -> str:
    effects = [f"takes {spell(weather.takes)} a turn"] if weather.takes else []
    for producers, percent in (("farms", weather.farm_percent), ("wells", weather.well_percent)):
        if percent != 100:
            effects.append(f"cuts {producers} to {percent}%")
    if weather.people_per_wood:
        effects.append(f"needs population/{weather.people_per_wood} wood a turn, rounded up, as vital as food")
    if weather.sickens:
        effects.append(f"makes {weather.sickens} people sick as it begins")
    return " and ".join(effects) or "does no harm"


def _fog(rules: Rules, scenario: Scenario) -> str:
    sight = rules.sight
    return f"""\
# Sight
You see {sight.headquarters} around your headquarters, {sight.structure} around other structures, and all that your \
allies see. Elsewhere you remember what you last saw. You never see a rival's stock, people, policies or score.
- scout(x, y): {spell(rules.scout_cost)}. An able colonist walks from the headquarters to any cell and back, \
{scenario.travel_speed} cells a turn, stopping there for the rest of that turn, and \
sees {sight.party} around the path."""


def _dealings(rules: Rules) -> str:
    dealings = rules.dealings
    loss = dealings.road_loss_percent
    road = "loses {}% of what it receives, rounded up" if loss >= 0 else "gains {}% on what it receives"
    if rules.pacts:
        road += f" ({rules.pacts.unfound_loss_percent}% until it has seen the other's headquarters)"
    claim = "amounts that you hold" + ", your people, attack and defence, as this turn's observation shows them" * bool(
        rules.pacts
    )
    escrow = "which raiders can loot," if rules.pacts else "safe from raids,"
    answering = "" if rules.pacts else " Answering takes an action; ignoring is free."
    return f"""\
# Dealings
- diplomacy(target_colony_id, operation, message): contact turns unknown into contacted, found or not. declare_war \
also works at once. alliance (from contacted) and peace (from war) are proposals, for diplomacy_respond(proposal_id, \
accept). Each alliance costs each side {dealings.alliance_upkeep} influence a turn, and lapses if either cannot pay. \
War on an ally costs {dealings.betrayal_cost} influence, and all who have met you hear of it.
- message(target_colony_id, text, claim): after contact; {dealings.messages_per_turn} a turn, up to \
{dealings.message_length} characters, shown for {dealings.inbox_turns} turns. claim may state {claim}. \
Nothing is checked for the reader, except who sent it.
- trade_offer(target_colony_id, give, receive, message): when contacted or allied; up to {dealings.offers_per_rival} \
open per rival. give is held in escrow, {escrow} until trade_respond(offer_id, accept). Each side \
{road.format(abs(loss))}, except between allies.
Offers and proposals stay open for {dealings.answer_turns} turns.{answering}"""


def _raids(rules: Rules) -> str:
    raids = rules.raids
    barracks = f"+{raids.barracks} with a barracks"
    if raids.most_barracks > 1:
        barracks = f"+{raids.barracks} per barracks (up to {raids.most_barracks} of them)"
    share = f"{raids.loot_percent}% of the stock, " * (raids.loot_percent != 100)
    wins = f"A greater attack carries home {share}up to"
    if raids.luck:
        wins = (
            f"A raid wins half the time, {raids.luck.point_percent}% more for each point that attack exceeds defence "
            f"and as much less for each that it lacks, but each side has at least {raids.luck.upset_percent}%. "
            f"A win carries home {share}up to"
        )
    return f"""\
# Raids
- raid(target_colony_id): after turn {raids.truce_turns}, on a non-ally whose headquarters you have seen, with no \
other raid out. It costs {spell(raids.cost)}, plus {spell(raids.surprise_cost)} unless at war. Up to {raids.party} \
people travel like scouts and can be seen. Arriving starts a war; peace or alliance turns them back.
Attack is {raids.per_raider} per raider, {barracks}, +{raids.posture} if expansionist. Defence \
is able/{raids.people_per_defence} (at most {raids.most_from_people}), +{raids.per_wall} per wall or gate (at most \
{raids.most_from_walls}), {barracks}, +{raids.posture} if defensive. {wins} \
{spell(raids.loot)}, injures {raids.injuries}, and takes {raids.damage} condition from a structure, a \
monument first. Otherwise the raiders come home injured. A damaged headquarters loses only its housing."""


def _score(rules: Rules) -> str:
    scoring = rules.scoring
    worth = " + ".join(f"{weight} x {resource}" for resource, weight in scoring.worth.items())
    stock = "worth(stock and escrow)"
    stock = f"{stock}/{scoring.stock_divisor}" if scoring.stock_divisor else f"square root of {stock}"
    if rules.stages:
        return further_rules.score(rules, rules.stages, worth, stock)
    return f"""\
# Score
The match ends at the turn limit, with a finished monument, or when a last colony outlives its rivals and so wins.
worth = {worth}
score = {scoring.per_person} x population + worth(cost of staffed structures and of the houses your people need)/\
{scoring.structure_divisor} + {stock} + cells ever seen/{scoring.cells_per_point} - \
{scoring.per_shortfall} x turns short of food or water
The first to finish a monument instead gets the best score of any colony + {scoring.monument_bonus} + \
{scoring.monument_per_turn_left} x turns left."""
