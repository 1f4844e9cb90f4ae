"""Many trials through the scorer, over several processes."""

import gc
import os
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from stress.clinic.clips import Clip, make_clips
from stress.clinic.options import ScorerOptions
from stress.clinic.outcome import Outcome, measure
from stress.errors import LexstressError
from stress.jobs import WORKER_DIED, Jobs
from stress.lexicon.targets import unread_targets
from stress.lockstep import Steps, alone, in_lockstep
from stress.score.result import Result
from stress.score.scorer import Boundaries, Scorer
from stress.score.verdict import failed
from stress.sheet.trials import Trial
from stress.sound.recording import Recording

# A shard's trials are scored in lockstep and handed over together, so a large one is quicker.
_SHARD_TRIALS = 16
_SHARD_BYTES = 8_000_000
_COPIED_SECONDS = 120  # A longer file is decoded again for its copy, and not handed over.

Finished = TypeVar("Finished")


@dataclass(frozen=True)
class Scored:
    """An outcome, with what only the report and the TextGrid need of its sound.

    `samples` are those of a short, compressed file that is one trial, for its WAV copy.
    """

    outcome: Outcome
    clips: Mapping[int, Clip]
    file_duration: float | None
    samples: np.ndarray | None = None


@dataclass(frozen=True)
class Task(Generic[Finished]):
    """A trial with the clinician's boundaries, and what its worker then makes of the result."""

    trial: Trial
    finish: Callable[[Scored], Finished]
    boundaries: Boundaries | None = None
    with_clips: bool = False


@dataclass(frozen=True)
class _Setup:
    options: ScorerOptions
    batch: uuid.UUID  # a later batch in the same process reads its files afresh


class Batch:
    """Scores trials in the workers of `jobs`, which hand them back through the folder `scratch`."""

    def __init__(self, jobs: Jobs, options: ScorerOptions, scratch: Path) -> None:
        self._jobs, self._scratch = jobs, scratch
        self._setup = _Setup(options, uuid.uuid4())
        # A bad model is refused at once, and forked workers inherit a good one.
        self._scorer = _scorer(self._setup)

    def finished(self, tasks: Sequence[Task[Finished]]) -> Iterator[Finished]:
        """Yield the tasks' results recording by recording, so that each is decoded once."""

        def lost(task: Task[Finished]) -> Finished:
            return task.finish(_unscorable(self._scorer, task.trial, WORKER_DIED))

        score = partial(_score_shard, self._setup)
        return self._jobs.each(score, _shards(tasks, self._jobs.nj), lost, self._scratch)

    def scored(self, trials: Sequence[Trial]) -> Iterator[Scored]:
        """Yield the trials as they are scored with no corrections, and without their sound."""
        return self.finished([Task(trial, _as_it_is) for trial in trials])


def result_of(scorer: Scorer, trial: Trial, boundaries: Boundaries | None = None) -> Steps[Result]:
    """Return the steps to the scorer's answer to all that a trial asks."""
    asked = trial.text, trial.pattern, trial.phones, trial.start, trial.end
    return scorer.steps(trial.path, *asked, boundaries=boundaries)


def score_trial(
    scorer: Scorer, trial: Trial, boundaries: Boundaries | None = None, *, with_clips: bool = False
) -> Scored:
    """Score and measure one trial. Whatever goes wrong makes it unscorable, with the reason."""
    return alone(_scored(scorer, trial, boundaries, with_clips))


def _scored(
    scorer: Scorer, trial: Trial, boundaries: Boundaries | None, with_clips: bool
) -> Steps[Scored]:
    if trial.fault:
        return _unscorable(scorer, trial, trial.fault)
    try:
        result = yield from result_of(scorer, trial, boundaries)
        words = (
            replace(word, reason=_as_in_sheet(word.reason, trial)) if word.reason else word
            for word in result.words
        )
        result = replace(result, words=tuple(words))
        outcome = Outcome(trial, measure(result, boundaries or ()))
        if not (recording := result.recording):
            return Scored(outcome, {}, None)
        clips = make_clips(result, outcome) if with_clips else {}
        samples = recording.original if with_clips and _is_copied(trial, recording) else None
        return Scored(outcome, clips, recording.file_duration, samples)
    except LexstressError as error:
        return _unscorable(scorer, trial, str(error))
    except Exception as error:  # a fault of ours must not cost the other trials their results
        return _unscorable(scorer, trial, our_fault(error))


def our_fault(error: Exception) -> str:
    """Return the reason for a trial on which lexstress itself raised an error."""
    cause = " ".join(f"{type(error).__name__}: {error}".split())
    return f"lexstress failed on this trial ({cause[:200]})"


def recording_of(trial: Trial) -> str:
    """Return a name that is the same for every way of writing the path of one file."""
    return os.path.abspath(trial.path)  # noqa: PTH100


def _shards(tasks: Sequence[Task[Finished]], workers: int) -> Iterator[list[Task[Finished]]]:
    recordings: dict[str, list[Task[Finished]]] = {}
    for task in tasks:
        recordings.setdefault(recording_of(task.trial), []).append(task)
    sizes = [_file_size(together[0].trial.path) for together in recordings.values()]
    shard: list[Task[Finished]] = []
    size, left = 0, sum(sizes)
    for together, its_size in zip(recordings.values(), sizes, strict=True):
        # Shards shrink towards the end, so that the workers finish together.
        is_large = size >= min(_SHARD_BYTES, left / (2 * workers))
        for task in together:
            if len(shard) == _SHARD_TRIALS or (shard and task is together[0] and is_large):
                yield shard
                shard, size = [], 0
            shard.append(task)
        size, left = size + its_size, left - its_size
    if shard:
        yield shard


def _file_size(path: Path) -> int:
    with suppress(OSError, ValueError):  # The scorer says what is wrong with the file.
        return path.stat().st_size
    return 0


@lru_cache(maxsize=1)
def _scorer(setup: _Setup) -> Scorer:
    return setup.options.load()


def _score_shard(setup: _Setup, shard: list[Task[Finished]]) -> list[Finished]:
    scorer = _scorer(setup)
    scored = in_lockstep(_scored(scorer, t.trial, t.boundaries, t.with_clips) for t in shard)
    gc.collect(1)  # PyAV leaves each decoded file's buffers in cycles, which would pile up.
    return [task.finish(its_result) for task, its_result in zip(shard, scored, strict=True)]


def _as_it_is(scored: Scored) -> Scored:
    return scored


def _is_copied(trial: Trial, recording: Recording) -> bool:
    """Whether a trial's sound is all of a file that Praat needs a copy of."""
    is_whole = trial.start is None and trial.end is None and recording.duration < _COPIED_SECONDS
    return is_whole and trial.path.suffix.lower() not in (".wav", ".flac")


def _unscorable(scorer: Scorer, trial: Trial, reason: str) -> Scored:
    targets = unread_targets(trial.text)
    with suppress(Exception):  # the targets only fill in the row, which has its reason already
        targets = scorer.targets(trial.text, trial.pattern, trial.phones) or targets
    result = failed(targets, _as_in_sheet(reason, trial))
    return Scored(Outcome(trial, measure(result)), {}, None)


def _as_in_sheet(reason: str, trial: Trial) -> str:
    """Name the file as the sheet does: results are passed on, and a path shows the home folder."""
    return reason.replace(str(trial.path), trial.audio) if trial.audio else reason
