"""A few sentences that say what was read, so that a misreading can be seen."""

from collections import Counter
from collections.abc import Iterable, Sequence

from stress.sheet.drafts import Draft
from stress.sheet.hints import ORDERS
from stress.sheet.trials import Trial

_MOST_LISTED = 12

Read = Sequence[tuple[Trial, Draft]]


def summarise(read: Read, date_order: str) -> list[str]:
    """Return the children, visits and columns of these trials, and nothing of any others."""
    children = Counter(trial.speaker for trial, _ in read)
    if len(children) > 1:
        each = listed(f"{name or 'not named'} ({count})" for name, count in children.items())
        lines = [f"{counted(len(read), 'trial')} of {len(children)} children: {each}."]
    else:
        child = next(iter(children)) or "one child, who is not named"
        lines = [f"{counted(len(read), 'trial')} of {child}."]
    if visits := sorted({(trial.visit, trial.date) for trial, _ in read if trial.date}):
        order = f" (dates read {ORDERS[date_order][0]})" if date_order else ""
        lines.append(f"{counted(len(visits), 'visit')}: {listed(d for _, d in visits)}{order}.")
    else:
        lines.append("No dates, so one visit.")
    filled = dict.fromkeys(
        (name, draft.sources.get(name))
        for _, draft in read
        for name, cell in draft.cells.items()
        if cell
    )
    if sources := dict.fromkeys(source for _, source in filled if source):
        lines.append(f"Read as: {'; '.join(sources)}.")
    if carried := [name for name, source in filled if not source]:
        lines.append(f"Only carried along: {listed(map(repr, carried))}.")
    return lines


def cell_notes(read: Read) -> list[str]:
    """Return a sentence for each kind of unclear cell in these trials, with its first example."""
    examples: dict[str, str] = {}
    for trial, draft in read:
        for note, cell in draft.notes.items():
            examples.setdefault(
                note, f"{cell!r} in trial {trial.row}" if cell else f"trial {trial.row}"
            )
    counts = Counter(note for _, draft in read for note in draft.notes)
    return [
        f"{note} ({example}{f', and {counts[note] - 1} more' * (counts[note] > 1)})."
        for note, example in examples.items()
    ]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Iterable[str], most: int = _MOST_LISTED) -> str:
    """Return names with commas between them, or the first few and how many more there are."""
    every = list(names)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(every[:most]) + more
