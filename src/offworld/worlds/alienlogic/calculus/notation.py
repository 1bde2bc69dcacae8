"""Formulas and sequents, from text and back."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, count
from string import ascii_letters

from offworld.worlds.alienlogic.calculus.formulas import (
    BINARY,
    BOT,
    QUANTIFIERS,
    Argument,
    Formula,
    Sequent,
    atom,
    binary,
    unary,
)
from offworld.worlds.alienlogic.calculus.mistakes import MAX_FORMULA, MAX_NESTING, MAX_ROW, Mistake, quoted

_TOKEN = re.compile(r"[A-Za-z][A-Za-z0-9_']*|\S")
_TURNSTILE = re.compile(r"\|-|\|=|⊢|⊨")
_KEYWORDS = {word: word for word in (*BINARY, *QUANTIFIERS, "NOT", "BOT")} | {"IMPLIES": "IMPL", "⊥": "BOT"}
_SIMPLEST = {letter: atom(letter) for letter in ascii_letters} | {"BOT": BOT}
_NOTHING = ("", "none", "(none)", "-")
_LONGEST_CACHED = 200


class _Parser:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_ROW:
            raise Mistake("TOO_LARGE", f"A row of text has at most {MAX_ROW:,} characters.")
        self.text = text
        self.tokens = ["", *reversed(_TOKEN.findall(text))]
        self.bound: list[str] = []

    def formulas(self) -> tuple[Formula, ...]:
        found = []
        while True:
            found.append(formula := self.formula(0))
            if len(formula) > MAX_FORMULA:
                raise Mistake("TOO_LARGE", f"A formula has at most {MAX_FORMULA:,} characters.")
            if not (token := self.tokens.pop()):
                return tuple(found)
            if token not in ",;":
                raise self.unexpected("the end of the formula", token)

    def formula(self, nesting: int) -> Formula:
        if nesting > MAX_NESTING:
            raise Mistake("TOO_LARGE", f"A formula nests at most {MAX_NESTING} deep.")
        tokens = self.tokens
        if tokens[-1] in _SIMPLEST and tokens[-2] != "(":
            return _SIMPLEST[tokens.pop()]
        op = _KEYWORDS.get(tokens[-1].upper())
        if op is None:
            name = self.name("a formula")
            return atom(name, self.arguments() if tokens[-1] == "(" else ())
        tokens.pop()
        if op == "BOT":
            return BOT
        self.expect("(")
        if op in BINARY:
            left = self.formula(nesting + 1)
            self.expect(",")
            made = binary(op, left, self.formula(nesting + 1))
        elif op == "NOT":
            made = unary(op, self.formula(nesting + 1))
        else:
            self.bound.insert(0, self.name("a variable"))
            self.expect(",")
            made = unary(op, self.formula(nesting + 1))
            del self.bound[0]
        self.expect(")")
        return made

    def arguments(self) -> tuple[Argument, ...]:
        self.tokens.pop()
        names = [self.name("a name")]
        while self.tokens[-1] == ",":
            self.tokens.pop()
            names.append(self.name("a name"))
        self.expect(")")
        return tuple([self.bound.index(name) if name in self.bound else name for name in names])

    def name(self, wanted: str) -> str:
        token: str = self.tokens.pop()
        if not (token.isascii() and token[:1].isalpha()) or token.upper() in _KEYWORDS:
            raise self.unexpected(wanted, token)
        return token

    def expect(self, wanted: str) -> None:
        if (token := self.tokens.pop()) != wanted:
            raise self.unexpected(repr(wanted), token)

    def unexpected(self, wanted: str, token: str) -> Mistake:
        found = quoted(token) if token else "nothing more"
        return Mistake("SYNTAX", f"Expected {wanted} but found {found} in {quoted(self.text)}.")


@lru_cache(maxsize=4096)
def _parse_short(text: str) -> tuple[Formula, ...]:
    return _Parser(text).formulas()


def parse_formula(text: str) -> Formula:
    if text in _SIMPLEST:
        return _SIMPLEST[text]
    found = _parse_short(text) if len(text) <= _LONGEST_CACHED else _Parser(text).formulas()
    if len(found) > 1:
        raise Mistake("SYNTAX", f"Expected one formula but found {len(found)} in {quoted(text)}.")
    return found[0]


def parse_premises(text: str) -> tuple[Formula, ...]:
    text = text.strip()
    if text.lower() in _NOTHING:
        return ()
    return _parse_short(text) if len(text) <= _LONGEST_CACHED else _Parser(text).formulas()


def split_sequent(text: str) -> tuple[str, str]:
    """The texts before and after the turnstile. A formula by itself is a goal."""
    *premises, goal = _TURNSTILE.split(text, maxsplit=1)
    return "".join(premises).strip(), goal.strip()


def parse_sequent(text: str) -> Sequent:
    premises, goal = split_sequent(text)
    return Sequent(parse_premises(premises), parse_formula(goal))


def show(formula: Formula) -> str:
    return _show(formula, (), formula.constants)


def _show(formula: Formula, bound: tuple[str, ...], constants: frozenset[str]) -> str:
    if not formula.loose and "FORALL" not in formula and "EXISTS" not in formula:
        return str(formula)
    if formula.op == "ATOM":
        names = ", ".join(arg if isinstance(arg, str) else bound[arg] for arg in formula.args)
        return f"{formula.name}({names})" if names else formula.name
    if formula.op in BINARY:
        return f"{formula.op}({_show(formula.left, bound, constants)}, {_show(formula.right, bound, constants)})"
    if formula.op == "NOT":
        return f"NOT({_show(formula.left, bound, constants)})"
    variable = next(name for name in spare_names("xyz") if name not in bound and name not in constants)
    return f"{formula.op}({variable}, {_show(formula.left, (variable, *bound), constants)})"


def spare_names(letters: str) -> Iterator[str]:
    """The letters, and then the first of them with every number."""
    return chain(letters, (f"{letters[0]}{number}" for number in count(1)))


def header(sequent: Sequent) -> str:
    return f"premises: {', '.join(map(show, sequent.premises))}".rstrip() + f"\ngoal: {show(sequent.goal)}"
