"""The Montreal Forced Aligner, run as its users run it, from an environment of its own."""

import argparse
import json
import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from local.benchmark.bench import Bench
from local.benchmark.inputs import DICTIONARY, write_corpus
from local.benchmark.processes import Cost, run_command
from stress.corpus.tiers import read_tiers
from stress.corpus.utterances import Utterance
from stress.errors import LexstressError
from stress.sound.pitch import Span

_KINDS = {"monophone": "monophone", "triphone": "triphone", "lda_mllt": "lda"}
_MENDED = Path(__file__).with_name("mfa_mended.py")


def add_mfa_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--mfa", type=Path, metavar="DIR", help="the Montreal Forced Aligner's environment"
    )


@dataclass(frozen=True)
class Mfa:
    """With `own_schedule` it trains as it does by default, up to speaker-adaptive models.

    With `mended` it runs through mfa_mended.py, and so adapts such a model to each speaker.
    `fine_tune` needs that too, and moves each boundary in steps of 1 ms.
    """

    bench: Bench
    environment: Path
    own_schedule: bool = False
    mended: bool = False
    fine_tune: bool = False

    def model(self) -> Path:
        """An acoustic model trained on our training speakers. It is trained once and kept."""

        def make(folder: Path) -> None:
            with tempfile.TemporaryDirectory(dir=folder) as corpus:
                hours = write_corpus(Path(corpus), self.bench.training) / 3600
                self.train(Path(corpus), hours, folder / "model.zip", self.bench.jobs.nj)

        name = "mfa_model_own_schedule" if self.own_schedule else "mfa_model"
        return self.bench.built(name, make) / "model.zip"

    def train(self, corpus: Path, hours: float, model: Path, nj: int) -> Cost:
        """Train on its own schedule, or with our stages and sizes and its own iterations."""
        if self.own_schedule:
            return self._run(nj, "train", corpus, corpus / DICTIONARY, model, "-j", nj)
        utterances = len(list(corpus.glob("*/*.lab")))
        stages = []
        for ours in self.bench.settings["gmm"]["schedule"]:
            subset = round(utterances * ours["hours"] / hours) if ours["hours"] < hours else 0
            theirs = {"subset": subset, "max_gaussians": ours["gaussians"]}
            theirs |= {"num_leaves": ours["leaves"]} if "leaves" in ours else {}
            stages.append({_KINDS[ours["kind"]]: theirs})
        schedule = model.with_suffix(".yaml")
        schedule.write_text(json.dumps({"training": stages}))  # JSON is YAML
        options = ["--config_path", schedule, "-j", nj]
        return self._run(nj, "train", corpus, corpus / DICTIONARY, model, *options)

    def align(self, corpus: Path, out: Path) -> Cost:
        options = ["-j", 1, *(["--fine_tune"] if self.fine_tune else [])]
        return self._run(1, "align", corpus, corpus / DICTIONARY, self.model(), out, *options)

    def align_one(self, audio: Path, out: Path) -> Cost:
        """`audio` is a file of a folder made by `write_corpus`."""
        text, dictionary = audio.with_suffix(".lab"), audio.parent.parent / DICTIONARY
        return self._run(1, "align_one", audio, text, dictionary, self.model(), out)

    def vowels(self, utterances: Sequence[Utterance]) -> list[list[Span]]:
        """Each utterance's vowels; none if it was not aligned."""
        found: dict[str, list[Span]] = {}
        with tempfile.TemporaryDirectory() as scratch:
            corpus, out = Path(scratch, "corpus"), Path(scratch, "out")
            write_corpus(corpus, utterances)
            self.align(corpus, out)
            for path in out.glob("*/*.TextGrid"):
                phones = read_tiers(path)["phones"]
                found[path.stem] = [(a, b) for a, b, label in phones if label[-1].isdigit()]
        return [found.get(utterance.id, []) for utterance in utterances]

    def _run(self, cores: int, command: str, *arguments: object) -> Cost:
        programs = self.environment.absolute() / "bin"
        if not (programs / "mfa").exists():
            raise LexstressError(f"{programs}/mfa: not found; local/make_peers.sh installs it")
        mfa: list[object] = [programs / "mfa"]
        if self.mended and command == "align":
            mfa = [programs / "python", "-P", _MENDED]  # -P hides the modules beside that file.
        self.bench.work.mkdir(parents=True, exist_ok=True)
        # An empty root each time, or it would reuse the features and graphs of an earlier run.
        with tempfile.TemporaryDirectory(prefix=".mfa.", dir=self.bench.work.absolute()) as root:
            return run_command(
                [*mfa, command, *arguments],
                self.bench.work / f"log/mfa_{command}.log",
                cores,
                {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "MFA_ROOT_DIR": root},
            )
