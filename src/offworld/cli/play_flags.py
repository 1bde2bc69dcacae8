"""The flags that say how episodes are played, shared by `run` and `duel`."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from offworld.cli import flags
from offworld.core.errors import UsageError

_NOT_TERMS = ("options", "setting", "interface", "dry_run", "pilot", "as_json")

Settings = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="A setting for every model, such as max_tokens=2000. Repeatable."),
]
Prices = Annotated[
    str | None,
    typer.Option(metavar="input=D,output=D", help="Every model's dollars per million tokens. Also takes cached=D."),
]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Episodes at once.  [default: 8 with models, else one a core]")
]


@dataclass(frozen=True, kw_only=True)
class PlayFlags:
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The run's folder.  [default: runs/WORLD]")] = None
    options: dict[str, Any]
    source: Annotated[
        str | None, typer.Option("--from", metavar="DIR", help="The run whose probes --arm replay shows.")
    ] = None
    repeats: Annotated[int | None, typer.Option(metavar="N", min=1, help="Play each seed N times.")] = None
    rotate: Annotated[
        bool | None,
        typer.Option(
            "--rotate/--no-rotate",
            help="Play each seed from every seat, or keep --seats as listed.  [default: move one seat on each seed]",
        ),
    ] = None
    opponents: flags.Opponents = None
    skill: Annotated[
        bool | None,
        typer.Option(
            "--skill/--no-skill",
            help="Also play the world's reference players, to give scores as skill.  "
            "[default: unless all players are built in]",
        ),
    ] = None
    setting: Settings = None
    price: Prices = None
    token_budget: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Tokens per seat and episode. Later turns pass.")
    ] = None
    thinking_budget: flags.ThinkingBudget = None
    max_cost: flags.MaxCost = None
    jobs: Jobs = None
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Play on this Dask cluster, whose workers share the --out folder."),
    ] = None
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Estimate requests, tokens and cost. Play nothing.")] = (
        False
    )
    pilot: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="With --dry-run: a run whose noise gives the smallest gap to find."),
    ] = None
    deadline: flags.Deadline = None
    join_timeout: flags.JoinTimeout = flags.JOIN_TIMEOUT
    port: flags.Port = None
    interface: flags.Interface = flags.LOOPBACK
    url: flags.Url = None
    as_json: flags.Json = False

    def terms(self) -> dict[str, Any]:
        """As the keyword arguments of `offworld.run`."""
        if self.pilot and not self.dry_run:
            raise UsageError("--pilot only informs an estimate. Add --dry-run, or leave it out.")
        own = {name: value for name, value in vars(self).items() if name not in _NOT_TERMS}
        return own | model_terms(self.setting, self.price) | {"host": self.interface} | self.options


def model_terms(settings: list[str] | None, price: str | None) -> dict[str, Any]:
    return {
        "settings": _pairs(settings, "--setting", "max_tokens=2000") if settings else None,
        "price": None if price is None else _pairs(price.split(","), "--price", "input=0.5,output=2"),
    }


def _pairs(texts: list[str], flag: str, example: str) -> dict[str, Any]:
    """A value is JSON, or else plain text."""
    import msgspec

    pairs = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals and value):
            raise UsageError(f"Cannot read {flag} {text!r}. Write it as {flag} {example}.")
        try:
            pairs[name] = msgspec.json.decode(value.lower() if value in ("True", "False") else value)
        except (ValueError, RecursionError):
            pairs[name] = value
    return pairs


def with_play_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the fields of `PlayFlags` as flags of the command, which gets them as its first parameter."""
    _, *own = signature(command).parameters.values()
    shared = {name: each for name, each in signature(PlayFlags).parameters.items() if name != "options"}
    context = Parameter("context", Parameter.POSITIONAL_OR_KEYWORD, annotation=typer.Context)
    parameters: list[Parameter] = [context, *own, *shared.values()]

    def gather(context: typer.Context, **values: Any) -> None:
        command(PlayFlags(options=context.obj, **{name: values.pop(name) for name in shared}), **values)

    gather.__name__, gather.__doc__ = command.__name__, command.__doc__
    gather.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    gather.__dict__["__signature__"] = signature(command).replace(parameters=parameters)
    return gather
