"""Two servers on PostgreSQL, behind real nginx running deploy/nginx.conf."""

import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.classes import TEACHER_KEY, TLS
from tests.support.postgres import cluster, new_database
from tests.support.runs import ROOT
from tests.support.server import Server, eventually

TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
    "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
)


@dataclass
class Site:
    port: int
    servers: list[Server]
    tls = TLS

    @property
    def url(self):
        return f"https://127.0.0.1:{self.port}/lab"


def configuration(folder, port, servers):
    text = (ROOT / "deploy/nginx.conf").read_text()
    places = {f"lab{n}:8000": f"127.0.0.1:{s.port}" for n, s in enumerate(servers, 1)}
    places |= {"listen 443": f"listen 127.0.0.1:{port}", "/etc/nginx/tls": str(folder)}
    for old, new in places.items():
        assert old in text
        text = text.replace(old, new)
    paths = "".join(f"{name}_temp_path {folder}/{name};" for name in TEMPORARY)
    return f"daemon off; pid {folder}/pid; events {{}} http {{ access_log off; {paths}\n{text} }}"


@contextmanager
def nginx(servers):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Started as root, its workers are another user, and keep large bodies here.
        folder.chmod(0o711)
        subprocess.run(
            [*CERTIFICATE.split(), "-subj", f"/CN={folder.name}"],
            cwd=folder,
            check=True,
            capture_output=True,
        )
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        (folder / "nginx.conf").write_text(configuration(folder, port, servers))
        process = subprocess.Popen(["nginx", "-e", folder / "log", "-c", folder / "nginx.conf"])
        try:
            eventually(lambda: (folder / "pid").exists() or process.poll() is not None)
            assert process.poll() is None, (folder / "log").read_text()
            TLS.load_verify_locations(folder / "cert.pem")
            yield Site(port, servers)
        finally:
            process.terminate()
            process.wait(15)


@contextmanager
def two_servers(*options):
    env = {"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}
    with ExitStack() as stack:
        url = new_database(stack.enter_context(cluster()))
        options = ("--database-url", url, "--root-path", "/lab", *options)
        servers = [stack.enter_context(Server(*options, env=env)) for _ in range(2)]
        yield stack.enter_context(nginx(servers))
