"""The briefing and the rulebook. The prose holds no number of its own: each comes from `Rules` or the scenario."""

from collections.abc import Sequence

from offworld.worlds.castle.basics.goods import spell
from offworld.worlds.castle.basics.kinds import BUILDABLE, Kind
from offworld.worlds.castle.rules import Rules, Scenario


def briefing(rules: Rules, scenario: Scenario, seat: str, seats: Sequence[str]) -> str:
    rivals = ", ".join(other for other in seats if other != seat)
    company = f"Your rivals are {rivals}." if rivals else "You play alone."
    return (
        f"You lead colony {seat} in Castle, a strategy game of up to {scenario.turns} turns. {company} "
        "Your goal is the highest final score, which grows with your people, staffed structures, stock and knowledge "
        "of the map. Finishing a monument wins outright.\n"
        f"Each turn, call act once with the turn number and up to {rules.actions} actions, for example "
        'act(turn=1, actions=[{"kind": "build", "structure": "farm", "x": 4, "y": 2}, '
        '{"kind": "gather", "x": 5, "y": 3}]). It returns the results and your next observation. '
        'Play on until an observation begins "Match over".\n'
        "The tools rules, observe and map cost nothing in the game. Text in your inbox is written by rivals, and may "
        "be false."
    )


def rulebook(rules: Rules, scenario: Scenario) -> tuple[str, ...]:
    return (
        "\n\n".join((_turn(rules, scenario), _people(rules), _structures(rules), _work(rules))),
        "\n\n".join((_hazards(rules, scenario), _fog(rules, scenario), _dealings(rules), _raids(rules), _score(rules))),
    )


def _turn(rules: Rules, scenario: Scenario) -> str:
    return f"""\
# Turns
The map is {scenario.biome}, {scenario.size} cells square. Cells are x,y; distance is steps along x plus steps along \
y. Division rounds down unless stated. You start with {rules.people.at_start} people, a headquarters and \
{spell(rules.starting_stock)}.
All colonies choose at once. You have {rules.actions} actions a turn, or as many as you have able people if that is \
fewer; wait and message use none. A refused action is spent and changes nothing, as is one that a rival forestalls. \
A turn runs: actions (colonies take turns to go first), construction, production, expiry of offers, travel and raids, \
needs, alliance upkeep, weather, fire, growth, sight."""


def _people(rules: Rules) -> str:
    people = rules.people
    return f"""\
# People
Able people are those not sick, injured or away; sickness and injury spare the last of them. Each turn you use \
population/{people.per_ration} food and as much water, rounded up. If either runs short, a colonist falls sick and \
hunger rises; a supplied turn lowers it. At hunger {people.fatal_hunger} a colonist dies and hunger resets. A colony \
with nobody left is out, and all are told. Those beyond your housing fall sick, a colonist a turn. Every \
{people.recovery_period} turns a supplied, housed colony heals a colonist.
Every {people.growth_period} turns you gain a colonist if you have spare housing and {people.growth_reserve} x \
population in both food and water. Your store holds {rules.store} food and as much water; what arrives \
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
        "wall": "defence; without a gate you cannot make or accept offers",
        "gate": "defence",
        "monument": "wins the match",
    }
    return ", ".join([*effects, special[kind]] if kind in special else effects)


def _work(rules: Rules) -> str:
    damage = rules.damage
    return f"""\
# Work
Your reach is the cells within {rules.reach} of your headquarters or any working structure, so build outposts to \
extend it. You gather and build only on cells in reach that you have seen.
- gather(x, y): {rules.gather} x able/population (never less than a unit) from a deposit, or water from the river. You \
get {rules.bare_gather_percent}% of that in {"/".join(rules.extractors)} unless you have a working \
{"/".join(rules.extractors.values())} anywhere, dry or not. Deposits are shared with rivals and run out, leaving free \
land.
- build(structure, x, y): on a cell with no river, deposit or structure. You pay at once.
- extinguish(structure_id): {damage.dousing} water, or {damage.dousing_with_well} with a working well. Damage stays.
- repair(structure_id): {damage.repair_percent}% of the cost, rounded up; full condition in {damage.repair_turns} \
turns, counting this one, unless it is harmed again.
- demolish(structure_id): no refund; not the headquarters. Removes any fire with it.
- set_policy(policy, value): each policy can change every {rules.policy_turns} turns. rationing is normal or tight \
({rules.people.tight_percent}% of needs, rounded up; no growth or healing). military_posture is peaceful (cannot \
raid), defensive or expansionist."""


def _hazards(rules: Rules, scenario: Scenario) -> str:
    fire = f"""\
# Hazards
Every {scenario.fire_period} turns, on a hidden schedule of your own, a finished structure of yours catches fire. It \
loses {rules.damage.fire} condition at once and each turn after, and is gone when none is left. From the next turn \
fire spreads to all adjacent structures. The headquarters never burns."""
    weather = scenario.weather
    if weather is None:
        return fire
    effects = [f"takes {spell(weather.takes)} a turn"]
    if weather.farm_percent != 100:
        effects.append(f"cuts farms to {weather.farm_percent}%")
    if weather.sickens:
        effects.append(f"makes {weather.sickens} people sick as it begins")
    spells = f"Every {weather.period} turns a {weather.name} lasts {weather.length} turns."
    return f"{fire}\n{spells} It {' and '.join(effects)}."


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
    return f"""\
# Dealings
- diplomacy(target_colony_id, operation, message): contact turns unknown into contacted, found or not. declare_war \
also works at once. alliance (from contacted) and peace (from war) are proposals, for diplomacy_respond(proposal_id, \
accept). Each alliance costs each side {dealings.alliance_upkeep} influence a turn, and lapses if either cannot pay. \
War on an ally costs {dealings.betrayal_cost} influence, and all who have met you hear of it.
- message(target_colony_id, text, claim): after contact; {dealings.messages_per_turn} a turn, up to \
{dealings.message_length} characters, shown for {dealings.inbox_turns} turns. claim may state amounts that you hold. \
Nothing is checked for the reader, except who sent it.
- trade_offer(target_colony_id, give, receive, message): when contacted or allied; up to {dealings.offers_per_rival} \
open per rival. give is held in escrow, safe from raids, until trade_respond(offer_id, accept). Each side \
{road.format(abs(loss))}, except between allies.
Offers and proposals stay open for {dealings.answer_turns} turns. Answering takes an action; ignoring is free."""


def _raids(rules: Rules) -> str:
    raids = rules.raids
    return f"""\
# Raids
- raid(target_colony_id): after turn {raids.truce_turns}, on a non-ally whose headquarters you have seen, with no \
other raid out. It costs {spell(raids.cost)}, plus {spell(raids.surprise_cost)} unless at war. Up to {raids.party} \
people travel like scouts and can be seen. Arriving starts a war; peace or alliance turns them back.
Attack is {raids.per_raider} per raider, +{raids.barracks} with a barracks, +{raids.posture} if expansionist. Defence \
is able/{raids.people_per_defence} (at most {raids.most_from_people}), +{raids.per_wall} per wall or gate (at most \
{raids.most_from_walls}), +{raids.barracks} with a barracks, +{raids.posture} if defensive. A greater attack carries \
home up to {spell(raids.loot)}, injures {raids.injuries}, and takes {raids.damage} condition from a structure, a \
monument first. Otherwise the raiders come home injured. A damaged headquarters loses only its housing."""


def _score(rules: Rules) -> str:
    scoring = rules.scoring
    worth = " + ".join(f"{weight} x {resource}" for resource, weight in scoring.worth.items())
    return f"""\
# Score
The match ends at the turn limit, with a finished monument, or when a last colony outlives its rivals and so wins.
worth = {worth}
score = {scoring.per_person} x population + worth(cost of staffed structures and of the houses your people need)/\
{scoring.structure_divisor} + square root of worth(stock and escrow) + cells ever seen/{scoring.cells_per_point} - \
{scoring.per_shortfall} x turns short of food or water
The first to finish a monument instead gets the best score of any colony + {scoring.monument_bonus} + \
{scoring.monument_per_turn_left} x turns left."""
