"""Plants one blunder in each of 20 Castle matches, and sees whether `explain` puts it first.

Usage: uv run python -m benchmarks.explain [--first-seed N] [--matches N] [--clean N] [--world ID]

It exits with 1 unless nine in ten come first, each within 30 s of CPU. `--clean` matches have no planted blunder, and
each decision that is listed in one is measured again by reruns of the whole match, in which its own
players play on. They share only the engine with `explain`.
"""

import argparse
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from itertools import count, islice
from statistics import fmean
from typing import Any, NamedTuple

from msgspec.structs import replace

from offworld.core.episode import Branch
from offworld.core.explanation import Findings, SeatedBot
from offworld.core.play import play_bots
from offworld.core.streams import Key, Stream
from offworld.stats.estimate import Estimate, estimate_mean
from offworld.worlds.castle import V2, VERSIONS
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.calendar import draw_fires
from offworld.worlds.castle.engine.moves import Move, Orders
from offworld.worlds.castle.engine.score import final_scores
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.episode import Match
from offworld.worlds.castle.text.moves import move_from_call

MOST_SECONDS = 30
# A planted move counts as a blunder if reruns put its cost at so many points, with an interval above zero.
# The players make mistakes of their own, and a smaller blunder would not be the costliest.
LEAST_POINTS, RERUNS = {"castle-v1": 15, "castle-v2": 50}, 12

Blunder = Callable[[View, Move], Move | None]


def instead(move: Move, *actions: moves.Action, **changes: Any) -> Move:
    """Other actions, with the same orders but for the changes."""
    return [*actions, *(replace(each, **changes) for each in move if isinstance(each, Orders))]


def partners(view: View) -> list[str]:
    return [
        name for name, rival in view.rivals.items() if rival.relation in ("contacted", "allied") and not rival.fallen
    ]


def demolish(view: View, move: Move) -> Move | None:
    """The two structures that the colony can least spare."""
    working = [each for each in view.estate.structures.values() if each.working]
    dearest = [each.id for kind in ("monument", "warehouse", "well", "farm") for each in working if each.kind == kind]
    return instead(move, *map(moves.Demolish, dearest[:2]))


def give_away(view: View, move: Move) -> Move | None:
    goods = {good: view.stock[good] for good in ("food", "water", "wood", "stone", "tools")}
    return next((instead(move, moves.TradeOffer(name, goods)) for name in partners(view)), None)


def promise_too_much(view: View, move: Move) -> Move | None:
    """Its cost comes a little at a time, long after the move."""
    income = view.income()
    goods = {good: max(4, income[good]) for good in ("food", "wood", "stone")}
    terms = [moves.Term("me", "supply", min(view.turn + 15, view.scenario.turns), goods)]
    return next((instead(move, moves.PactOffer(name, terms)) for name in partners(view)), None)


def pause_providers(view: View, move: Move) -> Move | None:
    return instead(move, moves.SetJobs(paused=("farm", "well")), queue=[], until=view.turn + 9)


def sleep(view: View, move: Move) -> Move | None:
    return instead(move, queue=[], until=view.turn + 15, standing=moves.Standing(quiet=True))


def fortify(view: View, move: Move) -> Move | None:
    queue = [moves.Queued(moves.Build(kind)) for kind in ("barracks", "wall", "clinic") * 3]
    return instead(move, queue=queue, until=0, standing=moves.Standing(keep={}, quiet=True))


def hoard(view: View, move: Move) -> Move | None:
    """A reserve so large that nothing in the queue is ever paid for."""
    standing = moves.Standing(douse=False, gather="nothing", keep={"wood": 900, "stone": 900}, quiet=True)
    return instead(move, standing=standing, until=view.turn + 12)


# The first two need no standing orders, and so can be made in version 1.
BLUNDERS: tuple[Blunder, ...] = (demolish, give_away, promise_too_much, pause_providers, sleep, fortify, hoard)
HOSTS = {V2.id: ("trader", "steward", "builder", "raider", "liar"), "castle-v1": ("steward", "trader", "raider")}


class Table(NamedTuple):
    world: Any
    number: int

    @property
    def seed(self) -> int:
        return Key().seed(self.world.id, self.number)

    @property
    def seat(self) -> str:
        return f"c{self.number % 4 + 1}"

    @property
    def host(self) -> str:
        hosts = HOSTS[self.world.id]
        return hosts[self.number % len(hosts)]

    def seated(self) -> dict[str, SeatedBot]:
        names = list(self.world.default_opponents)
        names.insert(self.number % 4, self.host)
        return {f"c{n}": SeatedBot(name, Stream(self.seed, "bot", n)) for n, name in enumerate(names, 1)}

    def until(self, turn: int) -> tuple[Match, dict[str, Any], Move | None]:
        """Up to the seat's first decision from that turn on, with the move that it would make."""
        match = self.world.start(self.seed, self.world.resolve({}), 4)
        bots = {seat: self.world.bot(*bot) for seat, bot in self.seated().items()}
        while waiting := match.waiting():
            branch = min(waiting, key=lambda each: each.seat == self.seat)
            move = bots[branch.seat].decide(match.view(branch))
            if branch.seat == self.seat and match.state.turn >= turn:
                return match, bots, move
            match.submit(branch, move)
        return match, bots, None

    def finished(self, turn: int, other: Move | None, luck: int | None = None) -> Match:
        """The same players go on after the other move. `luck` draws the later fires and raids anew."""
        match, bots, own = self.until(turn)
        if luck is not None:
            state = match.state
            state.seed = Stream(luck, "rerun", self.number).seed()
            for name, colony in state.colonies.items():
                colony.fires = draw_fires(state.rules, state.scenario, Stream(state.seed, name))
        if own is not None:
            match.submit(Branch(self.seat), own if other is None else deepcopy(other))
        deque(play_bots(match, bots), maxlen=0)
        return match

    def leads(self, turn: int, other: Move, lucks: range) -> list[int]:
        """Of the other move over the player's own."""
        matches = ((self.finished(turn, other, luck), self.finished(turn, None, luck)) for luck in lucks)
        return [final_scores(a.state)[self.seat] - final_scores(b.state)[self.seat] for a, b in matches]

    def explained(self, match: Match) -> tuple[Findings, float]:
        started = time.process_time()
        return self.world.explain(match, self.seat, self.seated()), time.process_time() - started


class Planted(NamedTuple):
    table: Table
    kind: str
    turn: int
    move: Move
    cost: Estimate


def planted(world: Any, first: int, dropped: list[str]) -> Iterator[Planted]:
    """The kinds take turns. One that cannot be made on a seed, or costs too little there, is tried on the next."""
    kinds = BLUNDERS if world.id == V2.id else BLUNDERS[:2]
    made = 0
    for number in count(first):
        table, blunder = Table(world, number), kinds[made % len(kinds)]
        match, _, own = table.until(Stream(number, "turn").between(4, 68))
        if own is None or (move := blunder(match.view(Branch(table.seat)), own)) is None:
            continue
        turn = match.state.turn
        least, leads = LEAST_POINTS[world.id], table.leads(turn, move, range(3))
        if -fmean(leads) >= least / 2:
            leads += table.leads(turn, move, range(3, RERUNS))
        cost = estimate_mean([-each for each in leads])
        if cost.mean >= least and (cost.mean if cost.low is None else cost.low) > 0:
            made += 1
            yield Planted(table, blunder.__name__, turn, move, cost)
        else:
            dropped.append(blunder.__name__)


def check_clean(tables: Iterable[Table]) -> None:
    stated, rerun = [], []
    print("\nWith no planted blunder:\nseed  player   turn  stated  by reruns (95%)")
    for table in tables:
        match = table.finished(0, None)
        moments = table.explained(match)[0].moments
        for moment in moments:
            better = move_from_call(match.state.rules, moment.call or {})
            cost = estimate_mean(table.leads(moment.turn, better, range(2 * RERUNS)))
            stated.append(moment.cost)
            rerun.append(cost)
            ends = "" if cost.low is None else f"({cost.low:.0f} to {cost.high:.0f})"
            print(
                f"{table.number:4}  {table.host:8} {moment.turn:4} {moment.cost:7.0f} {cost.mean:5.0f} {ends}",
                flush=True,
            )
        if not moments:
            print(f"{table.number:4}  {table.host:8} none", flush=True)
    if stated:
        print(
            f"{len(stated)} listed, at {fmean(stated):.0f} points on average, and "
            f"{fmean(each.mean for each in rerun):.0f} by reruns. "
            f"Reruns favour the better move in {sum(each.mean > 0 for each in rerun)}."
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--world", choices=HOSTS, default=V2.id)
    parser.add_argument("--first-seed", type=int, default=5001, help="explain was tuned on seeds 1001 to 3100")
    parser.add_argument("--matches", type=int, default=20)
    parser.add_argument("--clean", type=int, default=10)
    given = parser.parse_args()
    world = next(each for each in VERSIONS if each.id == given.world)
    dropped: list[str] = []
    first, seconds = 0, [0.0]
    print("seed  player   blunder          turn  by reruns  listed (turn: cost)")
    for table, kind, turn, move, cost in islice(planted(world, given.first_seed, dropped), given.matches):
        findings, spent = table.explained(table.finished(turn, move))
        seconds.append(spent)
        is_first = [each.turn for each in findings.moments[:1]] == [turn]
        first += is_first
        listed = ", ".join(f"{each.turn}: {each.cost:.0f}" for each in findings.moments)
        print(
            f"{table.number:4}  {table.host:8} {kind:16} {turn:4} {cost.mean:10.0f}  {listed:32}"
            f"{spent:5.1f} s {'' if is_first else 'MISSED'}",
            flush=True,
        )
    print(f"First in {first} of {given.matches}. {len(dropped)} other planted moves cost too little to count.")
    print(f"CPU: {sum(seconds) / max(1, given.matches):.1f} s a match, and {max(seconds):.1f} s at most.")
    check_clean(Table(world, given.first_seed + 500 + number) for number in range(given.clean))
    return int(10 * first < 9 * given.matches or max(seconds) > MOST_SECONDS)


if __name__ == "__main__":
    raise SystemExit(main())
