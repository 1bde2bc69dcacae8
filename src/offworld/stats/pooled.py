"""The tests of `verdict.Rule` over several worlds, which have equal weight however much they differ.

The null is that the worlds' mean of P(win) - P(loss), or of the mean difference, is at most zero. Divide each factor
1 + b·x of a gambler's wealth by its expectation 1 + b·μ, and the product is a martingale. The divisors' product is at
most exp(b · Σ μ), and so at most 1 under the null, whatever the single μ are. The wealth thus never passes the
martingale, which Ville's inequality bounds. docs/reference/statistics.md has the rest of the argument.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from offworld.stats.betting import betting_p, lowest_mean
from offworld.stats.estimate import ALPHA
from offworld.stats.signs import record_of, sign_p, weighted_sign_p


class Difference(NamedTuple):
    """A - B in one pair: its `sign`, and the `least` and the `most` that it is on the scale that the worlds share.

    Pairs of one `world` with the same `seed` may depend on each other in any way. All others are independent.
    """

    world: Hashable
    seed: Hashable
    sign: int
    least: float = 0.0
    most: float = 0.0

    def __neg__(self) -> "Difference":
        return Difference(self.world, self.seed, -self.sign, -self.most, -self.least)


class PooledRule(NamedTuple):
    """As `verdict.Rule`. If it is `anytime`, the worlds must have equally many pairs whenever one looks.

    The pairs are `alike` if all were played under one set of conditions.
    """

    alpha: float = ALPHA
    anytime: bool = False
    strict: bool = False
    reach: float | None = None
    alike: bool = False

    def p(self, differences: Sequence[Difference]) -> float:
        if self.strict:
            return self.mean_p(differences)
        signs, weights = _by_seed(differences, lambda each: each.sign)
        if len(signs) < len(differences) or min(weights, default=1) < 1:
            return weighted_sign_p([sign * weight for sign, weight in zip(signs, weights, strict=True)])
        wins, losses, ties = record_of(signs)
        if self.anytime or self.alike:
            return sign_p(wins, losses, self.anytime)
        # The exact test is the stronger, but over unequal worlds it is known to hold only if ties count as losses
        # (Hoeffding 1956). The gambler is not hurt by ties. Each gets half of alpha.
        return min(1.0, 2 * sign_p(wins, losses + ties), 2 * sign_p(wins, losses, anytime=True))

    def mean_p(self, differences: Sequence[Difference]) -> float:
        values, weights = _by_seed(differences, lambda each: each.least)
        return 1.0 if self.reach is None else betting_p(values, self.reach, weights)

    def lowest_mean(self, differences: Sequence[Difference]) -> float | None:
        values, weights = _by_seed(differences, lambda each: each.least)
        return None if self.reach is None else lowest_mean(values, self.reach, self.alpha, weights)


def _by_seed(
    differences: Sequence[Difference], value: Callable[[Difference], float]
) -> tuple[list[float], list[float]]:
    """Each seed's mean and weight. The weights of each world have the same sum, and the largest is 1."""
    pairs = Counter(each.world for each in differences)
    seeds: defaultdict[tuple[Hashable, Hashable], list[float]] = defaultdict(list)
    for each in differences:
        seeds[each.world, each.seed].append(value(each))
    weights = [len(own) / pairs[world] for (world, _), own in seeds.items()]
    largest = max(weights, default=1)
    return [sum(own) / len(own) for own in seeds.values()], [weight / largest for weight in weights]
