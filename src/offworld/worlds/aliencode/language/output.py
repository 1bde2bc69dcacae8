"""Where EMIT's values go."""

from typing import Any

from offworld.worlds.aliencode.language.errors import LimitReached
from offworld.worlds.aliencode.language.limits import OUTPUT_CHARACTERS, PROBE_CHARACTERS, PROBE_UNITS, Meter
from offworld.worlds.aliencode.language.values import shown


class OutputFull(Exception):
    """A probe has printed all that it may. That ends it, and is no error."""


class Output:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._characters = 0

    @property
    def text(self) -> str:
        return "".join(self._parts).removesuffix("\n")

    @property
    def is_empty(self) -> bool:
        return not self._parts

    def emit(self, meter: Meter, values: list[Any]) -> None:
        meter.spend(4)
        words = [shown(meter, value) for value in values]
        self._characters += sum(map(len, words)) + max(len(words), 1)
        if self._characters > OUTPUT_CHARACTERS:
            raise LimitReached(f"the program printed more than {OUTPUT_CHARACTERS:,} characters")
        self._parts.append(" ".join(words) + "\n")


class ProbeOutput(Output):
    """Stops in the middle of a value if need be. A line costs at least one unit, even if it holds no scalar."""

    def __init__(self, most_units: int = PROBE_UNITS, most_characters: int = PROBE_CHARACTERS) -> None:
        super().__init__()
        self.units = 0
        self.most_units, self.most_characters = most_units, most_characters

    def emit(self, meter: Meter, values: list[Any]) -> None:
        if self.units == self.most_units:
            raise OutputFull
        meter.weigh(values)
        before = self.units
        for position, value in enumerate(values):
            self._write(" " if position else "")
            self._value(value, nested=False)
        self.units = max(self.units, before + 1)
        self._parts.append("\n")
        self._characters += 1

    def _value(self, value: Any, nested: bool) -> None:
        if isinstance(value, list | tuple):
            self._write("[" if isinstance(value, list) else "(")
            for position, item in enumerate(value):
                self._write(", " if position else "")
                self._value(item, nested=True)
            self._write("]" if isinstance(value, list) else ",)" if len(value) == 1 else ")")
            return
        text = value if isinstance(value, str) and not nested else repr(value)
        for position, line in enumerate(text.split("\n", self.most_units)):
            if self.units == self.most_units:
                raise OutputFull
            self.units += 1
            self._write("\n" + line if position else line)

    def _write(self, text: str) -> None:
        room = max(self.most_characters - self._characters, 0)
        self._parts.append(text[:room])
        self._characters += len(text)
        if len(text) > room:
            raise OutputFull


class NoOutput(Output):
    """For an answer, which is graded on what it delivers."""

    def emit(self, meter: Meter, values: list[Any]) -> None:
        """Drops the values."""
