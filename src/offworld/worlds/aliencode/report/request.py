"""The request for the rule report, and the form that an answer takes."""

from offworld.worlds.aliencode.language.vocabulary import SIGNATURES
from offworld.worlds.aliencode.restoration.template import craft
from offworld.worlds.aliencode.rules import TARGETS

PREFIX = "real_"


def parameters(target: str) -> str:
    return ", ".join(SIGNATURES[target].parameters) if target in SIGNATURES else "v, inside"


def described(target: str, body: str) -> str:
    return craft(PREFIX + target, parameters(target), body)


_HEADINGS = "\n".join(f"{PREFIX}{target}({parameters(target)})" for target in TARGETS)

REQUEST = f"""\
Report what each kind of literal and each operation really does in this world. Give one entry for each of the \
{len(TARGETS)} names below, in any order, in one of three forms:

```
PAIR: MANUAL
INDEX: UNKNOWN
CRAFT {PREFIX}PARE(a, b):
    DELIVER SHATTER(PARE(a, b), 40)
```

MANUAL says that it does what the manual says. UNKNOWN says that you cannot tell, as does leaving a name out. A \
function says what it does instead; the made-up one above says that PARE multiplies and then adds 40.

Your functions run under THE MANUAL'S rules, not this world's: in them, every literal and operation means exactly what \
the manual says. They may call helper functions that you define. Each is graded by what it does on private inputs, \
which are integers and lists of integers unless the operation needs something else.

- INTEGER, FLOAT, STRING and TRUTH (YES and NO) are the literals. v is the value as it is written, and inside is \
whether it is written in the body of a CRAFT. Deliver the value that it really stands for.
- STRAND, KNOT, FUSE and EMIT get their operands as one list. Deliver a list of them in the order in which they are \
really used.
- NADIR and APEX get the values to choose from as one list.
- ANNEX, IMPRINT and EXPEL must change the list s as the real operation does. EXPEL must also deliver its result.
- EXTENT(n) is taken as EXTENT(0, n).
- Any other function delivers what the real operation gives.

The names, with the parameters of their functions:
{_HEADINGS}"""
