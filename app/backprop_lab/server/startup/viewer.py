"""The server behind `run.show()`. It stores each run file that it is sent on its standard input as
a link, and prints the link's address. When its input ends, it stops and deletes what it stored."""

import signal
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from backprop_lab.base.errors import RefusedError
from backprop_lab.base.json_text import to_json
from backprop_lab.calls.files import import_run_file
from backprop_lab.server.jobs.process import use_one_blas_thread
from backprop_lab.server.settings import Settings
from backprop_lab.server.startup.listeners import listen
from backprop_lab.server.startup.serve import run_server
from backprop_lab.server.store.errors import StoreError

NOTEBOOKS = "'self' http://localhost:* http://127.0.0.1:* vscode-webview: vscode-file:"


def _store_links(settings: Settings, address: str) -> None:
    items = settings.store.items
    for line in sys.stdin.buffer:
        try:
            moment, table = import_run_file(line, settings.limits)
            upload = items.add("dataset", table).id if table else None
            if upload:
                moment["snapshot"]["spec"]["data"]["upload"] = upload
            link = items.add("link", to_json(moment), uses=upload)
            print(f"{address}/#link={link.id}", flush=True)
        except (RefusedError, StoreError) as error:
            print(error, flush=True)
    signal.raise_signal(signal.SIGINT)


def main() -> None:
    use_one_blas_thread()
    with TemporaryDirectory(prefix="backprop-lab-", ignore_cleanup_errors=True) as folder:
        settings = Settings(data_dir=Path(folder), frame_ancestors=NOTEBOOKS)
        (listener,) = listen(settings.host, port=0, workers=1)
        settings.store.prepare()
        address = f"http://{settings.host}:{listener.getsockname()[1]}"
        Thread(target=_store_links, args=(settings, address), daemon=True).start()
        run_server(settings, listener)


if __name__ == "__main__":
    # This is how it is stopped, and a process that was started in the background would ignore it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        main()
