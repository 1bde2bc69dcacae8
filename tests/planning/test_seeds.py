import pytest

from offworld.core.errors import UsageError
from offworld.planning.spec import MAX_SEEDS, parse_seeds, training_seed


@pytest.mark.parametrize(
    ("text", "seeds"),
    [
        ("7", [7]),
        ("0", [0]),
        ("1-3", [1, 2, 3]),
        ("9,1,5", [9, 1, 5]),
        (" 1 - 2 , 7, ", [1, 2, 7]),
        ("1\N{EN DASH}2", [1, 2]),
        ("1-3,2-4", [1, 2, 3, 4]),
    ],
)
def test_seeds_as_users_type_them(text, seeds):
    assert parse_seeds(text) == seeds


@pytest.mark.parametrize("text", ["", "a", "1-", "-1", "1..5", "1.5", "1 2", "1,,2", "9" * 5000])
def test_anything_else_is_refused(text):
    with pytest.raises(UsageError, match="such as 7, 1-20 or 1,5,9"):
        parse_seeds(text)


def test_the_limit_is_exact():
    assert len(parse_seeds(f"1-{MAX_SEEDS}")) == MAX_SEEDS
    for text in (f"0-{MAX_SEEDS}", "1-999999999999"):
        with pytest.raises(UsageError, match="limit"):
            parse_seeds(text)


@pytest.mark.parametrize("number", [0, 17, 10**15 - 1, 10**15, 8 * 10**15, 9 * 10**15, 2**64])
def test_no_evaluation_can_name_a_training_seed(number):
    seed = training_seed(number)
    assert training_seed(seed) == seed < 2**53
    assert training_seed(number + 1) != seed
    for given in (seed, [seed], f"{seed}-{seed}"):
        with pytest.raises(UsageError, match="Cannot read the seeds"):
            parse_seeds(given)


@pytest.mark.parametrize("given", [-1, 1.5, "17", True, None])
def test_a_training_seed_is_a_whole_number(given):
    with pytest.raises(UsageError, match="whole number"):
        training_seed(given)
