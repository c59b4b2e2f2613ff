"""Works out from their names which arrays are a layer's weights and biases."""

import re
from dataclasses import dataclass

from backprop_lab.base.errors import RefusedError
from backprop_lab.data.tables.wording import quoted
from backprop_lab.exports.loading.formats import Stored

# Such as W1, b_2, fc1.weight, dense/kernel:0 or coefs_0. What is around the word names the layer.
ROLE = re.compile(
    r"(?P<before>.*)(?<![a-z])"
    r"(?:(?P<weight>w|weights?|kernel|coefs?)|b|bias|biases|intercepts?)"
    r"(?![a-z])(?P<after>.*)",
    re.IGNORECASE,
)
LONGEST_NAME = 200

# By what comes before and after that word.
Named = dict[tuple[str, str], Stored]


@dataclass(frozen=True)
class Layer:
    weight: Stored
    bias: Stored | None = None

    @property
    def arrays(self) -> list[Stored]:
        return [self.weight, self.bias] if self.bias else [self.weight]


def described(array: Stored) -> str:
    return f"{quoted(array.name)} ({' × '.join(map(str, array.shape)) or 'one value'})"


def _not_dense(array: Stored) -> RefusedError:
    cause = f"{described(array)} is neither the weights nor the biases of a dense layer"
    return RefusedError("file", f"{cause}, and the lab has no other kind")


def _vetted(layers: list[Layer]) -> list[Layer]:
    for layer in layers:
        if len(layer.weight.shape) != 2:
            raise _not_dense(layer.weight)
        if (bias := layer.bias) and bias.size != max(bias.shape, default=1):
            raise _not_dense(bias)
        for array in layer.arrays:
            if not array.is_numbers:
                cause = f"{quoted(array.name)} must hold real numbers, which are not quantised"
                raise RefusedError("file", cause)
    return layers


def share_a_length(arrays: list[Stored]) -> bool:
    """As the arrays of a table do, where it is the number of examples."""
    lengths = [set(array.shape) for array in arrays if array.size > 1]
    return not lengths or bool(set.intersection(*lengths))


def layers_by_place(arrays: list[Stored]) -> list[Layer]:
    """Of arrays with no names: each bias follows its matrix, or they all follow the last one."""
    half = len(arrays) // 2
    if [len(array.shape) for array in arrays] == [2] * half + [1] * half:
        return _vetted(list(map(Layer, arrays[:half], arrays[half:])))
    layers: list[Layer] = []
    for array in arrays:
        if len(array.shape) < 2 and layers and not layers[-1].bias:
            layers[-1] = Layer(layers[-1].weight, array)
        else:
            layers.append(Layer(array))
    return _vetted(layers)


def _by_layer_fed(biases: Named, weights: Named) -> Named:
    """Where weights are named for both their ends, b_hidden goes with W_input_hidden."""
    found: Named = {}
    for key, bias in biases.items():
        before, after = key
        ending = after.lstrip("_")
        owners = [
            own
            for own in weights
            if own not in biases and own[0] == before and own[1].endswith(ending)
        ]
        is_clear = key not in weights and ending[-1:].isalpha() and len(owners) == 1
        found[owners[0] if is_clear and owners[0] not in found else key] = bias
    return found


def layers_by_name(arrays: list[Stored]) -> list[Layer]:
    """In the file's order. There are none if the names are more likely a table's."""
    weights: Named = {}
    biases: Named = {}
    others = []
    for array in arrays:
        if len(array.name) > LONGEST_NAME or not (role := ROLE.fullmatch(array.name)):
            others.append(array)
            continue
        found, key = weights if role["weight"] else biases, (role["before"], role["after"])
        if (first := found.setdefault(key, array)) is not array:
            cause = f"{quoted(first.name)} and {quoted(array.name)} are for the same layer"
            raise RefusedError("file", cause)
    if not any(len(array.shape) > 1 for array in weights.values()):
        return []
    if others and not weights.keys() & biases.keys() and share_a_length(arrays):
        return []
    biases = _by_layer_fed(biases, weights)
    layers = _vetted([Layer(weight, biases.get(key)) for key, weight in weights.items()])
    strays = [bias for key, bias in biases.items() if key not in weights]
    # A name with a path is part of the model, which would compute something else without it.
    if strays := strays + [array for array in others if re.search(r"[./]", array.name)]:
        raise _not_dense(strays[0])
    return layers
