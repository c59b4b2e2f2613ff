"""The phases of one step, in the order in which a learner steps through them."""

from functools import cache

WHOLE = "all"
"""Not a phase: the whole step at once, as it is shown when playing or stepping by batch."""


@cache
def phases(layers: int) -> tuple[str, ...]:
    """For a network of `layers` layers, of which the input is layer 1."""
    computed = range(2, layers + 1)
    return (
        "input",
        *(f"forward:{layer}" for layer in computed),
        "cost",
        *(f"backward:{layer}" for layer in reversed(computed)),
        "accumulate",
        "gradient",
        "update",
    )


def revealed(layers: int, phase: str) -> tuple[str, ...]:
    """The phases whose results may be shown at `phase`."""
    every = phases(layers)
    return every if phase == WHOLE else every[: every.index(phase) + 1]
