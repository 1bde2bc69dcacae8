import pytest

from offworld.core.errors import UsageError
from offworld.worlds.aliencode import run
from offworld.worlds.aliencode.language.operations import MANUAL
from offworld.worlds.aliencode.language.probing import SILENT, probe
from offworld.worlds.aliencode.manual import manual_pages
from offworld.worlds.aliencode.rules import TARGETS
from offworld.worlds.aliencode.safeguards import UNGUARDED

STOPPED = "[Stopped: a probe prints at most 15 units and 600 characters.]"


@pytest.mark.parametrize(
    ("values", "printed"),
    [
        ("SHATTER(2, 0.5), WEAVE(2, 9), PARE(-3, 4), FRACTURE(8, 2), COIL(2, -1)", "2.5 -7 -12 4.0 0.5"),
        ("RESIDUE(-7, 3), RESIDUE(7, -3), HALVE(-7, 2), HALVE(7.5, 2)", "2 -2 -4 3.0"),
        ('SHATTER("a", "b"), PARE(2, KNOT(1)), PARE("ab", -1), STRAND("", "it\'s")', "ab (1, 1)  ['', \"it's\"]"),
        ("AKIN(1, 1.0), APART(STRAND(), KNOT()), OVER(2, 2), ATOP(2, 2)", "True True False True"),
        ('UNDER("ab", "b"), BENEATH(KNOT(1, 3), KNOT(1, 2))', "True False"),
        ("BOND(0, missing), RIFT(5, missing), BOND(1, 2), NEGATE(STRAND())", "0 5 2 True"),
        ('PLUCK("abc", -1), CARVE("abcd", 1, 99), CARVE(KNOT(1, 2), 0, -1), GAUGE("")', "c bcd (1,) 0"),
        ('NADIR(3, 1), APEX("hey"), SOME_OF(STRAND()), EVERY_OF(STRAND())', "1 y False True"),
        ('ORDER("ba"), GATHER(KNOT(1)), FUSE("a", 1, NO, STRAND("b"))', "['a', 'b'] [1] a1False['b']"),
        ('EXTENT(2), EXTENT(3, 1), INDEX("a"), PAIR("ab", KNOT(7))', "[0, 1] [] [(0, 'a')] [('a', 7)]"),
        ("STRAIN(NEGATE, STRAND(0, 1)), ANNEX(STRAND(), 1), EXPEL(STRAND(1, 2))", "[0] None 2"),
        ('"# no comment", "a\\"b", .5, 1e3, (4),', '# no comment a"b 0.5 1000.0 4'),
    ],
)
def test_operations_follow_the_manual(values, printed):
    assert run(f"EMIT({values})") == (printed, None)


@pytest.mark.parametrize(
    ("program", "printed"),
    [
        ("SET a, b, c AS 1, 2, 3\nSET a, b, c AS c, a, b\nEMIT(a, b, c)", "3 1 2"),
        ("SWEEP i, (a, b) IN INDEX(PAIR('x', 'y')): EMIT(i, a, b)", "0 x y"),
        ("UPON 0: EMIT(1)\nLEST NO: EMIT(2)\nLEST 'a': EMIT(3)\nDEFAULT: EMIT(4)", "3"),
        ("SWEEP i IN EXTENT(9):\n  UPON AKIN(i, 1): BYPASS\n  UPON AKIN(i, 3): CEASE\n  EMIT(i)", "0\n2"),
        ("CRAFT f():\n  WHILE YES:\n    SWEEP c IN 'ab': DELIVER\nEMIT(f())", "None"),
        ("CRAFT f(a):\n  CRAFT g():\n    CRAFT h(): DELIVER a\n    DELIVER h\n  DELIVER g\nEMIT(f(5)()())", "5"),
        ("SET x AS 1\nCRAFT f():\n  SET x AS 2\nf()\nEMIT(x)", "1"),
        ("SET a AS STRAND(1)\nSET b AS a\nIMPRINT(b, 0, 2)\nEMIT(a)", "[2]"),
        ("EMIT(STRAND(1,  # one\n  2,\n))", "[1, 2]"),
        ("CRAFT f(): DELIVER 1\nEMIT(f, STRAND(GAUGE), FUSE(f))", "<function> [<function>] <function>"),
        ("", ""),
    ],
)
def test_statements(program, printed):
    assert run(program) == (printed, None)


@pytest.mark.parametrize(
    ("program", "error"),
    [
        ("EMIT(1)\n\nEMIT(x)", "line 3: the name 'x' has no value"),
        ("EMIT(1 + 2)", "line 1: expected ',' or ')' but found '+'"),
        ("EMIT(- 2)", "expected a value but found '-'"),
        ("def f(x):\n    return x", "line 1: expected the end of the line but found 'f'"),
        ("print(len('a'))", "the name 'print' has no value"),
        ("EMIT(True)", "the name 'True' has no value"),
        ("SET x AS [1]", "expected a value but found '['"),
        ("SET x AS 1, 2", "SET needs one value"),
        ("SET a, b AS 'abc'", "cannot be unpacked into 2 names"),
        ("EMIT(RESIDUE('%s', 1))", "RESIDUE cannot work with these values"),
        ("EMIT(COIL(-8, 0.5))", "COIL cannot work with these values"),
        ("EMIT(CARVE('ab', ANNEX(STRAND(), 1), 1))", "CARVE cannot work with these values"),
        ("EMIT(SHATTER(1, 2, 3))", "SHATTER takes 2 values, not 3"),
        ("CRAFT GAUGE(s): DELIVER 0", "GAUGE is a word of the language"),
        ("CRAFT f(a): DELIVER a\nf()", "line 2: 'f' takes 1 value, not 0"),
        ("SET f AS 1\nf()", "'f' is not a function"),
        ("WHILE NO:\n  CRAFT f(): CEASE", "CEASE is outside any loop"),
        ("DELIVER 1", "DELIVER is outside any CRAFT"),
        ("UPON YES:\nEMIT(1)", "an indented block must follow"),
        ("EMIT(1)\n  EMIT(2)", "line 2: this line is indented wrongly"),
        ("EMIT('a)", "a string is not closed"),
        ("EMIT('\ud800')", "a string cannot hold '\\ud800'"),
        ("SWEEP x IN 3: EMIT(x)", "SWEEP needs a list"),
    ],
)
def test_errors_name_the_line_and_the_cause(program, error):
    assert error in run(program).error


def test_an_error_keeps_earlier_output_and_does_not_say_what_an_operation_does():
    by_zero, wrong_type = (run(f"EMIT('a')\nEMIT(HALVE(1, {operand}))") for operand in ("0", "'x'"))
    assert by_zero == wrong_type == ("a", "Error on line 2: HALVE cannot work with these values.")


CLEAN = "CRAFT f(n):\n    UPON n:\n        DELIVER 'a b'\nEMIT(f(1))\nEMIT(nothing)\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("    ", "\t"),
        CLEAN.replace("        ", "\t    "),
        "\ufeff" + CLEAN,
        f"```\n{CLEAN}```",
        f"~~~aliencode\n{CLEAN}~~~\n",
        f"```aliencode\n{CLEAN}",
        f"```\n{CLEAN.rstrip()}```",
        f"Here's my probe: ```aliencode\n{CLEAN}```",
        f"\ufeffLet's try this.\n\n```python\n{CLEAN}```\nI expect:\n```\na b\n```\nDone.".replace("\n", "\r\n"),
        "1. Run:\n" + "".join(f"   {line}\n" for line in f"```\n{CLEAN}```".split("\n")),
    ],
)
def test_untidy_text_gives_the_same_result_as_clean_text(text):
    assert run(text) == run(CLEAN) == ("a b", "Error on line 5: the name 'nothing' has no value.")
    assert probe(text, MANUAL) == probe(CLEAN, MANUAL)


def test_the_named_worlds():
    assert run("EMIT(1, UNDER(2, 2), PLUCK('abc', -7), GAUGE('abc'))", "demo").output == "8 True b 6"
    assert run("EMIT(100)", "classic").output == "127"
    # 26, 25 and 24 stand for 1, 2 and 3, and the string is reversed.
    assert run("EMIT(PLUCK('dcba', 26), CARVE('dcba', 26, 24), SHATTER(25, 24))", "classic").output == "a ab 6"


def test_a_seed_gives_its_rules(lab):
    for text in lab.fixed_probes[:3]:
        assert run(text, 1, world="aliencode-v1").output == run(text, "1", world="aliencode-v1").output
        assert run(text, 1, world="aliencode-v1").output == lab.probe(text).text


@pytest.mark.parametrize("rules", ["clasic", "", -1, "1.5", True])
def test_unknown_rules_are_a_usage_error(rules):
    with pytest.raises(UsageError, match="or a seed"):
        run("EMIT(1)", rules)


@pytest.mark.parametrize(
    ("program", "text", "units"),
    [
        ("EMIT(EXTENT(15))", str(list(range(15))), 15),
        ("EMIT(EXTENT(99))", f"{str(list(range(15)))[:-1]}, \n{STOPPED}", 15),
        ("WHILE YES: EMIT(KNOT(1), 'a', 2.5)", "(1,) a 2.5\n" * 5 + STOPPED, 15),
        ("WHILE YES: EMIT()", "\n" * 15 + STOPPED, 15),
        ("EMIT(PARE('a\\n', 300))", "a\n" * 15 + STOPPED, 15),
        ("EMIT(PARE('a', 601))", "a" * 600 + "\n" + STOPPED, 1),
        ("EMIT(1)\nEMIT(x)", "1\nError on line 2: the name 'x' has no value.", 1),
        ("SET x AS 1\n\n# note\n" * 40, SILENT, 0),
        ("SET x AS 1\n" * 41, "Error on line 41: a probe has at most 40 lines of code.", 0),
    ],
)
def test_a_probe_is_rationed(program, text, units):
    assert probe(program, MANUAL) == (text, units)


def test_the_manual_covers_every_operation():
    assert all(f"  {operation}(" in manual_pages(UNGUARDED)[0] for operation in TARGETS[4:])
