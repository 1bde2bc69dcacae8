"""The rows of values for levels 2 to 4. `benchmarks/discovery_players.py` measures the budgets that they rest on."""

from offworld.worlds.alienlogic.generated.conditions import Form, Level

_ONE, _TWO, _THREE = Form(1), Form(2), Form(3)
_PLACED, _AFTER = Form(1, place=1), Form(1, place=1, history=1)

LEVELS = {
    2: (Level((_ONE,) * 7, budget=72), "Short generated conditions."),
    3: (Level((*(_ONE,) * 6, _TWO, _PLACED), budget=64), "Generated conditions."),
    4: (
        Level((*(_THREE,) * 6, Form(2, place=1), _AFTER), budget=96, only_remainders=True),
        "Longer conditions on remainders, one of which depends on an earlier line.",
    ),
}
