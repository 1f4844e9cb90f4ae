import os
import shutil
import subprocess
from pathlib import Path

import pytest

from stress.checksums import checksum
from stress.corpus.folders import walk
from stress.recipe.__main__ import main
from stress.recipe.data.synthesiser import EspeakVoice
from stress.sound.audio import write_wav

SENTENCES = [
    "a yellow banana",
    "seven guitars in the garden",
    "the elephant enjoyed her popcorn",
    "we watched a baseball machine",
    "my family chose the giraffe",
    "put your rabbit behind the volcano",
    "she found a helicopter today",
    "thunder surprised the judge",
]


@pytest.fixture(scope="session")
def sentences():
    return SENTENCES


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """Options for run.sh that make the aligner and the networks as small as will work."""
    path = tmp_path_factory.mktemp("small") / "small.toml"
    path.write_text(
        """
        [[gmm.schedule]]
        kind = "monophone"
        hours = 1.0
        iterations = 8
        realign = [2, 3, 4, 5, 6, 8]
        gaussians = 200

        [classifiers]
        raw4 = { layers = 1, units = 20, epochs = 10, batch = 16 }
        raw2_deep = { layers = 2, units = 20 }
        pvi2 = { layers = 1, units = 20 }
        pvi3 = { layers = 1, units = 20 }
        feedforward = { epochs = 10 }
        """
    )
    return ("--config", path)


@pytest.fixture(scope="session")
def spoken_corpus(tmp_path_factory):
    """Five speakers, as audio with text files beside it."""
    corpus = tmp_path_factory.mktemp("spoken")
    for speaker in ("f1", "f2", "m1", "m2", "m3"):
        voice = EspeakVoice(speaker)
        (corpus / speaker).mkdir()
        for number, text in enumerate(SENTENCES * 2):
            write_wav(corpus / speaker / f"{number}.wav", voice.say(text.split()))
            (corpus / speaker / f"{number}.txt").write_text(text)
    return corpus


@pytest.fixture(scope="session")
def is_running():
    def running(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
        except OSError:
            return False

    return running


@pytest.fixture(scope="session")
def plain_run(small, spoken_corpus, tmp_path_factory):
    """The arguments of a run on `spoken_corpus`, by a recipe with no code."""
    recipe = tmp_path_factory.mktemp("recipes") / "plain"
    assert main(["new-recipe", str(recipe), "--no-code"]) == 0
    return (recipe, "--corpus", spoken_corpus, *small, "--set", "classifiers.methods = ['raw4']")


@pytest.fixture(scope="session")
def undisturbed(run_sh, plain_run, tmp_path_factory):
    """The folder of that run, made in one process with nothing going wrong."""
    exp = tmp_path_factory.mktemp("undisturbed")
    run_sh(*plain_run, "--exp", exp, "--nj", 1)
    return exp


@pytest.fixture(scope="session")
def step(root):
    """Runs steps/NAME.sh. With `fails`, it must fail with one line, which is returned."""

    def call(name, *arguments, fails=False):
        command = [root / f"steps/{name}.sh", "--nj", "1", *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        assert len(done.stderr.splitlines()) == done.returncode == fails, done.stderr
        return done.stderr if fails else done.stdout

    return call


@pytest.fixture(scope="session")
def outcome():
    """The checksums of a run's models, alignments and results."""

    def of(exp):
        files = [path for name in ("gmm", "ali", "models", "results") for path in walk(exp / name)]
        assert exp / "results/results.json" in files
        return {str(path.relative_to(exp)): checksum(path) for path in files}

    return of


@pytest.fixture(scope="session")
def unshare():
    """The command that gives a test mounts and a network of its own."""
    command = ["unshare", "--mount", "--net", *["--map-root-user"] * (os.geteuid() != 0)]
    if not shutil.which("unshare") or subprocess.run([*command, "true"]).returncode:
        pytest.skip("this machine allows no private namespaces")
    return command
