"""Moves that are often legal and often not, for any version."""

from msgspec import json
from msgspec.structs import replace

from offworld.core.streams import Key, Stream
from offworld.worlds.castle.basics.goods import RESOURCES
from offworld.worlds.castle.basics.kinds import KINDS
from offworld.worlds.castle.engine import moves


def any_goods(stream):
    return {stream.choice(RESOURCES): stream.choice([-3, 0, 1, 4, 9, 30, 10**14])}


def any_action(stream, view):
    pick = stream.choice
    x, y = (pick([stream.below(view.scenario.size)] * 9 + [-1, 10**14]) for _ in range(2))
    rival, structure = pick([*view.rivals, *view.rivals, view.id, "c9"]), pick([*view.estate.structures, "s0"])
    give, receive = any_goods(stream), any_goods(stream)
    actions = [
        moves.Gather(x, y),
        moves.Build(pick(KINDS), x, y),
        moves.Scout(x, y),
        pick([moves.Extinguish, moves.Repair, moves.Demolish])(structure),
        moves.Message(rival, "words", give),
        moves.Diplomacy(rival, pick(["contact", "contact", "alliance", "alliance", "peace", "declare_war"])),
        moves.DiplomacyRespond(pick([*view.proposals, "p1"]), stream.chance(80)),
        moves.TradeOffer(rival, give, receive),
        moves.TradeRespond(pick([*view.offers, "o1"]), stream.chance(80)),
        moves.Raid(rival),
        moves.SetPolicy(pick(list(moves.SETTINGS)), pick(["normal", "tight", "defensive", "expansionist"])),
    ]
    if view.rules.queueing:
        first, paused = (stream.shuffled([*view.rules.staffing, "house"])[: stream.below(3)] for _ in range(2))
        actions += [moves.Build(pick(KINDS)), moves.SetJobs(first, paused)]
    if view.rules.pacts:
        pact = pick([*view.affairs.pacts, *view.affairs.pacts, f"k{rival[1:]}{view.id[1:]}1"])
        offers = [moves.PactOffer(rival, [any_term(stream, view) for _ in range(pick([0, 1, 1, 1, 2]))])] * 4
        claim = moves.Message(rival, "", {pick(["people", "attack", "defence"]): stream.below(9)})
        actions += [*offers, *[moves.PactRespond(pact, stream.chance(90))] * 5, moves.BreakPact(pact), claim]
    return pick(actions)


def any_term(stream, view):
    pick = stream.choice
    duty = pick(["deliver", "deliver", "supply", "supply", "no_raid", "join_raid"])
    goods = any_goods(stream) if (duty in ("deliver", "supply")) == stream.chance(95) else {}
    against = pick([*view.rivals, view.id]) if (duty == "join_raid") == stream.chance(95) else ""
    return moves.Term(pick(["me", "them"]), duty, view.turn + pick([-99, 1, 2, 4, 9, 15]), goods, against)


def any_orders(stream, view, planned):
    """Changes one part of the orders that a bot has planned."""
    pick = stream.choice
    wild = [each for each in (any_action(stream, view) for _ in range(9)) if isinstance(each, moves.Queueable)]
    queue = [*(moves.Queued(each, pick([0, -1, view.turn + 3])) for each in wild), *(planned.queue or ())]
    keep = {pick(RESOURCES): pick([1, 30, 10**14])}
    standing = moves.Standing(
        stream.chance(80), stream.chance(50), pick([*RESOURCES, "nothing"]), keep, stream.chance(50)
    )
    changes = {
        "queue": stream.shuffled(queue)[: view.rules.queueing.longest_queue],
        "until": view.turn + pick([-1, 1, 2, 9]),
        "standing": standing,
    }
    part = pick(list(changes))
    return replace(planned, **{part: changes[part]})


class Lawless:
    """Mixes another bot's actions with any at all, so that it lives long enough to meet every rule."""

    def __init__(self, world, stream):
        self._stream = stream
        self._bot = world.bot(stream.choice(["steward", "trader", "raider", "builder", "random"]), stream)

    def decide(self, view):
        stream, planned = self._stream, list(self._bot.decide(view))
        wild = [any_action(stream, view) for _ in range(stream.below(3))]
        if not view.rules.queueing:
            return stream.shuffled([*planned, *wild])
        orders = planned.pop() if planned and isinstance(planned[-1], moves.Orders) else moves.Orders()
        return [*stream.shuffled([*planned, *wild]), any_orders(stream, view, orders) if stream.chance(50) else orders]


def lawless_table(world, number, seats, **options):
    seed = Key().seed(world.id, number)
    match = world.start(seed, world.resolve(options), seats)
    return match, {seat: Lawless(world, Stream(seed, "bot", seat)) for seat in match.seats}


def comes_back_from_a_journal(match, move):
    stored = json.encode(move)
    return json.encode(match.read_move(json.decode(stored))) == stored
