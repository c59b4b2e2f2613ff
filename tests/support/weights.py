"""Files of weights as other libraries lay them out, and a plain forward pass to check them by."""

from io import BytesIO
from itertools import pairwise

import numpy as np
from safetensors.numpy import save
from scipy.io import savemat


def npz(*unnamed, **arrays):
    np.savez_compressed(file := BytesIO(), *unnamed, **arrays)
    return file.getvalue()


def mat(**arrays):
    savemat(file := BytesIO(), arrays, do_compression=True)
    return file.getvalue()


def safetensors(**arrays):
    return save({name: np.ascontiguousarray(array) for name, array in arrays.items()})


def random_layers(*sizes, scale=1):
    """A pair for each layer: its weights, with a row for each unit, and its biases."""
    random = np.random.default_rng(0)
    return [
        (random.normal(0, scale, (units, inputs)), random.normal(0, scale, units))
        for inputs, units in pairwise(sizes)
    ]


def state_dict(layers, names=None):
    names = names or range(0, 2 * len(layers), 2)
    return {
        f"{name}.{part}": array
        for name, layer in zip(names, layers, strict=True)
        for part, array in zip(("weight", "bias"), layer, strict=True)
    }


def keras_list(layers):
    """What Keras's `get_weights` gives. Keras itself is too heavy for the suite."""
    return [array for weight, bias in layers for array in (weight.T, bias)]


def logits(layers, x):
    """With tanh after each hidden layer."""
    for weight, bias in layers[:-1]:
        x = np.tanh(x @ weight.T + bias)
    return x @ layers[-1][0].T + layers[-1][1]
