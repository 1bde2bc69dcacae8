"""Compiles statements to closures. One gives None to go on, or else a jump or the value that is delivered."""

from collections.abc import Callable
from typing import Any

from offworld.worlds.aliencode.language import tree
from offworld.worlds.aliencode.language.errors import AlienError, LimitReached
from offworld.worlds.aliencode.language.expressions import OUTER, Code, ExpressionCompiler, Frame
from offworld.worlds.aliencode.language.limits import CALL_DEPTH, OUT_OF_STEPS, Meter
from offworld.worlds.aliencode.language.values import SEQUENCES, Function

_CEASE, _BYPASS, _DELIVERED_NONE = object(), object(), object()
_CALL_STEPS = 3


class StatementCompiler:
    """Only loops and calls repeat, so they alone spend steps: on each turn, those of the body's longest path."""

    def __init__(self, expressions: ExpressionCompiler, meter: Meter) -> None:
        self._expressions = expressions
        self._meter = meter

    def compile(self, node: tree.Statement) -> Code:
        self._expressions.cost += 1
        match node:
            case tree.Assign():
                return self._assign(node)
            case tree.Deliver():
                return self._deliver(node)
            case tree.Branch():
                return self._branch(node)
            case tree.Sweep():
                return self._sweep(node)
            case tree.While():
                return self._while(node)
            case tree.Craft():
                return self._craft(node)
            case tree.Jump():
                signal = _CEASE if node.leaves_loop else _BYPASS
                return lambda frame: signal
        value = self._expressions.compile(node)

        def discard(frame: Frame) -> None:
            value(frame)

        return discard

    def _body(self, block: tree.Block) -> tuple[list[Code], int]:
        """The statements and their steps, which are kept out of the running cost."""
        outer, self._expressions.cost = self._expressions.cost, 0
        statements = [self.compile(statement) for statement in block]
        cost, self._expressions.cost = self._expressions.cost, outer
        return statements, cost

    def _block(self, block: tree.Block) -> tuple[Code, int]:
        statements, cost = self._body(block)

        def run(frame: Frame) -> Any:
            for statement in statements:
                if (signal := statement(frame)) is not None:
                    return signal
            return None

        return statements[0] if len(statements) == 1 else run, cost

    def _binder(self, pattern: tree.Pattern, line: int) -> Callable[[Frame, Any], None]:
        self._expressions.cost += 1
        if isinstance(pattern, str):

            def bind(frame: Frame, value: Any) -> None:
                frame[pattern] = value

            return bind
        self._expressions.cost += 2
        parts = [self._binder(part, line) for part in pattern]

        def unpack(frame: Frame, value: Any) -> None:
            if type(value) not in SEQUENCES or len(value) != len(parts):
                raise AlienError(line, f"this value cannot be unpacked into {len(parts)} names")
            for position, part in enumerate(parts):
                part(frame, value[position])

        return unpack

    def _assign(self, node: tree.Assign) -> Code:
        values = [self._expressions.compile(value) for value in node.values]
        name, value = node.pattern, values[0]
        if isinstance(name, str):

            def assign(frame: Frame) -> None:
                frame[name] = value(frame)

            return assign
        bind = self._binder(node.pattern, node.line)
        if len(values) == 1:
            return lambda frame: bind(frame, value(frame))
        left, right, second = node.pattern[0], node.pattern[1], values[1]
        if len(values) == 2 and isinstance(left, str) and isinstance(right, str):

            def assign_both(frame: Frame) -> None:
                frame[left], frame[right] = value(frame), second(frame)

            return assign_both
        return lambda frame: bind(frame, [each(frame) for each in values])

    def _deliver(self, node: tree.Deliver) -> Code:
        if node.value is None:
            return lambda frame: _DELIVERED_NONE
        value = self._expressions.compile(node.value)
        return lambda frame: _DELIVERED_NONE if (result := value(frame)) is None else result

    def _branch(self, node: tree.Branch) -> Code:
        conditions = [self._expressions.compile(condition) for condition, _ in node.arms]
        bodies = [self._block(body) for _, body in node.arms]
        default, default_cost = self._block(node.default)
        self._expressions.cost += len(conditions) - 1 + max(default_cost, *(cost for _, cost in bodies))
        arms = [(condition, body) for condition, (body, _) in zip(conditions, bodies, strict=True)]
        if len(arms) == 1 and not node.default:
            holds, then = arms[0]
            return lambda frame: then(frame) if holds(frame) else None

        def branch(frame: Frame) -> Any:
            for condition, body in arms:
                if condition(frame):
                    return body(frame)
            return default(frame)

        return branch

    def _sweep(self, node: tree.Sweep) -> Code:
        expressions, meter, line = self._expressions, self._meter, node.line
        sequence = expressions.compile(node.sequence)
        before = expressions.cost
        bind = self._binder(node.pattern, line)
        body, cost = self._body(node.body)
        cost += expressions.cost - before

        def sweep(frame: Frame) -> Any:
            items = sequence(frame)
            if type(items) not in SEQUENCES:
                raise AlienError(line, "SWEEP needs a list, a tuple or a string")
            for item in items:
                meter.steps -= cost
                if meter.steps < 0:
                    raise AlienError(line, OUT_OF_STEPS)
                bind(frame, item)
                for statement in body:
                    if (signal := statement(frame)) is not None:
                        if signal is _BYPASS:
                            break
                        return None if signal is _CEASE else signal
            return None

        return sweep

    def _while(self, node: tree.While) -> Code:
        expressions, meter, line = self._expressions, self._meter, node.line
        before = expressions.cost
        condition = expressions.compile(node.condition)
        body, cost = self._body(node.body)
        cost += 1 + expressions.cost - before

        def loop(frame: Frame) -> Any:
            while condition(frame):
                meter.steps -= cost
                if meter.steps < 0:
                    raise AlienError(line, OUT_OF_STEPS)
                for statement in body:
                    if (signal := statement(frame)) is not None:
                        if signal is _BYPASS:
                            break
                        return None if signal is _CEASE else signal
            return None

        return loop

    def _craft(self, node: tree.Craft) -> Code:
        meter, name, arity = self._meter, node.name, len(node.parameters)
        self._expressions.cost += _CALL_STEPS
        self._expressions.scopes.append(node.own_names)
        body, cost = self._body(node.body)
        self._expressions.scopes.pop()
        cost += _CALL_STEPS
        parameters = list(enumerate(node.parameters))

        def craft(outer: Frame) -> None:
            def enter(values: list[Any]) -> Any:
                meter.steps -= cost
                if meter.steps < 0:
                    raise LimitReached(OUT_OF_STEPS)
                if not meter.depth:
                    raise LimitReached(f"calls are nested more than {CALL_DEPTH} deep")
                frame = {OUTER: outer}
                for position, parameter in parameters:
                    frame[parameter] = values[position]
                meter.depth -= 1
                for statement in body:
                    if (result := statement(frame)) is not None:
                        break
                meter.depth += 1
                return None if result is _DELIVERED_NONE else result

            outer[name] = Function(arity, enter)

        return craft
