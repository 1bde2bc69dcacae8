"""Keeps the candidates that fit its evidence, probes to split them, and proves under what it then believes."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

from offworld.exploration.lab import Evidence, Inferred, Lab, Notebook, Question
from offworld.worlds.alienlogic.bots.candidates import Candidates, Piece
from offworld.worlds.alienlogic.calculus.formulas import Sequent
from offworld.worlds.alienlogic.calculus.reader import numbered_rows
from offworld.worlds.alienlogic.patches.catalogue import CATALOGUE
from offworld.worlds.alienlogic.patches.patch import Kind, Patch
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.probes import PROBE_LINES, joined, room_taken
from offworld.worlds.alienlogic.prover.search import BRIEF, find_proof
from offworld.worlds.alienlogic.report.questions import label, written_report
from offworld.worlds.alienlogic.tasks.answers import UNPROVABLE

_candidates = cache(Candidates)


class Scientist:
    def __init__(self, catalogue: tuple[Kind, ...] = CATALOGUE) -> None:
        self._candidates = _candidates(catalogue)
        self._beliefs = lru_cache(maxsize=8)(self._believe)

    def probe(self, notebook: Notebook) -> str | None:
        """Half of a probe tells suspects apart and half looks for new codes, until one of the two jobs is done."""
        if notebook.told is not None:
            return None
        suspects, untested = self._candidates.weigh(notebook.evidence)
        doubts = sorted((each for each in suspects.values() if each.bit_count() > 1), key=int.bit_count)
        chosen: list[Piece] = []
        while True:
            room = PROBE_LINES - sum(room_taken(piece.lines) for piece in chosen)
            piece = self._most_searching(untested, room) if room <= PROBE_LINES // 2 or not doubts else None
            while doubts and not piece:
                piece = self._most_dividing(doubts.pop(), room)
            if not (piece := piece or self._most_searching(untested, room)):
                return joined([piece.lines for piece in chosen]) if chosen else None
            chosen.append(piece)
            untested &= ~piece.reach

    def _most_searching(self, untested: int, room: int) -> Piece | None:
        """The piece that tests the most new candidates for its length."""
        pieces = (piece for each in self._candidates.pieces.values() for piece in each)
        fitting = [piece for piece in pieces if piece.reach & untested and len(piece.lines) <= room]
        return max(fitting, key=lambda piece: (piece.reach & untested).bit_count() / len(piece.lines), default=None)

    def _most_dividing(self, suspects: int, room: int) -> Piece | None:
        """The piece with a line that comes nearest to halving the suspects, if any divides them."""

        def smaller_half(piece: Piece) -> int:
            return max(
                (min((suspects & r).bit_count(), (suspects & ~r).bit_count()) for r in piece.refusers), default=0
            )

        rule = next(self._candidates.members(suspects)).rule
        fitting = [piece for piece in self._candidates.pieces[rule] if len(piece.lines) <= room]
        best = max(fitting, key=lambda piece: (smaller_half(piece), -len(piece.lines)), default=None)
        return best if best and smaller_half(best) else None

    def _believe(self, evidence: Sequence[Evidence]) -> tuple[Rules, Rules]:
        """Rules with every suspect, and rules with one suspect for each code, a detour if it can be one."""
        cautious: list[Patch] = []
        likeliest: dict[Patch, str] = {}
        for code, suspects in self._candidates.weigh(evidence).suspects.items():
            if members := list(self._candidates.members(suspects)):
                cautious += members
                likeliest[min(members, key=lambda patch: patch.is_cut)] = code
        return Rules(dict.fromkeys(cautious)), Rules(likeliest, {patch.id: code for patch, code in likeliest.items()})

    def _rules(self, notebook: Notebook) -> tuple[Rules, Rules]:
        return self._beliefs(notebook.evidence) if notebook.told is None else (notebook.told, notebook.told)

    def answer(self, notebook: Notebook, question: Question) -> str:
        """A proof that every suspect would accept is safe. Failing that, it goes by its best guess."""
        cautious, likeliest = self._rules(notebook)
        sequent, most_lines = question.subject
        proofs = (_proof(sequent, rules.patches) for rules in (cautious, likeliest))
        return next((proof for proof in proofs if proof and _fits(proof, most_lines)), UNPROVABLE)

    def report(self, notebook: Notebook, subject: Any) -> str:
        _, rules = self._rules(notebook)
        refusals = [
            (label(number, side), codes[0])
            for number, exhibits in enumerate(subject, 1)
            for side, exhibit in enumerate(exhibits)
            if (codes := exhibit.codes(rules))
        ]
        return written_report(refusals, (f"{rules.codes[patch.id]}: {patch.description}" for patch in rules.patches))


def infer_by_probe(
    catalogue: tuple[Kind, ...], lab: Lab, probes: Sequence[Evidence], costs: Sequence[int]
) -> Iterator[Inferred]:
    candidates, earlier = _candidates(catalogue), None
    for count in range(len(probes) + 1):
        now = candidates.weigh([*lab.examples, *probes[:count]])
        alone = (suspects for suspects in now.suspects.values() if suspects.bit_count() == 1)
        yield Inferred(now != earlier, {next(candidates.members(each)).id for each in alone})
        earlier = now


def _fits(proof: str, most_lines: int | None) -> bool:
    return most_lines is None or len(numbered_rows(proof)) <= most_lines


@lru_cache(maxsize=1024)
def _proof(sequent: Sequent, patches: tuple[Patch, ...]) -> str | None:
    return find_proof(sequent, Rules(patches), BRIEF)
