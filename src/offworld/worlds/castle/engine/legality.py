"""Which actions are legal. The engine, the array form's mask and the browser's controls all ask here.

Each `against_*` returns the first rule that the action breaks, or None. An action on a cell must be within its set of
cells, and every action's cost must be covered by the stock. All of it rests on what the colony knows, so that no answer
gives anything away. Costs that depend on no situation are read from `Rules`.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Protocol

from offworld.worlds.castle.basics.goods import SUPPLIES, Goods, Resource
from offworld.worlds.castle.basics.grid import Grid
from offworld.worlds.castle.engine.estate import Estate, Structure
from offworld.worlds.castle.engine.land import Chart
from offworld.worlds.castle.engine.moves import SETTINGS, Operation, Policy, Setting, Term
from offworld.worlds.castle.engine.pacts import Affairs, Pact
from offworld.worlds.castle.engine.records import Folk, Offer, Party, Proposal, Relation, Rival
from offworld.worlds.castle.engine.relations import TRADING, TRANSITIONS
from offworld.worlds.castle.rules import Rules

# The code of a refusal, and its reason.
Objection = tuple[str, str]

WRONG_RELATION = "wrong_relation"
UNDER_WAY = "under_way"


class Actor(Protocol):
    """A colony, its view, or its view as the turn's earlier orders leave it."""

    @property
    def home(self) -> int: ...
    @property
    def folk(self) -> Folk: ...
    @property
    def estate(self) -> Estate: ...
    @property
    def chart(self) -> Chart: ...
    @property
    def policies(self) -> Mapping[Policy, Setting]: ...
    @property
    def policies_free_on(self) -> Mapping[Policy, int]: ...
    @property
    def parties(self) -> Sequence[Party]: ...
    @property
    def offers_out(self) -> Sequence[Offer]: ...
    @property
    def proposals_out(self) -> Sequence[Proposal]: ...


def slots(rules: Rules, actor: Actor) -> int:
    """How many actions a turn has room for. Waiting and messages take none."""
    able = actor.folk.able
    return able if able < rules.actions else rules.actions


def workable(actor: Actor) -> int:
    """The known cells in reach."""
    return actor.estate.reach & actor.chart.known


def sites(actor: Actor) -> int:
    """The workable cells that can be built on, as far as the colony knows."""
    estate, chart = actor.estate, actor.chart
    cells = estate.reach & chart.known
    return cells ^ cells & (chart.taken | estate.cells)


def has_room(actor: Actor, stock: Goods, resource: Resource) -> bool:
    return resource not in SUPPLIES or stock[resource] < actor.estate.store


def gatherable(actor: Actor, stock: Goods) -> dict[Resource, int]:
    """The workable cells of each resource that there is room for."""
    cells = workable(actor)
    sources: dict[Resource, int] = {**actor.chart.deposits, "water": actor.chart.river}
    return {resource: each & cells for resource, each in sources.items() if has_room(actor, stock, resource)}


def destinations(grid: Grid, actor: Actor) -> int:
    """The cells that a scout can be sent to."""
    return grid.everywhere ^ grid.bits[actor.home]


def demolishable(actor: Actor) -> int:
    """The cells of all structures but the headquarters."""
    return actor.estate.cells & ~(1 << actor.home)


def is_dry(rules: Rules, grid: Grid, actor: Actor, structure: Structure) -> bool:
    """Whether it is an extractor with no deposit in range."""
    for resource, extractor in rules.extractors.items():
        if structure.kind == extractor:
            return not actor.chart.deposits[resource] & grid.discs[rules.extractor_range][structure.cell]
    return False


def against_extinguishing(structure: Structure) -> Objection | None:
    return None if structure.burning else ("not_burning", f"{structure.id} is not on fire")


def extinguishing_cost(rules: Rules, actor: Actor) -> Goods:
    return rules.dousing_cost(actor.estate.working["well"] > 0)


def against_repair(rules: Rules, structure: Structure) -> Objection | None:
    if structure.burning:
        return "burning", "extinguish it first"
    if structure.repair_left:
        return "under_repair", f"{structure.id} is already being repaired"
    if structure.condition == rules.damage.full_condition:
        return "not_damaged", f"{structure.id} needs no repair"
    return None


def against_policy(turn: int, actor: Actor, policy: Policy, value: Setting) -> Objection | None:
    if value not in SETTINGS[policy]:
        return "bad_value", f"{policy} is one of: {', '.join(SETTINGS[policy])}"
    if actor.policies[policy] == value:
        return "no_change", f"{policy} is already {value}"
    if turn < actor.policies_free_on[policy]:
        return "too_soon", f"{policy} can change again on turn {actor.policies_free_on[policy]}"
    return None


def against_sending(actor: Actor) -> Objection | None:
    """For a scout or for raiders."""
    return ("nobody_to_send", "one able colonist must stay at home") if actor.folk.able < 2 else None


def against_rival(rival: Rival) -> Objection | None:
    """It comes before the other rules of any action that names a rival."""
    return ("fallen", f"{rival.id} has died out") if rival.fallen else None


def against_raid(rules: Rules, turn: int, actor: Actor, rival: Rival) -> Objection | None:
    if turn <= rules.raids.truce_turns:
        return "truce", f"there are no raids in the first {rules.raids.truce_turns} turns"
    if actor.policies["military_posture"] == "peaceful":
        return "peaceful", "your military_posture is peaceful"
    if rival.home is None:
        return "not_found", f"you have not seen the headquarters of {rival.id}"
    if objection := _against_relation(rival.id, rival.relation, ("unknown", "contacted", "war")):
        return objection
    if any(party.errand == "raid" for party in actor.parties):
        return "party_out", "your raiders are not home yet"
    return against_sending(actor)


def raid_cost(rules: Rules, rival: Rival) -> Goods:
    return rules.raid_cost(rival.relation == "war")


def raiders(rules: Rules, actor: Actor) -> int:
    return min(rules.raids.party, actor.folk.able - 1)


def against_message(rival: Rival) -> Objection | None:
    return _against_relation(rival.id, rival.relation, ("contacted", "allied", "war"))


def against_diplomacy(actor: Actor, rival: Rival, operation: Operation) -> Objection | None:
    transition = TRANSITIONS[operation]
    if objection := _against_relation(rival.id, rival.relation, transition.before):
        return objection
    if transition.needs_acceptance and any(each.recipient == rival.id for each in actor.proposals_out):
        return "pending", f"{rival.id} has yet to answer your last proposal"
    return None


def diplomacy_cost(rules: Rules, rival: Rival) -> Goods:
    """The one operation that is open towards an ally is to declare war."""
    return rules.betrayal_cost() if rival.relation == "allied" else {}


def against_accepting(proposal: Proposal, sender: Rival) -> Objection | None:
    """A proposal or an offer can always be declined."""
    return _against_relation(sender.id, sender.relation, TRANSITIONS[proposal.operation].before)


def against_trade(actor: Actor, rival: Rival) -> Objection | None:
    """For making an offer, and for accepting one."""
    if objection := _against_relation(rival.id, rival.relation, TRADING):
        return objection
    return ("walled_in", "your wall has no working gate") if actor.estate.blocks_trade else None


def against_another_offer(rules: Rules, actor: Actor, rival: Rival) -> Objection | None:
    most = rules.dealings.offers_per_rival
    if sum(offer.recipient == rival.id for offer in actor.offers_out) >= most:
        return "pending", f"{rival.id} already holds {most} offers of yours"
    return None


def against_another_pact(rules: Rules, own_id: str, affairs: Affairs, rival: Rival) -> Objection | None:
    """Only its own offers count, since the rival may make one earlier in the same turn."""
    most = rules.pacts.most_with_rival if rules.pacts else 0
    if sum((each.sender, each.recipient) == (own_id, rival.id) for each in affairs.pacts.values()) >= most:
        return "pending", f"{most} pacts that you offered {rival.id} are open or in force"
    return None


def awaits_answer(own_id: str, pact: Pact) -> bool:
    return not pact.agreed_on and pact.recipient == own_id


def against_breaking(own_id: str, pact: Pact) -> Objection | None:
    """For a pact in force. An offer of its own can always be withdrawn."""
    owes = any(each.maker == own_id and each.verdict == "open" for each in pact.promises)
    return None if owes else ("nothing_owed", "you owe nothing more under that pact")


def against_terms(
    turn: int, last_turn: int, rivals: Mapping[str, Rival], partner: Rival, terms: Sequence[Term]
) -> Objection | None:
    if not terms:
        return "bad_terms", "a pact needs a term"
    for term in terms:
        if (term.duty in ("deliver", "supply")) != bool(term.goods) or min(term.goods.values(), default=0) < 0:
            return "bad_terms", "deliver and supply need goods above zero, and no other duty has any"
        if term.turn > last_turn or (term.turn <= turn and term.duty != "deliver"):
            return "bad_terms", f"{term.duty} needs a turn from {turn + 1} to {last_turn}"
        third = term.against in rivals and term.against != partner.id and not rivals[term.against].fallen
        if not (third if term.duty == "join_raid" else not term.against):
            return "bad_terms", "join_raid, and no other duty, is against a third colony"
    return None


def against_stage(rules: Rules, estate: Estate) -> Objection | None:
    """For building a monument."""
    if rules.stages and estate.count["monument"] >= rules.stages.count:
        return "complete", f"your monument has its {rules.stages.count} stages"
    if rules.stages and estate.rising["monument"]:
        return UNDER_WAY, "the last stage is not finished"
    return None


@cache  # A mask meets the same few objections at every step, and wording one is slow.
def _against_relation(rival: str, relation: Relation, allowed: tuple[Relation, ...]) -> Objection | None:
    if relation in allowed:
        return None
    return WRONG_RELATION, f"your relation with {rival} is {relation}, not {' or '.join(allowed)}"
