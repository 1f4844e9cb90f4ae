"""Stage 4's alignments on disk: a line of JSON for each utterance."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from stress.align.alignment import AlignedWord, Alignment, Phone, Syllable
from stress.errors import LexstressError
from stress.files import file_version, refuse_newer_format
from stress.lexicon.dictionary import Word
from stress.lexicon.phones import Pronunciation

ALIGNMENTS = "alignments.jsonl"
FORMAT = 1
_ID_FIRST = re.compile(rb'{"id":"[^"]*"(?=,"format":)')


def alignment_line(utterance: str, alignment: Alignment) -> str:
    """Return an utterance's line of alignments.jsonl."""
    words = [
        {
            "index": word.index,
            "text": word.word.text,
            "source": word.word.source,
            "variants": [[one.syllables, one.stress] for one in word.word.pronunciations],
            "said": word.word.pronunciations.index(word.pronunciation),
            "confidence": word.confidence,
            "syllables": [
                [s.index, [[p.label, p.start, p.end] for p in s.phones]] for s in word.syllables
            ],
        }
        for word in alignment
    ]
    line = {"id": utterance, "format": FORMAT, "words": words}
    return json.dumps(line, separators=(",", ":")) + "\n"


def read_alignments(folder: Path) -> Mapping[str, Alignment]:
    """Return the alignments by utterance id. The mapping is cheap to open and to send to a job."""
    return _StoredAlignments((folder / ALIGNMENTS).absolute())


class _StoredAlignments(Mapping[str, Alignment]):
    """Reads a line when asked, since a large corpus's alignments would take gigabytes."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._version = file_version(path)

    def __getitem__(self, utterance: str) -> Alignment:
        with self._path.open("rb") as lines:
            lines.seek(self._positions[utterance])
            line = lines.readline()
        try:
            stored = json.loads(line)
            refuse_newer_format(self._path, stored.get("format", FORMAT), FORMAT)
            return [_word(entry) for entry in stored["words"]]
        except (ValueError, LookupError, TypeError, StopIteration) as error:
            raise LexstressError(f"{self._path}: the line of {utterance} is damaged") from error

    def __contains__(self, utterance: object) -> bool:
        return utterance in self._positions

    def __iter__(self) -> Iterator[str]:
        return iter(self._positions)

    def __len__(self) -> int:
        return len(self._positions)

    @property
    def _positions(self) -> dict[str, int]:
        return _line_positions(self._path, self._version)


@cache
def _line_positions(path: Path, _version: object) -> dict[str, int]:
    positions, position = {}, 0
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            # Our own lines begin with the id, which saves reading the rest of them.
            head = _ID_FIRST.match(line)
            try:
                if line.strip():
                    positions[json.loads(head[0] + b"}" if head else line)["id"]] = position
            except (ValueError, LookupError, TypeError) as error:
                raise LexstressError(f"{path}: line {number} is not an alignment") from error
            position += len(line)
    return positions


def _word(entry: dict[str, Any]) -> AlignedWord:
    variants = tuple(Pronunciation(tuple(map(tuple, s)), stress) for s, stress in entry["variants"])
    syllables = tuple(
        Syllable.of(index, tuple(Phone(*phone) for phone in phones))
        for index, phones in entry["syllables"]
    )
    word = Word(entry["text"], variants, entry["source"])
    return AlignedWord(
        entry["index"], word, variants[entry["said"]], syllables, entry["confidence"]
    )
