"""What each mechanic is worth: a strategy that uses it, against the same strategy doing without, on the same worlds."""

from collections.abc import Mapping
from typing import NamedTuple, get_args

from msgspec import structs

from offworld.core.audit import Finding, Inquiry
from offworld.stats.estimate import ALPHA, Estimate, estimate_paired
from offworld.worlds.castle.audit.governed import TRADER, Governed
from offworld.worlds.castle.audit.strategy import STEWARD, Strategy
from offworld.worlds.castle.audit.trials import STEWARDS, Lab, Opponents, Player, Trial, spell_gain, spell_table
from offworld.worlds.castle.governors import ALOOF
from offworld.worlds.castle.governors.strategy import Part
from offworld.worlds.castle.rules.limits import MOST_TURNS


class Experiment(NamedTuple):
    """`scenario` is where the mechanic should matter most, and is tried first. No `opponents` means the usual ones.

    With no player `without` it, the strategy forgoes the mechanic by its name.
    """

    scenario: str
    worlds: int
    strategy: Strategy | Governed = STEWARD
    opponents: Opponents | None = None
    without: Player | None = None

    def arms(self, mechanic: str) -> tuple[Player, Player]:
        strategy, forgone = self.strategy, frozenset({mechanic})
        if self.without:
            return strategy, self.without
        if isinstance(strategy, Governed):
            return strategy, strategy.with_character(forgone=forgone)
        return strategy, structs.replace(strategy, forgone=forgone)


EXPERIMENTS: Mapping[str, Experiment] = {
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
GOVERNORS_EXPERIMENTS: Mapping[str, Experiment] = {
    **dict.fromkeys(get_args(Part), Experiment("grassland", 48, TRADER)),
    "forecast": Experiment("snow", 24, Governed(character=ALOOF), without="novice"),
    "monument": Experiment("grassland", 48, TRADER, without=TRADER.with_monument(MOST_TURNS + 1)),
    "records": Experiment("grassland", 48, TRADER, without=TRADER.with_character(trust="everyone")),
}


class Measure(NamedTuple):
    mechanic: str
    scenario: str
    opponents: Opponents
    worlds: int
    gain: Estimate
    pays: bool


def weigh_mechanics(lab: Lab, experiments: Mapping[str, Experiment]) -> Inquiry:
    tried = {mechanic: weigh(lab, mechanic, each) for mechanic, each in experiments.items()}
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
        {name: value for name, value in each._asdict().items() if name != "pays"}
        | {"gain": each.gain.mean, "low": each.gain.low, "high": each.gain.high, "pays": each.pays}
        | {"strategy": experiments[each.mechanic].strategy.describe()}
        for each in measures
    ]
    elsewhere = "".join(
        f" For {mechanic} it plays {spell_table(each.opponents)}."
        for mechanic, each in experiments.items()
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


def weigh(lab: Lab, mechanic: str, experiment: Experiment) -> list[Measure]:
    """One scenario after another, until it pays."""
    first, worlds, _, opponents, _ = experiment
    worlds, opponents = worlds * lab.depth, lab.opponents if opponents is None else opponents
    arms = experiment.arms(mechanic)
    measures: list[Measure] = []
    for scenario in sorted(lab.game.rules.scenarios, key=lambda name: name != first):
        trials = [Trial((arm, *opponents), scenario, world) for world in range(1, worlds + 1) for arm in arms]
        scores = lab.first_scores(trials)
        gain = estimate_paired(scores[::2], scores[1::2])
        # Two-sided, so only half of it passes a worthless mechanic. The three tries together do so 5% of the time.
        alpha = ALPHA if scenario == first else ALPHA / 2
        pays = gain.mean > 0 and gain.p is not None and gain.p < alpha
        measures.append(Measure(mechanic, scenario, opponents, worlds, gain, pays))
        if pays:
            break
    return measures
