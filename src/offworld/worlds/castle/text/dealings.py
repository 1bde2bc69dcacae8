"""The part of an observation that is about rivals."""

from collections import Counter
from collections.abc import Iterator

from offworld.worlds.castle.basics.goods import spell
from offworld.worlds.castle.engine.pacts import Pact, Promise
from offworld.worlds.castle.engine.records import Rival
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.text.pages import listed
from offworld.worlds.castle.text.results import quoted


def dealing_lines(view: View) -> list[str]:
    return [*_rivals(view), *_dealings(view), *_pacts(view), *_inbox(view)]


def promise_text(promise: Promise, reader: str | None = None) -> str:
    """The `reader` is called you."""
    maker, ending = ("you", "") if promise.maker == reader else (promise.maker, "s")
    if promise.duty == "deliver":
        return f"{maker} deliver{ending} {spell(promise.goods)} " + (
            f"on turn {promise.turn}" if promise.turn else "at once"
        )
    if promise.duty == "supply":
        return f"{maker} send{ending} {spell(promise.goods)} each turn through {promise.turn}"
    if promise.duty == "no_raid":
        return f"{maker} keep{ending} the peace through turn {promise.turn}"
    return f"{maker} raid{ending} {promise.against} by turn {promise.turn}"


def _pacts(view: View) -> Iterator[str]:
    for pact in view.affairs.pacts.values():
        terms = "; ".join(promise_text(each, view.id) for each in pact.promises if each.verdict == "open")
        yield f"{_status(view, pact)}: {terms}"


def _status(view: View, pact: Pact) -> str:
    if pact.agreed_on:
        return f"Pact {pact.id} with {pact.partner_of(view.id)}"
    whose = (
        f"Your pact offer {pact.id} to {pact.recipient}"
        if pact.sender == view.id
        else f"Pact offer {pact.id} from {pact.sender}"
    )
    return f"{whose}, open through turn {pact.last_open_turn(view.rules.dealings.answer_turns)}"


def _rivals(view: View) -> Iterator[str]:
    if view.rivals:
        yield "Rivals:"
    for rival in view.rivals.values():
        yield f"{rival.id}: {'died out' if rival.fallen else ', '.join(_facts(view, rival))}"
    parties = (party for party in view.chart.parties if party.errand == "raid" or not view.rules.queueing)
    seen = [f"{party.owner} {party.errand} party at {view.grid.name(party.cell)}" for party in parties]
    yield from listed("In sight", seen)
    yield from listed(
        "RAID COMING", [f"from {each.sender}, arrives on turn {each.arrives_on}" for each in view.threats]
    )


def _facts(view: View, rival: Rival) -> Iterator[str]:
    yield rival.relation
    yield (
        "not found"
        if rival.home is None
        else f"{'at' if view.rules.pacts else 'headquarters'} {view.grid.name(rival.home)}"
    )
    seen = Counter(sighting.kind for sighting in view.chart.structures.values() if sighting.owner == rival.id)
    if view.rules.pacts:
        yield from (f"{seen[kind]} {kind}" for kind in ("barracks", "wall", "gate") if seen[kind])
        if stage := view.affairs.monuments.get(rival.id):
            yield f"stage {stage}"
        if (record := view.affairs.records.get(rival.id)) and record.kept + record.broken:
            yield f"promises {record.kept} kept {record.broken} broken"
    elif seen:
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
        stated = ", ".join(f"{amount} {fact}" for fact, amount in letter.claim.items())
        claim = f", claiming to have {stated}" if stated else ""
        yield f"- {letter.sender} on turn {letter.sent_on}{claim}: {quoted(letter.text)}"
