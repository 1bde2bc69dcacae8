"""Tools, and the reading of their arguments as clients really send them."""

import json
import re
from collections.abc import Mapping
from typing import Any

import msgspec

from offworld.core.errors import Malformed

Schema = Mapping[str, Any]

_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,15}(\.0*)?")
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL)
_QUOTED_CHARACTERS = 40


class Tool(msgspec.Struct, frozen=True):
    """`parameters` is an inline JSON Schema with one type per field, the subset that every provider takes.

    `read_arguments` enforces `type`, `properties`, `required`, `items` and `enum`.
    """

    name: str
    description: str
    parameters: dict[str, Any]


def read_arguments(tool: Tool, arguments: object) -> dict[str, Any]:
    """Typed arguments, without the fields that were left null or empty.

    Takes an array or object sent as a JSON string, a number or flag sent as text, one item in place
    of a list of one, and any case in an enum. Raises `Malformed`, naming the field and the valid values.
    """
    return _read_object(tool.parameters, {} if arguments in (None, "") else arguments, "")


def quote(value: object) -> str:
    """A player's value, short enough to echo in a message."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=repr).encode(errors="replace").decode()
    return text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "..."


def _read(schema: Schema, value: object, path: str) -> object:
    match schema["type"]:
        case "object":
            return _read_object(schema, value, path)
        case "array":
            return _read_array(schema, value, path)
        case "integer":
            return _read_integer(value, path)
        case "boolean":
            return _read_boolean(value, path)
        case _:
            return _read_string(schema, value, path)


def _unwrap(value: object, path: str) -> object:
    if not isinstance(value, str):
        return value
    fenced = _FENCED.fullmatch(value.strip())
    try:
        return msgspec.json.decode(fenced[1] if fenced else value)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise Malformed(f"{path or 'arguments'} is not valid JSON: {quote(value)}.") from None


def _read_object(schema: Schema, value: object, path: str) -> dict[str, Any]:
    fields = schema.get("properties", {})
    value = _unwrap(value, path)
    if not isinstance(value, dict):
        raise Malformed(f"{path or 'arguments'} must be an object with the fields: {', '.join(fields) or 'none'}.")
    prefix = f"{path}." if path else ""
    required = schema.get("required", ())
    typed = {}
    for name, given in value.items():
        if given is None or (given == "" and name not in required):
            continue
        if name not in fields:
            raise Malformed(f"Unknown field {quote(f'{prefix}{name}')}. Valid fields: {', '.join(fields) or 'none'}.")
        typed[name] = _read(fields[name], given, prefix + name)
    for name in required:
        if name not in typed:
            valid = fields[name].get("enum")
            wanted = f"one of: {', '.join(valid)}" if valid else f"of type {fields[name]['type']}"
            raise Malformed(f"{prefix}{name} is missing. It must be {wanted}.")
    return typed


def _read_array(schema: Schema, value: object, path: str) -> list[object]:
    value = _unwrap(value, path)
    if isinstance(value, dict):
        value = [value]
    if not isinstance(value, list):
        raise Malformed(f"{path} must be an array, not {quote(value)}.")
    return [_read(schema["items"], item, f"{path}[{index}]") for index, item in enumerate(value)]


def _read_integer(value: object, path: str) -> int:
    text = str(value).strip() if isinstance(value, int | float | str) else ""
    if not _WHOLE_NUMBER.fullmatch(text):
        raise Malformed(f"{path} must be a whole number of at most 15 digits, not {quote(value)}.")
    return int(text.partition(".")[0])


def _read_boolean(value: object, path: str) -> bool:
    text = str(value).strip().lower() if isinstance(value, int | str) else ""
    if text not in ("true", "false", "1", "0"):
        raise Malformed(f"{path} must be true or false, not {quote(value)}.")
    return text in ("true", "1")


def _read_string(schema: Schema, value: object, path: str) -> str:
    if "enum" in schema:
        word = value.strip().lower() if isinstance(value, str) else None
        if word not in schema["enum"]:
            raise Malformed(f"{path} must be one of: {', '.join(schema['enum'])}. Got {quote(value)}.")
        return str(word)
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise Malformed(f"{path} must be text, not {quote(value)}.")
    return str(value)
