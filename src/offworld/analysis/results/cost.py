"""What a player spent, and what it scored for that. A sum with an unknown part is unknown."""

import math
from collections.abc import Sequence

import msgspec

from offworld.analysis.results.averages import Reading, finished, mean_over_worlds, score_of
from offworld.analysis.results.rows import Row


class Cost(msgspec.Struct, frozen=True, kw_only=True):
    """The totals cover every episode. The rates cover the finished ones, since only those have a score.

    What outside agents claim is summed over the `claims` episodes that have a claim, and is part of no other figure.
    """

    input_tokens: int | None
    output_tokens: int | None
    dollars: float | None
    score_per_dollar: float | None
    score_per_1000_tokens: float | None
    score_per_thinking_minute: float | None
    score_per_100_tool_calls: float | None
    claims: int
    claimed_input_tokens: int | None
    claimed_output_tokens: int | None


def cost_of(rows: Sequence[Row]) -> Cost:
    tokens_known = all(tokens_of(row) is not None for row in rows)
    scored = finished(rows)
    claimed = [row for row in rows if row.claimed_input_tokens is not None]
    return Cost(
        input_tokens=sum(row.input_tokens or 0 for row in rows) if tokens_known else None,
        output_tokens=sum(row.output_tokens or 0 for row in rows) if tokens_known else None,
        dollars=total_dollars(rows),
        score_per_dollar=_score_per(scored, lambda row: row.dollars, 1),
        score_per_1000_tokens=_score_per(scored, tokens_of, 1000),
        score_per_thinking_minute=_score_per(scored, lambda row: row.thinking_seconds, 60),
        score_per_100_tool_calls=_score_per(scored, lambda row: row.tool_calls, 100),
        claims=len(claimed),
        claimed_input_tokens=sum(row.claimed_input_tokens or 0 for row in claimed) if claimed else None,
        claimed_output_tokens=sum(row.claimed_output_tokens or 0 for row in claimed) if claimed else None,
    )


def total_dollars(rows: Sequence[Row]) -> float | None:
    known = [row.dollars for row in rows if row.dollars is not None]
    return math.fsum(known) if len(known) == len(rows) else None


def tokens_of(row: Row) -> int | None:
    """A player that made requests or tool calls with no token counted has an unknown count, not a count of zero."""
    if row.input_tokens is None or row.output_tokens is None:
        return None
    total = row.input_tokens + row.output_tokens
    return None if not total and (row.requests or row.tool_calls) else total


def _score_per(rows: Sequence[Row], spent: Reading, amount: int) -> float | None:
    """Mean score over mean spending. A mean of each episode's ratio would be ruled by the cheapest episode."""
    if any(spent(row) is None for row in rows):
        return None
    score, spending = mean_over_worlds(rows, score_of), mean_over_worlds(rows, spent)
    return amount * score / spending if score is not None and spending else None
