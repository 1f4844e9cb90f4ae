"""The sound and the contours that the report shows of a word.

A real codec or a rendered picture would cost more than scoring the word. So a clip holds just the
speech, at 8 bits a sample, and the browser draws it.
"""

import base64
import json
from dataclasses import dataclass

import numpy as np

from stress.align.alignment import AlignedWord
from stress.clinic.measures import intensity
from stress.clinic.outcome import Outcome
from stress.score.result import Result
from stress.sound.audio import RATE
from stress.sound.pitch import pitch_tracks
from stress.sound.recording import Recording
from stress.sound.spectrum import STEP

_MARGIN = 0.2  # seconds around a word
_LONGEST_PHRASE = 3.0  # a carrier phrase up to this long is kept with its word
_DOUBTFUL_SECONDS = 4.0  # where the alignment cannot be trusted to say what to keep
_LONGEST_CLIP = 10.0


@dataclass(frozen=True)
class Clip:
    """`sound` is base64 of signed mu-law bytes at 16 kHz, and `contours` is JSON."""

    sound: str
    contours: str


def make_clips(result: Result, outcome: Outcome) -> dict[int, Clip]:
    """By word index."""
    recording = result.recording
    if recording is None or recording.duration < STEP:
        return {}
    aligned = {word.index: word for word in result.alignment if word.syllables}
    targets = [word.result for word in outcome.targets]
    clips = {}
    for target in targets:
        word = aligned.get(target.index)
        if word and (target.verdict != "unscorable" or len(outcome.words) > 1):
            span = _extent(list(aligned.values()) if len(targets) == 1 else [word])
            if span[1] - span[0] > _LONGEST_PHRASE:
                span = _extent([word])
            clips[target.index] = _clip(recording, span, word)
        elif target is targets[0]:
            clips[target.index] = _clip(recording, _loudest(recording), word)
    return clips


def _extent(words: list[AlignedWord]) -> tuple[float, float]:
    return words[0].syllables[0].start - _MARGIN, words[-1].syllables[-1].end + _MARGIN


def _loudest(recording: Recording) -> tuple[float, float]:
    start = STEP * int(recording.shared(intensity).argmax()) - _DOUBTFUL_SECONDS / 2
    start = max(0, min(start, recording.duration - _DOUBTFUL_SECONDS))
    return start, start + _DOUBTFUL_SECONDS


def _clip(recording: Recording, span: tuple[float, float], word: AlignedWord | None) -> Clip:
    level = recording.shared(intensity)
    first = min(max(round(span[0] / STEP), 0), len(level) - 1)
    last = max(round(min(span[1], span[0] + _LONGEST_CLIP) / STEP), first + 1)
    start = first * STEP
    syllables = word.syllables if word else ()
    tracks = pitch_tracks(recording, [syllable.vowel_span for syllable in syllables])
    contours = {
        "start": round(recording.offset + start, 3),
        "db": level[first:last].round().astype(int).tolist(),
        "syllables": [
            {
                "index": s.index,
                "edges": [round(t - start, 3) for t in (s.start, *s.vowel_span, s.end)],
                "hz": [round(hz) if hz > 0 else 0 for hz in track.tolist()],
            }
            for s, track in zip(syllables, tracks, strict=True)
        ],
    }
    samples = recording.samples[round(start * RATE) : round(last * STEP * RATE)]
    return Clip(base64.b64encode(mu_law(samples)).decode(), json.dumps(contours))


def mu_law(samples: np.ndarray) -> bytes:
    """Scaled to the clip's own peak, so that a quiet recording plays as clearly as a loud one."""
    size = np.abs(samples)
    size *= 255 / max(float(size.max()), 1e-9)
    code = np.log1p(size, out=size)
    code *= np.float32(127 / np.log(256))
    return np.copysign(np.rint(code), samples).astype(np.int8).tobytes()
