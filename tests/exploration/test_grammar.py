from itertools import product

import numpy as np
import pytest

from offworld.core.streams import Stream
from offworld.exploration.grammar import SHARES, Grammar, Term
from offworld.exploration.inference import Belief

CASES = Stream(1, "cases").shuffled(product(range(20), repeat=2))
TERMS = [
    Term("a", lambda case: case[0]),
    Term("b", lambda case: case[1]),
    Term("a // 2", lambda case: case[0] // 2),
    Term("b % 10", lambda case: case[1] % 10, reserved=True),
]
GRAMMAR = Grammar(TERMS, CASES, {1: 1, 2: 2})
EVERY = np.arange(len(GRAMMAR.prior))


def test_each_condition_is_distinct_holds_in_a_fair_share_and_means_what_its_text_says():
    table = GRAMMAR.truth(GRAMMAR.sample, EVERY)
    assert len({column.tobytes() for column in table.T}) == len(EVERY) > 100
    for index in EVERY:
        condition = GRAMMAR[index]
        as_text = eval(f"lambda a, b: {condition.text}")
        assert (
            table[:, index].tolist() == [condition.holds(case) for case in CASES] == [as_text(*case) for case in CASES]
        )
        assert SHARES[0] <= 100 * table[:, index].mean() <= SHARES[1]


def test_a_draw_has_the_length_asked_for_and_training_meets_no_reserved_term():
    stream = Stream(2, "draws")
    assert {len(GRAMMAR.draw(stream, length).terms) for length in [2] * 50} == {2}
    assert {GRAMMAR.draw(stream, 2).reserved for _ in range(50)} == {True, False}
    assert {GRAMMAR.draw(stream, 2, with_reserved=False).reserved for _ in range(50)} == {False}


@pytest.mark.parametrize("seed", range(8))
def test_choosing_the_most_telling_case_finds_the_condition_in_few_trials(seed):
    truth = GRAMMAR.draw(Stream(seed, "truth"), 2) if seed else None
    seen = []
    for _ in range(14):
        case = CASES[Belief(GRAMMAR, seen).most_telling(CASES)]
        seen.append((case, bool(truth and truth.holds(case))))
    belief = Belief(GRAMMAR, seen)
    assert (belief.best, belief.doubt) == (truth, 0)


def test_a_case_that_is_already_pending_tells_nothing_more():
    belief = Belief(GRAMMAR, [])
    first = CASES[belief.most_telling(CASES)]
    assert CASES[belief.most_telling(CASES, [first])] != first
