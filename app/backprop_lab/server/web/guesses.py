"""Slows the guessing of codes and keys. It locks nobody out: a class may share one address."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import perf_counter

from fastapi.requests import HTTPConnection

from backprop_lab.server.accounts.ledger import site_of
from backprop_lab.server.store.errors import ForbiddenError, NotFoundError
from backprop_lab.server.web.services import Services

FREE_GUESSES = 10
SECONDS_EACH, LONGEST_WAIT = 0.1, 3.0
HALF_LIFE = 60
MOST_ADDRESSES = 10_000


class Guesses:
    def __init__(self) -> None:
        self._wrong: dict[str, tuple[float, float]] = {}

    def _recent(self, address: str, now: float) -> float:
        count, then = self._wrong.get(address, (0, now))
        return float(count * 0.5 ** ((now - then) / HALF_LIFE))

    def wait(self, address: str, now: float) -> float:
        return min(LONGEST_WAIT, SECONDS_EACH * max(0, self._recent(address, now) - FREE_GUESSES))

    def count_wrong(self, address: str, now: float) -> None:
        count = self._recent(address, now) + 1
        self._wrong.pop(address, None)
        self._wrong[address] = count, now
        if len(self._wrong) > MOST_ADDRESSES:
            del self._wrong[next(iter(self._wrong))]


_guesses = Guesses()


def address_of(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


@asynccontextmanager
async def guessing(connection: HTTPConnection, shared: Services) -> AsyncIterator[None]:
    """A wrong guess waits for its answer, and a right one never does.

    A guesser who takes the delay for a no gains nothing by hanging up: the guess keeps its place
    until the wait is over, and an address has only so many places.
    """
    address = site_of(address_of(connection))
    with shared.ledger.stranger(address).charge("guesses"):
        try:
            yield
        except (ForbiddenError, NotFoundError):
            _guesses.count_wrong(address, perf_counter())
            await asyncio.sleep(_guesses.wait(address, perf_counter()))
            raise
