"""`lexstress new-recipe egs/NAME`: the files of a recipe for a new corpus."""

import argparse
import re
from pathlib import Path

from stress.errors import LexstressError

_PREPARE = '''\
"""Reads a corpus of recordings listed in transcripts.tsv. Change it to fit yours."""

from pathlib import Path

from stress.corpus.utterances import Fault, Findings, Utterance
from stress.files import read_text


def prepare(root: Path) -> Findings:
    """`root` is --corpus. Stage 0 checks, splits and writes out whatever this yields."""
    listing = root / "transcripts.tsv"
    for number, line in enumerate(read_text(listing).split("\\n"), 1):
        fields = line.strip().split("\\t")
        if len(fields) == 3:
            audio, speaker, text = fields
            # Optional: split, start, end, gender, age, custom={"stress": [...]}.
            yield Utterance(id=audio, speaker=speaker, audio=root / audio, text=text)
        elif line.strip():
            yield Fault(f"{listing}: line {number}: needs a file, a speaker and a text, with tabs")
'''
_SETTINGS = """\
# Any setting of conf/ can be overridden here.

[split]
# Where the corpus names no development or test set, speakers are set aside in these proportions.
proportions = { train = 8, dev = 1, test = 1 }

[classifiers]
methods = ["raw4", "raw2"]
"""
_RUN = """\
#!/usr/bin/env bash
here=$(dirname "$0")
exec "$here/../../run.sh" "$here/." "$@"
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="the recipe's folder, such as egs/my_corpus")
    parser.add_argument(
        "--no-code",
        action="store_true",
        help="no prepare.py: for Kaldi directories, lhotse manifests, or audio with text files",
    )


def run(args: argparse.Namespace) -> None:
    folder: Path = args.folder
    if not re.fullmatch(r"\w[\w.-]*", folder.name):
        raise LexstressError(f"{folder}: name the recipe with letters, digits, - and _")
    if folder.exists():
        raise LexstressError(f"{folder}: exists already")
    folder.mkdir(parents=True)
    (folder / "recipe.toml").write_text(_SETTINGS)
    if not args.no_code:
        (folder / "prepare.py").write_text(_PREPARE)
    in_egs = folder.resolve().parent.name == "egs"
    if in_egs:
        (folder / "run.sh").write_text(_RUN)
        (folder / "run.sh").chmod(0o755)
    print(f"Made {', '.join(sorted(str(path) for path in folder.iterdir()))}")
    print(f"Next: ./run.sh {folder.name if in_egs else folder.absolute()} --corpus DIR")
