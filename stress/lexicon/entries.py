"""Reading a lexicon file: on each line a word and its phones, in ARPAbet or IPA."""

import csv
import re
from itertools import dropwhile, product
from pathlib import Path

from stress.errors import LexstressError
from stress.lexicon.ipa import as_arpabet
from stress.lexicon.nonwords import is_non_word
from stress.lexicon.phones import CONSONANTS, WORD_POSITION, Pronunciation
from stress.lexicon.spelling import lexicon_key

_PHONES_HEADING = re.compile(
    r"\s*(phones|phonemes|arpabet|ipa|pronunciation|transcription)\s*", re.IGNORECASE
)
_WORD_HEADING = re.compile(r"\s*(words?|text|target|spelling)\s*", re.IGNORECASE)
# A spreadsheet's first lines, and the noise words of a Kaldi lexicon.
_NOT_AN_ENTRY = re.compile(
    rf"sep=|\w+ {_PHONES_HEADING.pattern}|\S+ (sil|sp|spn|nsn|lau|noise|oov)", re.IGNORECASE
)
_LINES_BEFORE_HEADER = 10
_PROBABILITY = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)


def read_entries(text: str, path: Path) -> dict[str, list[Pronunciation]]:
    """Return each word's pronunciations by its key. A repeated word is a variant.

    Probabilities between the word and its phones are passed over, and so are entries for noises
    and those with no vowel. `path` only names the file in a message.
    """
    entries: dict[str, list[Pronunciation]] = {}
    for number, line in enumerate(_word_and_phones(text.split("\n")), 1):
        fields = re.findall(r'[^\s,;"]+', re.sub("(#|^;;;).*", "", line))
        if not fields or is_non_word(fields[0]):
            continue
        word = re.sub(r"\(\d+\)$", "", fields[0])
        phones = [WORD_POSITION.sub("", f) for f in dropwhile(_PROBABILITY.fullmatch, fields[1:])]
        if _NOT_AN_ENTRY.fullmatch(" ".join([word, *phones])):
            continue
        try:
            variants = [as_arpabet(each) for each in re.split(r"(?<=/) (?=/)", " ".join(phones))]
            spoken = [Pronunciation.parse(each) for each in variants if not _is_consonants(each)]
        except LexstressError as error:
            raise LexstressError(f"{path}: line {number}: {error}") from error
        if spoken:
            entries.setdefault(lexicon_key(word), []).extend(spoken)
    return entries


def _word_and_phones(lines: list[str]) -> list[str]:
    """Return the lines of a table with a header as just those two columns, and others unchanged."""
    for (number, line), delimiter in product(enumerate(lines[:_LINES_BEFORE_HEADER]), ",;\t"):
        header = [cell.strip('"') for cell in line.split(delimiter)]
        columns = [
            next((place for place, cell in enumerate(header) if heading.fullmatch(cell)), -1)
            for heading in (_WORD_HEADING, _PHONES_HEADING)
        ]
        if min(columns) >= 0:
            rows = (next(csv.reader([row], delimiter=delimiter), []) for row in lines[number + 1 :])
            entries = (" ".join(row[c] for c in columns if c < len(row)) for row in rows)
            return [""] * (number + 1) + list(entries)
    return lines


def _is_consonants(arpabet: str) -> bool:
    return bool(arpabet) and set(arpabet.upper().split()) <= set(CONSONANTS)
