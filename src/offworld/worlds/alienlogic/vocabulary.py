"""Random formulas over letters that are each used once, so that no two of them are related by accident."""

from collections.abc import Callable

from offworld.core.streams import Stream
from offworld.worlds.alienlogic.calculus.formulas import BINARY, Argument, Formula, atom, binary, negation, unary

Property = Callable[[Argument], Formula]


class Vocabulary:
    """`compound` is the percent chance that a formula has a connective."""

    def __init__(self, stream: Stream, compound: int) -> None:
        self.stream = stream
        self.compound = compound
        self.used: dict[str, int] = {}

    def name(self, letters: str) -> str:
        used = self.used.get(letters, 0)
        self.used[letters] = used + 1
        laps, position = divmod(used, len(letters))
        return letters[position] + "'" * laps

    def letter(self) -> Formula:
        return atom(self.name("pqrstuvwmnkjhg"))

    def constant(self) -> str:
        return self.name("cde")

    def relation(self) -> str:
        return self.name("RGH")

    def formula(self, chance: int | None = None) -> Formula:
        if not self.stream.chance(self.compound if chance is None else chance):
            return self.letter()
        roll = self.stream.below(16)
        if roll < 4:
            return negation(self.formula(15))
        if roll < 14:
            return binary(BINARY[roll % 3], self.formula(12), self.formula(12))
        if roll == 14:
            return unary(self.stream.choice(("FORALL", "EXISTS")), self.property(0)(0))
        return atom(self.relation(), ("a", "b"))

    def property(self, chance: int | None = None) -> Property:
        """A formula about whichever object it is given."""
        if not self.stream.chance(self.compound if chance is None else chance):
            name = self.name("PQSTUVW")
            return lambda subject: atom(name, (subject,))
        roll = self.stream.below(6)
        if roll == 5:
            relation = self.relation()
            return lambda subject: atom(relation, (subject, subject))
        first = self.property(0)
        if roll >= 3:
            return lambda subject: negation(first(subject))
        second = self.property(0)
        return lambda subject: binary(BINARY[roll], first(subject), second(subject))
