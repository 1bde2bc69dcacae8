"""Keeps secrets and the paths of this machine out of text that is passed on.

Commands, a Python player's settings and fault messages are free text, so this goes by what such things look like.
"""

import hashlib
import os
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

from offworld.core.secrets import HIDDEN, known_secrets

ELIDED = "..."

_SECRET_WORD = r"(?:key|token|secret|passw(?:or)?d|credentials?|cookie|auth(?:ori[sz]ation)?)"
_SECRET_NAME = re.compile(rf".*{_SECRET_WORD}", re.IGNORECASE)
# Not a placeholder such as {token}, which `cmd:` fills in for each episode.
_VALUE = r"""(?!["']?(?:Bearer )?\{\w+\}|-|//)(?:"[^"]*"|'[^']*'|(?:Bearer |Basic )?[^\s"'&,]+)"""
# Keys with a well-known prefix. A module such as hf_local_agent is none.
_KEY_STARTS, _HUB_START = "sk-|gh[pousr]_|xox[a-z]-|AIza|AKIA", "hf_"
KEY_SHAPE = rf"\b(?:(?:{_KEY_STARTS})[\w-]{{12,}}|{_HUB_START}[A-Za-z0-9]{{20,}})"
# Every match of `KEY_SHAPE` begins so, and this is several times quicker to search for.
KEY_START = f"{_KEY_STARTS}|{_HUB_START}"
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


def redacted(text: str) -> str:
    """A path keeps its last part, so that a reader can still tell what was run."""
    text = _without_secrets(text)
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


def is_personal(text: str) -> bool:
    """Whether it holds a secret or the name of a user's home folder."""
    return _without_secrets(text) != text or bool(_HOMES.search(text)) or f"{Path.home()}/" in text


def public_names(names: Iterable[str]) -> dict[str, str]:
    """Names that differ only in what is hidden are numbered, so that their results stay apart."""
    return _kept_apart(names, redacted)


def lasting_names(names: Iterable[str]) -> dict[str, str]:
    """Like `public_names`, but hidden folders leave a mark, so that names stay apart between files too."""
    return _kept_apart(names, _marked)


def player_meant(label: str, players: Collection[str]) -> str | None:
    """The player that a label names, whether the label or the results have the redacted form of that name."""
    if label in players:
        return label
    if (marked := _marked(label)) in players:
        return marked
    shown = (each for names in (public_names(players), lasting_names(players)) for each in names.items())
    return next((player for player, name in shown if name == label), None)


def _without_secrets(text: str) -> str:
    return _SECRETS.sub(lambda found: "".join(filter(None, found.groups())) + HIDDEN, known_secrets().sub(HIDDEN, text))


def _marked(name: str) -> str:
    """No secret goes into the mark, which could test a guess at it."""
    plain, shown = _without_secrets(name), redacted(name)
    return shown if shown == plain else f"{shown} [{hashlib.blake2b(os.fsencode(plain), digest_size=3).hexdigest()}]"


def _kept_apart(names: Iterable[str], show: Callable[[str], str]) -> dict[str, str]:
    public = {name: name for name in names}
    for name in sorted(public):
        if (shown := show(name)) != name:
            taken = set(public.values())
            numbered = (f"{shown} ({number})" for number in range(2, len(taken) + 3))
            public[name] = next(each for each in (shown, *numbered) if each not in taken)
    return public
