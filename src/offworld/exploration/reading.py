"""Takes off what chat models put around an answer, for every world. A world then parses only what is its own.

Nothing here knows a world's rules, and every pattern takes time linear in the text.
"""

import re
from collections.abc import Callable, Hashable, Iterable
from itertools import takewhile
from typing import NamedTuple, TypeVar

# Raise it with any change, here or in a world, that reads some answer differently. See `docs/journals.md`.
GRADER = 2
MAX_TEXT = 1_000_000

SEVERAL = "It gives more than one answer."

_Value = TypeVar("_Value", bound=Hashable)

_THOUGHTS = "think|thinking|thoughts?|reasoning|reflection|analysis|scratchpad|explanation|confidence"
_THOUGHT_TAG = re.compile(rf"<(/?)(?:{_THOUGHTS})>|\[(/?)think\]", re.IGNORECASE)
_ANSWER_TAG = re.compile(r"<(/?)(?:(?:final[_ -]?)?answer|solution|output)>|<\|(?:begin|(end))_of_box\|>", re.I)
_LOOKALIKES = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe63\uff0d", "-")
    | dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u200b\u2060\ufeff", "")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
)
_SURE = r"(?:(?:about |~)?[0-9.]{1,6} ?(?:%|/ ?[0-9]{1,3}|out of [0-9]{1,3})?|(?:very )?(?:high|medium|moderate|low))"
_CONFIDENCE = rf"(?:my )?(?:confidence|certainty)(?: level| score)?(?: ?[:=]| is| of)? {{0,3}}{_SURE}"
_I_AM_SURE = r"(?:I am |I'm )?(?:about |~)?[0-9.]{1,5} ?% (?:sure|certain|confident|confidence)"
_MARKUP = [
    (re.compile(pattern, re.MULTILINE | re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"^ {0,3}(?:> ?)++", ""),
        (r"^[ \t]*+\\[\[\]][ \t]*+$", ""),
        # A slash and a backslash are a sign of logic.
        (r"(?<!/)\\([_*#%\[\]])", r"\1"),
        (r"\\(?:text|math|operatorname)(?:bf|it|rm|sf|tt)?\{([^{}\n]*+)\}", r"\1"),
        (r"(\\[a-z]++)(?:\$|\\\))", r"\1 "),
        (r"\$|(?<!/)\\[()]", ""),
        (r"(?<![\w*])(\*{2,3}+)(?=\S)([^*\n]++)\1(?!\w)", r"\2"),
        (r"^([ \t]*+)([*`])(?=\S)([^*`\n]++)\2[ \t]*+$", r"\1\3"),
        (r"^(__?+)(?=\S)([^_\n]++)\1[ \t]*+$", r"\2"),
        (rf"^[ \t(\[*_-]*+(?:{_CONFIDENCE}(?![a-z])|{_I_AM_SURE})[^0-9\n]*+$", ""),
        (rf"(?:[,;]| -| with)? [(\[]?(?:{_CONFIDENCE}|{_I_AM_SURE})[)\].]{{0,2}} ?$", ""),
    )
]
_BOXED = re.compile(r"\\boxed\{([^{}]*+)\}")
_NAME = r"(?:(?:so|thus|therefore),? )?(?:(?:the|my) )?(?P<final>final )?(?:(?P<answer>answer)|output|prediction)"
_LABEL = re.compile(
    rf"^ {{0,3}}(?:#{{1,6}} (?=[a-z ]++:?$)|#{{2,6}} )?"
    rf"(?:{_NAME}(?: is:?(?![a-z])| ?:|[ \t]*+$)|(?:it|the program) prints:?)[ \t]*+",
    re.IGNORECASE | re.MULTILINE,
)
_OPENING_LABEL = re.compile(r"\A\s*+(?:result|solution|response|program|code|report) ?:[ \t]*+", re.IGNORECASE)
_LITERAL = re.compile(r"""(?<!\\)"(?:[^"\\\n]|\\.)*+"|(?<![\w\\])'(?:[^'\\\n]|\\.)*+'|\ue000""")
_HELD = re.compile("\ue000([0-9]+);")

_OPENING = re.compile(r"\s*(?:```|~~~)|[^`#]*```[\w+-]*\s*$")
_CLOSING = re.compile(r"\s*(?:```|~~~)")
_ON_ONE_LINE = re.compile(r"```([^`]+)```")
_ONE_FENCE = re.compile(r"```\w*+\n([^`]*)\n```")

_ALTERNATIVE = re.compile(r"^[^\w\n]*+(?:or|alternatively)\b|\bor[^\w\n]*+$", re.IGNORECASE | re.MULTILINE)
_DOUBT = re.compile(
    r"(?:^|[.,;:(])[^\w\n]{0,6}(?:or|alternatively|otherwise|unless|wait|actually|correction|no,|but (?:if|it))(?!\w)"
    r"|\b(?:maybe|perhaps|possibly|either|if not|alternative|second guess|(?:could|might|may)(?: \w+)? (?:be|print))\b",
    re.IGNORECASE | re.MULTILINE,
)
_VALUE = re.compile(r"[0-9\[`]|\b(?:True|False)\b")
_EXPLANATION = re.compile(r"[\W_]*+(?:(?:this|that) is )?(?:because|since|explanation|reason|reasoning|note)\b", re.I)
_GIVING_UP = re.compile(
    r"\s*+|\W*+(?:sorry\W++)?(?:(?:I )?(?:give up|pass|skip|(?:do not|don't) know)"
    r"|I (?:cannot|can't) (?:tell|answer|solve)(?: it| this(?: one| task)?)?|no (?:answer|idea)|unknown|n/a)\W*+",
    re.IGNORECASE,
)


class Unreadable(Exception):
    """A text is no answer, or more than one. The message goes to the player, so it rests on the text alone."""


class Answer(NamedTuple):
    """`text` is all that was said outside reasoning, without its markup.

    `stated` holds the parts that tags, a box or a label single out, and `enclosed` says that tags or a box did.
    `aside` is what stands between the enclosed parts and after them.
    """

    text: str
    stated: tuple[str, ...] = ()
    enclosed: bool = False
    aside: str = ""

    def only(self, parse: Callable[[str], _Value | None]) -> _Value | None:
        """What `parse` finds in the stated parts, which must agree, or else in the whole."""
        found = {value for part in self.stated if (value := parse(part)) is not None}
        if len(found) > 1 or (found and hedges(self.aside)):
            raise Unreadable(SEVERAL)
        return found.pop() if found else parse(self.text)


def undress(text: str, keep_literals: bool = False) -> Answer:
    """`keep_literals` leaves all that stands in quotes as it is, for a text that holds a program."""
    if len(text) > MAX_TEXT:
        raise Unreadable(f"The text is longer than {MAX_TEXT:,} characters.")
    text = "\n".join(lines_of(text))
    if not keep_literals:
        return _undressed(text)
    held: list[str] = []

    def hold(literal: re.Match[str]) -> str:
        held.append(literal[0])
        return f"\ue000{len(held) - 1};"

    def restore(part: str) -> str:
        return _HELD.sub(lambda place: held[int(place[1])], part)

    whole, stated, enclosed, aside = _undressed(_LITERAL.sub(hold, text))
    return Answer(restore(whole), tuple(map(restore, stated)), enclosed, restore(aside))


def without_dress(text: str, begins_answer: Callable[[str], object]) -> str:
    """A text of several answers, without its reasoning and the tags around them. Tags within one answer stay."""
    if len(text) > MAX_TEXT:
        raise Unreadable(f"The text is longer than {MAX_TEXT:,} characters.")
    text = _without_thoughts(text)
    tags = list(_ANSWER_TAG.finditer(text))
    starts = [*(tag.start() for tag in tags), len(text)]
    kept, is_open = [text[: starts[0]]], False
    for tag, end in zip(tags, starts[1:], strict=True):
        lines = lines_of(text[tag.end() : end])
        own = list(takewhile(lambda line: not begins_answer(line), lines))
        opens = not (tag[1] or tag[2]) and any(line.strip() and (own == lines or not is_fence(line)) for line in own)
        kept += [tag[0] if opens else f"{tag[0]}\n" if is_open else "\n", "\n".join(lines)]
        is_open = opens and own == lines
    return "".join(kept)


def lines_of(text: str) -> list[str]:
    """Whatever their endings, and without a byte order mark."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def unfenced(text: str) -> str:
    """What is inside, if the whole text is one fenced block."""
    whole = _ONE_FENCE.fullmatch(text.strip())
    return whole[1] if whole else text


def is_fence(line: str) -> bool:
    return bool(_CLOSING.match(line))


def split_at_fences(lines: Iterable[str]) -> tuple[list[list[str]], list[list[str]]]:
    """The fenced blocks, and the prose before each and after the last. A fence that is never closed runs to the end."""
    blocks: list[list[str]] = []
    prose: list[list[str]] = [[]]
    inside = False
    for line in lines:
        if inside:
            if is_fence(line):
                inside = False
            else:
                inside = not line.rstrip().endswith("```") or "#" in line
                blocks[-1].append(line if inside else line.rstrip().rstrip("`"))
        elif whole := _ON_ONE_LINE.fullmatch(line.strip()):
            blocks.append([whole[1]])
            prose.append([])
        elif _OPENING.match(line):
            blocks.append([])
            prose[-1].append(line.partition("```")[0].partition("~~~")[0])
            prose.append([])
            inside = True
        else:
            prose[-1].append(line)
    return blocks, prose


def hedges(prose: str) -> bool:
    """Whether words that stand beside an answer offer another, or take it back for another."""
    doubt = _DOUBT.search(prose)
    return bool(_ALTERNATIVE.search(prose) or (doubt and names_a_value(prose[doubt.end() :])))


def names_a_value(prose: str) -> bool:
    return bool(_VALUE.search(prose))


def explains(prose: str) -> bool:
    """Whether the words after an answer give its reasons, so that the values in them are no further answers."""
    return bool(_EXPLANATION.match(prose)) and not hedges(prose)


def gives_up(text: str) -> bool:
    """True of an empty text, and of one that only says that the player has no answer."""
    return len(text) <= 100 and bool(_GIVING_UP.fullmatch(text.translate(_LOOKALIKES)))


def _undressed(text: str) -> Answer:
    text = _without_thoughts(text if text.isascii() else text.translate(_LOOKALIKES))
    pieces = [_OPENING_LABEL.sub("", _without_markup(piece)) for piece in _split_at_tags(text)]
    joint = "\n"
    if len(pieces) == 1:
        pieces, joint = _BOXED.split(pieces[0]), ""
    else:
        pieces = [_BOXED.sub(r"\1", piece) for piece in pieces]
    whole, labelled = _without_labels(joint.join(pieces))
    if len(pieces) == 1:
        return Answer(whole, labelled)
    lead_in = "or" if _ALTERNATIVE.search(pieces[0].rstrip()[-8:]) else ""
    enclosed = tuple(_without_labels(piece)[0] for piece in pieces[1::2])
    return Answer(whole, enclosed, True, "\n".join([lead_in, *pieces[2::2]]))


def _without_thoughts(text: str) -> str:
    """A chat template may have opened the reasoning, and a reply that was cut off never closes it."""
    kept: list[str] = []
    start = depth = 0
    for tag in _THOUGHT_TAG.finditer(text):
        if not (tag[1] or tag[2]):
            kept += [] if depth else [text[start : tag.start()]]
            depth += 1
        elif depth:
            depth -= 1
        else:
            kept.clear()
        start = tag.end()
    return "\n".join(kept if depth else [*kept, text[start:]])


def _split_at_tags(text: str) -> list[str]:
    """What is outside answer tags and what is inside them, by turns."""
    pieces, start = [""], 0
    for tag in _ANSWER_TAG.finditer(text):
        pieces[-1] += text[start : tag.start()]
        start = tag.end()
        if bool(tag[1] or tag[2]) == (len(pieces) % 2 == 0):
            pieces.append("")
    pieces[-1] += text[start:]
    return pieces


def _without_markup(text: str) -> str:
    for pattern, replacement in _MARKUP:
        text = pattern.sub(replacement, text)
    return text


def _without_labels(text: str) -> tuple[str, tuple[str, ...]]:
    """The text, and what follows each label of the firmest kind. Several of the weakest only mark steps of a trace."""
    labels = list(_LABEL.finditer(text))

    def firmness(label: re.Match[str]) -> int:
        return 2 if label["final"] else 1 if label["answer"] else 0

    firmest = max(map(firmness, labels), default=0)
    if not labels or (not firmest and len(labels) > 1):
        return text, ()
    chosen = [label for label in labels if firmness(label) == firmest]
    ends = [*(label.start() for label in chosen[1:]), len(text)]
    stated = (_LABEL.sub("", text[label.end() : end]) for label, end in zip(chosen, ends, strict=True))
    return _LABEL.sub("", text), tuple(stated)
