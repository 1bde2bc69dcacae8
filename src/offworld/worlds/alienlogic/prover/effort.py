"""The counted bound on a search."""


class Exhausted(Exception):
    """The search has used up its steps."""


class Effort:
    __slots__ = ("constants", "steps")

    def __init__(self, steps: int) -> None:
        self.steps = steps
        self.constants = 0

    def spend(self, steps: int = 1) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise Exhausted

    def new_constant(self) -> str:
        """A name that no text can hold, and that no other part of this search has."""
        self.constants += 1
        return f"@{self.constants}"
