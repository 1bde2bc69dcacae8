import json
from dataclasses import replace

import pytest

from offworld.core.errors import UsageError
from offworld.worlds import aliencastle, aliencode, alienlogic
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE
from offworld.worlds.aliencode.mutations.kinds import altered, borrowed
from offworld.worlds.aliencode.rules import Kind
from offworld.worlds.alienlogic.patches.catalogue import CATALOGUE as PATCH_KINDS
from tests.support.command import rows, succeed
from tests.support.packages import installed_from, run_commands

PAGE = "adding-rules.md"
NEW_RULES = {
    "mycode": "minus the length",
    "mylogic": "may not cite a premise of more than",
    "mycastle": "half as much, rounded down",
}
NEGATED = altered(
    "GAUGE", "is negated", lambda meter, s: -len(s), "DELIVER WEAVE(0, GAUGE(s))", "DELIVER WEAVE(0, @(s))"
)


@pytest.mark.slow
def test_the_rules_of_the_page_are_drawn_certified_and_found(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with installed_from(PAGE, tmp_path / "site"):
        run_commands(PAGE)
        played = rows("runs/rules")
        assert {row["world"] for row in played} == set(NEW_RULES)
        for row in played:
            targets = json.loads(succeed("show", row["world"], "--seed", row["seed"], "--json").out)["targets"]
            (new,) = (each["id"] for each in targets if NEW_RULES[row["world"]] in each["description"])
            (rule,) = (each for each in row["rules"] if each["id"] == new)
            assert rule["found"]
            assert rule["needed_by"] > 0
            assert row["score"] == 100 or row["world"] == "mycastle"
    assert "length-counted-down" not in {kind.name for kind in CATALOGUE.kinds}


@pytest.mark.parametrize(
    ("world", "taken"),
    [(aliencode, CATALOGUE.kinds[0]), (alienlogic, PATCH_KINDS[0]), (aliencastle, aliencastle.V1.catalogue[0])],
)
def test_a_variant_has_its_own_id_a_stated_base_and_new_kinds(world, taken):
    base, name = (world.V1 if world is aliencastle else world.WORLD).id, world.WORLD.name
    for world_id, given_base, kinds, reason in (
        (base, base, [], "a name of its own"),
        (f"{name}-v7", base, [], "a name of its own"),
        ("mine", base, [], "and a version"),
        ("mine-v1", f"{name}-v0", [], f"this Offworld has .*{base}"),
        ("mine-v1", base, [taken], f"already has a kind called {taken[0]}"),
    ):
        with pytest.raises(UsageError, match=reason):
            world.variant(world_id, base=given_base, kinds=kinds)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (replace(NEGATED, behaviour=lambda meter, s: len(s)), "the same as the manual"),
        (replace(CATALOGUE.changes["GAUGE"][0], description="Reworded."), "no report could tell them apart"),
        (replace(NEGATED, description=CATALOGUE.changes["GAUGE"][0].description), "description of another"),
        (replace(NEGATED, meaning="DELIVER 0"), "does not match its behaviour"),
        (borrowed("GAUGE", "APEX", "gives the largest item"), "by which APEX acts as GAUGE"),
    ],
)
def test_a_change_that_could_not_be_graded_or_drawn_is_refused(change, reason):
    with pytest.raises(UsageError, match=reason):
        aliencode.variant("mine-v1", base=aliencode.WORLD.id, kinds=[Kind("new", False, (change,))])
