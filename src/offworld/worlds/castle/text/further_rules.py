"""The parts of the rulebook that are there only when their mechanic is on."""

from collections.abc import Iterator

from offworld.worlds.castle.basics.goods import spell
from offworld.worlds.castle.rules import Rules, Stages


def orders(rules: Rules) -> str:
    if not (queueing := rules.queueing):
        return ""
    return f"""\
# Orders
Each turn your actions go to what you list in `actions` (that turn only), then to dousing and repairs, then to your \
queue, then to gathering.
- queue: up to {queueing.longest_queue} of build, scout, demolish, raid, set_policy and set_jobs, played from the \
top. A build on a taken cell moves to one nearby. An order that you cannot pay for yet, that must follow a stage, raid \
or change of policy, or whose site is out of reach or sight while something is being built, waits and holds up those \
behind it. An order before its from_turn holds up nothing, and set_jobs is never held up. The queue stays until you \
send another.
- standing: douse and repair look after structures. gather names a good for spare actions. keep is stock that the \
queue and repairs leave alone, beside what your pacts call for within {queueing.notice_turns} turns. All start off.
- until: the turn on which you are next asked. Without it, you are asked when a queue sent with this call is done \
(after {queueing.longest_wait} turns at most), or else next turn. You are asked sooner when an order fails, a \
shortage begins, a fire is not being doused, raiders come, a pact is broken or you may lack its next payment, and, \
unless standing has quiet on, when a rival writes or makes an offer.
- set_jobs(first, paused): staffs the kinds in first before the rest, and those in paused not at all. It replaces the \
last such order."""


def returns_and_upkeep(rules: Rules) -> Iterator[str]:
    if rules.falloff:
        yield (
            f"Returns fall: a producer makes a unit less for every {rules.falloff} older jobs of its kind, but at "
            "least a unit. Workshops are spared."
        )
    if neighbours := rules.neighbours:
        yield (
            "Neighbours matter. A producer makes a unit more for each kind that it likes, and a unit less for each "
            f"that it dislikes, of which you have a working structure within {neighbours.steps} steps, staffed or "
            "not. The usual site ignores this, and map shows your layout."
        )
        for kind, effects in neighbours.effects.items():
            liked, disliked = (
                ", ".join(each for each in effects if effects[each] == sign) or "none" for sign in (1, -1)
            )
            yield f"- {kind} likes {liked}; dislikes {disliked}"
    if upkeep := rules.upkeep:
        shares = ", ".join(f"jobs/{jobs} {resource}" for resource, jobs in upkeep.jobs_per_unit.items())
        yield (
            f"Upkeep each turn, counting staffed jobs: {shares}; {spell(upkeep.barracks)} per barracks; "
            f"{spell(upkeep.posture)} unless peaceful. Each good that you cannot pay in full cuts all of next turn's "
            f"output by {upkeep.loss_percent}%."
        )


def pacts(rules: Rules) -> str:
    if not (terms := rules.pacts):
        return ""
    return f"""\
# Pacts
- pact_offer(target_colony_id, terms, message): after contact, for pact_respond(pact_id, accept). \
{terms.most_with_rival} of yours to a rival may be open or in force. Accepting ends a war, and turns back a raid by \
a side that offered a promise or agrees to no_raid. Up to {terms.most_terms} terms, each a promise by me or them \
with a duty: deliver (goods on a turn, or at once without a turn), supply (goods every turn through a turn), no_raid \
(no raid arrives and no war begins through a turn) or join_raid (a raid reaches the colony `against` by a turn). \
Nothing is held in escrow. Goods go out by themselves when due, and lose on the road as in trade. A term looks like \
{{"by": "me", "duty": "deliver", "goods": {{"ore": N}}, "turn": T}}.
- break_pact(pact_id): ends it, so you pay no more. It also withdraws an offer, before anyone can accept.
You also break a pact by lacking what is due (unless raiders took it in the last {terms.excuse_turns} turns) or by \
making war on your partner while you owe it anything. A broken pact ends for both. There is no penalty, but all who \
have met you see how many promises of {terms.least_goods} or more goods for a later turn you have kept, and how many \
of any kind broken. Rivals may bargain, raid, lie and retaliate."""


def score(rules: Rules, stages: Stages, worth: str, stock: str) -> str:
    scoring = rules.scoring
    whole = spell({resource: stages.count * amount for resource, amount in rules.costs["monument"].items()})
    return f"""\
# Score
The monument has {stages.count} stages, each a structure of its own, built one after another: {whole} in all. Everyone \
hears of each stage and learns where its builder lives. The first colony to finish them all gets \
{scoring.monument_bonus} more points. The match is always played to its last turn.
worth = {worth}
monument = by working stages: {", ".join(str(stages.worth(count + 1)) for count in range(stages.count))}
score = {scoring.per_person} x population + monument + {stock} + \
worth(cost of staffed structures and of the houses your people need)/\
{scoring.structure_divisor} + cells ever seen/{scoring.cells_per_point} - {scoring.per_shortfall} x turns of shortage"""
