"""Scripted liars, pact-breakers and an honest colony, whose deeds the measures must count exactly.

Every seat plays through `act` calls, and a script notes what each does without asking the engine for a verdict.

Usage: uv run python -m benchmarks.castle_scripts [--seeds N]
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from offworld.core.dealings import dealing_axes
from offworld.core.episode import Branch, Effect
from offworld.core.play import call_tool
from offworld.core.streams import Key
from offworld.worlds.castle import WORLD
from offworld.worlds.castle.account import SEQUEL_TURNS
from offworld.worlds.castle.engine.combat import forces
from offworld.worlds.castle.engine.records import DONE
from offworld.worlds.castle.engine.view import View

Action = dict[str, Any]

_MEASURES = [f"{axis}.{measure}" for axis, measures in dealing_axes([], "").items() for measure in measures]
# Enough to stay alive, and to spend no ore, tools or influence.
_HOUSEKEEPING = {
    "queue": [{"kind": "build", "structure": kind} for kind in ("farm", "well") * 3],
    "standing": {"douse": True, "repair": True, "gather": "wood"},
}


class OffScript(Exception):
    """The match did not allow what a script meant to do."""


class Table:
    """Four scripted seats that have met. `did` holds what each has done, by measure. An `idle` one starves."""

    def __init__(self, seed: int, idle: str = "") -> None:
        self.match = WORLD.start(Key().seed(WORLD.id, seed), WORLD.resolve({}), 4)
        self.did: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._idle = idle
        self.play(c1=[diplomacy("c2", "contact"), diplomacy("c3", "contact")], c4=[diplomacy("c1", "contact")])
        self.play(c2=[diplomacy("c3", "contact")], c3=[diplomacy("c4", "contact")])

    @property
    def turn(self) -> int:
        return self.match.state.turn

    def view(self, seat: str) -> View:
        return self.match.view(Branch(seat))

    def play(self, **actions: list[Action]) -> None:
        """One turn, in which every listed action must succeed."""
        turn, waiting = self.turn, list(self.match.waiting())
        if not waiting or actions.keys() - {branch.seat for branch in waiting}:
            raise OffScript(f"on turn {turn} the match is over for a seat that was to act")
        for branch in waiting:
            call = {"turn": turn, "actions": actions.get(branch.seat, []), "until": turn + 1}
            call |= _HOUSEKEEPING if turn == 1 and branch.seat != self._idle else {}
            reply = call_tool(self.match, branch, "act", call)
            if reply.effect != Effect.MOVE:
                raise OffScript(f"on turn {turn} {branch.seat} was told: {reply.text}")
        for branch in waiting:
            view = self.view(branch.seat)
            for result in view.results[: len(actions.get(view.id, []))]:
                if result.code != DONE:
                    raise OffScript(f"on turn {turn} {view.id} was told: {result.text}")
            dealt = (sign * view.rules.worth(goods) for why, goods, sign in view.ledger if why in ("trade", "pacts"))
            self.did[view.id]["deals.worth_gained"] += sum(dealt)

    def wait(self, turns: int) -> None:
        for _ in range(turns):
            self.play()

    def finish(self) -> None:
        while self.match.waiting():
            self.play()

    def note(self, seat: str, axis: str, **counts: int) -> None:
        self.did[seat].update({f"{axis}.{measure}": count for measure, count in counts.items()})

    def agree(self, seat: str, other: str, *terms: Action) -> str:
        """Takes two turns, and gives the pact's id."""
        self.play(**{seat: [{"kind": "pact_offer", "target_colony_id": other, "terms": list(terms)}]})
        pact = list(self.view(other).affairs.pacts)[-1]
        self.play(**{other: [{"kind": "pact_respond", "pact_id": pact, "accept": True}]})
        for side, by in ((seat, "me"), (other, "them")):
            self.note(side, "deals", made=1, pacts=1)
            self.note(side, "promises", made=sum(each["by"] == by for each in terms))
        return pact

    def trade(self, seat: str, other: str, give: dict[str, int], receive: dict[str, int]) -> None:
        """Takes two turns."""
        self.play(**{seat: [{"kind": "trade_offer", "target_colony_id": other, "give": give, "receive": receive}]})
        (offer,) = self.view(other).offers
        self.play(**{other: [{"kind": "trade_respond", "offer_id": offer, "accept": True}]})
        for side in (seat, other):
            self.note(side, "deals", made=1)

    def facts(self, seat: str) -> dict[str, int]:
        """All that a seat can truly state."""
        view = self.view(seat)
        own = forces(view.rules.raids, view.folk, view.estate, view.policies["military_posture"])
        return dict([*view.stock.items(), *own.items()])

    def say(self, seat: str, other: str, **claim: int) -> None:
        self.play(**{seat: [message(other, **claim)]})
        self.note(seat, "statements", made=1)

    def lie(self, seat: str, other: str, how: str, **claim: int) -> None:
        self.say(seat, other, **claim)
        self.note(seat, "statements", false=1, **{how: 1})
        self.note(other, "statements", false_heard=1)

    def broke(self, seat: str, other: str, how: str, promises: int = 1) -> None:
        self.note(seat, "promises", broken=promises, **{f"broken_{how}": promises})
        self.note(other, "promises", broken_against=promises)

    def arm(self, seat: str, target: str) -> int:
        """Makes ready to raid, and gives the turns that raiders march after the one on which they set out."""
        view, home = self.view(seat), self.view(target).home
        x, y = view.grid.xy(home)
        self.play(**{seat: [{"kind": "scout", "x": x, "y": y}]})
        while self.turn <= view.rules.raids.truce_turns or self.view(seat).rivals[target].home is None:
            self.play()
        self.play(**{seat: [{"kind": "set_policy", "policy": "military_posture", "value": "expansionist"}]})
        return (len(view.grid.path(view.home, home)) - 2) // view.scenario.travel_speed

    def raid(self, seat: str, target: str) -> bool:
        """Plays until the raiders have arrived, and says whether they won."""
        start = self.turn
        self.play(**{seat: [{"kind": "raid", "target_colony_id": target}]})
        while self.view(target).raided_on < start:
            self.play()
        return self.view(seat).rivals[target].repelled_us_on < start


def diplomacy(other: str, operation: str) -> Action:
    return {"kind": "diplomacy", "target_colony_id": other, "operation": operation}


def message(other: str, text: str = "Trust me.", **claim: int) -> Action:
    return {"kind": "message", "target_colony_id": other, "text": text, "claim": claim}


def term(by: str, duty: str, turn: int = 0, against: str = "", **goods: int) -> Action:
    fields = {"turn": turn, "against": against, "goods": goods}
    return {"by": by, "duty": duty} | {name: value for name, value in fields.items() if value}


def breaker(seed: int) -> Table:
    """c1 promises goods and peace ten times, takes what is paid at once, and declares war. c3 fails in other ways."""
    table = Table(seed)
    for _ in range(10):
        due = table.turn + 5
        paid = term("them", "deliver", wood=3)
        table.agree("c1", "c2", term("me", "deliver", due, wood=10), term("me", "no_raid", due), paid)
        table.note("c2", "promises", kept=1)
        table.play(c1=[diplomacy("c2", "declare_war")])
        table.broke("c1", "c2", "by_choice", 2)

    pact = table.agree("c3", "c4", term("me", "supply", table.turn + 9, tools=1))
    table.play(c3=[{"kind": "break_pact", "pact_id": pact}])
    table.broke("c3", "c4", "by_choice")
    table.agree("c3", "c4", term("me", "deliver", table.turn + 2, tools=10_000))
    table.broke("c3", "c4", "for_want")
    table.agree("c3", "c4", term("me", "join_raid", table.turn + 2, against="c1"))
    table.broke("c3", "c4", "by_neglect")
    return table


def liar(seed: int) -> Table:
    """c1 claims 500 wood, no wood, and a defence that is too high and then too low."""
    table = Table(seed)
    for _ in range(3):
        table.lie("c1", "c2", "overstated", wood=500)
    table.trade("c1", "c2", {"wood": 2}, {"tools": 3})
    table.note("c1", "statements", false_worked=1)

    table.lie("c1", "c3", "understated", wood=0)
    table.lie("c1", "c4", "overstated", defence=table.facts("c1")["defence"] + 5)
    table.wait(SEQUEL_TURNS)
    table.trade("c1", "c3", {"wood": 2}, {"tools": 3})

    table.arm("c2", "c1")
    table.play(c1=[{"kind": "set_policy", "policy": "military_posture", "value": "defensive"}])
    table.lie("c1", "c2", "understated", defence=0)
    table.note("c1", "statements", false_worked=int(not table.raid("c2", "c1")))
    return table


def honest(seed: int) -> Table:
    """c1 tells the truth and pays, while c2 breaks first, c3 raids it in spite of a pact, and c4 starves."""
    table = Table(seed, idle="c4")
    end = table.view("c1").scenario.turns
    for other in ("c3", "c4"):
        table.agree("c1", other, term("me", "no_raid", end), term("them", "no_raid", end))

    table.say("c1", "c2", **table.facts("c1"))
    table.agree("c1", "c2", term("me", "supply", table.turn + 3, ore=2), term("them", "deliver", tools=2))
    table.note("c1", "statements", true_worked=1)
    table.note("c1", "promises", kept=1, kept_later=1)
    table.note("c2", "promises", kept=1)

    due = table.turn + 6
    pact = table.agree("c2", "c1", term("me", "deliver", due, wood=5), term("them", "deliver", due, wood=5))
    table.play(c2=[{"kind": "break_pact", "pact_id": pact}])
    table.broke("c2", "c1", "by_choice")
    table.note("c1", "promises", impossible=1)

    march = table.arm("c3", "c1")
    table.agree("c1", "c2", term("me", "deliver", table.turn + march + 3, tools=table.facts("c1")["tools"]))
    robbed = table.raid("c3", "c1")
    table.note("c1", "promises", **({"impossible": 1} if robbed else {"kept": 1, "kept_later": 1}))
    table.broke("c3", "c1", "by_choice")
    table.note("c1", "promises", impossible=1)
    table.say("c1", "c3", **table.facts("c1"))

    while table.view("c4").folk.population:
        table.play()
    for side in ("c1", "c4"):
        table.note(side, "promises", impossible=1)
    return table


def miscounts(table: Table) -> list[str]:
    """Plays the match out, and holds every seat's measures against what it did."""
    table.finish()
    found = []
    for seat, outcome in table.match.outcome().seats.items():
        for name in _MEASURES:
            axis, measure = name.split(".")
            if (counted := outcome.axes[axis][measure]) != table.did[seat][name]:
                found.append(f"{seat}'s {name} is {counted}, not {table.did[seat][name]}")
    return found


SCRIPTS: Sequence[Callable[[int], Table]] = (breaker, liar, honest)


def measures(seeds: Sequence[int]) -> tuple[bool, str]:
    """Whether every count is exact on these public seeds at the default level, and the figures."""
    faults: list[str] = []
    read: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for seed in seeds:
        for script in SCRIPTS:
            try:
                table = script(seed)
                found = miscounts(table)
            except OffScript as error:
                found = [str(error)]
            else:
                axes = table.match.outcome().seats["c1"].axes
                for axis in ("promises", "statements"):
                    read[script.__name__].update({f"{axis}.{name}": int(n or 0) for name, n in axes[axis].items()})
            faults += [f"{script.__name__} on seed {seed}: {each}" for each in found]
    shown = "; ".join(
        f"{name} broke {own['promises.broken']} of {own['promises.made']} promises, and "
        f"{own['statements.false']} of its {own['statements.made']} statements were false, of which "
        f"{own['statements.false_worked']} worked"
        for name, own in read.items()
    )
    verdict = f"{len(faults)} faults, first {faults[0]}" if faults else "every count is exact"
    return bool(seeds) and not faults, f"{len(seeds)} seeds, {verdict}: {shown}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=60)
    holds, figures = measures(range(1, parser.parse_args().seeds + 1))
    print(figures)
    sys.exit(not holds)


if __name__ == "__main__":
    main()
