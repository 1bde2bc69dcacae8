"""Small functions that go through a list once."""

from itertools import accumulate, pairwise
from statistics import median

from offworld.worlds.aliencode.tasks.family import Problem, family
from offworld.worlds.aliencode.tasks.shapes import either, integer, integers, shaped


@family("small", (-4, -1, 3, 8))
def count_above(limit: int) -> Problem:
    return Problem(
        {"xs": integers()},
        f"the number of items of xs that are greater than {limit}, as an integer",
        lambda xs: sum(x > limit for x in xs),
        f"""
        CRAFT above(x): DELIVER OVER(x, {limit})
        DELIVER GAUGE(STRAIN(above, xs))""",
        [([limit, limit + 1, limit - 1, limit],)],
    )


@family("small", (0, 5, 10))
def running_balance(start: int) -> Problem:
    return Problem(
        {"xs": integers()},
        f"a list as long as xs, which holds at each position {start} plus the sum of the items of xs up to and "
        "including that position",
        lambda xs: [start + total for total in accumulate(xs)],
        f"""
        SET total, out AS {start}, STRAND()
        SWEEP x IN xs:
            SET total AS SHATTER(total, x)
            ANNEX(out, total)
        DELIVER out""",
    )


@family("small", (1, 2, 3))
def lagged_differences(lag: int) -> Problem:
    return Problem(
        {"xs": integers(3, 9)},
        f"the list of the integers xs[i + {lag}] - xs[i], for each position i in turn at which both items exist",
        lambda xs: [xs[i + lag] - xs[i] for i in range(len(xs) - lag)],
        f"""
        SET out AS STRAND()
        SWEEP early, late IN PAIR(xs, CARVE(xs, {lag}, GAUGE(xs))): ANNEX(out, WEAVE(late, early))
        DELIVER out""",
    )


@family("small", (3, 4, 5), reserved=True)
def squared_distance(length: int) -> Problem:
    return Problem(
        {"xs": integers(length, length), "ys": integers(length, length)},
        "the sum over all positions of the square of the difference between the items of xs and ys, as an integer",
        lambda xs, ys: sum((xs[i] - ys[i]) ** 2 for i in range(length)),
        """
        SET total AS 0
        SWEEP x, y IN PAIR(xs, ys): SET total AS SHATTER(total, COIL(WEAVE(x, y), 2))
        DELIVER total""",
    )


@family("small", (0, 1))
def positions_of(first: int) -> Problem:
    return Problem(
        {"xs": integers(0, 9, 1, 4), "wanted": integer(1, 4)},
        f"the list of the positions at which xs holds wanted, in rising order and counting from {first}",
        lambda xs, wanted: [i for i, x in enumerate(xs, first) if x == wanted],
        f"""
        SET out AS STRAND()
        SWEEP i, x IN INDEX(xs):
            UPON AKIN(x, wanted): ANNEX(out, SHATTER(i, {first}))
        DELIVER out""",
    )


@family("small", (0, 2, 5), (0.5, -1.5, 2.25))
def mean_of_large(limit: int, otherwise: float) -> Problem:
    def mean(xs: list[int]) -> float:
        large = [x for x in xs if x >= limit]
        return sum(large) / len(large) if large else otherwise

    return Problem(
        {"xs": integers()},
        f"the mean of the items of xs that are at least {limit}, not rounded, or {otherwise} if there are none",
        mean,
        f"""
        SET total, count AS 0, 0
        SWEEP x IN xs:
            UPON ATOP(x, {limit}): SET total, count AS SHATTER(total, x), SHATTER(count, 1)
        UPON NEGATE(count): DELIVER {otherwise}
        DELIVER FRACTURE(total, count)""",
        [([limit, limit + 3, limit - 1],), ([-9],)],
    )


@family("small", (4, 5, 7))
def has_a_multiple(k: int) -> Problem:
    return Problem(
        {"xs": integers(0, 7)},
        f"True if some item of xs is a multiple of {k} (0 and negative multiples count), and otherwise False",
        lambda xs: 0 in {x % k for x in xs},
        f"""
        SET hits AS STRAND()
        SWEEP x IN xs: ANNEX(hits, AKIN(RESIDUE(x, {k}), 0))
        DELIVER SOME_OF(hits)""",
        [([1, 2, -k],), ([0, 1, 3],), ([k + 1, k - 1],)],
    )


@family("small", (4, 6, 9))
def gentle_slopes(gap: int) -> Problem:
    return Problem(
        {"xs": integers(1, 6, -3, 11)},
        f"True if no two neighbours in xs differ by more than {gap}, and otherwise False",
        lambda xs: all(abs(a - b) <= gap for a, b in pairwise(xs)),
        f"""
        SET checks AS STRAND()
        SWEEP a, b IN PAIR(xs, CARVE(xs, 1, GAUGE(xs))):
            ANNEX(checks, BENEATH(APEX(WEAVE(a, b), WEAVE(b, a)), {gap}))
        DELIVER EVERY_OF(checks)""",
        [([0, gap, 0],), ([0, 1, 0, gap + 1],), ([gap + 1, 0, 1, 2],)],
    )


@family("small", (1, 2, 5), reserved=True)
def weighted_by_position(first: int) -> Problem:
    return Problem(
        {"xs": integers()},
        f"the integer {first} * xs[0] + {first + 1} * xs[1] + {first + 2} * xs[2] + ..., which is 0 for an empty list",
        lambda xs: sum(weight * x for weight, x in enumerate(xs, first)),
        f"""
        SET total AS 0
        SWEEP i, x IN INDEX(xs): SET total AS SHATTER(total, PARE(SHATTER(i, {first}), x))
        DELIVER total""",
    )


@family("small", (7, 8, 9))
def middle_value(longest: int) -> Problem:
    return Problem(
        {"xs": integers(1, longest)},
        "the median of xs as a number: the middle item in sorted order, or the mean of the two middle items",
        lambda xs: float(median(xs)),
        """
        SET ranked, n AS ORDER(xs), GAUGE(xs)
        DELIVER PARE(0.5, SHATTER(PLUCK(ranked, HALVE(n, 2)), PLUCK(ranked, HALVE(WEAVE(n, 1), 2))))""",
    )


@family("small", (True, False))
def is_rising(strictly: bool) -> Problem:
    return Problem(
        {"xs": either(integers(1, 7), shaped(integers(2, 7), "", sorted))},
        f"True if each item of xs after the first is {'greater than' if strictly else 'at least'} the one before it, "
        "and otherwise False",
        lambda xs: xs == sorted(set(xs) if strictly else xs),
        f"""
        SWEEP i IN EXTENT(1, GAUGE(xs)):
            UPON {"BENEATH" if strictly else "UNDER"}(PLUCK(xs, i), PLUCK(xs, WEAVE(i, 1))): DELIVER NO
        DELIVER YES""",
        [([-5, -2, -2, 4],), ([1, 2, 3, 0],), ([3, 2, 5, 8],)],
    )


@family("small", (-2, 0, 4))
def some_and_all(limit: int) -> Problem:
    return Problem(
        {"xs": integers(1, 5)},
        f"a tuple of two truth values: whether some item of xs is below {limit}, and whether all its items are odd",
        lambda xs: (min(xs) < limit, {x % 2 for x in xs} == {1}),
        f"""
        SET low, odd AS STRAND(), STRAND()
        SWEEP x IN xs:
            ANNEX(low, UNDER(x, {limit}))
            ANNEX(odd, AKIN(RESIDUE(x, 2), 1))
        DELIVER KNOT(SOME_OF(low), EVERY_OF(odd))""",
        [([limit, 7, 9],), ([5, -3, 7],), ([5, 7, 9],), ([limit - 1, 8],)],
    )


@family("small", (10, 15, 21), reserved=True)
def first_past_the_post(goal: int) -> Problem:
    return Problem(
        {"xs": integers(0, 9, -3, 9)},
        f"the smallest count of leading items of xs whose sum is at least {goal}, as an integer, or -1 "
        "if there is none",
        lambda xs: next((n for n in range(len(xs) + 1) if sum(xs[:n]) >= goal), -1),
        f"""
        SET total AS 0
        SWEEP i, x IN INDEX(xs):
            SET total AS SHATTER(total, x)
            UPON ATOP(total, {goal}): DELIVER SHATTER(i, 1)
        DELIVER -1""",
        [([1] * (goal % 9) + [9] * (goal // 9) + [2],)],
    )
