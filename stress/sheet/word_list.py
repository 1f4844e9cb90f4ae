"""The words of a practice or a visit: a sheet with a `text` column, or a typed list."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

from stress.errors import LexstressError
from stress.files import read_text
from stress.lexicon.dictionary import cmudict_entries
from stress.lexicon.patterns import read_pattern
from stress.lexicon.spelling import lexicon_key
from stress.lexicon.targets import Target
from stress.sheet.columns import records
from stress.sheet.headers import field_of
from stress.sheet.kinds import WORKBOOK_SUFFIXES
from stress.sheet.table import Table, read_tables
from stress.sheet.typed_list import Entry, read_line, read_typed_list
from stress.sheet.understood import listed

if TYPE_CHECKING:
    from stress.score.scorer import Scorer

MAX_WORDS = 2_000
_MAX_LINES = 10 * MAX_WORDS
_MAX_NAMED = 5  # A message names this many words or headings, and counts the rest.


@dataclass(frozen=True)
class Prompt:
    """A word or phrase to say. Its first three fields are those of `Scorer.score`."""

    text: str
    pattern: str = ""
    phones: str = ""
    set: str = ""
    picture: str = ""


def read_word_list(path: Path) -> list[Prompt]:
    """Return a list's words in its order. Lines that are taken for headings are logged."""
    tables = read_tables(path, _is_header)
    if tables:
        entries = [entry for table in tables for entry in _sheet_entries(path, table)]
    else:
        entries = _typed_entries(path)
    if not entries:
        raise LexstressError(f"{path}: holds no words")
    if len(entries) > MAX_WORDS:
        raise _too_long(path)
    return [Prompt(**entry) for entry in entries]


def read_checked_list(path: Path, scorer: "Scorer") -> list[Prompt]:
    """Return a list's words `as_scored`. A list with a word that has no target is refused."""
    prompts = read_word_list(path)
    check_targets(path, scorer, prompts)
    return [as_scored(scorer, prompt) for prompt in prompts]


def check_targets(path: Path, scorer: "Scorer", prompts: Sequence[Prompt]) -> None:
    """Refuse the list if any word cannot be judged, naming all that have the first one's fault."""
    faulty: dict[str, list[str]] = {}
    for prompt in prompts:
        try:
            checked_targets(scorer, as_scored(scorer, prompt))
        except LexstressError as error:
            faulty.setdefault(str(error), []).append(prompt.text)
    for problem, texts in faulty.items():
        raise LexstressError(f"{path}: {listed(texts, _MAX_NAMED)}: {problem}")


def checked_targets(scorer: "Scorer", prompt: Prompt) -> list[Target]:
    """Return a target for each token of the text. Raise if a word of it cannot be judged."""
    targets = scorer.targets(prompt.text, prompt.pattern, prompt.phones)
    for target in [target for target in targets if target.word.pronunciations] or targets:
        if target.problem:
            raise LexstressError(target.problem)
    return targets


def as_scored(scorer: "Scorer", prompt: Prompt) -> Prompt:
    """Return the prompt in the form in which its stress can be judged.

    The scorer compares the syllables within a word. So a phrase becomes one word, as `ice-cream`,
    if it has one pattern for all its syllables, or if the dictionary knows it as a compound of
    monosyllables.
    """
    tokens = prompt.text.split()
    if len(tokens) < 2:
        return prompt
    words = [target.word for target in scorer.targets(prompt.text, None, prompt.phones)]
    if len(words) < 2 or not all(word.pronunciations for word in words):
        return prompt
    counts = [len(word.pronunciations[0].stress) for word in words]
    polysyllables = sum(count > 1 for count in counts)
    joined = replace(prompt, text="-".join(tokens), phones=prompt.phones.replace("|", " "))
    if not prompt.pattern:
        keys = (lexicon_key(joint.join(tokens)) for joint in ("-", ""))
        return joined if not polysyllables and any(map(cmudict_entries, keys)) else prompt
    pattern = read_pattern(prompt.pattern) or ""
    if polysyllables and len(prompt.pattern.split()) == len(tokens):
        return prompt  # Each word has its own pattern.
    if len(pattern) == sum(counts):
        return replace(joined, pattern=pattern)
    if pattern and polysyllables == 1:  # `teddy bear SW` is about teddy.
        return replace(prompt, pattern=" ".join(pattern if n > 1 else "-" for n in counts))
    return prompt


def _is_header(row: list[str]) -> bool:
    """A single cell is left to the typed list, whose lines may hold more than the word."""
    cells = [cell.lower() for cell in row if cell]
    known = [cell for cell in cells if field_of(cell)]
    if len(cells) < 2 or "text" not in map(field_of, row):
        return False
    return len(known) > 1 or known[0] in ("text", "word", "words")  # `target, SW` is an entry.


def _sheet_entries(path: Path, table: Table) -> list[Entry]:
    rows = [row for row in records(path, table) if any(map(str.isalnum, row["text"]))]
    if len(rows) > MAX_WORDS:
        raise _too_long(path)
    columns = {field.name: field.name for field in fields(Prompt)}
    if rows and "pattern" not in rows[0]:
        # A word list has no raters, so a column of patterns is the target under any name.
        columns["pattern"] = next((name for name in rows[0] if _holds_patterns(rows, name)), "")
    entries = []
    for row in rows:
        cells = {name: " ".join(row.get(column, "").split()) for name, column in columns.items()}
        try:
            typed = read_line(cells["text"])
        except LexstressError as error:
            raise LexstressError(f"{path}: {cells['text'][:60]!r}: {error}") from error
        entry = typed[0] if len(typed) == 1 else {"text": cells["text"]}
        entries.append(entry | {name: v for name, v in cells.items() if v and name != "text"})
    return entries


def _holds_patterns(rows: Sequence[dict[str, str]], column: str) -> bool:
    cells = [row[column] for row in rows if row[column]]
    patterns = [cell for cell in cells if not cell.isdigit() and len(read_pattern(cell) or "") > 1]
    return bool(patterns) and 2 * len(patterns) >= len(cells)


def _typed_entries(path: Path) -> list[Entry]:
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        lines = ["\t".join(row) for t in read_tables(path, any) for row in (t.header, *t.rows)]
    else:
        lines = read_text(path).split("\n")
    if lines and lines[0].startswith("{\\rtf"):
        raise LexstressError(f"{path}: this is rich text; save it as plain text")
    if len(lines) > _MAX_LINES:
        raise _too_long(path)
    try:
        entries, headings = read_typed_list(lines)
    except LexstressError as error:
        raise LexstressError(f"{path}: {error}") from error
    if headings:
        quoted = listed(map(repr, headings), _MAX_NAMED)
        logging.getLogger(__name__).warning("%s: read as headings, not words: %s", path, quoted)
    return entries


def _too_long(path: Path) -> LexstressError:
    return LexstressError(f"{path}: more than the limit of {MAX_WORDS:,} words")
