"""The form that makes a guest link."""

from collections.abc import Collection

from offworld import worlds
from offworld.core.episode import World, facts_of
from offworld.core.errors import UsageError
from offworld.planning import suite
from offworld.server.guest_links import USUAL_SEEDS, GuestLink, guest_seeds, plan_link
from offworld.server.pages.forms import Field, Form, Mistakes
from offworld.server.reception import Reception

_NAME = Field("guest", "Name", "Results name this player human:NAME.")
_SEEDS = Field("guest_seeds", "Seeds", "Each is played in every world, such as 1-10.")
_USUAL = "usual"


def guest_defaults(listed: Collection[World]) -> dict[str, str]:
    levels = {_name(world): _benched_level(world) for world in listed}
    return {_SEEDS.name: USUAL_SEEDS} | levels


def guest_fields(listed: Collection[World]) -> list[Field]:
    return [_NAME, _SEEDS, *map(_world_field, listed)]


def read_guest_form(form: Form, listed: Collection[World], reception: Reception) -> GuestLink:
    """Raises `Mistakes`, or `UsageError` for what the form itself does not offer."""
    name, seeds, mistakes = form.get(_NAME.name, ""), form.get(_SEEDS.name, ""), {}
    for field, check, value in ((_NAME, reception.check_name, name), (_SEEDS, guest_seeds, seeds)):
        try:
            check(value)
        except UsageError as error:
            mistakes[field.name] = str(error)
    levels = {world.id: level for world in listed if (level := form.get(_name(world)))}
    if not levels:
        mistakes[_name(next(iter(listed)))] = "Every world is left out. Choose at least one."
    if mistakes:
        raise Mistakes(mistakes)
    return plan_link(name, seeds, {world: {} if each == _USUAL else {"level": each} for world, each in levels.items()})


def _name(world: World) -> str:
    return f"guest_world.{world.name}"


def _benched_level(world: World) -> str:
    return next((str(each.first_level) for each in suite.SUITE.worlds if each.world_id == world.id), "")


def _world_field(world: World) -> Field:
    benched = _benched_level(world)
    levels = {str(n): f"level {n}" + ", as in bench" * (str(n) == benched) for n in facts_of(world).levels}
    return Field(_name(world), worlds.title(world.name), "", {"": "left out"} | (levels or {_USUAL: "played"}))
