"""The inputs in which a person writes an answer, and how the page joins them into the text that a model would send."""

from collections.abc import Sequence
from typing import Literal, Protocol, runtime_checkable

from msgspec import Struct

from offworld.exploration.lab import Question


class Field(Struct):
    """A field that is filled in adds `prefix` and its value to the text. A ticked box has no value.

    A choice has `options`, each a value and its words.
    """

    kind: Literal["code", "line", "number", "choice", "box"]
    label: str
    prefix: str = ""
    options: Sequence[tuple[str, str]] = ()


class Form(Struct):
    """`statement` takes the place of a question's own, where that tells how to write what the fields now hold.

    A `whole` form is no answer until every field is filled in. `instead` is a box, by its words, and the whole text
    that ticking it sends.
    """

    fields: Sequence[Field]
    statement: str | None = None
    opening: str = ""
    joint: str = "\n"
    whole: bool = False
    instead: tuple[str, str] | None = None


FREE_TEXT = Form([Field("code", "Answer")])


@runtime_checkable
class HasForms(Protocol):
    """An examiner with inputs that suit its questions. A form may hold only what the statement or the request does."""

    def form(self, question: Question) -> Form: ...

    def report_form(self) -> Form: ...
