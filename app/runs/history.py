"""The loss after each epoch, as a bounded series that keeps its spikes."""

from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from app.engine.layer import Array

BUCKETS = 256


class Record(NamedTuple):
    step: int
    epoch: int
    train_loss: float
    test_loss: float
    """0 where there are no test examples."""
    penalty: float


TRAIN, TEST = itemgetter(2), itemgetter(3)


def _extremes(bucket: list[Record]) -> list[Record]:
    return sorted({min(bucket, key=TRAIN), max(bucket, key=TRAIN), max(bucket, key=TEST)})


def as_array(records: Sequence[Record]) -> Array:
    return np.fromiter(chain.from_iterable(records), float).reshape(-1, len(Record._fields))


class History:
    """Epochs share buckets, whose width doubles as the run grows. A bucket keeps its extremes.

    Narrow buckets nest in wide ones, so the result does not depend on when it is thinned.
    """

    def __init__(self, records: Iterable[Record] = (), buckets: int = BUCKETS) -> None:
        self._records = list(records)
        self._buckets, self._width = buckets, 1
        self.settled = 0
        """How many of the records will stay as they are until `version` changes."""
        self.version = 0

    def add(self, record: Record) -> None:
        self._records.append(record)
        if len(self._records) > self.settled + self._buckets:
            self.records()

    def records(self) -> list[Record]:
        last_epoch = self._records[-1].epoch
        width = 1 << (max(last_epoch - 1, 0) // self._buckets).bit_length()
        if width != self._width:
            self._width, self.settled, self.version = width, 0, self.version + 1
        recent = self._records[self.settled :]
        del self._records[self.settled :]
        for _, group in groupby(recent, lambda record: (record.epoch - 1) // width):
            bucket, self.settled = list(group), len(self._records)
            self._records += _extremes(bucket) if len(bucket) > 1 else bucket
        return self._records

    def restart(self, first: Record) -> None:
        self.forget_after(-1)
        self._records.append(first)

    def forget_after(self, step: int) -> None:
        self._records = [record for record in self._records if record.step <= step]
        self.settled, self.version = 0, self.version + 1
