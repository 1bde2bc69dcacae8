"""Functions with loops within loops, over grids, windows and groups."""

from collections import Counter
from itertools import combinations, groupby
from math import comb

from offworld.worlds.aliencode.tasks.family import Problem, family
from offworld.worlds.aliencode.tasks.shapes import grid, integer, integers, list_of, one_of, text, tuple_of


@family("nested", (1, 2))
def run_lengths(shortest: int) -> Problem:
    def encode(word: str) -> str:
        runs = ["".join(run) for _, run in groupby(word)]
        return "".join(f"{len(run)}{run[0]}" if len(run) > shortest else run for run in runs)

    return Problem(
        {"word": text("ab", 0, 10)},
        f"the string word with each run of more than {shortest} equal neighbouring characters replaced by the run's "
        "length followed by the character. Shorter runs stay as they are",
        encode,
        f"""
        CRAFT packed(run):
            UPON OVER(GAUGE(run), {shortest}): DELIVER FUSE(GAUGE(run), PLUCK(run, 0))
            DELIVER run
        SET out, run AS "", ""
        SWEEP c IN word:
            UPON run:
                UPON APART(c, PLUCK(run, -1)): SET out, run AS FUSE(out, packed(run)), ""
            SET run AS FUSE(run, c)
        DELIVER FUSE(out, packed(run))""",
    )


@family("nested", (3, 4))
def saddle_points(size: int) -> Problem:
    return Problem(
        {"rows": grid(integer(-1, 3), 1, size)},
        "the list of the tuples (row, column), counting from 0, of every cell that holds both the smallest value of "
        "its row and the largest of its column, ties included. List them row by row, from left to right",
        lambda rows: [
            (r, c) for r, row in enumerate(rows) for c, x in enumerate(row) if min(row) == x == max(y[c] for y in rows)
        ],
        """
        CRAFT column(c):
            SET cells AS STRAND()
            SWEEP row IN rows: ANNEX(cells, PLUCK(row, c))
            DELIVER cells
        SET out AS STRAND()
        SWEEP r, row IN INDEX(rows):
            SWEEP c, x IN INDEX(row):
                UPON BOND(AKIN(x, NADIR(row)), AKIN(x, APEX(column(c)))): ANNEX(out, KNOT(r, c))
        DELIVER out""",
    )


@family("nested", ("clockwise", "anticlockwise"), reserved=True)
def quarter_turn(way: str) -> Problem:
    clockwise = way == "clockwise"
    cell = "PLUCK(PLUCK(rows, WEAVE(-1, r)), c)" if clockwise else "PLUCK(PLUCK(rows, r), WEAVE(-1, c))"
    return Problem(
        {"rows": grid(integer(0, 9), 1, 4)},
        f"the grid turned a quarter {way}, as a list of rows that are lists. The first row is the top one",
        lambda rows: [list(row) for row in zip(*rows[:: -1 if clockwise else 1], strict=True)][
            :: 1 if clockwise else -1
        ],
        f"""
        SET out AS STRAND()
        SWEEP c IN EXTENT(GAUGE(PLUCK(rows, 0))):
            SET row AS STRAND()
            SWEEP r IN EXTENT(GAUGE(rows)): ANNEX(row, {cell})
            ANNEX(out, row)
        DELIVER out""",
    )


@family("nested", (2, 3, 4))
def window_spreads(width: int) -> Problem:
    return Problem(
        {"xs": integers(1, 9)},
        f"a list with one integer for each stretch of {width} neighbouring items of xs, from left to right: the "
        "stretch's largest item minus its smallest. Stretches overlap, and there is none if xs has "
        f"under {width} items",
        lambda xs: [max(xs[i : i + width]) - min(xs[i : i + width]) for i in range(len(xs) - width + 1)],
        f"""
        CRAFT spread(part): DELIVER WEAVE(APEX(part), NADIR(part))
        SET out AS STRAND()
        SWEEP i IN EXTENT(WEAVE(GAUGE(xs), {width - 1})): ANNEX(out, spread(CARVE(xs, i, SHATTER(i, {width}))))
        DELIVER out""",
    )


@family("nested", (2, 3, 4), reserved=True)
def chunk_means(size: int) -> Problem:
    return Problem(
        {"xs": integers(0, 10)},
        f"a list of numbers: the mean of the first {size} items of xs, that of the next {size}, and so "
        "on, not rounded. "
        "The last group may be smaller",
        lambda xs: [sum(xs[i : i + size]) / len(xs[i : i + size]) for i in range(0, len(xs), size)],
        f"""
        CRAFT mean(part):
            SET total AS 0
            SWEEP x IN part: SET total AS SHATTER(total, x)
            DELIVER FRACTURE(total, GAUGE(part))
        SET out AS STRAND()
        SWEEP i IN EXTENT(HALVE(SHATTER(GAUGE(xs), {size - 1}), {size})):
            ANNEX(out, mean(CARVE(xs, PARE(i, {size}), PARE(SHATTER(i, 1), {size}))))
        DELIVER out""",
    )


@family("nested", (2, 3))
def commonest_letters(top: int) -> Problem:
    return Problem(
        {"word": text("abcde", 0, 10)},
        f"a list of tuples (character, count) for the {top} commonest characters of word, or for all of them if it has "
        "fewer. The commonest comes first, and ties go in alphabetical order",
        lambda word: Counter(sorted(word)).most_common(top),
        f"""
        SET ranking, out AS STRAND(), STRAND()
        SWEEP letter IN "abcde":
            CRAFT same(c): DELIVER AKIN(c, letter)
            SET count AS GAUGE(STRAIN(same, word))
            UPON count: ANNEX(ranking, KNOT(WEAVE(0, count), letter))
        SWEEP lack, letter IN CARVE(ORDER(ranking), 0, {top}): ANNEX(out, KNOT(letter, WEAVE(0, lack)))
        DELIVER out""",
    )


@family("nested", ("smallest", "largest"))
def dense_ranks(first: str) -> Problem:
    return Problem(
        {"xs": integers(0, 7, -3, 5)},
        f"a list of integers that holds the rank of each item of xs in turn. The {first} value has rank 1 and the next "
        "different value rank 2, and equal items share a rank",
        lambda xs: [sorted(set(xs), reverse=first == "largest").index(x) + 1 for x in xs],
        f"""
        SET values, out AS STRAND(), STRAND()
        SWEEP x IN ORDER(xs):
            UPON NEGATE(values): ANNEX(values, x)
            LEST APART(x, PLUCK(values, -1)): ANNEX(values, x)
        SWEEP x IN xs:
            CRAFT ahead(v): DELIVER {"BENEATH" if first == "smallest" else "ATOP"}(v, x)
            ANNEX(out, GAUGE(STRAIN(ahead, values)))
        DELIVER out""",
    )


@family("nested", (3, 4, 5))
def divisible_pairs(k: int) -> Problem:
    return Problem(
        {"xs": integers(0, 6)},
        f"the list of the tuples (i, j) of positions, counting from 0, with i < j and xs[i] + xs[j] a multiple of {k}. "
        "Order them by i and then by j",
        lambda xs: [(i, j) for i, j in combinations(range(len(xs)), 2) if (xs[i] + xs[j]) % k == 0],
        f"""
        SET out AS STRAND()
        SWEEP i, x IN INDEX(xs):
            SWEEP j IN EXTENT(SHATTER(i, 1), GAUGE(xs)):
                UPON AKIN(RESIDUE(SHATTER(x, PLUCK(xs, j)), {k}), 0): ANNEX(out, KNOT(i, j))
        DELIVER out""",
    )


@family("nested", (0, 3, 5))
def group_totals(limit: int) -> Problem:
    def totals(sales: list[tuple[str, int]]) -> list[tuple[str, int]]:
        sums = {name: sum(amount for owner, amount in sales if owner == name) for name, _ in sales}
        return sorted(entry for entry in sums.items() if entry[1] > limit)

    return Problem(
        {"sales": list_of(tuple_of(name=one_of("elm", "ash", "oak"), amount=integer(-4, 9)), 0, 7)},
        "a list of tuples (name, total) in alphabetical order, one for each name whose amounts add up "
        f"to more than {limit}",
        totals,
        f"""
        SET groups AS STRAND()
        SWEEP name, amount IN ORDER(sales):
            UPON groups:
                UPON AKIN(PLUCK(PLUCK(groups, -1), 0), name): SET amount AS SHATTER(amount, PLUCK(EXPEL(groups), 1))
            ANNEX(groups, KNOT(name, amount))
        CRAFT large(group): DELIVER OVER(PLUCK(group, 1), {limit})
        DELIVER STRAIN(large, groups)""",
        [([("oak", 2), ("ash", limit + 1), ("oak", limit - 2)],)],
    )


@family("nested", (7, 10, 12), reserved=True)
def pascal_row(modulus: int) -> Problem:
    return Problem(
        {"n": integer(0, 9)},
        f"row n of Pascal's triangle as a list of integers, each taken modulo {modulus}. Row 0 is [1] "
        "and row 2 is [1, 2, 1]",
        lambda n: [comb(n, k) % modulus for k in range(n + 1)],
        f"""
        SET row AS STRAND(1)
        SWEEP turn IN EXTENT(n):
            SET below AS STRAND(1)
            SWEEP a, b IN PAIR(row, CARVE(row, 1, GAUGE(row))): ANNEX(below, RESIDUE(SHATTER(a, b), {modulus}))
            ANNEX(below, 1)
            SET row AS below
        DELIVER row""",
    )


@family("nested", (2, 3), (2, 3, 4))
def steady_rows(k: int, size: int) -> Problem:
    return Problem(
        {"rows": grid(integer(-1, 9), 1, size)},
        "the list of the positions, counting from 0 and in rising order, of the rows in which every item is positive "
        f"and some item is a multiple of {k}",
        lambda rows: [i for i, row in enumerate(rows) if min(row) > 0 and any(x % k == 0 for x in row)],
        f"""
        SET out AS STRAND()
        SWEEP i, row IN INDEX(rows):
            SET positive, multiple AS STRAND(), STRAND()
            SWEEP x IN row:
                ANNEX(positive, OVER(x, 0))
                ANNEX(multiple, NEGATE(RESIDUE(x, {k})))
            UPON BOND(EVERY_OF(positive), SOME_OF(multiple)): ANNEX(out, i)
        DELIVER out""",
        [([[0, k], [1, k]],), ([[1, 5], [k, k]],)],
    )
