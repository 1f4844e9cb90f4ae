"""Words to practise: a sheet with a `text` column, or simply one word on each line."""

from dataclasses import dataclass
from pathlib import Path

from stress.errors import LexstressError
from stress.sheet.columns import PATTERN, field_of, has_field, records
from stress.sheet.table import read_tables

MAX_WORDS = 2_000


@dataclass(frozen=True)
class Prompt:
    text: str
    pattern: str = ""
    phones: str = ""
    set: str = ""
    picture: str = ""


def read_word_list(path: Path) -> list[Prompt]:
    if tables := read_tables(path, _is_header):
        prompts = [
            Prompt(**{name: " ".join(row.get(name, "").split()) for name in Prompt.__annotations__})
            for table in tables
            for row in records(path, table)
            if row["text"]
        ]
    else:
        tables = read_tables(path, any)
        prompts = [_from_line(path, row) for t in tables for row in (t.header, *t.rows)]
    if not prompts:
        raise LexstressError(f"{path}: holds no words")
    if len(prompts) > MAX_WORDS:
        raise LexstressError(f"{path}: more than the limit of {MAX_WORDS:,} words")
    return prompts


def _is_header(row: list[str]) -> bool:
    """Alone on its line, `target` is a word to practise."""
    known = [cell.lower() for cell in row if field_of(cell)]
    return has_field(row, "text") and (len(known) > 1 or known[0] in ("text", "word", "words"))


def _from_line(path: Path, row: list[str]) -> Prompt:
    """A word or a phrase, which its pattern may follow."""
    cells = [" ".join(cell.split()) for cell in row if cell]
    if len(cells) == 1:
        text, _, last = cells[0].rpartition(" ")
        cells = [text, last] if text and PATTERN.fullmatch(last) else cells
    if len(cells) > 2 or not all(map(PATTERN.fullmatch, cells[1:])):
        raise LexstressError(
            f"{path}: {', '.join(cells)!r} is not a word and a pattern; put one word on each line,"
            " or add a header row with a text column"
        )
    return Prompt(*cells)
