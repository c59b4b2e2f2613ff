"""Reads the layers of a PyTorch or scikit-learn model, without importing either library."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError
from backprop_lab.data.tables.wording import listed
from backprop_lab.engine.activations import HIDDEN, LEAK, OUTPUT
from backprop_lab.exports.weights import with_bias

# The lab's name for each of PyTorch's activations, and the values that its settings may have.
TORCH_ACTIVATIONS: dict[str, tuple[str, dict[str, tuple[Any, ...]]]] = {
    "Sigmoid": ("sigmoid", {}),
    "Tanh": ("tanh", {}),
    "ReLU": ("relu", {}),
    "LeakyReLU": ("leaky_relu", {"negative_slope": (LEAK,)}),
    "ELU": ("elu", {"alpha": (1,)}),
    "SiLU": ("silu", {}),
    "Softmax": ("softmax", {"dim": (1, -1, None)}),
    "LogSoftmax": ("softmax", {"dim": (1, -1, None)}),
}
# These hand on what they are given whenever a model predicts.
TORCH_IDLE = ("Identity", "Dropout", "AlphaDropout")
TORCH_KINDS = ("Linear", *TORCH_ACTIVATIONS, "Flatten", *TORCH_IDLE)
SKLEARN_NAMES = {"identity": "linear", "logistic": "sigmoid"}


@dataclass(frozen=True)
class Layers:
    theta: list[Array]
    activation: str | list[str]
    output: str | None
    """None where the model ends in a bare Linear layer, whose outputs may be logits."""
    has_biases: bool = True
    flattens: bool = False
    columns: list[str] | None = None
    """The names of the inputs, if it was fitted to a data frame."""
    classes: list[Any] | None = None
    is_multilabel: bool = False
    is_regressor: bool = False

    @property
    def sizes(self) -> list[int]:
        return [self.theta[0].shape[1] - 1, *map(len, self.theta)]


def as_array(given: Any, field: str) -> Array:
    """Also of a sparse matrix, or of a tensor on any device, with any type or a gradient."""
    if hasattr(given, "detach"):
        given = given.detach().cpu()
        given = (given.double() if given.is_floating_point() else given).numpy()
    try:
        return np.asarray(given.toarray() if hasattr(given, "toarray") else given)
    except ValueError:
        raise RefusedError(field, "give as many values in each row") from None


def _torch_kind(layer: Any) -> str:
    """The PyTorch class whose `forward` it runs. A subclass with its own could compute anything."""
    owner = next((kind for kind in type(layer).__mro__ if "forward" in vars(kind)), object)
    return owner.__name__ if owner.__module__.startswith("torch.nn.modules.") else ""


def _in_order(layer: Any, place: str) -> Iterator[tuple[str, Any]]:
    """The layers that do something, each with the expression that reaches it."""
    if (kind := _torch_kind(layer)) == "Sequential":
        for index, inner in enumerate(layer):
            yield from _in_order(inner, f"{place}[{index}]")
    elif kind not in TORCH_KINDS:
        known = ", ".join(TORCH_KINDS)
        raise _refusal(place, layer, f"it takes a Sequential of PyTorch's own {known}")
    elif kind not in TORCH_IDLE:
        yield place, layer


def _refusal(place: str, layer: Any, cause: str) -> RefusedError:
    return RefusedError(place, f"the lab cannot take this {type(layer).__name__}: {cause}")


def _linear(place: str, layer: Any, before: list[Array]) -> Array:
    if type(layer.weight).__name__ == "UninitializedParameter":
        raise _refusal(place, layer, "it has no weights until the model has been called")
    # A parameter is kept elsewhere. This is a copy from the last call, before the last update.
    if {"weight", "bias"} & vars(layer).keys():
        cause = "a hook works out its weights; make them plain first, as prune.remove does"
        raise _refusal(place, layer, cause)
    weight = as_array(layer.weight, place)
    if before and weight.shape[1] != len(before[-1]):
        cause = f"it takes {weight.shape[1]} inputs, but is given {len(before[-1])}"
        raise _refusal(place, layer, cause)
    theta = with_bias(weight, None if layer.bias is None else as_array(layer.bias, place))
    if theta.dtype.kind != "f" or not np.isfinite(theta).all():
        raise _refusal(place, layer, "its weights are not all finite real numbers")
    return theta


def _activation(place: str, layer: Any, is_output: bool) -> str:
    name, settings = TORCH_ACTIVATIONS[_torch_kind(layer)]
    for setting, allowed in settings.items():
        if (value := getattr(layer, setting)) not in allowed:
            raise _refusal(place, layer, f"its {setting} is {value}, and the lab's is {allowed[0]}")
    if is_output and name not in OUTPUT:
        raise _refusal(place, layer, f"the lab's outputs are {listed([*OUTPUT])}")
    if not is_output and name not in HIDDEN:
        raise _refusal(place, layer, "it can only come last")
    return name


def _from_torch(model: Any) -> Layers:
    layers = list(_in_order(model, "model"))
    linear = [layer for _, layer in layers if _torch_kind(layer) == "Linear"]
    theta: list[Array] = []
    activations: list[str | None] = []
    flattens = False
    for number, (place, layer) in enumerate(layers, 1):
        kind, is_output = _torch_kind(layer), bool(theta) and len(theta) == len(linear)
        if kind == "Linear":
            theta.append(_linear(place, layer, theta))
            activations.append(None)
        elif kind == "Flatten":
            only_squeezes = is_output and number == len(layers) and len(theta[-1]) == 1
            if (layer.start_dim, layer.end_dim) != (1, -1) and not only_squeezes:
                raise _refusal(place, layer, "it must make one row of each example")
            flattens = flattens or not theta
        else:
            name = _activation(place, layer, is_output)
            if not theta or activations[-1]:
                raise _refusal(place, layer, "an activation must follow a Linear layer")
            activations[-1] = name
    if not theta:
        raise RefusedError("model", "it has no Linear layer")
    hidden = [name or "linear" for name in activations[:-1]] or ["linear"]
    return Layers(
        theta,
        hidden[0] if len(set(hidden)) == 1 else hidden,
        activations[-1],
        has_biases=any(layer.bias is not None for layer in linear),
        flattens=flattens,
    )


def _from_sklearn(model: Any) -> Layers:
    if not hasattr(model, "coefs_"):
        raise _refusal("model", model, "it has no weights until it has been fitted")
    hidden, output = (SKLEARN_NAMES.get(n, n) for n in (model.activation, model.out_activation_))
    if output not in OUTPUT:
        cause = f"its output is {output}, and the lab's are {listed([*OUTPUT])}"
        raise _refusal("model", model, cause)
    is_regressor = not hasattr(model, "classes_")
    is_multilabel = output == "sigmoid" and model.n_outputs_ > 1
    if not is_regressor and len(model.classes_) < 2:
        raise _refusal("model", model, "it was fitted to only one class")
    return Layers(
        [with_bias(w.T, b) for w, b in zip(model.coefs_, model.intercepts_, strict=True)],
        hidden,
        output,
        columns=list(getattr(model, "feature_names_in_", ())) or None,
        classes=None if is_regressor or is_multilabel else model.classes_.tolist(),
        is_multilabel=is_multilabel,
        is_regressor=is_regressor,
    )


def layers_of(model: Any) -> Layers:
    kinds = {(kind.__module__.partition(".")[0], kind.__name__) for kind in type(model).__mro__}
    if kinds & {("sklearn", "MLPClassifier"), ("sklearn", "MLPRegressor")}:
        return _from_sklearn(model)
    if ("sklearn", "Pipeline") in kinds:
        raise _refusal("model", model, "give it model[-1] and model[:-1].transform(x)")
    # A Keras model may be a PyTorch module too.
    if ("keras", "Model") in kinds:
        cause = 'np.savez("weights.npz", *model.get_weights()) writes a file that its page opens'
        raise _refusal("model", model, cause)
    if ("torch", "Module") in kinds:
        return _from_torch(model)
    cause = "it takes a PyTorch Sequential, or scikit-learn's MLPClassifier or MLPRegressor"
    raise _refusal("model", model, cause)
