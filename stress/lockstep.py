"""Doing several jobs in one process a step at a time: every job's first step, then every second.

Each step of scoring drives the code and the weights of the others out of the processor's cache,
so this is about a tenth quicker than one job after another. The results are the same.
"""

from collections.abc import Generator, Iterable
from typing import TypeVar

T = TypeVar("T")
# A job that returns its result. After each step it yields whether it may wait for the others,
# which one that holds much memory should not.
Steps = Generator[bool, None, T]


def in_lockstep(jobs: Iterable[Steps[T]]) -> list[T]:
    """Return the jobs' results, in order."""
    running, results = dict(enumerate(jobs)), {}
    while running:
        for number, job in list(running.items()):
            try:
                while not next(job):
                    pass
            except StopIteration as end:
                results[number] = end.value
                del running[number]
    return [results[number] for number in range(len(results))]


def alone(job: Steps[T]) -> T:
    """Return the result of one job."""
    return in_lockstep([job])[0]
