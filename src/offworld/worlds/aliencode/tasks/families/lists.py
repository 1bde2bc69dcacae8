"""Small functions that pick from a list or rearrange it."""

from itertools import dropwhile, groupby

from offworld.worlds.aliencode.tasks.family import Problem, family
from offworld.worlds.aliencode.tasks.shapes import integer, integers


@family("small", (2, 3, 4))
def kth_smallest(k: int) -> Problem:
    return Problem(
        {"xs": integers(4, 9)},
        f"the integer that stands in place {k}, counting from 1, when xs is sorted from smallest to largest with "
        "repeats kept",
        lambda xs: sorted(xs)[k - 1],
        f"DELIVER PLUCK(ORDER(xs), {k - 1})",
        [([3, 1, 1, 8, 3, 9, 12],)],
    )


@family("small", (2, 3), (0, 1), reserved=True)
def every_kth(k: int, start: int) -> Problem:
    return Problem(
        {"xs": integers(0, 10)},
        f"the list of the items of xs at positions {start}, {start + k}, {start + 2 * k} and so on, counting from 0",
        lambda xs: xs[start::k],
        f"""
        SET out AS STRAND()
        SWEEP i, x IN INDEX(xs):
            UPON AKIN(RESIDUE(i, {k}), {start}): ANNEX(out, x)
        DELIVER out""",
    )


@family("small", ("first", "last"))
def rotation(end: str) -> Problem:
    other, sign = ("end", 1) if end == "first" else ("front", -1)
    return Problem(
        {"xs": integers(1, 8), "k": integer(0, 12)},
        f"the list that xs becomes when its {end} item is moved to the {other}, k times over",
        lambda xs, k: [xs[(i + sign * k) % len(xs)] for i in range(len(xs))],
        f"""
        SET cut AS RESIDUE(PARE(k, {sign}), GAUGE(xs))
        SET out AS CARVE(xs, cut, GAUGE(xs))
        SWEEP x IN CARVE(xs, 0, cut): ANNEX(out, x)
        DELIVER out""",
    )


@family("small", (-3, 0, 2), (9, 11, 20))
def replace_low(limit: int, filler: int) -> Problem:
    return Problem(
        {"xs": integers()},
        f"the list xs with every item below {limit} replaced by {filler}",
        lambda xs: [filler if x < limit else x for x in xs],
        f"""
        SET out AS GATHER(xs)
        SWEEP i, x IN INDEX(xs):
            UPON UNDER(x, {limit}): IMPRINT(out, i, {filler})
        DELIVER out""",
        [([limit, limit - 1, limit + 1],)],
    )


@family("small", (0, 1, 2))
def swap_with_last(place: int) -> Problem:
    return Problem(
        {"xs": integers(4, 9)},
        f"the list xs with its last item and the item at position {place}, counting from 0, exchanged",
        lambda xs: [*xs[:place], xs[-1], *xs[place + 1 : -1], xs[place]],
        f"""
        SET last AS PLUCK(xs, -1)
        IMPRINT(xs, -1, PLUCK(xs, {place}))
        IMPRINT(xs, {place}, last)
        DELIVER xs""",
    )


@family("small", (3, 6, 8))
def trim_tail(limit: int) -> Problem:
    return Problem(
        {"xs": integers()},
        f"the list xs with items removed from its end for as long as the last one is at most {limit}",
        lambda xs: list(dropwhile(lambda x: x <= limit, xs[::-1]))[::-1],
        f"""
        WHILE xs:
            UPON OVER(PLUCK(xs, -1), {limit}): CEASE
            EXPEL(xs)
        DELIVER xs""",
        [([1, limit + 1, 0, -9, limit],)],
    )


@family("small", (2, 3), (-2, 1, 4))
def keep_some(k: int, limit: int) -> Problem:
    return Problem(
        {"xs": integers()},
        f"the list of those items of xs that are at least {limit} and are not multiples of {k}, in their order",
        lambda xs: [x for x in xs if x >= limit and x % k],
        f"""
        CRAFT wanted(x): DELIVER BOND(ATOP(x, {limit}), APART(RESIDUE(x, {k}), 0))
        DELIVER STRAIN(wanted, xs)""",
        [([limit + 1, limit - 1, limit, limit + 2],)],
    )


@family("small", (1, 2), (1, 2, 3), reserved=True)
def sorted_core(low: int, high: int) -> Problem:
    return Problem(
        {"xs": integers(5, 10)},
        f"the list xs sorted from smallest to largest, less its {low} smallest and its {high} largest items. "
        "Equal items count separately",
        lambda xs: sorted(xs)[low:-high],
        f"DELIVER CARVE(ORDER(xs), {low}, WEAVE(GAUGE(xs), {high}))",
    )


@family("small", (2, 3, 4), reserved=True)
def squeeze(most: int) -> Problem:
    return Problem(
        {"xs": integers(0, 10, 1, most)},
        "the list xs with each run of equal neighbours cut down to one item",
        lambda xs: [x for x, _ in groupby(xs)],
        """
        SET out AS CARVE(xs, 0, 1)
        SWEEP x IN xs:
            UPON APART(x, PLUCK(out, -1)): ANNEX(out, x)
        DELIVER out""",
    )


@family("small", (0, 1, 2))
def summary(place: int) -> Problem:
    return Problem(
        {"xs": integers(3, 9)},
        f"a list of five integers: the length of xs, its smallest item, its largest item, its item at position {place} "
        "(counting from 0) and its last item",
        lambda xs: [len(xs), min(xs), max(xs), xs[place], xs[-1]],
        f"DELIVER STRAND(GAUGE(xs), NADIR(xs), APEX(xs), PLUCK(xs, {place}), PLUCK(xs, -1))",
    )


@family("small", (2, 3, 4))
def unstack(k: int) -> Problem:
    return Problem(
        {"xs": integers(4, 9)},
        f"a tuple of two lists: xs without its last {k} items, and those {k} items with the last one first",
        lambda xs: (xs[:-k], xs[::-1][:k]),
        f"""
        SET taken AS STRAND()
        SWEEP i IN EXTENT({k}): ANNEX(taken, EXPEL(xs))
        DELIVER KNOT(xs, taken)""",
    )


@family("small", (5, 6, 8), (-1, 0, 9))
def fit_to_length(length: int, filler: int) -> Problem:
    return Problem(
        {"xs": integers(0, 10)},
        f"a list of exactly {length} items: xs cut off at that length, or filled up at its end with {filler}",
        lambda xs: (xs + [filler] * length)[:length],
        f"""
        WHILE UNDER(GAUGE(xs), {length}): ANNEX(xs, {filler})
        DELIVER CARVE(xs, 0, {length})""",
    )


@family("small", ("smaller", "larger"))
def pick_pairwise(which: str) -> Problem:
    pick, operation = (min, "NADIR") if which == "smaller" else (max, "APEX")
    return Problem(
        {"xs": integers(0, 7), "ys": integers(1, 7)},
        f"a list as long as the shorter of xs and ys, which holds at each position the {which} of their items there",
        lambda xs, ys: list(map(pick, xs, ys)),
        f"""
        SET out AS STRAND()
        SWEEP x, y IN PAIR(xs, ys): ANNEX(out, {operation}(x, y))
        DELIVER out""",
    )
