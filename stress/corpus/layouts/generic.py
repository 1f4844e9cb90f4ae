from pathlib import Path

from stress.corpus.layouts import kaldi
from stress.corpus.utterances import Findings


def prepare(root: Path) -> Findings:
    yield from kaldi.prepare(root)
