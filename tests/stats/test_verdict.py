import pytest

from offworld.stats.holm import holm
from offworld.stats.verdict import Evidence, Rule, decide

UNDECIDED = ("undecided", None, None)


def decided(differences, margin=None, **rule):
    return decide(Evidence.complete(sum(differences) / len(differences), differences), Rule(**rule), margin)


@pytest.mark.parametrize(
    ("differences", "rule", "decision"),
    [
        ([9, 10, 11], {}, UNDECIDED),
        ([4] * 5, {}, UNDECIDED),
        ([4] * 6, {}, ("a", "wins", None)),
        ([4] * 6 + [0] * 50, {}, ("a", "wins", None)),
        ([4] * 6, {"anytime": True}, UNDECIDED),
        ([4] * 7, {"anytime": True}, ("a", "wins", None)),
        ([0] * 50, {}, UNDECIDED),
        ([4] * 12, {"reach": 100}, ("a", "wins", None)),
        ([70] * 12, {"reach": 100}, ("a", "mean", None)),
        ([70] * 12, {}, ("a", "wins", None)),
        ([4] * 12, {"reach": 100, "strict": True}, UNDECIDED),
        ([70] * 12, {"reach": 100, "strict": True}, ("a", "mean", None)),
        ([10] * 17 + [-60] * 3, {"reach": 100}, ("undecided", None, "mean_disagrees")),
        ([1] * 18 + [-9] * 2, {"reach": 100}, ("undecided", None, "mean_disagrees")),
        # The mean is tested only after the wins, however clear it is.
        ([100, -1] * 20, {"reach": 100}, UNDECIDED),
        ([100, -1] * 20, {"reach": 100, "strict": True}, ("a", "mean", None)),
    ],
)
def test_decisions_and_their_mirror_images(differences, rule, decision):
    assert decided(differences, **rule) == decision
    mirrored = decision[0].replace("a", "b"), *decision[1:]
    assert decided([-each for each in differences], **rule) == mirrored


def test_equivalence_is_a_claim_about_the_mean():
    assert decided([-1, 0, 1] * 3, margin=10, reach=100) == UNDECIDED
    assert decided([-1, 0, 1] * 20, margin=10) == UNDECIDED
    assert decided([-1, 0, 1] * 20, margin=10, reach=100) == ("equivalent", "mean", None)
    assert decided([1] * 60, margin=10, reach=100) == ("equivalent", "mean", None)


def test_holm_steps_down_and_never_reorders():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]
    assert holm([]) == []
