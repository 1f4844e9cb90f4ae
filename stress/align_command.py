"""`lexstress align`: a corpus in; CTM files and TextGrids out."""

import re
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path

from stress.align.aligner import DESCRIPTION
from stress.align.corpus import AlignedUtterance, Failure, align_utterances, recording_textgrid
from stress.align.export import CTM_FILES, ctm_key
from stress.align.listing import list_corpus, recording_key
from stress.classify.model import ALIGNER, read_description
from stress.clinic.options import add_scorer_options
from stress.clinic.output import TEXTGRIDS, Output, open_output, unique_name
from stress.errors import LexstressError
from stress.jobs import Jobs, progress_bar, usable_cores
from stress.score.scorer import SHIPPED_MODEL

SEGMENTS = "segments"
FAILURES, DOUBTFUL, GUESSED = "failures.tsv", "doubtful.tsv", "guessed.tsv"
_TABLES = (*CTM_FILES.values(), SEGMENTS, FAILURES, DOUBTFUL, GUESSED)
_NOT_IN_A_NAME = re.compile(r'[<>:"\\|?*\x00-\x1f]|^\.+$')
_LONGEST_NAME = 200  # bytes in one part of a path, which leaves room for a number and a suffix


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "example: lexstress align data/train --out exp/train_ali"
    parser.add_argument(
        "corpus",
        type=Path,
        metavar="CORPUS",
        help="a Kaldi data directory, a folder of lhotse manifests, or a folder of audio files,"
        " each with a .txt, .lab or .TextGrid file of the same name",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="for the CTM files and TextGrids"
    )
    add_scorer_options(parser)
    parser.add_argument(
        "--nj",
        type=int,
        metavar="N",
        default=usable_cores(),
        help="processes (default: one for each core)",
    )


def run(args: Namespace) -> None:
    aligner = _aligner_folder(args.model or SHIPPED_MODEL)
    if (args.out / "wav.scp").exists():
        # Our `segments` would change what the directory means.
        raise LexstressError(f"{args.out}: is a Kaldi data directory; choose another --out")
    with (
        list_corpus(args.corpus) as listing,
        open_output(args.out) as output,
        ExitStack() as files,
        Jobs(min(args.nj, listing.count or 1), fork=True) as jobs,
        progress_bar(desc="align", total=listing.count, unit="utterance") as bar,
    ):
        writer = _Writer(output, files, bar.update)
        for fault in listing.faults:
            writer.fail(fault.utterance, "", fault.message)
        models = aligner, args.lexicon, args.accent
        results = align_utterances(listing, jobs, output.staging, *models)
        for _, together in groupby(results, lambda result: recording_key(result.utterance)):
            writer.add(together)
        writer.finish()
    print(writer.summary())


def _aligner_folder(model: Path) -> Path:
    if (model / DESCRIPTION).is_file():
        return model
    read_description(model)  # It says what is wrong with a folder that is no model.
    return model / ALIGNER


class _Writer:
    """Writes the results recording by recording, and keeps only counts of them."""

    def __init__(self, output: Output, files: ExitStack, on_result: Callable[[], object]) -> None:
        if any(name not in _TABLES and not name.startswith(TEXTGRIDS) for name in output.names):
            raise LexstressError(f"{output.folder}: holds scored results; choose another --out")
        output.claim(_TABLES)
        self._output, self._on_result = output, on_result
        self._files = {
            name: files.enter_context(
                output.stage(name).open("w", -1, "utf-8", "backslashreplace", "\n")
            )
            for name in _TABLES
        }
        self._textgrid_names: set[str] = set()
        self._guessed: dict[str, str] = {}
        self._first_failure = ""
        self._counts = Counter[str]()

    def add(self, results: Iterable[AlignedUtterance | Failure]) -> None:
        """Write what became of all the utterances of one recording."""
        aligned = []
        for result in results:
            if isinstance(result, Failure):
                self.fail(result.utterance.id, str(result.utterance.audio), result.cause)
            else:
                self._add_lines(result)
                aligned.append(result)
            self._on_result()
        if aligned:
            self._add_textgrid(aligned)

    def fail(self, utterance: str, audio: str, cause: str) -> None:
        self._row(FAILURES, ctm_key(utterance), audio, cause)
        self._first_failure = self._first_failure or ": ".join(filter(None, (audio, cause)))

    def finish(self) -> None:
        """Write the last table. If nothing was aligned, raise, so that earlier results stay."""
        if not self._counts[SEGMENTS]:
            count = self._counts[FAILURES]
            raise LexstressError(f"{self._first_failure} (none of {count} could be aligned)")
        for word, phones in sorted(self._guessed.items()):
            self._row(GUESSED, word, phones)
        self._textgrid_names.clear()  # Publishing many files needs the room.

    def summary(self) -> str:
        counts, folder = self._counts, self._output.folder
        total = counts[SEGMENTS] + counts[FAILURES]
        lines = [f"Aligned {counts[SEGMENTS]} of {total} utterances into {folder}"]
        for name, what in (
            (FAILURES, "Utterances that failed"),
            (DOUBTFUL, "Words whose times are doubtful"),
            (GUESSED, "Words whose pronunciation was guessed"),
            (TEXTGRIDS, "TextGrids that you changed, and that were kept"),
        ):
            if counts[name]:
                lines.append(f"{what}: {counts[name]}, in {folder / name}")
        return "\n".join(lines)

    def _add_lines(self, result: AlignedUtterance) -> None:
        key, recording = ctm_key(result.utterance.id), ctm_key(result.utterance.recording_id)
        for tier, lines in result.ctm.items():
            self._files[CTM_FILES[tier]].write(lines)
        end = result.offset + result.duration
        self._row(SEGMENTS, f"{key} {recording} {result.offset:.4f} {end:.4f}")
        for word in result.doubtful:
            self._row(DOUBTFUL, key, str(word.place + 1), word.text, word.reason)
        self._guessed |= result.guessed

    def _add_textgrid(self, aligned: list[AlignedUtterance]) -> None:
        parts = filter(None, aligned[0].utterance.recording_id.split("/"))
        stem = TEXTGRIDS + "/".join(map(_file_name, parts))
        name = unique_name(stem, ".TextGrid", self._textgrid_names)
        if self._output.is_users(name):
            self._counts[TEXTGRIDS] += 1
            return
        text = aligned[0].textgrid or recording_textgrid(aligned)
        self._output.stage(name).write_bytes(text.encode(errors="backslashreplace"))

    def _row(self, table: str, *cells: str) -> None:
        self._files[table].write("\t".join(re.sub("[\t\r\n]", " ", cell) for cell in cells) + "\n")
        self._counts[table] += 1


def _file_name(part: str) -> str:
    """A recording's id is the corpus's text, and must not lead out of the folder."""
    return (
        _NOT_IN_A_NAME.sub("_", part)
        .encode(errors="replace")[:_LONGEST_NAME]
        .decode(errors="ignore")
    )
