"""What spreads or stops a fire, and what it takes to mend the damage."""

from offworld.worlds.aliencastle.catalogue.kinds import Change, Kind, Topic, quirk, setting
from offworld.worlds.castle.basics.kinds import Kind as Building
from offworld.worlds.castle.quirks import Place, Quirk

SPREAD = Topic("fire_spread", "where a fire spreads", ("farm", "farm", "farm", "well", "house"), ("burn",))
BURNING = Topic("burning", "how a fire burns and is put out", ("farm", "well", "house"), ("burn", "douse"))
REPAIR = Topic("repair", "repairs", ("farm", "well", "house"), ("repair",), turns=3)


class Leaps(Quirk, frozen=True):
    steps: int

    def fire_range(self, usual: int) -> int:
        return self.steps


class Wind(Quirk, frozen=True):
    axis: int

    def catches(self, kind: Building, place: Place, source: int) -> bool:
        return place.grid.xy(place.cell)[self.axis] != place.grid.xy(source)[self.axis]


class Fireproof(Quirk, frozen=True):
    kind: Building

    def catches(self, kind: Building, place: Place, source: int) -> bool:
        return kind != self.kind


class GoesOutNear(Quirk, frozen=True):
    kind: Building
    steps: int

    def goes_out(self, place: Place) -> bool:
        return place.near(self.kind, self.steps)


def _goes_out_near(kind: Building, steps: int) -> Change:
    text = f"A fire within {steps} of a working {kind} of yours goes out by itself after a turn's damage."
    return quirk(text, GoesOutNear(kind, steps))


KINDS = (
    Kind("fire-leaps", SPREAD, [quirk(f"Fire spreads to all structures within {n}.", Leaps(n)) for n in (2, 3)]),
    Kind("fire-wind", SPREAD, [quirk(f"Fire spreads only along {name}.", Wind(n)) for n, name in enumerate("xy")]),
    Kind(
        "fireproof",
        SPREAD,
        [quirk(f"Fire never spreads to a {each}.", Fireproof(each)) for each in ("farm", "house")],
        reserved=True,
    ),
    Kind("fire-damage", BURNING, [setting(f"A fire takes {n} condition a turn.", "damage", fire=n) for n in (20, 55)]),
    Kind("fire-goes-out", BURNING, [_goes_out_near("well", 3), _goes_out_near("house", 2)]),
    Kind(
        "dousing-cost",
        BURNING,
        [
            setting(f"Putting out a fire takes {n} water, well or no well.", "damage", dousing=n, dousing_with_well=n)
            for n in (1, 10)
        ],
        reserved=True,
    ),
    Kind(
        "repair-cost",
        REPAIR,
        [setting(f"A repair takes {n}% of the cost, rounded up.", "damage", repair_percent=n) for n in (10, 100)],
    ),
    Kind(
        "repair-time",
        REPAIR,
        [
            setting(
                f"A repair takes {n} turn{'s' * (n > 1)}, counting the one on which it is ordered.",
                "damage",
                repair_turns=n,
            )
            for n in (1, 4)
        ],
    ),
)
