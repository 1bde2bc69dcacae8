"""A first run that needs no key: two built-in players in every built-in world."""

from pathlib import Path

from offworld import worlds
from offworld.analysis.compare.verdict import Comparison
from offworld.api.playing.jobs import Job
from offworld.api.playing.play import Playing
from offworld.api.playing.progress import OnProgress
from offworld.api.playing.waiting import wait_for
from offworld.api.reading.loading import Results
from offworld.api.reading.verdicts import compare
from offworld.core.streams import Key
from offworld.planning.resolving import make_plan
from offworld.planning.spec import RunSpec


def demo(out: Path, progress: OnProgress | None = None) -> tuple[Results, list[Comparison]]:
    """The results, and a comparison for each world unless episodes remain."""
    built_in = list(map(worlds.load, worlds.names()))
    runs = [RunSpec(world.id, f"1-{world.demo_worlds}", list(world.demo_players)) for world in built_in]
    playing = Playing(Job(make_plan(runs, {}, Key()), out), progress)
    results = wait_for(playing.play(), playing.halt)
    return results, [
        compare(Results(out, [row for row in results.episodes if row.world_id == world.id]), label_a=a, label_b=b)
        for world in built_in
        for a, b in [world.demo_players]
        if not results.remaining
    ]
