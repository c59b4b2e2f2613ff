"""The layouts in which people write a network, and the names that go with each."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.runs.problem import Problem

LayoutName = Literal["columns", "rows", "torch", "theta"]

THETA_NAMES = {
    "Z": "z{next}",
    "A": "a{next}",
    "dZ": "delta{next}",
    "dA": "da{next}",
    "W": "Theta{own}[:, 1:]",
    "b": "Theta{own}[:, 0]",
    "dW": "Theta{own}_grad[:, 1:]",
    "db": "Theta{own}_grad[:, 0]",
}
# With W and b, a matrix has the number of the layer that it feeds, not of the one that feeds it.
WITH_W = [("(Θ⁽ˡ⁾)ᵀ", "(W⁽ˡ⁺¹⁾)ᵀ"), ("δ⁽ˡ⁺¹⁾(a⁽ˡ⁾)ᵀ", "δ⁽ˡ⁾(a⁽ˡ⁻¹⁾)ᵀ"), ("Θ", "W")]


@dataclass(frozen=True)
class Notation:
    examples_in_rows: bool
    units_in_rows: bool = True
    """Of a weight matrix."""
    is_theta: bool = False
    """Whether each bias is inside its matrix, and the input counts as layer 1."""
    has_biases: bool = True

    def is_turned(self, quantity: str) -> bool:
        """Whether it is the transpose of the engine's, which has a row for each unit."""
        return not self.units_in_rows if quantity in ("W", "dW") else self.examples_in_rows

    def name(self, quantity: str, layer: int, in_a_loop: bool = False) -> str:
        """`layer` is the number of the matrix that feeds it. In a loop, it is counted from l."""

        def number(layer: int) -> str:
            return f"[l{f'{layer:+}' if layer else ''}]" if in_a_loop else str(layer)

        if (quantity, layer, in_a_loop) == ("A", 0, False):
            return "X"
        if self.is_theta:
            name = THETA_NAMES[quantity].format(own=number(layer), next=number(layer + 1))
            return name if self.has_biases else name.removesuffix("[:, 1:]")
        return quantity + number(layer)

    def gradient_name(self, parameter: str) -> str:
        return f"{parameter}_grad" if self.is_theta else f"d{parameter}"

    def examples(self, problem: Problem) -> dict[str, Array]:
        with_ones, y = problem.arrays
        rows = {"X": with_ones[:, 1:], "Y": y}
        return {name: each if self.examples_in_rows else each.T for name, each in rows.items()}

    def parameters(self, problem: Problem) -> dict[str, Array]:
        """Those of a hand-out, which has its own `theta`. A bias broadcasts over the examples."""
        found, has_biases = {}, problem.architecture.biases != "none"
        for number, theta in enumerate(map(np.array, problem.spec.network.theta or []), 1):
            if self.is_theta:
                found[f"Theta{number}"] = theta if has_biases else theta[:, 1:]
                continue
            found[f"W{number}"] = theta[:, 1:] if self.units_in_rows else theta[:, 1:].T
            if has_biases:
                found[f"b{number}"] = theta[:, 0] if self.examples_in_rows else theta[:, :1]
        return found

    def reworded(self, text: str) -> str:
        """Text that was written with Θ."""
        for theta, w in [] if self.is_theta else WITH_W:
            text = text.replace(theta, w)
        return text


NOTATIONS: dict[LayoutName, Notation] = {
    "columns": Notation(examples_in_rows=False),
    "rows": Notation(examples_in_rows=True, units_in_rows=False),
    "torch": Notation(examples_in_rows=True),
    "theta": Notation(examples_in_rows=True, is_theta=True),
}
