"""The working of one neuron: z, a, an output's loss, and δ."""

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.explain.code.formulas import substitute, translate
from backprop_lab.explain.printer import Token, Tokens
from backprop_lab.explain.subject import Row, ShownStep
from backprop_lab.explain.tokens import Symbol, WorkingPrinter, add_up, number, symbol


class NeuronWorking:
    def __init__(self, step: ShownStep, layer: int, unit: int) -> None:
        self._step, self._number, self._unit = step, layer, unit
        self._network, self._column = step.example.network, step.example.column
        self._layer = self._network.layers[max(0, layer - 2)]
        self._activation = self._layer.g
        self._values = {name: self._own(getattr(self._layer, name)) for name in ("z", "a")}
        self._is_output = self._layer is self._network.output
        if self._is_output:
            self._values["y"] = step.example.y

    def rows(self) -> list[Row]:
        if self._number == 1:
            value = self._own(self._layer.source)[self._unit + 1]
            return [self._step.row("input", self._name("a"), value, [])]
        forward, backward = f"forward:{self._number}", f"backward:{self._number}"
        rows = [self._sum(), self._plain(forward, "a", self._activation.formula, self._values["a"])]
        if not self._is_output:
            return [*rows, self._hidden_delta()]
        loss = self._network.loss
        delta_formula = substitute(loss.delta_formula, "slope", self._activation.slope_formula)
        return [
            *rows,
            self._plain("cost", "loss", loss.formula, self._step.example.loss_terms),
            self._plain(backward, "delta", delta_formula, self._own(self._layer.delta)),
        ]

    def _own(self, values: Array) -> Array:
        return values[:, self._column]

    def _name(self, quantity: str, unit: int | str | None = None) -> Symbol:
        return symbol(quantity, layer=self._number, unit=self._unit if unit is None else unit)

    def _symbols(self, unit: int | str | None = None) -> WorkingPrinter:
        names = {name: self._name(name, unit) for name in self._values}
        sigma = symbol("sum", unit="k")
        return WorkingPrinter(names, lambda term: [sigma, *self._symbols("k")(term)])

    def _numbers(self, unit: int) -> WorkingPrinter:
        def summation(term: str) -> Tokens:
            # The formula is the engine's own. Its values only choose which terms to fold.
            arrays = {name: values.astype(float) for name, values in self._values.items()}
            sizes = eval(translate(term, "numpy", {}), {"np": np}, arrays)
            folds = np.isfinite(sizes.sum()) and not self._step.unfold
            return ["(", *add_up(sizes, lambda k: self._numbers(k)(term), not folds), ")"]

        names = {q: number(values[unit], self._name(q, unit)) for q, values in self._values.items()}
        return WorkingPrinter(names, summation)

    def _plain(self, phase: str, quantity: str, formula: str, results: Array) -> Row:
        """A row that is one of the engine's formulas."""
        name, symbols, numbers = self._name(quantity), self._symbols(), self._numbers(self._unit)
        result = results[self._unit]
        return self._step.row(phase, name, result, symbols(formula), lambda: numbers(formula))

    def _sum(self) -> Row:
        layer, unit, before = self._number, self._unit, self._number - 1
        weights, sources = self._layer.theta[unit], self._own(self._layer.source)

        def weight(column: int | str) -> Symbol:
            return symbol("theta", layer=layer, unit=unit, column=column)

        def term(i: int) -> Tokens:
            source = number(sources[i + 1], symbol("a", layer=before, unit=i))
            return [number(weights[i + 1], weight(i + 1)), " · ", source]

        has_bias = self._network.architecture.biases != "none"
        bias_name: Tokens = [weight(0), " + "] if has_bias else []
        bias: Tokens = [number(weights[0], weight(0)), " + "] if has_bias else []
        total: Tokens = [symbol("sum", unit="i"), weight("i"), symbol("a", layer=before, unit="i")]
        return self._step.row(
            f"forward:{layer}",
            self._name("z"),
            self._values["z"][unit],
            bias_name + total,
            lambda: bias + add_up((weights * sources)[1:], term, self._step.unfold),
        )

    def _hidden_delta(self) -> Row:
        after, unit = self._number + 1, self._unit
        ahead = self._network.layers[after - 2]
        weights, deltas = ahead.theta[:, unit + 1], self._own(ahead.delta)

        def pair(k: int | str) -> tuple[Symbol, Symbol]:
            weight = symbol("theta", layer=after, unit=k, column=unit + 1)
            return weight, symbol("delta", layer=after, unit=k)

        def term(k: int) -> Tokens:
            return [number(weights[k], pair(k)[0]), " · ", number(deltas[k], pair(k)[1])]

        def expanded() -> Tokens:
            slope = self._numbers(unit)(self._activation.slope_formula)
            return ["(", *add_up(weights * deltas, term, self._step.unfold), ") · (", *slope, ")"]

        def own(values: Array, of: Symbol | None) -> Token:
            return number(self._own(values)[unit], of)

        slope, total = self._name("slope"), [symbol("sum", unit="k"), *pair("k")]
        return self._step.row(
            f"backward:{self._number}",
            self._name("delta"),
            self._own(self._layer.delta)[unit],
            ["(", *total, ") · ", symbol("g′"), "(", self._name("z"), ")"],
            expanded,
            lambda: [own(self._layer.returned[1:], None), " · ", own(self._layer.slope, slope)],
        )
