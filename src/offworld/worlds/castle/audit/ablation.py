"""What each mechanic is worth: a strategy that uses it, against the same strategy doing without, on the same worlds."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import structs

from offworld.core.audit import Finding, Inquiry
from offworld.stats.estimate import ALPHA, Estimate, estimate_paired
from offworld.worlds.castle.audit.strategy import STEWARD, Strategy
from offworld.worlds.castle.audit.trials import STEWARDS, Lab, Opponents, Trial, spell_gain, spell_table
from offworld.worlds.castle.bots.plan import Mechanic


class Experiment(NamedTuple):
    """`scenario` is where the mechanic should matter most, and is tried first. No `opponents` means the usual ones."""

    scenario: str
    worlds: int
    strategy: Strategy = STEWARD
    opponents: Opponents | None = None


EXPERIMENTS: Mapping[Mechanic, Experiment] = {
    "scouts": Experiment("desert", 48),
    "outposts": Experiment("grassland", 12),
    "warehouse": Experiment("snow", 24),
    "clinic": Experiment("snow", 24),
    "defence": Experiment("grassland", 48, Strategy(fortify_from=15)),
    "dousing": Experiment("desert", 48),
    "repair": Experiment("grassland", 48),
    "trade": Experiment("desert", 72, Strategy(rush_from=1, shop_from=33), STEWARDS),
    "alliance": Experiment("grassland", 48, Strategy(ally_from=30)),
}


class Measure(NamedTuple):
    mechanic: Mechanic
    scenario: str
    opponents: Opponents
    worlds: int
    gain: Estimate

    @property
    def pays(self) -> bool:
        return self.gain.mean > 0 and self.gain.p is not None and self.gain.p < self._alpha

    @property
    def _alpha(self) -> float:
        """Two-sided, so only half of it passes a worthless mechanic. The three tries together do so 5% of the time."""
        return ALPHA if self.scenario == EXPERIMENTS[self.mechanic].scenario else ALPHA / 2


def weigh_mechanics(lab: Lab) -> Inquiry:
    tried = {mechanic: weigh(lab, mechanic) for mechanic in EXPERIMENTS}
    measures = [measure for each in tried.values() for measure in each]
    findings = [
        Finding(
            "never_pays",
            f"Not shown to pay: {mechanic} gains "
            f"{', '.join(f'{spell_gain(measure.gain)} in {measure.scenario}' for measure in each)}.",
        )
        for mechanic, each in tried.items()
        if not each[-1].pays
    ]
    facts = [
        each._asdict()
        | {"gain": each.gain.mean, "low": each.gain.low, "high": each.gain.high, "pays": each.pays}
        | {"strategy": EXPERIMENTS[each.mechanic].strategy.describe()}
        for each in measures
    ]
    elsewhere = "".join(
        f" For {mechanic} it plays {spell_table(each.opponents)}."
        for mechanic, each in EXPERIMENTS.items()
        if each.opponents is not None
    )
    return Inquiry(
        "Mechanics",
        f"The points that a strategy gains by each, {spell_table(lab.opponents)}.{elsewhere}",
        {"mechanics": facts},
        findings,
        [
            ("Mechanic", "Scenario", "Seeds", f"Gain ({1 - ALPHA:.0%} interval)", "Pays"),
            *(
                (each.mechanic, each.scenario, str(each.worlds), spell_gain(each.gain), "yes" if each.pays else "no")
                for each in measures
            ),
        ],
    )


def weigh(lab: Lab, mechanic: Mechanic) -> list[Measure]:
    """One scenario after another, until it pays."""
    first, worlds, strategy, opponents = EXPERIMENTS[mechanic]
    worlds, opponents = worlds * lab.depth, lab.opponents if opponents is None else opponents
    arms = strategy, structs.replace(strategy, forgone=frozenset({mechanic}))
    measures: list[Measure] = []
    for scenario in sorted(lab.game.rules.scenarios, key=lambda name: name != first):
        trials = [Trial((arm, *opponents), scenario, world) for world in range(1, worlds + 1) for arm in arms]
        scores = lab.first_scores(trials)
        measures.append(Measure(mechanic, scenario, opponents, worlds, estimate_paired(scores[::2], scores[1::2])))
        if measures[-1].pays:
            break
    return measures
