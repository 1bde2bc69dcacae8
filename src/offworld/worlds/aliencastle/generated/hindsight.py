"""The rules that a colony's own tally had settled, by the scientist's inference."""

from offworld.core.episode import Branch
from offworld.core.errors import UsageError
from offworld.core.explanation import Findings
from offworld.exploration.hindsight import ASSUMPTION, missed_rules, settled_by
from offworld.worlds.aliencastle.episode import ExaminedMatch
from offworld.worlds.aliencastle.generated.match import TalliedView
from offworld.worlds.aliencastle.generated.players.beliefs import Beliefs
from offworld.worlds.aliencastle.generated.report import write_report


def explain(episode: ExaminedMatch, seat: str) -> Findings:
    if (exam := episode.last_exam(seat)) is None:
        raise UsageError(f"{seat} sat no exam, and Alien Castle is explained by the rules that a player reported.")
    view = episode.match.view(Branch(seat))
    assert isinstance(view, TalliedView)
    beliefs, certain = Beliefs(view.level, view.grid), []
    for count in range(1, len(view.tallies) + 1):
        beliefs.learn(view.tallies[:count])
        certain.append(beliefs.certain())
    settled = settled_by([f"turn {tally.moment.turn}" for tally in view.tallies], certain)
    if view.told is not None:
        settled = {target.id: "being told" for target in episode.examiner.targets}
    missed, mistaken = missed_rules(episode.examiner, exam, settled, write_report(view.told or beliefs.formulas()))
    return Findings(missed_rules=missed, mistaken_rules=mistaken, method=ASSUMPTION)
