"""The project's own programs, cut at each operation and literal so that these can be written anew."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from offworld.worlds.aliencode.language.tokens import TOKEN, literal_value
from offworld.worlds.aliencode.language.vocabulary import LITERALS, SIGNATURES

# In a remedy, `@` before an operation's name calls it as it is.
_PIECE = re.compile(rf"@[A-Z_]+|{TOKEN.pattern}")


class Use(NamedTuple):
    operation: str
    arity: int


class Written(NamedTuple):
    target: str
    value: Any


class Template(NamedTuple):
    pieces: tuple[str | Use | Written, ...]
    uses: tuple[Use, ...]
    targets: frozenset[str]


@lru_cache(maxsize=4096)
def template(text: str) -> Template:
    matches = list(_PIECE.finditer(text))
    tokens = [match[0] for match in matches]
    pieces: list[str | Use | Written] = []
    done = 0
    for position, match in enumerate(matches):
        token = match[0]
        piece: str | Use | Written
        if token in SIGNATURES:
            piece = Use(token, _arity(tokens, position + 1))
        elif token[0] == "@":
            piece = token[1:]
        elif (value := literal_value(token, 1)) is not None:
            piece = Written(LITERALS[type(value)], value)
        else:
            continue
        pieces += text[done : match.start()], piece
        done = match.end()
    uses = tuple(dict.fromkeys(piece for piece in pieces if isinstance(piece, Use)))
    targets = frozenset(piece[0] for piece in pieces if not isinstance(piece, str))
    return Template((*pieces, text[done:]), uses, targets)


def _arity(tokens: list[str], opening: int) -> int:
    depth = commas = 0
    for token in tokens[opening:]:
        depth += (token == "(") - (token == ")")
        commas += token == "," and depth == 1
        if not depth:
            break
    return 0 if tokens[opening + 1] == ")" else commas + 1


def craft(name: str, parameters: str, body: str) -> str:
    return f"CRAFT {name}({parameters}):\n" + "".join(f"    {line}\n" for line in body.split("\n"))
