"""Checks that castle-v2 is deep, scarce and fair at its default level: `uv run python -m benchmarks.castle_checks`.

It exits with 1 if a check fails. The tests run the same checks on fewer seeds, with a planner that searches less.
"""

import argparse
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from benchmarks import castle_scripts
from offworld.core.streams import Key, Stream
from offworld.players import model
from offworld.players.spec import PlayerSpec
from offworld.stats.estimate import estimate_paired
from offworld.worlds.castle import V2
from offworld.worlds.castle.audit.early_wins import FAIR_TURN, HASTY_GOVERNORS, seek_early_wins
from offworld.worlds.castle.audit.exploits import HABITS, TRICKS, play_habits
from offworld.worlds.castle.audit.fixed_strategies import best_fixed_strategies
from offworld.worlds.castle.audit.governed import TRADER, Governed
from offworld.worlds.castle.audit.loops import seek_loops
from offworld.worlds.castle.audit.trials import Game, Trial, spell_gain
from offworld.worlds.castle.engine.score import final_scores
from offworld.worlds.castle.governors.planner import BUDGET, CHARACTER, Planner
from offworld.worlds.castle.world import Castle

CASTLE = Castle(V2)
LADDER = ("idle", "random", "novice", "steward", "planner")
PARTS = ("trade", "scouts", "firefighting", "defence")
# Only its costs are estimated, as by --dry-run, which gives castle-v1 this many input tokens.
MODEL, TOKENS_IN_V1 = PlayerSpec("anthropic:claude-sonnet-5-5"), 733_616
# The players and the rules were tuned on seeds from 1001 up.
TRAINING_SEEDS = range(2001, 2041)
# The quick players get so many times the seeds, since their differences are small beside a seed's luck.
MORE_SEEDS = 10


class Verdict(NamedTuple):
    holds: bool
    figures: str


class Searcher(NamedTuple):
    """The planner, as a value that can be sent to another process."""

    budget: int
    without: frozenset = frozenset()

    def __call__(self, stream):
        return Planner(stream, replace(CHARACTER, forgone=self.without), self.budget)


class Played(NamedTuple):
    """One match, from the side of the player under test. `commonest` is the share of its commonest structure."""

    score: int
    shortages: int
    commonest: float
    calls: int
    observed_bytes: int
    input_tokens: int
    seconds: float


def play(player, number):
    """Seated as `run` seats it, against the same rivals."""
    seed = Key().seed(CASTLE.id, number)
    match = CASTLE.start(seed, CASTLE.resolve({}), 1 + len(CASTLE.default_opponents))
    own = match.seats[(number - 1) % len(match.seats)]
    streams = {seat: Stream(seed, "bot", seat, 1, "") for seat in match.seats}
    bots = {seat: CASTLE.bot("rival", stream) for seat, stream in streams.items()}
    bots[own] = CASTLE.bot(player, streams[own]) if isinstance(player, str) else player(streams[own])
    began, observed = time.process_time(), []
    while waiting := match.waiting():
        for branch in waiting:
            if branch.seat == own:
                observed.append(match.observe(branch))
            match.submit(branch, bots[branch.seat].decide(match.view(branch)))
    seconds, colony = time.process_time() - began, match.state.colonies[own]
    commonest = max(colony.estate.count.values()) / max(1, len(colony.estate.structures))
    score = match.outcome().seats[own].score
    size, tokens = len("".join(observed).encode()), 0
    if isinstance(player, Searcher):
        texts = match.briefing(own), match.rulebook(own), match.tools(own)
        tokens = model.estimate(MODEL, *texts, list(map(model.Sight, observed)), stand_alone=True).input_tokens
    return Played(score, colony.folk.shortfalls, commonest, len(observed), size, tokens, seconds)


class Checks:
    """Plays no match twice. `matches` is what the search for a fixed strategy may play."""

    def __init__(self, seeds, spread, budget=BUDGET, matches=4000):
        self.seeds, self.many_seeds = seeds, range(seeds[0], seeds[0] + MORE_SEEDS * len(seeds))
        self.lab = CASTLE.lab(CASTLE.resolve({}), spread)
        self.planner, self._matches = Searcher(budget), matches
        self._played = {}

    def played(self, player, seeds=None):
        player, seeds = self.planner if player == "planner" else player, seeds or self.seeds
        new = [seed for seed in seeds if (player, seed) not in self._played]
        for seed, result in zip(new, self.lab.spread(partial(play, player), new), strict=True):
            self._played[player, seed] = result
        return [self._played[player, seed] for seed in seeds]

    def scores(self, player, seeds=None):
        return [each.score for each in self.played(player, seeds)]

    def skill(self, player):
        own, floor, top = (fmean(self.scores(each)) for each in (player, "idle", "planner"))
        return 100 * (own - floor) / (top - floor)

    def loss(self, player):
        """The skill that it lacks beside the planner."""
        span = fmean(self.scores("planner")) - fmean(self.scores("idle"))
        return estimate_paired(*([100 * score / span for score in self.scores(each)] for each in ("planner", player)))

    def depth(self):
        finds = [Governed(find.strategy) for find in best_fixed_strategies(self.lab, TRAINING_SEEDS, self._matches)]
        best = max(finds, key=self.skill)
        winners = Counter(max(finds, key=lambda each: self.scores(each, [seed])) for seed in self.seeds)
        share, quarter = max(winners.values()) / len(self.seeds), self.loss(Searcher(self.planner.budget // 4))
        return Verdict(
            self.skill(best) <= 75 and share <= 0.4 and quarter.low > 0,
            f"the best fixed strategy has skill {self.skill(best):.1f}: {best.describe()}\n"
            f"of {len(finds)} finds, none is the best on over {share:.0%} of seeds\n"
            f"a quarter of the planner's budget loses {spell_gain(quarter)}",
        )

    def ladder(self):
        wins = {
            upper: fmean(a > b for a, b in zip(self.scores(upper), self.scores(lower), strict=True))
            for lower, upper in pairwise(LADDER)
        }
        lines = (
            f"{name}: {fmean(self.scores(name)):.0f}, skill {self.skill(name):.1f}"
            + (f", beats the one below on {wins[name]:.0%}" if name in wins else "")
            for name in LADDER
        )
        others = (
            f"{name}: {fmean(self.scores(name)):.0f}, skill {self.skill(name):.1f}"
            for name in CASTLE.bots
            if name not in LADDER
        )
        return Verdict(min(wins.values()) >= 0.7, "\n".join([*lines, *others]))

    def scarcity(self):
        short = {name: fmean(each.shortages > 0 for each in self.played(name)) for name in ("novice", "steward")}
        shares = [each.commonest for each in self.played("planner")]
        return Verdict(
            short["novice"] > 0.5 and max(shares) <= 0.25,
            f"novice runs short in {short['novice']:.0%} of matches, and steward in {short['steward']:.0%}\n"
            f"the planner's commonest kind is {fmean(shares):.0%} of its structures, and at most {max(shares):.0%}",
        )

    def parts(self):
        losses = {part: self.loss(Searcher(self.planner.budget, frozenset({part}))) for part in PARTS}
        lines = (f"without {part} the planner loses {spell_gain(loss)}" for part, loss in losses.items())
        return Verdict(min(loss.mean for loss in losses.values()) >= 8, "\n".join(lines))

    def trust(self):
        judging = self.scores(TRADER, self.many_seeds)
        leads = {
            whom: estimate_paired(judging, self.scores(TRADER.with_character(trust=whom), self.many_seeds))
            for whom in ("everyone", "nobody")
        }
        breaking = self.scores(TRADER.with_character(defaults_from=1), self.many_seeds)
        pays, costs = (fmean(sign * (a - b) > 0 for a, b in zip(breaking, judging, strict=True)) for sign in (1, -1))
        lines = [f"judging by the record leads trusting {whom} by {spell_gain(lead)}" for whom, lead in leads.items()]
        lines.append(f"breaking pacts pays on {pays:.0%} of {len(judging)} seeds, and costs on {costs:.0%}")
        return Verdict(min(lead.low for lead in leads.values()) > 0 and min(pays, costs) >= 0.1, "\n".join(lines))

    def measures(self):
        return Verdict(*castle_scripts.measures(self.seeds))

    def seats(self):
        tables = self.lab.run(_scores_by_seat, [Trial(("trader",) * 4, "grassland", seed) for seed in self.many_seeds])
        means = [fmean(scores) for scores in zip(*tables, strict=True)]
        gaps = [each / fmean(means) - 1 for each in means]
        return Verdict(max(map(abs, gaps)) <= 0.03, ", ".join(f"{gap:+.1%}" for gap in gaps))

    def habits(self):
        gains = play_habits(self.lab, self.seeds, {**HABITS, **TRICKS})
        figures = ", ".join(f"{name} {each.share:+.1%}" for name, each in gains.items())
        return Verdict(max(each.share for each in gains.values()) < 0.05, figures)

    def shortcuts(self):
        loops, (early, _) = seek_loops(self.lab), seek_early_wins(self.lab, HASTY_GOVERNORS)
        earliest = early.facts["earliest_monument"]
        figures = f"{loops.summary}\nthe earliest whole monument is on turn {earliest}, and {FAIR_TURN} is fair"
        return Verdict(not (loops.findings or early.findings), figures)

    def cost(self):
        played = self.played("planner")
        calls, seconds = [each.calls for each in played], max(each.seconds for each in played)
        size = sum(each.observed_bytes for each in played) / sum(calls)
        tokens = fmean(each.input_tokens for each in played)
        return Verdict(
            max(calls) <= 35 and seconds <= 20 and size <= 1600 and 2 * tokens <= TOKENS_IN_V1,
            f"the planner makes {fmean(calls):.1f} calls, and at most {max(calls)}\n"
            f"a match takes {fmean(each.seconds for each in played):.1f} s of CPU, and at most {seconds:.1f}\n"
            f"a mean observation has {size:.0f} bytes, and a model making those calls reads {tokens:,.0f} tokens",
        )


def _scores_by_seat(game: Game, trial: Trial):
    return list(final_scores(game.play(trial)[0]).values())


NAMES = ("ladder", "scarcity", "cost", "depth", "parts", "trust", "measures", "seats", "habits", "shortcuts")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="CHECK", help=f"any of: {', '.join(NAMES)}")
    parser.add_argument("--seeds", type=int, default=60)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--budget", type=int, default=BUDGET, help="the planner's, in imagined turns")
    asked, failed = parser.parse_args(), False
    if unknown := set(asked.names) - set(NAMES):
        parser.error(f"there is no check named {min(unknown)}")
    with ProcessPoolExecutor() as pool:
        seeds = range(asked.first, asked.first + asked.seeds)
        checks = Checks(seeds, lambda work, tasks: list(pool.map(work, tasks)), asked.budget)
        for name in asked.names or NAMES:
            verdict = getattr(checks, name)()
            failed |= not verdict.holds
            print(f"{name}: {'holds' if verdict.holds else 'FAILS'}")
            print("\n".join(f"  {line}" for line in verdict.figures.splitlines()), flush=True)
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
