"""Update rules, as PyTorch defines them, with its defaults and a momentum of 0.9.

Each takes the weights w, their gradient g, the learning rate, the update's number t (from 1) and
then its own memory. It returns the new weights, and then its new memory.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from numpy import sqrt

from backprop_lab.base.arrays import Array

State = Sequence[Array]


@dataclass(frozen=True)
class InPyTorch:
    name: str
    """Of the class in torch.optim."""
    settings: Mapping[str, float] = field(default_factory=dict)
    memory: tuple[str, ...] = ()
    """Its names for the optimiser's memory."""


@dataclass(frozen=True)
class Optimiser:
    label: str
    update: Callable[..., State]
    formula: str
    """The new w, as the page and listings print it."""
    memory: tuple[tuple[str, str], ...] = ()
    """The name of each number that it keeps for a weight, and the formula of its next value."""
    in_pytorch: InPyTorch | None = None
    """Without this, an exported PyTorch script spells the formulas out."""


def sgd(w: Array, g: Array, alpha: Array, t: int) -> State:
    return [w - alpha * g]


def momentum(w: Array, g: Array, alpha: Array, t: int, v: Array) -> State:
    v = 0.9 * v + g
    return w - alpha * v, v


def rmsprop(w: Array, g: Array, alpha: Array, t: int, s: Array) -> State:
    s = 0.99 * s + (1 - 0.99) * g**2
    return w - alpha * (g / (sqrt(s) + 1e-8)), s


def adam(w: Array, g: Array, alpha: Array, t: int, v: Array, s: Array) -> State:
    v = 0.9 * v + (1 - 0.9) * g
    s = 0.999 * s + (1 - 0.999) * g**2
    # Both averages start at 0, and dividing by these shares makes up for that.
    v_share, s_share = 1 - 0.9**t, 1 - 0.999**t
    return w - alpha * (v / ((sqrt(s / s_share) + 1e-8) * v_share)), v, s


OPTIMISERS = {
    "sgd": Optimiser("SGD", sgd, "w - alpha * g", in_pytorch=InPyTorch("SGD")),
    "momentum": Optimiser(
        "Momentum",
        momentum,
        "w - alpha * v",
        (("v", "0.9 * v + g"),),
        InPyTorch("SGD", {"momentum": 0.9}, ("momentum_buffer",)),
    ),
    "rmsprop": Optimiser(
        "RMSProp",
        rmsprop,
        "w - alpha * g / (sqrt(s) + 1e-8)",
        (("s", "0.99 * s + 0.01 * g ** 2"),),
        InPyTorch("RMSprop", memory=("square_avg",)),
    ),
    "adam": Optimiser(
        "Adam",
        adam,
        "w - alpha * (v / (1 - 0.9 ** t)) / (sqrt(s / (1 - 0.999 ** t)) + 1e-8)",
        (("v", "0.9 * v + 0.1 * g"), ("s", "0.999 * s + 0.001 * g ** 2")),
        InPyTorch("Adam", memory=("exp_avg", "exp_avg_sq")),
    ),
}
