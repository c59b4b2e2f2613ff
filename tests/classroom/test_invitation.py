import socket

import psutil
import segno

from backprop_lab.server.network import local_addresses
from tests.support.classes import HOST, ok


def test_the_invitation_is_a_qr_code_of_the_page_with_the_join_code(room):
    page = f"http://{HOST}/class"
    shown = ok(room.teacher.get(f"{room.path}/invitation", params={"page": page}))
    qr = segno.make_qr(f"{page}#code={room.code}", error="m")
    assert (shown["address"], shown["reachable"]) == (f"{HOST}/class", True)
    assert shown["qr"] == qr.svg_data_uri(light="white", omitsize=True)


def test_students_are_offered_this_machines_addresses_but_not_loopback():
    own = {each.address for adapter in psutil.net_if_addrs().values() for each in adapter}
    assert "127.0.0.1" in own
    assert set(local_addresses(socket.AF_INET)) <= own - {"127.0.0.1"}
