"""Functions that carry a state through loops, helper functions and recursion."""

from itertools import product

from offworld.worlds.aliencode.tasks.family import Problem, family
from offworld.worlds.aliencode.tasks.shapes import either, integer, integers, list_of, one_of, shaped, text, tuple_of


@family("nested", ("()[]", "<>()", "[]{}"))
def bracket_depth(marks: str) -> Problem:
    round_, square = marks[:2], marks[2:]

    def depth(line: str) -> int:
        rest = line
        while round_ in rest or square in rest:
            rest = rest.replace(round_, "").replace(square, "")
        heights = [sum(1 if c in marks[::2] else -1 for c in line[:n]) for n in range(len(line) + 1)]
        return -1 if rest else max(heights)

    def nest(insertions: list[tuple[str, int]]) -> str:
        line = ""
        for pair, place in insertions:
            line = line[:place] + pair + line[place:]
        return line

    balanced = shaped(list_of(tuple_of(pair=one_of(round_, square), place=integer(0, 4)), 1, 5), "", nest)
    return Problem(
        {"line": either(text(marks, 0, 10), balanced)},
        f"an integer: -1 unless line is properly nested, with {round_!r} and {square!r} as the two pairs of brackets, "
        "and otherwise the greatest number of brackets that are open at once",
        depth,
        f"""
        SET awaited, deepest AS STRAND(), 0
        SWEEP c IN line:
            UPON AKIN(c, "{marks[0]}"): ANNEX(awaited, "{marks[1]}")
            LEST AKIN(c, "{marks[2]}"): ANNEX(awaited, "{marks[3]}")
            LEST NEGATE(awaited): DELIVER -1
            LEST APART(EXPEL(awaited), c): DELIVER -1
            SET deepest AS APEX(deepest, GAUGE(awaited))
        UPON awaited: DELIVER -1
        DELIVER deepest""",
        [("".join(marks[int(i)] for i in picks),) for picks in ("0213", "03", "21", "023", "0231", "")],
    )


@family("nested", (3, 5, 12, 16))
def in_base(base: int) -> Problem:
    digits = "0123456789abcdef"[:base]

    def written(n: int) -> str:
        return "-" * (n < 0) + ("".join(digits[abs(n) // base**p % base] for p in range(8, -1, -1)).lstrip("0") or "0")

    return Problem(
        {"n": integer(-300, 900)},
        f"n written in base {base} as a string, with the digits {digits!r}, no leading zeros and '-' "
        "before a negative n",
        written,
        f"""
        CRAFT spell(m):
            SET digit AS PLUCK("{digits}", RESIDUE(m, {base}))
            UPON UNDER(m, {base}): DELIVER digit
            DELIVER FUSE(spell(HALVE(m, {base})), digit)
        UPON UNDER(n, 0): DELIVER FUSE("-", spell(WEAVE(0, n)))
        DELIVER spell(n)""",
        [(0,), (base,), (-1,)],
    )


@family("nested", (1, 2))
def prime_factors(least: int) -> Problem:
    def factors(n: int) -> list[tuple[int, int]]:
        primes = [p for p in range(2, n + 1) if n % p == 0 and all(p % d for d in range(2, p))]
        powers = [(p, max(e for e in range(9) if n % p**e == 0)) for p in primes]
        return [power for power in powers if power[1] >= least]

    return Problem(
        {"n": integer(1, 200)},
        "the prime factorisation of n as a list of tuples (prime, exponent), smallest prime first"
        + ("" if least == 1 else f", leaving out primes whose exponent is below {least}"),
        factors,
        f"""
        SET out, p AS STRAND(), 2
        WHILE OVER(n, 1):
            UPON OVER(COIL(p, 2), n): SET p AS n
            SET e AS 0
            WHILE AKIN(RESIDUE(n, p), 0): SET n, e AS HALVE(n, p), SHATTER(e, 1)
            UPON ATOP(e, {least}): ANNEX(out, KNOT(p, e))
            SET p AS SHATTER(p, 1)
        DELIVER out""",
        [(49,), (180,), (2,)],
    )


@family("nested", (5, 10), (1, 2, 3))
def ledger(start: int, fee: int) -> Problem:
    def settle(moves: list[tuple[str, int]]) -> tuple[int, int, int]:
        balances, refused = [start], 0
        for way, amount in moves:
            short = way == "debit" and amount > balances[-1]
            refused += short
            balances.append(balances[-1] + (-fee if short else amount if way == "credit" else -amount))
        return balances[-1], min(balances), refused

    return Problem(
        {"moves": list_of(tuple_of(way=one_of("credit", "debit"), amount=integer(1, 15)), 0, 7)},
        "a tuple of three integers: an account's final balance, the lowest balance it ever had, and the number of "
        f"refused debits. The balance starts at {start} and the moves apply in order. A credit adds its "
        "amount. A debit "
        f"takes its amount, unless that is more than the balance: then it is refused and takes a fee of {fee} instead, "
        "which can make the balance negative",
        settle,
        f"""
        SET balance, lowest, refused AS {start}, {start}, 0
        SWEEP way, amount IN moves:
            UPON AKIN(way, "credit"): SET balance AS SHATTER(balance, amount)
            LEST BENEATH(amount, balance): SET balance AS WEAVE(balance, amount)
            DEFAULT: SET balance, refused AS WEAVE(balance, {fee}), SHATTER(refused, 1)
            SET lowest AS NADIR(lowest, balance)
        DELIVER KNOT(balance, lowest, refused)""",
        [([("debit", start), ("debit", 1), ("debit", 2)],)],
    )


@family("nested", ("abcdefg", "planets", "dolphin"), reserved=True)
def drifting_cipher(wheel: str) -> Problem:
    return Problem(
        {"word": text(wheel, 0, 7), "shift": integer(-9, 9)},
        f"a string in which the character at position i of word, counting from 0, has moved shift + i places to the "
        f"right along {wheel!r}. That string wraps round at both ends, and a negative move goes left",
        lambda word, shift: "".join(wheel[(wheel.index(c) + shift + i) % 7] for i, c in enumerate(word)),
        f"""
        SET wheel, out AS "{wheel}", ""
        CRAFT place(c):
            SWEEP i, letter IN INDEX(wheel):
                UPON AKIN(letter, c): DELIVER i
        SWEEP i, c IN INDEX(word):
            SET out AS FUSE(out, PLUCK(wheel, RESIDUE(SHATTER(place(c), SHATTER(shift, i)), 7)))
        DELIVER out""",
    )


@family("nested", (2, 3))
def fenced_robot(fence: int) -> Problem:
    def walk(orders: str) -> tuple[int, int, str]:
        place, heading = 0j, 1j
        for order in orders:
            if order != "F":
                heading *= 1j if order == "L" else -1j
            elif max(abs((place + heading).real), abs((place + heading).imag)) <= fence:
                place += heading
        return int(place.real), int(place.imag), {1j: "north", 1: "east", -1j: "south", -1: "west"}[heading]

    return Problem(
        {"orders": either(text("FLR", 0, 10), text("FFFLR", 4, 10))},
        "a tuple (x, y, heading) of two integers and one of the strings 'north', 'east', 'south' and 'west', for a "
        "robot that has followed the orders. It starts at (0, 0) heading north, where y grows; x grows to the east. "
        "'L' and 'R' turn it a quarter left and right. 'F' moves it one step ahead, unless that would take x or y "
        f"outside the range from -{fence} to {fence}",
        walk,
        f"""
        CRAFT fenced(v): DELIVER APEX(-{fence}, NADIR(v, {fence}))
        SET x, y, heading AS 0, 0, 0
        SWEEP order IN orders:
            UPON AKIN(order, "F"):
                SET x AS fenced(SHATTER(x, PLUCK(STRAND(0, 1, 0, -1), heading)))
                SET y AS fenced(SHATTER(y, PLUCK(STRAND(1, 0, -1, 0), heading)))
            LEST AKIN(order, "R"): SET heading AS RESIDUE(SHATTER(heading, 1), 4)
            DEFAULT: SET heading AS RESIDUE(WEAVE(heading, 1), 4)
        DELIVER KNOT(x, y, PLUCK(KNOT("north", "east", "south", "west"), heading))""",
        [("FFFFRFFFF",), ("LFFFFLFFFF",), ("FRF",), ("LFLF",)],
    )


@family("nested", (2, 3, 7))
def stack_machine(pushed: int) -> Problem:
    def run(stack: list[int], program: list[str]) -> list[int]:
        for word in program:
            if word == "push":
                stack = [*stack, pushed]
            elif len(stack) > 1:
                *rest, a, b = stack
                stack = rest + {"minus": [a - b], "times": [a * b], "swap": [b, a]}[word]
        return stack

    return Problem(
        {"stack": integers(0, 6, -5, 9), "program": list_of(one_of("push", "minus", "times", "swap"), 0, 6)},
        f"the stack as a list after the words of program have acted on it in order. Its top is its last item. 'push' "
        f"adds {pushed} on top. The other words do nothing if the stack has fewer than two items. Otherwise, with b on "
        "top and a under it, 'minus' replaces both by a - b, 'times' replaces both by a * b, and 'swap' exchanges them",
        run,
        f"""
        SWEEP word IN program:
            UPON AKIN(word, "push"): ANNEX(stack, {pushed})
            LEST ATOP(GAUGE(stack), 2):
                SET b AS EXPEL(stack)
                SET a AS EXPEL(stack)
                UPON AKIN(word, "minus"): ANNEX(stack, WEAVE(a, b))
                LEST AKIN(word, "times"): ANNEX(stack, PARE(a, b))
                DEFAULT:
                    ANNEX(stack, b)
                    ANNEX(stack, a)
        DELIVER stack""",
        [([4], ["minus", "push", "swap", "minus"])],
    )


@family("nested", (2, 3), reserved=True)
def counting_out(left: int) -> Problem:
    def survivors(n: int, k: int) -> list[int]:
        circle = list(range(1, n + 1))
        while len(circle) > left:
            leaver = (k - 1) % len(circle)
            circle = circle[leaver + 1 :] + circle[:leaver]
        return sorted(circle)

    return Problem(
        {"n": integer(3, 9), "k": integer(1, 7)},
        f"the list, in rising order, of the {left} people who are left when people 1 to n stand in a circle and every "
        "k-th one leaves. The first count starts with person 1, and each later count with the one after the leaver",
        survivors,
        f"""
        SET circle, at AS EXTENT(1, SHATTER(n, 1)), 0
        WHILE OVER(GAUGE(circle), {left}):
            SET at AS RESIDUE(SHATTER(at, WEAVE(k, 1)), GAUGE(circle))
            CRAFT stays(person): DELIVER APART(person, PLUCK(circle, at))
            SET circle AS STRAIN(stays, circle)
        DELIVER circle""",
    )


@family("nested", (2, 3), ("largest", "smallest"))
def best_path(levels: int, which: str) -> Problem:
    pick, operation = (max, "APEX") if which == "largest" else (min, "NADIR")

    def total(tree: list[int], turns: tuple[int, ...], at: int = 0) -> int:
        return tree[at] + (total(tree, turns[1:], 2 * at + turns[0]) if turns else 0)

    size = 2 ** (levels + 1) - 1
    return Problem(
        {"tree": integers(size, size)},
        f"the {which} sum of the items on a path from the root of a binary tree down to a leaf, as an "
        "integer. The root "
        "is at position 0 of tree, and the children of position i are at 2 * i + 1 and 2 * i + 2",
        lambda tree: pick(total(tree, turns) for turns in product((1, 2), repeat=levels)),
        f"""
        CRAFT best(i):
            SET left AS SHATTER(PARE(2, i), 1)
            UPON ATOP(left, GAUGE(tree)): DELIVER PLUCK(tree, i)
            DELIVER SHATTER(PLUCK(tree, i), {operation}(best(left), best(SHATTER(left, 1))))
        DELIVER best(0)""",
    )
