"""Our own commands, started as a user starts them."""

import csv
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from local.benchmark.bench import Bench
from local.benchmark.processes import LEXSTRESS, Cost, from_checkout, run_command
from stress.errors import LexstressError
from stress.recipe.training.adapt.command import WORSE

# The paper's method alone.
_RECIPE = '[classifiers]\nmethods = ["raw4"]\n'


def model_option(bench: Bench) -> list[object]:
    return ["--model", bench.model] if bench.model else []


def score(bench: Bench, *arguments: object, nj: int = 1) -> Cost:
    """Run `lexstress score` on `nj` cores."""
    words = [*LEXSTRESS, "score", *arguments, *model_option(bench)]
    return run_command(words, bench.work / "log/score.log", nj)


def score_earlier(bench: Bench, checkout: Path, *arguments: object) -> Cost:
    """Run another checkout's `lexstress score` on one core, with its own shipped model."""
    words, log = [*LEXSTRESS, "score", *arguments], bench.work / "log/score_earlier.log"
    return run_command(words, log, 1, from_checkout(checkout))


def align(bench: Bench, corpus: Path, out: Path) -> Cost:
    """Run `lexstress align` on one core."""
    words = [*LEXSTRESS, "align", corpus, "--out", out, "--nj", 1, *model_option(bench)]
    return run_command(words, bench.work / "log/align.log", 1)


def adapt(bench: Bench, *arguments: object) -> Cost:
    """Run `local/adapt.sh`. It has done its work even if it finds the new model worse."""
    nj = bench.jobs.nj
    words = [_script(bench, "local/adapt.sh"), *arguments, "--nj", nj, *model_option(bench)]
    return run_command(words, bench.work / "log/adapt.log", nj, good_statuses=(0, WORSE))


@contextmanager
def serving(
    command: str, *arguments: object, checkout: Path | None = None
) -> Iterator[tuple[str, int]]:
    """Run `lexstress serve` or `review` for the block. Yield its host:port, and its process id."""
    words = [*LEXSTRESS, command, *map(str, arguments), "--port", "0", "--no-browser"]
    environment = os.environ | from_checkout(checkout)
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            assert server.stdout
            if not (address := re.search(r"http://([\d.]+:\d+)", server.stdout.readline())):
                raise LexstressError(f"lexstress {command} did not start")
            yield address[1], server.pid
        finally:
            server.terminate()


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@dataclass(frozen=True)
class Recipe:
    """`run.sh` on a folder of audio and text files."""

    bench: Bench
    corpus: Path
    exp: Path
    settings: tuple[str, ...] = ()

    def run(self, first: int | None, last: int, nj: int) -> Cost:
        """Run stage `first` again, and the later ones that are not current. None forces none."""
        recipe = self.exp / "timed"
        recipe.mkdir(parents=True, exist_ok=True)
        (recipe / "recipe.toml").write_text(_RECIPE)
        words: list[object] = [_script(self.bench, "run.sh"), recipe, "--corpus", self.corpus]
        words += ["--exp", self.exp, "--nj", nj, "--stop-stage", last]
        words += [] if first is None else ["--stage", first]
        words += [word for setting in self.settings for word in ("--set", setting)]
        return run_command(words, self.bench.work / "log/recipe.log", nj)


def _script(bench: Bench, name: str) -> Path:
    """Return a script of the checkout that holds the settings' folder."""
    script = bench.conf.resolve().parent / name
    if not script.is_file():
        raise LexstressError(f"{script}: not found; --conf must be a checkout's conf folder")
    return script
