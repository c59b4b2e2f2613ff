import asyncio

import pytest

from backprop_lab.base.errors import OverLimitError
from backprop_lab.server.accounts.account import NoRoomError
from backprop_lab.server.accounts.ledger import OF_A_STUDENT, Ledger
from backprop_lab.server.accounts.line import Line, Places
from tests.support.loop import run_async


@pytest.fixture
def ledger():
    return Ledger(most_bytes=1000, bytes_each=800, strangers_bytes=200, most_labs=8, labs_each=5)


def refusal(account, resource, amount=1):
    with pytest.raises(NoRoomError, match="try again in 5 seconds") as caught:
        account.charge(resource, amount)
    return caught.value


def test_a_charge_is_held_until_it_is_closed_and_a_refusal_holds_nothing(ledger):
    with ledger.stranger("192.0.2.1").charge("bytes", 150) as charge:
        assert refusal(ledger.stranger("192.0.2.1"), "bytes", 51).is_own
        with pytest.raises(OverLimitError):
            charge.resize(201)
        assert ledger.server.held["bytes"] == 150
    charge.resize(100)
    assert ledger.server.held["bytes"] == 0


@pytest.mark.parametrize(("resource", "each", "keyless"), [("bytes", 125, 6), ("labs", 1, 6)])
def test_a_quarter_is_kept_for_classes(ledger, resource, each, keyless):
    held = [ledger.guest(f"192.0.2.{n}").charge(resource, each) for n in range(keyless)]
    assert not refusal(ledger.stranger("192.0.2.99"), resource).is_own
    held += [ledger.student("Ada", "192.0.2.0").charge(resource, each)]
    held += [ledger.teacher("Year 12").charge(resource, each)]
    assert not refusal(ledger.teacher("Year 12"), resource).is_own


def test_students_under_many_names_leave_room_for_classmates_and_the_teacher(ledger):
    held = [ledger.student(f"Eve {n}", "192.0.2.1").charge("bytes", 250) for n in range(3)]
    assert not refusal(ledger.student("Eve 3", "192.0.2.1"), "bytes").is_own
    held += [ledger.student("Ada", "192.0.2.2").charge("bytes", 150)]
    assert not refusal(ledger.student("Bo", "192.0.2.3"), "bytes").is_own
    assert ledger.teacher("Year 12").charge("bytes", 100).amount == 100


def test_the_students_at_one_address_share_its_labs_but_not_their_calls(ledger):
    ada, bo = (ledger.student(name, "192.0.2.1") for name in ("Ada", "Bo"))
    ada.charge("labs", 4), bo.charge("labs"), ada.charge("calls", OF_A_STUDENT["calls"])
    assert refusal(ada, "labs").is_own
    assert refusal(ada, "calls").is_own
    assert not refusal(bo, "labs").is_own
    assert bo.charge("calls").amount == 1


def test_one_network_of_ipv6_is_one_address(ledger):
    first = ledger.stranger("2001:db8::1")
    assert ledger.stranger("2001:db8::ffff:2") is first
    assert ledger.stranger("2001:db8:0:1::1") is not first
    plain = ledger.stranger("192.0.2.1")
    assert ledger.stranger("::ffff:192.0.2.1") is plain
    assert ledger.stranger("::ffff:192.0.2.2") is not plain


def test_time_past_a_short_burst_is_owed(ledger):
    ada = ledger.student("Ada", "")
    ada.spend(0.04)
    assert not ada.debt
    ada.spend(10)
    del ada
    assert ledger.student("Ada", "").debt == pytest.approx(99.9, abs=2)


def test_accounts_take_turns_and_those_with_keys_get_seven_in_eight(ledger):
    line, accounts = Line(), {"s": ledger.stranger("192.0.2.1"), "t": ledger.stranger("192.0.2.2")}
    accounts |= {name: ledger.student(name, "") for name in "AB"}
    for name, count in {"s": 4, "t": 1, "A": 12, "B": 3}.items():
        for number in range(count):
            line.join(accounts[name], f"{name}{number}")
    line.join(accounts["A"], "A0")
    order = [line.next() for _ in range(line.length)]
    assert "".join(item[0] for item in order) == "ABABABAs" + "AAAAAAAt" + "Asss"
    assert [item for item in order if item[0] == "A"] == [f"A{n}" for n in range(12)]


@pytest.mark.parametrize("after_its_turn_came", [False, True])
def test_one_who_stops_waiting_loses_no_place(ledger, after_its_turn_came):
    places, account, served = Places(1), ledger.teacher(""), []

    async def serve(name):
        async with places.one_for(account):
            served.append(name)

    async def scene():
        async with places.one_for(account):
            leaver, stayer = (asyncio.create_task(serve(name)) for name in ("leaver", "stayer"))
            await asyncio.sleep(0)
            if not after_its_turn_came:
                leaver.cancel()
                await asyncio.sleep(0)
        leaver.cancel()
        await asyncio.wait_for(stayer, 5)

    run_async(scene())
    assert served == ["stayer"]
