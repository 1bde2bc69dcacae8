"""Compiles and runs programs under one set of rules."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from offworld.worlds.aliencode.language import tree
from offworld.worlds.aliencode.language.errors import FAILURES, AlienError, blame
from offworld.worlds.aliencode.language.expressions import Code, ExpressionCompiler, Frame
from offworld.worlds.aliencode.language.limits import CALL_DEPTH, STEPS, Meter
from offworld.worlds.aliencode.language.operations import Behaviour
from offworld.worlds.aliencode.language.output import NoOutput, Output
from offworld.worlds.aliencode.language.parser import parse
from offworld.worlds.aliencode.language.stack import HEADROOM
from offworld.worlds.aliencode.language.statements import StatementCompiler
from offworld.worlds.aliencode.language.values import Function

# A statement that fails on a limit may have done one large operation unpaid, so only a few are passed over.
_MOST_OVERRUNS = 20


class Outcome(NamedTuple):
    """`output` has no final newline. After an error it holds what was printed before."""

    output: str
    error: str | None


class Machine:
    """Code runs only on the machine that compiled it, and a machine serves one thread."""

    def __init__(self, behaviours: Mapping[str, Behaviour], output: Output | None = None) -> None:
        self.meter = Meter()
        self._top: Frame = {}
        expressions = ExpressionCompiler(behaviours, self.meter, self._top, output or NoOutput())
        self._statements = StatementCompiler(expressions, self.meter)

    def compile(self, program: tree.Block) -> list[Code]:
        with HEADROOM:
            return [self._statements.compile(statement) for statement in program]

    def run(self, program: tree.Block, given: Mapping[str, Any]) -> None:
        """Runs the program with the `given` names already set."""
        with HEADROOM:
            self._top.update(given)
            try:
                for statement in program:
                    self._statements.compile(statement)(self._top)
            finally:
                # Functions and the top frame refer to each other, which would keep large values alive.
                self._top.clear()

    def call(self, code: Iterable[Code], name: str, arguments: list[Any], steps: int = STEPS) -> Any:
        """Runs the top level afresh, passing over statements that fail, and then calls one of its functions."""
        with HEADROOM:
            self.meter.refill(steps)
            try:
                self._set_up(code)
                function = self._top.get(name)
                if not isinstance(function, Function) or function.arity not in (len(arguments), None):
                    raise AlienError(
                        1, f"{name} must be a function of {len(arguments)} value{'s' * (len(arguments) != 1)}"
                    )
                self.meter.refill(steps)
                return function.enter(arguments)
            except FAILURES as failure:
                raise blame(failure, name, 1) from None
            finally:
                self._top.clear()

    def _set_up(self, code: Iterable[Code]) -> None:
        overruns = 0
        for statement in code:
            try:
                statement(self._top)
            except AlienError:
                self.meter.depth = CALL_DEPTH
                overruns += self.meter.steps < 0 or self.meter.cells < 0
                if overruns > _MOST_OVERRUNS:
                    raise


def execute(source: str, behaviours: Mapping[str, Behaviour], given: Mapping[str, Any] | None = None) -> Outcome:
    output = Output()
    try:
        Machine(behaviours, output).run(parse(source), given or {})
    except AlienError as error:
        return Outcome(output.text, str(error))
    return Outcome(output.text, None)
