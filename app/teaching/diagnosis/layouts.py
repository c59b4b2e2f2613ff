"""The ways in which pasted numbers may stand for the matrices Θ, likeliest first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from app.engine.layer import Architecture, Array
from app.runs.errors import RefusedError
from app.teaching.diagnosis.reading import Block
from app.teaching.diagnosis.rounding import tolerance, with_zeros_restored

# A layer, from 0, and a part of its Θ.
Slot = tuple[int, str]
Order = tuple[str, list[Slot]]

COLUMNS = {"theta": slice(None), "weights": slice(1, None), "bias": slice(1)}
PARTS = {
    "bias": r"(dl?|dj|dc)?d?(b|bias|biases)",
    "weights": r"(dl?|dj|dc)?d?(w|weights?|kernel)",
    "theta": r"d?(theta|θ)|d|g|",
}
TOGETHER, APART = "with the bias first in each Θ", "with the biases apart"


@dataclass(frozen=True)
class Layout:
    sentence: str
    given: Array
    """The numbers, in the order of the engine's parameters."""
    tolerance: Array


def entries(marked: Array, architecture: Architecture) -> list[list[int]]:
    """The matrix, row and column of each parameter that is marked."""
    matrices = enumerate(architecture.matrices(marked))
    return [[index, *at] for index, matrix in matrices for at in np.argwhere(matrix).tolist()]


def _meaning(name: str | None) -> tuple[tuple[int, ...], str] | None:
    """The numbers in a name such as dW1 or 0.bias, and the part of Θ that it speaks of."""
    text = (name or "")[:100].lower()
    numbers = tuple(map(int, re.findall(r"\d+", text)))
    words = re.findall(r"[a-zθ]+", re.sub(r"grad(ient)?s?|nabla", " ", text)) or [""]
    for part, pattern in PARTS.items():
        if numbers and any(re.fullmatch(pattern, word) for word in words):
            return numbers, part
    return None


def _by_name(blocks: list[Block], architecture: Architecture) -> tuple[list[Block], Order] | None:
    """The blocks whose names say what they are, if they make up a gradient."""
    named = [(meaning, block) for block in blocks if (meaning := _meaning(block.name))]
    layers = sorted({numbers for (numbers, _), _ in named})
    apart = any(part == "bias" for (_, part), _ in named)
    slots = [(layers.index(numbers), part if apart else "theta") for (numbers, part), _ in named]
    parts = ("weights", "bias") if apart else ("theta",)
    if sorted(slots) != sorted(product(range(len(architecture.shapes)), parts)):
        return None
    return [block for _, block in named], (f"by name, {APART if apart else TOGETHER}", slots)


def _orders(architecture: Architecture) -> Iterator[Order]:
    forward = range(len(architecture.shapes))
    for direction, layers in (("first", forward), ("last", forward[::-1])):
        start = f"from the {direction} layer"
        yield f"{start}, {TOGETHER}", [(layer, "theta") for layer in layers]
        for place, parts in (("after", ("weights", "bias")), ("before", ("bias", "weights"))):
            yield f"{start}, {APART}, each {place} its weights", list(product(layers, parts))
            slots = [(layer, part) for part in parts for layer in layers]
            yield f"{start}, {APART}, {place} all the weights", slots
        if architecture.biases != "trained":
            yield f"{start}, with no biases", [(layer, "weights") for layer in layers]


def _targets(architecture: Architecture, slots: list[Slot]) -> list[Array]:
    """For each slot, a matrix of its parameters' places in the engine's flat vector."""
    matrices = architecture.matrices(np.arange(architecture.parameters))
    return [matrices[layer][:, COLUMNS[part]] for layer, part in slots]


def _is_flat(values: Array) -> bool:
    return values.size in values.shape


def _holds(values: Array, target: Array) -> bool:
    return values.size == target.size if _is_flat(values) else values.shape == target.shape


def _arrangements(
    blocks: list[Block], orders: list[Order], architecture: Architecture, by_shape: bool
) -> Iterator[tuple[str, Array]]:
    """A sentence, and the parameter that each number stands for."""
    values = [block.values for block in blocks]
    if by_shape and not all(map(_is_flat, values)):
        ways = ("matrices with a row for each unit", "transposed matrices")
    else:
        ways = ("numbers unrolled by rows", "numbers unrolled by columns")
    for (words, slots), turned in product(orders, (False, True)):
        targets = [target.T if turned else target for target in _targets(architecture, slots)]
        if by_shape and not (len(values) == len(targets) and all(map(_holds, values, targets))):
            continue
        places = np.concatenate([target.ravel() for target in targets])
        if places.size == sum(array.size for array in values):
            yield f"Read as {ways[turned]}, {words}.", places


def _misfit(blocks: list[Block], architecture: Architecture) -> RefusedError:
    def listed(shapes: list[tuple[int, ...]]) -> str:
        return ", ".join(" × ".join(map(str, shape)) for shape in shapes[:8])

    return RefusedError(
        "gradient",
        f"a {'-'.join(map(str, architecture.sizes))} network has {architecture.parameters} "
        f"parameters ({listed([*architecture.shapes])}, biases included), but this has "
        f"{sum(block.values.size for block in blocks)} numbers "
        f"({listed([block.values.shape for block in blocks]) or 'none'})",
    )


def layouts(pasted: list[Block], architecture: Architecture) -> list[Layout]:
    """Names are trusted first, then shapes, and last the mere order of the numbers."""
    blocks = [b for b in pasted if (b.name or "").lower() not in ("j", "cost", "loss")]
    orders, found = list(_orders(architecture)), []
    if named := _by_name(blocks, architecture):
        found = list(_arrangements(named[0], [named[1]], architecture, by_shape=True))
        blocks = named[0] if found else blocks
    for by_shape in (True, False):
        found = found or list(_arrangements(blocks, orders, architecture, by_shape))
    if not found:
        raise _misfit(blocks, architecture)

    blocks = with_zeros_restored(blocks)
    values = np.concatenate([block.values.ravel() for block in blocks])
    if not np.isfinite(values).all():
        raise RefusedError("gradient", "it holds NaN or infinity; look for a log(0) or an overflow")
    allowed = tolerance(values, np.concatenate([block.resolution.ravel() for block in blocks]))
    distinct: dict[bytes, Layout] = {}
    for sentence, places in found:
        given, within = np.zeros(architecture.parameters), np.full(architecture.parameters, 1e-12)
        given[places], within[places] = values, allowed
        distinct.setdefault(places.tobytes(), Layout(sentence, given, within))
    return list(distinct.values())
