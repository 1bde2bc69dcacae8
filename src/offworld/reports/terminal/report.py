"""The report as it reads in a terminal."""

from collections.abc import Sequence

from offworld.analysis.results.rows import Row
from offworld.analysis.results.summary import PlayerSummary, Summary, summarize
from offworld.analysis.wording import counted, excerpt, seed_list
from offworld.reports.numbers import ABSENT, dollars, interval, number, tokens
from offworld.reports.prose import Writer
from offworld.reports.terminal.axes import print_axes
from offworld.reports.terminal.dealings import print_dealings
from offworld.reports.terminal.page import Page
from offworld.reports.terminal.scores import describe, print_scores
from offworld.reports.terminal.skill import missing_skill, print_skill

_MOST_FAULTS = 3
_LEGEND = (
    "Every seed counts once in a mean. The floor is the score with no skill at all. Failures are the share of "
    "actions that were refused, malformed or passed. Lesser measures that are zero for all are not listed. Intervals "
    "that overlap do not make a tie: `offworld compare` pairs the seeds and gives the verdict."
)
_LEARNING_LEGEND = (
    "M0 is the exam before any probe or turn, and the last milestone the one at the end. Keystones are the three rules "
    "that most tasks need. Reserved tasks are those that training leaves out. A dash is a measure that this run "
    "cannot give. `offworld serve` shows each answer, and why it failed."
)


def print_summary(rows: Sequence[Row]) -> None:
    """The scores and the frontier alone, with a line for whatever has no score."""
    page = Page()
    for index, summary in enumerate(summarize(rows)):
        if index:
            page.blank()
        write_scores(page, summary)
        _print_frontier(page, summary)


def print_report(rows: Sequence[Row], unstarted: int = 0) -> None:
    """Scores, cost and axes. `unstarted` counts the planned episodes that have no rows yet."""
    page, summaries = Page(), summarize(rows)
    for summary in summaries:
        write_scores(page, summary)
        print_learning(page, summary.players)
        print_costs(page, summary.players)
        _print_frontier(page, summary)
        print_dealings(page, summary.players)
        print_axes(page, summary.players)
        page.blank()
    if missing := missing_skill(player for summary in summaries for player in summary.players):
        page.say(missing)
        page.blank()
    if unstarted:
        page.say(f"Not started: {counted(unstarted, 'planned episode')}. The same `offworld run` command resumes.")
        page.blank()
    page.say(_LEGEND, style="dim")
    if any(row.milestones for row in rows):
        page.say(_LEARNING_LEGEND, style="dim")


def write_scores(page: Writer, summary: Summary) -> None:
    """Under one set of conditions, with whatever has no score."""
    page.say(describe(summary.conditions), style="bold")
    page.blank()
    print_scores(page, [(player.player, player) for player in summary.players])
    print_skill(page, summary.players)
    for player in summary.players:
        if player.unfinished or player.faulted:
            page.blank()
            _write_unscored(page, player)


def _write_unscored(page: Writer, player: PlayerSummary) -> None:
    page.say(f"Not scored for {player.player}: {player.unfinished} unfinished, {player.faulted} faulted.")
    for fault in player.faults[:_MOST_FAULTS]:
        page.say(
            f"{counted(fault.episodes, 'fault')} ({seed_list(fault.seeds)}): {excerpt(fault.message)}", bullet="- "
        )
    if more := player.faults[_MOST_FAULTS:]:
        page.say(f"{counted(len(more), 'other message')}: see `offworld report --json`.", bullet="- ")


def print_costs(page: Page, players: Sequence[PlayerSummary]) -> None:
    """Two tables, since six columns of long numbers leave no room for a name. One with nothing in it is skipped."""
    costs = {player.player: player.cost for player in players}
    page.blank()
    if all((cost.input_tokens, cost.output_tokens, cost.dollars) == (0, 0, 0) for cost in costs.values()):
        page.say("No tokens or dollars were spent.")
    else:
        page.table(
            ["spent in all", "input tokens", "output tokens", "dollars"],
            [
                [name, tokens(cost.input_tokens), tokens(cost.output_tokens), dollars(cost.dollars)]
                for name, cost in costs.items()
            ],
        )
    _print_claims(page, players)
    rates = {
        name: (cost.score_per_1000_tokens, cost.score_per_thinking_minute, cost.score_per_100_tool_calls)
        for name, cost in costs.items()
    }
    if rows := [[name, *map(number, own)] for name, own in rates.items() if own != (None, None, None)]:
        page.blank()
        page.table(["score per", "1,000 tokens", "thinking minute", "100 tool calls"], rows)


def _print_frontier(page: Page, summary: Summary) -> None:
    frontier = summary.frontier
    if not (frontier and frontier.players):
        return
    scores, costs = {player.player: player.score for player in summary.players}, frontier.per_episode
    shown = dollars if frontier.unit == "dollars" else lambda count: tokens(round(count))
    page.blank()
    page.table(
        ["on the frontier", "score", f"{frontier.unit} per episode"],
        [[name, number(scores[name]), shown(costs[name] or 0)] for name in frontier.players],
    )
    page.blank()
    unknown = [name for name, cost in costs.items() if cost is None]
    left_out = f" Left out, because their {frontier.unit} are unknown: {', '.join(unknown)}." if unknown else ""
    page.say(frontier.caution + left_out)


def _print_claims(page: Page, players: Sequence[PlayerSummary]) -> None:
    rows = [
        [
            player.player,
            tokens(cost.claimed_input_tokens),
            tokens(cost.claimed_output_tokens),
            f"{cost.claims}/{player.finished + player.unfinished + player.faulted}",
        ]
        for player in players
        if (cost := player.cost).claims
    ]
    if rows:
        page.blank()
        page.table(["claimed, unchecked", "input tokens", "output tokens", "episodes"], rows)


_BAR_CELLS = 10


def print_learning(page: Page, players: Sequence[PlayerSummary]) -> None:
    learners = [(player.player, player.learning) for player in players if player.learning]
    if not learners:
        return
    page.blank()
    page.table(
        ["player", "at", "% right", "0 to 100", "95% interval", "new rules"],
        [
            [
                "" if index else name,
                f"M{milestone}",
                number(mean.score),
                ("#" * round(mean.score * _BAR_CELLS / 100)).ljust(_BAR_CELLS, "."),
                ABSENT if mean.low is None or mean.high is None else interval(mean.low, mean.high),
                number(mean.rules_first_found),
            ]
            for name, learning in learners
            for index, (milestone, mean) in enumerate(learning.milestones.items())
        ],
    )
    page.blank()
    page.table(
        ["player", "k", "Best@k", "Mean@k", "Worst@k", "spread"],
        [[name, str(own.k), *map(number, (own.best, own.mean, own.worst, own.spread))] for name, own in learners],
    )
