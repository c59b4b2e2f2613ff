"""Reads a number that a person typed.

static/js/common/typed-number.js has the same rules for the page, and both are tested on the cases
in tests/fixtures/typed_numbers.json.
"""

import math
import re
from decimal import Decimal

PLAIN_SIGNS = str.maketrans("−–’", "--'")
SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
TERM = re.compile(
    r"([-+]?) ?([0-9.,' ]+?)"
    r"(?:(?:e| ?[×x*] ?10\^)([-+]?[0-9]{1,3})| ?[×x*] ?10(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}))?( ?%)?",
    re.IGNORECASE,
)
UNGROUPED = re.compile(r"[0-9]+[.,]?|[0-9]*[.,][0-9]+")
GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,' ])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]*)?")
MOST_QUOTED = 30


class AmbiguousError(ValueError):
    """The comma in a number such as 1,000 could be a decimal mark or separate the thousands."""


def _term(text: str, count: bool) -> Decimal:
    """One side of a fraction, or the whole of any other number. NaN if it cannot be read."""
    if not (term := TERM.fullmatch(text)):
        return Decimal("nan")
    sign, digits, exponent, raised, percent = term.groups("")
    power = exponent or raised.translate(SUPERSCRIPTS)
    grouped, ungrouped = GROUPED.fullmatch(digits), UNGROUPED.fullmatch(digits)
    if grouped and ungrouped and (power or not count):
        if grouped[1] == "," and not power:
            thousands, decimal = (sign + digits.replace(",", mark) for mark in ("", "."))
            raise AmbiguousError(
                f"does “{sign}{digits}” mean {thousands} or {decimal}? Type the one that you mean"
            )
    elif grouped:
        digits = digits.replace(grouped[1], "")
    elif not ungrouped:
        return Decimal("nan")
    value = Decimal(f"{sign}{digits.replace(',', '.')}e{int(power or 0) - 2 * bool(percent)}")
    return value if math.isfinite(value) else Decimal("nan")


def typed_digits(text: str, count: bool = False) -> Decimal:
    """The number with the digits that it was given to, so 0.50 is not 0.5.

    In a count, 1,000 and 1.000 can only be a thousand.
    """
    tidy = " ".join(text.split())
    if not tidy:
        raise ValueError("type a number, such as 0.5 or 1000")
    sides = tidy.translate(PLAIN_SIGNS).split("/", 1)
    value, *divisors = (_term(side.strip(), count) for side in sides)
    for divisor in divisors:
        value = value / divisor if float(divisor) else Decimal("nan")
    if not math.isfinite(value):
        quoted = tidy[:MOST_QUOTED] + "…" * (len(tidy) > MOST_QUOTED)
        raise ValueError(f"“{quoted}” is not a number such as 0.5 or 1000")
    return value


def typed_number(text: str) -> float:
    """Raises ValueError with a sentence for the person, which asks if the text is ambiguous."""
    return float(typed_digits(text))
