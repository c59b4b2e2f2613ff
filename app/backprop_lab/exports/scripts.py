"""Stand-alone scripts that carry on training from a run's current step.

Users' text enters a script only through `repr`. The rest is numbers and the engine's own names.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError
from backprop_lab.engine.activations import ACTIVATIONS, LEAK
from backprop_lab.engine.losses import loss_for
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.explain.code.formulas import translate
from backprop_lab.explain.code.listing import listing, variables
from backprop_lab.exports.literals import UNPACK, array_literal, is_packed
from backprop_lab.runs.run import Run

if TYPE_CHECKING:
    from jinja2 import Environment

EPOCHS = 100
MOST_NAMES = 50

# Log loss from z, which unlike the textbook's formula is finite when an output reaches 0 or 1.
NUMPY_LOG_LOSSES = {
    "sigmoid": "np.logaddexp(0, {z}) - Y * {z}",
    "softmax": "Y * (np.logaddexp.reduce({z}, axis=1, keepdims=True) - {z})",
}
TORCH_LOG_LOSSES = {
    "sigmoid": 'F.binary_cross_entropy_with_logits(z, Y, reduction="sum")',
    "softmax": 'F.cross_entropy(z, Y, reduction="sum")',
}
# Any other activation is written out from its formula.
TORCH_ACTIVATIONS = {
    "sigmoid": "torch.sigmoid(z)",
    "softmax": "F.softmax(z, dim=1)",
    "relu": "F.relu(z)",
    "leaky_relu": f"F.leaky_relu(z, {LEAK})",
    "elu": "F.elu(z)",
    "silu": "F.silu(z)",
}


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"literal": array_literal, "repr": repr}
    return environment


def _render(template: str, run: Run, epochs: int, **parts: Any) -> str:
    if run.problem.spec.training.mistakes:
        raise RefusedError("training.mistakes", "a script is correct code; switch the mistake off")
    problem, dataset, tuning = run.problem, run.problem.dataset, run.stretch.tuning
    architecture = problem.architecture
    names = variables(architecture, run.trainer.objective, problem.spec.training.optimizer, "theta")
    x, y = problem.arrays
    state: dict[str, Array] = {
        name: architecture.matrices(vector)[parameter.matrix]
        for parameter in names.parameters
        for name, vector in zip((parameter.name, *parameter.memory), run.state, strict=True)
    }
    data = {"X_all": x[:, 1:], "Y_all": y}
    labels = {"INPUTS": dataset.inputs, "OUTPUTS": dataset.outputs}
    page = _templates().get_template(template)
    return page.render(
        run=run,
        epochs=epochs,
        architecture=architecture,
        dataset=dataset,
        tuning=tuning,
        parameters=names.parameters,
        shuffle=problem.shuffle and (run.stretch.width < dataset.train or run.offset),
        labels={name: list(map(str, v)) for name, v in labels.items() if len(v) <= MOST_NAMES},
        data=data,
        state=state,
        unpack=UNPACK if any(map(is_packed, (data | state).values())) else "",
        **parts,
    )


def _step_lines(run: Run) -> Iterable[tuple[str | None, str]]:
    architecture, optimiser = run.problem.architecture, run.problem.spec.training.optimizer
    last = len(architecture.sizes)
    for line in listing(architecture, run.trainer.objective, optimiser, "numpy", "theta"):
        if line.text.startswith(f"a{last} = ") and architecture.activations[-1] == "softmax":
            shift = f"z{last} -= z{last}.max(axis=1, keepdims=True)  # So that exp cannot overflow."
            yield line.phase, shift
        if line.phase != "cost":
            yield line.phase, line.text


def numpy_script(run: Run, epochs: int = EPOCHS) -> str:
    architecture, loss = run.problem.architecture, run.problem.objective.loss
    last, output = len(architecture.sizes), architecture.activations[-1]
    if loss == "log":
        terms = NUMPY_LOG_LOSSES[output].format(z=f"z{last}")
    else:
        terms = translate(loss_for(loss, output).formula, "numpy", {"a": f"a{last}", "y": "Y"})
    lines = list(_step_lines(run))
    forward = [text for phase, text in lines if phase and phase.startswith(("input", "forward"))]
    step = [text for _, text in lines]
    return _render("numpy.py.jinja", run, epochs, step=step, forward=forward, terms=terms)


def _torch_activation(name: str) -> str:
    return TORCH_ACTIVATIONS.get(name) or translate(ACTIVATIONS[name].formula, "torch", {"z": "z"})


def pytorch_script(run: Run, epochs: int = EPOCHS) -> str:
    *hidden, output = run.problem.architecture.activations
    loss = run.problem.objective.loss
    if loss == "log":
        total = TORCH_LOG_LOSSES[output]
    else:
        arrays = {"a": _torch_activation(output), "y": "Y"}
        total = translate(f"total({loss_for(loss, output).formula})", "torch", arrays)
    optimiser = OPTIMISERS[run.problem.spec.training.optimizer]
    arrays = {name: name for name in ("w", "g", *dict(optimiser.memory))}
    rule = [*optimiser.memory, ("w", optimiser.formula)]
    return _render(
        "pytorch.py.jinja",
        run,
        epochs,
        hidden=list(map(_torch_activation, hidden)),
        total=total,
        stock=optimiser.in_pytorch,
        rule={name: translate(formula, "torch", arrays) for name, formula in rule},
        memory=optimiser.in_pytorch.memory if optimiser.in_pytorch else [*dict(optimiser.memory)],
    )
