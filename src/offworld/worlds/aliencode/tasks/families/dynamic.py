"""Real algorithms on sequences. Where it can, the Python statement tries every possibility instead."""

from functools import cache
from itertools import chain, combinations, groupby, pairwise, permutations, product
from typing import Any

from offworld.worlds.aliencode.tasks.family import Problem, family
from offworld.worlds.aliencode.tasks.shapes import integer, integers, list_of, shaped, text, tuple_of


def _subsets(items: list[Any]) -> list[tuple[Any, ...]]:
    return list(chain.from_iterable(combinations(items, size) for size in range(len(items) + 1)))


@family("ceiling", (0, 1, 2))
def merge_intervals(gap: int) -> Problem:
    def merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
        covered = {half for start, end in spans for half in range(2 * start, 2 * (end + gap) + 1)}
        runs = [list(run) for inside, run in groupby(range(-20, 70), covered.__contains__) if inside]
        return [(run[0] // 2, run[-1] // 2 - gap) for run in runs]

    span = shaped(tuple_of(start=integer(-8, 20), end=integer(0, 5)), "", lambda drawn: (drawn[0], sum(drawn)))
    span = span._replace(plural="tuples (start, end) of integers with -8 <= start <= end <= 25")
    return Problem(
        {"spans": list_of(span, 0, 6)},
        "the merged spans as a list of tuples (start, end) in rising order. Two spans merge into the smallest span "
        f"that holds both if the later start is at most the other span's end{f' plus {gap}' if gap else ''}, and this "
        "goes on until no two can merge",
        merged,
        f"""
        SET out AS STRAND()
        SWEEP start, end IN ORDER(spans):
            UPON out:
                SET first, last AS PLUCK(out, -1)
                UPON BENEATH(start, SHATTER(last, {gap})):
                    EXPEL(out)
                    SET start, end AS first, APEX(last, end)
            ANNEX(out, KNOT(start, end))
        DELIVER out""",
        [([(3 + gap, 7), (1, 3), (8 + gap, 12)],), ([(2, 3), (0, 9), (5, 6)],)],
    )


@family("ceiling", (1, 2), (1, 2, 3))
def edit_distance(insertion: int, replacement: int) -> Problem:
    @cache
    def distance(a: str, b: str) -> int:
        if not a or not b:
            return len(a) + insertion * len(b)
        swap = replacement * (a[0] != b[0])
        return min(1 + distance(a[1:], b), insertion + distance(a, b[1:]), swap + distance(a[1:], b[1:]))

    return Problem(
        {"a": text("abc", 0, 5), "b": text("abc", 0, 5)},
        "the least total cost of turning a into b, as an integer. Deleting a character costs 1, inserting one costs "
        f"{insertion} and replacing one costs {replacement}",
        distance,
        f"""
        SET row AS STRAND()
        SWEEP j IN EXTENT(SHATTER(GAUGE(b), 1)): ANNEX(row, PARE(j, {insertion}))
        SWEEP x IN a:
            SET below AS STRAND(SHATTER(PLUCK(row, 0), 1))
            SWEEP j, y IN INDEX(b):
                SET swap AS PLUCK(row, j)
                UPON APART(x, y): SET swap AS SHATTER(swap, {replacement})
                ANNEX(below, NADIR(swap, SHATTER(PLUCK(row, SHATTER(j, 1)), 1), SHATTER(PLUCK(below, j), {insertion})))
            SET row AS below
        DELIVER PLUCK(row, -1)""",
        [("abcab", "bcabc"), ("", "ab"), ("cab", "")],
    )


@family("ceiling", ("dictionary", "reverse dictionary"))
def distinct_permutations(order: str) -> Problem:
    forwards = order == "dictionary"
    return Problem(
        {"word": text("abc", 1, 4)},
        f"the list of all the different strings that are rearrangements of word, itself included, in {order} order",
        lambda word: sorted({"".join(letters) for letters in permutations(word)}, reverse=not forwards),
        f"""
        SET out AS STRAND()
        CRAFT extend(start, rest):
            UPON NEGATE(rest): ANNEX(out, start)
            SWEEP letter IN "{"abc" if forwards else "cba"}":
                SWEEP i, c IN INDEX(rest):
                    UPON AKIN(c, letter):
                        extend(FUSE(start, c), FUSE(CARVE(rest, 0, i), CARVE(rest, SHATTER(i, 1), GAUGE(rest))))
                        CEASE
        extend("", word)
        DELIVER out""",
    )


@family("ceiling", (0, 1, 2, 3))
def longest_climb(rise: int) -> Problem:
    def longest(xs: list[int]) -> int:
        climbs: list[list[int]] = [[]]
        for x in xs:
            climbs += [[*climb, x] for climb in climbs if not climb or x - climb[-1] >= rise]
        return max(map(len, climbs))

    return Problem(
        {"xs": integers(0, 8, -5, 9)},
        "the greatest number of items that can be picked from xs, keeping their order but not only neighbours, so that "
        f"each is at least {f'{rise} more than ' if rise else ''}the one picked before it, as an integer",
        longest,
        f"""
        SET lengths, record AS STRAND(), 0
        SWEEP x IN xs:
            SET best AS 0
            SWEEP earlier, length IN PAIR(xs, lengths):
                UPON ATOP(WEAVE(x, earlier), {rise}): SET best AS APEX(best, length)
            ANNEX(lengths, SHATTER(best, 1))
            SET record AS APEX(record, SHATTER(best, 1))
        DELIVER record""",
        [([0, 9, rise, -5, 2 * rise, 3 * rise - 1],)],
    )


@family("ceiling", (7, 8, 9))
def knapsack(capacity: int) -> Problem:
    return Problem(
        {"items": list_of(tuple_of(weight=integer(1, 6), worth=integer(1, 15)), 0, 5)},
        f"the greatest total worth of items whose weights add up to at most {capacity}, each used at most once, as an "
        "integer",
        lambda items: max(
            sum(worth for _, worth in load) for load in _subsets(items) if sum(weight for weight, _ in load) <= capacity
        ),
        f"""
        CRAFT best(i, room):
            UPON AKIN(i, GAUGE(items)): DELIVER 0
            SET weight, worth AS PLUCK(items, i)
            SET without AS best(SHATTER(i, 1), room)
            UPON OVER(weight, room): DELIVER without
            DELIVER APEX(without, SHATTER(worth, best(SHATTER(i, 1), WEAVE(room, weight))))
        DELIVER best(0, {capacity})""",
        [([(5, 12), (4, 8), (capacity - 4, 8)],)],
    )


@family("ceiling", (12, 14, 15), reserved=True)
def fewest_coins(most: int) -> Problem:
    def fewest(coins: list[int], amount: int) -> int:
        counts = product(*(range(amount // coin + 1) for coin in coins))
        return min((sum(n) for n in counts if sum(map(int.__mul__, n, coins)) == amount), default=-1)

    return Problem(
        {"coins": integers(1, 3, 2, 7), "amount": integer(0, most)},
        "the fewest coins that add up to exactly amount, as an integer, or -1 if none do. Each of the values in coins "
        "may be used any number of times",
        fewest,
        """
        SET table AS STRAND(0)
        SWEEP total IN EXTENT(1, SHATTER(amount, 1)):
            SET best AS 99
            SWEEP coin IN coins:
                UPON BENEATH(coin, total): SET best AS NADIR(best, SHATTER(PLUCK(table, WEAVE(total, coin)), 1))
            ANNEX(table, best)
        UPON AKIN(PLUCK(table, amount), 99): DELIVER -1
        DELIVER PLUCK(table, amount)""",
        [([5, 4, 2], 8), ([4, 6], 9), ([7, 3, 6], 12)],
    )


@family("ceiling", (0, 1, 2), reserved=True)
def best_schedule(rest: int) -> Problem:
    def best(jobs: list[tuple[int, int, int]]) -> int:
        plans = (plan for plan in _subsets(sorted(jobs)) if all(a[0] + a[1] + rest <= b[0] for a, b in pairwise(plan)))
        return max(sum(pay for _, _, pay in plan) for plan in plans)

    return Problem(
        {"jobs": list_of(tuple_of(start=integer(0, 12), length=integer(1, 5), pay=integer(1, 9)), 0, 5)},
        "the greatest total pay of jobs that one worker can do, as an integer. After a job, the next may start at "
        f"start + length{f' + {rest}' if rest else ''} or later",
        best,
        f"""
        SET done, record AS STRAND(), 0
        SWEEP start, length, pay IN ORDER(jobs):
            SET before AS 0
            SWEEP free, earned IN done:
                UPON BENEATH(free, start): SET before AS APEX(before, earned)
            ANNEX(done, KNOT(SHATTER(SHATTER(start, length), {rest}), SHATTER(before, pay)))
            SET record AS APEX(record, SHATTER(before, pay))
        DELIVER record""",
        [([(3 + rest, 2, 4), (0, 3, 4), (2, 2, 7), (4 + 2 * rest, 1, 3)],)],
    )
