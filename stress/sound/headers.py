"""What an audio file says of its own length, where FFmpeg does not tell whether that is true."""

import re
import struct
from io import SEEK_END, BufferedReader

_MOST_CHUNKS = 100


def wav_end(file: BufferedReader) -> int:
    """Where a WAV file's header says that its samples end; 0 for any other file."""
    if not re.match(rb"RIFF....WAVE", file.peek(), re.DOTALL):
        return 0
    position = 12
    for _ in range(_MOST_CHUNKS):
        name, size = struct.unpack("<4sI", _read_at(file, position, 8).ljust(8, b"\0"))
        if name == b"data":
            return int(position + 8 + size)
        position += 8 + size + size % 2
    return 0


def wav_holds_more(file: BufferedReader) -> bool:
    """Streaming recorders leave a wrong length. After a right one come tags, or nothing."""
    end = wav_end(file)
    following = _read_at(file, end + end % 2, 4) if end else b""
    return not re.fullmatch(rb"|[A-Za-z_][A-Za-z0-9 ]{3}|ID3.|TAG.", following, re.DOTALL)


def ogg_is_whole(file: BufferedReader) -> bool:
    """An Ogg file states no length, but flags its last page."""
    tail = _read_at(file, max(0, file.seek(0, SEEK_END) - 2**16), 2**16)
    page = tail.rpartition(b"OggS\0")[2].ljust(22, b"\0")  # from its flags on
    sizes = page[22 : 22 + page[21]]
    return bool(page[0] & 4) and len(page) >= 22 + page[21] + sum(sizes)


def _read_at(file: BufferedReader, position: int, count: int) -> bytes:
    """Leaves the file at its start, for the decoder."""
    file.seek(position)
    found = file.read(count)
    file.seek(0)
    return found
