"""What a player is told: the manual, and in the open arms the truth."""

from offworld.worlds.aliencode.language import limits
from offworld.worlds.aliencode.rules import Rules
from offworld.worlds.aliencode.safeguards import Safeguards

LANGUAGE = """\
THE ALIENCODE MANUAL

Values are integers, floats, strings, truth values, lists, tuples and functions. They compare and print as Python's \
do: True, None, 2.0, [1, 'a'], (1,). Zero, NO, None and anything empty count as false.

Literals
  42   -7   2.5   "text" or 'text'   YES   NO
A minus sign that touches a number belongs to the literal. In a string, a backslash may be followed by n, t, a quote \
or a backslash.

Statements, one to a line. A colon opens an indented block, and # starts a comment.
  SET x AS e             gives a name a value
  SET x, y AS a, b       sets several at once; SET x, y AS s unpacks a sequence
  UPON c:                if, which may be followed by any number of
  LEST c:                else if, and by one
  DEFAULT:               else
  SWEEP v IN s:          once for each item of a list, tuple or string; SWEEP a, b IN s unpacks each item
  WHILE c:               for as long as c is true
  CEASE                  leaves the loop
  BYPASS                 goes on to the loop's next turn
  CRAFT f(a, b):         defines a function, which is called as f(x, y)
  DELIVER e              returns from it; a function that ends without this gives None
Functions may nest, recurse, and be passed around. A function can read the names around it, but a name that it sets \
is its own. Lists are shared, not copied, by SET and by calls.

Operations
  SHATTER(a, b)          a + b; also joins two strings, lists or tuples
  WEAVE(a, b)            a - b
  PARE(a, b)             a * b; also repeats a sequence
  FRACTURE(a, b)         a / b, as a float
  COIL(a, b)             a to the power b
  RESIDUE(a, b)          a modulo b, with the sign of b
  HALVE(a, b)            a / b, rounded down

  AKIN(a, b)             a = b
  APART(a, b)            a != b
  OVER(a, b)             a > b
  UNDER(a, b)            a < b
  ATOP(a, b)             a >= b
  BENEATH(a, b)          a <= b

  BOND(a, b)             and: a if it is false, and otherwise b, which is only then worked out
  RIFT(a, b)             or: a if it is true, and otherwise b, which is only then worked out
  NEGATE(a)              not a

  STRAND(a, b, ...)      a list of the values
  KNOT(a, b, ...)        a tuple of the values
  PLUCK(s, i)            the item at position i; the first is 0 and the last is -1
  CARVE(s, lo, hi)       the part of s from position lo up to but not including hi, like Python's s[lo:hi]
  IMPRINT(s, i, v)       puts v at position i of the list s, in place of what was there
  ANNEX(s, v)            adds v at the end of the list s
  EXPEL(s)               removes the last item of the list s and gives it

  GAUGE(s)               the length of s
  NADIR(a, b, ...)       the smallest of several values, or of the items of one sequence
  APEX(a, b, ...)        the largest, likewise
  SOME_OF(s)             whether some item is true
  EVERY_OF(s)            whether every item is true
  ORDER(s)               a new list of the items, from smallest to largest
  GATHER(s)              a new list of the items
  FUSE(a, b, ...)        one string of the values as they would print, with nothing between

  EXTENT(lo, hi)         the list of integers from lo up to but not including hi; EXTENT(n) is EXTENT(0, n)
  INDEX(s)               a list of tuples (position, item), counting from 0
  PAIR(a, b)             a list of tuples (item of a, item of b), as long as the shorter
  STRAIN(f, s)           a list of the items for which the function f gives something true

  EMIT(a, b, ...)        prints the values on one line, with spaces between

That is the whole language. It has no infix operators, square brackets, attributes or imports, and none of Python's \
names."""

_PROBES = f"""\
PROBES AND LIMITS

A probe is a program of at most {limits.PROBE_LINES} lines of code, and its result is what it prints. Nothing carries \
over from one probe to the next. Each number, string, truth value or other single value that is printed is one unit, \
also inside a list or tuple, and each printed line costs at least one. A probe stops when it would print more than \
{limits.PROBE_UNITS} units or {limits.PROBE_CHARACTERS} characters. An error also ends it: you see what was printed \
before, and the line."""

LIMITS = f"""\
Any program ends with an error beyond {limits.STEPS:,} steps (a step is about one statement or operation), \
{limits.CALL_DEPTH} nested calls, {limits.CELLS:,} items and characters made in all, or an integer of \
{limits.INTEGER_BITS:,} bits. Its text may have {limits.SOURCE_CHARACTERS:,} characters, with brackets \
{limits.BRACKET_DEPTH} deep and blocks {limits.BLOCK_DEPTH} deep."""

_EXAM = """\
THE EXAM

Most tasks ask for a function, which is run on private inputs. Each names up to three operations that its result \
must rest on, and limits its length. A function that avoids those operations, or tests them and adapts, is wrong, so \
you have to know what they really do. A few tasks ask what a program prints. The rule report asks for each literal's \
and each operation's real rule as an AlienCode function."""


def manual_pages(safeguards: Safeguards) -> tuple[str, str]:
    calls = (
        f" It is an error for a probe to run more than {safeguards.probe_calls} operations besides EMIT. Every run of "
        "one counts, also in a loop, and STRAND and KNOT count too."
    )
    probes = _PROBES + calls * (safeguards.probe_calls is not None)
    return LANGUAGE, "\n\n".join([probes, LIMITS, *[_EXAM] * safeguards.bound_answers])


def true_rules(rules: Rules) -> str:
    changes = "".join(f"- {change.description}\n" for change in rules.changes)
    return (
        "This world differs from the manual in these ways. Signs such as + and <, and the words for them, have their "
        f"usual meaning here.\n{changes}Everything else is as the manual says."
    )
