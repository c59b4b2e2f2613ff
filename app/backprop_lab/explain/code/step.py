"""The statements of each phase of a step, written once for every language and notation."""

from collections.abc import Iterator

from backprop_lab.engine.activations import ACTIVATIONS
from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.losses import loss_for
from backprop_lab.engine.objective import Objective
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.explain.code.formulas import substitute, translate, update_rule
from backprop_lab.explain.code.languages import IN_COLUMNS, IN_ROWS, Language
from backprop_lab.explain.code.variables import Notation, Parameter, variables

# These give what a weight w adds to m·J under each penalty, and the slope of that.
PENALTIES = {"lambda2": "lambda2 / 2 * w ** 2", "lambda1": "lambda1 * abs(w)"}
PENALTY_SLOPES = {"lambda2": "lambda2 * w", "lambda1": "lambda1 * sign(w)"}


class StepWriter:
    """Layers are numbered as in the phases, from 1 for the input, whatever the notation."""

    def __init__(
        self,
        architecture: Architecture,
        objective: Objective,
        optimiser_name: str,
        language: Language,
        notation: Notation,
    ) -> None:
        self.theta = notation == "theta"
        self.language, self.syntax = language, (IN_ROWS if self.theta else IN_COLUMNS)[language]
        self.variables = variables(architecture, objective, optimiser_name, notation)
        # A batch size called b would be taken for a bias.
        self.count = "n"
        self.last = len(architecture.sizes)
        self._activations = {n: ACTIVATIONS[g] for n, g in enumerate(architecture.activations, 2)}
        self._loss = loss_for(objective.loss, architecture.activations[-1])
        self._optimiser = OPTIMISERS[optimiser_name]
        self._summed = objective.reduction == "sum"
        self._held = self.theta and architecture.biases != "trained"
        self._y = "Y[i]" if self.syntax.loop else "Y"

    def size(self) -> Iterator[str]:
        ones = self.theta and "{count}" in self.syntax.with_ones
        if self.syntax.loop or ones or self.variables.penalties or not self._summed:
            yield self.syntax.declare.format(self.count, self.syntax.count)

    def zero_cost(self) -> Iterator[str]:
        yield self.syntax.declare_changing.format("J", 0)

    def zero_sums(self) -> Iterator[str]:
        for parameter in self.variables.trained:
            zeros = f"each([{parameter.name}], () => 0)"
            yield self.syntax.declare_changing.format(self._sum(parameter), zeros)

    def input(self) -> Iterator[str]:
        examples = "X[i]" if self.syntax.loop else "X"
        yield self.syntax.declare.format(self._name("a", 1), examples)

    def forward(self, layer: int) -> Iterator[str]:
        weights, *biases = self._feeding(layer)
        z = self.syntax.forward.format(a=self._source(layer), w=weights.name)
        if biases:
            z = self.syntax.add_bias.format(z=z, b=biases[0].name)
        yield self.syntax.declare.format(self._name("z", layer), z)
        a = self._code(self._activations[layer].formula, **self._values(layer))
        yield self.syntax.declare.format(self._name("a", layer), a)

    def loss(self) -> Iterator[str]:
        formula = self._averaged(f"total({self._loss.formula})")
        statement = self.syntax.increase if self.syntax.loop else self.syntax.assign
        yield statement.format("J", self._code(formula, **self._values(self.last)))

    def penalty(self) -> Iterator[str]:
        for parameter in self.variables.parameters:
            if formula := self._penalty(parameter, PENALTIES, "total"):
                code = self._code(formula, w=self._weights(parameter))
                yield self.syntax.increase.format("J", code)

    def backward(self, layer: int) -> Iterator[str]:
        formula, arrays = self._loss.delta_formula, self._values(layer)
        if layer < self.last:
            back = self.syntax.back_without_bias if self.theta else self.syntax.back
            weights, delta = self._feeding(layer + 1)[0], self._name("delta", layer + 1)
            formula, arrays["e"] = "e * slope", back.format(delta=delta, w=weights.name)
        code = self._code(
            substitute(formula, "slope", self._activations[layer].slope_formula), **arrays
        )
        if code == arrays.get("e") and code.startswith("("):
            code = code[1:-1]  # A slope of 1 leaves nothing to set the product apart from.
        yield self.syntax.declare.format(self._name("delta", layer), code)

    def accumulate(self) -> Iterator[str]:
        for parameter in self.variables.trained:
            layer, name = parameter.matrix + 2, self._sum(parameter)
            delta = self._name("delta", layer)
            if parameter.part == "biases":
                code = self.syntax.add_examples.format(delta)
            else:
                code = self.syntax.outer.format(delta=delta, a=self._source(layer))
            yield self.syntax.assign.format(
                name, f"add({name}, {code})" if self.syntax.loop else code
            )

    def gradient(self) -> Iterator[str]:
        if self._summed and not self.theta and not self.variables.penalties:
            yield self.syntax.comment.format("J is a sum, so these sums are already its gradient.")
        for parameter in self.variables.trained:
            penalty = self._penalty(parameter, PENALTY_SLOPES)
            if self.theta:
                yield from self._theta_gradient(parameter, penalty)
            elif penalty or not self._summed:
                formula = self._averaged("d") + (f" + {penalty}" if penalty else "")
                code = self._code(formula, d=parameter.gradient, w=parameter.name)
                yield self.syntax.assign.format(parameter.gradient, code)

    def update(self) -> Iterator[str]:
        syntax, optimiser = self.syntax, self._optimiser
        if not optimiser.memory:
            for p in self.variables.trained:
                code = self._code(optimiser.formula, w=p.name, g=p.gradient)
                yield syntax.assign.format(p.name, code)
            return
        # A rule of several lines is written once, as a function.
        kept, settings = [name for name, _ in optimiser.memory], self.variables.settings
        inputs, outputs = ", ".join(["w", "g", *kept, *settings]), ", ".join(["w", *kept])
        yield syntax.function.format(inputs=inputs, outputs=outputs)
        for name, code in update_rule(optimiser, self.language).items():
            yield syntax.indent + syntax.assign.format(name, code)
        yield syntax.end_function.format(outputs=outputs)
        for p in self.variables.trained:
            call = f"update({', '.join([p.name, p.gradient, *p.memory, *settings])})"
            yield syntax.assign_several.format(", ".join([p.name, *p.memory]), call)

    def _theta_gradient(self, parameter: Parameter, penalty: str) -> Iterator[str]:
        syntax, name = self.syntax, parameter.gradient
        code = self._code(self._averaged("d"), d=self._sum(parameter))
        changes = penalty or self._held
        if changes and self._summed:
            code = syntax.copy.format(code)
        yield (syntax.declare_changing if changes else syntax.declare).format(name, code)
        if penalty:
            code = self._code(penalty, w=self._weights(parameter))
            yield syntax.increase_weights.format(name, code)
        if self._held:
            yield syntax.zero_biases.format(name)

    def _code(self, formula: str, **arrays: str) -> str:
        return translate(formula, self.language, arrays, in_rows=self.theta)

    def _averaged(self, formula: str) -> str:
        return formula if self._summed else f"{formula} / {self.count}"

    def _penalty(self, parameter: Parameter, terms: dict[str, str], function: str = "") -> str:
        """The formula of what the penalties add for this parameter, or "" for nothing."""
        if parameter.part == "biases" or not self.variables.penalties:
            return ""
        formula = f"{function}({' + '.join(terms[name] for name in self.variables.penalties)}) / m"
        return f"{formula} * {self.count}" if self._summed else formula

    def _name(self, letter: str, layer: int) -> str:
        if self.theta:
            return f"{letter}{layer}"
        return f"{letter}{layer - 1}" if layer > 1 else "x"

    def _values(self, layer: int) -> dict[str, str]:
        return {"z": self._name("z", layer), "a": self._name("a", layer), "y": self._y}

    def _source(self, layer: int) -> str:
        a = self._name("a", layer - 1)
        return self.syntax.with_ones.format(a=a, count=self.count) if self.theta else a

    def _feeding(self, layer: int) -> list[Parameter]:
        return [p for p in self.variables.parameters if p.matrix == layer - 2]

    def _weights(self, parameter: Parameter) -> str:
        return self.syntax.weights.format(parameter.name) if self.theta else parameter.name

    def _sum(self, parameter: Parameter) -> str:
        return f"Delta{parameter.matrix + 1}" if self.theta else parameter.gradient
