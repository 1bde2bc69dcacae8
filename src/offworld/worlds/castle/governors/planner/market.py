"""What the planner bids for goods, and what it expects to get."""

from offworld.worlds.castle.basics.goods import Goods, Resource
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.bargaining import ASKING_PERCENT
from offworld.worlds.castle.governors.planner.plans import SWAPS, TRADED
from offworld.worlds.castle.governors.values import Swap, Values

# In worth: what it asks a seller for, or else the least. It counts on less, since many offers fail.
LOTS = (110, 50)
_EXPECTED_LOT = 45
_GLUT, _LAST_TURNS = 200, 15
# In percent of the worth of what is bought.
_DEARER, _CHEAPER, _DEAREST, _FOR_HASTE = 40, 15, 300, 60


class Market:
    def __init__(self) -> None:
        self._bids = dict.fromkeys(TRADED, ASKING_PERCENT + _CHEAPER)
        self.asked_for: Resource | None = None

    def learn(self, view: View) -> None:
        """It bids more for a good after a refusal, and less after a deal or while it does not ask."""
        for good, bid in self._bids.items():
            if good != self.asked_for:
                bid -= _CHEAPER // 3 * (bid > ASKING_PERCENT + _CHEAPER)
            else:
                bid += (
                    _DEARER
                    if any(good in offer.receive for offer in view.offers_out) or not _came(view, good)
                    else -_CHEAPER
                )
            self._bids[good] = min(_DEAREST, max(100, bid))
        self.asked_for = None

    def offer(self, view: View, index: int, lot: int) -> Swap:
        """To one seller. `index` counts `SWAPS` from 1."""
        bought, paid, sellers = SWAPS[index - 1]
        worth = {good: max(1, view.rules.scoring.worth.get(good, 0)) for good in (bought, paid)}
        amount, percent = -(-lot // worth[bought]), self._bids[bought] + _FOR_HASTE * (sellers - 1)
        return Swap({paid: -(-amount * worth[bought] * percent // (100 * worth[paid]))}, {bought: amount})

    def expected(self, view: View, found: bool) -> dict[int, Swap]:
        """What each of `SWAPS` costs and brings on average, where sellers are or will be `found`."""
        # A good that it has had to bid up is one that rivals have little of.
        lots = {
            good: _EXPECTED_LOT * min(ASKING_PERCENT + _CHEAPER, bid) ** 2 // bid**2 for good, bid in self._bids.items()
        }
        offers = {
            index: self.offer(view, index, lots[good] * sellers) for index, (good, _, sellers) in enumerate(SWAPS, 1)
        }
        return {index: Swap(give, _arriving(view, receive, found)) for index, (give, receive) in offers.items()}


def natural_swap(view: View) -> int:
    """The colony's plenty for its lack."""
    lack, plenty = (choose(TRADED, key=lambda good: view.knack.get(good, 0)) for choose in (min, max))
    return 1 + SWAPS.index((lack, plenty, 1)) if lack != plenty else 0


def glut_swap(view: View, values: Values) -> int:
    """What piles up for what is nearly gone, or 0. A search misses this, as it pays only with other changes."""
    plenty = max(TRADED, key=lambda good: values.surplus(good) * values.prices[good])
    lack = values.most_wanted()
    glutted = view.rules.worth({plenty: values.surplus(plenty)}) >= _GLUT
    in_time = view.scenario.turns - view.turn > _LAST_TURNS
    return (
        1 + SWAPS.index((lack, plenty, 1)) if glutted and in_time and 2 * values.held[lack] < values.needed[lack] else 0
    )


def _arriving(view: View, goods: Goods, found: bool) -> Goods:
    return view.rules.delivered(goods, allied=False, found=found)


def _came(view: View, good: Resource) -> bool:
    entries = (entry for past in view.agenda.unread for entry in past.ledger)
    return any(source == "trade" and sign > 0 and good in goods for source, goods, sign in entries)
