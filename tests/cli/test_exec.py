import io
import sys

import pytest

from tests.support.command import offworld


@pytest.fixture
def program(tmp_path):
    path = tmp_path / "probe.alien"
    path.write_bytes(b"\xef\xbb\xbfEMIT(100)\r\n")
    return path


@pytest.mark.parametrize(
    ("flags", "printed"), [((), "100"), (("--rules", "demo"), "107"), (("--rules", "classic"), "127")]
)
def test_it_prints_the_output_under_the_rules(program, flags, printed):
    assert offworld("exec", program, *flags) == (0, f"{printed}\n", "")


def test_a_dash_reads_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"EMIT('hi')")))
    assert offworld("exec", "-") == (0, "hi\n", "")


def test_an_error_in_the_program_follows_its_output(program):
    program.write_text("EMIT(1)\nEMIT(x)")
    assert offworld("exec", program) == (1, "1\n", "Error on line 2: the name 'x' has no value.\n")


def test_mistakes_in_the_call_are_named(program):
    binary = program.with_suffix(".bin")
    binary.write_bytes(b"\xff\xfe")
    for arguments, words in (
        ((program, "--rules", "alien"), "manual, demo, classic or a seed"),
        ((program.with_name("missing"),), "Cannot read"),
        ((program.parent,), "Cannot read"),
        ((binary,), "not UTF-8"),
    ):
        ran = offworld("exec", *arguments)
        assert (ran.status, ran.out) == (2, "")
        assert words in ran.err
