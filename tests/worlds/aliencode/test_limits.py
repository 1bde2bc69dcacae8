import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offworld.core.streams import Stream
from offworld.worlds.aliencode import run
from offworld.worlds.aliencode.language import limits
from offworld.worlds.aliencode.language.machine import execute
from offworld.worlds.aliencode.language.vocabulary import RESERVED_WORDS, SIGNATURES
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE
from offworld.worlds.aliencode.rules import Rules

pytestmark = pytest.mark.slow

SELF = "SET a AS STRAND()\nANNEX(a, a)\n"
SHARED = "SET a, b AS 1, 1\nSWEEP i IN EXTENT(60): SET a, b AS KNOT(a, a), KNOT(b, b)\n"
RUNAWAYS = {
    "WHILE YES: SET x AS 1": "steps",
    "CRAFT f(n): DELIVER f(n)\nf(1)": "calls are nested",
    "CRAFT f(n): DELIVER STRAIN(f, KNOT(n))\nf(1)": "calls are nested",
    "EMIT(COIL(9, COIL(9, 9)))": "too large",
    "SET x AS 2\nWHILE YES: SET x AS PARE(x, x)": "too large",
    "SET x AS 2.0\nWHILE YES: SET x AS PARE(x, x)": "too large",
    "SET a AS STRAND(1)\nWHILE YES: SET a AS SHATTER(a, a)": "items and characters",
    "SET a AS 'a'\nWHILE YES: SET a AS FUSE(a, a)": "items and characters",
    "EMIT(PARE(STRAND(1), COIL(10, 12)))": "items and characters",
    "EMIT(EXTENT(COIL(10, 30)))": "items and characters",
    "SET n AS COIL(2, 2000)\nEXTENT(n, SHATTER(n, 1000000))": "items and characters",
    "EMIT(PARE(STRAND(COIL(2, 2000)), 100000))": "steps",
    "SET a AS PARE(STRAND(0), 900000)\nWHILE YES: SOME_OF(a)": "steps",
    "SET n AS COIL(2, 2000)\nWHILE YES: COIL(1, n)": "steps",
    "WHILE YES: EMIT('words')": "printed more than",
    SELF + "EMIT(a)": "holds itself",
    SELF + "AKIN(a, STRAND(a))": "holds itself",
    SHARED + "AKIN(a, b)": "steps",
    SHARED + "ORDER(KNOT(a, b))": "steps",
    "SET a AS 1\nSWEEP i IN EXTENT(50000): SET a AS KNOT(a)\nFUSE(a)": "nested too deeply",
    "EMIT(" + "(" * 10_000 + "1" + ")" * 10_001: "brackets are nested",
    "f" + "()" * 10_000: "brackets are nested",
    "SET " + "(" * 10_000 + "a": "brackets are nested",
    "".join(" " * depth + "UPON YES:\n" for depth in range(100)): "blocks are nested",
    "EMIT(" + "9" * 5000 + ")": "too large",
    "EMIT(1e999)": "too large",
    "EMIT(1)\n" * 1_250_000: "longer than",
}


@pytest.mark.parametrize("program", RUNAWAYS, ids=lambda program: program[-30:])
def test_a_runaway_program_meets_a_limit(program):
    assert RUNAWAYS[program] in run(program).error


def test_a_long_loop_is_within_the_limits():
    loop = "SET i, t AS 0, 0\nWHILE UNDER(i, 100000):\n  SET t AS SHATTER(t, i)\n  SET i AS SHATTER(i, 1)\nEMIT(t)"
    assert run(loop) == (str(sum(range(100_000))), None)


def deepest_program(calls):
    blocks, brackets = limits.BLOCK_DEPTH - 2, limits.BRACKET_DEPTH - 2
    opening = "".join(" " * depth + "SWEEP c IN 'a':\n" for depth in range(1, blocks + 1))
    call = "RIFT(0, " * brackets + "f(WEAVE(n, 1))" + ")" * brackets
    body = f" UPON AKIN(n, 1): DELIVER 'bottom'\n{opening}{' ' * (blocks + 1)}DELIVER {call}"
    return f"CRAFT f(n):\n{body}\nEMIT(f({calls}))"


def test_the_call_depth_does_not_depend_on_the_callers_stack():
    def from_depth(frames, program):
        return from_depth(frames - 1, program) if frames else run(program)

    limit = sys.getrecursionlimit()
    for frames in (0, limit - 150):
        assert from_depth(frames, deepest_program(limits.CALL_DEPTH)) == ("bottom", None)
        assert "calls are nested" in from_depth(frames, deepest_program(limits.CALL_DEPTH + 1)).error
    assert sys.getrecursionlimit() == limit


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on address space.")
def test_the_limits_hold_under_a_memory_cap_and_a_low_recursion_limit():
    hoards = [
        "SET a AS STRAND(1)\nWHILE YES: SET a AS SHATTER(a, a)",
        "SET a AS STRAND()\nWHILE YES: ANNEX(a, INDEX(EXTENT(1000, 9000)))",
        "SET a, n AS 0, COIL(2, 2000)\nWHILE YES: SET a AS KNOT(a, SHATTER(n, 1))",
        "CRAFT f(g):\n  CRAFT h(): DELIVER g\n  DELIVER h\nSET a AS 1\nWHILE YES: SET a AS f(a)",
        deepest_program(300),
    ]
    script = (
        "import resource, sys\nresource.setrlimit(resource.RLIMIT_AS, (500 << 20, 500 << 20))\n"
        "from offworld.worlds.aliencode import run\nsys.setrecursionlimit(30)\n"
        f"for program in {hoards!r}: print(run(program).error)"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert [line.startswith("Error on line") for line in printed.splitlines()] == [True] * len(hoards)


FRAGMENTS = [*sorted(RESERVED_WORDS), *"(),:#\"'\\-.\t\r\n", "\n  ", " ", "x", "f", "1", "2.5", "```", "\u00b2", "\x00"]


@settings(max_examples=300)
@given(st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_any_text_gets_a_result_or_an_aliencode_error(lab, text):
    error = run(text, "classic").error
    assert error is None or error.startswith("Error on line ")
    assert len(lab.probe(text).text.encode()) < 9000
    assert not any(lab.grade(task, text).right for task in lab.tasks[:8])
    assert not lab.grade_report(text).found


OPERANDS = ["0", "3", "-2", "2.5", "1e299", "YES", "''", "'ab%s'", "STRAND()", "xs", "KNOT(1, 'a')", "loop", "f", "big"]
OPERANDS += ["GAUGE", "EMIT", "none"]
SETTING = (
    "CRAFT f(x): DELIVER x\nCRAFT nothing(): DELIVER\nSET none, xs, loop AS nothing(), STRAND(3, 1, 2), STRAND()\n"
    f"ANNEX(loop, loop)\nSET big AS {'9' * 600}\n"
)


def test_every_change_answers_odd_operands_with_a_value_or_an_aliencode_error():
    stream = Stream(1, "operands")
    outcomes = set()
    for change in CATALOGUE.kind_of:
        if signature := SIGNATURES.get(change.target):
            for _ in range(12):
                count = stream.between(signature.least, signature.most or 3)
                call = f"{change.target}({', '.join(stream.choice(OPERANDS) for _ in range(count))})"
                outcome = execute(f"{SETTING}EMIT({call})", Rules((change,)).behaviours)
                assert " at 0x" not in outcome.output and "inf" not in outcome.output, call
                outcomes.add(outcome.error is None)
    assert outcomes == {True, False}
