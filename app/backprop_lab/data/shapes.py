"""Generated points, within ±5. Each function gives `size` rows of coordinates and their targets."""

import numpy as np
from numpy.random import RandomState

from backprop_lab.base.arrays import Array

REACH = 5.0
Points = tuple[Array, Array]


def _polar(radius: Array, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def xor(size: int, random: RandomState) -> Points:
    return np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])


def quadrants(size: int, random: RandomState) -> Points:
    signs = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]])[np.arange(size) % 4]
    return signs * random.uniform(0.3, REACH, (size, 2)), 1 - np.arange(size) % 2


def circle(size: int, random: RandomState) -> Points:
    inside = np.arange(size) % 2
    radius = np.where(inside, 2.5 * np.sqrt(random.rand(size)), random.uniform(3.5, REACH, size))
    return _polar(radius, random.uniform(0, 2 * np.pi, size)), inside


def blobs(size: int, random: RandomState) -> Points:
    labels = np.arange(size) % 2
    return random.normal(4.0 * labels[:, None] - 2, 0.8, (size, 2)), labels


def moons(size: int, random: RandomState) -> Points:
    labels = np.arange(size) % 2
    upper = _polar(random.uniform(2.6, 3.4, size), random.uniform(0, np.pi, size)) - [1.5, 0.75]
    return upper * (2 * labels[:, None] - 1), labels


def spiral(arms: int, turns: float, size: int, random: RandomState) -> Points:
    labels, along = np.arange(size) % arms, random.uniform(0.04, 1, size)
    return _polar(REACH * along, 2 * np.pi * (turns * along + labels / arms)), labels


def plane(size: int, random: RandomState) -> Points:
    points = random.uniform(-REACH, REACH, (size, 2))
    return points, points.sum(axis=1) / (2 * REACH)


def bumps(size: int, random: RandomState) -> Points:
    points = random.uniform(-REACH, REACH, (size, 2))
    centres = np.array([[x, y] for x in (-3.3, 0, 3.3) for y in (2.3, -2.3)])
    closeness = np.exp(-np.square(points[:, None] - centres).sum(axis=2) / 2.5)
    return points, (closeness * [1, -1, -1, 1, 1, -1]).sum(axis=1)


def wave(size: int, random: RandomState) -> Points:
    points = random.uniform(-REACH, REACH, (size, 1))
    return points, np.sin(points[:, 0])
