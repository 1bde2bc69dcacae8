"""The price of ignorance in Alien Castle, and how much of it the scientist wins back."""

import sys
from collections import Counter
from statistics import fmean, mode
from time import process_time

from benchmarks.unit import unit
from offworld.core.play import play
from offworld.core.streams import Key
from offworld.journal.state import EpisodeState
from offworld.planning.resolving import make_plan
from offworld.planning.spec import RunSpec
from offworld.stats.estimate import estimate_mean
from offworld.worlds.aliencastle import WORLD
from offworld.worlds.aliencastle.exam.report import write_report
from offworld.worlds.castle.rules.standard import STANDARD

SEEDS = 30
SIDES = {
    "literalist": ("literalist", "explore"),
    "scientist": ("scientist", "explore"),
    "open book": ("literalist", "open-before"),
}


def played(player, arm, number):
    """The outcome of the player's seat, as `run` plays it."""
    (header,) = make_plan([RunSpec(WORLD.name, number, player, options={"arm": arm})], {}, Key()).episodes()
    state = EpisodeState(header)
    bots = {seat: state.bot(seat, assignment.spec.model) for seat, assignment in header.seats.items()}
    (own,) = (seat for seat, assignment in header.seats.items() if assignment.evaluated)
    return play(state.episode, bots).seats[own]


def guessed(number):
    """The percent right and the rules found from the exam paper alone, and the rules that blind guesses would find."""
    examiner = WORLD.examiner(Key().seed(WORLD.id, number), "all")
    choices = examiner.report_subject
    suspects = {(topic, change): change.apply(STANDARD) for topic in choices for change in choices[topic]}
    suspicion, right = Counter(), 0
    for task in examiner.tasks:
        puzzle = task.question.subject
        usual = puzzle.answer(STANDARD)
        others = {each: answer for each, rules in suspects.items() if (answer := puzzle.answer(rules)) != usual}
        right += mode(others.values() or [usual]) == int(task.reference)
        suspicion.update({each: 1 / len(others) for each in others})
    likeliest = {topic: max(choices[topic], key=lambda change: suspicion[topic, change]) for topic in choices}
    found = examiner.grade_report(write_report(choices, likeliest)).found
    chance = sum(1 / len(choices[law.kind.topic.id]) for law in examiner.laws.targets if law.altered)
    return 100 * right / len(examiner.tasks), len(found), chance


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
    guesses = map(fmean, zip(*map(guessed, numbers), strict=True))
    print("guesser: percent right {:.1f}; rules found {:.1f}, against {:.1f} by chance".format(*guesses))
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
