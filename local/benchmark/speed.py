"""Our speed beside the Montreal Forced Aligner's, and Kaldi's programs with Praat."""

import argparse
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from local.benchmark import commands, latency
from local.benchmark.bench import Bench
from local.benchmark.command import positive
from local.benchmark.inputs import encode, sentences, write_corpus, write_sheet
from local.benchmark.peers import kaldi
from local.benchmark.peers.mfa import Mfa, add_mfa_argument
from local.benchmark.processes import Cost
from local.benchmark.report import Table
from local.benchmark.sets.recorded import keywords
from stress.corpus.utterances import Utterance
from stress.errors import LexstressError

PARTS = ("sheet", "align", "flac", "m4a", "words", "cold", "warm", "training", "features", "nj")
_COLD_RUNS = 5
_WARM_WORDS = 100
_TRAIN_ON_ALL = ("split.proportions.dev=0", "split.proportions.test=0")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_mfa_argument(parser)
    add = parser.add_argument
    add("--minutes", type=float, default=160, help="of speech (%(default)s)")
    add("--runs", type=positive, default=3, help="of each sheet and corpus (%(default)s)")
    add("--own-schedule", action="store_true", help="also time the peer's default-trained model")
    add("--earlier", type=Path, metavar="DIR", help="a release's checkout, for cold and warm")


def measure(bench: Bench, args: argparse.Namespace) -> Iterator[Table]:
    header = ["Job", "Peer", "Ours, s", "Peer, s", "Times as fast", "Target"]
    header += ["Ours, CPU s", "Peer, CPU s", "Ours, MB", "Peer, MB", "Aligned"]
    table = Table("Speed beside the peers", header, 2)
    table.note = (
        "Wall-clock time of whole commands, each held to one core unless the row says otherwise. "
        "Memory is the peak resident size of all of a command's processes together. "
        "Aligned counts the recordings that we, and then the peer, aligned."
    )
    if args.earlier and not (args.earlier / "stress/cli.py").is_file():
        raise LexstressError(f"{args.earlier}: not a checkout of lexstress")
    peers = {"mfa align": Mfa(bench, args.mfa)} if args.mfa else {}
    if args.mfa and args.own_schedule:
        peers["mfa align, its own schedule"] = Mfa(bench, args.mfa, own_schedule=True)
    bench.work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".speed.", dir=bench.work) as scratch:
        race = _Race(bench, peers, args.earlier, args.minutes, args.runs, Path(scratch))
        parts: dict[str, Callable[[], Iterator[_Row]]] = {
            "sheet": race.sheet,
            "align": race.alignment,
            "flac": partial(race.sheet_in_format, ".flac"),
            "m4a": partial(race.sheet_in_format, ".m4a"),
            "words": race.sheet_of_words,
            "cold": race.cold_start,
            "training": race.training,
            "features": race.features,
            "nj": race.two_jobs,
        }
        for row in (row for part, rows in parts.items() if part in args.only for row in rows()):
            row.add_to(table)
        if table.rows:
            yield table
        if "warm" in args.only:
            yield race.warm()


class _Run(NamedTuple):
    cost: Cost
    aligned: int  # recordings


@dataclass(frozen=True)
class _Row:
    job: str
    ours: Cost
    peer: str
    theirs: Cost | None
    target: float | None
    aligned: tuple[int, ...] = ()  # recordings, by us and by the peer: failing is quick

    def add_to(self, table: Table) -> None:
        def both(field: str, decimals: int) -> list[str]:
            costs = self.ours, self.theirs
            return [f"{getattr(cost, field):.{decimals}f}" if cost else "-" for cost in costs]

        ratio = self.theirs.seconds / self.ours.seconds if self.theirs else None
        cells = [*both("seconds", 2), f"{ratio:.2f}" if ratio else "-", self.target or "-"]
        cells += [*both("cpu_seconds", 2), *both("total_mb", 0)]
        figures = {"ours": asdict(self.ours), "target": self.target, "aligned": self.aligned}
        if self.theirs:
            figures |= {"peer": asdict(self.theirs), "ratio": ratio}
        table.add([self.job, self.peer, *cells, ", ".join(map(str, self.aligned)) or "-"], figures)


@dataclass(frozen=True)
class _Speech:
    """The same WAV files, as a corpus for the peers and as a sheet for us."""

    corpus: Path
    sheet: Path
    seconds: float

    @classmethod
    def write(cls, corpus: Path, utterances: list[Utterance]) -> "_Speech":
        seconds = write_corpus(corpus, utterances)
        texts = sorted(corpus.glob("*/*.lab"))
        trials = [(text.with_suffix(".wav"), text.read_text("utf-8")) for text in texts]
        return cls(corpus, write_sheet(corpus.with_suffix(".csv"), trials), seconds)

    def __str__(self) -> str:
        return f"{self.seconds / 60:.0f} min"


@dataclass(frozen=True)
class _Race:
    """`peers` holds the Montreal Forced Aligner with each model, by the name for its row."""

    bench: Bench
    peers: dict[str, Mfa]
    earlier: Path | None
    minutes: float
    runs: int
    scratch: Path

    @property
    def mfa(self) -> Mfa | None:
        """The peer with the matched schedule."""
        return next(iter(self.peers.values()), None)

    @cached_property
    def words(self) -> list[Utterance]:
        said = keywords(self.bench, "computer") + keywords(self.bench, "jarvis")
        # As one speaker: the peer would be slowed by adapting to hundreds.
        return [replace(utterance, speaker="child") for utterance in said]

    def sheet(self) -> Iterator[_Row]:
        job = f"Score a sheet of sentences, {self._sentences}"
        return self._beside_mfa(job, self._sentences, self._score, 2)

    def alignment(self) -> Iterator[_Row]:
        job, target = f"lexstress align, {self._sentences}", 2 if self.minutes >= 600 else 2.5
        return self._beside_mfa(job, self._sentences, self._align, target)

    def sheet_in_format(self, suffix: str) -> Iterator[_Row]:
        """Time the sheet of sentences in another format, against the same sheet in WAV."""
        speech, folder = self._sentences, Path(tempfile.mkdtemp(dir=self.scratch))
        rows = commands.read_rows(speech.sheet)
        trials = [
            (encode(Path(row["audio"]), folder / f"{number}{suffix}"), row["text"])
            for number, row in enumerate(rows)
        ]
        copy = replace(speech, sheet=write_sheet(folder / "sheet.csv", trials))
        ours, wav = self._in_turns(partial(self._score, copy), partial(self._score, speech))
        job, counts = f"The sheet of sentences as {suffix[1:]}", (ours.aligned, wav.aligned)
        yield _Row(job, ours.cost, "the same as WAV", wav.cost, round(1 / 1.3, 2), counts)

    def sheet_of_words(self) -> Iterator[_Row]:
        job = f"Score a sheet of {len(self.words)} lone words"
        return self._beside_mfa(job, self._lone_words, self._score, 2)

    def cold_start(self) -> Iterator[_Row]:
        job, out = "One word from a cold start", self.scratch / "one.TextGrid"
        files = sorted(self._lone_words.corpus.glob("*/computer*.wav"))[:_COLD_RUNS]
        ours, earlier = [], []
        for audio in files:  # They take turns, so that a slow moment falls on both.
            ours.append(commands.score(self.bench, audio, "computer"))
            if self.earlier:
                earlier.append(commands.score_earlier(self.bench, self.earlier, audio, "computer"))
        mfa = self.mfa
        theirs = _median([mfa.align_one(audio, out) for audio in files]) if mfa else None
        yield _Row(job, _median(ours), "mfa align_one", theirs, 3)
        if self.earlier:
            yield _Row(job, _median(ours), self.earlier.resolve().name, _median(earlier), 1)

    def warm(self) -> Table:
        header = ["Through", "Words", "Median, ms", "95th percentile, ms", "Target, ms"]
        table, words = Table("One word, warm", header), self.words[: _WARM_WORDS + 1]
        checkouts: dict[str, Path | None] = {"": None}
        if self.earlier:
            checkouts[f", {self.earlier.resolve().name}"] = self.earlier
        for label, checkout in checkouts.items():
            out = Path(tempfile.mkdtemp(dir=self.scratch))
            variants = {
                "API": latency.by_api(self.bench, words, checkout),
                "server": latency.by_server(self.bench, words, out, checkout),
            }
            for variant, (_warming_up, *seconds) in variants.items():
                median, slow = 1000 * np.percentile(seconds, [50, 95])
                cells = [variant + label, len(seconds), f"{median:.1f}", f"{slow:.1f}", 50]
                table.add(cells, {"n": len(seconds), "median_ms": median, "p95_ms": slow})
        return table

    def training(self) -> Iterator[_Row]:
        speech, nj, model = self._sentences, self.bench.jobs.nj, self.scratch / "trained.zip"
        ours = self._trained
        theirs = (
            self.mfa.train(speech.corpus, speech.seconds / 3600, model, nj) if self.mfa else None
        )
        yield _Row(f"Train GMM-HMMs, {speech}, --nj {nj}", ours, "mfa train", theirs, 2)

    def features(self) -> Iterator[_Row]:
        self._trained  # noqa: B018  (the aligner that both use)
        ours, log = self._recipe.run(4, 5, nj=1), self.bench.work / "log/kaldi.log"
        corpus, gmm = self._sentences.corpus, self._recipe.exp / "gmm"
        theirs = kaldi.align_and_measure(corpus, gmm, self.scratch / "kaldi", log)
        job = f"Alignment and the paper's features, {self._sentences}"
        ctms = self._recipe.exp / "ali/phones.ctm", self.scratch / "kaldi/phones.ctm"
        aligned = (len({line.split()[0] for line in c.read_text().splitlines()}) for c in ctms)
        yield _Row(job, ours, "Kaldi and Praat", theirs, 2, tuple(aligned))

    def two_jobs(self) -> Iterator[_Row]:
        two, one = self._in_turns(*(partial(self._score, self._sentences, nj) for nj in (2, 1)))
        yield _Row("The sheet of sentences with --nj 2", two.cost, "--nj 1", one.cost, 1.85)

    @cached_property
    def _sentences(self) -> _Speech:
        said = [utterance for utterance, _ in sentences(self.bench, 60 * self.minutes)]
        return _Speech.write(self.scratch / "sentences", said)

    @cached_property
    def _lone_words(self) -> _Speech:
        return _Speech.write(self.scratch / "words", self.words)

    @cached_property
    def _recipe(self) -> commands.Recipe:
        corpus = self._sentences.corpus
        return commands.Recipe(self.bench, corpus, self.scratch / "exp", _TRAIN_ON_ALL)

    @cached_property
    def _trained(self) -> Cost:
        """Stages 0 to 4: `mfa train` too starts from the audio and ends by aligning it."""
        return self._recipe.run(0, 4, self.bench.jobs.nj)

    def _beside_mfa(
        self, job: str, speech: _Speech, our_command: Callable[[_Speech], _Run], target: float
    ) -> Iterator[_Row]:
        """Yield a row for each peer. The fastest comes first, and the target is against it."""
        by_peers = (partial(self._align_by, peer, speech) for peer in self.peers.values())
        ours, *theirs = self._in_turns(partial(our_command, speech), *by_peers)
        if not self.peers:
            yield _Row(job, ours.cost, "mfa align", None, target, (ours.aligned,))
        ranked = sorted(zip(self.peers, theirs, strict=True), key=lambda own: own[1].cost.seconds)
        for place, (name, peer) in enumerate(ranked):
            counts = ours.aligned, peer.aligned
            yield _Row(job, ours.cost, name, peer.cost, None if place else target, counts)

    def _in_turns(self, *jobs: Callable[[], _Run]) -> list[_Run]:
        """Return each job's median run. They take turns, as a shared machine's speed drifts."""
        rounds = [[job() for job in jobs] for _ in range(self.runs)]
        return [
            _Run(_median([run.cost for run in own]), min(run.aligned for run in own))
            for own in zip(*rounds, strict=True)
        ]

    def _align_by(self, peer: Mfa, speech: _Speech) -> _Run:
        out = Path(tempfile.mkdtemp(dir=self.scratch))
        cost = peer.align(speech.corpus, out)
        return _Run(cost, len(list(out.rglob("*.TextGrid"))))

    def _align(self, speech: _Speech) -> _Run:
        out = Path(tempfile.mkdtemp(dir=self.scratch))
        cost = commands.align(self.bench, speech.corpus, out)
        lines = (out / "words.ctm").read_text("utf-8").splitlines()
        return _Run(cost, len({line.split()[0] for line in lines}))

    def _score(self, speech: _Speech, nj: int = 1) -> _Run:
        out = Path(tempfile.mkdtemp(dir=self.scratch))
        cost = commands.score(self.bench, speech.sheet, "--out", out, "--nj", nj, nj=nj)
        return _Run(cost, len({row["row"] for row in commands.read_rows(out / "syllables.csv")}))


def _median(costs: Sequence[Cost]) -> Cost:
    return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]
