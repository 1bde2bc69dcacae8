"""What goes wrong in a program, in AlienCode's own words."""

_NAME_SHOWN = 40


class AlienError(Exception):
    """A program cannot be read or cannot go on. The message goes to the player."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f"Error on line {line}: {reason}.")


class LimitReached(Exception):
    """Raised where the line is not known. The nearest call or loop turns it into an `AlienError`."""


# Operations lean on Python to refuse bad operands, and an unset name is a missing key of its frame.
FAILURES = (LimitReached, TypeError, ValueError, ArithmeticError, LookupError)


def blame(failure: Exception, operation: str, line: int) -> AlienError:
    """Every refusal reads alike, since "division by zero" would give away that an operation divides."""
    if isinstance(failure, LimitReached):
        return AlienError(line, str(failure))
    if isinstance(failure, KeyError):
        return AlienError(line, f"the name {quoted(failure.args[0])} has no value")
    return AlienError(line, f"{operation} cannot work with these values")


def quoted(text: str) -> str:
    return ascii(text if len(text) <= _NAME_SHOWN else text[:_NAME_SHOWN] + "...")
