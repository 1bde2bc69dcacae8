"""A countermodel as plain data."""

from typing import Any, NamedTuple


class Countermodel(NamedTuple):
    """A Kripke model with one domain, in which finitely many formulas are exceptions to the usual truth conditions.

    `sees[i]` are the points that point i sees, and the sequent fails at point 0. `true_at` gives the points at which a
    formula is true. An atom that it leaves out is true nowhere, and any other formula then follows its parts.
    """

    sees: tuple[tuple[int, ...], ...]
    domain: tuple[str, ...]
    true_at: dict[str, tuple[int, ...]]

    def as_json(self) -> dict[str, Any]:
        true_at = {formula: list(points) for formula, points in self.true_at.items()}
        return {"sees": [list(seen) for seen in self.sees], "domain": list(self.domain), "true_at": true_at}
