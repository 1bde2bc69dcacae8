"""Whom a governor raids."""

from offworld.worlds.castle.basics.goods import covers
from offworld.worlds.castle.engine import legality
from offworld.worlds.castle.engine.combat import attack, odds
from offworld.worlds.castle.engine.moves import Action, Raid, SetPolicy
from offworld.worlds.castle.engine.records import Rival
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.memory import Memory
from offworld.worlds.castle.governors.strategy import Character

_CAUTION_TURNS = 15
_POOREST_ODDS = 35
_WORTH_A_RAID = 90
_TURNS_PER_DEFENCE = 20
_APPEAL_OF_A_STAGE, _APPEAL_OF_REVENGE, _APPEAL_OF_A_PROMISE = 8, 40, 1000


def choose_victim(view: View, character: Character, memory: Memory) -> Rival | None:
    """A raider takes the softest target. Anyone raids a rival that cheated it, or whose monument is far ahead."""
    stages, promises = view.rules.stages, view.affairs.promises()
    best, most = None, 0
    for rival in memory.rivals(view):
        if rival.home is None or rival.relation == "allied":
            continue
        if _is_held_back(view, character, rival):
            continue
        stage, chance = view.affairs.monuments.get(rival.id, 0), _chance(view, rival, memory)
        ahead = stages is not None and 2 * stage >= stages.count and stage > view.estate.count["monument"]
        promised = any(each.maker == view.id and each.against == rival.id for each in promises)
        resented = memory.resents(view, rival.id)
        provoked = character.raids or resented or (ahead and character.retaliates)
        if not (promised or (provoked and chance >= _POOREST_ODDS)):
            continue
        appeal = chance + _APPEAL_OF_A_STAGE * stage + _APPEAL_OF_REVENGE * resented + _APPEAL_OF_A_PROMISE * promised
        appeal -= view.grid.distance(view.home, rival.home)
        if appeal > most:
            best, most = rival, appeal
    return best


def _is_held_back(view: View, character: Character, rival: Rival) -> bool:
    """By its own word, unless it lies, or by a real loan that a war would void. A rival's promise is no shield."""
    for pact in view.affairs.pacts.values():
        if pact.partner_of(view.id) != rival.id or not (pact.agreed_on or pact.sender == view.id):
            continue
        own = [each for each in pact.promises if each.maker == view.id]
        if not character.lies and any(each.verdict == "open" for each in own):
            return True
        if sum(view.rules.worth(each.sent) for each in own) >= _WORTH_A_RAID:
            return True
    return False


def raid(view: View, victim: Rival) -> list[Action]:
    """The orders that send a party now, or none if it cannot go or would come too late."""
    rules = view.rules
    assert victim.home is not None
    march = view.grid.distance(view.home, victim.home) // view.scenario.travel_speed
    if not rules.raids.truce_turns < view.turn <= view.scenario.turns - march or view.slots < 2:
        return []
    if view.folk.able <= 2 * rules.raids.party or any(party.errand == "raid" for party in view.parties):
        return []
    if not covers(view.stock, {good: 2 * amount for good, amount in legality.raid_cost(rules, victim).items()}):
        return []
    if view.policies["military_posture"] == "expansionist":
        return [Raid(victim.id)]
    is_free = view.turn >= view.policies_free_on["military_posture"]
    return [SetPolicy("military_posture", "expansionist"), Raid(victim.id)] if is_free else []


def _chance(view: View, rival: Rival, memory: Memory) -> int:
    """By what it has seen of the rival's defences, and halfway toward what the rival says of them."""
    raids = view.rules.raids
    seen = [each.kind for each in view.chart.structures.values() if each.owner == rival.id]
    walls = min(raids.most_from_walls, raids.per_wall * (seen.count("wall") + seen.count("gate")))
    defence = view.turn // _TURNS_PER_DEFENCE + walls + raids.barracks * seen.count("barracks")
    if rival.repelled_us_on and view.turn - rival.repelled_us_on < _CAUTION_TURNS:
        defence += raids.most_from_people
    strongest = raids.most_from_people + raids.most_from_walls + raids.barracks * raids.most_barracks + raids.posture
    if (claimed := memory.claim_of(view, rival.id).get("defence", strongest + 1)) <= strongest:
        defence = (defence + claimed) // 2
    return odds(raids, attack(raids, raids.party, view.estate, "expansionist") - defence)
