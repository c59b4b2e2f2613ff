from functools import partial

import pytest

from tests.support.classes import HOST, TEACHER_KEY, Classroom
from tests.support.nginx import two_servers
from tests.support.server import Server


def one_server(*options):
    return Server(*options, env={"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY})


@pytest.fixture(
    scope="session",
    params=[
        pytest.param(one_server, id="one-worker"),
        pytest.param(partial(one_server, "--workers=2"), id="two-workers", marks=pytest.mark.slow),
        pytest.param(two_servers, id="postgresql-nginx", marks=pytest.mark.slow),
    ],
)
def class_server(request):
    with request.param("--allowed-host", HOST) as server:
        server.teacher_key = TEACHER_KEY
        yield server


@pytest.fixture
def room(class_server):
    with Classroom(class_server.url, class_server.teacher_key, host=HOST) as classroom:
        yield classroom
