"""Which typed numbers count as an answer: those reachable from the digits on screen."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from backprop_lab.teaching.lessons.expressions import Calculator, Call
from backprop_lab.teaching.lessons.readings import READINGS

# Roundings made together shift a product by a little more than the sum of their own shifts.
MARGIN = 1.1
# An estimate may be off by this share of the answer.
ESTIMATE = 0.05


@dataclass(frozen=True)
class Reach:
    """A formula's value, and the range that it covers when its inputs are read off the page."""

    value: float
    low: float
    high: float

    def covers(self, typed: Decimal, slack: float = 0) -> bool:
        slack += 1e-9 * max(1, abs(self.value))
        return self.low - slack <= float(typed) <= self.high + slack

    def rounds_to(self, typed: Decimal) -> bool:
        """Whether that is the answer to the digits typed, and to two significant ones at least."""
        if not typed:
            return self.covers(typed)
        # The zeros that end a whole number, such as 101000, only hold the place.
        digits = typed if typed.as_tuple().exponent else typed.normalize()
        last = min(int(digits.as_tuple().exponent), typed.adjusted() - 1)
        return self.covers(typed, 10.0**last / 2)

    def is_near(self, typed: Decimal) -> bool:
        return self.rounds_to(typed) or self.covers(typed, ESTIMATE * abs(self.value))

    def begins_with(self, typed: Decimal) -> bool:
        """Whether that is the answer to one significant digit, and no more were typed."""
        one_digit = len(typed.as_tuple().digits) == 1 or typed == int(typed)
        return one_digit and float(typed) == float(f"{self.value:.0e}")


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
