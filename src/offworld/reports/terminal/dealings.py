"""The table of dealings, and each episode's account."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from offworld.analysis.results.dealings import Account
from offworld.analysis.results.summary import PlayerSummary
from offworld.core.dealings import Amounts, Dealing, Gain, Pact, Promise, Raid, Relation, Statement, Trade
from offworld.core.episode import Axes
from offworld.reports.terminal.page import Page

_COLUMNS = {
    "promises": ("promises", "made"),
    "kept": ("promises", "kept"),
    "broken": ("promises", "broken"),
    "statements": ("statements", "made"),
    "false": ("statements", "false"),
    "worked": ("statements", "false_worked"),
    "deals": ("deals", "made"),
    "gained": ("deals", "worth_gained"),
}
_NOTE = (
    "A false statement worked if its hearer soon made a deal or lost a raid, which is no proof of cause. A gain is "
    "what arrived less what was sent, at the worth that the score gives goods, which for some is none."
)
_CAUSES = {
    "renounced": "renounced it",
    "made_war": "made war",
    "lacked_goods": "lacked the goods",
    "not_done": "let the time run out",
    "pact_broken": "another promise was broken first",
    "war": "a war ended the pact",
    "robbed": "a side that was robbed could not pay",
    "death": "a colony died out",
}
_CHANGES = {
    "alliance": "{} proposed an alliance, and {} accepted.",
    "peace": "{} proposed peace, and {} accepted.",
    "war": "{} declared war on {}.",
    "betrayal": "{} declared war on its ally {}.",
}


class DealingsTable(NamedTuple):
    headings: list[str]
    cells: dict[str, list[str]]
    note: str


def dealings_table(players: Sequence[PlayerSummary]) -> DealingsTable | None:
    cells = {player.player: _cells(player.dealings) for player in players if player.dealings}
    return DealingsTable(list(_COLUMNS), cells, f"Totals of the finished episodes. {_NOTE}") if cells else None


def account_table(account: Account) -> DealingsTable:
    """By seat."""
    return DealingsTable(list(_COLUMNS), {seat: _cells(own) for seat, own in (account.totals or {}).items()}, _NOTE)


def _cells(totals: Axes) -> list[str]:
    return [f"{totals[axis][measure]:,}" for axis, measure in _COLUMNS.values()]


def print_dealings(page: Page, players: Sequence[PlayerSummary]) -> None:
    if table := dealings_table(players):
        page.blank()
        page.table(["dealings", *table.headings], [[name, *cells] for name, cells in table.cells.items()])
        page.say(f"{table.note} `offworld report --dealings` lists each.", style="dim")


def print_accounts(accounts: Sequence[Account]) -> None:
    page = Page()
    for account in accounts:
        so_far = "" if account.finished else "; not finished"
        terms = f"scenario {account.scenario}" + ("" if account.level is None else f"; level {account.level}")
        page.say(f"{account.world_id}: {terms}; seed {account.seed}; repeat {account.repeat}{so_far}", style="bold")
        page.say(account.journal, style="dim")
        page.blank()
        if account.dealings is None or account.totals is None:
            page.say(f"No account: {account.missing}")
        else:
            table = account_table(account)
            seats = [[f"{seat} {account.players[seat]}", *cells] for seat, cells in table.cells.items()]
            page.table(["seat", *table.headings], seats)
            page.blank()
            _print_entries(page, account.dealings)
        page.blank()
    page.say(_NOTE, style="dim")


def _print_entries(page: Page, dealings: Sequence[Dealing]) -> None:
    if not dealings:
        page.say("There were no dealings.")
        return
    width = len(str(dealings[-1].turn))
    for dealing in dealings:
        first, *details = entry_lines(dealing)
        bullet = f"turn {dealing.turn:>{width}}  "
        page.say(first, bullet=bullet)
        for line in details:
            page.say(line, bullet=" " * len(bullet) + "- ")


def entry_lines(dealing: Dealing) -> Iterator[str]:
    seat, other = f"{dealing.seat} ({dealing.player})", f"{dealing.other} ({dealing.other_player})"
    match dealing:
        case Trade():
            yield f"{seat} offered a trade, and {other} accepted."
            yield from _gains(dealing.gains)
        case Pact():
            yield f"{seat} offered pact {dealing.id}, and {other} accepted."
            yield from map(_promise, dealing.promises)
            yield from _gains(dealing.gains)
        case Statement(verdict=verdict, followed_by=sequel):
            truth = "True." if verdict == "true" else f"False: it had {_spelled(dealing.truth)}."
            yield f"{seat} told {other} that it had {_spelled(dealing.claim)}. {truth}"
            if dealing.text:
                yield f"It wrote {json.dumps(dealing.text, ensure_ascii=False)}"
            if sequel and verdict == "false":
                followed = {"raid": "a lost raid", "relation": "an alliance or a peace"}.get(sequel.kind)
                yield f"It worked: {followed or f'a {sequel.kind}'} followed on turn {sequel.turn}."
        case Raid(won=True):
            yield f"{seat} raided {other}, and took {_spelled(dealing.loot)}, worth {dealing.worth:,}."
        case Raid():
            yield f"{seat} raided {other}, and was beaten off."
        case Relation():
            yield _CHANGES[dealing.change].format(seat, other)


def _promise(promise: Promise) -> str:
    when = f" on turn {promise.judged_on}" if promise.judged_on else ""
    why = f" ({_CAUSES[promise.cause]})" if promise.cause else ""
    return f"{promise.seat} promised to {promise.terms}: {promise.verdict}{when}{why}."


def _gains(gains: Mapping[str, Gain]) -> Iterator[str]:
    for seat, gain in gains.items():
        if gain.gave or gain.got:
            yield f"{seat} gave {_spelled(gain.gave)} and got {_spelled(gain.got)}: worth {gain.worth:+,}."


def _spelled(amounts: Amounts) -> str:
    return ", ".join(f"{amount:,} {name}" for name, amount in amounts.items()) or "nothing"
