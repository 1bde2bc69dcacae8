"""Small functions of numbers."""

from math import ceil, floor, gcd

from offworld.worlds.aliencode.tasks.family import Problem, family
from offworld.worlds.aliencode.tasks.shapes import integer


@family("small", (2, 3, 5), (7, 9, 11, 13))
def quadratic(a: int, c: int) -> Problem:
    return Problem(
        {"x": integer(-12, 12), "y": integer(-12, 12)},
        f"the integer {a} * x * x - x * y + {c}",
        lambda x, y: a * x * x - x * y + c,
        f"DELIVER SHATTER(WEAVE(PARE({a}, COIL(x, 2)), PARE(x, y)), {c})",
    )


@family("small", (-7, -4, -2), (5, 9, 12))
def clamped_difference(low: int, high: int) -> Problem:
    return Problem(
        {"a": integer(-10, 15), "b": integer(-10, 10)},
        f"the integer a - b, raised to {low} if it is below that and lowered to {high} if it is above that",
        lambda a, b: sorted((low, a - b, high))[1],
        f"DELIVER NADIR(APEX(WEAVE(a, b), {low}), {high})",
        [(low, 1), (high, -1), (3, 3)],
    )


@family("small", (3, 7, 8, 10))
def digit_sum(base: int) -> Problem:
    return Problem(
        {"n": integer(0, 5000)},
        f"the sum of the digits of n when it is written in base {base}, as an integer",
        lambda n: sum(n // base**place % base for place in range(9)),
        f"""
        SET total AS 0
        WHILE OVER(n, 0):
            SET total, n AS SHATTER(total, RESIDUE(n, {base})), HALVE(n, {base})
        DELIVER total""",
        [(base,), (1,)],
    )


@family("small", (3, 4, 6, 9))
def enclosing_multiples(k: int) -> Problem:
    return Problem(
        {"n": integer(-40, 40)},
        f"a tuple of two integers: the largest multiple of {k} that is at most n, and the smallest that is at least n",
        lambda n: (floor(n / k) * k, ceil(n / k) * k),
        f"DELIVER KNOT(PARE(HALVE(n, {k}), {k}), PARE(HALVE(SHATTER(n, {k - 1}), {k}), {k}))",
        [(k,), (-k,), (-1,)],
    )


@family("small", (7, 12, 24))
def clock_face(hours: int) -> Problem:
    return Problem(
        {"start": integer(1, hours), "back": integer(0, 60)},
        f"the integer that a dial numbered 1 to {hours} shows after it is turned down from start by back steps, "
        f"where one step down from 1 is {hours}",
        lambda start, back: (start - back) % hours or hours,
        f"DELIVER SHATTER(RESIDUE(WEAVE(WEAVE(start, back), 1), {hours}), 1)",
        [(3, 3), (1, 2)],
    )


@family("small", (8, 10, 12), reserved=True)
def hailstone_steps(cap: int) -> Problem:
    def steps(n: int, left: int = cap) -> int:
        return 0 if n == 1 or not left else 1 + steps(3 * n + 1 if n % 2 else n // 2, left - 1)

    return Problem(
        {"n": integer(1, 24)},
        f"the number of steps in which n reaches 1, or {cap} if it takes more than {cap}, as an integer. "
        "A step halves an even number, and turns an odd number m into 3 * m + 1",
        steps,
        f"""
        SET steps AS 0
        WHILE BOND(APART(n, 1), UNDER(steps, {cap})):
            UPON RESIDUE(n, 2): SET n AS SHATTER(PARE(n, 3), 1)
            DEFAULT: SET n AS HALVE(n, 2)
            SET steps AS SHATTER(steps, 1)
        DELIVER steps""",
    )


@family("small", (3, 4), (5, 7))
def sum_of_multiples(a: int, b: int) -> Problem:
    return Problem(
        {"n": integer(0, 22)},
        f"the sum of the integers from 1 to n, both included, that are multiples of {a} or of {b} (0 if "
        "there are none)",
        lambda n: sum({*range(0, n + 1, a), *range(0, n + 1, b)}),
        f"""
        SET total AS 0
        SWEEP i IN EXTENT(1, SHATTER(n, 1)):
            UPON RIFT(NEGATE(RESIDUE(i, {a})), NEGATE(RESIDUE(i, {b}))): SET total AS SHATTER(total, i)
        DELIVER total""",
        [(a,), (min(a * b, 21),)],
    )


@family("small", (2, 3, 4), reserved=True)
def alternating_powers(p: int) -> Problem:
    return Problem(
        {"n": integer(1, 14)},
        f"the integer 1^{p} - 2^{p} + 3^{p} - ... with n terms, where ^ is the power and the signs alternate",
        lambda n: sum(i**p if i % 2 else -(i**p) for i in range(1, n + 1)),
        f"""
        SET total, sign AS 0, 1
        SWEEP i IN EXTENT(1, SHATTER(n, 1)):
            SET total, sign AS SHATTER(total, PARE(sign, COIL(i, {p}))), WEAVE(0, sign)
        DELIVER total""",
    )


@family("small", (-5, -3, 0), (8, 14, 19))
def temperature_word(low: int, high: int) -> Problem:
    return Problem(
        {"t": integer(-20, 30)},
        f"the string 'frost' if t is at most {low}, 'sweat' if t is at least {high}, and otherwise 'mild'",
        lambda t: "frost" if t <= low else "sweat" if t >= high else "mild",
        f"""
        UPON BENEATH(t, {low}): DELIVER "frost"
        UPON ATOP(t, {high}): DELIVER "sweat"
        DELIVER "mild"
        """,
        [(low,), (low + 1,), (high,), (high - 1,)],
    )


@family("small", (2, 3, 4), (3, 5), reserved=True)
def leap_year(a: int, times: int) -> Problem:
    b, c = a * times, a * times * 4
    return Problem(
        {"year": integer(1, 400)},
        f"True if year is a multiple of {c}, or is a multiple of {a} but not of {b}, and otherwise False",
        lambda year: year % (c if year % b == 0 else a) == 0,
        f"""
        SET usual AS BOND(AKIN(RESIDUE(year, {a}), 0), APART(RESIDUE(year, {b}), 0))
        DELIVER RIFT(usual, AKIN(RESIDUE(year, {c}), 0))""",
        [(b,), (c,), (2 * b,), (3 * c,), (a,)],
    )


@family("small", ("/", " over ", ":"))
def lowest_terms(bar: str) -> Problem:
    return Problem(
        {"a": integer(1, 24), "b": integer(1, 24)},
        f"the fraction a / b in lowest terms as a string: the numerator, then {bar!r}, then the denominator, even if "
        "that is 1",
        lambda a, b: f"{a // gcd(a, b)}{bar}{b // gcd(a, b)}",
        f"""
        SET g, r AS a, b
        WHILE APART(r, 0): SET g, r AS r, RESIDUE(g, r)
        DELIVER FUSE(HALVE(a, g), "{bar}", HALVE(b, g))""",
        [(12, 18), (20, 8), (7, 21)],
    )


@family("small", (0.25, 0.75, 0.125), (1.5, 2.5, 0.5))
def blend(weight: float, extra: float) -> Problem:
    return Problem(
        {"a": integer(-20, 20), "b": integer(-20, 20)},
        f"the number {weight} * a + {1 - weight} * b + {extra}",
        lambda a, b: weight * a + (1 - weight) * b + extra,
        f"DELIVER SHATTER(SHATTER(PARE({weight}, a), PARE({1 - weight}, b)), {extra})",
    )


@family("small", (20, 25), (8, 10), (3, 5))
def greedy_change(large: int, middle: int, small: int) -> Problem:
    return Problem(
        {"amount": integer(0, 120)},
        f"a tuple of four integers: how many coins of {large}, {middle}, {small} and 1, in that order, pay the amount "
        "if the largest coin that fits is always taken next",
        lambda n: (n // large, n % large // middle, *divmod(n % large % middle, small)),
        f"""
        SET a AS RESIDUE(amount, {large})
        SET b AS RESIDUE(a, {middle})
        DELIVER KNOT(HALVE(amount, {large}), HALVE(a, {middle}), HALVE(b, {small}), RESIDUE(b, {small}))""",
    )


@family("small", (-6, -3), (4, 9))
def exactly_one_inside(low: int, high: int) -> Problem:
    return Problem(
        {"a": integer(-12, 15), "b": integer(-12, 15)},
        f"True if exactly one of a and b lies from {low} to {high}, both included, and otherwise False",
        lambda a, b: (low <= a <= high) != (low <= b <= high),
        f"""
        SET first AS BOND(ATOP(a, {low}), BENEATH(a, {high}))
        SET second AS NEGATE(RIFT(UNDER(b, {low}), OVER(b, {high})))
        DELIVER APART(first, second)""",
        [(low, high), (low, high + 1), (low - 1, high), (high, low - 1), (high + 1, low), (low - 1, high + 1)],
    )


@family("small", (2, 3), (1, 4, 9))
def recurrence(factor: int, second: int) -> Problem:
    def term(n: int) -> int:
        terms = [1, second]
        while len(terms) <= n:
            terms.append(terms[-1] + factor * terms[-2])
        return terms[n]

    return Problem(
        {"n": integer(0, 14)},
        f"the integer t(n), where t(0) = 1, t(1) = {second} and t(n) = t(n - 1) + {factor} * t(n - 2)",
        term,
        f"""
        SET a, b AS 1, {second}
        SWEEP i IN EXTENT(n): SET a, b AS b, SHATTER(b, PARE({factor}, a))
        DELIVER a""",
    )


@family("small", (1, 2, 3), reserved=True)
def divisors(floor_: int) -> Problem:
    return Problem(
        {"n": integer(1, 30)},
        f"the list of the divisors of n that are greater than {floor_}, n included, from smallest to largest",
        lambda n: [d for d in range(floor_ + 1, n + 1) if n % d == 0],
        f"""
        CRAFT divides(d): DELIVER AKIN(RESIDUE(n, d), 0)
        DELIVER STRAIN(divides, EXTENT({floor_ + 1}, SHATTER(n, 1)))""",
    )


@family("small", (10, 100, 1000))
def relative_change(scale: int) -> Problem:
    return Problem(
        {"old": integer(1, 40), "new": integer(0, 60)},
        f"the number {scale} * (new - old) / old, not rounded",
        lambda old, new: scale * (new - old) / old,
        f"DELIVER FRACTURE(PARE({scale}, WEAVE(new, old)), old)",
    )


@family("small", (2, 3, 5))
def largest_power(base: int) -> Problem:
    return Problem(
        {"n": integer(1, 300)},
        f"a tuple of two integers: the largest e for which {base} to the power e is at most n, and n minus that power",
        lambda n: max((e, n - base**e) for e in range(10) if base**e <= n),
        f"""
        SET e AS 0
        WHILE BENEATH(COIL({base}, SHATTER(e, 1)), n): SET e AS SHATTER(e, 1)
        DELIVER KNOT(e, WEAVE(n, COIL({base}, e)))""",
        [(base**3,), (base**2 - 1,)],
    )
