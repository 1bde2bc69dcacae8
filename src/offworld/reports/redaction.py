"""What a page, a spreadsheet or a JSON document may show of results.

Each is made to be passed on, so none holds a secret, a user's folders or the rules of a private seed.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from offworld.analysis.results.dealings import Account
from offworld.analysis.results.explanation import Explanation
from offworld.analysis.results.rows import Row, hides_rules
from offworld.core.dealings import Statement
from offworld.core.redaction import ELIDED, is_personal, lasting_names, public_names, redacted, redacted_settings
from offworld.core.streams import PUBLIC

WITHHELD = "The message is withheld, since it may quote a private seed. `offworld report` prints it."
DEALINGS_WITHHELD = "They describe a private seed, so they are withheld. `--unredacted` keeps them."
SEED_WITHHELD = "It describes a private seed, so it is withheld. `--unredacted` keeps it."

# The keys of a document under which players are named.
_NAMING = ("player", "players", "model", "label_a", "label_b", "a", "b", "opponents", "lineup")
_PLAYERS_IN_FILE_NAME = re.compile(r"(-s\d+-r\d+-).*(?=-[0-9a-f]{10})")


def names_in(rows: Iterable[Row]) -> set[str]:
    return {name for row in rows for name in (row.player, row.model, *row.opponents, *row.served)}


def redacted_rows(rows: Sequence[Row], names: Mapping[str, str]) -> list[Row]:
    """For a page, which shows no journal. `names` comes from `public_names`, and covers `names_in(rows)`."""
    shown_text = cache(redacted)
    shown_setting = cache(redacted_settings)

    def shown_option(name: str, value: Any) -> Any:
        return (shown_setting if isinstance(value, str) else redacted_settings)(value, name)

    return [
        msgspec.structs.replace(
            row,
            player=names[row.player],
            model=names[row.model],
            opponents=tuple(sorted(names[name] for name in row.opponents)),
            served=tuple(names[name] for name in row.served),
            options={name: shown_option(name, value) for name, value in row.options.items()},
            fault=row.fault and (WITHHELD if hides_rules(row.key, row.arm) else shown_text(row.fault)),
            rules=row.rules
            if row.key == PUBLIC or row.rules is None
            else [msgspec.structs.replace(rule, id=f"rule {number}") for number, rule in enumerate(row.rules, 1)],
        )
        for row in rows
    ]


def json_rows(rows: Sequence[Row]) -> list[Row]:
    """A script can still open each journal."""
    return _with_journals(redacted_rows(rows, public_names(names_in(rows))), _journals(rows))


def sheet_rows(rows: Sequence[Row]) -> list[Row]:
    """A sheet is read back beside others, so names and journals that differ must do so from one sheet to the next."""

    def without_folders(path: Path) -> str:
        mark = hashlib.blake2b(os.fsencode(path.parent), digest_size=3).hexdigest()
        return f"{ELIDED}/{mark}/{path.name}"

    journals = {
        journal: without_folders(Path(shown)) if shown.startswith(("~", "..")) or Path(shown).is_absolute() else shown
        for journal, shown in _journals(rows).items()
    }
    return _with_journals(redacted_rows(rows, lasting_names(names_in(rows))), journals)


def json_accounts(accounts: Sequence[Account], rows: Sequence[Row]) -> list[Account]:
    """Names and journals are as in `json_rows`. Stocks, gains and players' words all describe a private seed."""
    names = public_names(names_in(rows) | {name for account in accounts for name in account.players.values()})
    journals = _journals(rows)

    def shown(account: Account) -> Account:
        dealings, missing = account.dealings, account.missing and redacted(account.missing)
        if account.key != PUBLIC:
            dealings, missing = None, DEALINGS_WITHHELD
        dealings = dealings and [
            msgspec.structs.replace(each, text=redacted(each.text)) if isinstance(each, Statement) else each
            for each in dealings
        ]
        account = msgspec.structs.replace(
            account, journal=journals[account.journal], dealings=dealings, missing=missing
        )
        return account.with_players({seat: names[name] for seat, name in account.players.items()})

    return list(map(shown, accounts))


def json_explanation(found: Explanation) -> Explanation:
    """Moves, probes and rules all describe a private seed. Its altered rules are numbered as in `redacted_rows`."""
    change, is_private = msgspec.structs.replace, found.key != PUBLIC
    names = public_names({found.player, *found.players.values()})
    numbered = {rule: f"rule {number}" for number, rule in enumerate(found.altered_rules, 1)}

    def shown(text: str) -> str:
        return SEED_WITHHELD if is_private else redacted(text)

    def named(rule: str) -> str:
        return numbered.get(rule, "a sound rule") if is_private else rule

    return change(
        found,
        player=names[found.player],
        players={seat: names[name] for seat, name in found.players.items()},
        altered_rules=list(map(named, found.altered_rules)),
        moments=[
            change(
                each,
                played=shown(each.played),
                better=shown(each.better),
                call=None if is_private else redacted_settings(each.call),
            )
            for each in found.moments
        ],
        idle_probes=[change(each, probe=shown(each.probe)) for each in found.idle_probes],
        missed_rules=[
            change(each, rule=named(each.rule), truth=SEED_WITHHELD if is_private else each.truth)
            for each in found.missed_rules
        ],
    )


def redacted_document(document: object) -> Any:
    """For a verdict, which is reached on the true names, so that the labels that a user gives match them."""
    document = msgspec.to_builtins(document)
    names = public_names(text for key, value in _items(document) if key in _NAMING for text in _texts(value))
    changed = {name: shown for name, shown in names.items() if shown != name}
    tables = [value for key, value in _items(document) if key == "conditions" and isinstance(value, dict)]
    withhold = any(hides_rules(table["key"], table["arm"]) for table in tables)
    named = re.compile(f"({'|'.join(map(re.escape, sorted(changed, key=len, reverse=True))) or '(?!)'})")

    @cache
    def shown_text(text: str) -> str:
        return "".join(changed.get(part) or redacted(part) for part in named.split(text))

    def shown(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            value = value | {"detail": f"fault: {WITHHELD}"} if value.get("private") is True else value
            return {shown_text(str(name)): shown(inner, name) for name, inner in value.items()}
        if isinstance(value, list | tuple):
            return [shown(inner, key) for inner in value]
        if not isinstance(value, str):
            return value
        return WITHHELD if withhold and key == "message" else shown_text(value)

    return shown(document)


def _journals(rows: Sequence[Row]) -> dict[str, str]:
    """A journal's name is made of its players' names. Where those give something away, `*` stands for them."""
    personal = set(filter(is_personal, {row.player for row in rows}))
    telling = {row.journal for row in rows if row.player in personal}
    here, home = Path.cwd(), Path.home()
    folder_shown = cache(lambda folder: _without_home(folder, here, home))
    journals = {}
    for journal in {row.journal for row in rows}:
        folder, name = os.path.split(journal)
        name = _PLAYERS_IN_FILE_NAME.sub(r"\1*", name) if journal in telling else name
        journals[journal] = os.path.join(folder_shown(folder), name)  # noqa: PTH118 (quicker, for many rows)
    return journals


def _without_home(folder: str, here: Path, home: Path) -> str:
    """The folder as it was given, unless that is by way of the current folder or the user's home."""
    path = Path(os.path.normpath(here / folder))
    if not (Path(folder).is_absolute() or folder.startswith("..")):
        return folder
    if path.is_relative_to(here) and here.name:
        return os.path.relpath(path, here)
    if path.is_relative_to(home) and home.name:
        return os.path.relpath(path, here) if here.is_relative_to(home) else str("~" / path.relative_to(home))
    return folder


def _with_journals(rows: Sequence[Row], journals: Mapping[str, str]) -> list[Row]:
    return [msgspec.structs.replace(row, journal=journals[row.journal]) for row in rows]


def _items(value: Any) -> Iterator[tuple[str, Any]]:
    """Every key with its value, at any depth."""
    if isinstance(value, dict):
        yield from value.items()
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ():
        yield from _items(inner)


def _texts(value: Any) -> list[str]:
    return [each for each in (value if isinstance(value, list | tuple) else [value]) if isinstance(each, str)]
