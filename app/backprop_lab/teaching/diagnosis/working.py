"""What a learner printed besides the gradient: the cost, and z, a and δ on the way.

They help to place a mistake. They never make a right gradient wrong, since people number and
scale them in many ways, and one that cannot be made sense of is passed over.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.teaching.diagnosis.notations import Notation
from backprop_lab.teaching.diagnosis.reading import Block
from backprop_lab.teaching.diagnosis.rounding import tolerance
from backprop_lab.teaching.diagnosis.search.evidence import Seen
from backprop_lab.teaching.diagnosis.search.formulas import Key
from backprop_lab.teaching.diagnosis.search.program import Values

_QUANTITY = re.compile(r"(?:^|[ .])(d?[zZaA]|δ|delta)[_\[({]?(\d\d?)[\])}]?$")
_COST = re.compile(r"^(?!.*(?:grad|nabla|[/∂∇]))(?:j\b|.*(?<![a-z])(?:cost|loss|error))", re.I)


@dataclass(frozen=True)
class Printout:
    gradient: list[Block]
    working: dict[Key, Block]
    """By the number in each name, which may count the input as layer 1."""
    cost: Block | None


def _quantity(name: str) -> Key | None:
    if not (found := _QUANTITY.search(name)):
        return None
    letters = "dz" if found[1] in ("δ", "delta") else found[1]
    return letters[:-1] + letters[-1].upper(), int(found[2])


def sorted_out(blocks: list[Block]) -> Printout:
    """A name covers the arrays that follow it, but one of these names is for the first alone."""
    gradient, working, cost = [], dict[Key, Block](), None
    for block in blocks:
        name = (block.name or "")[:100]
        key, is_cost = _quantity(name), _COST.match(name)
        if key and key not in working:
            working[key] = block
        elif is_cost and not cost and block.values.shape[-1] == 1:
            # A column of numbers on the lines below has been read as part of it.
            cost, rest = (
                Block(None, block.values[at], block.resolution[at]) for at in np.s_[:1, 1:]
            )
            gradient += [rest] * (rest.values.size > 0)
        else:
            gradient.append(replace(block, name=None) if key or is_cost else block)
    # Some people call the gradient itself delta.
    return (
        Printout(gradient, working, cost) if gradient else Printout([*working.values()], {}, cost)
    )


def _readings(block: Block, is_turned: bool) -> Iterator[Seen]:
    """Either way round, and without the ones that the bias multiplies."""
    values, resolution = np.atleast_2d(block.values, block.resolution)
    for turn in is_turned, not is_turned:
        both: list[Array] = [each.T if turn else each for each in (values, resolution)]
        for first in (0, 1) if len(both[0]) > 1 and (both[0][0] == 1).all() else (0,):
            kept, rounding = (each[first:] for each in both)
            yield Seen(kept, rounding, tolerance(kept, rounding))


def placed(working: dict[Key, Block], rights: list[Values], notation: Notation) -> dict[Key, Seen]:
    """Each under the engine's number for its layer. `rights` are the values in each style."""

    def is_right(key: Key, seen: Seen) -> bool:
        return any(seen.matches(right[key]) for right in rights)

    def counting_from(first: int) -> dict[Key, Seen]:
        found, depth = {}, max(layer for _, layer in rights[0])
        for (name, number), block in working.items():
            key = name, number - first + 1
            if key in rights[0] and key not in (("A", 0), ("dA", depth)):
                readings = _readings(block, notation.is_turned(name))
                if fit := [one for one in readings if one.values.shape == rights[0][key].shape]:
                    found[key] = max(fit, key=lambda seen: is_right(key, seen))
        return found

    ways = map(counting_from, (2, 1) if notation.is_theta else (1, 2))
    return max(ways, key=lambda way: (sum(is_right(*item) for item in way.items()), len(way)))
