"""Blocks of rows: what a title, a heading or a block's first row says holds for the whole block."""

import re
from collections.abc import Sequence
from itertools import pairwise

from stress.errors import LexstressError
from stress.sheet.drafts import Draft
from stress.sheet.headers import field_of
from stress.sheet.table import Row
from stress.sheet.values import keyword

SHARED = ("speaker", "date", "age", "phase", "set")
_DITTO_MARKS = {'"', "''", "〃", "“", "”", "″", "„", "^", "↑"}
_DITTO = _DITTO_MARKS | {"ditto", "same", "as above", "same as above"}
_LABEL = re.compile(
    r"\b((?:(?:child|client|patient|participant|first|session|visit)(?:['’]s)? )?\w+"
    r"(?: of \w+)?(?: ?\([^()]*\))?) ?: ?",
    re.IGNORECASE,
)
# Where the practice page saves an attempt when no child is named. Such a row is in no one's block.
_UNNAMED_ATTEMPT = re.compile(r"audio/\d{4}-\d\d-\d\d/\d{6}-")


def labelled_values(row: Row) -> dict[str, str]:
    """Return what a row such as `Child: Maya, Date: 2 March 2026` says, by role."""
    cells = [cell for cell in row if cell]
    if len(cells) == 2 and field_of(cells[0]) in SHARED and not field_of(cells[1]):
        cells[0] = cells[0].rstrip(": ") + ":"
    text = " | ".join(cells)
    labels = [label for label in _LABEL.finditer(text) if not label[1].isdigit()]
    values: dict[str, str] = {}
    for label, end in zip(labels, [*(m.start() for m in labels[1:]), len(text)], strict=False):
        value = text[label.end() : end].strip(" |").partition(" | ")[0].strip(" ,;_")
        # In `Therapist name: Jo`, the name is not the child's.
        before = text[: label.start()].rpartition("|")[2]
        role = field_of(label[1]) if ":" in before else field_of(before + label[1])
        if role in SHARED and value:
            values.setdefault(role, value)
    return values


def fill_down(drafts: Sequence[Draft]) -> None:
    """Repeat a child, date, age, phase, set or long recording in the empty cells below it."""
    for above, draft in pairwise(drafts):
        for name in (*SHARED, "audio", "text", "pattern"):
            if draft.cells.get(name, "").lower() in (_DITTO_MARKS if name == "text" else _DITTO):
                draft.cells[name] = above.cells.get(name, "")
        if not draft.cells.get("audio") and draft.start is not None and above.start is not None:
            draft.cells["audio"] = above.cells.get("audio", "")
    drafts = [draft for draft in drafts if not _UNNAMED_ATTEMPT.match(draft.cells.get("audio", ""))]
    _fill_children(drafts)
    dates_span_children = not _dates_change_within_a_child(drafts)
    for role in SHARED[1:]:
        if role in ("phase", "set") and not _typed_once_a_block(drafts, role):
            continue
        for above, draft in pairwise(drafts):
            crosses = role == "set" or (role != "age" and dates_span_children)
            if not draft.cells.get(role, "?") and (crosses or _same_child(above, draft)):
                draft.cells[role] = above.cells.get(role, "")


def _fill_children(drafts: Sequence[Draft]) -> None:
    typed = [keyword(draft.cells.get("speaker", "")) for draft in drafts]
    named = [i for i, child in enumerate(typed) if child]
    several = len(set(typed) - {""}) > 1
    for above, below in pairwise([*named, len(drafts)]):
        gap = drafts[above + 1 : below]
        if gap and several and not typed[0]:
            raise LexstressError(
                f"{drafts[0].place}: names no child, so it is unclear where each child's rows"
                " begin; type the child on the first row of each block"
            )
        between_two = below < len(drafts) and typed[below] != typed[above]
        # Someone who types the child on every row has left this one out by mistake.
        forgotten = between_two and len(gap) == 1 and above > 0 and typed[above - 1] == typed[above]
        for draft in gap:
            owner = drafts[above]
            if (
                between_two
                and _filed_under(draft, drafts[below])
                and not _filed_under(draft, owner)
            ):
                owner = drafts[below]
            elif forgotten and not _filed_under(draft, owner):
                draft.fault = "the row names no child, and lies between two children's rows"
                continue
            draft.cells["speaker"] = owner.cells["speaker"]


def _filed_under(draft: Draft, other: Draft) -> bool:
    """Whether a row's file or folder is named after the child of another row."""
    child = re.escape(keyword(other.cells["speaker"]))
    path = keyword(draft.cells.get("audio", ""))
    named = re.compile(rf"(?<![^\W_]){child}(?![^\W_])")
    is_the_word = named.search(keyword(draft.cells.get("text", "")))  # daisy.wav is not Daisy's
    return len(child) > 1 and bool(named.search(path)) and not is_the_word


def _dates_change_within_a_child(drafts: Sequence[Draft]) -> bool:
    """Whether each child has a run of dates, as against each date having a run of children."""
    date = ""
    for above, draft in pairwise(drafts):
        date = above.cells.get("date") or date
        if date and draft.cells.get("date") not in (None, "", date) and _same_child(above, draft):
            return True
    return False


def _typed_once_a_block(drafts: Sequence[Draft], role: str) -> bool:
    """Whether empty cells continue a block. A label that is typed again marks only its own rows."""
    typed = [draft for draft in drafts if draft.cells.get(role)]
    labels = [[keyword(d.cells.get(name, "")) for name in (role, "speaker", "date")] for d in typed]
    repeated = any(above == below for above, below in pairwise(labels))
    # Where only treated words are marked, the empty cells are the other set.
    return not repeated and (role != "set" or len({label[0] for label in labels}) > 1)


def _same_child(above: Draft, draft: Draft) -> bool:
    return keyword(above.cells.get("speaker", "")) == keyword(draft.cells.get("speaker", ""))
