import pytest

from offworld.stats.estimate import estimate_mean
from offworld.stats.holm import holm
from offworld.stats.verdict import decide, is_no_worse


@pytest.mark.parametrize(
    ("differences", "margin", "verdict"),
    [
        ([9, 10, 11], None, "a"),
        ([-9, -10, -11], None, "b"),
        ([-1, 0, 1], None, "undecided"),
        ([100], None, "undecided"),
        ([-1, 0, 1], 3, "equivalent"),
        ([-1, 0, 1], 2, "undecided"),
        ([9, 10, 11], 13, "equivalent"),
        ([9, 10, 11], 12, "a"),
        ([4] * 5, None, "undecided"),
        ([4] * 6, None, "a"),
        ([0] * 50, None, "undecided"),
        ([0] * 3, 5, "undecided"),
    ],
)
def test_verdicts(differences, margin, verdict):
    assert decide(estimate_mean(differences), margin=margin) == verdict


def test_no_worse_needs_only_the_lower_end():
    wide = estimate_mean([0, 5, 10])  # -7.4 to 17.4
    assert is_no_worse(wide, 8)
    assert not is_no_worse(wide, 7)
    assert not is_no_worse(estimate_mean([5]), 8)


def test_holm_steps_down_and_never_reorders():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]
    assert holm([]) == []
