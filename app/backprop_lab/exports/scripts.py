"""Stand-alone scripts that carry on training from a run's current step.

Users' text enters a script only through `repr`. The rest is numbers and the engine's own names.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError
from backprop_lab.engine.activations import ACTIVATIONS, LEAK
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.explain.code.formulas import Dialect, translate, update_rule
from backprop_lab.explain.code.listing import listing
from backprop_lab.explain.code.variables import Notation, Parameter
from backprop_lab.exports.literals import array_literal, is_packed
from backprop_lab.exports.weights import parameters_of
from backprop_lab.runs.run import Run

if TYPE_CHECKING:
    from jinja2 import Environment

EPOCHS = 100
MOST_NAMES = 50

# These take log loss from z, because the textbook's formula is infinite at an output of 0 or 1.
LOG_LOSSES = {
    ("numpy", "sigmoid"): "np.sum(np.logaddexp(0, {z}) - Y * {z})",
    (
        "numpy",
        "softmax",
    ): "np.sum(Y * (np.logaddexp.reduce({z}, axis={axis}, keepdims=True) - {z}))",
    ("torch", "sigmoid"): 'F.binary_cross_entropy_with_logits({z}, Y, reduction="sum")',
    ("torch", "softmax"): 'F.cross_entropy({z}, Y, reduction="sum")',
}
TORCH_COLUMNS = {
    "theta": {"weight": "[:, 1:]", "bias": "[:, 0]"},
    "weights": {"weight": ""},
    "biases": {"bias": "[:, 0]"},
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


def _render(template: str, run: Run, notation: Notation, epochs: int, **parts: Any) -> str:
    if run.problem.spec.training.mistakes:
        raise RefusedError("training.mistakes", "a script is correct code; switch the mistake off")
    problem, dataset, tuning = run.problem, run.problem.dataset, run.stretch.tuning
    architecture, parameters = problem.architecture, parameters_of(run, notation)
    x, y = problem.arrays
    state: dict[str, Array] = {
        name: parameter.within(architecture.matrices(vector))
        for parameter in parameters
        # A frozen b has no memory.
        for name, vector in zip((parameter.name, *parameter.memory), run.state, strict=False)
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
        parameters=parameters,
        is_theta=notation == "theta",
        shuffle=problem.shuffle and (run.stretch.width < dataset.train or run.offset),
        labels={name: list(map(str, v)) for name, v in labels.items() if len(v) <= MOST_NAMES},
        data=data,
        state=state,
        unpack=any(map(is_packed, (data | state).values())),
        **parts,
    )


def _total_loss(run: Run, dialect: Dialect, z: str, a: str, in_rows: bool = True) -> str:
    """The code for the loss summed over the examples, given the code for the output's z and a."""
    architecture, objective = run.problem.architecture, run.problem.objective
    if objective.loss == "log":
        return LOG_LOSSES[dialect, architecture.activations[-1]].format(z=z, axis=int(in_rows))
    formula = f"total({objective.loss_of(architecture).formula})"
    return translate(formula, dialect, {"a": a, "y": "Y"}, in_rows)


def numpy_script(run: Run, notation: Notation = "theta", epochs: int = EPOCHS) -> str:
    architecture, objective = run.problem.architecture, run.trainer.objective
    in_rows, output = notation == "theta", architecture.activations[-1]
    last = len(architecture.sizes) - (notation == "wb")
    total = _total_loss(run, "numpy", f"z{last}", f"a{last}", in_rows)
    optimiser, step, forward = run.problem.spec.training.optimizer, [], []
    for line in listing(architecture, objective, optimiser, "numpy", notation):
        texts = [] if line.phase == "cost" else [line.text]
        if line.text.startswith(f"a{last} = ") and output == "softmax":
            shift = f"z{last} -= z{last}.max(axis={in_rows:d}, keepdims=True)"
            texts.insert(0, f"{shift}  # So that exp cannot overflow.")
        step += texts
        if line.phase and line.phase.startswith(("input", "forward")):
            forward += texts
    return _render("numpy.py.jinja", run, notation, epochs, step=step, forward=forward, total=total)


def _torch_layers(parameters: Sequence[Parameter], biases: str) -> list[dict[str, list[str]]]:
    """The code for each layer's weight and bias, and then for the optimiser's memory of it."""
    layers: dict[int, dict[str, list[str]]] = {}
    for parameter in parameters:
        for name, columns in TORCH_COLUMNS[parameter.part].items():
            memory = parameter.memory if name == "weight" or biases == "trained" else ()
            if name == "weight" or biases != "none":
                arrays = [array + columns for array in (parameter.name, *memory)]
                layers.setdefault(parameter.matrix, {})[name] = arrays
    return list(layers.values())


def pytorch_script(run: Run, notation: Notation = "theta", epochs: int = EPOCHS) -> str:
    *hidden, output = (
        TORCH_ACTIVATIONS.get(name) or translate(ACTIVATIONS[name].formula, "torch", {"z": "z"})
        for name in run.problem.architecture.activations
    )
    optimiser = OPTIMISERS[run.problem.spec.training.optimizer]
    return _render(
        "pytorch.py.jinja",
        run,
        notation,
        epochs,
        layers=_torch_layers(parameters_of(run, notation), run.problem.architecture.biases),
        hidden=hidden,
        total=_total_loss(run, "torch", "z", output),
        stock=optimiser.in_pytorch,
        rule=update_rule(optimiser, "torch"),
        memory=optimiser.in_pytorch.memory if optimiser.in_pytorch else [*dict(optimiser.memory)],
    )
