"""Work for a worker process, which can import this module but not a test's."""

import os
import time


def slowly_give_process_id(*_):
    time.sleep(0.2)
    return os.getpid()
