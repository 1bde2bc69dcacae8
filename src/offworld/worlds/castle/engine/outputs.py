"""What producers make under quirks. It is asked several times a turn for every job, and seldom changes."""

from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar, cast

from offworld.worlds.castle.basics.goods import NO_GOODS, Goods
from offworld.worlds.castle.basics.kinds import Kind, Yield
from offworld.worlds.castle.quirks import Place, Quirk
from offworld.worlds.castle.rules import Rules

T = TypeVar("T")
# By cell, with the number of producers of the kind before it where that matters.
_Table = dict[int | tuple[int, int], Yield]

_RULES_KEPT = 256
_TABLES_KEPT = 96


def for_each_rules(derive: Callable[[Rules], T]) -> Callable[[Rules], T]:
    """As `lru_cache`, which cannot hash rules. An entry holds its rules, so that no others can take their id."""
    kept: dict[int, tuple[Rules, T]] = {}

    def derived(rules: Rules) -> T:
        if not (entry := kept.get(id(rules))):
            if len(kept) >= _RULES_KEPT:
                kept.clear()
            entry = kept[id(rules)] = rules, derive(rules)
        return entry[1]

    return derived


class _Known(NamedTuple):
    """`fixed` has the kinds that make the same wherever they stand, and `quirks` those that bear on each kind."""

    fixed: dict[Kind, Yield]
    quirks: dict[Kind, list[Quirk]]
    tables: dict[Hashable, _Table]


@for_each_rules
def _known(rules: Rules) -> _Known:
    quirks = {kind: [each for each in rules.quirks if each.changes_output(kind)] for kind in rules.yields}
    plain = [kind for kind in quirks if not (quirks[kind] or kind == "farm" or rules.falloff)]
    # Nothing of the place is read for these.
    return _Known({kind: rules.output(kind, cast(Place, None)) for kind in plain}, quirks, {})


class Outputs:
    """`Rules.output` for one colony, until its turn or its structures change. `place` is any of the colony's.

    `fixed` has the kinds that make the same wherever they stand, which a loop can look up without a call.
    """

    __slots__ = ("_knack", "_known", "_place", "_rules", "_tables", "fixed")

    def __init__(self, rules: Rules, place: Place, knack: Goods = NO_GOODS) -> None:
        self._rules, self._place, self._knack, self._known = rules, place, knack, _known(rules)
        self._tables: dict[Kind, _Table] = {}
        self.fixed = {} if knack else self._known.fixed

    def at(self, kind: Kind, cell: int, before: int = 0) -> Yield:
        table = self._tables.get(kind) or self._table(kind)
        key = (cell, before) if before and self._rules.falloff else cell
        if (made := table.get(key)) is None:
            _, grid, river, home, estate, turn = self._place
            made = table[key] = self._rules.output(
                kind, Place(cell, grid, river, home, estate, turn), self._knack, before
            )
        return made

    def _table(self, kind: Kind) -> _Table:
        place, tables = self._place, self._known.tables
        key: tuple[Hashable, ...] = kind, place.grid, kind == "farm" and place.river, *self._knack.items()
        for quirk in self._known.quirks[kind]:
            key += (quirk.output_rests_on(kind, place),)
        if (table := tables.get(key)) is None:
            if len(tables) >= _TABLES_KEPT:
                tables.clear()
            table = tables[key] = {}
        self._tables[kind] = table
        return table
