"""How each player looks. Hue, lightness and marker all differ, so that no two rest on red against green."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from os.path import commonprefix
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from offworld.analysis.wording import printable, without_address

INK = "#1d2330"
MUTED = "#5d6676"
RULE = "#e1e4ea"
PAPER = "#ffffff"
PLAYER_COLOURS = (
    "#1668b8",
    "#db7401",
    "#16b09f",
    "#832466",
    "#6b4a12",
    "#6bbcf0",
    "#f94981",
    "#2a2490",
    "#d0bb59",
    "#505d4a",
)
# The stylesheet has a variable of each name, with a value for the dark as well.
VARIABLES = {INK: "ink", MUTED: "muted", RULE: "rule", PAPER: "paper"} | {
    colour: f"player-{index}" for index, colour in enumerate(PLAYER_COLOURS)
}

_MARKERS = "os^DvPX<h>"
_LABEL_START, _LABEL_END = 12, 17
_ADDRESS_SHOWN = 8


class Look(NamedTuple):
    """`label` is short enough for a chart, and no other player has it. `tone` counts into `PLAYER_COLOURS`."""

    label: str
    tone: int
    marker: str

    @property
    def colour(self) -> str:
        return PLAYER_COLOURS[self.tone]


Looks = Mapping[str, Look]


def looks_of(players: Iterable[str]) -> Looks:
    """Give it every player of a page at once, so that each looks the same in all charts."""
    looks = {}
    seen: Counter[str] = Counter()
    for index, (player, label) in enumerate(sorted(_labels(set(players)).items())):
        seen[label] += 1
        lap, tone = divmod(index, len(PLAYER_COLOURS))
        marker = _MARKERS[(tone + lap) % len(_MARKERS)]
        looks[player] = Look(label if seen[label] == 1 else f"{label} [{seen[label]}]", tone, marker)
    return looks


def _labels(players: Iterable[str]) -> dict[str, str]:
    """A model loses its address. Names that would be shortened alike show the stretch where they begin to differ."""
    alike = defaultdict(list)
    for player in players:
        alike[shortened(without_address(player))].append(player)
    labels = {}
    for label, names in alike.items():
        shared = len(commonprefix(names))  # noqa: RUF071 (names, not paths)
        is_one_model = len(set(map(without_address, names))) == 1
        for name in names:
            if len(names) == 1:
                labels[name] = label
            elif is_one_model:
                labels[name] = label + _stretch(name, shared - _ADDRESS_SHOWN // 2, _ADDRESS_SHOWN)
            else:
                labels[name] = _stretch(name, shared - _LABEL_END, _LABEL_START + _LABEL_END - 1)
    return labels


def _stretch(name: str, start: int, width: int) -> str:
    return f"…{set_cell_size(printable(name[max(0, start) :]), width).rstrip()}…"


def shortened(name: str) -> str:
    """The middle gives way, since names of models tend to differ at the end."""
    name = printable(name)
    if cell_len(name) <= _LABEL_START + _LABEL_END + 1:
        return name
    return f"{set_cell_size(name, _LABEL_START)}…{set_cell_size(name[::-1], _LABEL_END)[::-1]}"
