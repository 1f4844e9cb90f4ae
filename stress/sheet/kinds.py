"""Which kind of input a path is. Scoring one word imports this, so it must stay light."""

from pathlib import Path

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SHEET_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
# The files that may give a recording's words, in order of preference.
TEXT_SUFFIXES = (".textgrid", ".txt", ".lab", ".srt", ".vtt")


def is_trial_list(path: Path) -> bool:
    """Whether a path lists its own words, as a recording does not."""
    return path.is_dir() or path.suffix.lower() in (*SHEET_SUFFIXES, *TEXT_SUFFIXES)


def is_textgrid(path: Path) -> bool:
    return path.suffix.lower() == ".textgrid"


def has_intervals(path: Path) -> bool:
    """Whether a path is a TextGrid, subtitles or an Audacity label file."""
    if path.suffix.lower() not in TEXT_SUFFIXES:
        return False
    from stress.sheet.labels import read_labels

    return is_textgrid(path) or read_labels(path) is not None
