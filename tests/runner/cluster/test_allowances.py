from hypothesis import given
from hypothesis import strategies as st

from offworld.players.cost_limit import CostLimit
from offworld.runner.cluster.allowances import Allowances

REQUEST = 1.0


@given(
    limit=st.integers(0, 120),
    estimate=st.floats(0, 30),
    lengths=st.lists(st.integers(1, 12), min_size=1, max_size=12),
    at_once=st.integers(1, 8),
    dice=st.randoms(use_true_random=False),
)
def test_allowances_never_pass_the_limit_and_stop_only_when_it_is_reached(limit, estimate, lengths, at_once, dice):
    cost_limit = CostLimit(limit)
    allowances = Allowances(cost_limit, estimate)
    waiting, in_play = list(lengths), []
    for _ in range(2000):
        while (
            waiting and not cost_limit.exhausted and len(in_play) < at_once and (given := allowances.grant(1, at_once))
        ):
            in_play.append((given, waiting.pop(0)))
        assert cost_limit.spent + sum(given.dollars for given, _ in in_play) <= limit + 1e-9
        if not in_play:
            break
        given, requests = in_play.pop(dice.randrange(len(in_play)))
        sent = min(requests, int(given.dollars / REQUEST))
        allowances.settle(given, sent * REQUEST, 0.0, ran_out=sent < requests)
        if sent < requests:
            waiting.insert(0, requests - sent)
    assert not in_play
    assert cost_limit.spent == min(limit, sum(lengths) * REQUEST)
    assert cost_limit.exhausted == bool(waiting)


def test_a_request_in_doubt_counts_against_later_batches():
    allowances = Allowances(CostLimit(10.0), 0.0)
    allowances.settle(allowances.grant(1, 1), billed=1.0, in_doubt=4.0, ran_out=False)
    assert allowances.grant(1, 1).dollars == 5.0
