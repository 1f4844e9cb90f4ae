"""Running a whole command, with its time and memory."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from stress.errors import LexstressError

LEXSTRESS = (sys.executable, "-m", "stress.cli")
_LOOK_EVERY = 0.1  # seconds between readings of memory


@dataclass(frozen=True)
class Cost:
    """Wall-clock seconds, and peak resident memory of the largest process and of all together."""

    seconds: float
    largest_mb: float
    total_mb: float

    def __add__(self, later: "Cost") -> "Cost":
        return Cost(
            self.seconds + later.seconds,
            max(self.largest_mb, later.largest_mb),
            max(self.total_mb, later.total_mb),
        )


def run_command(
    words: Sequence[object], log: Path, environment: Mapping[str, str] | None = None
) -> Cost:
    """Run a command to its end, with its output in `log`. A failure is an error."""
    log.parent.mkdir(parents=True, exist_ok=True)
    largest = total = 0
    with log.open("ab") as output:
        started = time.perf_counter()
        with subprocess.Popen(
            [str(word) for word in words],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=os.environ | dict(environment or {}),
        ) as process:
            ended = _Ended(process)
            while not ended.wait(_LOOK_EVERY):
                sizes = _sizes(process)
                largest, total = max([largest, *sizes]), max(total, sum(sizes))
    if ended.status:
        raise LexstressError(f"{log}: {Path(str(words[0])).name} failed; this log says why")
    return Cost(ended.time - started, largest / 2**20, total / 2**20)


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
