"""The working of any subject, and of the cost."""

import numpy as np

from backprop_lab.explain.neuron import NeuronWorking
from backprop_lab.explain.printer import Tokens
from backprop_lab.explain.subject import Row, ShownStep, Subject
from backprop_lab.explain.tokens import WorkingPrinter, add_up, number, symbol
from backprop_lab.explain.weight import WeightWorking


def _example_loss(step: ShownStep) -> Row:
    terms, layer = step.example.loss_terms, len(step.run.problem.architecture.sizes)

    def term(unit: int) -> Tokens:
        return [number(terms[unit], symbol("loss", layer=layer, unit=unit))]

    symbols: Tokens = [symbol("sum", unit="k"), symbol("loss", layer=layer, unit="k")]
    total = terms.sum()
    return step.row(
        "cost", symbol("loss"), total, symbols, lambda: add_up(terms, term, step.unfold)
    )


def _cost(step: ShownStep) -> Row:
    trace, rows = step.current.trace, step.current.rows
    network, objective = trace.network, trace.network.objective
    losses = network.loss_terms.sum(axis=0)
    weights = network.theta[network.architecture.is_weight].astype(float)

    formula, numbers = "sum(loss) / b", step.settings()
    if objective.l2:
        formula += " + l2 / (2 * m) * squares"
        numbers["squares"] = number(np.square(weights).sum(), symbol("squares"))
    if objective.l1:
        formula += " + l1 / m * sizes"
        numbers["sizes"] = number(np.abs(weights).sum(), symbol("sizes"))
    if objective.reduction == "sum":
        formula = f"b * ({formula})"

    def term(n: int) -> Tokens:
        return [number(losses[n], symbol("loss", example=int(rows[n])))]

    symbols = WorkingPrinter({}, lambda _: ["(", symbol("sum", unit="batch"), symbol("loss"), ")"])
    filled = WorkingPrinter(numbers, lambda _: ["(", *add_up(losses, term, step.unfold), ")"])
    return step.row("cost", symbol("J"), trace.cost, symbols(formula), lambda: filled(formula))


@np.errstate(all="ignore")
def working(step: ShownStep, subject: Subject) -> list[Row]:
    if subject.kind == "weight":
        return WeightWorking(step, subject).rows()
    if subject.kind == "neuron":
        return NeuronWorking(step, subject.layer, subject.unit).rows()
    if len(step.example.y) > 1:
        return [_example_loss(step), _cost(step)]
    output = working(step, Subject(layer=len(step.run.problem.architecture.sizes)))
    return [*(row for row in output if row["phase"] == "cost"), _cost(step)]
