"""The ten worked examples. They are the same in every world, and between them they use every rule."""

from offworld.worlds.alienlogic.checker import check_text
from offworld.worlds.alienlogic.patches.rules import Rules


def _proof(premises: str, goal: str, *lines: str) -> str:
    rows = (f"{number}. {line}" for number, line in enumerate(lines, 1))
    return "\n".join(("PROOF", f"premises: {premises}".rstrip(), f"goal: {goal}", *rows, "END"))


EXAMPLES = (
    _proof("p, q", "AND(p, q)", "p [premise]", "q [premise]", "AND(p, q) [AND_I 1, 2]"),
    _proof("AND(p, q)", "OR(p, r)", "AND(p, q) [premise]", "p [AND_E1 1]", "OR(p, r) [OR_I1 2]"),
    _proof("q", "IMPL(p, q)", "q [premise]", "| p [assume]", "| q [reit 1]", "IMPL(p, q) [IMPL_I 2-3]"),
    _proof(
        "IMPL(p, q), NOT(q)",
        "NOT(p)",
        "IMPL(p, q) [premise]",
        "NOT(q) [premise]",
        "| p [assume]",
        "| q [IMPL_E 1, 3]",
        "| BOT [NOT_E 2, 4]",
        "NOT(p) [NOT_I 3-5]",
    ),
    _proof(
        "OR(AND(p, q), BOT)",
        "q",
        "OR(AND(p, q), BOT) [premise]",
        "| AND(p, q) [assume]",
        "| q [AND_E2 2]",
        "| BOT [assume]",
        "| q [BOT_E 4]",
        "q [OR_E 1, 2-3, 4-5]",
    ),
    _proof("NOT(NOT(p))", "OR(q, p)", "NOT(NOT(p)) [premise]", "p [DNE 1]", "OR(q, p) [OR_I2 2]"),
    _proof(
        "", "FORALL(x, OR(P(x), NOT(P(x))))", "OR(P(a), NOT(P(a))) [LEM]", "FORALL(x, OR(P(x), NOT(P(x)))) [FORALL_I 1]"
    ),
    _proof(
        "EXISTS(x, FORALL(y, R(x, y)))",
        "EXISTS(x, R(x, a))",
        "EXISTS(x, FORALL(y, R(x, y))) [premise]",
        "| FORALL(y, R(c, y)) [assume]",
        "| R(c, a) [FORALL_E 2]",
        "| EXISTS(x, R(x, a)) [EXISTS_I 3]",
        "EXISTS(x, R(x, a)) [EXISTS_E 1, 2-4]",
    ),
    _proof("", "p", "| p [assume]", "IMPL(p, p) [IMPL_I 1-1]", "p [reit 1]"),
    _proof("P(a)", "FORALL(x, P(x))", "P(a) [premise]", "FORALL(x, P(x)) [FORALL_I 1]"),
)


def unshown(rules: Rules) -> Rules:
    """The patches whose codes no worked example shows, where checking stops at the first refused line."""
    verdicts = [check_text(example, rules) for example in EXAMPLES]
    shown = {refusal.code for verdict in verdicts for refusal in verdict.refusals if refusal.line == verdict.line}
    return Rules(patch for patch in rules.patches if rules.codes[patch.id] not in shown)


def are_telling(rules: Rules) -> bool:
    """Whether the examples show a player both an accepted proof and what a patch's refusal looks like."""
    verdicts = [check_text(example, rules) for example in EXAMPLES]
    return any(each.accepted for each in verdicts) and any(each.refusals and not each.mistake for each in verdicts)
