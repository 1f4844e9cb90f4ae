"""A benchmark's tables, as Markdown to read and JSON to keep."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from stress.files import replacing
from stress.recipe.evaluate import markdown
from stress.recipe.evaluate.metrics import bootstrap

FORMAT = 1


@dataclass
class Table:
    """The first `labels` columns are text. `figures` holds each row's numbers, unrounded."""

    title: str
    header: Sequence[str]
    labels: int = 1
    note: str = ""
    rows: list[Sequence[object]] = field(default_factory=list)
    figures: dict[str, Mapping[str, Any]] = field(default_factory=dict)

    def add(self, cells: Sequence[object], figures: Mapping[str, Any]) -> None:
        self.rows.append(cells)
        self.figures[" / ".join(str(cell) for cell in cells[: self.labels] if cell)] = figures

    def __str__(self) -> str:
        body = markdown.table(self.header, self.rows, self.labels)
        return markdown.document(f"## {self.title}", body, self.note)


def rate(happened: Sequence[bool], speakers: Sequence[str]) -> dict[str, Any]:
    """n, the share of cases in which something happened, and its interval over speakers."""
    cases = np.array(happened, bool)
    return {
        "n": len(cases),
        "share": float(cases.mean()) if len(cases) else None,
        "interval": bootstrap(lambda drawn: cases[drawn].mean(), np.array(speakers)),
    }


def rate_cells(found: Mapping[str, Any]) -> list[object]:
    """Return a table's three cells for a `rate`."""
    return [found["n"], markdown.percent(found["share"]), markdown.interval(found)]


def publish(tables: Iterable[Table], stem: Path, run: Mapping[str, Any]) -> None:
    """Print each table as it comes, and keep them all as `stem`.md and `stem`.json."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    done = []
    for table in tables:
        print(table, flush=True)
        done.append(table)
    stored = {"format": FORMAT, "run": run, "tables": [asdict(table) for table in done]}
    texts = {".md": "\n".join(map(str, done)), ".json": json.dumps(stored, indent=1, default=str)}
    for suffix, text in texts.items():
        with replacing(stem.with_name(stem.name + suffix)) as partial:
            partial.write_text(text, "utf-8")
    print(f"Saved as {stem}.md and .json")
