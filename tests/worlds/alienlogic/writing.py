"""Proofs for the tests: by hand, and at random with no regard for scope or for new constants."""

import re

from offworld.core.streams import Key
from offworld.worlds.alienlogic import VERSIONS, WORLD
from offworld.worlds.alienlogic.calculus.formulas import BOT, binary, instantiate, negation, subformulas
from offworld.worlds.alienlogic.calculus.names import INFERENCES
from offworld.worlds.alienlogic.calculus.notation import parse_formula, show
from offworld.worlds.alienlogic.checker import check_text

_STEPS = [rule for rule in INFERENCES if rule != "OR_E"] + ["assume"] * 3 + ["EXISTS_E", "NOT_E", "NOT_I"] * 2

SUBJECT = VERSIONS[0].subject


def lab(number, split="all"):
    return SUBJECT.generate(Key().seed(SUBJECT.id, number), "generated", split)


def generated_lab(level, number=1, split="all"):
    return WORLD.lab(Key().seed(WORLD.id, number), WORLD.resolve({"level": level, "split": split}))


def proof(rows, premises=None, goal=None):
    """Rows are separated by semicolons. The header is what they state and end on, unless it is given."""
    rows = [row.strip() for row in rows.split(";")]
    formulas = [row.partition("[")[0].strip("| ") for row in rows]
    if premises is None:
        premises = ", ".join(formula for formula, row in zip(formulas, rows, strict=True) if "[premise]" in row)
    numbered = [f"{number}. {row}" for number, row in enumerate(rows, 1)]
    return "\n".join(["PROOF", f"premises: {premises}", f"goal: {goal or formulas[-1]}", *numbered, "END"])


def ramble(stream, premises, stock, constants, rules, tries):
    """The lines of a proof that grows by every random step that the checker lets through."""
    rows = [f"{show(premise)} [premise]" for premise in premises]
    lines = check_text(proof(";".join(rows)), rules).lines
    for _ in range(tries):
        more = _cases(stream, lines) if stream.chance(6) else _one_row(stream, lines, stock, constants)
        if more:
            verdict = check_text(proof(";".join(rows + more)), rules)
            if verdict.code in (None, "GOAL"):
                rows += more
                lines = verdict.lines
    return lines


def _one_row(stream, lines, stock, constants):
    step = _step(stream, lines, stock, constants)
    if not step or len(step[0]) > 120:
        return []
    formula, reason = step
    moves = (1, 1, 0) if reason == "assume" else (-1, -1, -1, -2, 0) if "-" in reason else (0, 0, 0, 0, -1)
    return [f"{'| ' * (lines[-1].depth + stream.choice(moves))}{show(formula)} [{reason}]"]


def _cases(stream, lines):
    """OR_E needs two boxes that agree, which single steps hardly ever make. Both restate some line, in scope or not."""
    disjunctions = [line for line in lines if line.formula.op == "OR"]
    if not disjunctions:
        return []
    major, bars, n = stream.choice(disjunctions), "| " * lines[-1].depth, len(lines)
    left, right = show(major.formula.left), show(major.formula.right)
    other = stream.choice(lines)
    kept, source = stream.choice(((left, n + 1), (right, n + 3), (show(other.formula), other.number)))
    boxes = [f"{bars}| {row}" for side in (left, right) for row in (f"{side} [assume]", f"{kept} [reit {source}]")]
    return [*boxes, f"{bars}{kept} [OR_E {major.number}, {n + 1}-{n + 2}, {n + 3}-{n + 4}]"]


def _step(stream, lines, stock, constants):
    def pick(test=lambda _: True):
        fitting = [line for line in lines if test(line)]
        return stream.choice(fitting[-3:] if stream.chance(50) else fitting) if fitting else lines[0]

    def shaped(op):
        return pick(lambda line: line.formula.op == op)

    def holding(formula):
        return pick(lambda line: line.formula == formula)

    a, b, last, other = pick(), pick(), lines[-1], stream.choice(stock)
    start, constant = pick(lambda line: line.rule == "assume"), stream.choice(constants)
    rule = stream.choice(_STEPS)
    major = shaped("NOT" if rule == "DNE" else rule.partition("_")[0])
    whole, at = major.formula, major.number
    if "_E" in rule and whole.op != rule.partition("_")[0]:
        return None
    match rule:
        case "assume":
            some = shaped("EXISTS").formula
            cases = [instantiate(some, constant)] * 2 if some.op == "EXISTS" else []
            return stream.choice([other, negation(a.formula), *cases]), rule
        case "reit":
            return a.formula, f"reit {a.number}"
        case "AND_I":
            return binary("AND", a.formula, b.formula), f"AND_I {a.number}, {b.number}"
        case "AND_E1" | "AND_E2":
            return whole.left if rule == "AND_E1" else whole.right, f"{rule} {at}"
        case "OR_I1" | "OR_I2":
            return binary("OR", *(a.formula, other)[:: 1 if rule == "OR_I1" else -1]), f"{rule} {a.number}"
        case "IMPL_I":
            end = stream.choice((last, last, a))
            return binary("IMPL", start.formula, end.formula), f"IMPL_I {start.number}-{end.number}"
        case "IMPL_E" | "NOT_E":
            return whole.right if rule == "IMPL_E" else BOT, f"{rule} {at}, {holding(whole.left).number}"
        case "NOT_I":
            return negation(start.formula), f"NOT_I {start.number}-{holding(BOT).number}"
        case "BOT_E":
            return other, f"BOT_E {at}"
        case "DNE":
            return (whole.left.left, f"DNE {at}") if whole.startswith("NOT(NOT(") else None
        case "LEM":
            return binary("OR", other, negation(other)), rule
        case "FORALL_E":
            return instantiate(whole, constant), f"FORALL_E {at}"
        case "EXISTS_E":
            return last.formula, f"EXISTS_E {at}, {start.number}-{last.number}"
    body = re.sub(rf"\b{constant}\b", lambda found: "w" if stream.chance(80) else found[0], show(a.formula))
    return parse_formula(f"{rule[:-2]}(w, {body})"), f"{rule} {a.number}"


def closed_parts(formulas, constants):
    """The formulas' closed subformulas, and those of their instances."""
    found = {}
    waiting = list(formulas)
    for formula in waiting:
        for part in subformulas(formula):
            if not part.loose and part not in found:
                found[part] = None
                waiting += [instantiate(part, name) for name in constants if part.op in ("FORALL", "EXISTS")]
    return list(found)
