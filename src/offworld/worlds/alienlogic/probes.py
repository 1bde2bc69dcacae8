"""What a probe is, what comes back, and how short proofs are joined into one."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import cycle, groupby

from offworld.core.streams import Stream
from offworld.exploration.lab import ProbeResult
from offworld.worlds.alienlogic.calculus.lines import Line, rows
from offworld.worlds.alienlogic.calculus.names import INFERENCES
from offworld.worlds.alienlogic.calculus.notation import show
from offworld.worlds.alienlogic.checker import Verdict, check_text
from offworld.worlds.alienlogic.patches.catalogue import PATCHES
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.specimens import specimens

PROBE_LINES = 40
STOPPED = "No later line was checked."
_FIXED_PROBES = 48
_LETTER = re.compile(r"\b[A-Wa-w]\b")
_REFUSED_LINE = re.compile(r"^line ([0-9]+): (K[0-9]+(?:, K[0-9]+)*)$", re.MULTILINE)


def reply(verdict: Verdict) -> str:
    """What a player may know of a verdict: a patch's code, and never its reason."""
    if verdict.accepted:
        return "ACCEPTED"
    hidden = verdict.refusals[:-1] if verdict.mistake else verdict.refusals
    written = ["REFUSED"]
    for number, refusals in groupby(hidden, key=lambda refusal: refusal.line):
        written.append(f"line {number}: {', '.join(sorted(refusal.code for refusal in refusals))}")
    if verdict.mistake:
        written.append(str(verdict.mistake))
    return "\n".join(written)


def codes_by_line(result: str) -> dict[int, list[str]]:
    """The patches' codes in a reply."""
    return {int(number): codes.split(", ") for number, codes in _REFUSED_LINE.findall(result)}


def probe(text: str, rules: Rules, stops_at_refusal: bool = False) -> ProbeResult:
    """Its units are the lines on which it got a ruling."""
    verdict = check_text(text, rules, PROBE_LINES)
    hidden = [refusal for refusal in verdict.refusals if refusal is not verdict.mistake]
    if stops_at_refusal and hidden and (last := hidden[0].line):
        first = verdict._replace(refusals=[refusal for refusal in hidden if refusal.line == last], mistake=None)
        return ProbeResult(f"{reply(first)}\n{STOPPED}", last)
    return ProbeResult(reply(verdict), len(verdict.lines))


def room_taken(piece: Sequence[Line]) -> int:
    """A piece of a probe starts on an odd line, as it does by itself, so that it meets the same patches."""
    return len(piece) + len(piece) % 2


def joined(pieces: Sequence[Sequence[Line]]) -> str:
    """One proof that holds them all, each with letters of its own."""
    premises, body, goal, offset = [], [], "", 0
    for number, piece in enumerate(pieces, 1):
        if offset % 2:
            offset += 1
            premises.append(f"spacer{number}")
            body.append(f"{offset}. {premises[-1]} [premise]")
        texts = [show(line.formula) for line in piece if line.rule == "premise"]
        texts += [rows(piece, offset), show(piece[-1].formula)]
        *own_premises, own_rows, goal = (_LETTER.sub(rf"\g<0>{number}", text) for text in texts)
        premises += own_premises
        body.append(own_rows)
        offset += len(piece)
    return "\n".join(("PROOF", f"premises: {', '.join(premises)}", f"goal: {goal}", *body, "END"))


@cache
def fixed_probes() -> tuple[str, ...]:
    """Specimens of every rule in turn. Some take a way round, or no probe would show that one can work."""
    stream = Stream(0, "fixed probes")
    supplies = {rule: specimens(rule, "fixed") for rule in INFERENCES}
    detours = Rules(patch for patch in PATCHES.values() if not patch.is_cut and not patch.reserved)
    probes: list[str] = []
    pieces: list[list[Line]] = []
    rules = cycle(INFERENCES)
    while len(probes) < _FIXED_PROBES:
        specimen = next(supplies[rule := next(rules)])
        piece = specimen.plain
        refusing = [patch for patch in detours.in_the_way(piece) if patch.rule == rule]
        if len(probes) >= _FIXED_PROBES // 4 and refusing and stream.chance(50):
            piece = specimen.lines(Rules((stream.choice(refusing),))) or piece
        if sum(map(room_taken, pieces)) + len(piece) > PROBE_LINES:
            probes.append(joined(pieces))
            pieces = []
        pieces.append(piece if len(piece) <= PROBE_LINES else specimen.plain)
    return tuple(probes)
