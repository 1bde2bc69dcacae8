"""Formulas in the signs of textbooks and LaTeX, respelled as the manual writes them."""

import re

from offworld.worlds.alienlogic.calculus.formulas import BINARY, QUANTIFIERS
from offworld.worlds.alienlogic.calculus.mistakes import MAX_FORMULA, MAX_NESTING, Mistake, quoted

_OR = "\N{LOGICAL OR}"
_COMMANDS = {
    name: sign
    for sign, names in {
        "∧": "land wedge",
        _OR: "lor vee",
        "→": "to rightarrow Rightarrow longrightarrow Longrightarrow implies supset",
        "¬": "neg lnot sim",
        "∀": "forall",
        "∃": "exists",
        "⊥": "bot perp",
        "|": "mid vert",
        " ": "quad qquad , ; : !",
        "": "left right big Big bigl bigr",
    }.items()
    for name in names.split()
}
_COMMAND = re.compile(r"(?<!/)\\([A-Z]?[a-z]++|[,;:! ])|_\{([0-9A-Za-z]++)\}")
_SIGNS = {
    sign: word
    for word, signs in {
        "AND": "AND ∧ & && /\\ ^",
        "OR": f"OR {_OR} | || \\/",
        "IMPL": "IMPL IMPLIES → ⟶ -> --> => ⇒ ⟹ ⊃",
        "NOT": "NOT ¬ ~ ! \N{TILDE OPERATOR}",
        "FORALL": "FORALL ∀",
        "EXISTS": "EXISTS ∃",
        "BOT": "BOT ⊥ _|_",
    }.items()
    for sign in signs.split()
}
_NAME = r"[A-Za-z][A-Za-z0-9_']*+"
# In ∀xP(x), the variable ends where the predicate begins.
_TOKEN = re.compile(rf"(?:(?<=[∀∃])|(?<=[∀∃] ))[a-z][0-9]*+(?=[A-Z])|{_NAME}|--?>|=>|/\\|\\/|&&|\|\||_\|_|\S")


def without_latex(text: str) -> str:
    def sign(found: re.Match[str]) -> str:
        return f"_{found[2]}" if found[2] else _COMMANDS.get(found[1], " " if found[1] == " " else found[0])

    return _COMMAND.sub(sign, text)


def respelled(text: str) -> str:
    """One formula, or several with commas between. Raises `Mistake`, with the code BRACKETS where it has two readings.

    NOT and the quantifiers bind tightest, then AND, OR and IMPL, which groups to the right. A quantifier with a dot or
    a colon reaches as far as it can.
    """
    return _Parser(text).formulas()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = ["", "", *(_SIGNS.get(token.upper(), token) for token in reversed(_TOKEN.findall(text)))]
        self._bound: list[str] = []
        # Variables of quantifiers that have ended. One that comes again was meant to lie within its quantifier.
        self._ended: set[str] = set()

    def formulas(self) -> str:
        found = [self._implication(0)]
        while self._take(",", ";"):
            self._ended.clear()
            found.append(self._implication(0))
        self._expect("")
        return ", ".join(found)

    def _implication(self, nesting: int) -> str:
        left = self._pair("OR", nesting)
        return self._made("IMPL", left, self._implication(nesting + 1)) if self._take("IMPL") else left

    def _pair(self, op: str, nesting: int) -> str:
        def operand() -> str:
            return self._pair("AND", nesting) if op == "OR" else self._unit(nesting)

        signs = ("OR", "v") if op == "OR" else ("AND",)
        made = operand()
        if self._take(*signs):
            made = self._made(op, made, operand())
            if self._take(*signs):
                raise self._needs_brackets()
        return made

    def _unit(self, nesting: int) -> str:
        if nesting > MAX_NESTING:
            raise Mistake("TOO_LARGE", f"A formula nests at most {MAX_NESTING} deep.")
        nesting += 1
        if self._take("("):
            inner = self._implication(nesting)
            self._expect(")")
            return inner
        if self._take("NOT"):
            return self._made("NOT", self._unit(nesting))
        if op := self._take(*QUANTIFIERS):
            return self._quantified(op, nesting)
        if op := self._take(*BINARY):
            self._expect("(")
            left = self._implication(nesting)
            self._expect(",")
            right = self._implication(nesting)
            self._expect(")")
            return self._made(op, left, right)
        return self._take("BOT") or self._atom()

    def _quantified(self, op: str, nesting: int) -> str:
        as_in_manual = self._take("(")
        variable = self._name()
        self._bound.append(variable)
        if as_in_manual:
            self._expect(",")
            body = self._implication(nesting)
            self._expect(")")
        elif self._tokens[-1] == ")":
            # The bracket of (∀x)P(x) was taken for a formula's, and its partner goes after the body.
            self._tokens.pop()
            body = self._unit(nesting)
            self._tokens.append(")")
        else:
            body = self._implication(nesting) if self._take(".", ":") else self._unit(nesting)
        self._ended.add(self._bound.pop())
        return self._made(op, variable, body)

    def _atom(self) -> str:
        name = self._name()
        if not self._take("("):
            return name
        arguments = [self._name()]
        while self._take(","):
            arguments.append(self._name())
        self._expect(")")
        if any(each in self._ended and each not in self._bound for each in arguments):
            raise self._needs_brackets()
        return self._made(name, *arguments)

    def _name(self) -> str:
        if not re.fullmatch(_NAME, self._tokens[-1]) or self._tokens[-1] in _SIGNS:
            raise self._no_formula()
        return self._tokens.pop()

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop() if self._tokens[-1] in wanted else ""

    def _expect(self, wanted: str) -> None:
        if self._tokens.pop() != wanted:
            raise self._no_formula()

    def _made(self, op: str, *parts: str) -> str:
        if len(made := f"{op}({', '.join(parts)})") > 2 * MAX_FORMULA:
            raise Mistake("TOO_LARGE", f"A formula has at most {MAX_FORMULA:,} characters.")
        return made

    def _no_formula(self) -> Mistake:
        return Mistake("SYNTAX", f"{quoted(self._text)} is no formula.")

    def _needs_brackets(self) -> Mistake:
        return Mistake("BRACKETS", f"{quoted(self._text)} can be read in two ways. Add brackets.")
