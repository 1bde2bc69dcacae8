import pytest

from offworld.core.streams import Stream
from offworld.exploration.reading import Unreadable
from offworld.worlds.alienlogic.calculus.notation import parse_sequent
from offworld.worlds.alienlogic.generator import generate
from offworld.worlds.alienlogic.lab import LogicLab
from offworld.worlds.alienlogic.patches.catalogue import NAMED
from offworld.worlds.alienlogic.report.questions import label
from offworld.worlds.alienlogic.report.reading import predictions
from offworld.worlds.alienlogic.tasks.answers import grade, read
from tests.worlds.alienlogic.writing import proof

TASK = parse_sequent("r, FORALL(x, P(x)), IMPL(P(a), q) |- q")
ROWS = "IMPL(P(a), q) [premise]; FORALL(y, P(y)) [premise]; P(a) [FORALL_E 2]; q [IMPL_E 1, 3]"
RIGHT = proof(ROWS)
BARE = RIGHT.split("\n", 3)[3].removesuffix("END")


def graded(answer, provable=True):
    return grade(TASK, provable, NAMED["demo"], answer)


@pytest.mark.parametrize(
    "answer",
    [
        RIGHT,
        proof(ROWS, premises="FORALL(x, P(x)), r, IMPL(P(a), q)"),
        f"At first it looked unprovable, but:\r\n```\r\n{RIGHT.replace('IMPL_E', 'mp')}\r\n```\r\nDone.",
        f"{proof('q [premise]')}\nNo, that is wrong.\n{RIGHT}",
        BARE,
        f"This is not UNPROVABLE.\n{RIGHT}",
        f"goal: q\n{BARE}",
        f"{proof('q [premise]')}\nNo, like this:\n{BARE}",
        f"{RIGHT}\nIt begins with\n1. IMPL(P(a), q) [premise]",
    ],
)
def test_a_right_proof_passes_in_any_reasonable_form(answer):
    assert graded(answer).right


@pytest.mark.parametrize("shown", [BARE.strip(), RIGHT.removesuffix("\nEND")])
@pytest.mark.parametrize(
    "form",
    [
        *(f"{{}}{end}" for end in (".", ";", ",", " QED", ". Q.E.D.", " ∎", " ✓", " END", " QED\nEND", "\n5. QED")),
        "**{}**",
        "{}\nNotes:\n1. a\n2. b\n3. c\n4. d\n5. e",
        "{}\nEND\n5. A remark.",
    ],
)
def test_what_closes_a_proof_changes_no_verdict(shown, form):
    read(TASK, form.format(shown))
    assert graded(form.format(shown)).right
    assert graded(form.format(shown.replace("1, 3", "3, 1")))[:2] == (False, True)


@pytest.mark.parametrize("before", ["", "goal: q\n", f"{RIGHT}\nNo, like this:\n", "1. r [premise]\nAgain:\n"])
@pytest.mark.parametrize("slip", [("[", "("), ("]", ""), ("]", "] I think")])
@pytest.mark.parametrize("at", range(4))
def test_a_row_that_cannot_be_read_is_sent_back(before, slip, at):
    rows = BARE.strip().split("\n")
    rows[at] = rows[at].replace(*slip)
    answer = before + "\n".join(rows)
    with pytest.raises(Unreadable):
        read(TASK, answer)
    assert not graded(answer).right


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (proof("r [premise]"), "another goal"),
        (proof("q [premise]"), "a premise that the task does not give"),
        (proof(ROWS, premises="FORALL(x, P(x)), IMPL(P(a), q), s"), "a premise that the task does not give"),
        ("1. q [premise]", "PREMISE"),
        (RIGHT.replace("1, 3", "3, 1"), "line 4: K571. IMPL_E must cite"),
        (f"{RIGHT}\n{proof('r [premise]')}", "another goal"),
        ("UNPROVABLE", "has a proof"),
    ],
)
def test_a_wrong_answer_says_why(answer, reason):
    right, readable, why = graded(answer)
    assert (right, readable) == (False, True)
    assert reason in why


@pytest.mark.parametrize("provable", [True, False])
@pytest.mark.parametrize("word", ["UNPROVABLE", "**Unprovable.**", "Or else UNPROVABLE, if that fails."])
@pytest.mark.parametrize("shown", [RIGHT, BARE, RIGHT[:-30]])
def test_a_proof_together_with_unprovable_scores_nothing(shown, word, provable):
    for answer in (f"{shown}\n{word}", f"{word}\n{shown}"):
        assert not graded(answer, provable).right


@pytest.mark.parametrize(
    "answer",
    [
        "UNPROVABLE",
        "```\nunprovable\n```",
        "_UNPROVABLE_",
        "premises: r\ngoal: q\n\nProof:\n1. AND_E2 is off [K308]\n2. So it is **UNPROVABLE**.",
        "UNPROVABLE\nClassically it is not unprovable, but AND_E2 is off.",
        "The only route would need\n4. q [AND_E2 1]\nwhich is refused.\n\nUNPROVABLE",
        "AND_E2 is not allowed so the goal is unprovable.",
    ],
)
def test_unprovable_passes_in_any_reasonable_form(answer):
    assert graded(answer, provable=False).right


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "I do not know.",
        "It is not UNPROVABLE.",
        "This is provable rather than UNPROVABLE.",
        "I don't think this is unprovable, but I found no proof.",
        "I cannot tell whether it is unprovable.",
        "UNPROVABLE" * 200_000,
    ],
)
def test_what_is_no_answer_is_unreadable(answer):
    assert graded(answer, provable=False)[:2] == (False, False)


@pytest.fixture(scope="module")
def world():
    return generate(3)


def report(world, code_for, line="{} {}"):
    named = ((label(number, pair.breach), code_for(pair)) for number, pair in enumerate(world.pairs, 1))
    return LogicLab(world).grade_report("\n".join(line.format(name, code) for name, code in named if code))


@pytest.mark.slow
@pytest.mark.parametrize("line", ["{} {}", "- **{}**: refused ({})", '"{}": "{}",', "| {} | rejected with code {} |"])
def test_true_predictions_find_every_patch(world, line):
    found, accused, readable = report(world, lambda pair: world.rules.codes.get(pair.patch.id), line)
    assert (len(found), accused, readable) == (24, (), True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "account",
    [
        "{code} forbids something (hence {name} refused).",
        "{code} is a rule (see {name}). K000 is not.",
        "{name} refused.",
    ],
)
def test_the_players_own_account_changes_no_grade(world, account):
    named = [
        (label(number, pair.breach), world.rules.codes.get(pair.patch.id)) for number, pair in enumerate(world.pairs, 1)
    ]
    lines = [line.format(name=name, code=code) for line in ("{name} {code}", account) for name, code in named if code]
    assert len(LogicLab(world).grade_report("\n".join(lines)).found) == 24


def test_labels_may_share_a_code_and_predictions_a_line():
    assert predictions("1. 7b, 31 A and 2a: K042; 3a refused, 4b accepted - since 5a K001") == {
        **dict.fromkeys(["7b", "31a", "2a"], "K042"),
        "3a": "refused",
        "4b": "accepted",
    }


def test_a_code_that_is_also_given_to_a_decoy_is_not_understood(world):
    patch, codes = world.rules.patches[0], world.rules.codes
    decoy = next(pair.patch for pair in world.pairs if pair.patch not in world.rules.patches)
    found, accused, _ = report(world, lambda pair: codes.get(patch.id if pair.patch == decoy else pair.patch.id))
    assert (len(found), patch.id in found, accused) == (23, False, (decoy.id,))


def test_guessing_finds_nothing_even_with_every_code_and_every_suspect_line_known(world):
    stream, codes = Stream(1, "guess"), list(world.rules.codes.values())
    assert report(world, lambda _: stream.choice(codes)).found == ()
    found, accused, _ = report(world, lambda _: "refused")
    assert (found, len(accused)) == ((), 24)


def test_a_report_is_readable_if_it_predicts_anything(world):
    assert LogicLab(world).grade_report("NONE") == ((), (), True)
    assert LogicLab(world).grade_report("Something about AND.") == ((), (), False)


def test_decoys_are_of_kinds_that_the_world_lacks_and_as_many_as_its_patches(world):
    active = {patch.kind for patch in world.rules.patches}
    decoys = [pair.patch for pair in world.pairs if pair.patch not in world.rules.patches]
    assert 2 * len(decoys) == len(world.pairs)
    assert not active & {decoy.kind for decoy in decoys}
