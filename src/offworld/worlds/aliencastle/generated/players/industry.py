"""Adds to a governor's queue what rests on the hidden rules: experiments, helpers, and the jobs that earn the score."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import repeat

from msgspec.structs import replace

from offworld.worlds.aliencastle.generated.players.prospects import UNIT, Prospects
from offworld.worlds.aliencastle.generated.players.sites import Sites
from offworld.worlds.aliencastle.generated.topics import OF_SITES, TOPIC_OF
from offworld.worlds.castle.basics.goods import Goods, covers
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.crew import Crew
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.moves import Build, Demolish, Queueable, Queued, SetJobs
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.works import PERIOD

EARNERS: tuple[Kind, ...] = ("lumber_camp", "quarry", "mine", "workshop", "market")

# The units that a helper must add over the turns left.
_WORTH_A_HELPER = 150
# The doubt at a cell that makes it worth a build, and how many such builds a rule has under way.
_WORTH_A_TEST = 90
_TESTS = 2
_HELPERS_TESTED = 2
_SPARE_JOBS = 3
_FEW_HANDS = 1
# The stock that it wants to have so many turns ahead.
_PLENTY: Goods = {"wood": 300, "stone": 200, "ore": 20}
_LOOK_AHEAD = 12
_SOME_STOCK = 30
_FEW_TOOLS = 10
_POOR = -UNIT // 2
_LAST_INVESTMENT = 12


def is_governors(queued: Queued) -> bool:
    """Whether it is an order that `Industry` would not give again by itself."""
    action = queued.action
    return action.structure not in EARNERS if isinstance(action, Build) else not isinstance(action, Demolish)


class Industry:
    """For one decision. `expected` is the view in which jobs make what they are expected to."""

    def __init__(self, view: View, prospects: Prospects) -> None:
        self._view, self._prospects = view, prospects
        self._sites = Sites(view, prospects)
        self._turns_left = view.scenario.turns - view.turn - PERIOD
        self._spare = {good: amount - view.agenda.keep.get(good, 0) for good, amount in view.stock.items()}
        self._planned: Counter[Kind] = Counter()
        self._queue: list[Queued] = []
        self._slots = PERIOD * view.slots - len(view.estate.damaged)
        self._tested: list[Kind] = []
        self.expected = self._expected_view()

    def arranged(self, queue: Sequence[Queued]) -> list[Queued]:
        """With the governor's own orders first, since they keep the colony alive."""
        for each in queue:
            if isinstance(each.action, Build):
                self._add(self._sites.sited(each.action), each.from_turn)
            elif not isinstance(each.action, SetJobs):
                self._add(each.action, each.from_turn)
        self._secure()
        self._help()
        self._experiment()
        self._employ()
        staffing = [each for each in queue if isinstance(each.action, SetJobs)]
        if self._tested:
            staffing = [Queued(SetJobs(tuple(dict.fromkeys(self._tested))))]
        queueing = self._view.rules.queueing
        assert queueing
        return [*self._queue[: queueing.longest_queue - len(staffing)], *staffing]

    def _expected_view(self) -> View:
        view, sites, crew = self._view, self._sites, Crew()
        needs = {good: amount // UNIT for good, amount in self._prospects.needs.items()}
        for job in view.crew.jobs:
            gain = sites.gain_with_help(job.kind, job.cell) // UNIT - needs.pop(job.resource, 0) if job.resource else 0
            crew.post(replace(job, amount=max(0, job.amount + gain)))
        crew.fit(view.folk.able)
        yields = {
            kind: replace(made, amount=max(1, made.amount + (sites.best_gain(kind) or 0) // UNIT))
            for kind, made in view.rules.yields.items()
        }
        return replace(view, crew=crew, rules=replace(view.rules, yields=yields))

    def _add(self, action: Queueable, from_turn: int = 0) -> None:
        self._queue.append(Queued(action, from_turn))
        self._slots -= 1
        if isinstance(action, Build):
            self._planned[action.structure] += 1
            for good, amount in self._view.rules.costs[action.structure].items():
                self._spare[good] -= amount

    def _can_build(self, kind: Kind) -> bool:
        return self._slots > 0 and covers(self._spare, self._view.rules.costs[kind])

    def _jobs(self, kind: Kind) -> int:
        """Those that there are or soon will be."""
        return self._view.crew.posts[kind] + self._view.estate.rising[kind] + self._planned[kind]

    def _secure(self) -> None:
        """All else is built of wood and stone, and workshops stand idle without ore."""
        view, rules, output = self._view, self._view.rules, self.expected.crew.output
        for good, kind in rules.extractors.items():
            used = self._jobs("workshop") * rules.yields["workshop"].inputs.get(good, 0)
            lacking = self._spare[good] + _LOOK_AHEAD * (output[good] - used) < _PLENTY.get(good, 0)
            coming = view.estate.rising[kind] + self._planned[kind]
            if (
                lacking
                and not coming
                and self._turns_left > _LAST_INVESTMENT
                and self._slots > 0
                and self._sites.open_to(kind)
            ):
                self._add(self._sites.sited(Build(kind)))

    def _help(self) -> None:
        """While the kind is in doubt, each helper is an experiment whose result is awaited."""
        sites, suspects, rising = self._sites, self._prospects.suspects, self._view.estate.rising
        if sites.helper is None:
            return
        kinds: Iterable[Kind] = repeat(sites.helper)
        if suspects:
            kinds = [
                kind for kind in (sites.helper, *suspects)[:_HELPERS_TESTED] if not rising[kind] + self._planned[kind]
            ]
        for kind in kinds:
            gain = sites.most_helpful()[0] * sites.help * self._turns_left
            if gain < _WORTH_A_HELPER * UNIT or not self._can_build(kind) or not (build := sites.as_helper(kind)):
                return
            self._add(build)

    def _experiment(self) -> None:
        """Builds where the outcome is most in doubt, and notes the kinds that must be staffed to show it."""
        view, sites = self._view, self._sites
        ordered = [
            (each.structure, each.cell(view.grid.size))
            for each in (queued.action for queued in self._queue)
            if isinstance(each, Build) and each.x is not None
        ]
        standing = [(each.kind, each.cell) for each in view.estate.structures.values() if not view.is_dry(each)]
        self._tested = [
            kind for kind, cell in (*standing, *ordered) if kind in TOPIC_OF and sites.doubt(kind, cell) > _WORTH_A_TEST
        ]
        for under_way in range(_TESTS if self._turns_left > 0 else 0):
            for topic in reversed(OF_SITES):
                for kind in sorted(topic.kinds, key=self._jobs):
                    if sum(map(self._tested.count, topic.kinds)) > under_way or not self._can_build(kind):
                        continue
                    doubts = {
                        cell: doubt
                        for cell in sites.open_to(kind)
                        if (doubt := sites.doubt(kind, cell)) > _WORTH_A_TEST
                    }
                    if build := sites.among_best(kind, doubts):
                        self._add(build)
                        self._tested.append(kind)

    def _employ(self) -> None:
        """A poor producer takes a hand and lowers the returns of those after it, so it goes when hands are short."""
        view, sites = self._view, self._sites
        hands = view.folk.population + _SPARE_JOBS - sum(map(self._jobs, TOPIC_OF))
        poor = list(filter(self._is_poor, view.estate.structures.values()))
        while self._slots > 0:
            earnings = {kind: self._earnings(kind) for kind in EARNERS if self._can_build(kind)}
            kind = max(earnings, key=earnings.__getitem__, default=None)
            if kind is None or earnings[kind] * self._turns_left <= UNIT * view.rules.worth(view.rules.costs[kind]):
                return
            if poor and hands <= _FEW_HANDS:
                self._add(Demolish(poor.pop(0).id))
                hands += 1
            elif hands > 0:
                self._add(sites.sited(Build(kind)))
                hands -= 1
            else:
                return

    def _is_poor(self, structure: Structure) -> bool:
        """The last producer of a good that is running out stays, however little it makes."""
        view, sites, kind, cell = self._view, self._sites, structure.kind, structure.cell
        if kind not in TOPIC_OF or cell not in view.crew.by_cell or self._turns_left <= _LAST_INVESTMENT:
            return False
        dispensable = view.crew.posts[kind] > 1 or self._spare[view.rules.yields[kind].resource] > _SOME_STOCK
        return dispensable and sites.gain(kind, cell) < _POOR and sites.doubt(kind, cell) < UNIT

    def _earnings(self, kind: Kind) -> int:
        """The worth that one more would make in a turn. Upkeep takes tools, so the first workshops count for more."""
        view, rules, sites = self._view, self._view.rules, self._sites
        made, gain = rules.yields[kind], sites.best_gain(kind)
        output = self.expected.crew.output
        if gain is None or any(
            output[good] + view.stock[good] // _LOOK_AHEAD < (self._jobs(kind) + 1) * amount
            for good, amount in made.inputs.items()
        ):
            return 0
        amount = (
            UNIT * rules.amount(kind, False, view.knack, self._jobs(kind))
            + gain
            + sites.help * self._prospects.is_sure // 2
        )
        needed = kind == "workshop" and self._spare["tools"] < _FEW_TOOLS and self._jobs(kind) < 2
        return (rules.worth({made.resource: max(0, amount)}) - UNIT * rules.worth(made.inputs)) * (3 if needed else 1)
