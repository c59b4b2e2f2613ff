"""Does the whole of a run or a sweep in this process."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread

from tqdm import tqdm

from backprop_lab.experiments.single_run import SingleRun
from backprop_lab.experiments.sweep import Sweep
from backprop_lab.runs.history import TRAIN

REDRAW_SECONDS = 0.2


@contextmanager
def _holding_back_interrupts() -> Iterator[None]:
    """Ctrl+C in the middle of a step would leave the weights half updated."""
    if current_thread() is not main_thread():
        yield
        return
    held: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if held:
        signal.raise_signal(signal.SIGINT)


def finish(experiment: SingleRun | Sweep, epochs: int, quiet_seconds: float = 1) -> None:
    """`epochs` is how many it will have had in all. Work that ends quietly shows no bar."""

    def done() -> int:
        return int(experiment.progress * epochs)

    with tqdm(total=epochs, initial=done(), unit="epoch", delay=quiet_seconds) as bar:
        while not experiment.finished:
            with _holding_back_interrupts():
                experiment.work(REDRAW_SECONDS)
                if isinstance(experiment, SingleRun):
                    bar.set_postfix(loss=experiment.run.history.rows()[-1, TRAIN], refresh=False)
            bar.update(done() - bar.n)
