"""Finds the order of the layers, and which way round their matrices are, from their shapes."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise, permutations
from typing import Literal, get_args

from backprop_lab.base.errors import RefusedError
from backprop_lab.data.tables.wording import listed, quoted
from backprop_lab.exports.loading.names import Layer, described

Orientation = Literal["units_by_inputs", "inputs_by_units"]
ORIENTATIONS: tuple[Orientation, ...] = get_args(Orientation)
FIRST_WORDS = {"in", "input", "encoder"}
LAST_WORDS = {"out", "output", "decoder", "head", "classifier", "final", "last", "logits"}
# Every order of the families is tried.
MOST_FAMILIES = 5


def _fits(layers: list[Layer], orientation: Orientation) -> bool:
    step = 1 if orientation == "units_by_inputs" else -1
    shapes = [layer.weight.shape[::step] for layer in layers]
    return all(before[0] == after[1] for before, after in pairwise(shapes)) and all(
        not layer.bias or layer.bias.size == shape[0]
        for layer, shape in zip(layers, shapes, strict=True)
    )


def _families(layers: list[Layer]) -> list[list[Layer]]:
    """Layers whose names differ only in their numbers, such as fc1 and fc10, in that order."""
    families: dict[str, list[Layer]] = {}
    for layer in layers:
        families.setdefault(re.sub(r"[\d_.]", "", layer.weight.name), []).append(layer)

    def numbers(layer: Layer) -> list[int]:
        # TensorFlow ends each name with :0.
        return [int(n) for n in re.findall(r"\d{1,9}", layer.weight.name.removesuffix(":0"))]

    return [sorted(family, key=numbers) for family in families.values()]


def _follows_its_names(layers: list[Layer]) -> bool:
    words = [set(re.findall(r"[a-z]+", layer.weight.name.lower())) for layer in layers]
    ranks = [bool(each & LAST_WORDS) - bool(each & FIRST_WORDS) for each in words]
    return ranks == sorted(ranks)


def _orders(layers: list[Layer], keeps_order: bool) -> Iterator[list[list[Layer]]]:
    """The orders that the layers may be in, a group at a time, from the likeliest."""
    families = _families(layers)
    if keeps_order and len(families) > 1 and _follows_its_names(layers):
        yield [layers]
    if len(families) > MOST_FAMILIES:
        raise _order_unknown(layers)
    every = [list(chain(*order)) for order in permutations(families)]
    yield list(filter(_follows_its_names, every))
    yield every


def _order_unknown(layers: list[Layer]) -> RefusedError:
    names = listed([quoted(layer.weight.name) for layer in layers])
    cause = f"nothing tells the order of {names}; number them, or save them in order as an .npz"
    return RefusedError("file", cause)


def arrange(
    layers: list[Layer], keeps_order: bool, given: Orientation | None
) -> tuple[list[Layer], Orientation]:
    """The one way in which each layer feeds the next. Where there are two, it does not guess."""
    ways = (given,) if given else ORIENTATIONS
    for orders in _orders(layers, keeps_order):
        found = [(order, way) for order in orders for way in ways if _fits(order, way)]
        if len(found) == 1:
            return found[0]
        if len(found) > len({way for _, way in found}):
            raise _order_unknown(layers)
        if found:
            raise RefusedError(
                "orientation",
                "the shapes fit either way round; give units_by_inputs if a matrix has a row for "
                "each unit, as in PyTorch, or inputs_by_units, as in Keras and scikit-learn",
            )
    shapes = listed([described(array) for layer in layers for array in layer.arrays])
    way = f"as {given}" if given else "either way round"
    raise RefusedError("file", f"{shapes} do not make layers that feed one another, {way}")
