"""The options that `score` and `serve` share."""

from argparse import ArgumentParser
from pathlib import Path


def add_scorer_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model", type=Path, metavar="DIR", help="a model folder (default: the shipped model)"
    )
    parser.add_argument(
        "--lexicon",
        type=Path,
        metavar="FILE",
        help="your pronunciations: lines of word and ARPAbet",
    )
