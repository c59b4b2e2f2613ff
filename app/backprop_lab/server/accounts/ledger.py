"""Whose account each client uses, and how much each account allows.

    the server ─┬─ a teacher
                └─ everyone else ─┬─ the students at one address ── a student
                                  └─ everyone without a key ── one address

Each web process has its own ledger. An account is forgotten once nothing refers to it.
"""

import asyncio
from contextlib import suppress
from ipaddress import IPv6Address, ip_network
from math import ceil
from weakref import WeakValueDictionary

from backprop_lab.server.accounts.account import Account, Amounts

# A teacher must always be able to get in, if only to remove a student who has taken too much.
NON_TEACHERS_SHARE = 9 / 10
KEYLESS_SHARE = 3 / 4
"""How much of anything those without a key may take. The rest is kept for classes."""
MOST_CALLS = 4096
# A whole class may be joining from one address.
OF_AN_ADDRESS: Amounts = {"calls": 512, "guesses": 512}
OF_A_STUDENT: Amounts = {"calls": 64, "labs": 4}
STRANGERS_TIME_SHARE = 1 / 50


def site_of(address: str) -> str:
    """With IPv6, one machine can choose any address of its network."""
    with suppress(ValueError):
        return str(IPv6Address(address).ipv4_mapped or ip_network(f"{address}/64", strict=False))
    return address


def _share(most: Amounts, share: float) -> Amounts:
    return {resource: ceil(share * amount) for resource, amount in most.items()}


class Ledger:
    def __init__(
        self, most_bytes: int, bytes_each: int, strangers_bytes: int, most_labs: int, labs_each: int
    ) -> None:
        self._bytes_each, self._strangers_bytes = bytes_each, strangers_bytes
        self._labs_each = labs_each
        most: Amounts = {"bytes": most_bytes, "labs": most_labs, "calls": MOST_CALLS}
        self.server = Account("This server has", most)
        self._others = Account("This server has", _share(most, NON_TEACHERS_SHARE), self.server)
        self._keyless = Account(
            "This server's visitors have", _share(most, KEYLESS_SHARE), self._others
        )
        self._open = WeakValueDictionary[tuple[str, str], Account]()

    def teacher(self, id: str) -> Account:
        account = Account("You have", OF_AN_ADDRESS, self.server, has_key=True)
        return self._open.setdefault(("teacher", id), account)

    def student(self, id: str, address: str) -> Account:
        # One student can join under many names, and must not shut out those at other addresses.
        shared: Amounts = {**self._keyless.most, "labs": self._labs_each}
        room = Account("The students at your address have", shared, self._others)
        room = self._open.setdefault(("room", site_of(address)), room)
        most: Amounts = {"bytes": self._bytes_each, **OF_A_STUDENT}
        return self._open.setdefault(("student", id), Account("You have", most, room, has_key=True))

    def guest(self, address: str) -> Account:
        """One who has no key but may store things: on a public server, or on its own machine."""
        account = self._by_address(self._bytes_each)
        return self._open.setdefault(("guest", site_of(address)), account)

    def stranger(self, address: str) -> Account:
        account = self._by_address(self._strangers_bytes)
        account.time_share, account.long_work = STRANGERS_TIME_SHARE, asyncio.Lock()
        return self._open.setdefault(("stranger", site_of(address)), account)

    def _by_address(self, most_bytes: int) -> Account:
        most: Amounts = {"bytes": most_bytes, "labs": self._labs_each, **OF_AN_ADDRESS}
        return Account("Your address has", most, self._keyless)
