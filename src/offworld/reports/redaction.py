"""Keeps secrets and the paths of this machine off a page.

Commands, a Python player's settings and fault messages are free text, so this goes by what such things look like.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from offworld.runs.rows import Row

HIDDEN = "REDACTED"
ELIDED = "..."

_SECRET_WORD = r"(?:key|token|secret|passw(?:or)?d|credentials?|cookie|auth(?:ori[sz]ation)?)"
_SECRET_NAME = re.compile(rf".*{_SECRET_WORD}", re.IGNORECASE)
# Not a placeholder such as {token}, which `cmd:` fills in for each episode.
_VALUE = r"""(?!["']?(?:Bearer )?\{\w+\}|-|//)(?:"[^"]*"|'[^']*'|(?:Bearer |Basic )?[^\s"'&,]+)"""
# Keys with a well-known prefix, and a seat's token.
KEY_SHAPE = r"\b(?:sk-|gh[pousr]_|hf_|xox[a-z]-|AIza|AKIA|ow_)[\w-]{12,}"
_SECRET_FORMS = (
    rf"""((?<![\w-])--?[\w-]*{_SECRET_WORD}\s+|{_SECRET_WORD}(?:=|["']: ?)){_VALUE}""",
    rf"((?:[-_]{_SECRET_WORD}|authori[sz]ation|cookie|password): ){_VALUE}",
    r"(Bearer )[\w.~+/=-]{8,}",
    r"(://)[^\s/@]+(?=@)",
    KEY_SHAPE,
)
_SECRETS = re.compile("|".join(_SECRET_FORMS), re.IGNORECASE)
_ROOT = r"(?:(?:file://|~\w*|\.\.)?/|[A-Za-z]:[/\\]|(?:~|\.\.|\\)\\)(?![/\s])"
_START = r"(?<![\w./\\\]}<])"
_QUOTED_FOLDERS = re.compile(rf"""(?<=["']){_ROOT}[^"'\n]*[/\\](?=[^"'/\\\n]*["'])""")
_FOLDERS = re.compile(rf"""{_START}{_ROOT}(?:[^\s"'/\\:,;]+[/\\]+)+|(?<![^\s"'])[^\s"':]+/logs/""")
_HOMES = re.compile(rf"""{_START}(?:/home|/Users|[A-Za-z]:\\Users)[/\\][^\s"'/\\]+""")
_HOME_MARK = "~"


@lru_cache(maxsize=1024)
def redacted(text: str) -> str:
    """A path keeps its last part, so that a reader can still tell what was run."""
    text = _SECRETS.sub(lambda found: "".join(filter(None, found.groups())) + HIDDEN, text)
    # A space would end the path early and leave half of the user's name.
    if " " in (home := str(Path.home())):
        text = text.replace(home, _HOME_MARK)
    text = _HOMES.sub(_HOME_MARK, _QUOTED_FOLDERS.sub(f"{ELIDED}/", text))
    return _FOLDERS.sub(f"{ELIDED}/", text)


def redacted_settings(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: redacted_settings(inner, key) for key, inner in value.items()}
    if isinstance(value, list):
        return [redacted_settings(inner, name) for inner in value]
    if isinstance(value, str):
        return HIDDEN if _SECRET_NAME.fullmatch(name) else redacted(value)
    return value


def public_names(names: Iterable[str]) -> dict[str, str]:
    """Names that differ only in what is hidden are numbered, so that their results stay apart."""
    public = {name: name for name in names}
    for name in sorted(public):
        if (shown := redacted(name)) != name:
            taken = set(public.values())
            numbered = (f"{shown} ({number})" for number in range(2, len(taken) + 3))
            public[name] = next(each for each in (shown, *numbered) if each not in taken)
    return public


def names_in(rows: Iterable[Row]) -> set[str]:
    return {name for row in rows for name in (row.player, row.model, *row.opponents)}


def redacted_rows(rows: Sequence[Row], names: Mapping[str, str]) -> list[Row]:
    """`names` comes from `public_names`, and covers `names_in(rows)`."""
    return [
        msgspec.structs.replace(
            row,
            player=names[row.player],
            model=names[row.model],
            opponents=tuple(names[name] for name in row.opponents),
            served=tuple(map(redacted, row.served)),
            fault=row.fault and redacted(row.fault),
        )
        for row in rows
    ]
