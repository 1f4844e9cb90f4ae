"""Uses an installed lexstress as its users do, and fails if it does not work. See check_wheel.sh.

usage: try_installed.py [COMPUTER.m4a KEYWORDS_FOLDER]
"""

import csv
import json
import pkgutil
import re
import shlex
import subprocess
import sys
import tempfile
from contextlib import chdir
from http.client import HTTPConnection
from importlib import import_module, metadata
from pathlib import Path

import stress

MAX_MEGABYTES = 420
SHEET_TRIALS = 20
FEWEST_CORRECT = 16


def main(*real_speech: Path) -> None:
    assert Path(stress.__file__).is_relative_to(sys.prefix), stress.__file__
    for module in pkgutil.walk_packages(stress.__path__, "stress."):
        import_module(module.name)
    megabytes = int(subprocess.check_output(["du", "-sm", sys.prefix]).split()[0])
    print(f"Python {sys.version.split()[0]}, PyAV {metadata.version('av')}: {megabytes} MB")
    assert megabytes <= MAX_MEGABYTES, f"the virtual environment is over {MAX_MEGABYTES} MB"
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        try_the_sample()
        if real_speech:
            try_real_speech(*real_speech)


def try_the_sample() -> None:
    """Run the commands that `lexstress sample` suggests."""
    for arguments in re.findall(r"^ +lexstress (.+)", lexstress("sample", "demo"), re.MULTILINE):
        lexstress(*shlex.split(arguments))
    assert Path("results/report.html").is_file()
    assert "correct" in verdicts(Path("visit-results"))
    assert "banana" in Path("aligned/words.ctm").read_text()
    check_correct(Path("demo/banana.wav"), "banana")


def try_real_speech(m4a: Path, keywords: Path) -> None:
    check_correct(m4a, "computer")
    recordings = sorted((keywords / "computer").glob("*.wav"))[:SHEET_TRIALS]
    with Path("real.csv").open("w", newline="") as sheet:
        csv.writer(sheet).writerows([("audio", "text"), *((r, "computer") for r in recordings)])
    lexstress("score", "real.csv", "--out", "real", "--nj", "2")
    correct = verdicts(Path("real")).count("correct")
    print(f"{correct} of a sheet's {SHEET_TRIALS} real recordings are correct")
    assert correct >= FEWEST_CORRECT


def check_correct(audio: Path, word: str) -> None:
    """Require the verdict `correct`, and the same answer from the command and the server."""
    printed = json.loads(lexstress("score", audio, word, "--json"))
    assert [result["verdict"] for result in printed["words"]] == ["correct"], printed
    assert scored_by_server(audio, word) == printed


def lexstress(*words: str | Path) -> str:
    """Return what the command prints. It must succeed, and no library may warn its user."""
    done = subprocess.run(["lexstress", *words], capture_output=True, text=True)
    assert not done.returncode and "Warning" not in done.stderr, done.stderr
    return done.stdout


def scored_by_server(audio: Path, word: str) -> object:
    command = ["lexstress", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            addresses = (re.search(r"127\.0\.0\.1:\d+", line) for line in server.stdout or ())
            connection = HTTPConnection(next(filter(None, addresses))[0], timeout=120)
            connection.request("POST", f"/api/score?text={word}", audio.read_bytes())
            return json.load(connection.getresponse())
        finally:
            server.kill()


def verdicts(results: Path) -> list[str]:
    with (results / "words.csv").open(encoding="utf-8") as words:
        return [row["verdict"] for row in csv.DictReader(words)]


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
