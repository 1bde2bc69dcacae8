"""The player that shows what choosing experiments is worth."""

from offworld.core.streams import Stream
from offworld.exploration.lab import Notebook
from offworld.worlds.aliencode.bots.experiments import random_probe
from offworld.worlds.aliencode.bots.scientist import Scientist
from offworld.worlds.aliencode.rules import TARGETS


class Sampler(Scientist):
    """Tries a random target on random operands, whatever it already knows."""

    def probe(self, notebook: Notebook) -> str | None:
        if notebook.told is not None:
            return None
        stream = Stream(len(notebook.evidence), "sampler", *(each.result for each in notebook.evidence))
        return random_probe(stream.choice(TARGETS), stream, self._knowledge(notebook).best_guess)
