"""Writes derivations out as lines, and takes the way round that each refusing patch names."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from offworld.worlds.alienlogic.calculus.formulas import Formula, binary
from offworld.worlds.alienlogic.calculus.lines import Box, Line
from offworld.worlds.alienlogic.calculus.mistakes import MAX_DEPTH, MAX_FORMULA
from offworld.worlds.alienlogic.calculus.names import EITHER_ORDER
from offworld.worlds.alienlogic.patches.patch import Move, Way
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.prover import rewrites
from offworld.worlds.alienlogic.prover.effort import Effort, Exhausted
from offworld.worlds.alienlogic.prover.terms import Case, Term, excluded_middle, given

Plan = tuple[Move, ...]

_MOST_PLANS = 40
_MOST_NESTED_STEPS = 70
_MOST_NESTED_REWRITES = 6
_REWRITES = frozenset((Way.SINK, Way.LEMMA, Way.WRAP, Way.REPLACE))


class _Blocked(Exception):
    """No way round was found for a step."""


class _NeedsLemma(Exception):
    """The proof must start again, with this term at its top."""

    def __init__(self, term: Term) -> None:
        self.term = term


class _Mark(NamedTuple):
    length: int
    opener: Line | None
    scope: dict[Formula, Line]


def lay_out(premises: Iterable[Formula], term: Term, rules: Rules, steps: int = 1500) -> list[Line] | None:
    """The lines of a proof that these rules accept, if one is found by trying at most `steps` lines."""
    effort, stated = Effort(steps), tuple(dict.fromkeys(premises))
    lemmas: list[Term] = []
    while True:
        try:
            writer = _Writer(stated, rules, effort)
            for lemma in lemmas:
                writer.derive(lemma)
            writer.end_on(writer.derive(term))
        except _NeedsLemma as need:
            if any(need.term.formula == lemma.formula for lemma in lemmas):
                return None
            lemmas.insert(0, need.term)
        except (_Blocked, Exhausted):
            return None
        else:
            return writer.lines


class _Writer:
    def __init__(self, premises: Sequence[Formula], rules: Rules, effort: Effort) -> None:
        self.rules = rules
        self.effort = effort
        self.lines: list[Line] = []
        self.opener: Line | None = None
        self.scope: dict[Formula, Line] = {}
        self.nesting = 0
        self.rewriting: list[tuple[Way, str, Formula]] = []
        # A box is written again for each plan of the steps around it, so its own steps remember what worked.
        self.worked: dict[tuple[str, Formula], Plan] = {}
        # Safe to assume anywhere, as none of them holds a constant that must be new.
        self.truths = [*map(given, sorted(premises, key=len)[:2]), rewrites.TRUTH]
        for premise in premises:
            self.write(premise, "premise")

    def write(self, formula: Formula, rule: str, cited: Sequence[Line] = (), boxes: Sequence[Box] = ()) -> Line:
        self.effort.spend()
        line = Line(self.lines[-1] if self.lines else None, self.opener, formula, rule, cited, boxes)
        self.lines.append(line)
        self.scope[formula] = line
        return line

    def mark(self) -> _Mark:
        return _Mark(len(self.lines), self.opener, self.scope.copy())

    def erase_to(self, mark: _Mark) -> None:
        while len(self.lines) > mark.length:
            for cited in self.lines.pop().cited:
                cited.cited_by.pop()
        self.opener, self.scope = mark.opener, mark.scope.copy()

    def derive(self, term: Term) -> Line:
        """A line in scope with the term's formula. Nothing is written that is in scope already."""
        waiting = [term]
        while waiting:
            current = waiting[-1]
            if current.formula in self.scope:
                waiting.pop()
            elif missing := [each for each in current.inputs if each.formula not in self.scope]:
                waiting.append(missing[0])
            elif current.rule == "given":
                raise _Blocked
            else:
                self.place(current)
        return self.scope[term.formula]

    def end_on(self, line: Line) -> None:
        if line is not self.lines[-1] or line.rule == "assume":
            mark = self.mark()
            try:
                self.restate(line)
            except _Blocked:
                self.erase_to(mark)
                if line is not self.lines[-1]:
                    raise

    def restate(self, line: Line) -> Line:
        self.scope[line.formula] = line
        return self.place(Term("reit", line.formula, given(line.formula)))

    def place(self, term: Term) -> Line:
        """Writes a step whose inputs are in scope."""
        # Ways round can feed on each other and double a formula each time, which the count of lines would not notice.
        if self.nesting >= _MOST_NESTED_STEPS or len(term.formula) > MAX_FORMULA:
            raise _Blocked
        self.nesting += 1
        try:
            return self.arrange(term) if self.rules.on(term.rule) else self.attempt(term, ())
        finally:
            self.nesting -= 1

    def arrange(self, term: Term) -> Line:
        """Tries the shortest plans first. A refused plan grows by the moves that the refusing patch names."""
        mark, key = self.mark(), (term.rule, term.formula)
        plans: list[Plan] = [self.worked[key], ()] if term.cases and self.worked.get(key) else [()]
        ways: dict[Way, None] = {}
        for plan in plans:
            try:
                line = self.attempt(term, plan)
            except _Blocked:
                self.erase_to(mark)
                continue
            offers = [patch.ways(line) for patch in self.rules.on(term.rule) if patch.refuses(line)]
            if not offers:
                self.worked[key] = plan
                return line
            self.erase_to(mark)
            if needed := [move.way for offer in offers for move in offer if move.way in _REWRITES]:
                ways.update(dict.fromkeys(needed))
            elif len(plans) < _MOST_PLANS:
                plans += [(*plan, move) for move in offers[0]]
        return self.rewrite(term, ways)

    def attempt(self, term: Term, plan: Plan) -> Line:
        cited = [self.scope[each.formula] for each in term.inputs]
        if term.rule in EITHER_ORDER and cited[0].number > cited[1].number:
            cited.reverse()
        boxes: list[Box] = []
        if term.cases:
            if Move(Way.COPY_EARLY) in plan:
                cited[0] = self.restate(cited[0])
            step = -1 if Move(Way.FLIP) in plan else 1
            for which, case in list(enumerate(term.cases))[::step]:
                if boxes and Move(Way.SEPARATE) in plan:
                    self.pad(0)
                boxes.append(self.box(case, [move.way for move in plan if move.which == which]))
            boxes = boxes[::step]
        for way, which in plan:
            if way is Way.SWAP and term.rule in EITHER_ORDER:
                cited.reverse()
            elif way is Way.COPY:
                cited[which] = self.restate(cited[which])
            elif way is Way.TOUCH:
                self.restate(cited[which])
            elif way is Way.PAD:
                self.pad(which)
        return self.write(term.formula, term.rule, cited, boxes)

    def box(self, case: Case, ways: Sequence[Way]) -> Box:
        around, scope = self.opener, self.scope
        self.scope = scope.copy()
        self.opener = first = self.write(case.assumption, "assume")
        if first.depth > MAX_DEPTH:
            raise _Blocked
        for _ in range(ways.count(Way.ECHO)):
            self.restate(first)
        self.end_on(self.derive(case.body))
        for way in ways:
            if way is Way.RESTATE:
                self.restate(self.lines[-1])
            elif way is Way.REBUILD:
                self.rewrite(Term("reit", case.body.formula), (Way.REPLACE,))
        self.opener, self.scope = around, scope
        return Box(first, self.lines[-1])

    def pad(self, style: int) -> None:
        if not self.scope:
            self.first_of((excluded_middle(rewrites.TRUTH.formula.left), rewrites.TRUTH))
            return
        # The oldest line in scope is the least likely to be one that the step is about.
        line = next(iter(self.scope.values()))
        if style == 0:
            self.restate(line)
            return
        # These take no way round of their own, since that could be more padding without end.
        op, rule, cited = ("OR", "OR_I1", [line]) if style == 1 else ("AND", "AND_I", [line, line])
        if self.rules.breaches([self.write(binary(op, line.formula, line.formula), rule, cited)]):
            raise _Blocked

    def rewrite(self, term: Term, ways: Iterable[Way]) -> Line:
        for way in ways:
            visit = (way, term.rule, term.formula)
            if visit in self.rewriting or len(self.rewriting) >= _MOST_NESTED_REWRITES:
                continue
            self.rewriting.append(visit)
            try:
                return self.first_of(self.alternatives(term, way))
            except _Blocked:
                continue
            finally:
                self.rewriting.pop()
        raise _Blocked

    def alternatives(self, term: Term, way: Way) -> Iterable[Term]:
        if way is Way.LEMMA:
            theorem, use = rewrites.lemma(term)
            if theorem.formula not in self.scope:
                raise _NeedsLemma(theorem)
            return (use,)
        if way is Way.REPLACE:
            return rewrites.replaced(term)
        return (rewrites.sunk if way is Way.SINK else rewrites.wrapped)(term, self.truths)

    def first_of(self, terms: Iterable[Term]) -> Line:
        """Writes the first of these that can be written, even if its formula is in scope already."""
        mark = self.mark()
        for term in terms:
            try:
                for each in term.inputs:
                    self.derive(each)
                return self.place(term)
            except _Blocked:
                self.erase_to(mark)
        raise _Blocked
