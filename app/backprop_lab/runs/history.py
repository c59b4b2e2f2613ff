"""The loss after each epoch, as a bounded series that keeps its spikes."""

from array import array
from collections.abc import Iterable
from itertools import chain, groupby
from math import inf
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from backprop_lab.base.arrays import Array

BUCKETS = 256


class Record(NamedTuple):
    step: int
    epoch: int
    train_loss: float
    test_loss: float
    """0 where there are no test examples."""
    penalty: float


STEP, EPOCH, TRAIN, TEST = range(4)
_train, _test = itemgetter(TRAIN), itemgetter(TEST)


def as_records(rows: Array) -> list[Record]:
    return [Record(int(step), int(epoch), *losses) for step, epoch, *losses in rows.tolist()]


def _extremes(bucket: list[Record]) -> list[Record]:
    if len(bucket) == 1:
        return bucket
    return sorted({min(bucket, key=_train), max(bucket, key=_train), max(bucket, key=_test)})


class History:
    """Epochs share buckets, whose width doubles as the run grows. A bucket keeps its extremes.

    Narrow buckets nest in wide ones, so the result does not depend on when it is thinned.
    """

    def __init__(self, records: Iterable[Record] = (), buckets: int = BUCKETS) -> None:
        # As plain numbers, the closed buckets take a fifth of the memory.
        self._closed, self._recent = array("d"), list(records)
        self._buckets, self._width = buckets, 1
        self.version = 0

    @property
    def settled(self) -> int:
        """How many of the records will stay as they are until `version` changes."""
        return len(self._closed) // len(Record._fields)

    def add(self, record: Record) -> None:
        self._recent.append(record)
        if len(self._recent) > self._buckets:
            self._thin()

    def rows(self, until_step: float = inf) -> Array:
        """The records' fields, with a row for each."""
        self._thin()
        values = self._closed + array("d", chain.from_iterable(self._recent))
        rows = np.frombuffer(values).reshape(-1, len(Record._fields))
        return rows[: rows[:, STEP].searchsorted(until_step, "right")]

    def records(self) -> list[Record]:
        return as_records(self.rows())

    def restart(self, first: Record) -> None:
        self._reopen([first])

    def forget_after(self, step: int) -> None:
        self._reopen([record for record in self._unthinned() if record.step <= step])

    def _unthinned(self) -> list[Record]:
        return as_records(np.array(self._closed).reshape(-1, len(Record._fields))) + self._recent

    def _reopen(self, records: list[Record]) -> None:
        self._closed, self._recent, self.version = array("d"), records, self.version + 1

    def _thin(self) -> None:
        width = 1 << (max(self._recent[-1].epoch - 1, 0) // self._buckets).bit_length()
        if width != self._width:
            self._width = width
            self._reopen(self._unthinned())
        groups = groupby(self._recent, lambda record: (record.epoch - 1) // width)
        *closed, self._recent = (_extremes(list(bucket)) for _, bucket in groups)
        self._closed.extend(chain.from_iterable(chain.from_iterable(closed)))
