"""Restores the altered operations one by one, each from those that are sound or already restored."""

import re
from collections.abc import Iterator
from functools import cache
from string import ascii_lowercase
from typing import NamedTuple

from offworld.worlds.aliencode.language.tokens import literal_text
from offworld.worlds.aliencode.language.vocabulary import SIGNATURES
from offworld.worlds.aliencode.restoration.identities import IDENTITIES
from offworld.worlds.aliencode.restoration.template import Template, Use, craft, template
from offworld.worlds.aliencode.rules import Remedy, Rules

_HANDED_ON = re.compile(r"DELIVER @([A-Z_]+)\(([a-z, ]*)\)")


class _Recipe(NamedTuple):
    """`raw` is the operation that `@` stands for in the remedy."""

    operation: str
    remedy: Remedy
    raw: str


class _Helper(NamedTuple):
    """`code` is None if an existing operation does the job under another name."""

    name: str
    code: Template | None


@cache
def _helper(recipe: _Recipe, arity: int) -> _Helper:
    parameters, least, most = SIGNATURES[recipe.operation]
    names = list(parameters if most else ascii_lowercase[:arity])
    body = recipe.remedy if isinstance(recipe.remedy, str) else recipe.remedy(names)
    body = body.replace("@", f"@{recipe.raw}")
    if len(names) > arity:
        body = f"SET {names.pop(0)} AS 0\n{body}"
    if (handed_on := _HANDED_ON.fullmatch(body)) and handed_on[2] == ", ".join(names):
        return _Helper(handed_on[1], None)
    name = f"manual_{recipe.operation.lower()}{'' if least == most else arity}"
    return _Helper(name, template(craft(name, ", ".join(names), body)))


@cache
def _ingredients(recipe: _Recipe) -> frozenset[str]:
    _, least, most = SIGNATURES[recipe.operation]
    helpers = (_helper(recipe, arity) for arity in range(least, (most or 3) + 1))
    return frozenset(use.operation for helper in helpers if helper.code for use in helper.code.uses)


class Prelude:
    """An operation in `lost` cannot be restored, and a translation uses it as it is."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._recipes: dict[str, _Recipe] = {}
        self._functions: dict[Use, tuple[str, ...]] = {}
        self._translations: dict[str, tuple[str, ...]] = {}
        self.lost = {target for target in rules.altered if target in SIGNATURES}
        waiting = list(self._candidates())
        while recipe := next((each for each in waiting if self.lost.isdisjoint(_ingredients(each))), None):
            self._recipes[recipe.operation] = recipe
            self.lost.remove(recipe.operation)
            waiting = [each for each in waiting if each.operation != recipe.operation]

    def _candidates(self) -> Iterator[_Recipe]:
        """Remedies come before identities, since they are shorter."""
        for change in self.rules.changes:
            if change.remedy and (restored := change.acts_as or change.target) in self.lost:
                yield _Recipe(restored, change.remedy, change.target)
        for operation, remedies in IDENTITIES.items():
            if operation in self.lost:
                yield from (_Recipe(operation, remedy, operation) for remedy in remedies)

    def translate(self, textbook: str) -> str:
        return "\n".join(self.functions(textbook))

    def functions(self, textbook: str) -> tuple[str, ...]:
        """The helpers that the textbook's function needs, and then that function."""
        if textbook not in self._translations:
            self._translations[textbook] = self._with_helpers(template(textbook))
        return self._translations[textbook]

    def _with_helpers(self, code: Template) -> tuple[str, ...]:
        helpers = [function for use in code.uses if use.operation in self._recipes for function in self._restoring(use)]
        return (*dict.fromkeys(helpers), self._render(code))

    def _restoring(self, use: Use) -> tuple[str, ...]:
        if use not in self._functions:
            code = _helper(self._recipes[use.operation], use.arity).code
            self._functions[use] = self._with_helpers(code) if code else ()
        return self._functions[use]

    def _render(self, code: Template) -> str:
        words = []
        for piece in code.pieces:
            if isinstance(piece, str):
                words.append(piece)
            elif isinstance(piece, Use):
                recipe = self._recipes.get(piece.operation)
                words.append(_helper(recipe, piece.arity).name if recipe else piece.operation)
            else:
                words.append(literal_text(self.rules.spelling(piece.value, inside=True)))
        return "".join(words)
