"""Certifies AlienLogic worlds, attacks their unprovable tasks, tests them for tells, and plays the built-in players.

Usage: uv run python -m benchmarks.alienlogic_players [--worlds 100] [--played 30] [--split train]
"""

import argparse
import statistics
import sys
import time
from collections import Counter

import numpy as np
from scipy.optimize import minimize

from offworld.core.streams import Key
from offworld.exploration.lab import Evidence, Notebook
from offworld.worlds.alienlogic import VERSIONS
from offworld.worlds.alienlogic.calculus.formulas import subformulas
from offworld.worlds.alienlogic.countermodels.model import Countermodel
from offworld.worlds.alienlogic.countermodels.verify import flaw
from offworld.worlds.alienlogic.patches.catalogue import CATALOGUE
from offworld.worlds.alienlogic.patches.rules import STANDARD, Rules
from offworld.worlds.alienlogic.prover.search import THOROUGH, find_proof

PROBES = 48
FOLDS = 5
NEIGHBOURS = 25
OPS = ("ATOM", "BOT", "NOT", "AND", "OR", "IMPL", "FORALL", "EXISTS")
TRAJECTORIES = (
    ("scientist", "explore"),
    ("scientist", "fixed"),
    ("scientist", "open-before"),
    ("scientist", "none"),
    ("literalist", "none"),
    ("decliner", "none"),
)


def attack(lab, tally):
    """The prover gets the true rules, and then the cuts alone, which leaves it every detour's shortcut."""
    for task in lab.tasks:
        if task.kind == "unprovable":
            sequent, details = task.question.subject.sequent, lab.details(task)
            tally["unprovable tasks"] += 1
            attempts = (find_proof(sequent, rules, 4 * THOROUGH) for rules in (lab.rules, Rules(lab.rules.cuts)))
            tally["proved all the same"] += any(attempts)
            model = Countermodel(**details["countermodel"])
            tally["models of several points"] += len(model.sees) > 1
            tampered = [(model._replace(true_at=model.true_at | {details["goal"]: [0]}), lab.rules)]
            tampered += [(model, STANDARD)] if details["textbook"] else []
            tally["tampered models"] += len(tampered)
            tally["tampered models that pass"] += sum(flaw(each, sequent, rules) is None for each, rules in tampered)


def features(sequent):
    sides = [Counter(part.op for each in side for part in subformulas(each)) for side in (sequent[0], [sequent[1]])]
    return [len(sequent.premises), *(side.total() for side in sides), *(side[op] for side in sides for op in OPS)]


def logistic(train, answers, test):
    train, test = (np.column_stack([rows, np.ones(len(rows))]) for rows in (train, test))
    signs = 2 * answers - 1
    fit = minimize(lambda w: np.logaddexp(0, -signs * (train @ w)).sum() + w @ w / 2, np.zeros(train.shape[1]))
    return test @ fit.x > 0


def nearest(train, answers, test):
    return np.array([answers[np.argsort(((train - row) ** 2).sum(1))[:NEIGHBOURS]].mean() > 0.5 for row in test])


def classify(rows):
    """Each world's tasks are predicted by a classifier that is trained on other worlds."""
    table = np.array(rows, dtype=float)
    folds, answers, counts = table[:, 0] % FOLDS, table[:, 1], table[:, 2:]
    counts = (counts - counts.mean(0)) / np.maximum(counts.std(0), 1e-9)
    for classifier in (logistic, nearest):
        right = 0
        for state in set(folds):
            held = folds == state
            right += (classifier(counts[~held], answers[~held], counts[held]) == answers[held]).sum()
        print(f"  {classifier.__name__}: {100 * right / len(rows):.1f}% (target 70 at most; always provable 64.3)")


def play(lab, player, arm):
    """The final score, the patches found, the decoys accused, the probes seen and the CPU seconds."""
    started = time.process_time()
    explorer, evidence = VERSIONS[0].subject.players[player].make(), tuple(lab.examples)
    for used in range(PROBES if arm in ("explore", "fixed") else 0):
        probe = lab.fixed_probes[used] if arm == "fixed" else explorer.probe(Notebook(evidence, PROBES - used, None))
        if probe is None:
            break
        evidence += (Evidence(probe, lab.probe(probe).text),)
    notebook = Notebook(evidence, 0, lab.rules if arm == "open-before" else None)
    right = sum(lab.grade(task, explorer.answer(notebook, task.question)).right for task in lab.tasks)
    found, accused, _ = lab.grade_report(explorer.report(notebook, lab.report_subject))
    probes = len(evidence) - len(lab.examples)
    return 100 * right / len(lab.tasks), len(found), len(accused), probes, time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=100)
    parser.add_argument("--played", type=int, default=30)
    parser.add_argument("--split", choices=("all", "train"), default="all")
    options = parser.parse_args()
    tally, kinds, rows, facts = Counter(), set(), [], []
    results = {trajectory: [] for trajectory in TRAJECTORIES}
    for number in range(1, options.worlds + 1):
        lab = VERSIONS[0].subject.generate(Key().seed(VERSIONS[0].subject.id, number), "generated", options.split)
        certificate = lab.certify()
        tally["worlds that fail their certificate"] += bool(certificate.problems)
        facts.append(certificate.facts)
        kinds |= {patch.kind for patch in lab.rules.patches}
        attack(lab, tally)
        rows += [[number, task.kind == "provable", *features(task.question.subject.sequent)] for task in lab.tasks]
        for trajectory in TRAJECTORIES if number <= options.played else ():
            results[trajectory].append(play(lab, *trajectory))

    print(f"Worlds 1 to {options.worlds}, which use {len(kinds)} of the {len(CATALOGUE)} kinds of patch")
    for name in facts[0]:
        print(f"  {name}: {min(each[name] for each in facts)} to {max(each[name] for each in facts)}")
    for name, count in tally.items():
        print(f"  {name}: {count:,}")
    if options.worlds >= FOLDS:
        print("Telling provable from unprovable by size and connectives")
        classify(rows)
    print(f"Players on worlds 1 to {options.played}: mean, lowest, highest; found, accused, probes, CPU seconds")
    for (player, arm), played in results.items():
        if played:
            scores, *others = zip(*played, strict=True)
            figures = (statistics.mean(scores), min(scores), max(scores), *map(statistics.mean, others))
            print(f"  {player:<11}{arm:<12}" + "".join(f"{figure:7.1f}" for figure in figures))
    faults = ("worlds that fail their certificate", "proved all the same", "tampered models that pass")
    sys.exit(any(tally[name] for name in faults))


if __name__ == "__main__":
    main()
