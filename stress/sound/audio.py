"""Any audio file or array, as 16 kHz samples."""

import wave
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from io import BufferedReader
from math import inf
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from stress.errors import LexstressError
from stress.sound.blocks import NOT_AUDIO, RATE, Gap, from_pcm
from stress.sound.headers import ends_early, plain_wav_samples

__all__ = [
    "MAX_SECONDS",
    "RATE",
    "Audio",
    "Damage",
    "array_audio",
    "audio_seconds",
    "decode",
    "from_array",
    "read_audio",
    "write_wav",
]

MAX_SECONDS = 2 * 3600
_CODEC_DELAY = 0.06  # seconds that a header may count and a decoder leave out
_TENTH = RATE // 10
_BLOCK = 4 * RATE  # samples at a time, which keeps the work in cache and memory flat


class Damage(NamedTuple):
    """Seconds of a file whose sound is lost. `end` is infinite if the file is cut short."""

    start: float
    end: float


@dataclass(frozen=True)
class Audio:
    """Every channel of a file, or of its part from `offset` seconds on. Lost sound is silence."""

    samples: np.ndarray  # float32 (samples, channels), at 16 kHz
    damage: tuple[Damage, ...] = ()
    offset: float = 0.0
    file_duration: float = 0.0  # seconds

    def speech_channel(self, start: float | None = None, end: float | None = None) -> int:
        """Return the channel that carries the speech between two times in the file.

        Mixing the channels would add the other's noise, or cancel the speech.
        """
        return _speech_channel(self.samples[self._between(start, end)])

    def mono(
        self, start: float | None = None, end: float | None = None, channel: int | None = None
    ) -> np.ndarray:
        """Return one channel between two times in the file: by default, the one with the speech."""
        if channel is None:
            channel = self.speech_channel(start, end)
        elif not 0 <= channel < self.samples.shape[1]:
            raise LexstressError(f"the audio has no channel {channel + 1}")
        return np.ascontiguousarray(self.samples[self._between(start, end), channel])

    def _between(self, start: float | None, end: float | None) -> slice:
        first, last = (
            None if time is None else max(0, round(time * RATE) - round(self.offset * RATE))
            for time in (start, end)
        )
        return slice(first, last)


def read_audio(path: Path, max_seconds: float = MAX_SECONDS) -> np.ndarray:
    """Return the channel of a file that carries the speech, as float32 samples at 16 kHz."""
    return decode(path, max_seconds=max_seconds).mono()


def decode(
    path: Path, start: float = 0.0, end: float | None = None, max_seconds: float = MAX_SECONDS
) -> Audio:
    """Decode a file in any format that FFmpeg reads, or only its part between two times.

    Whatever can be recovered from a damaged file is kept. More than `max_seconds` is refused.
    """
    stop = inf if end is None else end
    with _reading(path) as file:
        # Corpora and the practice page have such files, for which FFmpeg would only add time.
        if stored := plain_wav_samples(file):
            if min(stop, len(stored) / RATE) - start > max_seconds:
                raise _too_long(max_seconds)
            audio = _placed(_stored(file, stored, start), start, stop, max_seconds)
            return replace(audio, file_duration=len(stored) / RATE)

        from stress.sound import ffmpeg  # slow to load

        with ffmpeg.opened(file) as track:
            stated = track.stated_seconds
            # A header's length may be missing or untrue, so the packets have the last word.
            if min(stop, stated or inf) - start > max_seconds:
                with path.open("rb") as again, ffmpeg.opened(again) as spare:
                    if spare.reaches(start + max_seconds):
                        raise _too_long(max_seconds)
            audio = _placed(track.blocks(start, stop), start, stop, max_seconds)
        if audio.file_duration >= stop:
            return replace(audio, file_duration=max(audio.file_duration, stated or 0))
        if audio.damage and (audio.damage[-1].end == inf or not track.timed):
            return audio  # the damage accounts for whatever is missing
        if ends_early(file) or (stated or 0) > audio.file_duration + _CODEC_DELAY:
            return replace(audio, damage=(*audio.damage, Damage(audio.file_duration, inf)))
        return audio


def audio_seconds(path: Path) -> float:
    """Return about how long a file lasts: from its header, or by decoding it if that is silent."""
    with _reading(path) as file:
        if stored := plain_wav_samples(file):
            return len(stored) / RATE

        from stress.sound import ffmpeg

        with ffmpeg.opened(file) as track:
            stated = track.stated_seconds
    return stated or decode(path).file_duration


def from_array(samples: np.ndarray, sample_rate: int) -> np.ndarray:
    """Return the channel of an array that carries the speech, as float32 samples at 16 kHz.

    The array may be of any number type. It has one axis, or two with the channels on the shorter.
    """
    return array_audio(samples, sample_rate).mono()


def array_audio(samples: np.ndarray, sample_rate: int) -> Audio:
    """Return every channel of an array such as `from_array` takes."""
    if samples.ndim not in (1, 2) or samples.size == 0 or sample_rate <= 0:
        raise LexstressError("audio must be a non-empty array of one or two axes, with its rate")
    channels = np.atleast_2d(samples).astype(np.float32)
    if np.issubdtype(samples.dtype, np.integer):
        limits = np.iinfo(samples.dtype)
        channels = (channels - limits.min) / ((limits.max - limits.min + 1) / 2) - 1
    if channels.shape[0] > channels.shape[1]:
        channels = channels.T
    if sample_rate != RATE:
        from stress.sound.ffmpeg import at_our_rate

        channels = np.stack([at_our_rate(channel.copy(), sample_rate) for channel in channels])
    return _placed([channels.T], 0, inf, MAX_SECONDS)


def write_wav(target: Path | BinaryIO, samples: np.ndarray) -> None:
    """Save 16 kHz samples, of one axis or (samples, channels), as 16-bit PCM."""
    opened = target.open("wb") if isinstance(target, Path) else nullcontext(target)
    with opened as file, wave.open(file, "wb") as wav:
        channels = samples.shape[1] if samples.ndim == 2 else 1
        wav.setparams((channels, 2, RATE, len(samples), "NONE", ""))
        for start in range(0, len(samples), _BLOCK):
            scaled = samples[start : start + _BLOCK] * 32768
            scaled.round(out=scaled).clip(-32768, 32767, out=scaled)
            wav.writeframesraw(scaled.astype(np.int16).ravel().data)


@contextmanager
def _reading(path: Path) -> Iterator[BufferedReader]:
    """Open a file, and put its name in front of any failure."""
    try:
        with path.open("rb") as file:
            if not file.peek(1):
                raise LexstressError("the file is empty")
            yield file
    except ValueError as error:
        raise LexstressError(f"{path}: {NOT_AUDIO}") from error
    except OSError as error:
        raise LexstressError(f"{path}: {error.strerror}") from error
    except LexstressError as error:
        raise LexstressError(f"{path}: {error}") from error


def _stored(file: BufferedReader, positions: range, start: float) -> Iterator[np.ndarray | Gap]:
    """Yield a plain WAV file's samples from `start` on, given the byte position of each."""
    yield Gap(start, damaged=False)
    for position in positions[round(start * RATE) :: _BLOCK]:
        file.seek(position)
        block = file.read(min(2 * _BLOCK, positions.stop - position))
        yield from_pcm(np.frombuffer(block, "<i2")[:, None])


def _placed(
    blocks: Iterable[np.ndarray | Gap], start: float, end: float, max_seconds: float
) -> Audio:
    """Put blocks (samples, channels) in their places, and keep what lies between two times."""
    first, last = round(start * RATE), round(min(end, start + max_seconds + 1) * RATE)
    kept = bytearray()  # it grows in place, where joining the blocks would need a copy
    damage = []
    position = channels = 0
    for block in blocks:
        if isinstance(block, Gap):
            resumed = max(position, round(block.end * RATE))
            if block.damaged:
                damage.append(Damage(position / RATE, resumed / RATE))
            position = resumed
            continue
        if min(position + len(block), last) - first > max_seconds * RATE:
            raise _too_long(max_seconds)
        if not np.isfinite(block).all():
            raise LexstressError("the audio holds values that are not numbers")
        channels = block.shape[1]
        kept += bytes(max(0, (min(position, last) - first) * channels * block.itemsize - len(kept)))
        kept += block[max(0, first - position) : max(0, last - position)].ravel().data
        position += len(block)
        if position >= last:
            break
    if not kept:
        if start:
            raise LexstressError("start is past the end of the audio")
        raise LexstressError(NOT_AUDIO if damage else "the audio holds no samples")
    if damage and damage[-1].end * RATE > position - 1 and position < last:
        damage[-1] = Damage(damage[-1].start, inf)
    samples = np.frombuffer(kept, np.float32).reshape(-1, channels)
    return Audio(samples, tuple(damage), first / RATE, position / RATE)


def _speech_channel(samples: np.ndarray) -> int:
    """Speech comes and goes, while hum and hiss are steady: its level varies most."""
    count, channels = samples.shape
    if channels == 1 or not count:
        return 0
    if count < 3 * _TENTH:
        return int(samples.std(axis=0).argmax())
    tenths = samples[: count // _TENTH * _TENTH].reshape(-1, _TENTH, channels)
    levels = [
        np.ascontiguousarray(tenths[i : i + 100].transpose(0, 2, 1)).std(axis=2)
        for i in range(0, len(tenths), 100)
    ]
    return int(np.concatenate(levels).std(axis=0).argmax())


def _too_long(max_seconds: float) -> LexstressError:
    return LexstressError(f"longer than the limit of {max_seconds / 60:g} minutes; split it")
