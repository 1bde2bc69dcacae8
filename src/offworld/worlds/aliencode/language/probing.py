"""Runs a program as a probe, whose length and output are rationed."""

from collections.abc import Mapping
from itertools import count
from typing import Any

from offworld.exploration.lab import ProbeResult
from offworld.worlds.aliencode.language import tree
from offworld.worlds.aliencode.language.errors import AlienError, LimitReached
from offworld.worlds.aliencode.language.limits import PROBE_LINES, Meter
from offworld.worlds.aliencode.language.machine import Machine
from offworld.worlds.aliencode.language.operations import Behaviour
from offworld.worlds.aliencode.language.output import OutputFull, ProbeOutput
from offworld.worlds.aliencode.language.parser import parse_lines
from offworld.worlds.aliencode.language.source import program_lines
from offworld.worlds.aliencode.language.vocabulary import SIGNATURES

SILENT = "[Nothing was printed.]"


def probe(text: str, behaviours: Mapping[str, Behaviour], output: ProbeOutput | None = None) -> ProbeResult:
    try:
        return run_probe(read_probe(text), behaviours, output)
    except AlienError as error:
        return ProbeResult(str(error), 0)


def rationed(behaviours: Mapping[str, Behaviour], most_calls: int | None) -> Mapping[str, Behaviour]:
    """The behaviours for one probe, which ends once it has run `most_calls` operations besides EMIT."""
    if most_calls is None:
        return behaviours
    calls = count(1)

    def counted(behave: Behaviour) -> Behaviour:
        def call(meter: Meter, *operands: Any) -> Any:
            if next(calls) > most_calls:
                raise LimitReached(f"a probe runs at most {most_calls} operations besides EMIT")
            return behave(meter, *operands)

        return call

    return {name: counted(each) if name in SIGNATURES and name != "EMIT" else each for name, each in behaviours.items()}


def stopped(output: ProbeOutput) -> str:
    return f"[Stopped: a probe prints at most {output.most_units} units and {output.most_characters} characters.]"


def read_probe(text: str) -> tree.Block:
    lines = program_lines(text)
    counted = [number for number, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "#")]
    if len(counted) > PROBE_LINES:
        raise AlienError(counted[PROBE_LINES], f"a probe has at most {PROBE_LINES} lines of code")
    return parse_lines(lines)


def run_probe(
    program: tree.Block, behaviours: Mapping[str, Behaviour], output: ProbeOutput | None = None
) -> ProbeResult:
    output = output or ProbeOutput()
    ending = []
    try:
        Machine(behaviours, output).run(program, {})
    except OutputFull:
        ending = [stopped(output)]
    except AlienError as error:
        ending = [str(error)]
    lines = ending if output.is_empty else [output.text, *ending]
    return ProbeResult("\n".join(lines or [SILENT]), output.units)
