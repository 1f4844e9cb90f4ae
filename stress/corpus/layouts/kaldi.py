"""A Kaldi data directory."""

import re
import shlex
from pathlib import Path

from stress.corpus.utterances import Fault, Findings, Utterance
from stress.errors import LexstressError
from stress.files import read_text

# A pipe through one of these only changes the format, which stage 0 does itself.
_DECODER = re.compile(
    r"(\S*/)?(flac( -[cds]+| --(stdout|decode|silent|totally-silent))+ FILE"
    r"|sph2pipe( -f (wav|rif)| -p)* FILE"
    r"|sox( -t \w+)? FILE( -[rb] ?\w+| -c ?1| -t wav| -e \S+)* -"
    r"|ffmpeg( -nostdin| -(v|loglevel) \w+)* -i FILE( -ar \w+| -ac 1| -f wav| -acodec pcm_\w+)*"
    r" (-|pipe:1))"
)


def read_table(path: Path) -> dict[str, str]:
    """Each line's first field, and the rest of it."""
    table: dict[str, str] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if fields := line.split(maxsplit=1):
            key, value = fields[0], "".join(fields[1:]).strip()
            if table.setdefault(key, value) != value:
                raise LexstressError(f"{path}: line {number}: {key} is listed twice")
    return table


def prepare(folder: Path, split: str = "train") -> Findings:
    entries, texts, speakers = (read_table(folder / n) for n in ("wav.scp", "text", "utt2spk"))
    segments, genders, ages = (
        read_table(folder / name) if (folder / name).exists() else {}
        for name in ("segments", "spk2gender", "spk2age")
    )
    listing = "segments" if segments else "wav.scp"
    tables = {listing: segments or entries, "text": texts, "utt2spk": speakers}
    for key in sorted({key for table in tables.values() for key in table}):
        try:
            for name, table in tables.items():
                if not table.get(key):
                    raise LexstressError(f"{folder / name}: nothing is listed for {key}")
            recording, start, end = _segment(folder, key, segments)
            if recording not in entries:
                raise LexstressError(f"{folder / 'wav.scp'}: nothing is listed for {recording}")
            audio = _audio_path(folder, recording, entries[recording])
        except LexstressError as error:
            yield Fault(str(error))
            continue
        speaker, age = speakers[key], ages.get(speakers[key], "")
        years = float(age) if re.fullmatch(r"\d+(\.\d+)?", age) else None
        gender = genders.get(speaker, "")[:1].lower() or None
        yield Utterance(key, speaker, audio, texts[key], split, start, end, gender, years)


def located(folder: Path, name: str) -> Path:
    """Kaldi's and lhotse's relative paths start from the recipe's root, some way above `folder`."""
    candidates = [base / name for base in (folder, *folder.absolute().parents, Path.cwd())]
    return next((path for path in candidates if path.exists()), candidates[0])


def _segment(folder: Path, key: str, segments: dict[str, str]) -> tuple[str, float, float | None]:
    try:
        recording, start, end = segments.get(key, f"{key} 0 -1").split()
        return recording, float(start), None if float(end) == -1 else float(end)
    except ValueError as error:
        cause = f"{key} needs a recording, a start and an end, with decimal points"
        raise LexstressError(f"{folder / 'segments'}: {cause}") from error


def _audio_path(folder: Path, recording: str, entry: str) -> Path:
    """A corpus is data, so a command in wav.scp is never run."""
    if not entry.endswith("|"):
        return located(folder, entry)
    try:
        words = shlex.split(entry[:-1])
    except ValueError:
        words = []
    for i, word in enumerate(words):
        if _DECODER.fullmatch(" ".join([*words[:i], "FILE", *words[i + 1 :]])):
            return located(folder, word)
    cause = "commands are not run; name the audio file, in any format"
    raise LexstressError(f"{folder / 'wav.scp'}: {recording}: {cause}")
