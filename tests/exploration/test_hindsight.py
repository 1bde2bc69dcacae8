import pytest

from offworld import worlds
from offworld.core.play import play
from offworld.core.streams import Stream
from offworld.exploration.bots import Move
from offworld.exploration.exam import REPORT
from offworld.exploration.lab import Evidence
from offworld.worlds.aliencode.generated import hindsight


class Careless:
    """Probes as the scientist does, after its own `probes`, and then gives up all that it is asked."""

    def __init__(self, world, probes=(), reports=False, explores=True):
        self.scientist = world.bot("scientist", Stream(0))
        self.probes, self.reports, self.explores = list(probes), reports, explores

    def decide(self, view):
        if view.sheet:
            return self.scientist.decide(view) if self.reports and view.sheet == REPORT else Move()
        if self.probes and view.may_probe:
            return Move(probe=self.probes.pop(0))
        return self.scientist.decide(view) if self.explores else Move()


def explained(name, level=2, arm="explore", **habits):
    world = worlds.load(name)
    episode = world.start(1, world.resolve({"level": level, "arm": arm, "exam": "final"}), 1)
    play(episode, {"p1": Careless(world, **habits)})
    return world.explain(episode, "p1", {}), [each.id for each in episode.lab.targets if each.altered]


@pytest.mark.parametrize(("name", "level"), [("aliencode", 1), ("aliencode", 2), ("alienlogic", 2)])
def test_rules_that_good_probes_settled_are_held_against_a_player_that_reports_none(name, level):
    found, altered = explained(name, level, probes=["nonsense ("])
    assert [(each.round, each.number) for each in found.idle_probes] == [(1, 1)]
    assert found.mistaken_rules == len(altered)
    assert len(altered) / 2 < len(found.missed_rules)
    assert {each.rule for each in found.missed_rules} <= set(altered)
    assert all(each.wrong == each.answers for each in found.missed_rules)
    assert any(each.settled_by.startswith("probe ") for each in found.missed_rules)


@pytest.mark.parametrize("name", ["aliencode", "alienlogic"])
def test_no_rule_is_held_against_a_player_that_had_no_evidence_or_reported_rightly(name):
    found, altered = explained(name, explores=False)
    assert (found.missed_rules, found.mistaken_rules) == ([], len(altered))
    found, _ = explained(name, reports=True)
    assert (found.missed_rules, found.mistaken_rules, found.idle_probes) == ([], 0, [])


def test_a_player_that_was_told_the_rules_had_them_all_settled():
    found, altered = explained("aliencode", arm="open-before")
    assert {each.rule: each.settled_by for each in found.missed_rules} == dict.fromkeys(altered, "being told")


def test_a_probe_is_idle_if_it_only_asks_again_and_not_if_it_hides_a_new_call_in_a_sum():
    probes = [
        "EMIT(WEAVE(70, 3))",
        'SET x AS WEAVE(70, 3)\nEMIT("again", x)',
        "EMIT(COIL(2, WEAVE(41, 18)))",
        "EMIT(1)",
    ]
    found, _ = explained("aliencode", probes=probes, explores=False)
    assert [(each.number, each.units) for each in found.idle_probes] == [(2, 1), (4, 0)]


@pytest.mark.parametrize(
    ("program", "shown"),
    [
        ('SWEEP v IN STRAND(4, 5):\n    EMIT("v", v, WEAVE(9, v))', ["WEAVE(9, 4)", "WEAVE(9, 5)"]),
        ('EMIT(ORDER(STRAND(3, 1, 2)), FUSE("ab", "ca"))', ["ORDER(STRAND(3, 1, 2))", 'FUSE("ab", "ca")']),
        ("EMIT(APEX(WEAVE(9, 4), 3))\nEMIT(APEX(1, 2))\nEMIT(NADIR(1, 2))", ["NADIR(1, 2)"]),
        ("EMIT(APEX(WEAVE(900, 895), 3))", ["APEX(5, 3)"]),
        ("SET x AS WEAVE(9, 4)\nEMIT(x)\nEMIT(APEX(x, 3))", ["WEAVE(9, 4)", "APEX(5, 3)"]),
        ("SET x AS WEAVE(9, 4)\nEMIT(5)", []),
        ("UPON WEAVE(9, 4):\n    EMIT(APEX(1, 2))", ["APEX(1, 2)"]),
    ],
)
def test_only_a_call_that_was_plainly_shown_can_settle_a_rule(program, shown):
    trace = hindsight._trace(program, {}, None)
    evidence = Evidence(program, hindsight._printed(program, hindsight.Run({}).behaviours))
    assert [trace[index].call.text for index in hindsight._shown(evidence, trace)] == shown


def test_a_colony_that_ignores_its_tally_misses_the_rules_that_it_settled():
    world = worlds.load("aliencastle")
    episode = world.start(1, world.resolve({"level": 1, "turns": 40}), 1)
    play(episode, {"c1": world.bot("literalist", Stream(1))})
    found = world.explain(episode, "c1", {})
    assert 0 < len(found.missed_rules) <= found.mistaken_rules == len(episode.match.laws.changes)
    assert all(each.settled_by.startswith("turn ") for each in found.missed_rules)
