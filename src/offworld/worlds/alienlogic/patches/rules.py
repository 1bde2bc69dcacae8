"""A world's rules: the manual's, less what its patches forbid."""

from collections.abc import Iterable, Mapping, Sequence

from offworld.worlds.alienlogic.calculus.formulas import Formula
from offworld.worlds.alienlogic.calculus.lines import Line
from offworld.worlds.alienlogic.calculus.names import CITES
from offworld.worlds.alienlogic.patches.patch import Patch


class Rules:
    """`codes` maps a patch's id to what a player sees of it. Without them, the id is the code."""

    __slots__ = ("_on_rule", "codes", "cuts", "patches")

    def __init__(self, patches: Iterable[Patch] = (), codes: Mapping[str, str] | None = None) -> None:
        self.patches = tuple(patches)
        self.codes = codes or {patch.id: patch.id for patch in self.patches}
        self.cuts = tuple(patch for patch in self.patches if patch.is_cut)
        self._on_rule: dict[str, tuple[Patch, ...]] = dict.fromkeys(CITES, ())
        for patch in self.patches:
            self._on_rule[patch.rule] += (patch,)

    def on(self, rule: str) -> tuple[Patch, ...]:
        return self._on_rule[rule]

    def breaches(self, lines: Sequence[Line]) -> list[tuple[Line, Patch]]:
        on_rule = self._on_rule
        return [(line, patch) for line in lines for patch in on_rule[line.rule] if patch.refuses(line)]

    def in_the_way(self, lines: Sequence[Line]) -> tuple[Patch, ...]:
        """The patches that refuse any of the lines, once each."""
        return tuple(dict.fromkeys(patch for _, patch in self.breaches(lines)))

    def allows(self, rule: str, principal: Formula) -> bool:
        """Whether no cut bans the rule for this formula. Detours do not count."""
        patches = self._on_rule[rule]
        return not patches or not any(patch.bans and patch.bans(principal) for patch in patches)

    def lacks(self, rule: str) -> bool:
        """Whether the rule is off for every formula."""
        return any(patch.total for patch in self._on_rule[rule])

    def plus(self, *patches: Patch) -> "Rules":
        return Rules((*self.patches, *patches))

    def minus(self, patch: Patch) -> "Rules":
        return Rules(other for other in self.patches if other != patch)


STANDARD = Rules()
