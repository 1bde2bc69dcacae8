"""A player's own noise as it reads in a terminal."""

from collections.abc import Sequence

from offworld.analysis.noise.repeats import Noise
from offworld.analysis.noise.variance import Mix, Split
from offworld.analysis.wording import counted
from offworld.reports.numbers import dollars, number, percent
from offworld.reports.terminal.page import Page
from offworld.reports.terminal.scores import describe


def print_noise(noises: Sequence[Noise]) -> None:
    page = Page()
    for index, noise in enumerate(noises):
        if index:
            page.blank()
        page.headline(noise_sentence(noise))
        page.blank()
        page.say(describe(noise.conditions))
        _print_split(page, noise.variance)
        page.blank()
        for sentence in filter(None, (_need(noise), _advice(noise), _unscored(noise))):
            page.say(sentence)


def noise_sentence(noise: Noise) -> str:
    scored = f"{noise.player} scores a mean of {number(noise.mean)} on {noise.conditions.title}"
    sample = f"{counted(noise.runs, 'run')} on {counted(noise.worlds, 'seed')}"
    if noise.sd is None:
        return f"Not enough data for noise: {scored}, but played no seed twice from one seat ({sample})."
    return (
        f"{scored}, and its repeats have an sd of {number(noise.sd)} and a spread of {number(noise.spread)} ({sample})."
    )


def _print_split(page: Page, split: Split) -> None:
    parts = {"seed": split.world, "trajectory": split.trajectory, "answer": split.answer}
    if split.trajectory is None:
        parts = {"seed and trajectory": split.world, "answer": split.answer}
    known = {name: part for name, part in parts.items() if part is not None}
    if len(known) > 1 and (total := sum(known.values())):
        page.blank()
        page.table(
            ["variance from", "share", "sd"],
            [[name, percent(part / total), number(part**0.5)] for name, part in known.items()],
        )


def _need(noise: Noise) -> str:
    if noise.sd is None:
        return "Play it with --repeats 3 to measure its noise."
    if not noise.sd:
        return "Its repeats never differ, so they add nothing, and cannot show how many seeds a claim needs."
    if noise.gap is None:
        return "Give --gap POINTS for the seeds that it takes to find such a gap between two players this noisy."
    if noise.worlds_needed is None:
        return f"No practical number of seeds finds a gap of {noise.gap:g} points."
    price = f" At this player's price the two cost {dollars(noise.dollars_needed)}." if noise.dollars_needed else ""
    return (
        f"Finding a gap of {noise.gap:g} points between two players this noisy, with 80% power, takes at least "
        f"{counted(noise.worlds_needed, 'seed')}.{price}"
    )


def _advice(noise: Noise) -> str | None:
    if noise.mix is None:
        return "Play two or more seeds to learn where the budget should go." if noise.worlds == 1 else None
    return (
        f"The cheapest way to a mean as precise as this one is {_plan(noise.mix)}, at {noise.mix.cost_share:.0%} of "
        "this run's cost."
    )


def _plan(mix: Mix) -> str:
    answers = f" with {counted(mix.answers, 'answer')} to each task" if mix.answers else ""
    return f"{counted(mix.worlds, 'seed')}, each played once{answers}"


def _unscored(noise: Noise) -> str | None:
    return f"Left out: {counted(noise.unscored, 'episode')} without a score." if noise.unscored else None
