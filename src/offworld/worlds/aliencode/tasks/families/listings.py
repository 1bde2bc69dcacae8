"""Short programs whose output is to be predicted. Positions are given as values, so that they stay in range."""

from offworld.worlds.aliencode.tasks.family import Listing, family
from offworld.worlds.aliencode.tasks.shapes import integer, integers, text

_LIST = integers(6, 7, -6, 12)


@family("predict", (2, 3, 4))
def sums(k: int) -> Listing:
    return Listing(
        {"a": integer(5, 9), "b": integer(2, 4), "c": integer(-9, -2)},
        f"""
        EMIT(SHATTER(a, b), WEAVE(b, a), PARE(c, b))
        EMIT(HALVE(c, b), RESIDUE(c, b), {k})""",
    )


@family("predict", (0.5, 1.5, 2.25), (9, 12, 15), reserved=True)
def measures(fraction: float, whole: int) -> Listing:
    return Listing(
        {"a": integer(4, 5), "b": integer(2, 2)},
        f"""
        CRAFT constants():
            DELIVER KNOT({whole}, {fraction}, YES)
        EMIT(constants(), {whole}, NO)
        EMIT(FRACTURE(a, b), COIL(a, b))""",
    )


@family("predict", (("OVER", "BENEATH"), ("UNDER", "ATOP"), ("ATOP", "OVER"), ("BENEATH", "UNDER")))
def tallies(tests: tuple[str, str]) -> Listing:
    return Listing(
        {"xs": integers(5, 5, -4, 4), "limit": integer(-2, 2)},
        f"""
        SWEEP x IN xs:
            UPON AKIN(x, limit):
                EMIT("equal", x)
            LEST {tests[0]}(x, limit):
                EMIT(x, APART(x, limit), {tests[1]}(limit, x))""",
    )


@family("predict", ("BOND", "RIFT"), ("SOME_OF", "EVERY_OF"))
def verdicts(connective: str, quantifier: str) -> Listing:
    return Listing(
        {"a": integer(1, 5), "b": integer(6, 9)},
        f"""
        SET p, q AS UNDER(a, b), AKIN(a, b)
        EMIT(a, p, q)
        EMIT({connective}(p, q), {connective}(p, YES), NEGATE(q), b)
        EMIT({quantifier}(STRAND(p, q, NO)), FUSE(a, b))""",
    )


@family("predict", ("xs", "word"))
def cuts(which: str) -> Listing:
    return Listing(
        {"xs": _LIST, "word": text("abcdefgh", 7, 8), "i": integer(1, 2), "j": integer(4, 5)},
        f"""
        EMIT(PLUCK(xs, i), PLUCK(word, i), GAUGE({which}))
        EMIT(CARVE({which}, i, j), j)""",
    )


@family("predict", (7, 10, 13))
def shuffles(k: int) -> Listing:
    return Listing(
        {"xs": integers(5, 6, -6, 6), "i": integer(1, 2)},
        f"""
        SET taken AS EXPEL(xs)
        ANNEX(xs, {k})
        IMPRINT(xs, i, taken)
        EMIT(taken, xs, GAUGE(xs))""",
    )


@family("predict", ("NADIR", "APEX"))
def rankings(extreme: str) -> Listing:
    return Listing(
        {"xs": _LIST, "word": text("abcdefgh", 3, 4)},
        f"""
        EMIT(ORDER(xs), {extreme}(xs))
        EMIT(GATHER(word), NADIR(word), APEX(word))""",
    )


@family("predict", ("=", "->", " is "), reserved=True)
def numberings(link: str) -> Listing:
    return Listing(
        {"word": text("abcdefgh", 3, 3), "low": integer(1, 3), "high": integer(7, 8)},
        f"""
        SWEEP a, b IN INDEX(word):
            EMIT(FUSE(a, "{link}", b), low)
        EMIT(PAIR(EXTENT(low, high), word))""",
    )


@family("predict", ("OVER", "UNDER", "ATOP", "BENEATH"))
def sieves(test: str) -> Listing:
    return Listing(
        {"xs": _LIST, "limit": integer(1, 5)},
        f"""
        CRAFT passes(x):
            DELIVER {test}(x, limit)
        SET kept AS STRAIN(passes, xs)
        EMIT(kept, GAUGE(kept), "kept")""",
    )


@family("predict", ("river", "planet", "stone"), (3, 8, 11))
def parcels(word: str, k: int) -> Listing:
    return Listing(
        {"a": integer(1, 4), "b": integer(5, 9)},
        f"""
        CRAFT wrap(x):
            DELIVER KNOT(x, "{word}", {k}, b)
        EMIT(wrap(a), STRAND(a, b, "{word}", {k}))""",
    )


@family("predict", ("SHATTER", "WEAVE"))
def accumulations(operation: str) -> Listing:
    return Listing(
        {"low": integer(2, 3), "high": integer(5, 6), "total": integer(7, 20)},
        f"""
        SET history AS STRAND(total)
        SWEEP i IN EXTENT(low, high):
            SET total AS {operation}(total, i)
            ANNEX(history, total)
        EMIT(history, total)""",
    )


@family("predict", ("tick", "pulse"), reserved=True)
def unwindings(word: str) -> Listing:
    return Listing(
        {"xs": integers(4, 5, 1, 9)},
        f"""
        CRAFT unwind(trail):
            UPON xs:
                SET x AS EXPEL(xs)
                DELIVER unwind(FUSE(trail, x))
            DELIVER trail
        EMIT(GAUGE(xs), unwind("{word}"), xs)""",
    )
