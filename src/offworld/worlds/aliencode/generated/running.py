"""Runs programs under generated rules, and charges a probe for the operations that it runs."""

from typing import Any

from offworld.exploration.lab import ProbeResult
from offworld.worlds.aliencode.generated.operations import OPERATIONS, Call
from offworld.worlds.aliencode.generated.rules import Rules, result_of
from offworld.worlds.aliencode.language.errors import LimitReached
from offworld.worlds.aliencode.language.limits import Meter
from offworld.worlds.aliencode.language.operations import MANUAL, Behaviour
from offworld.worlds.aliencode.language.output import ProbeOutput
from offworld.worlds.aliencode.language.probing import probe
from offworld.worlds.aliencode.language.vocabulary import SIGNATURES

PROBE_VALUES = 200
PROBE_CHARACTERS = 2000


class Run:
    """The behaviours for one run of one program. With an `allowance`, it ends at the first call beyond that.

    `latest` holds each operation's latest call that the rules cover.
    """

    def __init__(self, rules: Rules, allowance: int | None = None) -> None:
        self.spent = 0
        self._rules, self._allowance = rules, allowance
        self.latest: dict[str, Call] = {}
        self.behaviours = MANUAL | {name: self._behaviour(name) for name in OPERATIONS}

    def _behaviour(self, name: str) -> Behaviour:
        covered = OPERATIONS[name].operands

        def behave(meter: Meter, *given: Any) -> Any:
            if self.spent == self._allowance:
                raise LimitReached("no calls are left in your budget")
            self.spent += 1
            operands = given[0] if SIGNATURES[name].most is None else given
            if not (isinstance(operands, list | tuple) and len(operands) == len(covered.names)):
                return MANUAL[name](meter, *given)
            if not covered.covers(*operands):
                return MANUAL[name](meter, *given)
            # A list may be changed after the call, and a rule remembers it as it was.
            held = tuple(list(each) if isinstance(each, list) else each for each in operands)
            call = self.latest[name] = Call.after(self.latest.get(name), name, held)
            result = result_of(self._rules, call)
            return result if isinstance(result, int) else meter.admit(result)

        return behave


def priced_probe(text: str, rules: Rules, allowance: int | None) -> ProbeResult:
    run = Run(rules, allowance)
    return ProbeResult(probe(text, run.behaviours, ProbeOutput(PROBE_VALUES, PROBE_CHARACTERS)).text, run.spent)
