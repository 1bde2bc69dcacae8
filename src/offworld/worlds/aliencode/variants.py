"""AlienCode with kinds of change from another package."""

from collections.abc import Sequence

from offworld.core.errors import UsageError
from offworld.core.variants import variant_name
from offworld.exploration.world import AlienWorld
from offworld.worlds.aliencode.lab import SCENARIOS
from offworld.worlds.aliencode.language.operations import MANUAL, Behaviour
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE, Catalogue
from offworld.worlds.aliencode.report.grading import grade_report
from offworld.worlds.aliencode.report.request import described
from offworld.worlds.aliencode.restoration.prelude import Prelude
from offworld.worlds.aliencode.rules import Change, Kind, Rules
from offworld.worlds.aliencode.samples import SAMPLES, observe
from offworld.worlds.aliencode.subject import version_1, version_2

_BASES = {"aliencode-v1": version_1, "aliencode-v2": version_2}


def variant(world_id: str, *, base: str, kinds: Sequence[Kind]) -> AlienWorld:
    """Raises `UsageError` for a change that could not be found, reported or undone."""
    catalogue = Catalogue((*CATALOGUE.kinds, *kinds))
    variant_name(world_id, base, _BASES, (kind.name for kind in catalogue.kinds))
    for kind in kinds:
        for change in kind.changes:
            if flaw := _flaw(change, catalogue):
                raise UsageError(f"In the kind {kind.name}, {change.description!r} {flaw}.")
    return _BASES[base](world_id, catalogue, {"generated": SCENARIOS["generated"]})


def _flaw(change: Change, catalogue: Catalogue) -> str | None:
    target = change.target
    rivals = [each for kind in catalogue.kinds for each in kind.changes if each.target == target and each is not change]
    if change in rivals:
        return "is also the description of another change"
    others = {"the manual": MANUAL[target]} | {repr(each.description): each.behaviour for each in rivals}
    shown = _on_samples(target, change.behaviour)
    if twin := next((name for name, other in others.items() if _on_samples(target, other) == shown), None):
        return f"does the same as {twin} on every sample, so no report could tell them apart"
    if not grade_report(described(target, change.meaning), Rules((change,)), catalogue).found:
        return "has a true report that does not match its behaviour"
    in_return = [each for each in catalogue.changes.get(change.acts_as or "", ()) if each.acts_as == target]
    if change.acts_as and all(catalogue.kind_of[each].reserved for each in in_return):
        return f"needs an unreserved change by which {change.acts_as} acts as {target}"
    return "needs a remedy" if Prelude(Rules((change, *in_return[:1]))).lost else None


def _on_samples(target: str, behaviour: Behaviour) -> str:
    return repr([observe(target, behaviour, sample) for samples in SAMPLES[target] for sample in samples])
