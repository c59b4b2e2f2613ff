"""The ways in which pasted numbers may stand for the matrices Θ, likeliest first.

A layout must not hide a bug. Transposing is a convention only if every matrix follows it and no
hand-out gave the shapes; otherwise it is a mistake. A square matrix does not show which it is.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError
from backprop_lab.engine.architecture import Architecture
from backprop_lab.teaching.diagnosis.reading import Block
from backprop_lab.teaching.diagnosis.rounding import tolerance, with_zeros_restored
from backprop_lab.teaching.diagnosis.snippets import Notation

# A layer, from 0, and a part of its Θ.
Slot = tuple[int, str]
Order = tuple[str, list[Slot]]
Standing = Literal["sound", "ambiguous", "mistaken"]

COLUMNS = {"theta": slice(None), "weights": slice(1, None), "bias": slice(1)}
PARTS = {
    "bias": r"(dl?|dj|dc)?d?(b|bias|biases)",
    "weights": r"(dl?|dj|dc)?d?(w|weights?|kernel)",
    "theta": r"d?(theta|θ)|d|g|",
}
TOGETHER, APART = "with the bias first in each Θ", "with the biases apart"


@dataclass(frozen=True)
class Arrangement:
    sentence: str
    places: Array
    """The parameter that each pasted number stands for."""
    standing: Standing = "sound"
    transposed: tuple[int, ...] = ()
    """The layers whose matrices are taken to be transposed."""
    layers: tuple[int, ...] | None = None
    """The layer of each pasted array, unless they are read as one run of numbers."""


@dataclass(frozen=True)
class Layout:
    arrangement: Arrangement
    blocks: list[Block]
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


def _is_square(matrix: Array) -> bool:
    return len(matrix) == len(matrix.T) > 1


def _places(targets: list[Array], turned: Collection[int]) -> Array:
    return np.concatenate([(t.T if i in turned else t).ravel() for i, t in enumerate(targets)])


def _ways(values: Array, target: Array, part: str) -> set[bool]:
    """Whether the array can be its target as it stands (False), and transposed (True)."""
    if values.size != target.size:
        return set()
    if _is_flat(values) and not _is_flat(target):
        return {False, True}
    if part == "bias" or values.ndim == 1 or values.size == 1:
        return {False} if _is_flat(values) else set()
    return {
        turned for turned in (False, True) if values.shape == (target.T if turned else target).shape
    }


def _as_matrices(
    values: list[Array], order: Order, architecture: Architecture, handout: Notation | None
) -> Iterator[Arrangement]:
    """Each array as one slot. Those that fit both ways are tried as none, each and all turned."""
    words, slots = order
    targets, layers = _targets(architecture, slots), tuple(layer for layer, _ in slots)
    if len(values) != len(slots):
        return
    ways = [_ways(v, t, part) for v, t, (_, part) in zip(values, targets, slots, strict=True)]
    if not all(ways):
        return
    either = [i for i, way in enumerate(ways) if len(way) == 2]
    surely = [i for i, way in enumerate(ways) if way == {True}]
    # A bias, a lone number or a plain list has no rows to tell from its columns.
    matrices = {
        i for i, v in enumerate(values) if slots[i][1] != "bias" and v.ndim == 2 and v.size > 1
    }
    for chosen in ([], either, *([i] for i in either)):
        turned = {*surely, *chosen}
        standing: Standing = "sound"
        if not turned:
            how = "matrices with a row for each unit"
        elif turned >= matrices:
            how = "transposed matrices"
            standing = "mistaken" if handout else "sound" if surely else "ambiguous"
        else:
            how, standing = "matrices, only some of them transposed", "mistaken"
        transposed = tuple(sorted(layers[i] for i in turned))
        sentence = f"Read as {how}, {words}."
        yield Arrangement(sentence, _places(targets, turned), standing, transposed, layers)


def _as_numbers(
    values: list[Array], order: Order, architecture: Architecture
) -> Iterator[Arrangement]:
    """Unrolled. A transposed matrix unrolled by rows is the right one unrolled by columns."""
    words, slots = order
    targets = _targets(architecture, slots)
    if sum(array.size for array in values) != sum(target.size for target in targets):
        return
    yield Arrangement(f"Read as numbers unrolled by rows, {words}.", _places(targets, ()))
    unsure = any(map(_is_square, targets)) or not all(map(_is_flat, values))
    yield Arrangement(
        f"Read as numbers unrolled by columns, {words}.",
        _places(targets, range(len(targets))),
        "ambiguous" if unsure else "sound",
    )


def _array_by_array(
    blocks: list[Block], orders: list[Order], architecture: Architecture, handout: Notation | None
) -> list[Arrangement]:
    values = [block.values for block in blocks]
    # Where the weights are themselves vectors, a column under its own name has not been unrolled.
    vectors = all(rows == 1 or columns == 2 for rows, columns in architecture.shapes)
    named = all(_meaning(block.name) for block in blocks)
    if all(map(_is_flat, values)) and not (vectors and named):
        sizes = [array.size for array in values]
        orders = [o for o in orders if sizes == [t.size for t in _targets(architecture, o[1])]]
        return [one for order in orders for one in _as_numbers(values, order, architecture)]
    return [one for order in orders for one in _as_matrices(values, order, architecture, handout)]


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


def layouts(
    pasted: list[Block], architecture: Architecture, handout: Notation | None
) -> list[Layout]:
    """Names are trusted first, then shapes, and last the mere order of the numbers.

    `handout` is the notation in which the learner was given the shapes, if they were.
    """
    blocks = [b for b in pasted if (b.name or "").lower() not in ("j", "cost", "loss")]
    orders, found = list(_orders(architecture)), []
    if handout == "wb":
        orders.sort(key=lambda order: TOGETHER in order[0])
    if named := _by_name(blocks, architecture):
        found = _array_by_array(named[0], [named[1]], architecture, handout)
        blocks = named[0] if found else blocks
    found = found or _array_by_array(blocks, orders, architecture, handout)
    arrays = [block.values for block in blocks]
    found = found or [one for order in orders for one in _as_numbers(arrays, order, architecture)]
    if not found:
        raise _misfit(blocks, architecture)

    blocks = with_zeros_restored(blocks)
    values = np.concatenate([block.values.ravel() for block in blocks])
    if not np.isfinite(values).all():
        raise RefusedError("gradient", "it holds NaN or infinity; look for a log(0) or an overflow")
    allowed = tolerance(values, np.concatenate([block.resolution.ravel() for block in blocks]))
    distinct: dict[bytes, Layout] = {}
    for arrangement in found:
        places = arrangement.places
        given, within = np.zeros(architecture.parameters), np.full(architecture.parameters, 1e-12)
        given[places], within[places] = values, allowed
        distinct.setdefault(places.tobytes(), Layout(arrangement, blocks, given, within))
    return sorted(distinct.values(), key=lambda one: one.arrangement.standing != "sound")
