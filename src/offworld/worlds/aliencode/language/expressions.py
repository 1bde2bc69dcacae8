"""Compiles expressions to closures, each of which takes the frame that it runs in."""

from collections.abc import Callable, Mapping
from typing import Any

from offworld.worlds.aliencode.language import tree
from offworld.worlds.aliencode.language.errors import FAILURES, AlienError, blame, quoted
from offworld.worlds.aliencode.language.limits import Meter
from offworld.worlds.aliencode.language.operations import Behaviour
from offworld.worlds.aliencode.language.output import Output
from offworld.worlds.aliencode.language.values import Function
from offworld.worlds.aliencode.language.vocabulary import CONNECTIVES, EXTREMES, LITERALS, SIGNATURES, arity_problem

# Maps names to values, and OUTER to the frame in which the function was made.
Frame = dict[str, Any]
Code = Callable[[Frame], Any]
OUTER = ""


class ExpressionCompiler:
    """`cost` adds up the steps of what has been compiled, so that a whole body is charged for at once."""

    def __init__(self, behaviours: Mapping[str, Behaviour], meter: Meter, top: Frame, output: Output) -> None:
        self._behaviours = behaviours
        self._meter = meter
        self._top = top
        self._output = output
        self.scopes: list[set[str]] = []
        self.cost = 0

    def compile(self, node: tree.Expression) -> Code:
        if isinstance(node, tree.Operate):
            self.cost += 1 + len(node.operands) // 3
            return self._operate(node)
        if isinstance(node, tree.Name):
            return self._name(node)
        if isinstance(node, tree.Literal):
            value = self._literal(node)
            return lambda frame: value
        self.cost += 1 + len(node.arguments)
        return self._call(node)

    def _literal(self, node: tree.Literal) -> Any:
        return self._behaviours[LITERALS[type(node.value)]](node.value, bool(self.scopes))

    def _own_name(self, node: tree.Expression) -> str | None:
        """The name, if the node is one that the current frame holds."""
        if isinstance(node, tree.Name) and (
            node.name in self.scopes[-1] if self.scopes else node.name not in SIGNATURES
        ):
            return node.name
        return None

    def _name(self, node: tree.Name) -> Code:
        name, line, top = node.name, node.line, self._top
        if name in SIGNATURES:
            function = self._as_function(name, line)
            return lambda frame: function
        hops = next((hops for hops, scope in enumerate(reversed(self.scopes)) if name in scope), None)
        self.cost += (hops or 0) // 2

        def near(frame: Frame) -> Any:
            try:
                return (top if hops is None else frame)[name]
            except KeyError as failure:
                raise blame(failure, name, line) from None

        if not hops:
            return near
        path = range(hops)

        def far(frame: Frame) -> Any:
            for _ in path:
                frame = frame[OUTER]
            return near(frame)

        return far

    def _as_function(self, operation: str, line: int) -> Function:
        apply, meter = self._applier(operation), self._meter

        def enter(values: list[Any]) -> Any:
            if problem := arity_problem(operation, len(values)):
                raise AlienError(line, problem)
            try:
                meter.spend(4)
                return apply(values)
            except FAILURES as failure:
                raise blame(failure, operation, line) from None

        return Function(None, enter)

    def _applier(self, operation: str) -> Callable[[list[Any]], Any]:
        """Applies the operation to operands that are already worked out."""
        behave, meter, output = self._behaviours[operation], self._meter, self._output
        if operation == "EMIT":
            return lambda values: output.emit(meter, behave(meter, values))
        if operation in EXTREMES:
            return lambda values: behave(meter, values if len(values) > 1 else values[0])
        if operation in CONNECTIVES:
            return lambda values: behave(meter, values[0], lambda: values[1])
        if operation == "EXTENT":
            return lambda values: behave(meter, values[0] if len(values) > 1 else 0, values[-1])
        if operation == "STRAIN":
            # A starred call would recurse on the C stack.
            return lambda values: behave(meter, values[0], values[1])
        if SIGNATURES[operation].most is None:
            return lambda values: behave(meter, values)
        return lambda values: behave(meter, *values)

    def _operate(self, node: tree.Operate) -> Code:
        operation, line = node.operation, node.line
        if SIGNATURES[operation].least == 2:
            return self._binary(node)
        self.cost += 2
        if SIGNATURES[operation].least == SIGNATURES[operation].most:
            return self._unary_or_ternary(node)
        apply = self._applier(operation)
        operands = [self.compile(operand) for operand in node.operands]

        def general(frame: Frame) -> Any:
            try:
                return apply([operand(frame) for operand in operands])
            except FAILURES as failure:
                raise blame(failure, operation, line) from None

        return general

    def _unary_or_ternary(self, node: tree.Operate) -> Code:
        operation, line = node.operation, node.line
        behave, meter = self._behaviours[operation], self._meter
        first, *others = [self.compile(operand) for operand in node.operands]

        def operate(frame: Frame) -> Any:
            try:
                if others:
                    return behave(meter, first(frame), others[0](frame), others[1](frame))
                return behave(meter, first(frame))
            except FAILURES as failure:
                raise blame(failure, operation, line) from None

        return operate

    def _binary(self, node: tree.Operate) -> Code:
        """Most time is spent here, so the usual operands are read in place and not through closures."""
        operation, line, (left, right) = node.operation, node.line, node.operands
        behave, meter = self._behaviours[operation], self._meter
        name = None if operation in CONNECTIVES else self._own_name(left)

        if name and (other := self._own_name(right)):

            def names(frame: Frame) -> Any:
                try:
                    return behave(meter, frame[name], frame[other])
                except FAILURES as failure:
                    raise blame(failure, operation, line) from None

            return names

        if name and isinstance(right, tree.Literal):
            value = self._literal(right)

            def name_and_literal(frame: Frame) -> Any:
                try:
                    return behave(meter, frame[name], value)
                except FAILURES as failure:
                    raise blame(failure, operation, line) from None

            return name_and_literal

        first, second = self.compile(left), self.compile(right)
        if operation in CONNECTIVES:
            return lambda frame: behave(meter, first(frame), lambda: second(frame))

        def any_two(frame: Frame) -> Any:
            try:
                return behave(meter, first(frame), second(frame))
            except FAILURES as failure:
                raise blame(failure, operation, line) from None

        return any_two

    def _call(self, node: tree.Call) -> Code:
        line, given = node.line, len(node.arguments)
        what = quoted(node.function.name) if isinstance(node.function, tree.Name) else "what is called"
        callee = self.compile(node.function)
        arguments = [self.compile(argument) for argument in node.arguments]

        def call(frame: Frame) -> Any:
            function = callee(frame)
            if type(function) is not Function:
                raise AlienError(line, f"{what} is not a function")
            if function.arity != given and function.arity is not None:
                raise AlienError(line, f"{what} takes {function.arity} value{'s' * (function.arity != 1)}, not {given}")
            values = []
            for argument in arguments:
                values.append(argument(frame))
            try:
                return function.enter(values)
            except FAILURES as failure:
                raise blame(failure, what, line) from None

        return call
