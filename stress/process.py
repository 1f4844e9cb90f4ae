"""How each of our own processes is set up. A program that calls the API is left as it is."""

import atexit
import gc
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn


def one_thread_each() -> None:
    """Give one thread to each numerical library not yet imported, here and in child processes."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[name] = "1"


def run_and_exit(main: Callable[[], int]) -> NoReturn:
    """Exit with the status that `main` returns, without first taking Python's modules apart.

    That would add a twentieth to the time of one word. Threads still end and exit handlers run.
    """
    status: int | None = None

    @atexit.register  # Handlers run in reverse order, so this follows those that `main` adds.
    def leave() -> None:
        if status is not None:
            with suppress(OSError, AttributeError):  # The usual exit deals with a closed stream.
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(status)

    status = main()
    sys.exit(status)


def collect_seldom() -> None:
    """Make Python's garbage collector run less often.

    Graphs and results are many small objects with no cycles, which take long to look through.
    It cannot be much rarer: PyAV leaves nearly a megabyte in cycles for each file that it decodes.
    """
    gc.set_threshold(20_000, 10, 20)
    atexit.register(gc.freeze)  # the last look frees nothing that the exit would not


def keep_freed_memory() -> None:
    """Stop Linux's C library from handing back memory that the next recordings would ask for again.

    The kernel has to clear each page anew, which takes a thirtieth of a batch's time.
    """
    if sys.platform == "linux":
        import ctypes

        trim_threshold, mmap_threshold = -1, -3  # from malloc.h
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(trim_threshold, 256 << 20)
        mallopt(mmap_threshold, 32 << 20)
