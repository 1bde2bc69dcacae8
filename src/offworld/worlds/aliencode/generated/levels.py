"""The rows of values for levels 2 to 4. `benchmarks/discovery_players.py` measures the budgets that they rest on."""

from offworld.worlds.aliencode.generated.rules import Level

LEVELS = {
    2: (Level(conditions=(1, 1, 1, 1, 1, 2, 2), change=1, remembering=0, budget=152), "Short generated formulas."),
    3: (Level(conditions=(2, 2, 2, 2, 2, 2, 2, 2), change=2, remembering=0, budget=100), "Generated formulas."),
    4: (
        Level(
            conditions=(3, 3, 3, 3, 3, 3, 3, 3),
            change=2,
            remembering=3,
            budget=140,
            needs_conditions=True,
            only_remainders=True,
        ),
        "Longer formulas on remainders, some of which depend on earlier calls.",
    ),
}
