"""A file's sound track, decoded by FFmpeg's libraries as FFmpeg's own command decodes it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader
from itertools import chain, dropwhile, groupby, islice
from typing import cast

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from stress.errors import LexstressError
from stress.sound import aac
from stress.sound.blocks import NOT_AUDIO, RATE, Gap, from_pcm
from stress.sound.decimation import decimated
from stress.sound.headers import wav_holds_more

# No protocol is allowed, so that a playlist cannot make FFmpeg open another file or a socket.
# A WAV file's packets are slow to probe if many or large, and slow to decode if small.
_OPEN_OPTIONS = {"protocol_whitelist": "none", "max_probe_packets": "1", "max_size": "16384"}
# Before PyAV 19, a tag that is not UTF-8 is an error without this option. PyAV 19 removed it.
_ANY_TAGS = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
# These formats store no times, so FFmpeg counts frames and cannot tell how much damage has lost.
_UNTIMED_FORMATS = ("mp3", "aac")
_JITTER = 0.1  # seconds by which timestamps may stray with no sound lost, as in FFmpeg's aresample
_NEW_CLOCK = 10  # seconds of a jump that FFmpeg takes for a new clock, in formats that allow one
_MAY_RESTART: int = av.format.Flags.ts_discont.value  # type: ignore[assignment]
_WARM_UP = 0.5  # seconds that a lossy decoder is given to settle, on each side of a part
_BLOCK_SAMPLES = 2**16  # resampling frame by frame would cost more than decoding


class Track:
    """The sound track that a player would choose. Times are seconds on the player's clock."""

    def __init__(self, file: BufferedReader, container: InputContainer) -> None:
        if not container.streams.audio:
            raise LexstressError("the file has no sound track")
        self._file, self._container = file, container
        self._stream = max(container.streams.audio, key=_preference)
        if self._stream.codec_context is None:
            raise LexstressError("FFmpeg has no decoder for its codec; convert it to WAV")
        self._decoder = self._stream.codec_context
        self._decoder.thread_count = 1
        if self._decoder.name == "flac":
            self._decoder.options = {"err_detect": "crccheck+explode"}  # or damage plays as noise
        self.timed = container.format.name not in _UNTIMED_FORMATS
        # A FLAC file numbers its samples, and a frame that it loses may be shorter than any jitter.
        self._jitter = 0.001 if container.format.name == "flac" else _JITTER
        self._origin = (container.start_time or 0) / av.time_base
        self._tick = float(self._stream.time_base or 0)

    @property
    def stated_seconds(self) -> float | None:
        """The time at which the header says that the track ends, which may be untrue."""
        if self._container.format.name == "aac":
            return None  # it has no header, and FFmpeg guesses from the first frames' size
        if self._stream.duration:
            delay = max(0.0, (self._stream.start_time or 0) * self._tick - self._origin)
            return delay + self._stream.duration * self._tick
        if self._container.duration and len(self._container.streams) == 1:
            # Matroska, which leaves it to this, counts from zero and not from its first sound.
            return self._container.duration / av.time_base - max(0.0, self._origin)
        return None

    def reaches(self, seconds: float) -> bool:
        """Return whether any packet lies past a time. It decodes none, and uses the track up."""
        with suppress(av.FFmpegError):
            self._seek(seconds)
            return any(
                (packet.pts or 0) * self._tick - self._origin > seconds
                for packet in self._container.demux(self._stream)
            )
        return False

    def blocks(self, start: float, end: float) -> Iterator[np.ndarray | Gap]:
        """Yield at least the sound from `start` to `end`, in blocks (samples, channels)."""
        layout = None
        joined = _joined(self._frames_and_gaps(start - _WARM_UP, end + _WARM_UP))
        for form, items in groupby(joined, _form):
            if form is None:
                yield from cast(Iterator[Gap], items)
            else:
                frames = cast(Iterator[av.AudioFrame], items)
                first = next(frames)
                # Files that were joined may differ. FFmpeg keeps the first one's channels.
                layout = layout or first.layout
                yield from self._converted(first, frames, layout)

    def _converted(
        self, first: av.AudioFrame, rest: Iterator[av.AudioFrame], layout: av.AudioLayout
    ) -> Iterator[np.ndarray]:
        """Return frames of one form as float32 blocks (samples, channels) at 16 kHz.

        FFmpeg's resampler is slow to set up and to run, so the commonest forms do without it.
        """
        frames = chain([first], rest)
        if first.layout == layout and layout.nb_channels <= 2:
            arrays = (frame.to_ndarray() for frame in frames)
            if (first.format.name, first.sample_rate) == ("s16", RATE):
                return (from_pcm(array.reshape(-1, layout.nb_channels)) for array in arrays)
            # Only what phones record: the last bits differ, and corpora must keep theirs.
            if (self._decoder.name, first.sample_rate) == ("aac", 48_000):
                return (np.column_stack(tuple(block)) for block in decimated(arrays))
        return _resampled(frames, layout)

    def _seek(self, seconds: float) -> None:
        # Where the format cannot seek, reading goes on from the start.
        with suppress(av.FFmpegError):
            self._container.seek(int((seconds + self._origin) / self._tick), stream=self._stream)

    def _frames_and_gaps(self, start: float, end: float) -> Iterator[av.AudioFrame | Gap]:
        """Yield the frames, with a gap wherever the next one does not follow on from the last."""
        restarts = self._container.format.flags & _MAY_RESTART
        origin, reached = self._origin, 0.0
        started = lost = False
        if start > 0:
            self._seek(start)
        # After a seek, or beside a picture, the first frame belongs exactly where it says.
        tolerance = 0.0 if start > 0 or self._container.streams.video else _JITTER
        for frame in self._frames():
            if frame is None:
                lost, tolerance = True, 0.0
                continue
            jump = 0.0  # seconds by which the frame is later than the end of the last one
            if frame.pts is not None and (self.timed or (start > 0 and not started)):
                jump = frame.pts * self._tick - origin - reached
            if started and (jump < -_JITTER or (restarts and jump > _NEW_CLOCK)):
                origin, jump = origin + jump, 0.0  # the clock was reset, as in joined files
            if lost or jump > tolerance:
                reached += jump if jump > tolerance else 0
                yield Gap(reached, damaged=lost or started)
            yield frame
            reached += frame.samples / frame.sample_rate
            started, lost, tolerance = True, False, self._jitter
            if reached > end:
                return
        if lost:
            yield Gap(reached, damaged=True)

    def _frames(self) -> Iterator[av.AudioFrame | None]:
        """Yield the frames that can be decoded, and None for each packet that cannot."""
        frames = self._packet_by_packet()
        # The first frame comes alone, so that FFmpeg leaves out the encoder's delay.
        for first in islice(frames, 1):
            due = None if first is None or first.pts is None else first.pts + first.samples
            yield first
            if due is not None and aac.has_runs(self._stream):
                due = yield from aac.runs(self._file, self._stream, due)
                self._decoder = aac.decoder_after_runs(self._stream, due)
                frames = self._resumed(due - aac.STRAY)
        yield from frames

    def _resumed(self, timestamp: int) -> Iterator[av.AudioFrame | None]:
        """Return the AAC frames from a timestamp on. Each needs the packet before its own."""
        self._seek(max(0.0, (timestamp - aac.PACKET_SAMPLES) * self._tick - self._origin))
        return dropwhile(
            lambda frame: frame and (frame.pts or 0) < timestamp, self._packet_by_packet()
        )

    def _packet_by_packet(self) -> Iterator[av.AudioFrame | None]:
        try:
            for packet in self._container.demux(self._stream):
                try:
                    yield from self._decoder.decode(packet)
                except av.FFmpegError:
                    yield None
        except av.FFmpegError:
            yield None  # the container is damaged, so the rest cannot be found


@contextmanager
def opened(file: BufferedReader) -> Iterator[Track]:
    """Open a file's sound track. Whatever FFmpeg cannot read raises `LexstressError`."""
    file.seek(0)
    options = _OPEN_OPTIONS | {"ignore_length": str(int(wav_holds_more(file)))}
    try:
        with av.open(file, "r", options=options, **_ANY_TAGS) as container:  # type: ignore[call-overload]
            yield Track(file, container)
    except (av.FFmpegError, ValueError) as error:
        raise LexstressError(NOT_AUDIO) from error


def at_our_rate(samples: np.ndarray, sample_rate: int) -> np.ndarray:
    """Return one channel of float32 samples at 16 kHz."""
    frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
    frame.sample_rate = sample_rate
    return np.concatenate([np.zeros((0, 1), np.float32), *_resampled([frame], frame.layout)])[:, 0]


def _resampled(frames: Iterable[av.AudioFrame], layout: av.AudioLayout) -> Iterator[np.ndarray]:
    """Yield frames of one form as float32 blocks (samples, channels) at 16 kHz."""
    resampler = av.AudioResampler("flt", layout, RATE)
    for given in chain(frames, [None]):  # None flushes the resampler
        for frame in resampler.resample(given):
            if frame is not None:
                yield frame.to_ndarray().reshape(frame.samples, -1)


def _joined(items: Iterable[av.AudioFrame | Gap]) -> Iterator[av.AudioFrame | Gap]:
    """Join the frames that follow one another, and agree in form, into fewer and longer ones."""
    for form, run in groupby(items, _form):
        if form is None:
            yield from run
        else:
            yield from _joined_frames(cast(Iterator[av.AudioFrame], run))


def _joined_frames(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    queue = av.AudioFifo()
    for frame in frames:
        frame.pts = None  # the queue would refuse timestamps that stray
        if frame.samples < _BLOCK_SAMPLES:
            queue.write(frame)
            if queue.samples >= _BLOCK_SAMPLES:
                yield cast(av.AudioFrame, queue.read())
        else:  # a run of AAC packets, which is long enough already
            yield from filter(None, [queue.read(), frame])
    if rest := queue.read():
        yield rest


def _preference(stream: av.AudioStream) -> tuple[bool, int]:
    """FFmpeg takes the default track, then the one with most channels, and then the first."""
    channels = stream.codec_context.channels if stream.codec_context else 0
    return bool(stream.disposition & Disposition.default), channels


def _form(item: av.AudioFrame | Gap) -> tuple[int, str, int] | None:
    """One resampler can take only frames that agree in these."""
    return (
        None
        if isinstance(item, Gap)
        else (item.layout.nb_channels, item.format.name, item.sample_rate)
    )
