"""The files of the recipe's lexicon folder, and which of their entries are the user's own.

Stage 1 lists every word twice: in lexicon.txt, which the user may edit, and in syllables.txt, which
says where each entry came from. A word whose lines differ between the two has been edited.
"""

import re
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from stress.files import read_text
from stress.lexicon.phones import Pronunciation

LEXICON = "lexicon.txt"
SYLLABLES = "syllables.txt"
USER_ENTRIES = "user.txt"  # a copy of the recipe's own lexicon.txt
EDITED = "edited"  # in syllables.txt, the source of an edit that stage 1 has carried over


def syllables_line(key: str, source: str, pronunciation: Pronunciation) -> str:
    """Return an entry's line in syllables.txt."""
    syllables = " . ".join(map(" ".join, pronunciation.syllables))
    return f"{key}\t{source}\t{pronunciation.stress}\t{syllables}"


def own_lines(folder: Path) -> list[tuple[Path, str]]:
    """Return each file that may hold the user's entries, with their text. A later file wins."""
    copied = folder / USER_ENTRIES
    files = [(copied, read_text(copied))] if copied.exists() else []
    return [*files, (folder / LEXICON, edited_lines(folder))]


def edited_lines(folder: Path) -> str:
    """Return lexicon.txt with the words that are as stage 1 wrote them left as blank lines.

    In a folder that stage 1 did not make, that is the whole file.
    """
    files = folder / LEXICON, folder / SYLLABLES
    return _edited(*(read_text(file) if file.exists() else "" for file in files))


@lru_cache(maxsize=1)  # Every shard of a stage asks, and a large vocabulary takes a second.
def _edited(lexicon: str, syllables: str) -> str:
    lines = [line.split() for line in lexicon.split("\n")]
    listed = defaultdict(list)
    for fields in filter(None, lines):
        listed[_key(fields)].append(fields[1:])
    written = _as_written(syllables)
    unedited = {key for key, phones in listed.items() if written.get(key) == phones}
    return "\n".join(" ".join(f) if f and _key(f) not in unedited else "" for f in lines)


def _key(fields: list[str]) -> str:
    """Return a line's word as stage 1 writes it. CMUdict numbers variants, as in "the(2)"."""
    return re.sub(r"\(\d+\)$", "", fields[0].lower())


def _as_written(listing: str) -> dict[str, list[list[str]]]:
    """Return the phones of each entry that stage 1 took from a dictionary or guessed."""
    written = defaultdict(list)
    for line in listing.split("\n"):
        if len(fields := line.split("\t")) == 4 and fields[1] != EDITED:
            key, _, stress, phones = fields
            syllables = tuple(tuple(syllable.split()) for syllable in phones.split(" . "))
            written[key].append(str(Pronunciation(syllables, stress)).split())
    return written
