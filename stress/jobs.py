"""One parallel map, over local processes or Slurm jobs."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, Generic, Self, TextIO, TypeVar

from stress.errors import LexstressError
from stress.process import collect_seldom, keep_freed_memory, one_thread_each

Item = TypeVar("Item")
Task = TypeVar("Task")
Result = TypeVar("Result")
# Runs a named list of calls somewhere else, with their logs in a folder, and yields their results.
Cluster = Callable[[str, Sequence[Callable[[], Any]], int, Path], Iterator[Any]]
WORKER_DIED = "it crashed lexstress, or needs more memory than there is"
_AHEAD = 4  # tasks in flight per worker: keeps them busy, and finished results few
_MOST_ON_WINDOWS = 61  # processes that a pool may have there


@dataclass(frozen=True)
class Job(Generic[Task, Result]):
    """One call, with everything that it prints kept in its own log."""

    function: Callable[[Task], Result]
    task: Task
    log: Path | None

    def __call__(self) -> Result:
        if self.log is None:
            return self.function(self.task)
        with self.log.open("a", 1, "utf-8", "backslashreplace") as log, _output_to(log):
            started = time.perf_counter()
            print(f"# {time.ctime()}: started in process {os.getpid()}", file=log)
            try:
                result = self.function(self.task)
            except Exception as error:
                traceback.print_exc(file=log)
                error.add_note(f"log: {self.log}")
                raise
            print(f"# finished in {time.perf_counter() - started:.2f} s", file=log)
            return result


def usable_cores() -> int:
    """Return the number of cores that this process may use, which is the default for --nj."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Jobs:
    """Runs `nj` tasks at a time. With a `cluster`, they run there and not on this computer.

    With `fork`, workers on Linux start at once and share what is loaded. It is only for a caller
    that has run no threads: a forked worker would inherit the locks of torch's.
    """

    def __init__(
        self,
        nj: int = 1,
        log_dir: Path | None = None,
        cluster: Cluster | None = None,
        *,
        fork: bool = False,
    ) -> None:
        if nj < 1:
            raise LexstressError("--nj must be 1 or more")
        self.nj = min(nj, _MOST_ON_WINDOWS) if sys.platform == "win32" else nj
        self._log_dir = log_dir
        self._cluster = cluster
        self._start_method = "fork" if fork and sys.platform == "linux" else "spawn"
        self._pool: ProcessPoolExecutor | None = None
        self._workers: set[BaseProcess] = set()

    def map(
        self, name: str, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> list[Result]:
        """Return `function(task)` for each task, in order. The function must be module-level."""
        return list(self.imap(name, function, tasks))

    def imap(
        self,
        name: str,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        size: Callable[[Task], int] = lambda _: 1,
        unit: str = "job",
    ) -> Iterator[Result]:
        """Yield what `map` returns, holding few at once. A task adds `size` units to the bar."""
        if self._log_dir:
            self._log_dir.mkdir(parents=True, exist_ok=True)
        jobs = [
            Job(function, task, self._log_dir and self._log_dir / f"{name}.{number}.log")
            for number, task in enumerate(tasks, 1)
        ]
        results: Iterator[Result]
        if self._cluster and self._log_dir:
            results = self._cluster(name, jobs, self.nj, self._log_dir)
        elif self.nj == 1 or len(jobs) == 1:
            results = (job() for job in jobs)
        else:
            results = self._in_pool(jobs)
        sizes = [size(job.task) for job in jobs]
        try:
            with progress_bar(desc=name, total=sum(sizes), unit=unit) as bar:
                for result, done in zip(results, sizes, strict=True):
                    bar.update(done)
                    yield result
        except BrokenExecutor as error:
            died = LexstressError(f"{name}: a worker was killed or ran out of memory; run again")
            if self._log_dir:
                died.add_note(f"log: {self._log_dir / name}.*.log")
            raise died from error

    def each(
        self,
        function: Callable[[list[Item]], list[Result]],
        shards: Iterable[list[Item]],
        lost: Callable[[Item], Result],
        scratch: Path,
    ) -> Iterator[Result]:
        """Yield a result for each item of the shards, in order, even if a worker dies.

        An item that kills its worker when it is tried alone gets `lost(item)`. With one job there
        is no worker, and the items run in this process. Results come back through files in
        `scratch`: a worker that is killed while it writes to a pipe leaves the reader waiting.
        """
        if self.nj == 1:
            for shard in shards:
                yield from function(shard)
            return
        call, unsent = partial(_answer_in_file, function, scratch), iter(shards)
        unanswered: deque[list[Item]] = deque()

        def jobs() -> Iterator[Job[list[Item], Path]]:
            for shard in unsent:
                unanswered.append(shard)
                yield Job(call, shard, None)

        while True:
            try:
                for answer in self._in_pool(jobs()):
                    unanswered.popleft()
                    yield from _take_answer(answer)
                return
            except BrokenExecutor:
                while unanswered:
                    yield from self._alone(call, unanswered.popleft(), lost)

    def close(self) -> None:
        """Stop the workers now, freeing their memory. The next `map` starts new ones."""
        if pool := self._pool:
            self._pool = None
            while self._workers:
                self._workers.pop().kill()
            pool.shutdown(cancel_futures=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _alone(
        self, call: Callable[[list[Item]], Path], shard: list[Item], lost: Callable[[Item], Result]
    ) -> Iterator[Result]:
        """Run a shard with nothing beside it, and if it kills its worker, each of its items."""
        try:
            list(self._in_pool([Job(len, [], None)]))  # No item is to blame if even this fails.
        except BrokenExecutor as error:
            raise LexstressError("the workers die as they start; try --nj 1") from error
        try:
            (answer,) = self._in_pool([Job(call, shard, None)])
        except BrokenExecutor:
            for item in shard:
                yield from self._alone(call, [item], lost) if len(shard) > 1 else [lost(item)]
        else:
            yield from _take_answer(answer)

    def _in_pool(self, jobs: Iterable[Job[Task, Result]]) -> Iterator[Result]:
        if self._pool is None:
            one_thread_each()
            context = multiprocessing.get_context(self._start_method)
            self._pool = ProcessPoolExecutor(self.nj, context, _start_worker)
        running: deque[Future[Result]] = deque()
        try:
            for job in jobs:
                running.append(self._submit(self._pool, job))
                if len(running) > _AHEAD * self.nj:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except BrokenExecutor:
            self.close()
            raise
        finally:
            if running:
                self.close()

    def _submit(self, pool: ProcessPoolExecutor, job: Job[Task, Result]) -> Future[Result]:
        """Note the workers that this starts: before Python 3.14, a pool cannot kill its own."""
        others = set(multiprocessing.active_children())
        try:
            return pool.submit(job)
        finally:
            self._workers |= set(multiprocessing.active_children()) - others


def progress_bar(**options: Any) -> Any:
    """Return a tqdm bar with these options, which shows only on a terminal and leaves no trace."""
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # no thread of its own, as workers may be forked
    return tqdm(leave=False, disable=None, **options)


def _answer_in_file(function: Callable[[Task], object], folder: Path, task: Task) -> Path:
    path = folder / f"{uuid.uuid4()}.pickle"
    with path.open("wb") as file:
        pickle.dump(function(task), file, pickle.HIGHEST_PROTOCOL)
    return path


def _take_answer(path: Path) -> Any:
    with path.open("rb") as file:
        answer = pickle.load(file)
    path.unlink()
    return answer


def _start_worker() -> None:
    collect_seldom()
    keep_freed_memory()
    gc.freeze()  # Looking through what was inherited would copy its pages.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _output_to(log: TextIO) -> Iterator[None]:
    """Redirect the descriptors, not `sys.stderr`, so that Kaldi's C++ messages are kept too."""

    def point(targets: Iterable[int]) -> None:
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            for target, descriptor in zip(targets, (1, 2), strict=True):
                os.dup2(target, descriptor)

    with os.fdopen(os.dup(1), "w") as out, os.fdopen(os.dup(2), "w") as err:
        point([log.fileno()] * 2)
        try:
            yield
        finally:
            point([out.fileno(), err.fileno()])
