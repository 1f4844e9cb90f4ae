"""Many trials through the scorer, over several processes."""

import os
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from stress.clinic.clips import Clip, make_clips
from stress.clinic.outcome import Outcome, measure
from stress.errors import LexstressError
from stress.jobs import Jobs
from stress.lexicon.targets import unread_targets
from stress.score.scorer import Boundaries, Scorer
from stress.score.verdict import failed
from stress.sheet.trials import Trial

# Small enough that the workers finish together, and large enough that handing over is free.
_SHARD_TRIALS = 16
_SHARD_BYTES = 1_000_000


@dataclass(frozen=True)
class Scored:
    """An outcome, with what only the report and the TextGrid need of its sound."""

    outcome: Outcome
    clips: Mapping[int, Clip]
    file_duration: float | None


@dataclass(frozen=True)
class _Setup:
    model: Path | None
    lexicon: Path | None
    with_clips: bool
    batch: uuid.UUID  # a later batch in the same process reads its files afresh


Shard = list[tuple[Trial, Boundaries | None]]


def score_trials(
    trials: Sequence[Trial], jobs: Jobs, model: Path | None = None, lexicon: Path | None = None
) -> list[Outcome]:
    """The outcomes in the order of the rows, with no files written."""
    outcomes = [scored.outcome for scored in stream_trials(trials, jobs, model, lexicon)]
    return sorted(outcomes, key=lambda outcome: outcome.trial.row)


def stream_trials(
    trials: Sequence[Trial],
    jobs: Jobs,
    model: Path | None = None,
    lexicon: Path | None = None,
    *,
    corrections: Mapping[int, Boundaries] | None = None,
    with_clips: bool = False,
) -> Iterator[Scored]:
    """Recording by recording, so that each is decoded once. `corrections` are by row."""
    setup = _Setup(model, lexicon, with_clips, uuid.uuid4())
    _scorer(setup)  # a bad model is refused at once, and forked workers inherit a good one
    tasks = [(setup, shard) for shard in _shards(trials, corrections or {})]
    for results in jobs.imap("score", _score_shard, tasks, size=lambda t: len(t[1]), unit="trial"):
        yield from results


def recording_of(trial: Trial) -> str:
    """The same for every way of writing the path of one file."""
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
    return Scorer(setup.model, setup.lexicon)


def _score_shard(task: tuple[_Setup, Shard]) -> list[Scored]:
    setup, shard = task
    return [_score(setup, trial, boundaries) for trial, boundaries in shard]


def _score(setup: _Setup, trial: Trial, boundaries: Boundaries | None) -> Scored:
    scorer = _scorer(setup)
    if trial.fault:
        targets = unread_targets(trial.text)
        with suppress(LexstressError):  # the row's own fault is the reason
            targets = scorer.targets(trial.text, trial.pattern, trial.phones) or targets
        result = failed(targets, trial.fault)
    else:
        result = scorer.score(
            trial.path,
            trial.text,
            pattern=trial.pattern,
            phones=trial.phones,
            start=trial.start,
            end=trial.end,
            boundaries=boundaries,
        )
    if result.recording is None:
        # Results are passed on, so they name a file as the sheet does, without the home folder.
        path = str(trial.path)
        words = (replace(w, reason=w.reason.replace(path, trial.audio)) for w in result.words)
        result = replace(result, words=tuple(words))
    outcome = Outcome(trial, measure(result, boundaries or ()))
    clips = make_clips(result, outcome) if setup.with_clips else {}
    return Scored(outcome, clips, result.recording.file_duration if result.recording else None)
