"""Gives a command a flag for each option of the worlds that it names."""

from collections.abc import Iterable
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

if TYPE_CHECKING:
    from offworld.core.episode import World
    from offworld.core.options import Option

_PREFIX = "world_option_"


class WorldCommand(TyperCommand):
    """The command finds the options that were given in `context.obj`, by name. The world checks their values.

    Worlds are slow to import, so the flags are made only once the arguments say which world is meant.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        from offworld import worlds

        chosen = [worlds.load(word) for word in worlds.known_among(args)]
        own = {flag for parameter in self.params for flag in _names(parameter)}
        wanted = {word.partition("=")[0] for word in args if word.startswith("--")} - own
        if not (chosen and wanted <= {flag for parameter in self._flags(chosen) for flag in _names(parameter)}):
            # For the help, or so that the world can say what is wrong with another world's flag.
            chosen = (
                chosen if chosen and "--help" in wanted else worlds.installed()[0] if wanted or "-h" in args else []
            )
        self.params = [*self.params, *self._flags(chosen)]
        rest = super().parse_args(ctx, args)
        given = {name: ctx.params.pop(name) for name in list(ctx.params) if name.startswith(_PREFIX)}
        ctx.obj = {name.removeprefix(_PREFIX): value for name, value in given.items() if value is not None}
        return rest

    def _flags(self, worlds: "Iterable[World]") -> list[Any]:
        from offworld.core.episode import options_of

        takers: dict[str, dict[str, Option]] = {}
        for world in (listed := list(worlds)):
            for name, option in options_of(world).items():
                takers.setdefault(name, {})[world.name] = option

        def declared() -> None: ...

        parameters = [_parameter(each, len(each) < len({world.name for world in listed})) for each in takers.values()]
        declared.__dict__["__signature__"] = Signature(parameters)
        declared.__annotations__ = {each.name: each.annotation for each in parameters}
        app = typer.Typer(add_completion=False)
        app.command()(declared)
        return typer.main.get_command(app).params


def _names(parameter: Any) -> list[str]:
    return [*parameter.opts, *parameter.secondary_opts]


def _parameter(takers: "dict[str, Option]", says_worlds: bool) -> Parameter:
    option = next(iter(takers.values()))
    flag = f"--{option.name.replace('_', '-')}"
    choices = "|".join(dict.fromkeys(choice for each in takers.values() for choice in each.choices))
    text = f"{', '.join(takers)}: " * says_worlds + option.help
    text += f"  [default: {option.default}]" if option.default is not None else ""
    if option.kind is bool:
        annotation: Any = Annotated[bool | None, typer.Option(f"{flag}/--no-{flag[2:]}", help=text)]
    else:
        metavar = option.metavar or choices or ("TEXT" if option.kind is str else "N")
        annotation = Annotated[str | None, typer.Option(flag, metavar=metavar, help=text)]
    return Parameter(_PREFIX + option.name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
