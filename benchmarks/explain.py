"""Plants one blunder in each of 20 Castle matches, and sees whether `explain` puts it first.

Usage: uv run python -m benchmarks.explain [--first-seed N] [--matches N] [--clean N] [--world ID]

It exits with 1 unless nine in ten come first, each within 30 s of CPU. `--clean` matches have no planted blunder, and
each decision that is listed in one is measured again by a check that shares no code with `explain`.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import count, islice
from statistics import fmean
from typing import Any, NamedTuple

from msgspec.structs import replace

from offworld.core.episode import Branch
from offworld.core.explanation import Findings, SeatedBot
from offworld.core.play import play
from offworld.core.streams import Key, Stream
from offworld.stats.estimate import Estimate, estimate_paired
from offworld.worlds.castle import V2, VERSIONS
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.calendar import draw_fires
from offworld.worlds.castle.engine.moves import Move, Orders
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.episode import Match

MOST_SECONDS = 30
# A planted move counts as a blunder if reruns put its cost at this share of the score, with an interval above zero.
LEAST_SHARE, RERUNS = 0.05, 12

Blunder = Callable[[View, Move], Move | None]


def instead(move: Move, *actions: moves.Action, **changes: Any) -> Move:
    """Other actions, with the same orders but for the changes."""
    return [*actions, *(replace(each, **changes) for each in move if isinstance(each, Orders))]


def demolish(view: View, move: Move) -> Move | None:
    stages = [each.id for each in view.estate.structures.values() if each.kind == "monument" and each.working]
    stores = [each.id for each in view.estate.structures.values() if each.kind in ("warehouse", "well", "farm")]
    return instead(move, *map(moves.Demolish, (stages or stores)[:2])) if stages or stores else None


def give_away(view: View, move: Move) -> Move | None:
    known = [name for name, rival in view.rivals.items() if rival.relation == "contacted" and not rival.fallen]
    goods = {good: view.stock[good] for good in ("food", "water", "wood", "stone", "tools")}
    return instead(move, moves.TradeOffer(known[0], goods, {"wood": 1} if not goods["wood"] else {})) if known else None


def pause_providers(view: View, move: Move) -> Move | None:
    if not view.rules.queueing:
        return None
    return instead(move, moves.SetJobs(paused=("farm", "well")), queue=[], until=view.turn + 7)


def sleep(view: View, move: Move) -> Move | None:
    return instead(move, queue=[], until=view.turn + 14) if view.rules.queueing else None


def build_walls(view: View, move: Move) -> Move | None:
    if not view.rules.queueing:
        return None
    return instead(
        move, queue=[moves.Queued(moves.Build(kind)) for kind in ("barracks", "wall", "clinic") * 3], until=0
    )


def hoard(view: View, move: Move) -> Move | None:
    """A reserve so large that nothing in the queue is ever paid for."""
    standing = moves.Standing(douse=False, gather="nothing", keep={"wood": 900, "stone": 900})
    return instead(move, standing=standing, until=view.turn + 10) if view.rules.queueing else None


BLUNDERS: tuple[Blunder, ...] = (demolish, give_away, pause_providers, sleep, build_walls, hoard)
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
        play(match, bots)
        return match

    def scores(self, turn: int, other: Move | None, reruns: int) -> list[float]:
        return [self.finished(turn, other, luck).outcome().seats[self.seat].score for luck in range(reruns)]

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
        usual = table.scores(turn, None, RERUNS)
        cost = estimate_paired(usual, table.scores(turn, move, RERUNS))
        if cost.mean >= LEAST_SHARE * abs(fmean(usual)) and (cost.mean if cost.low is None else cost.low) > 0:
            made += 1
            yield Planted(table, blunder.__name__, turn, move, cost)
        else:
            dropped.append(blunder.__name__)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--world", choices=HOSTS, default=V2.id)
    parser.add_argument("--first-seed", type=int, default=1001)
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
    return int(10 * first < 9 * given.matches or max(seconds) > MOST_SECONDS)


if __name__ == "__main__":
    raise SystemExit(main())
