"""Seeded odd specs, commands and damage. FUZZ_SEEDS=100:200 tries those seeds in place of 0."""

import copy
import os
import re

from backprop_lab.engine.activations import HIDDEN, OUTPUT
from backprop_lab.engine.initialisers import INITIALISERS
from backprop_lab.engine.mistakes import MISTAKES
from backprop_lab.engine.optimisers import OPTIMISERS

SEEDS = range(*map(int, os.environ.get("FUZZ_SEEDS", "0:1").split(":")))
SIZES = [0, 5e-324, 1e-300, 1e-40, 1e-9, 0.1, 1, 30, 1e9, 1e19, 3e38, 1e100, 1e154, 1e300, 1.7e308]
PHASES = ["all", "input", "forward:2", "cost", "backward:2", "accumulate", "gradient", "update"]
JUNK = [None, True, -1, 0, 1, 2, 0.5, 2**53, 10**30, 1e308, "", "x", "AAAA", [], [[]], [0], {}]
WORDS = [
    *(b"\0", b"\xff\xff\xff\x7f", b"\xff\xfe", b"\n", b"\r", b"\t", b"9" * 400, b"[" * 600),
    *b"\" ' , ; . - [ ] ( ) { } = * % 0 -1 1e308 1e-999 1e999 nan".split(),
    *(text.encode() for text in "−²٣½\u2028"),
]


def some(chance, share, **fields):
    return {name: value for name, value in fields.items() if chance.random() < share}


def _rows(chance, count, width):
    def column():
        size = chance.choice(SIZES) if chance.random() < 0.4 else 1
        spread = [chance.uniform(-1, 1) * size for _ in range(count)]
        outlier = [chance.random() for _ in range(count - 1)] + [size]
        signs = [chance.choice([-size, size]) for _ in range(count)]
        return chance.choice([spread, spread, outlier, signs, [size] * count])

    return [list(row) for row in zip(*(column() for _ in range(width)), strict=True)]


def _data(chance):
    split = some(chance, 0.4, test_fraction=chance.choice([0, 0.3, 0.999]))
    count = chance.choice([1, 1, 2, 3, 12, 24])
    if chance.random() < 0.3:
        name = chance.choice(["xor", "moons", "spiral3", "wave", "iris", "penguins", "digits20"])
        return {"builtin": name, "size": count, "noise": chance.choice([0, 1])} | split
    classes = chance.choice([1, 1, 2, 3, 18])
    labels = [chance.randrange(chance.choice([1, max(2, classes)])) for _ in range(count)]
    one_hot = [[int(label == k) for k in range(classes)] for label in labels]
    y = chance.choice([one_hot, one_hot, _rows(chance, count, chance.choice([1, 2]))])
    x = _rows(chance, count, chance.choice([1, 2, 2, 3, 18]))
    return {"x": x, "y": y} | split | some(chance, 0.3, standardise=True, shuffle=True)


def _tuning(chance):
    rate, l2, l1 = chance.choices(SIZES, k=3)
    batch_size = chance.choice([1, 2, 10**9, "full"])
    return some(chance, 0.3, learning_rate=rate, l2=l2, l1=l1, batch_size=batch_size)


def odd_spec(chance):
    pick = chance.choice
    network = {"hidden": pick([[], [1], [3], [2, 2], [17, 2]]), "activation": pick([*HIDDEN])}
    network |= some(
        chance,
        0.25,
        output=pick([*OUTPUT]),
        init=pick([*INITIALISERS]),
        init_scale=pick(SIZES),
        biases=pick(["frozen", "none"]),
    )
    training = _tuning(chance) | some(
        chance,
        0.25,
        loss=pick(["log", "squared"]),
        reduction="sum",
        optimizer=pick([*OPTIMISERS]),
        precision="float32",
        mistakes=chance.sample([*MISTAKES], pick([1, 1, 2])),
    )
    return {"data": _data(chance), "network": network, "training": training}


def odd_view(chance):
    pick = chance.choice
    neuron = {"layer": pick([1, 2, 2, 3, 4]), "unit": pick([0, 0, 1, 16])}
    subject = neuron | {"kind": pick(["neuron", "weight", "cost"]), "column": pick([0, 1, 2])}
    strokes = [[chance.choices([0, 5e-324, 1, -1e6, 1e6], k=2) for _ in range(pick([1, 3]))]]
    return (
        {"panel": pick([None, "working", "working", "matrices", "code", "check", "health"])}
        | some(chance, 0.05, drawing={"strokes": strokes, "label": pick([None, 9, 10])})
        | some(
            chance,
            0.25,
            example=pick([None, 0, 1, 2, 11, 23]),
            axes=pick([None, [0], [1, 0], [0, 2], [0, 0]]),
            focus=pick([None, neuron]),
            edges=pick(["theta", "gradient"]),
            subject=pick([None, subject, subject]),
            unfold=pick([True, False]),
            added=pick([1, 2, 10**9]),
            language=pick(["numpy", "octave", "javascript"]),
            notation=pick(["theta", "wb"]),
            page={"tab": "<b>"},
        )
    )


def odd_command(chance):
    """One that soon ends, as its type and its fields."""
    pick = chance.choice
    unit = {"unit": pick(["phase", "batch", "epoch"])}
    place = {"matrix": pick([0, 0, 1]), "row": pick([0, 0, 1]), "column": pick([0, 1, 2])}
    weights = [place | {"value": pick([-1, 1]) * pick(SIZES)}]
    where = pick([{"step": pick([0, 1, 2, 7, 70])}, {"epoch": pick([0, 0.5, 3])}, {}])
    pace = pick([{"epochs_per_second": pick([None, 1e-3, 1e9])}, {"phases_per_second": 30}])
    return pick(
        [
            ("step", unit),
            ("step", unit),
            ("back", unit),
            ("seek", where | {"phase": pick(PHASES)}),
            ("play", pace | {"until_epoch": pick([0, 2, 20])}),
            ("pause", {}),
            ("edit", {"change": _tuning(chance) | some(chance, 0.5, weights=weights)}),
            *(("view", {"view": odd_view(chance)}) for _ in range(3)),
        ]
    )


def damaged(chance, data):
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 5])):
        at, span = chance.randrange(len(data) + 1), chance.choice([1, 1, 4, 30])
        tokens = [match.span() for match in re.finditer(rb"[\d.]+", data)] or [(0, 0)]
        (start, end), new = chance.choice(
            [
                ((at, at + 1), bytes([chance.randrange(chance.choice([20, 256]))])),
                ((at, at + 1), chance.randbytes(1)),
                ((at, at + span), b""),
                ((at, at), data[at : at + span]),
                ((at, at), chance.choice(WORDS)),
                (chance.choice(tokens), chance.choice(WORDS)),
            ]
        )
        data[start:end] = new
    return bytes(data[: chance.randrange(len(data) + 1)] if chance.random() < 0.05 else data)


def leaves(value, path=()):
    """Each value inside a JSON document, with its path."""
    yield path, value
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, key))


def muddled(chance, document):
    """A copy with one value replaced by junk, or by another of its values."""
    document = holder = copy.deepcopy(document)
    found = list(leaves(document))[1:]
    *path, last = chance.choice(found)[0]
    for key in path:
        holder = holder[key]
    holder[last] = copy.deepcopy(chance.choice([chance.choice(JUNK), chance.choice(found)[1]]))
    return document
