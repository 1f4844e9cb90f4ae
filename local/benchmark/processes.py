"""Running a whole command, with its time and memory."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

from stress.errors import LexstressError

LEXSTRESS = (sys.executable, "-m", "stress.cli")
_LOOK_EVERY = (0.03, 0.5)  # seconds between readings of memory: at first, and in a long run


@dataclass(frozen=True)
class Cost:
    """Wall-clock seconds, and peak resident memory of the largest process and of all together.

    `cpu_seconds` is user and system time, so it leaves out what a command spends waiting.
    """

    seconds: float = 0
    largest_mb: float = 0
    total_mb: float = 0
    cpu_seconds: float = 0

    def __add__(self, later: "Cost") -> "Cost":
        return Cost(
            self.seconds + later.seconds,
            max(self.largest_mb, later.largest_mb),
            max(self.total_mb, later.total_mb),
            self.cpu_seconds + later.cpu_seconds,
        )


def run_command(
    words: Sequence[object],
    log: Path,
    cores: int,
    environment: Mapping[str, str] | None = None,
    good_statuses: Sequence[int] = (0,),
) -> Cost:
    """Run a command on that many cores, with its output in `log`. A failure is an error."""
    log.parent.mkdir(parents=True, exist_ok=True)
    largest = total = 0
    with log.open("ab") as output:
        started, cpu_before = time.perf_counter(), _cpu_of_children()
        with _on_cores(cores):
            process = subprocess.Popen(
                [str(word) for word in words],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=os.environ | dict(environment or {}),
            )
        with process:
            ended = _Ended(process)
            while not ended.wait(np.clip((time.perf_counter() - started) / 20, *_LOOK_EVERY)):
                sizes = _sizes(process)
                largest, total = max([largest, *sizes]), max(total, sum(sizes))
    if ended.status not in good_statuses:
        raise LexstressError(f"{log}: {Path(str(words[0])).name} failed; this log says why")
    cpu_seconds = _cpu_of_children() - cpu_before
    return Cost(ended.time - started, largest / 2**20, total / 2**20, cpu_seconds)


def from_checkout(checkout: Path | None) -> dict[str, str]:
    """Return the variables that make Python import another checkout's `stress`, if any."""
    return {"PYTHONPATH": str(checkout.absolute()), "PYTHONSAFEPATH": "1"} if checkout else {}


def _cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


@contextmanager
def _on_cores(count: int) -> Iterator[None]:
    """A child inherits this, so a peer cannot gain by threads that it was not asked for."""
    usable = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(usable)[-count:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, usable)


class _Ended(threading.Event):
    """Waits in a thread, so that the time is exact however seldom memory is read."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        super().__init__()
        threading.Thread(target=self._watch, args=[process], daemon=True).start()

    def _watch(self, process: subprocess.Popen[bytes]) -> None:
        self.status = process.wait()
        self.time = time.perf_counter()
        self.set()


def _sizes(process: subprocess.Popen[bytes]) -> list[int]:
    sizes = []
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process.pid)
        for member in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                sizes.append(member.memory_info().rss)
    return sizes
