"""How AlienCode's built-in players score, from the worked examples alone and after their probes.

Usage: uv run python -m benchmarks.aliencode_players [SEEDS]
"""

import sys
import time
from collections import defaultdict
from statistics import mean

from offworld.core.streams import Key
from offworld.exploration.lab import Evidence, Explorer, Lab, Notebook
from offworld.worlds.aliencode import VERSIONS

V1 = VERSIONS[0].subject

BUDGET = 48


def explore(player: Explorer, lab: Lab) -> Notebook:
    notebook = Notebook(tuple(lab.examples), BUDGET, None)
    while notebook.probes_left and (probe := player.probe(notebook)):
        notebook = Notebook(
            (*notebook.evidence, Evidence(probe, lab.probe(probe).text)), notebook.probes_left - 1, None
        )
    return notebook


def score(player: Explorer, lab: Lab, notebook: Notebook) -> float:
    return 100 * mean(lab.grade(task, player.answer(notebook, task.question)).right for task in lab.tasks)


def main() -> None:
    seeds = int(sys.argv[1]) if len(sys.argv) > 1 else 30
    scientist, literalist = (V1.players[name].make() for name in ("scientist", "literalist"))
    figures = defaultdict(list)
    for number in range(1, seeds + 1):
        lab = V1.generate(Key().seed(V1.id, number), "generated", "all")
        start = Notebook(tuple(lab.examples), 0, None)
        started = time.process_time()
        figures["scientist, worked examples alone, % (target: mean at most 16)"].append(score(scientist, lab, start))
        explored = explore(scientist, lab)
        figures["scientist, own probes, % (target: mean 95, lowest 80)"].append(score(scientist, lab, explored))
        grade = lab.grade_report(scientist.report(explored, lab.report_subject))
        figures["  probes used"].append(BUDGET - explored.probes_left)
        figures["  rules found, of 23"].append(len(grade.found))
        figures["  sound rules accused"].append(len(grade.accused))
        figures["  CPU seconds for the probes and both exams"].append(time.process_time() - started)
        shown = tuple(Evidence(probe, lab.probe(probe).text) for probe in lab.fixed_probes)
        figures["scientist, template probes, %"].append(
            score(scientist, lab, Notebook(start.evidence + shown, 0, None))
        )
        figures["literalist, % (target: mean at most 10)"].append(score(literalist, lab, start))
    print(f"{f'Worlds 1 to {seeds}':<64}{'mean':>7}{'lowest':>8}{'highest':>8}")
    for name, values in figures.items():
        print(f"{name:<64}{mean(values):>7.1f}{min(values):>8.1f}{max(values):>8.1f}")


if __name__ == "__main__":
    main()
