"""Vowel boundaries against TIMIT's hand-placed ones, beside the peers and with no transcript."""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from local.benchmark.bench import Bench
from local.benchmark.peers.mfa import Mfa, add_mfa_argument
from local.benchmark.peers.sphinx import sphinx_vowels
from local.benchmark.report import Table
from local.benchmark.scoring import score_all
from local.benchmark.vowels import (
    TOLERANCE,
    count_matches,
    edge_errors,
    edge_score,
    hand_placed,
    neighbours,
)
from stress.align.aligner import DESCRIPTION, Aligner
from stress.align.alignment import all_syllables
from stress.corpus.layouts.timit import Sentence, read_sentences
from stress.corpus.utterances import Fault, Utterance
from stress.errors import LexstressError
from stress.lexicon.dictionary import Lexicon
from stress.recipe.evaluate.markdown import percent
from stress.sound.pitch import Span

PARTS = ("edges", "no-transcript")
# For each of the peer's training schedules, its rows and their options. The first is as released.
_MFA_ROWS: dict[str, dict[str, dict[str, bool]]] = {
    "matched": {
        "our GMMs' schedule": {},
        "our GMMs' schedule, fine-tuned": {"mended": True, "fine_tune": True},
    },
    "own": {
        "its own schedule, in one pass": {},
        "its own schedule, adapted to each speaker": {"mended": True},
        "its own schedule, adapted and fine-tuned": {"mended": True, "fine_tune": True},
    },
}
_DIALECTS = {"dev": (1, 3), "test": (5, 7)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sphinx", action="store_true", help="also measure PocketSphinx")
    add_mfa_argument(parser)
    parser.add_argument(
        "--mfa-schedules",
        nargs="+",
        choices=_MFA_ROWS,
        default=list(_MFA_ROWS),
        help="train the peer with our GMMs' stages and sizes, its own default ones, or both (both)",
    )
    parser.add_argument(
        "--beside", type=Path, nargs="+", default=[], metavar="DIR", help="more aligner folders"
    )
    parser.add_argument(
        "--breakdown", action="store_true", help="signed errors by the neighbouring phone"
    )


def measure(bench: Bench, args: argparse.Namespace) -> Iterator[Table]:
    """`bench.model` may be a bare aligner folder, which gives the edges alone."""
    sentences = _sentences(bench)
    utterances = [sentence.utterance(bench.split) for sentence in sentences]
    truth = [hand_placed(sentence) for sentence in sentences]
    bare = bench.model if bench.model and (bench.model / DESCRIPTION).exists() else None
    if "edges" in args.only:
        found = {"lexstress": _aligned(bare, utterances) if bare else _scored(bench, utterances)}
        for folder in args.beside:
            found[f"lexstress, {folder.name}"] = _aligned(folder, utterances)
        if args.sphinx:
            found["PocketSphinx"] = list(map(sphinx_vowels, utterances))
        for schedule in args.mfa_schedules if args.mfa else ():
            for row, options in _MFA_ROWS[schedule].items():
                peer = Mfa(bench, args.mfa, own_schedule=schedule == "own", **options)
                found[f"Montreal Forced Aligner, {row}"] = peer.vowels(utterances)
        errors = {name: list(map(edge_errors, truth, own)) for name, own in found.items()}
        dialects = " and ".join(f"DR{number}" for number in _DIALECTS[bench.split])
        yield _edges(f"Vowel edges, TIMIT {dialects}", errors)
        if len(errors) > 1:
            common = [i for i in range(len(truth)) if all(len(e[i]) for e in errors.values())]
            shared = {name: [own[i] for i in common] for name, own in errors.items()}
            yield _edges("The same, where every aligner's vowel count agrees", shared)
        if args.breakdown:
            yield _breakdown(sentences, errors["lexstress"])
    if "no-transcript" in args.only and not bare:
        yield _no_transcript(truth, _scored(bench, [replace(u, text="") for u in utterances]))


def _sentences(bench: Bench) -> list[Sentence]:
    sentences = []
    for found in read_sentences(bench.corpora / "TIMIT"):
        if isinstance(found, Fault):
            raise LexstressError(found.message)
        if found.dialect in _DIALECTS[bench.split]:
            sentences.append(found)
    return bench.sample(sentences, lambda sentence: sentence.speaker + sentence.name)


def _scored(bench: Bench, utterances: Sequence[Utterance]) -> list[list[Span]]:
    return [
        [(s.vowel_start, s.vowel_end) for word in trial.words for s in word.syllables]
        for trial in score_all(bench, utterances)
    ]


def _aligned(folder: Path, utterances: Sequence[Utterance]) -> list[list[Span]]:
    aligner, lexicon, found = Aligner.load(folder), Lexicon(), []
    for utterance in utterances:
        try:
            alignment = aligner.align(utterance.recording(), lexicon.words(utterance.text))
        except LexstressError:
            alignment = []
        found.append([syllable.vowel_span for syllable in all_syllables(alignment)])
    return found


def _edges(title: str, errors: Mapping[str, Sequence[np.ndarray]]) -> Table:
    header = ["Aligner", "Utterances", "Counts agree, %", "Vowels", "Within 20 ms, %"]
    table = Table(title, [*header, "Mean error, ms", "Duration error, ms"])
    for name, own in errors.items():
        score = edge_score(own)
        counts = [score.utterances, percent(score.agreeing), score.vowels, percent(score.within)]
        table.add([name, *counts, _ms(score.error), _ms(score.duration_error)], asdict(score))
    table.note = "Targets: counts agree 70%, within 20 ms 85%, errors of 12 ms and 15.8 ms."
    return table


def _breakdown(sentences: Sequence[Sentence], errors: Sequence[np.ndarray]) -> Table:
    grouped = defaultdict(list)
    for sentence, own in zip(sentences, errors, strict=True):
        for (before, after), (start, end) in zip(neighbours(sentence), own, strict=False):
            grouped["start, after", before].append(start)
            grouped["end, before", after].append(end)
    header = ["Edge", "Neighbour", "n", "Median, ms", "Mean, ms", "Absolute, ms", "Within 20 ms, %"]
    table = Table("Signed error by neighbouring phone", header, 2, "Positive is late.")
    for edge, late in sorted(grouped.items(), reverse=True):
        seconds = {"median": np.median(late), "mean": np.mean(late), "error": np.abs(late).mean()}
        within = float(np.mean(np.abs(late) <= TOLERANCE))
        cells = [*edge, len(late), *map(_ms, seconds.values()), percent(within)]
        table.add(cells, seconds | {"n": len(late), "within": within})
    return table


def _no_transcript(truth: Sequence[list[Span]], found: Sequence[list[Span]]) -> Table:
    matched = sum(map(count_matches, truth, found))
    vowels, guesses = sum(map(len, truth)), sum(map(len, found))
    recall, false = matched / vowels, 1 - matched / guesses if guesses else None
    header = ["Finder", "Vowels", "Nuclei marked", "Vowels found, %", "False, %"]
    table = Table("Vowels found with no transcript", header, note="Targets: 90% and 10%.")
    table.add(
        ["lexstress", vowels, guesses, percent(recall), percent(false)],
        {"vowels": vowels, "marked": guesses, "recall": recall, "false": false},
    )
    return table


def _ms(seconds: float | None) -> str:
    return "-" if seconds is None else f"{1000 * seconds:.1f}"
