"""How a world declares its options. Flags, experiment files, the web form, adapters and pairing all follow from it."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_type_hints

import msgspec
from msgspec import inspect

from offworld.core.errors import UsageError, unknown

# When two episodes are compared, an option must be the `same`, is `free` to differ since the score means the same, or
# is part of the `arm`, and so may differ between two arms unless both probe.
Pairing = Literal["same", "free", "arm"]


def option(
    help: str,
    *,
    metavar: str | None = None,
    least: float | None = None,
    most: float | None = None,
    pairing: Pairing = "same",
    side_by_side: bool = False,
    file: bool = False,
) -> msgspec.Meta:
    """Annotates a field of `Options`.

    A folder refuses a run that changes an option, unless its values may stand `side_by_side`. A `file` option is a
    table, which a user may give as the name of a TOML file.
    """
    extra = {"metavar": metavar, "least": least, "most": most, "pairing": pairing}
    return msgspec.Meta(description=help, extra=extra | {"side_by_side": side_by_side, "file": file})


Level = Annotated[int | None, option("How hard it is. See `offworld worlds`.", side_by_side=True)]


class Options(msgspec.Struct, frozen=True, kw_only=True):
    """What a user may set for a world. Subclass it, and give every field a default.

    A field is a `bool`, `int`, `float`, `str` or `Literal` of strings, or None where the world settles it.
    """

    scenario: Annotated[str | None, option("See `offworld worlds`.", metavar="NAME", side_by_side=True)] = None


class Option(NamedTuple):
    """One field of an `Options` struct, as an interface shows it."""

    name: str
    annotation: Any
    default: Any
    help: str
    choices: tuple[str, ...]
    kind: type
    metavar: str | None = None
    least: float | None = None
    most: float | None = None
    pairing: Pairing = "same"
    side_by_side: bool = False
    file: bool = False

    def read(self, value: object) -> Any:
        """Numbers and flags may come as text."""
        if self.choices and value not in self.choices:
            raise unknown(self.name, str(value), self.choices)
        try:
            typed = msgspec.convert(value, self.annotation, strict=False)
            if (self.least is None or self.least <= typed) and (self.most is None or typed <= self.most):
                return typed
        except msgspec.ValidationError:
            pass
        raise UsageError(f"{self.name} must be {self._wanted}, not {value!r}.")

    @property
    def _wanted(self) -> str:
        noun = {int: "a whole number", float: "a number", bool: "true or false"}.get(self.kind, "text")
        limits = (("from", self.least), ("to" if self.least is not None else "up to", self.most))
        return " ".join([noun, *(f"{word} {limit}" for word, limit in limits if limit is not None)])


Declared = TypeVar("Declared", bound=Options)

_KINDS: dict[type, type] = {inspect.BoolType: bool, inspect.IntType: int, inspect.FloatType: float}


@cache
def fields_of(declared: type[Options]) -> dict[str, Option]:
    struct, hints = inspect.type_info(declared), get_type_hints(declared, include_extras=True)
    assert isinstance(struct, inspect.StructType)
    found = {}
    for field in struct.fields:
        meta = field.type if isinstance(field.type, inspect.Metadata) else inspect.Metadata(field.type)
        members = meta.type.types if isinstance(meta.type, inspect.UnionType) else (meta.type,)
        first, *others = (each for each in members if not isinstance(each, inspect.NoneType))
        found[field.name] = Option(
            field.name,
            hints[field.name],
            field.default,
            (meta.extra_json_schema or {}).get("description", ""),
            tuple(map(str, first.values)) if isinstance(first, inspect.LiteralType) else (),
            str if others else _KINDS.get(type(first), str),
            **meta.extra or {},
        )
    return found


def read_options(declared: type[Declared], given: Mapping[str, Any], scenarios: Collection[str]) -> Declared:
    """Raises `UsageError`. None is an option that was not given, and the first of `scenarios` is the default."""
    fields = fields_of(declared)
    typed = {"scenario": next(iter(scenarios))}
    for name, value in given.items():
        if value is not None:
            if name not in fields:
                raise unknown("option", name, fields)
            typed[name] = fields[name].read(value)
    if typed["scenario"] not in scenarios:
        raise unknown("scenario", typed["scenario"], scenarios)
    return declared(**typed)
