"""Decoding an m4a file's packets many at a time.

A packet holds only 21 ms, and fetching each one adds half to the time of decoding it. The file's
index says where the packets lie, and FFmpeg's decoder takes several end to end.
"""

from collections.abc import Generator, Sequence
from io import BufferedReader

import av
from av.index import IndexEntry

PACKET_SAMPLES = 1024
STRAY = PACKET_SAMPLES // 2  # samples by which a recorder's timestamps may be off
_RUN = 64  # packets at a time
_LARGEST_PACKET = 2 * 768  # bytes that the standard allows for two channels


def has_runs(stream: av.AudioStream) -> bool:
    """Return whether a track is plain AAC, with an index of its packets that counts in samples."""
    decoder = stream.codec_context
    return (
        "m4a" in stream.container.format.name
        and (decoder.name, decoder.profile) == ("aac", "LC")
        and bool(decoder.extradata)
        and (stream.time_base or 0) * decoder.sample_rate == 1
    )


def runs(
    file: BufferedReader, stream: av.AudioStream, due: int
) -> Generator[av.AudioFrame, None, int]:
    """Yield the sound from the timestamp `due` on, as one frame for each run of packets.

    It stops before the first run with any fault, and before the last packet, which may be padded.
    It returns the timestamp from which the packets must be decoded one by one.
    """
    index = stream.index_entries
    last = len(index) - 1
    queue = av.AudioFifo()
    for first in range(max(0, index.search_timestamp(due + STRAY)), last, _RUN):
        entries = index[first : min(first + _RUN, last)]
        frame = _decoded(file, stream, entries, queue) if _is_unbroken(entries, due) else None
        if frame is None:
            break
        frame.pts = entries[0].timestamp
        due = entries[-1].timestamp + PACKET_SAMPLES
        yield frame
    return due


def decoder_after_runs(stream: av.AudioStream, due: int) -> av.AudioCodecContext:
    """Return a decoder with no trace of the runs, given the timestamp at which they stopped."""
    decoder = stream.codec_context
    if len(stream.index_entries) and due > stream.index_entries[-1].timestamp - STRAY:
        decoder.flush_buffers()
        return decoder
    # A damaged packet reads on into the next, and what it finds may change the decoder's set-up.
    fresh = av.CodecContext.create("aac", "r")
    fresh.extradata = decoder.extradata
    return fresh


def _is_unbroken(entries: Sequence[IndexEntry], due: int) -> bool:
    """Return whether packets follow on from `due` in time, and from one another in the file."""
    first, last = entries[0], entries[-1]
    size = sum(entry.size for entry in entries)
    return (
        abs(first.timestamp - due) < STRAY
        and abs(last.timestamp - due - (len(entries) - 1) * PACKET_SAMPLES) < STRAY
        and 0 < size == last.pos + last.size - first.pos <= len(entries) * _LARGEST_PACKET
        and not (first.is_discard or last.is_discard)  # an edit has cut these out
    )


def _decoded(
    file: BufferedReader, stream: av.AudioStream, entries: Sequence[IndexEntry], queue: av.AudioFifo
) -> av.AudioFrame | None:
    """Return the packets' sound, or None unless each one gives one frame of the track's form."""
    packet = av.Packet(entries[-1].pos + entries[-1].size - entries[0].pos)
    position = file.tell()  # FFmpeg reads the same file
    file.seek(entries[0].pos)
    size = file.readinto(packet)
    file.seek(position)
    if size < packet.size:
        return None
    channels = stream.codec_context.channels
    try:
        for frame in stream.codec_context.decode(packet):
            if frame.layout.nb_channels != channels:  # the queue checks all else
                return None
            queue.write(frame)
    except (av.FFmpegError, ValueError):
        return None
    return queue.read() if queue.samples == len(entries) * PACKET_SAMPLES else None
