"""What every benchmark is given: the corpora, the model, and a folder for the sets it builds."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

from stress.corpus.layouts import librispeech, speechocean762
from stress.corpus.splits import shuffled, with_qualified_ids
from stress.corpus.utterances import Fault, Findings, Utterance
from stress.errors import LexstressError
from stress.jobs import Jobs
from stress.settings import Settings, load_settings

T = TypeVar("T")
_ID = attrgetter("id")


@dataclass
class Bench:
    """`split` is "dev" or "test". `limit` cuts each set to a sample of that many recordings."""

    corpora: Path
    work: Path
    split: str = "dev"
    model: Path | None = None
    limit: int | None = None
    conf: Path = Path("conf")
    jobs: Jobs = field(default_factory=Jobs)

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.conf)

    @cached_property
    def librispeech(self) -> list[Utterance]:
        return _whole(librispeech.prepare(self.corpora))

    @cached_property
    def speechocean(self) -> list[Utterance]:
        return _whole(speechocean762.prepare(self.corpora))

    @property
    def training(self) -> list[Utterance]:
        return [u for u in self.librispeech + self.speechocean if u.split == "train"]

    def sample(self, items: Sequence[T], name: Callable[[T], str] = _ID, most: int = 0) -> list[T]:
        """Return at most `most` and `limit` items, in order. A larger sample holds a smaller."""
        count = min(most or len(items), self.limit or len(items))
        kept = set(shuffled(map(name, items), 0)[:count])
        return [item for item in items if name(item) in kept]

    def at_most(self, count: int) -> int:
        """Return the size of a set that is to be built: `count`, or `limit` if that is less."""
        return min(count, self.limit or count)

    def sized(self, name: str) -> str:
        """Return the name for a set that is built no larger than `limit`."""
        return f"{name}.{self.limit}" if self.limit else name

    def built(self, name: str, make: Callable[[Path], object]) -> Path:
        """Return the folder `name` under `work`, which `make` fills unless an earlier run did."""
        folder = self.work / name
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            partial = Path(tempfile.mkdtemp(prefix=".partial.", dir=folder.parent))
            try:
                make(partial)
                if not folder.exists():  # another run may have finished first
                    partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
        return folder


def _whole(findings: Findings) -> list[Utterance]:
    """A figure from a corpus with parts missing would not compare with any other."""
    utterances = []
    for found in findings:
        if isinstance(found, Fault):
            raise LexstressError(found.message)
        if isinstance(found, Utterance):
            utterances.append(with_qualified_ids(found, found.corpus))
    return utterances
