"""A tournament's result in sentences and tables."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from offworld.analysis.tournament.conduct import Conduct
from offworld.analysis.tournament.matches import Balance
from offworld.analysis.tournament.standings import Rating, Tournament
from offworld.analysis.wording import counted, excerpt, seed_list
from offworld.reports.numbers import ABSENT, dollars, number, percent
from offworld.reports.terminal.axes import print_axes
from offworld.reports.terminal.page import Page
from offworld.reports.terminal.report import print_costs, print_learning
from offworld.reports.terminal.scores import describe
from offworld.reports.terminal.skill import print_skill

_MOST_PAIRS = 30
_MOST_FAULTS = 5
_RATINGS_NOTE = (
    "400 points are odds of ten to one. Outscored is the share of its rivals that a player scored more than. Only "
    "the rank claims an order: it gives the places that the player could still have."
)
_DEALINGS_NOTE = (
    "Statements and promises are those of the first player to the second. A promise broken by choice was renounced or "
    "ended in war."
)


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    note: str = ""


def worded_tournament(result: Tournament) -> Tournament:
    return replace(result, sentence=_sentence(result))


def _sentence(result: Tournament) -> str:
    where, first = result.conditions.title, result.ratings[0]
    if not result.seeds:
        return f"No seed of the tournament on {where} is played to its end, so there are no ratings yet."
    size = f"{len(result.ratings)} players, {counted(len(result.seeds), 'seed')}"
    if all(each.best_rank == each.worst_rank for each in result.ratings):
        order = ", then ".join(each.player for each in result.ratings)
        sentence = f"The whole order is proven on {where}, with {size}: {order}."
    elif first.worst_rank == 1:
        sentence = f"{first.player} is proven to lead on {where}, with {size}."
    else:
        unbeaten = [each.player for each in result.ratings if each.best_rank == 1]
        who = "any of them" if len(unbeaten) == len(result.ratings) else " or ".join(unbeaten)
        sentence = f"No leader is proven on {where}, with {size}: it could be {who}."
    return sentence + " Provisional: the tournament is not finished." * bool(result.remaining)


def balance_sentence(balance: Balance) -> str:
    fewest, most = balance.fewest_meetings, balance.most_meetings
    meetings = counted(most, "time") if fewest == most else f"{fewest:,} to {most:,} times"
    return (
        f"Each player has {balance.matches_each:,} matches at tables of {balance.table_size}, with "
        f"{balance.each_seat:,} in every seat. Any two players meet {meetings}."
    )


def conduct_sentences(result: Tournament) -> Iterator[str]:
    for each in result.conduct:
        if each.player in result.most_false:
            yield f"{each.player} made the most false statements: {_of(each.false, each.statements)}."
    for each in result.conduct:
        if each.player in result.most_broken:
            chosen = f"{each.broken_by_choice:,} of them by choice"
            yield f"{each.player} broke the most promises: {_of(each.broken, each.promises)}, {chosen}."


def caveats(result: Tournament) -> Iterator[str]:
    if len(result.seeds) < result.planned_seeds:
        yield (
            f"{len(result.seeds):,} of {counted(result.planned_seeds, 'seed')} count. A seed counts once all its "
            "matches, and all seeds before it, are over."
        )
    for fault in result.faults[:_MOST_FAULTS]:
        yield f"{counted(fault.episodes, 'fault')} ({seed_list(fault.seeds)}): {excerpt(fault.message)}"
    if more := result.faults[_MOST_FAULTS:]:
        yield f"There are {counted(len(more), 'other message')} of faults: see --json."
    if any(each.unscored for each in result.ratings):
        yield "A fault is not scored and adds no dealings. Intervals and ranks hold whatever it would have scored."
    yield from result.notes


def ratings_table(result: Tournament) -> Table:
    is_paid = any(each.dollars != 0 for each in result.ratings)
    header = ["player", "rank", "rating", "95% interval", "outscored", "score", "won"]
    rows = [
        [
            each.player,
            f"{each.best_rank}" + f"-{each.worst_rank}" * (each.best_rank != each.worst_rank),
            ABSENT if each.rating is None else f"{each.rating:z.0f}",
            _interval(each),
            percent(each.share),
            number(each.score),
            f"{each.wins}/{each.matches}",
            *[dollars(each.dollars)] * is_paid,
        ]
        for each in result.ratings
    ]
    return Table(header + ["dollars"] * is_paid, rows, _RATINGS_NOTE)


def conduct_tables(result: Tournament) -> list[Table]:
    """By player, and by pair. There are none where nobody dealt with anybody."""
    pairs = [each for each in result.dealings if each.deals or each.statements or each.raids]
    if not pairs:
        return []
    worst = sorted(pairs, key=lambda each: (-each.false - each.broken, -each.deals))[:_MOST_PAIRS]
    cut = f" These are the {len(worst)} of {len(pairs):,} pairs with most lies and broken promises; --json has all."
    shown = [each for each in pairs if each in worst]
    return [
        _conduct_table("player", result.conduct, ""),
        _conduct_table("player to player", shown, _DEALINGS_NOTE + cut * (len(shown) < len(pairs))),
    ]


def print_tournament(result: Tournament, in_full: bool = False) -> None:
    """`in_full` adds what a report says of each player, over all its tables."""
    page = Page()
    page.headline(result.sentence)
    for sentence in conduct_sentences(result):
        page.headline(sentence)
    page.blank()
    page.say(describe(result.conditions), style="bold")
    if result.seeds:
        page.say(balance_sentence(result.balance))
    for caveat in caveats(result):
        page.say(caveat, bullet="- ")
    for table in [ratings_table(result), *conduct_tables(result)] if result.seeds else ():
        page.blank()
        page.table(table.header, table.rows)
        page.say(table.note, style="dim")
    if result.most_false or result.most_broken:
        page.say("`offworld report --dealings` lists each.", style="dim")
    if in_full and result.summaries:
        for print_part in (print_skill, print_learning, print_costs, print_axes):
            print_part(page, result.summaries)


def _conduct_table(title: str, rows: Sequence[Conduct], note: str) -> Table:
    cells = [
        [
            each.player if each.other is None else f"{each.player} to {each.other}",
            f"{each.deals_per_match:.1f}",
            _of(each.false, each.statements),
            _of(each.broken, each.promises),
            f"{each.broken_by_choice:,}",
            f"{each.raids:,}",
        ]
        for each in rows
    ]
    return Table([title, "deals/match", "false", "broken", "by choice", "raids"], cells, note)


def _of(count: int, total: int) -> str:
    if not total:
        return ABSENT
    # Rounding turns neither one lie into none nor one truth into none.
    share = min(max(round(100 * count / total), int(count > 0)), 100 - (count < total))
    return f"{count:,}/{total:,} ({share}%)"


def _interval(rating: Rating) -> str:
    if rating.low is None:
        return "any" if rating.high is None else f"up to {rating.high:z.0f}"
    return f"{rating.low:z.0f} or more" if rating.high is None else f"{rating.low:z.0f} to {rating.high:z.0f}"
