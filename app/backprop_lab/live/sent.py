"""Remembers what a client has been sent, so that frames can leave it out."""

from backprop_lab.runs.slicer import Clock


class SentParts:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._sent: dict[str, tuple[object, float]] = {}

    def __call__(self, part: str, identity: object, at_most_every: float = 0) -> bool:
        """Whether to send that part now: it has changed, and the last was not too recent."""
        now = self._clock()
        if part in self._sent:
            known, when = self._sent[part]
            if known == identity or now - when < at_most_every:
                return False
        self._sent[part] = identity, now
        return True
