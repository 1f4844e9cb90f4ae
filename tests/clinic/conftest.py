import csv
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from stress.cli import main
from stress.recipe.data.synthesiser import EspeakVoice
from stress.sound.audio import RATE, write_wav
from tests.browsers import *  # noqa: F403


@dataclass
class Ran:
    status: int
    out: str
    err: str


@pytest.fixture
def lexstress(capfd):
    """The command, in this process."""

    def run(*words):
        capfd.readouterr()
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return Ran(status, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def say():
    """Synthetic speech, the same whichever tests ran before."""
    return cache(lambda text: EspeakVoice("f3").say(text.split()))


@pytest.fixture
def record(tmp_path, say):
    def record(name, sound):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_wav(path, say(sound) if isinstance(sound, str) else sound)
        return path

    return record


@pytest.fixture
def record_in_turn(record, say):
    """A recording of these words, one in every two seconds."""

    def record_in_turn(name, *words):
        said = [np.pad(say(word), (0, 2 * RATE - len(say(word)))) for word in words]
        return record(name, np.concatenate(said))

    return record_in_turn


@pytest.fixture
def written_by_0_2_0(tmp_path):
    """What version 0.2.0 really left in `tmp_path`, from synthetic speech.

    sheets/trials.csv lists banana, canoe and giraffe in ../audio/visit.flac, where "tiger" is said
    for canoe. It was scored into results/, banana's second vowel was ended at 0.5591 s in Praat,
    and it was scored again.
    """
    shutil.unpack_archive(Path(__file__).parent / "written_by_0.2.0.zip", tmp_path)
    return tmp_path / "sheets/trials.csv"


@pytest.fixture
def sheet_of(tmp_path):
    def write(header, *rows):
        with (tmp_path / "trials.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header.split(","), *rows])
        return tmp_path / "trials.csv"

    return write


@dataclass
class Results:
    folder: Path
    ran: Ran

    def table(self, name):
        with (self.folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    @property
    def words(self):
        return self.table("words")

    @property
    def syllables(self):
        return self.table("syllables")


@pytest.fixture
def score(lexstress, tmp_path):
    """`lexstress score ... --out`, which must succeed."""

    def score(*words, out="out", nj=1):
        ran = lexstress("score", *words, "--out", tmp_path / out, "--nj", nj)
        assert ran.status == 0, ran.err
        return Results(tmp_path / out, ran)

    return score


@pytest.fixture
def start():
    """The command as a process of its own, which is killed after the test."""
    started = []

    def start(*words, **options):
        command = [sys.executable, "-m", "stress.cli", *map(str, words)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, **pipes, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def _with_address(server):
    address = re.search(r"http://\S+", server.stdout.readline())
    assert address, server.stderr.read()
    return server, address[0]


@pytest.fixture
def serve(start, tmp_path):
    """Starts a server on a free loopback port, and returns its process and address."""
    options = "--out", tmp_path / "practice", "--port", 0, "--no-browser"
    return lambda *words: _with_address(start("serve", *words, *options))


@pytest.fixture
def to_review(score, record_in_turn, sheet_of):
    """The child says "tiger" for canoe, and the sheet lacks her last word."""
    record_in_turn("visit.wav", "banana", "tiger", "paper", "giraffe")
    words = enumerate(["banana", "canoe", "paper"])
    rows = [("visit.wav", word, 2 * i, 2 * i + 1.5, "<i>Zoë</i>") for i, word in words]
    return score(sheet_of("audio,text,start,end,speaker", *rows))


@pytest.fixture
def review(start):
    """Starts a review of a folder, and returns its process and address."""

    def review(folder, port=0):
        return _with_address(start("review", folder, "--port", port, "--no-browser"))

    return review
