"""Work is spread over processes, so the numerical libraries get one thread each."""

import os


def one_thread_each() -> None:
    """Holds for libraries that are not yet imported, and for every child process."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[name] = "1"
