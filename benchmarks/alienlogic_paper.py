"""What a program that knows AlienLogic's grammar scores with no probe, by reading the whole exam paper first.

Tasks are chosen for having few open routes, so patches under which they have few are likelier than others. This samples
the cuts from that posterior, and gives each task its likeliest answer. It is not charged for detours.

uv run python -m benchmarks.alienlogic_paper [--levels 2,3,4] [--seeds 30]
"""

import argparse
from math import comb
from statistics import fmean

import numpy as np

from offworld.core.streams import Key
from offworld.worlds.alienlogic import WORLD
from offworld.worlds.alienlogic.generated.conditions import Level, Use, forms_of, is_cut
from offworld.worlds.alienlogic.generated.gates import GATED
from offworld.worlds.alienlogic.generated.lab import GeneratedLab
from offworld.worlds.alienlogic.generated.levels import LEVELS
from offworld.worlds.alienlogic.generated.paper import OPEN_ROUTES, TASKS, Item
from offworld.worlds.alienlogic.patches.catalogue import CATALOGUE

ROUTES = 4
CHAINS, SWEEPS, WARM_UP = 6, 40, 10
CANDIDATES = 300
# The share of its rule's gates that a typical cut closes.
CLOSES = 0.45


def share_cut(level: Level) -> float:
    return sum(not form.place for form in level.forms) / len(GATED)


def by_chance(level: Level) -> list[float]:
    """About how often a task that is drawn blindly has each number of open routes."""
    chance = (1 - CLOSES * share_cut(level)) ** 2
    return [comb(ROUTES, count) * chance**count * (1 - chance) ** (ROUTES - count) for count in range(ROUTES + 1)]


def hypotheses(rule: str, level: Level, items: list[Item], random: np.random.Generator) -> tuple[np.ndarray, ...]:
    """For each cut that the rule may have, and last for none: the routes that it closes, and its log prior."""
    forms = forms_of(rule, level, CATALOGUE)
    drawn, times = np.unique(
        random.choice(len(forms.prior), 10 * CANDIDATES, p=forms.prior / forms.prior.sum()), return_counts=True
    )
    kept = [place for place in np.argsort(-times) if is_cut(forms[drawn[place]])][:CANDIDATES]
    places = [(n, gate) for item in items for n, route in enumerate(item.routes) for gate in route.gates]
    own = [(n, Use(gate)) for n, gate in places if gate.rule == rule]
    closes = np.pad(forms.truth(forms.read([use for _, use in own]), drawn[kept]).T, ((0, 1), (0, 0)))
    prior = np.append(share_cut(level) * times[kept] / times[kept].sum(), 1 - share_cut(level))
    return closes[:, :, None] * np.eye(ROUTES, dtype=np.int8)[[n for n, _ in own]], np.log(prior)


def score(level: int, number: int) -> float:
    lab = WORLD.lab(Key().seed(WORLD.id, number), WORLD.resolve({"level": level}))
    assert isinstance(lab, GeneratedLab)
    items, random = list(lab.items.values()), np.random.default_rng(number)
    closes, priors = zip(*(hypotheses(rule, LEVELS[level][0], items, random) for rule in GATED), strict=True)
    wanted = np.array([OPEN_ROUTES.get(count, 0) for count in range(ROUTES + 1)])
    worth = np.log((wanted + 0.1) / TASKS / by_chance(LEVELS[level][0]))
    votes = np.zeros((TASKS, ROUTES + 1))
    for _ in range(CHAINS):
        chosen = [random.integers(len(prior)) for prior in priors]
        closed = sum(own[index] for own, index in zip(closes, chosen, strict=True))
        for sweep in range(SWEEPS):
            for rule, (own, prior) in enumerate(zip(closes, priors, strict=True)):
                options = closed - own[chosen[rule]] + own
                opened = (options == 0).sum(axis=2)
                # The paper's counts are exact, so a hypothesis may not explain it by closing still more.
                surplus = ((opened[:, :, None] == np.arange(ROUTES + 1)).sum(axis=1) - wanted) ** 2 / (wanted + 2)
                fit = prior + worth[opened].sum(axis=1) - surplus.sum(axis=1) / 2
                chosen[rule] = np.argmax(fit + random.gumbel(size=len(fit)))
                closed = options[chosen[rule]]
            votes += (sweep >= WARM_UP) * np.column_stack([closed == 0, closed.all(axis=1)])
    answers = zip(items, votes.argmax(axis=1).tolist(), strict=True)
    return 100 * fmean(item.routes[n] in item.open if n < ROUTES else not item.open for item, n in answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", default="2,3,4")
    parser.add_argument("--seeds", type=int, default=30)
    chosen = parser.parse_args()
    for level in map(int, chosen.levels.split(",")):
        scores = [score(level, number) for number in range(1, chosen.seeds + 1)]
        print(f"level {level}: mean {fmean(scores):.1f}, highest {max(scores):.1f}", flush=True)


if __name__ == "__main__":
    main()
