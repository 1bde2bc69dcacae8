"""The search for one strategy that beats all others: the best ones are bred, and then compared on fresh seeds."""

from collections.abc import Mapping
from statistics import fmean

from offworld.core.audit import Finding, Inquiry
from offworld.core.streams import Stream
from offworld.stats.estimate import ALPHA, estimate_mean, estimate_paired
from offworld.worlds.castle.audit.evolution import evolve
from offworld.worlds.castle.audit.fixed_strategies import best_fixed_strategies
from offworld.worlds.castle.audit.governed import TRADER, Governed
from offworld.worlds.castle.audit.strategy import SPACE, STARTS, STEWARD, Space, Strategy, mutate
from offworld.worlds.castle.audit.trials import Game, Lab, Player, Trial

MARGIN = 0.1
# No fixed strategy should be the best on more of the seeds than this.
MOST_OFTEN_BEST = 0.4

_BROOD = 6
_GENERATIONS = 3
_TRAINING_WORLDS = 6
_FINAL_WORLDS = 36
_FINDS = 5
_SEARCH_MATCHES = 1500
_SEARCH_SEEDS = 30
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


def rank_fixed_strategies(lab: Lab) -> Inquiry:
    """For governors, whose seeds are meant to reward different plans."""
    seeds = range(1, 1 + _FINAL_WORLDS * lab.depth)
    training = range(seeds.stop, seeds.stop + _SEARCH_SEEDS * lab.depth)
    matches, scenarios = _SEARCH_MATCHES * lab.depth, list(lab.game.rules.scenarios)
    found = best_fixed_strategies(lab, training, matches, _FINDS, scenarios)
    finds = {f"find {place}": Governed(each.strategy) for place, each in enumerate(found, 1)}
    scores = {name: lab.first_scores(_trials(lab, (each, *lab.opponents), seeds)) for name, each in finds.items()}
    plain = fmean(lab.first_scores(_trials(lab, (TRADER, *lab.opponents), seeds)))
    rows = list(zip(*scores.values(), strict=True))
    wins = {
        name: [(own == max(row)) / row.count(own) for own, row in zip(each, rows, strict=True)]
        for name, each in scores.items()
    }
    dominant = next((name for name in finds if len(finds) > 1 and _is_too_often_best(wins[name], len(finds))), None)
    styles = {
        name: {"usual_table": fmean(scores[name]), "best_on": fmean(wins[name]), "strategy": each.describe()}
        for name, each in finds.items()
    }
    best = max(finds, key=lambda name: fmean(scores[name]))
    verdict = f"is shown to be the best on over {MOST_OFTEN_BEST:.0%} of the seeds"
    return Inquiry(
        "Dominance",
        f"The {len(finds)} best fixed strategies from a search of up to {matches:,} matches played {len(seeds)} fresh "
        f"seeds. {dominant.capitalize() if dominant else 'None'} {verdict}. The best is {fmean(scores[best]):.0f}, "
        f"against the trader's {plain:.0f}, by {best}: {finds[best].describe()}.",
        {"dominance": {"dominant": dominant, "worlds": len(seeds), "styles": styles, "best": best, "trader": plain}},
        [Finding("dominant", f"Dominant strategy: {dominant} {verdict}. Its genes: {finds[dominant].describe()}.")]
        if dominant
        else [],
        [
            ("Strategy", "Mean score", "Best on"),
            *((name, f"{fmean(scores[name]):.0f}", f"{fmean(wins[name]):.0%}") for name in finds),
        ],
    )


def _is_too_often_best(wins: list[float], finds: int) -> bool:
    share = estimate_mean(wins, ALPHA / finds)
    return (share.mean if share.low is None else share.low) > MOST_OFTEN_BEST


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
