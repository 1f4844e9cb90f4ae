"""What a child's report may say of files, since their names and paths can tell of other children.

Nobody can list the names that must stay out, so a file's name is shown only if each of its words
is known to be harmless.
"""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from stress.corpus.folders import AUDIO_SUFFIXES
from stress.sheet.kinds import SHEET_SUFFIXES
from stress.sheet.trials import Trial

_PLAIN_WORDS = frozenset(
    """am at attempt audio baseline clip copy day file img item memo mov new pm post pre practice
    probe ptt rec record recording rep sample session sound take test track trial utt vid video
    visit voice week word zoom""".split()
)
_SUFFIXES = "|".join(
    map(re.escape, [*AUDIO_SUFFIXES, *SHEET_SUFFIXES, ".textgrid", ".txt", ".lab"])
)
_LEADING_FILE = re.compile(rf"^.*(?:{_SUFFIXES}): ", re.IGNORECASE | re.DOTALL)
_FILE_OR_PATH = re.compile(rf"\S(?:{_SUFFIXES})\b|[/\\][^/\\]+[/\\]\w", re.IGNORECASE)
_UNSAID = "a file could not be used; words.csv has the details"


@dataclass(frozen=True)
class FileLabel:
    """What a card calls its recording.

    Where the name is left out, `key` is its CRC-32, so that someone who knows the name can still
    search for it.
    """

    text: str
    key: int | None = None


class FileLabels:
    """Names the recordings of a sheet. Those whose names are left out are numbered by child."""

    def __init__(self, trials: Sequence[Trial]) -> None:
        self._speakers = {tuple(_words(name)) for name in {trial.speaker for trial in trials}}
        self._longest_name = max(map(len, self._speakers), default=0)
        self._numbers: dict[tuple[str, str], int] = {}
        counts: Counter[str] = Counter()
        for speaker, audio in dict.fromkeys((trial.speaker, trial.audio) for trial in trials):
            counts[speaker] += 1
            self._numbers[speaker, audio] = counts[speaker]

    def of(self, trial: Trial) -> FileLabel:
        name = re.split(r"[/\\]", trial.audio.strip('"'))[-1]
        stem, dot, suffix = name.rpartition(".")
        words = _words(stem if dot + suffix.lower() in AUDIO_SUFFIXES else name)
        if _is_harmless(words, trial) and not self._names_another(words, trial.speaker):
            return FileLabel(name)
        number = self._numbers[trial.speaker, trial.audio]
        return FileLabel(f"recording {number}", zlib.crc32(" ".join(words).encode()))

    def _names_another(self, words: list[str], speaker: str) -> bool:
        """An id such as 40124 or C02 is made of harmless words."""
        runs = {
            tuple(words[start : start + length])
            for start in range(len(words))
            for length in range(1, self._longest_name + 1)
        }
        return bool((runs & self._speakers) - {tuple(_words(speaker))})


def without_files(reason: str, trial: Trial) -> str:
    """Return a reason, such as why a trial is unscorable, with no file's name or path."""
    if not reason:
        return ""
    for name in (str(trial.path), trial.audio):
        if name:
            reason = reason.rpartition(f"{name}: ")[2]
    reason = _LEADING_FILE.sub("", reason)
    return _UNSAID if _FILE_OR_PATH.search(reason) else reason


def _is_harmless(words: list[str], trial: Trial) -> bool:
    known = (trial.text, trial.speaker, trial.date, trial.phase, trial.word_set)
    unknown = [word for word in words if word not in _PLAIN_WORDS and not word.isdecimal()]
    own = set(_words(" ".join(known))) if unknown else set()
    return all(word in own or len(word) == 1 or not word.strip("sw") for word in unknown)


def _words(text: str) -> list[str]:
    """Split into runs of letters or of digits, without case or accents, as trials.js does."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))
    return re.findall(r"\d+|[^\W\d_]+", plain)
