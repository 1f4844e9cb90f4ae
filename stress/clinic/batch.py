"""Many trials through the scorer, over several processes."""

import os
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from stress.clinic.clips import Clip, make_clips
from stress.clinic.options import ScorerOptions
from stress.clinic.outcome import Outcome, measure
from stress.errors import LexstressError
from stress.jobs import Jobs
from stress.lexicon.targets import unread_targets
from stress.score.result import Result
from stress.score.scorer import Boundaries, Scorer
from stress.score.verdict import failed
from stress.sheet.trials import Trial
from stress.sound.recording import Recording

# Small enough that the workers finish together, and large enough that handing over is free.
_SHARD_TRIALS = 16
_SHARD_BYTES = 1_000_000
_COPIED_SECONDS = 120  # A longer file is decoded again for its copy, and not handed over.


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
class _Setup:
    options: ScorerOptions
    with_clips: bool
    batch: uuid.UUID  # a later batch in the same process reads its files afresh


Shard = list[tuple[Trial, Boundaries | None]]


def stream_trials(
    trials: Sequence[Trial],
    jobs: Jobs,
    options: ScorerOptions,
    *,
    corrections: Mapping[int, Boundaries] | None = None,
    with_clips: bool = False,
) -> Iterator[Scored]:
    """Yield the trials recording by recording, so that each is decoded once.

    `corrections` are the clinician's boundaries, by row.
    """
    setup = _Setup(options, with_clips, uuid.uuid4())
    _scorer(setup)  # a bad model is refused at once, and forked workers inherit a good one
    tasks = [(setup, shard) for shard in _shards(trials, corrections or {})]
    for results in jobs.imap("score", _score_shard, tasks, size=lambda t: len(t[1]), unit="trial"):
        yield from results


def result_of(scorer: Scorer, trial: Trial, boundaries: Boundaries | None = None) -> Result:
    """Return the scorer's answer to all that a trial asks."""
    return scorer.score(
        trial.path,
        trial.text,
        pattern=trial.pattern,
        phones=trial.phones,
        start=trial.start,
        end=trial.end,
        boundaries=boundaries,
    )


def score_trial(
    scorer: Scorer, trial: Trial, boundaries: Boundaries | None = None, *, with_clips: bool = False
) -> Scored:
    """Score and measure one trial. Whatever goes wrong makes it unscorable, with the reason."""
    if trial.fault:
        return _unscorable(scorer, trial, trial.fault)
    try:
        result = result_of(scorer, trial, boundaries)
        words = (replace(word, reason=_as_in_sheet(word.reason, trial)) for word in result.words)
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
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        return _unscorable(scorer, trial, f"lexstress failed on this trial ({cause[:200]})")


def recording_of(trial: Trial) -> str:
    """Return a name that is the same for every way of writing the path of one file."""
    return os.path.abspath(trial.path)  # noqa: PTH100


def _shards(trials: Sequence[Trial], corrections: Mapping[int, Boundaries]) -> list[Shard]:
    recordings: dict[str, list[Trial]] = {}
    for trial in trials:
        recordings.setdefault(recording_of(trial), []).append(trial)
    shards: list[Shard] = [[]]
    size = 0
    for together in recordings.values():
        if size >= _SHARD_BYTES:
            shards.append([])
            size = 0
        with suppress(OSError, ValueError):  # the scorer says what is wrong with the file
            size += together[0].path.stat().st_size
        for trial in together:
            if len(shards[-1]) == _SHARD_TRIALS:
                shards.append([])
                size = 0
            shards[-1].append((trial, corrections.get(trial.row)))
    return shards


@lru_cache(maxsize=1)
def _scorer(setup: _Setup) -> Scorer:
    return setup.options.load()


def _score_shard(task: tuple[_Setup, Shard]) -> list[Scored]:
    setup, shard = task
    scorer = _scorer(setup)
    return [score_trial(scorer, *row, with_clips=setup.with_clips) for row in shard]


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
