"""The ways in which pasted numbers may stand for the matrices Θ, likeliest first.

A layout must not hide a bug. Transposing is a convention only if every matrix follows it and no
hand-out gave the shapes; otherwise it is a mistake. A square matrix does not show which it is.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import compress, product
from math import prod
from typing import Literal

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError
from backprop_lab.engine.architecture import Architecture
from backprop_lab.teaching.diagnosis.notations import LayoutName
from backprop_lab.teaching.diagnosis.reading import Block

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
# What tells a gradient's name from its parameter's: dW1, dJ/dW1, W1.grad or nabla_w1, from W1.
OF_A_GRADIENT = re.compile(r"grad|nabla|[∂∇]|(?<![a-z])d[lcj]?d?_?(?:[wbθ]|theta)", re.I)
NOWHERE = -1
TOGETHER, APART, NO_BIASES = (
    "with the bias first in each Θ",
    "with the biases apart",
    "with no biases",
)


@dataclass(frozen=True)
class Arrangement:
    sentence: str
    slots: list[Slot]
    places: Array
    """The parameter that each pasted number stands for, or NOWHERE if its array is misshapen."""
    standing: Standing = "sound"
    transposed: tuple[int, ...] = ()
    """The layers whose matrices are taken to be transposed."""
    layers: tuple[int, ...] | None = None
    """The layer of each pasted array, unless they are read as one run of numbers."""


def meaning_of(name: str | None) -> tuple[tuple[int, ...], str] | None:
    """The numbers in a name such as dW1 or 0.bias, and the part of Θ that it speaks of."""
    text = (name or "")[:100].lower()
    numbers = tuple(map(int, re.findall(r"\d+", text)))
    words = re.findall(r"[a-zθ]+", re.sub(r"grad(ient)?s?|nabla", " ", text)) or [""]
    for part, pattern in PARTS.items():
        if numbers and any(re.fullmatch(pattern, word) for word in words):
            return numbers, part
    return None


def _without_parameters(blocks: list[Block]) -> list[Block]:
    """W1 may name a gradient, but beside dW1 it is the weights themselves."""
    is_marked = [bool(OF_A_GRADIENT.search((block.name or "")[:100])) for block in blocks]
    meanings = [meaning_of(block.name) for block in blocks]
    taken = set(compress(meanings, is_marked)) - {None}
    return [
        block
        for block, meaning, marked in zip(blocks, meanings, is_marked, strict=True)
        if marked or meaning not in taken
    ]


def _by_name(blocks: list[Block], architecture: Architecture) -> tuple[list[Block], list[Order]]:
    """The blocks whose names say what they are. If they make up a gradient, also their order."""
    named = [(meaning, block) for block in blocks if (meaning := meaning_of(block.name))]
    layers, every = sorted({numbers for (numbers, _), _ in named}), range(len(architecture.shapes))
    if any(part == "bias" for (_, part), _ in named):
        ways: dict[str, tuple[str, ...]] = {APART: ("weights", "bias")}
    else:
        ways = {TOGETHER: ("theta",)}
        if architecture.biases != "trained":
            ways[NO_BIASES] = ("weights",)
    orders = []
    for words, parts in ways.items():
        slots = [(layers.index(n), part if parts[1:] else parts[0]) for (n, part), _ in named]
        if sorted(slots) == sorted(product(every, parts)):
            orders.append((f"by name, {words}", slots))
    return [block for _, block in named], orders[::-1]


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
            yield f"{start}, {NO_BIASES}", [(layer, "weights") for layer in layers]


def targets_of(
    architecture: Architecture, slots: list[Slot], handout: LayoutName | None
) -> list[Array]:
    """For each slot, a matrix of its parameters' places in the engine's flat vector."""
    matrices = architecture.matrices(np.arange(architecture.parameters))
    found = [matrices[layer][:, COLUMNS[part]] for layer, part in slots]
    return [matrix.T for matrix in found] if handout == "rows" else found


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
    values: list[Array], order: Order, architecture: Architecture, handout: LayoutName | None
) -> Iterator[Arrangement]:
    """Each array as one slot. Those that fit both ways are tried as none, each and all turned."""
    words, slots = order
    targets, layers = targets_of(architecture, slots, handout), tuple(layer for layer, _ in slots)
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
            how = f"matrices with a {'column' if handout == 'rows' else 'row'} for each unit"
        elif turned >= matrices:
            how = "transposed matrices"
            standing = "mistaken" if handout else "sound" if surely else "ambiguous"
        else:
            how, standing = "matrices, only some of them transposed", "mistaken"
        transposed = tuple(sorted(layers[i] for i in turned))
        sentence = f"Read as {how}, {words}."
        yield Arrangement(sentence, slots, _places(targets, turned), standing, transposed, layers)


def _as_numbers(
    values: list[Array], order: Order, architecture: Architecture, handout: LayoutName | None
) -> Iterator[Arrangement]:
    """Unrolled. A transposed matrix unrolled by rows is the right one unrolled by columns."""
    words, slots = order
    targets = targets_of(architecture, slots, handout)
    if sum(array.size for array in values) != sum(target.size for target in targets):
        return
    yield Arrangement(f"Read as numbers unrolled by rows, {words}.", slots, _places(targets, ()))
    unsure = any(map(_is_square, targets)) or not all(map(_is_flat, values))
    yield Arrangement(
        f"Read as numbers unrolled by columns, {words}.",
        slots,
        _places(targets, range(len(targets))),
        "ambiguous" if unsure else "sound",
    )


def _array_by_array(
    blocks: list[Block], orders: list[Order], architecture: Architecture, handout: LayoutName | None
) -> list[Arrangement]:
    values = [block.values for block in blocks]
    # Where the weights are themselves vectors, a column under its own name has not been unrolled.
    vectors = all(rows == 1 or columns == 2 for rows, columns in architecture.shapes)
    named = all(meaning_of(block.name) for block in blocks)
    if all(map(_is_flat, values)) and not (vectors and named):
        sizes = [array.size for array in values]
        orders = [
            o for o in orders if sizes == [t.size for t in targets_of(architecture, o[1], handout)]
        ]
        return [
            one for order in orders for one in _as_numbers(values, order, architecture, handout)
        ]
    return [one for order in orders for one in _as_matrices(values, order, architecture, handout)]


def _with_wrong_shapes(
    blocks: list[Block], orders: list[Order], architecture: Architecture, handout: LayoutName | None
) -> list[Arrangement]:
    """The order in which most arrays fit. With too few that do, they are for another network."""
    found = []
    for (words, slots), turned in product(orders, [False] if handout else [False, True]):
        if len(slots) == len(blocks):
            targets = [t.T if turned else t for t in targets_of(architecture, slots, handout)]
            places = [
                target.ravel()
                if False in _ways(b.values, target, part)
                else np.full(b.values.size, NOWHERE)
                for b, target, (_, part) in zip(blocks, targets, slots, strict=True)
            ]
            layers = tuple(layer for layer, _ in slots)
            transposed = tuple(sorted(set(layers))) if turned else ()
            sentence = f"Read as {'transposed ' * turned}matrices, {words}."
            arrangement = Arrangement(
                sentence, slots, np.concatenate(places), "sound", transposed, layers
            )
            found.append((sum(own[0] != NOWHERE for own in places), arrangement))
    count, best = max(found, key=lambda pair: pair[0], default=(0, None))
    is_named = all(meaning_of(block.name) for block in blocks)
    return [best] if best and count >= (1 if is_named else len(blocks) / 2) else []


def _advice(blocks: list[Block], architecture: Architecture, surplus: int) -> str:
    """The likeliest reason why there are `surplus` numbers too many."""
    if sum(block.values.size for block in blocks) == architecture.is_weight.sum():
        return ". Print the biases' gradients too, or choose a problem with no biases"
    meanings = [meaning for block in blocks if (meaning := meaning_of(block.name))]
    if surplus > 0 and meanings and len(meanings) >= 2 * len(set(meanings)):
        return ". If it was printed more than once, paste only the first"
    if surplus == 1 and any(block.values.size == 1 and not block.name for block in blocks):
        return ". If one of them is the cost, put “cost =” before it"
    return ""


def _misfit(
    blocks: list[Block], architecture: Architecture, handout: LayoutName | None
) -> RefusedError:
    def listed(shapes: list[tuple[int, ...]]) -> str:
        return ", ".join(" × ".join(map(str, shape)) for shape in shapes[:8])

    has_biases, count = architecture.biases != "none", sum(block.values.size for block in blocks)
    shapes = [(rows, columns - (not has_biases)) for rows, columns in architecture.shapes]
    total, wanted = sum(map(prod, shapes)), listed([*shapes]) + ", biases included" * has_biases
    if handout and handout != "theta":
        # Whoever was handed W and b has never seen the shapes of Θ.
        wanted = ", ".join(
            f"dW{n} {listed([(columns - 1, rows) if handout == 'rows' else (rows, columns - 1)])}"
            + f", db{n} {rows}" * has_biases
            for n, (rows, columns) in enumerate(architecture.shapes[:4], 1)
        )
    got = ", ".join(
        f"{(block.name or '')[-20:]} {listed([block.values.shape])}".strip() for block in blocks[:8]
    )
    cause = (
        f"a {'-'.join(map(str, architecture.sizes))} network has {total} parameters ({wanted}), "
        f"but this has {count} numbers ({got or 'none'})"
    )
    return RefusedError("gradient", cause + _advice(blocks, architecture, count - total))


def arrangements(
    blocks: list[Block], architecture: Architecture, handout: LayoutName | None
) -> tuple[list[Block], list[Arrangement]]:
    """The blocks that make up the gradient, and the ways to read them.

    Names are trusted first, then shapes, and last the mere order of the numbers. `handout` is the
    layout in which the learner was given the shapes, if they were.
    """
    orders, case = list(_orders(architecture)), (architecture, handout)
    if handout and handout != "theta":
        orders.sort(key=lambda order: TOGETHER in order[0])
    blocks = _without_parameters(blocks)
    named, by_name = _by_name(blocks, architecture)
    found = _array_by_array(named, by_name, *case) or _with_wrong_shapes(named, by_name, *case)
    blocks = named if found else blocks
    arrays = [block.values for block in blocks]
    found = (
        found
        or _array_by_array(blocks, orders, *case)
        or [one for order in orders for one in _as_numbers(arrays, order, *case)]
        or _with_wrong_shapes(blocks, orders, *case)
    )
    if not found:
        raise _misfit(blocks, architecture, handout)
    distinct = {arrangement.places.tobytes(): arrangement for arrangement in found[::-1]}
    firsts = [one for one in found if distinct[one.places.tobytes()] is one]
    return blocks, sorted(firsts, key=lambda one: one.standing != "sound")
