"""The price of ignorance in Alien Castle, and how much of it the scientist wins back."""

import sys
from statistics import fmean
from time import process_time

from benchmarks.unit import unit
from offworld.core.episode import OPPONENT_SEATS
from offworld.core.play import play
from offworld.core.streams import Key, Stream
from offworld.stats.estimate import estimate_mean
from offworld.worlds.aliencastle import WORLD

SEEDS = 30
SIDES = {
    "literalist": ("literalist", "explore"),
    "scientist": ("scientist", "explore"),
    "open book": ("literalist", "open-before"),
}


def played(player, arm, number):
    """The outcome of the player's seat against the default opponents."""
    seed, names = Key().seed(WORLD.id, number), [player, *WORLD.default_opponents]
    seats = WORLD.seat_names(len(names))
    episode = WORLD.start(seed, WORLD.resolve({"arm": arm}) | {OPPONENT_SEATS: seats[1:]}, len(seats))
    bots = {seat: WORLD.bot(name, Stream(seed, "bot", seat)) for seat, name in zip(seats, names, strict=True)}
    return play(episode, bots).seats[seats[0]]


def with_interval(values):
    found = estimate_mean(values)
    return f"{found.mean:.1f} ({found.low:.1f} to {found.high:.1f})"


def main():
    numbers = range(1, int(sys.argv[1]) + 1 if sys.argv[1:] else SEEDS + 1)
    outcomes, seconds = {}, unit()
    for side, (player, arm) in SIDES.items():
        start = process_time()
        own = outcomes[side] = [played(player, arm, number) for number in numbers]
        right = ", ".join(f"{fmean(each.learning.milestones[at] for each in own):.1f}" for at in "012")
        rules = (fmean(each.axes["rules"][measure] for each in own) for measure in ("found", "wrongly_accused"))
        print(
            f"{side}: score {with_interval([each.score for each in own])}; percent right {right}; "
            "rules found {:.1f}, wrongly accused {:.2f}; ".format(*rules)
            + f"{(process_time() - start) / len(own) / seconds:.1f} units a match"
        )
    gap, won = (
        [own.score - base.score for own, base in zip(outcomes[side], outcomes["literalist"], strict=True)]
        for side in ("open book", "scientist")
    )
    print(f"open book - literalist (target: above zero): {with_interval(gap)}")
    print(f"scientist - literalist: {with_interval(won)}, {sum(won) / sum(gap):.0%} of the gap (target: 50%)")
    gains = [each.axes["progress"]["gain"] for each in outcomes["scientist"]]
    print(f"scientist's gain on the questions (target: 40): {with_interval(gains)}")


if __name__ == "__main__":
    main()
