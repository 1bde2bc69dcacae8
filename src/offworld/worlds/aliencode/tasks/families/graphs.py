"""Real algorithms on graphs and grids."""

from itertools import permutations, product

from offworld.worlds.aliencode.tasks.family import Problem, family
from offworld.worlds.aliencode.tasks.shapes import Shape, grid, integer, list_of, shaped, tuple_of

_Edges = list[tuple[int, int]]


def _edges(nodes: int, most: int) -> Shape:
    ends = tuple_of(a=integer(0, nodes - 1), b=integer(1, nodes - 1))
    edge = shaped(ends, "", lambda drawn: (drawn[0], sum(drawn) % nodes))
    return list_of(edge._replace(plural=f"tuples (a, b) of two different integers from 0 to {nodes - 1}"), 0, most)


@family("ceiling", (4, 5), ("smallest", "largest"))
def topological_order(nodes: int, which: str) -> Problem:
    def ordered(edges: _Edges) -> list[int]:
        labels = sorted(range(nodes), reverse=which == "largest")
        valid = (order for order in permutations(labels) if all(order.index(a) < order.index(b) for a, b in edges))
        return list(next(valid, ()))

    return Problem(
        {"edges": _edges(nodes, 5)},
        f"a list of the jobs 0 to {nodes - 1} in which a comes before b for every edge (a, b). Whenever several jobs "
        f"could come next, take the {which}. Deliver an empty list if there is no such order",
        ordered,
        f"""
        SET waits, out AS STRAND({", ".join("0" * nodes)}), STRAND()
        SWEEP a, b IN edges: IMPRINT(waits, b, SHATTER(PLUCK(waits, b), 1))
        CRAFT ready(job): DELIVER AKIN(PLUCK(waits, job), 0)
        SWEEP turn IN EXTENT({nodes}):
            SET choices AS STRAIN(ready, EXTENT({nodes}))
            UPON NEGATE(choices): DELIVER STRAND()
            SET job AS {"NADIR" if which == "smallest" else "APEX"}(choices)
            ANNEX(out, job)
            IMPRINT(waits, job, -1)
            SWEEP a, b IN edges:
                UPON AKIN(a, job): IMPRINT(waits, b, WEAVE(PLUCK(waits, b), 1))
        DELIVER out""",
        [([(0, 1), (1, 2), (2, 0)],), ([(3, 0), (3, 0), (1, 2)],)],
    )


@family("ceiling", (5, 6, 7))
def components(nodes: int) -> Problem:
    def groups(edges: _Edges) -> list[list[int]]:
        parts = [{node} for node in range(nodes)]
        for edge in edges:
            touched = [part for part in parts if not part.isdisjoint(edge)]
            parts = [part for part in parts if part not in touched] + [set().union(*touched)]
        return sorted(map(sorted, parts))

    return Problem(
        {"edges": _edges(nodes, 5)},
        f"the connected groups of the nodes 0 to {nodes - 1}, where an edge joins its two nodes both ways, as a list "
        "of lists. Each group is in rising order, and the groups are in the order of their smallest nodes",
        groups,
        f"""
        SET parent, out AS EXTENT({nodes}), STRAND()
        CRAFT root(node):
            UPON AKIN(PLUCK(parent, node), node): DELIVER node
            DELIVER root(PLUCK(parent, node))
        SWEEP a, b IN edges:
            SET p, q AS root(a), root(b)
            IMPRINT(parent, APEX(p, q), NADIR(p, q))
        SWEEP leader IN EXTENT({nodes}):
            CRAFT follows(node): DELIVER AKIN(root(node), leader)
            UPON follows(leader): ANNEX(out, STRAIN(follows, EXTENT({nodes})))
        DELIVER out""",
    )


@family("ceiling", (4, 5), (0, 1, 2))
def cheapest_routes(towns: int, source: int) -> Problem:
    def costs(roads: list[tuple[int, int, int]]) -> list[int]:
        def onwards(town: int, seen: frozenset[int], paid: int) -> list[tuple[int, int]]:
            steps = [(b, toll) for a, b, toll in roads if a == town and b not in seen]
            return [(town, paid), *(end for b, toll in steps for end in onwards(b, seen | {b}, paid + toll))]

        arrivals = onwards(source, frozenset([source]), 0)
        return [min((paid for end, paid in arrivals if end == town), default=-1) for town in range(towns)]

    town = integer(0, towns - 1)
    far = (source + 1) % towns, (source + 2) % towns, (source + 3) % towns
    return Problem(
        {"roads": list_of(tuple_of(a=town, b=town, toll=integer(1, 9)), 0, 8)},
        f"a list with one integer for each of the towns 0 to {towns - 1}: the least total toll from town "
        f"{source} to it, "
        "or -1 if it cannot be reached. A road leads from a to b only",
        costs,
        f"""
        SET cost AS STRAND({", ".join("0" if each == source else "-1" for each in range(towns))})
        SET improved AS YES
        WHILE improved:
            SET improved AS NO
            SWEEP a, b, toll IN roads:
                UPON UNDER(PLUCK(cost, a), 0): BYPASS
                SET offer AS SHATTER(PLUCK(cost, a), toll)
                UPON RIFT(UNDER(PLUCK(cost, b), 0), UNDER(offer, PLUCK(cost, b))):
                    IMPRINT(cost, b, offer)
                    SET improved AS YES
        DELIVER cost""",
        [([(far[1], far[2], 1), (far[0], far[1], 2), (source, far[1], 9), (source, far[0], 3)],)],
    )


@family("ceiling", (2, 3, 4))
def mountain_walk(climb: int) -> Problem:
    def fewest(rows: list[list[int]]) -> int:
        cells = list(product(range(len(rows)), range(len(rows[0]))))
        reached = {(0, 0)}
        for steps in range(len(cells)):
            if cells[-1] in reached:
                return steps
            reached |= {
                (r, c)
                for y, x in reached
                for r, c in ((y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1))
                if (r, c) in cells and rows[r][c] - rows[y][x] <= climb
            }
        return -1

    # The only way to the last cell doubles back to the left.
    winding = [[0, 0, 0], [9, 9, 0], [9, climb, 0], [9, 2 * climb, 2 * climb + 1]]
    return Problem(
        {"rows": grid(integer(0, 9), 1, 4)},
        "the fewest steps from the first cell of the first row to the last cell of the last row, as an integer, or -1 "
        "if there is no way. The cells hold heights. A step goes to the next cell up, down, left or right, and may "
        f"climb at most {climb}; it may drop any amount",
        fewest,
        f"""
        SET height, width AS GAUGE(rows), GAUGE(PLUCK(rows, 0))
        SET seen, frontier, steps AS EXTENT(PARE(height, width)), STRAND(KNOT(0, 0)), 0
        WHILE frontier:
            SET further AS STRAND()
            SWEEP y, x IN frontier:
                UPON AKIN(SHATTER(y, x), WEAVE(SHATTER(height, width), 2)): DELIVER steps
                SWEEP down, right IN PAIR(STRAND(1, -1, 0, 0), STRAND(0, 0, 1, -1)):
                    SET r, c AS SHATTER(y, down), SHATTER(x, right)
                    UPON RIFT(UNDER(NADIR(r, c), 0), RIFT(ATOP(r, height), ATOP(c, width))): BYPASS
                    SET cell AS SHATTER(PARE(r, width), c)
                    UPON NEGATE(PLUCK(seen, cell)): BYPASS
                    UPON OVER(WEAVE(PLUCK(PLUCK(rows, r), c), PLUCK(PLUCK(rows, y), x)), {climb}): BYPASS
                    IMPRINT(seen, cell, 0)
                    ANNEX(further, KNOT(r, c))
            SET frontier, steps AS further, SHATTER(steps, 1)
        DELIVER -1""",
        [
            (winding,),
            ([list(column) for column in zip(*winding, strict=True)],),
            ([[0, climb + 1]],),
            ([[0], [climb]],),
        ],
    )


@family("ceiling", (2, 3), reserved=True)
def colourings(colours: int) -> Problem:
    nodes = 4
    return Problem(
        {"edges": _edges(nodes, 6)},
        f"the number of ways to give each of the nodes 0 to {nodes - 1} one of {colours} colours so that the two nodes "
        "of every edge differ in colour, as an integer",
        lambda edges: sum(
            all(paint[a] != paint[b] for a, b in edges) for paint in product(range(colours), repeat=nodes)
        ),
        f"""
        SET paint AS STRAND()
        CRAFT ways(node):
            UPON AKIN(node, {nodes}): DELIVER 1
            SET total, earlier AS 0, STRAND()
            SWEEP edge IN edges:
                UPON AKIN(APEX(edge), node): ANNEX(earlier, PLUCK(paint, NADIR(edge)))
            SWEEP colour IN EXTENT({colours}):
                CRAFT clashes(other): DELIVER AKIN(other, colour)
                UPON STRAIN(clashes, earlier): BYPASS
                ANNEX(paint, colour)
                SET total AS SHATTER(total, ways(SHATTER(node, 1)))
                EXPEL(paint)
            DELIVER total
        DELIVER ways(0)""",
        [([(0, 1), (2, 1), (2, 0)],), ([(0, 1), (1, 2), (2, 3), (3, 0)],)],
    )
