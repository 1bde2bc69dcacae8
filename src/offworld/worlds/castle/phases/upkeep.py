"""Both sides pay for each alliance, or it lapses and neither pays."""

from offworld.worlds.castle.records import News
from offworld.worlds.castle.relations import relate
from offworld.worlds.castle.state import State


def pay_upkeep(state: State) -> None:
    upkeep = state.rules.dealings.alliance_upkeep
    for colony in state.living:
        if not colony.allies:
            continue
        for ally_id in colony.allies.copy():
            if ally_id < colony.id:
                continue  # Each alliance is settled once, from the side with the lower id.
            ally = state.colonies[ally_id]
            paid = colony.stock["influence"] >= upkeep and ally.stock["influence"] >= upkeep
            for side, partner in ((colony, ally), (ally, colony)):
                if paid:
                    side.stock["influence"] -= upkeep
                    side.ledger.append(("alliances", {"influence": upkeep}, -1))
                else:
                    side.news.append(News("diplomacy", f"your alliance with {partner.id} lapsed unpaid"))
            if not paid:
                relate(colony, ally, "contacted", state.turn)
