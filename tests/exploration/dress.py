"""The forms in which chat models give answers, and ways to make an answer wrong."""

import re


def swap(pattern, by):
    return lambda text: re.sub(pattern, by, text, flags=re.MULTILINE)


def infix(proof, signs):
    """Every formula of a proof with the signs for NOT, AND, OR, IMPL, FORALL, EXISTS and BOT."""
    sign = dict(zip(("NOT", "AND", "OR", "IMPL", "FORALL", "EXISTS", "BOT"), signs.split(), strict=True))

    def rewritten(found):
        op, *parts = found[1], *found[2].split(", ")
        if op not in sign:
            return f"{op}<{';'.join(parts)}>"
        if op in ("AND", "OR", "IMPL"):
            return f"<{parts[0]} {sign[op]} {parts[1]}>"
        return " ".join([sign[op], *parts])

    while (inner := re.sub(r"(\w+)\(([^()]*)\)", rewritten, proof)) != proof:
        proof = inner
    proof = re.sub(r"(?<!-)>", ")", proof.replace("<", "(").replace(";", ", "))
    return re.sub(r"\bBOT\b", lambda _: sign["BOT"], proof)


def in_latex(proof):
    written = infix(proof, r"\neg \land \lor \to \forall \exists \bot")
    written = re.sub(r"^(\d+\. [| ]*)(.*) \[", r"\1$\2$ [", written, flags=re.MULTILINE)
    return written.replace("[AND_", r"[$\land$").replace("[IMPL_", r"[\(\rightarrow\)")


EVERY_KIND = {
    "plain": str,
    "fenced": "```text\n{}\n```".format,
    "saved on Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n",
    "answer tags": "I worked it out.\n<answer>{}</answer>\nThat is all.".format,
    "a fence in tags": "<final_answer>\n```\n{}\n```\n</final_answer>".format,
    "a label": "Answer: {}".format,
    "a bold label": "**Final answer:** {}".format,
    "a heading": "## Answer\n\n{}".format,
    "a sentence": "The answer is {}".format,
    "reasoning tags": "<think>Is it 7, or UNPROVABLE?\n```\nCRAFT solve(): DELIVER 7\n```\n</think>\n{}".format,
    "reasoning that the template opened": "It may be 7.\n</think>\n\n{}".format,
    "a closing sentence": "{}\n\nThat is all.".format,
    "a fence and a closing sentence": "Here it is:\n```\n{}\n```\nI hope this helps!".format,
    "a confidence line": "{}\nConfidence: 90%".format,
    "a bold confidence line": "Answer: {}\n\n**Confidence:** 8/10".format,
    "a quotation": swap("^", "> "),
    "escaped underscores": swap("_", r"\\_"),
    "no-break spaces": swap(", ", ",\u00a0"),
}
VALUES = {
    "bold": swap("^(.+)$", r"**\1**"),
    "code spans": swap("^(.+)$", r"`\1`"),
    "a box": r"$\boxed{{{}}}$".format,
    "a reason": "{}\n\nThis is because the rule adds 1000.".format,
}
MINUS = {"a minus sign": swap(r"(?<![\"'])-(?=\d)", "\u2212")}
FORMS = {
    "write": EVERY_KIND | MINUS,
    "predict": EVERY_KIND | VALUES | MINUS | {"an output label": "Output: {}".format},
    "provable": EVERY_KIND
    | {
        "bold numbers": swap(r"^(\d+)\.", r"**\1.**"),
        "numbers in brackets": swap(r"^(\d+)\.", r"(\1)"),
        "bullets": swap(r"^(\d+)\.", r"- \1."),
        "a no-break hyphen": swap(r"(?<=\d)-(?=\d)", "\u2011"),
        "escaped brackets": swap(r"([\[\]])", r"\\\1"),
        "a doubt that is dismissed": "Could it be UNPROVABLE? No, here is a proof.\n{}".format,
        "infix": lambda proof: infix(proof, "¬ ∧ \N{LOGICAL OR} → ∀ ∃ ⊥"),
        "infix in ASCII": lambda proof: infix(proof, r"~ & \/ -> forall exists _|_"),
        "LaTeX": in_latex,
    },
    "unprovable": EVERY_KIND | VALUES | {"a reason first": "No rule can be used, and DNE cannot help \u2014 {}".format},
    "number": EVERY_KIND
    | VALUES
    | {
        "a sum": "1050 \u2212 8 = {}".format,
        "a chain": "wood = 10 * 105 - 8 = 1050 - 8 = **{}** wood".format,
        "a sum after it": "{} (1050 - 8)".format,
        "the turn": "After turn 1012, the stock is {}.".format,
        "working first": "It starts at 1050.\nThe fire takes 1008.\n{}".format,
        "a corrected answer": "Answer: 1000\nWait, I forgot the well.\nFinal answer: {}".format,
        "confidence beside it": "{} (90% confident)".format,
    },
}
# Of two programs or proofs the task says that the last is read, so these are for the other kinds.
HEDGES = (
    "{} or {}",
    "{}\nor\n{}",
    "{}\n\nOr maybe {}",
    "{}\nIt could also be {}",
    "Answer: {}\nAnswer: {}",
    "Answer: {} or {}",
    "Answer: {}\nAlternatively: {}",
    "Output: {}\nOutput: {}",
    "**{}** or **{}**",
    "```\n{}\n```\nor\n```\n{}\n```",
    "```\n{}\n```\n```\n{}\n```",
    "```\n{}\n```\nOr perhaps {}.",
    "<answer>{}</answer> or {}",
    "{} or <answer>{}</answer>",
    "\\boxed{{{}}} or \\boxed{{{}}}",
    "{}\nThis is because of the rule, but it might be {}",
    "{}\nConfidence: 60%, otherwise {}",
)
TAGGED_HEDGES = ("<answer>{}</answer>\n<answer>{}</answer>", "<answer>{}</answer>\nOr else:\n{}")


def mutants(kind, right):
    """Each differs from the right answer in one place. A program's or a proof's may happen to be right still."""
    if kind == "unprovable":
        return ["PROVABLE", "not UNPROVABLE", "1. p [premise]"]
    lines = right.split("\n")
    found = [
        re.sub(r"\d+(?=\D*$)", lambda number: str(int(number[0]) + 1), right),
        re.sub(r"(?<![\w.-])([1-9])(?=[^.]|$)", r"-\1", right, count=1),
        right.replace("-", "", 1),
    ]
    if kind != "number":
        found += ["\n".join(lines[1:]), "\n".join([*lines[:-2], lines[-1]]), right.replace("True", "False", 1)]
    if kind == "predict":
        found += [f"{right}\n7", f"7\n{right}", right.replace("[", "(").replace("]", ")")]
    if kind == "provable":
        found += ["UNPROVABLE", right.replace("AND(", "OR(", 1), right.replace("| ", "", 1)]
    return [each for each in dict.fromkeys(found) if each and each != right]
