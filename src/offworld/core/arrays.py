"""What a world provides so that a policy can play it through arrays."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from offworld.core.episode import OptionValues

if TYPE_CHECKING:
    from numpy.typing import NDArray

MASK = "action_mask"


class Layout(NamedTuple):
    """One array of an observation. `names` label its first axis, and `shape` is that of what each name stands for."""

    names: Sequence[str]
    shape: tuple[int, ...]
    dtype: str
    low: float
    high: float


class Draft(Protocol):
    """A seat's move while it is put together, one action at a time. It reads the seat's view and nothing else."""

    @property
    def move(self) -> Any:
        """For `Episode.submit`."""

    def observe(self) -> "dict[str, NDArray[Any]]":
        """New arrays: one for each layout, and under `MASK` an int8 flag for each action that is legal now."""

    def add(self, action: int) -> None:
        """An action outside the mask is added too, for the world to judge."""


class Arrays(Protocol):
    """An encoding whose sizes are the same for every seed. A move takes `steps` actions, numbered as in `actions`."""

    @property
    def steps(self) -> int: ...

    @property
    def actions(self) -> Sequence[str]: ...

    @property
    def layouts(self) -> Mapping[str, Layout]: ...

    def draft(self, view: Any) -> Draft: ...


@runtime_checkable
class Arrayed(Protocol):
    """A world with an array form. A seat that plays through it moves in every turn, whatever the bots do."""

    @property
    def array_options(self) -> OptionValues:
        """The options that the array form needs."""

    def arrays(self, options: OptionValues, seats: int) -> Arrays: ...
