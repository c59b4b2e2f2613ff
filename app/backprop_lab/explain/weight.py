"""The working of one weight or bias: its share, Δ, its gradient and its update."""

from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.explain.printer import Token, Tokens
from backprop_lab.explain.subject import Row, ShownStep, Subject
from backprop_lab.explain.tokens import Symbol, WorkingPrinter, add_up, number, symbol


class WeightWorking:
    def __init__(self, step: ShownStep, subject: Subject) -> None:
        self._step, self._subject = step, subject
        self._index = subject.place().index(step.run.problem, "subject")
        self._network = step.current.trace.network
        layer, unit, column = subject.layer, subject.unit, subject.column
        self._delta = symbol("delta", layer=layer, unit=unit)
        self._source = symbol("a", layer=layer - 1, unit=column - 1)
        self._product_symbols: Tokens = [self._delta, " · ", self._source if column else "1"]

        self._symbols: dict[str, Token] = {}
        self._numbers = step.settings()
        for name, quantity, flat in [
            ("w", "theta", self._network.theta),
            ("total", "accumulated", self._network.accumulated),
            ("g", "gradient", self._network.gradient),
        ]:
            self._bind(name, self._name(quantity), flat[self._index])

    def rows(self) -> list[Row]:
        now = self._step.row("input", self._name("theta"), self._network.theta[self._index], [])
        return [now, self._share(), self._total(), self._gradient(), *self._update()]

    def _name(self, quantity: str) -> Symbol:
        return symbol(quantity, **self._subject.model_dump(exclude={"kind"}))

    def _bind(self, name: str, to: Symbol, value: float) -> None:
        self._symbols[name], self._numbers[name] = to, number(value, to)

    def _plain(self, phase: str, name: Symbol, formula: str, value: float) -> Row:
        symbols, numbers = WorkingPrinter(self._symbols), WorkingPrinter(self._numbers)
        return self._step.row(phase, name, value, symbols(formula), lambda: numbers(formula))

    def _product(self, delta: float, source: float, **where: int) -> Tokens:
        """A bias's source is always 1."""
        factor: Token = number(source, self._source | where) if self._subject.column else "1"
        return [number(delta, self._delta | where), " · ", factor]

    def _share(self) -> Row:
        subject, example = self._subject, self._step.example
        layer = example.network.layers[subject.layer - 2]
        delta = layer.delta[subject.unit, example.column]
        source = layer.source[subject.column, example.column]
        return self._step.row(
            f"backward:{subject.layer}",
            self._name("share"),
            delta * source,
            self._product_symbols,
            lambda: self._product(delta, source),
        )

    def _total(self) -> Row:
        layer, rows = self._network.layers[self._subject.layer - 2], self._step.current.rows
        deltas, sources = layer.delta[self._subject.unit], layer.source[self._subject.column]

        def term(n: int) -> Tokens:
            return self._product(deltas[n], sources[n], example=int(rows[n]))

        return self._step.row(
            "accumulate",
            self._name("accumulated"),
            self._network.accumulated[self._index],
            [symbol("sum", unit="batch"), *self._product_symbols],
            lambda: add_up(deltas * sources, term, self._step.unfold),
        )

    def _gradient(self) -> Row:
        objective, is_weight = self._network.objective, self._subject.column > 0
        name, value = self._name("gradient"), self._network.gradient[self._index]
        if not self._network.architecture.is_trainable[self._index]:
            return self._step.row("gradient", name, value, []) | {"held": True}
        formula = "total / b"
        formula += " + (l2 / m) * w" if is_weight and objective.l2 else ""
        formula += " + (l1 / m) * sign(w)" if is_weight and objective.l1 else ""
        if objective.reduction == "sum":
            formula = f"b * ({formula})"
        return self._plain("gradient", name, formula, value)

    def _update(self) -> list[Row]:
        run = self._step.run
        optimiser = OPTIMISERS[run.problem.spec.training.optimizer]
        before = run.state[:, self._index]
        after = self._step.current.trace.next_state[:, self._index]
        rows = []
        for slot, (name, formula) in enumerate(optimiser.memory, 1):
            kept = symbol(name, memory=True)
            self._bind(name, kept | {"unit": "old"}, before[slot])
            rows.append(self._plain("update", kept, formula, after[slot]))
            self._bind(name, kept, after[slot])
        return [*rows, self._plain("update", self._name("next"), optimiser.formula, after[0])]
