"""What takes the boundary's place when there are too many inputs: confusions and mistakes."""

import numpy as np

from backprop_lab.live.wire import Frame
from backprop_lab.runs.run import Run

MOST_CLASSES, MISTAKES_SHOWN = 20, 8


def add_gallery(frame: Frame, run: Run) -> None:
    """Over the test examples, or else the training ones, as they were last scored."""
    dataset, evaluator = run.problem.dataset, run.scorer.evaluator
    count = len(dataset.outputs)
    if dataset.task == "regression" or count > MOST_CLASSES:
        return
    start = dataset.train if dataset.size > dataset.train else 0
    actual, guessed = dataset.labels[start:], dataset.classify(evaluator.outputs[:, start:])
    confusion = np.bincount(actual * count + guessed, minlength=count * count)
    frame.add("confusion", confusion.reshape(count, count).astype("u4"))

    wrong = np.flatnonzero(actual != guessed)
    worst = wrong[np.argsort(-evaluator.losses[start + wrong], kind="stable")[:MISTAKES_SHOWN]]
    frame.add(
        "mistakes", np.column_stack([start + worst, actual[worst], guessed[worst]]).astype("u4")
    )
    if side := dataset.image_side:
        pixels = dataset.coordinates[start + worst].clip(0, 255)
        frame.add("mistake_images", pixels.reshape(-1, side, side).astype("u1"))
