from offworld.core.streams import Key
from offworld.planning.layout import episode_path
from offworld.planning.resolving import make_plan
from offworld.players.spec import PlayerSpec
from tests.support.plans import run_spec


def episodes(named=None, **entry):
    return list(make_plan([run_spec("castle", **entry)], named or {}, Key()).episodes())


def evaluated(header):
    return [(seat, assignment.player) for seat, assignment in header.seats.items() if assignment.evaluated]


def test_all_players_play_a_world_from_the_same_seat_before_the_next_world():
    planned = episodes(seeds="1-2", player=["idle", "random"])
    assert [(header.seed, *evaluated(header)) for header in planned] == [
        (1, ("c1", "idle")),
        (1, ("c1", "random")),
        (2, ("c2", "idle")),
        (2, ("c2", "random")),
    ]


def test_rotation_gives_every_seat():
    assert [evaluated(header)[0][0] for header in episodes(seeds=3, player="idle", rotate=True)] == [
        "c1",
        "c2",
        "c3",
        "c4",
    ]


def test_a_shared_match_seats_players_as_listed_and_numbers_namesakes():
    (header,) = episodes(seeds=2, seats="idle, raider,idle")
    assert evaluated(header) == [("c1", "idle"), ("c2", "raider"), ("c3", "idle#2")]


def test_over_several_seeds_the_players_of_a_shared_match_move_round_the_seats_unless_told_not_to():
    def seats_of_idle(**flags):
        planned = episodes(seeds="1-4", seats="idle,raider,trader", **flags)
        return [seat for header in planned for seat, player in evaluated(header) if player == "idle"]

    assert seats_of_idle() == ["c1", "c2", "c3", "c1"]
    assert seats_of_idle(rotate=False) == ["c1"] * 4


def test_none_plays_alone():
    (header,) = episodes(seeds=2, player="idle", opponents="none")
    assert list(header.seats) == ["c1"]


def test_named_players_play_every_entry_in_which_they_are_not_the_opponent():
    named = {name: PlayerSpec("idle") for name in ("new", "old", "foe")}
    planned = episodes(named, seeds=1, opponents="foe")
    assert [evaluated(header) for header in planned] == [[("c1", "new")], [("c1", "old")]]


def test_names_that_look_alike_get_their_own_journals_inside_the_folder(tmp_path):
    named = {name: PlayerSpec("idle") for name in ("a b", "A/B", "../a b", "é", "è", "x" * 300)}
    paths = {episode_path(tmp_path, header) for header in episodes(named, seeds=1)}
    assert len(paths) == len(named)
    assert all(path.parent == tmp_path / "episodes" and len(path.name) < 120 for path in paths)


def test_a_named_player_that_is_also_a_default_opponent_still_plays():
    named = {"new": PlayerSpec("idle"), "trader": PlayerSpec("trader")}
    assert [evaluated(header) for header in episodes(named, seeds=1)] == [[("c1", "new")], [("c1", "trader")]]
