"""A probe holds several short proofs, and pays for each line of a gated rule that gets a ruling."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from offworld.core.streams import Stream
from offworld.exploration.lab import Evidence, ProbeResult
from offworld.worlds.alienlogic.calculus.lines import Line, rows
from offworld.worlds.alienlogic.calculus.mistakes import Mistake
from offworld.worlds.alienlogic.calculus.names import parse_justification
from offworld.worlds.alienlogic.calculus.notation import parse_formula
from offworld.worlds.alienlogic.calculus.reader import Row, Script, tidy
from offworld.worlds.alienlogic.calculus.textbook import Refusal, read_rows
from offworld.worlds.alienlogic.generated.conditions import Level, Use, use_of
from offworld.worlds.alienlogic.generated.gates import GATED, Gate, draw_gate
from offworld.worlds.alienlogic.generated.routes import Trial, trial_lines
from offworld.worlds.alienlogic.patches.rules import Rules

PROBE_PROOFS = 24
PROBE_LINES = 400

# With `PROBE_PROOFS`, this keeps a result within one page.
_LONGEST_REASON = 320
_LIKE_A_LINE = re.compile(r"^\W*+[0-9]|\[")
_FIRST = re.compile(r"\W*+0*1(?![0-9])")
_RULING = re.compile(r"^proof ([0-9]+): (?:ACCEPTED|(REFUSED|STOPPED|ERROR) at line ([0-9]+))", re.MULTILINE)


def probe(text: str, rules: Rules, allowance: int | None = None) -> ProbeResult:
    try:
        proofs = _proofs(text)
    except Mistake as mistake:
        return ProbeResult(f"ERROR: {mistake.code}. {mistake.reason}", 0)
    results, spent = [], 0
    for number, proof in enumerate(proofs, 1):
        lines, mistake_made = _read(proof)
        result = _error(mistake_made) if mistake_made else "ACCEPTED"
        for line in (line for line in lines if line.rule in GATED):
            if spent == allowance:
                result = f"STOPPED at line {line.number}, which was not checked: your budget is used up."
                break
            spent += 1
            if rules.breaches([line]):
                result = f"REFUSED at line {line.number}"
                break
        results.append(f"proof {number}: {result}")
    return ProbeResult("\n".join(results), spent)


def observations(evidence: Evidence) -> Iterator[tuple[Use, bool]]:
    """Each use of a gated rule that got a ruling, and whether it was refused."""
    rulings = _RULING.findall(evidence.result)
    for proof, (_, word, end) in zip(_proofs(evidence.probe) if rulings else (), rulings, strict=True):
        for line in _read(proof)[0]:
            passed = not end or line.number < int(end)
            if line.rule in GATED and (passed or (word == "REFUSED" and line.number == int(end))):
                yield use_of(line), not passed


def probe_of(proofs: Iterable[Sequence[Trial]]) -> str:
    return "\n\n".join(rows(trial_lines(trials)) for trials in proofs)


def draw_trial(stream: Stream, gate: Gate, level: Level) -> Trial:
    return Trial(gate, stream.below(3), stream.below(3)) if level.has_detours else Trial(gate)


def random_probe(stream: Stream, rules: Sequence[str], level: Level) -> str:
    """Tries each of the rules on a formula like the exam's. Only two in one proof can show what a patch remembers."""
    trials = [draw_trial(stream, draw_gate(stream, rule), level) for rule in rules]
    length = 1 + level.has_history
    return probe_of(trials[start : start + length] for start in range(0, len(trials), length))


def _proofs(text: str) -> list[list[Row]]:
    """Headers and remarks are skipped. A row that looks like a line is kept, so that its fault is reported."""
    proofs: list[list[Row]] = []
    kept = (row for row in Script("", "", tidy(text)).rows() if row[0] or _LIKE_A_LINE.search(row[4]))
    for count, row in enumerate(kept, 1):
        if not proofs or _FIRST.match(row[0] or row[4]):
            proofs.append([])
        if count > PROBE_LINES or len(proofs) > PROBE_PROOFS:
            raise Mistake("TOO_LARGE", f"A probe has at most {PROBE_PROOFS} proofs, and {PROBE_LINES} lines in all.")
        proofs[-1].append(row)
    if not proofs:
        raise Mistake("SYNTAX", "Found no proof. Write numbered lines, such as `1. AND(p, q) [premise]`.")
    return proofs


def _read(proof: Sequence[Row]) -> tuple[list[Line], Refusal | None]:
    """Its premises are whatever its lines say they are."""
    premises = []
    for _, _, formula, justification, _ in proof:
        with suppress(Mistake):
            if parse_justification(justification)[0] == "premise":
                premises.append(parse_formula(formula.rstrip()))
    return read_rows(tuple(premises), proof)


def _error(mistake: Refusal) -> str:
    reason = mistake.reason.encode()[:_LONGEST_REASON].decode(errors="ignore")
    return f"ERROR at line {mistake.line}: {mistake.code}. {reason}"
