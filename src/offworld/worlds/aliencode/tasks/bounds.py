"""The operations that an answer must call, and how long it may be. No hidden rule has a part in checking either."""

from typing import NamedTuple

from offworld.exploration.reading import Unreadable
from offworld.worlds.aliencode.language import tree
from offworld.worlds.aliencode.language.parser import parse
from offworld.worlds.aliencode.language.vocabulary import SIGNATURES

_CALLS_TO_REPAIR_ONE = 3
_SPARE_CALLS = 4
_ROUNDED_TO = 5


class Bounds(NamedTuple):
    named: tuple[str, ...]
    most_calls: int

    @property
    def text(self) -> str:
        return (
            f"Your program must use each of these operations: {', '.join(self.named)}. It may use any others too. It "
            f"may have at most {self.most_calls} calls, where a call is each place in its text that names an operation "
            "or calls a function of yours. A program that breaks either bound is sent back.\n"
            "The result must rest on just what each named operation really does. The program is also run with one of "
            "them changed in several other ways, and is wrong if it still works under more than a third of those. So "
            "give each a part of the work, if only to work out a constant that the result needs, and make up for how "
            "it differs from the manual. It is not enough to call it for show, or only where its details (such as an "
            "order or a position) make no difference, or in code that adapts to whatever it does."
        )

    def check(self, program: tree.Block) -> None:
        """Raises `Unreadable`."""
        words, calls = tree.words_in(program), calls_in(program)
        breaches = [f"It does not use {operation}." for operation in self.named if operation not in words]
        if calls > self.most_calls:
            breaches.append(f"It has {calls} calls, and may have at most {self.most_calls}.")
        if breaches:
            raise Unreadable(" ".join(breaches))


def calls_in(program: tree.Block) -> int:
    return sum(
        isinstance(node, tree.Operate | tree.Call) or (isinstance(node, tree.Name) and node.name in SIGNATURES)
        for node in tree.walk(program)
    )


def most_calls(textbook: str) -> int:
    """Leaves room to repair every operation, altered or not, so the limit is the same under any rules."""
    program = parse(textbook)
    operations = len(tree.words_in(program) & SIGNATURES.keys())
    calls = calls_in(program) + _CALLS_TO_REPAIR_ONE * operations + _SPARE_CALLS
    return -(-calls // _ROUNDED_TO) * _ROUNDED_TO
