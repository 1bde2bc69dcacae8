"""The search for one strategy that beats all others: the best of each style is bred, and then they are compared."""

from collections.abc import Mapping
from statistics import fmean

from offworld.core.audit import Finding, Inquiry
from offworld.core.streams import Stream
from offworld.stats.estimate import estimate_paired
from offworld.worlds.castle.audit.evolution import evolve
from offworld.worlds.castle.audit.strategy import SPACE, STARTS, STEWARD, Space, Strategy, mutate
from offworld.worlds.castle.audit.trials import Game, Lab, Player, Trial

MARGIN = 0.1

_BROOD = 6
_GENERATIONS = 3
_TRAINING_WORLDS = 6
_FINAL_WORLDS = 36
_ALOOF: Space = dict.fromkeys(("rush_from", "raid_from", "ally_from", "shop_from", "peddle_from"), (0,))
_STYLES: Mapping[str, Space] = {
    "growth": {**SPACE, **_ALOOF},
    "monument": {**SPACE, "rush_from": STARTS, "raid_from": (0,)},
    "war": {**SPACE, "raid_from": STARTS, "rush_from": (0,)},
    "dealing": {**SPACE, "ally_from": STARTS, "rush_from": (0,), "raid_from": (0,)},
}

Scores = Mapping[str, list[int]]


def seek_dominance(lab: Lab, quickest: Strategy) -> Inquiry:
    """`quickest` joins the founders, so that an early win is not missed here."""
    best = {style: _breed(lab, style, quickest) for style in _STYLES}
    worlds = range(1, 1 + _FINAL_WORLDS * lab.depth)
    apart = {style: lab.first_scores(_trials(lab, (each, *lab.opponents), worlds)) for style, each in best.items()}
    shared = lab.run(Game.scores, _trials(lab, tuple(best.values()), worlds))
    together = {style: [scores[place] for scores in shared] for place, style in enumerate(best)}
    dominant = next((style for style in best if _beats_all(style, apart) and _beats_all(style, together)), None)
    styles = {
        style: {"usual_table": fmean(apart[style]), "shared_table": fmean(together[style]), "strategy": each.describe()}
        for style, each in best.items()
    }
    verdict = (
        f"beats every other by over {MARGIN:.0%}, both against the usual opponents and when all four share a match"
    )
    findings = [
        Finding("dominant", f"Dominant strategy: the {style} style {verdict}. Its genes: {best[style].describe()}.")
        for style in best
        if style == dominant
    ]
    return Inquiry(
        "Dominance",
        f"The best strategy found in each style played {len(worlds)} fresh seeds. "
        f"{dominant.capitalize() if dominant else 'None'} {verdict}.",
        {"dominance": {"dominant": dominant, "worlds": len(worlds), "styles": styles}},
        findings,
        [
            ("Mean score", "Usual table", "Shared table"),
            *((style, f"{fmean(apart[style]):.0f}", f"{fmean(together[style]):.0f}") for style in best),
        ],
    )


def _breed(lab: Lab, style: str, quickest: Strategy) -> Strategy:
    space, stream = _STYLES[style], Stream(0, "dominance", style)
    after_finals = 1 + _FINAL_WORLDS * lab.depth
    # Depth is shared between more generations and a surer choice among them.
    longer = round(lab.depth**0.5)
    worlds = range(after_finals, after_finals + _TRAINING_WORLDS * lab.depth // longer)

    def vary(strategy: Strategy) -> Strategy:
        return mutate(strategy, space, stream, stream.between(2, 6))

    def costs_of(strategies: list[Strategy]) -> list[int]:
        trials = [trial for each in strategies for trial in _trials(lab, (each, *lab.opponents), worlds)]
        scores = lab.first_scores(trials)
        return [-sum(scores[start : start + len(worlds)]) for start in range(0, len(scores), len(worlds))]

    founders = [mutate(each, space, stream, 0) for each in (STEWARD, quickest)]
    founders += [vary(STEWARD) for _ in range(_BROOD - len(founders))]
    return next(iter(evolve(founders, vary, costs_of, stream, _GENERATIONS * longer)))


def _trials(lab: Lab, players: tuple[Player, ...], worlds: range) -> list[Trial]:
    scenarios = list(lab.game.rules.scenarios)
    return [Trial(players, scenarios[world % len(scenarios)], world) for world in worlds]


def _beats_all(style: str, scores: Scores) -> bool:
    for other in scores.keys() - {style}:
        gain = estimate_paired(scores[style], scores[other])
        if (gain.mean if gain.low is None else gain.low) <= MARGIN * abs(fmean(scores[other])):
            return False
    return True
