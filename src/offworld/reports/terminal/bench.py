"""What `bench` says before it spends, as it plays, and of one player's scores."""

import math
from collections.abc import Mapping

from offworld.analysis.bench.course import Course, levels_of
from offworld.analysis.bench.outlook import Outlook
from offworld.analysis.bench.scores import Scores
from offworld.analysis.wording import counted
from offworld.reports.numbers import ABSENT, dollars, interval, number, percent
from offworld.reports.terminal.duel import evidence_bar
from offworld.reports.terminal.forecast import print_forecast
from offworld.reports.terminal.page import Page
from offworld.stats.estimate import ALPHA


def heading(outlook: Outlook) -> str:
    who = "A is {} and B is {}" if len(outlook.players) == 2 else "The player is {}"
    cost = f" and has cost {dollars(outlook.spent)}" if outlook.spent else ""
    held = (
        f" The folder holds {counted(outlook.rounds_played, 'round')}{cost}." if outlook.rounds_played or cost else ""
    )
    return (
        f"{who.format(*outlook.players)}. A round of {outlook.suite} is one seed of each world, "
        f"now at the levels {level_list(outlook.levels)}.{held}"
    )


def outlook_sentences(outlook: Outlook) -> str:
    return " ".join(filter(None, [_price(outlook), _unpriced(outlook), _reach(outlook)]))


def _price(outlook: Outlook) -> str:
    if not outlook.dollars_per_round:
        return ""
    basis = f"by the bills of {counted(outlook.bills, 'episode')}" if outlook.bills else "by the estimate"
    return f"A round costs about {dollars(outlook.dollars_per_round)} {basis}."


def _unpriced(outlook: Outlook) -> str:
    spends = "spends" if len(outlook.unpriced) == 1 else "spend"
    names = " and ".join(outlook.unpriced)
    return f"What {names} {spends} is unknown, so no cost limit can hold it." if names else ""


def _reach(outlook: Outlook) -> str:
    if not outlook.can_end:
        return shortfall(outlook)
    rounds = counted(outlook.rounds, "round")
    if outlook.limited_by == "budget":
        limit = f"{dollars(outlook.max_cost)} buys about {rounds}"
    else:
        limit = f"It plays at most {rounds} (--max-rounds)"
    if len(outlook.players) == 1:
        return f"{limit}."
    limit += f", or {outlook.pairs:,} pairs"
    if outlook.gap is None or outlook.win_chance is None:
        return f"{limit}. They give a verdict only if one player wins nearly all."
    noise = "as measured so far" if outlook.sd_is_measured else "as is usual for models"
    return (
        f"{limit}. Four times in five they detect a player who wins {outlook.win_chance:.0%} of pairs. That is a gap "
        f"of about {outlook.gap:,.0f} in skill, if a pair's difference has an sd of {outlook.sd:,.0f}, {noise}."
    )


def shortfall(outlook: Outlook) -> str:
    goal = "reach any verdict" if len(outlook.players) == 2 else "finish a round"
    further = "further round" if outlook.rounds_played else "round"
    needed = f"which takes at least {counted(outlook.rounds_needed, further)}"
    if outlook.limited_by == "rounds":
        return f"The limit of {counted(outlook.rounds, 'round')} cannot {goal}, {needed}."
    least = dollars(math.ceil(100 * outlook.max_cost_needed) / 100)
    return f"The limit of {dollars(outlook.max_cost)} cannot {goal}, {needed} and a --max-cost of about {least}."


def round_lines(course: Course) -> str:
    """Of the latest round that counts, with the levels that change after it."""
    rows, tally = course.rounds[-1], course.tally
    line = f"round {len(course.rounds):>3}  "
    if course.is_contest:
        wins, losses, ties = tally.record
        line += f"A won {wins:>2}, B won {losses:>2}, tied {ties:>2}  {evidence_bar(tally.p, ALPHA)}"
    else:
        line += "skill " + ", ".join(f"{row.world} {number(row.skill)}" for row in rows)
    who = "both are" if course.is_contest else "the player is"
    changes = (
        f"{world} moves to level {now}: at level {was} {who} at the {'ceiling' if now > was else 'floor'}."
        for world, was in levels_of(rows).items()
        if (now := course.levels[world]) != was and not tally.decided
    )
    return "\n".join([line, *changes])


def level_list(levels: Mapping[str, int]) -> str:
    return ", ".join(f"{world} {level}" for world, level in levels.items())


def print_outlook(outlook: Outlook) -> None:
    page = Page()
    page.say(heading(outlook))
    page.say(outlook_sentences(outlook))
    if any(each.requests for each in outlook.one_round):
        page.blank()
        page.say("The estimate for one round:")
        print_forecast(outlook.one_round, 0.0, None)


def scores_sentence(scores: Scores, suite: str) -> str:
    levels = level_list({world: own.level for world, own in scores.by_world.items()})
    return (
        f"{scores.player} has skill {number(scores.skill)} on {suite} (planning {number(scores.planning)}, "
        f"discovery {number(scores.discovery)}) at the levels {levels}."
    )


def print_scores(scores: Scores) -> None:
    page = Page()
    page.headline(scores.sentence)
    page.blank()
    page.table(
        ["world", "level", "seeds", "score", "skill", "95% interval", "failures"],
        [
            [
                *(world, str(each.level), f"{each.seeds:,}", number(each.score), number(each.skill)),
                ABSENT if each.low is None or each.high is None else interval(each.low, each.high),
                percent(each.failure_rate),
            ]
            for world, own in scores.by_world.items()
            for each in own.levels
        ],
    )
    page.say(
        "Skill is 0 for the world's floor player and 100 for its reference, at the same level. A skill at one level "
        "says nothing of another, so to compare two players, bench them together.",
        style="dim",
    )
