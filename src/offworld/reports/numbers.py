"""Numbers as a reader sees them. Rounding never turns something into nothing."""

import math

ABSENT = "-"
UNKNOWN = "unknown"
_MOST_DECIMALS = 12


def number(value: float | None, *, signed: bool = False) -> str:
    if value is None:
        return ABSENT
    return f"{value:{'+' if signed and value else ''}z,.{_decimals(value)}f}"


def interval(low: float, high: float) -> str:
    """With as many decimals as it takes to tell the ends from each other, and from zero."""
    decimals = max(_decimals(low), _decimals(high))
    while round(low, decimals) == round(high, decimals) and decimals < _MOST_DECIMALS:
        decimals += 1
    return f"{low:z,.{decimals}f} to {high:z,.{decimals}f}"


def percent(share: float | None) -> str:
    if share is None:
        return ABSENT
    return "<0.1%" if 0 < share < 0.001 else f"{share:.1%}"


def tokens(count: int | None) -> str:
    return UNKNOWN if count is None else f"{count:,}"


def dollars(amount: float | None) -> str:
    return UNKNOWN if amount is None else f"${amount:,.{max(2, _decimals(amount))}f}"


def p_value(p: float | None) -> str:
    if p is None:
        return ABSENT
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def _decimals(value: float) -> int:
    """One decimal; none from 10,000 up, and two significant digits below 1."""
    if abs(value) >= 10_000:
        return 0
    if not value or abs(value) >= 1:
        return 1
    return min(1 - math.floor(math.log10(abs(value))), _MOST_DECIMALS)
