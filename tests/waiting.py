"""Waiting for another process or a page."""

import time

PATIENCE_SECONDS = 120  # Only a failing test waits this long.


def wait_until(condition, every=0.1):
    """Return the first true value of `condition()`, or fail the test. `every` is in seconds."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(every)
    return value
