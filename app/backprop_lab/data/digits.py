"""Handwritten digits from MNIST. A picture is a row of pixels, from 0 (paper) to 255 (ink)."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.random import RandomState

from backprop_lab.base.arrays import Array
from backprop_lab.data.dataset import Scale

FILE = Path(__file__).parent / "bundled/digits.npz"
FULL_SIDE = 28
INK = 255
PIXEL_SCALE = Scale(spread=INK)


def crop(pictures: Array, side: int) -> Array:
    """The centre of each (28, 28) picture, row by row."""
    margin = (FULL_SIDE - side) // 2
    centre = pictures[..., margin : margin + side, margin : margin + side]
    return centre.reshape(*pictures.shape[:-2], side * side)


def as_pixels(values: Array) -> Array:
    pixels: Array = np.rint(values).clip(0, INK).astype(np.uint8)
    return pixels


@cache
def read_digits(side: int) -> tuple[Array, Array]:
    with np.load(FILE) as file:
        return crop(file["pictures"], side), file["labels"]


def speckle(pictures: Array, noise: float, random: RandomState) -> Array:
    """Noise on every pixel, blank margins too. The result is still a picture, a byte a pixel."""
    return as_pixels(random.normal(pictures, noise * INK / 2))
