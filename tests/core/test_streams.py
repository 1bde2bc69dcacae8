from collections import Counter

from offworld.core.streams import PUBLIC, Key, Stream


def test_a_seed_depends_on_the_key_the_world_and_the_number():
    seeds = {key.seed(world, n) for key in (Key(), Key(b"x")) for world in ("a-v1", "a-v2") for n in (1, 2)}
    assert len(seeds) == 8
    assert all(seed < 2**128 for seed in seeds)


def test_a_private_key_shows_only_its_fingerprint():
    key = Key(b"hunter2")
    assert Key().fingerprint == PUBLIC
    assert key.fingerprint not in (PUBLIC, Key(b"hunter3").fingerprint)
    assert "hunter2" not in repr(key) + key.fingerprint


def test_draws_never_change():
    stream = Stream(Key().seed("castle-v1", 17), "map")
    assert [stream.below(1000) for _ in range(4)] == [6, 532, 285, 471]


def test_names_keep_streams_apart():
    names = [("a", 1), ("a", 2), ("a1",), ("b", 1)]
    assert len({Stream(1, *name).below(10**12) for name in names}) == len(names)


def test_between_covers_both_ends():
    stream = Stream(1, "between")
    assert {stream.between(3, 5) for _ in range(100)} == {3, 4, 5}


def test_every_order_is_as_likely():
    stream = Stream(1, "shuffle")
    orders = Counter(tuple(stream.shuffled("abc")) for _ in range(6000))
    assert len(orders) == 6
    assert all(900 < seen < 1100 for seen in orders.values())
