"""An episode's findings in words, for the terminal and for the episode's page."""

from offworld.analysis.results.explanation import Explanation
from offworld.analysis.wording import counted
from offworld.core.explanation import MissedRule, Moment
from offworld.reports.terminal.page import Page


def moments_sentence(found: Explanation) -> str | None:
    if found.decisions is None:
        return None
    if not found.moments:
        return f"None of {counted(found.decisions, 'decision')} has a cost that can be told from noise."
    return f"{len(found.moments)} of {counted(found.decisions, 'decision')} cost more than noise can explain."


def probes_sentence(found: Explanation) -> str | None:
    if found.probes is None:
        return None
    if not found.idle_probes:
        return f"Every probe told something new, {found.probes:,} in all." if found.probes else "It saw no probe."
    spent = sum(each.units or 0 for each in found.idle_probes)
    told = f"{len(found.idle_probes)} of {counted(found.probes, 'probe')} told nothing new"
    return f"{told}{f', at a cost of {spent:,} from the budget' * bool(spent)}."


def rules_sentence(found: Explanation) -> str | None:
    if not found.mistaken_rules:
        return None if found.mistaken_rules is None else "Its last report missed no rule, and accused none."
    return (
        f"Its last report missed or accused {counted(found.mistaken_rules, 'rule')}. The evidence had settled "
        f"{len(found.missed_rules) or 'none'}."
    )


def cost_text(moment: Moment) -> str:
    return f"cost {moment.cost:,.0f} points ({moment.low:,.0f} to {moment.high:,.0f})"


def better_label(moment: Moment) -> str:
    return "Better" if moment.source is None else f"Better, from {moment.source}"


def rule_text(rule: MissedRule) -> str:
    lost = f" {rule.wrong} of {counted(rule.answers, 'answer')} that needed it went wrong." * bool(rule.answers)
    return f"{'Missed' if rule.altered else 'Wrongly accused'}, though settled by {rule.settled_by}.{lost}"


def print_explanation(found: Explanation) -> None:
    page = Page()
    level = "" if found.level is None else f"; level {found.level}"
    page.say(f"{found.world_id}{level}; seed {found.seed}; repeat {found.repeat}", style="dim")
    page.headline(f"{found.player} scored {round(found.score, 1):,g} in seat {found.seat}.")
    if sentence := moments_sentence(found):
        _begin(page, sentence)
    for moment in found.moments:
        page.blank()
        page.say(f"Turn {moment.turn} {cost_text(moment)}.", style="bold")
        page.say(f"Played: {moment.played}", bullet="- ")
        page.say(f"{better_label(moment)}: {moment.better}", bullet="- ")
    if sentence := probes_sentence(found):
        _begin(page, sentence)
    for probe in found.idle_probes:
        line = " ".join(f"Round {probe.round}, probe {probe.number}: {probe.probe}".split())
        page.say(line if len(line) <= page.width - 2 else f"{line[: page.width - 5]}...", bullet="- ")
    if sentence := rules_sentence(found):
        _begin(page, sentence)
    for rule in found.missed_rules:
        page.say(f"{rule.rule}: {rule_text(rule)} The truth: {rule.truth}", bullet="- ")
    page.blank()
    page.say(found.method, style="dim")


def _begin(page: Page, sentence: str) -> None:
    page.blank()
    page.say(sentence)
