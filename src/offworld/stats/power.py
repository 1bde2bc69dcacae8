"""How many observations a claim needs. These are estimates: they take the differences to be normal."""

import math
from bisect import bisect_left
from functools import lru_cache
from statistics import NormalDist

from offworld.stats.betting import STAKES, p_of_wealths
from offworld.stats.signs import chance_of_at_least, sign_p
from offworld.stats.verdict import Rule

POWER = 0.8
_MOST = 10**9
# The power of an exact test rises in a sawtooth, so a few observations less than a bisection finds may do.
_SAWTOOTH = 50
_GAP_STEPS = 10**7
_CHANCE_STEPS = 1000
# At this many standard deviations every observation is a win.
_LARGEST_EFFECT = 10
_NORMAL = NormalDist()


def sign_power(n: int, chance: float, rule: Rule) -> float:
    """How often n observations pass the sign test, if each is a win with this `chance`."""
    return chance_of_at_least(_wins_needed(n, rule.alpha, rule.anytime), n, chance)


def observations_needed(gap: float, sd: float, rule: Rule) -> int | None:
    """The fewest differences with this `sd` in which the rule's first test finds `gap` four times in five.

    None if a billion would not.
    """
    most = 2
    while not _finds(most, abs(gap), sd, rule):
        if most > _MOST:
            return None
        most *= 2
    enough = bisect_left(range(most), True, lo=most // 2, key=lambda n: _finds(n, abs(gap), sd, rule))
    return next(n for n in range(max(1, enough - _SAWTOOTH), enough + 1) if _finds(n, abs(gap), sd, rule))


def smallest_gap(n: int, sd: float, rule: Rule) -> float | None:
    """The gap that n differences with this `sd` find four times in five. None if they are too few to find any."""
    step = ((rule.reach or 0) if rule.strict else _LARGEST_EFFECT * sd) / _GAP_STEPS
    steps = bisect_left(range(_GAP_STEPS), True, key=lambda steps: _finds(n, steps * step, sd, rule))
    return steps * step if steps < _GAP_STEPS else None


def smallest_win_chance(n: int, rule: Rule) -> float | None:
    """The chance of winning that n untied pairs show four times in five. None if they are too few to show any."""
    step = bisect_left(range(_CHANCE_STEPS + 1), True, key=lambda at: sign_power(n, at / _CHANCE_STEPS, rule) >= POWER)
    return step / _CHANCE_STEPS if step <= _CHANCE_STEPS else None


def _finds(n: int, gap: float, sd: float, rule: Rule) -> bool:
    if not gap:
        return False
    if rule.strict:
        return rule.reach is not None and gap <= rule.reach and _unlucky_p(n, gap, sd, rule.reach) < rule.alpha
    return sign_power(n, _NORMAL.cdf(gap / sd) if sd else 1.0, rule) >= POWER


@lru_cache(maxsize=4096)
def _wins_needed(n: int, alpha: float, anytime: bool) -> int:
    """More than n if no number would do."""
    return bisect_left(range(n + 1), True, key=lambda wins: sign_p(wins, n - wins, anytime) < alpha)


def _unlucky_p(n: int, gap: float, sd: float, reach: float) -> float:
    """The betting test's p-value in a run that four in five surpass.

    A stake's log wealth is a sum of n terms, whose mean and spread are taken from the differences gap ± sd.
    """
    odds = [min(1.0, max(-1.0, (gap + spread) / reach)) for spread in (sd, -sd)]
    terms = [[math.log1p(stake * each) for each in odds] for stake in STAKES]
    shortfall = _NORMAL.inv_cdf(POWER) * math.sqrt(n)
    return p_of_wealths([(n * (up + down) - shortfall * (up - down)) / 2 for up, down in terms])
