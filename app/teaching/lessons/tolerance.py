"""Which typed numbers count as an answer: those reachable from the digits on screen."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from app.runs.errors import RefusedError
from app.teaching.lessons.expressions import Calculator, Call
from app.teaching.lessons.readings import READINGS

NUMBER = re.compile(r"[-+]?(\d{1,20}\.?\d{0,30}|\.\d{1,30})(e[-+]?\d{1,2})?", re.ASCII)
THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.]\d{3})+")
# Roundings made together shift a product by a little more than the sum of their own shifts.
MARGIN = 1.1


def typed_number(text: str, count: bool = False) -> Decimal:
    """A comma is a decimal mark, except between the thousands of a count."""
    plain = re.sub("[−–]", "-", "".join(text.lower().split()))
    if count and THOUSANDS.fullmatch(plain):
        plain = re.sub("[,.]", "", plain)
    if not NUMBER.fullmatch(plain := plain.replace(",", ".")):
        raise RefusedError("answer", "type one number, such as 0.25 or −3")
    return Decimal(plain)


@dataclass(frozen=True)
class Reach:
    """A formula's value, and the range that it covers when its inputs are read off the page."""

    value: float
    low: float
    high: float

    def admits(self, typed: Decimal, exact: bool = False) -> bool:
        slack = 1e-9 * max(1, abs(self.value))
        if typed and not exact:
            # Half of the last digit typed, or of the second significant one if that is less.
            slack += 10.0 ** min(int(typed.as_tuple().exponent), typed.adjusted() - 1) / 2
        return self.low - slack <= float(typed) <= self.high + slack


def reach(calculator: Calculator, formula: str) -> Reach:
    calls: set[Call] = set()

    def noted(call: Call, value: Any) -> Any:
        calls.add(call)
        return value

    def rounding(chosen: Call, decimals: int) -> float:
        def read(call: Call, value: Any) -> Any:
            return round(value, decimals) if call == chosen else value

        return float(calculator.value(formula, read))

    value = low = high = float(calculator.value(formula, noted))
    for call in calls:
        shifts = [0, *(rounding(call, decimals) - value for decimals in READINGS[call[0]])]
        low, high = low + MARGIN * min(shifts), high + MARGIN * max(shifts)
    return Reach(value, low, high)
