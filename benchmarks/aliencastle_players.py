"""Checks Alien Castle's targets: the price of ignorance, how much of it `reference` wins back, the exam and the cost.

uv run python -m benchmarks.aliencastle_players [--level 2] [--seeds 30] [--first 1]
uv run python -m benchmarks.aliencastle_players --plays FOLDER    (under the OFFWORLD_KEY that they were played with)
"""

import argparse
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
from msgspec.structs import replace

from offworld.api.playing.estimates import estimate
from offworld.core.episode import Branch
from offworld.core.errors import JournalError, UsageError
from offworld.core.streams import Key
from offworld.journal.file import read_ends
from offworld.journal.state import EpisodeState
from offworld.planning.resolving import make_plan
from offworld.planning.spec import RunSpec
from offworld.stats.estimate import estimate_mean
from offworld.worlds.aliencastle import WORLD
from offworld.worlds.aliencastle.generated.certificate import FEWEST_TELLING_TASKS
from offworld.worlds.aliencastle.generated.players.beliefs import Candidates
from offworld.worlds.aliencastle.generated.rulebooks import DEFAULT_LEVEL

SIDES = {
    "idle": ("idle", "explore"),
    "literalist": ("literalist", "explore"),
    "reference": ("scientist", "explore"),
    "open book": ("literalist", "open-before"),
}
MODEL = "openai:gpt-5"


def played(header, player, arm, sizes=None):
    """The outcomes of the header's episode with this player in each evaluated seat. `sizes` gets its observations'."""
    conditions = replace(header.conditions, options=header.conditions.options | {"arm": arm})
    state = EpisodeState(replace(header, conditions=conditions))
    episode, own = state.episode, [seat for seat, each in header.seats.items() if each.evaluated]
    bots = {seat: state.bot(seat, player if seat in own else each.spec.model) for seat, each in header.seats.items()}
    while waiting := episode.waiting():
        branch = waiting[0]
        if sizes is not None and branch == Branch(own[0]) and not episode.match.is_done(branch):
            sizes.append(len(episode.observe(branch).encode()))
        episode.submit(branch, bots[branch.seat].decide(episode.view(branch)))
    return {seat: episode.outcome().seats[seat] for seat in own}


def exam_score(outcome):
    return list(outcome.learning.milestones.values())[-1]


def attacked(examiner):
    """The percent right of the best answers that the paper alone allows, and of the rulebook's.

    It knows the forms and their odds, and that the certificate wants cases on both sides of a condition.
    """
    right = 0
    for name in examiner.level.odds:
        candidates = Candidates(name, examiner.level)
        tasks = [task for task in examiner.tasks if task.question.subject.topic == name]
        answers = np.array(
            [candidates.values(task.question.subject.cases, np.arange(len(candidates.prior))) for task in tasks]
        )
        telling = (answers.min(axis=1) < answers.max(axis=1)).sum(axis=0) >= FEWEST_TELLING_TASKS
        altered = np.array([candidates[number].then != 0 for number in range(len(candidates.prior))])
        weights = candidates.prior * (telling | ~altered)
        for task, by_candidate in zip(tasks, answers, strict=True):
            votes = Counter()
            for answer, weight in zip(by_candidate.T.tolist(), weights.tolist(), strict=True):
                votes[" ".join(map(str, answer))] += weight
            right += examiner.grade(task, max(votes, key=votes.get)).right
    floor = sum(examiner.grade(task, examiner.floor_answer(task)).right for task in examiner.tasks)
    return 100 * right / len(examiner.tasks), 100 * floor / len(examiner.tasks)


def with_interval(values):
    found = estimate_mean(values)
    return f"{found.mean:,.0f} ({found.low:,.0f} to {found.high:,.0f})"


def measure(level, numbers):
    """Prints the figures, and gives each target with whether it is met."""
    specs = [RunSpec(WORLD.id, number, "idle", options={"level": level}) for number in numbers]
    headers = [header for spec in specs for header in make_plan([spec], {}, Key()).episodes()]
    examiners, generating = [], []
    for number in numbers:
        started = process_time()
        examiners.append(WORLD.examiner(Key().seed(WORLD.id, number), "all", level))
        generating.append(process_time() - started)

    scores, exams, seconds, sizes, in_range = {}, {}, {}, [], True
    for side, (player, arm) in SIDES.items():
        started = process_time()
        plays = (played(header, player, arm, sizes if side == "reference" else None) for header in headers)
        own = [outcome for each in plays for outcome in each.values()]
        scores[side], exams[side] = [each.score for each in own], fmean(map(exam_score, own))
        seconds[side] = (process_time() - started) / len(own)
        in_range &= all(headers[0].score_range[0] <= score <= headers[0].score_range[1] for score in scores[side])
        found, accused = (fmean(each.axes["rules"][name] for each in own) for name in ("found", "wrongly_accused"))
        print(
            f"{side}: score {with_interval(scores[side])}; exam {exams[side]:.1f}; rules found {found:.1f}, "
            f"wrongly accused {accused:.2f}; {seconds[side]:.2f} s a match"
        )
    price, won = (
        [own - base for own, base in zip(scores[side], scores["literalist"], strict=True)]
        for side in ("open book", "reference")
    )
    share, (attack, floor) = 100 * sum(won) / sum(price), map(fmean, zip(*map(attacked, examiners), strict=True))
    with TemporaryDirectory() as empty:
        cost = estimate(WORLD.id, [MODEL], seeds=str(numbers[0]), level=level, out=empty)
    return {
        f"The price of ignorance is {with_interval(price)}, more than the literalist's score": (
            sum(price) > sum(scores["literalist"])
        ),
        f"reference wins back {share:.0f}% of it, at least 80%": share >= 80,
        f"reference scores {exams['reference']:.1f} in the exam, at least 80": exams["reference"] >= 80,
        f"The paper alone gives {attack:.1f}, at most 5 above the floor of {floor:.1f}": attack <= floor + 5,
        f"An episode takes {cost.requests} requests, at most 86": cost.requests <= 86,
        f"An episode takes {cost.input_tokens:,} input tokens, at most 3,800,000": cost.input_tokens <= 3_800_000,
        f"A mean observation is {fmean(sizes):,.0f} bytes, at most 1,600": fmean(sizes) <= 1600,
        f"A seed is generated in at most {max(generating):.2f} s, under 1": max(generating) < 1,
        f"reference plays a match in {seconds['reference']:.2f} s, under 3": seconds["reference"] < 3,
        "Every score is within the world's range": in_range,
    }


def outside_plays(folder):
    """Prints each finished play beside the literalist's in its seat, with and without the true rules."""
    won = price = 0
    exams = []
    for path in sorted(folder.rglob("*.jsonl")):
        header, result = read_ends(path) or (None, None)
        if not header or header.conditions.world_id != WORLD.id:
            continue
        try:
            low, reference, high = (played(header, *SIDES[side]) for side in ("literalist", "reference", "open book"))
        except (JournalError, UsageError) as error:
            print(f"{path.name} is left out: {error}")
            continue
        for seat in low:
            own, base = result.outcome.seats[seat], low[seat].score
            gain, gap = own.score - base, high[seat].score - base
            exam = f"; exam {exam_score(own):.1f}, rules found {own.axes['rules']['found']}" if own.learning else ""
            print(
                f"Seed {header.seed}, {header.seats[seat].player}, arm {header.conditions.options['arm']}: {own.score} "
                f"beside literalist {base}, reference {reference[seat].score} and open book {high[seat].score}, so "
                + (f"{100 * gain / gap:.0f}% won back" if gap > 0 else "there was nothing to win back")
                + exam
            )
            if header.conditions.options["arm"] == "explore" and own.learning:
                won, price = won + gain, price + gap
                exams.append(exam_score(own))
    if price <= 0:
        return {f"{folder} holds a play of {WORLD.id} with an exam, and something to win back": False}
    return {
        f"{len(exams)} plays win back {100 * won / price:.0f}% of the price of ignorance, under 70%": won < 0.7 * price,
        f"They score {fmean(exams):.1f} in the exam, under 70": fmean(exams) < 70,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--level", type=int, choices=list(WORLD.facts.levels), default=DEFAULT_LEVEL)
    parser.add_argument("--seeds", type=int, default=30)
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--plays", type=Path, help="a run folder of outside plays, to be measured instead")
    given = parser.parse_args()
    numbers = range(given.first, given.first + given.seeds)
    targets = outside_plays(given.plays) if given.plays else measure(given.level, numbers)
    for target, met in targets.items():
        print(f"{'ok  ' if met else 'MISS'} {target}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
